"""The next move is on the newest card, and nobody is pinged twice for it."""

import pytest

HIT = (4, 4, 1, 1)  # 2d4 + 2d6: Intensity 2, Duration 2


@pytest.mark.parametrize("pings", ["waiting", "off"])
@pytest.mark.parametrize("way", ["typed", "panel", "board", "spent"])
async def test_whatever_says_who_is_up_has_act_and_the_last_to_finish_brings_next_turn(arena, way, pings):
    gm, ana, ben = arena.gm, arena.ana, arena.ben
    board = way == "board" and await gm("ap board")
    await gm("table rules", pings=pings)
    assert "Act" in (await gm("turn order", by="Ogre, Kenji, Sable")).buttons

    async def finish(seat, name):
        if way == "typed":
            await seat("turn done", character=name)
        elif way == "spent":
            await seat("ap spend", amount=arena.pool(name)[0], character=name)
        else:
            await seat.press(board or await seat("act"), "Done")
        return arena.posts[-1]

    for seat, name, up in ((gm, "Ogre", "Kenji"), (ana, "Kenji", "Sable")):
        newest = await finish(seat, name)
        assert f"**{up}** is up" in newest and "Act" in newest.buttons
    arena.pinged()
    last = await finish(ben, "Sable")
    assert arena.pinged() == ({gm} if pings == "waiting" else set())
    assert "Only a GM" in await ben.turned_away(last, "Next turn")
    await arena.restart()
    assert "**Turn 2**" in await gm.press(last, "Next turn")
    assert "Next turn" not in last.buttons


async def test_a_gm_who_finishes_last_gets_next_turn_without_a_ping_and_it_acts_once(arena):
    gm = arena.gm
    await gm("turn done", character="party")
    panel = await gm("act")
    assert panel.buttons[-3:] == ["Next turn", "Add foes", "End fight"]
    last = await gm.press(panel, "Done")
    assert (last.buttons, arena.pinged()) == (["Next turn"], set())
    await gm.press(panel, "Next turn")
    assert "That turn is over" in await gm.press(last, "Next turn")
    assert (arena.sql("SELECT turn FROM tables"), last.buttons) == ([(2,)], [])


async def test_once_there_is_a_board_every_public_card_has_act_even_after_an_edit(arena, no_charts):
    gm, ana = arena.gm, arena.ana
    assert "Act" not in (await ana("roll", dice="d6")).buttons
    await gm("ap board")
    first = len(arena.posts)
    await ana("odds hilo")
    await ana("roll", dice="d6")
    await gm("undo", entry=str(arena.posts[-1].number))
    await gm("condition add", name="Dazed", character="Kenji")
    attack = await gm("wota", art="4", rhythm=2, character="Ogre", target="Kenji")
    await ana("roll", dice="d6")
    arena.dice.load(*HIT)
    await ana.press(attack, "No evade")
    assert [card.buttons.count("Act") for card in arena.posts[first:]] == [1] * 7
    assert "Act" not in (await ana("roll", dice="d6", secret=True)).buttons


@pytest.mark.parametrize("stance", ["ask", "never"])
async def test_a_player_is_pinged_once_however_much_piles_up_and_again_once_they_have_been_back(
    arena, stance
):
    gm, ana = arena.gm, arena.ana
    await ana("char stance", evade=stance)

    async def attack(target="Kenji"):
        arena.dice.load(*HIT)
        await gm("wota", art="4", rhythm=2, character="Ogre", target=target)
        return arena.pinged()

    assert [await attack(), await attack(), await attack("Sable")] == [{ana}, set(), {arena.ben}]
    await arena.restart()
    await gm("call", trait="3")
    assert arena.pinged() == set()
    panel = await ana("act")
    await ana.press(panel, panel.buttons[0])
    assert await attack() == {ana}
    await gm("turn order", by="Kenji")
    assert arena.pinged() == {ana}


async def test_a_gm_is_pinged_once_for_several_players_attacks(arena):
    called = []
    for seat in (arena.ana, arena.ben):
        await seat("wota", art="4", rhythm=2, target="Ogre")
        called.append(arena.pinged())
    assert called == [{arena.gm}, set()]


async def test_the_gms_panel_opens_on_the_next_npcs_and_keeps_players_questions_behind_a_button(arena):
    gm = arena.gm
    await gm("char create", name="Rat", attributes="Bite 4", ap=6, count=2)
    panel = await gm("act")
    assert panel.text.startswith("**Ogre**")
    await gm.press(panel, "Done")
    assert "**Rat 1 & 2**" in panel
    await gm.press(panel, "Rhythm 2")
    arena.dice.load(*[1] * 8)
    for label in ("Answer for players", "No evade", "No evade"):
        await gm.press(panel, label)
    assert arena.pool("Rat 1") == arena.pool("Rat 2") == (2, 6)
    assert "Done" in panel.buttons and "Answer for players" not in panel.buttons


async def test_without_an_order_the_gm_is_called_when_the_last_player_has_finished(arena):
    board = await arena.gm("ap board")
    await arena.ana.press(board, "Done")
    assert arena.pinged() == set()
    call = await arena.ben.press(board, "Done")
    assert (arena.pinged(), "Still to act: Ogre" in call, call.buttons) == ({arena.gm}, True, ["Act"])


@pytest.mark.parametrize(("side", "words"), [("foes", "No foe"), ("party", "whole party")])
async def test_the_blow_that_fells_the_last_of_a_side_offers_end_fight(arena, side, words):
    gm = arena.gm
    await gm("char create", name="Lurker", ap=5, hidden=True)
    await gm("ap board")
    assert "End fight" not in (await gm("ap damage", amount=20, character="Sable")).buttons
    blow = await gm("ap damage", amount=20, character=side)
    assert words in blow and "Only a GM" in await arena.ana.turned_away(blow, "End fight")
    answer = await gm.press(blow, "End fight")
    assert "Fell:" in (await gm.press(answer, "They stay") if answer.private else answer)
    assert words in blow


async def test_done_finishes_a_whole_group_that_is_next_and_a_question_put_off_stays_off(arena):
    gm = arena.gm
    await gm("char create", name="Rat", attributes="Bite 4", ap=6, count=2)
    await gm("turn order", by="all rats, Ogre")
    await arena.ana("wota", art="4", rhythm=2, target="Ogre")
    panel = await gm("act")
    for label in ("Answer later", "Done"):
        await gm.press(panel, label)
    assert panel.text.startswith("**Rat 1 & 2 are done**\n**Ogre** is up")
    assert "Waiting for you" in panel.buttons


async def test_an_attack_on_several_that_expired_says_so_and_cannot_be_rolled_again(arena):
    await arena.gm("char create", name="Rat", ap=6, count=2)
    attack = await arena.gm("wota", art="4", rhythm=2, character="all rats", target="party")
    await arena.gm.press(await arena.gm("fight end"), "They stay")
    assert ("A fight has ended" in attack, attack.buttons) == (True, [])
