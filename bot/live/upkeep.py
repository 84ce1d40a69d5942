"""Keeping posted boards and cards true, off the path of any reply."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Callable, Coroutine
from sqlite3 import Connection
from typing import Any

import aiohttp
import discord

from bot.live import timeouts
from bot.model.records import Posted
from bot.play import board, views
from bot.play.places import as_nobody
from bot.store import boards, cards
from bot.store.database import Database, Unavailable
from bot.ui.board import board_card
from bot.ui.card import Card, render
from bot.ui.entries import entry_card
from bot.ui.games.drawing import Faces
from bot.ui.roll_buttons import moved_card

log = logging.getLogger(__name__)

INTERVAL = 2.0  # seconds between edits of one message; discord.py waits longer if Discord asks
_ATTEMPTS = 5
_ARCHIVED_THREAD = 50083
_CATCH_UP = 86_400  # seconds
_TOKEN_LIFE = 14 * 60  # seconds
_MOST_TOKENS = 1000
_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError, Unavailable)

Key = tuple[int, int]  # a table, and the entry whose card it is; 0 for the table's boards


class Upkeep:
    def __init__(
        self, client: discord.Client, db: Database, interval: float, faces: Callable[[], Faces]
    ) -> None:
        self._client = client
        self._db = db
        self._interval = interval
        self._faces = faces
        self._stale: set[Key] = set()
        self._overwritten: set[Key] = set()
        self._painters: dict[Key, asyncio.Task[None]] = {}
        self._edits: set[asyncio.Task[None]] = set()
        self._tokens: OrderedDict[int, tuple[discord.Webhook, float, bool]] = OrderedDict()  # by message

    def redraw(self, table_id: int, entry: int = 0, overwritten: bool = False) -> None:
        """Returns at once. Changes that come while a message is resting share its next edit.

        A board is `overwritten` by the answer to a press on it, which may have arrived after a newer edit.
        """
        self._stale.add(key := (table_id, entry))
        if overwritten:
            self._overwritten.add(key)
        if key not in self._painters:
            self._painters[key] = asyncio.create_task(self._paint(key))

    def keep_token(self, message_id: int, webhook: discord.Webhook, private: bool) -> None:
        """A private card, or one where the bot is no member, can be edited only through its interaction."""
        self._tokens[message_id] = webhook, time.monotonic() + _TOKEN_LIFE, private
        if len(self._tokens) > _MOST_TOKENS:
            self._tokens.popitem(last=False)

    def replace(self, posted: Posted, card: Card) -> None:
        """Edit a message once, if Discord allows."""
        self.in_background(self._edit(posted, card))

    async def edit_now(self, posted: Posted, card: Card) -> bool:
        """Return whether the message now shows the card."""
        try:
            return await self._edit(posted, card)
        except _FAILURES as error:
            log.info("A card could not be updated (%s)", type(error).__name__)
            return False

    def in_background(self, edit: Coroutine[Any, Any, object]) -> None:
        async def attempt() -> None:
            try:
                await edit
            except _FAILURES as error:
                log.info("An old message could not be updated (%s)", type(error).__name__)

        self._edits.add(task := asyncio.create_task(attempt()))
        task.add_done_callback(self._edits.discard)

    async def catch_up(self) -> None:
        """After a restart, for changes that the last run stored but had no time to show."""
        since = int(time.time()) - _CATCH_UP
        for table_id in await self._db.read(lambda db: boards.recently_active_tables(db, since), long=True):
            self.redraw(table_id)
            await asyncio.sleep(self._interval / 20)

    async def close(self) -> None:
        tasks = [*self._painters.values(), *self._edits]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _paint(self, key: Key) -> None:
        shown: dict[Posted, Card] = {}
        failures = 0
        try:
            while key in self._stale:
                self._stale.remove(key)
                if key in self._overwritten:
                    self._overwritten.remove(key)
                    shown.clear()
                try:
                    for posted, card in await self._db.read(lambda db: self._current(db, *key)):
                        # A card may also have been edited by a press, so what was last shown is unknown.
                        if key[1] or shown.get(posted) != card:
                            await self._edit(posted, card, key)
                            shown[posted] = card
                            if not key[1]:  # look again: a newer edit by another process may have come first
                                self._stale.add(key)
                    failures = 0
                except _FAILURES as error:
                    log.warning("A board could not be updated (%s)", type(error).__name__)
                    if (failures := failures + 1) < _ATTEMPTS:
                        self._stale.add(key)
                if key in self._stale:
                    await asyncio.sleep(self._interval * 2**failures)
        finally:
            del self._painters[key]

    def _can_edit(self, posted: Posted) -> bool:
        return posted.editable or (
            posted.message_id in self._tokens and self._tokens[posted.message_id][1] > time.monotonic()
        )

    async def _edit(self, posted: Posted, card: Card, key: Key = (0, 0)) -> bool:
        if not self._can_edit(posted):
            return False
        arguments = render(card, editing=True)
        try:
            async with timeouts.for_request():
                if posted.editable:
                    channel = self._client.get_partial_messageable(posted.channel_id)
                    await channel.get_partial_message(posted.message_id).edit(**arguments)
                else:
                    await self._tokens[posted.message_id][0].edit_message(posted.message_id, **arguments)
        except discord.HTTPException as error:
            if error.status not in (401, 403, 404) and error.code != _ARCHIVED_THREAD:
                raise
            # Asking again and again would count toward a ban. A board's Update button brings it back.
            log.info("A board or card was deleted or is out of reach, and will no longer be updated")
            await self._db.write(
                lambda db: cards.put_out_of_reach(db, *key) if key[1] else boards.remove(db, posted)
            )
            return False
        return True

    def _current(self, db: Connection, table_id: int, entry: int) -> list[tuple[Posted, Card]]:
        if not (tx := as_nobody(db, table_id)):
            return []
        if not entry:
            card = board_card(board.current(tx), live=True)
            return [(posted, card) for posted in boards.of_table(db, table_id)]
        if (
            not (posted := cards.get(db, table_id, entry))
            or not (view := views.of_card(tx, tx.entry(entry))).entries
        ):
            return []
        revealed = self._tokens.get(posted.message_id, (False,))[-1] and not view.private
        return [(posted, moved_card(entry) if revealed else entry_card(view, self._faces()))]
