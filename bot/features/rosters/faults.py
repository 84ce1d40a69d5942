"""Naming every bad cell in one refusal. A spreadsheet has rows and columns; JSON has characters and keys."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bot.features.rosters.grid import Grid, GridLine
from bot.text import span
from mechanics.errors import Refusal
from mechanics.messages import Language, Message, Text, _, ngettext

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


def given_twice(table: Grid, index: int) -> Text:
    other = table.address(index)
    if table.is_json:
        return _(
            "This is given twice, here and in key {other}. Rename or delete one of the two.", other=other
        )
    return _("This is given twice, here and in column {other}. Rename or delete one of the two.", other=other)


def no_name(table: Grid) -> Text:
    if table.is_json:
        return _("This character has no name. Give it one, or delete it.")
    return _("This row has no name. Give it one, or delete it.")


def same_name(table: Grid, name: Text, other: int) -> Text:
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
