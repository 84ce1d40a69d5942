"""A roll of any game as the log holds it, and what may follow one."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.core import log, views, wording
from bot.core.entry import Entry, EntryRef, EntryView, Event, Forgotten, InTheWay, Plain
from bot.core.events import Withheld
from bot.core.features import Wait
from bot.core.records import (
    Amount,
    Attributes,
    Audience,
    Change,
    Count,
    Label,
    Name,
    Public,
    Reason,
    Record,
    TableRules,
    Words,
)
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from bot.features.conditions import holding
from bot.features.conditions.events import reverse_ending
from mechanics import limits, notation, ordinary
from mechanics.ap import Pool
from mechanics.attributes import Modifier
from mechanics.game import AnyGame, FollowUp, Outcome, Sheet
from mechanics.games import GAMES
from mechanics.messages import Text, _, applied, ngettext, signed
from mechanics.variants import STANDARD, Variant

Effect = Literal["damage", "heal", "none"]
Face = Annotated[int, Meta(ge=1, le=limits.SIDES)]
StoredFaces = Annotated[list[tuple[Face, Face]], Meta(max_length=limits.DICE)]  # Each is (sides, face).
Number = Annotated[int, Meta(ge=-(2**53), le=2**53)]
Inputs = Annotated[dict[Name, Label | bool | Number | None], Meta(max_length=25)]
Modifiers = Annotated[list[Modifier], Meta(max_length=2 * limits.CONDITIONS)]

DAMAGE_WAITS = "damage"  # This is the id of `damage.DamageDue`.
RESULTS: dict[str, Text] = {}  # A feature that gives rolls results of its own adds their words, by id.

_LONGEST_PART = 60  # A line of the log clips a label, a formula or the dice to this many characters.


class Result(Record, frozen=True):
    """How a roll stands. A follow-up replaces it."""

    faces: Public[StoredFaces]
    id: Public[Words]
    numbers: Public[Annotated[dict[Name, Number], Meta(max_length=50)]]
    damage: Public[Amount] = 0
    offers: Public[Annotated[list[Name], Meta(max_length=10)]] = []  # These follow-ups are still open.
    taken: Public[Annotated[list[Name], Meta(max_length=50)]] = []


class Rolling(Event, frozen=True):
    """What is to be rolled, as it was asked for."""

    game: Public[Name]
    inputs: Public[Inputs]  # These are the game's options. They are empty once erased.
    label: Public[Label] = ""
    target: Public[Count | None] = None
    effect: Public[Effect] = "damage"
    typed_evade: Public[Count | None] = None
    again_of: Public[Count | None] = None
    repeated: Public[bool] = False  # Roll again has been used on it.
    used_up: list[Count] = []  # These are the numbers of the `once` conditions that ended with it.
    variant: Public[Variant] = STANDARD  # It holds only what bends this game.

    reverses_sheets = False  # An NPC that has been seen in action stays in view after an undo.
    rolled_by_others: ClassVar[bool] = False

    @property
    def named(self) -> tuple[int, ...]:
        return () if self.target is None else (self.target,)

    def aimed(self, who: Text, target: Text, count: int = 1) -> Text:
        """Return who acts on whom, in words that hold whether or not they succeed. They number `count`."""
        if self.effect == "heal":
            return ngettext(
                "{who} tries to heal {target}", "{who} try to heal {target}", count, who=who, target=target
            )
        if self.effect == "damage":
            return ngettext("{who} attacks {target}", "{who} attack {target}", count, who=who, target=target)
        return ngettext(
            "{who} acts against {target}", "{who} act against {target}", count, who=who, target=target
        )

    @property
    def played(self) -> AnyGame:
        """The game as it stood when this was asked for. One that this Clatter lacks counts as plain dice."""
        return GAMES.get(self.game, ordinary.GAME).under(self.variant)

    @property
    def variant_note(self) -> Text:
        return variant_note(self.variant)

    def asked(self) -> tuple[AnyGame, Any] | None:
        """Return the game and its options, or None if they were erased or this Clatter lacks the game."""
        try:
            return self.played, msgspec.convert(self.inputs, GAMES[self.game].options)
        except (KeyError, msgspec.ValidationError):
            return None

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        ending = holding.stored(tx, self.used_up, entry.involved) if self.used_up else []
        if redo and (others := {each.ended_by for each in ending} - {0}):
            raise InTheWay(_("A condition that it used has ended since."), log.numbered(tx, others))
        return reverse_ending(tx, entry, ending, redo) if ending else None

    def children_reversed(self, tx: Transaction, entry: Entry) -> None:
        rolled = [child for child in log.children(tx, entry) if isinstance(child.event, Roll)]
        if len({child.character or child.user_id or -child.number for child in rolled}) < len(rolled):
            raise InTheWay(_("That has been rolled anew since."), rolled[-1:])

    @property
    def has_live_card(self) -> bool:
        return True

    def withheld(self, entry: Entry, in_its_thread: bool) -> Event | None:
        return Withheld(self.listed, self._blind_label(entry, in_its_thread))

    def revealed(self) -> Self:
        """Return the event as it is once the rolls that come of it are no longer kept from the table."""
        return self

    def is_in_the_words_of(self, person: Forgotten, entry: Entry) -> bool:
        """Return whether the person made it, or it copies a call or roll whose words have been erased."""
        if person.owns(entry):
            return True
        source = (number := self.again_of or entry.parent) and log.find(person.scope, number)
        if not source or not isinstance(source.event, Rolling) or source.event.inputs:
            return False
        # An opposing roll's parent is the roll that it opposes, and takes nothing from it.
        return bool(self.again_of) or (source.user_id is None and not isinstance(source.event, Roll))

    def _blind_label(self, entry: Entry, in_its_thread: bool) -> str:
        return self.label if entry.audience.blind and in_its_thread else ""


class SecretChoice(Record, frozen=True):
    """A follow-up taken on a secret roll. It has no entry, so the roll holds what `/undo` needs."""

    after: Count  # This was the table's last entry when the choice was made.
    revision: Count  # The table's revision orders the choices that were made between two entries.
    before: Result


class Roll(Rolling, frozen=True, tag="roll", kw_only=True):
    result: Public[Result]
    attributes: Public[Attributes] = {}  # These are the values that the roll looked up.
    clocks: Public[Attributes] = {}
    modifiers: Modifiers = []
    by_npc: Public[bool] = False
    cost: Public[Amount] = 0
    # The fields below change after the roll is made.
    due: Public[bool] = False  # Its damage waits for a press.
    dealt: Public[Amount] = 0
    secret_choice: SecretChoice | None = None

    @property
    def damage(self) -> int:
        """The damage that the roll does to its target, or the healing if that is its effect."""
        return 0 if self.target is None or self.effect == "none" else self.result.damage

    @property
    def undealt(self) -> int:
        return self.damage - self.dealt

    @property
    def waits(self) -> str | None:
        if self.due:
            return DAMAGE_WAITS
        known = _follow_ups(self.game)
        awaited = any(known[offer].awaited for offer in self.result.offers if offer in known)
        return CHOICE.id if awaited else None

    @property
    def undo_needs_approval(self) -> bool:
        return True

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        roll = self
        if self.target is not None and viewer.hides(self.target, entry.number):
            roll = replace(roll, target=None, due=False)
        if self.by_npc and self.attributes:
            roll = replace(roll, inputs={}, attributes={})
        return roll

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        theirs = self.is_in_the_words_of(person, entry)
        return replace(self, label="", inputs={}, attributes={}, modifiers=[]) if theirs else self

    def withheld(self, entry: Entry, in_its_thread: bool) -> Event | None:
        return WithheldRoll(self.listed, self._blind_label(entry, in_its_thread))

    def fault(self, entry: Entry) -> Text:
        if self.due and not self.target:
            return _("Entry #{number} has damage for nobody.", number=entry.number)
        if any(face > sides for sides, face in self.result.faces):
            return _("Entry #{number} has a face that its die lacks.", number=entry.number)
        return ""

    def moved(self, pool: Pool | None, change: Change, rules: TableRules) -> Pool | None:
        if change.reason is Reason.EVADE:
            return pool.paid(-change.ap_delta) if pool and pool.ap >= -change.ap_delta else None
        return pool.charged(self.cost, rules) if pool and pool.ap else None

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        who = view.who(entry) if self.target is None else self.aimed(view.who(entry), view.name(self.target))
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
        known = _follow_ups(self.game).values()
        return bool(self.result.offers or self.result.taken) and any(offer.pays_cost for offer in known)

    @property
    def cost_paid(self) -> bool:
        known = _follow_ups(self.game)
        return any(known[taken].pays_cost for taken in self.result.taken if taken in known)

    def worded(self, id: str) -> Text:
        """Return the words for the id of a result, or for the name of one of its numbers."""
        known = self.game in GAMES and (RESULTS.get(id) or GAMES[self.game].wording.get(id))
        return text.safe(known or id)

    def summary(self) -> Text:
        series: dict[str, list[str]] = {}  # "Total 1" and "Total 2" are one series.
        for name, value in self.result.numbers.items():
            series.setdefault(name.rstrip(" 0123456789"), []).append(signed(value))
        numbers = [text.sentences(self.worded(name), ", ".join(values)) for name, values in series.items()]
        return text.dotted(self.worded(self.result.id), *numbers)

    def details(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        """Return the dice, the AP that was paid, whether damage still waits, and who may see the roll."""
        dice = self.played.dice_line(self.result.faces)
        return text.dotted(
            dice and _("dice {dice}", dice=dice if in_full else text.clipped(dice, _LONGEST_PART)),
            *_charges(view, entry),
            self.due and view.waiting(entry) and _("not yet applied"),
            self.variant_note,
            _secrecy(entry.audience),
        )


class FollowUpTaken(Event, frozen=True, tag="follow_up"):
    """A choice or a reroll, on the roll that is its parent."""

    game: Public[Name]
    before: Public[Result]
    after: Public[Result]

    @property
    def undo_needs_approval(self) -> bool:
        return self.before.faces != self.after.faces

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        parent = log.get(tx, entry.parent or 0)
        old, new = (self.before, self.after) if redo else (self.after, self.before)
        if not isinstance(roll := parent.event, Roll) or roll.result != old or roll.dealt > new.damage:
            later = [other for other in log.children(tx, parent) if other.number > entry.number]
            raise InTheWay(_("That roll has gone on since."), later)
        due = roll.due and new.damage > roll.dealt
        log.amend(tx, parent, event=replace(roll, result=new, due=due))
        return None if redo or parent.undone_by else _("The roll, #{number}, stands.", number=parent.number)

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return self

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        taken = "".join(self.after.taken[-1:])
        known = _follow_ups(self.game).get(taken)
        label = text.safe(known.label if known else taken)
        return text.dotted(view.who(entry), label, _("on #{parent}", parent=entry.parent or 0))

    def fault(self, entry: Entry) -> Text:
        return "" if entry.parent else _("Entry #{number} follows no roll.", number=entry.number)


class CostNamed(Plain, frozen=True, tag="cost_named"):
    """A GM's words for the cost of the roll that is its parent. Of several, the latest counts."""

    cost: Public[Label]

    undo_is_for_gms = True

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return replace(self, cost="") if person.owns(entry) else self

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        if not self.cost:
            return _("The cost of #{parent} was named", parent=entry.parent or 0)
        return _("The cost of #{parent}: {cost}", parent=entry.parent or 0, cost=text.safe(self.cost))


class WithheldRoll(Withheld, frozen=True, tag="withheld_roll"):
    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        roll = _("a blind roll") if entry.audience.blind else _("a secret roll")
        return text.dotted(view.who(entry), text.safe(self.label), roll, *_charges(view, entry))


class ChoiceDue(Wait):
    """A roll offers follow-ups, and play waits until its roller takes one."""

    id, rank, about, holds_up_others = "choice", 60, "character", False

    def owners(self, tx: Transaction, entry: Entry) -> list[int | None]:
        return [entry.user_id if entry.character is None else tx.character(entry.character).owner_id]

    def words(self, tx: Transaction, view: EntryView) -> Text:
        if view.standing(Roll)[0][1].has_cost:
            return _("{rollers}: pay the cost?", rollers=rollers(view))
        return _("{rollers}: a choice", rollers=rollers(view))


CHOICE = ChoiceDue()


def variant_note(variant: Variant) -> Text:
    return "" if variant == STANDARD else _("variant: {words}", words=str(variant))


def rollers(view: EntryView) -> Text:
    return applied(text.several, tuple(text.unmarked(view.who(entry)) for entry in view.entries))


def pressed_roll(tx: Transaction, ref: EntryRef) -> tuple[Entry, Rolling]:
    """Return the entry and event of a button's roll, or of the declaration or call that its rolls came of."""
    return views.pressed(tx, ref, Rolling)  # type: ignore[type-abstract]


def replayed(roll: Roll) -> Outcome[Any] | None:
    """Return a roll's working from its stored faces, or None if this Clatter would get other numbers."""
    faces = iter(roll.result.faces)

    def stored(sides: int) -> int:
        return next(face for size, face in faces if size == sides)

    if not (asked := roll.asked()):
        return None
    game, options = asked
    try:
        outcome = game.roll(
            options, Sheet(roll.attributes, not roll.by_npc, roll.clocks, roll.modifiers), stored
        )
        for taken in roll.result.taken:
            outcome = game.follow_up(outcome, taken, stored)
    except (ValueError, StopIteration):
        return None
    return outcome if outcome.numbers == roll.result.numbers else None


def _follow_ups(game: str) -> Mapping[str, FollowUp]:
    return GAMES[game].follow_ups if game in GAMES else {}


def _charges(view: EntryView, entry: Entry) -> list[Text]:
    """Return the AP that a roll cost each side."""
    return [
        wording.pool(change)
        if change.reason is Reason.COST
        else _("{name} Evades, {pool}", name=view.name(change.character), pool=wording.pool(change))
        for change in entry.changes
        if change.reason
    ]


def _secrecy(audience: Audience) -> Text:
    if audience.secret:
        return _("blind") if audience.blind else _("secret")
    return _("private thread") if audience.thread_id else ""
