"""The bot: what it does at start, and how it stops."""

import asyncio
import logging
from collections.abc import Collection, Coroutine
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot import features
from bot.chat import gateway, registration, upkeep
from bot.chat.actions import PressCog
from bot.chat.base import BaseBot, Interaction
from bot.config import Settings
from bot.core.database import Database
from bot.features.board.cog import live_board
from bot.features.dice import cards as dice_cards
from bot.features.welcome import cards as welcome_cards
from mechanics import dice
from mechanics.errors import Refusal
from mechanics.messages import _

log = logging.getLogger(__name__)

# These are the seconds for each stage of stopping. Together they let the process end within five.
_TO_FINISH = 2.0
_TO_SAY_SO = 1.0
_FOR_STRAGGLERS = 0.25

# Importing a feature's cards is what registers them and their buttons.
features.modules("cards")
COGS: list[type[commands.Cog]] = [
    PressCog,
    *(cog for module in features.modules("cog") for cog in module.COGS),
]


class _Tree(app_commands.CommandTree[BaseBot]):
    async def interaction_check(self, interaction: Interaction, /) -> bool:
        if is_new := self.client.recent.is_new(interaction.id):
            gateway.watch(interaction)
        return is_new

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        cause: Exception = error
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            cause = Refusal(_("Your Discord has an old list of my commands. Restart it, and try again."))
        elif isinstance(error, app_commands.TransformerError):
            cause = Refusal(_("I could not read one of those options. Pick it from Discord's list."))
        await gateway.answer_failure(interaction, cause)


class Clatter(BaseBot):
    def __init__(
        self,
        settings: Settings,
        roll_die: dice.RollDie = dice.roll_die,
        dice_faces: bool = True,
        board_interval: float = upkeep.INTERVAL,
        **options: Any,
    ) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # Clatter uses no voice.
        super().__init__(
            Database(settings.database_path),
            roll_die,
            board_interval,
            settings.quota,
            live_board,
            intents=discord.Intents(guilds=True),  # This intent tells us a thread's parent.
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            tree_cls=_Tree,
            shard_count=settings.shard_count,
            shard_ids=settings.shard_ids and list(settings.shard_ids),
            **options,
        )
        gateway.guard(self)
        self._settings = settings
        self._dice_faces = dice_faces
        self._newly_registered = False
        self._background: list[asyncio.Task[None]] = []
        self._stopping: asyncio.Task[None] | None = None

    async def add_cogs(self) -> None:
        """Add every feature's commands. A feature may add subcommands to an earlier feature's group."""
        for make in COGS:
            cog = make()
            begun = cog.app_command and self.tree.get_command(cog.app_command.name)
            if cog.app_command and isinstance(begun, app_commands.Group):
                for command in cog.app_command.commands:
                    begun.add_command(command)
            else:
                await self.add_cog(cog)

    async def setup_hook(self) -> None:
        assert self.application
        await self.db.open()
        await self.add_cogs()
        for purpose, link in registration.invite_links(self.application).items():
            log.info("%s: %s", purpose, link)
        self._newly_registered = await registration.register(self, self._settings.guild_id)
        self._in_background(self.upkeep.catch_up())
        self._in_background(self.maintenance.resume(str(self.shard_ids)))
        if self._dice_faces:
            self._in_background(dice_cards.install_faces(self))

    async def on_ready(self) -> None:
        log.info("Ready, as %s in %d servers", self.user, len(self.guilds))
        if self._newly_registered:
            self._newly_registered = False
            self._in_background(registration.withdraw_strays(self, self._settings.guild_id))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await welcome_cards.greet(self, guild)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self.upkeep.reopened(*(thread.id for thread in guild.threads))  # Discord lists only open threads.

    async def on_raw_thread_update(self, update: discord.RawThreadUpdateEvent) -> None:
        if not update.data["thread_metadata"]["archived"]:
            self.upkeep.reopened(update.thread_id)

    async def close(self) -> None:
        self._stopping = self._stopping or asyncio.create_task(self._stop())
        await asyncio.shield(self._stopping)

    async def _stop(self) -> None:
        """Let commands in flight finish. One that waits on a lock or a chart is cut short, and says so."""
        self.closing = True
        if self.is_ready():
            log.info("Stopping")
        try:
            await _wait(self.in_flight, _TO_FINISH)
            self.db.stop_waiting_for_locks()
            self.maintenance.stop()
            await self.worker.close()
            hanging_up = [asyncio.create_task(shard.disconnect()) for shard in self.shards.values()]
            await _wait([*hanging_up, *self.in_flight], _TO_SAY_SO)
            await _wait(self.in_flight, _FOR_STRAGGLERS)  # Some commands arrived as the shards hung up.
            leftovers = [*hanging_up, *self.in_flight, *self._background]
            for task in leftovers:
                task.cancel()
            await _wait(leftovers, _FOR_STRAGGLERS)
            await self.upkeep.close()
            await super().close()
        finally:
            await self.db.close()  # An open connection's thread would keep the process alive.

    def _in_background(self, job: Coroutine[Any, Any, None]) -> None:
        def report(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and task.exception():
                log.error("A background job failed", exc_info=task.exception())

        self._background.append(asyncio.create_task(job))
        self._background[-1].add_done_callback(report)


async def _wait(tasks: Collection[asyncio.Task[Any]], patience: float) -> None:
    if tasks:
        await asyncio.wait(tasks, timeout=patience)
