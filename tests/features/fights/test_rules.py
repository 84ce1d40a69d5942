import pytest

from bot.core import rights
from bot.core.views import Outdated
from bot.features.attacks import rules as attacks
from bot.features.conditions import holding
from bot.features.conditions import rules as conditions
from bot.features.conditions.rules import Wanted
from bot.features.dice import damage
from bot.features.dice.events import Roll
from bot.features.fights import rules as fights
from bot.features.fights.rules import NeedsDeciding, Showing
from bot.features.ownership import archive
from bot.features.ownership import cards as ownership_cards
from bot.features.sessions import recap
from bot.features.sessions import rules as sessions
from bot.features.turns import ordering
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from mechanics.ap import Pool
from tests.playing import ref, refused


@pytest.fixture
def fought(fight):
    """It is turn 2. Kenji has hit the Ogre and been hurt, and one of two imps has fallen."""
    gm = fight.gm
    gm.create("Imp", "Zap 2", 4, count=2)
    gm(ordering.set_order, "Fighting")
    gm(turns.next_turn)
    gm(damage.apply, ref(fight.hit()))
    gm(damage.by_hand, 4, "Kenji, Imp 1")
    gm(conditions.add, Wanted("Poisoned"), "Kenji")
    gm(conditions.add, Wanted("Dazed", turns=3), "party")
    return fight


def state(tx):
    return tx.roster(), turns.current(tx), tx.table.era, holding.held(tx, range(9))


def test_it_says_how_it_went_and_tidies_up(fought):
    ended = fought.gm(fights.end, "stay").entry.event
    assert ended.turns == 2
    assert ended.cast == [Showing(1, dealt=9, taken=4), Showing(3, taken=9), Showing(4, taken=4, fell=True)]
    cast, turn, _, held = fought.gm(state)
    assert [who.name for who in cast] == ["Kenji", "Sable", "Ogre", "Imp 2"]
    assert (fought.pool("Kenji"), turn.number, turn.ordered) == (Pool(8, 12, 4), 1, False)
    assert [each.name for each in held] == ["Poisoned"]


def test_it_asks_about_foes_who_stand_and_leaves_hidden_ones_alone(fought):
    fought.gm.create("Dragon", ap=9, hidden=True)
    with refused(NeedsDeciding) as asked:
        fought.gm(fights.end)
    assert [who.name for who in asked.value.standing] == ["Ogre", "Imp 2"]
    fought.gm(fights.end, "away")
    assert [who.name for who in fought.gm(rights.known_away)] == ["Ogre", "Imp 2"]


def test_damage_that_waits_needs_a_second_press_and_so_does_any_that_came_since(fought):
    gm, blow = fought.gm, fought.hit("Sable")
    with refused(NeedsDeciding) as asked:
        gm(fights.end, "stay")
    assert [each.root.number for each in asked.value.lost] == [blow.entry.number]
    later = fought.gm.roll("wota 3 2", character="Ogre", target="Sable")
    with refused(NeedsDeciding):
        gm(fights.end, "stay", None, blow.entry.number)
    gm(fights.end, "stay", None, later.entry.number)
    assert fought.waits == []
    with refused(Outdated, number=blow.entry.number):
        gm(damage.apply, ref(blow))


@pytest.mark.parametrize("foes", ["stay", "away"])
def test_one_undo_brings_the_fight_back_with_all_that_waited(fought, foes):
    gm = fought.gm
    declared = gm.roll("wota 3 2", character="Ogre", target="Sable")
    before = gm(state)
    gm(fights.end, foes, None, declared.entry.number)
    after = gm(state)
    fought.ben(attacks.defend, ref(declared), 0)  # A late press closes nothing for good.
    with refused(Outdated):
        gm(attacks.withdraw, ref(declared))
    gm(undo.undo)
    assert (gm(state), fought.waits) == (before, ["evade"])
    gm(undo.undo, fought.log[-1].number)
    assert (gm(state), fought.waits) == (after, [])


def test_it_ends_once_is_for_gms_and_stands_once_a_turn_has_begun(fought):
    era = fought.gm.tx.table.era
    fought.ana.must_leave_to(fought.gm, fights.end, "stay")
    ended = fought.gm(fights.end, "stay", era).entry
    with refused(Outdated):
        fought.gm(fights.end, "stay", era)
    with refused(number=ended.number):
        fought.gm(fights.end, "stay")
    turn = fought.gm(turns.next_turn).entry
    with refused(entries=f"#{turn.number}"):
        fought.gm(undo.undo, ended.number)


def test_the_next_fight_counts_from_this_ones_end_also_after_an_export(fought):
    first = fought.gm(fights.end, "stay").entry
    (exported,) = ownership_cards.export(fought.path, fought.gm.tx.table.id, "json", 2**30)
    assert archive.read(exported.attachments[0].content)[0].era == first.number
    fought.gm(damage.by_hand, 1, "Sable")
    assert fought.gm(fights.end, "stay").entry.event.cast == [Showing(2, taken=1)]
    assert [*fought.gm(recap.recap_of, None).turns.values()] == [1, 2, 1]


def test_a_sessions_start_names_the_npcs_that_it_revived_and_offers_to_clear_them(fought):
    fought.gm(damage.by_hand, 10, "Sable")
    started = fought.gm(sessions.start, None, True)
    assert ([who.name for who in started.revived], fought.ap("Imp 1", "Sable")) == (["Imp 1"], (4, 10))
    fought.ana.must_leave_to(fought.gm, sessions.clear_the_fallen, started.table.era)
    cleared = fought.gm(sessions.clear_the_fallen, started.table.era)
    assert [change.character for change in cleared.entry.changes] == [4]
    with refused(Outdated):
        fought.gm(sessions.clear_the_fallen, started.table.era)


def test_so_does_its_end(fought):
    ended = fought.gm(sessions.end)
    fought.gm(sessions.clear_the_fallen, ended.last_entry)
    assert fought.character("Imp 1") is None


def test_those_who_fell_earlier_are_not_said_to_have_sat_out(fought):
    fought.gm.create("Imp", "Zap 2", 0, count=2)
    rolled = fought.gm.roll("wota Zap 1", character="all imps")
    assert [(actor.character, actor.skipped) for actor in rolled.entry.event.actors] == [
        (5, False),
        (6, True),
        (7, True),
    ]
    assert len(rolled.standing(Roll)) == 1
