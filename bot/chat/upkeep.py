"""Keeping posted boards and cards true, off the path of any reply, and through Discord's outages."""

import asyncio
import contextlib
import logging
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Coroutine
from enum import Enum, auto
from functools import partial
from sqlite3 import Connection
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import discord

from bot.chat import mentions, requests
from bot.chat.card import Card, render
from bot.chat.entry_cards import FaceEmoji, entry_card, moved_card, with_act
from bot.core import contacts, log, posts, views
from bot.core.database import Database, Unavailable
from bot.core.posts import BOARDS, Posted
from bot.core.retrying import retried
from bot.core.transaction import Transaction, as_nobody
from mechanics.messages import Language

logger = logging.getLogger(__name__)

INTERVAL = 2.0  # seconds between edits of one message, or more if Discord asks
RETRY = 10.0  # seconds between tries of an edit that has failed
_AT_ONCE = 8  # Each edit takes an eighth of the interval or more. That is 32 a second; Discord allows 50.
_TOKEN_LIFE = 14 * 60  # seconds
_MOST_TOKENS = 1000
_FAILURES = (*requests.FAILURES, Unavailable)

Key = tuple[int, int]  # a table, and the entry whose card it is, or BOARDS


class _Edit(Enum):
    MADE = auto()
    IMPOSSIBLE = auto()
    POSTPONED = auto()  # The edit waits until its thread is reopened.
    FAILED = auto()  # The edit is worth another try.


_UNFINISHED = (_Edit.POSTPONED, _Edit.FAILED)


class _Token(NamedTuple):
    webhook: discord.Webhook
    expires: float
    private_in: Language | None  # A private card has its reader's language, and a public one has None.


class _Outage(Exception):
    """Discord is down or busy."""


class Upkeep:
    def __init__(
        self,
        client: discord.Client,
        db: Database,
        interval: float,
        faces: Callable[[], FaceEmoji],
        draw_board: Callable[[Transaction], Card],
    ) -> None:
        self._client = client
        self._db = db
        self._interval = interval
        self._faces = faces
        self._draw_board = draw_board
        self._failing = False  # This lets an outage be logged only once.
        self._stale: set[Key] = set()
        self._overwritten: set[Key] = set()
        self._archived: set[int] = set()  # threads that refuse edits until they are reopened
        self._unreplaced: dict[int, tuple[Posted, Card]] = {}  # by message
        self._painters: dict[Key, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._queues = WeakValueDictionary[int, asyncio.Lock]()
        self._tokens: OrderedDict[int, _Token] = OrderedDict()  # by message

    def redraw(self, table_id: int, entry: int = BOARDS, overwritten: bool = False) -> None:
        """Queue an edit of a board or card. Changes that come while it rests share its next edit.

        A board is `overwritten` by the answer to a press on it, which may have arrived after a newer edit.
        """
        self._stale.add(key := (table_id, entry))
        if overwritten:
            self._overwritten.add(key)
        if key not in self._painters:
            self._painters[key] = asyncio.create_task(self._keep_painting(key))

    def replace(self, posted: Posted, card: Card) -> None:
        """Edit a message that is not otherwise kept up to date, as soon as Discord allows."""
        self._unreplaced[posted.message_id] = posted, card
        self.in_background(self._persist(partial(self._replace, posted.message_id)))

    def call_off(self, message_id: int) -> bool:
        """Stop trying to replace a message, and return whether that was still to be done."""
        return self._unreplaced.pop(message_id, None) is not None

    async def edit_now(self, posted: Posted, card: Card) -> bool:
        """Return whether the message now shows the card."""
        return await self._edit(posted, card) is _Edit.MADE

    def keep_token(self, message_id: int, webhook: discord.Webhook, private_in: Language | None) -> None:
        """Keep an interaction's token. Only that can edit a private card, or one where the bot is absent."""
        self._tokens[message_id] = _Token(webhook, time.monotonic() + _TOKEN_LIFE, private_in)
        if len(self._tokens) > _MOST_TOKENS:
            self._tokens.popitem(last=False)

    def language_of(self, message_id: int) -> Language | None:
        """Return the language of a private card's reader, or None for any other message."""
        return token.private_in if (token := self._tokens.get(message_id)) else None

    def note_shown(self, key: Key, message_id: int, change: int) -> None:
        """Note what a message now shows. If it has changed again meanwhile, it is drawn once more."""
        table_id, entry = key
        save = partial(posts.note_shown, table_id=table_id, entry=entry, message_id=message_id, change=change)

        async def note() -> None:
            if not await self._db.write(save, synced=False):
                self.redraw(*key)

        self.in_background(note())

    def reopened(self, *thread_ids: int) -> None:
        if waiting := self._archived.intersection(thread_ids):
            self._archived -= waiting
            self.in_background(self.catch_up(waiting))

    def in_background(self, work: Coroutine[Any, Any, object]) -> None:
        async def attempt() -> None:
            try:
                await work
            except _FAILURES as error:
                logger.info("An old message could not be seen to (%s)", type(error).__name__)

        self._tasks.add(task := asyncio.create_task(attempt()))
        task.add_done_callback(self._tasks.discard)

    async def catch_up(self, channel_ids: Collection[int] | None = None) -> None:
        """Edit the messages that are behind in these channels, or in every channel if None is given."""
        for posted, card in list(self._unreplaced.values()):
            if posted.channel_id in (channel_ids or ()):
                self.replace(posted, card)
        for table_id, entry, channel_id in await self._db.read(posts.behind):
            if channel_ids is None or channel_id in channel_ids:
                self.redraw(table_id, entry)

    async def close(self) -> None:
        tasks = [*self._painters.values(), *self._tasks]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    @contextlib.asynccontextmanager
    async def _turn(self, owner: int) -> AsyncIterator[None]:
        """Wait for a place. A table or channel takes one at most, as Discord may keep its edits waiting."""
        async with self._queues.setdefault(owner, asyncio.Lock()), self._places:
            yield

    async def _keep_painting(self, key: Key) -> None:
        shown: dict[Posted, Card] = {}
        try:
            while key in self._stale and self._db.is_open:
                if await self._persist(partial(self._paint, key, shown)):
                    await asyncio.sleep(self._interval)
        finally:
            del self._painters[key]

    async def _paint(self, key: Key, shown: dict[Posted, Card]) -> list[_Edit]:
        """Edit the messages that do not show what they should, and return how each edit went."""
        edits = []
        async with self._turn(key[0]):
            self._stale.discard(key)
            # A card may also have been edited by a press, so what it last showed is unknown.
            if key[1] != BOARDS or key in self._overwritten:
                self._overwritten.discard(key)
                shown.clear()
            for posted, card, change in await self._db.read(partial(self._current, key=key)):
                if card and shown.get(posted) != card:
                    edits.append(await self._paced_edit(posted, card, key))
                    shown[posted] = card
                    if edits[-1] in _UNFINISHED:
                        del shown[posted]
                        continue
                self.note_shown(key, posted.message_id, change)
        return edits

    async def _replace(self, message_id: int) -> list[_Edit]:
        if not (wanted := self._unreplaced.get(message_id)):
            return []
        async with self._turn(wanted[0].channel_id):
            edit = await self._paced_edit(*wanted)
        if edit not in _UNFINISHED and self._unreplaced.get(message_id) is wanted:
            del self._unreplaced[message_id]
        return [edit]

    async def _persist(self, attempt: Callable[[], Awaitable[list[_Edit]]]) -> list[_Edit]:
        """Try until no edit fails. Each try looks again at what the messages should show."""

        async def once() -> list[_Edit]:
            if _Edit.FAILED in (edits := await attempt()):
                raise _Outage
            return edits

        return await retried(
            once, lambda error, _: RETRY if isinstance(error, _Outage | Unavailable) else None
        )

    async def _paced_edit(self, posted: Posted, card: Card, key: Key | None = None) -> _Edit:
        """Edit, and then hold the place: for longer after a failure, so that an outage gets few requests."""
        began = time.monotonic()
        edit = await self._edit(posted, card, key)
        await asyncio.sleep(began + self._interval / (1 if edit is _Edit.FAILED else 8) - time.monotonic())
        return edit

    async def _edit(self, posted: Posted, card: Card, key: Key | None = None) -> _Edit:
        token = self._tokens.get(posted.message_id)
        if not posted.editable and not (token and token.expires > time.monotonic()):
            return _Edit.IMPOSSIBLE
        if posted.channel_id in self._archived:
            return _Edit.POSTPONED
        try:
            async with requests.time_limit():
                if token and not posted.editable:
                    await token.webhook.edit_message(posted.message_id, **render(card, editing=True))
                else:
                    channel = self._client.get_partial_messageable(posted.channel_id)
                    await channel.get_partial_message(posted.message_id).edit(**render(card, editing=True))
        except _FAILURES as error:
            if isinstance(error, discord.HTTPException) and requests.is_refusal(error):
                return await self._refused(error, posted, key)
            if not self._failing:
                cause = getattr(error, "status", type(error).__name__)
                logger.warning("A board or card could not be updated (%s); trying until it can", cause)
            self._failing = True
            return _Edit.FAILED
        if self._failing:
            logger.info("Boards and cards can be updated again")
        self._failing = False
        return _Edit.MADE

    async def _refused(self, error: discord.HTTPException, posted: Posted, key: Key | None) -> _Edit:
        if error.code in requests.ARCHIVED_OR_LOCKED:
            self._archived.add(posted.channel_id)
            return _Edit.POSTPONED
        if not isinstance(error, discord.Forbidden | discord.NotFound):
            logger.warning("Discord rejected the edit of a board or card (%d/%d)", error.status, error.code)
            return _Edit.IMPOSSIBLE
        # Asking again and again would count toward a ban. A board's Update button brings it back.
        logger.info("A board or card was deleted or is out of reach, and will no longer be updated")
        with contextlib.suppress(Unavailable):  # The next edit then meets the same refusal.
            if key and key[1] != BOARDS:
                await self._db.write(lambda db: posts.put_out_of_reach(db, *key, error.status == 404))
            else:
                await self._db.write(lambda db: posts.remove_board(db, posted))
        return _Edit.IMPOSSIBLE

    def _current(self, db: Connection, key: Key) -> list[tuple[Posted, Card | None, int]]:
        """Return each message, what it should show, and the last change to it."""
        (table_id, entry), card = key, None
        if not (tx := as_nobody(db, table_id)) or not (changes := posts.last_changes(db, *key)):
            return []
        if entry == BOARDS:
            card = _with_names(tx, self._draw_board(tx).to(tx.table.language))
            return [(posted, card, changes[posted.message_id]) for posted in posts.boards(db, table_id)]
        posted, view = posts.card(tx, entry), views.of_card(tx, log.get(tx, entry))
        assert posted
        if view.entries:
            readers = self.language_of(posted.message_id)
            if readers and not view.private:  # The roll has been revealed.
                card = moved_card(entry).to(readers)
            else:
                card = entry_card(view, self._faces(), readers or tx.table.language)
                card = _with_names(tx, with_act(card, tx.table))
        return [(posted, card, changes[posted.message_id])]


def _with_names(tx: Transaction, card: Card) -> Card:
    card = card.without_news()
    if not mentions.marks_on(card):
        return card
    return mentions.addressed(card, contacts.look_up(tx, mentions.people_on(card)), {})
