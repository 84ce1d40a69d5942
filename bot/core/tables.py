"""Tables, the places that play at them, and their GMs, people and characters."""

import secrets
from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import Any

from msgspec import json

from bot.core.records import Change, Character, Gm, Person, Sighting, Table
from bot.core.store import Columns, Scope, Store
from mechanics import names
from mechanics.ap import Pool

# Counted ids would be handed out again after a restore, and old buttons would reach the new tables.
RANDOM_IDS_FROM = 2**46
END = 2**62  # This is larger than any entry's number.
_AWAY, _OWNED = "NOT deleted AND away", " AND owner_id > 0"

GMS = Store("gms", Gm, key=["id"], exported=True, undone=False, owner="id")
# The log itself takes back changes to characters, and erasure blanks them instead of deleting them.
CHARACTERS = Store(
    "characters",
    Character,
    key=["number"],
    exported=True,
    undone=False,
    owner=None,
    columns=Columns(Character, spread={"pool": Columns(Pool, renamed={"maximum": "max_ap"})}),
)
PEOPLE = Store("people", Person, key=["user_id"], exported=True, undone=False, owner="user_id")
SIGHTINGS = Store("sightings", Sighting, key=["id", "user_id"], exported=False, undone=False, owner="user_id")
STORES: Sequence[Store[Any]] = (GMS, CHARACTERS, PEOPLE, SIGHTINGS)

_TABLE = Columns(
    Table,
    computed={
        "id": "id",
        "size": "size",
        "last_entry": "(SELECT coalesce(max(number), 0) FROM entries WHERE table_id = tables.id)",
        "has_board": "EXISTS (SELECT 1 FROM boards WHERE table_id = tables.id)",
    },
)


def get(db: Connection, table_id: int) -> Table | None:
    return _select(db, "?", table_id)


def at_place(db: Connection, channel_id: int) -> Table | None:
    return _select(db, "(SELECT table_id FROM places WHERE channel_id = ?)", channel_id)


def create(db: Connection, detached_at: int | None = None) -> Table:
    table_id = RANDOM_IDS_FROM + secrets.randbits(46)
    db.execute("INSERT INTO tables (id, detached_at) VALUES (?, ?)", (table_id, detached_at))
    return Table(table_id)


def save(db: Connection, table: Table) -> None:
    assignments = ", ".join(f"{column} = ?" for column in _TABLE.names)
    db.execute(f"UPDATE tables SET {assignments} WHERE id = ?", (*_TABLE.write(table), table.id))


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


def set_place(db: Connection, channel_id: int, table_id: int, own_table_id: int | None) -> None:
    db.execute("INSERT OR REPLACE INTO places VALUES (?, ?, ?)", (channel_id, table_id, own_table_id))


def home_channel(db: Connection, table_id: int) -> int | None:
    row = db.execute("SELECT channel_id FROM places WHERE own_table_id = ?", (table_id,)).fetchone()
    return row[0] if row else None


def stakeholders(db: Connection, table_id: int) -> set[int]:
    """Return the ids of the people who have a character or an entry at the table."""
    rows = db.execute(
        """SELECT user_id FROM people WHERE table_id = :table AND (
            EXISTS (SELECT 1 FROM entries WHERE table_id = :table AND user_id = people.user_id)
            OR EXISTS (SELECT 1 FROM characters WHERE table_id = :table AND owner_id = people.user_id))""",
        {"table": table_id},
    )
    return {user_id for (user_id,) in rows}


def in_play(scope: Scope) -> list[Character]:
    return CHARACTERS.where(scope, "NOT deleted AND NOT away", index="characters_in_play")


def away(scope: Scope, players_only: bool = False) -> list[Character]:
    return CHARACTERS.where(scope, _AWAY + _OWNED * players_only, index="characters_away")


def away_names(scope: Scope, players_only: bool = False) -> dict[str, int]:
    """Return the numbers of those who are away, by name. It spares reading a whole bestiary."""
    query = f"""SELECT name, number FROM characters INDEXED BY characters_away
        WHERE table_id = ? AND {_AWAY}{_OWNED * players_only}"""
    return dict(scope.db.execute(query, (scope.table_id,)))


def names_taken(scope: Scope) -> dict[str, int]:
    """Return the number of each character in play or away, by their folded name."""
    numbers = {who.name: who.number for who in in_play(scope)} | away_names(scope)
    return {names.fold(name): number for name, number in numbers.items()}


def next_character_number(scope: Scope) -> int:
    query = "SELECT coalesce(max(number), 0) + 1 FROM characters WHERE table_id = ?"
    return int(scope.db.execute(query, (scope.table_id,)).fetchone()[0])


def changes_to(scope: Scope, character: int, before: int = END) -> Iterator[tuple[int, Change]]:
    """Yield each change to a character with its entry's number, newest first."""
    rows = scope.db.execute(
        """SELECT entry, detail FROM changes INDEXED BY changes_by_character
        WHERE table_id = ? AND character = ? AND entry < ? ORDER BY entry DESC""",
        (scope.table_id, character, before),
    )
    return ((number, json.decode(detail, type=Change)) for number, detail in rows)


def _select(db: Connection, which: str, key: int) -> Table | None:
    query = f"SELECT {_TABLE.selected} FROM tables WHERE detached_at IS NULL AND id = {which}"
    row = db.execute(query, (key,)).fetchone()
    return _TABLE.read(row) if row else None
