"""Starting the practice table, on a database that no real bot plays on, and leaving nothing behind."""

import asyncio
import contextlib
import logging
import os
import signal
import sys
import tempfile
from collections.abc import Coroutine, Iterator
from pathlib import Path
from typing import Any

from bot import config, host
from bot.core import schema
from bot.host import CannotRun
from bot.practice import browser, simulator, streams
from bot.practice.screen import Screen
from bot.practice.table import open_table
from bot.practice.terminal import Terminal, prompt

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_ANOTHER = "give the practice table a file of its own, as in clatter try practice.db."


class Log(logging.Handler):
    """A handler that prints each warning or error on one line, and remembers whether there was an error."""

    failed = False

    def emit(self, record: logging.LogRecord) -> None:
        self.failed |= record.levelno >= logging.ERROR
        cause = f": {record.exc_info[1]!r}" if record.exc_info else ""
        with contextlib.suppress(OSError):
            print(f"! {record.getMessage()}{cause}", file=sys.stderr)


def run(database: Path | None, terminal: bool, language: str | None) -> int:
    """Play until stopped. Return 1 if a piped line could not be run or made the bot fail, and otherwise 0."""
    streams.forgive_output()
    log = Log(logging.WARNING)
    logging.getLogger().addHandler(log)
    try:
        return asyncio.run(_until_stopped(_play(database, terminal, language, log)))
    except BrokenPipeError:
        # Whoever read the output has gone, and Python would complain as it flushes the rest.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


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


async def _play(kept: Path | None, in_terminal: bool, language: str | None, log: Log) -> int:
    at_keyboard = bool(sys.stdin and sys.stdin.isatty())
    piped = None if at_keyboard else await streams.piped_lines()
    if not (at_keyboard or piped):
        if in_terminal:
            raise CannotRun("There is no terminal to type in, and nothing was piped. Leave out --terminal.")
        print("There is no terminal to type in, and nothing was piped, so the table opens as a web page.")
    in_browser = not (piped or in_terminal)
    if in_browser:
        print("Laying the table…")
    with practice_database(kept) as database:
        async with open_table(database, in_browser, language) as table:
            if in_browser:
                await browser.play(table)
                return 0
            files = database.with_name(f"{database.name}.files") if kept else None
            terminal = Terminal(table, Screen(table, files, _shows_styles()))
            terminal.screen.skip_news()
            await (terminal.play_piped(piped) if piped else prompt(terminal))
            return int(piped is not None and (terminal.mistakes > 0 or log.failed))


def _shows_styles() -> bool:
    understood = "WT_SESSION" in os.environ if os.name == "nt" else os.environ.get("TERM", "dumb") != "dumb"
    return understood and sys.stdout.isatty() and not os.environ.get("NO_COLOR")


async def _until_stopped(play: Coroutine[Any, Any, int]) -> int:
    playing = asyncio.create_task(play)

    def stop() -> None:
        if not playing.cancelling():  # A second signal must not cut the clearing up short.
            playing.cancel()

    host.call_on_signals(_STOP_SIGNALS, stop)
    await asyncio.wait([playing])
    return 0 if playing.cancelled() else playing.result()


def _configured_paths() -> Iterator[Path]:
    """Yield what DATABASE_PATH says in the environment and in .env, even if other settings are broken."""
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
    # The file may not exist yet, and the disk may ignore case.
    typed, configured = (os.path.realpath(each).casefold() for each in (path, own))
    return typed in (configured + suffix for suffix in ("", *schema.SIDE_FILES))


def _used_on_discord(path: Path) -> bool:
    with contextlib.closing(schema.inspect(path)) as db:
        query = "SELECT 1 FROM registrations WHERE application_id != ?"
        return bool(schema.version(db, path) and db.execute(query, (simulator.application_id(),)).fetchone())
