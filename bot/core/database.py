"""Where the bot's process opens every transaction.

A transaction is a plain function of a connection. It runs whole on the connection's thread, so it
cannot interleave with another or wait on Discord, and it costs one hop between threads.
"""

import asyncio
import logging
import sqlite3
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import aiosqlite

from bot.core import schema
from bot.core.retrying import retried
from mechanics.errors import Refusal
from mechanics.messages import _

log = logging.getLogger(__name__)

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

_LOCK_PATIENCE = 20.0  # seconds that a write waits for another program's lock
# A start waits long enough for another shard's process to back up and migrate a large database.
_START_PATIENCE = 120.0
_LARGEST_BATCH = 64
_LOG_BYTES = 8 * 2**20  # The write-ahead log shrinks to this size after a long read has let it grow.
_LOG_PAGES = 1800  # The log is folded into the file at this many pages, just under `_LOG_BYTES`.
_CLOSED = _("My database is closed for a restart, so nothing was changed. Try again in a moment.")
_LOCKED = _("My database is locked by another program, so nothing was changed. Try again in a moment.")
_FULL = _("My database is on a full disk, so nothing was changed. Try again in a moment.")
_FAILING = _(
    "My database is on a disk that is full or failing, so nothing was changed. Try again in a moment."
)
_CAUSES = {"SQLITE_FULL": _FULL, "SQLITE_INTERRUPT": _CLOSED}


class Unavailable(Refusal):
    """The database cannot be used just now, through no fault of ours."""


class _Connection(aiosqlite.Connection):
    async def run(self, work: Work[T]) -> T:
        result: T = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result


@dataclass(slots=True)
class _Write:
    work: Work[Any]
    done: asyncio.Future[Any]
    give_up_at: float
    synced: bool


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._connections: list[_Connection] = []
        self._waiting: deque[_Write] = deque()
        self._committer: asyncio.Task[None] | None = None
        self._patient = True

    async def open(self) -> None:
        if self._connections:
            return
        abandoned, give_up_at = threading.Event(), time.monotonic() + _START_PATIENCE

        def pause_after(error: Exception, tries: int) -> float | None:
            if not isinstance(error, schema.Locked) or time.monotonic() >= give_up_at:
                return None
            if tries == 2:
                log.info("Waiting for another program to unlock the database")
            return schema.LOCK_POLL

        try:
            # Each step is retried alone, because verifying reads the whole file.
            for step in (schema.verify, schema.upgrade):
                await retried(partial(asyncio.to_thread, step, self.path, abandoned.is_set), pause_after)
        finally:
            abandoned.set()  # Cancelling this task does not stop the thread.
        with schema.explained(self.path):
            self._writer = await self._connect(schema.LOCK_POLL)
            self._reader = await self._connect(5.0)
            self._scanner = await self._connect(5.0)

    def stop_waiting_for_locks(self) -> None:
        self._patient = False

    async def close(self) -> None:
        self.stop_waiting_for_locks()
        connections, self._connections = self._connections, []
        if self._committer:
            await asyncio.wait([self._committer])
        for reader in connections[1:]:
            await reader.interrupt()  # A long read would hold up the exit.
        for connection in reversed(connections):  # The writer closes last, to fold the log into the file.
            await connection.close()

    async def read(self, work: Work[T], long: bool = False) -> T:
        """Run `work` on one snapshot. Long reads have their own thread, so that short ones never queue."""
        self._require_open()
        try:
            return await (self._scanner if long else self._reader).run(lambda db: _snapshot(db, work))
        except sqlite3.OperationalError as error:
            log.warning("The database could not be read: %s", error)
            raise _unavailable(error) from error

    async def write(self, work: Work[T], synced: bool = True) -> T:
        """Run `work` all or nothing, and return once it is on disk.

        A write that is not `synced` survives the process, but a power cut may lose it.
        """
        self._require_open()
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Write(work, done, time.perf_counter() + _LOCK_PATIENCE, synced))
        if self._committer is None or self._committer.done():
            self._committer = asyncio.create_task(self._commit_waiting())
        return await done

    async def empty_log(self) -> bool:
        """Fold the write-ahead log into the file, over what was erased. Return False if that failed."""
        self._require_open()
        try:
            return await self._writer.run(_checkpoint)
        except sqlite3.OperationalError as error:
            log.warning("The write-ahead log could not be emptied: %s", error)
            return False

    async def rebuild(self) -> None:
        """Write the file afresh. Nothing else clears the text that moved rows leave. Writes wait for it."""

        def vacuum(_: sqlite3.Connection) -> None:
            # The writer's own connection would build the copy in memory.
            with closing(schema.connect(self.path, schema.LOCK_POLL)) as db:
                db.set_progress_handler(lambda: not self._patient, 10_000)
                db.execute("VACUUM")

        self._require_open()
        try:
            await self._writer.run(vacuum)
        except sqlite3.OperationalError as error:
            log.warning("The database could not be rebuilt after an erasure: %s", error)
            raise _unavailable(error) from error

    @property
    def is_open(self) -> bool:
        return bool(self._connections)

    def _require_open(self) -> None:
        if not self.is_open:
            raise Unavailable(_CLOSED)

    async def _connect(self, timeout: float) -> _Connection:
        connection = _Connection(lambda: schema.connect(self.path, timeout), iter_chunk_size=64)
        await connection
        self._connections.append(connection)
        await connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
            f"PRAGMA journal_size_limit = {_LOG_BYTES}; PRAGMA wal_autocheckpoint = {_LOG_PAGES};"
            "PRAGMA temp_store = MEMORY"
        )
        return connection

    async def _commit_waiting(self) -> None:
        """Commit the waiting writes in batches, so that each batch shares one sync of the disk."""
        while self._waiting:
            batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), _LARGEST_BATCH))]
            outcomes: list[Any]
            try:
                outcomes = await self._writer.run(lambda db, batch=batch: _commit(db, batch))  # type: ignore[misc]
            except sqlite3.OperationalError as error:
                if schema.is_busy(error):
                    self._waiting.extendleft(reversed(batch))
                    batch = self._take_overdue()
                if batch:
                    log.warning("The database could not be written: %s", error)
                outcomes = [_unavailable(error) for _ in batch]
            except Exception as error:
                outcomes = [error] * len(batch)
            for write, outcome in zip(batch, outcomes, strict=True):
                if write.done.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    write.done.set_exception(outcome)
                else:
                    write.done.set_result(outcome)

    def _take_overdue(self) -> list[_Write]:
        now, taken = time.perf_counter(), []
        while self._waiting and (not self._patient or self._waiting[0].give_up_at <= now):
            taken.append(self._waiting.popleft())
        return taken


def _call(work: Work[T], db: sqlite3.Connection) -> T:
    try:
        return work(db)
    except StopIteration as error:  # A future cannot carry it, so the caller would wait for ever.
        raise RuntimeError("A transaction raised StopIteration") from error
    except Exception as error:
        traceback.clear_frames(error.__traceback__)  # A half-read cursor would keep its snapshot open.
        raise


def _snapshot(db: sqlite3.Connection, work: Work[T]) -> T:
    db.execute("BEGIN")
    try:
        return _call(work, db)
    finally:
        db.rollback()


def _checkpoint(db: sqlite3.Connection) -> bool:
    db.execute("PRAGMA busy_timeout = 0")  # A checkpoint that waited for readers would hold the write lock.
    try:
        return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]
    finally:
        db.execute(f"PRAGMA busy_timeout = {schema.LOCK_POLL * 1000:.0f}")


def _commit(db: sqlite3.Connection, batch: list[_Write]) -> list[Any]:
    if any(write.synced for write in batch):
        return _transact(db, batch)
    db.execute("PRAGMA synchronous = NORMAL")  # With a write-ahead log, this risks only the commit itself.
    try:
        return _transact(db, batch)
    finally:
        db.execute("PRAGMA synchronous = FULL")


def _transact(db: sqlite3.Connection, batch: list[_Write]) -> list[Any]:
    """Run a batch, and return each write's result or exception. A write that raises is taken back alone."""
    outcomes: list[Any] = []
    db.execute("BEGIN IMMEDIATE")
    try:
        for write in batch:
            db.execute("SAVEPOINT write")
            try:
                outcomes.append(None if write.done.cancelled() else _call(write.work, db))
            except Exception as error:
                if schema.is_ambient(error):
                    raise  # Trouble with the disk may have ended the whole transaction.
                db.execute("ROLLBACK TO write")
                outcomes.append(error)
            db.execute("RELEASE write")
        db.execute("COMMIT")
    except BaseException:
        db.rollback()
        raise
    return outcomes


def _unavailable(error: sqlite3.OperationalError) -> Exception:
    if not schema.is_ambient(error):
        return error
    if schema.is_busy(error):
        return Unavailable(_LOCKED)
    return Unavailable(_CAUSES.get(error.sqlite_errorname, _FAILING))
