"""Refusing, before any die is thrown, what would be endless, too many, too large or undefined."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from math import ceil

from mechanics import limits
from mechanics.errors import Refusal
from mechanics.messages import _, pgettext
from mechanics.notation.tree import (
    ARITHMETIC,
    Attribute,
    Bracketed,
    Dice,
    Expression,
    Group,
    Negated,
    Node,
    Operation,
    TypedName,
)

Found = Mapping[str, Attribute]  # The keys are the names as typed.


def sized(dice: Dice, found: Found) -> Dice | None:
    """Return the pool with its count worked out, or None if that needs an attribute not in `found`."""
    if dice.size is None:
        return dice
    if not (ends := span(dice.size, found)):
        return None
    dice = replace(dice, size=None, count=checked_count(ends[0]))
    check_keeps_some(dice)
    return dice


def checked_count(count: int) -> int:
    return limits.within(pgettext("subject", "The number of dice"), count, 1, limits.DICE)


def check_keeps_some(dice: Dice) -> None:
    if not dice.kept(dice.count):
        raise Refusal(_("{dice} drops every die. Drop fewer than you roll, like 4d6dl1.", dice=str(dice)))


def check_dice(expression: Expression, found: Found) -> None:
    typed = [leaf for leaf in expression.leaves() if isinstance(leaf, Dice)]
    pools = [sized(dice, found) or replace(dice, count=1) for dice in typed]
    needed = expression.repeats * sum(map(_mean_throws, pools))
    if needed <= limits.DICE:
        return
    if any(dice.rerolls or dice.explosions for dice in pools):
        raise Refusal(
            _(
                "One roll can use {limit:,} dice at most, counting repeats, rerolls and extra dice; "
                "this one needs about {needed:,}.",
                limit=limits.DICE,
                needed=ceil(needed),
            )
        )
    raise Refusal(
        _(
            "One roll can use {limit:,} dice at most, counting repeats, rerolls and extra dice; "
            "this one needs {needed:,}.",
            limit=limits.DICE,
            needed=ceil(needed),
        )
    )


def span(node: Node, found: Found) -> tuple[int, int] | None:
    """Return bounds on the node's value, or None if it depends on an attribute that is not in `found`."""
    match node:
        case int():
            return _limited(node, node)
        case TypedName(typed):
            return (found[typed].value, found[typed].value) if typed in found else None
        case Dice():
            dice = sized(node, found)
            return _pool_span(dice) if dice else None
        case Group(members):
            spans = [ends for member in members if (ends := span(member, found))]
            if len(spans) < len(members):
                return None
            lows, highs = map(sorted, zip(*spans, strict=True))
            return _limited(sum(lows[place] for place in node.kept), sum(highs[place] for place in node.kept))
        case Bracketed(inner):
            return span(inner, found)
        case Negated(inner):
            ends = span(inner, found)
            return (-ends[1], -ends[0]) if ends else None
        case Operation(left, symbol, right):
            lefts, rights = span(left, found), span(right, found)
            if symbol == "÷" and rights:
                _check_divisor(*rights)
            if not lefts or not rights:
                return None
            corners = [ARITHMETIC[symbol](first, second) for first in lefts for second in rights]
            return _limited(min(corners), max(corners))


def _limited(low: int, high: int) -> tuple[int, int]:
    if max(-low, high) > limits.TOTAL:
        raise Refusal(
            _(
                "This roll could go beyond {limit:,}, the most I work with. Use smaller numbers.",
                limit=limits.TOTAL,
            )
        )
    return low, high


def _check_divisor(low: int, high: int) -> None:
    # Refusing only when a 0 comes up would quietly bias the rolls that get through.
    if low == high == 0:
        raise Refusal(_("This roll divides by 0. Divide by another number, like 2d6/2."))
    if low <= 0 <= high:
        raise Refusal(
            _("This roll could divide by 0. A divisor must stay above 0 or stay below it, like 20/1d4.")
        )


def _mean_throws(dice: Dice) -> Fraction | int:
    if not dice.rerolls and not dice.explosions:
        return dice.count
    rerolled, exploding = dice.meeting(dice.rerolls), dice.meeting(dice.explosions)
    sides = len(dice.faces)
    reroll = Fraction(len(rerolled), sides)
    explode = Fraction(len(exploding - rerolled), sides)
    if not dice.until_clear:
        throws, explode = 1 + reroll, explode + reroll * len(exploding) / sides
    elif reroll < 1:
        throws, explode = 1 / (1 - reroll), explode / (1 - reroll)
    else:
        raise Refusal(
            _(
                "{dice} rerolls every face, so it would never stop. Leave a face clear, like 1d6rr<3.",
                dice=str(dice),
            )
        )
    if explode == 1:
        raise Refusal(
            _(
                "{dice} always explodes, so it would never stop. Leave a face that does not, like 1d6!",
                dice=str(dice),
            )
        )
    return dice.count * throws / (1 - explode)


def _pool_span(dice: Dice) -> tuple[int, int]:
    if dice.success:
        ends = (-1 if dice.failure else 0, 1)
    elif dice.until_clear:
        clear = set(dice.faces) - dice.meeting(dice.rerolls)
        ends = (dice.value_of(min(clear)), dice.value_of(max(clear)))
    else:
        ends = (dice.value_of(dice.faces[0]), dice.value_of(dice.faces[-1]))
    fewest = most = len(dice.kept(dice.count))
    if dice.explosions and not dice.compounds:
        most = len(dice.kept(limits.DICE))
    elif dice.compounds and not dice.success:
        most = limits.DICE
    corners = [count * end for count in (fewest, most) for end in ends]
    return min(corners), max(corners)
