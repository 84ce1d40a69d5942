"""Conditions beginning, counting down and ending, as the log holds them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Self

from msgspec.structs import replace

from bot import text
from bot.core import wording
from bot.core.entry import Entry, EntryView, Event, Forgotten, InTheWay
from bot.core.records import Character, Public
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from bot.features.conditions import holding
from bot.features.conditions.holding import CONDITIONS, Condition
from mechanics import limits
from mechanics.messages import Text, _


class ConditionEvent(Event, frozen=True):
    conditions: Public[list[Condition]]  # Each is as the event left it. Erasure takes a person's out.

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(each.character for each in self.conditions))

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        known = [each for each in self.conditions if not viewer.hides(each.character, entry.number)]
        return replace(self, conditions=seen) if (seen := holding.visible(viewer, known)) else None

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return replace(self, conditions=[c for c in self.conditions if c.character not in person.characters])

    def is_automatic(self, entry: Entry) -> bool:
        return entry.parent is not None

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        return wording.some(self.lines(view), in_full, text.SEMICOLON) or _("A condition, since erased")

    def lines(self, view: EntryView) -> list[Text]:
        return by_character(self.conditions, view.cast.__getitem__)

    def _stored(self, tx: Transaction) -> list[Condition]:
        return holding.stored(tx, [each.number for each in self.conditions], self.named)


class ConditionAdded(ConditionEvent, frozen=True, tag="condition_add"):
    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        before = holding.held(tx, self.named)
        for each in self._stored(tx):
            CONDITIONS.save(tx, replace(each, undone=not redo))
        back = [each for each in holding.held(tx, self.named) if each not in before]
        told = _held_again(tx, back)
        return None if redo else told


class ConditionEnded(ConditionEvent, frozen=True, tag="condition_end"):
    """Conditions that were taken off by hand, or that ended with the entry that is its parent."""

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        return reverse_ending(tx, entry, self._stored(tx), redo)

    def lines(self, view: EntryView) -> list[Text]:
        return _ended(view, self.conditions)


class TurnCounted(ConditionEvent, frozen=True, tag="condition_turn"):
    """The new turn that is its parent, counted against each condition that lasts a number of turns."""

    undo_is_for_gms = True

    @property
    def run_out(self) -> list[Condition]:
        return [each for each in self.conditions if not each.left]

    @property
    def listed(self) -> bool:
        return bool(self.run_out)

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        counted = count_turn(tx, self._stored(tx), 1 if redo else -1)
        return reverse_ending(tx, entry, [each for each in counted if not each.left], redo)

    def lines(self, view: EntryView) -> list[Text]:
        return _ended(view, self.run_out) or super().lines(view)


def count_turn(tx: Transaction, timed: Iterable[Condition], step: int) -> list[Condition]:
    counted = [replace(each, passed=max(0, min(each.passed + step, each.turns))) for each in timed]
    for each in counted:
        CONDITIONS.save(tx, each)
    return counted


def reverse_ending(tx: Transaction, entry: Entry, ending: Sequence[Condition], redo: bool) -> Text | None:
    """Give back what an entry ended, and return a line about it. With `redo`, end `ending` again."""
    if redo:
        holding.end(tx, ending, entry.number)
        return None
    return _held_again(tx, holding.give_back(tx, entry.number))


def by_character(found: Iterable[Condition], character: Callable[[int], Character]) -> list[Text]:
    """Return a line for each character's conditions. Those whose conditions are alike share one."""
    own, alike = defaultdict[int, list[Condition]](list), defaultdict[Text, list[str]](list)
    for each in found:
        own[each.character].append(each)
    for number in sorted(own):
        alike[holding.listed(own[number])].append(character(number).name)
    return [text.captioned(text.several(cast), words) for words, cast in alike.items()]


def _ended(view: EntryView, ended: Iterable[Condition]) -> list[Text]:
    holders = defaultdict[str, list[str]](list)
    for each in sorted(ended, key=lambda each: each.character):
        holders[each.title].append(view.cast[each.character].name)
    return [
        _("**{condition}** ends for {names}", condition=text.safe(title), names=text.several(cast))
        for title, cast in holders.items()
    ]


def _held_again(tx: Transaction, back: Sequence[Condition]) -> Text:
    _require_room(tx, back)
    public = Viewer(tx, public=True)
    seen = holding.visible(public, (each for each in back if public.sees(tx.character(each.character))))
    return text.lines(*(text.dotted(line, _("held again")) for line in by_character(seen, tx.character)))


def _require_room(tx: Transaction, back: Sequence[Condition]) -> None:
    """Refuse to bring back too many. Hidden ones are counted apart, or a refusal would give them away."""
    held = holding.held(tx, {each.character for each in back})
    if max(Counter((each.character, each.hidden) for each in held).values(), default=0) > limits.CONDITIONS:
        raise InTheWay(
            _("A character can have {limit} conditions at most: remove one first.", limit=limits.CONDITIONS)
        )
