"""Rolls of any game, and what follows one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Self

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.model import wording
from bot.model.event import Event, Forgotten, InTheWay, Plain, Wait
from bot.model.records import (
    Amount,
    Attributes,
    Change,
    Count,
    Effect,
    Label,
    Name,
    Reason,
    Record,
    Rules,
    Words,
)
from mechanics import limits, notation, ordinary
from mechanics.ap import Pool

if TYPE_CHECKING:
    from bot.model.entry import Entry, EntryView
    from bot.play.transaction import Transaction
    from bot.play.visibility import Viewer

from mechanics.game import AnyGame
from mechanics.games import GAMES

Face = Annotated[int, Meta(ge=1, le=limits.SIDES)]
Faces = Annotated[list[tuple[Face, Face]], Meta(max_length=limits.DICE)]  # (sides, face), as drawn
Number = Annotated[int, Meta(ge=-(2**53), le=2**53)]
Inputs = Annotated[dict[Name, Label | bool | Number | None], Meta(max_length=25)]

_LONGEST_PART = 60  # of a label, an expression or the dice, in a line


class Result(Record, frozen=True):
    """How a roll stands. A follow-up replaces it."""

    faces: Faces
    id: Words
    numbers: Annotated[dict[Name, Number], Meta(max_length=50)]
    damage: Amount = 0
    offers: Annotated[list[Name], Meta(max_length=10)] = []  # follow-ups that may still be taken
    taken: Annotated[list[Name], Meta(max_length=50)] = []


class Rolling(Event, frozen=True):
    """What is to be rolled, as it was asked for."""

    game: Name
    inputs: Inputs  # the game's options; empty once erased
    label: Label = ""
    target: Count | None = None
    effect: Effect = "damage"
    typed_evade: Count | None = None
    again_of: Count | None = None
    repeated: bool = False  # Roll again has been used

    reverses_sheets = False  # an NPC that has been seen in action stays seen

    @property
    def named(self) -> tuple[int, ...]:
        return () if self.target is None else (self.target,)

    @property
    def arrow(self) -> str:
        """What stands between the roller's name and the target's."""
        return "heals" if self.effect == "heal" else "→"

    def asked(self) -> tuple[AnyGame, Any] | None:
        """The game and its options; None if erased, or imported from a Clatter with other games."""
        try:
            return (game := GAMES[self.game]), msgspec.convert(self.inputs, game.options)
        except (KeyError, msgspec.ValidationError):
            return None

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> str | None:
        return None

    def children_reversed(self, tx: Transaction, entry: Entry) -> None:
        rolled = [child for child in tx.children(entry) if isinstance(child.event, Roll)]
        if len({child.character or child.user_id or -child.number for child in rolled}) < len(rolled):
            raise InTheWay("That has been rolled anew since.", rolled[-1:])


class SecretChoice(Record, frozen=True):
    """A follow-up taken on a secret roll. It has no entry, so the roll holds what `/undo` needs."""

    after: Count  # the table's last entry at the time
    revision: Count  # and its revision, which orders the choices between two entries
    before: Result


class Roll(Rolling, frozen=True, tag="roll", kw_only=True):
    result: Result
    attributes: Attributes = {}  # as they were looked up
    by_npc: bool = False
    cost: Amount = 0
    # What has since become of it.
    due: bool = False  # its damage waits for a press
    dealt: Amount = 0
    secret_choice: SecretChoice | None = None

    @property
    def damage(self) -> int:
        """Or healing, by its effect."""
        return 0 if self.target is None or self.effect == "none" else self.result.damage

    @property
    def waits(self) -> Wait | None:
        if self.due:
            return "damage"
        known = GAMES[self.game].follow_ups if self.game in GAMES else {}
        return (
            "choice" if any(known[offer].awaited for offer in self.result.offers if offer in known) else None
        )

    @property
    def undo_needs_approval(self) -> bool:
        return True

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        roll = self
        if self.target is not None and viewer.hides(self.target, entry):
            roll = replace(roll, target=None, due=False)
        if self.by_npc and self.attributes and not viewer.is_gm:
            roll = replace(roll, inputs={}, attributes={})
        return roll

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return replace(self, label="", inputs={}, attributes={}) if person.owns(entry) else self

    def moved(self, pool: Pool | None, change: Change, rules: Rules) -> Pool | None:
        if change.reason is Reason.EVADE:
            return pool.paid(-change.ap_delta) if pool and pool.ap >= -change.ap_delta else None
        return pool.charged(self.cost, rules) if pool and pool.ap else None

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        who = view.who(entry) + ("" if self.target is None else f" {self.arrow} {view.name(self.target)}")
        formulas = (each for each in self.inputs.values() if isinstance(each, str) and not each.isdecimal())
        typed = [self.label, *(notation.split_comment(each, self.attributes)[0].strip() for each in formulas)]
        return text.dotted(
            who,
            *(text.safe(part if in_full else text.clipped(part, _LONGEST_PART)) for part in typed),
            self.summary(),
            in_full and self.details(view, entry, in_full),
        )

    @property
    def has_cost(self) -> bool:
        """Whether a cost is, or was, on offer."""
        known = GAMES.get(self.game, ordinary.GAME).follow_ups.values()
        return bool(self.result.offers or self.result.taken) and any(offer.pays_cost for offer in known)

    @property
    def cost_paid(self) -> bool:
        known = GAMES.get(self.game, ordinary.GAME).follow_ups
        return any(known[taken].pays_cost for taken in self.result.taken if taken in known)

    def worded(self, id: str) -> str:
        return text.safe(str(GAMES[self.game].wording.get(id, id)) if self.game in GAMES else id)

    def summary(self) -> str:
        series: dict[str, list[str]] = {}  # "Total 1" and "Total 2" are one series
        for name, value in self.result.numbers.items():
            series.setdefault(name.rstrip(" 0123456789"), []).append(text.number(value))
        numbers = [f"{self.worded(name)} {', '.join(values)}" for name, values in series.items()]
        return text.dotted(self.worded(self.result.id), *numbers)

    def details(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        """The dice, the AP, and what still waits."""
        dice = GAMES.get(self.game, ordinary.GAME).dice_line(self.result.faces)
        return text.dotted(
            dice and f"dice {dice if in_full else text.clipped(dice, _LONGEST_PART)}",
            *_charges(view, entry),
            self.due and view.waiting(entry) and "not yet applied",
            "blind"
            if entry.audience.blind
            else "secret"
            if entry.audience.secret
            else entry.audience.thread_id and "private thread",
        )


class FollowUp(Event, frozen=True, tag="follow_up"):
    """A choice or a reroll, on the roll that is its parent."""

    game: Name
    before: Result
    after: Result

    @property
    def undo_needs_approval(self) -> bool:
        return self.before.faces != self.after.faces

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> str | None:
        parent = tx.entry(entry.parent or 0)
        old, new = (self.before, self.after) if redo else (self.after, self.before)
        if not isinstance(roll := parent.event, Roll) or roll.result != old or roll.dealt > new.damage:
            later = [other for other in tx.children(parent) if other.number > entry.number]
            raise InTheWay("That roll has gone on since.", later)
        due = roll.due and new.damage > roll.dealt
        tx.amend(parent, event=replace(roll, result=new, due=due))
        return None if redo or parent.undone_by else f"The roll, #{parent.number}, stands."

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return self

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        taken = "".join(self.after.taken[-1:])
        known = GAMES[self.game].follow_ups.get(taken) if self.game in GAMES else None
        return f"{view.who(entry)} · {text.safe(str(known.label) if known else taken)} · on #{entry.parent}"


class Withheld(Plain, frozen=True, tag="withheld"):
    """What a reader gets in place of an event that they may not read. It is never stored."""

    was_roll: bool
    was_listed: bool
    label: str = ""  # a blind roll's

    @property
    def listed(self) -> bool:
        return self.was_listed

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        roll = "a blind roll" if entry.audience.blind else "a secret roll"
        return text.dotted(
            view.who(entry),
            text.safe(self.label),
            roll if self.was_roll else "a secret entry",
            *(_charges(view, entry) if self.was_roll else [_pools(view, entry)]),
        )


def _charges(view: EntryView, entry: Entry) -> list[str]:
    """What a roll cost each side."""
    return [
        wording.pool(change)
        if change.reason is Reason.COST
        else f"{view.name(change.character)} Evades, {wording.pool(change)}"
        for change in entry.changes
        if change.reason
    ]


def _pools(view: EntryView, entry: Entry) -> str:
    moved = [
        wording.pool(each) if entry.character else f"{view.name(each.character)}: {wording.pool(each)}"
        for each in entry.changes
        if each.ap_delta
    ]
    return wording.some(moved, in_full=False)
