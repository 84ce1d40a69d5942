"""What a chart shows, as plain data. `bot.charts.draw` turns these into PNGs, in the worker process.

Chances are from 0 to 1. Every figure written on a chart arrives as text, so it matches the card's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

MOST_LANES = 8  # on one chart of pools; any more and Discord would shrink it past reading
Tone = Literal["plain", "good", "cost", "bad"]  # bad is a failure or a K.O.


@dataclass(frozen=True)
class BandArea:
    name: str
    chance: str
    totals: Mapping[int, float]  # empty where the trait puts the band out of reach


@dataclass(frozen=True)
class BandChart:
    """Hilo's curve of totals."""

    title: str
    bands: Sequence[BandArea]  # all five, worst first


@dataclass(frozen=True)
class Distribution:
    name: str
    chances: Mapping[int, float]
    mean: float
    note: str  # written beside the name: "mean 4.34"
    marked: frozenset[int] = frozenset()  # outcomes that pass a test, K.O. or overspend
    marked_as: str = ""  # "K.O. 28.9%"
    tone: Tone = "good"  # of those


@dataclass(frozen=True)
class DistributionChart:
    """One or two distributions, one above the other."""

    title: str
    panels: Sequence[Distribution]
    same_axis: bool = False  # for one roll against another


@dataclass(frozen=True)
class Measure:
    name: str
    lengths: Sequence[float]  # of each row's bar, from 0 to 1
    texts: Sequence[str]
    best: int | None = None  # a row
    tone: Tone = "plain"


@dataclass(frozen=True)
class Share:
    label: str
    chance: float
    tone: Tone


@dataclass(frozen=True)
class TableChart:
    """Up to 21 rows, with a column of bars for each of one to three measures."""

    title: str
    heading: str  # of the rows' names
    rows: Sequence[str]
    measures: Sequence[Measure]
    shares: Sequence[Share] = ()  # two or three parts of a whole, as one bar above the table


@dataclass(frozen=True)
class LuckBars:
    name: str
    labels: Sequence[str]  # at most six
    seen: Sequence[int]
    expected: Sequence[float]


@dataclass(frozen=True)
class LuckChart:
    """Up to four tallies of what was rolled, beside what was to be expected."""

    title: str
    tallies: Sequence[LuckBars]


@dataclass(frozen=True)
class PoolLine:
    name: str
    steps: Sequence[tuple[int, int]]  # (entry number, AP from then on)
    knockouts: Sequence[int]  # entry numbers


@dataclass(frozen=True)
class PoolChart:
    """Everyone's AP over a session."""

    title: str
    lines: Sequence[PoolLine]  # up to 200, the most active first
    turns: Mapping[int, int]  # entry number -> the turn that began there
    last_entry: int


Chart = BandChart | DistributionChart | TableChart | LuckChart | PoolChart
