"""A new SQL table fails here until export, wipe and /forget each reach it, or it is exempted by name."""

import re

from bot.core import erasure
from bot.features.ownership import rules as ownership
from tests.played import ANA, IDS, act, begin_import, fill, table_at

ABOUT_NO_TABLE = {
    "receipts": "ids of interactions, which name no table and no person",
    "registrations": "where the application's commands are registered",
    "rebuilds": "bare numbers, which ask for the file to be rebuilt",
    "sqlite_sequence": "SQLite's own",
}
NOT_EXPORTED = ABOUT_NO_TABLE | {
    "places": "an import goes to the importer's channel",
    "boards": "messages in the old channel",
    "cards": "messages in the old channel",
    "panels": "only what a menu last showed",
    "clock_notices": "at worst a GM is told again",
    "sightings": "threads and roles in the old server",
    "forgettings": "work in hand, and no part of the game",
}
NOT_FORGOTTEN = ABOUT_NO_TABLE | {
    "tables": "rules and counters",
    "places": "channels",
    "boards": "messages",
    "cards": "messages",
    "sessions": "their names are the table's",
    "clocks": "their names are the table's",
}


def contents(db):
    names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    return {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in names}


def mentioning(db, value):
    return {name for name, rows in contents(db).items() if str(value) in str(rows)}


def test_an_export_brings_back_every_sql_table(bare):
    original = fill(bare)
    copy, parcels = begin_import(bare, original, channel=2)
    for parcel in parcels:
        ownership.add_parcel(bare, copy, parcel)
    assert mentioning(bare, copy) == contents(bare).keys() - NOT_EXPORTED.keys()
    for name in mentioning(bare, copy) - {"tables"}:
        query = f"SELECT * FROM {name} WHERE table_id = ?"
        old, new = ([row[1:] for row in bare.execute(query, (each,))] for each in (original, copy))
        assert new == old, name


def test_a_wipe_clears_every_sql_table(bare):
    table_id = fill(bare)
    erasure.request_forgetting(bare, IDS["Ben"])
    assert mentioning(bare, table_id) == contents(bare).keys() - ABOUT_NO_TABLE.keys()
    act(bare, "Mara", ownership.wipe, table_at(bare).last_entry, table_at(bare).revision)
    while erasure.purge_step(bare, table_id):
        pass
    assert mentioning(bare, table_id) == set()


def test_forgetting_reaches_every_sql_table(bare):
    table_id = fill(bare)
    erasure.request_forgetting(bare, ANA)
    before = contents(bare)
    while erasure.forget_step(bare, table_id, ANA):
        pass
    changed = {name for name, rows in contents(bare).items() if rows != before[name]}
    assert changed >= before.keys() - NOT_FORGOTTEN.keys()
    assert mentioning(bare, ANA) == set()
    for name in NOT_FORGOTTEN.keys() & before.keys():
        columns = " ".join(
            column for (column,) in bare.execute("SELECT name FROM pragma_table_info(?)", (name,))
        )
        assert not re.search("user|owner|author", columns), f"{name} now names people"
