"""Starting, ending and finding sessions."""

import re
from dataclasses import dataclass

from msgspec.structs import replace

from bot.model.events.table import SessionEnd, SessionStart
from bot.model.records import Reason, Session
from bot.play import board, recap, rights, staleness
from bot.play.board import Board
from bot.play.transaction import Transaction, Update
from bot.store import sessions
from mechanics import names
from mechanics.errors import Refusal


@dataclass(frozen=True, slots=True)
class Started:
    session: Session
    ended: Session | None
    refilled: bool
    board: Board
    fullness: int  # in percent of the quota


def start(tx: Transaction, name: str | None, refill: bool) -> Started:
    rights.require_or_become_gm(tx, "Only a GM can start a session.")
    ended = end(tx) if sessions.running(tx.db, tx.table.id) else None
    latest = sessions.latest(tx.db, tx.table.id)
    number = latest.number + 1 if latest else 1
    name = f"Session {number}" if name is None else names.checked("A session's name", name)
    updates = [
        Update(who, replace(who, pool=who.pool.restored()), Reason.REFILL)
        for who in tx.roster()
        if who.pool and refill
    ]
    entry = tx.record(SessionStart(number, name, refill), *updates)
    session = Session(number, name, entry.at, entry.number)
    sessions.save(tx.db, tx.table.id, session)
    _new_era(tx, entry.number)
    return Started(session, ended, refill, board.current(tx), tx.fullness)


def end(tx: Transaction) -> Session:
    session = sessions.running(tx.db, tx.table.id)
    if session is None:
        raise Refusal("No session is open. /session start begins one.")
    rights.require_or_become_gm(tx, "Only a GM can end a session.")
    entry = tx.record(SessionEnd(session.number, session.name))
    session = replace(session, last_entry=entry.number)
    sessions.save(tx.db, tx.table.id, session)
    _new_era(tx, entry.number)
    return session


def listing(tx: Transaction) -> list[Session]:
    return sessions.newest_first(tx.db, tx.table.id)


def label(session: Session) -> str:
    return f"#{session.number} {session.name}"


def find(tx: Transaction, typed: str) -> Session:
    """By name, or by number: `3`, `#3`, or the whole label."""
    known = listing(tx)
    if number := re.fullmatch(r"#(\d{1,9})(?: .*)?|(\d{1,9})", names.plain(typed)):
        for session in known:
            if session.number == int(number[1] or number[2]):
                return session
    by_name = {session.name: session for session in reversed(known)}  # of namesakes, the latest
    return by_name[names.pick("session", typed, by_name, "/session start begins one.")]


def recap_of(tx: Transaction, typed: str | None) -> recap.Recap:
    session = sessions.latest(tx.db, tx.table.id) if typed is None else find(tx, typed)
    if session is None:
        raise Refusal("There has been no session here yet. /session start begins one; /log shows all rolls.")
    return recap.summarise(tx, session)


def _new_era(tx: Transaction, entry: int) -> None:
    tx.save_table(turn=1, era=entry)
    staleness.clear_expired(tx)
