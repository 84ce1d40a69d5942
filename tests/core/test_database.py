import asyncio
import sqlite3
import threading
from contextlib import closing, contextmanager
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from bot.core import database, receipts, schema
from bot.core.database import Database, Unavailable
from mechanics.errors import Refusal

ENDLESS = "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT max(n) FROM up"


@pytest.fixture
async def db(tmp_path):
    db = Database(tmp_path / "clatter.db")
    await db.open()
    yield db
    await db.close()


def store(number, then=lambda connection: None):
    def work(connection):
        connection.execute("INSERT INTO receipts (id) VALUES (?)", (number,))
        then(connection)
        return number

    return work


def stored(db):
    with closing(schema.connect(db.path)) as other:
        return [number for (number,) in other.execute("SELECT id FROM receipts")]


def together(db, *works):
    return asyncio.wait_for(asyncio.gather(*map(db.write, works), return_exceptions=True), 30)


@contextmanager
def locked(db):
    with closing(schema.connect(db.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


async def trace(db):
    statements = []
    await db.write(lambda connection: connection.set_trace_callback(statements.append))
    statements.clear()
    return statements


def refuse(connection):
    raise Refusal("No.")


async def test_writes_are_durable_and_checked(db):
    def settings(connection):
        names = ("journal_mode", "synchronous", "foreign_keys")
        return [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in names]

    assert await db.write(settings) == ["wal", 2, 1]


async def test_waiting_writes_share_a_commit_and_keep_their_order(db):
    statements = await trace(db)
    assert await together(db, *map(store, range(100))) == stored(db) == list(range(100))
    assert statements.count("COMMIT") == 2
    assert [s for s in statements if "INSERT" in s] == [
        f"INSERT INTO receipts (id) VALUES ({n})" for n in range(100)
    ]


@pytest.mark.parametrize(
    ("failure", "raised"),
    [
        (refuse, Refusal),
        (store(1), sqlite3.IntegrityError),
        (lambda connection: connection.execute("SELECT * FROM nowhere"), sqlite3.OperationalError),
        (lambda connection: next(iter(())), RuntimeError),
    ],
    ids=["a refusal", "a constraint", "faulty SQL", "StopIteration"],
)
async def test_a_failing_write_takes_back_only_itself(db, failure, raised):
    first, failed, last = await together(db, store(1), store(2, failure), store(3))
    assert isinstance(failed, raised)
    assert [first, last] == stored(db) == [1, 3]


async def test_a_read_that_runs_out_of_rows_raises_instead_of_hanging(db):
    with pytest.raises(RuntimeError):
        await asyncio.wait_for(db.read(lambda connection: next(iter(()))), 30)


async def test_a_full_disk_fails_the_whole_commit_and_nothing_after_it(db):
    def fill(connection):
        connection.execute("PRAGMA max_page_count = 1")
        connection.execute("CREATE TABLE big AS SELECT zeroblob(1000000)")

    outcomes = await together(db, store(1), fill, store(3))
    assert all(isinstance(outcome, Unavailable) and "full disk" in str(outcome) for outcome in outcomes)
    assert await db.write(store(4)) == 4
    assert stored(db) == [4]


async def test_writes_give_up_on_a_lock_together_however_many_wait(db, monkeypatch):
    statements = await trace(db)
    monkeypatch.setattr(database, "_LOCK_PATIENCE", 0)
    with locked(db):
        outcomes = await together(db, *map(store, range(300)))
    assert all(isinstance(outcome, Unavailable) and "locked" in str(outcome) for outcome in outcomes)
    assert statements == ["BEGIN IMMEDIATE"]
    assert stored(db) == []


async def test_a_write_cancelled_while_it_waits_is_not_made(db):
    with locked(db):
        cancelled, kept = (asyncio.create_task(db.write(store(number))) for number in (1, 2))
        await asyncio.sleep(0.05)
        cancelled.cancel()
    assert await kept == 2
    assert stored(db) == [2]


async def test_a_read_sees_one_moment_and_holds_up_neither_writes_nor_short_reads(db):
    began, written = threading.Event(), threading.Event()

    def count(connection):
        return connection.execute("SELECT count(*) FROM receipts").fetchone()[0]

    def count_twice(connection):
        first = count(connection)
        began.set()
        assert written.wait(30)
        return first, count(connection)

    scan = asyncio.create_task(db.read(count_twice, long=True))
    await asyncio.to_thread(began.wait, 30)
    await db.write(store(1))
    assert await db.read(count) == 1
    written.set()
    assert await scan == (0, 0)


async def test_closing_finishes_writes_cuts_reads_short_and_refuses_more(db):
    began = threading.Event()

    def scan_for_ever(connection):
        connection.create_function("begin_now", 0, began.set)
        connection.execute(ENDLESS.replace("SELECT 1 ", "SELECT coalesce(begin_now(), 1) "))

    scan = asyncio.create_task(db.read(scan_for_ever, long=True))
    await asyncio.to_thread(began.wait, 30)
    write = asyncio.create_task(db.write(store(1)))
    await asyncio.sleep(0)
    await db.close()
    assert [await write] == stored(db) == [1]
    for too_late in (scan, db.write(store(2)), db.read(store(2))):
        with pytest.raises(Unavailable):
            await too_late


async def test_a_log_that_grew_during_a_long_read_shrinks_again(db):
    log = db.path.with_name("clatter.db-wal")
    with closing(schema.connect(db.path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT id FROM receipts").fetchall()
        await db.write(lambda connection: connection.execute("CREATE TABLE big AS SELECT zeroblob(9000000)"))
        assert not await db.empty_log()
    assert log.stat().st_size > database._LOG_BYTES
    for number in (1, 2):
        await db.write(store(number))
    assert log.stat().st_size <= database._LOG_BYTES
    assert await db.empty_log()
    assert log.stat().st_size == 0


async def test_receipts_are_kept_for_a_day(db, monkeypatch):
    monkeypatch.setattr(receipts, "_SWEEP_CHANCE", 1)
    for hour in (1, 3, 26):
        monkeypatch.setattr(receipts, "time", SimpleNamespace(time=lambda hour=hour: hour * 3600))
        await db.write(lambda connection, hour=hour: receipts.claim(connection, hour))
    assert stored(db) == [3, 26]
    with pytest.raises(receipts.AlreadyDone):
        await db.write(lambda connection: receipts.claim(connection, 3))


async def test_only_a_commit_with_nothing_that_must_last_goes_unsynced(db):
    def sync_level(connection):
        return connection.execute("PRAGMA synchronous").fetchone()[0]

    assert await db.write(sync_level, synced=False) == 1
    assert await db.write(sync_level) == 2
    assert await asyncio.gather(db.write(sync_level, synced=False), db.write(sync_level)) == [2, 2]
    with pytest.raises(Refusal):
        await db.write(refuse, synced=False)
    assert await db.write(sync_level) == 2


async def test_a_start_that_waits_for_a_lock_checks_the_file_only_once(tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO", database.log.name)
    db = Database(tmp_path / "clatter.db")
    schema.prepare(db.path)
    monkeypatch.setattr(schema, "LOCK_POLL", 0.01)
    monkeypatch.setattr(schema, "check", check := Mock(wraps=schema.check))
    with closing(schema.connect(db.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        opening = asyncio.create_task(db.open())
        while "Waiting for another program" not in caplog.text and not opening.done():
            await asyncio.sleep(0.01)
        assert not opening.done()
    await opening
    await db.close()
    assert check.call_count == 1
