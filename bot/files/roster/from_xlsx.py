"""Excel workbooks: finding the roster's sheet and the values that it shows."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from bot.files.roster import cells, escaping
from bot.files.roster.cells import Cell
from bot.files.roster.grid import (
    COPY_IT_OUT,
    SAVE_AGAIN,
    SHEET_TITLE,
    TOO_MUCH,
    Grid,
    Line,
    doubt,
    find_header,
    first_lines,
    no_header,
    under,
)
from mechanics import limits, names
from mechanics.errors import Refusal

# Both are several times what the largest legal roster takes.
_MOST_TAGS = 600_000
_MOST_PLACES = 8_000_000

_DAMAGED = "This workbook is damaged or cut short. Open it, save it again as .xlsx or CSV, and import that."
_NOT_CALCULATED = cells.Broken(
    "The formula here has no saved result. Open the file in a spreadsheet and save it, or type the value."
)


def grid_of(content: bytes) -> Grid:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns of each Excel feature that it skips
            return _Workbook(_unpacked(content)).grid()
    except Refusal:
        raise
    except Exception as error:  # openpyxl has no error of its own for a malformed file
        raise Refusal(_DAMAGED) from error


def _unpacked(content: bytes) -> bytes:
    """The workbook's XML, checked and stored uncompressed, as openpyxl sets itself no limits."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(copy, "w") as plain:
        members = archive.infolist()
        if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
            raise Refusal(
                f"This file unpacks to more than {limits.UNPACKED_BYTES // 2**20} MiB. {COPY_IT_OUT}"
            )
        if not any(re.fullmatch(r"xl/workbook\d*\.xml", member.filename) for member in members):
            raise Refusal(
                "This is not an .xlsx workbook: I can't read .ods, .xlsb, Numbers, Word or zip files. "
                f"{SAVE_AGAIN}"
            )
        tags = 0
        for member in members:
            if not member.filename.endswith((".xml", ".rels")):
                continue
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Refusal(_DAMAGED)
            with archive.open(member) as stream:
                part = stream.read(member.file_size)  # an unsized read inflates past the declared size
            tags += part.count(b"<")
            if tags > _MOST_TAGS:
                raise Refusal(TOO_MUCH)
            if b"<!DOCTYPE" in part.replace(b"\0", b""):
                raise Refusal(_DAMAGED)
            plain.writestr(member.filename, part)
    return copy.getvalue()


class _Workbook:
    def __init__(self, content: bytes) -> None:
        # openpyxl gives a cell's result or its formula, never both.
        self._results = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        self._formulas = load_workbook(io.BytesIO(content), read_only=True, keep_links=False)
        self._places_left = _MOST_PLACES

    def grid(self) -> Grid:
        titles = [sheet.title for sheet in self._results.worksheets if sheet.sheet_state == "visible"]
        found: dict[str, tuple[Line, list[Line], Iterator[Line]]] = {}
        seen: list[Line] = []
        for title in sorted(titles, key=lambda title: not _is_roster_title(title)):
            lines = self._lines(title)
            top = list(first_lines(lines))
            seen += top
            header = find_header(top)
            if header and _is_roster_title(title):
                return Grid(header, under(header, top, lines))
            if header:
                found[title] = header, top, lines
        least = min((doubt(header) for header, *_ in found.values()), default=0)
        rosters = {title: sheet for title, sheet in found.items() if doubt(sheet[0]) == least}
        if len(rosters) > 1:
            raise Refusal(
                f"The sheets {names.listed([names.quoted(title) for title in rosters])!s} each have a name "
                f"column. Rename the one to import “{SHEET_TITLE}”, or save it alone as CSV."
            )
        if not rosters:
            raise no_header(seen)
        header, top, lines = rosters.popitem()[1]
        return Grid(header, under(header, top, lines))

    def _lines(self, title: str) -> Iterator[Line]:
        results, formulas = (_rows(book[title]) for book in (self._results, self._formulas))
        for number, (row, typed) in enumerate(zip(results, formulas, strict=True), start=1):
            # openpyxl pads out every gap, so one far-off cell costs as much as all those before it.
            self._places_left -= len(row) + 4
            if self._places_left < 0:
                raise Refusal(TOO_MUCH)
            filled = {
                column: cell
                for column, source in enumerate(typed)
                if source.value is not None and (cell := _cell(row[column]))
            }
            if filled:
                yield Line(number, filled)


def _is_roster_title(title: str) -> bool:
    return names.fold(title) == names.fold(SHEET_TITLE)


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    yield from sheet.iter_rows()


def _cell(result: Any) -> Cell:
    value = result.value
    if value is None:
        # Only a formula gets here. Its result is either empty text or was never worked out.
        return "" if result.data_type in ("str", "s") else _NOT_CALCULATED
    if result.data_type == "e":
        return cells.formula_error(value)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return cells.Date(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that Excel shows: 2.9999999999999996 is 3
    return escaping.unguarded(unescape(str(value)).strip())
