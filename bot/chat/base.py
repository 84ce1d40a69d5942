"""The bot's state that every command shares, and the limits on each person's heavy work."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

import discord
from discord.ext import commands

from bot.chat.card import Card
from bot.chat.entry_cards import FaceEmoji
from bot.chat.maintenance import Maintenance
from bot.chat.upkeep import Upkeep
from bot.core import receipts
from bot.core.database import Database
from bot.core.transaction import Transaction
from bot.worker.queues import Worker
from mechanics.dice import RollDie
from mechanics.errors import Refusal
from mechanics.messages import _

PER_MINUTE = 30
AT_ONCE = 3


class Throttle:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, Hashable]] = deque()  # the time and key of the last minute's turns
        self._running = Counter[Hashable]()
        self._queues = WeakValueDictionary[Hashable, asyncio.Lock]()

    def queue(self, *key: Hashable) -> asyncio.Lock:
        """Return a lock to hold round a job, so that a table has one place in a lane however much it asks."""
        return self._queues.setdefault(key, asyncio.Lock())

    @contextmanager
    def turn(self, *key: Hashable) -> Iterator[None]:
        """Take a turn from one share, or refuse. Each key is counted apart from the others."""
        now = time.monotonic()
        while self._recent and self._recent[0][0] <= now - 60:
            self._recent.popleft()
        if self._running[key] >= AT_ONCE or sum(each == key for _, each in self._recent) >= PER_MINUTE:
            raise Refusal(
                _(
                    "Please slow down: large odds, recaps and files are limited to {per_minute} a "
                    "minute and {at_once} at once for each person. Rolls are never limited.",
                    per_minute=PER_MINUTE,
                    at_once=AT_ONCE,
                )
            )
        self._recent.append((now, key))
        self._running[key] += 1
        try:
            yield
        finally:
            self._running -= Counter([key])


class BaseBot(commands.AutoShardedBot):
    def __init__(
        self,
        db: Database,
        roll_die: RollDie,
        board_interval: float,
        quota: int,
        draw_board: Callable[[Transaction], Card],
        **options: Any,
    ) -> None:
        super().__init__(commands.when_mentioned, help_command=None, **options)
        self.db = db
        self.roll_die = roll_die
        self.quota = quota
        self.worker = Worker()
        self.throttle = Throttle()
        self.upkeep = Upkeep(self, db, board_interval, lambda: self.faces, draw_board)
        self.maintenance = Maintenance(db, self.upkeep)
        self.faces: FaceEmoji = {}
        self.in_flight: set[asyncio.Task[Any]] = set()
        self.command_ids: dict[str, str] = {}  # The ids are known, by name, once the commands are registered.
        self.closing = False
        self.awaiting_edit: dict[int, object] = {}  # A press on one of these messages calls its edit off.
        self.recent = receipts.Recent()


Interaction = discord.Interaction[BaseBot]
