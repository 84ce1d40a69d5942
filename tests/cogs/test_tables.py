"""Discord's places, roles and members as tables and GMs."""

import pytest

from tests.harness import Seat


async def knows_kenji(seat):
    return "Kenji" in await seat("char list")


async def test_which_places_share_a_table(fight):
    ana, guild = fight.ana, fight.guild
    assert await knows_kenji(ana.at(await fight.thread()))
    assert not await knows_kenji(ana.at(guild.create_voice_channel("voice")))
    forum = guild.create_forum_channel("games")
    first, second = [ana.at(await fight.thread(name, forum)) for name in ("one", "two")]
    await first("char create", name="Kenji")
    assert not await knows_kenji(second)
    whispers = await fight.thread(private=True)
    assert not (await ana.at(whispers)("hilo", trait="3", label="poison")).private
    assert "poison" in await fight.ben.at(whispers)("log")
    assert "poison" not in await fight.ben("log")


async def test_a_dm_is_a_table_of_ones_own(table):
    alone = Seat(table, table.env.create_user("Dee"), None)
    assert "**Dee** is now this table's GM" in await alone("session start")
    assert "Duration" in await alone("wota", art="3", rhythm=1)
    board = await alone("ap board")
    await alone("ap set", amount=5)
    assert "Dee **5/5**" in board


async def test_running_an_empty_table_seats_the_caller_and_tells_the_channel(table):
    await table.ana("char create", name="Ogre", npc=True)
    private, public = table.ana.all
    assert (private.private, public.private) == (True, False)
    assert public.text == "**Ana** is now this table's GM."


async def test_a_table_in_use_asks_the_channel_for_consent(table):
    await table.ana("hilo", trait="3")
    assert (await table.ben("table gm", who=table.ben.member)).buttons == ["Confirm GM"]
    asking = await table.ben("char create", name="Dragon", hidden=True)
    assert not asking.private
    assert "Dragon" not in asking
    await table.ben.turned_away(asking, "Confirm GM")
    await table.ana.press(asking, "Confirm GM")
    assert "begins" in await table.ben("session start")


async def test_a_role_may_be_gm_and_a_bot_may_not(fight):
    role = fight.guild.create_role("Keepers")
    keeper = fight.seat("Kit", roles=[role])
    assert "@Keepers" in await fight.gm("table gm", who=role)
    assert "Turn 2" in await keeper("ap refresh")
    assert "is a bot" in await keeper.refused("table gm", who=fight.env.create_user("Robot", bot=True))


async def test_a_card_stays_with_its_table_when_the_channel_is_linked(fight):
    side = fight.guild.create_text_channel("side")
    gm, ana = fight.gm.at(side), fight.ana.at(side)
    await ana("ap set", amount=7)
    old_card = await ana("wota", art="1", rhythm=1)
    assert f"<#{fight.channel.id}>" in await gm("table link", channel=fight.channel)
    assert await knows_kenji(ana)
    assert "\nAna ·" in await ana.press(old_card, "Roll again")
    await gm("table unlink")
    assert not await knows_kenji(ana)


@pytest.mark.parametrize("way", ["link", "private thread", "naming"])
async def test_the_tables_own_channel_hears_of_a_gm_seated_from_elsewhere(table, way):
    if way == "link":
        await table.ben.at(table.guild.create_text_channel("side"))("table link", channel=table.channel)
    elif way == "naming":
        await table.ben.at(await table.thread(private=True))("table gm", who=table.ben.member)
    else:
        await table.ben.at(await table.thread(private=True))("session start")
    assert table.posts[-1].text == "Ben is now this table's GM."
