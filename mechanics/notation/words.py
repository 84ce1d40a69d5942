"""What can be told from a roll's text without the grammar: its names, its comment and other bots' forms."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from itertools import accumulate

from mechanics import names
from mechanics.errors import Refusal
from mechanics.messages import Message, _, joined

# Marks for the grammar. `names.plain` leaves none of them in what was typed.
_NAME_HYPHEN = "\N{HYPHEN}"
_NAME_START = "\N{WORD JOINER}"
_NAME_END = "\t"
_UNMARKED = str.maketrans({_NAME_HYPHEN: "-", _NAME_START: "", _NAME_END: " "})

DIE_LETTER = "[dwкд]"
ADVANTAGE = "(?:adv(?:antage)?|dis(?:adv(?:antage)?)?)"
TAG = r"\[[^\[\]]*\]"
TERM_START = r"(?:^|(?<=[-+*/×÷(<>={,]))"
DICE = re.compile(rf"(?:\d+ ?|(?<!\w)){DIE_LETTER}(?:\d|%)|\d ?d ?(?:\d|f\b)|(?<!\w)df\b", re.I)

_REPEATS = re.compile(r"\d+ ?[xX#] ?|")
_TERM = re.compile(rf"{TAG}|{TERM_START} ?(?P<words>[^-+*/×÷()<>=\[\]{{}},]+)")
_OTHER_DIE = re.compile(r"[wкд] ?[\d%]", re.I)
_BEFORE_ADVANTAGE = re.compile(rf" (?={ADVANTAGE} ?$)", re.I)
# From a letter up to the next operator other than a minus.
_WORDS = re.compile(r"[^\W\d][^+*/×÷()<>=\[\]{},\t]*")

IsAttribute = Callable[[str], bool]


def among(attributes: Mapping[str, int]) -> IsAttribute:
    return lambda typed: bool(attributes and names.matches(typed, attributes))


def split_repeats(formula: str) -> tuple[str, str]:
    repeats = _REPEATS.match(formula)
    assert repeats
    return repeats[0], formula[repeats.end() :]


def mark_names(formula: str, is_attribute: IsAttribute) -> str:
    """Mark the names that look like notation, such as `W6` or `Combat adv`, if the sheet has them."""

    def marked(term: re.Match[str]) -> str:
        words = term["words"] or ""
        if _OTHER_DIE.match(words) and is_attribute(words):
            return _NAME_START + words
        if _BEFORE_ADVANTAGE.search(words) and (words[0].isdecimal() or not is_attribute(words)):
            name, advantage = _BEFORE_ADVANTAGE.split(words)
            return mark_names(name, is_attribute) + _NAME_END + advantage
        return term[0]

    repeats, rest = split_repeats(formula)
    return repeats + _TERM.sub(marked, rest)


def mark_hyphens(formula: str, attributes: Mapping[str, int]) -> str:
    """Mark each hyphen that is part of an attribute's name, so that it is not read as a minus."""
    hyphenated = [name for name in attributes if "-" in names.fold(name)] if "-" in formula else []
    if not hyphenated:
        return formula

    def marked(words: re.Match[str]) -> str:
        parts = words[0].split("-")
        terms = []
        while parts:
            length = 1
            while length < len(parts) and _could_name(parts[: length + 1], hyphenated):
                length += 1
            terms.append(_NAME_HYPHEN.join(parts[:length]))
            del parts[:length]
        return "-".join(terms)

    repeats, rest = split_repeats(formula)
    return repeats + _WORDS.sub(marked, rest)


def unmarked(text: str) -> str:
    return text.translate(_UNMARKED)


def _could_name(parts: list[str], known: list[str]) -> bool:
    first, last = names.fold(parts[0]), names.fold(parts[-1])
    return bool(first and last and not first[0].isdecimal() and names.matches("-".join(parts), known))


# Where the comment starts

_HASH = re.compile("[#＃﹟]")
_SLASHES = re.compile("[/／]{2}")
_DICE_AS_A_TERM = re.compile(rf"(?:{TERM_START}|(?<=\))) ?(?:{DICE.pattern})", re.I)
# A number, dice or a bracket. `2nd attack` is none of them.
_DIVISOR = re.compile(rf"$|[-+({{]|\d+(?!\w)|\d+(?=\d*{DIE_LETTER})|d ?[\d%f]", re.I)
_OPERATOR = re.compile(r"[-+*/×÷()<>=≥≤⩾⩽≧≦\[\]]")


def split_comment(text: str, attributes: Mapping[str, int] | None = None) -> tuple[str, str]:
    """Return the roll and its comment, both as typed. `3#2d6` is all roll.

    `//` divides where an attribute follows, so it ends the roll only if `attributes` are given.
    """
    body, *rest = _HASH.split(text, maxsplit=2)
    if rest and names.plain(body).isdecimal() and _DICE_AS_A_TERM.search(names.plain(rest[0])):
        body = text[: len(body) + 1 + len(rest[0])]
    if attributes is not None:
        for slashes in _SLASHES.finditer(body):
            before, after = body[: slashes.start()], names.plain(body[slashes.end() :])
            if _all_closed(names.plain(before)) and not _is_divisor(after, attributes):
                return before, text[slashes.end() :]
    return body, text[len(body) + 1 :]


def _all_closed(text: str) -> bool:
    untagged = re.sub(TAG, "", text)
    return sum(map(untagged.count, "([{")) <= sum(map(untagged.count, ")]}"))


def _is_divisor(text: str, attributes: Mapping[str, int]) -> bool:
    if _DIVISOR.match(text) or DICE.match(text):
        return True
    name = mark_names(_OPERATOR.split(text)[0], among(attributes)).split(_NAME_END)[0]
    return among(attributes)(name)


# Spellings that mean something else to another bot

_POOL = rf"(?:(?<!\d)(?!1\D)\d+|\)) ?{DIE_LETTER} ?[\d%f][^-+*/×÷(),]*"  # It has more than one die.
_LOOKALIKES = {
    rf"^\+ ?\d* ?{DIE_LETTER} ?20(?![\dkdp])": _("A + in front is only a sign; for advantage, type 1d20 adv"),
    rf"^- ?\d* ?{DIE_LETTER} ?20(?![\dkdp])": _("A − in front subtracts; for disadvantage, type 1d20 dis"),
    rf"{_POOL}\+\+": _("++ adds once, not to each die; for 1 on each of 2d6, type 2d6+2"),
    rf"{_POOL}--": _("Two minus signs add, once; for 1 off each of 2d6, type 2d6-2"),
    rf"{_POOL}- ?[lh](?!\w)": _(
        "The letter is an attribute here; dl1 or dh1 drops the lowest or highest die"
    ),
}
_SPACED_COUNT = re.compile(rf"(?!1 )(\d+) {DIE_LETTER} ?(\d+|%|f)", re.I)


def lookalike_notes(formula: str) -> list[Message]:
    """Return a note for each such spelling. An NPC's attributes are secret, so none repeats a typed word."""
    repeats, rest = split_repeats(re.sub(TAG, "", formula))
    found = [note for pattern, note in _LOOKALIKES.items() if re.search(pattern, rest, re.I)]
    if not repeats and (spaced := _SPACED_COUNT.match(rest)):
        count, die = int(spaced[1]), f"d{spaced[2].upper()}"
        found.append(
            _(
                "{count} {die} is one roll of {count}{die}; for separate rolls, type {count}x {die}",
                count=count,
                die=die,
            )
        )
    return found


# Text that is not notation

EXAMPLE = _("Type dice like 2d6+3, 4d6kh3 or 1d20+5>=15, with any comment after a #.")
GROUP = _("A group needs two or more rolls and then a keep or a drop, like {{1d8,1d6}}kh1.")
_COLUMNS_EACH_SIDE = 14
# Each pattern is tried where reading stopped.
_FORMS = {
    r"(?<=!)p": _("I don't roll penetrating dice (!p); ! explodes and !! compounds."),
    r"(?<=!)o\b": _("I don't roll dice that explode only once (!o); ! explodes again and again."),
    r"(?<=! )\w{3}|(?<=! \w)\w\w": _("A comment does not start with ! here."),
    r"(?<=\d)[.,]\d+(?![\dd])": _("I don't read decimals; for a half, type /2."),
    r"\^|(?<=\*)\*": _("I don't work out powers."),
    r"(?<=\d)d ?\(|(?<=\bd)\(": _("A die's sides must be a plain number."),
    r"(?<=\d)d ?[\[{]|(?<=\bd)[\[{]": _("I don't roll dice with faces of your own."),
    r"(?<=[^\W\d]{3})\(": _(
        "I don't read functions such as floor() or max(); {{1d8,1d6}}kh1 is the higher roll."
    ),
    r"x ?(\d|$)": _("After dice, * multiplies and ! explodes; repeats go first, like 3x 2d6."),
    r"c[sf]? ?[\d<>=\[]": _(
        "I don't read critical ranges or counts with c; t counts successes, like 6d10t8."
    ),
    r"s[ad]?\b": _("I don't sort dice."),
    r"(?<=\d)[kt]\d": _("The letter for a die is d, W or к."),
    r"[;,]": _("I roll one expression at a time; 3x 2d6 repeats one, and {{1d8,1d6}}kh1 takes the best."),
    r"\[\[": _("I don't read inline rolls in [[ ]]; use round brackets."),
    r"(?<=\}).|(?<=\} ).|(?<=\})$": GROUP,
}


def unreadable(text: str, place: int) -> Refusal:
    """Return a refusal that points at the place, and names the form there if it is known."""
    text, place = unmarked(text), len(unmarked(text[:place]))
    if place < len(text):
        problem = _(
            "I can't read this roll from {typed} on.", typed=names.quoted(text[place:].split(" ")[0][:12])
        )
    elif text.count("(") > text.count(")") or text.count("{") > text.count("}"):
        problem = _("This roll has a bracket that is not closed.")
    else:
        problem = _("This roll stops short.")
    forms = [form for pattern, form in _FORMS.items() if re.compile(pattern, re.I).match(text, place)]
    before = _fitting(text[:place][::-1])[::-1]
    caret = " " * sum(map(_columns, before)) + "^"
    return Refusal(joined(" ", problem, *forms[:1], EXAMPLE), f"{before}{_fitting(text[place:])}\n{caret}")


def check_not_misplaced(name: str) -> None:
    """Refuse a name that is no attribute, if it looks like notation in the wrong place."""
    if re.match(rf"{ADVANTAGE}\b", name, re.I):
        advice = _("adv and dis go after the roll, like 1d20+5 adv.")
    elif DICE.search(name):
        advice = _("Add an attribute like 2d6+Daring, or roll that many dice like (Daring)d6.")
    else:
        return
    raise Refusal(joined(" ", _("There is no attribute called {typed}.", typed=names.quoted(name)), advice))


def _fitting(text: str) -> str:
    """Return as much of the start of `text` as fits on one side of the caret."""
    count = sum(width <= _COLUMNS_EACH_SIDE for width in accumulate(map(_columns, text)))
    return text if count == len(text) else f"{text[:count]}…"


def _columns(letter: str) -> int:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1
