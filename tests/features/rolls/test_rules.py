"""Rolls of each game, rolling again, and saved rolls."""

import pytest

from bot.core.records import Person
from bot.features.characters import rules as characters
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.saved import rules as saved
from bot.features.sessions import recap
from tests.dice import DESIGNERS_DICE
from tests.playing import buttons, card, ref


def total(view):
    return view.entry.event.result.numbers["Total"]


def test_nothing_needs_setting_up(table):
    hilo, wota = table.ana.roll("hilo −５", 2, 2), table.ana.roll("wota 3 1", 1, 1, 6)
    assert (hilo.who(hilo.entry), hilo.entry.event.result.id, total(hilo)) == (
        "Ana",
        "Extraordinary Failure",
        -1,
    )
    assert (wota.entry.event.result.id, wota.entry.event.cost, wota.entry.changes) == ("Failure", 2, ())


@pytest.mark.parametrize(
    ("place", "result"), [(0, "Success with Cost (paid)"), (1, "Failure (cost declined)")]
)
def test_the_hilo_choice_is_the_rollers_and_is_made_once(fight, place, result):
    leap = ref(fight.ana.roll("hilo 3", 3, 3))
    assert "Ana's" in fight.ben.refused(rolls.take_follow_up, leap, place)
    assert buttons(fight.ana(rolls.take_follow_up, leap, place)) == ["Name the cost", "Roll again"]
    assert "has been decided" in fight.ana.refused(rolls.take_follow_up, leap, 1 - place)
    assert result in fight.ben.read_log()
    assert fight.ben(recap.recap_of, None).lines[0].results == {result: 1}


def test_a_shortfall_and_being_spent(fight):
    fight.ana(pools.set_pool, 1, None, None)
    assert "**AP 1 → 0** · spent · 3 AP short" in card(fight.ana.roll("wota 8 2", *DESIGNERS_DICE)).text
    assert "spent" in fight.ana.refused_roll("wota 8 2")
    assert "Kenji (spent)" in card(fight.ana.roll("hilo 1")).text


def test_degenerate_splits_roll_and_say_so(table):
    assert "cannot succeed" in card(table.ana.roll("wota 2 0")).text
    assert "scores 0" in card(table.ana.roll("wota 2 2")).text


def test_bad_rolls_are_refused_with_the_cause(fight):
    refused = fight.ana.refused_roll
    assert "0 to 8, not 9" in refused("wota 8 9")
    assert "1 to 50, not 51" in refused("wota 51 1")
    assert "-99 to 99" in refused("hilo 100")
    assert "Fighting or Daring" in refused("hilo Luck")
    assert "200 characters" in refused("hilo 1", label="x" * 201)
    assert "300 characters" in refused("1+" * 200 + "1")
    assert "Only Ben or a GM" in refused("hilo 1", character="Sable")
    assert "go with attacks" in refused("d6", target="Ogre")
    for dice in ("9999999d6", "1d1!", "1d6rr<7", "1d0", "1/0", "(" * 21 + "1" + ")" * 21, "wota 8", "hilo"):
        refused(dice)


def test_roll_again_charges_again_works_once_and_says_which_it_follows(fight):
    first = fight.ana.roll("wota Fighting 3", *DESIGNERS_DICE * 2, evade=1, label="Kick")
    assert "Ana's" in fight.ben.refused(rolls.again, ref(first), False)
    old, new = fight.ana(rolls.again, ref(first), False)
    assert (new.entry.event.result, new.entry.event.label) == (first.entry.event.result, "Kick")
    assert (buttons(old), fight.ap("Kenji")) == (["Act"], 4)
    assert f"again after #{first.entry.number}" in card(new).text
    assert "already been rolled again" in fight.ana.refused(rolls.again, ref(first), False)


def test_roll_again_needs_the_character_still(fight):
    leap = ref(fight.ana.roll("hilo Daring"))
    fight.ana(characters.assign, "Kenji", Person(fight.ben.id, "Ben"))
    assert "Only Ben or a GM" in fight.ana.refused(rolls.again, leap, False)
    fight.ben(characters.delete, "Kenji")
    assert "no longer at the table" in fight.gm.refused(rolls.again, leap, False)


def test_a_roll_in_ones_own_name_is_ones_own_to_repeat(fight):
    assert "only they can" in fight.gm.refused(rolls.again, ref(fight.cleo.roll("d6")), False)


def test_ordinary_dice_mark_each_die(fight):
    told = card(fight.ana.roll("4D6 kh3 + daring >= 15 # stats", 6, 5, 1, 3)).text
    assert told.startswith("**Success** · **4d6kh3 + Daring 3 ≥ 15**\nKenji · stats")
    assert "⟨6, 5, (~~1~~), 3⟩ + Daring 3 → **Total 17**" in told
    told = card(fight.ana.roll("1d6ro<3!", 1, 6, 4)).text
    assert "⟨~~1~~↻, 6, ✦4⟩ → **Total 10**" in told
    assert "rerolls 1 and 2, once" in told
    assert card(fight.ana.roll("6x 4d6kh3")).text.count("**Total ") == 6


@pytest.mark.parametrize("line", ["d6", "hilo Daring+1", "wota Fighting 3"])
def test_a_comment_and_a_label_both_show(fight, line):
    assert fight.ana.roll(f"{line} # high", label="Kick").entry.event.label == "Kick · high"
    assert fight.ana.roll(f"{line} # high").entry.event.label == "high"


def test_saved_rolls(fight):
    ana = fight.ana
    ana(saved.save, "Fireball", "1d6+Daring")
    ana(characters.set_attributes, "Daring 5", None)
    rolled = ana.roll("fire", 2)
    assert (rolled.entry.event.label, total(rolled)) == ("Fireball", 7)
    assert "Choose from Fireball" in ana.refused_roll("Firebolt")
    assert fight.ben(saved.listing) == {}
    assert ana(saved.save, "FIREBALL", "8d6")[1] == "1d6+Daring"
    for roll in ("2d6+", "1d0", "wota 8 9", "hilo 3+", "wota Fighting"):
        ana.refused(saved.save, "Bad", roll)
    assert "already means a roll" in ana.refused(saved.save, "d20", "d6")
    ana(saved.remove, "fireb")
    for number in range(50):
        ana(saved.save, f"Spell {number}", "d6")
    assert "50 rolls" in ana.refused(saved.save, "One more", "d6")


def test_a_whole_roll_beats_the_start_of_a_saved_name(fight):
    fight.ana(saved.save, "hilo 3 with help", "hilo 5")
    fight.ana(saved.save, "Daring escape", "wota 8 3")
    assert total(fight.ana.roll("hilo 3", 2, 2)) == 7
    assert total(fight.ana.roll("Daring")) == 3
    assert total(fight.ana.roll("HILO 3 with help", 2, 2)) == 9


def test_a_saved_roll_works_inside_another_and_a_loop_is_refused(fight):
    ana = fight.ana
    ana(saved.save, "Attack", "d20+Daring")
    ana(saved.save, "Charge", "Attack*2")
    assert total(ana.roll("Attack+2", 10)) == 15
    assert total(ana.roll("Charge", 10)) == 26
    assert list(ana.roll("3x Attack", 1, 2, 3).entry.event.result.numbers.values()) == [4, 5, 6]
    assert ana.roll("Attack # goblin").entry.event.label == "goblin"
    assert "Attack" in ana.refused(saved.save, "Attack", "Charge+1")
    assert ana(saved.listing)["Attack"] == "d20+Daring"
