"""Throwing the dice of one roll: the charge, the Evade's price, and the entry."""

import dataclasses
import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from bot.model.entry import Audience, Entry, Readers
from bot.model.events.declarations import Actor
from bot.model.events.rolls import Result, Roll, Rolling
from bot.model.records import Character, Effect, Reason
from bot.play import damage, rights
from bot.play.transaction import Transaction, Update
from mechanics import combat, limits, names
from mechanics.dice import RollDie
from mechanics.errors import Refusal
from mechanics.game import AnyGame, Evadable, Outcome, Sheet

_TERM_EFFORT = 10  # what each term of a formula counts, in dice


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
    def of(cls, tx: Transaction, entry: Entry, event: Rolling) -> "Plan":
        asked, target = event.asked(), None if event.target is None else tx.character(event.target)
        assert asked
        return cls(
            *asked,
            event.label,
            entry.audience.readers,
            target,
            event.typed_evade,
            event.effect,
            event.again_of,
        )

    def fields(self) -> dict[str, Any]:
        """Those of the event that stores it."""
        return {
            "game": self.game.id,
            "inputs": msgspec.to_builtins(self.options),
            "label": self.label,
            "target": self.target.number if self.target else None,
            "typed_evade": self.typed_evade,
            "effect": self.effect,
            "again_of": self.again_of,
        }

    def audience(self, tx: Transaction) -> Audience:
        return Audience(self.readers, tx.caller.place.thread_id)


class Dice:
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

    def rehearse(self, values: Mapping[str, int]) -> Outcome[Any]:
        """Count a roll that is yet to be made, by making it with dice that do not matter."""
        dice = Dice(lambda sides: 1 + int(random.random() * sides))
        outcome = self._plan.game.roll(self._plan.options, Sheet(values), dice)
        self.count(dice.result(outcome))
        return outcome

    def count(self, result: Result) -> None:
        totals = max(sum(name.startswith("Total") for name in result.numbers), 1)
        self._spent += len(result.faces) * self._plan.game.die_effort + _TERM_EFFORT * self._terms * totals
        if self._spent > limits.EFFORT:
            raise Refusal("That is too much to roll at once. Roll for fewer characters, or fewer dice each.")


def throw(
    tx: Transaction,
    plan: Plan,
    who: Character | None,
    chosen_evade: int = 0,
    values: Mapping[str, int] | None = None,
    **envelope: Any,
) -> Entry:
    """Roll, charge both sides, log it, and land or offer its damage. `values` stand in for the sheet."""
    game, dice = plan.game, Dice(tx.roll_die)
    who, target = (each and tx.character(each.number) for each in (who, plan.target))
    if isinstance(game, Evadable) and (evade := plan.typed_evade or chosen_evade):
        plan = dataclasses.replace(plan, options=game.evaded(plan.options, evade))
    with rights.reading_sheet(who):
        outcome = game.roll(
            plan.options, Sheet((who.attributes if who else {}) if values is None else values), dice
        )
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
        **dataclasses.replace(plan, label=joined_label(plan.label, outcome.comment)).fields(),
        result=dice.result(outcome),
        attributes=dict(outcome.attributes),
        by_npc=who is not None and who.npc,
        cost=outcome.cost,
    )
    entry = tx.record(
        roll, *updates, **{"character": who and who.number, "audience": plan.audience(tx)} | envelope
    )
    if roll.damage and plan.readers == "table":
        damage.follow(tx, entry)
    return entry


def actors(plan: Plan, cast: Sequence[Character | None], able: Sequence[Character | None]) -> list[Actor]:
    """Those who are to roll later, with the attributes that they will use. Refuses a bad or large roll."""
    found, effort, rolling = [], Effort(plan), {who and who.number for who in able}
    for who in cast:
        number, used = who.number if who else None, {}
        if number in rolling:
            with rights.reading_sheet(who):
                used = dict(effort.rehearse(who.attributes if who else {}).attributes)
        found.append(Actor(number, who.owner_id if who else None, used, number not in rolling))
    return found


def in_view(tx: Transaction, who: Character, plan: Plan | None = None) -> Character:
    """A hidden NPC that acts in public is hidden no longer."""
    unseen = tx.caller.place.private or (plan is not None and plan.readers == "author")
    return who if unseen else replace(who, hidden=False)


def joined_label(label: str, comment: str) -> str:
    """A label and a `# comment` both show, once each."""
    comment = names.tidy(comment)
    return (
        label if comment in label else " · ".join(filter(None, (label, comment)))[: limits.EXPRESSION].strip()
    )
