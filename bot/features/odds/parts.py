"""What any answer about chance is made of: its figures, tables and charts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from bot import charts, text
from mechanics.ap import Rules
from mechanics.messages import Text, _, applied, decimal, percent, pgettext

PHONE_WIDTH = 26  # A phone shows this many characters of a code block.
# Translators: Short for Rhythm. A whole table should fit in 26 characters.
RHYTHM_HEADING = pgettext("column", "R")


class Figure(NamedTuple):
    """One of the few numbers by which two answers to a question are told apart."""

    name: Text
    value: Fraction | int
    written: Text
    margin: float = 0  # A simulated figure may be this far from the truth.


class Column(NamedTuple):
    """One measure of a table that is drawn as bars."""

    name: Text
    values: Mapping[Text, Fraction]  # by row
    write: Callable[[Fraction], Text] = percent
    tone: charts.Tone = "plain"
    best: Text = ""  # This row gets a star.


@dataclass(frozen=True, slots=True)
class Answer:
    """A few lines that stand alone, a chart of the same figures, and the tables."""

    text: Text  # Its first line answers the question.
    details: Text = ""
    chart: charts.Chart | None = None
    # These serve to set it beside the answer under another variant.
    subject: Text = ""
    figures: Sequence[Figure] = ()
    columns: Sequence[Column] = ()

    @property
    def alt_text(self) -> Text:
        return _("A chart of these figures. {figures}.", figures=applied(_as_prose, self.text))


def chance_figure(name: Text, chance: Fraction) -> Figure:
    return Figure(name, chance, percent(chance))


def mean_figure(name: Text, mean: Fraction) -> Figure:
    return Figure(name, mean, decimal(mean))


def contest_figures(win: Fraction, tie: Fraction, loss: Fraction) -> list[Figure]:
    return [chance_figure(_("Wins"), win), chance_figure(_("Ties"), tie), chance_figure(_("Loses"), loss)]


def as_options(rules: Rules) -> str:
    """Return the rules as one would type them, which is the same in every language."""
    return f"ko:{rules.ko} · overspend:{rules.overspend}"


def table(headings: Sequence[Text], rows: Iterable[Sequence[Text]], names_first: bool = False) -> Text:
    """Return columns in fixed width, aligned once they are translated. Keep them within PHONE_WIDTH."""
    return applied(_aligned, tuple(map(tuple, (headings, *rows))), names_first)


def table_chart(
    title: Text, heading: Text, rows: Sequence[Text], columns: Sequence[Column]
) -> charts.TableChart:
    """Return these rows as bars. Chances are drawn against 100%, and other figures against the largest."""
    largest = max(
        (each.values[row] for each in columns for row in rows if each.write is not percent), default=1
    )
    measures = [
        charts.Measure(
            name,
            [float(values[row] / (1 if write is percent else largest or 1)) for row in rows],
            [write(values[row]) for row in rows],
            rows.index(best) if best else None,
            tone,
        )
        for name, values, write, tone, best in columns
    ]
    return charts.TableChart(title, heading, rows, measures)


def distribution(
    name: Text,
    chances: Mapping[int, Fraction],
    mean: Fraction,
    marked: frozenset[int],
    marked_as: Text,
    tone: charts.Tone,
) -> charts.Distribution:
    """Return one panel of a chart, with its mean written beside its name."""
    note = _("mean {mean}", mean=decimal(mean))
    return charts.Distribution(name, floats(chances), float(mean), note, marked, marked_as, tone)


def _as_prose(card_text: str) -> str:
    return ". ".join(line.rstrip(".:\u00a0") for line in text.unmarked(card_text).splitlines())


def _aligned(rows: Sequence[Sequence[str]], names_first: bool) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if names_first:
        rows = [[row[0].ljust(widths[0]), *row[1:]] for row in rows]
    return text.fixed_width("\n".join(" ".join(map(str.rjust, row, widths)).rstrip() for row in rows))


def floats(chances: Mapping[int, Fraction]) -> dict[int, float]:
    return {value: float(chance) for value, chance in chances.items()}
