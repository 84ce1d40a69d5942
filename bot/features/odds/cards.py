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

from bot import text
from bot.chat.actions import Action
from bot.chat.card import Card
from bot.chat.pictures import send_with_charts
from bot.chat.responder import Responder
from bot.features.odds import answers, luck, wota_answers
from bot.features.odds import jobs as odds_jobs
from bot.features.odds import rules as odds
from bot.features.odds.answers import Answer, for_luck
from bot.worker.declaring import WorkerFailed
from mechanics import advice, race
from mechanics.ap import KoRule, OverspendRule, Pool, Rules
from mechanics.errors import Refusal
from mechanics.pool_sizes import survey

log = logging.getLogger(__name__)

_LONGEST_ID = 100
_NONE = -1  # for a number that was not given
# Up to these, an answer takes a few hundredths of a second.
_QUICK_RACE = 300_000
_QUICK_ART = 20
_PAUSE = 0.005  # seconds before each, or a flood of them would keep this process busy


class Question(Action, frozen=True):
    @abstractmethod
    async def answer(self, reply: Responder) -> Answer: ...

    async def is_heavy(self, reply: Responder) -> bool:
        """Only heavy figures are refused to someone who is over their share."""
        return False

    async def send(self, reply: Responder, private: bool, about: str = "") -> None:
        """Post the card. `about` says whose numbers these are."""
        answer = await self._answer_in_turn(reply, private)
        words = text.lines(answer.text, about and f"-# {about}")
        if answer.details and text.length(self.id) <= _LONGEST_ID:
            card = Card(words, buttons=[self.button("Details")], private=private)
        else:
            card = Card(text.paragraphs(words, answer.details), private=private)
        await send_with_charts(reply, card, *([(answer.chart, answer.alt_text)] if answer.chart else []))

    async def run(self, reply: Responder) -> None:
        answer = await self._answer_in_turn(reply, private=True)
        await reply.send(Card(answer.details or answer.text, private=True))

    async def _answer_in_turn(self, reply: Responder, private: bool) -> Answer:
        """A table's questions go one at a time, so that other tables' rolls and odds get in between."""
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
    target_left: int  # their maximum less their wounds
    stance: str
    evade_cap: int
    evade_cost: int
    ko: KoRule
    overspend: OverspendRule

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
        )

    async def is_heavy(self, reply: Responder) -> bool:
        return _QUICK_RACE < race.steps(self.matchup) <= race.MOST_STEPS

    async def answer(self, reply: Responder) -> Answer:
        if not await self.is_heavy(reply):
            comparison = await asyncio.to_thread(advice.compare, self.matchup)
        else:
            try:
                comparison = await reply.bot.worker.run(odds_jobs.compare_splits, self.matchup)
            except (Refusal, WorkerFailed) as error:
                log.info("A K.O. race was left out: %s", error)
                comparison = await asyncio.to_thread(advice.compare, self.matchup, racing=False)
        return (
            wota_answers.for_splits(comparison)
            if self.rhythm == _NONE
            else wota_answers.for_one_split(comparison, self.rhythm)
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
            return wota_answers.for_pool_sizes(await reply.bot.worker.run(odds_jobs.pool_sizes, *asked))
        return wota_answers.for_pool_sizes(await asyncio.to_thread(survey, *asked))


class DiceOdds(Question, frozen=True):
    """Each field is written by `_escaped`, and may be empty."""

    verb = "odds-roll"
    dice: str
    versus: str
    attributes: str  # Daring=3,Wits=2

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
        job = odds_jobs.dice_odds if await self.is_heavy(reply) else odds_jobs.small_dice_odds
        return await reply.bot.worker.run(job, *self.asked)


class FightOdds(Question, frozen=True):
    verb = "odds-fight"
    party: str  # characters' numbers: 1-3,7
    foes: str
    ko: KoRule
    overspend: OverspendRule

    @classmethod
    def of(cls, sides: odds.Sides) -> Self:
        return cls(
            sides.table_id, _runs(sides.party), _runs(sides.foes), sides.rules.ko, sides.rules.overspend
        )

    async def is_heavy(self, reply: Responder) -> bool:
        return True

    async def answer(self, reply: Responder) -> Answer:
        tried = odds.Tried(self.ko, self.overspend)
        line_up = await reply.read(odds.line_up, _numbers(self.party), _numbers(self.foes), tried)
        return answers.for_fight(line_up, await reply.bot.worker.run(odds_jobs.forecast, line_up.battle))


class LuckOdds(Question, frozen=True):
    verb = "luck"
    character: int
    session: int

    async def is_heavy(self, reply: Responder) -> bool:
        return await reply.read(luck.log_is_long)

    async def answer(self, reply: Responder) -> Answer:
        return for_luck(await reply.scan(luck.report, self.character, self.session))


def _escaped(words: str) -> str:
    return re.sub("[%:,/]", lambda mark: quote(mark[0], safe=""), words)


def _runs(numbers: list[int]) -> str:
    together = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in run] for _, run in together]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _numbers(runs: str) -> set[int]:
    ends = [run.split("-") for run in runs.split(",")]
    return {number for run in ends for number in range(int(run[0]), int(run[-1]) + 1)}
