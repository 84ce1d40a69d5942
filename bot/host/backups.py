"""`clatter backup` and `clatter restore`. Each returns a line for the host to read."""

import itertools
import os
import sqlite3
import stat
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

from bot.core import schema
from bot.host import CannotRun, require_database


def backup(database: Path, destination: Path) -> str:
    require_database(database)
    if destination.exists():
        raise CannotRun(f"{destination} already exists: give the backup a new file name.")
    with schema.explained(database), closing(schema.inspect(database)) as db:
        schema.check(db, database)
    try:
        schema.copy(database, destination)
    except (sqlite3.Error, OSError) as error:
        raise CannotRun(
            f"{destination} could not be written ({error}): check its folder and the free space."
        ) from None
    return f"Backed up {database} to {destination}."


def restore(database: Path, source: Path) -> str:
    if not source.is_file():
        raise CannotRun(f"There is no file {source}: name a file made by clatter backup.")
    if database.exists() and database.samefile(source):
        raise CannotRun(f"{source} is the database itself: name a file made by clatter backup.")
    _require_sound(source)
    if database.is_symlink():
        database = database.resolve()  # SQLite keeps its side files beside the real one.
    with schema.explained(database):
        _require_unused(database)
        incoming = database.with_name(f"{database.name}.incoming")
        try:
            schema.copy(source, incoming)
            _take_over_permissions(incoming, database)
            with closing(schema.connect(incoming)) as db:
                # Discord has today's commands, whatever the backup says, so have the next start register.
                db.execute("UPDATE registrations SET digest = ''")
            _require_unused(database)  # The bot may have started during the copy.
            kept = _set_aside(database)
            incoming.replace(database)
        finally:
            incoming.unlink(missing_ok=True)
    return f"Restored {database} from {source}." + (f" The old database is kept as {kept}." if kept else "")


def _require_sound(source: Path) -> None:
    try:
        with closing(schema.inspect(source)) as db:
            applied = schema.version(db, source)
            sound = applied and schema.is_sound(db, thorough=True)
    except sqlite3.Error:
        sound = False
    if not sound:
        raise CannotRun(
            f"{source} is damaged or is not a Clatter backup, so nothing was changed: try another."
        )


def _require_unused(database: Path) -> None:
    """Refuse an open database. In WAL mode every connection holds a shared lock, which blocks ours."""
    if not database.exists():
        return
    try:
        with closing(schema.connect(database, timeout=1.0, mode="rw")) as db:
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            db.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        if schema.is_busy(error):
            raise CannotRun(f"{database} is in use, so nothing was changed: stop the bot first.") from None
        if schema.is_ambient(error):  # Mere damage passes, because that is what one restores over.
            raise


def _take_over_permissions(incoming: Path, database: Path) -> None:
    """Let the bot write the file, even if root restored it or the backup was read-only."""
    with suppress(OSError):  # Not every file system has permissions, and only root can give a file away.
        model = database if database.exists() else incoming
        incoming.chmod(stat.S_IMODE(model.stat().st_mode) | stat.S_IWUSR)
        if sys.platform != "win32":
            owned = (database if database.exists() else database.parent).stat()
            os.chown(incoming, owned.st_uid, owned.st_gid)


def _set_aside(database: Path) -> Path | None:
    stem = f"{database.name}.replaced-{time.strftime('%Y%m%d-%H%M%S')}"
    choices = (database.with_name(stem + (f"-{count}" if count else "")) for count in itertools.count())
    kept = next(path for path in choices if not path.exists())
    # A write-ahead log left behind would be replayed into the restored file.
    for suffix in ("", *schema.SIDE_FILES):
        if (file := database.with_name(database.name + suffix)).exists():
            file.replace(kept.with_name(kept.name + suffix))
    return kept if kept.exists() else None
