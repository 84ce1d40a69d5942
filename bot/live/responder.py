"""One command or press, from arrival to answer. Whatever happens inside, the caller hears back."""

import asyncio
import contextlib
import dataclasses
import functools
import logging
import time
from collections.abc import Callable, Coroutine, Sequence
from sqlite3 import Connection
from types import TracebackType
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from bot.live import scans, showing
from bot.live.answering import Answering
from bot.live.base import Interaction
from bot.live.callers import bot_can_post, names_in
from bot.live.delivery import Undelivered
from bot.live.explaining import explain
from bot.model.entry import EntryView
from bot.model.records import Gm
from bot.play import clocks, contacts, scanning, turns
from bot.play.places import find_table, settle_table, table_of_card
from bot.play.transaction import Transaction
from bot.play.undo import Undone
from bot.play.views import Outdated
from bot.store import behind, receipts
from bot.ui import board, mentions, setup
from bot.ui.actions import Action
from bot.ui.card import Card
from bot.ui.entries import entry_card
from mechanics import dice
from mechanics.errors import Refusal

log = logging.getLogger("bot.commands")

P = ParamSpec("P")
T = TypeVar("T")
Play = Callable[Concatenate[Transaction, P], T]


class Responder(Answering):
    """`private` is what the answer is expected to be, in case it must be acknowledged before it is ready."""

    def __init__(self, interaction: Interaction, private: bool = False, action: Action | None = None) -> None:
        super().__init__(interaction, private, action)
        self.outdated: dict[int, int] = {}  # the last change to each entry whose card is still to be redrawn
        self.has_board = False
        self._table_id = 0
        self._first_gms: dict[int, Gm] = {}
        self._untold = False  # a hidden clock has filled, and this GM has yet to hear of it

    async def __aenter__(self) -> Self:
        self._began = time.perf_counter()
        task = asyncio.current_task()
        assert task
        self.bot.in_flight.add(task)
        self.bot.upkeep.reopened(self.interaction.channel_id or 0)  # nobody can play in an archived thread
        if self.interaction.message:
            self.bot.awaiting_edit.pop(self.interaction.message.id, None)
        task.add_done_callback(self.bot.in_flight.discard)
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        self._timer.cancel()
        if error is not None and not isinstance(error, Exception):
            return False
        outcome, card = explain(self, error or self._failure)
        try:
            if isinstance(error, Outdated) and self.action:
                with contextlib.suppress(Refusal):
                    await showing.catch_up(self, self.action)
            if card:
                await self._delivery.send(
                    card if card.private else await self.addressed(card), at_any_cost=False
                )
            if self._news:
                await self.send(Card(""))
            if self._untold and self._delivery.takes_follow_ups:
                await self._tell_of_clocks()
        except Undelivered as failure:
            outcome += f", undelivered ({failure})"
        for entry in self.outdated:
            self.bot.upkeep.redraw(self._table_id, entry)
        if isinstance(self.action, board.TurnAction) and self.can_edit_later:
            await showing.after_board_press(self, self.action.table)
        for channel_id, gm in self._first_gms.items():
            if channel_id != self.interaction.channel_id:
                await self._delivery.tell(channel_id, await self.addressed(setup.first_gm_card(gm)))
        elapsed = (time.perf_counter() - self._began) * 1000
        log.info("%s %s in %.0f ms", self.name, outcome, elapsed)
        return True

    async def read(self, play: Play[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.bot.db.read(lambda db: play(self._transaction(db, settle=False), *args, **kwargs))

    async def scan(self, play: Play[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """A read that may go through the whole log, and may be sent to the worker."""
        begin = functools.partial(self._transaction, settle=False)
        return await scans.run(self.bot, begin, scanning.Call(play, args, kwargs))

    async def write(self, play: Play[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        def work(db: Connection) -> tuple[Transaction, T, dict[int, int], turns.Turn | None]:
            if not self.written:
                receipts.claim(db, self.interaction.id)
            tx = self._transaction(db, settle=True)
            changes = db.total_changes
            result = play(tx, *args, **kwargs)
            tx.finish(changed=db.total_changes != changes)
            contacts.note_caller(tx)
            self._untold |= tx.clocks_moved and bool(clocks.untold(tx))
            changed = tx.outdated_cards()
            boards = [behind.BOARDS] if tx.table.has_board and tx.board_outdated else []
            change = behind.mark(db, tx.table.id, [*changed, *boards])
            return tx, result, dict.fromkeys(changed, change), turns.moved_on(tx)

        if self.bot.closing:
            raise Refusal("Clatter is restarting, so nothing was changed. Try again in a moment.")
        if not self.written and not bot_can_post(self.interaction):
            await self._acknowledge_first(lambda tx: play(tx, *args, **kwargs))
        tx, result, outdated, turn = await self.bot.db.write(work)
        self.written, self._table_id, self.has_board = True, tx.table.id, tx.table.has_board
        self.outdated |= outdated
        self._first_gms |= tx.first_gms
        if tx.became_gm:
            self._news.append(setup.became_gm_line(self.caller.name))
        if turn and (call := mentions.calling(tx.table.rules, board.move_call(turn))):
            self._news.append(call)
        for old in tx.replaced_boards:
            self.bot.upkeep.replace(old, board.REPLACED)
        if tx.table.has_board and tx.board_outdated:
            self.bot.upkeep.redraw(tx.table.id)
        return result

    async def prepare(self, play: Play[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """A write that nobody can see yet, so it does not count as the command's effect."""
        return await self.bot.db.write(lambda db: play(self._transaction(db, settle=True), *args, **kwargs))

    async def addressed(self, card: Card) -> Card:
        """Return the card with a mention or a name for each person who is marked on it."""
        if not mentions.marks(card.text, card.news):
            return card
        try:
            found = await self.read(contacts.look_up, mentions.people_on(card))
        except Refusal:  # the card must still go out
            found = contacts.Contacts(seen_here=() if self.caller.place.private else None)
        names = {**names_in(self.interaction), **found.names}
        return mentions.addressed(card, dataclasses.replace(found, names=names), self.roles)

    async def show(self, view: EntryView) -> None:
        """Post an entry's card."""
        await showing.post(self, view)

    async def update(self, view: EntryView, with_news: bool = False) -> None:
        """Bring an entry's card up to date, after a press or a command that changed it."""
        await showing.update(self, view, with_news)

    async def update_others(self, views: Sequence[EntryView]) -> None:
        await showing.update_others(self, views)

    async def redraw(self, view: EntryView) -> None:
        """Correct a pressed card that was out of date."""
        await showing.correct(self, view)

    def later(self, message_id: int | None, work: Coroutine[Any, Any, T], draw: Callable[[T], Card]) -> None:
        """Edit a private message once some work is done, unless it has been pressed by then."""
        showing.finish_later(self, message_id, work, draw)

    def card_of(self, view: EntryView) -> Card:
        return entry_card(view, self.bot.faces)

    def _transaction(self, db: Connection, settle: bool) -> Transaction:
        caller = self.caller
        if self.action and self.action.table:
            caller, table = table_of_card(db, caller, self.action.table)
        else:
            table = (settle_table if settle else find_table)(db, caller.place)
        tx = Transaction(db, caller, table, self.bot.roll_die, self.bot.quota)
        self._untold |= bool(clocks.untold(tx))
        return tx

    async def _tell_of_clocks(self) -> None:
        with contextlib.suppress(Refusal):  # then they are told at a later reply
            if full := await self.read(clocks.untold):
                await self._delivery.send(board.full_clocks_card(full), at_any_cost=False)
                await self.prepare(clocks.note_told, full)

    async def _acknowledge_first(self, play: Callable[[Transaction], object]) -> None:
        """Where only the interaction can carry the answer, nothing may take effect once it has expired."""

        def rehearse(db: Connection) -> bool:
            """Raises any refusal while it can still be private. Gives whether the answer will be."""
            db.execute("SAVEPOINT rehearsal")
            tx = self._transaction(db, settle=True)
            tx.roll_die = dice.roll_die
            view = _view_in(play(tx))
            db.execute("ROLLBACK TO rehearsal")
            return view.private if view else self._private

        private = await self.bot.db.write(rehearse) if self._delivery.unanswered else self._private
        await self._delivery.defer(private)
        if self._delivery.expired:
            raise Undelivered(TimeoutError())


def _view_in(result: object) -> EntryView | None:
    """The entry that the answer will show first."""
    match result:
        case (EntryView() as view) | Undone(view=view) | [EntryView() as view, *_]:
            return view
    return None
