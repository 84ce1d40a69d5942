"""Turning a grid into characters: what each column holds, what is left out, and which cells are bad."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from bot.features.rosters import cells, grid
from bot.features.rosters.cells import Cell, Roster, Row
from bot.features.rosters.grid import ATTRIBUTE_MARK, ColumnRole, Grid, GridLine, heading_key
from bot.text import span
from mechanics import attributes, limits, names
from mechanics.errors import Refusal
from mechanics.messages import Language, Message, Text, _, ngettext, pgettext

_ATTRIBUTE_ADVICE = _(
    "An attribute is a whole number, like 3 or -1, or is left empty. "
    "To leave out a whole column, start its heading with #."
)
# Translators: Keep "count" and “attribute: count” in English.
_COUNT_ADVICE = _("If count is an attribute, change its heading to “attribute: count”.")
_TOO_MANY_CHARACTERS = _("A roster can have {limit:,} characters at most. Delete some.", limit=grid.MOST_ROWS)
_TOO_MANY_ATTRIBUTES = _(
    "A character can have {limit} attributes at most. Clear some.", limit=limits.ATTRIBUTES
)


def roster_of(table: Grid) -> Roster:
    return _GridReader(table).roster()


@dataclass(frozen=True, slots=True)
class _Column:
    role: ColumnRole
    attribute: str = ""


class _GridReader:
    """Decides what each column holds, and then reads the characters line by line."""

    def __init__(self, table: Grid) -> None:
        self.table = table
        self.faults = CellFaults(table)
        self.lines = [line for line in table.lines if not _repeats_header(table, line)]
        self.name_columns = _name_columns(table)
        self.columns = dict.fromkeys(self.name_columns, _Column(ColumnRole.NAME))
        self.first_named: dict[str, GridLine] = {}

    def roster(self) -> Roster:
        notes = self._sort_columns()
        rows: list[Row] = []
        kinds: list[Row] = []  # Each row is here once, whatever its count.
        for line in self.lines:
            filled = self._filled(line)
            if not filled:
                continue
            may_be_totals = not self.table.is_json and self._is_called_total(line)
            if may_be_totals and (self.faults.found or _adds_up(line, filled, kinds, len(rows))):
                break
            index = min(filled.keys() & self.name_columns or self.name_columns)
            count, copies = self._count(line, filled), []
            with self.faults.at(line, index):
                copies = self._names(line, index, count)
            if len(rows) + count > grid.MOST_ROWS:
                self.faults.add(line, index, _TOO_MANY_CHARACTERS)
                break
            kinds.append(self._row(line, filled))
            rows += [replace(kinds[-1], name=name) for name in copies]
        self.faults.refuse_any()
        return Roster(tuple(rows), tuple(notes))

    def _sort_columns(self) -> list[Text]:
        """Fill in `columns`. Return the notes on the columns that were left out or had to be interpreted."""
        table = self.table
        notes: list[Text] = [
            _("The names are from {column}.", column=table.label(index))
            for index in self.name_columns[:1]
            if heading_key(table.heading(index)) != grid.NAME
        ]
        left_out: dict[int, _Omission] = {}
        pools, remarked = [], []
        for index, values in sorted(self._contents().items()):
            heading, label = table.header.cells.get(index, ""), table.label(index)
            role = _role(table, heading, values)
            omission = _omission(table, index, values) if role is ColumnRole.ATTRIBUTE else None
            if _may_be_pool(heading, values, omission):
                pools.append(label)
            if omission:
                left_out[index] = omission
                continue
            if any(map(cells.has_remark, values)):
                remarked.append(label)
            if heading_key(heading) == grid.COUNT and _is_export(table):
                notes.append(
                    # Translators: Keep the heading “ap” in English.
                    _(
                        "In an export, {column} is an attribute. To make that many, move it before “ap”.",
                        column=label,
                    )
                )
            elif heading_key(heading) == grid.COUNT:
                role = ColumnRole.COUNT
                notes.append(_("I read {column} as how many there are of each.", column=label))
            with self.faults.at(table.header, index):
                attribute = _attribute_name(heading) if role is ColumnRole.ATTRIBUTE else ""
                self.columns[index] = _Column(role, attribute)
        notes += _omission_notes(table, left_out)
        if remarked:
            notes.append(
                _("In {columns} I took the number before the bracket.", columns=names.listed(remarked))
            )
        roles = set(map(grid.role_of, table.header.cells.values()))
        if pools and not roles & {ColumnRole.AP, ColumnRole.MAX_AP}:
            notes.append(
                # Translators: Keep “ap” and "8 of 12" in English. {columns} is a list joined by "or".
                _(
                    "If {columns} is the pool of AP, change its heading to “ap” and import again. "
                    "Its cells must be like 12 or 8 of 12.",
                    columns=names.listed(pools, "or"),
                )
            )
        return notes

    def _contents(self) -> dict[int, list[Cell]]:
        """Return the cells that say something, for each column but those of the names."""
        contents: dict[int, list[Cell]] = defaultdict(list)
        for line in self.lines:
            # A large sum must not make its column look like one of large numbers.
            skipped = {*self.name_columns, *(contents if self._is_called_total(line) else ())}
            for index, cell in line.cells.items():
                if index not in skipped and not cells.says_nothing(cell):
                    contents[index].append(cell)
        return contents

    def _is_called_total(self, line: GridLine) -> bool:
        """Return whether this is the last line, and has a name such as Total."""
        named = (line.cells.get(index, "") for index in self.name_columns)
        return line is self.lines[-1] and any(map(cells.may_label_totals, named))

    def _filled(self, line: GridLine) -> dict[int, _Column]:
        """Return the columns that this line fills. Wits and wits clash only if one line fills both."""
        filled: dict[int, _Column] = {}
        taken: dict[tuple[ColumnRole, str], int] = {}
        for index, cell in line.cells.items():
            column = self.columns.get(index)
            if column is None or (column.role is not ColumnRole.NAME and cells.says_nothing(cell)):
                continue
            first = taken.setdefault((column.role, names.fold(column.attribute)), index)
            if first == index:
                filled[index] = column
            else:
                self.faults.add(line, index, _given_twice(self.table, first))
        return filled

    def _count(self, line: GridLine, filled: dict[int, _Column]) -> int:
        for index, column in filled.items():
            if column.role is ColumnRole.COUNT:
                with self.faults.at(line, index, _COUNT_ADVICE):
                    count = cells.whole_number(line.cells[index])
                    return limits.within(pgettext("subject", "The count"), count, 0, limits.CHARACTERS)
        return 1

    def _names(self, line: GridLine, index: int, count: int) -> list[str]:
        if index not in line.cells:
            raise Refusal(_no_name(self.table))
        stem = names.checked(pgettext("subject", "A name"), cells.text_of(line.cells[index]))
        numbered = (
            names.checked(pgettext("subject", "A name, with its number,"), f"{stem} {n}")
            for n in range(1, count + 1)
        )
        copies = [stem] if count == 1 else list(numbered)
        for name in copies:
            if (first := self.first_named.setdefault(names.fold(name), line)) is not line:
                raise Refusal(_same_name(self.table, names.quoted(name), first.number))
        return copies

    def _row(self, line: GridLine, filled: dict[int, _Column]) -> Row:
        """Return all that a line says but its name."""
        given, maximum, pool, hidden, away = None, None, None, None, None
        values: dict[str, int] = {}
        for index, column in filled.items():
            cell, attribute = line.cells[index], column.attribute
            with self.faults.at(line, index, _ATTRIBUTE_ADVICE if attribute else ""):
                if column.role is ColumnRole.AP:
                    given = cells.pool(cell)
                    pool = attributes.checked_pool(given, maximum)
                elif column.role is ColumnRole.MAX_AP:
                    maximum = cells.maximum(cell)
                    pool = attributes.checked_pool(given, maximum)
                elif column.role is ColumnRole.HIDDEN:
                    hidden = cells.yes_or_no(cell)
                elif column.role is ColumnRole.AWAY:
                    away = cells.yes_or_no(cell)
                elif column.role is ColumnRole.ATTRIBUTE:
                    values[attribute] = attributes.checked_value(attribute, cells.whole_number(cell))
                    if len(values) == limits.ATTRIBUTES + 1:
                        raise Refusal(_TOO_MANY_ATTRIBUTES)
        ap, max_ap = pool or (None, None)
        return Row("", ap, max_ap, values, hidden, away)


def _repeats_header(table: Grid, line: GridLine) -> bool:
    """Return whether the line repeats the headings, as in a long sheet or in two files pasted together."""
    return not table.is_json and len(line.cells) > 1 and line.cells == table.header.cells


def _adds_up(line: GridLine, filled: dict[int, _Column], above: list[Row], count: int) -> bool:
    """Return whether a line's attributes and count are the sums of those above."""
    sums = [
        cells.number_in(line.cells[index])
        == (sum(row.attributes.get(column.attribute, 0) for row in above) if column.attribute else count)
        for index, column in filled.items()
        if column.role in (ColumnRole.ATTRIBUTE, ColumnRole.COUNT)
    ]
    return len(above) > 1 and bool(sums) and all(sums)


def _name_columns(table: Grid) -> list[int]:
    """Return the columns with the best heading for names. JSON may have both `name` and `Name`."""
    ranks = {
        index: rank
        for index, heading in table.header.cells.items()
        if (rank := grid.name_rank(heading)) is not None
    }
    if not ranks:
        return []
    keys = {index: heading_key(table.heading(index)) for index in ranks}
    best = min(ranks, key=ranks.__getitem__)
    if ranks[best] == grid.LIKELY and len(set(keys.values())) > 1:
        likely = names.listed([table.label(index) for index in ranks], "or")
        raise Refusal(
            _("Which has the characters' names: {columns}? Change that heading to “name”.", columns=likely)
        )
    return [index for index in ranks if keys[index] == keys[best]]


def _is_export(table: Grid) -> bool:
    """Return whether the file is laid out as an export. Older ones do not mark an attribute called count."""
    starts_so = not table.is_json and (table.heading(0), table.heading(1)) == (grid.NAME, grid.AP)
    return starts_so and all(
        re.fullmatch(table.exported_pool, str(line.cells[1])) for line in table.lines if 1 in line.cells
    )


def _role(table: Grid, heading: Cell, values: list[Cell]) -> ColumnRole:
    """Return the column's role. Hidden or Away is an attribute if it has numbers other than 0 and 1.

    In an export any number makes Away an attribute, because older ones do not mark an attribute of that name.
    """
    role = grid.role_of(heading)
    if role in (ColumnRole.HIDDEN, ColumnRole.AWAY):
        numbers = set(map(cells.number_in, values))
        if None not in numbers and (not numbers <= {0, 1} or (role is ColumnRole.AWAY and _is_export(table))):
            return ColumnRole.ATTRIBUTE
    return role


def _attribute_name(heading: Cell) -> str:
    text = cells.text_of(heading).rstrip(": ")
    if not text:
        raise Refusal(_("There are numbers below, but no heading. Name the attribute, or delete the column."))
    if text.casefold().startswith(ATTRIBUTE_MARK):
        text = text[len(ATTRIBUTE_MARK) :]
    return attributes.checked_name(text)


# Telling a column that holds no attribute from one with a slip in it

_Omission = Literal[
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
_SHAPES: dict[_Omission, re.Pattern[str]] = {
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


def _omission(table: Grid, index: int, values: list[Cell]) -> _Omission | None:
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
        _attribute_name(heading)
    except Refusal:
        # Small numbers are surely attributes, so above them a bad heading is a fault that stops the import.
        if any(_size(cell) > limits.TRAIT or cells.has_remark(cell) for cell in values):
            return "unnamed"
    return None


def _omission_for_values(heading: Cell, values: list[Cell]) -> _Omission | None:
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


def _shape(cell: Cell) -> _Omission | None:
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


def _may_be_pool(heading: Cell, values: list[Cell], omission: _Omission | None) -> bool:
    """Return whether a column may have been meant as the AP."""
    if omission == "marked" or grid.is_other_measure(heading):
        return False
    return grid.is_health(heading) or (
        omission in ("grouped", "fractions")
        and all(map(cells.is_pool, values))
        and not all(_RATING.fullmatch(cells.key_of(cell)) for cell in values)
    )


def _omission_notes(table: Grid, left_out: dict[int, _Omission]) -> Iterator[Text]:
    """Yield one sentence for each reason, and one for the columns that have no heading."""
    labels: dict[_Omission, dict[Text, None]] = defaultdict(dict)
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


def _omission_note(omission: _Omission, columns: Text) -> Text:
    notes: dict[_Omission, Text] = {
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


# Naming every bad cell in one refusal. A spreadsheet has rows and columns, and JSON has characters and keys.

# These are lengths in the reader's language. Together they fit one message.
_ROOM_FOR_SENTENCES = 1200
_ROOM_FOR_PLACES = 1400
# No language fits more than these in that room, so the worker sends no more.
_MOST_SENTENCES = 100
_MOST_ADDRESSES = 500


class CellFaults:
    """Collects a file's bad cells, so that one refusal names them all."""

    def __init__(self, table: Grid) -> None:
        self.found: list[tuple[int, int, Text]] = []
        self._table = table
        self._advice: dict[Text, None] = {}

    def add(self, line: GridLine, column: int, fault: Text) -> None:
        # JSON has no row of headings, so a bad key is shown at the first character who has it.
        if line is self._table.header and self._table.is_json:
            line = next(other for other in self._table.lines if column in other.cells)
        self.found.append((line.number, column, fault))

    @contextmanager
    def at(self, line: GridLine, column: int, advice: Text = "") -> Iterator[None]:
        """Note a refusal as this cell's fault, and carry on. `advice` is given once however many need it."""
        try:
            yield
        except Refusal as refusal:
            self.add(line, column, refusal.message)
            self._advice[advice] = None

    def refuse_any(self) -> None:
        """Refuse the file if it has bad cells. The refusal's fields are those of the first."""
        if not self.found:
            return
        table = self._table
        places = tuple((row, column) for row, column, _fault in self.found)
        columns = list(dict.fromkeys(column for _row, column in places))
        report = _FaultReport(
            tuple(_placed(table, *each) for each in self.found[:_MOST_SENTENCES]),
            places,
            tuple((column, table.address(column)) for column in columns[:_MOST_ADDRESSES]),
            tuple(filter(None, self._advice)),
            table.is_json,
        )
        raise Refusal(Message(report, report.sentences[:1]))


@dataclass(frozen=True, slots=True)
class _FaultReport:
    """Writes as many faults in full as fit in the reader's language, and then the places of the others."""

    sentences: tuple[Message, ...]
    places: tuple[tuple[int, int], ...]  # Each fault has a row and a column.
    addresses: tuple[tuple[int, Text], ...]
    advice: tuple[Text, ...]
    is_json: bool

    def __call__(self, language: Language, _message: Message) -> str:
        said: list[str] = []
        for sentence in self.sentences:
            if sum(map(len, said)) < _ROOM_FOR_SENTENCES:
                said.append(language.render(sentence))
        others = self._others(language, self.places[len(said) :])
        return "\n".join([*said, *others, *map(language.render, self.advice)])

    def _others(self, language: Language, places: tuple[tuple[int, int], ...]) -> Iterator[str]:
        rows_of: dict[int, list[int]] = defaultdict(list)
        for row, column in places:
            rows_of[column].append(row)
        room, unnamed, addresses = _ROOM_FOR_PLACES, len(places), dict(self.addresses)
        for column, rows in rows_of.items():
            if column not in addresses:
                continue
            sentence = language.render(self._also_mend(addresses[column], rows))
            if len(sentence) <= room:
                room -= len(sentence)
                unnamed -= len(rows)
                yield sentence
        if unnamed:
            yield language.render(_("Bad cells that I have no room to name: {count:,}.", count=unnamed))

    def _also_mend(self, column: Text, rows: list[int]) -> Message:
        if self.is_json:
            return ngettext(
                "Also mend key {column}, character {rows}.",
                "Also mend key {column}, character {rows}.",
                len(rows),
                column=column,
                rows=_ranges(rows),
            )
        return ngettext(
            "Also mend column {column}, row {rows}.",
            "Also mend column {column}, row {rows}.",
            len(rows),
            column=column,
            rows=_ranges(rows),
        )


def _ranges(numbers: list[int]) -> str:
    """Write the numbers as in 2–5, 9."""
    present = set(numbers)
    firsts = sorted(number for number in present if number - 1 not in present)
    lasts = sorted(number for number in present if number + 1 not in present)
    return ", ".join(map(span, firsts, lasts))


def _placed(table: Grid, row: int, index: int, fault: Text) -> Message:
    column = table.address(index)
    if table.is_json:
        return _("Character {row}, key {column}: {fault}", row=row, column=column, fault=fault)
    return _("Row {row}, column {column}: {fault}", row=row, column=column, fault=fault)


def _given_twice(table: Grid, index: int) -> Text:
    other = table.address(index)
    if table.is_json:
        return _(
            "This is given twice, here and in key {other}. Rename or delete one of the two.", other=other
        )
    return _("This is given twice, here and in column {other}. Rename or delete one of the two.", other=other)


def _no_name(table: Grid) -> Text:
    if table.is_json:
        return _("This character has no name. Give it one, or delete it.")
    return _("This row has no name. Give it one, or delete it.")


def _same_name(table: Grid, name: Text, other: int) -> Text:
    if table.is_json:
        return _(
            "{name} is also the name of character {other}, case and accents aside. "
            "Rename or delete one of the two.",
            name=name,
            other=other,
        )
    return _(
        "{name} is also the name of row {other}, case and accents aside. Rename or delete one of the two.",
        name=name,
        other=other,
    )
