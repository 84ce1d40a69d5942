"""Reading the characters out of a grid."""

from dataclasses import replace

from bot.files.roster import Roster, Row, cells, columns
from bot.files.roster.columns import Column
from bot.files.roster.faults import Faults
from bot.files.roster.grid import Grid, Line
from bot.files.roster.headings import Role
from mechanics import attributes, limits, names
from mechanics.errors import Refusal

_ATTRIBUTE_ADVICE = (
    "An attribute is a whole number, like 3 or -1, or is left empty. "
    "To leave out a whole column, start its heading with #."
)
_COUNT_ADVICE = "If count is an attribute, change its heading to “attribute: count”."


def roster_of(grid: Grid, exported_pool: str) -> Roster:
    """Read the characters. `exported_pool` is the pattern of a pool in an export of this kind of file."""
    faults = Faults(grid)
    lines = [line for line in grid.lines if not _repeats_header(grid, line)]
    kept, notes = columns.sort(grid, lines, faults, exported_pool)
    name_columns = {index for index, column in kept.items() if column.role is Role.NAME}
    rows: list[Row] = []
    kinds: list[Row] = []  # Each row is here once, whatever its count.
    first_seen: dict[str, Line] = {}
    for line in lines:
        filled = _filled(grid, line, kept, faults)
        if not filled:
            continue
        may_be_totals = (
            grid.is_spreadsheet and line is lines[-1] and columns.is_called_total(line, name_columns)
        )
        if may_be_totals and (faults or _adds_up(line, filled, kinds, len(rows))):
            break
        index = min(name_columns & filled.keys() or name_columns)
        count, copies = _count(line, filled, faults), []
        with faults.at(line, index):
            copies = _names(grid, line, index, count, first_seen)
        if len(rows) + count > limits.CHARACTERS:
            faults.add(line, index, f"A table can have {limits.CHARACTERS} characters at most. Delete some.")
            break
        kinds.append(_row(line, filled, faults))
        rows += [replace(kinds[-1], name=name) for name in copies]
    faults.refuse_any()
    return Roster(tuple(rows), notes)


def _repeats_header(grid: Grid, line: Line) -> bool:
    """Long sheets repeat their headings, and so do two files pasted together."""
    return grid.is_spreadsheet and len(line.cells) > 1 and line.cells == grid.header.cells


def _adds_up(line: Line, filled: dict[int, Column], above: list[Row], count: int) -> bool:
    """Whether a row's attributes and count are the sums of those above."""
    sums = [
        cells.number_in(line.cells[index])
        == (sum(row.attributes.get(column.attribute, 0) for row in above) if column.attribute else count)
        for index, column in filled.items()
        if column.role in (Role.ATTRIBUTE, Role.COUNT)
    ]
    return len(above) > 1 and bool(sums) and all(sums)


def _filled(grid: Grid, line: Line, kept: dict[int, Column], faults: Faults) -> dict[int, Column]:
    """The cells that count. Like headings clash only within a row: one character's Wits is another's wits."""
    filled: dict[int, Column] = {}
    taken: dict[tuple[Role, str], int] = {}
    for index, cell in line.cells.items():
        column = kept.get(index)
        if column is None or (column.role is not Role.NAME and cells.says_nothing(cell)):
            continue
        first = taken.setdefault((column.role, names.fold(column.attribute)), index)
        if first == index:
            filled[index] = column
        else:
            other = grid.column_label(first)
            faults.add(
                line, index, f"This is given twice, here and in {other}. Rename or delete one of the two."
            )
    return filled


def _count(line: Line, filled: dict[int, Column], faults: Faults) -> int:
    for index, column in filled.items():
        if column.role is Role.COUNT:
            with faults.at(line, index, _COUNT_ADVICE):
                return limits.within("The count", cells.whole_number(line.cells[index]), 0, limits.CHARACTERS)
    return 1


def _names(grid: Grid, line: Line, index: int, count: int, first_seen: dict[str, Line]) -> list[str]:
    if index not in line.cells:
        raise Refusal(f"This {grid.row_word} has no name. Give it one, or delete it.")
    stem = names.checked("A name", cells.text_of(line.cells[index]))
    numbered = (names.checked("A name, with its number,", f"{stem} {n}") for n in range(1, count + 1))
    copies = [stem] if count == 1 else list(numbered)
    for name in copies:
        if (first := first_seen.setdefault(names.fold(name), line)) is not line:
            raise Refusal(
                f"{names.quoted(name)} is also the name of {grid.row_label(first)}, "
                "case and accents aside. Rename or delete one of the two."
            )
    return copies


def _row(line: Line, filled: dict[int, Column], faults: Faults) -> Row:
    """Return all that a line says but its name."""
    given, maximum, pool, hidden = None, None, None, None
    values: dict[str, int] = {}
    for index, column in filled.items():
        cell = line.cells[index]
        with faults.at(line, index, _ATTRIBUTE_ADVICE if column.role is Role.ATTRIBUTE else ""):
            if column.role is Role.AP:
                given = cells.pool(cell)
                pool = attributes.checked_pool(given, maximum)
            elif column.role is Role.MAX_AP:
                maximum = cells.maximum(cell)
                pool = attributes.checked_pool(given, maximum)
            elif column.role is Role.HIDDEN:
                hidden = cells.yes_or_no(cell)
            elif column.role is Role.ATTRIBUTE:
                values[column.attribute] = attributes.checked_value(
                    column.attribute, cells.whole_number(cell)
                )
                if len(values) == limits.ATTRIBUTES + 1:
                    raise Refusal(f"A character can have {limits.ATTRIBUTES} attributes at most. Clear some.")
    ap, max_ap = pool or (None, None)
    return Row("", ap, max_ap, values, hidden)
