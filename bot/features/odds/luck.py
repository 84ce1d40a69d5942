"""Real rolls counted beside what was to be expected."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from bot.core import log, views
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from bot.features.dice.events import Roll
from bot.features.history import rules as history
from bot.features.sessions import rules as sessions
from mechanics import luck
from mechanics.errors import Refusal
from mechanics.games import GAMES
from mechanics.messages import Text, _, joined

_SHORT_LOG = 2000  # Reading this many entries is not heavy work.
_DIE_SIZES_JUDGED = 4


@dataclass(frozen=True, slots=True)
class Subject:
    table_id: int
    character: int  # This is 0 for everyone.
    session: int  # This is 0 for every session.
    private: bool


@dataclass(frozen=True, slots=True)
class LuckReport:
    subject: Text
    rolls: int
    tallies: list[luck.Tally]
    private: bool


def subject(tx: Transaction, character: str | None, session: str | None) -> Subject:
    number = history.filter_of(tx, character, None).character
    hidden = number is not None and tx.character(number).unseen
    return Subject(
        tx.table.id, number or 0, 0 if session is None else sessions.find(tx, session).number, hidden
    )


def log_is_long(tx: Transaction) -> bool:
    return tx.table.last_entry > _SHORT_LOG


def report(tx: Transaction, character: int, session: int) -> LuckReport:
    names = {who.number: name for name, who in history.remembered(tx).items()}
    if character and character not in names:
        raise Refusal(_("That character is no longer at the table."))
    return luck_of(tx, names.get(character), f"#{session}" if session else None)


def luck_of(tx: Transaction, character: str | None, session: str | None) -> LuckReport:
    scope = history.filter_of(tx, character, session)
    who = None if scope.character is None else tx.character(scope.character)
    private = bool(who and who.unseen)
    played = log.involving(tx, scope.character, scope.first, scope.last, False)
    faces: defaultdict[int, Counter[int]] = defaultdict(Counter)
    by_game: defaultdict[str, Counter[Any]] = defaultdict(Counter)
    for entry in views.all_seen(
        Viewer(tx, public=not private), (entry for entry in played if isinstance(entry.event, Roll))
    ):
        roll = entry.event
        if isinstance(roll, Roll) and not entry.undone_by and scope.character in (None, entry.character):
            for sides, face in roll.result.faces:
                faces[sides][face] += 1
            game = roll.played
            by_game[game.id][game.luck_of(roll.result.faces, roll.result.numbers)] += 1
    rolls = sum(counts.total() for counts in by_game.values())
    whose = joined(", ", who.name if who else _("This table"), session and sessions.find(tx, session).name)
    sizes = sorted((sides for sides in faces if sides > 1), key=lambda sides: -faces[sides].total())
    tallies = [tally for game in GAMES.values() for tally in game.tallies(by_game[game.id])]
    tallies += [luck.faces(sides, faces[sides]) for sides in sizes[:_DIE_SIZES_JUDGED]]
    return LuckReport(whose, rolls, [tally for tally in tallies if tally.count], private)
