"""Rolls that only GMs can see."""

from bot.features.dice.throwing import Request
from bot.features.rolls import rules as rolls
from bot.features.sessions import rules as sessions
from tests.playing import ref, refused


def test_a_blind_roll_is_for_gms_until_one_reveals_it(fight):
    blind = ref(fight.ana.roll("hilo 3", 3, 3, blind=True))
    for play in (rolls.peek, rolls.reveal):
        fight.ana.must_leave_to(fight.gm, play, blind)
    with refused():
        fight.ana(rolls.take_follow_up, blind, 0)
    assert fight.gm(rolls.peek, blind).private
    revealed = fight.gm(rolls.reveal, blind)
    assert (revealed.who(revealed.entry), revealed.entry.event.result.numbers["Total"]) == ("Kenji", 9)
    assert fight.ana(rolls.take_follow_up, blind, 0).entry.event.cost_paid


def test_a_blind_roll_needs_a_gm_and_must_cost_nothing(table):
    with refused():
        table.ana(rolls.roll_typed, "d6", Request(blind=True))
    table.gm(sessions.start, None, True)
    assert table.ana.roll("d6", blind=True).entry.audience.blind
    with refused():
        table.gm(rolls.roll_typed, "wota 8 3", Request(blind=True))
    assert table.gm.roll("hilo 3", blind=True).entry.audience.blind
