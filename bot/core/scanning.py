"""Reads that may go through a whole log, and the budget of CPU time that cuts one short."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any, Final, Generic, TypeVar

from bot.core import schema, tables
from bot.core.transaction import Caller, Transaction
from bot.worker.declaring import Lane, job
from mechanics import dice
from mechanics.errors import Refusal
from mechanics.messages import _

T = TypeVar("T")
Scan = Callable[[Path, Caller, int, Callable[[Transaction], Any], float], Any]
_CHECK_EVERY = 500  # SQLite instructions, which read about ten entries


class Overrun(Enum):
    OVERRUN = "overrun"


OVERRUN: Final = Overrun.OVERRUN


@dataclass(frozen=True)
class BoundPlay(Generic[T]):
    """A function with all its arguments but the transaction. Unlike a lambda, it can be pickled."""

    play: Callable[..., T]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def __call__(self, tx: Transaction) -> T:
        return self.play(tx, *self.args, **self.kwargs)


def scan(
    database: Path, caller: Caller, table_id: int, play: Callable[[Transaction], Any], cpu: float
) -> Any:
    """Return what `play` returns, or OVERRUN if it takes more than `cpu` seconds. The worker runs this."""
    with closing(schema.connect(database, mode="ro")) as db:
        db.execute("BEGIN")
        if not (table := tables.get(db, table_id)):
            raise Refusal(_("This table has just been wiped."))
        return within_budget(db, cpu, lambda: play(Transaction(db, caller, table, dice.roll_die)))


@job(Lane(niceness=10, most_jobs=1, idle_seconds=60), deadline=60)
def short_scan() -> Scan:
    return scan


@job(Lane(niceness=15, most_jobs=1, idle_seconds=60), deadline=120)
def long_scan() -> Scan:
    return scan


def within_budget(db: sqlite3.Connection, cpu: float, read: Callable[[], T]) -> T | Overrun:
    """Return what `read` returns, or OVERRUN if it still uses `db` after `cpu` seconds of thread time."""
    limit = time.thread_time() + cpu
    db.set_progress_handler(lambda: time.thread_time() >= limit, _CHECK_EVERY)
    try:
        return read()
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname == "SQLITE_INTERRUPT" and time.thread_time() >= limit:
            return OVERRUN
        raise
    finally:
        db.set_progress_handler(None, 0)
