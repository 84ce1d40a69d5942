"""Declaring, evading and damage."""

from fractions import Fraction

import pytest

from bot.features.attacks import rules as attacks
from bot.features.characters import rules as characters
from bot.features.dice import damage
from bot.features.dice.events import Roll
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.sessions import rules as sessions
from bot.features.turns import rules as turns
from mechanics.ap import Pool
from tests.dice import DESIGNERS_DICE
from tests.playing import buttons, card, ref


def test_the_evade_is_the_defenders_and_nothing_is_charged_before_it(fight):
    declared = fight.ana.roll("wota 8 3", target="Sable")
    assert [each.hit for each in declared.facts.defences] == [Fraction(37, 64), Fraction(7, 16)]
    assert fight.ap("Kenji") == 12
    assert "only Ben or a GM" in fight.ana.refused(attacks.defend, ref(declared), 0)
    assert "Ana's" in fight.ben.refused(attacks.withdraw, ref(declared))
    fight.dice.load(*DESIGNERS_DICE)
    fight.ben(attacks.defend, ref(declared), 1)
    assert fight.ap("Kenji") == 8
    assert "already been rolled" in fight.ben.refused(attacks.defend, ref(declared), 1)


def test_evade_is_limited_by_the_cap_the_rhythm_and_the_purse(fight):
    fight.rules(evade_cap=20, evade_cost=4)
    declared = fight.ana.roll("wota 8 3", target="Sable")
    assert [each.evade for each in declared.facts.defences] == [0, 1, 2]
    fight.ben(pools.spend, 3, None)
    assert "1 at most" in fight.ben.refused(attacks.defend, ref(declared), 2)
    fight.ben(attacks.defend, ref(declared), 1)
    assert fight.ap("Sable") == 3
    assert fight.ana.roll("wota 2 1", target="Sable").standing(Roll)
    fight.rules(evade_cost=0)
    assert len(fight.gm.roll("wota 50 50", target="Ogre").facts.defences) == 21


def test_a_player_cannot_skip_the_defence(fight):
    ana = fight.ana
    assert "only a GM can type evade" in ana.refused_roll("wota 8 3", target="Ogre", evade=0)
    assert "cannot be secret" in ana.refused_roll("wota 8 3", target="Ogre", secret=True)
    assert ana(rolls.again, ref(fight.hit()), False)[1].entry.event.waits == "evade"
    assert "own target" in ana.refused_roll("wota 8 3", target="Kenji")


def test_a_typed_evade_has_no_cap_and_no_charge(fight):
    fight.rules(evade_cost=5)
    roll = fight.gm.roll("wota 8 3", evade=3, target="Ogre").entry.event
    assert ([sides for sides, _ in roll.result.faces], fight.ap("Ogre")) == ([6] * 8, 17)


def test_cancelling_charges_nothing(fight):
    cancelled = fight.ana(attacks.withdraw, ref(fight.ana.roll("wota 8 3", target="Ogre")))
    assert "Cancelled by Ana" in cancelled.note
    assert (buttons(cancelled), fight.ap("Kenji"), fight.waits) == ([], 12, [])


@pytest.mark.parametrize(
    ("deed", "why"),
    [
        ((pools.set_pool, 0, None, "Kenji"), "Kenji is now spent"),
        ((damage.by_hand, 12, "Kenji"), "Kenji is now K.O."),
        ((characters.delete, "Kenji"), "been deleted"),
        ((characters.assign, "Kenji", None), "changed hands"),
        ((characters.delete, "Ogre"), "target is gone"),
        ((damage.by_hand, 99, "Ogre"), "already K.O."),
        ((sessions.start, None, True), "session has ended"),
    ],
)
def test_a_stale_declaration_says_so_and_charges_nothing(fight, deed, why):
    fight.rules(evade_cost=1)
    declared = fight.ana.roll("wota 8 3", target="Ogre")
    fight.gm(*deed)
    before = len(fight.log)
    answered = fight.gm(attacks.defend, ref(declared), 1)
    assert why in card(answered).text.replace("\\", "")
    assert (buttons(answered), len(fight.log)) == ([], before)


def test_damage_is_the_defenders_to_apply_once(fight):
    blow = ref(fight.hit("Sable"))
    assert "only Ben or a GM" in fight.ana.refused(damage.apply, blow)
    assert buttons(fight.ben(damage.apply, blow)) == ["Roll again", "Act"]
    assert "already been applied" in fight.ben.refused(damage.apply, blow)
    assert fight.ap("Sable") == 1


@pytest.mark.parametrize(("rule", "left"), [("auto", 8), ("npcs", 8), ("off", 17)])
def test_the_damage_rule(fight, rule, left):
    fight.rules(damage=rule)
    fight.hit()
    assert (fight.ap("Ogre"), fight.waits) == (left, [])


@pytest.mark.parametrize(("rule", "refilled"), [("session", 8), ("turn", 17)])
def test_the_wounds_rule(fight, rule, refilled):
    fight.rules(wounds=rule)
    fight.gm(damage.by_hand, 9, "Ogre")
    fight.gm(pools.spend, 3, "Ogre")
    fight.gm(turns.next_turn)
    assert fight.ap("Ogre") == refilled


def test_raising_a_pool_past_its_wounds_heals_as_much_and_says_so(fight):
    fight.ana(damage.by_hand, 5, "Kenji")
    assert "2 wounds healed" in card(fight.ana(pools.gain, 2, None)).text
    fight.ana(pools.spend, 9, None)
    fight.gm(pools.refill, "Kenji")
    assert fight.pool("Kenji") == Pool(9, 12, 3)


def test_any_damage_fells_the_spent_and_only_a_gm_revives(fight):
    fight.ana(pools.spend, 12, None)
    fight.gm(damage.by_hand, 1, "Kenji")
    fight.gm(turns.next_turn)
    assert (fight.ap("Kenji"), fight.pool("Kenji").ko) == (0, True)
    assert "Only a GM can revive" in fight.ana.refused(pools.gain, 1, None)
    assert "Only a GM can revive" in fight.ana.refused(pools.set_pool, 1, None, None)
    assert "Only a GM can refresh" in fight.ana.refused(turns.next_turn)
    fight.gm(pools.gain, 1, "Kenji")
    assert not fight.pool("Kenji").ko


def test_unapplied_damage_outlasts_its_turn_and_expires_with_its_session(fight):
    blow = fight.hit()
    board = fight.gm(turns.next_turn)
    assert [ref(each.view) for each in board.waiting] == [ref(blow)]
    fight.gm(sessions.start, None, True)
    assert fight.waits == []
    assert "expired" in fight.gm.refused(damage.apply, ref(blow))


@pytest.mark.parametrize(("rule", "left", "waits"), [("auto", 8, []), ("ask", 17, ["damage"])])
def test_a_secret_roll_deals_no_damage_until_revealed(fight, rule, left, waits):
    fight.rules(damage=rule)
    blow = fight.hit(secret=True)
    assert (buttons(blow), fight.ap("Ogre"), fight.waits) == (["Reveal", "Roll again", "Act"], 17, [])
    fight.gm(rolls.reveal, ref(blow))
    assert (fight.ap("Ogre"), fight.waits) == (left, waits)
