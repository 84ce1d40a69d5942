"""Whether what waits for an answer can still happen, as the table now stands."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.model.entry import Entry
from bot.model.events.declarations import Actor, Declaration
from bot.model.events.hilo import Call
from bot.model.events.rolls import Roll
from bot.model.records import Character
from bot.play import replay
from bot.play.transaction import Transaction
from bot.store import entries
from mechanics import combat
from mechanics.ap import Pool
from mechanics.combat import Defence
from mechanics.game import Evadable, Sheet
from mechanics.games import GAMES

EXPIRED = "A session has ended or begun since this was declared."


def of_declaration(tx: Transaction, entry: Entry, declared: Declaration) -> str:
    """Why it can no longer be rolled, or "" if it can."""
    if entry.number < tx.table.era:
        return EXPIRED
    if not declared.asked() or declared.target is None:
        return "This has been erased."
    if all(of_actor(tx, actor, declared) for actor in declared.actors):
        return of_actor(tx, declared.actors[0], declared)
    target = tx.character(declared.target)
    if target.deleted or target.hidden:
        return "The target is gone."
    return f"{target.name} is already K.O.'d." if target.ko else ""


def close_if_stale(tx: Transaction, entry: Entry, declared: Declaration) -> str:
    """The reason, if it was."""
    if not (stale := of_declaration(tx, entry, declared)):
        return ""
    tx.amend(entry, event=replace(declared, state="stale"))
    return f"{stale} Nothing was rolled or charged."


def clear_expired(tx: Transaction) -> None:
    """Close every declaration, when a session starts or ends. Each card says so at its next press."""
    for waits in ("evade", "oppose"):
        for entry in list(entries.waiting(tx.db, tx.table.id, waits, 0)):
            assert isinstance(entry.event, Declaration)
            cleared = replace(entry.event, state="stale", label="", inputs={})
            entries.save(tx.db, tx.table.id, replace(entry, event=cleared))


def missing(tx: Transaction, entry: Entry) -> list[Character]:
    """Who has yet to answer, if this is a call."""
    if not isinstance(entry.event, Call):
        return []
    rolled = {child.character for child in tx.children(entry) if isinstance(child.event, Roll)}
    cast = (tx.character(number) for number in entry.event.characters if number not in rolled)
    return [who for who in cast if not who.deleted and not who.hidden]


def of_actor(tx: Transaction, actor: Actor, declared: Declaration) -> str:
    """Why one of those declared cannot roll, or "" if they can."""
    if actor.character is None:
        return ""
    who = tx.character(actor.character)
    name = "The roller" if who.hidden else who.name
    if who.deleted:
        return f"{name} has since been deleted."
    if who.owner_id != actor.owner_id:
        return f"{name} has since changed hands."
    if actor.skipped:
        return f"{name} could not act when this was declared."
    if who.ko or (GAMES[declared.game].spends_ap and not who.able):
        return f"{name} is now K.O.'d." if who.ko else f"{name} is now spent."
    return ""


def of_effect(tx: Transaction, entry: Entry, roll: Roll) -> str:
    """Why a roll's damage or healing cannot land, or "" if it can."""
    assert roll.target is not None
    if entry.number < tx.table.era:
        return f"#{entry.number} expired with its session. /ap damage and /ap gain work by hand."
    if tx.table.rules.damage == "off" and roll.effect == "damage":
        return "This table's damage rule is off. /ap damage deals it by hand."
    target = tx.character(roll.target)
    if target.deleted or target.hidden:
        return "The target is gone."
    if roll.effect == "damage" and entries.fell_and_rose(tx.db, tx.table.id, target.number, entry.number):
        return f"{target.name} has been K.O.'d since #{entry.number}. /ap damage deals it by hand."
    return "" if roll.effect == "heal" and target.pool else of_victim(target)


def unapplied(family: Iterable[Entry]) -> list[tuple[Entry, Roll]]:
    return [(e, e.event) for e in family if isinstance(e.event, Roll) and e.event.due and not e.undone_by]


def due(tx: Transaction, family: Iterable[Entry]) -> list[tuple[Entry, Roll]]:
    """The rolls of one card that Apply would land now. Those after a blow that fells would not land."""
    rolls = unapplied(family)
    if not rolls or of_effect(tx, *rolls[0]):
        return []
    entry, first = rolls[0]
    if len(rolls) == 1 or first.effect == "heal":
        return rolls
    amounts = (roll.damage - roll.dealt for _, roll in rolls)
    return rolls[: len(replay.hurt(tx, tx.character(first.target or 0), amounts, entry.parent))]


def of_victim(target: Character) -> str:
    if target.pool is None:
        return f"{target.name} has no AP to take damage from. Give them a pool with /ap set."
    return f"{target.name} is already K.O.'d." if target.ko else ""


def defences(tx: Transaction, declared: Declaration) -> list[Defence]:
    """The Evades that the target may choose from now, and what each leaves them to expect of it all."""
    pool = None if declared.target is None else tx.character(declared.target).pool
    actors = [actor for actor in declared.actors if declared.asked() and not of_actor(tx, actor, declared)]
    each = [defences_against(tx, declared, actor, pool) for actor in actors]
    together = len(each) > 1 and each[0] and declared.effect == "damage"
    return (together and combat.in_a_row(tx.table.rules, pool, each)) or max(each, key=len, default=[])


def defences_against(
    tx: Transaction, declared: Declaration, actor: Actor, pool: Pool | None
) -> list[Defence]:
    game, options = declared.asked() or (None, None)
    if not isinstance(game, Evadable) or declared.target is None or declared.effect == "heal":
        return []
    found = game.defences(options, Sheet(actor.attributes), tx.table.rules, pool)
    return found if declared.effect == "damage" else [combat.harmless(defence) for defence in found]
