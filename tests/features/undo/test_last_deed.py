"""A bare /undo takes back the last thing that the caller did, by command or by press."""

import pytest

from bot.core import waiting
from bot.core.views import Outdated
from bot.core.visibility import Viewer
from bot.features.attacks import rules as attacks
from bot.features.clocks import rules as clocks
from bot.features.dice import damage
from bot.features.dice.events import Roll
from bot.features.rolls import rules as rolls
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from tests.dice import DESIGNERS_DICE
from tests.playing import fields, ref, refused


def test_a_declared_attack_is_withdrawn(fight):
    declared = fight.ana.roll("wota 8 3", target="Ogre")
    undone = fight.ana(undo.undo)
    assert fight.character("Kenji")
    assert fight.gm(waiting.in_public) == []
    with refused(Outdated, number=declared.entry.number, undone_by=undone.view.entry.number):
        fight.gm(attacks.defend, ref(declared), 0)


def test_after_apply_the_damage_goes_and_the_roll_is_offered(fight):
    blow = fight.hit()
    fight.gm(damage.apply, ref(blow))
    undone = fight.gm(undo.undo)
    assert (fight.ap("Kenji", "Ogre"), undone.rest) == ((8, 17), ref(blow))
    assert [each.kind.id for each in fight.gm(waiting.in_public)] == ["damage"]
    fight.gm(undo.undo, undone.rest)
    assert fight.ap("Kenji") == 12


def test_damage_that_was_applied_anew_is_not_restored_on_top(fight):
    blow = fight.hit()
    fight.gm(damage.apply, ref(blow))
    undone = fight.gm(undo.undo)
    fight.gm(damage.apply, ref(blow))
    landed = undone.view.entries[1].number
    with refused(number=landed, entries=f"#{landed} #{fight.log[-1].number}"):
        fight.gm(undo.undo, ref(undone.view))
    assert fight.ap("Ogre") == 8


def test_a_choice_is_taken_back_with_its_tick_and_needs_no_gm(fight):
    fight.gm(clocks.add, "Danger", 6, on_cost=True)
    leap = fight.ana.roll("hilo 3", 3, 3)
    fight.ana(rolls.take_follow_up, ref(leap), 0)
    fight.ana(undo.undo)
    assert fight.gm(lambda tx: clocks.seen_by(Viewer(tx)))[0].value == 0
    assert fight.ana(rolls.take_follow_up, ref(leap), 1).entry.event.result.id == "Failure (cost declined)"


def test_asking_twice_makes_one_request(fight):
    fight.ana.roll("d6")
    request = fight.ana(undo.undo)
    with refused():
        fight.ana(undo.undo)
    assert fight.waits == ["undo"]
    _, undone = fight.gm(undo.answer, ref(request), True, 0)
    assert undone.view.entries[1].event.game == "dice"
    with refused(Outdated):
        fight.gm(undo.answer, ref(request), False, 0)
    assert fight.entry(request.entry.number).event.answer == "allowed"


@pytest.mark.parametrize(("target", "defender"), [("Ogre", "gm"), ("Sable", "ben")])
def test_after_evade_the_answer_and_its_roll_go_and_the_attack_asks_again(fight, target, defender):
    fight.rules(evade_cost=1)
    seat, before = getattr(fight, defender), fight.ap("Kenji", target)
    attack = ref(fight.ana.roll("wota 8 3", target=target))
    fight.dice.load(*DESIGNERS_DICE)
    seat(attacks.defend, attack, 1)
    undone = seat(undo.undo)
    if seat is not fight.gm:  # a player has seen the dice
        _, undone = fight.gm(undo.answer, ref(undone), True, 0)
    assert (fight.ap("Kenji", target), fight.waits) == (before, ["evade"])
    assert ref(undone.asks_again) == attack
    ((anew, _),) = seat(attacks.defend, attack, 0).standing(Roll)
    with refused(entries=f"#{anew.number}"):
        fight.gm(undo.undo, ref(undone.view))


def test_a_player_redoes_the_undo_that_a_gm_allowed(fight):
    roll = fight.ana.roll("wota 8 2", *DESIGNERS_DICE).entry.number
    _, undone = fight.gm(undo.answer, ref(fight.ana(undo.undo)), True, 0)
    assert fight.ap("Kenji") == 12
    fight.ben.must_leave_to(fight.ana, undo.undo, ref(undone.view), person="Ana")
    fight.ana(undo.undo, ref(undone.view))
    assert (fight.entry(roll).undone_by, fight.ap("Kenji"), fight.waits) == (None, 8, [])


def test_next_turn_goes_back_and_on_again(fight):
    fight.gm(turns.next_turn)
    undone = fight.gm(undo.undo)
    assert ([*map(fields, undone.notes)], fight.gm.tx.table.turn) == ([{"turn": 1}], 1)
    redone = fight.gm(undo.undo, ref(undone.view))
    assert ([*map(fields, redone.notes)], fight.gm.tx.table.turn) == ([{"turn": 2}], 2)


@pytest.mark.parametrize("place", [0, 1])
def test_a_choice_on_a_secret_roll_is_taken_back_in_private(fight, place):
    leap = fight.ana.roll("hilo 3", 3, 3, secret=True)
    fight.ana(rolls.take_follow_up, ref(leap), place)
    log = fight.ben.read_log()
    asked_again = fight.ana(undo.undo)
    assert (asked_again.private, asked_again.entry.event.result) == (True, leap.entry.event.result)
    assert (fight.waits, fight.ben.read_log()) == ([], log)


def test_a_clock_that_a_reveal_ticked_is_not_the_players_own_deed(fight):
    fight.gm(clocks.add, "Danger", 6, on_cost=True)
    leap = ref(fight.ana.roll("hilo 3", 3, 3, secret=True))
    fight.ana(rolls.take_follow_up, leap, 0)
    fight.ana(rolls.reveal, leap)
    assert fight.ana(undo.undo).entry.event.entries == [leap.number]
