"""Running the bot, and the host's other commands. This file holds the ways of ending that they share."""

import asyncio
import signal
from collections.abc import Callable, Iterable
from pathlib import Path

# These exit codes are from sysexits.h. A service manager should restart after the first alone.
TRY_AGAIN = 75
NEEDS_A_PERSON = 78


class CannotRun(Exception):
    """A reason to stop, as one plain sentence that tells the host what to do."""

    def __init__(self, sentence: str, exit_code: int = NEEDS_A_PERSON) -> None:
        super().__init__(sentence)
        self.exit_code = exit_code


def require_database(path: Path) -> None:
    if not path.is_file():
        raise CannotRun(f"There is no database at {path}: run this where the bot runs, or set DATABASE_PATH.")


def call_on_signals(numbers: Iterable[int], callback: Callable[[], object]) -> None:
    loop = asyncio.get_running_loop()
    for number in numbers:
        try:
            loop.add_signal_handler(number, callback)
        except NotImplementedError:  # Windows has no such handlers.
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(callback))
