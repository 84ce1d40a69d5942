"""Several characters at once: `all goblins`, `Goblin *`, `party`, `foes` or `Kenji, Sable`."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from bot.core import rights
from bot.core.records import Character
from bot.core.rights import Which
from bot.core.transaction import Transaction
from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import _, pgettext

PARTY, FOES = "party", "foes"
SIDES = {
    # Translators: A "typed" message lists, with commas, the words that are read. The first is suggested.
    PARTY: pgettext("typed", "party"),
    FOES: pgettext("typed", "foes"),
}

_NOBODY = {PARTY: _("There is nobody in the party."), FOES: _("There are no foes in view.")}
_NUMBERED = re.compile(r"(.*\S)\s+\d+")
# Translators: These stand before the name of a group, as in "all goblins".
_ALL = pgettext("typed", "all, all the")
# Translators: These are the endings of plural nouns. "ies>y" makes "harpies" find Harpy.
_PLURALS = pgettext("typed", "s, es, ies>y, ves>f, ves>fe, men>man")
_PART = re.compile(r' *("(?:[^"]|"")+"(?= *(?:[,、]|$))|[^,、]+)')
_COMMA = re.compile(" ?[,、] ?")


def find(
    tx: Transaction,
    typed: Which,
    prefer_own: bool = False,
    away_too: bool = False,
    within: list[Character] | None = None,
) -> list[Character]:
    """Return each character that the text names, once. An exact name wins over a group or a list.

    Groups are made of those in play, or of those `within` a given list.
    """
    if isinstance(typed, int):
        return [rights.find(tx, typed, away_too=away_too)]
    # The roster is loaded once, because a list may name all of it.
    cast = {who.name: who for who in (rights.known(tx) if within is None else within)}
    groups = among(cast.values())
    exact = {names.fold(f"{name} *"): members for name, members in groups.items()}
    by_side, side_of = sides(cast.values()), tx.meanings(SIDES)
    exact |= {word: by_side[side] for word, side in side_of.items()}
    exact |= {names.fold(name): [who] for name, who in cast.items()}

    def look_up(part: str) -> list[Character]:
        if names.fold(part) not in exact and len(part) > 2 and part[0] == part[-1] == '"':
            part = part[1:-1].replace('""', '"')
        if found := exact.get(names.fold(part)):
            return found
        if names.fold(part) in exact:
            raise Refusal(_NOBODY[side_of[names.fold(part)]])
        if (word := group_word(tx, part)) and not names.matches(part, cast):
            singular = _singular(tx, word, groups)
            if word in side_of and not names.matches(singular, groups):
                return look_up(word)
            as_typed = " ".join(part.rstrip(" *").split()[-len(word.split()) :])
            unknown = _("There is no group called {typed}.", typed=names.quoted(as_typed))
            advice = _("A group is characters with numbers, like Goblin 1 and Goblin 2.")
            return groups[names.pick(unknown, singular, groups, advice)]
        return [rights.pick(tx, part, cast, prefer_own, away_too)]

    plain = names.plain(typed)
    parts = [part.strip() for part in _PART.findall(plain) if part.strip()]
    if len(parts) < 2 or names.fold(rights.unlabelled(tx, plain)) in exact:
        return look_up(plain)
    if len(parts) > limits.CHARACTERS:
        limit, count = limits.CHARACTERS, len(parts)
        raise Refusal(
            _("A list can have {limit} names at most; this one has {count:,}.", limit=limit, count=count)
        )
    with_commas = {name: key for name in cast if "," in (key := _search_key(name))}
    for pair in pairwise(parts):
        key = _search_key(",".join(pair)).rstrip(" *")
        for name in [name for name, joined in with_commas.items() if key in joined]:
            if any(names.matches(part, cast) != [name] for part in pair):
                raise Refusal(
                    _(
                        "{typed} could be two names, or part of {name}. Put each name in quotes: "
                        '{quoted} for that one, or "{first}", "{second}" for the two.',
                        typed=names.quoted(", ".join(pair)),
                        name=names.quoted(name),
                        quoted=_as_typed_in_a_list(name),
                        first=pair[0],
                        second=pair[1],
                    )
                )
    return list({who.number: who for part in parts for who in look_up(part)}.values())


def controlled(tx: Transaction, typed: Which | None) -> list[Character]:
    """Return the characters named, or else the active one. The caller must be able to act for all of them."""
    if typed is None:
        return [rights.required_actor(tx, None)]
    return [rights.controlled(tx, who) for who in find(tx, typed, prefer_own=True, away_too=True)]


def sides(cast: Collection[Character]) -> dict[str, list[Character]]:
    """Return the players' characters, and the NPCs that the table can see, by the word for each."""
    return {
        PARTY: [who for who in cast if not who.npc],
        FOES: [who for who in cast if who.npc and not who.unseen],
    }


def group_word(tx: Transaction, typed: str) -> str | None:
    """Return the `goblins` of `all goblins` or the `goblin` of `Goblin *`, folded. Other text gives None."""
    key = names.fold(typed)
    for word in sorted(tx.words_for(_ALL), key=len, reverse=True):
        if f"{key} ".startswith(f"{word} "):
            return key.removeprefix(word).strip(" *")
    return key.rstrip(" *") if key.endswith("*") else None


def sought(tx: Transaction, typed: str, stems: Collection[str]) -> str:
    """Return what to look for among the names of groups, while one is being typed."""
    word = group_word(tx, typed)
    return _singular(tx, names.fold(typed) if word is None else word, stems)


def stem(who: Character) -> str | None:
    """Return the name of the group that a character is in, such as Goblin for Goblin 2."""
    return stem_of(who.name)


def stem_of(name: str) -> str | None:
    numbered = _NUMBERED.fullmatch(name)
    return numbered[1] if numbered else None


def key(who: Character) -> str | int:
    """Return what a character has in common with the rest of their group, and with nobody else."""
    return names.fold(stem(who) or "") or who.number


def picked(tx: Transaction, character: int, whole_group: bool) -> Which:
    """Return what a pick from a menu means: one character, or their whole group."""
    name = stem(rights.find(tx, character, away_too=True)) if whole_group else None
    return f"{name} *" if name else character


def among(cast: Iterable[Character]) -> dict[str, list[Character]]:
    """Return the groups among these characters, by their stems."""
    found: dict[str, list[Character]] = {}
    spelt: dict[str, str] = {}
    for who in cast:
        if name := stem(who):
            found.setdefault(spelt.setdefault(names.fold(name), name), []).append(who)
    return found


def _as_typed_in_a_list(name: str) -> str:
    """Return a name as it is typed in a list, where one with a comma needs quotes."""
    return '"' + name.replace('"', '""') + '"' if _COMMA.search(names.plain(name)) else name


def _search_key(text: str) -> str:
    """Spell every comma alike, and put a space before each word so that a search starts at one."""
    return " " + _COMMA.sub(", ", names.fold(text))


def _singular(tx: Transaction, typed: str, known: Collection[str]) -> str:
    """Put each word in the singular, where a known name has that. In `loups des marais` it is the first."""
    endings = [ending.partition(">") for ending in tx.words_for(_PLURALS)]

    def found(word: str) -> str:
        forms = (word.removesuffix(plural) + one for plural, _mark, one in endings if word.endswith(plural))
        return next((form for form in (word, *forms) if names.matches(form, known)), word)

    return re.sub("[^ -]+", lambda word: found(word[0]), typed[: limits.LABEL])
