"""Words and numbers as they stand on a card."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from mechanics.ap import Pool
from mechanics.attributes import Sum

_BAR_CELLS = 8
# Markup anywhere in a line, emoji shortcodes, and what starts a heading, quote or list.
_MARKUP = re.compile(r"[\\*_~|`\[\]<]|:(?=[\w+-]+:)|^[#>+-]|(?<=\d)[.)](?= |$)")
# A backslash does not stop Discord from linking or pinging these; an invisible space does.
_LIVE = re.compile(
    r"(?<=@)(?=everyone|here|[!&]?\d)|(?<=:)(?=//)|(?<=discord)(?=(app)?\.\w)|(?<=www)(?=\.)", re.I
)


@lru_cache(maxsize=1024)  # the same names come up on every card
def safe(text: str) -> str:
    """Anything that a person typed, made inert."""
    text = _LIVE.sub("\u200b", _MARKUP.sub(r"\\\g<0>", text))
    if not text.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        return f"\u2068{text}\u2069"  # or a right-to-left name would reorder the numbers beside it
    return text


def length(text: str) -> int:
    """In UTF-16 units, the stricter of the ways in which Discord might count."""
    return len(text.encode("utf-16-le")) // 2


def clipped(text: str, limit: int) -> str:
    if length(text) <= limit:
        return text
    return text.encode("utf-16-le")[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"


def unmarked(text: str) -> str:
    """A card's text without its markup, for files and suggestions."""
    return re.sub(r"\\(.)|\*\*|~~|^-# |```\n?|[\u200b\u2068\u2069]", lambda m: m[1] or "", text, flags=re.M)


def fixed_width(text: str) -> str:
    return "```\n" + text.replace("`", "ˋ") + "\n```"


def lines(*parts: object) -> str:
    return "\n".join(str(part) for part in parts if part)


def paragraphs(*parts: object) -> str:
    return "\n\n".join(str(part) for part in parts if part)


def dotted(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def number(value: int) -> str:
    return str(value).replace("-", "−")


def span(least: int, most: int) -> str:
    return str(most) if least == most else f"{least}–{most}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def decimal(value: Fraction, places: int = 2) -> str:
    """Rounded half up from the exact value, as one would on paper."""
    whole, part = divmod(int(abs(value) * 10**places + Fraction(1, 2)), 10**places)
    return f"{'−' if value < 0 and (whole or part) else ''}{whole}.{part:0{places}}"


def percent(chance: Fraction) -> str:
    text = decimal(chance * 100, 1)
    if 0 < chance < 1 and text in ("0.0", "100.0"):
        return "<0.1%" if text == "0.0" else ">99.9%"
    return f"{text}%"


def terms(total: Sum) -> str:
    """Such as `Daring 3 + 1`."""
    text = ""
    for term in total.terms:
        if term.attribute:
            negative, word = term.sign < 0, f"{safe(term.attribute)} {number(term.value)}"
        else:
            negative, word = term.sign * term.value < 0, str(abs(term.value))
        word += f" ({safe(term.label)})" if term.label else ""
        text += (f" {'−' if negative else '+'} " if text else "−" * negative) + word
    return text


def condition(pool: Pool | None) -> str:
    return "" if pool is None else "**K.O.**" if pool.ko else "spent" if pool.spent else ""


def bar(pool: Pool) -> str:
    cells = round(_BAR_CELLS * pool.ap / pool.maximum) if pool.maximum else 0
    if 0 < pool.ap < pool.maximum:
        cells = min(max(cells, 1), _BAR_CELLS - 1)  # never looks empty or full when it is not
    return "■" * cells + "□" * (_BAR_CELLS - cells)


def gauge(pool: Pool, name: str = "") -> str:
    """Without a name it follows a line that has already said whether they are spent or K.O.'d."""
    wounds = counted(pool.wounds, "wound") if pool.wounds and not pool.ko else ""
    reading = f"{bar(pool)} {name and name + ' '}**{pool.ap}/{pool.maximum}**"
    return dotted(reading, name and condition(pool), wounds, pool.debt and f"owes {pool.debt}")


def several(cast: Sequence[str]) -> str:
    """Names in few words: `Kenji, Goblin 1 & 5`, or `Goblin 1–5`."""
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


def _numbers(numbers: list[str]) -> str:
    unbroken = len(numbers) > 2 and [int(n) - int(numbers[0]) for n in numbers] == list(range(len(numbers)))
    return f"{numbers[0]}–{numbers[-1]}" if unbroken else " & ".join(numbers)
