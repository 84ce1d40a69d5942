"""`/odds` and `/luck`."""

from discord.ext import commands

from bot.chat import options as o
from bot.chat.base import Interaction
from bot.chat.options import Ap, Option, command, options, translatable
from bot.chat.responder import Responder
from bot.core import suggestions
from bot.features.dice import cog as dice_cog
from bot.features.dice.cog import DiceCount
from bot.features.history import cog as history_cog
from bot.features.odds import footnotes, luck
from bot.features.odds import rules as odds
from bot.features.odds.cards import (
    DiceOdds,
    FightOdds,
    HiloOdds,
    LuckOdds,
    OpposedOdds,
    PoolSizes,
    Question,
    WotaOdds,
)
from bot.features.sessions import cog as session_cog
from bot.features.tables import variants as typed_variants
from mechanics import advice
from mechanics.ap import KoRule, OverspendRule
from mechanics.hilo import AVERAGE_TRAIT
from mechanics.messages import _

_KO = o.rule(KoRule, _("Try this K.O. rule, without setting it for the table"))
_OVERSPEND = o.rule(OverspendRule, _("Try this overspend rule, without setting it for the table"))
_VARIANT = Option(_("Try bent dice without setting them, like: hit 3, slow 2"), typed_variants.suggest)
_FIGHTERS = o.characters(suggestions.anyone).suggest
_PARTY = Option(_("Like Kenji, Sable; if left out, the players' characters"), _FIGHTERS)
_FOES = Option(_("Like all goblins; if left out, the NPCs"), _FIGHTERS)


class OddsCog(commands.GroupCog, name="odds", description=translatable(_("Chances, before anyone rolls"))):
    @command(_("The chance of each Hilo band, or of beating another trait"))
    @options(
        trait=dice_cog.TRAIT, versus=_("The other side's trait"), character=o.ACTOR, secret=dice_cog.SECRET
    )
    @options(variant=_VARIANT)
    async def hilo(
        self,
        interaction: Interaction,
        trait: str = str(AVERAGE_TRAIT),
        versus: str | None = None,
        character: str | None = None,
        secret: bool = False,
        variant: str | None = None,
    ) -> None:
        async with Responder(interaction, private=secret) as reply:
            asked = await reply.read(odds.hilo_question, trait, versus, character, secret)
            await _send_answer(reply, asked, secret, variant)

    @command(_("The best WotA split, or the chances of one split"))
    @options(
        art=dice_cog.ART,
        rhythm=_("The split to look at; leave it out to be told the best"),
        evade=dice_cog.EVADE,
    )
    @options(target=o.character(suggestions.anyone, _("Against whom: brings in their AP and their Evade")))
    @options(ap=_("The attacker's AP, if not your character's"), target_ap=_("The target's AP"))
    @options(ko=_KO, overspend=_OVERSPEND, character=o.ACTOR, secret=dice_cog.SECRET)
    @options(variant=_VARIANT)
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
        variant: str | None = None,
    ) -> None:
        async with Responder(interaction, private=secret) as reply:
            tried = odds.Tried(ko, overspend)
            typed = odds.WotaOptions(art, rhythm, evade, target, ap, target_ap, character, tried)
            asked = await reply.read(odds.wota_question, typed, secret)
            await _send_answer(reply, asked, secret, variant)

    @command(_("How many AP a character needs: actions a turn, and a K.O. in one hit"))
    @options(
        art=dice_cog.ART, rhythm=_("The split that both sides use, if not the one with most Intensity per AP")
    )
    @options(ko=_KO, overspend=_OVERSPEND, character=o.ACTOR, secret=dice_cog.SECRET)
    @options(variant=_VARIANT)
    async def ap(
        self,
        interaction: Interaction,
        art: str,
        rhythm: DiceCount | None = None,
        ko: KoRule | None = None,
        overspend: OverspendRule | None = None,
        character: str | None = None,
        secret: bool = False,
        variant: str | None = None,
    ) -> None:
        async with Responder(interaction, private=secret) as reply:
            typed = odds.WotaOptions(art, rhythm, character=character, tried=odds.Tried(ko, overspend))
            asked = await reply.read(odds.wota_question, typed, secret)
            dice, rules = asked.art.value, asked.matchup.rules
            rhythm = advice.by_intensity_per_ap(dice, reply.table.rules.variant) if rhythm is None else rhythm
            question = PoolSizes(0, dice, rhythm, rules.ko, rules.overspend)
            await question.send(reply, secret or asked.private, footnotes.about_sums(asked.art), variant)

    @command(_("GM: how a fight is likely to end, by playing it out many times"))
    @options(party=_PARTY, foes=_FOES, ko=_KO, overspend=_OVERSPEND, variant=_VARIANT)
    async def fight(
        self,
        interaction: Interaction,
        party: str | None = None,
        foes: str | None = None,
        ko: KoRule | None = None,
        overspend: OverspendRule | None = None,
        variant: str | None = None,
    ) -> None:
        async with Responder(interaction, private=True) as reply:
            sides = await reply.read(odds.sides, party, foes, odds.Tried(ko, overspend))
            await FightOdds.of(sides).send(reply, True, footnotes.about_left_out(sides.left_out), variant)

    @command(_("The distribution of any dice, a test, or one roll against another"))
    @options(
        dice=dice_cog.dice_option(
            _("Like 2d6+3, 4d6kh3>=15, 7<=2d6+1<=9, hilo 3>=7 or wota 8 3"), ordinary_only=True
        )
    )
    @options(
        versus=dice_cog.dice_option(_("A roll to beat"), ordinary_only=True),
        character=o.ACTOR,
        secret=dice_cog.SECRET,
        variant=_VARIANT,
    )
    async def roll(
        self,
        interaction: Interaction,
        dice: str,
        versus: str | None = None,
        character: str | None = None,
        secret: bool = False,
        variant: str | None = None,
    ) -> None:
        async with Responder(interaction, private=secret) as reply:
            asked = await reply.read(odds.roll_question, dice, versus, character, secret)
            await _send_answer(reply, asked, secret, variant)


class LuckCog(commands.Cog):
    @command(_("Set real rolls beside what was to be expected"))
    @options(character=history_cog.LOGGED, session=session_cog.SESSION)
    async def luck(
        self, interaction: Interaction, character: str | None = None, session: str | None = None
    ) -> None:
        async with Responder(interaction) as reply:
            whose = await reply.read(luck.subject, character, session)
            await LuckOdds(whose.table_id, whose.character, whose.session).send(reply, whose.private)


COGS = [OddsCog, LuckCog]


async def _send_answer(
    reply: Responder,
    asked: odds.HiloQuestion | odds.WotaQuestion | odds.DiceQuestion,
    secret: bool,
    variant: str | None,
) -> None:
    question: Question
    match asked:
        case odds.HiloQuestion(trait, versus) if versus:
            question, about = OpposedOdds(0, trait.value, versus.value), footnotes.about_sums(trait, versus)
        case odds.HiloQuestion(trait):
            question, about = HiloOdds(0, trait.value), footnotes.about_sums(trait)
        case odds.WotaQuestion():
            question, about = WotaOdds.of(asked.matchup, asked.rhythm), footnotes.about_attack(asked)
        case odds.DiceQuestion():
            question, about = DiceOdds.of(asked), footnotes.about_attributes(asked.attributes)
    await question.send(reply, secret or asked.private, about, variant)
