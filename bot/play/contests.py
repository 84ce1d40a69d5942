"""Opposed Hilo: the higher total wins, and a tie goes to the one who opposes."""

import dataclasses

from msgspec.structs import replace

from bot.model.entry import EntryRef, EntryView
from bot.model.events.hilo import LOST, WON, Contest
from bot.model.events.rolls import Roll
from bot.model.records import Character
from bot.play import rights, rolls, staleness, throwing, views
from bot.play.rolls import Request
from bot.play.throwing import Plan
from bot.play.transaction import Transaction, Update
from bot.play.views import Outdated
from mechanics import hilo
from mechanics.errors import Refusal
from mechanics.games import Line


def challenge(tx: Transaction, trait: str, request: Request) -> EntryView:
    if request.secret or request.blind:
        raise Refusal("An opposed roll is shown to both sides. Leave out against, or secret and blind.")
    actor, plan = (
        rights.actor(tx, request.character),
        rolls.plan_of(tx, Line(hilo.GAME, hilo.Options(trait)), request),
    )
    assert plan.target
    rights.require_shown(tx, plan.target)
    if plan.target == actor:
        raise Refusal(f"{plan.target.name} cannot oppose their own roll. Pick somebody else.")
    if plan.target.ko:
        raise Refusal(f"{plan.target.name} is K.O.'d, and cannot oppose. Leave out against.")
    contest = Contest(
        **dataclasses.replace(plan, effect="none").fields(), actors=throwing.actors(plan, [actor], [actor])
    )
    shown = [Update(actor, throwing.in_view(tx, actor, plan))] if actor and actor.hidden else []
    return views.of_card(tx, tx.record(contest, *shown, character=actor and actor.number))


def opponent(tx: Transaction, ref: EntryRef) -> Character | None:
    """Who is to oppose, if the caller may choose for them; None if the roll has gone stale."""
    entry, contest = views.pressed(tx, ref, Contest)
    target = tx.character(contest.target or 0)
    if not contest.waits:
        raise Outdated("This roll has already been opposed or called off.")
    if not tx.may_act_for(target):
        raise Refusal(f"This roll is for the other side to oppose: only {rights.whose(tx, target)} can.")
    return None if staleness.of_declaration(tx, entry, contest) else target


def oppose(tx: Transaction, ref: EntryRef, trait: str | int) -> EntryView:
    """`trait` is as typed, or else the key of one of the opponent's attributes."""
    target = opponent(tx, ref)
    entry, contest = views.pressed(tx, ref, Contest)
    if target is None:
        return views.of_card(tx, entry, staleness.close_if_stale(tx, entry, contest))
    if isinstance(trait, int):
        trait = rights.keyed(target.attributes, trait) or "?"
    tx.amend(entry, event=replace(contest, state="rolled"))
    (actor,) = contest.actors
    who = None if actor.character is None else tx.character(actor.character)
    plan = dataclasses.replace(Plan.of(tx, entry, contest), target=None)
    first = throwing.throw(
        tx,
        plan,
        who,
        0,
        actor.attributes,
        user_id=entry.user_id,
        parent=entry.number,
        audience=entry.audience,
    )
    reply = rolls.plan_of(tx, Line(hilo.GAME, hilo.Options(trait)), Request())
    second = throwing.throw(tx, reply, target, parent=first.number, audience=entry.audience)
    assert isinstance(first.event, Roll) and isinstance(second.event, Roll)
    wins = first.event.result.numbers["Total"] > second.event.result.numbers["Total"]
    for each, roll, won in ((first, first.event, wins), (second, second.event, not wins)):
        tx.amend(each, event=replace(roll, result=replace(roll.result, id=WON if won else LOST, offers=[])))
    return views.of_card(tx, entry)
