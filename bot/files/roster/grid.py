"""The filled cells of a file of any kind, under their headings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from bot.files.roster import cells, headings
from bot.files.roster.cells import Cell
from mechanics import limits, names
from mechanics.errors import Refusal

SHEET_TITLE = "Roster"

_HEADER_WITHIN = 50  # filled rows from the top
_MOST_CELLS = 3 * limits.CHARACTERS * limits.ATTRIBUTES  # room for a heading per value, and for notes

SAVE_AGAIN = "Save the roster as .xlsx or CSV, and import that."
COPY_IT_OUT = "Copy just the roster into a new file, and import that."
TOO_MUCH = f"This file holds far more than a roster of {limits.CHARACTERS} characters needs. {COPY_IT_OUT}"


@dataclass(frozen=True, slots=True)
class Line:
    number: int  # as the spreadsheet shows it
    cells: dict[int, Cell]  # by column, from 0; empty cells are absent


@dataclass(frozen=True, slots=True)
class Grid:
    header: Line
    lines: list[Line]
    is_spreadsheet: bool = True

    def heading(self, column: int) -> str:
        cell = self.header.cells.get(column)
        return cell if isinstance(cell, str) else ""

    def quoted_heading(self, column: int) -> str:
        heading = self.heading(column).removeprefix(headings.ATTRIBUTE_MARK)
        return heading and names.quoted(heading)

    @property
    def row_word(self) -> str:
        return "row" if self.is_spreadsheet else "character"

    def row_label(self, line: Line) -> str:
        return f"{self.row_word} {line.number}"

    def column_label(self, column: int) -> str:
        heading = self.quoted_heading(column)
        if not self.is_spreadsheet:
            return f"key {heading or '“”'}"
        return f"column {letters(column)} ({heading})" if heading else f"column {letters(column)}"

    def shown_line(self, line: Line, column: int) -> Line:
        """JSON has no row of headings, so a bad key is shown at the first character who has it."""
        if line is self.header and not self.is_spreadsheet:
            return next(other for other in self.lines if column in other.cells)
        return line

    def place(self, line: Line, column: int) -> str:
        return f"{self.row_label(self.shown_line(line, column)).capitalize()}, {self.column_label(column)}"


def letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)


def first_lines(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines among which the headings must be. None can beat one with `name`, so that is the last."""
    budget = _MOST_CELLS
    for line in islice(lines, _HEADER_WITHIN):
        budget -= len(line.cells)
        if budget < 0:
            raise Refusal(TOO_MUCH)
        yield line
        if says_name(line):
            return


def says_name(line: Line) -> bool:
    return headings.NAME in map(headings.key, line.cells.values())


def doubt(header: Line) -> int:
    """Return 0 for a line with `name`, 1 for one with another known heading for names, and else 2."""
    is_known = any(headings.name_rank(cell, guess=False) for cell in header.cells.values())
    return 0 if says_name(header) else 1 if is_known else 2


def _has_numbers(line: Line) -> bool:
    return any(cells.number_in(cell) is not None for cell in line.cells.values())


def find_header(top: list[Line]) -> Line | None:
    """The line with `name`, or else the widest with another heading for names, such as Monster."""
    if top and says_name(top[-1]):
        return top[-1]
    # Monster may also be a title, which stands alone, or a character's type, which stands among numbers.
    width = max((len(line.cells) for line in top), default=0)
    candidates = [
        line
        for line in (top if width > 1 else top[:1])
        if 2 * len(line.cells) > width
        and any(headings.name_rank(cell) for cell in line.cells.values())
        and not _has_numbers(line)
    ]
    return max(candidates, key=lambda line: (-doubt(line), len(line.cells)), default=None)


def under(header: Line, top: list[Line], rest: Iterable[Line]) -> list[Line]:
    return body(chain((line for line in top if line.number > header.number), rest))


def no_header(lines: Iterable[Line]) -> Refusal:
    """The refusal for a file with no column of names, showing the line that is likeliest its headings."""
    lines = list(lines)
    width = max((len(line.cells) for line in lines), default=0)
    first = next((line for line in lines if 2 * len(line.cells) > width), Line(0, {}))
    seen = [names.quoted(cell) for cell in first.cells.values() if isinstance(cell, str)]
    advice = "Put “name” above the characters' names, in a row of headings like: name, ap, Daring"
    if _has_numbers(first):
        return Refusal(f"The row of headings is missing, so there is no column headed “name”. {advice}")
    if not seen:
        return Refusal(f"I found no column headed “name”. {advice}")
    return Refusal(
        f"I found no column headed “name”: row {first.number} has {names.listed(seen)!s}. {advice}"
    )


def body(lines: Iterable[Line]) -> list[Line]:
    """The lines as a list, refused as soon as there is plainly too much."""
    kept: list[Line] = []
    budget = _MOST_CELLS
    for line in lines:
        kept.append(line)
        budget -= len(line.cells)
        if budget < 0 or len(kept) > 10 * limits.CHARACTERS:  # not every line is a character
            raise Refusal(TOO_MUCH)
    return kept
