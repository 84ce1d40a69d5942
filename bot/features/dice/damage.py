"""Damage and healing: from a roll, by the table's rule, or by hand."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from msgspec.structs import replace

from bot import text
from bot.core import groups, log, replay, rights, views, wording
from bot.core.entry import Entry, EntryRef, EntryView, InTheWay
from bot.core.features import Wait
from bot.core.records import Amount, Change, Character, Count, Public, Reason, TableRules
from bot.core.transaction import Transaction, Update
from bot.core.views import Outdated
from bot.core.visibility import Viewer
from bot.features.dice.events import DAMAGE_WAITS, Roll, Rolling, pressed_roll, replayed
from bot.features.pools.rules import PoolEvent
from mechanics import limits
from mechanics.ap import Pool, VaguePool
from mechanics.combat import Defence
from mechanics.errors import Refusal
from mechanics.game import Outcome
from mechanics.messages import Text, _, ngettext, pgettext


class Landing(PoolEvent, frozen=True):
    """Damage or healing. Its parent, if it has one, is the roll that it came from."""

    amount: Public[Amount]

    @property
    def undo_needs_approval(self) -> bool:
        return True

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        if entry.parent is None or not isinstance(roll := (parent := log.get(tx, entry.parent)).event, Roll):
            return None
        dealt = max(roll.dealt + (self.amount if redo else -self.amount), 0)
        if dealt > roll.damage:
            raise InTheWay(_("That roll has been applied again since."), log.children(tx, parent))
        log.amend(tx, parent, event=replace(roll, dealt=dealt, due=dealt < roll.damage))
        return None if redo or parent.undone_by else _("The roll, #{number}, stands.", number=parent.number)

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        source = entry.parent and _("from #{parent}", parent=entry.parent)
        return text.dotted(super().words(view, entry, in_full), source)


class Damage(Landing, frozen=True, tag="damage"):
    # This is the entry of the attack, if it waited for an Evade. The damage has been due since then.
    declared: Public[Count | None] = None

    lands_late = True

    def moved(self, pool: Pool | None, change: Change, rules: TableRules) -> Pool | None:
        return pool.damaged(self.amount, rules) if pool and not pool.ko else None

    def line(self, view: EntryView, change: Change) -> Text:
        before, after = change.before, change.after
        late = before and after and after.ko and self.amount < before.ap and after.wounds < after.maximum
        late = late and not isinstance(after, VaguePool)
        takes = ngettext(
            "{name} takes **{count} damage**",
            "{name} takes **{count} damage**",
            self.amount,
            name=view.name(change.character),
        )
        return text.dotted(takes, wording.pool(change), late and _("it was enough before the refill"))

    def late_blow(self, entry: Entry) -> tuple[int, int] | None:
        return (self.amount, self.declared or entry.parent) if entry.parent else None

    def milestone(self, view: EntryView, entry: Entry) -> Text:
        felled = any(change.after and change.after.ko for change in entry.changes)
        return _("**{name} is K.O.'d.**", name=view.name(entry.changes[0].character)) if felled else ""

    def fault(self, entry: Entry) -> Text:
        return "" if entry.changes else _("Entry #{number} damages nobody.", number=entry.number)


class Heal(Landing, frozen=True, tag="heal"):
    def moved(self, pool: Pool | None, change: Change, rules: TableRules) -> Pool | None:
        return pool and pool.healed(self.amount)

    def line(self, view: EntryView, change: Change) -> Text:
        name = view.name(change.character)
        if not change.ap_delta and not isinstance(change.after, VaguePool):
            return _("{name} has no damage to heal", name=name)
        return text.dotted(_("{name} is healed", name=name), wording.pool(change))


class DamageDue(Wait):
    """Damage waits for its target's press, and a revival for a GM's."""

    id, rank, about = DAMAGE_WAITS, 30, "target"

    def live(self, tx: Transaction, asking: list[Entry]) -> list[Entry]:
        return [entry for entry, _ in due(tx, asking)]

    def owners(self, tx: Transaction, entry: Entry) -> list[int | None]:
        roll = entry.event
        assert isinstance(roll, Roll)
        return [None if roll.effect == "heal" else tx.character(roll.target or 0).owner_id]

    def words(self, tx: Transaction, view: EntryView) -> Text:
        rolls = [roll for _, roll in view.standing(Roll)]
        target = view.name(rolls[0].target or 0)
        if rolls[0].effect == "heal":
            return _("{target}: revive?", target=target)
        amount = sum(roll.undealt for roll in rolls)
        return ngettext("{target}: {count} damage", "{target}: {count} damage", amount, target=target)


DAMAGE_DUE = DamageDue()


@dataclass(frozen=True, slots=True)
class RollFacts:
    """What a card of rolls needs besides its entries."""

    outcomes: Mapping[int, Outcome[Any]]  # This holds each roll's working, by its entry's number.
    due: Collection[int]  # Apply would land the damage or healing of these entries now.
    defences: Sequence[Defence] = ()  # An attack waits for its defender to pick one of these.
    shares: Mapping[int, Any] = field(default_factory=dict)  # These are the facts of each target's share.
    trait: Text = ""  # A challenger rolls this.


def follow(tx: Transaction, entry: Entry) -> None:
    """Land or offer a roll's damage or healing, now that the table can see it."""
    roll = (entry := log.get(tx, entry.number)).event
    if not isinstance(roll, Roll) or roll.damage <= roll.dealt or _why_not(tx, entry, roll):
        return
    target, rule = tx.character(roll.target or 0), tx.table.rules.damage
    if roll.effect == "heal":
        waits = target.ko and bool(tx.gms) and not tx.is_gm
    else:
        waits = rule == "ask" or (rule == "npcs" and not target.npc)
    if waits:
        log.amend(tx, entry, event=replace(roll, due=True))
    else:
        _land(tx, [(entry, roll)], entry.user_id)


def apply(tx: Transaction, ref: EntryRef, offered: int = 0) -> EntryView:
    """Land what waits from a roll, or from all of a group's. `offered` is the amount on the button."""
    pressed, rolling = pressed_roll(tx, ref)
    target = tx.character(rolling.target or 0)
    if rolling.effect == "heal":
        rights.require_gm_if_named(tx, _("Only a GM can revive."))
    else:
        rights.controlled(tx, target, _("This damage is the defender's to take."))
    family = log.family(tx, pressed)
    if not (rolls := due(tx, family)):
        if left := _unapplied(family):
            raise Outdated(_why_not(tx, *left[0]))
        raise Outdated(_("#{number} has already been applied.", number=pressed.number))
    if 0 < offered < (amount := sum(roll.undealt for _, roll in rolls)):
        raise Outdated(
            _(
                "That damage has since risen from {offered} to {amount}. Press again to take it.",
                offered=offered,
                amount=amount,
            )
        )
    _land(tx, rolls, tx.caller.user_id)
    return views.of_card(tx, pressed)


def by_hand(tx: Transaction, amount: int, character: rights.Which) -> EntryView:
    """Deal damage by hand. The members of a group who cannot be harmed are left out."""
    limits.within(pgettext("subject", "Damage"), amount, 1, limits.AP)
    cast = groups.controlled(tx, character)
    hurt = [
        Update(who, replace(who, pool=rights.pool_of(who).damaged(amount, tx.table.rules)), Reason.DAMAGE)
        for who in cast
        if not _why_unharmed(who)
    ]
    if not hurt:
        raise Refusal(_why_unharmed(cast[0]))
    return views.of_change(tx, log.record(tx, Damage(amount), *hurt))


def due(tx: Transaction, family: Iterable[Entry]) -> list[tuple[Entry, Roll]]:
    """Return the rolls of one card that Apply would land now. It stops at the blow that fells the target."""
    rolls = _unapplied(family)
    if not rolls or _why_not(tx, *rolls[0]):
        return []
    entry, first = rolls[0]
    if len(rolls) == 1 or first.effect == "heal":
        return rolls
    amounts = (roll.undealt for _, roll in rolls)
    return rolls[: len(replay.hurt(tx, tx.character(first.target or 0), amounts, entry.parent))]


@views.card_facts.register
def roll_facts(event: Rolling, viewer: Viewer, family: list[Entry], with_working: bool) -> RollFacts:
    readable = (each for each in family if with_working and viewer.admits(each.audience, each.user_id))
    outcomes = {
        each.number: outcome
        for each in readable
        if isinstance(each.event, Roll) and (outcome := replayed(each.event))
    }
    return RollFacts(outcomes, {each.number for each, _ in due(viewer.tx, family)})


def facts(view: EntryView) -> RollFacts:
    return view.facts or RollFacts({}, ())


def _why_not(tx: Transaction, entry: Entry, roll: Roll) -> Text:
    """Return why a roll's damage or healing cannot land, or "" if it can."""
    assert roll.target is not None
    if entry.number < tx.table.era:
        return _(
            "#{number} expired with its fight or session. /ap damage and /ap gain work by hand.",
            number=entry.number,
        )
    if tx.table.rules.damage == "off" and roll.effect == "damage":
        return _("This table's damage rule is off. /ap damage deals it by hand.")
    target = tx.character(roll.target)
    if target.absent:
        return _("The target is gone.")
    if roll.effect == "damage" and log.fell_and_rose(tx, target.number, entry.number):
        return _(
            "{name} has been K.O.'d since #{number}. /ap damage deals it by hand.",
            name=target.name,
            number=entry.number,
        )
    return "" if roll.effect == "heal" and target.pool else _why_unharmed(target)


def _why_unharmed(target: Character) -> Text:
    if target.pool is None:
        return _("{name} has no AP to take damage from. Give them a pool with /ap set.", name=target.name)
    return _("{name} is already K.O.'d.", name=target.name) if target.ko else ""


def _unapplied(family: Iterable[Entry]) -> list[tuple[Entry, Roll]]:
    return [(e, e.event) for e in family if isinstance(e.event, Roll) and e.event.due and not e.undone_by]


def _land(tx: Transaction, rolls: list[tuple[Entry, Roll]], user_id: int | None) -> None:
    """Land the damage or healing of one card's rolls, which share a target and an effect."""
    (first, attack), amounts = rolls[0], [roll.undealt for _, roll in rolls]
    target, heals = tx.character(attack.target or 0), attack.effect == "heal"
    if heals:
        pools = list(accumulate(amounts, Pool.healed, initial=rights.pool_of(target)))[1:]
    else:
        pools = replay.hurt(tx, target, amounts, first.parent or first.number)
    for (entry, roll), amount, pool in zip(rolls, amounts, pools, strict=True):
        log.amend(tx, entry, event=replace(roll, due=False, dealt=roll.damage))
        event = Heal(amount) if heals else Damage(amount, entry.parent)
        update = Update(target, replace(target, pool=pool), Reason(event.kind))
        log.record(tx, event, update, user_id=user_id, parent=entry.number, audience=entry.audience)
        target = update.after
