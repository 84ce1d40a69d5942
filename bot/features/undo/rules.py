"""Which entries an undo means, who may take them back, and when to ask first."""

import heapq
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from msgspec.structs import replace

from bot.core import log, receipts, reversal, rights, suggestions, views, waiting
from bot.core.entry import Entry, EntryRef, EntryView
from bot.core.events import AboutEntries, Undo, Withheld
from bot.core.features import Wait
from bot.core.records import Public
from bot.core.reversal import Reversal
from bot.core.rights import NotAllowed
from bot.core.transaction import Transaction
from bot.core.views import Outdated, is_backstage
from bot.core.visibility import Viewer
from bot.features.attacks.rules import Declaration
from bot.features.dice.events import Roll
from bot.features.rolls import rules as rolls
from bot.features.sessions.rules import SessionEnd, SessionStart
from mechanics.errors import Refusal
from mechanics.messages import Text, _

_LOOK_BACK = 500  # A bare /undo searches this many of the caller's entries for one that stands.


class UndoRequest(AboutEntries, frozen=True, tag="undo_request"):
    """A player's undo, waiting for a GM's press."""

    answer: Public[Literal["", "allowed", "kept"]] = ""

    @property
    def waits(self) -> str | None:
        return None if self.answer else APPROVAL.id

    @property
    def listed(self) -> bool:
        return False

    @property
    def has_live_card(self) -> bool:
        return True

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        return _("{who} asks to undo {numbers}", who=view.who(entry), numbers=self.numbers)


class ApprovalDue(Wait):
    id, rank = "undo", 40

    def live(self, tx: Transaction, asking: list[Entry]) -> list[Entry]:
        return [
            entry
            for entry in asking
            if isinstance(request := entry.event, UndoRequest)
            and not any(log.get(tx, number).undone_by for number in request.entries)
        ]

    def owners(self, tx: Transaction, entry: Entry) -> list[int | None]:
        return [None]

    def words(self, tx: Transaction, view: EntryView) -> Text:
        return view.words(view.entry)


APPROVAL = ApprovalDue()


@dataclass(frozen=True, slots=True)
class Undone:
    view: EntryView  # This holds the undo's own entry, and then those that it took back or restored.
    notes: list[Text]
    rest: EntryRef | None  # This roll stands, though what came of it is gone.
    asks_again: EntryView  # These attacks wait for their answer once more.


class NeedsConfirming(Refusal):
    """A bare `/undo` reached something drastic that the caller may not have meant."""

    def __init__(self, undone: Undone) -> None:
        super().__init__(_("That would take back more than you may expect."))
        self.undone = undone  # This is a preview: nothing has changed.


def undo(tx: Transaction, which: int | EntryRef | None = None) -> Undone | EntryView:
    """Take back an entry, or by default the caller's latest command, and return what was undone.

    Return a card's entries instead if a GM must agree first, or if a secret roll now asks its choice again.
    """
    if which is None:
        asked = _last_deed(tx)
        if card := rolls.take_back_secret_choice(tx, since=asked[-1].number if asked else 0):
            return card
        if not asked:
            raise Refusal(_("You have no entry here to undo. /log lists everyone's."))
        if isinstance(kept := asked[0].event, UndoRequest):
            number = kept.entries[0]
            raise Refusal(
                _(
                    "You last kept #{number}, which changed nothing. /undo entry: picks an entry.",
                    number=number,
                )
            )
    else:
        named = views.referred(tx, which) if isinstance(which, EntryRef) else views.numbered(tx, which)
        asked = [_whole_attack(tx, views.not_undone(named))]
    for entry in asked:
        _require_right(tx, entry)
    is_supervised = tx.gms and not tx.is_gm and not _is_prompt_redo(tx, asked[0])
    played_since = which is None and _played_since(tx, asked)
    if is_supervised or played_since:
        with tx.trial() as trial:
            tried = reversal.reverse(trial, asked)
            preview = played_since and _is_drastic(tried) and _outcome(trial, tried, private=True)
        if is_supervised and _needs_approval(tx, tried):
            return _ask(tx, asked)
        if preview:
            raise NeedsConfirming(preview)
    return _outcome(tx, reversal.reverse(tx, asked))


def answer(
    tx: Transaction, ref: EntryRef, allow: bool, message_id: int
) -> tuple[EntryView | None, Undone | None]:
    """Allow or decline a player's undo. Return the request's entries, and what was undone."""
    entry = views.not_undone(views.referred(tx, ref))
    if allow or entry.user_id != tx.caller.user_id:
        rights.require_gm(tx, _("Only a GM can answer this request."))
    if not isinstance(request := entry.event, UndoRequest):
        # A request from the first release is no entry, and is known only by its message.
        answered_before = _("That request has been answered, and the entry stands. /undo asks again.")
        receipts.claim(tx.db, message_id, refusal=answered_before)
        return None, _outcome(tx, reversal.reverse(tx, [entry])) if allow else None
    if request.answer:
        raise Outdated(_("That request has been answered."))
    asked = [views.not_undone(log.get(tx, number)) for number in request.entries]
    answered = replace(request, answer="allowed" if allow else "kept")
    log.amend(tx, entry, event=answered, pressed_by=tx.introduce().user_id)
    undone = _outcome(tx, reversal.reverse(tx, asked, answers=entry)) if allow else None
    return views.of_card(tx, entry), undone


def undoable(tx: Transaction, typed: str) -> EntryView:
    def fits(tx: Transaction, entry: Entry) -> bool:
        try:
            _require_right(tx, entry)
        except Refusal:
            return False
        is_permanent = isinstance(entry.event, SessionStart | SessionEnd)
        return entry.event.listed and not entry.undone_by and not is_permanent

    return suggestions.recent_entries(tx, typed, fits)


@views.card_entries.register
def _with_what_it_asks_about(event: UndoRequest, tx: Transaction, root: Entry) -> list[Entry]:
    asked = (each for number in event.entries for each in _known_by(tx, log.get(tx, number)))
    return [*log.family(tx, root), *asked]


def _require_right(tx: Transaction, entry: Entry) -> None:
    if tx.is_gm:
        return
    number = entry.number
    if tx.caller.user_id not in (entry.user_id, entry.pressed_by):
        person = tx.name_of(entry.user_id)
        raise NotAllowed(
            _("#{number} is {person}'s. Only they or a GM can undo it.", number=number, person=person)
        )
    if isinstance(entry.event, Undo):
        for reversed_number in entry.event.entries:
            _require_right(tx, log.get(tx, reversed_number))
    elif entry.event.undo_is_for_gms:
        rights.require_gm_if_named(tx, _("Only a GM can undo #{number}.", number=number))
    elif not (entry.parent or entry.pressed_by):
        cast = [entry.character] if entry.character else [change.character for change in entry.changes]
        if not all(tx.may_act_for(tx.character(each)) for each in cast):
            raise NotAllowed(
                _("#{number} is about a character who is not yours. Only a GM can undo it.", number=number)
            )


def _known_by(tx: Transaction, root: Entry) -> list[Entry]:
    """Return an entry, and the rolls that came of it and either stand or were undone with it.

    A declaration that has been rolled is known by its rolls alone.
    """
    rolled = [
        entry
        for entry in log.family(tx, root)[1:]
        if isinstance(entry.event, Roll) and entry.undone_by in (None, root.undone_by)
    ]
    return rolled if rolled and not root.event.listed else [root, *rolled]


def _last_deed(tx: Transaction) -> list[Entry]:
    """Return the entries of the caller's latest command or press, except the children of others in it."""
    logs = (by(tx, tx.caller.user_id) for by in (log.by_user, log.by_presser))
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
        passed_over = event.is_automatic(entry) or (isinstance(event, Undo) and not event.is_answer)
        if entry.undone_by or passed_over or not views.seen(viewer, entry):
            continue
        if not (event.listed or log.children(tx, entry)):
            continue
        deed = {entry.number: entry}
        while entry.continues and not isinstance(event, SessionStart):
            deed[entry.number - 1] = entry = log.get(tx, entry.number - 1)
        return [e for _, e in sorted(deed.items()) if not e.undone_by and e.parent not in deed]
    return []


def _whole_attack(tx: Transaction, entry: Entry) -> Entry:
    """Return the attack that a roll stands for in the log. Its defender gets only the roll, their answer."""
    if entry.parent is None or not isinstance((parent := log.get(tx, entry.parent)).event, Declaration):
        return entry
    is_theirs = tx.is_gm or parent.user_id == tx.caller.user_id
    return parent if is_theirs and log.children(tx, parent) == [entry] else entry


def _is_prompt_redo(tx: Transaction, entry: Entry) -> bool:
    """Return whether this redo directly follows its undo. Nobody has seen other dice, so it needs no GM."""
    return isinstance(entry.event, Undo) and not entry.event.redo and entry.number == tx.table.last_entry


def _played_since(tx: Transaction, deed: list[Entry]) -> bool:
    later = log.between(tx, deed[-1].number + 1)
    return tx.table.revised_after >= deed[0].number or any(not entry.continues for entry in later)


def _needs_approval(tx: Transaction, done: Reversal) -> bool:
    revives = any(c.before and c.before.ko and not (c.after and c.after.ko) for c in done.entry.changes)
    dodges = bool(waiting.aimed_at(tx, [c.character for c in done.entry.changes if c.away == (False, True)]))
    return revives or dodges or any(entry.event.undo_needs_approval for entry in done.moved)


def _is_drastic(done: Reversal) -> bool:
    deletes = any(change.deleted == (False, True) for change in done.entry.changes)
    return deletes or any(entry.event.undo_asks_first for entry in done.roots)


def _ask(tx: Transaction, asked: list[Entry]) -> EntryView:
    request = UndoRequest([entry.number for entry in asked])
    if any(other.event == request for other in log.waiting(tx, APPROVAL, tx.table.era)):
        raise Refusal(_("You have already asked for that undo, and it waits for a GM."))
    return views.of_card(tx, log.record(tx, request))


def _outcome(tx: Transaction, done: Reversal, private: bool = False) -> Undone:
    private = private or any(is_backstage(tx, entry) for entry in done.roots)
    viewer = Viewer(tx, public=not private)
    shown = [entry for root in done.roots for entry in _known_by(tx, log.get(tx, root.number))]
    standing = [replace(entry, undone_by=None) for entry in shown]
    view = views.of_entries(viewer, [done.entry, *standing], private=private)
    moved = list(views.all_seen(viewer, done.moved))
    notes = [done.notes[entry.number] for entry in moved if not isinstance(entry.event, Withheld)]
    moved_pools = any(change.ap_delta for entry in moved for change in entry.changes)
    if moved_pools and not any(change.reason for change in done.entry.changes):
        notes.append(_("No pool changes, because of a later refill or set."))
    parent = log.get(tx, done.roots[0].parent) if done.roots[0].parent else None
    stands = parent and isinstance(parent.event, Roll) and log.get(tx, done.roots[0].number).undone_by
    rest = parent.ref if parent and stands else None
    parents = [log.get(tx, number) for number in sorted({root.parent for root in done.roots if root.parent})]
    reopened = [each for each in parents if isinstance(each.event, Declaration) and each.event.waits]
    visible = [each for each in reopened if viewer.admits(each.audience, each.user_id)]
    return Undone(view, list(dict.fromkeys(filter(None, notes))), rest, views.of_entries(viewer, visible))
