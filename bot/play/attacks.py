"""Rolls with a target or by a group: the declaration, the defender's Evade, and stances."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.model.entry import Entry, EntryRef, EntryView
from bot.model.events.characters import Edit
from bot.model.events.declarations import Declaration
from bot.model.events.rolls import Roll
from bot.model.records import Character, Stance
from bot.play import groups, rights, staleness, throwing, views, waiting
from bot.play.throwing import Plan
from bot.play.transaction import Transaction, Update
from bot.play.views import Outdated
from bot.store import entries
from mechanics import combat, limits, names
from mechanics.errors import Refusal

_MOST_AT_ONCE = 12  # attackers, whom a new stance answers in one transaction


def begin(
    tx: Transaction, plan: Plan, cast: Sequence[Character | None], able: Sequence[Character | None]
) -> Entry:
    """Roll at once, or else declare it and wait for the defender. Gives the entry whose card shows it."""
    _require_fit_target(tx, plan, able)
    declared = Declaration(**plan.fields(), actors=throwing.actors(plan, cast, able))
    evade = _standing_answer(tx, plan, declared)
    if evade is not None and len(cast) == 1:
        return throwing.throw(tx, plan, cast[0], evade)
    shown = [Update(who, throwing.in_view(tx, who, plan)) for who in able if who and who.hidden]
    character = cast[0].number if cast[0] and len(cast) == 1 else None
    entry = tx.record(declared, *shown, character=character, audience=plan.audience(tx))
    if evade is not None:
        _resolve(tx, entry, declared, evade)
    return entry


def defend(tx: Transaction, ref: EntryRef, answer: Stance, keep: bool = False) -> EntryView:
    """Answer an attack. With `keep`, the answer becomes the defender's stance."""
    entry, declared = views.pressed(tx, ref, Declaration)
    target = tx.character(declared.target or 0)
    if declared.state == "stale":
        return views.of_card(tx, entry)
    if not declared.waits:
        raise Outdated("This attack has already been rolled or called off.")
    if not tx.may_act_for(target):
        raise Refusal(f"This choice is the defender's: only {rights.whose(tx, target)} can make it.")
    if stale := staleness.close_if_stale(tx, entry, declared):
        return views.of_card(tx, entry, stale)
    defences = staleness.defences(tx, declared)
    if keep:
        tx.record(Edit(), Update(target, replace(target, stance=answer)), character=target.number)
    elif isinstance(answer, int) and answer >= len(defences):
        raise Outdated(f"{target.name} can Evade {len(defences) - 1} at most now. Pick another button.")
    _resolve(tx, entry, declared, combat.chosen(defences, answer).evade)
    return views.of_card(tx, entry)


def set_stance(tx: Transaction, typed: str, character: rights.Which | None = None) -> list[EntryView]:
    """The change, and then the card of each waiting attack that it has answered."""
    stance, cast = read_stance(typed), groups.controlled(tx, character)
    updates = [Update(who, replace(who, stance=stance)) for who in cast if who.stance != stance]
    if not updates:
        raise Refusal(f"That is already the stance of {names.listed([who.name for who in cast])!s}.")
    changed = tx.record(Edit(), *updates, character=cast[0].number if len(cast) == 1 else None)
    return [views.of_change(tx, changed), *answer_by_stance(tx, [who.number for who in cast])]


def answer_by_stance(tx: Transaction, targets: Sequence[int]) -> list[EntryView]:
    """Answer the oldest attacks that wait here for these characters, as many as one transaction may.

    Other tables wait for a transaction, so call it again until it answers none.
    """
    answered: list[EntryView] = []
    rolls = 0
    for entry, declared in waiting.attacks_on(tx, targets):
        stance = tx.character(declared.target or 0).stance
        if stance == "ask" or entry.audience.thread_id != tx.caller.place.thread_id:
            continue
        if (rolls := rolls + len(declared.actors)) > _MOST_AT_ONCE and answered:
            break
        _resolve(tx, entry, declared, combat.chosen(staleness.defences(tx, declared), stance).evade)
        answered.append(views.of_card(tx, entry))
    return answered


def read_stance(typed: str) -> Stance:
    word = names.fold(typed[: limits.NAME])
    if word.isdecimal():
        return limits.within("A stance's Evade", int(word), 0, limits.EVADE_CAP)
    known: dict[str, Stance] = {"ask": "ask", "never": 0, "safest": "safest"}
    if found := names.matches(word, known):
        return known[found[0]]
    raise Refusal(f"{names.quoted(typed)} is no stance. Type ask, never, safest or a number of dice.")


def declaration_of(tx: Transaction, button_id: int) -> EntryRef:
    """For the buttons of the first release, which name an attack by an id of its own."""
    for entry in entries.waiting(tx.db, tx.table.id, "evade", 0):
        if isinstance(entry.event, Declaration) and entry.event.button_id == button_id:
            return entry.ref
    raise Refusal("This attack has already been rolled or called off.")


def _require_fit_target(tx: Transaction, plan: Plan, able: Sequence[Character | None]) -> None:
    target = plan.target
    if plan.effect == "heal" and (target is None or plan.typed_evade is not None):
        raise Refusal("Healing needs a target, who may be yourself, and has no Evade.")
    if target is None:
        return
    if plan.readers != "author":
        rights.require_shown(tx, target)
    if plan.effect == "heal":
        rights.pool_of(target)
    elif target in able:
        raise Refusal(f"{target.name} cannot be their own target. Pick another, or leave target out.")
    elif target.ko:
        raise Refusal(f"{target.name} is already K.O.'d. Pick another target.")


def _standing_answer(tx: Transaction, plan: Plan, declared: Declaration) -> int | None:
    """The Evade, where nobody need be asked for it."""
    target = plan.target
    if target and plan.typed_evade is not None and not tx.may_act_for(target):
        raise Refusal(
            f"Against {target.name}, only {rights.whose(tx, target)} can type evade. "
            "Leave it out, and the defender will be asked."
        )
    if not target or plan.typed_evade is not None or len(defences := staleness.defences(tx, declared)) < 2:
        return 0
    if target.stance != "ask":
        return combat.chosen(defences, target.stance).evade
    if plan.readers == "table":
        return None
    if not tx.may_act_for(target):
        raise Refusal(
            f"{target.name} may Evade, so this attack cannot be secret. Leave out secret or target."
        )
    return 0


def _resolve(tx: Transaction, entry: Entry, declared: Declaration, evade: int) -> None:
    """Each rolls and pays for itself, until the target falls or would once the damage is applied."""
    tx.amend(entry, event=replace(declared, state="rolled"))
    plan, rules = Plan.of(tx, entry, declared), tx.table.rules
    unhurt = defender = plan.target.pool if plan.target else None
    for actor in declared.actors:
        if defender and defender.ko and plan.effect == "damage":
            break
        if staleness.of_actor(tx, actor, declared):
            continue
        who = None if actor.character is None else tx.character(actor.character)
        allowed = evade and len(staleness.defences_against(tx, declared, actor, unhurt)) - 1
        moved = combat.most_evade(min(evade, allowed), rules, defender)
        envelope = {"user_id": entry.user_id, "parent": entry.number, "audience": entry.audience}
        roll = throwing.throw(tx, plan, who, moved, actor.attributes, **envelope).event
        assert isinstance(roll, Roll)
        harm = roll.damage if plan.effect == "damage" and rules.damage != "off" else 0
        defender = combat.attack(rules, None, defender, moved, 0, harm).defender
