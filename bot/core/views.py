"""Entries as one reader may see them, and finding the entry that a person means."""

from collections.abc import Iterable, Iterator, Mapping
from functools import singledispatch
from typing import Any

from msgspec.structs import replace

from bot.core import features, log
from bot.core.entry import Entry, EntryRef, EntryView, Event, K, Offer
from bot.core.events import AboutEntries, Withheld
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from mechanics.errors import Refusal
from mechanics.messages import Text, _


class Outdated(Refusal):
    """A refusal of a button that no longer applies. Its card is then drawn again."""


class Ambiguous(Refusal):
    """A question about what a button meant. `choices` maps each label to the action's fields for it."""

    def __init__(self, question: Text, choices: Mapping[Text, Mapping[str, int]]) -> None:
        super().__init__(question)
        self.choices = choices


def seen(viewer: Viewer, entry: Entry) -> Entry | None:
    """Return as much of an entry as the reader may see, or None if they may not know of it at all."""
    if viewer.is_gm:
        return entry
    if entry.character is not None and viewer.hides(entry.character, entry.number):
        return None
    changes = tuple(
        viewer.fields_of(change, change.character)
        for change in entry.changes
        if not viewer.hides(change.character, entry.number)
    )
    entry = replace(entry, changes=changes)
    if (event := entry.event.shown(viewer, entry)) is None:
        return None
    if isinstance(event, AboutEntries):
        if not (known := [number for number in event.entries if knows_of(viewer, number)]):
            return None
        event = replace(event, entries=known)
    event = viewer.fields_of(event, entry.character)
    if viewer.admits(entry.audience, entry.user_id):
        return replace(entry, event=event)
    stand_in = event.withheld(entry, viewer.is_in_thread_of(entry.audience)) or Withheld(event.listed)
    # The entry's AP changes stay, because pools are public anyway and sums over the log need them.
    return replace(entry, event=stand_in, changes=tuple(change.pool_only for change in changes))


def all_seen(viewer: Viewer, entries: Iterable[Entry]) -> Iterator[Entry]:
    return (shown for entry in entries if (shown := seen(viewer, entry)))


def knows_of(viewer: Viewer, number: int) -> bool:
    return seen(viewer, log.get(viewer.tx, number)) is not None


def is_backstage(tx: Transaction, entry: Entry) -> bool:
    """Return whether only the GM gets the answer to a change: it sets up NPCs, or concerns a secret."""
    if entry.event.refills_everyone:
        return False
    numbers = {change.character for change in entry.changes} or {entry.character or 0}
    cast = [tx.character(number) for number in numbers if number]
    setting_up = entry.event.edits_sheets and any(who.npc for who in cast)
    return setting_up or any(who.unseen for who in cast) or seen(Viewer(tx, public=True), entry) is None


def of_entries(viewer: Viewer, entries: Iterable[Entry], **more: Any) -> EntryView:
    """Return a view of what the reader may see of these entries, with the names in them."""
    tx, shown = viewer.tx, list(all_seen(viewer, entries))
    cast = {number: viewer.character(number) for entry in shown for number in entry.involved}
    user_ids = {entry.user_id for entry in shown} | {who.owner_id for who in cast.values()}
    user_ids.update(*(change.owner_id or () for entry in shown for change in entry.changes))
    people = {user_id: tx.name_of(user_id) for user_id in user_ids}
    return EntryView(
        tx.table.id,
        tx.table.era,
        shown,
        cast,
        people,
        rules=tx.table.rules,
        older=tx.began_after,
        reader=tx.caller.user_id,
        reader_is_gm=tx.is_gm,
        **more,
    )


def of_change(tx: Transaction, entry: Entry) -> EntryView:
    """Return the view that answers the command which made this entry."""
    private = is_backstage(tx, entry)
    viewer = Viewer(tx, public=not private)
    return of_entries(viewer, [entry], private=private, offers=offers(viewer, entry))


def offers(viewer: Viewer, entry: Entry) -> list[Offer]:
    return [offer for feature in features.INSTALLED for offer in feature.offers(viewer, entry)]


def of_card(tx: Transaction, entry: Entry | EntryRef, note: Text = "", peek: bool = False) -> EntryView:
    """Return the view for an entry's card: its oldest ancestor, and everything that came of that."""
    root = log.root(tx, referred(tx, entry) if isinstance(entry, EntryRef) else log.get(tx, entry.number))
    family = card_entries(root.event, tx, root)
    viewer = Viewer(tx) if peek else Viewer.of_card(tx, root.audience, root.user_id, root.character)
    facts = card_facts(root.event, viewer, family, True)
    private = peek or root.audience.readers == "author"
    return of_entries(viewer, family, private=private, facts=facts, note=note)


def of_question(tx: Transaction, asking: Entry) -> EntryView:
    """Return the view from which the caller is asked a question in private, away from its own card."""
    root, viewer = log.get(tx, asking.number), Viewer(tx)
    family = card_entries(root.event, tx, root)
    return of_entries(viewer, family, private=True, facts=card_facts(root.event, viewer, family, False))


@singledispatch
def card_entries(event: Event, tx: Transaction, root: Entry) -> list[Entry]:
    """Return the entries that the card of `root` shows. A feature may register its own kinds."""
    return log.family(tx, root)


@singledispatch
def card_facts(event: Event, viewer: Viewer, family: list[Entry], with_working: bool) -> object:
    """Return what a card needs that its entries do not hold. A feature may register its own kinds."""
    return None


def numbered(tx: Transaction, number: int) -> Entry:
    if not 0 < number <= tx.table.last_entry or not knows_of(Viewer(tx), number):
        raise Refusal(_("There is no entry #{number} at this table. /log lists them.", number=number))
    return log.get(tx, number)


def referred(tx: Transaction, ref: EntryRef) -> Entry:
    entry = log.find(tx, ref.number)
    if entry is None or entry.at != ref.at:
        raise Refusal(_("Entry #{number} is no longer in this table's log.", number=ref.number))
    return entry


def not_undone(entry: Entry) -> Entry:
    if entry.undone_by:
        number, by = entry.number, entry.undone_by
        raise Outdated(_("#{number} has already been undone, by #{undone_by}.", number=number, undone_by=by))
    return entry


def pressed(tx: Transaction, ref: EntryRef, kind: type[K]) -> tuple[Entry, K]:
    """Return the entry that a button names, and its event. The entry must still stand."""
    entry = not_undone(referred(tx, ref))
    if not isinstance(entry.event, kind):
        raise Refusal(_("Entry #{number} is no longer in this table's log.", number=ref.number))
    return entry, entry.event
