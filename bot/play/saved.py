"""`/roll`, and the saved rolls that it can name."""

import dataclasses
from collections.abc import Mapping

from bot.model.entry import EntryView
from bot.model.records import SavedRoll
from bot.play import groups, rights, rolls
from bot.play.rolls import Request
from bot.play.transaction import Transaction
from bot.store import saved
from mechanics import games, limits, names, ordinary
from mechanics.errors import Refusal
from mechanics.games import Line


def roll(tx: Transaction, typed: str, request: Request) -> EntryView:
    name, line = expand(tx, typed, request.character)
    return rolls.roll(
        tx, line, dataclasses.replace(request, label=request.label or ("" if line.comment else name))
    )


def expand(tx: Transaction, typed: str, character: rights.Which | None) -> tuple[str, Line]:
    """The saved roll's name, if one is meant, and what to roll."""
    own = listing(tx)
    typed = names.checked("A dice expression", typed, limits.EXPRESSION)
    values = _values(tx, character) if own else {}
    exact = any(names.fold(name) == names.fold(typed) for name in own)
    written = typed if exact else games.with_saved(typed, own, values)
    if exact or (written == typed and own and _is_part_of_a_name(typed, own, values)):
        name = names.pick("saved roll", typed, own)
        return name, games.read(games.with_saved(own[name], own, values))
    return "", games.read(written)


def expand_for_anyone(tx: Transaction, typed: str) -> Line:
    """For a call, where a word that is not one of the caller's saved rolls is each roller's attribute."""
    return games.read(
        games.with_saved(names.checked("A dice expression", typed, limits.EXPRESSION), listing(tx), {})
    )


def listing(tx: Transaction) -> dict[str, str]:
    return saved.of_user(tx.db, tx.table.id, tx.caller.user_id)


def save(tx: Transaction, name: str, text: str) -> tuple[SavedRoll, str | None]:
    """The roll as saved, and what it replaced."""
    name = names.checked("A saved roll's name", name)
    if ordinary.is_bare(name):
        raise Refusal(f"{names.quoted(name)} already means a roll. Name it with a word, like Fireball.")
    own, values = listing(tx), _values(tx, None)
    others = {other: roll for other, roll in own.items() if names.fold(other) != names.fold(name)}
    games.check(
        games.with_saved(
            names.checked("A dice expression", text, limits.EXPRESSION), others | {name: text}, values
        )
    )
    old = next((other for other in own if names.fold(other) == names.fold(name)), None)
    if old:
        saved.remove(tx.db, tx.table.id, tx.caller.user_id, old)
    elif len(own) >= limits.SAVED_ROLLS:
        raise Refusal(f"You can keep {limits.SAVED_ROLLS} rolls at a table. /saved remove makes room.")
    tx.introduce()
    new = SavedRoll(tx.caller.user_id, name, names.tidy(text))
    saved.add(tx.db, tx.table.id, new)
    return new, own[old] if old else None


def remove(tx: Transaction, typed: str) -> SavedRoll:
    own = listing(tx)
    name = names.pick("saved roll", typed, own, "/saved add keeps one.")
    saved.remove(tx.db, tx.table.id, tx.caller.user_id, name)
    return SavedRoll(tx.caller.user_id, name, own[name])


def _values(tx: Transaction, character: rights.Which | None) -> Mapping[str, int]:
    who = rights.active(tx) if character is None else groups.controlled(tx, character)[0]
    return who.attributes if who else {}


def _is_part_of_a_name(typed: str, own: dict[str, str], values: Mapping[str, int]) -> bool:
    """Whatever is a roll by itself beats the start of a saved name. A word that is nothing gets the names."""
    if ordinary.is_bare(typed) or games.is_short_form(typed):
        return False
    attributes = names.matches(typed, values)
    if names.fold(typed) in map(names.fold, attributes):
        return False
    return bool(names.matches(typed, own)) or (names.fold(typed).isalpha() and not attributes)
