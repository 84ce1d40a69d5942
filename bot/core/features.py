"""How a feature tells the core what it adds. `bot/features/__init__.py` lists the features."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from msgspec import structs

from bot.core import tables
from bot.core.entry import Entry, EntryView, Event, Offer, Plain
from bot.core.records import Character, Record, TableRules
from bot.core.store import R, Store
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer, classes_in, secret_fields
from mechanics.messages import Text

Lines = Iterable[Text]


class Wait(ABC):
    """A kind of question that play waits for. An event asks it by giving its id as `waits`."""

    id: ClassVar[str]
    rank: ClassVar[int]  # The lowest is listed first.
    # This column holds the character who must answer. It is None if only `owners` can tell.
    about: ClassVar[Literal["target", "character"] | None] = None
    asked_by_parent: ClassVar[bool] = True  # Those of one parent's children that wait are one question.
    # This SQL condition on the entry `asking` keeps answered questions from being loaded.
    unanswered: ClassVar[str] = "TRUE"
    holds_up_others: ClassVar[bool] = True

    def live(self, tx: Transaction, asking: list[Entry]) -> list[Entry]:
        """Return those of one card's entries that can still be answered."""
        return asking

    @abstractmethod
    def owners(self, tx: Transaction, entry: Entry) -> Iterable[int | None]:
        """Return the ids of the people who must answer, with None for a GM."""

    @abstractmethod
    def words(self, tx: Transaction, view: EntryView) -> Text:
        """Return the question, without saying who must answer it."""


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that the caller is told in private, after the answer to whatever they did."""

    text: Text
    note_told: Callable[[Transaction], None]


@dataclass(frozen=True, slots=True)
class Archive:
    """Everything at one table, as an export holds it."""

    rules: TableRules
    turn: int
    records: Mapping[str, list[Any]]  # by the name of each exported store
    entries: Sequence[Entry] = ()
    era: int = 0

    def __getitem__(self, store: Store[R]) -> list[R]:
        return self.records[store.name]


def _no_lines(*_: object) -> Lines:
    return ()


def _no_offers(*_: object) -> Iterable[Offer]:
    return ()


def _nothing(*_: object) -> None:
    pass


@dataclass(frozen=True, kw_only=True)
class Feature:
    """What a feature adds. Its events and stores each state their own part in undo, export and erasure."""

    events: Sequence[type[Event]] = ()
    stores: Sequence[Store[Any]] = ()
    waits: Sequence[Wait] = ()

    # These give its lines on cards that other features draw.
    board: Callable[[Viewer], Lines] = _no_lines
    panel: Callable[[Viewer], Lines] = _no_lines
    sheet: Callable[[Viewer, Character], Lines] = _no_lines  # It is asked only if the viewer sees the sheet.
    recap: Callable[[Viewer, int, int], Lines] = _no_lines  # It takes the session's first and last entry.
    roll: Callable[[EntryView], Lines] = _no_lines  # It says what came of the rolls on a card.
    transcript: Callable[[Archive], Lines] = _no_lines
    help: Mapping[str, Text] = field(default_factory=dict)  # by topic

    offers: Callable[[Viewer, Entry], Iterable[Offer]] = _no_offers  # It follows up any change made by hand.
    # It gives what the table should hear after any change: lines, or what `entry_cards.news_card` draws.
    news: Callable[[Transaction], Iterable[object]] = _no_lines
    notice: Callable[[Transaction], Notice | None] = _nothing
    switched: Callable[[Transaction, int], None] = _nothing  # It is told who has picked an active character.
    faults: Callable[[Archive], Lines] = _no_lines  # It says what is wrong with its part of an import.

    def __post_init__(self) -> None:
        for kind in self.events:
            _check_duties(kind)


INSTALLED: list[Feature] = []  # Importing `bot.features` fills it.


def stores() -> list[Store[Any]]:
    """Return every store, each after those that its records may refer to."""
    return [*tables.STORES, *(store for feature in INSTALLED for store in feature.stores)]


def exported() -> list[Store[Any]]:
    return [store for store in stores() if store.exported]


def events() -> list[type[Event]]:
    return [kind for feature in INSTALLED for kind in feature.events]


def waits() -> list[Wait]:
    """Return every kind of question, the most pressing first."""
    return sorted((wait for feature in INSTALLED for wait in feature.waits), key=lambda wait: wait.rank)


def _check_duties(kind: type[Event]) -> None:
    for name in vars(Event):
        if getattr(getattr(kind, name), "__isabstractmethod__", False):
            raise TypeError(f"{kind.__name__} must have a method called {name}")
    if kind.erased is Plain.erased and _holds_text(kind):
        raise TypeError(f"{kind.__name__} holds text, so it must say how that is erased")
    secret_fields(kind, with_sheet=False)  # This raises if a secret field has no default.


def _holds_text(record: type[Record]) -> bool:
    parts = (part for each in structs.fields(record) for part in classes_in(each.type))
    return any(part is str or (issubclass(part, Record) and _holds_text(part)) for part in parts)
