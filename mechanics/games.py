"""Every game that a table can play, and the one line that asks for any of them: `hilo 3`, or `4d6kh3`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from mechanics import hilo, limits, names, notation, ordinary, wota
from mechanics.errors import Refusal
from mechanics.game import AnyGame, Sheet
from mechanics.messages import _, pgettext

_ALL: list[AnyGame] = [hilo.GAME, wota.GAME, ordinary.GAME]
GAMES = {game.id: game for game in _ALL}
STAND_IN = "2d1"

_IDS = "|".join(game.id for game in _ALL if game is not ordinary.GAME)
_DICE = re.compile(r"(?<![^\W\d])[dwк][\d%f]", re.IGNORECASE)
_COMPARISON = re.compile(r"([<>=≥≤⩾⩽≧≦＜＞＝]+)(?![^\[]*\])")  # One in a [tag] is only text.
_SHORT_FORM = re.compile(rf"/?({_IDS})(?![^\W\d])\s*(.*)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Line:
    """What to roll."""

    game: AnyGame
    options: Any  # The options are of that game's own type.
    comment: str = ""


def read(text: str) -> Line:
    text = names.checked(pgettext("subject", "A dice expression"), text, limits.EXPRESSION)
    body, comment = notation.split_comment(text)
    if (parted := without_test(text, is_short_form)) and parted[1] != STAND_IN:
        raise Refusal(_("Hilo and WotA rolls take no test. /odds roll gives the chance of one."))
    if short := _SHORT_FORM.fullmatch(names.plain(body)):
        game = GAMES[short[1].casefold()]
        return Line(game, game.read(short[2]), comment)
    return Line(ordinary.GAME, ordinary.GAME.read(text))


def with_saved(text: str, saved: Mapping[str, str], attributes: Mapping[str, int]) -> str:
    """Return `text` with the saved rolls that it names written out.

    An attribute wins over a saved roll, unless only part of its name was typed and no dice are left to throw.
    """
    written = notation.with_saved(text, saved, attributes, is_short_form)
    if written != text or _DICE.search(text):
        return written
    shortened = {name for roll in saved for name in names.matches(roll, attributes)}
    attributes = {
        n: value for n, value in attributes.items() if n not in shortened or names.fold(n) in names.fold(text)
    }
    return notation.with_saved(text, saved, attributes, is_short_form)


def check(text: str) -> None:
    """Refuse what no character could roll."""
    line = read(text)
    if line.comment.strip():
        names.checked(pgettext("subject", "A label"), line.comment, limits.LABEL)
    line.game.check(line.options, Sheet(None))


def without_test(text: str, is_game: Callable[[str], bool]) -> tuple[str, str] | None:
    """Part a game's roll from its test: `hilo 3>=7` gives `hilo 3`, and `2d1>=7` with ordinary dice for it.

    Return None if no side of any comparison `is_game`.
    """
    parts = _COMPARISON.split(notation.split_comment(text)[0])
    for place, part in enumerate(parts):
        if place % 2 == 0 and is_game(part.strip()):
            if not _DICE.search(test := "".join([*parts[:place], "{}", *parts[place + 1 :]])):
                return part.strip(), test.replace("{}", STAND_IN, 1)
            if place == 0:
                raise Refusal(_("To set this against another roll, use /odds roll and give that as versus."))
    return None


def is_short_form(text: str) -> bool:
    return bool(_SHORT_FORM.fullmatch(names.plain(text)))
