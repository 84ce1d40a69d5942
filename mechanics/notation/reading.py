"""From what was typed to an expression that is safe to roll, with its attributes looked up."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from mechanics import limits, names
from mechanics.attributes import find
from mechanics.errors import Refusal
from mechanics.messages import _, pgettext
from mechanics.notation import bounds, unreadable, words
from mechanics.notation.comments import split_comment
from mechanics.notation.parsing import parse
from mechanics.notation.records import Attribute
from mechanics.notation.tree import Condition, Expression, Name, has_dice

_COMPARISONS = str.maketrans({"≥": ">=", "≤": "<=", "⩾": ">=", "⩽": "<=", "≧": ">=", "≦": "<="})
# Folded to a plain digit, the power in `2d6²` would make it 2d62.
_BEFORE_POWER = re.compile(r"(?<=\d)(?=[¹²³⁰⁴-⁹])")


@dataclass(frozen=True, slots=True)
class Reading:
    expression: Expression
    found: bounds.Found
    test: Condition | None
    comment: str


def read(text: str, attributes: Mapping[str, int]) -> Reading:
    body, comment = _split(text, attributes)
    expression = parse(marked_formula(body, attributes))
    _check_dice_are_thrown(expression, body, comment)
    found = {}
    for typed in _names(expression):
        if not names.matches(typed, attributes):
            unreadable.check_not_misplaced(typed)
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
    """The names in `text` as typed. With no character to ask, `Self-Control` counts as two.

    Words after `//` count if they can be read as a divisor. `attributes_used` does not have to guess.
    """
    return _names(_without_a_character(text, lambda *_: None))


def attributes_used(text: str, attributes: Mapping[str, int]) -> dict[str, int]:
    """Those of `attributes` that rolling `text` would look up. Refuses what the roll would."""
    return {attribute.name: attribute.value for attribute in read(text, attributes).found.values()}


def check_length(text: str) -> None:
    if len(text) > limits.EXPRESSION:
        raise Refusal(
            _(
                "A roll can have {limit} characters at most; this one has {length:,}.",
                limit=limits.EXPRESSION,
                length=len(text),
            )
        )


def marked_formula(body: str, attributes: Mapping[str, int]) -> str:
    """A roll without its comment, as the parser takes it."""
    return words.mark_hyphens(words.mark_names(_plain(body), words.among(attributes)), attributes)


def _split(text: str, attributes: Mapping[str, int] | None) -> tuple[str, str]:
    check_length(text)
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
    """The first reading that passes `attempt`. Somebody may have a "W6 Bonus" or a "Combat Advantage"."""
    refusals = []
    for is_attribute in (words.among({}), lambda typed: not re.match(r"(?i)d ?[\d%]", typed)):
        for attributes in (None, dict[str, int]()):  # `//` divides; then it starts a comment
            try:
                body, comment = _split(text, attributes)
                expression = parse(words.mark_names(_plain(body), is_attribute))
                attempt(body, comment, expression)
                return expression
            except Refusal as refusal:
                refusals.append(refusal)
    raise refusals[1]  # the likeliest: no such attributes, and a comment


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
    return list(dict.fromkeys(leaf.typed for leaf in expression.leaves() if isinstance(leaf, Name)))


def _checked(expression: Expression, found: bounds.Found) -> Condition | None:
    """Check the dice and the size of both sides, and work out the test where its attributes are known."""
    bounds.check_dice(expression, found)
    bounds.span(expression.total, found)
    if expression.test and (target := bounds.span(expression.test.target, found)):
        return Condition(expression.test.comparison, target[0])
    return None
