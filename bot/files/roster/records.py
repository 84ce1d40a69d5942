"""A roster as the bot's own process sees it. This module must import no heavy library."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Row:
    """Holds one character. `ap` and `max_ap` are both None where there is no pool."""

    name: str
    ap: int | None
    max_ap: int | None
    attributes: dict[str, int]
    hidden: bool | None = None  # This is None where the file does not say.


@dataclass(frozen=True, slots=True)
class Roster:
    rows: tuple[Row, ...]
    notes: tuple[str, ...]  # These sentences, in plain text, say what was left out or interpreted.
    code_page: int | None = None  # This is set where the file's encoding was a guess.
