"""Words and numbers as they stand on a card."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import TypeVar

from mechanics.ap import Pool, VaguePool
from mechanics.attributes import Sum
from mechanics.messages import Message, Text, _, applied, joined, layout, ngettext, pgettext, signed

T = TypeVar("T", str, Text)  # A function of this type keeps a plain string plain.

KO, SPENT = _("K.O."), _("spent")
SEMICOLON, _COLON = pgettext("separator", "; "), pgettext("separator", ": ")
# Translators: This stands before the last of a group's numbers, as in "Goblin 1, 3 & 5".
_AND = pgettext("separator", " & ")

_HARM = (_("Unhurt"), _("Hurt"), _("Badly hurt"))  # These go by the wounds of a vague pool.
# This matches markup anywhere in a line, emoji shortcodes, and what starts a heading, quote or list.
_MARKUP = re.compile(r"[\\*_~|`\[\]<]|:(?=[\w+-]+:)|^[#>+-]|(?<=\d)[.)](?= )")
_BARE_LIST_ITEM = re.compile(r"^(\d+)([.)])$")
# A backslash does not stop Discord from linking or pinging these; an invisible space does.
_LIVE = re.compile(
    r"(?<=@)(?=everyone|here|[!&]?\d)|(?<=:)(?=//)|(?<=discord)(?=(app)?\.\w)|(?<=www)(?=\.)", re.I
)


def safe(text: T) -> T:
    """Return text that a person typed, escaped so that it makes no markup, link or ping."""
    return applied(_inert, text) if isinstance(text, Message) else _inert(text)


def length(text: str) -> int:
    """Return a text's length in UTF-16 units, the stricter of the ways in which Discord might count."""
    return len(text.encode("utf-16-le")) // 2


def clipped(text: T, limit: int) -> T:
    if isinstance(text, Message):
        return applied(clipped, text, limit)
    if length(text) <= limit:
        return text
    return text.encode("utf-16-le")[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"


def unmarked(text: T) -> T:
    """Return a card's text without its markup, for files and suggestions."""
    if isinstance(text, Message):
        return applied(unmarked, text)
    return re.sub(r"\\(.)|\*\*|~~|^-# |```\n?|[\u200b\u2068\u2069]", lambda m: m[1] or "", text, flags=re.M)


def fixed_width(text: str) -> str:
    return "```\n" + text.replace("`", "ˋ") + "\n```"


def bold(text: Text | int) -> Text:
    return layout("**{0}**", text) if isinstance(text, Message) else f"**{text}**"


def small(text: Text) -> Text:
    return joined(" ", "-#", text) if text else ""


def struck(text: Text) -> Text:
    return layout("~~{0}~~", text)


def lines(*parts: object) -> Text:
    return joined("\n", *parts)


def paragraphs(*parts: object) -> Text:
    return joined("\n\n", *parts)


def dotted(*parts: object) -> Text:
    return joined(" · ", *parts)


def sentences(*parts: object) -> Text:
    return joined(" ", *parts)


def captioned(caption: Text, text: Text) -> Text:
    return joined(_COLON, caption, text)


def span(least: int, most: int) -> str:
    return str(most) if least == most else f"{least}–{most}"


def terms(total: Sum) -> str:
    """Return a sum as it is worked, such as `Daring 3 + 1`."""
    text = ""
    for term in total.terms:
        if term.attribute:
            negative, word = term.sign < 0, f"{safe(term.attribute)} {signed(term.value)}"
        else:
            negative, word = term.sign * term.value < 0, str(abs(term.value))
        if term.label:
            word += f" {safe(term.label)}" if term.is_condition else f" ({safe(term.label)})"
        text += (f" {'−' if negative else '+'} " if text else "−" * negative) + word
    return text


def state(pool: Pool | None) -> Text:
    return "" if pool is None else bold(KO) if pool.ko else SPENT if pool.spent else ""


def reading(pool: Pool | None) -> Text:
    """Return a pool's numbers, such as `8/12 AP`. A vague pool has a word instead, unless it is empty."""
    if isinstance(pool, VaguePool):
        return _HARM[pool.wounds] if pool.ap else ""
    return _("{ap}/{maximum} AP", ap=pool.ap, maximum=pool.maximum) if pool else ""


def gauge(pool: Pool | None, name: Text = "") -> Text:
    """Return a pool in words, such as `Kenji · 8/12 AP · 3 wounds`. `state` says what 0 AP means."""
    if pool is None or isinstance(pool, VaguePool):
        return dotted(name and bold(name), reading(pool))
    return dotted(
        name and bold(name),
        reading(pool),
        pool.wounds and not pool.ko and ngettext("{count} wound", "{count} wounds", pool.wounds),
        pool.debt and _("owes {debt} AP", debt=pool.debt),
    )


def evade(dice: int) -> Text:
    return _("Evade {evade}", evade=dice) if dice else _("No evade")


def several(cast: Iterable[str], briefly: bool = False) -> Text:
    """Return names in few words: `Kenji, Goblin 1–3, 5 & 7`, or `briefly`, `Kenji, Goblin ×5`."""
    stems: dict[str | int, tuple[str, list[str]]] = {}
    for place, name in enumerate(cast):
        stem, _, number = name.rpartition(" ")
        if stem and number.isascii() and number.isdecimal():
            stems.setdefault(stem, (stem, []))[1].append(number)
        else:
            stems[place] = name, []
    return joined(", ", *(sentences(safe(stem), _numbers(found, briefly)) for stem, found in stems.values()))


def runs(numbers: Iterable[str]) -> list[list[str]]:
    """Return written numbers in rising order, with those that follow one another together."""
    together = groupby(enumerate(sorted(numbers, key=int)), lambda pair: int(pair[1]) - pair[0])
    return [[number for _place, number in run] for _key, run in together]


@lru_cache(maxsize=1024)  # The same names come up on every card.
def _inert(text: str) -> str:
    text = _LIVE.sub("\u200b", _MARKUP.sub(r"\\\g<0>", text))
    text = _BARE_LIST_ITEM.sub(r"\1\\\2", text)
    if not text.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        return f"\u2068{text}\u2069"  # A right-to-left name would otherwise reorder the numbers beside it.
    return text


def _numbers(numbers: list[str], briefly: bool) -> Text:
    pieces = []
    for run in runs(numbers):
        pieces += [f"{run[0]}–{run[-1]}"] if len(run) > (1 if briefly else 2) else run
    if not pieces[1:]:
        return "".join(pieces)
    return f"×{len(numbers)}" if briefly else joined(_AND, ", ".join(pieces[:-1]), pieces[-1])
