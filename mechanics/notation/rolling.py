"""Rolling an expression. The same faces in the same order always give the same roll."""

from collections.abc import Mapping
from dataclasses import replace

from mechanics import limits
from mechanics.dice import RollDie
from mechanics.errors import Refusal
from mechanics.game import Outcome
from mechanics.messages import _
from mechanics.notation.bounds import sized
from mechanics.notation.reading import Reading, read
from mechanics.notation.tree import (
    ARITHMETIC,
    Bracketed,
    Dice,
    Die,
    Group,
    Negated,
    Node,
    Operation,
    Piece,
    Rolled,
    RolledPool,
    Total,
    TypedName,
)


def resolve(inputs: Mapping[str, str], attributes: Mapping[str, int], roll_die: RollDie) -> Outcome[Rolled]:
    reading = read(inputs["dice"], attributes)
    roller = _Roller(reading, roll_die)
    rolls = tuple(roller.total() for _ in range(reading.expression.repeats))
    result = ""
    if len(rolls) == 1:
        numbers = {"Total": rolls[0].value}
        if reading.test:
            result = "Success" if rolls[0].passed else "Failure"
    else:
        numbers = {f"Total {place}": roll.value for place, roll in enumerate(rolls, 1)}
    return Outcome(
        Rolled(rolls, reading.expression.notes),
        result=result,
        numbers=numbers,
        attributes={attribute.name: attribute.value for attribute in reading.found.values()},
        comment=reading.comment,
    )


class _Roller:
    def __init__(self, reading: Reading, roll_die: RollDie) -> None:
        self._reading = reading
        self._roll_die = roll_die
        self._throws = 0

    def total(self) -> Total:
        value, pieces = self._evaluate(self._reading.expression.total)
        test = self._reading.test
        return Total(pieces, value, str(test), test.holds(value) if test else None)

    def _evaluate(self, node: Node) -> tuple[int, tuple[Piece, ...]]:
        match node:
            case int():
                return node, (str(node),)
            case TypedName(typed):
                attribute = self._reading.found[typed]
                return attribute.value, (attribute,)
            case Dice():
                dice = sized(node, self._reading.found)
                assert dice
                pool = self._pool(dice, str(node))
                size = () if node.size is None else self._evaluate(Bracketed(node.size))[1]
                return pool.value, (*size, pool)
            case Group():
                return self._group(node)
            case Negated(inner):
                value, pieces = self._evaluate(inner)
                return -value, ("−", *pieces)
            case Bracketed(inner):
                value, pieces = self._evaluate(inner)
                return value, ("(", *pieces, ")")
            case Operation(left, symbol, right):
                first, before = self._evaluate(left)
                second, after = self._evaluate(right)
                return ARITHMETIC[symbol](first, second), (*before, f" {symbol} ", *after)

    def _group(self, group: Group) -> tuple[int, tuple[Piece, ...]]:
        rolls = [self._evaluate(member) for member in group.members]
        kept = _kept([value for value, _ in rolls], group.kept)
        pieces: list[Piece] = []
        for place, (_value, shown) in enumerate(rolls):
            pieces += [", " if place else "{", *(shown if place in kept else map(_dropped, shown))]
        return sum(rolls[place][0] for place in kept), (*pieces, group.closing)

    def _pool(self, dice: Dice, notation: str) -> RolledPool:
        # Each run counts as one die: those that it replaced, itself, and any that compound with it.
        runs: list[list[Die]] = []
        for _die in range(dice.count):
            runs.append(self._settled(dice, extra=False))
            while any(explosion.holds(runs[-1][-1].face) for explosion in dice.explosions):
                if not dice.compounds:
                    runs.append([])
                runs[-1] += self._settled(dice, extra=True)

        values = [sum(die.value for die in run if not die.rerolled) for run in runs]
        kept = _kept(values, dice.kept(len(runs)))
        for place, (run, value) in enumerate(zip(runs, values, strict=True)):
            if place not in kept:
                run[:] = map(_dropped_die, run)
            elif dice.success:
                run[-1] = replace(run[-1], success=dice.succeeds(value), failure=dice.fails(value))
        total = sum(dice.score(values[place]) for place in kept)
        return RolledPool(notation, tuple(die for run in runs for die in run), total, dice.fudge)

    def _settled(self, dice: Dice, extra: bool) -> list[Die]:
        """Throw one die until it stands, and return it after those that it replaced."""
        sides = len(dice.faces)
        replaced: list[Die] = []
        face = self._throw(dice)
        while (dice.until_clear or not replaced) and any(reroll.holds(face) for reroll in dice.rerolls):
            replaced.append(Die(sides, face, face, rerolled=True, extra=extra))
            face = self._throw(dice)
        return [*replaced, Die(sides, face, dice.value_of(face), extra=extra)]

    def _throw(self, dice: Dice) -> int:
        self._throws += 1
        if self._throws > limits.DICE:
            raise Refusal(
                _(
                    "One roll can use {limit:,} dice at most, counting repeats, rerolls and extra dice; "
                    "this one ran past that. Roll fewer dice.",
                    limit=limits.DICE,
                )
            )
        return dice.faces[self._roll_die(len(dice.faces)) - 1]


def _kept(values: list[int], ranks: range) -> set[int]:
    """Return the places in `values` of those with these ranks, counting from the lowest."""
    return set(sorted(range(len(values)), key=values.__getitem__)[ranks.start : ranks.stop])


def _dropped(piece: Piece) -> Piece:
    return (
        replace(piece, dice=tuple(map(_dropped_die, piece.dice))) if isinstance(piece, RolledPool) else piece
    )


def _dropped_die(die: Die) -> Die:
    return replace(die, dropped=not die.rerolled, success=False, failure=False)
