"""Erasing a person. The request and its progress are stored, so any process can take the next step."""

from itertools import chain, count, islice
from sqlite3 import Connection

from msgspec import json
from msgspec.structs import replace

from bot.model.entry import Entry
from bot.model.event import Forgotten
from bot.model.events.characters import Create, Import
from bot.model.events.rolls import Roll, Rolling
from bot.model.records import Change, Character
from bot.store import behind, characters, entries, erasure, tables
from mechanics import names

FORGOTTEN = "(forgotten)"
# The rows that are a person's own, and the column that says whose.
OWN_ROWS = dict.fromkeys(("saved_rolls", "panels", "clock_notices", "sightings", "people"), "user_id") | {
    "gms": "id"
}

_STEP = 50
_ONE = "table_id = :table AND user_id = :user"


def request(db: Connection, user_id: int) -> int:
    """Record that a person is to be forgotten wherever they are known. Returns at how many tables."""
    knowing = " UNION ".join(
        f"SELECT table_id FROM {name} WHERE {key} = ?1" for name, key in OWN_ROWS.items()
    )
    db.execute(f"INSERT OR IGNORE INTO forgettings SELECT ?1, table_id, 0 FROM ({knowing})", (user_id,))
    db.execute("INSERT INTO rebuilds DEFAULT VALUES")  # even for no table, since one may have been wiped
    return len(set(tables_left(db, user_id)) - set(erasure.discarded(db)))


def people_left(db: Connection) -> list[int]:
    return [user_id for (user_id,) in db.execute("SELECT DISTINCT user_id FROM forgettings")]


def tables_left(db: Connection, user_id: int) -> list[int]:
    rows = db.execute("SELECT table_id FROM forgettings WHERE user_id = ?", (user_id,))
    return [table_id for (table_id,) in rows]


def rebuild_wanted(db: Connection) -> int:
    """The latest request that a rebuild begun now would settle; 0 if none, or while any is under way."""
    query = "SELECT coalesce(max(number), 0) FROM rebuilds WHERE NOT EXISTS (SELECT 1 FROM forgettings)"
    return int(db.execute(query).fetchone()[0])


def note_rebuilt(db: Connection, until: int) -> None:
    db.execute("DELETE FROM rebuilds WHERE number <= ?", (until,))


def step(db: Connection, table_id: int, user_id: int) -> bool:
    """Erase the person from some more of a table that is in play. False if there was nothing to do."""
    ids = {"table": table_id, "user": user_id}
    progress = db.execute(f"SELECT next_entry FROM forgettings WHERE {_ONE}", ids).fetchone()
    if not progress or not tables.get(db, table_id):
        return False
    owned = db.execute("SELECT number FROM characters WHERE table_id = :table AND owner_id = :user", ids)
    person = Forgotten(user_id, frozenset(number for (number,) in owned))
    some = list(islice(entries.between(db, table_id, progress[0]), _STEP))
    if [entry for entry in some if entry.user_id == user_id and _rename_namesake(db, table_id, entry)]:
        some = list(entries.between(db, table_id, some[0].number, some[-1].number))
    for entry in some:
        if _repeats_erased_words(db, table_id, entry):
            person.copies.add(entry.number)
        if (erased := _without(entry, person)) != entry:
            entries.save(db, table_id, erased)
            entries.save_changes(db, table_id, erased)
    db.execute("UPDATE tables SET revision = revision + 1 WHERE id = :table", ids)  # exports are now stale
    if len(some) == _STEP:
        query = f"UPDATE forgettings SET next_entry = :next WHERE {_ONE}"
        db.execute(query, ids | {"next": some[-1].number + 1})
        return True
    for number in person.characters:
        pool = characters.get(db, table_id, number).pool  # kept, so that it still equals the sum of its log
        characters.save(db, table_id, Character(number, FORGOTTEN, deleted=True, pool=pool))
    for name, key in (OWN_ROWS | {"forgettings": "user_id"}).items():
        db.execute(f"DELETE FROM {name} WHERE table_id = :table AND {key} = :user", ids)
    behind.mark(db, table_id, [behind.BOARDS])
    return True


def _repeats_erased_words(db: Connection, table_id: int, entry: Entry) -> bool:
    """A roll takes its label and formula from the call, declaration or earlier roll that it came of."""
    event = entry.event
    if not isinstance(event, Rolling) or not (number := event.again_of or entry.parent):
        return False
    source = entries.get(db, table_id, number)
    if source is None or not isinstance(source.event, Rolling) or source.event.inputs:
        return False
    # An opposing roll's parent is the roll that it opposes, and takes nothing from it.
    return bool(event.again_of) or (source.user_id is None and not isinstance(source.event, Roll))


def _without(entry: Entry, person: Forgotten) -> Entry:
    """The numbers stay, for other people's totals; whatever the person typed or was called goes."""
    ids = {field: None for field in ("user_id", "pressed_by") if getattr(entry, field) == person.user_id}
    changes = tuple(_change_without(change, person) for change in entry.changes)
    return replace(entry, event=entry.event.erased(person, entry), changes=changes, **ids)


def _change_without(change: Change, person: Forgotten) -> Change:
    if change.character in person.characters:
        return change.pool_only
    return replace(change, owner_id=None) if person.user_id in (change.owner_id or ()) else change


def _rename_namesake(db: Connection, table_id: int, entry: Entry) -> bool:
    """If the entry made a character that was named after its author, take that name away everywhere."""
    number = entry.character
    if number is None or isinstance(entry.event, Create | Import):  # there the name is typed
        return False
    made = any(change.character == number and change.deleted == (True, False) for change in entry.changes)
    if not made or next(entries.changes_to(db, table_id, number, before=entry.number), None):
        return False
    rows = db.execute(
        """SELECT entry, detail FROM changes INDEXED BY changes_by_character
        WHERE table_id = ? AND character = ? AND instr(detail, '"name":') ORDER BY entry""",
        (table_id, number),
    )
    changes = {at: json.decode(detail, type=Change) for at, detail in rows}
    renames = {at: change.name for at, change in changes.items() if change.name}
    who = characters.get(db, table_id, number)
    first = next(chain(*renames.values()), who.name)
    taken = {names.fold(other.name) for other in characters.living(db, table_id)}
    free = next(name for n in count(number) if names.fold(name := f"Character {n}") not in taken)

    def hidden(name: str) -> str:
        return free if names.fold(name) == names.fold(first) else name

    characters.save(db, table_id, replace(who, name=hidden(who.name)))
    for at, (old, new) in renames.items():
        db.execute(
            "UPDATE changes SET detail = ? WHERE table_id = ? AND entry = ? AND character = ?",
            (
                json.encode(replace(changes[at], name=(hidden(old), hidden(new)))).decode(),
                table_id,
                at,
                number,
            ),
        )
    return True
