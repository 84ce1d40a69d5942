"""Whoever play waits for is notified once. Only a new message notifies."""

import re
from dataclasses import replace

import pytest

from tests.wire import mishaps
from tests.wire.rig import ANA, BEN, GM, PASSED, deferred, until
from tests.wire.world import (
    CHAT_PERMISSIONS,
    MEMBER_PERMISSIONS,
    MENTION_EVERYONE,
    SEND_MESSAGES,
    USE_EXTERNAL_APPS,
    User,
)

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def seated(table):
    await table.create(ANA, "Kenji", 500)
    await table.create(BEN, "Sable", 500)


def attack(table):
    return table.slash(ANA, "wota", art=8, rhythm=3, target="Sable")


@pytest.mark.parametrize("way", ["at once", "past its deadline", "under a user install"])
async def test_a_defender_is_pinged_once(here, way):
    table = here.rig.table(here.discord.world.group_dm(ANA, BEN)) if way == "under a user install" else here
    await seated(table)
    if way == "past its deadline":
        here.discord.deadline = PASSED
    assert await table.finish(attack(table), "/wota") == "ok"
    assert (len(table.pings(BEN)), table.pings(ANA)) == (1, [])


async def test_a_ping_in_a_deferred_reply_follows_it(here):
    await seated(here)
    await deferred(here, declared := attack(here))
    (ping,) = await until(lambda: here.pings(BEN))
    assert ping is not declared.original and "Evade?" in ping.text


@pytest.mark.parametrize("late", [False, True], ids=["in time", "past its deadline"])
async def test_a_press_that_edits_the_board_pings_who_is_up_in_a_new_message(here, late):
    await seated(here)
    await here.ask(GM, "turn order", by="Kenji, Sable")
    board = await here.ask(GM, "ap board")
    if late:
        here.discord.deadline = PASSED
    await here.finish(here.discord.press(board, "Done", ANA), "[done]")
    (ping,) = here.pings(BEN)
    assert ping is not board and "**Sable** is up" in ping.text


async def test_a_table_that_wants_no_pings_gets_none(here):
    await seated(here)
    await here.ask(GM, "table rules", pings="off")
    await here.finish(attack(here), "/wota")
    assert not any(message.notified for message in here.messages())


async def test_a_typed_mention_pings_nobody(here):
    stranger = User("Stranger")
    await here.ask(ANA, "hilo", trait=3, label=f"<@{stranger.id}>")
    assert here.pings(stranger) == []


async def test_every_later_edit_forbids_mentions(here):
    """The board's by the bot, a card's by a press, and the same card's by an undo."""
    await seated(here)
    board = await here.ask(GM, "ap board")
    card = await here.ask(ANA, "wota", art=8, rhythm=3, target="Sable")
    await until(lambda: "Sable: Evade? · Ben" in board.text and card.buttons)
    await here.click(BEN, card, "No evade")
    await here.ask(GM, "undo", entry=here.entries("roll")[0])
    await until(lambda: "undone by" in card.text)
    assert all(edit["allowed_mentions"] == {"parse": []} for edit in (*board.edits, *card.edits[1:]))


@pytest.mark.parametrize("late", [False, True], ids=["in time", "past its deadline"])
async def test_a_ping_says_why_and_becomes_the_card_in_one_message(here, late):
    await seated(here)
    before = here.messages()
    if late:
        here.discord.deadline = PASSED
    await here.finish(attack(here), "/wota")
    (card,) = [message for message in here.messages() if message not in before]
    assert (card.notification, card.notified) == (f"Kenji attacks Sable. Evade? <@{BEN.id}>", {BEN.id})
    assert "No evade" in card.buttons and not card.body["content"]
    assert f"<@{BEN.id}>, will Sable Evade?" in card.text


async def test_every_kind_of_ping_has_words(here):
    await seated(here)
    await here.ask(GM, "table gm", who=GM)
    await here.ask(GM, "turn order", by="Sable, Kenji")
    await here.ask(ANA, "hilo", trait=3, against="Sable")
    await here.ask(BEN, "roll", dice="d6")
    await here.ask(GM, "call", trait="2", label="*The* rope")
    await here.ask(GM, "ap refresh")
    await here.ask(GM, "wota", art=20, rhythm=10, target="Sable", evade=0, character="Kenji")
    await here.ask(GM, "ap spend", amount=1, character="Sable")
    await here.finish(here.slash(GM, "ap show"), "/ap show")
    said = [message.notification.replace(f"<@{BEN.id}>", "@Ben") for message in here.pings(BEN)]
    assert "Kenji rolls against Sable. Oppose? @Ben" in said
    assert rf"Roll with trait 2 · \*The\* rope · Waiting for Kenji (<@{ANA.id}>), Sable (@Ben)" in said
    assert "Sable is up, @Ben" in said
    assert all("@Ben" in words and "**" not in words for words in said)


@pytest.mark.parametrize("mishap", [mishaps.bad_request(), mishaps.forbidden()], ids=["400", "403"])
async def test_a_ping_that_cannot_become_its_card_is_followed_by_it(here, mishap):
    await seated(here)
    here.discord.mishaps.inject("edit_reply", mishap)
    declared = attack(here)
    assert await here.finish(declared, "/wota") == "ok"
    ping, card = declared.messages
    assert (here.pings(BEN), "No evade" in card.buttons) == ([ping], True)
    await here.ask(ANA, "undo")
    await until(lambda: "Called off" in card.text)


async def ogre_is_attacked(table):
    """Return whom the attack notified."""
    await table.finish(declared := table.slash(ANA, "wota", art=8, rhythm=3, target="Ogre"), "/wota")
    return {id for message in declared.messages for id in message.notified}


@pytest.mark.parametrize("way", ["a mentionable role", "a bot that may ping any"])
async def test_a_gm_role_that_can_be_pinged_is(here, way):
    role = here.channel.guild.role("Keepers", mentionable=way == "a mentionable role")
    if way == "a bot that may ping any":
        here.channel.bot_permissions |= MENTION_EVERYONE
    assert "cannot ping" not in (await here.ask(GM, "table gm", who=role)).text
    await here.create(GM, "Ogre", 500, npc=True)
    await here.create(ANA, "Kenji", 500)
    assert await ogre_is_attacked(here) == {role.id}


async def test_for_a_gm_role_that_cannot_be_pinged_the_gm_who_last_acted_is(here):
    role = here.channel.guild.role("Keepers")
    dana, eli = User("Dana", roles=(role,)), User("Eli", roles=(role,))
    assert "I cannot ping @Keepers" in (await here.ask(GM, "table gm", who=role)).text
    await here.create(GM, "Ogre", 500, npc=True)
    await here.create(ANA, "Kenji", 500)
    assert await ogre_is_attacked(here) == {GM.id}
    for gm in (dana, eli, dana):
        await here.ask(gm, "roll", dice="d6")
        assert await ogre_is_attacked(here) == {gm.id}
    await here.ask(GM, "session start")  # Nothing waits any more, so the next attack pings anew.
    await here.ask(replace(dana, roles=()), "roll", dice="d6")
    assert await ogre_is_attacked(here) == {eli.id}


async def test_nobody_is_mentioned_in_a_private_thread_before_they_have_acted_in_it(here):
    role = here.channel.guild.role("Keepers", mentionable=True)
    await seated(here)
    for who in (role, User("Dana")):
        await here.ask(GM, "table gm", who=who)
    await here.create(GM, "Ogre", 500, npc=True)
    thread = here.rig.table(here.channel.thread(private=True))
    assert await ogre_is_attacked(thread) == set()
    await thread.finish(attack(thread), "/wota")
    for command in ("table show", "ap board"):
        await thread.ask(ANA, command)
    await thread.finish(thread.slash(GM, "call", trait="2"), "/call")
    written = [body for message in thread.messages() for body in (message.body, *message.edits)]
    assert set(re.findall(r"<@&?(\w+)>", str(written))) == {str(ANA.id)}
    assert "Ben, will Sable Evade?" in thread.messages()[1].text

    await thread.ask(BEN, "roll", dice="d6")
    await thread.finish(attack(thread), "/wota")
    assert len(thread.pings(BEN)) == 1
    assert await ogre_is_attacked(thread) == {GM.id}


@pytest.mark.parametrize("way", ["as the bot", "where it may not post", "when posting is refused"])
async def test_a_roll_from_the_panel_is_no_reply_to_it_where_the_bot_can_post(here, way):
    await here.create(ANA, "Kenji", 500, attributes="Daring 3")
    if way == "where it may not post":
        here.channel.bot_permissions = CHAT_PERMISSIONS & ~SEND_MESSAGES
    elif way == "when posting is refused":
        here.discord.mishaps.inject("send_message", mishaps.forbidden())
    panel = await here.ask(ANA, "act")
    assert await here.finish(here.discord.press(panel, "Hilo", ANA), "[hilo]") == "ok"
    (card,) = [message for message in here.messages() if "Roll again" in message.buttons]
    assert (card.ephemeral, card.in_reply_to) == (False, None if way == "as the bot" else panel)
    await here.ask(ANA, "undo")
    await until(lambda: "undone by" in card.text)


async def test_a_revealed_roll_is_no_reply_to_its_private_card(here):
    secret = await here.ask(ANA, "roll", dice="d6", secret=True)
    await here.finish(here.discord.press(secret, "Reveal", ANA), "[reveal]")
    assert [message.in_reply_to for message in here.messages() if not message.ephemeral] == [None]


async def questions(table):
    """Return the GM's list of what waits for players."""
    await table.click(GM, panel := await table.ask(GM, "act"), "Answer for players")
    return panel


async def test_only_a_card_that_its_reader_can_open_is_linked_to(here):
    await seated(here)
    await here.finish(here.slash(ANA, "wota", art=8, rhythm=3, target="Sable", secret=True), "/wota")
    await here.finish(public := attack(here), "/wota")
    for card in (await here.ask(ANA, "ap board"), await questions(here), await here.ask(BEN, "act")):
        links = re.findall(r"discord.com/channels/\d+/\d+/(\d+)", card.text)
        assert links == [str(public.original.id)]


async def test_a_card_that_a_server_shows_to_its_roller_alone_is_not_linked_to(here):
    table = here.rig.table(here.discord.world.guild(has_bot=False).text_channel())
    await seated(table)
    barred = replace(ANA, permissions=MEMBER_PERMISSIONS & ~USE_EXTERNAL_APPS)
    await table.finish(table.slash(barred, "wota", art=8, rhythm=3, target="Sable"), "/wota")
    board = await table.ask(BEN, "ap board")
    assert "Evade" in board.text and "discord.com" not in board.text


async def test_a_gms_panel_links_into_a_private_thread_only_from_within_it(here):
    await seated(here)
    thread = here.rig.table(here.channel.thread(private=True))
    await thread.finish(attack(thread), "/wota")
    outside, inside = await questions(here), await questions(thread)
    assert "No evade" in outside.buttons
    assert ("discord.com" in outside.text, "discord.com" in inside.text) == (False, True)


async def test_a_gm_role_that_no_setting_can_help_gets_no_advice(here):
    guild = here.channel.guild
    await here.ask(GM, "table gm", who=(role := guild.role("Keepers", mentionable=True)))
    guild.announce("GUILD_ROLE_DELETE", {"guild_id": str(guild.id), "role_id": str(role.id)})
    shown = (await here.ask(GM, "table show")).text
    assert "I cannot ping a deleted role" in shown and "settings" not in shown and "<@" not in shown


async def test_a_call_to_more_players_than_a_notification_can_name_still_pings_each(here):
    players = [User(f"Player{number}") for number in range(45)]
    for player in players:
        await here.create(player, f"{player.name} of the long and winding name", 5)
    card = await here.ask(GM, "call", trait="2")
    assert card.notified == {player.id for player in players}
    assert (
        card.notification.startswith("Roll with trait 2 · Waiting for Player0")
        and "(" not in card.notification
    )
