"""What the table needs from any game, so that logging, undo, secrets and buttons serve them all."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, TypeVar

from mechanics import limits
from mechanics.ap import Pool, Rules
from mechanics.attributes import Sum, Term, read_sum
from mechanics.combat import Defence
from mechanics.dice import RollDie
from mechanics.luck import Tally
from mechanics.messages import Text

Options = TypeVar("Options")
Working = TypeVar("Working")
Faces = Sequence[tuple[int, int]]  # Each is (sides, face), in the order drawn.


@dataclass(frozen=True, slots=True)
class Sheet:
    """The roller's attributes. A game that reads them through `sum` never gives away an NPC's."""

    values: Mapping[str, int] | None  # With None, nobody is rolling yet, so any attribute may exist.
    named: bool = True

    def sum(self, text: str) -> Sum:
        """Read `3`, `Daring` or `Daring+1`."""
        if self.values is None and not re.fullmatch(r"[\d\s.,+-]+", text):
            read_sum(re.sub(r"(?:\[[^\]]*\]|[^+-])+", "1", text), {})
            return Sum((Term(1, limits.ART),))
        total = read_sum(text, self.values or {})
        return total if self.named else Sum(tuple(replace(term, attribute=None) for term in total.terms))


@dataclass(frozen=True, slots=True)
class Outcome(Generic[Working]):
    working: Working  # The game draws its card from this record of its own.
    result: str  # The recap counts this id. It is empty where a roll only has a total.
    numbers: Mapping[str, int]  # The log shows these. They are by id, such as {"Total": 9}.
    attributes: Mapping[str, int] = field(default_factory=dict)  # The roll looked these up.
    cost: int = 0  # The cost is in AP.
    damage: int = 0
    offers: tuple[str, ...] = ()  # The roller may now take the follow-ups with these ids.
    comment: str = ""  # This label came with the inputs.


@dataclass(frozen=True, slots=True)
class FollowUp:
    """Something that the roller may do to a roll, by a button on its card."""

    label: Text
    awaited: bool = False  # Play waits until this, or another on offer, is taken.
    pays_cost: bool = False  # Paying a cost ticks the clocks that are marked on_cost.


class Game(ABC, Generic[Options, Working]):
    """The rules of one game. Its ids and the fields of `options` are stored, so they never change."""

    id: ClassVar[str]  # The id is also the first word of the game's short form.
    options: type[Options]  # This dataclass holds what a roll is asked for with.
    spends_ap: ClassVar[bool] = False
    takes_target: ClassVar[bool] = False
    die_effort: ClassVar[int] = 1  # Each of its dice counts this much toward limits.EFFORT.
    follow_ups: ClassVar[Mapping[str, FollowUp]] = {}
    wording: ClassVar[Mapping[str, Text]] = {}  # A result or a number that is not here is shown as its id.

    @abstractmethod
    def roll(self, options: Options, sheet: Sheet, roll_die: RollDie) -> Outcome[Working]:
        """Roll from the arguments alone, because a card is redrawn by replaying the stored faces."""

    @abstractmethod
    def read(self, text: str) -> Options:
        """Read a short form, from after the game's id."""

    @abstractmethod
    def write(self, options: Options) -> str:
        """Return the whole line that asks for this roll in `/roll`."""

    def follow_up(self, outcome: Outcome[Working], follow_up: str, roll_die: RollDie) -> Outcome[Working]:
        """Return the roll as it stands after one of its offers. This may throw more dice, and add damage."""
        return replace(outcome, result=follow_up, offers=())

    def check(self, options: Options, sheet: Sheet) -> None:
        """Refuse what cannot be rolled."""
        self.roll(options, sheet, lambda sides: 1 + sides // 2)

    def dice_line(self, faces: Faces) -> str:
        """Return the dice as a line of the log shows them."""
        return " ".join(str(face) for _, face in faces)

    def luck_of(self, faces: Faces, numbers: Mapping[str, int]) -> Hashable:
        """Return what `tallies` needs to know of one roll."""
        return None

    def tallies(self, rolls: Counter[Any]) -> list[Tally]:
        """Return the game's own part of `/luck`. Faces are tallied for every game."""
        return []


class Evadable(Game[Options, Working]):
    """A game whose target may change the dice before they are rolled."""

    takes_target = True

    @abstractmethod
    def evaded(self, options: Options, evade: int) -> Options: ...

    @abstractmethod
    def defences(self, options: Options, sheet: Sheet, rules: Rules, defender: Pool | None) -> list[Defence]:
        """Return a defence for each Evade that the defender may choose, from 0 up."""


AnyGame = Game[Any, Any]
