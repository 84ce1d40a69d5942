"""Our own dice faces, to be uploaded as emoji. Only the worker process imports this.

They are seen at 22 px, so a face is one bold numeral, and what matters about it shows in shape or lightness
as well as hue. The dark rim holds a pale face on a light theme.
"""

import io
from collections.abc import Sequence
from math import cos, radians, sin

from PIL import Image, ImageFont
from PIL.ImageDraw import ImageDraw

from bot.charts import faces

SIZE = 128
_SCALE = 4  # A face is drawn larger and then reduced, as Pillow does not smooth the edges of shapes.
_INK, _WHITE, _RED = "#171a23", "#ffffff", "#cf3f16"

_TRIANGLE = [(64, 0), (128, 126), (0, 126)]
_SQUARE = [(7, 7), (121, 7), (121, 121), (7, 121)]
_ARROW_UP = [(64, 0), (128, 64), (107, 64), (107, 127), (21, 127), (21, 64), (0, 64)]
_ARROW_DOWN = [(x, SIZE - y) for x, y in _ARROW_UP]
_RAYS = [
    (64 + reach * sin(radians(step * 15)), 64 - reach * cos(radians(step * 15)))
    for step, reach in enumerate([64, 48] * 12)
]


def draw_all() -> dict[str, bytes]:
    """Return a PNG for each face, by its key."""
    drawn = {}
    for key, (die, value, effect) in faces.EVERY.items():
        image, buffer = Image.new("RGBA", (SIZE * _SCALE,) * 2), io.BytesIO()
        {"r": _rhythm, "i": _intensity, "h": _hilo, "d": _plain}[die](ImageDraw(image), value, effect)
        image.reduce(_SCALE).save(buffer, "PNG")
        drawn[key] = buffer.getvalue()
    return drawn


def _rhythm(pen: ImageDraw, value: int, hits: int) -> None:
    if hits:
        _polygon(pen, _RAYS, _RED, rim=_RED)
    _polygon(pen, _TRIANGLE, "#ffe93d" if hits else "#e9c846")
    _numeral(pen, value, _INK, middle=84, size=72)


def _intensity(pen: ImageDraw, value: int, is_strong: int) -> None:
    fill, rim, ink = ("#bfe2ff", _INK, _INK) if is_strong else ("#41485a", "#b9c1d1", _WHITE)
    _polygon(pen, _SQUARE, fill, rim)
    _numeral(pen, value, ink)


def _hilo(pen: ImageDraw, value: int, direction: int) -> None:
    if direction:
        arrow, fill, middle = (_ARROW_UP, "#1f6fe0", 76) if direction > 0 else (_ARROW_DOWN, _RED, 54)
        _polygon(pen, arrow, fill)
        _numeral(pen, value, _WHITE, middle, size=88)
    else:
        _rounded_square(pen, "#f4efe2")
        _numeral(pen, value, _INK)


def _plain(pen: ImageDraw, value: int, effect: int) -> None:
    _rounded_square(pen, _WHITE)
    pairs = [(28, -29), (28, 29), (28, 0)][: value // 2]
    radius = 17 if value == 1 else 12
    for x, y in [*pairs, *((-x, -y) for x, y in pairs), *[(0, 0)] * (value % 2)]:
        pen.ellipse([(64 + at + edge) * _SCALE for edge in (-radius, radius) for at in (x, y)], _INK)


def _polygon(pen: ImageDraw, corners: Sequence[tuple[float, float]], fill: str, rim: str = _INK) -> None:
    pen.polygon([(x * _SCALE, y * _SCALE) for x, y in corners], fill, rim, width=5 * _SCALE)


def _rounded_square(pen: ImageDraw, fill: str) -> None:
    pen.rounded_rectangle([edge * _SCALE for edge in (6, 6, 122, 122)], 22 * _SCALE, fill, _INK, 5 * _SCALE)


def _numeral(pen: ImageDraw, value: int, ink: str, middle: int = 64, size: int = 98) -> None:
    font = ImageFont.load_default(size * _SCALE)  # The stroke thickens Pillow's own font.
    pen.text((64 * _SCALE, middle * _SCALE), str(value), ink, font, anchor="mm", stroke_width=size // 7)
