"""An entry of the log: an envelope round one event."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta

from bot import text
from bot.model.events import AnyEvent
from bot.model.records import (
    Change,
    Character,
    Clock,
    Count,
    Gm,
    Id,
    Person,
    Record,
    Rules,
    SavedRoll,
    Session,
    Time,
)
from mechanics.combat import Defence
from mechanics.game import Outcome

E = TypeVar("E")
Readers = Literal["table", "author", "gms"]


class Audience(Record, frozen=True):
    """Who may read an entry. GMs always may; `bot.play.visibility` alone applies this."""

    readers: Readers = "table"
    thread_id: Id | None = None  # the private thread that it was made in

    @property
    def secret(self) -> bool:
        return self.readers != "table"

    @property
    def blind(self) -> bool:
        return self.readers == "gms"


class Entry(Record, frozen=True):
    number: Count
    at: Time
    event: AnyEvent
    user_id: Id | None = None  # whose it is; None once forgotten
    pressed_by: Id | None = None  # who set it off, if that was somebody else
    character: Count | None = None  # as whom
    parent: Count | None = None  # the entry whose card shows this one, and whose undo takes this one too
    continues: bool = False  # made by the same command or press as the entry before
    audience: Audience = Audience()
    undone_by: Count | None = None
    changes: tuple[Change, ...] = ()

    @property
    def ref(self) -> "EntryRef":
        return EntryRef(self.number, self.at)

    @property
    def involved(self) -> list[int]:
        own = [] if self.character is None else [self.character]
        return [*own, *self.event.named, *(change.character for change in self.changes)]


@dataclass(frozen=True, slots=True)
class EntryRef:
    """How a button names an entry. The time tells it from one with that number after a restored backup."""

    number: int
    at: int


@dataclass(frozen=True, slots=True)
class EntryView:
    """Some entries and the names in them, holding only what their reader may see."""

    table_id: int
    era: int
    entries: Sequence[Entry]
    cast: Mapping[int, Character]
    people: Mapping[int | None, str]
    private: bool = False  # for the caller alone
    outcomes: Mapping[int, Outcome[Any]] = field(default_factory=dict)  # each roll's working, on a card
    defences: Sequence[Defence] = ()  # the choices that an attack waits for
    due: Collection[int] = ()  # the rolls whose damage or healing Apply would land now
    rules: Rules = field(default_factory=Rules)
    note: str = ""
    older: int = 0  # the last entry from before the command or press that is being answered
    reader: int = 0  # who gave it
    reader_is_gm: bool = False

    @property
    def entry(self) -> Entry:
        return self.entries[0]

    def standing(self, kind: type[E]) -> list[tuple[Entry, E]]:
        """The entries of one kind that are not undone."""
        return [(e, e.event) for e in self.entries if isinstance(e.event, kind) and not e.undone_by]

    def waiting(self, entry: Entry) -> bool:
        return bool(entry.event.waits) and not entry.undone_by and entry.number > self.era

    def is_readers(self, who: Character) -> bool:
        """Whether the person being answered plays them, and so need not be called for them."""
        return self.reader_is_gm if who.npc else who.owner_id == self.reader

    def name(self, character: int) -> str:
        return text.safe(self.cast[character].name)

    def who(self, entry: Entry) -> str:
        return (
            text.safe(self.people[entry.user_id]) if entry.character is None else self.name(entry.character)
        )

    def words(self, entry: Entry, in_full: bool = False) -> str:
        return entry.event.words(self, entry, in_full)


class Archive(Record, frozen=True, omit_defaults=False):
    """Everything at one table."""

    rules: Rules
    turn: Count
    gms: Annotated[list[Gm], Meta(max_length=1000)]  # an import adds the GMs of the table that it fills
    people: list[Person]
    characters: list[Character]
    clocks: list[Clock]
    sessions: list[Session]
    saved_rolls: list[SavedRoll]
    entries: list[Entry]
