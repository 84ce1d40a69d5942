"""Words and numbers as they stand on a card."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from mechanics.ap import Pool, VaguePool
from mechanics.attributes import Sum
from mechanics.messages import Message, Text, _, applied, joined, layout, ngettext, signed

T = TypeVar("T", str, Text)  # A function of this type keeps a plain string plain.

KO, SPENT = _("K.O."), _("spent")

_HARM = (_("Unhurt"), _("Hurt"), _("Badly hurt"))  # These go by the wounds of a vague pool.
_BAR_CELLS = 8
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
    """Return a pool's numbers, such as `8/12`. A vague pool has a word instead, unless it is empty."""
    if isinstance(pool, VaguePool):
        return _HARM[pool.wounds] if pool.ap else ""
    return f"{pool.ap}/{pool.maximum}" if pool else ""


def bar(pool: Pool) -> str:
    cells = round(_BAR_CELLS * pool.ap / pool.maximum) if pool.maximum else 0
    if 0 < pool.ap < pool.maximum:
        cells = min(max(cells, 1), _BAR_CELLS - 1)  # A partly filled bar never looks empty or full.
    return "■" * cells + "□" * (_BAR_CELLS - cells)


def gauge(pool: Pool, name: str = "") -> Text:
    """Return a pool's bar and numbers. Only a gauge with a name says whether the pool is spent or K.O.'d."""
    if isinstance(pool, VaguePool):
        return dotted(name, reading(pool), name and state(pool))
    wounds = ngettext("{count} wound", "{count} wounds", pool.wounds) if pool.wounds and not pool.ko else ""
    numbers = f"{bar(pool)} {name and name + ' '}**{pool.ap}/{pool.maximum}**"
    return dotted(numbers, name and state(pool), wounds, pool.debt and _("owes {debt}", debt=pool.debt))


def several(cast: Sequence[str]) -> str:
    """Return names in few words, such as `Kenji, Goblin 1 & 5` or `Goblin 1–5`."""
    runs: list[tuple[str, list[str]]] = []
    for name in cast:
        stem, _, number = name.rpartition(" ")
        if not (stem and number.isascii() and number.isdecimal()):
            runs.append((name, []))
        elif runs and runs[-1][0] == stem and runs[-1][1]:
            runs[-1][1].append(number)
        else:
            runs.append((stem, [number]))
    return ", ".join(f"{safe(stem)} {_numbers(numbers)}".strip() for stem, numbers in runs)


@lru_cache(maxsize=1024)  # The same names come up on every card.
def _inert(text: str) -> str:
    text = _LIVE.sub("\u200b", _MARKUP.sub(r"\\\g<0>", text))
    text = _BARE_LIST_ITEM.sub(r"\1\\\2", text)
    if not text.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        return f"\u2068{text}\u2069"  # A right-to-left name would otherwise reorder the numbers beside it.
    return text


def _numbers(numbers: list[str]) -> str:
    unbroken = len(numbers) > 2 and [int(n) - int(numbers[0]) for n in numbers] == list(range(len(numbers)))
    return f"{numbers[0]}–{numbers[-1]}" if unbroken else " & ".join(numbers)
