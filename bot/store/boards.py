"""The messages that show a table's pools: the latest one in each channel."""

from sqlite3 import Connection

from bot.model.records import Posted


def of_table(db: Connection, table_id: int) -> list[Posted]:
    rows = db.execute("SELECT channel_id, message_id FROM boards WHERE table_id = ?", (table_id,))
    return [Posted(*row) for row in rows]


def save(db: Connection, table_id: int, board: Posted) -> None:
    query = "INSERT OR REPLACE INTO boards (channel_id, table_id, message_id) VALUES (?, ?, ?)"
    db.execute(query, (board.channel_id, table_id, board.message_id))


def remove(db: Connection, board: Posted) -> None:
    query = "DELETE FROM boards WHERE channel_id = ? AND message_id = ?"
    db.execute(query, (board.channel_id, board.message_id))


def remove_from_channel(db: Connection, channel_id: int) -> list[Posted]:
    """Returns the board that was there, if any."""
    rows = db.execute(
        "SELECT channel_id, message_id FROM boards WHERE channel_id = ?", (channel_id,)
    ).fetchall()
    db.execute("DELETE FROM boards WHERE channel_id = ?", (channel_id,))
    return [Posted(*row) for row in rows]
