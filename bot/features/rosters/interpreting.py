"""Turning a grid into characters: what each column holds, and what each line says."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from bot.features.rosters import cells, grid
from bot.features.rosters.cells import Cell, Roster, Row
from bot.features.rosters.faults import CellFaults, given_twice, no_name, same_name
from bot.features.rosters.grid import ColumnRole, Grid, GridLine, heading_key
from bot.features.rosters.omissions import Omission, attribute_name, may_be_pool, omission_notes, omission_of
from mechanics import attributes, limits, names
from mechanics.errors import Refusal
from mechanics.messages import Text, _, pgettext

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


def roster_of(table: Grid, pool_words: Collection[str]) -> Roster:
    return _GridReader(table, pool_words).roster()


@dataclass(frozen=True, slots=True)
class _Column:
    role: ColumnRole
    attribute: str = ""


class _GridReader:
    """Decides what each column holds, and then reads the characters line by line."""

    def __init__(self, table: Grid, pool_words: Collection[str]) -> None:
        self.table = table
        self.pool_words = attributes.free_pool_words(
            pool_words, map(heading_key, table.header.cells.values())
        )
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
        left_out: dict[int, Omission] = {}
        pools, remarked = [], []
        for index, values in sorted(self._contents().items()):
            heading, label = table.header.cells.get(index, ""), table.label(index)
            role = _role(table, heading, values, self.pool_words)
            omission = omission_of(table, index, values) if role is ColumnRole.ATTRIBUTE else None
            if may_be_pool(heading, values, omission):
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
                attribute = attribute_name(heading) if role is ColumnRole.ATTRIBUTE else ""
                self.columns[index] = _Column(role, attribute)
        notes += omission_notes(table, left_out)
        if remarked:
            notes.append(
                _("In {columns} I took the number before the bracket.", columns=names.listed(remarked))
            )
        roles = {grid.role_of(heading, self.pool_words) for heading in table.header.cells.values()}
        if pools and not roles & {ColumnRole.AP, ColumnRole.MAX_AP}:
            notes.append(
                # Translators: {columns} is a list joined by "or". For "of", use of, von, sur or de.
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
                self.faults.add(line, index, given_twice(self.table, first))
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
            raise Refusal(no_name(self.table))
        stem = names.checked(pgettext("subject", "A name"), cells.text_of(line.cells[index]))
        numbered = (
            names.checked(pgettext("subject", "A name, with its number,"), f"{stem} {n}")
            for n in range(1, count + 1)
        )
        copies = [stem] if count == 1 else list(numbered)
        for name in copies:
            if (first := self.first_named.setdefault(names.fold(name), line)) is not line:
                raise Refusal(same_name(self.table, names.quoted(name), first.number))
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


def _role(table: Grid, heading: Cell, values: list[Cell], pool_words: Collection[str]) -> ColumnRole:
    """Return the column's role. Hidden or Away is an attribute if it has numbers other than 0 and 1.

    In an export any number makes Away an attribute, because older ones do not mark an attribute of that name.
    """
    role = grid.role_of(heading, pool_words)
    if role in (ColumnRole.HIDDEN, ColumnRole.AWAY):
        numbers = set(map(cells.number_in, values))
        if None not in numbers and (not numbers <= {0, 1} or (role is ColumnRole.AWAY and _is_export(table))):
            return ColumnRole.ATTRIBUTE
    return role
