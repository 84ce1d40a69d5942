"""One person's share of the worker, and one table's."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from mechanics.errors import Refusal

PER_MINUTE = 30
AT_ONCE = 3


class Throttle:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, Hashable]] = deque()  # (when, whose share), for the last minute
        self._running = Counter[Hashable]()
        self._queues = WeakValueDictionary[Hashable, asyncio.Lock]()

    def queue(self, *key: Hashable) -> asyncio.Lock:
        """Held by a table around a job, so that it has one place in a lane however much it asks for."""
        return self._queues.setdefault(key, asyncio.Lock())

    @contextmanager
    def turn(self, *key: Hashable) -> Iterator[None]:
        """Take a turn from one share, or refuse. Each key is counted apart from the others."""
        now = time.monotonic()
        while self._recent and self._recent[0][0] <= now - 60:
            self._recent.popleft()
        if self._running[key] >= AT_ONCE or sum(each == key for _, each in self._recent) >= PER_MINUTE:
            raise Refusal(
                f"Please slow down: large odds, recaps and files are limited to {PER_MINUTE} a minute "
                f"and {AT_ONCE} at once for each person. Rolls are never limited."
            )
        self._recent.append((now, key))
        self._running[key] += 1
        try:
            yield
        finally:
            self._running -= Counter([key])
