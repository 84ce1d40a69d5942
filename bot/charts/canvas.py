"""A sheet to draw on, with its lettering and scales. It is measured in points from its top left.

A point is about one pixel on a phone. Charts place every label themselves, because matplotlib's axes do not
keep large type from colliding. DejaVu Sans ships with matplotlib, so only other scripts depend on the host.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count
from typing import Any, Literal

from matplotlib import font_manager
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from bot.charts import Words
from mechanics.messages import Text

_FAMILY = "DejaVu Sans"
# These fonts have placeholder boxes, colour glyphs that Agg leaves blank, or TeX's misplaced letters.
_UNUSABLE = ("last resort", "lastresort", "color", "blank", "cmex", "cmmi", "cmsy", "cmr1", "stix")
_NON_JOINER = "\u200c"  # It is invisible, but part of Persian spelling.
_PART_OF_LETTER = "\u0e33\u0eb3"  # These Thai and Lao vowels join the letter before, as marks do.
_MOST_MARKS = 3  # One letter keeps this many marks.
WIDTH = 360
PIXELS_PER_POINT = 3
LEFT, RIGHT = 12, WIDTH - 12
TITLE, BODY, SMALL, SMALLEST = 16, 13, 11.5, 10.5
BACKGROUND = "#1b1f2a"
PANEL = "#272d3c"
GRID = "#454d61"
INK = "#f4f6fa"
MUTED = "#b3bccd"
BLUE = "#4a94dc"
PALE_BLUE = "#8ccbff"
DEEP_BLUE = "#2a5a8f"
# TONES are the cards' own colours. The pale ones are for lettering, and the deep ones for behind it.
TONES = {"plain": BLUE, "good": "#009e73", "cost": "#e69f00", "bad": "#d55e00"}
PALE_TONES = {"plain": PALE_BLUE, "good": "#6fe0bb", "cost": "#ffc24b", "bad": "#ff9a66"}
DEEP_TONES = {"plain": DEEP_BLUE, "good": "#007d5b", "cost": "#8f6300", "bad": "#b04400"}
Point = tuple[float, float]
CHANCE_LABELS = 36  # The labels need this much room on the left of a plot.
_LABEL_GAP = 7


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


class Canvas:
    """A sheet on which later marks cover earlier ones. Drawing starts at `y`, and leaves `y` below itself."""

    def __init__(self, title: Text, words: Words) -> None:
        self.words = words
        self.figure = Figure(dpi=72 * PIXELS_PER_POINT, facecolor=BACKGROUND)
        self._to_pixels = Affine2D().scale(PIXELS_PER_POINT, -PIXELS_PER_POINT)
        self._common: dict[str, Any] = {"transform": self._to_pixels, "zorder": 1}
        self.y = 10.0
        for line in wrapped(title, RIGHT - LEFT, TITLE, most_lines=2, bold=True):
            self.text(LEFT, self.y + 10, line, TITLE, bold=True)
            self.y += 21
        self.y += 6

    def say(self, phrase: Text, **fields: str) -> str:
        """Return one of the chart's `words` with its fields filled."""
        return re.sub(r"\{(\w+)\}", lambda found: fields.get(found[1], found[0]), str(phrase))

    def number(self, value: float, spec: str = ",") -> str:
        """Return a number with the reader's separators, and a real minus sign."""
        marks = {",": self.words.thousands, ".": self.words.point, "-": "−"}
        return "".join(marks.get(each, each) for each in format(value, spec))

    def short_number(self, value: int) -> str:
        """Return an exact number, which is shortened where it is round, as in 2.5M."""
        for power, multiple in reversed(list(enumerate(self.words.multiples, 1))):
            unit = 1000**power
            if max(unit, 10_000) <= abs(value) < unit * 10_000 and value % (unit // 100) == 0:
                return self.say(multiple, number=self.number(value / unit, ",g"))
        return self.number(value)

    def percent(self, chance: float) -> str:
        return self.words.percentage.format(self.number(chance * 100, "g"))

    def text(
        self,
        x: float,
        y: float,
        text: Text,
        size: float = BODY,
        colour: str = INK,
        *,
        align: Literal["left", "center", "right"] = "left",
        bold: bool = False,
        room: float = RIGHT - LEFT,
    ) -> float:
        """Write one line centred on `y`, shrunk a little and then cut to fit `room`. Return its width."""
        text = drawable(text)
        if (width := width_of(text, size, bold)) > room:
            size = max(size * room / width * 0.98, size * 0.85, SMALLEST)
            text = shortened(text, room, size, bold)
        label = self.figure.text(x, y + size * 0.36, text, color=colour, ha=align, parse_math=False)
        label.set(fontproperties=_font_for(text, size, bold), transform=self._to_pixels)
        return width_of(text, size, bold)

    def boxes(self, boxes: Iterable[Box], colour: str, *, striped: bool = False) -> None:
        corners = [
            [(box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)]
            for box in boxes
        ]
        hatch = "/////" if striped else None
        self.figure.add_artist(
            PolyCollection(corners, facecolor=colour, edgecolor=BACKGROUND, lw=0, hatch=hatch, **self._common)
        )

    def shape(self, corners: Sequence[Point], colour: str, opacity: float = 1) -> None:
        self.figure.add_artist(
            PolyCollection([corners], facecolor=colour, lw=0, alpha=opacity, **self._common)
        )

    def line(self, points: Sequence[Point], colour: str, weight: float = 1, *, dashed: bool = False) -> None:
        xs, ys = zip(*points, strict=True)
        style: Any = (0, (2.5, 2)) if dashed else "-"
        self.figure.add_artist(
            Line2D(xs, ys, color=colour, lw=weight, ls=style, solid_capstyle="butt", **self._common)
        )

    def cross(self, x: float, y: float) -> None:
        self.figure.add_artist(Line2D([x], [y], marker="X", ms=12, mfc=TONES["bad"], mec=INK, **self._common))

    def footnote(self, text: Text) -> None:
        for line in wrapped(text, RIGHT - LEFT, SMALL, most_lines=2):
            self.text(LEFT, self.y + 8, line, SMALL, MUTED)
            self.y += 16

    def notice(self, text: Text) -> None:
        """Write a line in place of a chart that has nothing to show."""
        self.text(WIDTH / 2, self.y + 40, text, BODY + 2, MUTED, align="center")
        self.y += 90

    def trim(self) -> None:
        height = round(self.y + 8)
        self.figure.set_size_inches(WIDTH / 72, height / 72)
        self._to_pixels.translate(0, height * PIXELS_PER_POINT)


def drawable(text: Text) -> str:
    """Return the text on one line, with a box for each character that no font has."""
    fonts, line, base, marks = _families(), "", " ", 0
    text = unicodedata.normalize("NFC", " ".join(str(text).split()))
    for each in "".join(each if ord(each) in fonts else unicodedata.normalize("NFKC", each) for each in text):
        kind = "M" if each in _PART_OF_LETTER else unicodedata.category(each)[0]
        if kind == "M":  # A mark must come from its letter's font.
            marks += 1
            if marks <= _MOST_MARKS and fonts.get(ord(each)) == fonts[ord(base)]:
                line += each
        elif kind != "C" or each == _NON_JOINER:
            base, marks = each if ord(each) in fonts else "□", 0
            line += base
    return line


@lru_cache(maxsize=2048)
def width_of(text: Text, size: float, bold: bool = False) -> float:
    text = drawable(text)
    return text_to_path.get_text_width_height_descent(text, _font_for(text, size, bold), ismath=False)[0]


def shortened(text: str, room: float, size: float, bold: bool = False) -> str:
    """Cut a text in the middle, because names such as "Goblin archer 2" often differ only at the end."""
    short, kept = text, len(text)
    while kept and (width := width_of(short, size, bold)) > room:
        kept = max(0, min(kept - 1, int(kept * room / width)))
        short = drawable(f"{text[: kept - kept // 3]}…{text[len(text) - kept // 3 :]}")
    return short


def wrapped(text: Text, room: float, size: float, most_lines: int, bold: bool = False) -> list[str]:
    """Break a text at plain spaces. The last line takes whatever is left, so it may still be too wide."""
    lines: list[str] = []
    for word in filter(None, re.split(r"[ \n]", str(text))):
        if lines and (len(lines) == most_lines or width_of(f"{lines[-1]} {word}", size, bold) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def round_steps() -> Iterator[int]:
    return (digit * 10**power for power in count() for digit in (1, 2, 5))


def round_values(canvas: Canvas, low: int, high: int, room: float, unit: int = 1) -> range:
    """Return as many round multiples of `unit` from `low` to `high` as can be written in `room`."""
    factors = round_steps()
    while True:
        step = unit * next(factors)
        values = range(low + -low % step, high + 1, step)
        if high - low < step * 16:
            widest = max((width_of(canvas.short_number(value), SMALL) for value in values), default=0)
            if len(values) <= 1 or widest + _LABEL_GAP + 2 <= room * step / (high - low + unit):
                return values or range(low, low + 1)


def label_values(canvas: Canvas, plot: Box, values: Iterable[int], x_of: Callable[[int], float]) -> None:
    """Write values under a plot, most important first, dropping any that would touch another."""
    taken: list[tuple[float, float]] = []
    for value in values:
        x, text = x_of(value), canvas.short_number(value)
        half = min(width_of(text, SMALL), RIGHT - LEFT) / 2
        centre = min(max(x, LEFT - 4 + half), RIGHT + 4 - half)
        if all(abs(centre - other) >= half + other_half + _LABEL_GAP for other, other_half in taken):
            taken.append((centre, half))
            canvas.line([(x, plot.bottom), (x, plot.bottom + 4)], MUTED)
            canvas.text(centre, plot.bottom + 13, text, SMALL, align="center")
    canvas.line([(plot.left, plot.bottom), (plot.right, plot.bottom)], MUTED)


def chance_grid(canvas: Canvas, plot: Box, tallest: float) -> Callable[[float], float]:
    """Rule a plot in percent, and return the function that gives a chance's place on the canvas."""
    top = max(tallest, 0.001)
    most_lines = max(3, (plot.bottom - plot.top) // 36)
    permille = next(step for step in round_steps() if top * 1000 // step <= most_lines)

    def y_of(chance: float) -> float:
        return plot.bottom - (plot.bottom - plot.top) * chance / top

    for level in range(permille, int(top * 1000 + 1e-6) + 1, permille):
        y = y_of(level / 1000)
        canvas.line([(plot.left, y), (plot.right, y)], GRID, 0.6)
        canvas.text(plot.left - 4, y, canvas.percent(level / 1000), SMALL, MUTED, align="right")
    return y_of


def _font_for(text: str, size: float, bold: bool = False) -> FontProperties:
    families = list(dict.fromkeys([_FAMILY, *(_families()[ord(letter)] for letter in text)]))
    # Other families may have no bold, and matplotlib would complain of it.
    bold = bold and set(map(ord, text)) <= _bold_letters()
    return FontProperties(family=families, size=size, weight="bold" if bold else "normal")


@cache
def _bold_letters() -> set[int]:
    path = font_manager.findfont(FontProperties(family=[_FAMILY], weight="bold"))
    return set(font_manager.get_font(path).get_charmap())


@cache
def _families() -> dict[int, str]:
    """Return the family to use for each code point: our own, or else a sans-serif one by preference."""
    regular = {
        font.name: font
        for font in font_manager.fontManager.ttflist
        if (font.style, font.weight, font.stretch) == ("normal", 400, "normal")
        and not any(word in font.name.lower() for word in _UNUSABLE)
    }
    families: dict[int, str] = {}
    for name in sorted(regular, key=lambda name: (name == _FAMILY, "Sans" in name, -len(name), name)):
        with suppress(OSError, RuntimeError):  # A listed font may be damaged, or gone.
            families |= dict.fromkeys(font_manager.get_font(regular[name].fname).get_charmap(), name)
    return families
