"""What rolling ordinary dice, or asking for their odds, gives back."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from mechanics.messages import Message


@dataclass(frozen=True, slots=True)
class Die:
    sides: int
    face: int
    value: int  # the face after any minimum or maximum
    dropped: bool = False
    rerolled: bool = False  # set aside; the next die takes its place
    extra: bool = False  # added by an explosion
    success: bool = False
    failure: bool = False  # takes one success away


@dataclass(frozen=True, slots=True)
class Pool:
    notation: str
    dice: tuple[Die, ...]  # in the order rolled
    value: int
    fudge: bool


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str
    value: int


Piece = str | Attribute | Pool


@dataclass(frozen=True, slots=True)
class Total:
    pieces: tuple[Piece, ...]  # in reading order
    value: int
    test: str
    passed: bool | None


@dataclass(frozen=True, slots=True)
class Rolled:
    rolls: tuple[Total, ...]  # one for each repeat
    notes: tuple[Message, ...]  # the meaning chosen for forms that other bots read differently


@dataclass(frozen=True, slots=True)
class Spread:
    notation: str  # of one roll, without its test; attributes appear as their values
    chances: Mapping[int, Fraction]  # lowest total first; with `left_out` they sum to 1
    mean: Fraction  # of the totals in `chances`
    test: str
    passing: frozenset[int]
    chance: Fraction | None  # of passing; short of the truth by `left_out` at most
    left_out: Fraction  # the chance of more explosions than were followed
    repeats: int


@dataclass(frozen=True, slots=True)
class Odds:
    first: Spread
    second: Spread | None
    # For the first roll. What either roll left out is in none of the three.
    win: Fraction | None
    tie: Fraction | None
    loss: Fraction | None
    notes: tuple[Message, ...]
