"""What the table needs from any game, so that logging, undo, secrets and buttons serve them all."""

import copy
import re
from abc import ABC, abstractmethod
from collections import ChainMap, Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, Generic, Self, TypeVar

from mechanics import limits, names, variants
from mechanics.ap import Pool, Rules
from mechanics.attributes import Modifier, Sum, Term, read_sum
from mechanics.combat import Defence
from mechanics.dice import RollDie
from mechanics.errors import Refusal
from mechanics.luck import Tally
from mechanics.messages import Text
from mechanics.variants import STANDARD, Variant

Options = TypeVar("Options")
Working = TypeVar("Working")
Faces = Sequence[tuple[int, int]]  # Each is (sides, face), in the order drawn.


class Hindered(Refusal):
    """A refusal of a roll that the roller could make, but for their conditions."""


@dataclass(frozen=True, slots=True)
class Sheet:
    """What a roll may read. A game that reads it through `sum` never gives away an NPC's attributes."""

    values: Mapping[str, int] | None  # With None, nobody is rolling yet, so any attribute may exist.
    named: bool = True
    clocks: Mapping[str, int] = field(default_factory=dict)
    modifiers: Sequence[Modifier] = ()

    def sum(self, text: str) -> Sum:
        """Read `3`, `Daring` or `Daring-Danger`, and add the roller's conditions."""
        if self.values is None and not re.fullmatch(r"[\d\s.,+-]+", text):
            read_sum(re.sub(r"(?:\[[^\]]*\]|[^+-])+", "1", text), {})
            return Sum((Term(1, limits.ART),))
        typed = read_sum(text, self.readable(partial(read_sum, text)))
        general = [modifier.term() for modifier in self.modifiers if not modifier.attribute]
        return Sum((*(step for term in typed.terms for step in self.steps(term)), *general))

    def steps(self, term: Term) -> list[Term]:
        """Return a term as it may be shown, and then one for each condition on its attribute."""
        if term.attribute not in (self.values or ()):
            return [term]
        changes = (
            modifier.term(term.sign) for modifier in self.modifiers if modifier.changes(term.attribute)
        )
        return [term if self.named else replace(term, attribute=None), *changes]

    def readable(self, check: Callable[[Mapping[str, int]], object]) -> Mapping[str, int]:
        """Return the attributes, followed by the clocks if `check` refuses the attributes alone."""
        values = self.values or {}
        try:
            if self.clocks:
                check(values)
        except Refusal:
            clocks = {name: value for name, value in self.clocks.items() if not names.matches(name, values)}
            return ChainMap(dict(values), clocks)
        return values

    def as_read(self, game: "AnyGame", looked_up: Collection[str]) -> "Sheet":
        """Return only what a roll has used, which is all that replaying it takes."""
        own = self.values or {}
        values = {name: own[name] for name in looked_up if name in own}
        clocks = {name: self.clocks[name] for name in looked_up if name not in own}
        modifiers = [
            modifier
            for modifier in self.modifiers
            if (any(map(modifier.changes, values)) if modifier.attribute else game.reads_a_sum)
        ]
        return Sheet(values, self.named, clocks, modifiers)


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
    reads_a_sum: ClassVar[bool] = True  # It reads one `Sheet.sum`, which every condition may change.
    die_effort: ClassVar[int] = 1  # Each of its dice counts this much toward limits.EFFORT.
    follow_ups: ClassVar[Mapping[str, FollowUp]] = {}
    wording: ClassVar[Mapping[str, Text]] = {}  # A result or a number that is not here is shown as its id.
    variant_words: ClassVar[tuple[str, ...]] = ()  # These words of a variant bend this game.
    variant: Variant = STANDARD

    def under(self, variant: Variant) -> Self:
        """Return the game as a variant bends it."""
        if (own := variants.only(variant, self.variant_words)) == self.variant:
            return self
        bent = copy.copy(self)
        bent.variant = own
        return bent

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
