"""The wiring of Add instead, of large attributes and of what an export says."""

import json


def daring(table):
    return json.loads(table.sql("SELECT attributes FROM characters WHERE name = 'Kenji'")[0][0])["Daring"]


async def test_add_instead_outlives_a_restart_and_says_whose_it_is(fight):
    card = await fight.ana("char set", attributes="Daring +1, AP -2")
    assert (card.private, card.buttons, daring(fight)) == (False, ["Add instead"], 1)
    await fight.restart()
    assert "Ana" in await fight.ben.turned_away(card, "Add instead")
    added = await fight.ana.press(card, "Add instead")
    assert (daring(fight), fight.pool("Kenji")) == (4, (10, 12))
    assert (added.private, added.buttons, card.buttons) == (False, [], [])


async def test_add_instead_comes_off_the_card_of_an_undone_edit(fight):
    card = await fight.ana("char set", attributes="Daring +1")
    await fight.ana("undo")
    await fight.ana.turned_away(card, "Add instead")
    assert (daring(fight), card.buttons) == (3, [])


async def test_add_instead_stays_private_for_a_hidden_npc(fight):
    await fight.gm("char create", name="Imp", attributes="Bite 3", hidden=True, count=2)
    posts = len(fight.posts)
    card = await fight.gm("char set", attributes="Bite +1", character="all imps")
    await fight.gm.press(card, "Add instead")
    assert fight.sql("SELECT attributes FROM characters WHERE hidden") == [('{"Bite":4}',)] * 2
    assert len(fight.posts) == posts


async def test_odds_take_a_large_attribute_in_dice_alone(fight):
    await fight.ana("char set", attributes="XP 9999")
    assert "99" in await fight.ana.refused("odds hilo", trait="XP")
    assert "50" in await fight.ana.refused("odds wota", art="XP")
    assert "50" in await fight.ana.refused("odds ap", art="XP")
    assert "50.0%" in await fight.ana("odds roll", dice="d6*XP>XP*3")
    assert (await fight.gm("odds fight")).private


async def test_an_export_says_whose_wounds_it_leaves_out(fight):
    await fight.gm("ap damage", amount=3, character="Sable")
    card = await fight.gm("char export")
    assert "Sable" in card and "Kenji" not in card
