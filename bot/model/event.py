"""What every kind of entry must say about itself."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Literal, Self

from bot.model.records import Change, Record, Rules
from mechanics.ap import Pool
from mechanics.errors import Refusal

if TYPE_CHECKING:
    from bot.model.entry import Entry, EntryView
    from bot.play.transaction import Transaction
    from bot.play.visibility import Viewer

Wait = Literal["evade", "oppose", "damage", "undo", "call", "choice"]


class InTheWay(Refusal):
    """Why an entry cannot be undone or restored, and the later entries that are the cause."""

    def __init__(self, sentence: str, entries: Iterable[Entry] = ()) -> None:
        super().__init__(sentence)
        self.entries = list(entries)


@dataclass(frozen=True, slots=True)
class Forgotten:
    """Somebody who has asked to be erased, and their characters at one table."""

    user_id: int
    characters: frozenset[int]
    copies: set[int] = field(default_factory=set)  # other people's entries that repeat their words

    def owns(self, entry: Entry) -> bool:
        return (
            entry.user_id == self.user_id or entry.character in self.characters or entry.number in self.copies
        )


class Event(Record, frozen=True, tag_field="kind"):
    """What happened in an entry. Its changes to characters are reversed, hidden and erased for every kind."""

    undo_is_for_gms: ClassVar[bool] = False
    undo_asks_first: ClassVar[bool] = False  # when a bare /undo reaches it after other play
    reverses_sheets: ClassVar[bool] = True

    @abstractmethod
    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> str | None:
        """Take back, or with `redo` do again, what it did to anything but characters.

        May return a line for the undo's card. Raises InTheWay.
        """

    @abstractmethod
    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        """As much as the viewer may know, or None if for them it never happened."""

    @abstractmethod
    def erased(self, person: Forgotten, entry: Entry) -> Self:
        """Without anything that the person typed or was called."""

    @abstractmethod
    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        """One line for the log."""

    def children_reversed(self, tx: Transaction, entry: Entry) -> None:
        """Bring the entry up to date after some of its children were undone or restored. Raises InTheWay."""

    def moved(self, pool: Pool | None, change: Change, rules: Rules) -> Pool | None:
        """The pool after this event, when the log is replayed; None if the event could not have happened."""
        raise NotImplementedError(f"{self.kind} moves a pool without saying how")

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def named(self) -> tuple[int, ...]:
        """The characters that it names, besides the entry's own and those that it changed."""
        return ()

    @property
    def waits(self) -> Wait | None:
        """What somebody has yet to answer."""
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
    def refills_everyone(self) -> bool:
        return False

    @property
    def touches_every_pool(self) -> bool:
        """Whether undoing it can change pools that it did not change itself."""
        return self.refills_everyone


class Plain(Event, frozen=True):
    """For a kind that only changes characters, and holds nothing private of its own."""

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> str | None:
        return None

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self if entry.changes else None

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return self
