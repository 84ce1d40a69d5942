"""A GM calls for a roll."""

import pytest

from bot.core import waiting
from bot.core.views import Ambiguous, Outdated
from bot.features.calls import rules as calls
from bot.features.calls.cog import AnswerCall
from bot.features.characters import rules as characters
from bot.features.dice.events import Roll
from bot.features.dice.throwing import Request
from bot.features.rolls import rules as rolls
from bot.features.undo import rules as undo
from tests.playing import buttons, ref, refused
from tests.pseudo import PSEUDO, missed


def call(table, trait="Daring-1", dice=None, who=None, **request):
    return ref(table.gm(calls.call, trait, dice, who, Request(**request)))


def totals(card):
    return {card.who(entry): roll.result.numbers["Total"] for entry, roll in card.standing(Roll)}


def test_each_rolls_once_and_a_missing_attribute_is_asked_for(fight):
    called = call(fight)
    fight.dice.load(3, 3, 4, 4)
    fight.ana(calls.answer, called)
    with refused():
        fight.ana(calls.answer, called)
    assert [entry.character for entry in fight.log if entry.parent == called.number] == [1]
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
    fight.ben.must_leave_to(fight.ana, calls.answer, call(fight, who="Kenji"))


def test_a_gm_rolls_for_the_rest_or_closes_it(fight):
    called = call(fight, None, "d20+Fighting")
    fight.ana.must_leave_to(fight.gm, calls.roll_for_the_rest, called)
    fight.dice.load(1, 1)
    assert totals(fight.gm(calls.roll_for_the_rest, called)) == {"Kenji": 9, "Sable": 7}
    fight.gm(undo.undo)
    fight.gm(calls.close, called)
    with refused(Outdated):
        fight.ana(calls.answer, called)
    fight.gm(undo.undo)
    assert list(totals(fight.ana(calls.answer, called))) == ["Kenji"]


def test_a_cost_on_a_call_is_its_rollers_own(fight):
    called = call(fight, "3")
    fight.dice.load(3, 3, 3, 3)
    fight.gm(calls.roll_for_the_rest, called)
    with refused():
        fight.cleo(rolls.take_follow_up, called, 0)
    card = fight.ben(rolls.take_follow_up, called, 0)
    assert [roll.cost_paid for _, roll in card.standing(Roll)] == [False, True]


def test_a_call_to_everyone_keeps_its_roll_button_until_it_is_closed(fight):
    called = call(fight, "3")
    assert AnswerCall in buttons(fight.gm(calls.roll_for_the_rest, called))
    assert list(totals(fight.cleo(calls.answer, called))) == ["Kenji", "Sable", "Cleo"]
    assert AnswerCall not in buttons(fight.gm(calls.close, called))


def test_an_ambiguous_attribute_holds_up_only_the_character_who_has_it(fight):
    fight.ben(characters.set_attributes, "Darts 1, Darkness 2", None)
    called = call(fight, "Dar")
    assert list(totals(fight.gm(calls.roll_for_the_rest, called))) == ["Kenji"]
    with pytest.raises(calls.NeedsNumbers):
        fight.ben(calls.answer, called)
    fight.dice.load(4, 4)
    assert totals(fight.ben(calls.answer, called, 0, ["Darkness"]))["Sable"] == 10


def test_those_who_cannot_be_rolled_for_are_listed_in_the_readers_language(fight):
    with refused(names="Kenji Sable") as caught:
        fight.gm(calls.roll_for_the_rest, call(fight, "Stealth"))
    assert missed(PSEUDO.render(caught.value.message), "Kenji Sable") == []
