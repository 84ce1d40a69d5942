"""Turns what was typed into an expression that is safe to roll, with saved rolls and attributes looked up."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile

from mechanics import limits, names
from mechanics.attributes import find
from mechanics.errors import Refusal
from mechanics.messages import _, pgettext
from mechanics.notation import bounds, words
from mechanics.notation.parsing import parse
from mechanics.notation.tree import Attribute, Criterion, Expression, Test, TypedName, has_dice
from mechanics.notation.words import split_comment

_COMPARISONS = str.maketrans({"≥": ">=", "≤": "<=", "⩾": ">=", "⩽": "<=", "≧": ">=", "≦": "<="})
# Folded to a plain digit, the power in `2d6²` would make it 2d62.
_BEFORE_POWER = re.compile(r"(?<=\d)(?=[¹²³⁰⁴-⁹])")


@dataclass(frozen=True, slots=True)
class Reading:
    expression: Expression
    found: bounds.Found
    test: Test
    comment: str


def read(text: str, attributes: Mapping[str, int]) -> Reading:
    body, comment = _split(text, attributes)
    expression = parse(_marked_formula(body, attributes))
    _check_dice_are_thrown(expression, body, comment)
    found = {}
    for typed in _names(expression):
        if not names.matches(typed, attributes):
            words.check_not_misplaced(typed)
        name = find(typed, attributes)
        found[typed] = Attribute(name, attributes[name])
    if body != split_comment(text)[0]:
        note = _("// starts a comment here, as no attribute follows; / always divides")
        expression = replace(expression, notes=(*expression.notes, note))
    return Reading(expression, found, _checked(expression, found), comment)


def check(text: str) -> None:
    """Refuse all that can be refused without knowing any attribute."""

    def attempt(body: str, comment: str, expression: Expression) -> None:
        _check_dice_are_thrown(expression, body, comment)
        _checked(expression, {})

    _without_a_character(text, attempt)


def attribute_names(text: str) -> list[str]:
    """Return the names in `text` as typed. With no character to ask, `Self-Control` counts as two.

    Words after `//` count if they can be read as a divisor. `attributes_used` does not have to guess.
    """
    return _names(_without_a_character(text, lambda *_: None))


def attributes_used(text: str, attributes: Mapping[str, int]) -> dict[str, int]:
    """Return those of `attributes` that rolling `text` would look up. Refuse what the roll would."""
    return {attribute.name: attribute.value for attribute in read(text, attributes).found.values()}


def _check_length(text: str) -> None:
    if len(text) > limits.EXPRESSION:
        raise Refusal(
            _(
                "A roll can have {limit} characters at most; this one has {length:,}.",
                limit=limits.EXPRESSION,
                length=len(text),
            )
        )


def _marked_formula(body: str, attributes: Mapping[str, int]) -> str:
    """Return a roll without its comment, as the parser takes it."""
    return words.mark_hyphens(words.mark_names(_plain(body), words.among(attributes)), attributes)


def _split(text: str, attributes: Mapping[str, int] | None) -> tuple[str, str]:
    _check_length(text)
    body, comment = split_comment(text, attributes)
    return body, names.checked(pgettext("subject", "A comment"), comment, limits.LABEL) if names.fold(
        comment
    ) else ""


def _plain(body: str) -> str:
    formula = names.with_signs(_BEFORE_POWER.sub("^", body)).translate(_COMPARISONS)
    if len(formula) > limits.EXPRESSION:
        raise Refusal(
            _(
                "A roll can have {limit} characters at most; spelt out, this one has more.",
                limit=limits.EXPRESSION,
            )
        )
    return formula


def _without_a_character(text: str, attempt: Callable[[str, str, Expression], None]) -> Expression:
    """Return the first reading that passes `attempt`. A sheet may have "W6 Bonus" or "Combat Advantage"."""
    refusals = []
    for is_attribute in (words.among({}), lambda typed: not re.match(r"(?i)d ?[\d%]", typed)):
        for attributes in (None, dict[str, int]()):  # `//` first divides, and then starts a comment.
            try:
                body, comment = _split(text, attributes)
                expression = parse(words.mark_names(_plain(body), is_attribute))
                attempt(body, comment, expression)
                return expression
            except Refusal as refusal:
                refusals.append(refusal)
    raise refusals[1]  # The likeliest reading has no such attributes, and has a comment.


def _check_dice_are_thrown(expression: Expression, body: str, comment: str) -> None:
    if has_dice(expression.total):
        return
    if any(map(words.DICE.search, [names.plain(comment), *re.findall(words.TAG, _plain(body))])):
        raise Refusal(
            _(
                "This would throw no dice, as they are in a comment or a tag. "
                "Put them first, like 2d6+3 # fire, or repeat them, like 3x 2d6."
            )
        )


def _names(expression: Expression) -> list[str]:
    return list(dict.fromkeys(leaf.typed for leaf in expression.leaves() if isinstance(leaf, TypedName)))


def _checked(expression: Expression, found: bounds.Found) -> Test:
    """Check the dice and the size of both sides, and work out the test where its attributes are known."""
    bounds.check_dice(expression, found)
    bounds.span(expression.total, found)
    targets = ((test, bounds.span(test.target, found)) for test in expression.tests)
    return Test(Criterion(test.comparison, target[0]) for test, target in targets if target)


# Saved rolls that are named inside another roll

_STARTS = re.compile(rf"(?P<tag>{words.TAG})|{words.TERM_START} ?(?=\S)")
_ENDS = re.compile(rf"(?<=\S)(?= ?(?:[-+*/×÷)<>=\[}},\t]|$))|(?<=[)\]])(?= {words.ADVANTAGE})", re.I)
_ONLY_ADVANTAGE = re.compile(rf"\s{words.ADVANTAGE}", re.I)
_HASH_REPEATS = re.compile(r"\d+#")


def with_saved(
    text: str, saved: Mapping[str, str], attributes: Mapping[str, int], is_short_form: Callable[[str], bool]
) -> str:
    """Return `text` with the saved rolls that it names written out. It is unchanged if it names none.

    A name must be typed whole, and a word that means one of `attributes` stays an attribute.
    `is_short_form` tells the rolls of other games, which cannot be part of a sum.
    """
    if not saved or is_short_form(text):
        return text
    _check_length(text)
    return _SavedRollWriter(saved, attributes, is_short_form).line(text)


class _SavedRollWriter:
    def __init__(
        self, saved: Mapping[str, str], attributes: Mapping[str, int], is_short_form: Callable[[str], bool]
    ) -> None:
        self._is_short_form = is_short_form
        self._saved = saved
        self._attributes = attributes
        self._names = {names.fold(name): name for name in saved}
        # The 5 allows for marks that fold away.
        self._longest = max(len(names.plain(name)) for name in saved) + 5
        self._written: dict[str, str] = {}  # This also keeps rolls that double each other quick.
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
        """Split off the comment. `3#Attack` has repeats, while `3 # Attack` is a number with a comment."""
        if _HASH_REPEATS.match(names.plain(text)):
            count, rest = split_comment(text)
            if self._name_at(_marked_formula(self._split(rest)[0], self._attributes), 0):
                text = f"{count}x {rest}"
        return split_comment(text, None if self._is_short_form(text) else self._attributes)

    def _formula(self, body: str, within: tuple[str, ...]) -> str:
        repeats, rest = words.split_repeats(_marked_formula(body, self._attributes))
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
        """Return the longest saved name that starts here, and where it ends."""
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
        """Return the roll as it can stand between `before` and `after`."""
        if not (repeats or before or after):
            return roll
        if self._is_short_form(roll):
            raise Refusal(
                _(
                    "{name} is another game's roll, so it cannot be part of another roll. Roll it by itself.",
                    name=names.quoted(name),
                )
            )
        expression = parse(_marked_formula(roll, self._attributes))
        repeated = expression.repeats > 1 or words.split_repeats(roll)[0]
        whole = not before and (not after or _ONLY_ADVANTAGE.fullmatch(after))
        if repeated and (repeats or not whole):
            raise Refusal(
                _(
                    "{name} has repeats of its own. Save it without them to use it here.",
                    name=names.quoted(name),
                )
            )
        if expression.tests and not whole:
            raise Refusal(
                _(
                    "{name} has a test of its own. Save it without one to use it here.",
                    name=names.quoted(name),
                )
            )
        return roll if repeated or expression.tests or not (before or after) else f"({roll})"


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
