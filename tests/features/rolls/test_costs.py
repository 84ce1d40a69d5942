"""Costs that a GM names."""

from bot.features.rolls import rules as rolls
from bot.features.sessions import recap
from bot.features.sessions import rules as sessions
from tests.playing import ref


def test_a_cost_is_named_before_or_after_the_choice_and_the_recap_lists_those_paid(fight):
    early, late, declined = (ref(fight.ana.roll("hilo 3", 3, 3)) for _ in range(3))
    fight.ana.must_leave_to(fight.gm, rolls.name_cost, early, "Nothing")
    for roll, words in ((early, "The rope frays"), (declined, "Never paid")):
        fight.gm(rolls.name_cost, roll, words)
    for roll, place in ((early, 0), (late, 0), (declined, 1)):
        fight.ana(rolls.take_follow_up, roll, place)
    fight.gm(rolls.name_cost, late, "A guard wakes")
    assert fight.ben(recap.recap_of, None).costs == [
        ("Kenji", "The rope frays"),
        ("Kenji", "A guard wakes"),
    ]


def test_a_cost_named_after_the_session_is_in_its_recap_and_no_other(fight):
    leap = ref(fight.ana.roll("hilo 3", 3, 3))
    fight.ana(rolls.take_follow_up, leap, 0)
    fight.gm(sessions.start, "The Tower", True)
    fight.gm(rolls.name_cost, leap, "The rope frays")
    assert fight.ana(recap.recap_of, "The Crypt").costs == [("Kenji", "The rope frays")]
    assert fight.ana(recap.recap_of, "The Tower").costs == []
