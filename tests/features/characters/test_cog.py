"""The wiring of Add instead, of large attributes and of what an export says."""

import json


def daring(server):
    return json.loads(server.sql("SELECT attributes FROM characters WHERE name = 'Kenji'")[0][0])["Daring"]


async def test_add_instead_outlives_a_restart_and_says_whose_it_is(arena):
    card = await arena.ana("char set", attributes="Daring +1, AP -2")
    assert (card.private, card.buttons, daring(arena)) == (False, ["Add instead"], 1)
    await arena.restart()
    assert "Ana" in await arena.ben.turned_away(card, "Add instead")
    added = await arena.ana.press(card, "Add instead")
    assert (daring(arena), arena.pool("Kenji")) == (4, (10, 12))
    assert (added.private, added.buttons, card.buttons) == (False, [], [])


async def test_add_instead_comes_off_the_card_of_an_undone_edit(arena):
    card = await arena.ana("char set", attributes="Daring +1")
    await arena.ana("undo")
    await arena.ana.turned_away(card, "Add instead")
    assert (daring(arena), card.buttons) == (3, [])


async def test_add_instead_stays_private_for_a_hidden_npc(arena):
    await arena.gm("char create", name="Imp", attributes="Bite 3", hidden=True, count=2)
    posts = len(arena.posts)
    card = await arena.gm("char set", attributes="Bite +1", character="all imps")
    await arena.gm.press(card, "Add instead")
    assert arena.sql("SELECT attributes FROM characters WHERE hidden") == [('{"Bite":4}',)] * 2
    assert len(arena.posts) == posts


async def test_odds_take_a_large_attribute_in_dice_alone(arena):
    await arena.ana("char set", attributes="XP 9999")
    assert "99" in await arena.ana.refused("odds hilo", trait="XP")
    assert "50" in await arena.ana.refused("odds wota", art="XP")
    assert "50" in await arena.ana.refused("odds ap", art="XP")
    assert "50.0%" in await arena.ana("odds roll", dice="d6*XP>XP*3")
    assert (await arena.gm("odds fight")).private


async def test_an_export_says_whose_wounds_it_leaves_out(arena):
    await arena.gm("ap damage", amount=3, character="Sable")
    card = await arena.gm("char export")
    assert "Sable" in card and "Kenji" not in card
