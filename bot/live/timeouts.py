"""How long a request may stay silent. discord.py would wait five minutes on a dead connection."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from contextvars import ContextVar
from typing import Any

import aiohttp
from aiohttp.connector import Connection

SECONDS = 15.0
_SLOWEST_LINE = 50_000  # bytes a second

_limit: ContextVar[tuple[asyncio.Timeout, float] | None] = ContextVar("limit", default=None)


@contextlib.asynccontextmanager
async def for_request(size: int = 0, start_within: float | None = None) -> AsyncIterator[None]:
    """`size` is the bytes of file sent or fetched. Running out raises TimeoutError, an OSError.

    A request of the bot's own may be given less time to get past the rate limits and start.
    """
    seconds = SECONDS + size / _SLOWEST_LINE
    async with asyncio.timeout(start_within or seconds) as limit:
        token = _limit.set((limit, seconds))
        try:
            yield
        finally:
            _limit.reset(token)


class Connector(aiohttp.TCPConnector):
    """Stops a request's clock while discord.py waits between an answer to the bot and its next try.

    After a global 429, discord.py holds back every other request until that wait ends. If the wait were
    cancelled, they would be held back for good. Answers to interactions carry no token and are not held.
    """

    async def connect(self, req: aiohttp.ClientRequest, *args: Any, **options: Any) -> Connection:
        if "Authorization" not in req.headers or not (running := _limit.get()):
            return await super().connect(req, *args, **options)
        limit, seconds = running

        def stop_clock() -> None:
            if not limit.expired():
                limit.reschedule(None)

        limit.reschedule(asyncio.get_running_loop().time() + seconds)
        connection = await super().connect(req, *args, **options)
        connection.add_callback(stop_clock)  # for when the answer has been read
        return connection
