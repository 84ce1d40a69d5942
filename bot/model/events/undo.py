"""Taking entries back, and asking to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.model import wording
from bot.model.event import Plain, Wait
from bot.model.records import Count

if TYPE_CHECKING:
    from bot.model.entry import Entry, EntryView
    from bot.play.visibility import Viewer


Numbers = Annotated[list[Count], Meta(min_length=1)]


class AboutEntries(Plain, frozen=True):
    entries: Numbers  # oldest first

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        seen = [number for number in self.entries if viewer.knows_of(number)]
        return replace(self, entries=seen) if seen else None

    @property
    def numbers(self) -> str:
        return wording.some([f"#{number}" for number in self.entries], in_full=False)


class Undo(AboutEntries, frozen=True, tag="undo"):
    """It is itself reversed by doing the opposite to its entries: see `bot.play.undo`."""

    redo: bool = False
    # Cancel and Allow undo make answers, which a bare /undo takes back instead of passing over.
    is_answer: bool = False

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        who = view.who(entry)
        opening = f"{who} restores {self.numbers}" if self.redo else f"{who} undoes {self.numbers}"
        return text.dotted(opening, wording.changes(view, entry, in_full))


class UndoRequest(AboutEntries, frozen=True, tag="undo_request"):
    """A player's undo, waiting for a GM's press."""

    answer: Literal["", "allowed", "kept"] = ""

    @property
    def waits(self) -> Wait | None:
        return None if self.answer else "undo"

    @property
    def listed(self) -> bool:
        return False

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return f"{view.who(entry)} asks to undo {self.numbers}"
