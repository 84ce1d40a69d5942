"""Damage and healing: from a roll, by the table's rule, or by hand."""

from itertools import accumulate

from msgspec.structs import replace

from bot.model.entry import Entry, EntryRef, EntryView
from bot.model.events.pools import Damage, Heal
from bot.model.events.rolls import Roll
from bot.model.records import Reason
from bot.play import groups, replay, rights, staleness, views
from bot.play.transaction import Transaction, Update
from bot.play.views import Outdated
from mechanics import limits
from mechanics.ap import Pool
from mechanics.errors import Refusal


def follow(tx: Transaction, entry: Entry) -> None:
    """Land or offer a roll's damage or healing, now that the table can see it."""
    roll = (entry := tx.entry(entry.number)).event
    if not isinstance(roll, Roll) or roll.damage <= roll.dealt or staleness.of_effect(tx, entry, roll):
        return
    target, rule = tx.character(roll.target or 0), tx.table.rules.damage
    if roll.effect == "heal":
        waits = target.ko and bool(tx.gms) and not tx.is_gm
    else:
        waits = rule == "ask" or (rule == "npcs" and not target.npc)
    if waits:
        tx.amend(entry, event=replace(roll, due=True))
    else:
        _land(tx, [(entry, roll)], entry.user_id)


def apply(tx: Transaction, ref: EntryRef, offered: int = 0) -> EntryView:
    """Land what waits from a roll, or from all of a group's. `offered` is the amount on the button."""
    pressed, rolling = views.pressed_roll(tx, ref)
    target = tx.character(rolling.target or 0)
    if rolling.effect == "heal":
        rights.require_gm_if_named(tx, "Only a GM can revive.")
    elif not tx.may_act_for(target):
        raise Refusal(f"This damage is the defender's to take: only {rights.whose(tx, target)} can apply it.")
    family = tx.family(pressed)
    if not (due := staleness.due(tx, family)):
        left = staleness.unapplied(family)
        raise Outdated(
            staleness.of_effect(tx, *left[0]) if left else f"#{pressed.number} has already been applied."
        )
    if 0 < offered < (amount := sum(roll.damage - roll.dealt for _, roll in due)):
        raise Outdated(f"That damage has since risen from {offered} to {amount}. Press again to take it.")
    _land(tx, due, tx.caller.user_id)
    return views.of_card(tx, pressed)


def by_hand(tx: Transaction, amount: int, character: rights.Which) -> EntryView:
    """Of a group, those who cannot be harmed are left out."""
    limits.within("Damage", amount, 1, limits.AP)
    cast = groups.controlled(tx, character)
    hurt = [
        Update(who, replace(who, pool=rights.pool_of(who).damaged(amount, tx.table.rules)), Reason.DAMAGE)
        for who in cast
        if not staleness.of_victim(who)
    ]
    if not hurt:
        raise Refusal(staleness.of_victim(cast[0]))
    return views.of_change(tx, tx.record(Damage(amount), *hurt))


def _land(tx: Transaction, due: list[tuple[Entry, Roll]], user_id: int | None) -> None:
    """The rolls are of one card, so they share a target and an effect."""
    (first, attack), amounts = due[0], [roll.damage - roll.dealt for _, roll in due]
    target, heals = tx.character(attack.target or 0), attack.effect == "heal"
    if heals:
        pools = list(accumulate(amounts, Pool.healed, initial=rights.pool_of(target)))[1:]
    else:
        pools = replay.hurt(tx, target, amounts, first.parent or first.number)
    for (entry, roll), amount, pool in zip(due, amounts, pools, strict=True):
        tx.amend(entry, event=replace(roll, due=False, dealt=roll.damage))
        event = Heal(amount) if heals else Damage(amount, entry.parent)
        update = Update(target, replace(target, pool=pool), Reason(event.kind))
        tx.record(event, update, user_id=user_id, parent=entry.number, audience=entry.audience)
        target = update.after
