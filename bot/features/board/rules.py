"""What the board and `/ap show` hold."""

import dataclasses
from dataclasses import dataclass

from msgspec.structs import replace

from bot.core import features, posts, rights, waiting
from bot.core.posts import Posted
from bot.core.records import Character, TableRules
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from bot.core.waiting import Waiting
from bot.features.sessions import rules as sessions
from bot.features.sessions.rules import Session
from bot.features.turns import rules as turns
from bot.features.turns.rules import Turn
from mechanics.messages import Text


@dataclass(frozen=True, slots=True)
class Board:
    """What everyone may see."""

    table_id: int
    era: int
    session: Session | None
    turn: Turn
    lines: list[Text]  # from other features
    waiting: list[Waiting]
    rules: TableRules


@dataclass(frozen=True, slots=True)
class Pools:
    """For `/ap show`."""

    board: Board
    shown: list[Character]
    hidden: list[Character]  # this and the next for the caller alone
    hidden_lines: list[Text]


def current(tx: Transaction) -> Board:
    viewer, turn = Viewer(tx, public=True), turns.current(tx)
    turn = dataclasses.replace(turn, cast=[viewer.character(who.number) for who in turn.cast])
    table, session = tx.table, sessions.running(tx)
    return Board(table.id, table.era, session, turn, _lines(viewer), waiting.in_public(tx), table.rules)


def pools(tx: Transaction, character: str | None = None) -> Pools:
    cast = (
        [who for who in rights.known(tx) if who.pool] if character is None else [rights.find(tx, character)]
    )
    for who in cast:
        rights.pool_of(who)
    board, public, viewer = current(tx), Viewer(tx, public=True), Viewer(tx)
    return Pools(
        board,
        [public.character(who.number) for who in cast if not who.hidden],
        [viewer.character(who.number) for who in cast if who.hidden],
        [line for line in _lines(viewer) if line not in board.lines and character is None],
    )


def pin(tx: Transaction, message_id: int) -> None:
    """Make a message this channel's live board, in place of any other."""
    posted = Posted(tx.caller.place.channel_id, message_id)
    tx.replaced_boards += [
        old for old in posts.remove_channels_board(tx.db, posted.channel_id) if old != posted
    ]
    posts.save_board(tx.db, tx.table.id, posted)
    tx.table = replace(tx.table, has_board=True)
    tx.board_outdated = True  # play may have gone on since it was posted
    tx.is_play = False


def _lines(viewer: Viewer) -> list[Text]:
    return [line for feature in features.INSTALLED for line in feature.board(viewer)]
