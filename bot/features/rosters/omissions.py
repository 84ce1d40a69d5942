"""Telling a column that holds no attribute from one with a slip in it, and saying why it is left out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal

from bot.features.rosters import cells, grid
from bot.features.rosters.cells import Cell
from bot.features.rosters.grid import ATTRIBUTE_MARK, Grid, heading_key
from mechanics import attributes, limits, names
from mechanics.errors import Refusal
from mechanics.messages import Text, _, ngettext

Omission = Literal[
    "words",
    "dice",
    "fractions",
    "large",
    "grouped",
    "nested",
    "ids",
    "colours",
    "dates",
    "mixed",
    "unnamed",
    "marked",
]
_SHAPES: dict[Omission, re.Pattern[str]] = {
    "colours": re.compile(r"#[\da-f]{3,8}|0x[\da-f]{6}|(?:rgb|hsl)a?\(.*"),
    "dice": re.compile(r"(?:.*[^\w])?\d*[dwкд]\d+(?:[^\w].*|[a-z]{1,2}\d*)?"),
    "ids": re.compile(r"\d{7,}|[\d.]+e\+\d+|(?=.*\d)[\da-f-]{12,}"),
    "nested": re.compile(re.escape(cells.key_of(cells.NESTED))),
    "grouped": re.compile(r"[+-]?[1-9]\d{0,2}(?:[., ']\d{3})+"),
    "fractions": re.compile(r"[+-]?(?:\d+ )?\d+ ?(?:[/⁄]|of) ?\d+"),
    "mixed": re.compile(r"[+-]?[\d.,]+ ?(?:\(.+\)|%|(?:ft|feet|m|kg|lbs?|[gsc]p|xp)\b.*)"),
}
_RATING = re.compile(r"\d+|1[/⁄][23468]")  # A challenge of 1/8 is not 1 AP left of 8.
_DECIMAL = re.compile(r"[+-]?\d*[.,]\d+")


def attribute_name(heading: Cell) -> str:
    text = cells.text_of(heading).rstrip(": ")
    if not text:
        raise Refusal(_("There are numbers below, but no heading. Name the attribute, or delete the column."))
    if text.casefold().startswith(ATTRIBUTE_MARK):
        text = text[len(ATTRIBUTE_MARK) :]
    return attributes.checked_name(text)


def omission_of(table: Grid, index: int, values: list[Cell]) -> Omission | None:
    """Return why a column with these filled cells is left out. An attribute gives None, bad cells or not."""
    heading = table.header.cells.get(index, "")
    if heading_key(heading).startswith(grid.IGNORED_MARK):
        return "marked"
    if grid.ID_HEADING.fullmatch(heading_key(heading)) and len(set(values)) == len(values):
        return "ids"
    if omission := _omission_for_values(heading, values):
        return omission
    # Numbers with no heading, before all the headed columns, count the rows. So does JSON's sort key.
    if index < min(table.header.cells) or (heading == "sort" and table.is_json):
        return "ids"
    try:
        attribute_name(heading)
    except Refusal:
        # Small numbers are surely attributes, so above them a bad heading is a fault that stops the import.
        if any(_size(cell) > limits.TRAIT or cells.has_remark(cell) for cell in values):
            return "unnamed"
    return None


def _omission_for_values(heading: Cell, values: list[Cell]) -> Omission | None:
    is_measure = grid.is_health(heading) or grid.is_other_measure(heading)
    runs_high = is_measure or any(_size(cell) > limits.TRAIT for cell in values)
    # Among large numbers, 5.000 may be a German's five thousand.
    if runs_high and any(_SHAPES["grouped"].fullmatch(cells.key_of(cell)) for cell in values):
        return "large" if any(map(_is_too_large, values)) else "grouped"
    odd = [cell for cell in values if not _is_value(cell)]
    if not odd:
        return None
    is_marked = heading_key(heading).startswith(ATTRIBUTE_MARK)
    good = [_size(cell) for cell in values if cells.number_in(cell) is not None and not _shape(cell)]
    shapes = Counter(filter(None, map(_shape, values)))
    words = shapes.pop("words", 0)
    # A tie counts as numbers, so that one typo among two rows is reported and not dropped.
    if (
        words
        and not is_marked
        and (2 * words > len(values) or grid.PROSE_HEADING.fullmatch(heading_key(heading)))
    ):
        return "words"
    if shapes and (is_measure or _is_no_slip(values, shapes.total(), good)):
        causes = Counter(filter(None, map(_shape, odd)))
        return max(causes, key=causes.__getitem__, default="mixed")
    unreadable = sum(isinstance(cell, str) for cell in values) - len(good)
    return "mixed" if unreadable > max(1, len(values) / 2) and not is_marked else None


def _size(cell: Cell) -> int:
    return abs(cells.number_in(cell) or 0)


def _is_value(cell: Cell) -> bool:
    number = cells.number_in(cells.without_remark(cell))
    return number is not None and abs(number) <= limits.ATTRIBUTE


def _is_too_large(cell: Cell) -> bool:
    return _shape(cell) in ("large", "grouped") and sum(map(str.isdecimal, str(cell))) > 4


def _shape(cell: Cell) -> Omission | None:
    """Return what a cell holds instead of a small whole number. Such a number, or a typo, gives None."""
    if cells.is_date(cell):
        return "dates"
    if not isinstance(cell, str):
        return None
    number, key = cells.number_in(cell), cells.key_of(cell)
    if number is not None and abs(number) < 10**6:
        return "large" if abs(number) > limits.TRAIT else None
    if shape := next((shape for shape, pattern in _SHAPES.items() if pattern.fullmatch(key)), None):
        return shape
    if _DECIMAL.fullmatch(key):
        return "fractions"
    # `3x` was meant as a number, but `Level 3` and `2 swords` were not.
    has_few_letters = sum(map(str.isalpha, key)) <= 2
    is_typo = re.fullmatch(r"=.+|[+-]?\d\S*", key) or (has_few_letters and re.search(r"\d", key))
    return None if is_typo else "words"


def _is_no_slip(values: list[Cell], odd: int, good: list[int]) -> bool:
    """Return whether the odd cells were meant. In 9, 60, 140 they were, but in 3, 1, 300 one is a slip."""
    large = [size for size in map(_size, values) if size > limits.TRAIT]
    if large and (len(large) == len(values) or min(large) <= 3 * max(good, default=0)):
        return True
    # One key too many makes a large number or a decimal, but never dice or a colour.
    decimals = sum(bool(_DECIMAL.fullmatch(cells.key_of(cell))) for cell in values)
    if odd <= len(large) + decimals:
        return odd > 1 and 2 * odd >= len(values)
    return odd > 1 or 2 * odd >= len(values)


def may_be_pool(heading: Cell, values: list[Cell], omission: Omission | None) -> bool:
    """Return whether a column may have been meant as the AP."""
    if omission == "marked" or grid.is_other_measure(heading):
        return False
    return grid.is_health(heading) or (
        omission in ("grouped", "fractions")
        and all(map(cells.is_pool, values))
        and not all(_RATING.fullmatch(cells.key_of(cell)) for cell in values)
    )


def omission_notes(table: Grid, left_out: dict[int, Omission]) -> Iterator[Text]:
    """Yield one sentence for each reason, and one for the columns that have no heading."""
    labels: dict[Omission, dict[Text, None]] = defaultdict(dict)
    for index, omission in left_out.items():
        if index in table.header.cells:
            labels[omission][table.label(index)] = None
    for omission, found in labels.items():
        yield _omission_note(omission, names.listed(list(found)))
    if unheaded := [table.label(index) for index in left_out if index not in table.header.cells]:
        yield ngettext(
            "I left out column {columns}, which has no heading.",
            "I left out columns {columns}, which have no heading.",
            len(unheaded),
            columns=names.listed(unheaded),
        )


def _omission_note(omission: Omission, columns: Text) -> Text:
    notes: dict[Omission, Text] = {
        "words": _("I left out {columns}: words are not attributes.", columns=columns),
        "dice": _("I left out {columns}: dice are not attributes. /saved add keeps a roll.", columns=columns),
        "fractions": _("I left out {columns}: an attribute cannot be a fraction.", columns=columns),
        "large": _(
            "I left out {columns}: an attribute is from −{limit:,} to {limit:,}.",
            columns=columns,
            limit=limits.ATTRIBUTE,
        ),
        "grouped": _(
            "I left out {columns}: a number like 1,200 or 1.200 could be a fraction. "
            "Type it in digits alone.",
            columns=columns,
        ),
        "nested": _(
            "I left out {columns}: the values there are nested too deeply for me to read.", columns=columns
        ),
        "ids": _("I left out {columns}: ids and row numbers are not attributes.", columns=columns),
        "colours": _("I left out {columns}: colours are not attributes.", columns=columns),
        "dates": _("I left out {columns}: dates are not attributes.", columns=columns),
        "mixed": _(
            "I left out {columns}: an attribute is a whole number alone, like 3 or -1.", columns=columns
        ),
        "unnamed": _(
            "I left out {columns}: an attribute needs a short heading without + , ; = or a colon.",
            columns=columns,
        ),
        "marked": _("I left out {columns}, as a heading that starts with # asks.", columns=columns),
    }
    return notes[omission]
