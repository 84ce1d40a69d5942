"""`/char stance`: a standing answer to attacks."""

from discord.ext import commands

from bot.chat import options as o
from bot.chat.base import Interaction
from bot.chat.options import Option, command, options
from bot.chat.responder import Responder
from bot.features.attacks import cards as attack_cards
from bot.features.attacks import rules as attacks
from mechanics.messages import _


class StanceCog(commands.GroupCog, name="char"):
    @command(_("Set a standing answer to attacks, so that nobody waits for it"))
    @options(evade=Option(_("ask, never, safest, or a number of dice"), attacks.stances))
    @options(character=o.ACTORS)
    async def stance(self, interaction: Interaction, evade: str, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            change, *answered = await reply.write(attacks.set_stance, evade, character)
            await reply.show(change)
            await reply.update_others(answered)
            await attack_cards.answer_the_rest(reply, [each.character for each in change.entry.changes])


COGS = [StanceCog]
