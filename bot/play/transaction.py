"""One person at one table, for the length of one transaction."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from sqlite3 import Connection
from typing import Any

from msgspec.structs import replace

from bot.model.entry import Audience, Entry
from bot.model.events import AnyEvent
from bot.model.records import PAIRED, Change, Character, Clock, Gm, Person, Posted, Reason, Table
from bot.store import characters, clocks, entries, tables
from mechanics import limits, names
from mechanics.dice import RollDie
from mechanics.errors import Refusal

_MOST_LATER = 50
_WEIGH_EVERY = 16  # small entries, so that most rolls write one page fewer


@dataclass(frozen=True, slots=True)
class Place:
    channel_id: int
    parent_id: int | None = None  # the channel whose table a thread shares
    private: bool = False  # a private thread

    @property
    def thread_id(self) -> int | None:
        return self.channel_id if self.private else None


@dataclass(frozen=True, slots=True)
class Caller:
    user_id: int
    name: str
    place: Place
    manages: bool = False  # has Manage Channels at that place
    role_ids: frozenset[int] = frozenset()


@dataclass(frozen=True, slots=True)
class Update:
    """A character before and after. `reason` is given whenever the pool is touched, even to no effect."""

    before: Character
    after: Character
    reason: Reason | None = None


class Transaction:
    def __init__(
        self, db: Connection, caller: Caller, table: Table, roll_die: RollDie, quota: int = limits.QUOTA
    ) -> None:
        self.db = db
        self.caller = caller
        self.table = table
        self.roll_die = roll_die
        self.quota = quota  # the bytes that the table's log may reach
        self.became_gm = False  # this transaction made the caller the table's GM
        self.first_gms: dict[int, Gm] = {}  # by the home channel of each table that got one
        self.board_outdated = False
        self.replaced_boards: list[Posted] = []
        self.said_done: set[int] = set()
        self.exhausted: set[int] = set()  # characters whom it left spent or K.O.'d
        self.reordered = False
        self.clocks_moved = False
        self.is_play = True  # False for what neither a wipe's export nor an undo need care about
        self._written: dict[int, Entry] = {}
        self.began_after = table.last_entry
        self._characters: dict[int, Character] = {}

    @cached_property
    def gms(self) -> list[Gm]:
        return tables.gms(self.db, self.table.id)

    @property
    def is_gm(self) -> bool:
        caller = self.caller
        return caller.manages or any(
            gm.id in caller.role_ids if gm.is_role else gm.id == caller.user_id for gm in self.gms
        )

    @cached_property
    def person(self) -> Person | None:
        return tables.person(self.db, self.table.id, self.caller.user_id)

    @property
    def fullness(self) -> int:
        """How much of its quota the table has used, in percent."""
        return 100 * self.table.size // self.quota

    def may_act_for(self, character: Character) -> bool:
        return character.owner_id == self.caller.user_id or self.is_gm

    def name_of(self, user_id: int | None) -> str:
        if user_id == self.caller.user_id:
            return self.caller.name
        person = tables.person(self.db, self.table.id, user_id) if user_id else None
        return person.name if person else "Someone"

    def character(self, number: int) -> Character:
        if number not in self._characters:
            self._characters[number] = characters.get(self.db, self.table.id, number)
        return self._characters[number]

    def roster(self) -> list[Character]:
        """Everyone at the table, hidden NPCs included."""
        living = characters.living(self.db, self.table.id)
        self._characters.update((character.number, character) for character in living)
        return living

    def introduce(self) -> Person:
        """Keep the caller's current name, for the log."""
        if self.person is None or self.person.name != self.caller.name:
            active = self.person.active if self.person else None
            self.save_person(Person(self.caller.user_id, self.caller.name, active))
        assert self.person
        return self.person

    def save_person(self, person: Person) -> None:
        tables.save_person(self.db, self.table.id, person)
        if person.user_id == self.caller.user_id:
            self.person = person

    def save_table(self, **fields: Any) -> None:
        self.table = replace(self.table, **fields)
        tables.save(self.db, self.table)
        self.board_outdated = True

    def clock(self, number: int) -> Clock:
        return clocks.get(self.db, self.table.id, number)

    def save_clock(self, clock: Clock) -> None:
        others = [other for other in clocks.of_table(self.db, self.table.id) if other.number != clock.number]
        if not clock.removed and len(others) >= limits.CLOCKS:
            raise Refusal(f"A table holds {limits.CLOCKS} clocks at most. /clock remove makes room.")
        if not clock.removed and any(names.fold(other.name) == names.fold(clock.name) for other in others):
            raise Refusal(f"The name {names.quoted(clock.name)} is taken by another clock.")
        clocks.save(self.db, self.table.id, clock)
        self.board_outdated = self.clocks_moved = True

    def recount_clock(self, number: int) -> Clock:
        """From the ticks that stand."""
        clock, value = self.clock(number), 0
        for by in clocks.ticks(self.db, self.table.id, number):
            value = clock.moved(value, by)
        self.save_clock(clock := replace(clock, value=value))
        return clock

    def entry(self, number: int) -> Entry:
        entry = self._written.get(number) or entries.get(self.db, self.table.id, number)
        assert entry
        return entry

    def root(self, entry: Entry) -> Entry:
        """The entry whose card shows this one."""
        return entry if entry.parent is None else self.root(self.entry(entry.parent))

    def children(self, entry: Entry) -> list[Entry]:
        """Those that stand."""
        return [
            child for child in entries.children(self.db, self.table.id, entry.number) if not child.undone_by
        ]

    def family(self, entry: Entry) -> list[Entry]:
        """An entry and everything that came of it, undone or not, oldest first."""
        if entry.number == self.table.last_entry:
            return [entry]
        numbers = entries.descendants(self.db, self.table.id, entry.number)
        stored = entries.numbered(self.db, self.table.id, [n for n in numbers if n not in self._written])
        known = {each.number: each for each in stored} | self._written
        return [entry, *(known[number] for number in numbers)]

    def later(self, entry: Entry, kinds: Iterable[str]) -> list[Entry]:
        """The latest entries of these kinds that stand after it."""
        logs = (
            entries.of_kind(self.db, self.table.id, kind, entry.number, newest_first=True) for kind in kinds
        )
        return [other for log in logs for other in islice(log, _MOST_LATER)]

    def record(self, event: AnyEvent, *updates: Update, **envelope: Any) -> Entry:
        """Change characters and log it. Nothing else changes one, so a pool always equals its log."""
        if self.table.size >= self.quota:
            raise Refusal(
                f"This table's log is at its limit of {self.quota >> 20:,} MiB, so nothing was changed. "
                "A GM can keep it with /table export and /char export, and then /table wipe it. "
                "Or whoever hosts me can raise TABLE_QUOTA_MB."
            )
        self.introduce()
        for update in updates:
            if update.after != update.before:
                characters.save(self.db, self.table.id, update.after)
                self._characters[update.after.number] = update.after
                self.board_outdated = True
            if update.before.able and not update.after.able and not update.before.deleted:
                self.exhausted.add(update.after.number)
        caller, last = self.caller, self.table.last_entry
        envelope = {
            "user_id": caller.user_id,
            "audience": Audience(thread_id=caller.place.thread_id),
            **envelope,
        }
        entry = Entry(
            last + 1,
            int(time.time()),
            event,
            pressed_by=None if envelope["user_id"] == caller.user_id else caller.user_id,
            continues=last > self.began_after,
            changes=tuple(sorted(map(_change, updates), key=lambda change: change.character)),
            **envelope,
        )
        entries.add(self.db, self.table.id, entry)
        self.table = replace(self.table, last_entry=entry.number)
        self.board_outdated |= bool(event.waits or entry.parent)
        self._written[entry.number] = entry
        return entry

    def amend(self, entry: Entry, **status: Any) -> Entry:
        """Note what has since become of an entry."""
        amended = self._written[entry.number] = replace(entry, **status)
        entries.save(self.db, self.table.id, amended)
        self.board_outdated |= bool(entry.event.waits or amended.event.waits or "undone_by" in status)
        return amended

    def outdated_cards(self) -> set[int]:
        """The entries, from before this transaction, whose cards it has changed."""
        roots = {self.root(entry).number for entry in self._written.values()}
        return {number for number in roots if number <= self.began_after}

    def finish(self, changed: bool) -> None:
        """Count a change that made no entry, so that a wipe and a bare `/undo` know of it. Weigh the log."""
        last = self.table.last_entry
        is_large = any(entry.changes[2:] for entry in self._written.values())
        if self._written and (is_large or last // _WEIGH_EVERY > self.began_after // _WEIGH_EVERY):
            tables.weigh(self.db, self.table.id)
        if changed and self.is_play and last == self.began_after:
            self.table = replace(self.table, revision=self.table.revision + 1, revised_after=self.began_after)
            tables.save(self.db, self.table)

    @contextmanager
    def trial(self) -> Iterator["Transaction"]:
        """To see what would happen. Everything done in it is taken back."""
        self.db.execute("SAVEPOINT trial")
        yield Transaction(self.db, self.caller, self.table, self.roll_die, self.quota)
        self.db.execute("ROLLBACK TO trial")
        self.db.execute("RELEASE trial")


def _change(update: Update) -> Change:
    old, new = update.before, update.after
    before, after = (old.pool, new.pool) if update.reason else (None, None)
    assert update.reason or old.pool == new.pool
    return Change(
        new.number,
        update.reason,
        before,
        after,
        **{field: _pair(getattr(old, field), getattr(new, field)) for field in PAIRED},
        attributes={
            name: pair
            for name in old.attributes | new.attributes
            if (pair := _pair(old.attributes.get(name), new.attributes.get(name)))
        },
    )


def _pair(old: Any, new: Any) -> Any:
    return None if old == new else (old, new)
