"""Clocks: counters of rising danger."""

from typing import Any

from msgspec.structs import replace

from bot.model.entry import Audience, Entry, EntryView
from bot.model.events.clocks import ClockAdded, ClockRemoved, ClockTicked
from bot.model.records import Clock
from bot.play import rights, views
from bot.play.transaction import Transaction
from bot.play.visibility import Viewer
from bot.store import clocks
from mechanics import limits, names
from mechanics.errors import Refusal

_FOR_GMS = "Only a GM can change clocks."


def listing(tx: Transaction, public: bool = False) -> list[Clock]:
    viewer = Viewer(tx, public)
    return [clock for clock in clocks.of_table(tx.db, tx.table.id) if viewer.sees(clock)]


def add(tx: Transaction, name: str, size: int, hidden: bool = False, on_cost: bool = False) -> EntryView:
    rights.require_gm_if_named(tx, _FOR_GMS)
    if hidden and not tx.is_gm:
        rights.require_or_become_gm(tx, _FOR_GMS)
    limits.within("A clock's size", size, 1, limits.CLOCK_SIZE)
    name = names.checked("A clock's name", name)
    clock = Clock(tx.table.last_entry + 1, name, size, hidden=hidden, on_cost=on_cost)
    tx.save_clock(clock)
    return views.of_change(tx, tx.record(ClockAdded(clock)))


def tick(tx: Transaction, name: str, by: int = 1) -> EntryView:
    clock = _find(tx, name)
    limits.within("by", by, -limits.CLOCK_SIZE, limits.CLOCK_SIZE)
    if clock.moved(clock.value, by) == clock.value:
        raise Refusal(f"{clock.name} is at {clock.value}/{clock.size}, so {by:+} would change nothing.")
    entry = _tick(tx, clock, by)
    note_told(tx, [each for each in untold(tx) if each.number == clock.number])  # by this command's own card
    return views.of_change(tx, entry)


def untold(tx: Transaction) -> list[Clock]:
    """The hidden clocks that have filled without this caller hearing of it, if they are a GM."""
    return clocks.untold(tx.db, tx.table.id, tx.caller.user_id) if tx.is_gm else []


def note_told(tx: Transaction, full: list[Clock]) -> None:
    for clock in full:
        clocks.note_told(tx.db, tx.table.id, tx.caller.user_id, clock.number)


def tick_for_cost(tx: Transaction, paid: Entry) -> None:
    for clock in clocks.of_table(tx.db, tx.table.id):
        if clock.on_cost:
            _tick(tx, clock, 1, parent=paid.number, user_id=paid.user_id, audience=Audience())


def remove(tx: Transaction, name: str) -> EntryView:
    clock = replace(_find(tx, name), removed=True)
    tx.save_clock(clock)
    return views.of_change(tx, tx.record(ClockRemoved(clock)))


def _tick(tx: Transaction, clock: Clock, by: int, **envelope: Any) -> Entry:
    moved = replace(clock, value=clock.moved(clock.value, by))
    tx.save_clock(moved)
    return tx.record(ClockTicked(moved, by, was_full=clock.value == clock.size), **envelope)


def _find(tx: Transaction, typed: str) -> Clock:
    rights.require_gm_if_named(tx, _FOR_GMS)
    by_name = {clock.name: clock for clock in listing(tx)}
    return by_name[names.pick("clock", typed, by_name, "/clock add makes one.")]
