"""Where the slash commands were last registered, and a digest of them as they were then."""

from sqlite3 import Connection

EVERYWHERE = 0


def known(db: Connection, application_id: int) -> dict[int, str]:
    query = "SELECT guild_id, digest FROM registrations WHERE application_id = ?"
    return dict(db.execute(query, (application_id,)))


def save(db: Connection, application_id: int, guild_id: int, digest: str) -> None:
    db.execute("INSERT OR REPLACE INTO registrations VALUES (?, ?, ?)", (application_id, guild_id, digest))


def remove(db: Connection, application_id: int, guild_id: int) -> None:
    query = "DELETE FROM registrations WHERE application_id = ? AND guild_id = ?"
    db.execute(query, (application_id, guild_id))


def doubt(db: Connection) -> None:
    """Have the next start register again."""
    db.execute("UPDATE registrations SET digest = ''")
