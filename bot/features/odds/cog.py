"""`/odds` and `/luck`"""

from discord import app_commands
from discord.ext import commands

from bot.chat import options as o
from bot.chat.base import Interaction
from bot.chat.options import Ap, Option, options
from bot.chat.responder import Responder
from bot.core import suggestions
from bot.features.dice import cog as dice_cog
from bot.features.dice.cog import DiceCount
from bot.features.history import cog as history_cog
from bot.features.odds import answers, luck
from bot.features.odds import cards as odds_cards
from bot.features.odds import rules as odds
from bot.features.sessions import cog as session_cog
from mechanics import advice, hilo
from mechanics.ap import KoRule, OverspendRule

_KO = "Try this K.O. rule, without setting it for the table"
_OVERSPEND = "Try this overspend rule, without setting it for the table"


def _side(description: str) -> Option:
    return Option(
        description, lambda tx, typed: suggestions.characters_and_groups(tx, typed, suggestions.anyone)
    )


class OddsCog(commands.GroupCog, name="odds", description="Chances, before anyone rolls"):
    @app_commands.command(description="The chance of each Hilo band, or of beating another trait")
    @options(trait=dice_cog.TRAIT, versus="The other side's trait", character=o.ACTOR, secret=dice_cog.SECRET)
    async def hilo(
        self,
        interaction: Interaction,
        trait: str = str(hilo.AVERAGE_TRAIT),
        versus: str | None = None,
        character: str | None = None,
        secret: bool = False,
    ) -> None:
        async with Responder(interaction, private=secret) as reply:
            await _answer(reply, await reply.read(odds.hilo_question, trait, versus, character), secret)

    @app_commands.command(description="The best WotA split, or the chances of one split")
    @options(
        art=dice_cog.ART,
        rhythm="The split to look at; leave it out to be told the best",
        evade=dice_cog.EVADE,
    )
    @options(target=o.character(suggestions.anyone, "Against whom: brings in their AP and their Evade"))
    @options(ap="The attacker's AP, if not your character's", target_ap="The target's AP")
    @options(ko=_KO, overspend=_OVERSPEND, character=o.ACTOR, secret=dice_cog.SECRET)
    async def wota(
        self,
        interaction: Interaction,
        art: str,
        rhythm: DiceCount | None = None,
        evade: DiceCount | None = None,
        target: str | None = None,
        ap: Ap | None = None,
        target_ap: Ap | None = None,
        ko: KoRule | None = None,
        overspend: OverspendRule | None = None,
        character: str | None = None,
        secret: bool = False,
    ) -> None:
        async with Responder(interaction, private=secret) as reply:
            tried = odds.Tried(ko, overspend)
            typed = odds.WotaOptions(art, rhythm, evade, target, ap, target_ap, character, tried)
            await _answer(reply, await reply.read(odds.wota_question, typed), secret)

    @app_commands.command(description="How many AP a character needs: actions a turn, and a K.O. in one hit")
    @options(
        art=dice_cog.ART, rhythm="The split that both sides use, if not the one with most Intensity per AP"
    )
    @options(ko=_KO, overspend=_OVERSPEND, character=o.ACTOR, secret=dice_cog.SECRET)
    async def ap(
        self,
        interaction: Interaction,
        art: str,
        rhythm: DiceCount | None = None,
        ko: KoRule | None = None,
        overspend: OverspendRule | None = None,
        character: str | None = None,
        secret: bool = False,
    ) -> None:
        async with Responder(interaction, private=secret) as reply:
            typed = odds.WotaOptions(art, rhythm, character=character, tried=odds.Tried(ko, overspend))
            asked = await reply.read(odds.wota_question, typed)
            dice, rules = asked.art.value, asked.matchup.rules
            rhythm = advice.by_intensity_per_ap(dice) if rhythm is None else rhythm
            question = odds_cards.PoolSizes(0, dice, rhythm, rules.ko, rules.overspend)
            await question.send(reply, secret or asked.private, answers.about_sums(asked.art))

    @app_commands.command(description="GM: how a fight is likely to end, by playing it out many times")
    @options(party=_side("Like Kenji, Sable; if left out, the players' characters"))
    @options(foes=_side("Like all goblins; if left out, the NPCs"), ko=_KO, overspend=_OVERSPEND)
    async def fight(
        self,
        interaction: Interaction,
        party: str | None = None,
        foes: str | None = None,
        ko: KoRule | None = None,
        overspend: OverspendRule | None = None,
    ) -> None:
        async with Responder(interaction, private=True) as reply:
            sides = await reply.read(odds.sides, party, foes, odds.Tried(ko, overspend))
            await odds_cards.FightOdds.of(sides).send(reply, True, answers.about_left_out(sides.left_out))

    @app_commands.command(description="The distribution of any dice, a test, or one roll against another")
    @options(dice=dice_cog.dice_option("Like 2d6+3, or a test like 4d6kh3>=15", ordinary_only=True))
    @options(
        versus=dice_cog.dice_option("A roll to beat", ordinary_only=True),
        character=o.ACTOR,
        secret=dice_cog.SECRET,
    )
    async def roll(
        self,
        interaction: Interaction,
        dice: str,
        versus: str | None = None,
        character: str | None = None,
        secret: bool = False,
    ) -> None:
        async with Responder(interaction, private=secret) as reply:
            await _answer(reply, await reply.read(odds.roll_question, dice, versus, character), secret)


class LuckCog(commands.Cog):
    @app_commands.command(description="Set real rolls beside what was to be expected")
    @options(character=history_cog.LOGGED, session=session_cog.SESSION)
    async def luck(
        self, interaction: Interaction, character: str | None = None, session: str | None = None
    ) -> None:
        async with Responder(interaction) as reply:
            whose = await reply.read(luck.subject, character, session)
            await odds_cards.LuckOdds(whose.table_id, whose.character, whose.session).send(
                reply, whose.private
            )


async def _answer(
    reply: Responder, asked: odds.HiloQuestion | odds.WotaQuestion | odds.DiceQuestion, secret: bool
) -> None:
    private = secret or asked.private
    match asked:
        case odds.HiloQuestion(trait, None):
            await odds_cards.HiloOdds(0, trait.value).send(reply, private, answers.about_sums(trait))
        case odds.HiloQuestion(trait, versus) if versus:
            await odds_cards.OpposedOdds(0, trait.value, versus.value).send(
                reply, private, answers.about_sums(trait, versus)
            )
        case odds.WotaQuestion():
            await odds_cards.WotaOdds.of(asked.matchup, asked.rhythm).send(
                reply, private, answers.about_attack(asked)
            )
        case odds.DiceQuestion():
            await odds_cards.DiceOdds.of(asked).send(
                reply, private, answers.about_attributes(asked.attributes)
            )


COGS = [OddsCog, LuckCog]
