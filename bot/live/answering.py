"""The ways to answer a command or a press, and acknowledging it when the answer will be late."""

import asyncio
import contextlib
import dataclasses
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator

import discord

from bot import text
from bot.live.base import Interaction
from bot.live.delivery import Delivery, Undelivered
from bot.live.incoming import Incoming
from bot.ui.actions import Action
from bot.ui.card import Card, Form

_DEFER_AFTER = 1.5  # of Discord's three seconds


class Answering(Incoming, ABC):
    def __init__(self, interaction: Interaction, private: bool, action: Action | None) -> None:
        super().__init__(interaction, action)
        self.written = False  # it has taken effect, so its answer must arrive by any means
        self._private = private
        self._delivery = Delivery(interaction)
        self._news: list[str] = []  # for the table, on the next public card
        self._failure: Undelivered | None = None
        self._deferring: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(_DEFER_AFTER, self._defer_late)

    async def send(self, *cards: Card) -> int | None:
        """Returns the id of the last message."""
        self._timer.cancel()
        message_id = None
        for card in cards:
            if card.replaces and self.interaction.message:
                self.bot.upkeep.call_off(self.pressed.id)
            if self._news and not card.private and not (card.replaces and self.pressed.flags.ephemeral):
                card, self._news = card.with_news(text.lines(*self._news)), []
            message_id = await self._delivery.send(await self.addressed(card), at_any_cost=self.written)
        return message_id

    @abstractmethod
    async def addressed(self, card: Card) -> Card: ...

    async def amend(self, message_id: int, card: Card) -> None:
        """Edit a message that this has sent."""
        await self._delivery.amend(message_id, card)

    async def replace(self, card: Card) -> bool:
        """Put a card in place of the one that was pressed, and return whether Discord took it."""
        try:
            await self.send(dataclasses.replace(card, replaces=True))
        except Undelivered as failure:  # a stale old card must not hold back any news that follows
            self._failure = failure
            return False
        return True

    async def disarm(self) -> None:
        """Take the buttons off the card that was pressed."""
        parts = discord.ui.LayoutView.from_message(self.pressed).walk_children()
        words = [part.content for part in parts if isinstance(part, discord.ui.TextDisplay)]
        await self.replace(Card(text.lines(*words) or "Done."))

    async def ask(self, card: Card) -> None:
        """Put a private question. Its buttons and menus act on the entry whose card was pressed."""
        card = card.away(self.origin or "list")
        await self.send(dataclasses.replace(card, private=True, replaces=bool(self.origin)))

    async def open(self, form: Form) -> None:
        self._timer.cancel()
        away = f"{self.origin}/" if self.origin else ""
        await self._delivery.open(dataclasses.replace(form, custom_id=away + form.custom_id))

    @contextlib.contextmanager
    def share(self) -> Iterator[None]:
        """Take one turn from the caller's share of heavy work. Leave it before waiting for a chart."""
        with self.bot.throttle.turn("work", self.interaction.user.id):
            yield

    @contextlib.asynccontextmanager
    async def working(self, private: bool = False) -> AsyncIterator[None]:
        """Around use of the worker, which is acknowledged first."""
        with self.share():
            self._timer.cancel()
            await self._delivery.defer(private or self._private)
            yield

    def _defer_late(self) -> None:
        self._deferring = asyncio.create_task(self._delivery.defer(self._private))
