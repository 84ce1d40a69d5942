"""After an undo, pools are what the log gives without that entry."""

import contextlib
import random

import pytest

from bot.core import replay
from bot.core.events import Undo
from bot.core.views import Outdated
from bot.features.characters import rules as characters
from bot.features.clocks import rules as clocks
from bot.features.dice import damage
from bot.features.pools import rules as pools
from bot.features.sessions import recap
from bot.features.tables import rules as tables
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from bot.features.undo.rules import NeedsConfirming
from mechanics import Refusal
from mechanics.ap import Pool
from tests.playing import open_table, ref, refused

CAST = ("Kenji", "Sable", "Ogre")


def random_deed(rng):
    """Something that a GM can do again at another table, with the same dice."""
    who, amount = rng.choice(CAST), rng.randint(1, 9)
    target, effect = (
        rng.choice([name for name in CAST if name != who]),
        rng.choice(["damage", "damage", "heal"]),
    )
    faces = (rng.choice([4, 4, 1]), *(rng.randint(1, 6) for _ in range(3)))
    rule = rng.choice([{"wounds": "turn"}, {"ko": "wounds"}, {"overspend": "debt"}, {"wounds": "session"}])
    maximum = rng.choice([None, 15])
    return rng.choice(
        [
            lambda t: t.gm.roll("wota 4 1", *faces, character=who, target=target, effect=effect),
            lambda t: t.gm.roll("wota 4 1", *faces, character=who),
            lambda t: t.gm(pools.spend, amount, who),
            lambda t: t.gm(pools.gain, amount, who),
            lambda t: t.gm(pools.set_pool, amount, maximum, who),
            lambda t: t.gm(damage.by_hand, amount, who),
            lambda t: t.gm(pools.refill, who),
            lambda t: t.gm(turns.next_turn),
            lambda t: t.gm(tables.set_rules, rule),
        ]
    )


def laid(table):
    table.lay_fight().rules(damage="auto", evade_cap=0)
    return table


@pytest.mark.parametrize("seed", range(25))
def test_pools_after_undo_and_redo_are_those_of_a_table_that_never_had_the_entry(tmp_path, seed):
    rng, deeds, undos, reversals = random.Random(seed), {}, [], 0
    with open_table(tmp_path / "played.db") as played:
        laid(played)
        for _ in range(40):
            last = len(played.log)
            with contextlib.suppress(Refusal):
                if deeds and rng.random() < 0.35:
                    undos.append(played.gm(undo.undo, rng.choice([*deeds, *undos][-8:])).view.entry.number)
                    reversals += 1
                else:
                    (deed := random_deed(rng))(played)
                    deeds |= {last + 1: deed} if len(played.log) > last else {}
            played.dice.loaded.clear()
        with open_table(tmp_path / "replayed.db") as replayed:
            laid(replayed)
            for number, deed in deeds.items():
                if not played.entry(number).undone_by:
                    deed(replayed)
            assert [replayed.pool(name) for name in CAST] == [played.pool(name) for name in CAST]
    assert reversals


def test_a_shortfall_is_charged_once_there_is_room(fight):
    first = fight.ana.roll("wota 8 4", *[1] * 8)
    fight.ana.roll("wota 6 3", *[1] * 6)
    fight.gm(undo.undo, first.entry.number)
    assert fight.ap("Kenji") == 6


def test_a_hit_is_undone_after_a_refresh_and_gives_back_its_wounds(fight):
    hit = fight.gm(damage.by_hand, 5, "Ogre")
    fight.gm(turns.next_turn)
    fight.gm(undo.undo, hit.entry.number)
    assert fight.pool("Ogre") == Pool(17, 17)


def test_undoing_a_ko_lets_later_refreshes_count(fight):
    fight.ana(pools.spend, 10, None)
    hit = fight.gm(damage.by_hand, 5, "Kenji")
    fight.gm(turns.next_turn)
    fight.gm(undo.undo, hit.entry.number)
    assert fight.pool("Kenji") == Pool(12, 12)


def test_what_could_not_then_have_happened_is_in_the_way(fight):
    fight.ana(pools.spend, 10, None)
    gain = fight.ana(pools.gain, 6, None)
    spend = fight.ana(pools.spend, 7, None)
    with refused(entries=f"#{spend.entry.number}"):
        fight.ana(undo.undo, gain.entry.number)


def test_a_hit_on_a_cleared_npc_waits_for_the_clearing_to_be_undone(fight):
    hit = fight.gm(damage.by_hand, 17, "Ogre")
    cleared = fight.gm(characters.clear)
    with refused(entries=f"#{cleared.entry.number}"):
        fight.gm(undo.undo, hit.entry.number)
    fight.gm(undo.undo)
    fight.gm(undo.undo, hit.entry.number)
    assert fight.pool("Ogre") == Pool(17, 17)


def test_an_undo_too_far_back_is_refused(fight, monkeypatch):
    monkeypatch.setattr(replay, "MOST_STEPS", 5)
    first = fight.ana(pools.spend, 1, None)
    for _ in range(6):
        fight.ana(pools.spend, 1, None)
    with refused(first=first.entry.number):
        fight.ana(undo.undo, first.entry.number)
    monkeypatch.undo()
    fight.ana(undo.undo, first.entry.number)


def test_an_undo_is_undone_and_that_too(fight):
    fight.rules(damage="auto")
    fight.hit()
    undone = fight.gm(undo.undo)
    redone = fight.gm(undo.undo, ref(undone.view))
    assert (redone.view.entry.event.redo, fight.ap("Kenji", "Ogre")) == (True, (8, 8))
    with refused(Outdated, undone_by=redone.view.entry.number):
        fight.gm(undo.undo, ref(undone.view))
    fight.gm(undo.undo, ref(redone.view))
    assert fight.ap("Kenji", "Ogre") == (12, 17)


def test_a_deleted_newcomer_comes_back_whole(fight):
    fight.ana.create("Pip", "Wits 2", 5)
    before = fight.character("Pip")
    undone = fight.ana(undo.undo)
    assert fight.character("Pip") is None
    fight.ana(undo.undo, ref(undone.view))
    assert fight.character("Pip") == before


def test_a_rule_change_is_the_thing_undone(fight):
    fight.rules(evade_cap=2)
    fight.gm(undo.undo)
    assert (fight.gm(tables.show).rules.evade_cap, fight.character("Ogre").name) == (1, "Ogre")


@pytest.mark.parametrize(
    "drastic",
    [lambda t: t.gm.create("Imp", npc=True), lambda t: t.gm(turns.next_turn)],
    ids=["a character", "a turn"],
)
@pytest.mark.parametrize(
    "since", [lambda t: t.ana.roll("d6"), lambda t: t.gm(characters.use, "Ogre")], ids=["play", "no entry"]
)
def test_a_bare_undo_asks_before_anything_drastic_that_was_not_the_last_thing(fight, drastic, since):
    drastic(fight)
    entry = fight.log[-1]
    since(fight)
    with pytest.raises(NeedsConfirming) as asked:
        fight.gm(undo.undo)
    assert asked.value.undone.view.private
    assert not any(isinstance(each.event, Undo) for each in fight.log)
    fight.gm(undo.undo, ref(entry))
    assert fight.entry(entry.number).undone_by


def test_undone_entries_leave_the_recaps_chart(fight):
    mistake = fight.ana(pools.set_pool, 40, None, None)
    fight.ana(pools.spend, 3, None)
    fight.ana(undo.undo, mistake.entry.number)
    (line,) = fight.gm(recap.recap_of, None).lines
    assert [ap for _, ap in line.steps] == [12, 9]


@pytest.mark.parametrize(("blows", "ko"), [(1, False), (2, True)])
def test_stalling_never_helps(fight, blows, ko):
    fight.gm(pools.set_pool, 10, 40, "Ogre")
    waiting = [fight.hit() for _ in range(blows)]
    fight.gm(turns.next_turn)
    for blow in waiting:
        fight.gm(damage.apply, ref(blow))
    assert fight.pool("Ogre").ko == ko


def test_a_late_ko_is_still_one_when_the_log_is_replayed(fight):
    fight.ben(pools.spend, 2, None)
    blow = fight.hit("Sable")
    fight.gm(turns.next_turn)
    nothing = fight.ben(pools.gain, 1, None)
    fight.ben(damage.apply, ref(blow))
    fight.gm(undo.undo, nothing.entry.number)
    assert fight.pool("Sable").ko


@pytest.mark.parametrize("early", [(clocks.tick, "Danger"), (damage.by_hand, 1, "Sable")])
def test_an_undo_far_back_does_not_make_later_ones_too_large(fight, early):
    gm = fight.gm
    gm.create("Rat", ap=5, count=38)
    gm(clocks.add, "Danger", 6)
    first, blow = ref(gm(*early)), ref(fight.hit())
    for _ in range(100):
        gm(pools.set_pool, 4, None, "all rats")
        gm(turns.next_turn)
    gm(undo.undo, first)
    gm(damage.apply, blow)
    assert fight.ap("Ogre", "Sable") == (8, 10)
    gm(pools.set_pool, 4, None, "all rats")
    gm(turns.next_turn)
    gm(undo.undo)
    assert (gm.tx.table.turn, fight.ap("Rat 38")) == (101, 4)
