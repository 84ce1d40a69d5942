"""Hilo d6, by ham2anv: two d6 that explode up on a 6 and down on a 1, plus a trait."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import pairwise, product
from typing import Any, ClassVar

from mechanics import dice, limits
from mechanics.attributes import Sum
from mechanics.errors import Refusal
from mechanics.game import Faces, FollowUp, Game, Outcome, Sheet
from mechanics.luck import Tally
from mechanics.messages import _, pgettext

__all__ = ["Band", "Die", "Odds", "Roll", "odds", "roll"]

AVERAGE_TRAIT = 3


class Band(StrEnum):
    EXTRAORDINARY_FAILURE = "Extraordinary Failure"
    FAILURE = "Failure"
    SUCCESS_WITH_COST = "Success with Cost"
    SUCCESS = "Success"
    EXTRAORDINARY_SUCCESS = "Extraordinary Success"


_LOWEST_TOTALS = (0, 6, 15, 21)  # of every band but the worst
_SPANS = (
    _("below {total}", total=_LOWEST_TOTALS[0]),
    *(_("{low} to {high}", low=low, high=above - 1) for low, above in pairwise(_LOWEST_TOTALS)),
    _("{total} or more", total=_LOWEST_TOTALS[-1]),
)
SPANS = dict(zip(Band, _SPANS, strict=True))

# These ids are stored. The game's `wording` has the words for them.
PAID, DECLINED = "Success with Cost (paid)", "Failure (cost declined)"


@dataclass(frozen=True, slots=True)
class Die:
    face: int
    extra: int | None = None  # the further d6 after a 6 or a 1

    @property
    def value(self) -> int:
        extra = self.extra or 0
        return self.face - extra if self.face == 1 else self.face + extra


@dataclass(frozen=True, slots=True)
class Roll:
    dice: tuple[Die, Die]
    trait: int

    @property
    def total(self) -> int:
        return sum(die.value for die in self.dice) + self.trait

    @property
    def band(self) -> Band:
        return band_of(self.total)


@dataclass(frozen=True, slots=True)
class Odds:
    totals: Mapping[int, Fraction]
    bands: Mapping[Band, Fraction]  # worst first


def band_of(total: int) -> Band:
    return list(Band)[sum(total >= lowest for lowest in _LOWEST_TOTALS)]


def roll(trait: int, roll_die: dice.RollDie = dice.roll_die) -> Roll:
    _check(trait)
    return Roll((_draw(roll_die), _draw(roll_die)), trait)


def odds(trait: int) -> Odds:
    _check(trait)
    totals = {bare + trait: Fraction(ways, 36 * 36) for bare, ways in sorted(_BARE_WAYS.items())}
    bands = dict.fromkeys(Band, Fraction(0))
    for total, chance in totals.items():
        bands[band_of(total)] += chance
    return Odds(totals, bands)


def margins(trait: int, versus: int) -> dict[int, Fraction]:
    """The chance of each lead, lowest first, of one total over that of an opposing roll."""
    _check(trait)
    _check(versus)
    ways = Counter[int]()
    for (first, some), (second, others) in product(_BARE_WAYS.items(), repeat=2):
        ways[first + trait - second - versus] += some * others
    return {margin: Fraction(count, 36**4) for margin, count in sorted(ways.items())}


def win_tie_loss(trait: int, versus: int) -> tuple[Fraction, Fraction, Fraction]:
    chances = margins(trait, versus)
    win = sum((chance for margin, chance in chances.items() if margin > 0), Fraction(0))
    tie = chances.get(0, Fraction(0))
    return win, tie, 1 - win - tie


@dataclass(frozen=True, slots=True)
class Options:
    trait: str


class Hilo(Game[Options, tuple[Sum, Roll]]):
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

    def roll(self, options: Options, sheet: Sheet, roll_die: dice.RollDie) -> Outcome[tuple[Sum, Roll]]:
        trait = sheet.sum(options.trait)
        rolled = roll(trait.value, roll_die)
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
        drawn = (str(face) for _, face in faces)
        marks = {"6": "↑+", "1": "↓−"}
        return " ".join(face + marks[face] + next(drawn, "") if face in marks else face for face in drawn)

    def luck_of(self, faces: Faces, numbers: Mapping[str, int]) -> tuple[int, Band]:
        trait = max(-limits.TRAIT, min(numbers.get("Trait", 0), limits.TRAIT))  # an import may hold anything
        return trait, band_of(numbers.get("Total", 0))

    def tallies(self, rolls: Counter[Any]) -> list[Tally]:
        seen, expected = dict.fromkeys(Band, 0), dict.fromkeys(Band, Fraction(0))
        for (trait, rolled), count in rolls.items():
            seen[rolled] += count
            for band, chance in odds(trait).bands.items():
                expected[band] += chance * count
        labels = [self.wording[band] for band in Band]
        return [Tally(_("Hilo bands"), labels, [*seen.values()], [*expected.values()])]


def _check(trait: int) -> None:
    limits.within(pgettext("subject", "The trait"), trait, -limits.TRAIT, limits.TRAIT)


def _draw(roll_die: dice.RollDie) -> Die:
    face = roll_die(6)
    return Die(face, roll_die(6) if face in (1, 6) else None)


# Every face is paired with an extra die, used or not, so that all 36 ways are equally likely.
_ONE_DIE = [
    Die(face, extra if face in (1, 6) else None).value for face, extra in product(range(1, 7), repeat=2)
]
_BARE_WAYS = Counter(first + second for first, second in product(_ONE_DIE, repeat=2))


GAME = Hilo()
