"""One person at one table for the length of one transaction, and which table that is."""

import dataclasses
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from sqlite3 import Connection
from typing import Any

from msgspec.structs import replace

from bot.core import store, tables
from bot.core.posts import Posted
from bot.core.records import Character, Gm, Person, Reason, Table
from bot.core.store import Scope
from mechanics import limits, names
from mechanics.dice import RollDie, roll_die
from mechanics.errors import Refusal
from mechanics.messages import ENGLISH, Language, Text, _


@dataclass(frozen=True, slots=True)
class Place:
    channel_id: int
    parent_id: int | None = None  # the channel whose table a thread shares
    private: bool = False  # The place is a private thread.

    @property
    def thread_id(self) -> int | None:
        return self.channel_id if self.private else None


@dataclass(frozen=True, slots=True)
class Caller:
    user_id: int
    name: str
    place: Place
    manages: bool = False  # The caller has Manage Channels at that place.
    role_ids: frozenset[int] = frozenset()
    language: Language | None = None  # This is their Discord's language, if we speak it.


@dataclass(frozen=True, slots=True)
class Update:
    """A character before and after. `reason` is given whenever the pool is touched, even to no effect."""

    before: Character
    after: Character
    reason: Reason | None = None


class Transaction(Scope):
    def __init__(
        self, db: Connection, caller: Caller, table: Table, roll_die: RollDie, quota: int = limits.QUOTA
    ) -> None:
        super().__init__(db, table.id)
        self.caller = caller
        self.table = table
        self.roll_die = roll_die
        self.quota = quota  # the bytes that the table's log may reach
        self.began_after = table.last_entry
        self.written: dict[int, Any] = {}  # the entries that `bot.core.log` has added or amended, by number
        self.became_gm = False  # This transaction made the caller the table's GM.
        self.first_gms: dict[int, tuple[Gm, Language]] = {}  # each table's first GM, by its home channel
        self.board_outdated = False
        self.replaced_boards: list[Posted] = []
        self.is_play = True  # It is False for a change that neither a wipe's export nor an undo cares about.
        self._characters: dict[int, Character] = {}

    @cached_property
    def gms(self) -> list[Gm]:
        return tables.GMS.all(self)

    @property
    def is_gm(self) -> bool:
        caller = self.caller
        return caller.manages or any(
            gm.id in caller.role_ids if gm.is_role else gm.id == caller.user_id for gm in self.gms
        )

    @cached_property
    def person(self) -> Person | None:
        return tables.PEOPLE.get(self, self.caller.user_id)

    @property
    def fullness(self) -> int:
        """The share of its quota that the table has used, in percent."""
        return 100 * self.table.size // self.quota

    @property
    def language(self) -> Language:
        """The language of whatever the caller alone is shown."""
        return self.caller.language or self.table.language

    def words_for(self, typed: Text) -> list[str]:
        """Return each way to type a word, folded: in the caller's language, the table's and English.

        `typed` is a message with the context "typed", which lists its forms with commas.
        """
        forms = (each.render(typed).split(",") for each in (self.language, self.table.language, ENGLISH))
        return list(dict.fromkeys(filter(None, map(names.fold, chain(*forms)))))

    def meanings(self, words: Mapping[str, Text]) -> dict[str, str]:
        """Return the key of `words` that each typed form stands for. An English word keeps its meaning."""
        forms = {form: key for key, typed in words.items() for form in self.words_for(typed)}
        return forms | {key: key for key in words}

    def taught(self, typed: Text) -> str:
        """Return the form of a word that the caller is offered."""
        return self.language.render(typed).partition(",")[0]

    def may_act_for(self, character: Character) -> bool:
        return character.owner_id == self.caller.user_id or self.is_gm

    def name_of(self, user_id: int | None) -> Text:
        if user_id == self.caller.user_id:
            return self.caller.name
        person = tables.PEOPLE.get(self, user_id) if user_id else None
        return person.name if person else _("Someone")

    def character(self, number: int) -> Character:
        if number not in self._characters:
            (self._characters[number],) = tables.CHARACTERS.all(self, number=number)
        return self._characters[number]

    def save_character(self, character: Character) -> None:
        """Store a character. Only `log.record` may, so that a pool always equals the sum of its log."""
        tables.CHARACTERS.save(self, character)
        self._characters[character.number] = character
        self.board_outdated = True

    def roster(self) -> list[Character]:
        """Return every character in play, hidden NPCs included."""
        cast = tables.in_play(self)
        self._characters.update((character.number, character) for character in cast)
        return cast

    def own(self) -> list[Character]:
        """Return the characters that the caller plays, in play or away."""
        cast = (*self.roster(), *tables.away(self, players_only=True))
        return [who for who in cast if who.owner_id == self.caller.user_id]

    def introduce(self) -> Person:
        """Store the caller's current name for the log, and return their record."""
        if self.person is None or self.person.name != self.caller.name:
            active = self.person.active if self.person else None
            self.save_person(Person(self.caller.user_id, self.caller.name, active))
        assert self.person
        return self.person

    def save_person(self, person: Person) -> None:
        tables.PEOPLE.save(self, person)
        if person.user_id == self.caller.user_id:
            self.person = person

    def save_table(self, **fields: Any) -> None:
        self.table = replace(self.table, **fields)
        tables.save(self.db, self.table)
        self.board_outdated = True

    @contextmanager
    def trial(self) -> Iterator["Transaction"]:
        """Yield a transaction to try something in. Everything done in it is taken back."""
        with store.trial(self.db):
            yield Transaction(self.db, self.caller, self.table, self.roll_die, self.quota)


def find_table(db: Connection, place: Place) -> Table:
    """Return the table that a place plays at, or an empty one. Nothing is stored."""
    table = tables.at_place(db, place.channel_id)
    if table is None and place.parent_id:
        table = tables.at_place(db, place.parent_id)
    return table or Table()


def settle_table(db: Connection, place: Place) -> Table:
    """Return the table that a place plays at, making one if needed. Only a link changes it afterwards."""
    if table := tables.at_place(db, place.channel_id):
        return table
    table = settle_table(db, Place(place.parent_id)) if place.parent_id else tables.create(db)
    tables.set_place(db, place.channel_id, table.id, own_table_id=None if place.parent_id else table.id)
    return table


def table_of_card(db: Connection, caller: Caller, table_id: int) -> tuple[Caller, Table]:
    """Return the table that posted a button, and the caller there. The channel may have moved since."""
    here = find_table(db, caller.place)
    if here.id == table_id:
        return caller, here
    table = tables.get(db, table_id)
    # The first release counted its ids, so after a restore one may have gone to a stranger's table.
    ours = (
        table_id >= tables.RANDOM_IDS_FROM
        or tables.own_table_id(db, caller.place.channel_id) == table_id
        or tables.PEOPLE.get(Scope(db, table_id), caller.user_id)
    )
    if table is None or not ours:
        raise Refusal(_("This card belongs to a table that has since been wiped."))
    return dataclasses.replace(caller, manages=False), table


def as_nobody(db: Connection, table_id: int) -> Transaction | None:
    """Return a transaction with no caller, for redrawing a table's messages. A wiped table gives None."""
    table = tables.get(db, table_id)
    return Transaction(db, Caller(0, "", Place(0)), table, roll_die) if table else None
