"""Whatever rolls or prices a character's dice asks one function, so each counts a condition or clock once."""

import pytest

from bot.features.attacks import rules as attacks
from bot.features.calls import rules as calls
from bot.features.characters import rules as characters
from bot.features.clocks import rules as clocks
from bot.features.conditions import rules as conditions
from bot.features.conditions.rules import Wanted
from bot.features.dice import cog as dice_cog
from bot.features.dice.events import Roll
from bot.features.dice.throwing import Request
from bot.features.odds import rules as odds
from bot.features.panel import rules as panel
from bot.features.rolls import rules as rolls
from bot.features.saved import rules as saved
from mechanics import advice, simulation, wota
from tests.playing import card, ref, refused


@pytest.fixture
def blessed(fight):
    fight.gm(conditions.add, Wanted("Blessed", 2), "party, foes")
    return fight


@pytest.fixture
def danger(fight):
    fight.gm(clocks.add, "Danger", 6)
    fight.gm(clocks.tick, "Danger", 2)
    return fight


def dice_in(view):
    return len(view.standing(Roll)[0][1].result.faces)


def total(view):
    return view.standing(Roll)[0][1].result.numbers["Total"]


def test_the_roll_and_roll_again(blessed):
    first = blessed.ana.roll("wota Fighting 3", *[4] * 10)
    assert (dice_in(first), dice_in(blessed.ana(rolls.again, ref(first), False)[1])) == (10, 10)


def test_the_prompt_prices_the_dice_that_are_then_rolled(blessed):
    declared = blessed.ana.roll("wota Fighting 3", target="Ogre")
    assert declared.facts.defences[0].dice == wota.Split(3, 7).words
    assert dice_in(blessed.gm(attacks.defend, ref(declared), 0)) == 10


def test_the_prompt_names_the_dice_of_each_in_a_group(fight):
    fight.gm.create("Imp", "Zap 4", 9, count=3)
    fight.gm(conditions.add, Wanted("Weak", -1), "Imp 1")
    declared = fight.gm.roll("wota Zap 2", character="all imps", target="Kenji")
    assert [str(each.dice) for each in declared.facts.defences] == [
        "2d4 + 1d6 / 2d4 + 2d6",
        "1d4 + 2d6 / 1d4 + 3d6",
    ]


def test_the_panel_and_the_odds(blessed):
    ana, tried = blessed.ana, odds.Tried()
    assert ana(panel.open_for).art == ana(odds.wota_question, odds.WotaOptions("Fighting")).matchup.art == 10
    asked = ana(odds.hilo_question, "Daring", "3", None)
    assert (asked.trait.value, asked.versus.value) == (5, 3)
    blessed.hit()
    assert [each.dice() for each in blessed.gm(odds.line_up, [1], [3], tried).battle.fighters] == [10, 10]


def test_no_race_is_run_on_dice_that_last_for_one_action(fight):
    asked = odds.WotaOptions("Fighting", target="Ogre")
    assert advice.compare(fight.ana(odds.wota_question, asked).matchup).by_race
    fight.ana(conditions.add, Wanted("Aim", 2, once=True))
    assert not advice.compare(fight.ana(odds.wota_question, asked).matchup).by_race
    assert fight.ana(panel.show, panel.Choices(target=3)).race is None


def test_the_simulation_lets_conditions_end_and_bearers_skip(fight):
    fight.gm(conditions.add, Wanted("Dazed", -2, turns=2), "Kenji")
    fight.gm(conditions.add, Wanted("Aim", 1, "Fighting", once=True), "Kenji")
    fight.gm(conditions.add, Wanted("Shaken", -5, "Daring"), "Kenji")
    fight.gm(conditions.add, Wanted("Bound", skip=True), "Ogre")
    battle = fight.gm(odds.line_up, [1], [3], odds.Tried()).battle
    assert [battle.fighters[0].dice(*moment) for moment in ((1, False), (2, True), (3, True))] == [7, 6, 8]
    stops = iter([False] * 50)
    assert simulation.forecast(battle, lambda: next(stops, True)).losses == 0


def test_a_clock_stands_for_its_value_in_rolls_calls_saved_rolls_and_odds(danger):
    ana = danger.ana
    ana(saved.save, "Leap", "hilo Daring-Danger")
    danger.dice.load(3, 3)
    called = ana(calls.answer, ref(danger.gm(calls.call, "Daring-Danger", None, None, Request())))
    rolled = [ana.roll(line, 3, 3) for line in ("hilo Da-Danger", "2d6+Daring-dan", "Leap")]
    assert [total(each) for each in (called, *rolled)] == [7] * 4
    assert ana(odds.hilo_question, "Daring-Danger", None, None).trait.value == 1
    assert ana(odds.roll_question, "d6+Danger", None, None).attributes == {"Danger": 2}
    assert list(ana(dice_cog.sums, "Daring-dan", None, -99, 99)) == ["Daring-Danger"]
    assert "Leap" in ana(dice_cog.dice_lines, "", None, False)


def test_the_card_keeps_the_clock_of_its_moment_and_names_it_for_an_npc_too(danger):
    rolled = danger.gm.roll("hilo Smash-Danger", character="Ogre")
    danger.gm(clocks.tick, "Danger", 3)
    old, new = danger.gm(rolls.again, ref(rolled), False)
    assert "8 − Danger 2" in card(old).words and "8 − Danger 5" in card(new).words


def test_an_attribute_or_a_number_wins_over_a_clock(danger):
    danger.gm(clocks.add, "3", 6)
    danger.ana(characters.set_attributes, "Danger Sense 4", None)
    assert [total(danger.ana.roll(line, 3, 3)) for line in ("hilo Danger", "2d6+Danger", "hilo 3")] == [
        10,
        10,
        9,
    ]


def test_a_hidden_clock_serves_only_in_a_gms_secret_roll(fight):
    fight.gm(clocks.add, "Doom", 6, True)
    for seat, how in ((fight.ana, {"secret": True}), (fight.gm, {}), (fight.gm, {"blind": True})):
        with refused(typed="Doom"):
            seat.roll("hilo Doom", **how)
    with refused(name="Doom"):
        fight.gm(calls.call, "Daring-doom", None, None, Request())
    assert total(fight.gm.roll("hilo Doom", 3, 3, secret=True)) == 6
