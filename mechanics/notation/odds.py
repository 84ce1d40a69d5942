"""The exact distribution of an expression. This loads icepool, so it belongs in the worker process."""

import decimal
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate
from math import ceil, comb, lcm, log10, prod

import icepool  # type: ignore[import-untyped]

from mechanics import limits
from mechanics.errors import Refusal
from mechanics.messages import _, signed
from mechanics.notation.bounds import Found, sized
from mechanics.notation.reading import Reading, read
from mechanics.notation.tree import (
    ARITHMETIC,
    Bracketed,
    Dice,
    Group,
    Negated,
    Node,
    Odds,
    Operation,
    Spread,
    TypedName,
)

_Ways = dict[int, int]  # Each total comes up in so many equally likely ways.

_OUTCOMES = 50_000
_DIGITS_EACH = 4_000  # Python will not print a whole number of more than 4,300 digits.
_DIGITS_IN_ALL = 5_000_000
_STEPS = 2_500_000  # A step is about a microsecond.
_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)
# The chance that each exploding pool may leave out: the first if it can be afforded, else the second.
_FINE, _COARSE = Fraction(1, 10**9), Fraction(1, 10**4)


class _TooMuchWork(Exception):
    """The odds would take too long or too much room."""


class _Budget:
    """The work that is left. It is estimated and not timed, so every machine gives the same answer."""

    def __init__(self) -> None:
        self._left: float = _STEPS

    def require(self, steps: float) -> None:
        if steps > self._left:
            raise _TooMuchWork

    def spend(self, steps: float) -> None:
        self.require(steps)
        self._left -= steps


@dataclass(frozen=True, slots=True)
class _Distribution:
    notation: str
    ways: _Ways
    covered: Fraction = Fraction(1)

    @property
    def each_way(self) -> Fraction:
        return self.covered / sum(self.ways.values())


@dataclass(frozen=True, slots=True)
class OtherGame:
    """A roll of another game, whose chances are known already."""

    notation: str
    chances: Mapping[int, Fraction]
    tested: str  # This is an expression whose test the roll takes. Its own dice only stand for the roll.

    @property
    def counted(self) -> _Distribution:
        every = lcm(*(chance.denominator for chance in self.chances.values()))
        return _Distribution(self.notation, {n: int(chance * every) for n, chance in self.chances.items()})


def odds(text: str | OtherGame, attributes: Mapping[str, int], versus: str | OtherGame | None = None) -> Odds:
    sides = [text] if versus is None else [text, versus]
    readings = [read(side if isinstance(side, str) else side.tested, attributes) for side in sides]
    counted = [
        own if isinstance(side, str) else side.counted
        for side, own in zip(sides, _count_all(readings), strict=True)
    ]
    spreads = list(map(_spread, readings, counted))
    notes = tuple(dict.fromkeys(note for reading in readings for note in reading.expression.notes))
    if versus is None:
        return Odds(spreads[0], None, None, None, None, notes)
    return Odds(spreads[0], spreads[1], *_contest(*counted), notes)


def _count_all(readings: list[Reading]) -> list[_Distribution]:
    leaves = (leaf for reading in readings for leaf in reading.expression.leaves())
    explodes = any(isinstance(leaf, Dice) and leaf.explosions for leaf in leaves)
    for tolerance in (_FINE, _COARSE) if explodes else (_FINE,):
        with suppress(_TooMuchWork):
            budget = _Budget()
            counted = [_count(each.expression.total, each.found, tolerance, budget) for each in readings]
            # Reducing each count to a fraction is a cost too.
            budget.spend(sum(len(roll.ways) * (4 + _digits_of(roll.ways) ** 2 / 8_000) for roll in counted))
            return counted
    raise Refusal(
        _("These odds are too costly to work out exactly. Try fewer dice, or dice with fewer sides.")
    )


def _count(node: Node, found: Found, tolerance: Fraction, budget: _Budget) -> _Distribution:
    match node:
        case int():
            return _Distribution(str(node), {node: 1})
        case TypedName(typed):
            value = found[typed].value
            return _Distribution(f"({signed(value)})" if value < 0 else str(value), {value: 1})
        case Dice():
            dice = sized(node, found)
            assert dice
            return _Distribution(str(dice), *_pool_ways(dice, tolerance, budget))
        case Group(members):
            rolls = [_count(member, found, tolerance, budget) for member in members]
            return _Distribution(
                "{" + ", ".join(roll.notation for roll in rolls) + node.closing,
                _group_ways([roll.ways for roll in rolls], node.kept, budget),
                prod((roll.covered for roll in rolls), start=Fraction(1)),
            )
        case Negated(inner):
            roll = _count(inner, found, tolerance, budget)
            return _Distribution(f"−{roll.notation}", _mapped(roll.ways, int.__neg__), roll.covered)
        case Bracketed(inner):
            roll = _count(inner, found, tolerance, budget)
            return _Distribution(f"({roll.notation})", roll.ways, roll.covered)
        case Operation(left, symbol, right):
            first, second = _count(left, found, tolerance, budget), _count(right, found, tolerance, budget)
            if symbol == "+":
                ways = _added(first.ways, second.ways, budget)
            elif symbol == "−":
                ways = _added(first.ways, _mapped(second.ways, int.__neg__), budget)
            else:
                ways = _combined(first.ways, second.ways, ARITHMETIC[symbol], budget)
            return _Distribution(
                f"{first.notation} {symbol} {second.notation}", ways, first.covered * second.covered
            )


def _spread(reading: Reading, roll: _Distribution) -> Spread:
    test, each_way = reading.test, roll.each_way
    passing = frozenset(filter(test.holds, roll.ways) if test else ())
    return Spread(
        notation=roll.notation,
        chances={total: count * each_way for total, count in sorted(roll.ways.items())},
        mean=Fraction(sum(total * count for total, count in roll.ways.items()), sum(roll.ways.values())),
        test=str(test),
        passing=passing,
        chance=sum(roll.ways[total] for total in passing) * each_way if test else None,
        left_out=1 - roll.covered,
        repeats=reading.expression.repeats,
    )


def _contest(first: _Distribution, second: _Distribution) -> tuple[Fraction, Fraction, Fraction]:
    theirs = sorted(second.ways)
    below = [0, *accumulate(second.ways[total] for total in theirs)]
    each_way = first.each_way * second.each_way
    win = each_way * sum(count * below[bisect_left(theirs, total)] for total, count in first.ways.items())
    tie = each_way * sum(count * second.ways.get(total, 0) for total, count in first.ways.items())
    return win, tie, first.covered * second.covered - win - tie


# One pool, with all its modifiers

_RANKED_VALUES = 400  # icepool recurses once for each value that a die can have.


def _pool_ways(dice: Dice, tolerance: Fraction, budget: _Budget) -> tuple[_Ways, Fraction]:
    """Return the pool's totals, and the share of all chance that they cover.

    An exploding pool ends with exactly `count` dice that did not explode and some number that did.
    Given that number, the dice are independent, so each number is worked out as an ordinary pool.
    """
    if dice.compounds:
        return _compounded(dice, tolerance, budget)
    budget.spend(len(dice.faces) * 10)
    faces = _settled_faces(dice)
    exploding = dice.meeting(dice.explosions)
    quiet = _mapped({face: ways for face, ways in faces.items() if face not in exploding}, dice.value_of)
    loud = _mapped({face: ways for face, ways in faces.items() if face in exploding}, dice.value_of)
    all_ways = sum(faces.values())
    most, covered = _extra_dice_to_follow(dice.count, sum(loud.values()), all_ways, tolerance)
    # The orders in which the extra dice can fall among the others, over a common denominator.
    weights = [comb(dice.count + extra - 1, extra) * all_ways ** (most - extra) for extra in range(most + 1)]
    digits = (dice.count + most) * log10(all_ways)

    ways: Counter[int] = Counter()
    if len(dice.kept(dice.count + most)) < dice.count + most:
        budget.spend(sum(_ranking_steps(dice, quiet, loud, extra, digits) for extra in range(most + 1)))
        for extra, weight in enumerate(weights):
            ways.update({total: count * weight for total, count in _ranked(dice, quiet, loud, extra).items()})
        return dict(ways), covered

    ordinary = _repeated(_mapped(quiet, dice.score), dice.count, budget)
    one_extra, extras = _mapped(loud, dice.score), {0: 1}
    spread = max(one_extra, default=0) - min(one_extra, default=0)
    budget.require(sum(_packing_steps(extra * spread, digits) for extra in range(most + 1)))
    for extra, weight in enumerate(weights):
        if extra:
            extras = _added(extras, one_extra, budget)
        ways.update({total: count * weight for total, count in extras.items()})
    return (_added(ordinary, dict(ways), budget) if most else ordinary), covered


def _compounded(dice: Dice, tolerance: Fraction, budget: _Budget) -> tuple[_Ways, Fraction]:
    """Count a compounding pool as an ordinary one whose every die is the total of one exploding die."""
    one = replace(dice, count=1, compounds=False, selections=(), success=None, failure=None)
    die, covered = _pool_ways(one, tolerance / dice.count, budget)
    if len(dice.kept(dice.count)) == dice.count:
        ways = _repeated(_mapped(die, dice.score), dice.count, budget)
    else:
        budget.spend(_ranking_steps(dice, die, {}, 0, dice.count * _digits_of(die)))
        ways = _ranked(dice, die, {}, 0)
    return ways, covered**dice.count


def _settled_faces(dice: Dice) -> _Ways:
    rerolled = dice.meeting(dice.rerolls)
    # Rerolling every face once changes nothing, and icepool cannot count it.
    if len(rerolled) in (0, len(dice.faces)):
        return dict.fromkeys(dice.faces, 1)
    die = icepool.Die(list(dice.faces)).reroll(rerolled, depth="inf" if dice.until_clear else 1)
    return dict(die.simplify().items())


def _extra_dice_to_follow(
    count: int, loud_ways: int, all_ways: int, tolerance: Fraction
) -> tuple[int, Fraction]:
    """Return the fewest extra dice that leave out at most `tolerance`, and the chance that they suffice."""
    if not loud_ways:
        return 0, Fraction(1)
    explodes = Fraction(loud_ways, all_ways)
    extra = 0
    chance = covered = (1 - explodes) ** count
    while 1 - covered > tolerance and count + extra < limits.DICE:
        extra += 1
        _check_size(extra, (count + extra) * log10(all_ways))
        chance *= explodes * (count + extra - 1) / extra
        covered += chance
    return extra, covered


def _ranked(dice: Dice, quiet: _Ways, loud: _Ways, extra: int) -> _Ways:
    """Count the totals of the kept dice when exactly `extra` have exploded."""
    rolled = dice.count + extra
    kept = dice.kept(rolled)
    groups = [(icepool.Die(ways), count) for ways, count in ((quiet, dice.count), (loud, extra)) if count]
    if _keeps_one_end(kept, rolled):
        if kept.start:
            best = icepool.highest([die.highest(count) for die, count in groups])
        else:
            best = icepool.lowest([die.lowest(count) for die, count in groups])
        return _mapped(dict(best.items()), dice.score)
    pool = icepool.Pool([die for die, count in groups for _ in range(count)])
    return dict(pool[kept.start : kept.stop].sum(dice.score).items())


def _keeps_one_end(kept: range, rolled: int) -> bool:
    return len(kept) == 1 and kept.start in (0, rolled - 1)


def _ranking_steps(dice: Dice, quiet: _Ways, loud: _Ways, extra: int, digits: float) -> float:
    rolled = dice.count + extra
    kept = dice.kept(rolled)
    values = quiet.keys() | loud.keys()
    if _keeps_one_end(kept, rolled):
        _check_size(len(values), digits)
        return len(values) * (30 + digits / 10)
    if len(values) > _RANKED_VALUES:
        raise _TooMuchWork
    # icepool works inwards from the nearer end, and stops once past the kept dice.
    reach = min(kept.stop, rolled - kept.start)
    totals = len(kept) * (2 if dice.success else max(values) - min(values)) + 1
    _check_size(totals, digits)
    moves = 3 * len(values) + rolled * (10 + digits / 30) + reach * (20 + totals * (0.06 + digits / 4000))
    return len(values) * reach * moves


# A group, such as {1d8,1d6}kh1


def _group_ways(members: Sequence[_Ways], kept: range, budget: _Budget) -> _Ways:
    """Count the sums of the members at the `kept` places, of which the first is the lowest."""
    count = len(members)
    if count - kept.start < kept.stop:  # The kept places are nearer the top, so work from there.
        negated = [_mapped(member, int.__neg__) for member in members]
        return _mapped(
            _group_ways(negated, range(count - kept.stop, count - kept.start), budget), int.__neg__
        )
    digits = sum(map(_digits_of, members))
    step = 1 + digits / 200 + digits**2 / 100_000
    if kept.stop == 1:
        totals = sorted(set().union(*members))
        _check_size(len(totals), digits)
        budget.spend(len(totals) * count * step)
        return _lowest(members, totals)

    # A key is the lowest totals so far, up to the last one kept.
    lowest: dict[tuple[int, ...], int] = {(): 1}
    for member in members:
        budget.spend(len(lowest) * len(member) * (step + kept.stop / 10))
        earlier, lowest = lowest, defaultdict(int)
        for so_far, so_far_ways in earlier.items():
            for total, total_ways in member.items():
                lowest[tuple(sorted((*so_far, total))[: kept.stop])] += so_far_ways * total_ways
            _check_size(len(lowest), digits)
    ways: _Ways = defaultdict(int)
    for so_far, so_far_ways in lowest.items():
        ways[sum(so_far[kept.start :])] += so_far_ways
    return dict(ways)


def _lowest(members: Sequence[_Ways], totals: list[int]) -> _Ways:
    """Count the lowest member's totals. It is a given total when all reach that and not all pass it."""
    left = [sum(member.values()) for member in members]
    reaching, ways = prod(left), {}
    for total in totals:
        left = [count - member.get(total, 0) for count, member in zip(left, members, strict=True)]
        passing = prod(left)
        if reaching > passing:
            ways[total] = reaching - passing
        reaching = passing
    return ways


# Exact arithmetic on distributions, in which each step is priced before it is taken


def _check_size(outcomes: int, digits: float) -> None:
    if outcomes > _OUTCOMES or digits > _DIGITS_EACH or outcomes * digits > _DIGITS_IN_ALL:
        raise _TooMuchWork


def _digits_of(ways: _Ways) -> float:
    return log10(sum(ways.values()))


def _mapped(ways: _Ways, change: Callable[[int], int]) -> _Ways:
    changed: _Ways = defaultdict(int)
    for total, count in ways.items():
        changed[change(total)] += count
    return dict(changed)


def _combined(first: _Ways, second: _Ways, operation: Callable[[int, int], int], budget: _Budget) -> _Ways:
    budget.spend(_pairing_steps(first, second))
    digits = _digits_of(first) + _digits_of(second)
    ways: _Ways = defaultdict(int)
    for left, left_count in first.items():
        for right, right_count in second.items():
            ways[operation(left, right)] += left_count * right_count
        _check_size(len(ways), digits)
    return dict(ways)


def _added(first: _Ways, second: _Ways, budget: _Budget) -> _Ways:
    terms = [(first, 1), (second, 1)]
    if _pairing_steps(first, second) < _packing_steps(*_shape(terms)):
        return _combined(first, second, int.__add__, budget)
    return _packed_sum(terms, budget)


def _repeated(ways: _Ways, times: int, budget: _Budget) -> _Ways:
    return ways if times == 1 else _packed_sum([(ways, times)], budget)


def _packed_sum(terms: Sequence[tuple[_Ways, int]], budget: _Budget) -> _Ways:
    """Add rolls by writing each one's counts side by side in one long number, and multiplying those.

    Pairing totals one by one, as icepool does, takes seconds for 3d1000 or 300d6. Decimal is used
    because it multiplies millions of digits in nearly linear time, which int does not.
    """
    outcomes, width = _shape(terms)
    _check_size(outcomes, width)
    budget.spend(_packing_steps(outcomes, width))
    with decimal.localcontext(_EXACT):
        packed = str(prod(_pack(ways, width) ** times for ways, times in terms)).zfill(outcomes * width)
    lowest = sum(min(ways) * times for ways, times in terms)
    counts = (int(packed[start : start + width]) for start in range(0, len(packed), width))
    return {total: count for total, count in enumerate(counts, lowest) if count}


def _pack(ways: _Ways, width: int) -> decimal.Decimal:
    totals = range(min(ways), max(ways) + 1)
    return decimal.Decimal("".join(str(ways.get(total, 0)).zfill(width) for total in totals))


def _shape(terms: Sequence[tuple[_Ways, int]]) -> tuple[int, int]:
    """Return how many totals the sum spans, and how many digits hold any one count."""
    outcomes = 1 + sum((max(ways) - min(ways)) * times for ways, times in terms)
    return outcomes, 1 + ceil(sum(_digits_of(ways) * times for ways, times in terms))


def _packing_steps(outcomes: int, width: float) -> float:
    return outcomes * (2 + width / 4)


def _pairing_steps(first: _Ways, second: _Ways) -> float:
    left, right = _digits_of(first), _digits_of(second)
    return len(first) * len(second) * (0.4 + (left + right) / 500 + left * right / 40_000)
