"""WotA, from the design post "Fun:Sums": an Art's dice, split into Rhythm d4s and Intensity d6s."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb
from typing import Any, ClassVar

from mechanics import combat, dice, limits
from mechanics.ap import Pool, Rules
from mechanics.attributes import Sum
from mechanics.errors import Refusal
from mechanics.game import Evadable, Faces, Outcome, Sheet
from mechanics.luck import Tally
from mechanics.messages import _, pgettext

__all__ = ["Odds", "Roll", "odds", "roll"]


@dataclass(frozen=True, slots=True)
class Roll:
    rhythm_dice: tuple[int, ...]
    intensity_dice: tuple[int, ...]

    @property
    def success(self) -> bool:
        return 4 in self.rhythm_dice

    @property
    def scores(self) -> tuple[int, ...]:
        """What each Intensity die is worth on a success."""
        return tuple(2 if face >= 4 else 1 for face in self.intensity_dice)

    @property
    def intensity(self) -> int:
        return sum(self.scores) if self.success else 0

    @property
    def duration_dice(self) -> tuple[int, ...]:
        return tuple(face for face in self.rhythm_dice + self.intensity_dice if face <= 3)

    @property
    def duration(self) -> int:
        return len(self.duration_dice)


@dataclass(frozen=True, slots=True)
class Odds:
    success: Fraction
    intensity: Mapping[int, Fraction]  # a failure counts as 0
    duration: Mapping[int, Fraction]


@dataclass(frozen=True, slots=True)
class Split:
    """The dice that are really rolled, and their means in closed form."""

    d4s: int
    d6s: int

    def __str__(self) -> str:
        return f"{self.d4s}d4 + {self.d6s}d6"

    def evaded(self, evade: int) -> "Split":
        return Split(self.d4s - evade, self.d6s + evade)

    @property
    def success(self) -> Fraction:
        return 1 - Fraction(3, 4) ** self.d4s

    @property
    def mean_intensity(self) -> Fraction:
        return self.success * Fraction(3 * self.d6s, 2)

    @property
    def mean_duration(self) -> Fraction:
        return Fraction(3 * self.d4s + 2 * self.d6s, 4)

    @property
    def duration_on_failure(self) -> Fraction:
        return self.d4s + Fraction(self.d6s, 2)

    @property
    def duration_on_success(self) -> Fraction | None:
        failing = (1 - self.success) * self.duration_on_failure
        return (self.mean_duration - failing) / self.success if self.d4s else None

    @property
    def intensity_per_ap(self) -> Fraction:
        return self.mean_intensity / self.mean_duration

    def fells(self, damage: int) -> Fraction:
        """The chance that one action deals at least this much, and at least 1."""
        enough = self.low_d6_ways()[: max(2 * self.d6s - max(damage, 1) + 1, 0)]
        return self.success * Fraction(sum(enough), 1 << self.d6s)

    def outcomes(self) -> Counter[tuple[int, int]]:
        """The equally likely ways to each (Duration, Intensity)."""
        found = Counter[tuple[int, int]]()
        for (d4s, d4_ways), (d6s, d6_ways) in product(
            *map(enumerate, (self.low_d4_ways(), self.low_d6_ways()))
        ):
            found[d4s + d6s, 2 * self.d6s - d6s if d4s < self.d4s else 0] += d4_ways * d6_ways
        return found

    # A d4 is low (3 or less) in three ways of four and a d6 in one of two; nothing else about a face matters.
    def low_d4_ways(self) -> list[int]:
        return [comb(self.d4s, low) * 3**low for low in range(self.d4s + 1)]

    def low_d6_ways(self) -> list[int]:
        return [comb(self.d6s, low) for low in range(self.d6s + 1)]


def split(art: int, rhythm: int, evade: int = 0) -> Split:
    limits.within(pgettext("subject", "The Art"), art, 1, limits.ART)
    if not 0 <= rhythm <= art:
        raise Refusal(
            _(
                "Rhythm is how many of the Art's dice are d4s: type 0 to {art}, not {rhythm}.",
                art=art,
                rhythm=rhythm,
            )
        )
    if evade < 0:
        raise Refusal(_("Evade must be 0 or more, not {evade}.", evade=evade))
    d4s = max(rhythm - evade, 0)
    return Split(d4s, art - d4s)


def roll(art: int, rhythm: int, evade: int = 0, roll_die: dice.RollDie = dice.roll_die) -> Roll:
    pool = split(art, rhythm, evade)
    return Roll(tuple(roll_die(4) for _ in range(pool.d4s)), tuple(roll_die(6) for _ in range(pool.d6s)))


def odds(art: int, rhythm: int, evade: int = 0) -> Odds:
    pool = split(art, rhythm, evade)
    d4_ways, d6_ways = pool.low_d4_ways(), pool.low_d6_ways()
    all_ways, misses = 4**pool.d4s << pool.d6s, d4_ways[-1]
    hits = 4**pool.d4s - misses

    intensity = [0] * (2 * pool.d6s + 1)
    intensity[0] = misses << pool.d6s
    duration = [0] * (art + 1)
    for low_d6s, ways in enumerate(d6_ways):
        intensity[2 * pool.d6s - low_d6s] += hits * ways
        for low_dice, other_ways in enumerate(d4_ways, low_d6s):
            duration[low_dice] += ways * other_ways

    def chances(counts: list[int]) -> dict[int, Fraction]:
        return {value: Fraction(ways, all_ways) for value, ways in enumerate(counts) if ways}

    return Odds(Fraction(hits, hits + misses), chances(intensity), chances(duration))


def defences(declared: Split, rules: Rules, defender: Pool | None) -> list[combat.Defence]:
    """What the defender may expect from each Evade that they can choose, from 0 up."""
    found = []
    for evade in range(combat.most_evade(declared.d4s, rules, defender) + 1):
        left = declared.evaded(evade)
        ways = {2 * left.d6s - low: count for low, count in enumerate(left.low_d6_ways())}
        found.append(combat.defence(rules, defender, evade, str(left), left.success, ways))
    return found


_recent_defences = lru_cache(maxsize=limits.ART)(defences)  # a group asks about the same few splits


@dataclass(frozen=True, slots=True)
class Options:
    art: str
    rhythm: int
    evade: int | None = None


class Wota(Evadable[Options, tuple[Sum, Split, Roll]]):
    id = "wota"
    options = Options
    spends_ap = True
    wording: ClassVar = {
        "Success": _("Success"),
        "Failure": _("Failure"),
        "Intensity": _("Intensity"),
        "Duration": _("Duration"),
    }

    def roll(
        self, options: Options, sheet: Sheet, roll_die: dice.RollDie
    ) -> Outcome[tuple[Sum, Split, Roll]]:
        art = sheet.sum(options.art)
        rolled = roll(art.value, options.rhythm, options.evade or 0, roll_die)
        intensity, duration = rolled.intensity, rolled.duration
        return Outcome(
            (art, split(art.value, options.rhythm), rolled),
            result="Success" if rolled.success else "Failure",
            numbers={"Intensity": intensity, "Duration": duration},
            attributes=art.attributes,
            cost=duration,
            damage=intensity,
        )

    def read(self, text: str) -> Options:
        if found := re.fullmatch(r"(.*[^\s+-])\s+\+?(\d{1,9})", text):
            return Options(found[1], int(found[2]))
        raise Refusal(_("WotA needs an Art and then the number of Rhythm dice, like: wota Fighting 3"))

    def write(self, options: Options) -> str:
        return f"wota {options.art} {options.rhythm}"

    def evaded(self, options: Options, evade: int) -> Options:
        return replace(options, evade=evade)

    def defences(
        self, options: Options, sheet: Sheet, rules: Rules, defender: Pool | None
    ) -> list[combat.Defence]:
        return [*_recent_defences(split(sheet.sum(options.art).value, options.rhythm), rules, defender)]

    def luck_of(self, faces: Faces, numbers: Mapping[str, int]) -> tuple[int, bool]:
        return sum(sides == 4 for sides, _ in faces), (4, 4) in faces

    def tallies(self, rolls: Counter[Any]) -> list[Tally]:
        hits, count = sum(times for (_, hit), times in rolls.items() if hit), rolls.total()
        expected = sum((Split(d4s, 0).success * times for (d4s, _), times in rolls.items()), Fraction(0))
        labels = [_("Hits"), _("Misses")]
        return [Tally(_("WotA hits"), labels, [hits, count - hits], [expected, count - expected])]


GAME = Wota()
