"""A table's log."""

import heapq
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter
from sqlite3 import Connection
from typing import Any, NamedTuple

from msgspec import json

from bot.model.entry import Audience, Entry, Readers
from bot.model.event import Wait
from bot.model.events import AnyEvent
from bot.model.records import Change, checked

END = 2**62  # past any entry's number

_COLUMNS = (
    "number, at, user_id, pressed_by, character, parent, continues, readers, thread_id, undone_by, event"
)
_CHANGES = "SELECT '[' || group_concat(detail) || ']' FROM changes WHERE table_id = :table AND entry = number"
_OF_CAST = "character IN (SELECT value FROM json_each(:cast))"
_CHANGING_CAST = f"""SELECT entry FROM changes INDEXED BY changes_by_character
    WHERE table_id = :table AND {_OF_CAST} AND entry >= :first"""
# The index is partial, so a query must repeat its condition.
_OF_KINDS_FROM = """SELECT number FROM entries INDEXED BY entries_by_kind WHERE table_id = :table
    AND kind != 'roll' AND kind IN (SELECT value FROM json_each(:kinds)) AND number >= :first"""
_FAMILY = """WITH RECURSIVE family (member) AS (
    SELECT value FROM json_each(:roots) UNION SELECT number FROM family
    CROSS JOIN entries INDEXED BY entries_by_parent ON table_id = :table AND parent = member)"""
_EVENT = json.Decoder(AnyEvent)
_CHANGE_LIST = json.Decoder(list[Change])


class Question(NamedTuple):
    """As much of an entry that waits as its index holds."""

    waits: Wait
    number: int
    card: int  # the entry whose card asks it
    about: int | None  # the character whose answer it is
    user_id: int | None
    readers: Readers
    thread_id: int | None


def add(db: Connection, table_id: int, entry: Entry) -> None:
    db.execute(
        f"INSERT INTO entries (table_id, {_COLUMNS}, kind, target, waits) VALUES ({', '.join('?' * 15)})",
        (table_id, *_row(entry)),
    )
    save_changes(db, table_id, entry)


def save(db: Connection, table_id: int, entry: Entry) -> None:
    """Rewrite all but its changes."""
    db.execute(
        f"""UPDATE entries SET ({_COLUMNS.removeprefix("number, ")}, kind, target, waits)
        = ({", ".join("?" * 13)}) WHERE table_id = ? AND number = ?""",
        (*_row(entry)[1:], table_id, entry.number),
    )


def save_changes(db: Connection, table_id: int, entry: Entry) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?, ?)",
        [(table_id, entry.number, c.character, c.ap_delta, json.encode(c).decode()) for c in entry.changes],
    )


def get(db: Connection, table_id: int, number: int) -> Entry | None:
    return next(_select(db, table_id, "number = :number", number=number), None)


def between(db: Connection, table_id: int, first: int = 0, last: int = END) -> Iterator[Entry]:
    """Oldest first."""
    return _select(db, table_id, "number BETWEEN :first AND :last ORDER BY number", first=first, last=last)


def involving(
    db: Connection, table_id: int, character: int | None, first: int, last: int, newest_first: bool
) -> Iterator[Entry]:
    """The entries about one character, or about anyone where that is None."""
    clause = f"""number BETWEEN :first AND :last AND (
        :character IS NULL OR :character IN (character, target) OR EXISTS (
            SELECT 1 FROM changes WHERE table_id = :table AND entry = entries.number
            AND character = :character))
        ORDER BY number {"DESC" if newest_first else ""}"""
    return _select(db, table_id, clause, character=character, first=first, last=last)


def by_user(
    db: Connection, table_id: int, user_id: int, secret_only: bool = False, after: int = 0
) -> Iterator[Entry]:
    """Newest first."""
    private = "AND (readers != 'table' OR thread_id IS NOT NULL)" if secret_only else ""
    clause = f"user_id = :user AND number > :after {private} ORDER BY number DESC"
    return _select(db, table_id, clause, "by_user", user=user_id, after=after)


def by_presser(db: Connection, table_id: int, user_id: int) -> Iterator[Entry]:
    """Other people's entries that somebody set off, newest first."""
    return _select(db, table_id, "pressed_by = :user ORDER BY number DESC", "by_presser", user=user_id)


def children(db: Connection, table_id: int, parent: int) -> list[Entry]:
    return list(_select(db, table_id, "parent = :parent ORDER BY number", "by_parent", parent=parent))


def descendants(db: Connection, table_id: int, root: int) -> list[int]:
    """The numbers of everything that came of an entry, oldest first."""
    query = f"{_FAMILY} SELECT member FROM family ORDER BY member"
    return [number for (number,) in db.execute(query, {"table": table_id, "roots": _list([root])})][1:]


def numbered(db: Connection, table_id: int, numbers: Collection[int]) -> Iterable[Entry]:
    clause = "number IN (SELECT value FROM json_each(:numbers))"
    return _select(db, table_id, clause, numbers=_list(numbers)) if numbers else ()


def of_kind(
    db: Connection, table_id: int, kind: str, after: int = 0, newest_first: bool = False
) -> Iterator[Entry]:
    """Those that stand, of any kind but rolls."""
    clause = f"""kind != 'roll' AND kind = :kind AND number > :after AND undone_by IS NULL
        ORDER BY number {"DESC" if newest_first else ""}"""
    return _select(db, table_id, clause, "by_kind", kind=kind, after=after)


def waiting(db: Connection, table_id: int, waits: Wait, after: int) -> Iterator[Entry]:
    """Newest first."""
    clause = "waits = :waits AND number > :after ORDER BY number DESC"
    return _select(db, table_id, clause, "waiting", waits=waits, after=after)


def questions(db: Connection, table_id: int, kinds: Collection[Wait], after: int) -> list[Question]:
    """Of each kind the newest first. Blind rolls, and calls that everyone has answered, are left out."""
    rows = db.execute(
        """SELECT waits, number, coalesce(asking.parent, number),
            CASE WHEN waits = 'choice' THEN character ELSE target END, user_id, readers, thread_id
        FROM json_each(:kinds) CROSS JOIN entries AS asking INDEXED BY entries_waiting
        WHERE table_id = :table AND waits = json_each.value AND number > :after AND readers != 'gms'
        AND (waits != 'call' OR EXISTS (
            SELECT 1 FROM entries AS call, json_each(call.event, '$.characters') AS called
            WHERE call.table_id = :table AND call.number = asking.number AND NOT EXISTS (
                SELECT 1 FROM entries INDEXED BY entries_by_parent WHERE table_id = :table
                AND parent = asking.number AND character = called.value AND undone_by IS NULL)))""",
        {"table": table_id, "kinds": _list(kinds), "after": after},
    )
    return sorted(map(Question._make, rows), reverse=True)


def rollers(db: Connection, table_id: int, after: int) -> set[int]:
    """The characters who have a roll that stands after that entry."""
    query = """SELECT character FROM entries WHERE table_id = ? AND number > ?
        AND kind = 'roll' AND character IS NOT NULL AND undone_by IS NULL"""
    return {character for (character,) in db.execute(query, (table_id, after))}


def changes_to(
    db: Connection, table_id: int, character: int, before: int = END
) -> Iterator[tuple[int, Change]]:
    """Each change to a character with its entry's number, newest first."""
    rows = db.execute(
        """SELECT entry, detail FROM changes INDEXED BY changes_by_character
        WHERE table_id = ? AND character = ? AND entry < ? ORDER BY entry DESC""",
        (table_id, character, before),
    )
    return ((number, json.decode(detail, type=Change)) for number, detail in rows)


def fell_and_rose(db: Connection, table_id: int, character: int, after: int) -> bool:
    """Whether both a K.O. and a revival of that character stand after that entry."""
    query = """SELECT count(DISTINCT json_extract(detail, '$.after.ko')) = 2
        FROM changes INDEXED BY changes_by_character
        CROSS JOIN entries ON entries.table_id = changes.table_id AND number = entry
        WHERE changes.table_id = ? AND changes.character = ? AND entry > ? AND undone_by IS NULL
        AND kind != 'undo' AND json_extract(detail, '$.before.ko') != json_extract(detail, '$.after.ko')"""
    return bool(db.execute(query, (table_id, character, after)).fetchone()[0])


def steps_to_replay(
    db: Connection, table_id: int, cast: Collection[int], kinds: Collection[str], first: int, most: int
) -> int:
    """A change to the cast is one step, and an entry of `kinds` one each. Counting stops past `most`."""
    values = {"table": table_id, "cast": _list(cast), "kinds": _list(kinds), "first": first, "most": most}
    own, shared = (
        int(db.execute(f"SELECT count(*) FROM ({query} LIMIT :most + 1)", values).fetchone()[0])
        for query in (_CHANGING_CAST, _OF_KINDS_FROM)
    )
    return own + shared * len(cast)


def to_replay(
    db: Connection, table_id: int, cast: Collection[int], kinds: Collection[str], first: int
) -> list[Entry]:
    """From `first` on, the entries of `kinds` and those that changed the cast, with those changes alone."""
    clause = f"number IN ({_CHANGING_CAST} UNION {_OF_KINDS_FROM}) ORDER BY number"
    # The + stops SQLite from looking up the whole cast in each entry, when most entries change one.
    changes = f"AND {'+' * (len(cast) > 1)}{_OF_CAST}"
    return list(_select(db, table_id, clause, "", changes, cast=_list(cast), kinds=_list(kinds), first=first))


def references_back(db: Connection, table_id: int) -> Iterator[tuple[int, int]]:
    """Each undo, and each damage from an attack, with the oldest entry that it refers to. Newest first."""
    query = """SELECT number, coalesce(
            json_extract(event, '$.declared'), parent, json_extract(event, '$.entries[0]'), number)
        FROM entries INDEXED BY entries_by_kind WHERE table_id = ? AND kind != 'roll' AND kind = ?
        ORDER BY number DESC"""
    return heapq.merge(*(db.execute(query, (table_id, kind)) for kind in ("undo", "damage")), reverse=True)


def pools_moved_by(db: Connection, table_id: int, roots: Collection[int]) -> set[int]:
    """The characters whose pool or existence these entries changed, or anything that came of them did."""
    rows = db.execute(
        f"""{_FAMILY} SELECT character FROM changes WHERE table_id = :table AND entry IN family
        AND coalesce(json_extract(detail, '$.reason'), json_extract(detail, '$.deleted')) IS NOT NULL""",
        {"table": table_id, "roots": _list(roots)},
    )
    return {character for (character,) in rows}


def _select(
    db: Connection, table_id: int, clause: str, index: str = "", changes: str = "", **values: Any
) -> Iterator[Entry]:
    """Lazily, so that a caller who needs only the first few does not pay for a long log."""
    # Without statistics, SQLite would rather walk the table's whole log than use a secondary index.
    source = f"entries INDEXED BY entries_{index}" if index else "entries"
    query = f"SELECT {_COLUMNS}, ({_CHANGES} {changes}) FROM {source} WHERE table_id = :table AND {clause}"
    for row in db.execute(query, {"table": table_id, **values}):
        number, at, user_id, pressed_by, character, parent, continues, readers, thread_id, undone_by = row[
            :10
        ]
        changed = sorted(_CHANGE_LIST.decode(row[11] or "[]"), key=attrgetter("character"))
        yield Entry(
            number, at, _EVENT.decode(row[10]), user_id, pressed_by, character, parent, bool(continues),
            Audience(readers, thread_id), undone_by, tuple(changed),
        )  # fmt: skip


def _row(entry: Entry) -> tuple[object, ...]:
    event = checked(entry).event
    return (
        *(entry.number, entry.at, entry.user_id, entry.pressed_by, entry.character, entry.parent),
        *(entry.continues, entry.audience.readers, entry.audience.thread_id, entry.undone_by),
        *(json.encode(event).decode(), event.kind, getattr(event, "target", None)),
        None if entry.undone_by else event.waits,
    )


def _list(values: Collection[object]) -> str:
    return json.encode(list(values)).decode()
