"""Rosters as spreadsheets. Only the records live here, so the bot can use them without loading openpyxl."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Row:
    """One character. `ap` and `max_ap` are both None where there is no pool."""

    name: str
    ap: int | None
    max_ap: int | None
    attributes: dict[str, int]
    hidden: bool | None = None  # None where the file does not say


@dataclass(frozen=True, slots=True)
class Roster:
    rows: tuple[Row, ...]
    notes: tuple[str, ...]  # whole sentences, in plain text, on what was left out or had to be interpreted
    code_page: int | None = None  # where the file's encoding had to be guessed
