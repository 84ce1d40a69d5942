"""Finding the d20 that `adv` or `dis` is about."""

import re

from lark import Token, Tree

from mechanics.errors import Refusal
from mechanics.messages import _
from mechanics.notation import modifiers, words

_D20 = re.compile(rf"(1 ?)?{words.DIE_LETTER} ?20", re.I)
_SCOPES = ("start", "bracketed", "member")


def attach(tree: Tree[Token]) -> list[Token]:
    """Make each word a modifier of the d20 within the same brackets. Returns those still to be placed."""
    found: list[Token] = []
    for child in tree.children:
        if isinstance(child, Tree):
            found += attach(child)
    if tree.data == "signed" and getattr(tree.children[-1], "type", "") == "ADVANTAGE":
        found.append(Token("ADVANTAGE", tree.children.pop()))
    if not found or tree.data not in _SCOPES:
        return found
    if len(found) > 1:
        raise Refusal(_("This roll has adv or dis more than once. Give one of them, like 1d20+5 adv."))
    d20s = [dice for dice in tree.find_data("dice") if _is_single_d20(dice)]
    if len(d20s) != 1:
        raise Refusal(
            _(
                "adv and dis need exactly one d20 that is not already kept or exploding, "
                "like 1d20+5 adv. For the better of two other rolls, type {{2d6,2d6}}kh1."
            )
        )
    d20s[0].children.append(Tree("modifier", [found[0], Token("CONDITION", "")]))
    return []


def _is_single_d20(dice: Tree[Token]) -> bool:
    kinds = {token.type for token in dice.scan_values(lambda value: isinstance(value, Token))}
    return bool(_D20.fullmatch(str(dice.children[0]))) and kinds.isdisjoint(modifiers.CHANGING_THE_COUNT)
