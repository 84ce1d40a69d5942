"""Tables, the places that play at them, their GMs and their people."""

import secrets
from sqlite3 import Connection

from msgspec import json
from msgspec.structs import astuple

from bot.model.records import Gm, Person, Rules, Table, checked

# Counted ids would be handed out again after a restore, and old buttons would reach the new tables.
RANDOM_IDS_FROM = 2**46

_SELECT = """
    SELECT id, rules, turn, era, revision, revised_after,
        (SELECT coalesce(max(number), 0) FROM entries WHERE table_id = tables.id),
        EXISTS (SELECT 1 FROM boards WHERE table_id = tables.id), size
    FROM tables WHERE detached_at IS NULL AND id = """


def get(db: Connection, table_id: int) -> Table | None:
    return _select(db, "?", table_id)


def at_place(db: Connection, channel_id: int) -> Table | None:
    return _select(db, "(SELECT table_id FROM places WHERE channel_id = ?)", channel_id)


def _select(db: Connection, which: str, key: int) -> Table | None:
    row = db.execute(_SELECT + which, (key,)).fetchone()
    if row is None:
        return None
    table_id, rules, turn, era, revision, revised_after, last_entry, has_board, size = row
    rules = json.decode(rules, type=Rules)
    return Table(table_id, rules, turn, era, revision, revised_after, last_entry, bool(has_board), size)


def create(db: Connection, detached_at: int | None = None) -> Table:
    table_id = RANDOM_IDS_FROM + secrets.randbits(46)
    db.execute("INSERT INTO tables (id, detached_at) VALUES (?, ?)", (table_id, detached_at))
    return Table(table_id)


def save(db: Connection, table: Table) -> None:
    rules = json.encode(checked(table).rules).decode()
    db.execute(
        "UPDATE tables SET rules = ?, turn = ?, era = ?, revision = ?, revised_after = ? WHERE id = ?",
        (rules, table.turn, table.era, table.revision, table.revised_after, table.id),
    )


def weigh(db: Connection, table_id: int) -> None:
    """Add the entries since the last weighing to a table's size. An envelope counts as 100 bytes."""
    db.execute(
        """UPDATE tables SET size = size
            + (SELECT total(length(CAST(event AS BLOB)) + 100) FROM entries
                WHERE table_id = ?1 AND number > weighed_until)
            + (SELECT total(length(CAST(detail AS BLOB))) FROM changes
                WHERE table_id = ?1 AND entry > weighed_until),
            weighed_until = (SELECT max(number) FROM entries WHERE table_id = ?1)
        WHERE id = ?1""",
        (table_id,),
    )


def own_table_id(db: Connection, channel_id: int) -> int | None:
    row = db.execute("SELECT own_table_id FROM places WHERE channel_id = ?", (channel_id,)).fetchone()
    return row[0] if row else None


def knows(db: Connection, table_id: int, channel_id: int, user_id: int) -> bool:
    """Whether the table is this channel's own, or one where this person has played."""
    return own_table_id(db, channel_id) == table_id or person(db, table_id, user_id) is not None


def set_place(db: Connection, channel_id: int, table_id: int, own_table_id: int | None) -> None:
    db.execute("INSERT OR REPLACE INTO places VALUES (?, ?, ?)", (channel_id, table_id, own_table_id))


def home_channel(db: Connection, table_id: int) -> int | None:
    row = db.execute("SELECT channel_id FROM places WHERE own_table_id = ?", (table_id,)).fetchone()
    return row[0] if row else None


def gms(db: Connection, table_id: int) -> list[Gm]:
    rows = db.execute("SELECT id, is_role FROM gms WHERE table_id = ? ORDER BY id", (table_id,))
    return [Gm(gm_id, bool(is_role)) for gm_id, is_role in rows]


def add_gm(db: Connection, table_id: int, gm: Gm) -> None:
    db.execute("INSERT OR IGNORE INTO gms VALUES (?, ?, ?)", (table_id, *astuple(checked(gm))))


def remove_gm(db: Connection, table_id: int, gm: Gm) -> None:
    db.execute("DELETE FROM gms WHERE table_id = ? AND id = ?", (table_id, gm.id))


def person(db: Connection, table_id: int, user_id: int) -> Person | None:
    row = db.execute(
        "SELECT user_id, name, active FROM people WHERE table_id = ? AND user_id = ?", (table_id, user_id)
    ).fetchone()
    return Person(*row) if row else None


def people(db: Connection, table_id: int) -> list[Person]:
    rows = db.execute("SELECT user_id, name, active FROM people WHERE table_id = ? ORDER BY 1", (table_id,))
    return [Person(*row) for row in rows]


def save_person(db: Connection, table_id: int, person: Person) -> None:
    db.execute(
        "INSERT OR REPLACE INTO people VALUES (?, ?, ?, ?)",
        (table_id, *astuple(checked(person))),
    )


def stakeholders(db: Connection, table_id: int) -> set[int]:
    """The people who have a character or an entry here."""
    rows = db.execute(
        """SELECT user_id FROM people WHERE table_id = :table AND (
            EXISTS (SELECT 1 FROM entries WHERE table_id = :table AND user_id = people.user_id)
            OR EXISTS (SELECT 1 FROM characters WHERE table_id = :table AND owner_id = people.user_id))""",
        {"table": table_id},
    )
    return {user_id for (user_id,) in rows}
