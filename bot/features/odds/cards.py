"""Questions about chance. Each is also its card's [Details] button, which asks it again.

Anyone who sees a card can read its buttons' ids, so a question holds nothing that its card does not show.
"""

import asyncio
import contextlib
import logging
import re
from abc import abstractmethod
from typing import ClassVar, Self
from urllib.parse import quote, unquote

from msgspec.structs import replace

from bot import text
from bot.chat.actions import Action
from bot.chat.card import Attachment, Card
from bot.chat.pictures import send_with_charts
from bot.chat.responder import Responder
from bot.features.dice.events import variant_note
from bot.features.odds import (
    ap_answer,
    comparing,
    fight_answer,
    hilo_answer,
    jobs,
    luck,
    luck_answer,
    spreadsheet,
    wota_answer,
)
from bot.features.odds import rules as odds
from bot.features.odds.parts import Answer
from bot.features.tables import variants as typed_variants
from bot.features.tables.cog import AdoptVariant
from bot.worker.declaring import WorkerFailed
from mechanics import advice, games, hilo, race, variants
from mechanics.ap import KoRule, OverspendRule, Pool, Rules
from mechanics.errors import Refusal
from mechanics.messages import Text, _
from mechanics.variants import STANDARD, Variant

log = logging.getLogger(__name__)
_LONGEST_ID = 100
_NONE = -1  # This stands in an id for a number that was not given.
# Up to these, an answer takes a few hundredths of a second.
_QUICK_RACE = 300_000
_QUICK_ART = 20
_PAUSE = 0.005  # Each answer waits this many seconds, or a flood of them would keep this process busy.


class Question(Action, frozen=True):
    """A question that a variant can change ends with the field `variant`, which is as one types it."""

    variant_words: ClassVar[tuple[str, ...]] = variants.WOTA_WORDS

    @abstractmethod
    async def answer(self, reply: Responder) -> Answer: ...

    async def is_heavy(self, reply: Responder) -> bool:
        """Return whether the figures are heavy. Only those are refused to someone over their share."""
        return False

    async def as_csv(self, reply: Responder) -> bytes | None:
        """Return the whole distribution, if the question is about one."""
        return None

    def part_of(self, variant: Variant) -> Variant:
        """Return as much of a variant as bears on this question."""
        return variants.only(variant, self.variant_words)

    def under(self, variant: Variant) -> Self:
        return self if (part := self.part_of(variant)) == STANDARD else replace(self, variant=str(part))

    async def send(
        self, reply: Responder, private: bool, about: Text = "", variant: str | None = None
    ) -> None:
        """Post the card. `about` says whose numbers these are, and `variant` is one to try."""
        present = reply.table.rules.variant
        tried = None if variant is None else await reply.read(typed_variants.read, variant)
        asked, as_now = self.under(tried or present), self.under(present)
        answer = await asked.answer_in_turn(reply, private)
        if tried and asked != as_now:
            answer = comparing.beside(await as_now.answer_in_turn(reply, private), answer, present, tried)
        else:
            answer = comparing.alone(answer, asked.bent, tried)
        words, buttons, files = text.lines(answer.text, text.small(about)), [], []
        if answer.details and text.length(asked.id) <= _LONGEST_ID:
            buttons.append(asked.button(_("Details")))
        else:
            words, files = text.paragraphs(words, answer.details), await asked.files(reply)
        if tried and tried != present:
            buttons.append(AdoptVariant(0, str(tried)).button(_("Adopt")))
        card = Card(words, buttons=buttons, attachments=files, private=private)
        await send_with_charts(reply, card, *([(answer.chart, answer.alt_text)] if answer.chart else []))

    async def run(self, reply: Responder) -> None:
        answer = await self.answer_in_turn(reply, private=True)
        words = text.lines(answer.details or answer.text, text.small(variant_note(self.bent)))
        await reply.send(Card(words, attachments=await self.files(reply), private=True))

    @property
    def bent(self) -> Variant:
        return variants.of(getattr(self, "variant", "") or None)

    async def files(self, reply: Responder) -> list[Attachment]:
        content = await self.as_csv(reply)
        name = re.sub(r",? ", "_", f"distribution {self.bent}")
        return [Attachment(f"{name}.csv", content)] if content else []

    async def answer_in_turn(self, reply: Responder, private: bool) -> Answer:
        """Answer a table's questions one at a time, so that other tables' rolls and odds get in between."""
        async with (
            reply.working(private) if await self.is_heavy(reply) else contextlib.nullcontext(),
            reply.bot.throttle.queue(self.verb, self.table or reply.interaction.channel_id),
        ):
            await asyncio.sleep(_PAUSE)
            return await self.answer(reply)


class HiloOdds(Question, frozen=True):
    verb = "odds-hilo"
    variant_words = variants.HILO_WORDS
    trait: int
    variant: str = ""

    async def answer(self, reply: Responder) -> Answer:
        return hilo_answer.for_hilo(self.trait, self.bent)

    async def as_csv(self, reply: Responder) -> bytes:
        return spreadsheet.written([(f"hilo {self.trait}", hilo.odds(self.trait, variant=self.bent).totals)])


class OpposedOdds(Question, frozen=True):
    verb = "odds-opposed"
    variant_words = variants.HILO_WORDS
    trait: int
    versus: int
    variant: str = ""

    async def answer(self, reply: Responder) -> Answer:
        return hilo_answer.for_opposed_hilo(self.trait, self.versus, self.bent)

    async def as_csv(self, reply: Responder) -> bytes:
        margins = hilo.margins(self.trait, self.versus, self.bent)
        return spreadsheet.written([(f"hilo {self.trait} − hilo {self.versus}", margins)])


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
    variant: str = ""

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
            self.bent,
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
            wota_answer.for_splits(comparison)
            if self.rhythm == _NONE
            else wota_answer.for_one_split(comparison, self.rhythm)
        )

    async def as_csv(self, reply: Responder) -> bytes:
        """Return every split, or those that this Rhythm can be Evaded to."""
        most = self.art if self.rhythm == _NONE else max(self.rhythm - self.evade, 0)
        least = 0 if self.rhythm == _NONE else max(most - self.evade_cap, 0)
        return await asyncio.to_thread(spreadsheet.of_splits, self.art, range(least, most + 1), self.bent)


class PoolSizes(Question, frozen=True):
    verb = "odds-ap"
    art: int
    rhythm: int
    ko: KoRule
    overspend: OverspendRule
    variant: str = ""

    async def is_heavy(self, reply: Responder) -> bool:
        return self.art > _QUICK_ART

    async def answer(self, reply: Responder) -> Answer:
        asked = self.art, self.rhythm, Rules(ko=self.ko, overspend=self.overspend), self.bent
        if await self.is_heavy(reply):
            return ap_answer.for_pool_sizes(await reply.bot.worker.run(jobs.pool_sizes, *asked))
        return ap_answer.for_pool_sizes(await asyncio.to_thread(advice.survey, *asked))


class DiceOdds(Question, frozen=True):
    """The odds of any rolls. Each field but the last is written by `_escaped`, and may be empty."""

    verb = "odds-roll"
    dice: str
    versus: str
    attributes: str  # These are written as `Daring=3,Wits=2`.
    variant: str = ""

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
        return await reply.bot.worker.run(job, *self.asked, self.bent)

    async def as_csv(self, reply: Responder) -> bytes:
        job = jobs.dice_csv if await self.is_heavy(reply) else jobs.small_dice_csv
        return await reply.bot.worker.run(job, *self.asked, self.bent)

    def part_of(self, variant: Variant) -> Variant:
        dice, _attributes, versus = self.asked
        parted = (games.without_test(roll, games.is_short_form) for roll in (dice, versus or ""))
        words = (word for roll, _test in filter(None, parted) for word in games.read(roll).game.variant_words)
        return variants.only(variant, tuple(words))


class FightOdds(Question, frozen=True):
    verb = "odds-fight"
    party: str  # A side is its characters' numbers, written as `1-3,7`.
    foes: str
    ko: KoRule
    overspend: OverspendRule
    variant: str = ""

    @classmethod
    def of(cls, sides: odds.Sides) -> Self:
        return cls(
            sides.table_id, _as_runs(sides.party), _as_runs(sides.foes), sides.rules.ko, sides.rules.overspend
        )

    async def is_heavy(self, reply: Responder) -> bool:
        return True

    async def answer(self, reply: Responder) -> Answer:
        tried = odds.Tried(self.ko, self.overspend)
        line_up = await reply.read(
            odds.line_up, _from_runs(self.party), _from_runs(self.foes), tried, self.bent
        )
        return fight_answer.for_fight(line_up, await reply.bot.worker.run(jobs.forecast, line_up.battle))


class LuckOdds(Question, frozen=True):
    verb = "luck"
    variant_words = ()  # Each roll is held to the variant that it was rolled under.
    character: int
    session: int

    async def is_heavy(self, reply: Responder) -> bool:
        return await reply.read(luck.log_is_long)

    async def answer(self, reply: Responder) -> Answer:
        return luck_answer.for_luck(await reply.scan(luck.report, self.character, self.session))


def _escaped(words: str) -> str:
    return re.sub("[%:,/]", lambda mark: quote(mark[0], safe=""), words)


def _as_runs(numbers: list[int]) -> str:
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else run[0] for run in text.runs(map(str, numbers)))


def _from_runs(runs: str) -> set[int]:
    ends = [run.split("-") for run in runs.split(",")]
    return {number for run in ends for number in range(int(run[0]), int(run[-1]) + 1)}
