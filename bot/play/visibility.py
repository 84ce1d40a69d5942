"""The one place that decides who may see what."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from bot.model.entry import Entry, EntryView, Readers
from bot.model.events.characters import Create, Delete, Edit, Import
from bot.model.events.rolls import Roll, Rolling, Withheld
from bot.model.records import Change, Character, Clock
from bot.play.transaction import Transaction
from bot.store import entries


class Viewer:
    """The caller as a reader, or with `public`, everyone in the caller's channel."""

    def __init__(self, tx: Transaction, public: bool = False) -> None:
        self._tx = tx
        self._user_id = None if public else tx.caller.user_id
        self._thread_id = tx.caller.place.thread_id
        self._last_seen: dict[int, tuple[int, str]] = {}
        self.is_gm = not public and tx.is_gm
        self._sees_hidden_npcs = self.is_gm

    @classmethod
    def of_card(cls, tx: Transaction, entry: Entry) -> "Viewer":
        """Whoever has an entry's own card before them: its author if it is secret, or else its channel."""
        viewer, audience = cls(tx, public=True), entry.audience
        viewer._thread_id = audience.thread_id
        if audience.readers == "author":
            viewer._user_id = entry.user_id
        by_gm = tx.is_gm or (entry.character is not None and tx.character(entry.character).npc)
        viewer._sees_hidden_npcs = bool(audience.thread_id) or (audience.readers == "author" and by_gm)
        return viewer

    def sees(self, thing: Character | Clock) -> bool:
        """Return whether this reader may know that the character or clock exists."""
        return not thing.hidden or (self.is_gm if isinstance(thing, Clock) else self._sees_hidden_npcs)

    def sees_sheet(self, who: Character) -> bool:
        return self.is_gm or not who.npc

    def characters(self) -> list[Character]:
        return [who for who in self._tx.roster() if self.sees(who)]

    def hides(self, character: int, entry: Entry) -> bool:
        """What was public before an NPC was hidden stays so."""
        return not self.sees(self._tx.character(character)) and entry.number >= self._hiding(character)[0]

    def character(self, number: int) -> Character:
        """Of a hidden NPC, only the name that the table last knew."""
        who = self._tx.character(number)
        if not self.sees(who):
            return Character(number, self._hiding(number)[1])
        return who if self.sees_sheet(who) else replace(who, attributes={})

    def may_read(self, entry: Entry) -> bool:
        return self.admits(entry.audience.readers, entry.audience.thread_id, entry.user_id)

    def admits(self, readers: Readers, thread_id: int | None, author_id: int | None) -> bool:
        """Return whether this reader is in an entry's audience."""
        if self.is_gm or (self._user_id and author_id == self._user_id and readers != "gms"):
            return True
        return readers == "table" and thread_id in (None, self._thread_id)

    def is_where_it_was_made(self, entry: Entry) -> bool:
        """Return False outside the private thread of an entry, which even a GM may be unable to open."""
        return entry.audience.thread_id in (None, self._thread_id)

    def knows_of(self, number: int) -> bool:
        return self.entry(self._tx.entry(number)) is not None

    def entry(self, entry: Entry) -> Entry | None:
        """As much of it as they may see; None if they may not know of it at all."""
        if self.is_gm:
            return entry
        if entry.character is not None and self.hides(entry.character, entry):
            return None
        changes = [
            self._change(change) for change in entry.changes if not self.hides(change.character, entry)
        ]
        entry = replace(entry, changes=tuple(changes))
        if (event := entry.event.shown(self, entry)) is None:
            return None
        if self.may_read(entry):
            return replace(entry, event=event)
        # Its AP stay, for the recap's sums: pools are public anyway.
        pools = tuple(change.pool_only for change in changes)
        here = self.is_where_it_was_made(entry)
        label = event.label if isinstance(event, Rolling) and entry.audience.blind and here else ""
        return replace(entry, event=Withheld(isinstance(event, Roll), event.listed, label), changes=pools)

    def entries(self, log: Iterable[Entry]) -> Iterator[Entry]:
        return (shown for entry in log if (shown := self.entry(entry)))

    def view(self, log: Iterable[Entry], **more: Any) -> EntryView:
        """What they may see of these entries, with the names in them."""
        tx, shown = self._tx, list(self.entries(log))
        cast = {number: self.character(number) for entry in shown for number in entry.involved}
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

    def _change(self, change: Change) -> Change:
        if self.sees_sheet(self._tx.character(change.character)):
            return change
        return replace(change, attributes={}, name=None)

    def _hiding(self, number: int) -> tuple[int, str]:
        """The entry since which an NPC has been hidden, and their name until then."""
        if number not in self._last_seen:
            since, name = 0, self._tx.character(number).name
            for entry, change in entries.changes_to(self._tx.db, self._tx.table.id, number):
                name = change.name[0] if change.name else name
                if change.hidden:
                    since = entry
                    break
            self._last_seen[number] = since, name if since else "Someone"
        return self._last_seen[number]


def is_backstage(tx: Transaction, entry: Entry) -> bool:
    """Whether the answer to a change is for its GM alone: it sets up NPCs, or concerns something hidden."""
    if entry.event.refills_everyone:
        return False
    cast = [tx.character(change.character) for change in entry.changes]
    setting_up = isinstance(entry.event, Create | Edit | Delete | Import) and any(who.npc for who in cast)
    return setting_up or any(who.hidden for who in cast) or Viewer(tx, public=True).entry(entry) is None
