"""WotA, from the design post "Fun:Sums": an Art's dice, split into Rhythm d4s and Intensity d6s."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb, gcd
from typing import Any, ClassVar

from mechanics import combat, dice, limits, variants
from mechanics.ap import Pool, Rules
from mechanics.attributes import Sum
from mechanics.errors import Refusal
from mechanics.game import Evadable, Faces, Hindered, Outcome, Sheet
from mechanics.luck import Tally
from mechanics.messages import Text, _, listed, ngettext, pgettext
from mechanics.variants import STANDARD, Variant

__all__ = ["Odds", "Roll", "odds", "roll"]

_ART = pgettext("subject", "The Art")


@dataclass(frozen=True, slots=True)
class Roll:
    rhythm_dice: tuple[int, ...]
    intensity_dice: tuple[int, ...]
    variant: Variant = field(default=STANDARD, repr=False)

    @property
    def split(self) -> "Split":
        return Split(len(self.rhythm_dice), len(self.intensity_dice), self.variant)

    @property
    def success(self) -> bool:
        return any(map(self.variant.hits, self.rhythm_dice))

    @property
    def scores(self) -> tuple[int, ...]:
        """Return what each Intensity die is worth on a success."""
        return tuple([2 if self.variant.is_strong(face) else 1 for face in self.intensity_dice])

    @property
    def intensity(self) -> int:
        return sum(self.scores) if self.success else 0

    @property
    def duration_dice(self) -> tuple[int, ...]:
        return tuple(filter(self.variant.is_slow, self.rhythm_dice + self.intensity_dice))

    @property
    def duration(self) -> int:
        return len(self.duration_dice)


@dataclass(frozen=True, slots=True)
class Odds:
    success: Fraction
    intensity: Mapping[int, Fraction]  # A failure counts as 0.
    duration: Mapping[int, Fraction]


@dataclass(frozen=True, slots=True)
class Split:
    """The dice that are really rolled, with their chances in closed form."""

    d4s: int
    d6s: int
    variant: Variant = STANDARD

    def __str__(self) -> str:
        return str(self.words)

    @property
    def words(self) -> Text:
        # Translators: Dice can be typed with d or with W, so use either.
        return _("{d4s}d4 + {d6s}d6", d4s=self.d4s, d6s=self.d6s)

    def evaded(self, evade: int) -> "Split":
        return Split(self.d4s - evade, self.d6s + evade, self.variant)

    @property
    def success(self) -> Fraction:
        return Fraction(4**self.d4s - self.variant.missing_faces**self.d4s, 4**self.d4s)

    @property
    def intensities(self) -> range:
        """Return what the d6s can score on a success."""
        return range(self.d6s, 2 * self.d6s + 1)

    @property
    def mean_intensity(self) -> Fraction:
        return self.success * Fraction(self.d6s * (2 * 6 - self.variant.weak_faces), 6)

    @property
    def mean_duration(self) -> Fraction:
        return self._mean_duration(4)

    @property
    def duration_on_failure(self) -> Fraction:
        return self._mean_duration(self.variant.missing_faces)

    @property
    def duration_on_success(self) -> Fraction | None:
        failing = (1 - self.success) * self.duration_on_failure
        return (self.mean_duration - failing) / self.success if self.d4s else None

    @property
    def intensity_per_ap(self) -> Fraction:
        return self.mean_intensity / self.mean_duration

    def fells(self, damage: int) -> Fraction:
        """Return the chance that one action deals at least this much, and at least 1."""
        ways = self.intensity_ways()
        enough = sum(count for intensity, count in ways.items() if intensity >= max(damage, 1))
        return self.success * Fraction(enough, sum(ways.values()))

    def outcomes(self) -> Counter[tuple[int, int]]:
        """Count the equally likely ways to each (Duration, Intensity)."""
        found = Counter[tuple[int, int]]()
        for (slow_d4s, hit, some), (slow_d6s, intensity, others) in product(self.d4_ways(), self.d6_ways()):
            found[slow_d4s + slow_d6s, intensity if hit else 0] += some * others
        return found

    def intensity_ways(self) -> dict[int, int]:
        """Count the equally likely ways to each Intensity on a success, lowest first."""
        return dict(enumerate(_reduced_binomial(self.d6s, 6 - self.variant.weak_faces, 6), self.d6s))

    def d4_ways(self) -> list[tuple[int, bool, int]]:
        """Return how the d4s can fall, as (slow dice, success, equally likely ways)."""
        every, failing = (
            _binomial(self.d4s, self.variant.slow_among(faces), faces)
            for faces in (4, self.variant.missing_faces)
        )
        return [
            (slow, hit, ways)
            for slow, misses in enumerate(failing)
            for hit, ways in ((True, every[slow] - misses), (False, misses))
            if ways
        ]

    def d6_ways(self) -> list[tuple[int, int, int]]:
        """Return how the d6s can fall, as (slow dice, Intensity on a success, equally likely ways)."""
        slow, weak = self.variant.slow, self.variant.weak_faces
        low, between, high = self.variant.d6_kinds
        return [
            (
                lows + (middling if slow > weak else 0),
                2 * self.d6s - lows - (middling if weak > slow else 0),
                comb(self.d6s, middling) * between**middling * ways,
            )
            for middling in range(self.d6s + 1 if between else 1)
            for lows, ways in enumerate(_binomial(self.d6s - middling, low, low + high))
        ]

    def _mean_duration(self, faces: int) -> Fraction:
        """Return the mean Duration, given that each d4 shows one of its lowest so many faces."""
        slow_among = self.variant.slow_among
        return Fraction(self.d4s * slow_among(faces) * 6 + self.d6s * slow_among(6) * faces, 6 * faces)


def _binomial(dice: int, some: int, faces: int) -> list[int]:
    """Count the ways in which none, one, two … of the dice show one of `some` of their faces."""
    return [comb(dice, count) * some**count * (faces - some) ** (dice - count) for count in range(dice + 1)]


@lru_cache(maxsize=256)
def _reduced_binomial(dice: int, some: int, faces: int) -> tuple[int, ...]:
    """Return `_binomial` in its lowest terms."""
    unit = gcd(some, faces)
    return tuple(_binomial(dice, some // unit, faces // unit))


def split(art: int, rhythm: int, evade: int = 0, variant: Variant = STANDARD) -> Split:
    limits.within(_ART, art, 1, limits.ART)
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
    return Split(d4s, art - d4s, variant)


def art_of(sheet: Sheet, typed: str, rhythm: int = 0) -> Sum:
    """Return the Art that is really rolled. Refuse a Rhythm that only the conditions keep from fitting."""
    art = sheet.sum(typed).stopped(1, limits.ART)
    if 0 < art.value < rhythm <= art.bare:
        causes = [
            term.label or _("a hidden condition") for term in art.conditions if term.sign * term.value < 0
        ]
        raise Hindered(
            ngettext(
                "The Art is down to {count} die ({conditions}), so Rhythm {rhythm} does not fit.",
                "The Art is down to {count} dice ({conditions}), so Rhythm {rhythm} does not fit.",
                art.value,
                conditions=listed(dict.fromkeys(causes)),
                rhythm=rhythm,
            )
        )
    return art


def roll(
    art: int,
    rhythm: int,
    evade: int = 0,
    roll_die: dice.RollDie = dice.roll_die,
    *,
    variant: Variant | str | None = None,
) -> Roll:
    pool = split(art, rhythm, evade, variant := variants.of(variant))
    d4s = tuple([roll_die(4) for _ in range(pool.d4s)])
    return Roll(d4s, tuple([roll_die(6) for _ in range(pool.d6s)]), variant)


def odds(art: int, rhythm: int, evade: int = 0, *, variant: Variant | str | None = None) -> Odds:
    pool = split(art, rhythm, evade, variant := variants.of(variant))
    success = pool.success
    hits, misses = success.numerator, success.denominator - success.numerator

    scores = pool.intensity_ways()
    intensity = [misses * sum(scores.values())] + [0] * 2 * pool.d6s
    for score, ways in scores.items():
        intensity[score] += hits * ways

    duration = [0] * (art + 1)
    d4_ways = _reduced_binomial(pool.d4s, variant.slow_among(4), 4)
    for slow_d6s, ways in enumerate(_reduced_binomial(pool.d6s, variant.slow_among(6), 6)):
        for slow_dice, other_ways in enumerate(d4_ways, slow_d6s):
            duration[slow_dice] += ways * other_ways

    def chances(counts: list[int]) -> dict[int, Fraction]:
        all_ways = sum(counts)
        return {value: Fraction(ways, all_ways) for value, ways in enumerate(counts) if ways}

    return Odds(success, chances(intensity), chances(duration))


def defences(declared: Split, rules: Rules, defender: Pool | None) -> list[combat.Defence]:
    """Return what the defender may expect from each Evade that they can choose, from 0 up."""
    found = []
    for evade in range(combat.most_evade(declared.d4s, rules, defender) + 1):
        left = declared.evaded(evade)
        found.append(combat.defence(rules, defender, evade, left.words, left.success, left.intensity_ways()))
    return found


_recent_defences = lru_cache(maxsize=limits.ART)(defences)  # A group asks about the same few splits.


@dataclass(frozen=True, slots=True)
class Options:
    art: str
    rhythm: int
    evade: int | None = None


class WotaGame(Evadable[Options, tuple[Sum, Split, Roll]]):
    id = "wota"
    options = Options
    spends_ap = True
    variant_words = variants.WOTA_WORDS
    wording: ClassVar = {
        "Success": _("Success"),
        "Failure": _("Failure"),
        "Intensity": _("Intensity"),
        "Duration": _("Duration"),
    }

    def roll(
        self, options: Options, sheet: Sheet, roll_die: dice.RollDie
    ) -> Outcome[tuple[Sum, Split, Roll]]:
        art = art_of(sheet, options.art, options.rhythm)
        rolled = roll(art.value, options.rhythm, options.evade or 0, roll_die, variant=self.variant)
        intensity, duration = rolled.intensity, rolled.duration
        return Outcome(
            (art, split(art.value, options.rhythm, 0, self.variant), rolled),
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
        declared = split(art_of(sheet, options.art).value, options.rhythm, 0, self.variant)
        return [*_recent_defences(declared, rules, defender)]

    def luck_of(self, faces: Faces, numbers: Mapping[str, int]) -> tuple[Variant, int, bool]:
        d4s = [face for sides, face in faces if sides == 4]
        return self.variant, len(d4s), any(map(self.variant.hits, d4s))

    def tallies(self, rolls: Counter[Any]) -> list[Tally]:
        hits, expected, count = 0, Fraction(0), rolls.total()
        for (variant, d4s, hit), times in rolls.items():
            hits += hit * times
            expected += Split(d4s, 0, variant).success * times
        labels = [_("Hits"), _("Misses")]
        return [Tally(_("WotA hits"), labels, [hits, count - hits], [expected, count - expected])]


GAME = WotaGame()
