"""Standard input and output, in whatever encoding the shell chose."""

import asyncio
import codecs
import contextlib
import io
import itertools
import sys
import threading
from collections.abc import AsyncIterator, Iterator

from bot.decoding import encoding_of

_STAND_INS = dict(zip("−–·↑↓×■□“”’│╭╰─", '--|^vx#.""\'|++-', strict=True)) | {
    "→": "->",
    "…": "...",
    "≥": ">=",
    "≤": "<=",
    "★": "*",
    "✓": "*",
    "▾": "v",
}
_READ_AHEAD = 2**20  # bytes
# Joining scripts leaves byte-order marks inside, and PowerShell's >> puts a zero after each letter.
_UNSEEN = dict.fromkeys(map(ord, "\ufeff\0"))
_PATIENCE = 2.0  # seconds
_WAITING = """\
Standard input is not a terminal, so the practice table waits for lines from it, like /hilo trait:3 or help.
For the table in a browser, end the input or run this in a terminal."""


def forgive_output() -> None:
    """Have the console write a plain sign in place of one that it cannot show."""

    def stand_in(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return "".join(_STAND_INS.get(sign, "?") for sign in error.object[error.start : error.end]), error.end

    codecs.register_error("clatter-stand-in", stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="clatter-stand-in", line_buffering=True)


async def piped_lines() -> AsyncIterator[str] | None:
    """Return the lines as they arrive, or None if the input ends with nothing in it."""
    lines = _arriving_lines()
    reminder = asyncio.get_running_loop().call_later(_PATIENCE, lambda: print(_WAITING, file=sys.stderr))
    try:
        first = await anext(lines, None)
    finally:
        reminder.cancel()

    async def from_the_first(first: str) -> AsyncIterator[str]:
        yield first
        async for line in lines:
            yield line

    return None if first is None else from_the_first(first)


def decoded_lines(pipe: io.RawIOBase) -> Iterator[str]:
    """Yield each line, in the encoding of what has arrived first. Empty lines stay, as they answer forms."""
    buffered = io.BufferedReader(pipe, _READ_AHEAD)
    with io.TextIOWrapper(buffered, encoding_of(buffered.peek()), "replace") as lines:
        for line in lines:
            yield line.removesuffix("\n").translate(_UNSEEN)


async def _arriving_lines() -> AsyncIterator[str]:
    """Yield the lines that a daemon thread reads, so that a silent pipe cannot hold up the exit."""
    loop = asyncio.get_running_loop()
    arrived: asyncio.Queue[str | None] = asyncio.Queue()

    def read() -> None:
        with contextlib.suppress(RuntimeError):  # The loop may have closed.
            for line in itertools.chain(_input_lines(), [None]):
                loop.call_soon_threadsafe(arrived.put_nowait, line)

    threading.Thread(target=read, daemon=True).start()
    while (line := await arrived.get()) is not None:
        yield line


def _input_lines() -> Iterator[str]:
    # Python cannot exit cleanly while a thread waits on sys.stdin itself, so the pipe is opened again.
    with contextlib.suppress(OSError):
        if sys.stdin:
            yield from decoded_lines(io.FileIO(sys.stdin.fileno(), closefd=False))
