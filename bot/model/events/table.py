"""Turns, sessions and the table's rules."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from bot import text
from bot.model.event import Event, Forgotten, InTheWay
from bot.model.records import Change, Count, Label, Rules
from mechanics.ap import Pool

if TYPE_CHECKING:
    from bot.model.entry import Entry, EntryView
    from bot.play.transaction import Transaction
    from bot.play.visibility import Viewer

from mechanics.errors import Refusal

TURN_STARTS = ("refresh", "session_start", "session_end")


class TableEvent(Event, frozen=True):
    """Everyone knows of these, whoever they touched."""

    undo_is_for_gms = True

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return self


class Refresh(TableEvent, frozen=True, tag="refresh"):
    turn: Count  # the one that began

    undo_asks_first = True

    @property
    def refills_everyone(self) -> bool:
        return True

    def moved(self, pool: Pool | None, change: Change, rules: Rules) -> Pool | None:
        return pool and pool.refreshed(rules)

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> str | None:
        old, new = (self.turn - 1, self.turn) if redo else (self.turn, self.turn - 1)
        if tx.table.turn != old or entry.number < tx.table.era:
            raise InTheWay("Its turn is over.", tx.later(entry, TURN_STARTS))
        tx.save_table(turn=max(new, 1))
        return f"On to turn {tx.table.turn}" if redo else f"Back to turn {tx.table.turn}"

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return f"**Turn {self.turn}** begins"


class SessionEvent(TableEvent, frozen=True):
    session: Count
    name: Label = ""

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return replace(self, name="") if person.owns(entry) else self


class SessionStart(SessionEvent, frozen=True, tag="session_start"):
    refill: bool = False

    @property
    def refills_everyone(self) -> bool:
        return self.refill

    def moved(self, pool: Pool | None, change: Change, rules: Rules) -> Pool | None:
        return pool and pool.restored()

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> str | None:
        raise Refusal(
            f"#{entry.number} cannot be undone: it is the start of a session. /session end closes it."
        )

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return f"**{text.safe(self.name) or 'A session'}** starts"


class SessionEnd(SessionEvent, frozen=True, tag="session_end"):
    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> str | None:
        raise Refusal(
            f"#{entry.number} cannot be undone: it is the end of a session. "
            "/session start refill:False opens another."
        )

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return f"**{text.safe(self.name) or 'A session'}** ends"


class RulesChanged(TableEvent, frozen=True, tag="rules"):
    before: Rules
    after: Rules

    @property
    def touches_every_pool(self) -> bool:
        return bool(self.changed.keys() & {"wounds", "ko", "overspend"})

    @property
    def changed(self) -> dict[str, tuple[Any, Any]]:
        old, new = dataclasses.asdict(self.before), dataclasses.asdict(self.after)
        return {rule: (old[rule], new[rule]) for rule in old if old[rule] != new[rule]}

    def applied(self, rules: Rules, forward: bool) -> Rules:
        return dataclasses.replace(rules, **{rule: pair[forward] for rule, pair in self.changed.items()})

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> str | None:
        later = [
            other
            for other in tx.later(entry, [self.kind])
            if isinstance(other.event, RulesChanged) and other.event.changed.keys() & self.changed.keys()
        ]
        if later or self.applied(tx.table.rules, not redo) != tx.table.rules:
            raise InTheWay("That rule has been changed since.", later)
        tx.save_table(rules=self.applied(tx.table.rules, redo))
        return text.dotted(*(f"`{rule}` is **{pair[redo]}** again" for rule, pair in self.changed.items()))

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return text.dotted("Rules", *(f"`{rule}` {old} → {new}" for rule, (old, new) in self.changed.items()))
