"""Real rolls beside the exact expectation, and whether the gap is unusual."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from mechanics.messages import Text, _

ENOUGH = 30  # A tally is judged once it has this many rolls.
FALSE_ALARMS = 0.01  # Fair dice may be called unusual this often, over all tallies together.
_LEAST_EXPECTED = 5  # A chi-squared test misleads if any group expects fewer.
_MOST_GROUPS = 6


@dataclass(frozen=True, slots=True)
class Tally:
    name: Text
    labels: Sequence[Text]
    seen: Sequence[int]
    expected: Sequence[Fraction]

    @property
    def count(self) -> int:
        return sum(self.seen)

    @property
    def rarity(self) -> float | None:
        """Return how often fair dice stray at least this far, or None if there are too few to tell."""
        groups: list[list[float]] = [[0, 0]]
        for seen, expected in zip(self.seen, self.expected, strict=True):
            if groups[-1][1] >= _LEAST_EXPECTED:
                groups.append([0, 0])
            groups[-1] = [groups[-1][0] + seen, groups[-1][1] + float(expected)]
        if len(groups) > 1 and groups[-1][1] < _LEAST_EXPECTED:
            groups[-2:] = [[sum(pair) for pair in zip(*groups[-2:], strict=True)]]
        if self.count < ENOUGH or len(groups) < 2:
            return None
        gap = sum((seen - expected) ** 2 / expected for seen, expected in groups)
        return _chi_squared_tail(gap, len(groups) - 1)


def unusual(tallies: Sequence[Tally]) -> list[Tally] | None:
    """Return the tallies that fair dice would rarely give, or None if none has enough rolls."""
    judged = [(tally, rarity) for tally in tallies if (rarity := tally.rarity) is not None]
    return [tally for tally, rarity in judged if rarity < FALSE_ALARMS / len(judged)] if judged else None


def faces(sides: int, rolled: Counter[int]) -> Tally:
    """Tally each face of a small die, or ranges of a large one."""
    groups = sides if sides <= _MOST_GROUPS else 4 if sides in (8, 12) else 5
    spans = list(pairwise(sides * group // groups for group in range(groups + 1)))
    return Tally(
        _("d{sides} faces", sides=sides),
        [f"{low + 1}–{high}" if high > low + 1 else str(high) for low, high in spans],
        [sum(count for face, count in rolled.items() if low < face <= high) for low, high in spans],
        [Fraction(rolled.total() * (high - low), sides) for low, high in spans],
    )


def _chi_squared_tail(gap: float, freedom: int) -> float:
    half, odd = gap / 2, freedom % 2
    powers = [step + odd / 2 for step in range(freedom // 2)]
    series = math.exp(-half) * sum(half**power / math.gamma(power + 1) for power in powers)
    return series + (math.erfc(math.sqrt(half)) if odd else 0)
