"""Taking entries back or restoring them, with all that follows for the characters."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bot import text
from bot.core import editing, log, replay, tables, views
from bot.core.entry import Entry, InTheWay
from bot.core.events import AboutEntries, Undo
from bot.core.records import PAIRED, Audience, Change, Character, Reason
from bot.core.transaction import Transaction, Update
from bot.core.visibility import Viewer
from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import Text, _


@dataclass(frozen=True, slots=True)
class Reversal:
    entry: Entry  # the new entry, which records the reversal
    roots: list[Entry]  # the entries that were asked for
    moved: list[Entry]  # the roots and everything that came of them
    notes: dict[int, Text]  # each moved entry's line about its own reversal, by number


def reverse(tx: Transaction, asked: Sequence[Entry], answers: Entry | None = None) -> Reversal:
    """Undo these entries. If the first is itself an undo, do the opposite to the entries that it is about.

    `answers` is the request or the declaration on whose card Allow undo or Cancel was pressed.
    """
    first, redo = asked[0], False
    if isinstance(first.event, Undo):
        asked, redo = [log.get(tx, number) for number in first.event.entries], not first.event.redo
        log.amend(tx, first, undone_by=tx.table.last_entry + 1)
    try:
        return _reverse(tx, list(asked), first.number if redo else None, answers)
    except InTheWay as cause:
        numbers = [f"#{entry.number}" for entry in views.all_seen(Viewer(tx), cause.entries)]
        entries = names.listed(list(dict.fromkeys(numbers)))
        if redo:
            verdict = _("#{number} cannot be restored.", number=asked[0].number)
        else:
            verdict = _("#{number} cannot be undone.", number=asked[0].number)
        in_the_way = entries and _("In the way: {entries}.", entries=entries)
        raise Refusal(text.sentences(verdict, cause.message, in_the_way)) from None


def _reverse(tx: Transaction, roots: list[Entry], restoring: int | None, answers: Entry | None) -> Reversal:
    """Undo the roots and their descendants, or restore those that the undo numbered `restoring` took."""
    redo = restoring is not None
    for root in roots:
        if root.undone_by != restoring:
            views.not_undone(root)
            raise Refusal(_("#{number} has already been restored.", number=root.number))
        if redo and root.parent and log.get(tx, root.parent).undone_by:
            child, came_of = root.number, root.parent
            raise InTheWay(
                _("#{number} came of #{parent}, which has been undone since.", number=child, parent=came_of)
            )
    moved = [entry for root in roots for entry in log.family(tx, root) if entry.undone_by == restoring]
    if len(moved) > replay.MOST_STEPS:
        raise InTheWay(_("Too much came of it for me to take back at once."))
    moved.sort(key=lambda entry: entry.number, reverse=not redo)
    for entry in moved:
        log.amend(tx, entry, undone_by=None if redo else tx.table.last_entry + 1)
    notes = {entry.number: entry.event.reverse(tx, entry, redo) or "" for entry in moved}
    for parent in [log.get(tx, number) for number in {root.parent for root in roots if root.parent}]:
        parent.event.children_reversed(tx, parent)
    updates = _updates(tx, moved, redo)
    _require_room(tx, updates)
    # The undo stays in the private thread of what it undoes, or it would give that secret away.
    audience = Audience(thread_id=roots[0].audience.thread_id or tx.caller.place.thread_id)
    # An undo that a GM allows belongs to the player who asked, who may then redo it.
    user_id = answers.user_id if answers and isinstance(answers.event, AboutEntries) else tx.caller.user_id
    undo = Undo([root.number for root in roots], redo, is_answer=answers is not None)
    record = log.record(tx, undo, *updates, audience=audience, user_id=user_id)
    return Reversal(record, roots, moved, notes)


def _updates(tx: Transaction, moved: list[Entry], redo: bool) -> list[Update]:
    cast = {change.character for entry in moved for change in entry.changes}
    if any(entry.event.touches_every_pool for entry in moved):
        cast |= {who.number for who in tx.roster() if who.pool}
    first = min(entry.number for entry in moved)
    replays = replay.since(tx, cast, first)
    sheets = {number: tx.character(number) for number in sorted(cast)}

    def later(number: int, is_cause: Callable[[Change], object]) -> list[Entry]:
        return [
            entry
            for entry in replays[number].played
            if entry.number > moved[0].number and not entry.undone_by and not isinstance(entry.event, Undo)
            if any(change.character == number and is_cause(change) for change in entry.changes)
        ]

    def name(number: int) -> str:
        return Viewer(tx).character(number).name

    for number in sheets:
        # Only entries from `first` on count, because an older release's log may not replay exactly.
        if broken := [entry for entry in replays[number].impossible[number] if entry.number >= first]:
            raise InTheWay(_("What {name} has been through since depends on it.", name=name(number)), broken)
    for entry in moved:
        for change in entry.changes:
            number = change.character
            deleted = sheets[number].deleted and number not in replays[number].forgotten
            if change.reason is Reason.DAMAGE and deleted and entry.user_id:
                causes = later(number, lambda change: change.deleted)
                raise InTheWay(_("{name} has been deleted since.", name=name(number)), causes)
            if entry.event.reverses_sheets:
                if (sheet := _sheet(sheets[number], change, redo)) is None:
                    causes = later(number, lambda change: change != change.pool_only)
                    raise InTheWay(_("{name} has been changed since.", name=name(number)), causes)
                sheets[number] = sheet
    updates = []
    for number, sheet in sheets.items():
        now, after = tx.character(number), replace(sheet, pool=replays[number].pools[number])
        if after != now:
            touches_pool = after.pool != now.pool or after.deleted != now.deleted
            updates.append(Update(now, after, Reason.UNDO if touches_pool else None))
    return updates


def _sheet(who: Character, change: Change, redo: bool) -> Character | None:
    """Return the character with a change undone or redone, or None if the same field has changed since."""
    for name in PAIRED:
        if pair := getattr(change, name):
            if getattr(who, name) != pair[not redo]:
                return None
            who = replace(who, **{name: pair[redo]})
    spelt = {names.fold(name): value for name, value in who.attributes.items()}
    if any(spelt.get(names.fold(name)) != pair[not redo] for name, pair in change.attributes.items()):
        return None
    values = who.attributes | {name: pair[redo] for name, pair in change.attributes.items()}
    who = replace(who, attributes={name: value for name, value in values.items() if value is not None})
    return None if who.hidden and not who.npc else who


def _require_room(tx: Transaction, updates: list[Update]) -> None:
    if why := editing.crowding(tx, updates):
        raise InTheWay(why)
    living = [update.after for update in updates if not update.after.deleted]
    if any(len(who.attributes) > limits.ATTRIBUTES for who in living):
        raise InTheWay(
            _("A character can have {limit} attributes at most: remove one first.", limit=limits.ATTRIBUTES)
        )
    if all(
        (each.before.name, each.before.deleted) == (each.after.name, each.after.deleted) for each in updates
    ):
        return
    changed = {update.after.number for update in updates}
    bearers = Counter(name for name, number in tables.names_taken(tx).items() if number not in changed)
    bearers.update(names.fold(who.name) for who in living)
    for who in living:
        if bearers[names.fold(who.name)] > 1:
            raise InTheWay(
                _("Another character is now called {name}: rename or delete them first.", name=who.name)
            )
