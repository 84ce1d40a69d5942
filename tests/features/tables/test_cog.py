"""Discord's places, roles and members as tables and GMs."""

import pytest

from tests.harness import Seat


async def knows_kenji(seat):
    return "Kenji" in await seat("char list")


async def test_which_places_share_a_table(arena):
    ana, guild = arena.ana, arena.guild
    assert await knows_kenji(ana.at(await arena.thread()))
    assert not await knows_kenji(ana.at(guild.create_voice_channel("voice")))
    forum = guild.create_forum_channel("games")
    first, second = [ana.at(await arena.thread(name, forum)) for name in ("one", "two")]
    await first("char create", name="Kenji")
    assert not await knows_kenji(second)
    whispers = await arena.thread(private=True)
    assert not (await ana.at(whispers)("hilo", trait="3", label="poison")).private
    assert "poison" in await arena.ben.at(whispers)("log")
    assert "poison" not in await arena.ben("log")


async def test_a_dm_is_a_table_of_ones_own(server):
    alone = Seat(server, server.env.create_user("Dee"), None)
    assert "**Dee** is now this table's GM" in await alone("session start")
    assert "Duration" in await alone("wota", art="3", rhythm=1)
    board = await alone("ap board")
    await alone("ap set", amount=5)
    assert "**Dee** · 5/5 AP" in board


async def test_running_an_empty_table_seats_the_caller_and_tells_the_channel(server):
    await server.ana("char create", name="Ogre", npc=True)
    private, public = server.ana.all
    assert (private.private, public.private) == (True, False)
    assert public.text == "**Ana** is now this table's GM."


async def test_a_table_in_use_asks_the_channel_for_consent(server):
    await server.ana("hilo", trait="3")
    assert (await server.ben("table gm", who=server.ben.member)).buttons == ["Confirm GM"]
    asking = await server.ben("char create", name="Dragon", hidden=True)
    assert not asking.private
    assert "Dragon" not in asking
    await server.ben.turned_away(asking, "Confirm GM")
    await server.ana.press(asking, "Confirm GM")
    assert "begins" in await server.ben("session start")


async def test_a_role_may_be_gm_and_a_bot_may_not(arena):
    role = arena.guild.create_role("Keepers")
    keeper = arena.seat("Kit", roles=[role])
    assert "@Keepers" in await arena.gm("table gm", who=role)
    assert "Turn 2" in await keeper("ap refresh")
    assert "is a bot" in await keeper.refused("table gm", who=arena.env.create_user("Robot", bot=True))


async def test_a_card_stays_with_its_table_when_the_channel_is_linked(arena):
    side = arena.guild.create_text_channel("side")
    gm, ana = arena.gm.at(side), arena.ana.at(side)
    await ana("ap set", amount=7)
    old_card = await ana("wota", art="1", rhythm=1)
    assert f"<#{arena.channel.id}>" in await gm("table link", channel=arena.channel)
    assert await knows_kenji(ana)
    assert "\nAna ·" in await ana.press(old_card, "Roll again")
    await gm("table unlink")
    assert not await knows_kenji(ana)


@pytest.mark.parametrize("way", ["link", "private thread", "naming"])
async def test_the_tables_own_channel_hears_of_a_gm_seated_from_elsewhere(server, way):
    if way == "link":
        await server.ben.at(server.guild.create_text_channel("side"))("table link", channel=server.channel)
    elif way == "naming":
        await server.ben.at(await server.thread(private=True))("table gm", who=server.ben.member)
    else:
        await server.ben.at(await server.thread(private=True))("session start")
    assert server.posts[-1].text == "Ben is now this table's GM."
