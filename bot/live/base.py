"""What every command shares."""

import asyncio
from collections import OrderedDict
from typing import Any

import discord
from discord.ext import commands

from bot import jobs
from bot.live.maintenance import Maintenance
from bot.live.throttle import Throttle
from bot.live.upkeep import Upkeep
from bot.play.panel import Race
from bot.store.database import Database
from bot.ui.games.drawing import Faces
from bot.worker import Worker
from mechanics.dice import RollDie

_REMEMBERED_INTERACTIONS = 4096


class BaseBot(commands.AutoShardedBot):
    def __init__(
        self, db: Database, roll_die: RollDie, board_interval: float, quota: int, **options: Any
    ) -> None:
        super().__init__(commands.when_mentioned, help_command=None, **options)
        self.db = db
        self.roll_die = roll_die
        self.quota = quota
        self.worker = Worker()
        self.throttle = Throttle()
        self.upkeep = Upkeep(self, db, board_interval, lambda: self.faces)
        self.maintenance = Maintenance(db, self.upkeep)
        self.faces: Faces = {}
        self.in_flight: set[asyncio.Task[Any]] = set()
        self.command_ids: dict[str, str] = {}  # by name, once they are registered
        self.closing = False
        self.awaiting_edit: dict[int, object] = {}  # by message; a press on one calls its edit off
        self._seen: OrderedDict[int, None] = OrderedDict()

    def known_rhythm(self, race: Race) -> int | None:
        return self.worker.known(jobs.recommended, *race)

    async def best_rhythm(self, race: Race) -> int:
        return await self.worker.run(jobs.recommended, *race)

    def first_sight(self, interaction: discord.Interaction[Any]) -> bool:
        """False for a repeated event. Receipts in the database catch those that this has forgotten."""
        if interaction.id in self._seen:
            return False
        self._seen[interaction.id] = None
        if len(self._seen) > _REMEMBERED_INTERACTIONS:
            self._seen.popitem(last=False)
        return True


Interaction = discord.Interaction[BaseBot]
