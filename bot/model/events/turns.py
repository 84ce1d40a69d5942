"""Who has finished their turn, and the order of play. Both are read from the log."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from bot.model import wording
from bot.model.event import Forgotten, Plain
from bot.model.records import Count, Label, Record
from mechanics import limits

if TYPE_CHECKING:
    from bot.model.entry import Entry, EntryView
    from bot.play.visibility import Viewer

from bot.model.events.rolls import Faces, Number


class Done(Plain, frozen=True, tag="done"):
    characters: Annotated[list[Count], Meta(min_length=1, max_length=limits.CHARACTERS)]

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(self.characters)

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        seen = [number for number in self.characters if not viewer.hides(number, entry)]
        return replace(self, characters=seen) if seen else None

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        cast = wording.some([view.name(number) for number in self.characters], in_full)
        return f"{cast} are done" if self.characters[1:] else f"{cast} is done"


class Place(Record, frozen=True):
    character: Count
    score: Number | None = None
    faces: Faces = []
    from_sheet: bool = False  # the score holds one of their attributes


class Order(Plain, frozen=True, tag="order"):
    """With no places, it ends the order of play."""

    places: Annotated[list[Place], Meta(max_length=limits.CHARACTERS)] = []
    by: Label = ""  # the attribute or dice that decided it

    undo_is_for_gms = True

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(place.character for place in self.places)

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        seen = [place for place in self.places if not viewer.hides(place.character, entry)]
        telling = {
            p.character for p in seen if p.from_sheet and not viewer.sees_sheet(viewer.character(p.character))
        }
        return replace(self, places=[Place(p.character) if p.character in telling else p for p in seen])

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return replace(self, by="") if person.owns(entry) else self

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        if not self.places:
            return "No order of play: anyone may act"
        return "Order of play: " + wording.some([view.name(number) for number in self.named], in_full)
