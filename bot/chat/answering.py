"""What a command or a press came with, and the ways to read its table and to answer it."""

import asyncio
import contextlib
import dataclasses
import functools
import math
from collections.abc import AsyncIterator, Callable, Iterator
from sqlite3 import Connection
from typing import Any, Concatenate, ParamSpec, TypeVar

import discord

from bot import locales, text
from bot.chat import mentions
from bot.chat.base import Interaction
from bot.chat.callers import bot_can_edit, caller_of, language_for, names_in, roles_of
from bot.chat.card import Button, Card, Form, Press
from bot.chat.delivery import Delivery, Undelivered
from bot.chat.entry_cards import act_button, with_act
from bot.chat.mentions import ServerRole
from bot.core import contacts, features, scanning, waiting
from bot.core.features import Notice
from bot.core.records import Table
from bot.core.transaction import Caller, Transaction, find_table, settle_table, table_of_card
from mechanics.errors import Refusal
from mechanics.messages import Language, _

P = ParamSpec("P")
T = TypeVar("T")
Play = Callable[Concatenate[Transaction, P], T]

_DEFER_AFTER = 1.5  # seconds, of the three that Discord allows

# These are the seconds of CPU that a scan gets in each place.
_HERE = 0.02
_IN_THE_WORKER = ((scanning.short_scan, 0.5), (scanning.long_scan, math.inf))


class Answering:
    def __init__(self, interaction: Interaction, private: bool, action: Press | None) -> None:
        self.interaction = interaction
        self.bot = interaction.client
        self.action = action
        command = f"/{interaction.command.qualified_name}" if interaction.command else "[unknown]"
        self.name = f"[{action.verb}]" if action else command
        self.origin = (interaction.custom_id or "").rpartition("/")[0] if action else ""
        self.written = False  # Once a change is saved, its answer must arrive by any means.
        self._private = private
        self._has_notices = False
        self._delivery = Delivery(interaction)
        self.table = Table()  # This is the table as it was last read or written.
        self._knows_table = False
        self._news: list[Card] = []
        self._asked_after: int | None = None  # Every question that is new has a higher number than this.
        self._pinged: set[str] = set()
        self._failure: Undelivered | None = None
        self._deferring: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(_DEFER_AFTER, self._defer_late)

    @property
    def pressed(self) -> discord.Message:
        assert self.interaction.message
        return self.interaction.message

    @property
    def elsewhere(self) -> bool:
        """Whether the command or press came from anywhere but the card that it concerns."""
        return bool(self.origin) or self.interaction.message is None

    @property
    def picked(self) -> str:
        """The value chosen in a menu."""
        data: Any = self.interaction.data
        return str(data["values"][0])

    @property
    def filled(self) -> list[str]:
        """A form's answers in order, or an empty list if no form was sent."""
        data: Any = self.interaction.data
        boxes = [row.get("component") or row["components"][0] for row in data.get("components", ())]
        boxes.sort(key=lambda box: box["custom_id"])
        return [box.get("value") or "".join(box.get("values") or ()) for box in boxes]

    @functools.cached_property
    def can_edit_later(self) -> bool:
        return bot_can_edit(self.interaction)

    @functools.cached_property
    def caller(self) -> Caller:
        return caller_of(self.interaction)

    @functools.cached_property
    def roles(self) -> dict[int, ServerRole]:
        return roles_of(self.interaction)

    def language_for(self, private: bool) -> Language:
        return language_for(self.interaction, self.table, private)

    async def settled_language(self, private: bool) -> Language:
        """Return the same, having first read the table if that matters and nothing else has."""
        if not (self._knows_table or (private and locales.code_for(self.interaction.locale.value))):
            with contextlib.suppress(Refusal):  # The answer must still go out.
                await self.read(lambda tx: None)
        return self.language_for(private)

    async def in_language(self, card: Card) -> Card:
        return card.to(await self.settled_language(card.private))

    async def read(self, play: Play[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.bot.db.read(lambda db: play(self._transaction(db, settle=False), *args, **kwargs))

    async def scan(self, play: Play[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Read what may take the whole log. `play`, its arguments and its result must be picklable.

        A read's length is found by trying, so that it waits only for reads of about its own length. It gets a
        moment in this process, then a while in one process of the worker, and then all it needs in another.
        """
        bot, queue = self.bot, self.bot.throttle.queue
        bound: Callable[[Transaction], T] = scanning.BoundPlay(play, args, kwargs)
        tx = await self.read(lambda tx: tx)

        def here(db: Connection) -> T | scanning.Overrun:
            return scanning.within_budget(db, _HERE, lambda: bound(self._transaction(db, settle=False)))

        async with queue("scans", tx.table.id):
            result = await bot.db.read(here, long=True)
        for job, cpu in _IN_THE_WORKER:
            if result is scanning.OVERRUN:
                async with queue(job.name, tx.table.id), queue(job.name):
                    await bot.maintenance.try_to_overwrite()  # Unbroken reading would otherwise grow the WAL.
                    path = bot.db.path.resolve()
                    result = await bot.worker.run(job, path, tx.caller, tx.table.id, bound, cpu)
        assert result is not scanning.OVERRUN
        return result

    async def prepare(self, play: Play[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Make a write that nobody can see yet. It does not count as the command's effect."""
        return await self.bot.db.write(lambda db: play(self._transaction(db, settle=True), *args, **kwargs))

    async def send(self, *cards: Card) -> int | None:
        """Send the cards, and return the id of the last message."""
        self._timer.cancel()
        message_id = None
        for card in cards:
            if card.replaces and self.interaction.message:
                self.bot.upkeep.call_off(self.pressed.id)
                card = dataclasses.replace(card, private=card.private or self.pressed.flags.ephemeral)
            for told in [told for told in self._news if not (card.private or told.buttons)]:
                card = card.with_news(told)
                self._news.remove(told)
            card = await self.addressed(card)
            self._pinged.update(card.pings)
            message_id = await self._delivery.send(card, at_any_cost=self.written)
        return message_id

    async def addressed(self, card: Card) -> Card:
        """Return the card with a mention or a name for each person who is marked on it."""
        card = with_act(await self.in_language(card), self.table)
        if not mentions.marks_on(card):
            return card
        people, asked_after = mentions.people_on(card), self._asked_after if card.news else None

        def look_up(tx: Transaction) -> contacts.Contacts:
            found = contacts.look_up(tx, people)
            called = () if asked_after is None else waiting.already_called(tx, asked_after, found)
            return dataclasses.replace(found, called={*called, *self._pinged})

        try:
            found = await self.read(look_up)
        except Refusal:  # The card must still go out.
            found = contacts.Contacts(seen_here=() if self.caller.place.private else None)
        names = {**names_in(self.interaction), **found.names}
        return mentions.addressed(card, dataclasses.replace(found, names=names), self.roles)

    async def amend(self, message_id: int, card: Card) -> None:
        """Edit a message that was sent in answer to this interaction."""
        await self._delivery.amend(message_id, with_act(await self.in_language(card), self.table))

    async def replace(self, card: Card) -> bool:
        """Put a card in place of the one that was pressed, and return whether Discord took it."""
        try:
            await self.send(dataclasses.replace(card, replaces=True))
        except Undelivered as failure:  # A stale card must not hold back any news that follows.
            self._failure = failure
            return False
        return True

    async def disarm(self, pressed_only: bool = False) -> None:
        """Take the buttons off the card that was pressed, or only the button that was."""
        parts = list(discord.ui.LayoutView.from_message(self.pressed).walk_children())
        words = [part.content for part in parts if isinstance(part, discord.ui.TextDisplay)]
        others = [
            Button(part.label or "", part.custom_id or "", part.style)
            for part in parts
            if isinstance(part, discord.ui.Button) and part.custom_id != self.interaction.custom_id
        ]
        # Act stays as it was posted, so that it is in the language of the words.
        kept = [each for each in others if pressed_only or each.custom_id == act_button().custom_id]
        await self.replace(Card(text.lines(*words) or _("Done."), buttons=kept))

    async def ask(self, card: Card) -> None:
        """Ask a private question. Its buttons and menus act on the entry whose card was pressed."""
        card = card.away(self.origin or "list")
        await self.send(dataclasses.replace(card, private=True, replaces=bool(self.origin)))

    async def open(self, form: Form) -> None:
        self._timer.cancel()
        away = f"{self.origin}/" if self.origin else ""
        form = dataclasses.replace(form, custom_id=away + form.custom_id)
        await self._delivery.open(form, await self.settled_language(private=True))

    @contextlib.contextmanager
    def share(self) -> Iterator[None]:
        """Take one turn from the caller's share of heavy work. Leave it before waiting for a chart."""
        with self.bot.throttle.turn("work", self.interaction.user.id):
            yield

    @contextlib.asynccontextmanager
    async def working(self, private: bool = False) -> AsyncIterator[None]:
        """Take a turn at heavy work, and acknowledge the interaction before the block uses the worker."""
        with self.share():
            self._timer.cancel()
            await self._delivery.defer(private or self._private)
            yield

    def _transaction(self, db: Connection, settle: bool) -> Transaction:
        caller = self.caller
        if self.action and self.action.table:
            caller, table = table_of_card(db, caller, self.action.table)
        else:
            table = (settle_table if settle else find_table)(db, caller.place)
        tx = Transaction(db, caller, table, self.bot.roll_die, self.bot.quota)
        self._has_notices |= bool(notices(tx))
        self.table = self._delivery.table = table
        self._knows_table = True
        return tx

    def _defer_late(self) -> None:
        self._deferring = asyncio.create_task(self._delivery.defer(self._private))


def notices(tx: Transaction) -> list[Notice]:
    return [notice for feature in features.INSTALLED if (notice := feature.notice(tx))]
