"""Telling a column that holds no attribute from one with a slip in it, and saying what was left out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from bot.files.roster import cells, headings
from bot.files.roster.cells import Cell
from mechanics import limits, names


class Reason(Enum):
    WORDS = "I left out {}: words are not attributes."
    DICE = "I left out {}: dice are not attributes. /saved add keeps a roll."
    FRACTIONS = "I left out {}: an attribute cannot be a fraction."
    LARGE = f"I left out {{}}: an attribute is from −{limits.ATTRIBUTE:,} to {limits.ATTRIBUTE:,}."
    GROUPED = "I left out {}: a number like 1,200 or 1.200 could be a fraction. Type it in digits alone."
    NESTED = "I left out {}: the values there are nested too deeply for me to read."
    IDS = "I left out {}: ids and row numbers are not attributes."
    COLOURS = "I left out {}: colours are not attributes."
    DATES = "I left out {}: dates are not attributes."
    MIXED = "I left out {}: an attribute is a whole number alone, like 3 or -1."
    UNNAMED = "I left out {}: an attribute needs a short heading without + , ; = or a colon."
    MARKED = "I left out {}, as a heading that starts with # asks."


@dataclass(frozen=True, slots=True)
class LeftOut:
    label: str
    reason: Reason


_SHAPES = {
    Reason.COLOURS: re.compile(r"#[\da-f]{3,8}|0x[\da-f]{6}|(?:rgb|hsl)a?\(.*"),
    Reason.DICE: re.compile(r"(?:.*[^\w])?\d*[dwкд]\d+(?:[^\w].*|[a-z]{1,2}\d*)?"),
    Reason.IDS: re.compile(r"\d{7,}|[\d.]+e\+\d+|(?=.*\d)[\da-f-]{12,}"),
    Reason.NESTED: re.compile(re.escape(cells.key_of(cells.NESTED))),
    Reason.GROUPED: re.compile(r"[+-]?[1-9]\d{0,2}(?:[., ']\d{3})+"),
    Reason.FRACTIONS: re.compile(r"[+-]?(?:\d+ )?\d+ ?(?:[/⁄]|of) ?\d+"),
    Reason.MIXED: re.compile(r"[+-]?[\d.,]+ ?(?:\(.+\)|%|(?:ft|feet|m|kg|lbs?|[gsc]p|xp)\b.*)"),
}
_RATING = re.compile(r"\d+|1[/⁄][23468]")  # A challenge of 1/8 is not 1 AP left of 8.
_DECIMAL = re.compile(r"[+-]?\d*[.,]\d+")


def reason_for(heading: Cell, values: list[Cell]) -> Reason | None:
    """Why a column with these filled cells is no attribute. None if it is one, bad cells or not."""
    key = headings.key(heading)
    if key.startswith(headings.IGNORED_MARK):
        return Reason.MARKED
    if headings.is_id(heading) and len(set(values)) == len(values):
        return Reason.IDS
    numbers = [cells.number_in(cell) for cell in values]
    runs_high = _is_measure(heading) or any(abs(number or 0) > limits.TRAIT for number in numbers)
    odd = [cell for cell in values if not _is_value(cell)]
    if runs_high and any(map(_is_grouped, values)):  # Here 5.000 is a German's five thousand.
        return Reason.LARGE if any(map(_is_too_large, values)) else Reason.GROUPED
    if not odd:
        return None
    # A column with odd cells is likelier a slip among small numbers than among large ones.
    good = [abs(number) for number in numbers if number is not None and abs(number) <= limits.TRAIT]
    shapes = Counter(shape for cell in values if (shape := _shape(cell)))
    words = shapes.pop(Reason.WORDS, 0)
    if key.startswith(headings.ATTRIBUTE_MARK):
        words = 0
    # A tie counts as numbers, so that one typo among two rows is reported and not dropped.
    if 2 * words > len(values) or (words and headings.is_prose(heading)):
        return Reason.WORDS
    if shapes and _is_no_slip(heading, values, shapes, good):
        causes = Counter(shape for cell in odd if (shape := _shape(cell)))
        return max(causes, key=causes.__getitem__, default=Reason.MIXED)
    unreadable = sum(isinstance(cell, str) for cell in values) - len(good)
    if unreadable > max(1, len(values) / 2) and not key.startswith(headings.ATTRIBUTE_MARK):
        return Reason.MIXED
    return None


def _is_measure(heading: Cell) -> bool:
    return headings.is_health(heading) or headings.is_other_measure(heading)


def _is_value(cell: Cell) -> bool:
    number = cells.number_in(cells.without_remark(cell))
    return number is not None and abs(number) <= limits.ATTRIBUTE


def _is_too_large(cell: Cell) -> bool:
    return _shape(cell) in (Reason.LARGE, Reason.GROUPED) and sum(map(str.isdecimal, str(cell))) > 4


def _is_grouped(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_SHAPES[Reason.GROUPED].fullmatch(cells.key_of(cell)))


def _shape(cell: Cell) -> Reason | None:
    """What a cell holds instead of a small whole number. None for such a number, and for a mere typo."""
    if cells.is_date(cell):
        return Reason.DATES
    if not isinstance(cell, str):
        return None
    number, key = cells.number_in(cell), cells.key_of(cell)
    if number is not None and abs(number) < 10**6:
        return Reason.LARGE if abs(number) > limits.TRAIT else None
    if shape := next((shape for shape, pattern in _SHAPES.items() if pattern.fullmatch(key)), None):
        return shape
    if _DECIMAL.fullmatch(key):
        return Reason.FRACTIONS
    return None if cells.is_meant_as_number(cell) else Reason.WORDS


def _is_no_slip(heading: Cell, values: list[Cell], shapes: Counter[Reason], good: list[int]) -> bool:
    """Whether the odd cells are what the column is for, as in 9, 60 and 140, unlike 3, 1 and 300."""
    if _is_measure(heading):
        return True
    large = [abs(number) for cell in values if abs(number := cells.number_in(cell) or 0) > limits.TRAIT]
    if large and (len(large) == len(values) or min(large) <= 3 * max(good, default=0)):
        return True
    # One key too many makes a large number or a decimal, but never dice or a colour.
    decimals = sum(bool(_DECIMAL.fullmatch(cells.key_of(cell))) for cell in values if isinstance(cell, str))
    odd = shapes.total()
    if odd <= len(large) + decimals:
        return odd > 1 and 2 * odd >= len(values)
    return odd > 1 or 2 * odd >= len(values)


def may_be_pool(heading: Cell, values: list[Cell], reason: Reason | None) -> bool:
    """Return whether a column may have been meant as the AP. `reason` is None for an attribute."""
    if reason is Reason.MARKED or headings.is_other_measure(heading):
        return False
    return headings.is_health(heading) or (
        reason in (Reason.GROUPED, Reason.FRACTIONS)
        and all(map(cells.is_pool, values))
        and not all(_RATING.fullmatch(cells.key_of(str(cell))) for cell in values)
    )


def sentences(columns: Iterable[LeftOut]) -> list[str]:
    """Return one sentence for each reason."""
    labels: dict[Reason, list[str]] = defaultdict(list)
    for column in dict.fromkeys(columns):
        labels[column.reason].append(column.label)
    return [reason.value.format(str(names.listed(found))) for reason, found in labels.items()]
