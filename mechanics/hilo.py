"""Hilo d6, by ham2anv: two d6 that explode up on a high face and down on a low one, plus a trait."""

from bisect import bisect
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any, ClassVar

from mechanics import dice, limits, variants
from mechanics.attributes import Sum
from mechanics.errors import Refusal
from mechanics.game import Faces, FollowUp, Game, Outcome, Sheet
from mechanics.luck import Tally
from mechanics.messages import Message, _, pgettext, signed
from mechanics.variants import STANDARD, Variant

__all__ = ["Band", "Die", "Odds", "Roll", "odds", "roll"]

AVERAGE_TRAIT = 3


class Band(StrEnum):
    EXTRAORDINARY_FAILURE = "Extraordinary Failure"
    FAILURE = "Failure"
    SUCCESS_WITH_COST = "Success with Cost"
    SUCCESS = "Success"
    EXTRAORDINARY_SUCCESS = "Extraordinary Success"


_BANDS = tuple(Band)

# These ids are stored. The game's `wording` has the words for them.
PAID, DECLINED = "Success with Cost (paid)", "Failure (cost declined)"


def span(band: Band, variant: Variant = STANDARD) -> Message:
    """Return the totals of a band in words, such as `6 to 14`."""
    place, bands = _BANDS.index(band), variant.bands
    if place == 0:
        return _("below {total}", total=signed(bands[0]))
    if place == len(bands):
        return _("{total} or more", total=signed(bands[-1]))
    if bands[place - 1] + 1 == bands[place]:
        return _("exactly {total}", total=signed(bands[place - 1]))
    return _("{low} to {high}", low=signed(bands[place - 1]), high=signed(bands[place] - 1))


SPANS = {band: span(band) for band in Band}


@dataclass(frozen=True, slots=True)
class Die:
    face: int
    extra: int | None = None  # This is the further d6, if the face exploded.
    variant: Variant = field(default=STANDARD, repr=False)

    @property
    def direction(self) -> int:
        return self.variant.direction(self.face)

    @property
    def value(self) -> int:
        return self.face + self.direction * self.extra if self.extra else self.face


@dataclass(frozen=True, slots=True)
class Roll:
    dice: tuple[Die, Die]
    trait: int

    @property
    def variant(self) -> Variant:
        return self.dice[0].variant

    @property
    def total(self) -> int:
        return sum(die.value for die in self.dice) + self.trait

    @property
    def band(self) -> Band:
        return band_of(self.total, self.variant)


@dataclass(frozen=True, slots=True)
class Odds:
    totals: Mapping[int, Fraction]
    bands: Mapping[Band, Fraction]  # The worst band comes first.


def band_of(total: int, variant: Variant = STANDARD) -> Band:
    return _BANDS[bisect(variant.bands, total)]


def roll(trait: int, roll_die: dice.RollDie = dice.roll_die, *, variant: Variant | str | None = None) -> Roll:
    _check(trait)
    variant = variants.of(variant)
    return Roll((_draw(roll_die, variant), _draw(roll_die, variant)), trait)


def odds(trait: int, *, variant: Variant | str | None = None) -> Odds:
    _check(trait)
    variant = variants.of(variant)
    totals = {bare + trait: Fraction(ways, 36 * 36) for bare, ways in _bare_ways(variant)}
    bands = dict.fromkeys(Band, Fraction(0))
    for total, chance in totals.items():
        bands[band_of(total, variant)] += chance
    return Odds(totals, bands)


def margins(trait: int, versus: int, variant: Variant = STANDARD) -> dict[int, Fraction]:
    """Return the chance of each lead of one total over an opposing one, lowest lead first."""
    _check(trait)
    _check(versus)
    ways = Counter[int]()
    for (first, some), (second, others) in product(_bare_ways(variant), repeat=2):
        ways[first + trait - second - versus] += some * others
    return {margin: Fraction(count, 36**4) for margin, count in sorted(ways.items())}


def win_tie_loss(trait: int, versus: int, variant: Variant = STANDARD) -> tuple[Fraction, Fraction, Fraction]:
    chances = margins(trait, versus, variant)
    win = sum((chance for margin, chance in chances.items() if margin > 0), Fraction(0))
    tie = chances.get(0, Fraction(0))
    return win, tie, 1 - win - tie


@dataclass(frozen=True, slots=True)
class Options:
    trait: str


class HiloGame(Game[Options, tuple[Sum, Roll]]):
    id = "hilo"
    options = Options
    variant_words = variants.HILO_WORDS
    follow_ups: ClassVar = {
        PAID: FollowUp(_("Pay the cost"), awaited=True, pays_cost=True),
        DECLINED: FollowUp(_("Take the failure"), awaited=True),
    }
    wording: ClassVar = {
        Band.EXTRAORDINARY_FAILURE: _("Extraordinary Failure"),
        Band.FAILURE: _("Failure"),
        Band.SUCCESS_WITH_COST: _("Success with Cost"),
        Band.SUCCESS: _("Success"),
        Band.EXTRAORDINARY_SUCCESS: _("Extraordinary Success"),
        PAID: _("Success with Cost (paid)"),
        DECLINED: _("Failure (cost declined)"),
        "Trait": _("Trait"),
        "Total": _("Total"),
    }

    def roll(self, options: Options, sheet: Sheet, roll_die: dice.RollDie) -> Outcome[tuple[Sum, Roll]]:
        trait = trait_of(sheet, options.trait)
        rolled = roll(trait.value, roll_die, variant=self.variant)
        return Outcome(
            (trait, rolled),
            result=rolled.band.value,
            numbers={"Trait": rolled.trait, "Total": rolled.total},
            attributes=trait.attributes,
            offers=(PAID, DECLINED) if rolled.band is Band.SUCCESS_WITH_COST else (),
        )

    def read(self, text: str) -> Options:
        if not text:
            raise Refusal(_("Hilo needs a trait, like: hilo 3, or hilo Daring+1"))
        return Options(text)

    def write(self, options: Options) -> str:
        return f"hilo {options.trait}"

    def dice_line(self, faces: Faces) -> str:
        drawn, shown = (face for _, face in faces), []
        for face in drawn:
            mark = {1: "↑+", -1: "↓−", 0: ""}[self.variant.direction(face)]
            shown.append(f"{face}{mark}{next(drawn, '') if mark else ''}")
        return " ".join(shown)

    def luck_of(self, faces: Faces, numbers: Mapping[str, int]) -> tuple[Variant, int, Band]:
        trait = max(-limits.TRAIT, min(numbers.get("Trait", 0), limits.TRAIT))  # An import may hold anything.
        return self.variant, trait, band_of(numbers.get("Total", 0), self.variant)

    def tallies(self, rolls: Counter[Any]) -> list[Tally]:
        seen, expected = dict.fromkeys(Band, 0), dict.fromkeys(Band, Fraction(0))
        for (variant, trait, rolled), count in rolls.items():
            seen[rolled] += count
            for band, chance in odds(trait, variant=variant).bands.items():
                expected[band] += chance * count
        labels = [self.wording[band] for band in Band]
        return [Tally(_("Hilo bands"), labels, [*seen.values()], [*expected.values()])]


def trait_of(sheet: Sheet, typed: str) -> Sum:
    return sheet.sum(typed).stopped(-limits.TRAIT, limits.TRAIT)


def _check(trait: int) -> None:
    limits.within(pgettext("subject", "The trait"), trait, -limits.TRAIT, limits.TRAIT)


def _draw(roll_die: dice.RollDie, variant: Variant) -> Die:
    face = roll_die(6)
    return Die(face, roll_die(6) if variant.direction(face) else None, variant)


@lru_cache(maxsize=32)
def _bare_ways(variant: Variant) -> list[tuple[int, int]]:
    """Return each total of the two dice, lowest first, with its number of ways."""
    # Every face is paired with an extra die, used or not, so that all 36 ways are equally likely.
    one_die = [Die(face, extra, variant).value for face, extra in product(range(1, 7), repeat=2)]
    return sorted(Counter(map(sum, product(one_die, repeat=2))).items())


GAME = HiloGame()
