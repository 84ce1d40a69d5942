"""A whole table, out of the database and into it."""

from sqlite3 import Connection

from msgspec import json

from bot.model.entry import Archive, Entry
from bot.model.records import Table
from bot.store import characters, clocks, entries, saved, sessions, tables


def read(db: Connection, table_id: int) -> Archive | None:
    """Everything but the log, which may be too long to hold in memory."""
    if not (table := tables.get(db, table_id)):
        return None
    return Archive(
        table.rules,
        table.turn,
        tables.gms(db, table.id),
        tables.people(db, table.id),
        characters.ever(db, table.id),
        clocks.of_table(db, table.id, removed_too=True),
        sessions.newest_first(db, table.id)[::-1],
        saved.of_table(db, table.id),
        [],
    )


def has_blind_entries(db: Connection, table_id: int) -> bool:
    """Whether any is kept even from its author."""
    query = "SELECT 1 FROM entries INDEXED BY entries_for_gms WHERE table_id = ? AND readers = 'gms'"
    return bool(db.execute(query, (table_id,)).fetchone())


def era(archive: Archive) -> int:
    return max((session.last_entry or session.first_entry for session in archive.sessions), default=0)


def load(db: Connection, table_id: int, archive: Archive) -> None:
    """Everything but the log, which follows in parcels."""
    tables.save(db, Table(table_id, archive.rules, archive.turn, era(archive)))
    for gm in archive.gms:
        tables.add_gm(db, table_id, gm)
    for character in archive.characters:
        characters.save(db, table_id, character)
    for clock in archive.clocks:
        clocks.save(db, table_id, clock)
    for person in archive.people:
        tables.save_person(db, table_id, person)
    for session in archive.sessions:
        sessions.save(db, table_id, session)
    for roll in archive.saved_rolls:
        saved.add(db, table_id, roll)


def load_parcel(db: Connection, table_id: int, parcel: bytes) -> None:
    for entry in json.decode(parcel, type=list[Entry]):
        entries.add(db, table_id, entry)
    tables.weigh(db, table_id)
