"""Which boards and cards do not yet show their last change. It is stored, so that it outlives the process."""

import time
from collections.abc import Iterable
from sqlite3 import Connection

BOARDS = 0  # in place of an entry's number


def mark(db: Connection, table_id: int, entries: Iterable[int]) -> int:
    """Note that the messages of these entries are behind. Return a number that stands for this change."""
    change = time.time_ns()
    for entry in entries:
        name, its_own = _rows_of(entry)
        db.execute(f"UPDATE {name} SET changed = ?3 WHERE {its_own}", (table_id, entry, change))
    return change


def last_changes(db: Connection, table_id: int, entry: int) -> dict[int, int]:
    """Return the last change to each of an entry's messages, by the message's id."""
    name, its_own = _rows_of(entry)
    return dict(db.execute(f"SELECT message_id, changed FROM {name} WHERE {its_own}", (table_id, entry)))


def note_shown(db: Connection, table_id: int, entry: int, message_id: int, change: int) -> bool:
    """Note the change that a message shows. Return False if it has changed since, or has a successor."""
    name, its_own = _rows_of(entry)
    query = f"UPDATE {name} SET shown = ?4 WHERE {its_own} AND message_id = ?3"
    db.execute(query, (table_id, entry, message_id, change))
    last = last_changes(db, table_id, entry)
    return not last or last.get(message_id) == change


def listing(db: Connection) -> list[tuple[int, int, int]]:
    """Return the table, entry and channel of each message that is behind, the latest change first."""
    rows = db.execute(
        f"""SELECT table_id, {BOARDS}, channel_id, changed FROM boards WHERE changed != shown UNION ALL
        SELECT table_id, entry, channel_id, changed FROM cards INDEXED BY cards_behind WHERE changed != shown
        ORDER BY changed DESC"""
    )
    return [row[:3] for row in rows]


def _rows_of(entry: int) -> tuple[str, str]:
    """Return the SQL table of an entry's messages, and the condition that finds them by table and entry."""
    name, column = ("boards", BOARDS) if entry == BOARDS else ("cards", "entry")
    return name, f"table_id = ?1 AND {column} = ?2"
