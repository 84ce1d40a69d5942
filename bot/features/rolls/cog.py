"""`/hilo`, `/wota`, `/roll` and `/reveal`: making a roll, and posting one that was kept from the table."""

from discord.ext import commands

from bot.chat import options as o
from bot.chat.base import Interaction
from bot.chat.options import Option, command, options
from bot.chat.responder import Responder
from bot.core import suggestions
from bot.features.contests import rules as contests
from bot.features.dice import cog as dice_cog
from bot.features.dice.cog import DiceCount
from bot.features.dice.events import Effect
from bot.features.dice.throwing import Request
from bot.features.rolls import rules as rolls
from mechanics import hilo, wota
from mechanics.games import Line
from mechanics.messages import _


class RollCog(commands.Cog):
    @command(_("Roll Hilo: two exploding d6 plus a trait"))
    @options(trait=dice_cog.TRAIT, character=o.ACTORS, label=dice_cog.LABEL, secret=dice_cog.SECRET_ROLL)
    @options(against=Option(_("Who may oppose it with a roll of their own"), dice_cog.targets, ["character"]))
    @options(blind=dice_cog.BLIND)
    async def hilo(
        self,
        interaction: Interaction,
        trait: str,
        character: str | None = None,
        label: str | None = None,
        secret: bool = False,
        against: str | None = None,
        blind: bool = False,
    ) -> None:
        async with Responder(interaction, private=secret) as reply:
            request = Request(character, label, secret, against, blind=blind)
            if against is None:
                await reply.show(await reply.write(rolls.roll, Line(hilo.GAME, hilo.Options(trait)), request))
            else:
                await reply.show(await reply.write(contests.challenge, trait, request))

    @command(_("Take a WotA action, and pay its Duration in AP"))
    @options(art=dice_cog.ART, rhythm=dice_cog.RHYTHM, evade=dice_cog.EVADE, target=dice_cog.TARGET)
    @options(character=o.characters(suggestions.able), label=dice_cog.LABEL, secret=dice_cog.SECRET_ROLL)
    @options(effect=dice_cog.EFFECT)
    async def wota(
        self,
        interaction: Interaction,
        art: str,
        rhythm: DiceCount,
        evade: DiceCount | None = None,
        target: str | None = None,
        character: str | None = None,
        label: str | None = None,
        secret: bool = False,
        effect: Effect = "damage",
    ) -> None:
        async with Responder(interaction, private=secret) as reply:
            line = Line(wota.GAME, wota.Options(art, rhythm))
            request = Request(character, label, secret, target, evade, effect)
            await reply.show(await reply.write(rolls.roll, line, request))

    @command(_("Roll any dice, a short form of either game, or a saved roll"))
    @options(
        dice=dice_cog.dice_option(_("Like 4d6kh3+2, hilo Daring+1, wota Fighting 3, or a saved roll's name"))
    )
    @options(target=dice_cog.TARGET, evade=dice_cog.EVADE, character=o.ACTORS, label=dice_cog.LABEL)
    @options(secret=dice_cog.SECRET_ROLL, blind=dice_cog.BLIND)
    async def roll(
        self,
        interaction: Interaction,
        dice: str,
        target: str | None = None,
        evade: DiceCount | None = None,
        character: str | None = None,
        label: str | None = None,
        secret: bool = False,
        blind: bool = False,
    ) -> None:
        async with Responder(interaction, private=secret) as reply:
            request = Request(character, label, secret, target, evade, blind=blind)
            await reply.show(await reply.write(rolls.roll_typed, dice, request))

    @command(_("Post a secret or blind roll"))
    @options(entry=o.entry(rolls.revealable, _("Its number, if not your latest")))
    async def reveal(self, interaction: Interaction, entry: str | None = None) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(rolls.reveal, o.entry_number(entry)))


COGS = [RollCog]
