"""How a request to Discord can fail, its time limit, and downloading an attachment."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from contextvars import ContextVar
from fractions import Fraction
from typing import Any

import aiohttp
import discord
from aiohttp.connector import Connection

from mechanics import limits
from mechanics.errors import Refusal
from mechanics.messages import _, decimal

NETWORK_FAILURES = (aiohttp.ClientError, OSError)  # A timeout is an OSError.
FAILURES = (discord.HTTPException, *NETWORK_FAILURES)
ARCHIVED_OR_LOCKED = (50083, 160005)  # Discord's codes for a thread that takes nothing until it is reopened
SECONDS = 15.0
_SLOWEST_LINE = 50_000  # bytes a second
_limit: ContextVar[tuple[asyncio.Timeout, float] | None] = ContextVar("limit", default=None)


def is_refusal(error: Exception) -> bool:
    """Return whether Discord said no to the request itself, rather than being down or busy."""
    return isinstance(error, discord.HTTPException) and error.status < 500 and error.status != 429


@contextlib.asynccontextmanager
async def time_limit(size: int = 0, start_within: float | None = None) -> AsyncIterator[None]:
    """Raise TimeoutError if the block's request takes too long. `size` is the bytes of file that it moves.

    `start_within` gives a request of the bot's own less time to get past the rate limits and start.
    """
    seconds = SECONDS + size / _SLOWEST_LINE
    async with asyncio.timeout(start_within or seconds) as limit:
        token = _limit.set((limit, seconds))
        try:
            yield
        finally:
            _limit.reset(token)


class Connector(aiohttp.TCPConnector):
    """A connector that stops a request's clock while discord.py waits to try it again.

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
        connection.add_callback(stop_clock)  # It is called once the answer has been read.
        return connection


async def download(file: discord.Attachment) -> bytes:
    if file.size > limits.UPLOAD_BYTES:
        raise Refusal(
            _(
                "That file has {size} MiB, and the limit is {limit} MiB.",
                size=decimal(Fraction(file.size, 2**20), 1),
                limit=limits.UPLOAD_BYTES >> 20,
            )
        )
    try:
        async with time_limit(file.size):
            return await file.read()
    except FAILURES:
        raise Refusal(
            _("I could not fetch that file from Discord, so nothing was imported. Send it again.")
        ) from None
