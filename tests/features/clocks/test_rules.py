import pytest

from bot.core.visibility import Viewer
from bot.features.board import rules as board
from bot.features.clocks import rules as clocks
from bot.features.history import rules as history
from bot.features.rolls import rules as rolls
from bot.features.sessions import recap
from bot.features.sessions import rules as sessions
from bot.features.undo import rules as undo
from tests.playing import PRIVATE_THREAD, card, ref, refused


def values(seat):
    return {clock.name: clock.value for clock in seat(lambda tx: clocks.seen_by(Viewer(tx)))}


def test_a_clock_stays_between_0_and_its_size_through_turns_and_sessions(fight):
    gm = fight.gm
    gm(clocks.add, "Danger", 6)
    gm(clocks.tick, "dang", 9)
    with refused(name="Danger", value=6, size=6):
        gm(clocks.tick, "Danger")
    gm(clocks.tick, "Danger", -2)
    gm(sessions.start, None, True)
    assert values(fight.ana) == {"Danger": 4}
    assert [clock.value for clock in gm(lambda tx: clocks.in_session(Viewer(tx), 1, tx.table.era))] == [4]
    assert len(gm(recap.recap_of, "1").remarks) == 1


def test_only_gms_once_one_is_named(table):
    table.ana(clocks.add, "Danger", 6)
    table.lay_fight()
    for play, arguments in (
        (clocks.add, ("Doom", 3)),
        (clocks.tick, ("Danger",)),
        (clocks.remove, ("Danger",)),
    ):
        table.ana.must_leave_to(table.gm, play, *arguments)


def test_limits_and_names(fight):
    gm = fight.gm
    with refused(low=1, high=99, value=100):
        gm(clocks.add, "Danger", 100)
    for number in range(25):
        gm(clocks.add, f"Clock {number}", 3)
    with refused(limit=25):
        gm(clocks.add, "Danger", 6)
    removed = gm(clocks.remove, "Clock 0")
    with refused(name="CLOCK 1"):
        gm(clocks.add, "CLOCK 1", 6)
    gm(clocks.add, "Clock 0", 6)
    with refused(limit=25):
        gm(undo.undo, ref(removed))


def test_an_undone_tick_leaves_what_the_others_give(fight):
    gm = fight.gm
    gm(clocks.add, "Danger", 6)
    first = gm(clocks.tick, "Danger", 4)
    gm(clocks.tick, "Danger", 5)
    gm(undo.undo, ref(first))
    assert values(gm) == {"Danger": 5}


def test_a_paid_cost_ticks_and_goes_back_with_its_roll(fight):
    fight.gm(clocks.add, "Danger", 6, on_cost=True)
    fight.gm(clocks.add, "Dawn", 6)
    paid, declined = (fight.ana.roll("hilo 3", 3, 3) for _ in range(2))
    fight.ana(rolls.take_follow_up, ref(paid), 0)
    fight.ana(rolls.take_follow_up, ref(declined), 1)
    assert values(fight.ana) == {"Danger": 1, "Dawn": 0}
    fight.gm(undo.undo, ref(paid))
    assert values(fight.ana) == {"Danger": 0, "Dawn": 0}


def test_a_secret_cost_ticks_only_once_it_is_revealed(fight):
    fight.gm(clocks.add, "Danger", 6, on_cost=True)
    fight.ana(rolls.take_follow_up, ref(fight.ana.roll("hilo 3", 3, 3, secret=True)), 0)
    assert values(fight.gm) == {"Danger": 0}
    fight.ana(rolls.reveal)
    assert values(fight.gm) == {"Danger": 1}


def test_a_hidden_clock_does_not_exist_for_players(fight):
    assert fight.gm(clocks.add, "Doom", 6, hidden=True, on_cost=True).private
    card = fight.ana(rolls.take_follow_up, ref(fight.ana.roll("hilo 3", 3, 3)), 0)
    assert values(fight.gm) == {"Doom": 1}
    seen = [
        card,
        fight.ana(history.first_page, None, None),
        fight.gm(board.current),
        fight.gm(recap.recap_of, None),
    ]
    assert "Doom" not in repr([*seen, fight.ana(undo.undo)])


@pytest.mark.parametrize("presser", ["ana", "gm"])
def test_a_cost_paid_in_a_private_thread_does_not_show_a_hidden_clock(fight, presser):
    fight.gm(clocks.add, "Doom", 6, hidden=True, on_cost=True)
    leap = ref(fight.ana.at(PRIVATE_THREAD).roll("hilo 3", 3, 3))
    paid = getattr(fight, presser).at(PRIVATE_THREAD)(rolls.take_follow_up, leap, 0)
    assert (fight.gm(lambda tx: clocks.seen_by(Viewer(tx)))[0].value, paid.private) == (1, False)
    assert "Doom" not in repr((paid, card(paid)))


def test_a_hidden_clock_is_shown_to_its_gm_alone_in_a_private_thread_too(fight):
    gm = fight.gm.at(PRIVATE_THREAD)
    for view in (gm(clocks.add, "Doom", 6, hidden=True), gm(clocks.tick, "Doom"), gm(clocks.remove, "Doom")):
        assert view.private
        assert "Doom" in card(view).words
