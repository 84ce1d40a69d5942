"""AP pools: showing, setting, spending, gaining and refreshing them."""

from collections.abc import Callable

from msgspec.structs import replace

from bot.model.entry import Entry, EntryView
from bot.model.events import AnyEvent
from bot.model.events.pools import Gain, Refill, SetPool, Spend
from bot.model.events.table import Refresh
from bot.model.records import Character, Reason
from bot.play import board, characters, groups, rights, turns, views
from bot.play.board import Board
from bot.play.transaction import Transaction, Update
from mechanics import ap, limits
from mechanics.ap import Pool
from mechanics.errors import Refusal


def set_pool(tx: Transaction, amount: int, maximum: int | None, character: rights.Which | None) -> EntryView:
    cast = characters.cast_or_namesake(tx, character)
    return _change(tx, SetPool(maximum is None), cast, lambda who: ap.set_to(who.pool, amount, maximum))


def spend(tx: Transaction, amount: int, character: rights.Which | None) -> EntryView:
    limits.within("The amount", amount, 1, limits.AP)
    cast = [rights.required_actor(tx, character)]
    return _change(tx, Spend(amount), cast, lambda who: characters.stepped_pool(who, -amount))


def gain(tx: Transaction, amount: int, character: rights.Which | None) -> EntryView:
    limits.within("The amount", amount, 1, limits.AP)
    cast = groups.controlled(tx, character)
    return _change(tx, Gain(amount), cast, lambda who: characters.stepped_pool(who, amount))


def refill(tx: Transaction, character: str) -> EntryView:
    rights.require_gm_if_named(tx, "Only a GM can refresh AP.")
    who = rights.required_actor(tx, character)
    if who.ko:
        raise Refusal(f"{who.name} is K.O.'d, and a refresh does not revive. Use /ap gain or /ap set.")
    return _change(tx, Refill(), [who], lambda _: rights.pool_of(who).refreshed(tx.table.rules))


def next_turn(tx: Transaction, of: tuple[int, int] | None = None) -> tuple[Entry, Board]:
    """`of` is the era and the turn that a button was drawn in."""
    rights.require_gm_if_named(tx, "Only a GM can refresh AP.")
    if of:
        turns.require_current(tx, *of)
    updates = [
        Update(who, replace(who, pool=who.pool.refreshed(tx.table.rules)), Reason.REFILL)
        for who in tx.roster()
        if who.pool and who.pool != who.pool.refreshed(tx.table.rules)
    ]
    tx.save_table(turn=tx.table.turn + 1)
    entry = tx.record(Refresh(tx.table.turn), *updates)
    return entry, board.current(tx)


def _change(
    tx: Transaction, event: AnyEvent, cast: list[Character], pool: Callable[[Character], Pool]
) -> EntryView:
    updates = [Update(who, replace(who, pool=pool(who)), Reason(event.kind)) for who in cast]
    return views.of_change(tx, characters.record_edits(tx, event, updates))
