"""Wipes, imports and /forget: cut short, and beside one another."""

import asyncio
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from bot.chat import maintenance
from bot.chat.maintenance import Maintenance
from bot.core import database, erasure, schema
from bot.core.database import Database
from bot.core.records import Gm, Person
from bot.core.tables import CHARACTERS
from bot.features.characters import rules as characters
from bot.features.dice.throwing import Request
from bot.features.ownership import archive
from bot.features.ownership import rules as ownership
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.saved import rules as saved
from bot.features.tables import rules as tables
from bot.features.undo import rules as undo
from mechanics import Refusal
from tests.played import (
    ANA,
    IDS,
    TRACES_OF_ANA,
    act,
    begin_import,
    connect,
    dump,
    exported,
    fill,
    stored_bytes,
    table_at,
)

BEN = Person(IDS["Ben"], "Ben")


@pytest.fixture
async def start(bare, path, monkeypatch):
    """Gives what one more process would have."""
    monkeypatch.setattr(maintenance, "_RETRY", 0.01)
    monkeypatch.setattr(erasure, "_ENTRIES_A_STEP", 4)
    monkeypatch.setattr(erasure, "_ROWS_A_STEP", 4)
    opened = []

    async def start():
        opened.append(Database(path))
        await opened[-1].open()
        return Maintenance(opened[-1])

    yield start
    for db in opened:
        await db.close()


def traces(db, path):
    # Read by SQL first: closing a file drops this process's locks on it.
    found = dump(db).encode() + stored_bytes(path)
    return [trace for trace in TRACES_OF_ANA if trace.encode() in found]


def names(db):
    return [who.name for who in ownership.read_head(db, table_at(db).id)[CHARACTERS]]


def forget(db):
    erasure.request_forgetting(db, ANA)
    while erasure.forget_step(db, table_at(db).id, ANA):
        pass
    assert archive.read(exported(db, table_at(db).id))


def wipe(db, channel=1):
    table = table_at(db, channel)
    return act(db, "Mara", ownership.wipe, table.last_entry, table.revision, channel=channel)


async def still_running(task):
    await asyncio.wait([task], timeout=0.2)
    return not task.done()


@pytest.mark.parametrize("steps", [0, 2])
async def test_a_forgetting_cut_short_is_finished_by_two_processes_at_once(bare, path, start, steps):
    table_id = fill(bare, whispers=12)
    fill(bare, channel=2)
    assert erasure.request_forgetting(bare, ANA) == 2
    for _ in range(steps):
        erasure.forget_step(bare, table_id, ANA)
    stopping = await start()
    stopping.stop()
    assert not await stopping.forget(ANA)
    await asyncio.gather((await start()).resume("one"), (await start()).resume("other"))
    assert traces(bare, path) == []
    assert names(bare) == ["Sable", erasure.FORGOTTEN]


async def test_no_byte_of_a_forgotten_person_stays_in_the_unused_parts_of_the_file(bare, path, start):
    bare.execute("PRAGMA secure_delete = OFF")  # so that moved rows surely leave copies behind
    fill(bare, whispers=200)
    erasure.request_forgetting(bare, ANA)
    assert await (await start()).forget(ANA)
    assert traces(bare, path) == []
    assert ANA.to_bytes(3) not in stored_bytes(path)  # as SQLite stores an integer


async def test_an_upgrade_takes_a_forgotten_persons_words_off_the_answers_to_their_call(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript((Path(__file__).parents[1] / "promises/database-3.sql").read_text(encoding="utf-8"))
        (call,) = db.execute(
            "UPDATE entries SET user_id = NULL WHERE kind = 'call' RETURNING number"
        ).fetchone()
        labelled = "UPDATE entries SET event = json_set(event, '$.label', 'Whisper') WHERE parent = ?"
        assert db.execute(labelled, (call,)).rowcount
    with connect(path) as db:
        assert "Whisper" not in dump(db)
        assert erasure.rebuild_wanted(db)
        assert table_at(db, db.execute("SELECT channel_id FROM places").fetchone()[0]).size > 0


async def test_a_lock_only_delays_a_forgetting(bare, path, start, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_PATIENCE", 0)
    fill(bare)
    erasure.request_forgetting(bare, ANA)
    jobs = await start()
    bare.execute("BEGIN IMMEDIATE")
    job = asyncio.create_task(jobs.forget(ANA))
    await asyncio.wait([job], timeout=0.5)
    assert not job.done()
    bare.rollback()
    assert await job
    assert traces(bare, path) == []


async def test_nobody_is_called_forgotten_while_a_read_keeps_their_text_in_the_file(bare, path, start):
    fill(bare)
    erasure.request_forgetting(bare, ANA)
    jobs = await start()
    with closing(schema.connect(path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM tables").fetchall()
        job = asyncio.create_task(jobs.forget(ANA))
        while erasure.people_left(bare):
            await asyncio.sleep(0.01)
        assert await still_running(job)
    assert await job
    assert traces(bare, path) == []


async def test_a_forgetting_during_an_import_reaches_the_entries_that_arrive_later(bare, path, start):
    staged, parcels = begin_import(bare, fill(bare), channel=2)
    assert erasure.request_forgetting(bare, ANA) == 2
    job = asyncio.create_task((await start()).forget(ANA))
    assert await still_running(job)
    for parcel in parcels:
        ownership.add_parcel(bare, staged, parcel)
    act(bare, "Mara", ownership.finish_import, staged, channel=2)
    assert await job
    assert traces(bare, path) == []
    assert archive.read(exported(bare, staged))


async def test_a_forgetting_clears_away_a_dead_import_and_an_unfinished_wipe(bare, path, start):
    staged, _ = begin_import(bare, fill(bare), channel=2)
    bare.execute(
        "UPDATE tables SET detached_at = detached_at - ? WHERE id = ?", (erasure.IMPORT_SILENCE, staged)
    )
    wipe(bare)
    erasure.request_forgetting(bare, ANA)
    assert await (await start()).forget(ANA)
    assert traces(bare, path) == []


async def test_a_start_removes_its_own_imports_and_wipes_but_lets_another_process_finish(bare, start):
    source = fill(bare)
    ours, _ = begin_import(bare, source, channel=2)
    theirs, parcels = begin_import(bare, source, channel=3, process="theirs")
    wipe(bare)
    resuming = asyncio.create_task((await start()).resume("ours"))
    while bare.execute("SELECT 1 FROM tables WHERE id IN (?, ?)", (ours, source)).fetchall():
        await asyncio.sleep(0.01)
    for parcel in parcels:
        ownership.add_parcel(bare, theirs, parcel)
    act(bare, "Mara", ownership.finish_import, theirs, channel=3)
    await resuming
    assert table_at(bare, 3).id == theirs


async def test_a_wipe_erases_an_unseen_import_and_calls_it_off(bare, path, start, tmp_path):
    with connect(tmp_path / "other.db") as other:
        head, parcels = archive.read(exported(other, fill(other)))
    staged = act(bare, "Mara", ownership.begin_import, head, "theirs")
    ownership.add_parcel(bare, staged, parcels[0])
    await (await start()).purge(wipe(bare))
    for go_on in (
        partial(ownership.add_parcel, bare, staged, parcels[0]),
        partial(act, bare, "Mara", ownership.finish_import, staged),
    ):
        with pytest.raises(Refusal, match="called off"):
            go_on()
    assert traces(bare, path) == []


@pytest.mark.parametrize(
    "change",
    [
        lambda db: act(db, "Ben", saved.save, "Stab", "d4"),
        lambda db: act(db, "Anastasia", saved.remove, "Zap"),
        lambda db: act(db, "Mara", tables.set_rules, {"evade_cap": 2}),
        lambda db: act(db, "Mara", tables.name_gm, Gm(IDS["Ben"])),
        lambda db: act(db, "Mara", tables.remove_gm, Gm(ANA)),
        lambda db: act(db, "Ben", pools.spend, 1, None),
        forget,
    ],
)
def test_any_change_makes_a_wipes_export_stale(bare, change):
    fill(bare)
    exported = table_at(bare)
    change(bare)
    with pytest.raises(Refusal, match="has changed"):
        act(bare, "Mara", ownership.wipe, exported.last_entry, exported.revision)


@pytest.mark.parametrize(
    ("renames", "left"),
    [([], "Character 1"), (["Pip"], "Pip"), (["Pip", "ANASTASIA"], "Character 1")],
)
def test_a_name_leaves_the_character_that_was_named_after_it_and_handed_on(bare, renames, left):
    act(bare, "Anastasia", pools.set_pool, 5, None, None)
    act(bare, "Anastasia", characters.assign, "Anastasia", BEN)
    for name in renames:
        act(bare, "Ben", characters.rename, name, None)
    forget(bare)
    assert "anastasia" not in dump(bare).lower()
    assert names(bare) == [left]
    act(bare, "Ben", pools.spend, 5, None)


def test_a_typed_name_stays_with_its_new_player_and_no_name_is_given_twice(bare):
    act(bare, "Anastasia", pools.set_pool, 5, None, None)
    act(bare, "Anastasia", characters.create, characters.NewCharacter("Character 1"))
    act(bare, "Anastasia", undo.undo, None)
    act(bare, "Anastasia", undo.undo, 3)
    for name in ("Anastasia", "Character 1"):
        act(bare, "Anastasia", characters.assign, name, BEN)
    forget(bare)
    assert names(bare) == ["Character 2", "Character 1"]


def test_an_upgrade_finishes_what_the_first_release_left_of_a_person(path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript((Path(__file__).parents[1] / "promises/database-1.sql").read_text(encoding="utf-8"))
        db.executescript("DELETE FROM people WHERE name = 'Ana'")
    with connect(path) as db:
        (user_id,) = erasure.people_left(db)
        while erasure.forget_step(db, 1, user_id):
            pass
        assert str(user_id) not in dump(db)
        assert archive.read(exported(db, 1))


def test_somebody_playing_alone_may_export_unless_a_roll_is_kept_from_them(bare):
    act(bare, "Ben", rolls.roll_typed, "d6", Request())
    assert act(bare, "Ben", ownership.may_export, "No.").last_entry == 1
    bare.execute("UPDATE entries SET readers = 'gms'")
    with pytest.raises(Refusal, match="No"):
        act(bare, "Ben", ownership.may_export, "No.")
    assert act(bare, "Mara", ownership.may_export, "No.").last_entry == 1
