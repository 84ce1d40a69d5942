"""The exact distribution of an expression. Loads icepool, so it belongs in the worker process."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import prod

from mechanics.messages import signed
from mechanics.notation.bounds import Found, sized
from mechanics.notation.counting import Budget, TooCostly, Ways, added, combined, digits_of, mapped
from mechanics.notation.group_odds import group_ways
from mechanics.notation.pool_odds import pool_ways
from mechanics.notation.reading import Reading, read
from mechanics.notation.records import Odds, Spread
from mechanics.notation.tree import ARITHMETIC, Bracketed, Dice, Group, Name, Negated, Node, Operation

# The chance that each exploding pool may leave out: the first if it can be afforded, else the second.
_FINE, _COARSE = Fraction(1, 10**9), Fraction(1, 10**4)


@dataclass(frozen=True, slots=True)
class _Counted:
    notation: str
    ways: Ways
    covered: Fraction = Fraction(1)

    @property
    def each_way(self) -> Fraction:
        return self.covered / sum(self.ways.values())


def odds(text: str, attributes: Mapping[str, int], versus: str | None = None) -> Odds:
    readings = [read(text, attributes)]
    if versus is not None:
        readings.append(read(versus, attributes))
    counted = _count_all(readings)
    spreads = list(map(_spread, readings, counted))
    notes = tuple(dict.fromkeys(note for reading in readings for note in reading.expression.notes))
    if versus is None:
        return Odds(spreads[0], None, None, None, None, notes)
    return Odds(spreads[0], spreads[1], *_contest(*counted), notes)


def _count_all(readings: list[Reading]) -> list[_Counted]:
    def attempt(tolerance: Fraction) -> list[_Counted]:
        budget = Budget()
        counted = [_count(reading.expression.total, reading.found, tolerance, budget) for reading in readings]
        # Reducing each count to a fraction is a cost too.
        budget.spend(sum(len(roll.ways) * (4 + digits_of(roll.ways) ** 2 / 8_000) for roll in counted))
        return counted

    try:
        return attempt(_FINE)
    except TooCostly:
        leaves = (leaf for reading in readings for leaf in reading.expression.leaves())
        if not any(isinstance(leaf, Dice) and leaf.explosions for leaf in leaves):
            raise
        return attempt(_COARSE)


def _count(node: Node, found: Found, tolerance: Fraction, budget: Budget) -> _Counted:
    match node:
        case int():
            return _Counted(str(node), {node: 1})
        case Name(typed):
            value = found[typed].value
            return _Counted(f"({signed(value)})" if value < 0 else str(value), {value: 1})
        case Dice():
            dice = sized(node, found)
            assert dice
            return _Counted(str(dice), *pool_ways(dice, tolerance, budget))
        case Group(members):
            rolls = [_count(member, found, tolerance, budget) for member in members]
            return _Counted(
                "{" + ", ".join(roll.notation for roll in rolls) + node.closing,
                group_ways([roll.ways for roll in rolls], node.kept, budget),
                prod((roll.covered for roll in rolls), start=Fraction(1)),
            )
        case Negated(inner):
            roll = _count(inner, found, tolerance, budget)
            return _Counted(f"−{roll.notation}", mapped(roll.ways, int.__neg__), roll.covered)
        case Bracketed(inner):
            roll = _count(inner, found, tolerance, budget)
            return _Counted(f"({roll.notation})", roll.ways, roll.covered)
        case Operation(left, symbol, right):
            first, second = _count(left, found, tolerance, budget), _count(right, found, tolerance, budget)
            if symbol == "+":
                ways = added(first.ways, second.ways, budget)
            elif symbol == "−":
                ways = added(first.ways, mapped(second.ways, int.__neg__), budget)
            else:
                ways = combined(first.ways, second.ways, ARITHMETIC[symbol], budget)
            return _Counted(
                f"{first.notation} {symbol} {second.notation}", ways, first.covered * second.covered
            )


def _spread(reading: Reading, roll: _Counted) -> Spread:
    test, each_way = reading.test, roll.each_way
    passing = frozenset(filter(test.holds, roll.ways) if test else ())
    return Spread(
        notation=roll.notation,
        chances={total: count * each_way for total, count in sorted(roll.ways.items())},
        mean=Fraction(sum(total * count for total, count in roll.ways.items()), sum(roll.ways.values())),
        test=str(test or ""),
        passing=passing,
        chance=sum(roll.ways[total] for total in passing) * each_way if test else None,
        left_out=1 - roll.covered,
        repeats=reading.expression.repeats,
    )


def _contest(first: _Counted, second: _Counted) -> tuple[Fraction, Fraction, Fraction]:
    theirs = sorted(second.ways)
    below = [0, *accumulate(second.ways[total] for total in theirs)]
    each_way = first.each_way * second.each_way
    win = each_way * sum(count * below[bisect_left(theirs, total)] for total, count in first.ways.items())
    tie = each_way * sum(count * second.ways.get(total, 0) for total, count in first.ways.items())
    return win, tie, first.covered * second.covered - win - tie
