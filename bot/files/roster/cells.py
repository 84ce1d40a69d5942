"""What one cell says: a whole number, an AP pool, yes or no, or prose."""

import re
from dataclasses import dataclass

from mechanics import attributes, limits, names
from mechanics.errors import Refusal

_NOTHING = re.compile(r"-+|n/a")
_WHOLE = re.compile(r"([+-]?) ?(\d{1,15})(?:[.,]0*)?")
# A sign is required: to an accountant, (5) is -5.
_BRACKETED = re.compile(r"\( ?([+-] ?\d+|0) ?\)")
_REMARK = re.compile(r"(?<=\d) ?\(.+\)$")
_THOUSANDS = re.compile(r"([1-9])([., '])(\d{3})(?:[.,]0+)?")
_FULL_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?:[ t]\d\d?:.*)?"
_MONTH = r"[^\W\d]{3,9}\.?"
_DATE = re.compile(rf"{_FULL_DATE}|\d\d?(?:[-/]|\. ?){_MONTH}|{_MONTH}[-/]\d{{2,4}}|\d\d?[月월] ?\d\d?[日일]")
# Days since 1900: a date of this century, once its cell is set back to General or Text.
_DATE_SERIALS = range(36_526, 73_051)
_YES = "yes y true 1 x ✓ ✔ ✅ ☑ hidden ja oui sí sim tak да wahr vrai verdadero verdadeiro vero waar истина"
_NO = "no n false 0 ☐ visible shown nein nee nej non não nie нет falsch faux falso onwaar ложь"
_ANSWERS = dict.fromkeys(names.fold(_YES).split(), True) | dict.fromkeys(names.fold(_NO).split(), False)
_POOL_BECAME_DATE = "Spreadsheets turn a pool such as 8/12 into a date: type it again as 8 of 12."
NESTED = "{…}"  # This stands for a JSON object.


@dataclass(frozen=True, slots=True)
class Date:
    text: str


@dataclass(frozen=True, slots=True)
class Broken:
    """A formula with no usable result."""

    sentence: str


Cell = str | Date | Broken


def formula_error(code: str) -> Broken:
    return Broken(f"The cell shows the error {names.quoted(code)}. Mend its formula, or type the value.")


def text_of(cell: Cell) -> str:
    if isinstance(cell, Broken):
        raise Refusal(cell.sentence)
    if isinstance(cell, Date):
        raise Refusal(f"The cell holds a date or time ({cell.text}). Format it as text and type it again.")
    return cell


def says_nothing(cell: Cell) -> bool:
    """Whether the cell holds what people put where a number does not apply."""
    return isinstance(cell, str) and bool(_NOTHING.fullmatch(key_of(cell)))


def is_date(cell: Cell) -> bool:
    return isinstance(cell, Date) or (isinstance(cell, str) and bool(_DATE.fullmatch(key_of(cell))))


def is_meant_as_number(text: str) -> bool:
    """True of `3`, and of slips such as `3x` and `3.5`; false of `Level 3` and `2 swords`."""
    key = key_of(text)
    has_few_letters = sum(map(str.isalpha, key)) <= 2
    return bool(re.fullmatch(r"=.+|[+-]?\d\S*", key) or (has_few_letters and re.search(r"\d", key)))


def number_in(cell: Cell) -> int | None:
    """The whole number, if there is plainly one: 5,000 is not 5, although 5,0 is."""
    key = key_of(cell) if isinstance(cell, str) else ""
    return None if re.fullmatch(r"[+-]?[1-9]\d{0,2},000", key) else _whole(key)


def without_remark(cell: Cell) -> Cell:
    """Return the `16` of `16 (+3)`, and any other cell as it is."""
    remark = _REMARK.search(key := key_of(cell)) if isinstance(cell, str) else None
    return key[: remark.start()] if remark else cell


def whole_number(cell: Cell) -> int:
    number = number_in(without_remark(cell))
    if number is None:
        raise Refusal(f"{names.quoted(text_of(cell))} is not a whole number.")
    return number


def yes_or_no(cell: Cell) -> bool:
    text = text_of(cell)
    number = number_in(text)
    answer = _ANSWERS.get(names.fold(key_of(text)) if number is None else str(number))
    if answer is None:
        raise Refusal(f"I can't tell whether {names.quoted(text)} means hidden. Type yes or no.")
    return answer


def is_pool(cell: Cell) -> bool:
    try:
        pool(cell)
    except Refusal:
        return False
    return True


def maximum(cell: Cell) -> int:
    first, second = pool(cell)
    if second is not None:
        raise Refusal("The maximum AP is one number, like 12. Put the AP left in a column headed “ap”.")
    return first


def pool(cell: Cell) -> tuple[int, int | None]:
    """The AP, and the maximum where the cell has one too."""
    if isinstance(cell, Date):
        raise Refusal(f"The cell holds a date ({cell.text}). {_POOL_BECAME_DATE}")
    text = text_of(cell)
    key = _REMARK.sub("", key_of(text))
    parts = [_amount(part.strip()) for part in re.split(r"[/⁄]|of", key.removesuffix("ap"))]
    if _DATE.fullmatch(key) or (len(parts) == 1 and (parts[0] or 0) in _DATE_SERIALS):
        raise Refusal(f"{names.quoted(text)} looks like a date. {_POOL_BECAME_DATE}")
    if len(parts) > 2 or None in parts:
        raise Refusal(f"I can't read {names.quoted(text)} as AP. Type it like 12, 8/12 or 8 of 12.")
    left, *most = (part for part in parts if part is not None)
    given = left, next(iter(most), None)
    attributes.checked_pool(given, None)
    return given


def key_of(text: str) -> str:
    return names.with_signs(text[: limits.LABEL]).casefold()


def _whole(key: str) -> int | None:
    bracketed = _BRACKETED.fullmatch(key)
    whole = _WHOLE.fullmatch(bracketed[1] if bracketed else key)
    return int(whole[1] + whole[2]) if whole else None


def _amount(key: str) -> int | None:
    grouped = _THOUSANDS.fullmatch(key)
    if not grouped:
        return _whole(key)
    if _whole(key) is not None:
        raise Refusal(f"{key} could be {grouped[1]} or {grouped[1]}000. Type it in digits alone.")
    return int(grouped[1] + grouped[3])
