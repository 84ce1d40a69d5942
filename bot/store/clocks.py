from sqlite3 import Connection

from msgspec import json

from bot.model.records import Clock, checked


def get(db: Connection, table_id: int, number: int) -> Clock:
    query = "SELECT detail FROM clocks WHERE table_id = ? AND number = ?"
    return json.decode(db.execute(query, (table_id, number)).fetchone()[0], type=Clock)


def of_table(db: Connection, table_id: int, removed_too: bool = False) -> list[Clock]:
    query = "SELECT detail FROM clocks WHERE table_id = ? AND removed <= ? ORDER BY number"
    return [json.decode(detail, type=Clock) for (detail,) in db.execute(query, (table_id, removed_too))]


def save(db: Connection, table_id: int, clock: Clock) -> None:
    row = (table_id, clock.number, clock.removed, json.encode(checked(clock)).decode())
    db.execute("INSERT OR REPLACE INTO clocks VALUES (?, ?, ?, ?)", row)
    if clock.value < clock.size:  # so that it is news when it fills again
        db.execute("DELETE FROM clock_notices WHERE table_id = ? AND clock = ?", (table_id, clock.number))


def ticks(db: Connection, table_id: int, number: int) -> list[int]:
    """By how much each tick that stands moved the clock, oldest first."""
    rows = db.execute(
        """SELECT json_extract(event, '$.by') FROM entries INDEXED BY entries_by_kind
        WHERE table_id = ?1 AND kind != 'roll' AND kind = 'clock_tick' AND number > ?2
        AND undone_by IS NULL AND json_extract(event, '$.clock.number') = ?2 ORDER BY number""",
        (table_id, number),
    )
    return [by for (by,) in rows]


def untold(db: Connection, table_id: int, user_id: int) -> list[Clock]:
    """The hidden clocks that are full, and that this GM has not been told of."""
    rows = db.execute(
        """SELECT detail FROM clocks WHERE table_id = ?1 AND NOT removed AND json_extract(detail, '$.hidden')
        AND json_extract(detail, '$.value') = json_extract(detail, '$.size')
        AND number NOT IN (SELECT clock FROM clock_notices WHERE table_id = ?1 AND user_id = ?2)""",
        (table_id, user_id),
    )
    return [json.decode(detail, type=Clock) for (detail,) in rows]


def note_told(db: Connection, table_id: int, user_id: int, number: int) -> None:
    db.execute("INSERT OR IGNORE INTO clock_notices VALUES (?, ?, ?)", (table_id, user_id, number))
