"""Reading an uploaded roster: CSV, Markdown, JSON or xlsx. The content tells which, not the extension."""

import csv
import datetime
import io
import json
import math
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

from bot.decoding import encoding_of
from bot.features.rosters import cells, grid
from bot.features.rosters.cells import Cell, Roster
from bot.features.rosters.faults import CellFaults
from bot.features.rosters.grid import COPY_IT_OUT, TOO_MUCH, ColumnRole, Grid, GridLine, heading_key
from bot.features.rosters.interpreting import roster_of
from bot.text import sentences
from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import _

_SAVE_AGAIN = _("Save the roster as .xlsx or CSV, and import that.")
_UNREADABLE_KINDS = {
    rb"\xd0\xcf\x11\xe0": _("This file is an old .xls workbook, or one with a password, which I can't read."),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(?:hei|avif|mif)": _(
        "This file is a picture, which I can't read."
    ),
    rb"%PDF-": _("This file is a PDF, which I can't read."),
    rb"\{\\rtf": _("This file is a rich text document, which I can't read."),
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table|meta)": _(
        "This file is a web page or XML, which I can't read."
    ),
}
_UNKNOWN_ENCODING = _(
    "This file is damaged, or is not CSV, TSV or JSON in an encoding that I know. "
    "Save it as “CSV UTF-8” or .xlsx, and import that."
)
# Excel saves plain CSV in the Windows code page of its owner's language, and the file does not say which.
_LATIN_PAGES = {1250: "cs hr hu pl ro", 1254: "tr", 1257: "lt", 1258: "vi"}
_OTHER_PAGES = {1251: "bg ru uk", 1253: "el", 874: "th", 932: "ja", 936: "zh-CN", 949: "ko", 950: "zh-TW"}
_PAGE_OF = {
    locale: page for page, locales in (_LATIN_PAGES | _OTHER_PAGES).items() for locale in locales.split()
}
# Text copied out of a chat message keeps its code block.
_CODE_FENCE = re.compile(r"```\w*\r?\n(.*\n)```", re.DOTALL)


def read(filename: str, content: bytes, locale: str = "en-US", pool_words: Collection[str] = ()) -> Roster:
    """Read a roster. `locale` is the sender's, and suggests a code page."""
    if len(content) > limits.UPLOAD_BYTES:
        problem = _("A roster file can be {limit} MiB at most.", limit=limits.UPLOAD_BYTES // 2**20)
        raise Refusal(sentences(problem, COPY_IT_OUT))
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return roster_of(_xlsx_grid(content), pool_words)
    for signature, sentence in _UNREADABLE_KINDS.items():
        if re.match(signature, content[:200], re.DOTALL):
            raise Refusal(sentences(sentence, _SAVE_AGAIN))
    own_page = _PAGE_OF.get(locale, 1252)
    # chardet often takes Turkish or Polish names for Western ones, so a Latin code page gets no rival.
    pages = [own_page] if own_page in _LATIN_PAGES else [own_page, 1252]
    encoding = encoding_of(content.removesuffix(b"\x1a"), pages)  # Windows' copy command adds that byte.
    # chardet calls the Chinese code pages by their relatives' names, which read a few signs differently.
    code_page = None if encoding.startswith("utf") else 1252 if encoding == "cp1252" else own_page
    try:
        text = content.decode(f"cp{code_page}" if code_page else encoding)
    except UnicodeDecodeError:
        raise Refusal(_UNKNOWN_ENCODING) from None
    return replace(roster_of(_text_grid(filename, text), pool_words), code_page=code_page)


def _text_grid(filename: str, text: str) -> Grid:
    text = text.replace("\ufeff", "").rstrip("\0\x1a")
    if fenced := _CODE_FENCE.fullmatch(text.strip()):
        text = fenced[1]
    if not text.strip():
        raise Refusal(_("This file is empty. Save the roster again, and import that."))
    if "\0" in text:
        raise Refusal(sentences(_("This file is not CSV, TSV, xlsx or JSON."), _SAVE_AGAIN))
    # A bracket alone does not make JSON, because a CSV file's title may be “[Draft] Our heroes”.
    opening = r"\s*[\[{/]" if filename.lower().endswith(".json") else r'\s*(?:\{\s*["}]|\[\s*[\[{\]])'
    return _json_grid(text) if re.match(opening, text) else _csv_grid(text)


# CSV, TSV and Markdown tables

_SEPARATORS = ",;\t|"
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)[ \t|:]*-[ \t|:-]*\r?$", re.MULTILINE)
_MARKDOWN_BAR = re.compile(r"(?<!\\)\|")
_MARKUP = re.compile(r"(\*\*?|__?|`)(.{1,200}?)\1|\[(.{1,200}?)\]\([^)]*\)")
_SEP_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
_FORMULA_ERRORS = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#ERROR!"}
_TOO_WIDE = _(
    "This row has more cells than there are headings. "
    "Add the heading, or put quotes around any cell with the separator in it."
)
# No spreadsheet holds more than these.
_MOST_ROWS = 2**20
_MOST_COLUMNS = 2**14


def _csv_grid(text: str) -> Grid:
    if max(text.count("\n"), text.count("\r")) > _MOST_ROWS:
        raise Refusal(TOO_MUCH)
    # After an odd number of quotes, a Markdown table is inside a CSV file's cell.
    if (rule := _MARKDOWN_RULE.search(text)) and text.count('"', 0, rule.start()) % 2 == 0:
        return _split(_markdown_as_csv(text), "|")
    separators = _SEPARATORS
    if declared := _SEP_LINE.match(text):
        # Excel hides this line, so it has no row number.
        separators, text = declared[1] + separators, text[declared.end() :]
    try:
        return _split(text, separators)
    except Refusal:
        # Columns lined up by hand have spaces after their closing quotes.
        tight = re.sub(r'" +(?=[,;\t\r\n]|$)', '"', text)
        if tight == text:
            raise
        return _split(tight, separators)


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
        raise Refusal(sentences(_("This file has several tables with different headings."), COPY_IT_OUT))
    return table.getvalue()


def _unmarked(cell: str) -> str:
    marked = _MARKUP.fullmatch(cell)
    return _unmarked(marked[2] or marked[3]) if marked else cell.replace("\\|", "|")


def _split(text: str, separators: str) -> Grid:
    separator, header = _separator_and_header(text, separators)
    lines = grid.lines_under(header, _csv_lines(text, separator))
    if separator == ",":
        lines = [_unwrapped(line, header.width) for line in lines]
    table = Grid(header, lines, exported_pool=r"\d+ of \d+")
    # In a row that is too wide, any cell may be under the wrong heading, so reading on would mislead.
    faults = CellFaults(table)
    for line in lines:
        if max(line.cells, default=0) >= header.width:
            faults.add(line, max(line.cells), _TOO_WIDE)
    faults.refuse_any()
    return table


def _separator_and_header(text: str, separators: str) -> tuple[str, GridLine]:
    """Choose the separator that gives the earliest header with `name`, or else the widest header."""
    tops: dict[str, list[GridLine]] = {separator: [] for separator in separators}
    faults: list[Refusal] = []
    for separator, top in tops.items():
        try:
            for line in grid.first_lines(_csv_lines(text, separator)):
                top.append(line)  # The lines before a fault count.
        except Refusal as fault:
            faults.append(fault)
    seen = list(chain(*tops.values()))
    is_one_column = all(len(line.cells) == 1 for line in seen)
    headers = {
        separator: header
        for separator, top in tops.items()
        if (header := grid.find_header(top))
        and (grid.says_name(header) or len(header.cells) > 1 or is_one_column)
    }
    if not headers:
        # Quotes that are wrong for one separator are right for another, so a fault counts only if all agree.
        raise faults[0] if len(faults) == len(tops) else grid.no_header(seen)

    def rank(header: GridLine) -> tuple[float, int, int]:
        return header.number if grid.says_name(header) else math.inf, grid.doubt(header), -len(header.cells)

    return min(headers.items(), key=lambda found: rank(found[1]))


def _csv_lines(text: str, separator: str) -> Iterator[GridLine]:
    """Yield the lines that have something in them."""
    records = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    number = 0
    try:
        for number, fields in enumerate(records, start=1):
            if len(fields) > _MOST_COLUMNS:
                raise Refusal(TOO_MUCH)
            if any(fields) and (line := _csv_line(number, fields)).cells:
                yield line
    except csv.Error as error:
        row = number + 1
        too_long = _("Row {row} has a cell that is far too long. Shorten it, or close its quotes.", row=row)
        unclosed = _(
            'Row {row} has a cell that opens with a quote (") but does not end with one. '
            "Close or remove the quote.",
            row=row,
        )
        raise Refusal(too_long if "limit" in str(error) else unclosed) from None


def _csv_line(number: int, fields: list[str]) -> GridLine:
    filled: dict[int, Cell] = {
        column: cells.formula_error(text) if text in _FORMULA_ERRORS else cells.unguarded(text)
        for column, field in enumerate(fields)
        if field and (text := field.strip())
    }
    return GridLine(number, filled, len(fields))


def _unwrapped(line: GridLine, width: int) -> GridLine:
    """Split a line that Excel saved as one quoted cell, as it may where it expects semicolons."""
    cell = line.cells.get(0)
    if line.width == 1 and isinstance(cell, str) and re.fullmatch(r'(?=.*[;"])[^\r\n]*', cell):
        fields = next(csv.reader([cell]))
        if len(fields) == width > 1:
            return _csv_line(line.number, fields)
    return line


# JSON: a list of characters, whose keys are read as a spreadsheet's headings are

_MOST_VALUES = 200_000
_GROUPS_OF_ATTRIBUTES = re.compile(
    r"attributes|stats|statistics|characteristics|abilities|(?:ability[ _-]?)?scores|skills|traits"
)
_WRAPPERS = ("system", "data")  # Virtual tabletops keep the whole sheet under one of these.
_JSON_ADVICE = _(
    "A JSON roster is a list of characters, like: {example}. A whole table's export goes to /table import.",
    example='[{"name": "Kenji", "ap": "8/12", "Daring": 3}]',
)
# The json module gives its reasons only in English.
_JSON_REASONS = {
    "Expecting value": _("Expecting value"),
    "Expecting ',' delimiter": _("Expecting ',' delimiter"),
    "Expecting ':' delimiter": _("Expecting ':' delimiter"),
    "Expecting property name enclosed in double quotes": _(
        "Expecting property name enclosed in double quotes"
    ),
    "Illegal trailing comma before end of array": _("Illegal trailing comma before end of array"),
    "Illegal trailing comma before end of object": _("Illegal trailing comma before end of object"),
    "Unterminated string starting at": _("Unterminated string starting at"),
    r"Invalid \escape": _(r"Invalid \escape"),
    r"Invalid \uXXXX escape": _(r"Invalid \uXXXX escape"),
    "Extra data": _("Extra data"),
}


def _json_grid(text: str) -> Grid:
    columns: dict[tuple[str, str], int] = {}
    characters = enumerate(_characters(_parsed(text)), start=1)
    header = GridLine(0, {})
    lines = grid.lines_under(header, (_json_line(number, each, columns) for number, each in characters))
    header.cells.update({column: heading for (_group, heading), column in columns.items()})
    if lines and not _has_name(header.cells.values(), guess=True):
        keys = names.listed([names.quoted(heading) for _group, heading in columns])
        found = keys and _("The keys that I found are: {keys}.", keys=keys)
        raise Refusal(sentences(_("No character here has a name."), found, _JSON_ADVICE))
    return Grid(header, lines, is_json=True)


def _has_name(keys: Iterable[Cell], guess: bool = False) -> bool:
    return any(grid.name_rank(key, guess) is not None for key in keys)


def _parsed(text: str) -> object:
    if sum(map(text.count, ",[{")) > _MOST_VALUES:
        raise Refusal(TOO_MUCH)
    try:
        # Numbers stay text, so that they are judged like any other cell.
        return json.loads(
            text,
            object_pairs_hook=_json_object,
            parse_int=str,
            parse_float=str,
            parse_constant=str,
            strict=False,
        )
    except json.JSONDecodeError as error:
        raise Refusal(
            _(
                "This JSON breaks at line {line}, column {column} ({reason}). "
                "Check the commas, quotes and brackets there.",
                line=error.lineno,
                column=error.colno,
                reason=_JSON_REASONS.get(error.msg, error.msg),
            )
        ) from None
    except RecursionError:
        raise Refusal(sentences(_("This JSON is nested too deeply."), _JSON_ADVICE)) from None


def _json_object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise Refusal(
                _(
                    "The key {key} comes twice in one JSON object. Delete one of the two.",
                    key=names.quoted(key),
                )
            )
        found[key] = value
    return found


def _characters(document: object) -> list[object]:
    if isinstance(document, list):
        return document
    if isinstance(document, dict):
        lists = {heading_key(key): value for key, value in document.items() if isinstance(value, list)}
        # A bestiary has a name of its own, beside its list of monsters.
        casts = [value for key, value in lists.items() if key == "characters" or (value and _has_name([key]))]
        if len(casts) == 1 and "entries" not in lists:  # A whole table's export has entries.
            return casts[0]
        if _has_name(key for key, value in document.items() if isinstance(value, str)) and not casts:
            return [document]
        if len(lists) == 1:
            return lists.popitem()[1]
    raise Refusal(sentences(_("I found no roster in this JSON."), _JSON_ADVICE))


def _json_line(number: int, character: object, columns: dict[tuple[str, str], int]) -> GridLine:
    """Return one character's cells. `columns` gains any heading not met before."""
    if not isinstance(character, dict):
        raise Refusal(sentences(_("Character {row} is not a JSON object.", row=number), _JSON_ADVICE))
    filled: dict[int, Cell] = {}
    for group, heading, value in _entries(character):
        if isinstance(value, list | dict) and grid.role_of(heading) is not ColumnRole.ATTRIBUTE:
            problem = _(
                "Character {row}, key {column}: Give one value.", row=number, column=names.quoted(heading)
            )
            raise Refusal(sentences(problem, _JSON_ADVICE))
        if text := _json_text(value):
            filled[columns.setdefault((group, heading), len(columns))] = text
    return GridLine(number, filled)


def _entries(character: dict[str, object], wrapper: str = "") -> Iterator[tuple[str, str, object]]:
    """Yield each value as its group, its heading and itself. The group is the keys that it is under."""
    for key, value in character.items():
        if isinstance(value, dict) and not wrapper and heading_key(key) in _WRAPPERS:
            yield from _entries(value, key)
        elif isinstance(value, dict) and _GROUPS_OF_ATTRIBUTES.fullmatch(heading_key(key)):
            is_export = not wrapper and heading_key(key) == "attributes"
            mark = f"{grid.ATTRIBUTE_MARK} " if is_export else ""
            yield from (
                (wrapper + key, mark + name, _json_value(name, inner)) for name, inner in value.items()
            )
        else:
            yield wrapper, key, _json_value(key, value)


def _json_value(key: str, value: object) -> object:
    """Return the 12 of `{"value": 12}`. A pool keeps its maximum, as `7/10`."""
    if not isinstance(value, dict) or "value" not in value:
        return value
    is_pool = grid.is_health(key) or grid.role_of(key) is ColumnRole.AP
    return f"{value['value']}/{value['max']}" if is_pool and value.get("max") else value["value"]


def _json_text(value: object) -> str:
    if isinstance(value, list | dict):
        return "[…]" if isinstance(value, list) else cells.NESTED
    if isinstance(value, bool):
        return json.dumps(value)
    return "" if value is None else str(value).strip()


# xlsx. python-calamine would read xls and ods too, but it takes #REF! for an empty cell,
# and one far-off cell makes it ask for gigabytes.

# The largest legal roster takes a fraction of either limit.
_MOST_TAGS = 600_000
_MOST_PLACES = 8_000_000

_DAMAGED = _(
    "This workbook is damaged or cut short. Open it, save it again as .xlsx or CSV, and import that."
)
_NOT_CALCULATED = cells.BrokenFormula(
    _("The formula here has no saved result. Open the file in a spreadsheet and save it, or type the value.")
)


def _xlsx_grid(content: bytes) -> Grid:
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of each Excel feature that it skips.
            return _roster_sheet(_visible_sheets(_unpacked(content)))
    except Refusal:
        raise
    except Exception as error:  # openpyxl has no error of its own for a malformed file.
        raise Refusal(_DAMAGED) from error


def _unpacked(content: bytes) -> bytes:
    """Return the workbook's XML, checked and stored uncompressed. openpyxl sets itself no limits."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(copy, "w") as plain:
        members = archive.infolist()
        if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
            problem = _("This file unpacks to more than {limit} MiB.", limit=limits.UNPACKED_BYTES // 2**20)
            raise Refusal(sentences(problem, COPY_IT_OUT))
        if not any(re.fullmatch(r"xl/workbook\d*\.xml", member.filename) for member in members):
            problem = _(
                "This is not an .xlsx workbook: I can't read .ods, .xlsb, Numbers, Word or zip files."
            )
            raise Refusal(sentences(problem, _SAVE_AGAIN))
        tags = 0
        for member in members:
            if not member.filename.endswith((".xml", ".rels")):
                continue
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Refusal(_DAMAGED)
            with archive.open(member) as stream:
                part = stream.read(member.file_size)  # An unsized read inflates past the declared size.
            tags += part.count(b"<")
            if tags > _MOST_TAGS:
                raise Refusal(TOO_MUCH)
            if b"<!DOCTYPE" in part.replace(b"\0", b""):
                raise Refusal(_DAMAGED)
            plain.writestr(member.filename, part)
    return copy.getvalue()


def _visible_sheets(content: bytes) -> dict[str, Iterator[GridLine]]:
    """Return each visible sheet's lines by its title. A sheet is read only as far as it is asked for."""
    from openpyxl import load_workbook  # It is slow to load, and most rosters are text.

    # openpyxl gives a cell's result or its formula, never both.
    results = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    formulas = load_workbook(io.BytesIO(content), read_only=True, keep_links=False)
    places = 0

    def lines(shown: Any, typed: Any) -> Iterator[GridLine]:
        nonlocal places
        for sheet in (shown, typed):
            sheet.reset_dimensions()  # The size that a sheet declares is often wrong.
        for number, (row, sources) in enumerate(zip(shown.rows, typed.rows, strict=True), start=1):
            # openpyxl pads out every gap, so one far-off cell costs as much as all those before it.
            places += len(row) + 4
            if places > _MOST_PLACES:
                raise Refusal(TOO_MUCH)
            filled = {
                column: cell
                for column, source in enumerate(sources)
                if source.value is not None and (cell := _xlsx_cell(row[column]))
            }
            if filled:
                yield GridLine(number, filled)

    visible = (sheet for sheet in results.worksheets if sheet.sheet_state == "visible")
    return {sheet.title: lines(sheet, formulas[sheet.title]) for sheet in visible}


def _roster_sheet(sheets: dict[str, Iterator[GridLine]]) -> Grid:
    """Choose the sheet called Roster, or else the only one with the surest heading for names."""
    called_roster = [title for title in sheets if names.fold(title) == names.fold(grid.SHEET_TITLE)]
    tops: dict[str, list[GridLine]] = {}
    headers: dict[str, GridLine] = {}
    for title in dict.fromkeys([*called_roster, *sheets]):
        tops[title] = list(grid.first_lines(sheets[title]))
        if header := grid.find_header(tops[title]):
            headers[title] = header
            if title in called_roster:
                break
    if not headers:
        raise grid.no_header(list(chain(*tops.values())))
    least = min(map(grid.doubt, headers.values()))
    title, *others = (title for title, header in headers.items() if grid.doubt(header) == least)
    if others:
        raise Refusal(
            _(
                "The sheets {sheets} each have a name column. "
                "Rename the one to import “{title}”, or save it alone as CSV.",
                sheets=names.listed([*map(names.quoted, [title, *others])]),
                title=grid.SHEET_TITLE,
            )
        )
    lines = grid.lines_under(headers[title], chain(tops[title], sheets[title]))
    return Grid(headers[title], lines, exported_pool=r"\d+/\d+")


def _xlsx_cell(result: Any) -> Cell:
    from openpyxl.utils.escape import unescape

    value = result.value
    if value is None:
        # Only a formula gets here. Its result is either empty text or was never worked out.
        return "" if result.data_type in ("str", "s") else _NOT_CALCULATED
    if result.data_type == "e":
        return cells.formula_error(value)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return cells.DateCell(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # Excel shows 15 digits, so 2.9999999999999996 is 3.
    return cells.unguarded(unescape(str(value)).strip())
