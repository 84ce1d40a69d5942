"""When each person last acted in a private thread, or as a GM."""

from collections.abc import Iterable
from sqlite3 import Connection


def save(db: Connection, table_id: int, user_id: int, ids: Iterable[int], at: int) -> None:
    rows = [(table_id, id, user_id, at) for id in ids]
    db.executemany("INSERT OR REPLACE INTO sightings VALUES (?, ?, ?, ?)", rows)


def remove(db: Connection, table_id: int, user_id: int, ids: Iterable[int]) -> None:
    rows = [(table_id, id, user_id) for id in ids]
    db.executemany("DELETE FROM sightings WHERE table_id = ? AND id = ? AND user_id = ?", rows)


def latest_first(db: Connection, table_id: int, id: int) -> list[int]:
    """Return the people who have been seen in this thread, or with this role."""
    query = "SELECT user_id FROM sightings WHERE table_id = ? AND id = ? ORDER BY at DESC"
    return [user_id for (user_id,) in db.execute(query, (table_id, id))]
