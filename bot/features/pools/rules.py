"""Setting, spending, gaining and refilling AP by hand, and whom each command suggests."""

from collections.abc import Callable

from msgspec.structs import replace

from bot import text
from bot.core import editing, gauges, groups, rights, suggestions, views, wording
from bot.core.entry import Entry, EntryView, Event, Plain
from bot.core.records import Amount, Change, Character, Public, Reason, TableRules
from bot.core.rights import NotAllowed
from bot.core.transaction import Transaction, Update
from bot.core.visibility import Viewer
from mechanics import ap, limits
from mechanics.ap import Pool, VaguePool
from mechanics.errors import Refusal
from mechanics.messages import Text, _, pgettext


class PoolEvent(Plain, frozen=True):
    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        return wording.some([self.line(view, change) for change in entry.changes], in_full, text.SEMICOLON)

    def line(self, view: EntryView, change: Change) -> Text:
        return wording.change(view, change)

    def lines(self, view: EntryView) -> list[Text]:
        return [self.line(view, change) for change in view.entry.changes]


class Spend(PoolEvent, frozen=True, tag="spend"):
    amount: Public[Amount]

    def moved(self, pool: Pool | None, change: Change, rules: TableRules) -> Pool | None:
        return pool.paid(self.amount) if pool and pool.ap >= self.amount else None

    def line(self, view: EntryView, change: Change) -> Text:
        spends = _("{name} spends {amount}", name=view.name(change.character), amount=self.amount)
        return text.dotted(spends, wording.pool(change))


class Gain(PoolEvent, frozen=True, tag="gain"):
    amount: Public[Amount]

    def moved(self, pool: Pool | None, change: Change, rules: TableRules) -> Pool | None:
        return pool and pool.gained(self.amount)

    def line(self, view: EntryView, change: Change) -> Text:
        gained = self.amount if isinstance(change.after, VaguePool) else change.ap_delta
        gains = _("{name} gains {amount}", name=view.name(change.character), amount=gained)
        full = gained < self.amount and pgettext("of a pool", "full")
        return text.dotted(gains, wording.pool(change), full)


class SetPool(PoolEvent, frozen=True, tag="set"):
    keeps_maximum: Public[bool] = False  # It is true if no maximum was typed.

    def moved(self, pool: Pool | None, change: Change, rules: TableRules) -> Pool | None:
        after = change.after
        return after and ap.set_to(pool, after.ap, None if self.keeps_maximum else after.maximum)


class Refill(PoolEvent, frozen=True, tag="refill"):
    undo_is_for_gms = True
    refills = True

    def moved(self, pool: Pool | None, change: Change, rules: TableRules) -> Pool | None:
        return pool.refreshed(rules) if pool and not pool.ko else None


def set_pool(tx: Transaction, amount: int, maximum: int | None, character: rights.Which | None) -> EntryView:
    cast = editing.cast_or_namesake(tx, character)
    return _change(tx, SetPool(maximum is None), cast, lambda who: ap.set_to(who.pool, amount, maximum))


def spend(tx: Transaction, amount: int, character: rights.Which | None) -> EntryView:
    limits.within(pgettext("subject", "The amount"), amount, 1, limits.AP)
    cast = [rights.required_actor(tx, character)]
    return _change(tx, Spend(amount), cast, lambda who: stepped_pool(who, -amount))


def gain(tx: Transaction, amount: int, character: rights.Which | None) -> EntryView:
    limits.within(pgettext("subject", "The amount"), amount, 1, limits.AP)
    cast = groups.controlled(tx, character)
    return _change(tx, Gain(amount), cast, lambda who: stepped_pool(who, amount))


def refill(tx: Transaction, character: str) -> EntryView:
    rights.require_gm_if_named(tx, _("Only a GM can refresh AP."))
    who = rights.required_actor(tx, character)
    if who.ko:
        raise Refusal(
            _("{name} is K.O.'d, and a refresh does not revive. Use /ap gain or /ap set.", name=who.name)
        )
    return _change(tx, Refill(), [who], lambda who: rights.pool_of(who).refreshed(tx.table.rules))


def stepped_pool(who: Character, step: int) -> Pool:
    """Return the pool after a gain, or after spending where `step` is negative."""
    pool = rights.pool_of(who)
    if -step > pool.ap:
        raise NotAllowed(
            _("{name} has only {ap} AP, so cannot spend {amount}.", name=who.name, ap=pool.ap, amount=-step)
        )
    return pool.gained(step) if step > 0 else pool.paid(-step)


def kept_from_players(viewer: Viewer) -> list[Text]:
    """Return a gauge for each standing NPC whose numbers only this reader, a GM, may see."""
    if not viewer.is_gm or viewer.tx.table.rules.npc_ap == "shown":
        return []
    return gauges.lines([who for who in viewer.tx.roster() if who.npc and who.pool and not who.ko])


# These say which characters a command suggests.
def with_ap(tx: Transaction, who: Character) -> bool:
    return suggestions.able(tx, who) and suggestions.pooled(tx, who)


def on_their_feet(tx: Transaction, who: Character) -> bool:
    return suggestions.own(tx, who) and suggestions.pooled(tx, who) and not who.ko


def settable(tx: Transaction, who: Character) -> bool:
    return suggestions.own(tx, who) and (not who.ko or rights.is_gm_if_named(tx))


def raisable(tx: Transaction, who: Character) -> bool:
    return settable(tx, who) and suggestions.pooled(tx, who)


def refillable(tx: Transaction, who: Character) -> bool:
    return on_their_feet(tx, who) and rights.is_gm_if_named(tx)


def _change(
    tx: Transaction, event: Event, cast: list[Character], new_pool: Callable[[Character], Pool]
) -> EntryView:
    updates = [Update(who, replace(who, pool=new_pool(who)), Reason(event.kind)) for who in cast]
    return views.of_change(tx, editing.record_edits(tx, event, updates))
