"""`/turn` and `/ap refresh`: finishing a turn, beginning the next, and the order of play."""

from discord.app_commands import Range
from discord.ext import commands

from bot.chat import options as o
from bot.chat.base import Interaction
from bot.chat.options import Option, command, options, translatable
from bot.chat.responder import Responder
from bot.core import suggestions
from bot.features.dice import cog as dice_cog
from bot.features.pools import rules as pools
from bot.features.turns import ordering
from bot.features.turns import rules as turns
from bot.features.turns.cards import new_turn_card
from mechanics import limits
from mechanics.messages import _


class TurnCog(commands.GroupCog, name="turn", description=translatable(_("Whose move it is"))):
    @command(_("Finish your turn"))
    @options(character=o.ACTORS)
    async def done(self, interaction: Interaction, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(turns.finish, character))

    @command(_("GM: set an order of play"))
    @options(
        by=Option(
            _("An attribute, dice like d20+Wits, or names like Kenji, all goblins, Sable"),
            dice_cog.table_attributes,
        )
    )
    @options(together=_("One roll for each group"))
    async def order(self, interaction: Interaction, by: str, together: bool = False) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(ordering.set_order, by, together))

    @command(_("GM: put somebody into the order of play"))
    @options(character=o.characters(suggestions.anyone, _("Who; or several: Goblin *, or Kenji, Sable")))
    @options(score=_("A score rolled at the table; if left out, I use the order's own roll"))
    async def place(
        self,
        interaction: Interaction,
        character: str,
        score: Range[int, -limits.ATTRIBUTE, limits.ATTRIBUTE] | None = None,
    ) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(ordering.place, character, score))

    @command(_("GM: end the order of play, so that anyone may act"))
    async def free(self, interaction: Interaction) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(ordering.free))


class RefreshCog(commands.GroupCog, name="ap"):
    @command(_("Begin the next turn for everyone, or refill one pool"))
    @options(character=o.character(pools.refillable, _("Refill only this character")))
    async def refresh(self, interaction: Interaction, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            if character is None:
                await reply.send(new_turn_card(await reply.write(turns.next_turn)))
            else:
                await reply.show(await reply.write(pools.refill, character))


COGS = [TurnCog, RefreshCog]
