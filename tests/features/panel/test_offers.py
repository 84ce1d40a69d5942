"""What the panel offers, and what it says."""

import re
from fractions import Fraction

import pytest

from bot.core.records import TableRules
from bot.features.panel import splits
from mechanics import advice, wota
from mechanics.ap import Pool, Rules
from tests.discord_limits import walk_components
from tests.harness import DESIGNERS_DICE


def rhythms(panel):
    return [int(label.split()[1]) for label in panel.buttons if label.startswith("Rhythm")]


async def aimed(seat, target):
    await seat.pick(panel := await seat("act"), target, "Pick a target")
    return panel


@pytest.mark.parametrize("stance", [0, 1, "safest", "ask"])
def test_the_few_rhythms_can_all_hit_and_harm_and_hold_the_one_that_odds_recommends(stance):
    for art in range(3, 31):
        for target in (Pool(17, 17), Pool(3, 9, 6)):
            every = splits.outlooks(art, TableRules(), target, stance, True)
            best = advice.recommended(art, None, target, Rules(), stance)
            offered = splits.worth_taking(every, best)
            assert best == splits.thriftiest(every) and best in [each.rhythm for each in offered]
            assert len(offered) <= 4 and all(each.hit and each.intensity for each in offered)


def test_the_chance_to_be_spent_is_that_of_the_duration():
    durations = wota.odds(8, 3).duration
    assert splits.chance_to_be_spent(wota.split(8, 3), 5) == sum(durations[cost] for cost in range(5, 9))
    assert splits.chance_to_be_spent(wota.split(1, 1), 1) == Fraction(3, 4)


async def test_each_rhythm_is_in_words_and_all_splits_has_the_rest(arena):
    ana = arena.ana
    await arena.gm("ap set", amount=8, max=8, character="Ogre")
    await arena.gm("char stance", evade="never", character="Ogre")
    panel = await aimed(ana, "Ogre")
    assert rhythms(panel) == [2, 3, 5]
    assert "**Rhythm 2** · hit 43.8% · ★ best\n-# Damage 6–12 · K.O. 39.0%" in panel
    await ana.press(panel, "All splits")
    assert rhythms(panel) == [*range(1, 9)]
    await ana.press(panel, "Back")
    assert rhythms(panel) == [2, 3, 5]
    await arena.restart()
    await ana.press(panel, "All splits")
    arena.dice.load(*[1] * 8)
    assert "8d4 + 0d6" in await ana.press(panel, "Rhythm 8")
    assert "Pick a target" in panel.menus


@pytest.mark.parametrize(("stance", "hit"), [("never", "57.8%"), ("1", "43.8%")])
async def test_the_figures_count_the_targets_stance_and_a_groups_that_of_its_first_target(arena, stance, hit):
    await arena.gm("char stance", evade=stance, character="Ogre, Kenji")
    await arena.gm("char create", name="Troll", attributes="Smash 8", ap=20, count=2)
    for panel in (await aimed(arena.ana, "Ogre"), await arena.gm("act", character="all trolls")):
        assert f"**Rhythm 3** · hit {hit}" in panel


@pytest.mark.parametrize(("left", "ko", "said"), [(12, "empty", 0), (4, "empty", 2), (4, "wounds", 1)])
async def test_it_warns_of_being_spent_and_of_a_ko_where_that_follows(arena, left, ko, said):
    await arena.gm("table rules", ko=ko, evade_cap=0)
    await arena.ana("ap set", amount=left)
    assert len(re.findall("leave you spent|then a K.O.", (await aimed(arena.ana, "Ogre")).text)) == said


async def test_done_says_what_happened_and_whose_move_it_is(arena):
    ana, ben, gm = arena.ana, arena.ben, arena.gm
    await ana.press(panel := await ana("act"), "Done")
    assert panel.text.startswith("**Kenji is done**\nStill to act: Sable, Ogre")
    await gm("turn order", by="Sable, Ogre")
    await ben.press(panel := await ben("act"), "Done")
    assert panel.text.startswith("**Sable is done**\n**Ogre** is up")


async def test_a_player_who_is_knocked_out_is_told_so(arena):
    board = await arena.gm("ap board")
    await arena.gm("ap damage", amount=12, character="Kenji")
    assert (await arena.ana.press(board, "Act")).text.startswith("**Kenji is K.O.'d**")
    assert "K.O.'d" in await arena.ana.turned_away(board, "Done")


async def test_the_effect_and_rhythm_menus_of_a_released_panel_still_work(arena):
    ana = arena.ana
    panel = await aimed(ana, "Sable")

    async def pick_from_old(menu, value):
        stored = arena.env.backend.messages[arena.channel.id][panel.sent.id]
        part = [part for part in walk_components(stored.components) if part["type"] == 3][-1]
        part["custom_id"] = part["custom_id"].replace(":target", f":{menu}")
        part["options"] = [{"label": value, "value": value}]
        return await ana.pick(panel, value)

    await pick_from_old("effect", "heal")
    await ana.pick(panel, "Sable", "Pick a target")
    arena.dice.load(*DESIGNERS_DICE)
    assert "Kenji tries to heal Sable" in await pick_from_old("rhythm", "2")


async def test_without_pools_the_panel_and_the_board_are_about_hilo_calls_and_clocks(server):
    gm, ana = server.gm, server.ana
    start = await gm("session start", name="The Inn")
    await ana("char create", name="Kenji", attributes="Daring 3")
    await gm("char create", name="Dragon", ap=30, hidden=True)
    await gm("clock add", name="Danger", size=4)
    board, panel = await gm("ap board"), await ana("act")
    assert "19.6%" in panel and "Danger 0/4" in panel and "Danger 0/4" in board
    await gm("char delete", character="Dragon")
    gms = await gm("act")
    for card in (start, board, panel, gms):
        assert not re.search(r"Rhythm|[Tt]urn|Done|Heal|[Aa]ttack|AP|fight", f"{card} {card.menus}")

    await gm.pick(gms, "Danger")
    assert "Danger 1/4" in board and "Danger 1/4" in gms
    call = await gm.fill(await gm.press(gms, "Call for a roll"), "Daring-1", "The bridge", "")
    await ana.press(await ana.press(board, "Act"), "Roll")
    assert "**Kenji**" in call
    await gm("clock remove", name="Danger")
    assert "removed" in await gm.pick(gms, "Danger")

    await ana("ap set", amount=5)
    assert "Next turn" in board.buttons and rhythms(await ana("act"))


async def test_a_guessed_evade_is_called_one_and_a_needless_heal_is_warned_of(arena, no_charts):
    await arena.gm("table rules", npc_ap="hidden")
    assert "guess" in await aimed(arena.ana, "Ogre")
    assert "guess" in await arena.ana("odds wota", art="8", target="Ogre")
    await arena.ana.pick(await arena.ana("act"), "Heal")
    assert "Sable has no damage to heal" in await aimed(arena.ana, "Sable")


async def test_a_player_is_asked_only_about_their_own_cost_on_a_call(arena):
    arena.dice.load(3, 3, 4, 4)
    await arena.gm.press(await arena.gm("call", trait="3"), "Roll for the rest")
    asked = (await arena.ana("act")).text
    assert "Kenji: pay the cost?" in asked and "Total 9" in asked and "Sable" not in asked
