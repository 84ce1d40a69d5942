"""What to offer while somebody types. Whatever is offered must work when sent."""

from collections.abc import Callable, Iterable
from itertools import islice

from bot.core import groups, log, rights, tables, views
from bot.core.entry import Entry, EntryView
from bot.core.records import Character
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from mechanics import names
from mechanics.messages import Text, _

MOST = 25
LONGEST = 100  # Discord allows a label or a value this many characters.
LOOK_BACK = 60  # entries

Suggestions = dict[str, Text]  # labels, by value
Fits = Callable[[Transaction, Character], bool]


def anyone(tx: Transaction, who: Character) -> bool:
    return True


def own(tx: Transaction, who: Character) -> bool:
    return tx.may_act_for(who)


def pooled(tx: Transaction, who: Character) -> bool:
    return who.pool is not None


def able(tx: Transaction, who: Character) -> bool:
    return own(tx, who) and who.able


def standing(tx: Transaction, who: Character) -> bool:
    return not who.ko and not who.hidden


def characters(tx: Transaction, typed: str, fits: Fits) -> Suggestions:
    labels = {who.name: rights.labelled(who) for who in rights.known(tx) if fits(tx, who)}
    return {name: labels[name] for name in matching(typed, labels)}


def those_away(tx: Transaction, typed: str) -> Suggestions:
    """Suggest those who are away, and for whom the caller may act."""
    return matching(typed, tables.away_names(tx) if tx.is_gm else (who.name for who in tx.own() if who.away))


def characters_and_groups(tx: Transaction, typed: str, fits: Fits) -> Suggestions:
    """Suggest groups and then characters. After a comma, suggest the list so far with one more name."""
    head, comma, tail = typed.rpartition(",")
    cast = rights.known(tx)
    named = {f"{stem} *": members for stem, members in groups.among(cast).items()}
    sides = groups.sides(cast).items()
    whole = {side: members for side, members in sides if all(fits(tx, who) or who.ko for who in members)}
    named |= {tx.taught(groups.SIDES[side]): members for side, members in whole.items()}
    mobs = [
        name
        for name, members in named.items()
        if sum(fits(tx, who) for who in members) > 1 and all(own(tx, who) or fits(tx, who) for who in members)
    ]
    word = groups.sought(tx, tail, mobs)
    whole_groups = {mob: _("{group} (all of them)", group=mob) for mob in matching(word, mobs)}
    offers = whole_groups | characters(tx, tail.strip(), fits)
    listed = {f"{head}, {value}": f"{head}, {value}" for value in offers if value not in head}
    return characters(tx, typed, fits) | listed if comma else offers


def recent_entries(tx: Transaction, typed: str, fits: Callable[[Transaction, Entry], bool]) -> EntryView:
    latest = islice(log.involving(tx, None, 0, tables.END, True), LOOK_BACK)
    digits = names.plain(typed).lstrip("#").partition(" ")[0]
    offered = (entry for entry in latest if str(entry.number).startswith(digits) and fits(tx, entry))
    return views.of_entries(Viewer(tx), islice(offered, MOST))


def acting(tx: Transaction, character: str | None) -> list[Character]:
    return [*filter(None, [rights.active(tx)])] if character is None else groups.controlled(tx, character)


def matching(typed: str, texts: Iterable[str]) -> Suggestions:
    """Suggest the texts that match what was typed. An exact match comes first, and then each prefix match."""
    key, texts = names.fold(typed[:200]), list(texts)
    near = names.matches(typed[:200], texts)
    found = [text for text in texts if key in names.fold(text) or text in near]
    found.sort(key=lambda text: (names.fold(text) != key, not names.fold(text).startswith(key)))
    return {text: text for text in found[:MOST]}
