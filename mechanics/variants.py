"""The numbers in Hilo and WotA that a designer may bend, and the words for them: `hit 3, slow 2`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import pairwise
from math import gcd
from typing import Any

from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import Text, _, joined, listed, pgettext

__all__: list[str] = []

NO_VARIANT, OFF = "standard", "off"
# These are the values of each word but `bands`. None is typed as `off`.
VALUES: Mapping[str, Sequence[int | None]] = {
    "hit": (2, 3, 4),
    "strong": (2, 3, 4, 5, 6),
    "slow": (1, 2, 3, 4, 5),
    "up": (4, 5, 6, None),
    "down": (1, 2, 3, None),
}
EXAMPLES = {
    "hit": "hit 3",
    "strong": "strong 5",
    "slow": "slow 2",
    "up": "up 5",
    "down": "down off",
    "bands": "bands 0 7 14 21",
}
HILO_WORDS, WOTA_WORDS = ("up", "down", "bands"), ("hit", "strong", "slow")

_HIGHEST_BAND = 999
# A dash is a minus only where it starts a number, so that `hit-3` and `0-7-14-21` read as they look.
_TOKEN = re.compile(r"(?:(?<![^\W_])|(?<=bands))-\d+|\d+|[^\W\d_]+|[^-\s,;:=./|&+_·、()\"'`]")


@dataclass(frozen=True, slots=True)
class Variant:
    """Every threshold of both games. The defaults are their designers'. It is stored, so its fields stay."""

    hit: int = 4  # A d4 of this or more succeeds.
    strong: int = 4  # A d6 of this or more scores 2, and any other scores 1.
    slow: int = 3  # A die of this or less adds to the Duration.
    up: int | None = 6  # A Hilo die of this or more adds another d6. With None, no die does.
    down: int | None = 1  # A Hilo die of this or less takes another d6 off.
    bands: tuple[int, int, int, int] = (0, 6, 15, 21)  # These are the lowest totals of all but the worst.

    def __post_init__(self) -> None:
        for word, values in VALUES.items():
            if getattr(self, word) not in values:
                raise _wrong_value(word)
        rises = all(low < high for low, high in pairwise(self.bands))
        if len(self.bands) != 4 or not rises or max(map(abs, self.bands)) > _HIGHEST_BAND:
            raise _wrong_value("bands")

    def __str__(self) -> str:
        """Return it as it is typed, which is the same in every language."""
        return all_written(self.changes)

    @property
    def changes(self) -> dict[str, Any]:
        """The values that are not the standard ones, by their words."""
        return {f.name: value for f in fields(self) if (value := getattr(self, f.name)) != f.default}

    def hits(self, face: int) -> bool:
        return face >= self.hit

    def is_strong(self, face: int) -> bool:
        return face >= self.strong

    def is_slow(self, face: int) -> bool:
        return face <= self.slow

    def direction(self, face: int) -> int:
        """Return 1 if this face of a Hilo die adds another d6, -1 if it takes one off, and otherwise 0."""
        if self.up is not None and face >= self.up:
            return 1
        return -1 if self.down is not None and face <= self.down else 0

    # The odds count the faces of each kind.

    @property
    def missing_faces(self) -> int:
        return self.hit - 1

    @property
    def weak_faces(self) -> int:
        return self.strong - 1

    @property
    def d6_kinds(self) -> tuple[int, int, int]:
        """A d6's faces that are slow and weak, only one of the two, and neither, in their lowest terms."""
        lower, upper = sorted((self.slow, self.weak_faces))
        unit = gcd(lower, upper, 6)
        return lower // unit, (upper - lower) // unit, (6 - upper) // unit

    def slow_among(self, lowest: int) -> int:
        """Return how many of a die's lowest so many faces are slow."""
        return min(self.slow, lowest)


def _wrong_value(word: str) -> Refusal:
    if word == "bands":
        return Refusal(
            _(
                "bands takes four rising totals, from −{limit} to {limit}: the lowest of Failure, Success "
                "with Cost, Success and Extraordinary Success. Type it like: {example}",
                limit=_HIGHEST_BAND,
                example=EXAMPLES[word],
            )
        )
    values = listed((OFF if value is None else str(value) for value in VALUES[word]), "or")
    return Refusal(
        _(
            "{word} takes one of {values}. Type it like: {example}",
            word=word,
            values=values,
            example=EXAMPLES[word],
        )
    )


STANDARD = Variant()


def of(variant: Variant | str | None) -> Variant:
    return STANDARD if variant is None else variant if isinstance(variant, Variant) else read(str(variant))


@lru_cache(maxsize=256)
def read(typed: str) -> Variant:
    """Read a variant, in any case and order and with any separators. What it leaves out is standard."""
    return only(Variant(**words_in(typed)), (*WOTA_WORDS, *HILO_WORDS))


def words_in(typed: str) -> dict[str, Any]:
    """Return each word that is typed, with its value. The values are yet to be checked."""
    advice = _("Type a variant like: hit 3, slow 2. Or type standard.")
    checked = names.checked(pgettext("subject", "A variant"), typed, limits.LABEL)
    tokens = [token for token in _TOKEN.findall(names.with_signs(checked).casefold()) if token != "and"]
    if tokens == [NO_VARIANT]:
        return {}
    given: dict[str, list[int | None]] = {}
    for token in tokens or [checked]:
        if token in given:
            raise Refusal(joined(" ", _("{word} is given twice.", word=token), advice))
        if token in EXAMPLES:
            given[token] = []
        elif given and (token == OFF or token.removeprefix("-").isdecimal()):
            given[[*given][-1]].append(None if token == OFF else int(token))
        else:
            known = listed(EXAMPLES, "or")
            problem = _("I expected {words} in place of {typed}.", words=known, typed=names.quoted(token))
            raise Refusal(joined(" ", problem, advice))
    for word, values in given.items():
        if None in values if word == "bands" else len(values) != 1:
            raise _wrong_value(word)
    return {word: tuple(values) if word == "bands" else values[0] for word, values in given.items()}


@lru_cache(maxsize=256)
def only(variant: Variant, words: tuple[str, ...]) -> Variant:
    """Return the part of a variant that these words state. It is STANDARD itself if they change nothing."""
    kept = {word: value for word, value in variant.changes.items() if word in words}
    return Variant(**kept) if kept else STANDARD


def written(word: str, value: Any) -> str:
    values = value if word == "bands" else [OFF if value is None else value]
    return " ".join(map(str, (word, *values)))


def all_written(words: Mapping[str, Any]) -> str:
    return ", ".join(written(word, value) for word, value in words.items()) or NO_VARIANT


def meaning(word: str, value: Any) -> Text:
    if word == "bands":
        return _(
            "Failure from {a}, Cost {b}, Success {c}, Extraordinary {d}",
            a=value[0],
            b=value[1],
            c=value[2],
            d=value[3],
        )
    if value is None:
        return _("no Hilo die adds another") if word == "up" else _("no Hilo die takes another off")
    return {
        "hit": _("a d4 of {face} or more succeeds", face=value),
        "strong": _("a d6 of {face} or more scores 2", face=value),
        "slow": _("a die of {face} or less adds to Duration", face=value),
        "up": _("a Hilo die of {face} or more adds another d6", face=value),
        "down": _("a Hilo die of {face} or less takes another d6 off", face=value),
    }[word]
