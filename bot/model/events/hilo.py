"""Play that involves the whole table: calls, opposed rolls and named costs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.model.event import Forgotten, Plain, Wait
from bot.model.records import Count, Label
from mechanics import limits

if TYPE_CHECKING:
    from bot.model.entry import Entry, EntryView
    from bot.play.transaction import Transaction
    from bot.play.visibility import Viewer

from bot.model.events.declarations import Declaration
from bot.model.events.rolls import Rolling

WON, LOST = "Opposed roll won", "Opposed roll lost"  # result ids


class Contest(Declaration, frozen=True, tag="contest", kw_only=True):
    """A roll that waits for its target to oppose it. Neither side's dice are thrown until then."""

    @property
    def waits(self) -> Wait | None:
        return "oppose" if self.state == "open" else None

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        against = "" if self.target is None else view.name(self.target)
        return text.dotted(f"{view.who(entry)} rolls against {against}", text.safe(self.label))


class Call(Rolling, frozen=True, tag="call", kw_only=True):
    """A GM asks several characters for one roll each. The rolls are its children."""

    characters: Annotated[list[Count], Meta(max_length=limits.CHARACTERS)]
    everyone: bool = False  # so players who have joined since may answer too
    blind: bool = False
    closed: bool = False

    undo_is_for_gms = True
    undo_asks_first = True

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(self.characters)

    @property
    def waits(self) -> Wait | None:
        return None if self.closed or not self.inputs else "call"

    @property
    def formula(self) -> str:
        asked = self.asked()
        return asked[0].write(asked[1]) if asked else ""

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return replace(self, label="", inputs={}) if person.owns(entry) else self

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return text.dotted(
            f"{view.who(entry)} calls for a roll", text.safe(self.formula), text.safe(self.label)
        )


class CallClosed(Plain, frozen=True, tag="call_closed"):
    undo_is_for_gms = True

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> str | None:
        if isinstance(call := (parent := tx.entry(entry.parent or entry.number)).event, Call):
            tx.amend(parent, event=replace(call, closed=redo))
        return None

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return f"{view.who(entry)} closes the call, #{entry.parent}"


class CostNamed(Plain, frozen=True, tag="cost_named"):
    """On the roll that is its parent. Of several, the latest counts."""

    cost: Label

    undo_is_for_gms = True

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return replace(self, cost="") if person.owns(entry) else self

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return f"The cost of #{entry.parent}" + (f": {text.safe(self.cost)}" if self.cost else " was named")
