"""Writing a roster that reads back unchanged, also after a spreadsheet has opened and saved it."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from bot.features.rosters import cells, grid
from bot.features.rosters.cells import Row

_ANSWERS = {True: "yes", False: "no", None: ""}
_TEXT_FORMAT = "@"
# Excel reads _x0041_ as a character's code, and XML cannot hold U+FFFE or U+FFFF.
_NEEDS_XLSX_CODE = re.compile("_(?=x[0-9A-Fa-f]{4})|[\ufffe\uffff]")


def write(rows: Sequence[Row], format: Literal["csv", "xlsx", "json"]) -> bytes:
    return {"csv": _csv, "xlsx": _xlsx, "json": _json}[format](rows)


def _sheet(rows: Sequence[Row], between: str) -> Iterator[Sequence[str | int | None]]:
    """Yield the headings and then each character's cells. `between` parts a pool's AP from its maximum."""
    # Each spelling of an attribute has its own column, so that every character keeps theirs.
    attributes = dict.fromkeys(name for row in rows for name in row.attributes)
    flags = _flags(rows)
    yield [grid.NAME, grid.AP, *map(_heading, attributes), *flags]
    for row in rows:
        answers = (_ANSWERS[getattr(row, flag)] for flag in flags)
        yield [row.name, _pool(row, between), *map(row.attributes.get, attributes), *answers]


def _flags(rows: Sequence[Row]) -> list[str]:
    """Return the columns of yes and no that somebody needs. Each is headed with the name of a row's field."""
    return [flag for flag in (grid.HIDDEN, grid.AWAY) if any(getattr(row, flag) for row in rows)]


def _heading(attribute: str) -> str:
    """Return an attribute's heading, marked where it would otherwise mean another kind of column."""
    key = grid.heading_key(attribute)
    is_special = key == grid.COUNT or key.startswith(grid.IGNORED_MARK) or grid.ID_HEADING.fullmatch(key)
    if is_special or grid.role_of(attribute) is not grid.ColumnRole.ATTRIBUTE:
        return f"{grid.ATTRIBUTE_MARK} {attribute}"
    return attribute


def _pool(row: Row, between: str) -> str:
    return "" if row.ap is None else f"{row.ap}{between}{row.max_ap}"


def _csv(rows: Sequence[Row]) -> bytes:
    lines = (",".join(map(_csv_cell, line)) for line in _sheet(rows, " of "))  # Excel makes 8/12 a date.
    # The mark tells Excel that this is UTF-8. A sep= line would make it ignore the mark.
    return "".join(f"{line}\r\n" for line in lines).encode("utf-8-sig")


def _csv_cell(value: str | int | None) -> str:
    """Write one cell. Unlike the csv module, this quotes a semicolon, which splits cells in some locales."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = cells.guarded(value)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[,;"]', text) else text


def _xlsx(rows: Sequence[Row]) -> bytes:
    from openpyxl import Workbook  # It is slow to load, and most rosters are text.
    from openpyxl.styles import Font

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title = grid.SHEET_TITLE
    sheet.freeze_panes = "B2"
    lines = list(_sheet(rows, "/"))
    for number, line in enumerate(lines, start=1):
        for column, value in enumerate(line, start=1):
            if isinstance(value, str):
                cell = sheet.cell(number, column, _xlsx_text(value))
                cell.data_type = "s"  # Otherwise openpyxl would store =1+1 as a formula.
                cell.number_format = _TEXT_FORMAT
            elif value is not None:
                sheet.cell(number, column, value)
    for column, heading in enumerate(lines[0]):
        sheet.cell(1, column + 1).font = Font(bold=True)
        sheet.column_dimensions[grid.letters(column)].width = max(10, len(str(heading)) + 3)
    sheet.column_dimensions["A"].width = max([20, *(len(row.name) + 3 for row in rows)])
    for letter in "AB":  # In a text column, 8/12 typed into a new row does not become a date.
        sheet.column_dimensions[letter].number_format = _TEXT_FORMAT
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def _xlsx_text(text: str) -> str:
    # A text cell is safe from the spreadsheet, so the apostrophe is only for our own reader.
    if cells.unguarded(text) != text or cells.may_label_totals(text):
        text = cells.guarded(text)
    return _NEEDS_XLSX_CODE.sub(lambda odd: f"_x{ord(odd[0]):04X}_", text)


def _json(rows: Sequence[Row]) -> bytes:
    flags = _flags(rows)
    characters = [
        {"name": row.name, "ap": _pool(row, "/") or None, "attributes": row.attributes}
        | {flag: getattr(row, flag) for flag in flags}
        for row in rows
    ]
    return (json.dumps(characters, ensure_ascii=False, indent=2) + "\n").encode()
