"""An entry of the log, the event that it holds, and a reader's view of some entries."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self

from typing_extensions import TypeVar

from bot import text
from bot.core.records import Audience, Change, Character, Count, Id, Record, TableRules, Time
from bot.core.store import Scope
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from mechanics.ap import Pool
from mechanics.errors import Refusal
from mechanics.messages import ENGLISH, Language, Text

K = TypeVar("K")


class InTheWay(Refusal):
    """A refusal to undo or restore an entry, with the later entries that are the cause."""

    def __init__(self, sentence: Text, entries: Iterable[Entry] = ()) -> None:
        super().__init__(sentence)
        self.entries = list(entries)


@dataclass(frozen=True, slots=True)
class Forgotten:
    """Somebody who has asked to be erased, and their characters at one table."""

    scope: Scope
    user_id: int
    characters: frozenset[int]

    def owns(self, entry: Entry) -> bool:
        return entry.user_id == self.user_id or entry.character in self.characters


class Event(Record, frozen=True, tag_field="kind"):
    """What happened in an entry. The core reverses, hides and erases its changes to characters.

    Every kind writes the four abstract methods. The rest have defaults that suit most kinds.
    """

    undo_is_for_gms: ClassVar[bool] = False
    undo_asks_first: ClassVar[bool] = False  # A bare /undo asks, if there has been other play since.
    reverses_sheets: ClassVar[bool] = True
    edits_sheets: ClassVar[bool] = False  # The answer about an NPC then goes to the GM alone.
    names_characters: ClassVar[bool] = False  # Its new characters are not named after their player.
    starts_turn: ClassVar[bool] = False
    replayed_for_all: ClassVar[bool] = False  # It may matter to a pool that it did not change.
    refills: ClassVar[bool] = False  # A late blow also lands on the pool as it was before this.
    lands_late: ClassVar[bool] = False  # It may be a late blow: see `late_blow`.

    @abstractmethod
    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        """Take back what the event did to anything but characters. With `redo`, do it again.

        Return a line for the undo's card, or None. Raise InTheWay if later play prevents it.
        """

    @abstractmethod
    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        """Return as much of the event as a player may know, or None if they may not know of it at all.

        Fields that are not declared visible are blanked afterwards.
        """

    @abstractmethod
    def erased(self, person: Forgotten, entry: Entry) -> Self:
        """Return the event without anything that the person typed or was called."""

    @abstractmethod
    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        """Return the event's line in the log."""

    def details(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        """Return the small print under the event's line in the log."""
        return ""

    def milestone(self, view: EntryView, entry: Entry) -> Text:
        """Return what the table should hear of at once, even if the card that shows it is out of sight."""
        return ""

    def withheld(self, entry: Entry, in_its_thread: bool) -> Event | None:
        """Return what stands in for the event outside its audience, if that is more than "a secret entry"."""
        return None

    def is_automatic(self, entry: Entry) -> bool:
        """Return whether the event followed from a rule, so that a bare `/undo` passes over it."""
        return False

    def children_reversed(self, tx: Transaction, entry: Entry) -> None:
        """Bring the entry up to date after children of it were undone or restored, or raise InTheWay."""

    def moved(self, pool: Pool | None, change: Change, rules: TableRules) -> Pool | None:
        """Return the pool after this event in a replay, or None if the event could not have happened."""
        raise NotImplementedError(f"{self.kind} moves a pool without saying how")

    def late_blow(self, entry: Entry) -> tuple[int, int] | None:
        """Return the damage that the event deals, and the number of the entry at which it fell due."""
        return None

    def fault(self, entry: Entry) -> Text:
        """Return a sentence that says why play could never have made an imported event, if so."""
        return ""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def named(self) -> tuple[int, ...]:
        """The characters that it names, besides the entry's own and those that it changed."""
        return ()

    @property
    def waits(self) -> str | None:
        """The id of the `Wait` that somebody has yet to answer."""
        return None

    @property
    def undo_needs_approval(self) -> bool:
        """Whether a player's undo waits for a GM's press."""
        return False

    @property
    def listed(self) -> bool:
        """Whether `/log` and a bare `/undo` count it as something done."""
        return True

    @property
    def has_live_card(self) -> bool:
        """Whether its card is remembered, to be linked to and edited when the entry changes."""
        return False

    @property
    def refills_everyone(self) -> bool:
        return False

    @property
    def touches_every_pool(self) -> bool:
        """Whether undoing it can change pools that it did not change itself."""
        return self.refills_everyone


class Plain(Event, frozen=True):
    """A kind of event that only changes characters, and holds nothing that a person typed."""

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        return None

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self if entry.changes else None

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return self


# The log is decoded with the union of every feature's events as this parameter.
_E = TypeVar("_E", bound=Event, default=Event, covariant=True)


class Entry(Record, Generic[_E], frozen=True):
    number: Count
    at: Time
    event: _E
    user_id: Id | None = None  # This is the entry's author, or None once they are forgotten.
    pressed_by: Id | None = None  # the person who set it off, if that was not its author
    character: Count | None = None  # the character who acted
    parent: Count | None = None  # The parent's card shows this entry, and its undo takes this one too.
    continues: bool = False  # The same command or press made the entry before.
    audience: Audience = Audience()
    undone_by: Count | None = None
    changes: tuple[Change, ...] = ()

    @property
    def ref(self) -> EntryRef:
        return EntryRef(self.number, self.at)

    @property
    def involved(self) -> list[int]:
        own = [] if self.character is None else [self.character]
        return [*own, *self.event.named, *(change.character for change in self.changes)]


@dataclass(frozen=True, slots=True)
class EntryRef:
    """A button's name for an entry. The time tells apart two with one number, after a restored backup."""

    number: int
    at: int


@dataclass(frozen=True, slots=True)
class Offer:
    """A button on the answer to a change. It runs the `OfferAction` with this verb on the change's entry."""

    label: Text
    verb: str


@dataclass(frozen=True, slots=True)
class EntryView:
    """Some entries and the names in them, holding only what their reader may see."""

    table_id: int
    era: int
    entries: Sequence[Entry]
    cast: Mapping[int, Character]
    people: Mapping[int | None, Text]
    private: bool = False  # The card is for the caller alone.
    facts: Any = None  # A card may need more than the log: see `views.card_facts`.
    rules: TableRules = field(default_factory=TableRules)
    note: Text = ""
    language: Language = ENGLISH  # It is set once the card is drawn, for a card that must measure itself.
    older: int = 0  # the last entry from before the command or press that is being answered
    reader: int = 0  # the id of the person who is being answered
    reader_is_gm: bool = False
    offers: Sequence[Offer] = ()

    @property
    def entry(self) -> Entry:
        return self.entries[0]

    def standing(self, kind: type[K]) -> list[tuple[Entry, K]]:
        """Return the entries of one kind that are not undone, each with its event."""
        return [(e, e.event) for e in self.entries if isinstance(e.event, kind) and not e.undone_by]

    def waiting(self, entry: Entry) -> bool:
        return bool(entry.event.waits) and not entry.undone_by and entry.number > self.era

    def is_readers(self, who: Character) -> bool:
        """Return whether the reader plays this character, and so needs no ping for them."""
        return self.reader_is_gm if who.npc else who.owner_id == self.reader

    def name(self, character: int) -> str:
        return text.safe(self.cast[character].name)

    def who(self, entry: Entry) -> Text:
        if entry.character is None:
            return text.safe(self.people[entry.user_id])
        return self.name(entry.character)

    def words(self, entry: Entry, in_full: bool = False) -> Text:
        return entry.event.words(self, entry, in_full)
