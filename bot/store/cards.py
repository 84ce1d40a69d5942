"""The message that shows each entry."""

from sqlite3 import Connection

from msgspec.structs import astuple

from bot.model.records import Posted

_COLUMNS = ", ".join(Posted.__struct_fields__)


def get(db: Connection, table_id: int, entry: int) -> Posted | None:
    row = db.execute(
        f"SELECT {_COLUMNS} FROM cards WHERE table_id = ? AND entry = ?", (table_id, entry)
    ).fetchone()
    return Posted(row[0], row[1], row[2], bool(row[3]), bool(row[4])) if row else None


def save(db: Connection, table_id: int, entry: int, card: Posted) -> None:
    """Does nothing if the table has been wiped since the card was posted."""
    db.execute(
        f"""INSERT OR REPLACE INTO cards (table_id, entry, {_COLUMNS})
        SELECT id, ?, ?, ?, ?, ?, ? FROM tables WHERE id = ? AND detached_at IS NULL""",
        (entry, *astuple(card), table_id),
    )


def put_out_of_reach(db: Connection, table_id: int, entry: int, deleted: bool) -> None:
    query = "UPDATE cards SET editable = 0, public = public AND NOT ? WHERE table_id = ? AND entry = ?"
    db.execute(query, (deleted, table_id, entry))
