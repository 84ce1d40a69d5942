"""`/undo`: which entries are meant, who may take them back, and when to ask first."""

import heapq
from dataclasses import dataclass
from itertools import islice

from msgspec.structs import replace

from bot.model.entry import Entry, EntryRef, EntryView
from bot.model.events.clocks import ClockTicked
from bot.model.events.declarations import Declaration
from bot.model.events.rolls import Roll, Withheld
from bot.model.events.table import SessionStart
from bot.model.events.undo import Undo, UndoRequest
from bot.play import follow_ups, reversal, rights, views
from bot.play.reversal import Reversal
from bot.play.transaction import Transaction
from bot.play.views import Outdated
from bot.play.visibility import Viewer, is_backstage
from bot.store import entries, receipts
from mechanics.errors import Refusal

_LOOK_BACK = 500  # of the caller's own entries, for one that still stands


@dataclass(frozen=True, slots=True)
class Undone:
    view: EntryView  # the entry that records it, then those that it took back or restored
    notes: list[str]
    rest: EntryRef | None  # a roll that stands, though what came of it is gone
    asks_again: EntryView  # the attacks that wait for their answer once more


class NeedsConfirming(Refusal):
    """A bare `/undo` reached something drastic that the caller may not have meant."""

    def __init__(self, undone: Undone) -> None:
        super().__init__("That would take back more than you may expect.")
        self.undone = undone  # as it would be


def undo(tx: Transaction, which: int | EntryRef | None = None) -> Undone | EntryView:
    """What was undone; or the card of a request that waits for a GM, or of a secret roll that asks again."""
    if which is None:
        asked = _last_deed(tx)
        if card := follow_ups.take_back_secret_choice(tx, since=asked[-1].number if asked else 0):
            return card
        if not asked:
            raise Refusal("You have no entry here to undo. /log lists everyone's.")
        if isinstance(kept := asked[0].event, UndoRequest):
            raise Refusal(
                f"You last kept #{kept.entries[0]}, which changed nothing. /undo entry: picks an entry."
            )
    else:
        named = views.referred(tx, which) if isinstance(which, EntryRef) else views.numbered(tx, which)
        asked = [_whole_attack(tx, views.not_undone(named))]
    for entry in asked:
        require_right(tx, entry)
    if tx.gms and not tx.is_gm and not _is_prompt_redo(tx, asked[0]):
        with tx.trial() as trial:
            needs_approval = _needs_approval(reversal.reverse(trial, asked))
        if needs_approval:
            return _ask(tx, asked)
    played_since = which is None and _played_since(tx, asked)
    done = reversal.reverse(tx, asked)
    if played_since and _is_drastic(done):
        raise NeedsConfirming(_told(tx, done, private=True))
    return _told(tx, done)


def answer(
    tx: Transaction, ref: EntryRef, allow: bool, message_id: int
) -> tuple[EntryView | None, Undone | None]:
    """Allow or decline a player's undo. Gives the request's card, and what was undone."""
    entry = views.not_undone(views.referred(tx, ref))
    if allow or entry.user_id != tx.caller.user_id:
        rights.require_gm(tx, "Only a GM can answer this request.")
    if not isinstance(request := entry.event, UndoRequest):
        _answer_once(tx, message_id)
        return None, _told(tx, reversal.reverse(tx, [entry])) if allow else None
    if request.answer:
        raise Outdated("That request has been answered.")
    asked = [views.not_undone(tx.entry(number)) for number in request.entries]
    answered = replace(request, answer="allowed" if allow else "kept")
    tx.amend(entry, event=answered, pressed_by=tx.introduce().user_id)
    undone = _told(tx, reversal.reverse(tx, asked, answers=entry)) if allow else None
    return views.of_card(tx, entry), undone


def withdraw(tx: Transaction, ref: EntryRef) -> EntryView:
    """Call off something that has been declared and not yet rolled."""
    entry, declared = views.pressed(tx, ref, Declaration)
    owners = [entry.user_id, *(actor.owner_id for actor in declared.actors)]
    if tx.caller.user_id not in owners and not tx.is_gm:
        raise Refusal(f"This is {tx.name_of(entry.user_id)}'s. Only they or a GM can cancel it.")
    if not declared.waits:
        raise Outdated("This has already been rolled or called off.")
    reversal.reverse(tx, [entry], answers=entry)
    return views.of_card(tx, entry, f"Cancelled by {tx.caller.name}. Nothing was charged.")


def require_right(tx: Transaction, entry: Entry) -> None:
    if tx.is_gm:
        return
    if tx.caller.user_id not in (entry.user_id, entry.pressed_by):
        raise Refusal(f"#{entry.number} is {tx.name_of(entry.user_id)}'s. Only they or a GM can undo it.")
    if isinstance(entry.event, Undo):
        for number in entry.event.entries:
            require_right(tx, tx.entry(number))
    elif entry.event.undo_is_for_gms:
        rights.require_gm_if_named(tx, f"Only a GM can undo #{entry.number}.")
    elif not (entry.parent or entry.pressed_by):
        cast = [entry.character] if entry.character else [change.character for change in entry.changes]
        if not all(tx.may_act_for(tx.character(number)) for number in cast):
            raise Refusal(f"#{entry.number} is about a character who is not yours. Only a GM can undo it.")


def _last_deed(tx: Transaction) -> list[Entry]:
    """The entries of the caller's latest command or press, less those that came of others in it."""
    logs = (log(tx.db, tx.table.id, tx.caller.user_id) for log in (entries.by_user, entries.by_presser))
    own = (
        entry
        for entry in heapq.merge(*logs, key=lambda entry: -entry.number)
        if entry.pressed_by in (None, tx.caller.user_id)
    )
    viewer = Viewer(tx)
    for entry in islice(own, _LOOK_BACK):
        event = entry.event
        if isinstance(event, UndoRequest) and event.answer == "kept" and entry.pressed_by:
            return [entry]
        by_itself = isinstance(event, ClockTicked) and entry.parent
        passed_over = by_itself or (isinstance(event, Undo) and not event.is_answer)
        if entry.undone_by or passed_over or not viewer.entry(entry):
            continue
        if not (event.listed or tx.children(entry)):
            continue
        deed = {entry.number: entry}
        while entry.continues and not isinstance(event, SessionStart):
            deed[entry.number - 1] = entry = tx.entry(entry.number - 1)
        return [e for _, e in sorted(deed.items()) if not e.undone_by and e.parent not in deed]
    return []


def _whole_attack(tx: Transaction, entry: Entry) -> Entry:
    """The log knows an attack by its roll, so that roll means the attack. Its defender means the answer."""
    if entry.parent is None or not isinstance((parent := tx.entry(entry.parent)).event, Declaration):
        return entry
    is_theirs = tx.is_gm or parent.user_id == tx.caller.user_id
    return parent if is_theirs and tx.children(parent) == [entry] else entry


def _is_prompt_redo(tx: Transaction, entry: Entry) -> bool:
    """A redo needs no GM until there has been other play, since nobody has seen other dice by then."""
    return isinstance(entry.event, Undo) and not entry.event.redo and entry.number == tx.table.last_entry


def _played_since(tx: Transaction, deed: list[Entry]) -> bool:
    later = entries.between(tx.db, tx.table.id, deed[-1].number + 1)
    return tx.table.revised_after >= deed[0].number or any(not entry.continues for entry in later)


def _needs_approval(done: Reversal) -> bool:
    revives = any(c.before and c.before.ko and not (c.after and c.after.ko) for c in done.entry.changes)
    return revives or any(entry.event.undo_needs_approval for entry in done.moved)


def _is_drastic(done: Reversal) -> bool:
    deletes = any(change.deleted == (False, True) for change in done.entry.changes)
    return deletes or any(entry.event.undo_asks_first for entry in done.roots)


def _ask(tx: Transaction, asked: list[Entry]) -> EntryView:
    request = UndoRequest([entry.number for entry in asked])
    if any(other.event == request for other in entries.waiting(tx.db, tx.table.id, "undo", tx.table.era)):
        raise Refusal("You have already asked for that undo, and it waits for a GM.")
    return views.of_card(tx, tx.record(request))


def _told(tx: Transaction, done: Reversal, private: bool = False) -> Undone:
    private = private or any(is_backstage(tx, entry) for entry in done.roots)
    viewer = Viewer(tx, public=not private)
    shown = [e for root in done.roots for e in views.known_by(tx, tx.entry(root.number))]
    view = viewer.view([done.entry, *(replace(entry, undone_by=None) for entry in shown)], private=private)
    notes = [done.notes[e.number] for e in viewer.entries(done.moved) if not isinstance(e.event, Withheld)]
    moved_pools = any(change.ap_delta for entry in viewer.entries(done.moved) for change in entry.changes)
    if moved_pools and not any(change.reason for change in done.entry.changes):
        notes.append("No pool changes, because of a later refill or set.")
    parent = tx.entry(done.roots[0].parent) if done.roots[0].parent else None
    stands = parent and isinstance(parent.event, Roll) and tx.entry(done.roots[0].number).undone_by
    rest = parent.ref if parent and stands else None
    parents = map(tx.entry, sorted({root.parent for root in done.roots if root.parent}))
    reopened = [each for each in parents if isinstance(each.event, Declaration) and each.event.waits]
    asks_again = viewer.view(filter(viewer.may_read, reopened))
    return Undone(view, list(dict.fromkeys(filter(None, notes))), rest, asks_again)


def _answer_once(tx: Transaction, message_id: int) -> None:
    """A request from before requests were entries is known only by its message."""
    try:
        receipts.claim(tx.db, message_id)
    except receipts.AlreadyDone:
        raise Refusal("That request has been answered, and the entry stands. /undo asks again.") from None
