"""Erasing a table, an unfinished import or a person. Each job is stored first, and then done in steps."""

import time
from itertools import chain, count, islice
from sqlite3 import Connection

from msgspec import json
from msgspec.structs import replace

from bot.core import features, log, posts, tables
from bot.core.entry import Entry, Forgotten
from bot.core.records import Change, Character
from bot.core.store import Scope
from mechanics import names

FORGOTTEN = "(forgotten)"
IMPORT_SILENCE = 60  # An import that stores nothing for this many seconds is taken to be dead.
# These SQL tables belong to a table but have no store. Each is given with its first key after table_id.
WITHOUT_A_STORE = {"changes": "entry", "entries": "number", "cards": "entry", "forgettings": "user_id"}
_ROWS_A_STEP = 200
_ENTRIES_A_STEP = 50
_THIS_REQUEST = "table_id = :table AND user_id = :user"


def swap_table(db: Connection, old: int, new: int) -> None:
    """Put `new` wherever `old` was played, and discard `old`."""
    ids = {"old": old, "new": new}
    db.execute("UPDATE places SET table_id = :new WHERE table_id = :old", ids)
    db.execute("UPDATE places SET own_table_id = :new WHERE own_table_id = :old", ids)
    db.execute("UPDATE boards SET table_id = :new WHERE table_id = :old", ids)
    db.execute("UPDATE tables SET detached_at = NULL, replaces = NULL, filled_by = NULL WHERE id = :new", ids)
    discard(db, old)


def discard(db: Connection, table_id: int) -> None:
    """Put a table, and any import into it, out of reach. Channels linked to it go back to their own."""
    ids = {"table": table_id}
    db.execute("DELETE FROM boards WHERE table_id = :table", ids)
    db.execute("UPDATE places SET own_table_id = NULL WHERE own_table_id = :table", ids)
    db.execute("DELETE FROM places WHERE table_id = :table AND own_table_id IS NULL", ids)
    db.execute("UPDATE places SET table_id = own_table_id WHERE table_id = :table", ids)
    db.execute("UPDATE tables SET detached_at = 0 WHERE id = :table", ids)
    db.execute("UPDATE tables SET detached_at = 0 WHERE detached_at > 0 AND replaces = :table", ids)


def discarded(db: Connection) -> list[int]:
    return [table_id for (table_id,) in db.execute("SELECT id FROM tables WHERE detached_at = 0")]


def purge_step(db: Connection, table_id: int) -> bool:
    """Delete some rows of a discarded table, or of a discarded import into it. Return False when done."""
    query = "SELECT id FROM tables WHERE detached_at = 0 AND ? IN (id, replaces)"
    if not (found := db.execute(query, (table_id,)).fetchone()):
        return False
    deleted = 0
    for name, key in _contents().items():
        some = f"SELECT {key} FROM {name} WHERE table_id = :table LIMIT {_ROWS_A_STEP}"
        query = f"DELETE FROM {name} WHERE table_id = :table AND {key} IN ({some})"
        deleted += db.execute(query, {"table": found[0]}).rowcount
        if deleted >= _ROWS_A_STEP:
            return True
    db.execute("DELETE FROM tables WHERE id = ?", found)
    return True


def imports_under_way(db: Connection) -> dict[int, str]:
    """Return the process that runs each unfinished import, by the id of the table that it fills."""
    return dict(db.execute("SELECT id, filled_by FROM tables WHERE detached_at > 0"))


def import_is_alive(db: Connection, table_id: int) -> bool:
    query = "SELECT 1 FROM tables WHERE id = ? AND detached_at > ?"
    return bool(db.execute(query, (table_id, int(time.time()) - IMPORT_SILENCE)).fetchone())


def abandon_import(db: Connection, table_id: int) -> None:
    """Discard the table that an import was filling, unless the import has finished."""
    db.execute("UPDATE tables SET detached_at = 0 WHERE id = ? AND detached_at > 0", (table_id,))


def request_forgetting(db: Connection, user_id: int) -> int:
    """Record that a person is to be forgotten wherever they are known. Return the number of those tables."""
    personal = (store for store in features.stores() if store.owner not in (None, "character"))
    queries = (f"SELECT table_id FROM {store.name} WHERE {store.owner} = ?1" for store in personal)
    known_at = " UNION ".join(queries)
    db.execute(f"INSERT OR IGNORE INTO forgettings SELECT ?1, table_id, 0 FROM ({known_at})", (user_id,))
    db.execute("INSERT INTO rebuilds DEFAULT VALUES")  # A wiped table may have left their text in the file.
    return len(set(tables_left(db, user_id)) - set(discarded(db)))


def people_left(db: Connection) -> list[int]:
    return [user_id for (user_id,) in db.execute("SELECT DISTINCT user_id FROM forgettings")]


def tables_left(db: Connection, user_id: int) -> list[int]:
    rows = db.execute("SELECT table_id FROM forgettings WHERE user_id = ?", (user_id,))
    return [table_id for (table_id,) in rows]


def forget_step(db: Connection, table_id: int, user_id: int) -> bool:
    """Erase the person from some more of a table that is in play. Return False if nothing was left."""
    ids, scope = {"table": table_id, "user": user_id}, Scope(db, table_id)
    progress = db.execute(f"SELECT next_entry FROM forgettings WHERE {_THIS_REQUEST}", ids).fetchone()
    if not progress or not tables.get(db, table_id):
        return False
    owned = tables.CHARACTERS.all(scope, owner_id=user_id)
    person = Forgotten(scope, user_id, frozenset(who.number for who in owned))
    entries = list(islice(log.between(scope, progress[0]), _ENTRIES_A_STEP))
    if [entry for entry in entries if entry.user_id == user_id and _rename_namesake(scope, entry)]:
        entries = list(log.between(scope, entries[0].number, entries[-1].number))
    for entry in entries:
        if (erased := _without(entry, person)) != entry:
            log.save(scope, erased)
            log.save_changes(scope, erased)
    db.execute("UPDATE tables SET revision = revision + 1 WHERE id = :table", ids)  # Exports are now stale.
    if len(entries) == _ENTRIES_A_STEP:
        query = f"UPDATE forgettings SET next_entry = :next WHERE {_THIS_REQUEST}"
        db.execute(query, ids | {"next": entries[-1].number + 1})
        return True
    for who in owned:  # Each keeps its pool, which must still equal the sum of its log.
        tables.CHARACTERS.save(scope, Character(who.number, FORGOTTEN, deleted=True, pool=who.pool))
    for store in reversed(features.stores()):
        if store.owner:
            for owner in person.characters if store.owner == "character" else [user_id]:
                store.remove(scope, **{store.owner: owner})
    db.execute(f"DELETE FROM forgettings WHERE {_THIS_REQUEST}", ids)
    posts.mark_behind(db, table_id, [posts.BOARDS])
    return True


def rebuild_wanted(db: Connection) -> int:
    """Return the last request that a rebuild would settle. It is 0 for none, or during any forgetting."""
    query = "SELECT coalesce(max(number), 0) FROM rebuilds WHERE NOT EXISTS (SELECT 1 FROM forgettings)"
    return int(db.execute(query).fetchone()[0])


def note_rebuilt(db: Connection, until: int) -> None:
    db.execute("DELETE FROM rebuilds WHERE number <= ?", (until,))


def _contents() -> dict[str, str]:
    """Return each SQL table that holds part of a table, with its first key. Referrers come first."""
    keys = {store.name: store.key[0] for store in reversed(features.stores())}
    core = {store.name: keys.pop(store.name) for store in reversed(tables.STORES)}
    return keys | WITHOUT_A_STORE | core


def _without(entry: Entry, person: Forgotten) -> Entry:
    """Return the entry without what the person typed or was called. Its numbers stay, for others' totals."""
    ids = {field: None for field in ("user_id", "pressed_by") if getattr(entry, field) == person.user_id}
    changes = tuple(_change_without(change, person) for change in entry.changes)
    return replace(entry, event=entry.event.erased(person, entry), changes=changes, **ids)


def _change_without(change: Change, person: Forgotten) -> Change:
    if change.character in person.characters:
        return change.pool_only
    return replace(change, owner_id=None) if person.user_id in (change.owner_id or ()) else change


def _rename_namesake(scope: Scope, entry: Entry) -> bool:
    """Return whether the entry named a new character after its author. If so, rename them everywhere."""
    number = entry.character
    if number is None or entry.event.names_characters:
        return False
    made = any(change.character == number and change.deleted == (True, False) for change in entry.changes)
    if not made or next(tables.changes_to(scope, number, before=entry.number), None):
        return False
    rows = scope.db.execute(
        """SELECT entry, detail FROM changes INDEXED BY changes_by_character
        WHERE table_id = ? AND character = ? AND instr(detail, '"name":') ORDER BY entry""",
        (scope.table_id, number),
    )
    changes = {at: json.decode(detail, type=Change) for at, detail in rows}
    renames = {at: change.name for at, change in changes.items() if change.name}
    (who,) = tables.CHARACTERS.all(scope, number=number)
    first = next(chain(*renames.values()), who.name)
    taken = tables.names_taken(scope)
    free = next(name for n in count(number) if names.fold(name := f"Character {n}") not in taken)

    def hidden(name: str) -> str:
        return free if names.fold(name) == names.fold(first) else name

    tables.CHARACTERS.save(scope, replace(who, name=hidden(who.name)))
    for at, (old, new) in renames.items():
        detail = json.encode(replace(changes[at], name=(hidden(old), hidden(new)))).decode()
        query = "UPDATE changes SET detail = ? WHERE table_id = ? AND entry = ? AND character = ?"
        scope.db.execute(query, (detail, scope.table_id, at, number))
    return True
