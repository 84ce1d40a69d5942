"""Calls, opposed rolls, blind rolls and named costs."""

import pytest

from bot.core import rights, waiting
from bot.core.views import Ambiguous
from bot.features.attacks import rules as attacks
from bot.features.calls import rules as calls
from bot.features.characters import rules as characters
from bot.features.contests import rules as contests
from bot.features.dice.events import Roll
from bot.features.dice.throwing import Request
from bot.features.rolls import rules as rolls
from bot.features.sessions import recap
from bot.features.sessions import rules as sessions
from bot.features.undo import rules as undo
from tests.playing import buttons, ref


def call(table, trait="Daring-1", dice=None, who=None, **request):
    return ref(table.gm(calls.call, trait, dice, who, Request(**request)))


def totals(card):
    return {card.who(entry): roll.result.numbers["Total"] for entry, roll in card.standing(Roll)}


def test_each_rolls_once_and_a_missing_attribute_is_asked_for(fight):
    called = call(fight)
    fight.dice.load(3, 3, 4, 4)
    fight.ana(calls.answer, called)
    assert "already rolled" in fight.ana.refused(calls.answer, called)
    assert [who.name for who in fight.ana(calls.still_to_roll, fight.ana(waiting.in_public)[0].root)] == [
        "Sable"
    ]
    with pytest.raises(calls.NeedsNumbers) as asked:
        fight.ben(calls.answer, called)
    assert asked.value.lacking == ["Daring"]
    assert totals(fight.ben(calls.answer, called, 0, ["5"])) == {"Kenji": 8, "Sable": 12}
    assert [(each.kind.id, each.owners) for each in fight.ana(waiting.in_public)] == [("choice", [2, 3])]


def test_someone_with_two_characters_picks_and_someone_with_none_rolls_as_themselves(fight):
    fight.ana.create("Pip", "Daring 1")
    called = call(fight)
    with pytest.raises(Ambiguous) as asked:
        fight.ana(calls.answer, called)
    fight.ana(calls.answer, called, **asked.value.choices["Pip"])
    assert list(totals(fight.cleo(calls.answer, called, 0, ["2"]))) == ["Pip", "Cleo"]
    assert "not for you" in fight.ben.refused(calls.answer, call(fight, who="Kenji"))


def test_a_gm_rolls_for_the_rest_or_closes_it(fight):
    called = call(fight, None, "d20+Fighting")
    assert "Only a GM" in fight.ana.refused(calls.roll_for_the_rest, called)
    fight.dice.load(1, 1)
    assert totals(fight.gm(calls.roll_for_the_rest, called)) == {"Kenji": 9, "Sable": 7}
    fight.gm(undo.undo)
    fight.gm(calls.close, called)
    assert "closed" in fight.ana.refused(calls.answer, called)
    fight.gm(undo.undo)
    assert list(totals(fight.ana(calls.answer, called))) == ["Kenji"]


def test_a_cost_on_a_call_is_its_rollers_own(fight):
    called = call(fight, "3")
    fight.dice.load(3, 3, 3, 3)
    fight.gm(calls.roll_for_the_rest, called)
    assert "No roll of yours" in fight.cleo.refused(rolls.take_follow_up, called, 0)
    card = fight.ben(rolls.take_follow_up, called, 0)
    assert [roll.cost_paid for _, roll in card.standing(Roll)] == [False, True]


@pytest.mark.parametrize(
    ("faces", "won"), [((4, 5, 2, 2), [True, False]), ((4, 5, 2, 2), None), ((2, 2, 2, 2), [False, True])]
)
def test_the_higher_total_wins_and_a_tie_goes_to_who_opposes(fight, faces, won):
    challenge = ref(fight.ana(contests.challenge, "Daring", Request(target="Ogre")))
    assert not any(isinstance(entry.event, Roll) for entry in fight.log)
    assert "only a GM" in fight.ben.refused(contests.oppose, challenge, "3")
    fight.dice.load(*faces)
    card = fight.gm(contests.oppose, challenge, "3" if won else rights.key_of("Smash"))
    assert [roll.result.id.endswith("won") for _, roll in card.standing(Roll)] == (won or [False, True])
    assert "Smash" not in repr(card)
    assert fight.gm(waiting.in_public) == []


def test_an_opposed_roll_is_cancelled_or_goes_stale(fight):
    first, second = (ref(fight.ana(contests.challenge, "3", Request(target="Ogre"))) for _ in range(2))
    fight.ana(attacks.withdraw, first)
    fight.gm(characters.delete, "Kenji")
    assert "been deleted" in fight.gm(contests.oppose, second, "3").note
    assert not any(isinstance(entry.event, Roll) for entry in fight.log)


def test_a_blind_roll_is_for_gms_until_one_reveals_it(fight):
    blind = ref(fight.ana.roll("hilo 3", 3, 3, blind=True))
    for play, more in ((rolls.peek, ()), (rolls.reveal, ())):
        assert "Only a GM" in fight.ana.refused(play, blind, *more)
    assert "blind" in fight.ana.refused(rolls.take_follow_up, blind, 0)
    assert fight.gm(rolls.peek, blind).private
    assert totals(fight.gm(rolls.reveal, blind)) == {"Kenji": 9}
    assert fight.ana(rolls.take_follow_up, blind, 0).entry.event.cost_paid


def test_a_blind_roll_needs_a_gm_and_must_cost_nothing(table):
    assert "has none" in table.ana.refused(rolls.roll_typed, "d6", Request(blind=True))
    assert "give it away" in table.gm.refused(rolls.roll_typed, "wota 8 3", Request(blind=True))


def test_a_cost_is_named_before_or_after_the_choice_and_the_recap_lists_those_paid(fight):
    early, late, declined = (ref(fight.ana.roll("hilo 3", 3, 3)) for _ in range(3))
    assert "Only a GM" in fight.ana.refused(rolls.name_cost, early, "Nothing")
    for roll, words in ((early, "The rope frays"), (declined, "Never paid")):
        fight.gm(rolls.name_cost, roll, words)
    for roll, place in ((early, 0), (late, 0), (declined, 1)):
        fight.ana(rolls.take_follow_up, roll, place)
    fight.gm(rolls.name_cost, late, "A guard wakes")
    assert fight.ben(recap.recap_of, None).costs == [
        ("Kenji", "The rope frays"),
        ("Kenji", "A guard wakes"),
    ]


def test_a_call_to_everyone_keeps_its_roll_button_until_it_is_closed(fight):
    called = call(fight, "3")
    assert "Roll" in buttons(fight.gm(calls.roll_for_the_rest, called))
    assert list(totals(fight.cleo(calls.answer, called))) == ["Kenji", "Sable", "Cleo"]
    assert "Roll" not in buttons(fight.gm(calls.close, called))


def test_an_ambiguous_attribute_holds_up_only_the_character_who_has_it(fight):
    fight.ben(characters.set_attributes, "Darts 1, Darkness 2", None)
    called = call(fight, "Dar")
    assert list(totals(fight.gm(calls.roll_for_the_rest, called))) == ["Kenji"]
    with pytest.raises(calls.NeedsNumbers):
        fight.ben(calls.answer, called)
    fight.dice.load(4, 4)
    assert totals(fight.ben(calls.answer, called, 0, ["Darkness"]))["Sable"] == 10


def test_a_cost_named_after_the_session_is_in_its_recap_and_no_other(fight):
    leap = ref(fight.ana.roll("hilo 3", 3, 3))
    fight.ana(rolls.take_follow_up, leap, 0)
    fight.gm(sessions.start, "The Tower", True)
    fight.gm(rolls.name_cost, leap, "The rope frays")
    assert fight.ana(recap.recap_of, "The Crypt").costs == [("Kenji", "The rope frays")]
    assert fight.ana(recap.recap_of, "The Tower").costs == []
