"""What is declared before the dice are rolled."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.model.event import Forgotten, Wait
from bot.model.events.rolls import Roll, Rolling
from bot.model.records import Attributes, Count, Id, Record
from mechanics import limits

if TYPE_CHECKING:
    from bot.model.entry import Entry, EntryView
    from bot.play.transaction import Transaction
    from bot.play.visibility import Viewer


class Actor(Record, frozen=True):
    """Somebody who is to roll, as they were when it was declared."""

    character: Count | None = None
    owner_id: Id | None = None
    attributes: Attributes = {}  # those that the roll will look up
    skipped: bool = False  # a member of a group who could not act


class Declaration(Rolling, frozen=True, tag="declaration", kw_only=True):
    """A group's roll, or an attack that waits for its defender. Its rolls are its children."""

    actors: Annotated[list[Actor], Meta(min_length=1, max_length=limits.CHARACTERS)]
    state: Literal["open", "rolled", "stale"] = "open"
    button_id: int | None = None  # by which the buttons of format 1 name it

    @property
    def named(self) -> tuple[int, ...]:
        return (*super().named, *(actor.character for actor in self.actors if actor.character is not None))

    @property
    def waits(self) -> Wait | None:
        return "evade" if self.state == "open" else None

    @property
    def listed(self) -> bool:
        return self.state == "open"

    def children_reversed(self, tx: Transaction, entry: Entry) -> None:
        """An answer is known by its rolls, so the question is open again once none of them stands."""
        super().children_reversed(tx, entry)
        if any(isinstance(child.event, Roll) for child in tx.children(entry)):
            tx.amend(entry, event=replace(self, state="rolled"))
        elif not tx.entry(entry.number + 1).continues and self.inputs and entry.number > tx.table.era:
            tx.amend(entry, event=replace(self, state="open"))

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        if viewer.is_gm:
            return self
        actors = [
            Actor(a.character, skipped=a.skipped)
            for a in self.actors
            if not (a.character and viewer.hides(a.character, entry))
        ]
        if not actors:
            return None
        target = None if self.target and viewer.hides(self.target, entry) else self.target
        return replace(self, inputs={}, actors=actors, target=target)

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        if not person.owns(entry) and all(actor.owner_id != person.user_id for actor in self.actors):
            return self
        state = "stale" if self.state == "open" else self.state
        return replace(
            self, label="", inputs={}, actors=[Actor(a.character) for a in self.actors], state=state
        )

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        target = "" if self.target is None else f"→ {view.name(self.target)}"
        waits = view.waiting(entry) and "not yet rolled"
        return text.dotted(f"{self.cast(view, entry)} {target}".strip(), text.safe(self.label), waits)

    def cast(self, view: EntryView, entry: Entry) -> str:
        """Who rolls."""
        group = [
            view.cast[actor.character].name for actor in self.actors if actor.character and not actor.skipped
        ]
        return text.several(group) if group else view.who(entry)
