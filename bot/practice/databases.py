"""Choosing the practice database, which is never the one that a real bot plays on."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bot import config
from bot.core import schema
from bot.host import CannotRun
from bot.practice import simulator

_ANOTHER = "give the practice table a file of its own, as in clatter try practice.db."


@contextlib.contextmanager
def practice_database(kept: Path | None) -> Iterator[Path]:
    if kept is None:
        with tempfile.TemporaryDirectory(prefix="clatter-try-", ignore_cleanup_errors=True) as folder:
            yield Path(folder, "practice.db")
        return
    path = Path(os.path.expanduser(kept))  # noqa: PTH111 - Path.expanduser raises for an unknown ~name
    if any(_same_database(path, own) for own in _configured_paths()):
        raise CannotRun(f"{path} is the bot's own database: {_ANOTHER}")
    with schema.explained(path):
        if path.is_dir() or not path.parent.is_dir():
            raise CannotRun(f"{path} is not a file in a folder that exists: {_ANOTHER}")
        if path.exists() and _used_on_discord(path):
            raise CannotRun(f"{path} has been used by a bot on Discord: {_ANOTHER}")
    schema.prepare(path)
    yield path


def _configured_paths() -> Iterator[Path]:
    """What DATABASE_PATH says in the environment and in .env, even if other settings are broken."""
    spellings = [os.environ.get("DATABASE_PATH", "")]
    with contextlib.suppress(config.SettingsError):
        spellings.append(config.read_file(Path(".env"), skip_bad_lines=True).get("DATABASE_PATH", ""))
    for spelling in [*filter(None, spellings)] or [""]:
        with contextlib.suppress(config.SettingsError):
            yield config.load({"DATABASE_PATH": spelling}, env_file=Path()).database_path


def _same_database(path: Path, own: Path) -> bool:
    with contextlib.suppress(OSError):
        if path.samefile(own):
            return True
    # It may not exist yet, and the disk may ignore case.
    typed, configured = (os.path.realpath(each).casefold() for each in (path, own))
    return typed in (configured + suffix for suffix in ("", "-wal", "-shm", "-journal"))


def _used_on_discord(path: Path) -> bool:
    with contextlib.closing(schema.connect(path, mode="ro")) as db:
        query = "SELECT 1 FROM registrations WHERE application_id != ?"
        return bool(schema.version(db, path) and db.execute(query, (simulator.application_id(),)).fetchone())
