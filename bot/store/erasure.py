"""Erasing a table: it is put out of reach at once, and purged in steps that let other writes between."""

from sqlite3 import Connection

_STEP = 200
# With the first column of each key after table_id; children come before their parents.
CONTENTS = {
    "changes": "entry",
    "entries": "number",
    "clocks": "number",
    "clock_notices": "user_id",
    "cards": "entry",
    "panels": "user_id",
    "sightings": "id",
    "saved_rolls": "user_id",
    "people": "user_id",
    "sessions": "number",
    "characters": "number",
    "gms": "id",
    "forgettings": "user_id",
}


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
    """Delete some of a discarded table, or of a discarded import into it. False if nothing was left."""
    query = "SELECT id FROM tables WHERE detached_at = 0 AND ? IN (id, replaces)"
    if not (found := db.execute(query, (table_id,)).fetchone()):
        return False
    deleted = 0
    for name, key in CONTENTS.items():
        some = f"SELECT {key} FROM {name} WHERE table_id = :table LIMIT {_STEP}"
        query = f"DELETE FROM {name} WHERE table_id = :table AND {key} IN ({some})"
        deleted += db.execute(query, {"table": found[0]}).rowcount
        if deleted >= _STEP:
            return True
    db.execute("DELETE FROM tables WHERE id = ?", found)
    return True
