"""Exact arithmetic on distributions, each step priced before it is taken."""

import decimal
from collections import defaultdict
from collections.abc import Callable, Sequence
from math import ceil, log10, prod

from mechanics.errors import Refusal
from mechanics.messages import Text, _

Ways = dict[int, int]  # total -> in how many equally likely ways it comes up

_OUTCOMES = 50_000
_DIGITS_EACH = 4_000  # Python will not print a whole number of more than 4,300
_DIGITS_IN_ALL = 5_000_000
_STEPS = 2_500_000  # a step is about a microsecond
_TOO_COSTLY = _("These odds are too costly to work out exactly. Try fewer dice, or dice with fewer sides.")
_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)


class TooCostly(Refusal):
    def __init__(self, message: Text = _TOO_COSTLY) -> None:
        super().__init__(message)


class Budget:
    """Work is estimated rather than timed, so a question gets the same answer on any machine."""

    def __init__(self) -> None:
        self._left: float = _STEPS

    def require(self, steps: float) -> None:
        if steps > self._left:
            raise TooCostly

    def spend(self, steps: float) -> None:
        self.require(steps)
        self._left -= steps


def check_size(outcomes: int, digits: float) -> None:
    if outcomes > _OUTCOMES or digits > _DIGITS_EACH or outcomes * digits > _DIGITS_IN_ALL:
        raise TooCostly


def digits_of(ways: Ways) -> float:
    return log10(sum(ways.values()))


def mapped(ways: Ways, change: Callable[[int], int]) -> Ways:
    changed: Ways = defaultdict(int)
    for total, count in ways.items():
        changed[change(total)] += count
    return dict(changed)


def combined(first: Ways, second: Ways, operation: Callable[[int, int], int], budget: Budget) -> Ways:
    budget.spend(_pairing_steps(first, second))
    digits = digits_of(first) + digits_of(second)
    ways: Ways = defaultdict(int)
    for left, left_count in first.items():
        for right, right_count in second.items():
            ways[operation(left, right)] += left_count * right_count
        check_size(len(ways), digits)
    return dict(ways)


def added(first: Ways, second: Ways, budget: Budget) -> Ways:
    terms = [(first, 1), (second, 1)]
    if _pairing_steps(first, second) < packing_steps(*_shape(terms)):
        return combined(first, second, int.__add__, budget)
    return _packed_sum(terms, budget)


def repeated(ways: Ways, times: int, budget: Budget) -> Ways:
    return ways if times == 1 else _packed_sum([(ways, times)], budget)


def _packed_sum(terms: Sequence[tuple[Ways, int]], budget: Budget) -> Ways:
    """Add rolls by writing each one's counts side by side in one long number, and multiplying those.

    Pairing totals one by one, as icepool does, takes seconds for 3d1000 or 300d6. Decimal is used
    because it multiplies millions of digits in nearly linear time, which int does not.
    """
    outcomes, width = _shape(terms)
    check_size(outcomes, width)
    budget.spend(packing_steps(outcomes, width))
    with decimal.localcontext(_EXACT):
        packed = str(prod(_pack(ways, width) ** times for ways, times in terms)).zfill(outcomes * width)
    lowest = sum(min(ways) * times for ways, times in terms)
    counts = (int(packed[start : start + width]) for start in range(0, len(packed), width))
    return {total: count for total, count in enumerate(counts, lowest) if count}


def _pack(ways: Ways, width: int) -> decimal.Decimal:
    totals = range(min(ways), max(ways) + 1)
    return decimal.Decimal("".join(str(ways.get(total, 0)).zfill(width) for total in totals))


def _shape(terms: Sequence[tuple[Ways, int]]) -> tuple[int, int]:
    """How many totals the sum spans, and how many digits hold any one count."""
    outcomes = 1 + sum((max(ways) - min(ways)) * times for ways, times in terms)
    return outcomes, 1 + ceil(sum(digits_of(ways) * times for ways, times in terms))


def packing_steps(outcomes: int, width: float) -> float:
    return outcomes * (2 + width / 4)


def _pairing_steps(first: Ways, second: Ways) -> float:
    left, right = digits_of(first), digits_of(second)
    return len(first) * len(second) * (0.4 + (left + right) / 500 + left * right / 40_000)
