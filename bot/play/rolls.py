"""Asking for a roll of any game, by one character or a group, with or without a target."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import to_builtins
from msgspec.structs import replace

from bot.model.entry import Entry, EntryRef, EntryView, Readers
from bot.model.events.declarations import Declaration
from bot.model.records import Character, Effect
from bot.play import attacks, groups, rights, throwing, views
from bot.play.throwing import Plan
from bot.play.transaction import Transaction
from bot.play.views import Outdated
from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.game import AnyGame, Evadable
from mechanics.games import Line

_NOT_BLIND = "This roll is secret, because a blind one would have shown the table a hidden NPC."


@dataclass(frozen=True, slots=True)
class Request:
    """Who rolls, and how."""

    character: rights.Which | None = None
    label: str | None = None
    secret: bool = False
    target: rights.Which | None = None
    evade: int | None = None  # the table's own word: no cap, no charge
    effect: Effect = "damage"
    blind: bool = False


def roll(tx: Transaction, line: Line, request: Request = Request()) -> EntryView:
    game = line.game
    if (request.target is not None and not game.takes_target) or (
        request.evade is not None and not isinstance(game, Evadable)
    ):
        raise Refusal("target and evade go with attacks. Leave them out of this roll.")
    cast = [rights.active(tx)] if request.character is None else [*groups.controlled(tx, request.character)]
    plan, note = plan_of(tx, line, request), ""
    if request.blind and not tx.caller.place.private and any(who and who.hidden for who in cast):
        plan, note = dataclasses.replace(plan, readers="author"), _NOT_BLIND
    return views.of_card(tx, _begin(tx, plan, cast), note)


def plan_of(tx: Transaction, line: Line, request: Request) -> Plan:
    """What was typed, checked and tidied."""
    typed = {name: value for name, value in to_builtins(line.options).items() if isinstance(value, str)}
    tidied = {name: names.checked("What to roll", text, limits.EXPRESSION) for name, text in typed.items()}
    label, comment = (
        names.checked("A label", words, limits.LABEL) if words and names.fold(words) else ""
        for words in (request.label, line.comment)
    )
    return Plan(
        line.game,
        dataclasses.replace(line.options, **tidied),
        throwing.joined_label(label, comment),
        _readers(tx, line.game, request),
        None if request.target is None else rights.find(tx, request.target),
        request.evade,
        request.effect,
    )


def again(tx: Transaction, ref: EntryRef, secret: bool) -> tuple[EntryView, EntryView]:
    """The old roll, whose button is now used up, and the new one."""
    entry, old = views.pressed_roll(tx, ref)
    rights.require_roller(tx, entry)
    numbers = [actor.character for actor in old.actors] if isinstance(old, Declaration) else [entry.character]
    if numbers == [None] and entry.user_id != tx.caller.user_id:
        raise Refusal(f"{tx.name_of(entry.user_id)} rolled that in their own name, so only they can again.")
    if old.repeated:
        raise Outdated(f"#{entry.number} has already been rolled again. Use the button on the newer card.")
    if not (asked := old.asked()):
        raise Outdated(f"#{entry.number} has been erased, so it cannot be rolled again.")
    here = {who.number: who for who in rights.known(tx)}
    cast = [None if n is None else rights.controlled(tx, here[n]) for n in numbers if n is None or n in here]
    if not cast or (old.target is not None and old.target not in here):
        raise Refusal("Somebody in that roll is no longer at the table. Make a new one.")
    (game, options), target = asked, here.get(old.target or 0)
    options = (
        game.evaded(options, 0) if isinstance(game, Evadable) else options
    )  # the defender chooses afresh
    evade = old.typed_evade if target is None or tx.may_act_for(target) else None
    plan = Plan(
        game, options, old.label, "author" if secret else "table", target, evade, old.effect, entry.number
    )
    new = _begin(tx, plan, cast)
    tx.amend(entry, event=replace(old, repeated=True))
    return views.of_card(tx, entry), views.of_card(tx, new)


def _readers(tx: Transaction, game: AnyGame, request: Request) -> Readers:
    if not request.blind:
        return "author" if request.secret else "table"
    if request.secret:
        raise Refusal("A secret roll is for your eyes, and a blind one is not. Pick one of the two.")
    if game.spends_ap:
        raise Refusal("This roll cannot be blind, because the AP that it costs would give it away.")
    if not tx.gms and not tx.is_gm:
        raise Refusal("A blind roll is for a GM to see, and this table has none. /table gm names one.")
    return "gms"


def _begin(tx: Transaction, plan: Plan, cast: Sequence[Character | None]) -> Entry:
    """Of a group, the spent and the K.O.'d are skipped."""
    if len(cast) > 1:
        rolling = [who for who in cast if who and not who.ko and (who.able or not plan.game.spends_ap)]
        rolling = [who for who in rolling if who != plan.target or plan.effect == "heal"]
        if not rolling:
            raise Refusal("None of them can act: each is spent or K.O.'d.")
        return attacks.begin(
            tx, plan, [who for who in cast if who and (who in rolling or not who.hidden)], rolling
        )
    if plan.game.spends_ap and cast[0]:
        rights.require_able(tx, cast[0])
    if plan.target is None and plan.effect != "heal":
        return throwing.throw(tx, plan, cast[0])
    return attacks.begin(tx, plan, cast, cast)
