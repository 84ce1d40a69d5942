"""Questions about chance. Each is also its card's [Details] button, which asks it again.

Anyone who sees a card can read its buttons' ids, so a question holds nothing that its card does not show.
"""

import asyncio
import contextlib
import logging
import re
from abc import abstractmethod
from itertools import groupby
from typing import Self
from urllib.parse import quote, unquote

from discord.ext import commands

from bot import text
from bot.chat import options as o
from bot.chat.actions import Action
from bot.chat.base import Interaction
from bot.chat.card import Card
from bot.chat.options import Ap, Option, command, options, translatable
from bot.chat.pictures import send_with_charts
from bot.chat.responder import Responder
from bot.core import suggestions
from bot.features.dice import cog as dice_cog
from bot.features.dice.cog import DiceCount
from bot.features.history import cog as history_cog
from bot.features.odds import answers, jobs, luck
from bot.features.odds import rules as odds
from bot.features.odds.answers import Answer
from bot.features.sessions import cog as session_cog
from bot.worker.declaring import WorkerFailed
from mechanics import advice, race
from mechanics.ap import KoRule, OverspendRule, Pool, Rules
from mechanics.errors import Refusal
from mechanics.hilo import AVERAGE_TRAIT
from mechanics.messages import Text, _

log = logging.getLogger(__name__)
_LONGEST_ID = 100
_NONE = -1  # This stands in an id for a number that was not given.
# Up to these, an answer takes a few hundredths of a second.
_QUICK_RACE = 300_000
_QUICK_ART = 20
_PAUSE = 0.005  # Each answer waits this many seconds, or a flood of them would keep this process busy.
_KO = o.rule(KoRule, _("Try this K.O. rule, without setting it for the table"))
_OVERSPEND = o.rule(OverspendRule, _("Try this overspend rule, without setting it for the table"))
_FIGHTERS = o.characters(suggestions.anyone).suggest
_PARTY = Option(_("Like Kenji, Sable; if left out, the players' characters"), _FIGHTERS)
_FOES = Option(_("Like all goblins; if left out, the NPCs"), _FIGHTERS)


class Question(Action, frozen=True):
    @abstractmethod
    async def answer(self, reply: Responder) -> Answer: ...

    async def is_heavy(self, reply: Responder) -> bool:
        """Return whether the figures are heavy. Only those are refused to someone over their share."""
        return False

    async def send(self, reply: Responder, private: bool, about: Text = "") -> None:
        """Post the card. `about` says whose numbers these are."""
        answer = await self._answer_in_turn(reply, private)
        words = text.lines(answer.text, text.small(about))
        if answer.details and text.length(self.id) <= _LONGEST_ID:
            card = Card(words, buttons=[self.button(_("Details"))], private=private)
        else:
            card = Card(text.paragraphs(words, answer.details), private=private)
        await send_with_charts(reply, card, *([(answer.chart, answer.alt_text)] if answer.chart else []))

    async def run(self, reply: Responder) -> None:
        answer = await self._answer_in_turn(reply, private=True)
        await reply.send(Card(answer.details or answer.text, private=True))

    async def _answer_in_turn(self, reply: Responder, private: bool) -> Answer:
        """Answer a table's questions one at a time, so that other tables' rolls and odds get in between."""
        async with (
            reply.working(private) if await self.is_heavy(reply) else contextlib.nullcontext(),
            reply.bot.throttle.queue(self.verb, self.table or reply.interaction.channel_id),
        ):
            await asyncio.sleep(_PAUSE)
            return await self.answer(reply)


class HiloOdds(Question, frozen=True):
    verb = "odds-hilo"
    trait: int

    async def answer(self, reply: Responder) -> Answer:
        return answers.for_hilo(self.trait)


class OpposedOdds(Question, frozen=True):
    verb = "odds-opposed"
    trait: int
    versus: int

    async def answer(self, reply: Responder) -> Answer:
        return answers.for_opposed_hilo(self.trait, self.versus)


class WotaOdds(Question, frozen=True):
    verb = "odds-wota"
    art: int
    rhythm: int
    evade: int
    ap: int
    target_ap: int
    target_left: int  # This is the target's maximum less their wounds.
    stance: str
    evade_cap: int
    evade_cost: int
    ko: KoRule
    overspend: OverspendRule
    repeatable: bool = True

    @classmethod
    def of(cls, matchup: race.Matchup, rhythm: int | None) -> Self:
        attacker, target, rules = matchup.attacker, matchup.target, matchup.rules
        return cls(
            table=0,
            art=matchup.art,
            rhythm=_NONE if rhythm is None else rhythm,
            evade=matchup.typed_evade,
            ap=attacker.ap if attacker else _NONE,
            target_ap=target.ap if target else _NONE,
            target_left=target.maximum - target.wounds if target else _NONE,
            stance=str(matchup.stance),
            evade_cap=rules.evade_cap,
            evade_cost=rules.evade_cost,
            ko=rules.ko,
            overspend=rules.overspend,
            repeatable=matchup.repeatable,
        )

    @property
    def matchup(self) -> race.Matchup:
        return race.Matchup(
            self.art,
            None if self.ap == _NONE else Pool(self.ap, self.ap),
            None if self.target_ap == _NONE else Pool(self.target_ap, self.target_left),
            Rules(self.evade_cap, self.evade_cost, ko=self.ko, overspend=self.overspend),
            int(self.stance) if self.stance.isdecimal() else self.stance,
            self.evade,
            repeatable=self.repeatable,
        )

    async def is_heavy(self, reply: Responder) -> bool:
        return _QUICK_RACE < race.steps(self.matchup) <= race.MOST_STEPS

    async def answer(self, reply: Responder) -> Answer:
        if not await self.is_heavy(reply):
            comparison = await asyncio.to_thread(advice.compare, self.matchup)
        else:
            try:
                comparison = await reply.bot.worker.run(jobs.compare_splits, self.matchup)
            except (Refusal, WorkerFailed) as error:
                log.info("A K.O. race was left out: %s", error)
                comparison = await asyncio.to_thread(advice.compare, self.matchup, racing=False)
        return (
            answers.for_splits(comparison)
            if self.rhythm == _NONE
            else answers.for_one_split(comparison, self.rhythm)
        )


class PoolSizes(Question, frozen=True):
    verb = "odds-ap"
    art: int
    rhythm: int
    ko: KoRule
    overspend: OverspendRule

    async def is_heavy(self, reply: Responder) -> bool:
        return self.art > _QUICK_ART

    async def answer(self, reply: Responder) -> Answer:
        asked = self.art, self.rhythm, Rules(ko=self.ko, overspend=self.overspend)
        if await self.is_heavy(reply):
            return answers.for_pool_sizes(await reply.bot.worker.run(jobs.pool_sizes, *asked))
        return answers.for_pool_sizes(await asyncio.to_thread(advice.survey, *asked))


class DiceOdds(Question, frozen=True):
    """The odds of ordinary dice. Each field is written by `_escaped`, and may be empty."""

    verb = "odds-roll"
    dice: str
    versus: str
    attributes: str  # These are written as `Daring=3,Wits=2`.

    @classmethod
    def of(cls, asked: odds.DiceQuestion) -> Self:
        attributes = ",".join(f"{_escaped(name)}={value}" for name, value in asked.attributes.items())
        return cls(0, _escaped(asked.dice), _escaped(asked.versus or ""), attributes)

    @property
    def asked(self) -> tuple[str, dict[str, int], str | None]:
        pairs = (pair.rpartition("=") for pair in self.attributes.split(",") if pair)
        attributes = {unquote(name): int(value) for name, _, value in pairs}
        return unquote(self.dice), attributes, unquote(self.versus) or None

    async def is_heavy(self, reply: Responder) -> bool:
        dice, attributes, versus = self.asked
        return not all(odds.is_small(roll, attributes) for roll in (dice, versus) if roll)

    async def answer(self, reply: Responder) -> Answer:
        job = jobs.dice_odds if await self.is_heavy(reply) else jobs.small_dice_odds
        return await reply.bot.worker.run(job, *self.asked)


class FightOdds(Question, frozen=True):
    verb = "odds-fight"
    party: str  # A side is its characters' numbers, written as `1-3,7`.
    foes: str
    ko: KoRule
    overspend: OverspendRule

    @classmethod
    def of(cls, sides: odds.Sides) -> Self:
        return cls(
            sides.table_id, _as_runs(sides.party), _as_runs(sides.foes), sides.rules.ko, sides.rules.overspend
        )

    async def is_heavy(self, reply: Responder) -> bool:
        return True

    async def answer(self, reply: Responder) -> Answer:
        tried = odds.Tried(self.ko, self.overspend)
        line_up = await reply.read(odds.line_up, _from_runs(self.party), _from_runs(self.foes), tried)
        return answers.for_fight(line_up, await reply.bot.worker.run(jobs.forecast, line_up.battle))


class LuckOdds(Question, frozen=True):
    verb = "luck"
    character: int
    session: int

    async def is_heavy(self, reply: Responder) -> bool:
        return await reply.read(luck.log_is_long)

    async def answer(self, reply: Responder) -> Answer:
        return answers.for_luck(await reply.scan(luck.report, self.character, self.session))


class OddsCog(commands.GroupCog, name="odds", description=translatable(_("Chances, before anyone rolls"))):
    @command(_("The chance of each Hilo band, or of beating another trait"))
    @options(
        trait=dice_cog.TRAIT, versus=_("The other side's trait"), character=o.ACTOR, secret=dice_cog.SECRET
    )
    async def hilo(
        self,
        interaction: Interaction,
        trait: str = str(AVERAGE_TRAIT),
        versus: str | None = None,
        character: str | None = None,
        secret: bool = False,
    ) -> None:
        async with Responder(interaction, private=secret) as reply:
            await _send_answer(
                reply, await reply.read(odds.hilo_question, trait, versus, character, secret), secret
            )

    @command(_("The best WotA split, or the chances of one split"))
    @options(
        art=dice_cog.ART,
        rhythm=_("The split to look at; leave it out to be told the best"),
        evade=dice_cog.EVADE,
    )
    @options(target=o.character(suggestions.anyone, _("Against whom: brings in their AP and their Evade")))
    @options(ap=_("The attacker's AP, if not your character's"), target_ap=_("The target's AP"))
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
            await _send_answer(reply, await reply.read(odds.wota_question, typed, secret), secret)

    @command(_("How many AP a character needs: actions a turn, and a K.O. in one hit"))
    @options(
        art=dice_cog.ART, rhythm=_("The split that both sides use, if not the one with most Intensity per AP")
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
            asked = await reply.read(odds.wota_question, typed, secret)
            dice, rules = asked.art.value, asked.matchup.rules
            rhythm = advice.by_intensity_per_ap(dice) if rhythm is None else rhythm
            question = PoolSizes(0, dice, rhythm, rules.ko, rules.overspend)
            await question.send(reply, secret or asked.private, answers.about_sums(asked.art))

    @command(_("GM: how a fight is likely to end, by playing it out many times"))
    @options(party=_PARTY, foes=_FOES, ko=_KO, overspend=_OVERSPEND)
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
            await FightOdds.of(sides).send(reply, True, answers.about_left_out(sides.left_out))

    @command(_("The distribution of any dice, a test, or one roll against another"))
    @options(dice=dice_cog.dice_option(_("Like 2d6+3, or a test like 4d6kh3>=15"), ordinary_only=True))
    @options(
        versus=dice_cog.dice_option(_("A roll to beat"), ordinary_only=True),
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
            await _send_answer(
                reply, await reply.read(odds.roll_question, dice, versus, character, secret), secret
            )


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


def _escaped(words: str) -> str:
    return re.sub("[%:,/]", lambda mark: quote(mark[0], safe=""), words)


def _as_runs(numbers: list[int]) -> str:
    together = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in run] for _, run in together]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _from_runs(runs: str) -> set[int]:
    ends = [run.split("-") for run in runs.split(",")]
    return {number for run in ends for number in range(int(run[0]), int(run[-1]) + 1)}


async def _send_answer(
    reply: Responder, asked: odds.HiloQuestion | odds.WotaQuestion | odds.DiceQuestion, secret: bool
) -> None:
    private = secret or asked.private
    match asked:
        case odds.HiloQuestion(trait, None):
            await HiloOdds(0, trait.value).send(reply, private, answers.about_sums(trait))
        case odds.HiloQuestion(trait, versus) if versus:
            await OpposedOdds(0, trait.value, versus.value).send(
                reply, private, answers.about_sums(trait, versus)
            )
        case odds.WotaQuestion():
            await WotaOdds.of(asked.matchup, asked.rhythm).send(reply, private, answers.about_attack(asked))
        case odds.DiceQuestion():
            await DiceOdds.of(asked).send(reply, private, answers.about_attributes(asked.attributes))
