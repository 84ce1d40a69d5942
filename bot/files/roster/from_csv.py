"""CSV and TSV, with whichever separator the spreadsheet's locale uses, and Markdown tables."""

import csv
import io
import math
import re
from collections.abc import Iterator
from itertools import chain, pairwise

from bot.files.roster import cells, escaping
from bot.files.roster.cells import Cell
from bot.files.roster.faults import Faults
from bot.files.roster.grid import (
    COPY_IT_OUT,
    TOO_MUCH,
    Grid,
    Line,
    doubt,
    find_header,
    first_lines,
    no_header,
    says_name,
    under,
)
from mechanics.errors import Refusal

_SEPARATORS = ",;\t|"
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)[ \t|:]*-[ \t|:-]*\r?$", re.MULTILINE)
_MARKDOWN_BAR = re.compile(r"(?<!\\)\|")
_MARKUP = re.compile(r"(\*\*?|__?|`)(.{1,200}?)\1|\[(.{1,200}?)\]\([^)]*\)")
_SEP_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
_FORMULA_ERRORS = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#ERROR!"}
_TOO_WIDE = (
    "This row has more cells than there are headings. "
    "Add the heading, or put quotes around any cell with the separator in it."
)
# A spreadsheet's own limits.
_MOST_ROWS = 2**20
_MOST_COLUMNS = 2**14


def grid_of(text: str) -> Grid:
    if max(text.count("\n"), text.count("\r")) > _MOST_ROWS:
        raise Refusal(TOO_MUCH)
    # After an odd number of quotes, the table is inside a CSV file's cell.
    if (rule := _MARKDOWN_RULE.search(text)) and text.count('"', 0, rule.start()) % 2 == 0:
        return _grid(text := _markdown_as_csv(text), _separator(text, "|"))
    separators = _SEPARATORS
    if declared := _SEP_LINE.match(text):
        # Excel hides this line, so it has no row number.
        separators, text = declared[1] + separators, text[declared.end() :]
    try:
        return _grid(text, _separator(text, separators))
    except Refusal:
        # Columns lined up by hand have spaces after their closing quotes.
        tight = re.sub(r'" +(?=[,;\t\r\n]|$)', '"', text)
        if tight == text:
            raise
        return _grid(tight, _separator(tight, separators))


def _markdown_as_csv(text: str) -> str:
    """Return a page's table alone, with each row on the line where it stood."""
    lines, table, headers = text.splitlines(), io.StringIO(), set()
    writer, in_table = csv.writer(table, delimiter="|"), False
    for line, below in pairwise([*lines, ""]):
        is_header = bool(_MARKDOWN_RULE.match(below))
        in_table = "|" in line and (in_table or is_header)
        is_row = in_table and not _MARKDOWN_RULE.match(line)
        fields = _MARKDOWN_BAR.split(line.strip().removeprefix("|")) if is_row else []
        row = [_unmarked(field.strip()) for field in fields]
        writer.writerow(row)
        if is_header and row:
            headers.add(tuple(row))
    if len(headers) > 1:
        raise Refusal(f"This file has several tables with different headings. {COPY_IT_OUT}")
    return table.getvalue()


def _unmarked(cell: str) -> str:
    marked = _MARKUP.fullmatch(cell)
    return _unmarked(marked[2] or marked[3]) if marked else cell.replace("\\|", "|")


def _grid(text: str, separator: str) -> Grid:
    widths: dict[int, int] = {}
    lines = _lines(text, separator, widths)
    top = list(first_lines(lines))
    header = find_header(top)
    assert header is not None
    width = widths[header.number]
    rows = [
        _unwrapped(line, separator, width) if widths[line.number] == 1 else line
        for line in under(header, top, lines)
    ]
    grid = Grid(header, rows)
    faults = Faults(grid)
    for line in rows:
        if max(line.cells, default=0) >= width:
            faults.add(line, max(line.cells), _TOO_WIDE)
    faults.refuse_any()  # in such a row any cell may be under the wrong heading, so reading on would mislead
    return grid


def _separator(text: str, separators: str) -> str:
    """The separator that gives the earliest header with `name`, and then the widest header."""
    tops: dict[str, list[Line]] = {separator: [] for separator in separators}
    faults: list[Refusal] = []
    for separator, top in tops.items():
        try:
            for line in first_lines(_lines(text, separator, {})):
                top.append(line)  # the lines before a fault count
        except Refusal as fault:
            faults.append(fault)
    is_one_column = all(len(line.cells) == 1 for line in chain(*tops.values()))
    ranks = {
        separator: (header.number if says_name(header) else math.inf, doubt(header), -len(header.cells))
        for separator, top in tops.items()
        if (header := find_header(top)) and (says_name(header) or len(header.cells) > 1 or is_one_column)
    }
    if ranks:
        return min(ranks, key=ranks.__getitem__)
    # Quotes that are wrong for one separator are right for another, so a fault counts where all agree.
    raise faults[0] if len(faults) == len(tops) else no_header(chain(*tops.values()))


def _lines(text: str, separator: str, widths: dict[int, int]) -> Iterator[Line]:
    """The lines with something in them. `widths` receives their lengths, empty cells included."""
    records = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    number = 0
    try:
        for number, fields in enumerate(records, start=1):
            if len(fields) > _MOST_COLUMNS:
                raise Refusal(TOO_MUCH)
            if any(fields) and (filled := _cells(fields)):
                widths[number] = len(fields)
                yield Line(number, filled)
    except csv.Error as error:
        if "limit" in str(error):
            raise Refusal(
                f"Row {number + 1} has a cell that is far too long. Shorten it, or close its quotes."
            ) from None
        raise Refusal(
            f'Row {number + 1} has a cell that opens with a quote (") but does not end with one. '
            "Close or remove the quote."
        ) from None


def _cells(fields: list[str]) -> dict[int, Cell]:
    return {
        column: cells.formula_error(text) if text in _FORMULA_ERRORS else escaping.unguarded(text)
        for column, field in enumerate(fields)
        if field and (text := field.strip())
    }


def _unwrapped(line: Line, separator: str, width: int) -> Line:
    """Where Excel expects semicolons it takes a comma-separated line for one cell, and may save it quoted."""
    cell = line.cells[0]
    if separator == "," and isinstance(cell, str) and re.fullmatch(r'(?=.*[;"])[^\r\n]*', cell):
        fields = next(csv.reader([cell]))
        if len(fields) == width > 1:
            return Line(line.number, _cells(fields))
    return line
