"""The one retry loop, for Discord and for the database."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

T = TypeVar("T")


async def retried(
    attempt: Callable[[], Awaitable[T]], pause_after: Callable[[Exception, int], float | None]
) -> T:
    """Try until it works. `pause_after` takes an error and the earlier tries, and returns None to give up."""
    tries = 0
    while True:
        try:
            return await attempt()
        except Exception as error:
            if (pause := pause_after(error, tries)) is None:
                raise
        await asyncio.sleep(pause)
        tries += 1
