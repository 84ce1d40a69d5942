"""Rolls of each game, and rolling again."""

import pytest

from bot.core.records import Person
from bot.core.rights import NotAllowed
from bot.core.views import Outdated
from bot.features.characters import rules as characters
from bot.features.dice.events import Roll
from bot.features.panel.cog import OpenPanel
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.rolls.cards import NameCost, RollAgain
from bot.features.sessions import recap
from bot.features.undo import rules as undo
from mechanics.ap import Pool
from tests.dice import DESIGNERS_DICE
from tests.playing import buttons, ref, refused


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
    fight.ben.must_leave_to(fight.ana, rolls.take_follow_up, leap, place, person="Ana")
    assert buttons(fight.ana(rolls.take_follow_up, leap, place)) == [NameCost, RollAgain]
    with refused(Outdated):
        fight.ana(rolls.take_follow_up, leap, 1 - place)
    roll = fight.ben.log_page()[leap.number].event
    assert (roll.result.id, roll.cost_paid, roll.waits) == (result, place == 0, None)
    assert fight.ben(recap.recap_of, None).lines[0].results == {roll.worded(result): 1}


def test_a_shortfall_and_being_spent(fight):
    fight.ana(pools.set_pool, 1, None, None)
    short = fight.ana.roll("wota 8 2", *DESIGNERS_DICE).entry
    assert (short.event.cost, short.changes[0].ap_delta, fight.pool("Kenji")) == (4, -1, Pool(0, 12))
    with refused(name="Kenji"):
        fight.ana.roll("wota 8 2")
    assert fight.ana.roll("hilo 1").standing(Roll)


def test_bad_rolls_are_refused_with_the_cause(fight):
    causes = {
        "wota 8 9": {"art": 8, "rhythm": 9},
        "wota 51 1": {"low": 1, "high": 50, "value": 51},
        "hilo 100": {"low": -99, "high": 99, "value": 100},
        "hilo Luck": {"typed": "Luck", "names": "Fighting Daring"},
        "1+" * 200 + "1": {"limit": 300, "length": 401},
        "9999999d6": {"high": 1000, "value": 9999999},
        "1d1!": {"dice": "1d1!"},
        "1d6rr<7": {"dice": "1d6rr<7"},
        "1d0": {"low": 1, "value": 0},
        "(" * 21 + "1" + ")" * 21: {"limit": 20},
        "1/0": {},
        "wota 8": {},
        "hilo": {},
    }
    for line, cause in causes.items():
        with refused(**cause):
            fight.ana.roll(line)
    with refused(limit=200, length=201):
        fight.ana.roll("hilo 1", label="x" * 201)
    with refused(NotAllowed, person="Ben", name="Sable"):
        fight.ana.roll("hilo 1", character="Sable")
    with refused():
        fight.ana.roll("d6", target="Ogre")
    assert fight.ana.roll("d6").standing(Roll) and fight.ana.roll("wota 8 3", target="Ogre").entry.event.waits


def test_roll_again_charges_again_works_once_and_records_which_it_follows(fight):
    first = fight.ana.roll("wota Fighting 3", *DESIGNERS_DICE * 2, evade=1, label="Kick")
    fight.ben.must_leave_to(fight.gm, rolls.again, ref(first), False, person="Ana")
    old, new = fight.ana(rolls.again, ref(first), False)
    assert (new.entry.event.result, new.entry.event.label) == (first.entry.event.result, "Kick")
    assert (buttons(old), fight.ap("Kenji")) == ([OpenPanel], 4)
    assert new.entry.event.again_of == first.entry.number
    with refused(Outdated, number=first.entry.number):
        fight.ana(rolls.again, ref(first), False)


def test_roll_again_needs_the_character_still(fight):
    leap = ref(fight.ana.roll("hilo Daring"))
    fight.ana(characters.assign, "Kenji", Person(fight.ben.id, "Ben"))
    fight.ana.must_leave_to(fight.ben, rolls.again, leap, False, person="Ben", name="Kenji")
    fight.ben(characters.delete, "Kenji")
    with refused():
        fight.gm(rolls.again, leap, False)
    fight.ben(undo.undo)
    assert fight.gm(rolls.again, leap, False)[1].entry.event.again_of == leap.number


def test_a_roll_in_ones_own_name_is_ones_own_to_repeat(fight):
    fight.gm.must_leave_to(fight.cleo, rolls.again, ref(fight.cleo.roll("d6")), False, person="Cleo")


@pytest.mark.parametrize("line", ["d6", "hilo Daring+1", "wota Fighting 3"])
def test_a_comment_and_a_label_both_show(fight, line):
    assert fight.ana.roll(f"{line} # high", label="Kick").entry.event.label == "Kick · high"
    assert fight.ana.roll(f"{line} # high").entry.event.label == "high"
