"""Attributes as people type them: lists (`Daring 3, AP 12`) and sums (`Daring+1[help]`)."""

import re
from collections import ChainMap, Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal

from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import Text, _, joined, pgettext

_SEPARATORS = r",;、。،؛/\\|&・·•"
_BEFORE_FIRST = re.compile(rf"(?:[\s{_SEPARATORS}]|[-*.](?=\s|$))*")
# After a comma, the "y" of "y axis" belongs to the name.
_BETWEEN = re.compile(rf" (?:und|et|y|e) (?=[^\W\d])|{_BEFORE_FIRST.pattern}(?:and\s(?=[^\W\d]))?")
# These mean "of" only after a pool, because "str 4 sur 3" is two attributes.
_OUT_OF = re.compile(r" (?:von|sur|de) (?=\d)")
_ANOTHER_NUMBER = r"\s+[+-]?\d+\b"
_PAIR = re.compile(
    rf"""(?P<name>[^,;、=:]+?) \s* (?: (?P<step>[-+*/×÷])\s?= | (?P<mark>[=:]) )? \s* (?P<bracket>\()?
    (?!(?<=[^\W\d]) \d+ {_ANOTHER_NUMBER})             # In "Slot1 4" the 1 belongs to the name.
    (?P<value>(?P<sign>[+-]\s?)? (?<!\d)(?<!\d\.) \d+) # The value is not the tail of another number.
    (?:\s?(?:/|of)\s?(?P<most>\d+))? (?(bracket)\))
    (?P<remark>\s?\([+-]?\d+\))?
    (?![.,/]\d) (?!\s*[-+]?\s?[=:])                    # It is whole, and no part of a name like "Lore 2: 5".
    (?= [\s{_SEPARATORS}] | \.?$ | \.\s
      | (?![dDwWкКдДxX]\d)                             # More pairs may follow at once, as in "Str14Dex12".
        (?:[^\W\d][^\s\d{_SEPARATORS}=:]* (?(mark)[=:][+-]?) \d+)++ (?!{_ANOTHER_NUMBER}|\s*[-+]?[=:]) )
    """,
    re.VERBOSE,
)
# The end of what would be a name, were the last number of 1d6, 1-3 or 1/2/3 taken for the value.
_UNFINISHED_VALUE = re.compile(r"(?:\s\d+[^\w\s)\]]?|\sd\d*|\d[dwкдx]\d*)$", re.IGNORECASE)
_MAXIMUM = "(max(?:im(?:um|al|os?))?|total)"
_POOL_NAME = re.compile(
    rf"(?:{_MAXIMUM}|current)?"
    r"(?:ap|actionpoints?|aktionspunkte|pointsdaction|puntosdeaccion|pontosdeacao)"
    rf"(?:{_MAXIMUM}|current|left|pool)?"
)
# What other games and languages call a pool. Any of these may be meant as an attribute.
_LIKE_A_POOL = re.compile(r"(?:max)?(?:hp|hitpoints|health|life|pa|lp|tp|pv|хп|од|行[动動][力点點])(?:max)?")
_BETWEEN_WORDS = re.compile(r"[()\[\]/&.']")
_SIGN_OUTSIDE_LABEL = re.compile(r"([+-])(?![^\[\]]*\])")
_LABELLED = re.compile(r"(.+?) ?\[([^\[\]]*)\]")
_NOT_IN_NAMES = "+,;=:、"
# Translators: List what your cards call Action Points, in short and in full.
POOL_WORDS = pgettext("typed", "AP, Action Points")
_LIST_EXAMPLE = _("Type each name and a whole number, like: Daring 3, Art of Fighting 8")


class Unclear(Refusal):
    """A word means no one attribute of the sheet."""

    word = ""  # The word is as it was typed.


class Unknown(Unclear):
    """The sheet has no such attribute."""


@dataclass(slots=True)
class Listed:
    """What a typed list says about a sheet."""

    values: dict[str, int] = field(default_factory=dict)
    steps: set[str] = field(default_factory=set)  # These values are added: Wits+=2.
    signed: set[str] = field(default_factory=set)  # These are set, but look like steps: Bow +1.
    pool: tuple[int, int] | None = None  # The AP left and the maximum.
    only_maximum: bool = False  # The list says nothing of the AP left.
    ap_step: int = 0
    remarks: list[str] = field(default_factory=list)  # These brackets were not read: 16 (+3).


@dataclass(frozen=True, slots=True)
class Term:
    sign: int
    value: int
    attribute: str | None = None
    label: str = ""
    is_condition: bool = False  # The label is then the condition's name, if that may be known.
    once: bool = False  # The condition ends with this roll.


@dataclass(frozen=True, slots=True)
class Modifier:
    """What a condition does to a roll."""

    name: str
    value: int
    attribute: str = ""  # It changes this attribute wherever that is read. With "", it changes each sum once.
    once: bool = False

    def __post_init__(self) -> None:
        limits.within("modifier", self.value, -limits.MODIFIER, limits.MODIFIER)
        limits.within("name", max(len(self.name), len(self.attribute)), 0, limits.NAME)

    def changes(self, attribute: str | None) -> bool:
        return bool(attribute) and names.fold(self.attribute) == names.fold(attribute or "")

    def term(self, sign: int = 1) -> Term:
        return Term(sign, self.value, label=self.name, is_condition=True, once=self.once)


@dataclass(frozen=True, slots=True)
class Sum:
    terms: tuple[Term, ...]
    excess: int = 0  # Conditions would have pushed it this far past a limit.

    @property
    def value(self) -> int:
        return sum(term.sign * term.value for term in self.terms) - self.excess

    @property
    def conditions(self) -> list[Term]:
        return [term for term in self.terms if term.is_condition]

    @property
    def is_repeatable(self) -> bool:
        return not any(term.once for term in self.terms)

    @property
    def is_plain(self) -> bool:
        """Whether it is only numbers, with no attribute, clock or condition to show."""
        return not any(term.attribute or term.is_condition for term in self.terms)

    @property
    def bare(self) -> int:
        """The value without any condition."""
        return sum(term.sign * term.value for term in self.terms if not term.is_condition)

    def stopped(self, low: int, high: int) -> "Sum":
        """Return the sum with its conditions stopped at these limits. A bare excess is kept."""
        if low <= self.value <= high or not low <= self.bare <= high:
            return self
        return Sum(self.terms, self.value - max(low, min(self.value, high)))

    @property
    def attributes(self) -> dict[str, int]:
        return {term.attribute: term.value for term in self.terms if term.attribute}


def checked_name(text: str) -> str:
    """Return an attribute's name. Refuse one that could be taken for a number, a sum or a list."""
    name = names.checked(pgettext("subject", "An attribute's name"), text)
    typed = names.plain(name)
    if re.fullmatch(r"[\d\s.-]+", typed) or typed[0] == "-" or any(mark in typed for mark in _NOT_IN_NAMES):
        raise Refusal(
            _(
                "{name} cannot name an attribute: use words, without + , ; = : or a leading minus.",
                name=names.quoted(name),
            )
        )
    return name


def checked_value(name: Text, value: int) -> int:
    return limits.within(name, value, -limits.ATTRIBUTE, limits.ATTRIBUTE)


def labelled(name: str, value: int) -> str:
    return f"{name} ({value})"


def find(typed: str, attributes: Mapping[str, int]) -> str:
    """Return the name of the attribute that `typed` means. Of a chain, the first map with a match wins."""
    tiers = attributes.maps if isinstance(attributes, ChainMap) else [attributes]
    found = next(filter(None, (names.matches(typed, tier) for tier in tiers)), [])
    if len(found) == 1:
        return found[0]
    missing = _("There is no attribute called {typed}.", typed=names.quoted(typed))
    hint = _("Type a number, or add the attribute with /char set.")
    unclear = (Unclear if found else Unknown)(names.why_unclear(missing, typed, list(attributes), hint))
    unclear.word = typed
    raise unclear


def meant(listed: Collection[str], sheet: Collection[str]) -> dict[str, str]:
    """Return the attribute that each listed name sets, which is the name itself where that is new.

    `Fighting` sets Art of Fighting if it is a whole word of that attribute alone, and no other listed
    name is one too. `Con` does not set Control.
    """
    if not sheet or all(name in sheet for name in listed):
        return {name: name for name in listed}
    spelt = {names.fold(name): name for name in sheet}
    keys = {name: names.fold(name) for name in listed}
    others = [(name, _in_words(key)) for key, name in spelt.items()]
    holders = {}
    for name, key in keys.items():
        typed = _in_words(key)
        holders[name] = [other for other, words in others if typed in words]
    claims = Counter(chain(*holders.values()))
    sole = {name: found[0] for name, found in holders.items() if len(found) == 1 and claims[found[0]] == 1}
    return {name: spelt.get(key) or sole.get(name, name) for name, key in keys.items()}


def _in_words(key: str) -> str:
    """Put a space round every word, so that a search for whole words is a search for text."""
    return f" {_BETWEEN_WORDS.sub(' ', key)} "


def pool_part(name: str, pool_words: Collection[str] = ()) -> Literal["ap", "maximum"] | None:
    """Return what a name such as `Max AP` says of a pool, if anything. `pool_words` may stand for AP."""
    readings = (_bare(name).replace(_bare(word), "ap", 1) for word in ("ap", *pool_words))
    found = next(filter(None, map(_POOL_NAME.fullmatch, readings)), None)
    if not found:
        return None
    return "maximum" if any(found.groups()) else "ap"


def free_pool_words(pool_words: Collection[str], listed: Iterable[str]) -> Collection[str]:
    """Return the words that may stand for AP among these names. Beside `AP` itself, `PA` is an attribute."""
    return () if any(map(pool_part, listed)) else pool_words


def sounds_like_a_pool(name: str) -> bool:
    return bool(_LIKE_A_POOL.fullmatch(_bare(name)))


def _bare(name: str) -> str:
    return re.sub(r"[\s_.'()-]", "", names.fold(name))


def checked_pool(given: tuple[int, int | None] | None, maximum: int | None) -> tuple[int, int] | None:
    """Return the AP left and the maximum, from `8` or `8/12` and a separate maximum. One number is both."""
    left, most = given or (maximum, None)
    if left is None:
        return None
    if most is None:
        most = left if maximum is None else maximum
    if maximum not in (None, most):
        raise Refusal(
            _(
                "The maximum AP is given as both {most} and {maximum}. Keep one of the two.",
                most=most,
                maximum=maximum,
            )
        )
    for amount in (left, most):
        limits.within(pgettext("subject", "AP"), amount, 0, limits.AP)
    if left > most:
        raise Refusal(
            _(
                "{left} AP is above the maximum of {most}. Put the AP left first, like 8/12.",
                left=left,
                most=most,
            )
        )
    return left, most


def read_sheet(text: str, is_new: bool = False, pool_words: Collection[str] = ()) -> Listed:
    """Read `Daring 3, Wits+=1, AP 8/12`. A new sheet has nothing to add to, so there `AP +2` is 2."""
    listed, pool = Listed(), []
    pairs = list(_pairs(text, pool_words))
    pool_words = free_pool_words(pool_words, (name for name, _pair in pairs))
    for name, pair in pairs:
        value = int(pair["value"].replace(" ", "")) * (-1 if pair["step"] == "-" else 1)
        most = int(pair["most"]) if pair["most"] else None
        if pair["step"] and is_new:
            raise Refusal(
                joined(" ", _("A new character has no {name} to change.", name=name), _LIST_EXAMPLE)
            )
        if pair["step"] not in (None, "+", "-"):
            raise Refusal(
                _(
                    "I can't read {typed}. A change adds or subtracts, like Wits+=2.",
                    typed=names.quoted(pair[0]),
                )
            )
        if pair["remark"]:
            listed.remarks.append(pair["remark"].strip())
        if part := pool_part(name, pool_words):
            is_step = not is_new and bool(pair["step"] or pair["sign"])
            pool.append((part if most is None else "both", value, most, is_step))
            continue
        if most is not None:
            raise Refusal(
                _(
                    "{name} takes one whole number, not {value}/{most}. Only AP has a maximum.",
                    name=name,
                    value=value,
                    most=most,
                )
            )
        if names.fold(name) in map(names.fold, listed.values):
            raise Refusal(_("{name} is in the list twice. Give each attribute once.", name=name))
        if len(listed.values) == limits.ATTRIBUTES:
            raise Refusal(_("A character can have {limit} attributes at most.", limit=limits.ATTRIBUTES))
        listed.values[name] = value if pair["step"] else checked_value(name, value)
        if pair["step"] or pair["sign"]:
            (listed.steps if pair["step"] else listed.signed).add(name)
    _read_pool(listed, pool)
    return listed


def _read_pool(listed: Listed, pool: Sequence[tuple[str, int, int | None, bool]]) -> None:
    given = [(value, most) for part, value, most, _ in pool if part != "maximum"]
    maxima = [value for part, value, _, _ in pool if part == "maximum"]
    if len(given) > 1 or len(maxima) > 1:
        raise Refusal(_("AP is in the list twice. Give it once, like AP 12 or AP 8/12."))
    if not any(is_step for *_, is_step in pool):
        listed.pool = checked_pool(next(iter(given), None), next(iter(maxima), None))
        listed.only_maximum = not given
    elif maxima or given[0][1] is not None:
        raise Refusal(_("AP +2 gains and AP -2 spends, with no maximum. To set one, use no sign: Max AP 12."))
    else:
        listed.ap_step = given[0][0]
        limits.within(pgettext("subject", "The amount"), abs(listed.ap_step), 1, limits.AP)


def _pairs(text: str, pool_words: Collection[str]) -> Iterator[tuple[str, re.Match[str]]]:
    """Yield each name with the parts of its value. There is at least one."""
    rest = _BEFORE_FIRST.sub("", names.with_signs(text), count=1)
    while True:
        pair = _PAIR.match(rest[: 2 * limits.NAME + 20])
        if not pair or (pair.end("name") == pair.start("value") and _UNFINISHED_VALUE.search(pair["name"])):
            problem = _("I can't read {typed} as an attribute.", typed=names.quoted(rest.strip(" ,;")))
            raise Refusal(joined(" ", problem, _LIST_EXAMPLE))
        if (of := _OUT_OF.match(rest, pair.end())) and pool_part(pair["name"], pool_words):
            rest = f"{pair[0]}/{rest[of.end() :]}"
            continue
        yield checked_name(pair["name"]), pair
        rest = _BETWEEN.sub("", rest[pair.end() :], count=1)
        if not rest.strip(" ,;、."):
            return


def read_sum(text: str, attributes: Mapping[str, int]) -> Sum:
    """Read `3`, `Daring`, `daring + wits - 1` or `Daring+1[help]`."""
    for name, value in attributes.items():
        # A picked suggestion. Discord sends its label, not its value, when a command is recalled or pasted.
        if text in (name, labelled(name, value)):
            return Sum((Term(1, value, name),))
    typed = names.with_signs(names.checked(pgettext("subject", "A number or sum"), text, limits.EXPRESSION))
    pieces = _SIGN_OUTSIDE_LABEL.split(typed)  # Words are at even places, and signs at odd ones.
    keys = {names.fold(names.with_signs(name)) for name in attributes}
    terms: list[Term] = []
    sign, start = 1, 0
    while start < len(pieces):
        end = _end_of_term(pieces, start, keys)
        word = "".join(pieces[start:end]).strip()
        if word:
            terms.append(_term(sign, word, attributes))
        elif end >= len(pieces):
            raise Refusal(
                _(
                    "{typed} stops short. Type a number or a sum, like 3 or Daring+1.",
                    typed=names.quoted(text),
                )
            )
        sign = (1 if word else sign) * (-1 if pieces[end : end + 1] == ["-"] else 1)
        start = end + 1
    return Sum(tuple(terms))


def _end_of_term(pieces: list[str], start: int, keys: set[str]) -> int:
    """Return where a term ends. A hyphen is part of a name that the sheet has, such as `Self-Control`."""
    for end in range(min(len(pieces), start + limits.NAME + 1), start + 1, -2):
        key = names.fold("".join(pieces[start:end]))
        if key in keys or ((found := _LABELLED.fullmatch(key)) and found[1] in keys):
            return end
    return start + 1


def _term(sign: int, word: str, attributes: Mapping[str, int]) -> Term:
    word, label = _without_label(word, attributes)
    if word.isdecimal():
        return Term(sign, int(word), label=label)
    if re.fullmatch(r"\d*[.,]\d+", word):
        raise Refusal(_("{typed} is not a whole number. Type one, like 3.", typed=names.quoted(word)))
    if word in attributes:
        return Term(sign, attributes[word], word, label)
    # A name may itself hold what was taken for a minus.
    respelt = (name for name in attributes if names.fold(names.with_signs(name)) == names.fold(word))
    name = find(word if names.matches(word, attributes) else next(respelt, word), attributes)
    return Term(sign, attributes[name], name, label)


def _without_label(word: str, attributes: Mapping[str, int]) -> tuple[str, str]:
    """Split a word from its label. Brackets that tell `Lore [Arcane]` from `Lore [Nature]` are no label."""
    if not re.search(r"[\[\]]", word) or names.matches(word, attributes):
        return word, ""
    found = _LABELLED.fullmatch(word)
    if not found or ("[" in found[1] and not names.matches(found[1], attributes)):
        raise Refusal(
            _(
                "I can't read {typed}. Put one label in brackets after a number, like +1[help].",
                typed=names.quoted(word),
            )
        )
    head, label = found.groups()
    meant = [] if head.isdecimal() or "[" in head else names.matches(head, attributes)
    if names.matches(f"{head} [{label}]", attributes) or any("[" in name for name in meant):
        return f"{head} [{label}]", ""
    return head, names.checked(pgettext("subject", "A modifier's label"), label)
