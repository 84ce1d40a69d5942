"""Opening a database file, checking it and bringing it up to this release's schema."""

import logging
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib import resources
from pathlib import Path, PurePath
from urllib.parse import quote

log = logging.getLogger(__name__)

SIDE_FILES = ("-wal", "-shm", "-journal")  # SQLite adds these to a database's name for its other files.
_APPLICATION_ID = int.from_bytes(b"Cltr")
LOCK_POLL = 0.25  # SQLite's own wait for a lock cannot be cut short, so it is brief and we try again.


class DatabaseError(Exception):
    """The database cannot be used. The text says why and what to do."""


class Locked(DatabaseError):
    """Another program holds the database. The lock may pass by itself."""


def prepare(path: Path) -> None:
    """Make `path` a sound, writable database of this release. Raise Locked if another process holds it."""
    verify(path)
    upgrade(path)


def verify(path: Path, abandoned: Callable[[], bool] = lambda: False) -> None:
    """Refuse a file that is damaged or not ours. It fails soon after `abandoned()` turns true."""
    with explained(path):
        if path.exists():
            with closing(inspect(path)) as db:
                db.set_progress_handler(abandoned, 10_000)
                version(db, path)
                check(db, path)


def upgrade(path: Path, abandoned: Callable[[], bool] = lambda: False) -> None:
    """Create or migrate a verified file. Once `abandoned()`, it takes back a migration that is under way."""
    with explained(path), closing(connect(path, LOCK_POLL)) as db:
        db.set_progress_handler(abandoned, 10_000)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        _migrate(db, path)


def connect(path: Path, timeout: float = 5.0, mode: str = "rwc") -> sqlite3.Connection:
    """Return a connection whose transactions are all explicit."""
    uri = f"{file_uri(path.resolve())}?mode={mode}"
    return sqlite3.connect(uri, uri=True, timeout=timeout, isolation_level=None, cached_statements=256)


def file_uri(path: PurePath) -> str:
    """Return a path's URI. SQLite refuses a host there, so a Windows share's server goes in the path."""
    name = path.as_posix()
    return f"file://{'' if name.startswith('/') else '/'}{quote(os.fsencode(name), safe='/:')}"


def inspect(path: Path) -> sqlite3.Connection:
    """Return a connection for reading, which leaves the files as it found them."""
    # A writer would fold an existing write-ahead log into the file; a reader would leave a new one behind.
    return connect(path, mode="ro" if Path(f"{path.resolve()}-wal").exists() else "rw")


def migrations() -> list[str]:
    folder = resources.files("bot") / "migrations"
    if not folder.is_dir():
        folder = Path(__file__).parents[2] / "migrations"  # A checkout keeps them outside the package.
    files = sorted((file for file in folder.iterdir() if file.name.endswith(".sql")), key=lambda f: f.name)
    return [file.read_text(encoding="utf-8") for file in files]


def is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def is_ambient(error: Exception) -> bool:
    """Return whether the disk or another program caused the error, and not our own SQL."""
    name = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
    return isinstance(error, sqlite3.OperationalError) and name != "SQLITE_ERROR"


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into a sentence for whoever hosts the bot."""
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        if isinstance(error, sqlite3.Error) and is_busy(error):
            raise Locked(f"The database {path} is locked: close the program that holds it.") from error
        raise DatabaseError(
            f"The database {path} cannot be opened and written ({error}): "
            "check that its folder exists, is writable and has room, or change DATABASE_PATH."
        ) from error
    except sqlite3.DatabaseError as error:
        raise _damaged(path) from error


def version(db: sqlite3.Connection, path: Path) -> int:
    """Return the number of migrations applied. Refuse a newer release's database, or another program's."""
    applied, owner, objects = db.execute(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if owner != _APPLICATION_ID and (objects or applied):
        raise DatabaseError(f"{path} is not a Clatter database: use another file.")
    if applied > len(migrations()):
        raise DatabaseError(f"The database {path} is from a newer Clatter: upgrade Clatter to open it.")
    return int(applied)


def is_sound(db: sqlite3.Connection, thorough: bool) -> bool:
    return bool(db.execute(f"PRAGMA {'integrity' if thorough else 'quick'}_check(1)").fetchone() == ("ok",))


def check(db: sqlite3.Connection, path: Path, thorough: bool = False) -> None:
    if not is_sound(db, thorough):
        raise _damaged(path)


def copy(source: Path, destination: Path) -> None:
    """Copy a database to one file, even while others write. The copy gets its name only once it is whole."""
    partial = destination.with_name(destination.name + ".partial")
    partial.unlink(missing_ok=True)
    try:
        with closing(connect(source, mode="rw")) as original, closing(connect(partial)) as duplicate:
            with suppress(OSError):  # Not every file system has permissions.
                shutil.copymode(source, partial)  # The copy holds the same secrets.
            original.backup(duplicate)
            duplicate.execute("PRAGMA journal_mode = DELETE")
        partial.replace(destination)
    finally:
        partial.unlink(missing_ok=True)


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    scripts, backed_up = migrations(), False
    while True:
        db.execute("BEGIN IMMEDIATE")
        applied = version(db, path)  # Another process may have migrated it before we took the lock.
        db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")  # This also proves the file writable.
        if applied == len(scripts):
            return
        if applied and not backed_up:
            backup = path.with_name(f"{path.name}.before-{applied + 1:04}")
            copy(path, backup)
            log.info("Backed up the database to %s before migrating it", backup)
        backed_up = True
        try:
            for statement in _statements(scripts[applied]):
                db.execute(statement)
        except sqlite3.Error as error:
            if is_ambient(error):
                raise
            raise DatabaseError(
                f"The database {path} could not be migrated ({error}) and has lost nothing: "
                "report this, and go back to the Clatter that you had."
            ) from error
        db.execute(f"PRAGMA user_version = {applied + 1}")
        db.execute("COMMIT")


def _statements(script: str) -> Iterator[str]:
    """Yield a script's statements, because `executescript` would commit the migration's transaction."""
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


def _damaged(path: Path) -> DatabaseError:
    return DatabaseError(
        f"The database {path} is damaged or is not a database: put a backup back with clatter restore."
    )
