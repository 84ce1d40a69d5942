"""Ordinary dice as a game."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar

from mechanics import notation
from mechanics.attributes import Sum, Term
from mechanics.dice import RollDie
from mechanics.errors import Refusal
from mechanics.game import Game, Outcome, Sheet
from mechanics.messages import _, signed


@dataclass(frozen=True, slots=True)
class Options:
    dice: str


class Ordinary(Game[Options, notation.Rolled]):
    id = "dice"
    options = Options
    reads_a_sum = False
    die_effort = 3
    wording: ClassVar = {"Success": _("Success"), "Failure": _("Failure"), "Total": _("Total")}

    def roll(self, options: Options, sheet: Sheet, roll_die: RollDie) -> Outcome[notation.Rolled]:
        outcome = notation.resolve({"dice": options.dice}, values_for(options.dice, sheet), roll_die)
        if sheet.named and not sheet.modifiers:
            return outcome
        rolls = tuple(
            replace(roll, pieces=tuple(_as_shown(piece, sheet) for piece in roll.pieces))
            for roll in outcome.working.rolls
        )
        used = outcome.attributes if sheet.named else {}
        return replace(outcome, working=replace(outcome.working, rolls=rolls), attributes=used)

    def read(self, text: str) -> Options:
        return Options(text)

    def write(self, options: Options) -> str:
        return options.dice

    def check(self, options: Options, sheet: Sheet) -> None:
        """Refuse without throwing dice, because suggestions check many rolls at each keystroke."""
        if sheet.values is None:
            return notation.check(options.dice)
        _check_against(options.dice, tuple(values_for(options.dice, sheet).items()))


def values_for(dice: str, sheet: Sheet) -> Mapping[str, int]:
    """Return what the names in some dice may stand for. An attribute has the conditions on it added."""
    if sheet.modifiers:
        values = {
            name: value + sum(modifier.value for modifier in sheet.modifiers if modifier.changes(name))
            for name, value in (sheet.values or {}).items()
        }
        sheet = replace(sheet, values=values)
    return sheet.readable(lambda known: _check_against(dice, tuple(known.items())))


def is_bare(text: str) -> bool:
    """Return whether this is ordinary notation that names no attribute."""
    try:
        return not notation.attribute_names(text)
    except Refusal:
        return False


@lru_cache(maxsize=1024)
def _check_against(text: str, values: tuple[tuple[str, int], ...]) -> None:
    notation.attributes_used(text, dict(values))


def _as_shown(piece: notation.Piece, sheet: Sheet) -> notation.Piece:
    if not isinstance(piece, notation.Attribute) or piece.name not in (own := sheet.values or {}):
        return piece
    if len(steps := sheet.steps(Term(1, own[piece.name], piece.name))) > 1:
        return Sum(tuple(steps))
    return piece if sheet.named else signed(piece.value)


GAME = Ordinary()
