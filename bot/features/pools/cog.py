"""`/ap`: the commands that move a pool by hand, and their card."""

from discord.ext import commands

from bot.chat import entry_cards
from bot.chat import options as o
from bot.chat.base import Interaction
from bot.chat.card import Card
from bot.chat.entry_cards import FaceEmoji
from bot.chat.options import Amount, Ap, command, options, translatable
from bot.chat.responder import Responder
from bot.core.entry import EntryView
from bot.features.pools import rules as pools
from bot.features.pools.rules import PoolEvent
from mechanics.messages import _


class PoolCog(commands.GroupCog, name="ap", description=translatable(_("Action Points"))):
    @command(_("Set a pool"), name="set")
    @options(amount=_("The AP left now"), max=_("The pool's size"), character=o.characters(pools.settable))
    async def set_(
        self, interaction: Interaction, amount: Ap, max: Ap | None = None, character: str | None = None
    ) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(pools.set_pool, amount, max, character))

    @command(_("Spend AP"))
    @options(amount=_("How many"), character=o.character(pools.with_ap))
    async def spend(self, interaction: Interaction, amount: Amount, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(pools.spend, amount, character))

    @command(_("Gain AP, up to the maximum"))
    @options(amount=_("How many"), character=o.characters(pools.raisable))
    async def gain(self, interaction: Interaction, amount: Amount, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(pools.gain, amount, character))


@entry_cards.draw.register
def _card(event: PoolEvent, view: EntryView, faces: FaceEmoji) -> Card:
    return entry_cards.change_card(view, event.lines(view))


COGS = [PoolCog]
