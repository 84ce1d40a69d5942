"""What a chart shows, as plain data. `bot.charts.draw` turns these into PNGs, in the worker process.

Chances are from 0 to 1. Every figure written on a chart arrives as a message, so it matches the card's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal, NamedTuple, TypeVar, cast

from mechanics.messages import ENGLISH, Language, Message, Text, _

T = TypeVar("T")

MOST_LANES = 8  # With more pools on one chart, Discord would shrink it past reading.
Tone = Literal["plain", "good", "cost", "bad"]  # "bad" is for a failure or a K.O.


class Words(NamedTuple):
    """The words that drawing adds to a chart. They travel with it, because the worker has no catalogues.

    A field that only the drawing can know is left in its braces, for `Canvas.say` to fill.
    """

    mean: Text = _("mean")
    best: Text = _("★ best")
    grouped: Text = _("Each bar covers a range of {size}.", size="{size}")
    cut: Text = _("Not drawn: extremes with under {share} of the chance.", share="{share}")
    no_rolls: Text = _("No rolls yet")
    rolled: Text = _("■ rolled")
    expected: Text = _("❙ expected")
    unrolled: Text = _("None yet: {tallies}", tallies="{tallies}")
    no_pools: Text = _("No AP tracked yet")
    pool: Text = _("{ap} left · peak {peak}", ap="{ap}", peak="{peak}")
    turn: Text = _("Turn {turn}", turn="{turn}")
    knockout: Text = _("✖ marks a K.O.")
    left_out: Text = _("Less active characters not shown: {number}", number="{number}")
    multiples: Sequence[Text] = (
        # Translators: Thousands on a chart's axis, as in 25k.
        _("{number}k", number="{number}"),
        # Translators: Millions.
        _("{number}M", number="{number}"),
        # Translators: Thousands of millions.
        _("{number}B", number="{number}"),
        # Translators: Millions of millions.
        _("{number}T", number="{number}"),
    )
    thousands: str = ENGLISH.thousands
    point: str = ENGLISH.point
    percentage: str = ENGLISH.percentage


@dataclass(frozen=True)
class _Titled:
    title: Text
    words: Words = field(default=Words(), kw_only=True)


@dataclass(frozen=True)
class BandArea:
    name: Text
    chance: Text
    totals: Mapping[int, float]  # There are none if the trait puts the band out of reach.


@dataclass(frozen=True)
class BandChart(_Titled):
    """Hilo's curve of totals."""

    bands: Sequence[BandArea]  # All five are here, the worst first.


@dataclass(frozen=True)
class Distribution:
    name: Text
    chances: Mapping[int, float]
    mean: float
    note: Text  # This is written beside the name, as in "mean 4.34".
    marked: frozenset[int] = frozenset()  # These outcomes pass a test, K.O. or overspend.
    marked_as: Text = ""  # This is their key, as in "K.O. 28.9%".
    tone: Tone = "good"  # This is their colour.


@dataclass(frozen=True)
class DistributionChart(_Titled):
    """One or two distributions, one above the other."""

    panels: Sequence[Distribution]
    same_axis: bool = False  # One roll against another shares an axis.


@dataclass(frozen=True)
class Measure:
    name: Text
    lengths: Sequence[float]  # Each row's bar has a length from 0 to 1.
    texts: Sequence[Text]
    best: int | None = None  # This row gets a star.
    tone: Tone = "plain"


@dataclass(frozen=True)
class Share:
    label: Text
    chance: float
    tone: Tone


@dataclass(frozen=True)
class TableChart(_Titled):
    """Up to 21 rows, with a column of bars for each of one to three measures."""

    heading: Text  # This stands above the rows' names.
    rows: Sequence[Text]
    measures: Sequence[Measure]
    shares: Sequence[Share] = ()  # Two or three parts of a whole make one bar above the table.


@dataclass(frozen=True)
class LuckBars:
    name: Text
    labels: Sequence[Text]  # There are at most six.
    seen: Sequence[int]
    expected: Sequence[float]


@dataclass(frozen=True)
class LuckChart(_Titled):
    """Up to four tallies of what was rolled, beside what was to be expected."""

    tallies: Sequence[LuckBars]


@dataclass(frozen=True)
class PoolLine:
    name: Text
    steps: Sequence[tuple[int, int]]  # Each is an entry's number and the AP from then on.
    knockouts: Sequence[int]  # These are entries' numbers.


@dataclass(frozen=True)
class PoolChart(_Titled):
    """Everyone's AP over a session."""

    lines: Sequence[PoolLine]  # There are up to 200, the most active first.
    turns: Mapping[int, int]  # Each entry's number has the turn that began there.
    last_entry: int


Chart = BandChart | DistributionChart | TableChart | LuckChart | PoolChart


def in_language(part: T, language: Language) -> T:
    """Return a chart, or any part of one, with each message in it turned to text."""
    value: Any = part
    if isinstance(part, Message):
        value = language.render(part)
    elif isinstance(part, Words):
        value = Words._make(in_language(each, language) for each in part)._replace(
            thousands=language.thousands, point=language.point, percentage=language.percentage
        )
    elif isinstance(part, list | tuple):
        value = [in_language(each, language) for each in part]
    elif is_dataclass(value) and not isinstance(value, type):
        value = replace(
            value, **{f.name: in_language(getattr(part, f.name), language) for f in fields(value)}
        )
    return cast(T, value)
