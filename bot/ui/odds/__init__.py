"""Answers about chance. Each is a few lines that stand alone, a chart of the same figures, and the tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from bot import charts, text

PHONE_WIDTH = 26  # characters of a code block


@dataclass(frozen=True, slots=True)
class Answer:
    text: str  # the first line answers the question
    details: str = ""
    chart: charts.Chart | None = None

    @property
    def alt_text(self) -> str:
        lines = (line.rstrip(".:") for line in text.unmarked(self.text).splitlines())
        return f"A chart of these figures. {'. '.join(lines)}."


def table(rows: Sequence[Sequence[str]], names_first: bool = False) -> str:
    """Columns in fixed width. Keep them within PHONE_WIDTH."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if names_first:
        rows = [[row[0].ljust(widths[0]), *row[1:]] for row in rows]
    return text.fixed_width("\n".join(" ".join(map(str.rjust, row, widths)).rstrip() for row in rows))


def floats(chances: Mapping[int, Fraction]) -> dict[int, float]:
    return {value: float(chance) for value, chance in chances.items()}


def short_band(name: str) -> str:
    return name.replace("Extraordinary", "Ex.").replace("Success with", "With")


def measure(
    name: str,
    values: Sequence[Fraction],
    write: Callable[[Fraction], str],
    best: int | None = None,
    tone: charts.Tone = "plain",
) -> charts.Measure:
    """A column of a chart. Chances are drawn against 100%, and other figures against the largest."""
    full = 1 if write is text.percent else max(values) or 1
    return charts.Measure(
        name, [float(value / full) for value in values], list(map(write, values)), best, tone
    )
