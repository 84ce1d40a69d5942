"""A roster's rows, and what may stand in their cells."""

import re
from dataclasses import dataclass

from bot.text import sentences
from mechanics import attributes, limits, names
from mechanics.errors import Refusal
from mechanics.messages import Text, _

NESTED = "{…}"  # This stands for a JSON object.
_NOTHING = re.compile(r"-+|n/a")
_WHOLE = re.compile(r"([+-]?) ?(\d{1,15})(?:[.,]0*)?")
# A number in brackets needs a sign, because an accountant's (5) is -5.
_BRACKETED = re.compile(r"\( ?([+-] ?\d+|0) ?\)")
_REMARK = re.compile(r"(?<=\d) ?\(.+\)$")
_THOUSANDS = re.compile(r"([1-9])([., '])(\d{3})(?:[.,]0+)?")
_FULL_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?:[ t]\d\d?:.*)?"
_MONTH = r"[^\W\d]{3,9}\.?"
_DATE = re.compile(rf"{_FULL_DATE}|\d\d?(?:[-/]|\. ?){_MONTH}|{_MONTH}[-/]\d{{2,4}}|\d\d?[月월] ?\d\d?[日일]")
# A date of this century shows as these days since 1900, once its cell is set back to General or Text.
_DATE_SERIALS = range(36_526, 73_051)
_YES = (
    "yes y true 1 x ✓ ✔ ✅ ☑ hidden away ja oui sí sim tak да wahr vrai verdadero verdadeiro vero waar истина"
)
_NO = "no n false 0 ☐ visible shown nein nee nej non não nie нет falsch faux falso onwaar ложь"
_ANSWERS = dict.fromkeys(names.fold(_YES).split(), True) | dict.fromkeys(names.fold(_NO).split(), False)
# Translators: For "of", use of, von, sur or de, as only those are read.
_POOL_BECAME_DATE = _("Spreadsheets turn a pool such as 8/12 into a date: type it again as 8 of 12.")


@dataclass(frozen=True, slots=True)
class Row:
    """Holds one character. `ap` and `max_ap` are both None where there is no pool."""

    name: str
    ap: int | None
    max_ap: int | None
    attributes: dict[str, int]
    hidden: bool | None = None  # This is None where the file does not say.
    away: bool | None = None


@dataclass(frozen=True, slots=True)
class Roster:
    rows: tuple[Row, ...]
    notes: tuple[Text, ...]  # These sentences, in plain text, say what was left out or interpreted.
    code_page: int | None = None  # This is set where the file's encoding was a guess.


@dataclass(frozen=True, slots=True)
class DateCell:
    text: str


@dataclass(frozen=True, slots=True)
class BrokenFormula:
    sentence: Text  # This tells the sender why the formula has no usable result.


Cell = str | DateCell | BrokenFormula


def formula_error(code: str) -> BrokenFormula:
    return BrokenFormula(
        _("The cell shows the error {code}. Mend its formula, or type the value.", code=names.quoted(code))
    )


def text_of(cell: Cell) -> str:
    """Return the cell's text. A date or a broken formula is refused."""
    if isinstance(cell, BrokenFormula):
        raise Refusal(cell.sentence)
    if isinstance(cell, DateCell):
        raise Refusal(
            _("The cell holds a date or time ({date}). Format it as text and type it again.", date=cell.text)
        )
    return cell


def key_of(cell: Cell) -> str:
    """Return the cell's text in lower case, with plain digits and signs. A date or an error has none."""
    return names.with_signs(cell[: limits.LABEL]).casefold() if isinstance(cell, str) else ""


def says_nothing(cell: Cell) -> bool:
    """Return whether the cell holds what people put where a number does not apply."""
    return bool(_NOTHING.fullmatch(key_of(cell)))


def is_date(cell: Cell) -> bool:
    return isinstance(cell, DateCell) or bool(_DATE.fullmatch(key_of(cell)))


def has_remark(cell: Cell) -> bool:
    return bool(_REMARK.search(key_of(cell)))


def without_remark(cell: Cell) -> Cell:
    """Return the `16` of `16 (+3)`, and any other cell as it is."""
    return _REMARK.sub("", key_of(cell)) if has_remark(cell) else cell


def number_in(cell: Cell) -> int | None:
    """Return the cell's whole number, if it plainly has one. 5,0 is 5, but 5,000 is not."""
    key = key_of(cell)
    return None if re.fullmatch(r"[+-]?[1-9]\d{0,2},000", key) else _whole(key)


def whole_number(cell: Cell) -> int:
    number = number_in(without_remark(cell))
    if number is None:
        raise Refusal(_("{cell} is not a whole number.", cell=names.quoted(text_of(cell))))
    return number


def yes_or_no(cell: Cell) -> bool:
    text = text_of(cell)
    number = number_in(text)
    answer = _ANSWERS.get(names.fold(key_of(text)) if number is None else str(number))
    if answer is None:
        raise Refusal(
            # Translators: Keep "yes" and "no", unless _ANSWERS in the source has your words.
            _("I can't tell whether {cell} means yes. Type yes or no.", cell=names.quoted(text))
        )
    return answer


def pool(cell: Cell) -> tuple[int, int | None]:
    """Return the AP, and the maximum if the cell has one too."""
    if isinstance(cell, DateCell):
        raise Refusal(sentences(_("The cell holds a date ({date}).", date=cell.text), _POOL_BECAME_DATE))
    text = text_of(cell)
    key = _REMARK.sub("", key_of(text))
    parts = [_amount(part.strip()) for part in re.split(r"[/⁄]|of|von|sur|de", re.sub("(ap|pa)$", "", key))]
    if _DATE.fullmatch(key) or (len(parts) == 1 and (parts[0] or 0) in _DATE_SERIALS):
        raise Refusal(sentences(_("{cell} looks like a date.", cell=names.quoted(text)), _POOL_BECAME_DATE))
    if len(parts) > 2 or None in parts:
        raise Refusal(
            # Translators: For "of", use of, von, sur or de, as only those are read.
            _("I can't read {cell} as AP. Type it like 12, 8/12 or 8 of 12.", cell=names.quoted(text))
        )
    left, *most = (part for part in parts if part is not None)
    given = left, next(iter(most), None)
    attributes.checked_pool(given, None)
    return given


def is_pool(cell: Cell) -> bool:
    try:
        pool(cell)
    except Refusal:
        return False
    return True


def maximum(cell: Cell) -> int:
    first, second = pool(cell)
    if second is not None:
        raise Refusal(_("The maximum AP is one number, like 12. Put the AP left in a column headed “ap”."))
    return first


def _whole(key: str) -> int | None:
    bracketed = _BRACKETED.fullmatch(key)
    whole = _WHOLE.fullmatch(bracketed[1] if bracketed else key)
    return int(whole[1] + whole[2]) if whole else None


def _amount(key: str) -> int | None:
    grouped = _THOUSANDS.fullmatch(key)
    if not grouped:
        return _whole(key)
    if (small := _whole(key)) is not None:
        raise Refusal(
            _(
                "{cell} could be {small} or {large}. Type it in digits alone.",
                cell=key,
                small=small,
                large=1000 * small,
            )
        )
    return int(grouped[1] + grouped[3])


# Guarding text that a spreadsheet would take for something else

# A spreadsheet that splits on semicolons or tabs ignores the quotes around a comma-separated cell.
_CELL_BREAK = r"(?<=[;\t\r\n])"
_FORMULA_AHEAD = r"""(?=(?:[^\S\t\r\n]|["'])*[-=+@－＝＋＠−])"""
_TOTALS = {
    "total",
    "totals",
    "total:",
    "grand total",
    "sum",
    "summe",
    "gesamt",
    "totaux",
    "totales",
    "totais",
}
_BOOLEANS = {"true", "false", "wahr", "falsch", "vrai", "faux", "verdadero", "verdadeiro", "falso", "vero"}
_MONTHS = """
    january february march april may june july august september october november december
    januar februar marz mrz mai juni juli oktober dezember
    janvier fevrier mars avril juin juillet aout septembre octobre novembre decembre
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
"""
_WORDS_OF_VALUES = {month[:end] for month in _MONTHS.split() for end in range(3, len(month) + 1)}
_WORDS_OF_VALUES |= {"e", "t", "a", "p", "am", "pm", "年", "月", "日"}


class _Unguarded(str):
    """Marks text whose apostrophe said that it means nothing special."""


def guarded(text: str) -> str:
    """Add an apostrophe wherever the text would be taken for a formula, a value or a row of totals."""
    text = re.sub(_CELL_BREAK + _FORMULA_AHEAD, "'", text)
    return f"'{text}" if _needs_guard(text) else text


def unguarded(text: str) -> str:
    """Take off what `guarded` added. Any other apostrophe, as in 'Tis, is part of the name."""
    if "'" not in text:
        return text
    bare = re.sub(f"{_CELL_BREAK}'{_FORMULA_AHEAD}", "", text)
    return _Unguarded(bare[1:]) if text.startswith("'") and _needs_guard(text) else bare


def may_label_totals(cell: Cell) -> bool:
    is_plain_text = isinstance(cell, str) and not isinstance(cell, _Unguarded)
    return is_plain_text and names.fold(text_of(cell)[: limits.LABEL]) in _TOTALS


def _needs_guard(text: str) -> bool:
    key = names.fold(text.lstrip("'")[: limits.LABEL])
    if key.startswith(("=", "+", "-", "@", "#")) or key in _BOOLEANS or key in _TOTALS:
        return True
    return bool(re.search(r"\d", key)) and _WORDS_OF_VALUES.issuperset(re.findall(r"[^\W\d]+", key))
