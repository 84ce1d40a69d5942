"""`clatter tables`, `clatter export` and `clatter prune`. All are safe while the bot runs."""

import asyncio
import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from sqlite3 import Connection

from bot import text
from bot.chat.maintenance import Maintenance
from bot.core import erasure, schema, tables
from bot.core.database import Database, Unavailable
from bot.features.ownership import cards as ownership_cards
from bot.host import TRY_AGAIN, CannotRun, require_database
from mechanics.messages import Text

_SELECT = """
    SELECT id,
        (SELECT channel_id FROM places WHERE own_table_id = tables.id),
        (SELECT count(*) FROM people WHERE table_id = tables.id),
        (SELECT coalesce(max(number), 0) FROM entries WHERE table_id = tables.id),
        max(touched_at, coalesce(
            (SELECT at FROM entries WHERE table_id = tables.id ORDER BY number DESC LIMIT 1), 0)) AS used_at
    FROM tables WHERE detached_at IS NULL"""
_DAY = 86_400


@dataclass(frozen=True, slots=True)
class Summary:
    """A table as its host sees it: sizes and dates, and nothing that anybody typed."""

    id: int
    channel_id: int | None  # This is the table's own channel, and not one that is linked to it.
    people: int
    entries: int
    used_at: int


def show(database: Path) -> Text:
    with _reading(database) as db:
        return _listing(every_table(db)) or "There are no tables yet."


def export(database: Path, number: int, destination: Path, format: str) -> Text:
    with _reading(database) as db:
        table_id = _find(db, number).id
        file, warning = ownership_cards.as_file(db, table_id, format)
    if file.name.endswith(".gz") and destination.suffix != ".gz":
        destination = destination.with_name(f"{destination.name}.gz")
    try:
        # The file holds secret rolls, so it is for its owner alone.
        with open(destination, "xb", opener=partial(os.open, mode=0o600)) as output:
            try:
                output.write(file.content)
                output.flush()
            except BaseException:
                destination.unlink()
                raise
    except FileExistsError:
        raise CannotRun(f"{destination} already exists: give the export a new file name.") from None
    except OSError as error:
        raise CannotRun(
            f"{destination} could not be written ({error}): check its folder and the free space."
        ) from None
    return text.lines(f"Exported table {table_id} to {destination}.", warning)


def prune(database: Path, numbers: list[int], idle_days: int, erase: bool) -> Text:
    """List or erase the tables that are named, or else those that have been idle for `idle_days`."""
    with _reading(database) as db:
        before = time.time() - idle_days * _DAY
        named = list(dict.fromkeys(_find(db, number) for number in numbers))
        chosen = named or [table for table in every_table(db) if table.used_at <= before]
    erased = asyncio.run(_erase(database, chosen)) if erase else []
    if not chosen:
        return f"No table has been idle for {_counted(idle_days, 'day')}."
    if not erase:
        advice = f"Nothing was erased. Add --erase to erase {_counted(len(chosen), 'table')} for good."
        return text.lines(_listing(chosen), advice)
    kept = [f"Table {table.id} has just changed, and was left." for table in chosen if table not in erased]
    return text.lines(_listing(erased), f"Erased {_counted(len(erased), 'table')}.", *kept)


async def _erase(path: Path, chosen: list[Summary]) -> list[Summary]:
    """Erase the chosen tables that have not changed, and finish any prune that was cut short."""
    database = Database(path)
    maintenance, erased = Maintenance(database), []
    try:
        await database.open()
        for table in chosen:
            if await maintenance.step(partial(_discard_if_unchanged, table=table)):
                erased.append(table)
        for table_id in await database.read(erasure.discarded):
            await maintenance.purge(table_id)
    except Unavailable:
        raise CannotRun(
            f"The database {path} is locked or its disk is full, with {len(erased)} of {len(chosen)} tables "
            "removed: run this again.",
            TRY_AGAIN,
        ) from None
    finally:
        await database.close()
    return erased


def _discard_if_unchanged(db: Connection, table: Summary) -> bool:
    if unchanged := _one_table(db, table.id) == table:
        erasure.discard(db, table.id)
    return unchanged


@contextmanager
def _reading(database: Path) -> Iterator[Connection]:
    require_database(database)
    with schema.explained(database), closing(schema.inspect(database)) as db:
        db.execute("BEGIN")
        # Migrating it here could pull the schema from under an older bot that is still running.
        if schema.version(db, database) < len(schema.migrations()):
            raise CannotRun(f"The database {database} is from an older Clatter: start this bot on it once.")
        yield db


def every_table(db: Connection) -> list[Summary]:
    """Return every table, the longest idle first."""
    return [Summary(*row) for row in db.execute(f"{_SELECT} ORDER BY used_at, id")]


def _one_table(db: Connection, table_id: int) -> Summary | None:
    row = db.execute(f"{_SELECT} AND id = ?", (table_id,)).fetchone()
    return Summary(*row) if row else None


def _find(db: Connection, number: int) -> Summary:
    """Return the table with this id or this own channel. Linked channels and threads do not count."""
    table_id = number if tables.get(db, number) else tables.own_table_id(db, number)
    if table_id and (found := _one_table(db, table_id)):
        return found
    raise CannotRun(f"There is no table {number}: clatter tables lists them.")


def _listing(found: list[Summary]) -> Text:
    row = "{:<16}{:<22}{:>6}{:>9}  {}".format
    rows = [
        row(t.id, t.channel_id or "-", t.people, t.entries, time.strftime("%Y-%m-%d", time.gmtime(t.used_at)))
        for t in found
    ]
    return text.lines(row("Table", "Channel", "People", "Entries", "Last used"), *rows) if rows else ""


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
