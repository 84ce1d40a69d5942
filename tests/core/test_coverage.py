"""A new SQL table fails here until a store declares its part in export, wipe and /forget."""

import re

from bot.core import erasure, features
from bot.features.ownership import rules as ownership
from tests.played import ANA, IDS, act, begin_import, fill, table_at

ABOUT_NO_TABLE = {
    "receipts": "ids of interactions, which name no table and no person",
    "registrations": "where the application's commands are registered",
    "rebuilds": "bare numbers, which ask for the file to be rebuilt",
    "sqlite_sequence": "SQLite's own",
}
# The core moves these to the table that takes a wiped one's place.
MOVED = {"tables", "places", "boards"}


def contents(db):
    names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    return {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in names}


def mentioning(db, value):
    return {name for name, rows in contents(db).items() if str(value) in str(rows)}


def test_every_sql_table_has_a_store_with_the_same_columns(bare):
    stores = {store.name: store for store in features.stores()}
    assert contents(bare).keys() == {*stores, *erasure.WITHOUT_A_STORE, *MOVED, *ABOUT_NO_TABLE}
    for name, store in stores.items():
        columns = {column for (column,) in bare.execute("SELECT name FROM pragma_table_info(?)", (name,))}
        assert columns == {"table_id", *store.columns.names}, name


def test_an_export_brings_back_every_sql_table(bare):
    original = fill(bare)
    copy, parcels = begin_import(bare, original, channel=2)
    for parcel in parcels:
        ownership.add_parcel(bare, copy, parcel)
    left_behind = {"places", "boards", "cards", "panels", "clock_notices", "sightings"}
    assert mentioning(bare, copy) == mentioning(bare, original) - left_behind
    for name in mentioning(bare, copy) - {"tables"}:
        query = f"SELECT * FROM {name} WHERE table_id = ?"
        old, new = ([row[1:] for row in bare.execute(query, (each,))] for each in (original, copy))
        assert new == old, name


def test_a_wipe_clears_every_sql_table(bare):
    table_id = fill(bare)
    erasure.request_forgetting(bare, IDS["Ben"])
    assert mentioning(bare, table_id) > {*erasure.WITHOUT_A_STORE, *MOVED, "clocks", "panels", "people"}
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
    assert changed > {"entries", "changes", "characters", "gms", "people", "saved_rolls", "sightings"}
    assert mentioning(bare, ANA) == set()
    for name in before.keys() - {"entries", "forgettings", "characters"}:
        if not any(store.name == name and store.owner for store in features.stores()):
            columns = bare.execute("SELECT group_concat(name) FROM pragma_table_info(?)", (name,)).fetchone()
            assert not re.search("user|owner|author|player", columns[0]), f"{name} now names people"
