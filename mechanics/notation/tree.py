"""An expression once it is read, and the records that its roll and its odds give back."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from mechanics.attributes import Sum
from mechanics.messages import Message, signed

ARITHMETIC: Mapping[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "−": operator.sub,
    "×": operator.mul,
    "÷": operator.floordiv,
}
_COMPARISONS: Mapping[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True, slots=True)
class Criterion:
    comparison: str
    number: int

    def holds(self, value: int) -> bool:
        return _COMPARISONS[self.comparison](value, self.number)

    def among(self, faces: range) -> range:
        first = self.number + (self.comparison == ">")
        last = self.number - (self.comparison == "<")
        return range(
            faces.start if "<" in self.comparison else max(faces.start, first),
            faces.stop if ">" in self.comparison else min(faces.stop, last + 1),
        )

    def notation(self, implied: str = "=") -> str:
        bare = self.comparison == implied and self.number >= 0
        return f"{'' if bare else self.comparison}{self.number}"

    def __str__(self) -> str:
        return f"{self.comparison.replace('>=', '≥').replace('<=', '≤')} {signed(self.number)}"


class Test(tuple[Criterion, ...]):
    """What a total must meet in order to pass. It is empty if the roll has no test."""

    def holds(self, total: int) -> bool:
        return all(criterion.holds(total) for criterion in self)

    def __str__(self) -> str:
        return " & ".join(map(str, self))


@dataclass(frozen=True, slots=True)
class Selection:
    kind: str  # The kind is kh, kl, dh or dl.
    count: int

    def __str__(self) -> str:
        return f"{self.kind}{self.count}"


def kept_places(selections: tuple[Selection, ...], rolled: int) -> range:
    """Return the places that are kept among this many results, sorted lowest first."""
    places = range(rolled)
    for selection in selections:
        count = selection.count
        places = {
            "kh": places[-count:],
            "kl": places[:count],
            "dh": places[:-count],
            "dl": places[count:],
        }[selection.kind]
    return places


@dataclass(frozen=True, slots=True)
class Dice:
    """A pool, with its modifiers in the order in which they apply."""

    count: int
    faces: range
    rerolls: tuple[Criterion, ...] = ()
    until_clear: bool = False
    explosions: tuple[Criterion, ...] = ()
    compounds: bool = False  # An extra die then adds to the one that exploded, and they count as one.
    minimum: int | None = None
    maximum: int | None = None
    selections: tuple[Selection, ...] = ()
    success: Criterion | None = None
    failure: Criterion | None = None
    size: "Node | None" = None  # `(Daring)d6` has a size, from which `bounds.sized` works out the count.

    @property
    def fudge(self) -> bool:
        return self.faces.start < 0

    @property
    def die(self) -> str:
        return "dF" if self.fudge else f"d{len(self.faces)}"

    def meeting(self, conditions: tuple[Criterion, ...]) -> set[int]:
        return set().union(*(condition.among(self.faces) for condition in conditions))

    def value_of(self, face: int) -> int:
        raised = face if self.minimum is None else max(face, self.minimum)
        return raised if self.maximum is None else min(raised, self.maximum)

    def succeeds(self, value: int) -> bool:
        return self.success is not None and self.success.holds(value)

    def fails(self, value: int) -> bool:
        return self.failure is not None and self.failure.holds(value)

    def score(self, value: int) -> int:
        """Return what a kept die adds to the pool."""
        return self.succeeds(value) - self.fails(value) if self.success else value

    def kept(self, rolled: int) -> range:
        return kept_places(self.selections, rolled)

    def __str__(self) -> str:
        parts = [f"{self.count if self.size is None else ''}{self.die}"]
        parts += [("rr" if self.until_clear else "ro") + reroll.notation() for reroll in self.rerolls]
        if self.explosions == (Criterion("=", self.faces[-1]),):
            parts.append("!!" if self.compounds else "!")
        elif self.compounds:
            parts += [f"!![{explosion.notation()}]" for explosion in self.explosions]
        else:
            parts += [f"e{explosion.notation()}" for explosion in self.explosions]
        if self.minimum is not None:
            parts.append(f"mi{self.minimum}")
        if self.maximum is not None:
            parts.append(f"ma{self.maximum}")
        parts += map(str, self.selections)
        if self.success:
            parts.append(f"t{self.success.notation('>=')}")
        if self.failure:
            parts.append(f"f{self.failure.notation('<=')}")
        return "".join(parts)


@dataclass(frozen=True, slots=True)
class TypedName:
    typed: str


@dataclass(frozen=True, slots=True)
class Negated:
    inner: "Node"


@dataclass(frozen=True, slots=True)
class Bracketed:
    inner: "Node"


@dataclass(frozen=True, slots=True)
class Operation:
    left: "Node"
    symbol: str
    right: "Node"


@dataclass(frozen=True, slots=True)
class Group:
    """Whole rolls, of which some are kept: `{1d8,1d6}kh1`."""

    members: tuple["Node", ...]
    selections: tuple[Selection, ...]

    @property
    def kept(self) -> range:
        return kept_places(self.selections, len(self.members))

    @property
    def closing(self) -> str:
        return "}" + "".join(map(str, self.selections))


Node = int | TypedName | Dice | Negated | Bracketed | Operation | Group


@dataclass(frozen=True, slots=True)
class TotalTest:
    comparison: str
    target: Node  # The target never has dice.


@dataclass(frozen=True, slots=True)
class Expression:
    repeats: int
    total: Node
    tests: tuple[TotalTest, ...]  # A range, such as 7<=2d6<=9, has two.
    notes: tuple[Message, ...]

    def leaves(self) -> Iterator[int | TypedName | Dice]:
        yield from leaves(self.total)
        for test in self.tests:
            yield from leaves(test.target)


def leaves(node: Node) -> Iterator[int | TypedName | Dice]:
    match node:
        case Operation(left, _, right):
            yield from leaves(left)
            yield from leaves(right)
        case Negated(inner) | Bracketed(inner):
            yield from leaves(inner)
        case Group(members):
            for member in members:
                yield from leaves(member)
        case Dice(size=size) if size is not None:
            yield from leaves(size)
            yield node
        case _:
            yield node


def has_dice(node: Node) -> bool:
    return any(isinstance(leaf, Dice) for leaf in leaves(node))


# What a roll and its odds give back


@dataclass(frozen=True, slots=True)
class Die:
    sides: int
    face: int
    value: int  # The value is the face after any minimum or maximum.
    dropped: bool = False
    rerolled: bool = False  # The die is set aside, and the next one takes its place.
    extra: bool = False  # An explosion added the die.
    success: bool = False
    failure: bool = False  # The die takes one success away.


@dataclass(frozen=True, slots=True)
class RolledPool:
    notation: str
    dice: tuple[Die, ...]  # The dice are in the order rolled.
    value: int
    fudge: bool


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str
    value: int


Piece = str | Attribute | RolledPool | Sum  # A sum is an attribute with the conditions on it.


@dataclass(frozen=True, slots=True)
class Total:
    pieces: tuple[Piece, ...]  # The pieces are in reading order.
    value: int
    test: str
    passed: bool | None


@dataclass(frozen=True, slots=True)
class Rolled:
    rolls: tuple[Total, ...]  # Each repeat has its own total.
    notes: tuple[Message, ...]  # These explain the forms that other bots read differently.


@dataclass(frozen=True, slots=True)
class Spread:
    notation: str  # This is one roll, without its test. Attributes appear as their values.
    chances: Mapping[int, Fraction]  # The lowest total comes first. With `left_out` they sum to 1.
    mean: Fraction  # The mean is of the totals in `chances`.
    test: str
    passing: frozenset[int]
    chance: Fraction | None  # The chance of passing falls short of the truth by `left_out` at most.
    left_out: Fraction  # This is the chance of more explosions than were followed.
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
