"""What the board and `/ap show` hold."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.core import features, posts, rights, waiting
from bot.core.posts import Posted
from bot.core.records import Character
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
    """The table at a glance, with only what everyone may see."""

    table_id: int
    era: int
    session: Session | None
    turn: Turn
    lines: list[Text]  # Other features add these lines.
    waiting: list[Waiting]


@dataclass(frozen=True, slots=True)
class Pools:
    """What `/ap show` shows. `hidden` and `hidden_lines` are for the caller alone."""

    board: Board
    shown: list[Character]
    hidden: list[Character]
    hidden_lines: list[Text]


def current(tx: Transaction) -> Board:
    viewer, turn = Viewer(tx, public=True), turns.in_public(tx)
    table, session = tx.table, sessions.running(tx)
    return Board(table.id, table.era, session, turn, _feature_lines(viewer), waiting.in_public(tx))


def pools(tx: Transaction, character: str | None = None) -> Pools:
    if character is None:
        cast = [who for who in rights.known(tx) if who.pool]
    else:
        cast = [rights.find(tx, character)]
        rights.pool_of(cast[0])  # This refuses a character who has no pool.
    board, public, viewer = current(tx), Viewer(tx, public=True), Viewer(tx)
    return Pools(
        board,
        [public.character(who.number) for who in cast if not who.hidden],
        [
            viewer.character(who.number)
            for who in cast
            if who.hidden or viewer.sees_ap(who) != public.sees_ap(who)
        ],
        [line for line in _feature_lines(viewer) if line not in board.lines and character is None],
    )


def pin(tx: Transaction, message_id: int) -> None:
    """Make a message this channel's live board, in place of any other."""
    posted = Posted(tx.caller.place.channel_id, message_id)
    removed = posts.remove_channels_board(tx.db, posted.channel_id)
    tx.replaced_boards += [old for old in removed if old != posted]
    posts.save_board(tx.db, tx.table.id, posted)
    tx.table = replace(tx.table, has_board=True)
    tx.board_outdated = True  # Play may have gone on since the board was posted.
    tx.is_play = False


def _feature_lines(viewer: Viewer) -> list[Text]:
    return [line for feature in features.INSTALLED for line in feature.board(viewer)]
