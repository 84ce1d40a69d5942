"""Running the bot, and the host's other commands. They share these ways of ending."""

import asyncio
import signal
from collections.abc import Callable, Iterable

# These exit codes are from sysexits.h. A service manager should restart after the first alone.
TRY_AGAIN = 75
NEEDS_A_PERSON = 78


class CannotRun(Exception):
    """One plain sentence on what to do."""

    def __init__(self, sentence: str, exit_code: int = NEEDS_A_PERSON) -> None:
        super().__init__(sentence)
        self.exit_code = exit_code


def call_on_signals(numbers: Iterable[int], callback: Callable[[], object]) -> None:
    loop = asyncio.get_running_loop()
    for number in numbers:
        try:
            loop.add_signal_handler(number, callback)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(callback))
