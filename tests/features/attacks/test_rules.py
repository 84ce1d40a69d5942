"""Declaring and evading."""

from fractions import Fraction

import pytest

from bot.core.rights import NotAllowed
from bot.core.views import Outdated
from bot.features.attacks import rules as attacks
from bot.features.characters import rules as characters
from bot.features.dice import damage
from bot.features.dice.events import Roll
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.sessions import rules as sessions
from tests.dice import DESIGNERS_DICE
from tests.playing import buttons, fields, ref, refused


def test_the_evade_is_the_defenders_and_nothing_is_charged_before_it(fight):
    declared = fight.ana.roll("wota 8 3", target="Sable")
    assert [each.hit for each in declared.facts.defences] == [Fraction(37, 64), Fraction(7, 16)]
    assert fight.ap("Kenji") == 12
    fight.ana.must_leave_to(fight.ben, attacks.defend, ref(declared), 0, person="Ben")
    fight.ben.must_leave_to(fight.ana, attacks.withdraw, ref(declared), person="Ana")
    fight.dice.load(*DESIGNERS_DICE)
    fight.ben(attacks.defend, ref(declared), 1)
    assert fight.ap("Kenji") == 8
    with refused(Outdated):
        fight.ben(attacks.defend, ref(declared), 1)
    assert (fight.ap("Kenji"), fight.entry(declared.entry.number).event.state) == (8, "rolled")


def test_evade_is_limited_by_the_cap_the_rhythm_and_the_purse(fight):
    fight.rules(evade_cap=20, evade_cost=4)
    declared = fight.ana.roll("wota 8 3", target="Sable")
    assert [each.evade for each in declared.facts.defences] == [0, 1, 2]
    fight.ben(pools.spend, 3, None)
    with refused(Outdated, name="Sable", dice=1):
        fight.ben(attacks.defend, ref(declared), 2)
    fight.ben(attacks.defend, ref(declared), 1)
    assert fight.ap("Sable") == 3
    assert fight.ana.roll("wota 2 1", target="Sable").standing(Roll)
    fight.rules(evade_cost=0)
    assert len(fight.gm.roll("wota 50 50", target="Ogre").facts.defences) == 21


def test_a_player_cannot_skip_the_defence(fight):
    ana = fight.ana
    with refused(NotAllowed, name="Ogre"):
        ana.roll("wota 8 3", target="Ogre", evade=0)
    with refused(name="Ogre"):
        ana.roll("wota 8 3", target="Ogre", secret=True)
    assert ana(rolls.again, ref(fight.hit()), False)[1].entry.event.waits == "evade"
    with refused(name="Kenji"):
        ana.roll("wota 8 3", target="Kenji")
    assert ana.roll("wota 8 3", target="Ogre").entry.event.waits == "evade"


def test_a_typed_evade_has_no_cap_and_no_charge(fight):
    fight.rules(evade_cost=5)
    roll = fight.gm.roll("wota 8 3", evade=3, target="Ogre").entry.event
    assert ([sides for sides, _ in roll.result.faces], fight.ap("Ogre")) == ([6] * 8, 17)


def test_cancelling_charges_nothing(fight):
    cancelled = fight.ana(attacks.withdraw, ref(fight.ana.roll("wota 8 3", target="Ogre")))
    assert cancelled.entry.undone_by and fields(cancelled.note) == {"name": "Ana"}
    assert (buttons(cancelled), fight.ap("Kenji"), fight.waits) == ([], 12, [])


@pytest.mark.parametrize(
    ("deed", "named"),
    [
        ((pools.set_pool, 0, None, "Kenji"), "Kenji"),
        ((damage.by_hand, 12, "Kenji"), "Kenji"),
        ((characters.delete, "Kenji"), "Kenji"),
        ((characters.assign, "Kenji", None), "Kenji"),
        ((characters.delete, "Ogre"), None),
        ((damage.by_hand, 99, "Ogre"), "Ogre"),
        ((sessions.start, None, True), None),
    ],
)
def test_a_stale_declaration_is_closed_and_charges_nothing(fight, deed, named):
    fight.rules(evade_cost=1)
    declared = fight.ana.roll("wota 8 3", target="Ogre")
    fight.gm(*deed)
    before = len(fight.log)
    answered = fight.gm(attacks.defend, ref(declared), 1)
    assert (answered.entry.event.state, fields(answered.note).get("name")) == ("stale", named)
    assert (buttons(answered), len(fight.log)) == ([], before)
