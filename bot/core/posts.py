"""The messages that show a table's entries and its board, and which of them are behind the last change."""

import time
from collections.abc import Iterable
from sqlite3 import Connection

from bot.core.records import Record
from bot.core.store import Columns, Scope

BOARDS = 0  # This replaces an entry's number to mean the table's boards.


class Posted(Record, frozen=True):
    """A message that shows an entry, or the board."""

    channel_id: int
    message_id: int
    guild_id: int | None = None
    editable: bool = True  # The bot can edit it at any time.
    public: bool = True  # Everyone who may read its entry can open it.

    @property
    def link(self) -> str | None:
        path = f"{self.guild_id or '@me'}/{self.channel_id}/{self.message_id}"
        return f"https://discord.com/channels/{path}" if self.public else None


_CARD = Columns(Posted)


def card(scope: Scope, entry: int) -> Posted | None:
    query = f"SELECT {_CARD.selected} FROM cards WHERE table_id = ? AND entry = ?"
    row = scope.db.execute(query, (scope.table_id, entry)).fetchone()
    return _CARD.read(row) if row else None


def save_card(scope: Scope, entry: int, card: Posted) -> None:
    """Remember an entry's card, unless the table has been wiped since it was posted."""
    scope.db.execute(
        f"""INSERT OR REPLACE INTO cards (table_id, entry, {_CARD.selected})
        SELECT id, ?{", ?" * len(_CARD.names)} FROM tables WHERE id = ? AND detached_at IS NULL""",
        (entry, *_CARD.write(card), scope.table_id),
    )


def put_out_of_reach(db: Connection, table_id: int, entry: int, deleted: bool) -> None:
    query = "UPDATE cards SET editable = 0, public = public AND NOT ? WHERE table_id = ? AND entry = ?"
    db.execute(query, (deleted, table_id, entry))


def boards(db: Connection, table_id: int) -> list[Posted]:
    rows = db.execute("SELECT channel_id, message_id FROM boards WHERE table_id = ?", (table_id,))
    return [Posted(*row) for row in rows]


def save_board(db: Connection, table_id: int, board: Posted) -> None:
    query = "INSERT OR REPLACE INTO boards (channel_id, table_id, message_id) VALUES (?, ?, ?)"
    db.execute(query, (board.channel_id, table_id, board.message_id))


def remove_board(db: Connection, board: Posted) -> None:
    query = "DELETE FROM boards WHERE channel_id = ? AND message_id = ?"
    db.execute(query, (board.channel_id, board.message_id))


def remove_channels_board(db: Connection, channel_id: int) -> list[Posted]:
    """Forget a channel's board, and return it if there was one."""
    query = "SELECT channel_id, message_id FROM boards WHERE channel_id = ?"
    rows = db.execute(query, (channel_id,)).fetchall()
    db.execute("DELETE FROM boards WHERE channel_id = ?", (channel_id,))
    return [Posted(*row) for row in rows]


def mark_behind(db: Connection, table_id: int, entries: Iterable[int]) -> int:
    """Note that the messages of these entries are behind. Return a number that stands for this change."""
    change = time.time_ns()
    for entry in entries:
        name, condition = _rows_of(entry)
        db.execute(f"UPDATE {name} SET changed = ?3 WHERE {condition}", (table_id, entry, change))
    return change


def last_changes(db: Connection, table_id: int, entry: int) -> dict[int, int]:
    """Return the last change to each of an entry's messages, by the message's id."""
    name, condition = _rows_of(entry)
    return dict(db.execute(f"SELECT message_id, changed FROM {name} WHERE {condition}", (table_id, entry)))


def note_shown(db: Connection, table_id: int, entry: int, message_id: int, change: int) -> bool:
    """Note the change that a message shows. Return False if it has changed since, or has a successor."""
    name, condition = _rows_of(entry)
    query = f"UPDATE {name} SET shown = ?4 WHERE {condition} AND message_id = ?3"
    db.execute(query, (table_id, entry, message_id, change))
    last = last_changes(db, table_id, entry)
    return not last or last.get(message_id) == change


def behind(db: Connection) -> list[tuple[int, int, int]]:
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
