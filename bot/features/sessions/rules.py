"""Starting, ending and finding sessions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from msgspec.structs import replace

from bot import text
from bot.core import log, rights, suggestions, tables, views
from bot.core.entry import Entry, EntryView, Forgotten
from bot.core.events import TableEvent
from bot.core.features import Archive
from bot.core.records import (
    Change,
    Character,
    Count,
    Label,
    Name,
    Public,
    Reason,
    Record,
    Table,
    TableRules,
    Time,
)
from bot.core.store import Store
from bot.core.suggestions import Suggestions
from bot.core.transaction import Transaction, Update
from bot.features.attacks import rules as attacks
from bot.features.characters import rules as characters
from bot.features.conditions import rules as conditions
from bot.features.turns import rules as turns
from bot.features.turns.rules import Turn
from mechanics import names
from mechanics.ap import Pool
from mechanics.errors import Refusal
from mechanics.messages import ENGLISH, Text, _, pgettext


class Session(Record, frozen=True):
    number: Count
    name: Name
    started_at: Time
    first_entry: Count
    last_entry: Count | None = None

    @property
    def title(self) -> Text:
        return _title(self.number, self.name)


SESSIONS = Store("sessions", Session, key=["number"], exported=True, undone=True, owner=None)


class SessionEvent(TableEvent, frozen=True):
    session: Public[Count]
    name: Public[Label] = ""

    starts_turn = True

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return replace(self, name="") if person.owns(entry) else self


class SessionStart(SessionEvent, frozen=True, tag="session_start"):
    refill: Public[bool] = False

    replayed_for_all = True

    @property
    def refills_everyone(self) -> bool:
        return self.refill

    def moved(self, pool: Pool | None, change: Change, rules: TableRules) -> Pool | None:
        return pool and pool.restored()

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        raise Refusal(
            _(
                "#{number} cannot be undone: it is the start of a session. /session end closes it.",
                number=entry.number,
            )
        )

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        name = text.safe(_title(self.session, self.name))
        return _("**{name}** starts", name=name) if name else _("**A session** starts")


class SessionEnd(SessionEvent, frozen=True, tag="session_end"):
    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        raise Refusal(
            _(
                "#{number} cannot be undone: it is the end of a session. /session start refill:False "
                "opens another.",
                number=entry.number,
            )
        )

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        name = text.safe(_title(self.session, self.name))
        return _("**{name}** ends", name=name) if name else _("**A session** ends")


@dataclass(frozen=True, slots=True)
class Started:
    session: Session
    ended: Session | None
    refilled: bool
    table: Table
    turn: Turn
    fullness: int  # percent of the quota
    revived: list[Character]  # These are NPCs that the table can see.
    ended_conditions: list[Text]
    passed_over: list[Character]  # These players' characters are away, and would have been refilled.


def start(tx: Transaction, name: str | None, refill: bool) -> Started:
    rights.require_or_become_gm(tx, _("Only a GM can start a session."))
    ended = end(tx) if running(tx) else None
    last = latest(tx)
    number = last.number + 1 if last else 1
    if name is None:
        name = str(_unnamed(number))
    else:
        name = names.checked(pgettext("subject", "A session's name"), name)
    updates = [
        Update(who, replace(who, pool=who.pool.restored()), Reason.REFILL)
        for who in tx.roster()
        if who.pool and refill
    ]
    entry = log.record(tx, SessionStart(number, name, refill), *updates)
    session = Session(number, name, entry.at, entry.number)
    SESSIONS.save(tx, session)
    _new_era(tx, entry.number)
    run_out = conditions.end_passing(tx, entry) if refill else []
    revived = [each.before for each in updates if _is_fallen_foe(each.before)]
    away = tables.away(tx, players_only=True) if refill else []
    passed_over = [who for who in away if who.pool and who.pool != who.pool.restored()]
    turn = turns.in_public(tx)
    return Started(session, ended, refill, tx.table, turn, tx.fullness, revived, run_out, passed_over)


def fallen_foes(tx: Transaction) -> list[Character]:
    return [who for who in tx.roster() if _is_fallen_foe(who)]


def clear_the_fallen(tx: Transaction, number: int) -> EntryView:
    """Answer the button on a session's start or end, which is the entry with this number."""
    rights.require_or_become_gm(tx, _("Only a GM can clear away NPCs."))
    if number != tx.table.era:
        raise views.Outdated(
            _("Play has moved on since this card. /char clear deletes those who are K.O.'d now.")
        )
    revived = {
        change.character for change in log.get(tx, number).changes if change.before and change.before.ko
    }
    if not (
        fallen := [who for who in tx.roster() if who.npc and (who.number in revived if revived else who.ko)]
    ):
        raise views.Outdated(_("They have been cleared away already."))
    return characters.delete_all(tx, fallen)


def end(tx: Transaction) -> Session:
    session = running(tx)
    if session is None:
        raise Refusal(_("No session is open. /session start begins one."))
    rights.require_or_become_gm(tx, _("Only a GM can end a session."))
    entry = log.record(tx, SessionEnd(session.number, session.name))
    session = replace(session, last_entry=entry.number)
    SESSIONS.save(tx, session)
    _new_era(tx, entry.number)
    return session


def latest(tx: Transaction) -> Session | None:
    last = "number = (SELECT max(number) FROM sessions WHERE table_id = ?1)"
    return next(iter(SESSIONS.where(tx, last)), None)


def running(tx: Transaction) -> Session | None:
    session = latest(tx)
    return session if session and session.last_entry is None else None


def listing(tx: Transaction) -> list[Session]:
    return SESSIONS.all(tx)[::-1]


def find(tx: Transaction, typed: str) -> Session:
    """Return the session with this name or number. `3`, `#3` and `#3 The Crypt` all give a number."""
    known = listing(tx)
    if number := re.fullmatch(r"#(\d{1,9})(?: .*)?|(\d{1,9})", names.plain(typed)):
        for session in known:
            if session.number == int(number[1] or number[2]):
                return session
    for language in (tx.table.language, ENGLISH, tx.language):
        by_name = {language.render(each.title): each for each in reversed(known)}  # The latest namesake wins.
        if names.matches(typed, by_name):
            break
    missing = _("There is no session called {typed}.", typed=names.quoted(typed))
    return by_name[names.pick(missing, typed, by_name, _("/session start begins one."))]


def suggest(tx: Transaction, typed: str) -> Suggestions:
    labels = {f"#{each.number} {tx.language.render(each.title)}": f"#{each.number}" for each in listing(tx)}
    return {labels[label]: label for label in suggestions.matching(typed, labels)}


def era(archive: Archive) -> int:
    """Return the entry at which a session last started or ended, or a fight ended."""
    return max([archive.era, *(session.last_entry or session.first_entry for session in archive[SESSIONS])])


def faults(archive: Archive) -> Iterator[Text]:
    """Yield what is wrong with the sessions of an imported table."""
    end = len(archive.entries)
    for number, session in enumerate(archive[SESSIONS], 1):
        last = end if session.last_entry is None else session.last_entry
        if session.number != number or not 1 <= session.first_entry <= last <= end:
            yield _("Session {number} is astray.", number=number)
    for earlier, later in pairwise(archive[SESSIONS]):
        if (earlier.last_entry or end) >= later.first_entry:
            yield _("Session {number} overlaps another.", number=later.number)


def _is_fallen_foe(who: Character) -> bool:
    return who.npc and who.ko and not who.hidden


def _new_era(tx: Transaction, entry: int) -> None:
    tx.save_table(turn=1, era=entry)
    attacks.clear_expired(tx)


def _unnamed(number: int) -> Text:
    return _("Session {number}", number=number)


def _title(number: int, name: str) -> Text:
    """Return a session's name. One that nobody named is stored in English, and shown in any language."""
    return _unnamed(number) if name == str(_unnamed(number)) else name
