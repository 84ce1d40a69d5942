"""How long a request may stay silent. discord.py would wait five minutes on a dead connection."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from contextvars import ContextVar

import aiohttp

SECONDS = 15.0
_SLOWEST_LINE = 50_000  # bytes a second

_limit: ContextVar[tuple[asyncio.Timeout, float] | None] = ContextVar("limit", default=None)


@contextlib.asynccontextmanager
async def for_request(size: int = 0) -> AsyncIterator[None]:
    """`size` is the bytes of file sent or fetched. Running out raises TimeoutError, an OSError."""
    async with asyncio.timeout(seconds := SECONDS + size / _SLOWEST_LINE) as limit:
        token = _limit.set((limit, seconds))
        try:
            yield
        finally:
            _limit.reset(token)


def sparing_rate_limits() -> aiohttp.TraceConfig:
    """Return the hooks that stop a request's clock while discord.py waits out a 429.

    For a global 429, discord.py holds back every other request until that wait ends. If the wait were
    cancelled, they would be held back for good.
    """

    async def stop_clock(_: object, __: object, ended: aiohttp.TraceRequestEndParams) -> None:
        if ended.response.status == 429 and (running := _limit.get()):
            running[0].reschedule(None)

    async def restart_clock(*_: object) -> None:
        if (running := _limit.get()) and running[0].when() is None:
            running[0].reschedule(asyncio.get_running_loop().time() + running[1])

    hooks = aiohttp.TraceConfig()
    hooks.on_request_end.append(stop_clock)
    hooks.on_request_start.append(restart_clock)
    return hooks
