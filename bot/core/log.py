"""A table's log: adding to it, and finding entries in it."""

import heapq
import time
from collections.abc import Collection, Iterable, Iterator
from functools import cache, reduce
from itertools import islice
from operator import or_
from typing import Any, NamedTuple, TypeVar

from msgspec import json
from msgspec.structs import replace

from bot.core import features, tables
from bot.core.entry import Entry, Event, Plain
from bot.core.features import Wait
from bot.core.records import PAIRED, Audience, Change
from bot.core.store import Columns, Scope, json_list
from bot.core.transaction import Transaction, Update
from mechanics.errors import Refusal
from mechanics.messages import _

E = TypeVar("E", bound=Event)

_MOST_LATER = 50
_WEIGH_EVERY = 16  # Small entries are weighed this many at a time, so that most rolls write one page fewer.
_OF_CAST = "character IN (SELECT value FROM json_each(:cast))"
_CHANGING_CAST = f"""SELECT entry FROM changes INDEXED BY changes_by_character
    WHERE table_id = :table AND {_OF_CAST} AND entry >= :first"""
# The index is partial, so a query must repeat its condition.
_OF_KINDS_FROM = """SELECT number FROM entries INDEXED BY entries_by_kind WHERE table_id = :table
    AND kind != 'roll' AND kind IN (SELECT value FROM json_each(:kinds)) AND number >= :first"""
_FAMILY = """WITH RECURSIVE family (member) AS (
    SELECT value FROM json_each(:roots) UNION SELECT number FROM family
    CROSS JOIN entries INDEXED BY entries_by_parent ON table_id = :table AND parent = member)"""


class OpenQuestion(NamedTuple):
    """The part of a waiting entry that its index holds."""

    number: int
    card: int  # the entry whose card, or part of a card, asks it
    about: int | None  # the character who must answer
    user_id: int | None
    audience: Audience


def record(tx: Transaction, event: Event, *updates: Update, **envelope: Any) -> Entry:
    """Save the characters and log the event. Nothing else changes a character, so a pool equals its log."""
    if tx.table.size >= tx.quota:
        raise Refusal(
            _(
                "This table's log is at its limit of {limit:,} MiB, so nothing was changed. A GM can "
                "keep it with /table export and /char export, and then /table wipe it. Or whoever "
                "hosts me can raise TABLE_QUOTA_MB.",
                limit=tx.quota >> 20,
            )
        )
    tx.introduce()
    for update in updates:
        if update.after != update.before:
            tx.save_character(update.after)
    caller, last = tx.caller, tx.table.last_entry
    envelope.setdefault("user_id", caller.user_id)
    envelope.setdefault("audience", Audience(thread_id=caller.place.thread_id))
    entry = Entry(
        last + 1,
        int(time.time()),
        event,
        pressed_by=None if envelope["user_id"] == caller.user_id else caller.user_id,
        continues=last > tx.began_after,
        changes=tuple(sorted(map(_change, updates), key=lambda change: change.character)),
        **envelope,
    )
    insert(tx, entry)
    tx.table = replace(tx.table, last_entry=entry.number)
    tx.board_outdated |= bool(event.waits or entry.parent)
    tx.written[entry.number] = entry
    return entry


def amend(tx: Transaction, entry: Entry, **status: Any) -> Entry:
    """Note what has since become of an entry."""
    amended = tx.written[entry.number] = replace(entry, **status)
    save(tx, amended)
    tx.board_outdated |= bool(entry.event.waits or amended.event.waits or "undone_by" in status)
    return amended


def finish(tx: Transaction, changed: bool) -> None:
    """End a write: weigh the log, and count a change that made no entry, for a wipe and a bare `/undo`."""
    for store, character in tx.needs_reversing:
        reversible = [each for each in tx.written.values() if type(each.event).reverse is not Plain.reverse]
        if not reversible:
            raise TypeError(f"{store} changed without an event that can reverse it")
        if character and not any(character in entry.involved for entry in reversible):
            raise TypeError(f"{store} changed for a character, so its entry needs character= to keep secrets")
    tx.board_outdated |= bool(tx.needs_reversing)
    last = tx.table.last_entry
    is_large = any(entry.changes[2:] for entry in tx.written.values())
    if tx.written and (is_large or last // _WEIGH_EVERY > tx.began_after // _WEIGH_EVERY):
        tables.weigh(tx.db, tx.table.id)
    if changed and tx.is_play and last == tx.began_after:
        tx.table = replace(tx.table, revision=tx.table.revision + 1, revised_after=tx.began_after)
        tables.save(tx.db, tx.table)


def outdated_cards(tx: Transaction) -> set[int]:
    """Return the numbers of the earlier entries whose cards this transaction has changed."""
    roots = {root(tx, entry).number for entry in tx.written.values()}
    return {number for number in roots if number <= tx.began_after}


def get(tx: Transaction, number: int) -> Entry:
    entry = tx.written.get(number) or find(tx, number)
    assert entry
    return entry


def find(scope: Scope, number: int) -> Entry | None:
    return next(_select(scope, "number = :number", number=number), None)


def root(tx: Transaction, entry: Entry) -> Entry:
    """Return the entry's oldest ancestor, whose card shows it."""
    return entry if entry.parent is None else root(tx, get(tx, entry.parent))


def children(scope: Scope, entry: Entry) -> list[Entry]:
    """Return the entries that came directly of this one, and still stand."""
    clause = "parent = :parent AND undone_by IS NULL ORDER BY number"
    return list(_select(scope, clause, "by_parent", parent=entry.number))


def family(tx: Transaction, entry: Entry) -> list[Entry]:
    """Return an entry and everything that came of it, undone or not, oldest first."""
    if entry.number == tx.table.last_entry:
        return [entry]
    query = f"{_FAMILY} SELECT member FROM family ORDER BY member"
    rows = tx.db.execute(query, {"table": tx.table_id, "roots": json_list([entry.number])})
    numbers = [number for (number,) in rows][1:]
    stored = numbered(tx, [number for number in numbers if number not in tx.written])
    known = {each.number: each for each in stored} | tx.written
    return [entry, *(known[number] for number in numbers)]


def later(scope: Scope, entry: Entry, *kinds: type[Event]) -> list[Entry]:
    """Return the latest entries of these kinds that stand after an entry."""
    found = (of_kind(scope, kind, entry.number, newest_first=True) for kind in kinds)
    return [other for each in found for other in islice(each, _MOST_LATER)]


def between(scope: Scope, first: int = 0, last: int = tables.END) -> Iterator[Entry]:
    """Yield the entries from `first` to `last`, oldest first."""
    return _select(scope, "number BETWEEN :first AND :last ORDER BY number", first=first, last=last)


def involving(
    scope: Scope, character: int | None, first: int, last: int, newest_first: bool
) -> Iterator[Entry]:
    """Yield the entries about one character, or about anyone if `character` is None."""
    clause = f"""number BETWEEN :first AND :last AND (
        :character IS NULL OR :character IN (character, target) OR EXISTS (
            SELECT 1 FROM changes WHERE table_id = :table AND entry = entries.number
            AND character = :character))
        ORDER BY number {"DESC" if newest_first else ""}"""
    return _select(scope, clause, character=character, first=first, last=last)


def by_user(scope: Scope, user_id: int, secret_only: bool = False, after: int = 0) -> Iterator[Entry]:
    """Yield one person's entries, newest first."""
    private = "AND (readers != 'table' OR thread_id IS NOT NULL)" if secret_only else ""
    clause = f"user_id = :user AND number > :after {private} ORDER BY number DESC"
    return _select(scope, clause, "by_user", user=user_id, after=after)


def by_presser(scope: Scope, user_id: int) -> Iterator[Entry]:
    """Yield the entries that this person set off for other people, newest first."""
    return _select(scope, "pressed_by = :user ORDER BY number DESC", "by_presser", user=user_id)


def has_acted(scope: Scope, user_id: int, first: int) -> bool:
    """Return whether this person's own command or press has made an entry, from entry `first` on."""
    own = (entry for entry in by_user(scope, user_id, after=first - 1) if not entry.pressed_by)
    return any(own) or any(entry.number >= first for entry in islice(by_presser(scope, user_id), 1))


def numbered(scope: Scope, numbers: Collection[int]) -> Iterable[Entry]:
    clause = "number IN (SELECT value FROM json_each(:numbers))"
    return _select(scope, clause, numbers=json_list(numbers)) if numbers else ()


def of_kind(scope: Scope, kind: type[E], after: int = 0, newest_first: bool = False) -> Iterator[Entry[E]]:
    """Yield the entries of one kind that stand. The index leaves out rolls, which are most of any log."""
    clause = f"""kind != 'roll' AND kind = :kind AND number > :after AND undone_by IS NULL
        ORDER BY number {"DESC" if newest_first else ""}"""
    return _select(scope, clause, "by_kind", kind=_tag(kind), after=after)


def waiting(scope: Scope, wait: Wait, after: int) -> Iterator[Entry]:
    """Yield the entries that ask this kind of question, newest first."""
    clause = "waits = :waits AND number > :after ORDER BY number DESC"
    return _select(scope, clause, "waiting", waits=wait.id, after=after)


def questions(scope: Scope, wait: Wait, after: int) -> list[OpenQuestion]:
    """Return the open questions of one kind, newest first. Those that only GMs may read are left out."""
    rows = scope.db.execute(
        f"""SELECT number, {"coalesce(parent, number)" if wait.asked_by_parent else "number"},
        {wait.about or "NULL"}, user_id, readers, thread_id
        FROM entries AS asking INDEXED BY entries_waiting
        WHERE table_id = :table AND waits = :waits AND number > :after AND readers != 'gms'
        AND {wait.unanswered} ORDER BY number DESC""",
        {"table": scope.table_id, "waits": wait.id, "after": after},
    )
    return [OpenQuestion._make((*row[:4], Audience(*row[4:]))) for row in rows]


def fell_and_rose(scope: Scope, character: int, after: int) -> bool:
    """Return whether both a K.O. and a revival of the character stand after entry `after`."""
    query = """SELECT count(DISTINCT json_extract(detail, '$.after.ko')) = 2
        FROM changes INDEXED BY changes_by_character
        CROSS JOIN entries ON entries.table_id = changes.table_id AND number = entry
        WHERE changes.table_id = ? AND changes.character = ? AND entry > ? AND undone_by IS NULL
        AND kind != 'undo' AND json_extract(detail, '$.before.ko') != json_extract(detail, '$.after.ko')"""
    return bool(scope.db.execute(query, (scope.table_id, character, after)).fetchone()[0])


def steps_to_replay(
    scope: Scope, cast: Collection[int], kinds: Collection[type[Event]], first: int, most: int
) -> int:
    """Count a replay's steps, stopping past `most`. An entry of `kinds` is a step for each of the cast."""
    values = {"table": scope.table_id, "first": first, "most": most}
    lists = {"cast": json_list(cast), "kinds": json_list(map(_tag, kinds))}
    own, shared = (
        int(scope.db.execute(f"SELECT count(*) FROM ({query} LIMIT :most + 1)", values | lists).fetchone()[0])
        for query in (_CHANGING_CAST, _OF_KINDS_FROM)
    )
    return own + shared * len(cast)


def to_replay(scope: Scope, cast: Collection[int], kinds: Collection[type[Event]], first: int) -> list[Entry]:
    """Return the entries from `first` that are of `kinds` or changed the cast, without others' changes."""
    clause = f"number IN ({_CHANGING_CAST} UNION {_OF_KINDS_FROM}) ORDER BY number"
    # The + stops SQLite from looking up the whole cast in each entry, when most entries change one.
    changes = f"AND {'+' * (len(cast) > 1)}{_OF_CAST}"
    lists = {"cast": json_list(cast), "kinds": json_list(map(_tag, kinds))}
    return list(_select(scope, clause, "", changes, first=first, **lists))


def references_back(scope: Scope, kinds: Iterable[type[Event]]) -> Iterator[tuple[int, int]]:
    """Yield the number of each undo or late blow, newest first, with the oldest entry that it refers to."""
    query = """SELECT number, coalesce(
            json_extract(event, '$.declared'), parent, json_extract(event, '$.entries[0]'), number)
        FROM entries INDEXED BY entries_by_kind WHERE table_id = ? AND kind != 'roll' AND kind = ?
        ORDER BY number DESC"""
    cursors = (scope.db.execute(query, (scope.table_id, _tag(kind))) for kind in kinds)
    return heapq.merge(*cursors, reverse=True)


def pools_moved_by(scope: Scope, roots: Collection[int]) -> set[int]:
    """Return the characters whose pool or existence was changed by these entries or their descendants."""
    rows = scope.db.execute(
        f"""{_FAMILY} SELECT character FROM changes WHERE table_id = :table AND entry IN family
        AND coalesce(json_extract(detail, '$.reason'), json_extract(detail, '$.deleted')) IS NOT NULL""",
        {"table": scope.table_id, "roots": json_list(roots)},
    )
    return {character for (character,) in rows}


@cache
def entry_type() -> Any:
    """Return the type by which an entry is decoded, whose event is of any installed feature."""
    return Entry[reduce(or_, features.events())]  # type: ignore[misc]


def insert(scope: Scope, entry: Entry) -> None:
    names, values = _row(entry)
    query = f"INSERT INTO entries (table_id, {', '.join(names)}) VALUES (?{', ?' * len(names)})"
    scope.db.execute(query, (scope.table_id, *values))
    save_changes(scope, entry)


def save(scope: Scope, entry: Entry) -> None:
    """Rewrite all of an entry but its changes."""
    (_, *names), (number, *values) = _row(entry)
    assignments = ", ".join(f"{name} = ?" for name in names)
    query = f"UPDATE entries SET {assignments} WHERE table_id = ? AND number = ?"
    scope.db.execute(query, (*values, scope.table_id, number))


def save_changes(scope: Scope, entry: Entry) -> None:
    rows = [(entry.number, c.character, c.ap_delta, json.encode(c).decode()) for c in entry.changes]
    scope.db.executemany(
        "INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?, ?)", [(scope.table_id, *row) for row in rows]
    )


def _change(update: Update) -> Change:
    old, new = update.before, update.after
    before, after = (old.pool, new.pool) if update.reason else (None, None)
    assert update.reason or old.pool == new.pool
    return Change(
        new.number,
        update.reason,
        before,
        after,
        **{field: _pair(getattr(old, field), getattr(new, field)) for field in PAIRED},
        attributes={
            name: pair
            for name in old.attributes | new.attributes
            if (pair := _pair(old.attributes.get(name), new.attributes.get(name)))
        },
    )


def _pair(old: Any, new: Any) -> Any:
    return None if old == new else (old, new)


def _select(
    scope: Scope, clause: str, index: str = "", changes: str = "", **values: Any
) -> Iterator[Entry[Any]]:
    """Yield entries lazily, so that a caller who needs only the first few does not pay for a long log."""
    # Without statistics, SQLite would rather walk the table's whole log than use a secondary index.
    source = f"entries INDEXED BY entries_{index}" if index else "entries"
    columns = _columns(changes)
    query = f"SELECT {columns.selected} FROM {source} WHERE table_id = :table AND {clause}"
    yield from map(columns.read, scope.db.execute(query, {"table": scope.table_id, **values}))


@cache
def _columns(changes: str = "") -> Columns[Entry]:
    """Return an entry's columns. `changes` is a further condition on the changes that are read with it."""
    details = f"""(SELECT '[' || coalesce(group_concat(detail), '') || ']' FROM (SELECT detail FROM changes
        WHERE table_id = :table AND entry = number {changes} ORDER BY character))"""
    return Columns(entry_type(), spread={"audience": Columns(Audience)}, computed={"changes": details})


def _row(entry: Entry) -> tuple[list[str], list[object]]:
    """Return an entry's columns and their values. The last three copy parts of the event, for the indexes."""
    columns, event = _columns(), entry.event
    copies = event.kind, getattr(event, "target", None), None if entry.undone_by else event.waits
    return [*columns.names, "kind", "target", "waits"], [*columns.write(entry), *copies]


def _tag(kind: type[Event]) -> object:
    return kind.__struct_config__.tag
