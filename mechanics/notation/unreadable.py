"""Refusals for text that is not notation: they point at the place, and name the form where it is known."""

import re
import unicodedata
from itertools import accumulate

from mechanics import names
from mechanics.errors import Refusal
from mechanics.messages import _, joined
from mechanics.notation import words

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


def syntax(text: str, place: int) -> Refusal:
    text, place = words.unmarked(text), len(words.unmarked(text[:place]))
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
    if re.match(rf"{words.ADVANTAGE}\b", name, re.I):
        advice = _("adv and dis go after the roll, like 1d20+5 adv.")
    elif words.DICE.search(name):
        advice = _("Add an attribute like 2d6+Daring, or roll that many dice like (Daring)d6.")
    else:
        return
    raise Refusal(joined(" ", _("There is no attribute called {typed}.", typed=names.quoted(name)), advice))


def _fitting(text: str) -> str:
    """As much of the start of `text` as fits on one side of the caret."""
    count = sum(width <= _COLUMNS_EACH_SIDE for width in accumulate(map(_columns, text)))
    return text if count == len(text) else f"{text[:count]}…"


def _columns(letter: str) -> int:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1
