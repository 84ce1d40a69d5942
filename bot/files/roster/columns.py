"""Deciding what each column of a grid holds."""

import re
from collections import defaultdict
from dataclasses import dataclass

from bot.files.roster import cells, escaping, headings, leaving_out
from bot.files.roster.cells import Cell
from bot.files.roster.faults import Faults
from bot.files.roster.grid import Grid, Line, letters
from bot.files.roster.headings import Role
from bot.files.roster.leaving_out import LeftOut, Reason
from mechanics import attributes, limits, names
from mechanics.errors import Refusal


@dataclass(frozen=True, slots=True)
class Column:
    role: Role
    attribute: str = ""


def sort(
    grid: Grid, lines: list[Line], faults: Faults, exported_pool: str
) -> tuple[dict[int, Column], tuple[str, ...]]:
    """Return the columns to read, and sentences on those that were left out or had to be interpreted."""
    columns = dict.fromkeys(_name_columns(grid), Column(Role.NAME))
    notes = [
        f"The names are from {grid.column_label(index)}."
        for index in list(columns)[:1]
        if headings.key(grid.heading(index)) != headings.NAME
    ]
    left_out: list[LeftOut] = []
    pools, remarked = [], []
    for index, values in sorted(_contents(lines, set(columns)).items()):
        heading = grid.header.cells.get(index, "")
        label = grid.quoted_heading(index) or f"column {letters(index)}"
        role = _role(heading, values)
        reason = _reason(grid, index, values) if role is Role.ATTRIBUTE else None
        if leaving_out.may_be_pool(heading, values, reason):
            pools.append(label)
        if reason:
            left_out.append(LeftOut(label, reason))
            continue
        if any(cells.without_remark(cell) != cell for cell in values):
            remarked.append(label)
        if headings.key(heading) == headings.COUNT and _is_export(grid, exported_pool):
            notes.append(f"In an export, {label} is an attribute. To make that many, move it before “ap”.")
        elif headings.key(heading) == headings.COUNT:
            role = Role.COUNT
            notes.append(f"I read {label} as how many there are of each.")
        with faults.at(grid.header, index):
            columns[index] = Column(role, _attribute_name(heading) if role is Role.ATTRIBUTE else "")
    notes += leaving_out.sentences(left_out)
    if remarked:
        notes.append(f"In {names.listed(remarked)!s} I took the number before the bracket.")
    if pools and not {Role.AP, Role.MAX_AP} & set(map(headings.role, grid.header.cells.values())):
        notes.append(
            f"If {names.listed(pools, 'or')!s} is the pool of AP, change its heading to “ap” "
            "and import again. Its cells must be like 12 or 8 of 12."
        )
    return columns, tuple(notes)


def _reason(grid: Grid, index: int, values: list[Cell]) -> Reason | None:
    heading = grid.header.cells.get(index, "")
    # Numbers with no heading, before all the headed columns, count the rows. So does JSON's sort key.
    counts_rows = index < min(grid.header.cells) or (heading == "sort" and not grid.is_spreadsheet)
    if reason := leaving_out.reason_for(heading, values) or (Reason.IDS if counts_rows else None):
        return reason
    try:
        _attribute_name(heading)
    except Refusal:
        # Small numbers are surely attributes, so there the heading is a fault that stops the import.
        if any(abs(cells.number_in(c) or 0) > limits.TRAIT or cells.without_remark(c) != c for c in values):
            return Reason.UNNAMED
    return None


def _is_export(grid: Grid, exported_pool: str) -> bool:
    """Return whether the file is laid out as an export. Older ones do not mark an attribute called count."""
    starts_so = grid.is_spreadsheet and (grid.heading(0), grid.heading(1)) == (headings.NAME, headings.AP)
    return starts_so and all(
        re.fullmatch(exported_pool, str(line.cells[1])) for line in grid.lines if 1 in line.cells
    )


def is_called_total(line: Line, name_columns: set[int]) -> bool:
    named = (line.cells.get(index) for index in name_columns)
    return any(isinstance(cell, str) and escaping.may_label_totals(cell) for cell in named)


def _name_columns(grid: Grid) -> list[int]:
    """The best heading for names, with its other spellings: JSON may have both `name` and `Name`."""
    ranks = {
        index: rank
        for index, heading in grid.header.cells.items()
        if (rank := headings.name_rank(heading)) is not None
    }
    if not ranks:
        return []
    if min(ranks.values()) == headings.LIKELY and len({headings.key(grid.heading(i)) for i in ranks}) > 1:
        likely = str(names.listed([grid.column_label(index) for index in ranks], "or"))
        raise Refusal(f"Which has the characters' names: {likely}? Change that heading to “name”.")
    best = headings.key(grid.heading(min(ranks, key=ranks.__getitem__)))
    return [index for index in ranks if headings.key(grid.heading(index)) == best]


def _contents(lines: list[Line], name_columns: set[int]) -> dict[int, list[Cell]]:
    contents: dict[int, list[Cell]] = defaultdict(list)
    for line in lines:
        # A large sum must not make its column look like one of large numbers.
        may_be_totals = line is lines[-1] and is_called_total(line, name_columns)
        for index, cell in line.cells.items():
            if not (
                index in name_columns or cells.says_nothing(cell) or (may_be_totals and index in contents)
            ):
                contents[index].append(cell)
    return contents


def _role(heading: Cell, values: list[Cell]) -> Role:
    role = headings.role(heading)
    if role is Role.HIDDEN:
        numbers = set(map(cells.number_in, values))
        if None not in numbers and not numbers <= {0, 1}:
            return Role.ATTRIBUTE
    return role


def _attribute_name(heading: Cell) -> str:
    text = cells.text_of(heading).rstrip(": ")
    if not text:
        raise Refusal("There are numbers below, but no heading. Name the attribute, or delete the column.")
    if text.casefold().startswith(headings.ATTRIBUTE_MARK):
        text = text[len(headings.ATTRIBUTE_MARK) :]
    return attributes.checked_name(text)
