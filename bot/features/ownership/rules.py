"""A table's data as a whole: who may take it out, bring it in or erase it, and how."""

import time
from sqlite3 import Connection

from msgspec import json

from bot.core import erasure, features, log, rights, tables
from bot.core.features import Archive
from bot.core.records import Gm, Table
from bot.core.store import Scope
from bot.core.transaction import Transaction
from mechanics.errors import Refusal
from mechanics.messages import Text, _


def may_export(tx: Transaction, refusal: Text) -> Table:
    """Return the table, or refuse. A table with a GM, other people or secrets is for a GM alone."""
    if not tx.table.id:
        raise Refusal(_("Nothing has been stored at this table yet."))
    others = any(person.user_id != tx.caller.user_id for person in tables.PEOPLE.all(tx))
    has_npcs = any(who.npc for who in (*tx.roster(), *tables.away(tx)))
    if tx.gms or others or has_npcs or _has_blind_entries(tx.db, tx.table.id):
        rights.require_gm(tx, refusal)
    return tx.table


def read_head(db: Connection, table_id: int) -> Archive | None:
    """Return everything but the log, which may be too long to hold in memory."""
    if not (table := tables.get(db, table_id)):
        return None
    scope = Scope(db, table_id)
    records = {store.name: store.all(scope) for store in features.exported()}
    return Archive(table.rules, table.turn, records, era=table.era)


def wipe(tx: Transaction, last_entry: int, revision: int) -> int:
    """Put an empty table in this one's place, and return the id of the old one, which waits to be purged."""
    old = may_export(tx, _("Only a GM can wipe the table."))
    if (old.last_entry, old.revision) != (last_entry, revision):
        raise Refusal(
            _("The table has changed since that export, so nothing was wiped. Run /table wipe again.")
        )
    _move_to(tx, tables.create(tx.db).id)
    return old.id


def may_import(tx: Transaction) -> Table:
    stores = [store for store in features.exported() if store not in tables.STORES]
    if tx.table.last_entry or any(store.all(tx) for store in stores):
        raise Refusal(
            _(
                "This table is not empty, so nothing was imported. Use a fresh channel, or /table wipe "
                "this one."
            )
        )
    rights.require_gm_if_named(tx, _("Only a GM can import a table."))
    return tx.table


def begin_import(tx: Transaction, archive: Archive, process: str) -> int:
    """Return the id of a new table that nobody can see yet, for the log's parcels to fill."""
    may_import(tx)
    return stage(tx.db, archive, tx.table.id, process)


def add_parcel(db: Connection, table_id: int, parcel: bytes) -> None:
    _keep_alive(db, table_id)
    for entry in json.decode(parcel, type=list[log.entry_type()]):  # type: ignore[misc]
        log.insert(Scope(db, table_id), entry)
    tables.weigh(db, table_id)


def finish_import(tx: Transaction, staged_id: int) -> tuple[int, Table]:
    """Put the filled table in place. Return the id of the empty one that it replaced, and the new table."""
    _keep_alive(tx.db, staged_id)
    may_import(tx)
    old = tx.table.id
    for gm in tx.gms:
        tables.GMS.save(Scope(tx.db, staged_id), gm)
    _move_to(tx, staged_id)
    if not tx.gms or not tx.is_gm:
        rights.add_gm(tx, Gm(tx.caller.user_id))
        tx.became_gm = True
    return old, tx.table


def _has_blind_entries(db: Connection, table_id: int) -> bool:
    """Return whether any entry is hidden even from its author."""
    query = "SELECT 1 FROM entries INDEXED BY entries_for_gms WHERE table_id = ? AND readers = 'gms'"
    return bool(db.execute(query, (table_id,)).fetchone())


def _keep_alive(db: Connection, table_id: int) -> None:
    """Note that an import is still under way, or refuse if it has been discarded."""
    query = "UPDATE tables SET detached_at = ? WHERE id = ? AND detached_at > 0"
    if not db.execute(query, (int(time.time()), table_id)).rowcount:
        raise Refusal(
            _(
                "This import was called off: the table was wiped or filled meanwhile, or I was held up "
                "for too long. Send the file again if you still want it."
            )
        )


def _move_to(tx: Transaction, table_id: int) -> None:
    erasure.swap_table(tx.db, tx.table.id, table_id)
    table = tables.get(tx.db, table_id)
    assert table
    tx.table, tx.table_id = table, table_id
    tx.gms = tables.GMS.all(tx)
    tx.board_outdated = True


def stage(db: Connection, archive: Archive, replaces: int, process: str) -> int:
    """Store all but the log in a table that nobody can see yet, and return its id."""
    staged = tables.create(db, detached_at=int(time.time())).id
    db.execute("UPDATE tables SET replaces = ?, filled_by = ? WHERE id = ?", (replaces, process, staged))
    tables.save(db, Table(staged, archive.rules, archive.turn, archive.era))
    scope = Scope(db, staged)
    for store in features.exported():
        for record in archive[store]:
            store.save(scope, record)
    return staged
