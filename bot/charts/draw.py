"""Turns a chart into a PNG. Only the worker process imports this."""

import gc
import io
from bisect import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, groupby
from math import gcd
from typing import assert_never

import matplotlib

from bot.charts import (
    MOST_LANES,
    BandChart,
    Chart,
    Distribution,
    DistributionChart,
    LuckBars,
    LuckChart,
    Measure,
    PoolChart,
    PoolLine,
    Share,
    TableChart,
)
from bot.charts.canvas import (
    BACKGROUND,
    BLUE,
    BODY,
    CHANCE_LABELS,
    DEEP_BLUE,
    DEEP_TONES,
    INK,
    LEFT,
    MUTED,
    PALE_BLUE,
    PALE_TONES,
    PANEL,
    RIGHT,
    SMALL,
    SMALLEST,
    TONES,
    Box,
    Canvas,
    chance_grid,
    drawable,
    label_values,
    round_steps,
    round_values,
    shortened,
    width_of,
    wrapped,
)

# Each Hilo band, from the worst, has a colour and the left and right edges of its heading.
_BAND_COLOURS = (PALE_TONES["bad"], TONES["bad"], TONES["cost"], TONES["good"], PALE_TONES["good"])
_BAND_HEADINGS = ((8, 86), (88, 145), (147, 213), (215, 272), (274, 352))
MOST_BARS = 100
UNSEEN = 0.001  # At most this much chance is cut from a distribution's two tails.
_NEVER_CUT = 36  # A distribution with this many outcomes is drawn whole.
_WIDEST_BAR = 44
_SHORTEST_BAR = 1.5  # What is possible must not look impossible.
_WIDEST_NAME = 150
_GAP = 6
_HEADING_LINE = 14

matplotlib.rcdefaults()  # A matplotlibrc on the host must not restyle the charts.


@dataclass(frozen=True)
class Bins:
    """An axis of `count` bars from `low` up. Each bar holds `group` outcomes, which are `step` apart."""

    low: int  # Integers stay exact at any size.
    step: int
    group: int
    count: int

    @property
    def high(self) -> int:
        return self.low + (self.count * self.group - 1) * self.step

    def share(self, value: float) -> float:
        """Return how far along the axis a value lies, from 0 to 1."""
        return ((value - self.low) / self.step + 0.5) / (self.count * self.group)

    def fill(self, chances: Mapping[int, float], outcomes: Iterable[int]) -> list[float]:
        bars = [0.0] * self.count
        for outcome in outcomes:
            place = (outcome - self.low) // (self.step * self.group)
            if 0 <= place < self.count:
                bars[place] += chances.get(outcome, 0)
        return bars


def draw(chart: Chart) -> bytes:
    buffer = io.BytesIO()
    lay_out(chart).figure.savefig(buffer, format="png", metadata={"Software": None})
    gc.collect()  # A figure is full of cycles, and holds megabytes of pixels.
    return buffer.getvalue()


@cache
def warm_up() -> None:
    """Draw a chart for nobody. The first one reads the fonts, and imports the renderer and the PNG writer."""
    draw(LuckChart("Clatter", []))


def lay_out(chart: Chart) -> Canvas:
    canvas = Canvas(chart.title, chart.words)
    match chart:
        case BandChart():
            _draw_bands(canvas, chart)
        case DistributionChart():
            _draw_distributions(canvas, chart)
        case TableChart():
            _draw_table(canvas, chart)
        case LuckChart():
            _draw_luck(canvas, chart)
        case PoolChart():
            _draw_pools(canvas, chart)
        case _:
            assert_never(chart)
    canvas.trim()
    return canvas


def bins_for(panels: Sequence[Distribution]) -> Bins:
    outcomes = [outcome for panel in panels for outcome in _worth_showing(panel)] or [0]
    low, high = min(outcomes), max(outcomes)
    # Outcomes such as 2d6*10 lie on a lattice. Bars that ignored it would hold unequal numbers of them.
    step = gcd(*(outcome - low for panel in panels for outcome in panel.chances)) or 1
    slots = (high - low) // step + 1
    group = next(size for size in round_steps() if slots <= size * MOST_BARS)
    low -= low // step % group * step  # Bars start at round numbers.
    return Bins(low, step, group, (high - low) // (step * group) + 1)


def staircase(steps: list[tuple[float, float]], right: float) -> list[tuple[float, float]]:
    """Return a line's corners. Steps within one point become a single stroke through their extremes."""
    corners: list[tuple[float, float]] = []
    for _, together in groupby(steps, key=lambda step: int(step[0])):
        xs, ys = zip(*together, strict=True)
        before = [corners[-1][1]] if corners else []
        corners += [(xs[0], y) for y in (*before, min(ys), max(ys), ys[-1])]
    return [*corners, (right, corners[-1][1])]


def _draw_bands(canvas: Canvas, chart: BandChart) -> None:
    """Draw Hilo's curve. A ribbon joins each band's heading to its bars, so no legend is needed."""
    top = canvas.y
    plot = Box(LEFT + CHANCE_LABELS - 4, top + 82, RIGHT, top + 232)
    chances = {total: chance for band in chart.bands for total, chance in band.totals.items()}
    low, high = min(chances), max(chances)
    slot = plot.width / (high - low + 1)
    y_of = chance_grid(canvas, plot, max(chances.values()))

    def x_of(total: float) -> float:
        return plot.left + (total - low + 0.5) * slot

    for band, (left, right), colour in zip(chart.bands, _BAND_HEADINGS, _BAND_COLOURS, strict=True):
        heading = Box(left, top, right, top + 21)
        canvas.boxes([heading], colour)
        canvas.text(heading.centre, top + 11, band.chance, 14, BACKGROUND, align="center", bold=True)
        for place, line in enumerate(wrapped(band.name, 56, SMALLEST, most_lines=2)):
            canvas.text(
                heading.centre, top + 31 + 13 * place, line, SMALLEST, align="center", room=heading.width + 2
            )
        if band.totals:
            start, end = x_of(min(band.totals) - 0.45), x_of(max(band.totals) + 0.45)
            down = [(left, top), (left, top + 54), (start, top + 76), (start, plot.bottom)]
            up = [(end, plot.bottom), (end, top + 76), (right, top + 54), (right, top)]
            canvas.shape(down + up, colour, opacity=0.17)
        tops = {total: min(y_of(chance), plot.bottom - 1.5) for total, chance in band.totals.items()}
        canvas.boxes(
            [Box(x_of(at - 0.41), y, x_of(at + 0.41), plot.bottom) for at, y in tops.items()], colour
        )

    band_starts = [min(band.totals) for band in chart.bands if band.totals]
    label_values(canvas, plot, [*band_starts[1:], low, high], x_of)
    canvas.y = plot.bottom + 22


def _draw_distributions(canvas: Canvas, chart: DistributionChart) -> None:
    """Draw one or two distributions as bars, with the mean and the outcomes that matter picked out."""
    height = 160 if len(chart.panels) == 1 else 84
    cut = False
    for group in [chart.panels] if chart.same_axis else [[panel] for panel in chart.panels]:
        bins = bins_for(group)
        filled = [bins.fill(panel.chances, panel.chances) for panel in group]
        tallest = max(map(max, filled))
        for panel, bars in zip(group, filled, strict=True):
            _draw_heading(canvas, panel)
            plot = Box(LEFT + CHANCE_LABELS, canvas.y + 16, RIGHT, canvas.y + 16 + height)
            _draw_bars(canvas, plot, panel, bins, bars, tallest)
            canvas.y = plot.bottom + 22
            shown = sum(bins.low <= outcome <= bins.high for outcome in panel.chances)
            if bins.group > 1 and sum(map(bool, bars)) < shown:
                canvas.footnote(
                    canvas.say(chart.words.grouped, size=canvas.short_number(bins.group * bins.step))
                )
            cut |= shown < len(panel.chances)
            canvas.y += 7
    canvas.y -= 7
    if cut:
        canvas.footnote(canvas.say(chart.words.cut, share=canvas.percent(UNSEEN)))


def _worth_showing(panel: Distribution) -> list[int]:
    """Return the outcomes without the tails, or 1000d6 would be a hairline between 1,000 and 6,000."""
    outcomes = sorted(panel.chances)
    if len(outcomes) <= _NEVER_CUT:
        return outcomes
    up_to = list(accumulate(panel.chances[outcome] for outcome in outcomes))
    kept = outcomes[bisect(up_to, UNSEEN / 2) : bisect(up_to, up_to[-1] - UNSEEN / 2) + 1]
    return kept if kept and (kept[-1] - kept[0]) * 5 < (outcomes[-1] - outcomes[0]) * 4 else outcomes


def _draw_heading(canvas: Canvas, panel: Distribution) -> None:
    y = canvas.y + 8
    note_width = canvas.text(RIGHT, y, panel.note, BODY, MUTED, align="right", room=210)
    canvas.text(LEFT, y, panel.name, BODY + 1, bold=True, room=RIGHT - LEFT - note_width - 10)
    canvas.y += 18
    if panel.marked_as:
        y = canvas.y + 9
        canvas.boxes([Box(LEFT, y - 6, LEFT + 14, y + 6)], TONES[panel.tone], striped=True)
        canvas.text(
            LEFT + 20, y, panel.marked_as, BODY, PALE_TONES[panel.tone], bold=True, room=RIGHT - LEFT - 20
        )
        canvas.y += 18


def _draw_bars(
    canvas: Canvas, plot: Box, panel: Distribution, bins: Bins, bars: list[float], tallest: float
) -> None:
    y_of = chance_grid(canvas, plot, tallest)
    slot = plot.width / bins.count
    # Gaps between thin bars would shimmer when the picture is scaled down.
    half = min(slot * 0.42, _WIDEST_BAR / 2) if slot > 4 else slot / 2 + 0.15

    def x_of(value: float) -> float:
        return plot.left + plot.width * bins.share(value)

    def boxes(chances: list[float]) -> list[Box]:
        shown = [(plot.left + (place + 0.5) * slot, chance) for place, chance in enumerate(chances) if chance]
        return [
            Box(x - half, min(y_of(chance), plot.bottom - _SHORTEST_BAR), x + half, plot.bottom)
            for x, chance in shown
        ]

    canvas.boxes(boxes(bars), BLUE)
    marked = boxes(bins.fill(panel.chances, panel.marked))
    canvas.boxes(marked, TONES[panel.tone], striped=True)

    on_round_numbers = bins.group == 1 and bins.low % bins.step == 0
    values = round_values(canvas, bins.low, bins.high, plot.width, bins.step if on_round_numbers else 1)
    few = sorted(panel.chances) if len(panel.chances) <= 6 and bins.count <= 6 else None
    label_values(canvas, plot, few or values, x_of)
    # The underline also marks bars too thin or too short for stripes.
    reach = min(slot, _WIDEST_BAR) / 2 + 0.1
    under = [Box(bar.centre - reach, plot.bottom + 2, bar.centre + reach, plot.bottom + 5) for bar in marked]
    canvas.boxes(under, TONES[panel.tone])

    if panel.chances and plot.left <= (x := x_of(panel.mean)) <= plot.right:
        stem = [(x, plot.top - 4), (x, plot.bottom - 0.5)]
        canvas.line(stem, BACKGROUND, 1.2)  # This shows between the dashes, on a pale bar.
        canvas.line(stem, INK, 1.2, dashed=True)
        margin = max(width_of(canvas.words.mean, SMALL) / 2, 17)
        label_x = min(max(x, plot.left + margin), plot.right + 3 - margin)
        canvas.text(label_x, plot.top - 10, canvas.words.mean, SMALL, align="center")


def _draw_table(canvas: Canvas, chart: TableChart) -> None:
    """Draw a table whose cells are bars, each with its figure written on it."""
    if chart.shares:
        _draw_shares(canvas, chart.shares)
    widths = [
        width_of(chart.heading, SMALL, bold=True),
        *(width_of(row, BODY, bold=True) for row in chart.rows),
    ]
    names = min(max(widths) + 2, _WIDEST_NAME)
    start = LEFT + names + _GAP  # Without a second gap, the headings would read as one.
    width = (RIGHT - start) / len(chart.measures) - _GAP
    headings = [wrapped(measure.name, width, SMALL, 3, bold=True) for measure in chart.measures]
    top = canvas.y + _HEADING_LINE * max(1, *map(len, headings)) + 5
    pitch = min(max(200 / len(chart.rows), 17), 28)

    canvas.text(LEFT + names, top - 12, chart.heading, SMALL, align="right", bold=True, room=names)
    for row, name in enumerate(chart.rows):
        canvas.text(LEFT + names, top + (row + 0.5) * pitch - 1, name, align="right", bold=True, room=names)

    for column, (measure, heading) in enumerate(zip(chart.measures, headings, strict=True)):
        left = start + _GAP + column * (width + _GAP)
        for lines_up, line in enumerate(reversed(heading)):
            canvas.text(left, top - 12 - lines_up * _HEADING_LINE, line, SMALL, bold=True, room=width)
        for row in range(len(chart.rows)):
            cell = Box(left, top + row * pitch, left + width, top + (row + 1) * pitch - 2)
            _draw_cell(canvas, cell, measure, row)
    canvas.y = top + pitch * len(chart.rows)


def _draw_shares(canvas: Canvas, shares: Sequence[Share]) -> None:
    first, *middle, last = shares
    y, room = canvas.y + 7, (RIGHT - LEFT) / len(shares) - 2
    canvas.text(LEFT, y, first.label, BODY, PALE_TONES[first.tone], bold=True, room=room)
    canvas.text(RIGHT, y, last.label, BODY, PALE_TONES[last.tone], align="right", bold=True, room=room)
    for share in middle:
        colour = PALE_TONES[share.tone]
        canvas.text((LEFT + RIGHT) / 2, y, share.label, BODY, colour, align="center", bold=True, room=room)
    left: float = LEFT
    for share in shares:
        right = left + (RIGHT - LEFT) * share.chance
        # The gap tells the parts apart where their colours do not.
        canvas.boxes(
            [Box(left + min(2 * (left > LEFT), right - left), y + 11, right, y + 35)], TONES[share.tone]
        )
        left = right
    canvas.y = y + 45


def _draw_cell(canvas: Canvas, cell: Box, measure: Measure, row: int) -> None:
    best = row == measure.best
    bar = Box(cell.left, cell.top, cell.left + cell.width * measure.lengths[row], cell.bottom)
    canvas.boxes([cell], PANEL)
    canvas.boxes([bar], DEEP_TONES["good" if best else measure.tone])
    y = (cell.top + cell.bottom) / 2
    figure_width = canvas.text(cell.left + 5, y, measure.texts[row], bold=best, room=cell.width - 10)
    if best:
        room = cell.width - figure_width - 12
        canvas.text(cell.right - 4, y, canvas.words.best, align="right", bold=True, room=room)


def _draw_luck(canvas: Canvas, chart: LuckChart) -> None:
    """Draw tallies of real rolls as bars, each crossed by a line at what was to be expected."""
    tallies = [tally for tally in chart.tallies if any(tally.seen)]
    if not tallies:
        return canvas.notice(chart.words.no_rolls)
    key_width = canvas.text(LEFT, canvas.y + 4, chart.words.rolled, SMALL, PALE_BLUE)
    canvas.text(LEFT + key_width + 14, canvas.y + 4, chart.words.expected, SMALL, INK)
    canvas.y += 16
    for tally in tallies:
        _draw_tally(canvas, tally, pitch=15 if len(tallies) > 2 else 22)
    if unrolled := [str(tally.name) for tally in chart.tallies if not any(tally.seen)]:
        canvas.footnote(canvas.say(chart.words.unrolled, tallies=", ".join(unrolled)))


def _draw_tally(canvas: Canvas, tally: LuckBars, pitch: float) -> None:
    canvas.text(LEFT, canvas.y + 8, tally.name, bold=True)
    label_room = min(max(width_of(label, SMALL) for label in tally.labels), 140)
    left = LEFT + label_room + 8
    count_room = width_of(canvas.number(max(tally.seen)), SMALL) + 9
    scale = (RIGHT - left - count_room) / max(*tally.seen, *tally.expected)
    half = pitch * 0.32
    canvas.y += 18
    for label, seen, expected in zip(tally.labels, tally.seen, tally.expected, strict=True):
        y, mark = canvas.y + pitch / 2, left + expected * scale
        canvas.text(left - 8, y, label, SMALL, MUTED, align="right", room=label_room)
        canvas.boxes([Box(left, y - half, left + seen * scale, y + half)], BLUE)
        for colour, weight in ((BACKGROUND, 4.2), (INK, 2.5)):
            canvas.line([(mark, y - half - 2), (mark, y + half + 2)], colour, weight)
        canvas.text(RIGHT, y, canvas.number(seen), SMALL, PALE_BLUE, align="right")
        canvas.y += pitch
    canvas.y += 5


def _draw_pools(canvas: Canvas, chart: PoolChart) -> None:
    """Draw AP over a session. Each character's lane has its own scale, so a large pool flattens no other."""
    active = [line for line in chart.lines if line.steps]
    lines = active[:MOST_LANES]
    if not lines:
        return canvas.notice(chart.words.no_pools)

    first = min(*(line.steps[0][0] for line in lines), *chart.turns, chart.last_entry)
    # The axis is one entry longer than the session, so that the last change has some width.
    end = max(chart.last_entry, *(line.steps[-1][0] for line in lines)) + 1

    def x_of(entry: int) -> float:
        return LEFT + (RIGHT - LEFT) * (entry - first) / (end - first)

    turns = _turn_labels(canvas, chart.turns, x_of)
    height = min(max(230 / len(lines) - 23, 25), 150)
    names = [shortened(drawable(line.name), 170, BODY, bold=True) for line in lines]
    for place, (line, name) in enumerate(zip(lines, names, strict=True), 1):
        label = name if names.count(name) == 1 else f"{name} ({place})"  # Cut names may look alike.
        peak = max(ap for _, ap in line.steps)
        summary = canvas.say(chart.words.pool, ap=canvas.number(line.steps[-1][1]), peak=canvas.number(peak))
        name_width = canvas.text(LEFT, canvas.y + 8, label, bold=True)
        room = RIGHT - LEFT - name_width - 8
        canvas.text(RIGHT, canvas.y + 8, summary, SMALL, MUTED, align="right", room=room)
        lane = Box(LEFT, canvas.y + 18, RIGHT, canvas.y + 18 + height)
        _draw_lane(canvas, lane, line, peak, x_of, list(turns))
        canvas.y = lane.bottom + 5

    for x, label in turns.items():
        if x + width_of(label, SMALL) <= RIGHT + 8:
            canvas.text(x, canvas.y + 6, label, SMALL)
    canvas.y += 16 if turns else 0
    if any(line.knockouts for line in lines):
        canvas.footnote(chart.words.knockout)
    if left_out := len(active) - len(lines):
        canvas.footnote(canvas.say(chart.words.left_out, number=str(left_out)))


def _turn_labels(canvas: Canvas, turns: Mapping[int, int], x_of: Callable[[int], float]) -> dict[float, str]:
    """Return the label at each place where a turn began, for as many turns as have room."""
    every = next(step for step in round_steps() if len(turns) <= step * 10)
    labels: dict[float, str] = {}
    free_from = 0.0
    for place, (entry, turn) in enumerate(sorted(turns.items())):
        if (place == 0 or turn % every == 0) and (x := x_of(entry)) >= free_from:
            number = canvas.number(turn)
            labels[x] = number if labels else canvas.say(canvas.words.turn, turn=number)
            free_from = x + width_of(labels[x], SMALL) + 7
    return labels


def _draw_lane(
    canvas: Canvas, lane: Box, line: PoolLine, peak: int, x_of: Callable[[int], float], turns: list[float]
) -> None:
    scale = (lane.bottom - lane.top - 2) / (peak or 1)
    outline = staircase([(x_of(entry), lane.bottom - ap * scale) for entry, ap in line.steps], lane.right)
    canvas.boxes([lane], PANEL)
    canvas.shape([(outline[0][0], lane.bottom), *outline, (lane.right, lane.bottom)], DEEP_BLUE)
    for x in turns:
        canvas.line([(x, lane.top), (x, lane.bottom)], MUTED, 0.5)
    canvas.line(outline, PALE_BLUE, 1.6 if len(line.steps) < 100 else 0.8)
    for x in {x // 12: x for x in map(x_of, line.knockouts)}.values():  # Only those with room are drawn.
        canvas.cross(x, lane.bottom - 6)
