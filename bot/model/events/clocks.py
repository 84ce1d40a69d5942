"""Clocks added, ticked and removed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.model.event import Event, Forgotten, InTheWay
from bot.model.records import Clock
from mechanics import limits

if TYPE_CHECKING:
    from bot.model.entry import Entry, EntryView
    from bot.play.transaction import Transaction
    from bot.play.visibility import Viewer


class ClockEvent(Event, frozen=True):
    clock: Clock  # as this left it

    undo_is_for_gms = True

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self if viewer.sees(self.clock) else None

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return self  # a clock's name is the table's

    def _put(self, tx: Transaction, entry: Entry, removed: bool) -> None:
        now = tx.clock(self.clock.number)
        if now.removed == removed:
            later = tx.later(entry, ["clock_remove"])
            raise InTheWay("That clock has been removed since.", later)
        tx.save_clock(replace(now, removed=removed))


class ClockAdded(ClockEvent, frozen=True, tag="clock_add"):
    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> str | None:
        self._put(tx, entry, removed=not redo)
        return None

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return text.dotted(
            f"{text.clock(self.clock)} added", self.clock.on_cost and "ticks when a cost is paid"
        )


class ClockRemoved(ClockEvent, frozen=True, tag="clock_remove"):
    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> str | None:
        self._put(tx, entry, removed=redo)
        return None

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return f"{text.clock(self.clock)} removed"


class ClockTicked(ClockEvent, frozen=True, tag="clock_tick"):
    by: Annotated[int, Meta(ge=-limits.CLOCK_SIZE, le=limits.CLOCK_SIZE)]
    was_full: bool = False  # such a tick still counts, should an earlier one be undone

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> str | None:
        now = tx.recount_clock(self.clock.number)
        return None if now.removed else text.clock(now)

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return text.dotted(text.clock_news(self.clock), f"{self.by:+}".replace("-", "−"))
