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

from mechanics import dice, limits
from mechanics.attributes import Sum
from mechanics.errors import Refusal
from mechanics.game import Faces, FollowUp, Game, Outcome, Sheet
from mechanics.luck import Tally
from mechanics.messages import Message, _, pgettext, signed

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


@dataclass(frozen=True, slots=True)
class HiloThresholds:
    """The faces that explode, and the totals at which the bands begin."""

    up: int | None  # A die of this or more adds another d6. With None, no die does.
    down: int | None  # A die of this or less takes another d6 off.
    bands: tuple[int, int, int, int]  # These are the lowest totals of every band but the worst.

    def direction(self, face: int) -> int:
        """Return 1 if this face adds another d6, -1 if it takes one off, and otherwise 0."""
        if self.up is not None and face >= self.up:
            return 1
        return -1 if self.down is not None and face <= self.down else 0

    def span(self, band: Band) -> Message:
        """Return the totals of a band in words, such as `6 to 14`."""
        place = _BANDS.index(band)
        if place == 0:
            return _("below {total}", total=signed(self.bands[0]))
        if place == len(self.bands):
            return _("{total} or more", total=signed(self.bands[-1]))
        return _("{low} to {high}", low=signed(self.bands[place - 1]), high=signed(self.bands[place] - 1))


STANDARD = HiloThresholds(up=6, down=1, bands=(0, 6, 15, 21))
SPANS = {band: STANDARD.span(band) for band in Band}


@dataclass(frozen=True, slots=True)
class Die:
    face: int
    extra: int | None = None  # This is the further d6, if the face exploded.
    thresholds: HiloThresholds = field(default=STANDARD, repr=False)

    @property
    def direction(self) -> int:
        return self.thresholds.direction(self.face)

    @property
    def value(self) -> int:
        return self.face + self.direction * self.extra if self.extra else self.face


@dataclass(frozen=True, slots=True)
class Roll:
    dice: tuple[Die, Die]
    trait: int

    @property
    def thresholds(self) -> HiloThresholds:
        return self.dice[0].thresholds

    @property
    def total(self) -> int:
        return sum(die.value for die in self.dice) + self.trait

    @property
    def band(self) -> Band:
        return band_of(self.total, self.thresholds)


@dataclass(frozen=True, slots=True)
class Odds:
    totals: Mapping[int, Fraction]
    bands: Mapping[Band, Fraction]  # The worst band comes first.


def band_of(total: int, thresholds: HiloThresholds = STANDARD) -> Band:
    return _BANDS[bisect(thresholds.bands, total)]


def roll(trait: int, roll_die: dice.RollDie = dice.roll_die, thresholds: HiloThresholds = STANDARD) -> Roll:
    _check(trait)
    return Roll((_draw(roll_die, thresholds), _draw(roll_die, thresholds)), trait)


def odds(trait: int, thresholds: HiloThresholds = STANDARD) -> Odds:
    _check(trait)
    totals = {bare + trait: Fraction(ways, 36 * 36) for bare, ways in _bare_ways(thresholds)}
    bands = dict.fromkeys(Band, Fraction(0))
    for total, chance in totals.items():
        bands[band_of(total, thresholds)] += chance
    return Odds(totals, bands)


def margins(trait: int, versus: int, thresholds: HiloThresholds = STANDARD) -> dict[int, Fraction]:
    """Return the chance of each lead of one total over an opposing one, lowest lead first."""
    _check(trait)
    _check(versus)
    ways = Counter[int]()
    for (first, some), (second, others) in product(_bare_ways(thresholds), repeat=2):
        ways[first + trait - second - versus] += some * others
    return {margin: Fraction(count, 36**4) for margin, count in sorted(ways.items())}


def win_tie_loss(
    trait: int, versus: int, thresholds: HiloThresholds = STANDARD
) -> tuple[Fraction, Fraction, Fraction]:
    chances = margins(trait, versus, thresholds)
    win = sum((chance for margin, chance in chances.items() if margin > 0), Fraction(0))
    tie = chances.get(0, Fraction(0))
    return win, tie, 1 - win - tie


@dataclass(frozen=True, slots=True)
class Options:
    trait: str


class HiloGame(Game[Options, tuple[Sum, Roll]]):
    id = "hilo"
    options = Options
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

    def __init__(self, thresholds: HiloThresholds) -> None:
        self.thresholds = thresholds

    def roll(self, options: Options, sheet: Sheet, roll_die: dice.RollDie) -> Outcome[tuple[Sum, Roll]]:
        trait = trait_of(sheet, options.trait)
        rolled = roll(trait.value, roll_die, self.thresholds)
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
            mark = {1: "↑+", -1: "↓−", 0: ""}[self.thresholds.direction(face)]
            shown.append(f"{face}{mark}{next(drawn, '') if mark else ''}")
        return " ".join(shown)

    def luck_of(self, faces: Faces, numbers: Mapping[str, int]) -> tuple[HiloThresholds, int, Band]:
        trait = max(-limits.TRAIT, min(numbers.get("Trait", 0), limits.TRAIT))  # An import may hold anything.
        return self.thresholds, trait, band_of(numbers.get("Total", 0), self.thresholds)

    def tallies(self, rolls: Counter[Any]) -> list[Tally]:
        seen, expected = dict.fromkeys(Band, 0), dict.fromkeys(Band, Fraction(0))
        for (thresholds, trait, rolled), count in rolls.items():
            seen[rolled] += count
            for band, chance in odds(trait, thresholds).bands.items():
                expected[band] += chance * count
        labels = [self.wording[band] for band in Band]
        return [Tally(_("Hilo bands"), labels, [*seen.values()], [*expected.values()])]


def trait_of(sheet: Sheet, typed: str) -> Sum:
    return sheet.sum(typed).stopped(-limits.TRAIT, limits.TRAIT)


def _check(trait: int) -> None:
    limits.within(pgettext("subject", "The trait"), trait, -limits.TRAIT, limits.TRAIT)


def _draw(roll_die: dice.RollDie, thresholds: HiloThresholds) -> Die:
    face = roll_die(6)
    return Die(face, roll_die(6) if thresholds.direction(face) else None, thresholds)


@lru_cache(maxsize=32)
def _bare_ways(thresholds: HiloThresholds) -> list[tuple[int, int]]:
    """Return each total of the two dice, lowest first, with its number of ways."""
    # Every face is paired with an extra die, used or not, so that all 36 ways are equally likely.
    one_die = [Die(face, extra, thresholds).value for face, extra in product(range(1, 7), repeat=2)]
    return sorted(Counter(map(sum, product(one_die, repeat=2))).items())


GAME = HiloGame(STANDARD)
