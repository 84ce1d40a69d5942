"""The `variant` option: reading what was typed or recalled, and suggesting how to go on."""

import re
from contextlib import suppress
from typing import Any

from bot import text
from bot.core import suggestions
from bot.core.suggestions import Suggestions
from bot.core.transaction import Transaction
from mechanics import names, variants
from mechanics.errors import Refusal
from mechanics.messages import Text, _, joined
from mechanics.variants import NO_VARIANT, STANDARD, Variant

_DESIGNERS = _("the designers' game")
_UNFINISHED = re.compile(r"(.*?)[\W_]*([^\W\d_]+(?:\W+of?f?)?[^a-z]*|)")  # It splits off the last word.


def read(tx: Transaction, typed: str) -> Variant:
    """Read a variant. A recalled command holds a suggestion's label, which ends in the words' meaning."""
    words, _dot, rest = typed.partition(" · ")
    with suppress(Refusal):
        if rest and tx.language.render(_meaning(variants.words_in(words))).startswith(rest.rstrip("…")):
            typed = words
    return variants.read(typed)


def suggest(tx: Transaction, typed: str) -> Suggestions:
    """Suggest what was typed if it is whole, then ways to finish its last word, and then further words."""
    typed = names.plain(typed).casefold()
    head, tail = found.groups() if (found := _UNFINISHED.fullmatch(typed)) else ("", "")
    whole = _valid(typed) if typed else None
    offers = [] if whole is None else [whole]
    if (begun := _valid(head)) is not None:
        offers += _with_one_more(begun, tail)
    offers += _with_one_more(whole, "") if whole else []
    if not head and NO_VARIANT.startswith(tail):
        offers.append({})
    meanings = {variants.all_written(words): _meaning(words) for words in offers}
    return {words: text.dotted(words, meanings[words]) for words in list(meanings)[: suggestions.MOST]}


def described(variant: Variant) -> Text:
    """Return what a variant changes, in words."""
    return (
        joined(text.SEMICOLON, *(variants.meaning(*change) for change in variant.changes.items()))
        or _DESIGNERS
    )


def _valid(typed: str) -> dict[str, Any] | None:
    try:
        words = variants.words_in(typed) if typed else {}
        Variant(**words)
    except Refusal:
        return None
    return words


def _with_one_more(words: dict[str, Any], begun: str) -> list[dict[str, Any]]:
    """Return these words followed by each other word and value that starts so."""
    options: list[tuple[str, Any]] = [
        (word, value) for word, values in variants.VALUES.items() for value in values
    ]
    numbers = [int(number) for number in re.findall(r"-?\d{1,3}", begun)]
    options += [("bands", (*numbers, *bands[len(numbers) :])) for bands in ((0, 7, 14, 21), STANDARD.bands)]
    start = re.sub(r"[^\w-]", "", begun)
    return [
        {**words, word: value}
        for word, value in options
        if word not in words and variants.written(word, value).replace(" ", "").startswith(start)
        if value != getattr(STANDARD, word) and _valid(variants.written(word, value))
    ]


def _meaning(words: dict[str, Any]) -> Text:
    """Return the meaning of the last word, as a label has no room for more."""
    return variants.meaning(*[*words.items()][-1]) if words else _DESIGNERS
