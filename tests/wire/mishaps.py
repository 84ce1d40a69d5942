"""Things that go wrong with a request through no fault of the bot."""

import asyncio
import socket
import struct
from collections import defaultdict, deque

from aiohttp import web

from tests.wire import errors
from tests.wire.rest import ROUTE_KINDS, json_response


class Mishaps:
    def __init__(self):
        self._queues = defaultdict(deque)

    @property
    def pending(self):
        """How many injected mishaps no request has met yet."""
        return sum(map(len, self._queues.values()))

    def inject(self, kind, mishap, *, times=1, after=False):
        """Spoil the next requests of one of `rest.ROUTE_KINDS`: before they take effect, or `after`."""
        if kind not in ROUTE_KINDS:
            raise ValueError(f"{kind!r} is not one of {sorted(ROUTE_KINDS)}")
        self._queues[kind].extend([(mishap, after)] * times)

    def clear(self):
        self._queues.clear()

    async def apply(self, kind, request, handle):
        """Respond with `handle()`, unless a mishap is due. One that returns None lets the request go on."""
        if not self._queues[kind]:
            return handle()
        mishap, after = self._queues[kind].popleft()
        response = handle() if after else None
        if (spoiled := await mishap(request)) is not None:
            return spoiled
        return response if after else handle()


def rate_limit(retry_after=0.05, *, via=True, everywhere=False):
    """Without `Via` it looks like Cloudflare's ban, which discord.py does not retry."""
    body = {"message": "You are being rate limited.", "retry_after": retry_after, "global": everywhere}
    return _responding(429, body, {"Via": "1.1 google"} if via else None)


def server_error(status=500):
    return _responding(status, {"code": 0, "message": f"{status}: Server Error"})


def bad_request(code=50035):
    return _responding(400, {"code": code, "message": "400: Bad Request"})


def too_large():
    return _responding(413, {"code": 40005, "message": "Request entity too large"})


def forbidden():
    error = errors.ApiError(*errors.MISSING_ACCESS)
    return _responding(error.status, error.body)


def unknown_message():
    error = errors.ApiError(*errors.UNKNOWN_MESSAGE)
    return _responding(error.status, error.body)


def delay(seconds):
    return lambda request: asyncio.sleep(seconds)


def silence():
    """No answer, until the bot hangs up."""

    async def mishap(request):
        while request.transport and not request.transport.is_closing():
            await asyncio.sleep(0.05)
        return web.Response()

    return mishap


def reset():
    async def mishap(request):
        if transport := request.transport:
            # Lingering for no time makes the close a real TCP reset.
            no_linger = struct.pack("ii", 1, 0)
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, no_linger)
            transport.abort()
        return web.Response()

    return mishap


def _responding(status, body, headers=None):
    async def mishap(request):
        return json_response(body, status, headers)

    return mishap
