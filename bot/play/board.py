"""The table at a glance: pools, clocks, whose move it is, and what play waits for."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.model.records import Character, Clock, Posted, Rules, Session
from bot.play import clocks, rights, turns, waiting
from bot.play.transaction import Transaction
from bot.play.turns import Turn
from bot.play.waiting import Waiting
from bot.store import boards, sessions


@dataclass(frozen=True, slots=True)
class Board:
    """What everyone may see."""

    table_id: int
    era: int
    session: Session | None
    turn: Turn
    clocks: list[Clock]
    waiting: list[Waiting]
    rules: Rules


@dataclass(frozen=True, slots=True)
class Pools:
    """For `/ap show`."""

    board: Board
    shown: list[Character]
    hidden: list[Character]  # this and the next for the caller alone
    hidden_clocks: list[Clock]


def current(tx: Transaction) -> Board:
    return Board(
        tx.table.id,
        tx.table.era,
        sessions.running(tx.db, tx.table.id),
        turns.current(tx),
        clocks.listing(tx, public=True),
        waiting.in_public(tx),
        tx.table.rules,
    )


def pools(tx: Transaction, character: str | None = None) -> Pools:
    cast = (
        [who for who in rights.known(tx) if who.pool] if character is None else [rights.find(tx, character)]
    )
    for who in cast:
        rights.pool_of(who)
    hidden_clocks = [clock for clock in clocks.listing(tx) if clock.hidden and character is None]
    return Pools(current(tx), [w for w in cast if not w.hidden], [w for w in cast if w.hidden], hidden_clocks)


def pin(tx: Transaction, message_id: int) -> None:
    """Make a message this channel's live board, in place of any other."""
    posted = Posted(tx.caller.place.channel_id, message_id)
    tx.replaced_boards += [
        old for old in boards.remove_from_channel(tx.db, posted.channel_id) if old != posted
    ]
    boards.save(tx.db, tx.table.id, posted)
    tx.table = replace(tx.table, has_board=True)
    tx.board_outdated = True  # play may have gone on since it was posted
    tx.is_play = False
