"""What to offer while somebody types. Whatever is offered must work when sent."""

import re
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
LOOK_BACK = 60  # entries

Suggestions = dict[str, Text]  # value -> label
Fits = Callable[[Transaction, Character], bool]


def anyone(tx: Transaction, who: Character) -> bool:
    return True


def own(tx: Transaction, who: Character) -> bool:
    return tx.may_act_for(who)


def pooled(tx: Transaction, who: Character) -> bool:
    return who.pool is not None


def able(tx: Transaction, who: Character) -> bool:
    return own(tx, who) and who.able


def characters(tx: Transaction, typed: str, fits: Fits) -> Suggestions:
    labels = {who.name: rights.labelled(who) for who in rights.known(tx) if fits(tx, who)}
    return {name: labels[name] for name in matching(typed, labels)}


def characters_and_groups(tx: Transaction, typed: str, fits: Fits) -> Suggestions:
    """Each group and then each character; after a comma, the list so far with one more."""
    head, comma, tail = typed.rpartition(",")
    cast = rights.known(tx)
    mobs = [
        f"{stem} *"
        for stem, members in groups.among(cast).items()
        if sum(fits(tx, who) for who in members) > 1 and all(own(tx, who) or fits(tx, who) for who in members)
    ]
    word = re.sub(r"^all\b\s*|(?<=\w\w)s$|\s*\*$", "", tail.strip(), flags=re.I)
    offers = {mob: _("{mob} (all of them)", mob=mob) for mob in matching(word, mobs)} | characters(
        tx, tail.strip(), fits
    )
    listed = {f"{head}, {value}": f"{head}, {value}" for value in offers if value not in head}
    return characters(tx, typed, fits) | listed if comma else offers


def standing(tx: Transaction, who: Character) -> bool:
    return not who.ko and not who.hidden


def recent_entries(tx: Transaction, typed: str, fits: Callable[[Transaction, Entry], bool]) -> EntryView:
    latest = islice(log.involving(tx, None, 0, tables.END, True), LOOK_BACK)
    digits = names.plain(typed).lstrip("#").partition(" ")[0]
    offered = (entry for entry in latest if str(entry.number).startswith(digits) and fits(tx, entry))
    return views.of_entries(Viewer(tx), islice(offered, MOST))


def acting(tx: Transaction, character: str | None) -> list[Character]:
    return [*filter(None, [rights.active(tx)])] if character is None else groups.controlled(tx, character)


def matching(typed: str, texts: Iterable[str]) -> Suggestions:
    key, texts = names.fold(typed[:200]), list(texts)
    near = names.matches(typed[:200], texts)
    found = sorted(
        (text for text in texts if key in names.fold(text) or text in near), key=lambda text: _rank(key, text)
    )
    return {text: text for text in found[:MOST]}


def _rank(key: str, text: str) -> tuple[bool, bool]:
    return names.fold(text) != key, not names.fold(text).startswith(key)
