"""Ordinary dice as a game."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar

from mechanics import notation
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
    die_effort = 3
    wording: ClassVar = {"Success": _("Success"), "Failure": _("Failure"), "Total": _("Total")}

    def roll(self, options: Options, sheet: Sheet, roll_die: RollDie) -> Outcome[notation.Rolled]:
        outcome = notation.resolve({"dice": options.dice}, sheet.values or {}, roll_die)
        if sheet.named:
            return outcome
        rolls = tuple(
            replace(roll, pieces=tuple(map(_unnamed, roll.pieces))) for roll in outcome.working.rolls
        )
        return replace(outcome, working=replace(outcome.working, rolls=rolls), attributes={})

    def read(self, text: str) -> Options:
        return Options(text)

    def write(self, options: Options) -> str:
        return options.dice

    def check(self, options: Options, sheet: Sheet) -> None:
        """Refuse without throwing dice, because suggestions check many rolls at each keystroke."""
        if sheet.values is None:
            return notation.check(options.dice)
        _check_against(options.dice, tuple(sheet.values.items()))


def is_bare(text: str) -> bool:
    """Return whether this is ordinary notation that names no attribute."""
    try:
        return not notation.attribute_names(text)
    except Refusal:
        return False


@lru_cache(maxsize=1024)
def _check_against(text: str, values: tuple[tuple[str, int], ...]) -> None:
    notation.attributes_used(text, dict(values))


def _unnamed(piece: notation.Piece) -> notation.Piece:
    return signed(piece.value) if isinstance(piece, notation.Attribute) else piece


GAME = Ordinary()
