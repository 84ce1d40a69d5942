"""`/ap`: the commands that move a pool by hand, and their card."""

from discord import app_commands
from discord.ext import commands

from bot.chat import entry_cards
from bot.chat import options as o
from bot.chat.base import Interaction
from bot.chat.card import Card
from bot.chat.entry_cards import Faces
from bot.chat.options import Amount, Ap, options
from bot.chat.responder import Responder
from bot.core.entry import EntryView
from bot.features.pools import rules as pools
from bot.features.pools.rules import PoolEvent


class PoolCog(commands.GroupCog, name="ap", description="Action Points"):
    @app_commands.command(name="set", description="Set a pool")
    @options(amount="The AP left now", max="The pool's size", character=o.characters(pools.settable))
    async def set_(
        self, interaction: Interaction, amount: Ap, max: Ap | None = None, character: str | None = None
    ) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(pools.set_pool, amount, max, character))

    @app_commands.command(description="Spend AP")
    @options(amount="How many", character=o.character(pools.with_ap))
    async def spend(self, interaction: Interaction, amount: Amount, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(pools.spend, amount, character))

    @app_commands.command(description="Gain AP, up to the maximum")
    @options(amount="How many", character=o.characters(pools.raisable))
    async def gain(self, interaction: Interaction, amount: Amount, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(pools.gain, amount, character))


@entry_cards.draw.register
def _card(event: PoolEvent, view: EntryView, faces: Faces) -> Card:
    return entry_cards.change_card(view, event.lines(view))


COGS = [PoolCog]
