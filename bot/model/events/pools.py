"""AP moved by hand, and damage."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from bot import text
from bot.model import wording
from bot.model.event import InTheWay, Plain
from bot.model.records import Amount, Change, Count, Rules
from mechanics import ap
from mechanics.ap import Pool

if TYPE_CHECKING:
    from bot.model.entry import Entry, EntryView
    from bot.play.transaction import Transaction

from bot.model.events.rolls import Roll


class PoolEvent(Plain, frozen=True):
    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return wording.some([self.line(view, change) for change in entry.changes], in_full, "; ")

    def line(self, view: EntryView, change: Change) -> str:
        return wording.change(view, change)


class Spend(PoolEvent, frozen=True, tag="spend"):
    amount: Amount

    def moved(self, pool: Pool | None, change: Change, rules: Rules) -> Pool | None:
        return pool.paid(self.amount) if pool and pool.ap >= self.amount else None

    def line(self, view: EntryView, change: Change) -> str:
        return f"{view.name(change.character)} spends {self.amount} · {wording.pool(change)}"


class Gain(PoolEvent, frozen=True, tag="gain"):
    amount: Amount

    def moved(self, pool: Pool | None, change: Change, rules: Rules) -> Pool | None:
        return pool and pool.gained(self.amount)

    def line(self, view: EntryView, change: Change) -> str:
        gains = f"{view.name(change.character)} gains {change.ap_delta}"
        return text.dotted(gains, wording.pool(change), change.ap_delta < self.amount and "full")


class SetPool(PoolEvent, frozen=True, tag="set"):
    keeps_maximum: bool = False  # none was typed

    def moved(self, pool: Pool | None, change: Change, rules: Rules) -> Pool | None:
        after = change.after
        return after and ap.set_to(pool, after.ap, None if self.keeps_maximum else after.maximum)


class Refill(PoolEvent, frozen=True, tag="refill"):
    undo_is_for_gms = True

    def moved(self, pool: Pool | None, change: Change, rules: Rules) -> Pool | None:
        return pool.refreshed(rules) if pool and not pool.ko else None


class Landing(PoolEvent, frozen=True):
    """Damage or healing. Its parent, if it has one, is the roll that it came from."""

    amount: Amount

    @property
    def undo_needs_approval(self) -> bool:
        return True

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> str | None:
        if entry.parent is None or not isinstance(roll := (parent := tx.entry(entry.parent)).event, Roll):
            return None
        dealt = max(roll.dealt + (self.amount if redo else -self.amount), 0)
        if dealt > roll.damage:
            raise InTheWay("That roll has been applied again since.", tx.children(parent))
        tx.amend(parent, event=replace(roll, dealt=dealt, due=dealt < roll.damage))
        return None if redo or parent.undone_by else f"The roll, #{parent.number}, stands."

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return text.dotted(super().words(view, entry, in_full), entry.parent and f"from #{entry.parent}")


class Damage(Landing, frozen=True, tag="damage"):
    declared: Count | None = None  # the attack that waited for an Evade, since when the defender has stalled

    def moved(self, pool: Pool | None, change: Change, rules: Rules) -> Pool | None:
        return pool.damaged(self.amount, rules) if pool and not pool.ko else None

    def line(self, view: EntryView, change: Change) -> str:
        before, after = change.before, change.after
        late = before and after and after.ko and self.amount < before.ap and after.wounds < after.maximum
        takes = f"{view.name(change.character)} takes **{self.amount} damage**"
        return text.dotted(takes, wording.pool(change), late and "it was enough before the refill")


class Heal(Landing, frozen=True, tag="heal"):
    def moved(self, pool: Pool | None, change: Change, rules: Rules) -> Pool | None:
        return pool and pool.healed(self.amount)

    def line(self, view: EntryView, change: Change) -> str:
        name = view.name(change.character)
        return (
            f"{name} is healed · {wording.pool(change)}"
            if change.ap_delta
            else f"{name} has no damage to heal"
        )
