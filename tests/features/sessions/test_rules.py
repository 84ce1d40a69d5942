"""Sessions and recaps."""

from bot.features.dice import damage
from bot.features.pools import rules as pools
from bot.features.sessions import recap
from bot.features.sessions import rules as sessions
from bot.features.sessions.cog import recap_charts
from tests.playing import refused


def test_sessions_refill_unless_told_not_to_and_are_found_as_typed(fight):
    gm = fight.gm
    gm(damage.by_hand, 99, "Kenji")
    assert gm(sessions.start, "Interlude", False).ended.name == "The Crypt"
    assert fight.ap("Kenji") == 0
    gm(sessions.start, None, True)
    assert fight.ap("Kenji") == 12
    for typed in ("crypt", "1", "#1", "#1 The Crypt"):
        assert [line.taken for line in fight.ana(recap.recap_of, typed).lines] == [99]
    fight.ana.must_leave_to(gm, sessions.end)
    gm(sessions.end)
    with refused():
        gm(sessions.end)
    assert [bool(session.last_entry) for session in gm(sessions.listing)] == [True] * 3


def test_a_recap_marks_characters_as_that_session_left_them(fight):
    fight.gm(damage.by_hand, 99, "Sable")
    fight.ana(pools.spend, 1, None)
    fight.gm(sessions.start, None, True)
    fight.gm(damage.by_hand, 99, "Kenji")
    lines = fight.ana(recap.recap_of, "1").lines
    assert {line.name: line.pool.ko for line in lines} == {"Sable": True, "Kenji": False}


def test_a_player_who_sets_up_midway_is_one_line_of_the_recap(fight):
    cleo = fight.cleo
    cleo.roll("d6")
    cleo(pools.set_pool, 10, None, None)
    cleo.roll("d6")
    cleo(pools.spend, 3, None)
    (line,) = fight.gm(recap.recap_of, None).lines
    assert (line.name, line.rolls, line.results.total(), line.spent) == ("Cleo", 2, 2, 3)


def test_a_large_cast_gets_several_charts(fight):
    for name in "ABCDEFGHIJ":
        fight.gm.create(name, ap=4, npc=True)
        fight.gm(pools.spend, 1, name)
    assert len(recap_charts(fight.gm(recap.recap_of, None))) == 2
