"""Opposed rolls."""

import pytest

from bot.core import rights, waiting
from bot.features.attacks import rules as attacks
from bot.features.characters import rules as characters
from bot.features.contests import rules as contests
from bot.features.dice.events import Roll
from bot.features.dice.throwing import Request
from tests.playing import fields, ref


@pytest.mark.parametrize(
    ("faces", "won"), [((4, 5, 2, 2), [True, False]), ((4, 5, 2, 2), None), ((2, 2, 2, 2), [False, True])]
)
def test_the_higher_total_wins_and_a_tie_goes_to_who_opposes(fight, faces, won):
    challenge = ref(fight.ana(contests.challenge, "Daring", Request(target="Ogre")))
    assert not any(isinstance(entry.event, Roll) for entry in fight.log)
    fight.ben.must_leave_to(fight.gm, contests.oppose, challenge, "3")
    fight.dice.load(*faces)
    card = fight.gm(contests.oppose, challenge, "3" if won else rights.key_of("Smash"))
    assert [roll.result.id == contests.WON for _, roll in card.standing(Roll)] == (won or [False, True])
    assert "Smash" not in repr(card)
    assert fight.gm(waiting.in_public) == []


def test_an_opposed_roll_is_cancelled_or_goes_stale(fight):
    first, second = (ref(fight.ana(contests.challenge, "3", Request(target="Ogre"))) for _ in range(2))
    fight.ana(attacks.withdraw, first)
    fight.gm(characters.delete, "Kenji")
    stale = fight.gm(contests.oppose, second, "3")
    assert (stale.entry.event.state, fields(stale.note)) == ("stale", {"name": "Kenji"})
    assert not any(isinstance(entry.event, Roll) for entry in fight.log)


def test_the_opposers_roll_holds_none_of_the_challengers_words(fight):
    challenge = fight.ana(contests.challenge, "3", Request(label="Mine", target="Sable"))
    fight.ben(contests.oppose, ref(challenge), "3")
    assert (fight.log[-1].user_id, fight.log[-1].event.label) == (fight.ben.id, "")
