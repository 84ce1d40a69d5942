"""Keeping rolls under a name, and writing out the ones that a line names."""

from collections import Counter
from collections.abc import Iterator, Mapping

from bot.core import groups, rights, suggestions
from bot.core.features import Archive
from bot.core.records import Id, Label, Name, Record
from bot.core.store import Store
from bot.core.suggestions import Suggestions
from bot.core.transaction import Transaction
from mechanics import games, limits, names, ordinary
from mechanics.errors import Refusal
from mechanics.games import Line
from mechanics.messages import Text, _, pgettext


class SavedRoll(Record, frozen=True):
    user_id: Id
    name: Name
    roll: Label


SAVED = Store("saved_rolls", SavedRoll, key=["user_id", "name"], exported=True, undone=False, owner="user_id")


def save(tx: Transaction, name: str, typed: str) -> tuple[SavedRoll, str | None]:
    """Save a roll under a name. Return it, and the roll that it replaced, if any."""
    name = names.checked(pgettext("subject", "A saved roll's name"), name)
    if ordinary.is_bare(name):
        raise Refusal(
            _("{name} already means a roll. Name it with a word, like Fireball.", name=names.quoted(name))
        )
    own, values = listing(tx), _attributes(tx, None)
    others = {other: roll for other, roll in own.items() if names.fold(other) != names.fold(name)}
    games.check(games.with_saved(_checked(typed), others | {name: typed}, values))
    old = next((other for other in own if names.fold(other) == names.fold(name)), None)
    if old:
        SAVED.remove(tx, user_id=tx.caller.user_id, name=old)
    elif len(own) >= limits.SAVED_ROLLS:
        raise Refusal(
            _("You can keep {limit} rolls at a table. /saved remove makes room.", limit=limits.SAVED_ROLLS)
        )
    tx.introduce()
    new = SavedRoll(tx.caller.user_id, name, names.tidy(typed))
    SAVED.save(tx, new)
    return new, own[old] if old else None


def remove(tx: Transaction, typed: str) -> SavedRoll:
    own = listing(tx)
    name = _pick(typed, own, _("/saved add keeps one."))
    SAVED.remove(tx, user_id=tx.caller.user_id, name=name)
    return SavedRoll(tx.caller.user_id, name, own[name])


def listing(tx: Transaction) -> dict[str, str]:
    return {each.name: each.roll for each in SAVED.all(tx, user_id=tx.caller.user_id)}


def expand(tx: Transaction, typed: str, character: rights.Which | None) -> tuple[str, Line]:
    """Return the name of the saved roll that `typed` means, or "", and the line to roll."""
    own = listing(tx)
    typed = _checked(typed)
    values = _attributes(tx, character) if own else {}
    exact = any(names.fold(name) == names.fold(typed) for name in own)
    written = typed if exact else games.with_saved(typed, own, values)
    if exact or (written == typed and own and _is_part_of_a_name(typed, own, values)):
        name = _pick(typed, own)
        return name, games.read(games.with_saved(own[name], own, values))
    return "", games.read(written)


def expand_for_anyone(tx: Transaction, typed: str) -> Line:
    """Return the line for a call. A word that is none of the caller's saved rolls is left as an attribute."""
    return games.read(games.with_saved(_checked(typed), listing(tx), {}))


def suggest(tx: Transaction, typed: str) -> Suggestions:
    return suggestions.matching(typed, listing(tx))


def faults(archive: Archive) -> Iterator[Text]:
    saved = archive[SAVED]
    if len({(each.user_id, names.fold(each.name)) for each in saved}) < len(saved):
        yield _("One saved roll is there twice.")
    if max(Counter(each.user_id for each in saved).values(), default=0) > limits.SAVED_ROLLS:
        yield _("Somebody has more than {limit} saved rolls.", limit=limits.SAVED_ROLLS)


def _checked(typed: str) -> str:
    return names.checked(pgettext("subject", "A dice expression"), typed, limits.EXPRESSION)


def _pick(typed: str, own: dict[str, str], hint: Text = "") -> str:
    return names.pick(
        _("There is no saved roll called {typed}.", typed=names.quoted(typed)), typed, own, hint
    )


def _attributes(tx: Transaction, character: rights.Which | None) -> Mapping[str, int]:
    who = rights.active(tx) if character is None else groups.controlled(tx, character)[0]
    return who.attributes if who else {}


def _is_part_of_a_name(typed: str, own: dict[str, str], values: Mapping[str, int]) -> bool:
    """Return whether to look `typed` up among the saved names.

    Whatever is a roll by itself is not looked up. An unknown word is, so that its refusal lists the names.
    """
    if ordinary.is_bare(typed) or games.is_short_form(typed):
        return False
    attributes = names.matches(typed, values)
    if names.fold(typed) in map(names.fold, attributes):
        return False
    return bool(names.matches(typed, own)) or (names.fold(typed).isalpha() and not attributes)
