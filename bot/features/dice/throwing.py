"""Planning one roll of any game, and throwing its dice."""

import dataclasses
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from msgspec import to_builtins
from msgspec.structs import replace

from bot import text
from bot.core import editing, log, rights
from bot.core.entry import Entry
from bot.core.records import Audience, Character, Readers, Reason
from bot.core.transaction import Transaction, Update
from bot.core.visibility import Viewer
from bot.features.characters.rules import Edit
from bot.features.clocks import rules as clocks
from bot.features.conditions import holding
from bot.features.conditions.holding import Condition
from bot.features.dice import damage
from bot.features.dice.events import Effect, Result, Roll, Rolling
from mechanics import attributes, combat, hilo, limits, names, wota
from mechanics.attributes import Modifier, Sum
from mechanics.dice import RollDie
from mechanics.errors import Refusal
from mechanics.game import AnyGame, Evadable, Hindered, Outcome, Sheet
from mechanics.games import Line
from mechanics.messages import _, pgettext

_TERM_EFFORT = 10  # Each term of a formula counts as this many dice.


@dataclass(frozen=True, slots=True)
class Request:
    """Who rolls, and how."""

    character: rights.Which | None = None
    label: str | None = None
    secret: bool = False
    target: rights.Which | None = None
    evade: int | None = None  # An Evade that was agreed at the table has no cap and costs nothing.
    effect: Effect = "damage"
    blind: bool = False


@dataclass(frozen=True, slots=True)
class Plan:
    """What is to be rolled, by whoever rolls it."""

    game: AnyGame
    options: Any
    label: str = ""
    readers: Readers = "table"
    target: Character | None = None
    typed_evade: int | None = None
    effect: Effect = "damage"
    again_of: int | None = None

    @classmethod
    def of(cls, tx: Transaction, entry: Entry, event: Rolling) -> Self:
        asked, target = event.asked(), None if event.target is None else tx.character(event.target)
        assert asked
        readers = entry.audience.readers
        return cls(*asked, event.label, readers, target, event.typed_evade, event.effect, event.again_of)

    def fields(self) -> dict[str, Any]:
        """Return the plan as the fields of a `Rolling` event."""
        return {
            "game": self.game.id,
            "inputs": to_builtins(self.options),
            "label": self.label,
            "target": self.target.number if self.target else None,
            "typed_evade": self.typed_evade,
            "effect": self.effect,
            "again_of": self.again_of,
            "variant": self.game.variant,
        }

    def audience(self, tx: Transaction) -> Audience:
        return Audience(self.readers, tx.caller.place.thread_id)


class RecordedDice:
    """Dice that remember each face so that the roll can be replayed."""

    def __init__(self, roll_die: RollDie, earlier: Sequence[tuple[int, int]] = ()) -> None:
        self._roll_die = roll_die
        self._faces = list(earlier)

    def __call__(self, sides: int) -> int:
        self._faces.append((sides, self._roll_die(sides)))
        return self._faces[-1][1]

    def result(self, outcome: Outcome[Any], taken: Sequence[str] = ()) -> Result:
        return Result(
            self._faces, outcome.result, dict(outcome.numbers), outcome.damage, [*outcome.offers], [*taken]
        )


class Effort:
    """The work of one card's rolls, counted in dice. It is limited because other tables wait meanwhile."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._terms = len(re.split(r"[-+*/,]", names.with_signs(plan.game.write(plan.options))))
        self._spent = 0

    def rehearse(self, sheet: Sheet) -> Sheet:
        """Count a roll that is yet to be made, with dice that do not matter. Return what it has read."""
        dice = RecordedDice(lambda sides: 1 + int(random.random() * sides))
        outcome = self._plan.game.roll(self._plan.options, sheet, dice)
        self.count(dice.result(outcome))
        return sheet.as_read(self._plan.game, outcome.attributes)

    def count(self, result: Result) -> None:
        totals = max(sum(name.startswith("Total") for name in result.numbers), 1)
        self._spent += len(result.faces) * self._plan.game.die_effort + _TERM_EFFORT * self._terms * totals
        if self._spent > limits.EFFORT:
            raise Refusal(
                _("That is too much to roll at once. Roll for fewer characters, or fewer dice each.")
            )


def plan_of(tx: Transaction, line: Line, request: Request) -> Plan:
    """Return the plan for what was typed, after checking and tidying it."""
    typed = {name: value for name, value in to_builtins(line.options).items() if isinstance(value, str)}
    tidied = {
        name: names.checked(pgettext("subject", "What to roll"), words, limits.EXPRESSION)
        for name, words in typed.items()
    }

    return Plan(
        line.game.under(tx.table.rules.variant),
        dataclasses.replace(line.options, **tidied),
        _joined_label(_checked_label(request.label), _checked_label(line.comment)),
        _readers(tx, line.game, request),
        None if request.target is None else rights.find(tx, request.target),
        request.evade,
        request.effect,
    )


def throw(
    tx: Transaction,
    plan: Plan,
    who: Character | None,
    chosen_evade: int = 0,
    values: Mapping[str, int] | None = None,
    declared: Sheet | None = None,
    **envelope: Any,
) -> Entry:
    """Roll, charge both sides, log the roll, and land or offer its damage.

    `values` replace the roller's attributes. `declared` is all that was fixed when the roll was declared.
    """
    game, dice = plan.game, RecordedDice(tx.roll_die)
    who, target = (each and tx.character(each.number) for each in (who, plan.target))
    if isinstance(game, Evadable) and (evade := plan.typed_evade or chosen_evade):
        plan = dataclasses.replace(plan, options=game.evaded(plan.options, evade))
    sheet = declared or sheet_now(tx, who, values, secret=plan.readers == "author")
    with reading_sheet(who):
        outcome = game.roll(plan.options, sheet, dice)
    sheet = sheet.as_read(game, outcome.attributes)
    ending = [] if declared else used_up(tx, who, sheet.modifiers)
    paying = who.pool if who and game.spends_ap else None
    defender = target.pool if target else None
    after = combat.attack(tx.table.rules, paying, defender, chosen_evade, outcome.cost, outcome.damage)
    updates = []
    if who and paying:
        updates.append(Update(who, replace(in_view(tx, who, plan), pool=after.attacker), Reason.COST))
    elif who and who.hidden:
        updates.append(Update(who, in_view(tx, who, plan)))
    if target and after.evaded != defender:
        updates.append(Update(target, replace(target, pool=after.evaded), Reason.EVADE))
    roll = Roll(
        **dataclasses.replace(plan, label=_joined_label(plan.label, outcome.comment)).fields(),
        result=dice.result(outcome),
        attributes=dict(sheet.values or {}),
        clocks=dict(sheet.clocks),
        modifiers=list(sheet.modifiers),
        used_up=[each.number for each in ending],
        by_npc=who is not None and who.npc,
        cost=outcome.cost,
    )
    envelope = {"character": who and who.number, "audience": plan.audience(tx)} | envelope
    entry = log.record(tx, roll, *updates, **envelope)
    holding.end(tx, ending, entry.number)
    if roll.damage and plan.readers == "table":
        damage.follow(tx, entry)
    return entry


def sheet_now(
    tx: Transaction, who: Character | None, values: Mapping[str, int] | None = None, secret: bool = False
) -> Sheet:
    """Return what a character's dice are made from now. Whatever rolls or prices their dice asks this.

    `values` stand in for their attributes. Only a GM's `secret` roll may read a hidden clock.
    """
    held = holding.held(tx, [who.number]) if who else []
    return Sheet(
        (who.attributes if who else {}) if values is None else values,
        clocks={clock.name: clock.value for clock in clocks.seen_by(Viewer(tx, public=not secret))},
        modifiers=[each.as_modifier for each in held if each.modifier],
    )


def art_now(tx: Transaction, who: Character, attribute: str) -> Sum | None:
    """Return the Art of a WotA action with one attribute, or None if it cannot be one."""
    try:
        art = wota.art_of(sheet_now(tx, who), attribute)
    except Refusal:  # An imported table may hold a name that cannot be typed.
        return None
    return art if 0 < art.value <= limits.ART else None


def trait_now(tx: Transaction, who: Character, attribute: str) -> Sum | None:
    """Return the trait of a Hilo roll with one attribute, or None if its name cannot be typed."""
    try:
        return hilo.trait_of(sheet_now(tx, who), attribute)
    except Refusal:
        return None


def used_up(tx: Transaction, who: Character | None, applied: Sequence[Modifier]) -> list[Condition]:
    """Return the conditions that end because these modifiers have changed a roll."""
    once = [modifier for modifier in applied if modifier.once]
    return (
        [each for each in holding.held(tx, [who.number]) if each.as_modifier in once] if who and once else []
    )


def acting(tx: Transaction, who: Character) -> Character:
    """Return a character who is about to act. A player's who was away is back, and an NPC is refused."""
    if not who.away or who.npc:
        return rights.present(tx, who)
    editing.record_edits(tx, Edit(), [Update(who, replace(who, away=False))])
    return tx.character(who.number)


def in_view(tx: Transaction, who: Character, plan: Plan | None = None) -> Character:
    """Return the character as acting leaves them: a hidden NPC that acts in public comes into view."""
    unseen = tx.caller.place.private or (plan is not None and plan.readers == "author")
    return who if unseen else replace(who, hidden=False)


@contextmanager
def reading_sheet(who: Character | None) -> Iterator[None]:
    """Add whose sheet was read to a refusal that depends on it."""
    try:
        yield
    except (attributes.Unknown, Hindered) as unknown:
        whose = _("You have no active character here.")
        if who:
            whose = _("I looked at the sheet of {name}.", name=who.name)
        raise Refusal(text.sentences(unknown.message, whose)) from None


def _checked_label(typed: str | None) -> str:
    if not typed or not names.fold(typed):
        return ""
    return names.checked(pgettext("subject", "A label"), typed, limits.LABEL)


def _joined_label(label: str, comment: str) -> str:
    """Return a label and a `# comment` joined, without a comment that the label already holds."""
    comment = names.tidy(comment)
    if comment in label:
        return label
    return " · ".join(filter(None, (label, comment)))[: limits.EXPRESSION].strip()


def _readers(tx: Transaction, game: AnyGame, request: Request) -> Readers:
    if not request.blind:
        return "author" if request.secret else "table"
    if request.secret:
        raise Refusal(_("A secret roll is for your eyes, and a blind one is not. Pick one of the two."))
    if game.spends_ap:
        raise Refusal(_("This roll cannot be blind, because the AP that it costs would give it away."))
    if not tx.gms and not tx.is_gm:
        raise Refusal(_("A blind roll is for a GM to see, and this table has none. /table gm names one."))
    return "gms"
