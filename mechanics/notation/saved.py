"""Writing out saved rolls that are named inside another roll."""

import re
from collections.abc import Callable, Mapping
from itertools import takewhile

from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import _
from mechanics.notation import words
from mechanics.notation.comments import split_comment
from mechanics.notation.parsing import parse
from mechanics.notation.reading import attributes_used, check_length, marked_formula

_STARTS = re.compile(rf"(?P<tag>{words.TAG})|{words.TERM_START} ?(?=\S)")
_ENDS = re.compile(rf"(?<=\S)(?= ?(?:[-+*/×÷)<>=\[}},\t]|$))|(?<=[)\]])(?= {words.ADVANTAGE})", re.I)
_ONLY_ADVANTAGE = re.compile(rf"\s{words.ADVANTAGE}", re.I)
_HASH_REPEATS = re.compile(r"\d+#")


def with_saved(
    text: str, saved: Mapping[str, str], attributes: Mapping[str, int], is_short_form: Callable[[str], bool]
) -> str:
    """`text` with the saved rolls that it names written out; unchanged if it names none.

    A name must be typed whole, and a word that means one of `attributes` stays an attribute.
    `is_short_form` tells the rolls of other games, which cannot be part of a sum.
    """
    if not saved or is_short_form(text):
        return text
    check_length(text)
    return _Writer(saved, attributes, is_short_form).line(text)


class _Writer:
    def __init__(
        self, saved: Mapping[str, str], attributes: Mapping[str, int], is_short_form: Callable[[str], bool]
    ) -> None:
        self._is_short_form = is_short_form
        self._saved = saved
        self._attributes = attributes
        self._names = {names.fold(name): name for name in saved}
        self._longest = max(len(names.plain(name)) for name in saved) + 5  # and marks that fold away
        self._written: dict[str, str] = {}  # also what keeps rolls that double each other quick
        self._comments: list[str] = []

    def line(self, text: str) -> str:
        body, comment = self._split(text)
        formula = self._formula(body, ())
        if not self._written:
            return text
        if (
            text[len(body) :].startswith("//")
            and not any(self._comments)
            and not self._is_short_form(formula)
        ):
            return _fitting(f"{formula} //{comment}")
        comments = dict.fromkeys(filter(None, [*self._comments, names.tidy(comment)]))
        return _fitting(f"{formula} # {' · '.join(comments)}" if comments else formula)

    def _split(self, text: str) -> tuple[str, str]:
        """`3#Attack` has repeats, while `3 # Attack` is a number with a comment."""
        if _HASH_REPEATS.match(names.plain(text)):
            count, rest = split_comment(text)
            if self._name_at(marked_formula(self._split(rest)[0], self._attributes), 0):
                text = f"{count}x {rest}"
        return split_comment(text, None if self._is_short_form(text) else self._attributes)

    def _formula(self, body: str, within: tuple[str, ...]) -> str:
        repeats, rest = words.split_repeats(marked_formula(body, self._attributes))
        written, done = "", 0
        for start in _STARTS.finditer(rest):
            if start["tag"] or start.end() < done or not (found := self._name_at(rest, start.end())):
                continue
            name, end = found
            before, after = rest[: start.end()], rest[end:]
            inner = self._placed(name, self._roll(name, within), repeats, before, after)
            written, done = _fitting(written + rest[done : start.end()] + inner), end
        return _fitting(words.unmarked(f"{repeats}{written}{rest[done:]}"))

    def _name_at(self, formula: str, start: int) -> tuple[str, int] | None:
        """The longest saved name that starts here, and where it ends."""
        ends = (end.start() for end in _ENDS.finditer(formula, start + 1))
        for end in reversed(list(takewhile(lambda end: end - start <= self._longest, ends))):
            typed = words.unmarked(formula[start:end])
            if (name := self._names.get(names.fold(typed))) and not self._is_a_roll(typed):
                return name, end
        return None

    def _is_a_roll(self, typed: str) -> bool:
        try:
            attributes_used(typed, self._attributes)
        except Refusal:
            return False
        return not split_comment(typed, self._attributes)[1]

    def _roll(self, name: str, within: tuple[str, ...]) -> str:
        if name in within:
            loop = " → ".join([*within[within.index(name) :], name])
            raise Refusal(
                _(
                    "A saved roll cannot use itself, and here one would: {loop}. Change one of them.",
                    loop=loop,
                )
            )
        if name not in self._written:
            body, comment = self._split(self._saved[name])
            short = self._is_short_form(body)
            self._written[name] = body.strip() if short else self._formula(body, (*within, name))
            self._comments.append(names.tidy(comment))
        return self._written[name]

    def _placed(self, name: str, roll: str, repeats: str, before: str, after: str) -> str:
        """The roll as it can stand between `before` and `after`."""
        if not (repeats or before or after):
            return roll
        if self._is_short_form(roll):
            raise Refusal(
                _(
                    "{name} is another game's roll, so it cannot be part of another roll. Roll it by itself.",
                    name=names.quoted(name),
                )
            )
        expression = parse(marked_formula(roll, self._attributes))
        repeated = expression.repeats > 1 or words.split_repeats(roll)[0]
        whole = not before and (not after or _ONLY_ADVANTAGE.fullmatch(after))
        if repeated and (repeats or not whole):
            raise Refusal(
                _(
                    "{name} has repeats of its own. Save it without them to use it here.",
                    name=names.quoted(name),
                )
            )
        if expression.test and not whole:
            raise Refusal(
                _(
                    "{name} has a test of its own. Save it without one to use it here.",
                    name=names.quoted(name),
                )
            )
        return roll if repeated or expression.test or not (before or after) else f"({roll})"


def _fitting(text: str) -> str:
    if len(text) > limits.EXPRESSION:
        raise Refusal(
            _(
                "A roll can have {limit} characters at most; "
                "with its saved rolls written out, this one has more.",
                limit=limits.EXPRESSION,
            )
        )
    return text
