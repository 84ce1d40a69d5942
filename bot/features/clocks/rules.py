"""What may happen to a clock, and who may know of it."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import takewhile
from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.core import log, rights, suggestions, views
from bot.core.entry import Entry, EntryView, Event, Forgotten, InTheWay
from bot.core.features import Archive, Notice
from bot.core.records import Audience, Count, Id, Name, Public, Record
from bot.core.store import Store
from bot.core.suggestions import Suggestions
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import Text, _, pgettext

_FOR_GMS = _("Only a GM can change clocks.")


class Clock(Record, frozen=True):
    number: Public[Count]  # This is the number of the entry that added it.
    name: Public[Name]
    size: Public[Annotated[int, Meta(ge=1, le=limits.CLOCK_SIZE)]]
    value: Public[Annotated[int, Meta(ge=0, le=limits.CLOCK_SIZE)]] = 0
    hidden: Public[bool] = False
    on_cost: Public[bool] = False
    removed: Public[bool] = False

    def moved(self, value: int, by: int) -> int:
        return max(0, min(value + by, self.size))


class Told(Record, frozen=True):
    """A note that a GM has been told that a hidden clock is full."""

    user_id: Id
    clock: Count


CLOCKS = Store("clocks", Clock, key=["number"], exported=True, undone=True, owner=None)
TOLD = Store("clock_notices", Told, key=["user_id", "clock"], exported=False, undone=False, owner="user_id")


class ClockEvent(Event, frozen=True):
    clock: Public[Clock]  # This is the clock as the event left it.

    undo_is_for_gms = True

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self if _is_seen(self.clock, viewer) else None

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return self  # A clock's name belongs to the table, not to whoever typed it.

    def _set_removed(self, tx: Transaction, entry: Entry, removed: bool) -> None:
        (now,) = CLOCKS.all(tx, number=self.clock.number)
        if now.removed == removed:
            raise InTheWay(_("That clock has been removed since."), log.later(tx, entry, ClockRemoved))
        _save(tx, replace(now, removed=removed))


class ClockAdded(ClockEvent, frozen=True, tag="clock_add"):
    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        self._set_removed(tx, entry, removed=not redo)
        return None

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        on_cost = self.clock.on_cost and _("ticks when a cost is paid")
        return text.dotted(_("{clock} added", clock=words(self.clock)), on_cost)


class ClockRemoved(ClockEvent, frozen=True, tag="clock_remove"):
    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        self._set_removed(tx, entry, removed=redo)
        return None

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        return _("{clock} removed", clock=words(self.clock))


class ClockTicked(ClockEvent, frozen=True, tag="clock_tick"):
    by: Public[Annotated[int, Meta(ge=-limits.CLOCK_SIZE, le=limits.CLOCK_SIZE)]]
    was_full: Public[bool] = False  # A tick on a full clock counts if an earlier one is undone.

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        now = _recount(tx, self.clock.number)
        return None if now.removed else words(now)

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        return text.dotted(status(self.clock), f"{self.by:+}".replace("-", "−"))

    def milestone(self, view: EntryView, entry: Entry) -> Text:
        return status(self.clock) if self.clock.value == self.clock.size and not self.was_full else ""

    def is_automatic(self, entry: Entry) -> bool:
        return entry.parent is not None


def add(tx: Transaction, name: str, size: int, hidden: bool = False, on_cost: bool = False) -> EntryView:
    rights.require_gm_if_named(tx, _FOR_GMS)
    if hidden and not tx.is_gm:
        rights.require_or_become_gm(tx, _FOR_GMS)
    limits.within(pgettext("subject", "A clock's size"), size, 1, limits.CLOCK_SIZE)
    name = names.checked(pgettext("subject", "A clock's name"), name)
    clock = Clock(tx.table.last_entry + 1, name, size, hidden=hidden, on_cost=on_cost)
    _save(tx, clock)
    return views.of_change(tx, log.record(tx, ClockAdded(clock)))


def tick(tx: Transaction, name: str | int, by: int = 1) -> EntryView:
    clock = _find(tx, name)
    limits.within("by", by, -limits.CLOCK_SIZE, limits.CLOCK_SIZE)
    if clock.moved(clock.value, by) == clock.value:
        raise Refusal(
            _(
                "{name} is at {value}/{size}, so {step:+} would change nothing.",
                name=clock.name,
                value=clock.value,
                size=clock.size,
                step=by,
            )
        )
    entry = _tick(tx, clock, by)
    # This command's own card tells the GM that the clock is full, so no notice is needed.
    _note_told(tx, [each for each in _untold(tx) if each.number == clock.number])
    return views.of_change(tx, entry)


def tick_for_cost(tx: Transaction, paid: Entry) -> None:
    for clock in CLOCKS.all(tx, removed=False):
        if clock.on_cost:
            _tick(tx, clock, 1, parent=paid.number, user_id=paid.user_id, audience=Audience())


def remove(tx: Transaction, name: str) -> EntryView:
    clock = replace(_find(tx, name), removed=True)
    _save(tx, clock)
    return views.of_change(tx, log.record(tx, ClockRemoved(clock)))


def words(clock: Clock) -> Text:
    return f"**{text.safe(clock.name)} {clock.value}/{clock.size}**"


def status(clock: Clock) -> Text:
    return text.dotted(words(clock), clock.value == clock.size and _("**full!**"))


def seen_by(viewer: Viewer) -> list[Clock]:
    standing = CLOCKS.all(viewer.tx, removed=False)
    return [viewer.fields_of(clock) for clock in standing if _is_seen(clock, viewer)]


def in_session(viewer: Viewer, first: int, last: int) -> list[Clock]:
    """Return the clocks that stood at any time between two entries, as the last of them left each."""
    found: dict[int, Clock] = {}
    for kind in (ClockAdded, ClockTicked, ClockRemoved):
        for entry in takewhile(lambda entry: entry.number <= last, log.of_kind(viewer.tx, kind)):
            event = entry.event
            clock = event.clock if isinstance(event, ClockAdded) else found.get(event.clock.number)
            if clock is None or not _is_seen(clock, viewer):
                continue
            by = event.by if isinstance(event, ClockTicked) else 0
            gone = isinstance(event, ClockRemoved) and entry.number < first
            found[clock.number] = replace(clock, value=clock.moved(clock.value, by), removed=gone)
    return [viewer.fields_of(clock) for clock in found.values() if not clock.removed]


def ticked_on(view: EntryView) -> Iterable[Clock]:
    """Return the clocks that a card's rolls have ticked. The last tick of each says where it stands."""
    return {tick.clock.number: tick.clock for _, tick in view.standing(ClockTicked)}.values()


def notice(tx: Transaction) -> Notice | None:
    if not (full := _untold(tx)):
        return None
    lines = (_("The hidden clock {clock} is full.", clock=words(clock)) for clock in full)
    reminder = text.small(_("The players have not been told."))
    return Notice(text.lines(*lines, reminder), lambda tx: _note_told(tx, full))


def faults(archive: Archive) -> Iterator[Text]:
    clocks = archive[CLOCKS]
    if sum(not clock.removed for clock in clocks) > limits.CLOCKS:
        yield _("It has too many clocks.")
    if any(clock.value > clock.size for clock in clocks):
        yield _("A clock is past its size.")
    numbers = {clock.number for clock in clocks}
    for entry in archive.entries:
        if isinstance(entry.event, ClockEvent) and entry.event.clock.number not in numbers:
            yield _("Entry #{number} names no clock.", number=entry.number)


def suggest(tx: Transaction, typed: str) -> Suggestions:
    clocks = seen_by(Viewer(tx)) if rights.is_gm_if_named(tx) else []
    return suggestions.matching(typed, (clock.name for clock in clocks))


def _find(tx: Transaction, typed: str | int) -> Clock:
    """Return the clock with this name or number."""
    rights.require_gm_if_named(tx, _FOR_GMS)
    by_name = {clock.name: clock for clock in seen_by(Viewer(tx))}
    if isinstance(typed, int):
        if found := [clock for clock in by_name.values() if clock.number == typed]:
            return found[0]
        raise views.Outdated(_("That clock has been removed since."))
    missing = _("There is no clock called {typed}.", typed=names.quoted(typed))
    return by_name[names.pick(missing, typed, by_name, _("/clock add makes one."))]


def _tick(tx: Transaction, clock: Clock, by: int, **envelope: Any) -> Entry:
    moved = replace(clock, value=clock.moved(clock.value, by))
    _save(tx, moved)
    return log.record(tx, ClockTicked(moved, by, was_full=clock.value == clock.size), **envelope)


def _is_seen(clock: Clock, viewer: Viewer) -> bool:
    return viewer.is_gm or not clock.hidden


def _save(tx: Transaction, clock: Clock) -> None:
    others = [other for other in CLOCKS.all(tx, removed=False) if other.number != clock.number]
    if not clock.removed and len(others) >= limits.CLOCKS:
        raise Refusal(
            _("A table holds {limit} clocks at most. /clock remove makes room.", limit=limits.CLOCKS)
        )
    if not clock.removed and any(names.fold(other.name) == names.fold(clock.name) for other in others):
        raise Refusal(_("The name {name} is taken by another clock.", name=names.quoted(clock.name)))
    CLOCKS.save(tx, clock)
    if clock.value < clock.size:  # The GMs are to be told again when the clock next fills.
        TOLD.remove(tx, clock=clock.number)


def _recount(tx: Transaction, number: int) -> Clock:
    """Work out a clock's value again from the ticks that stand, then save and return the clock."""
    ticks = tx.db.execute(
        """SELECT json_extract(event, '$.by') FROM entries INDEXED BY entries_by_kind
        WHERE table_id = ?1 AND kind != 'roll' AND kind = 'clock_tick' AND number > ?2
        AND undone_by IS NULL AND json_extract(event, '$.clock.number') = ?2 ORDER BY number""",
        (tx.table.id, number),
    )
    (clock,) = CLOCKS.all(tx, number=number)
    _save(tx, clock := replace(clock, value=reduce(clock.moved, (by for (by,) in ticks), 0)))
    return clock


def _untold(tx: Transaction) -> list[Clock]:
    """Return the hidden clocks that have filled without the caller hearing of it, if they are a GM."""
    full = CLOCKS.where(tx, "hidden AND value = size AND NOT removed") if tx.is_gm else []
    return [clock for clock in full if not TOLD.get(tx, tx.caller.user_id, clock.number)]


def _note_told(tx: Transaction, full: list[Clock]) -> None:
    for clock in full:
        TOLD.save(tx, Told(tx.caller.user_id, clock.number))
