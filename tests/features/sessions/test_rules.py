"""Sessions, recaps and the log."""

from bot.features.attacks import rules as attacks
from bot.features.characters import rules as characters
from bot.features.dice import damage
from bot.features.history import rules as history
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.sessions import recap
from bot.features.sessions import rules as sessions
from bot.features.sessions.cog import recap_charts
from tests.dice import DESIGNERS_DICE
from tests.playing import ref


def numbers(page):
    return [entry.number for entry in page.view.entries]


def test_sessions_refill_unless_told_not_to_and_are_found_as_typed(fight):
    gm = fight.gm
    gm(damage.by_hand, 99, "Kenji")
    assert gm(sessions.start, "Interlude", False).ended.name == "The Crypt"
    assert fight.ap("Kenji") == 0
    gm(sessions.start, None, True)
    assert fight.ap("Kenji") == 12
    for typed in ("crypt", "1", "#1", "#1 The Crypt"):
        assert [line.taken for line in fight.ana(recap.recap_of, typed).lines] == [99]
    assert "Only a GM" in fight.ana.refused(sessions.end)
    gm(sessions.end)
    assert "No session is open" in gm.refused(sessions.end)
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


def test_the_log_has_pages_and_filters(fight):
    ben = fight.ben
    for _ in range(18):
        fight.ana.roll("d6")
    page = ben(history.first_page, None, None)
    seen = [page]
    for older in (True, True, False, False):
        seen.append(page := ben(history.page, page.scope, numbers(page)[-1 if older else 0], older))
    assert [(numbers(page)[0], len(numbers(page)), page.newer, page.older) for page in seen] == [
        (22, 10, False, True),
        (12, 10, True, True),
        (2, 2, True, False),
        (12, 10, True, True),
        (22, 10, False, True),
    ]
    ben(characters.delete, "Sable")
    assert numbers(ben(history.first_page, "sab", None)) == [23, 3]
    fight.gm(sessions.start, None, True)
    assert numbers(ben(history.first_page, None, "2")) == [25]


def test_each_line_of_the_log_says_what_happened(fight):
    def logged():
        return next(line for line in fight.ben.read_log().splitlines() if f"#{len(fight.log)}" in line)

    fight.gm.create("Goblin", "Stab 4", 6, count=3)
    fight.ana.roll("wota 8 2", *DESIGNERS_DICE, label="Poison", secret=True)
    assert "AP 12 → 8" in logged() and "Poison" not in logged()
    leap = ref(fight.ana.roll("hilo 3", 3, 3, label="Leap"))
    assert "Leap" in logged()
    fight.gm(rolls.name_cost, leap, "The rope frays")
    assert "The rope frays" in logged()
    fight.hit(label="Uppercut")
    assert "Uppercut" in logged()
    fight.gm(attacks.set_stance, "safest", "all goblins")
    assert "Goblin" in logged() and "safest" in logged()
