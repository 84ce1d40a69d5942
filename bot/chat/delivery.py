"""Getting cards to Discord for one interaction, through deadlines, outages and lost connections."""

import asyncio
import contextlib
import dataclasses
import functools
import logging
import secrets
from collections.abc import Awaitable, Callable
from enum import Enum, auto
from typing import Any

import discord

from bot import text
from bot.chat import requests
from bot.chat.base import Interaction
from bot.chat.callers import bot_can_edit, bot_can_post, bot_is_present, language_for
from bot.chat.card import Card, Form, allowed_mentions, render, render_form
from bot.chat.mentions import notification
from bot.core.posts import Posted
from bot.core.records import Table
from bot.core.retrying import retried
from mechanics.errors import Refusal
from mechanics.messages import Language, _

log = logging.getLogger(__name__)

_PAUSES = (0.1, 0.5, 2.0)  # The first two pauses between attempts fit in Discord's three seconds.
_LONGEST_QUEUE = 2.0  # seconds that a card waits on the bot's rate limits, when an answer could carry it
_ALREADY_ACKNOWLEDGED = 40060

_Drawing = Callable[[Card], dict[str, Any]]


class Undelivered(Exception):
    def __init__(self, cause: Exception) -> None:
        # Not the cause's own text, which can hold a URL with the interaction's token in it.
        code = f" {cause.status}/{cause.code}" if isinstance(cause, discord.HTTPException) else ""
        super().__init__(f"{type(cause).__name__}{code}")
        status = cause.status if isinstance(cause, discord.HTTPException) else None
        self.rejected = status in (400, 413)  # Discord rejected the message for what it holds.
        self.refused = self.rejected or status == 403


class _Stage(Enum):
    UNANSWERED = auto()
    THINKING = auto()  # A placeholder waits to be filled.
    UPDATING = auto()  # A press is acknowledged, and its message may be edited.
    ANSWERED = auto()
    ASKING = auto()  # A form is open, and no message can follow it.
    EXPIRED = auto()


class Delivery:
    def __init__(self, interaction: Interaction) -> None:
        self._interaction = interaction
        # A placeholder may need this table's language. A callback would make a cycle, and cost memory.
        self.table = Table()
        self._stage = _Stage.UNANSWERED
        self._thinking_privately = False
        self._ordinary: dict[int, discord.Message] = {}  # messages posted as the bot, not as answers
        self._turn = asyncio.Lock()  # discord.py would let two first responses race.

    @property
    def unanswered(self) -> bool:
        return self._stage is _Stage.UNANSWERED

    @property
    def expired(self) -> bool:
        return self._stage is _Stage.EXPIRED

    @property
    def takes_follow_ups(self) -> bool:
        return self._stage in (_Stage.ANSWERED, _Stage.UPDATING)

    async def defer(self, private: bool) -> None:
        async with self._turn:
            await self._defer(private)

    async def send(self, card: Card, at_any_cost: bool) -> int | None:
        """Send a card that is in its reader's language, and return its message's id if there is one.

        `at_any_cost` is for news of a change: it goes to the channel, or to the caller's DMs if it is
        private, when the interaction itself can no longer be answered.
        """
        async with self._turn:
            fills = self._stage is _Stage.THINKING and card.private == self._thinking_privately
            if not (card.replaces or fills):
                return await self._post(card, at_any_cost)
            # An edit notifies nobody, and filling a placeholder is an edit.
            message_id = await self._deliver(card.quiet(), at_any_cost)
            if card.pings or (card.news and card.replaces and not card.private):
                with contextlib.suppress(Undelivered):  # The card itself has arrived.
                    news = Card(card.news, news=card.news, moves=card.moves, pings=card.pings)
                    await self._post(news.to(card.language), at_any_cost)
            return message_id

    async def amend(self, message_id: int | None, card: Card, patient: bool = True) -> None:
        """Edit a message that this delivery has sent. An id of None means its first answer."""
        edit: Callable[..., Awaitable[object]] = self._interaction.edit_original_response
        if message_id in self._ordinary:
            edit = self._ordinary[message_id].edit
        elif message_id:
            edit = functools.partial(self._interaction.followup.edit_message, message_id)
        await _persist(card, lambda: edit(**render(card, editing=True)), patient)

    async def open(self, form: Form, language: Language) -> None:
        async with self._turn:
            if self._stage is not _Stage.UNANSWERED:
                raise Refusal(_("That took me too long to open the form. Press it again."))
            response = self._interaction.response
            await _persist(None, lambda: response.send_modal(render_form(form, language)))
            self._stage = _Stage.ASKING

    async def tell(self, channel_id: int, card: Card) -> None:
        """Post a card to another channel, if the bot can post there."""
        channel = self._interaction.client.get_partial_messageable(channel_id)
        if bot_is_present(self._interaction):
            with contextlib.suppress(Undelivered):
                await _persist(card, lambda: channel.send(**render(card)))

    async def _defer(self, private: bool) -> None:
        if self._stage is not _Stage.UNANSWERED:
            return
        response, pressed = self._interaction.response, self._interaction.message is not None
        try:
            await _persist(None, lambda: response.defer(ephemeral=private, thinking=not pressed))
        except Undelivered:
            self._stage = _Stage.EXPIRED
            return
        self._stage = _Stage.UPDATING if pressed else _Stage.THINKING
        self._thinking_privately = private

    async def _post(self, card: Card, at_any_cost: bool) -> int | None:
        """Send a new message. One that pings goes as plain text, and is then edited into its card.

        A phone shows no words for a mention that arrives inside a card.
        """
        if not card.pings:
            return await self._deliver(card, at_any_cost)
        message_id = None
        try:
            message_id = await self._deliver(card, at_any_cost, _plain_text)
            await self.amend(message_id, card, patient=False)
        except Undelivered as failure:
            log.warning("A ping could not be turned into its card (%s)", failure)
            interaction = self._interaction
            if failure.refused or not (message_id and interaction.channel_id and bot_can_edit(interaction)):
                return await self._deliver(card.quiet(), at_any_cost)
            interaction.client.upkeep.replace(Posted(interaction.channel_id, message_id), card)
        return message_id

    async def _deliver(self, card: Card, at_any_cost: bool, drawn: _Drawing = render) -> int | None:
        try:
            if self._stage is _Stage.EXPIRED:
                raise Undelivered(TimeoutError())
            return await self._post_apart(card, drawn) or await self._reply(card, drawn)
        except Undelivered as failure:
            if failure.rejected:
                raise
            if self._stage is _Stage.UNANSWERED:
                self._stage = _Stage.EXPIRED
            if card.private and not at_any_cost:
                raise
            return await self._send_as_the_bot(card, drawn, failure)

    async def _post_apart(self, card: Card, drawn: _Drawing) -> int | None:
        """Post what a private card's button makes public as an ordinary message, where the bot can.

        As an answer, others would see it as a reply to a deleted message.
        """
        interaction, pressed = self._interaction, self._interaction.message
        from_private_card = pressed is not None and pressed.flags.ephemeral
        if card.private or card.replaces or not (from_private_card and bot_can_post(interaction)):
            return None
        await self._defer(private=False)
        try:
            return await self._send_to_channel(card, drawn, patient=False)
        except Undelivered as failure:
            log.info("A card could not be posted to its channel (%s); sending it as an answer", failure)
            return None

    async def _send_to_channel(self, card: Card, drawn: _Drawing, patient: bool = True) -> int | None:
        channel = self._interaction.client.get_partial_messageable(self._interaction.channel_id or 0)
        nonce = secrets.randbits(64)  # Each attempt has the same nonce, so that Discord posts only one.
        start_within = None if patient else _LONGEST_QUEUE
        sent: discord.Message = await _persist(
            card, lambda: channel.send(nonce=nonce, **drawn(card)), patient, start_within
        )
        self._ordinary[sent.id] = sent
        return sent.id

    async def _reply(self, card: Card, drawn: _Drawing) -> int | None:
        interaction, response = self._interaction, self._interaction.response
        if self._stage is _Stage.UNANSWERED:
            if card.replaces:
                sent = await _persist(card, lambda: response.edit_message(**render(card, editing=True)))
            else:
                sent = await _persist(
                    card, lambda: response.send_message(ephemeral=card.private, **drawn(card))
                )
            self._stage = _Stage.ANSWERED
            return sent.message_id if sent else None
        thinking = self._stage is _Stage.THINKING
        if card.replaces or (thinking and card.private == self._thinking_privately):
            return await self._edit(card)
        if thinking:
            # Whether a reply is private was fixed when it was deferred.
            where = _("Answered in private.") if card.private else _("Answered in the channel.")
            await self._edit(Card(where).to(language_for(interaction, self.table, self._thinking_privately)))
        sent = await _persist(
            card, lambda: interaction.followup.send(ephemeral=card.private, wait=True, **drawn(card))
        )
        return sent.id if sent else None

    async def _edit(self, card: Card) -> int | None:
        edit = self._interaction.edit_original_response
        edited = await _persist(card, lambda: edit(**render(card, editing=True)))
        self._stage = _Stage.ANSWERED
        return edited.id if edited else None

    async def _send_as_the_bot(self, card: Card, drawn: _Drawing, failure: Undelivered) -> int | None:
        interaction = self._interaction
        log.warning("An interaction could not be answered (%s); trying an ordinary message", failure)
        pressed = interaction.message
        if card.private or (card.replaces and pressed and pressed.flags.ephemeral):
            # The DM has no buttons, because their answers would land there instead of at the table.
            link = f"<#{interaction.channel_id}>"
            note = _("I could not answer you in {channel}.", channel=link)
            words = text.lines(text.small(note), card.text)
            letter = dataclasses.replace(card, text=words, buttons=(), rows=(), moves=())
            nonce = secrets.randbits(64)
            sent = await _persist(letter, lambda: interaction.user.send(nonce=nonce, **render(letter)))
        elif interaction.channel_id is None or not bot_is_present(interaction):
            raise failure
        elif card.replaces and pressed:
            channel = interaction.client.get_partial_messageable(interaction.channel_id)
            message = channel.get_partial_message(pressed.id)
            sent = await _persist(card, lambda: message.edit(**render(card, editing=True)))
        else:
            return await self._send_to_channel(card, drawn)
        return sent.id if sent else None


def _plain_text(card: Card) -> dict[str, Any]:
    return {"content": notification(card), "allowed_mentions": allowed_mentions(card)}


async def _persist(
    card: Card | None,
    attempt: Callable[[], Awaitable[Any]],
    patient: bool = True,
    start_within: float | None = None,
) -> Any:
    """Retry what discord.py does not: a reset or silent connection, and a 429 from Discord's front door.

    A request that is not `patient` waits out one silence only.
    """

    async def once() -> Any:
        async with requests.time_limit(card.file_bytes if card else 0, start_within):
            return await attempt()

    def pause_after(error: Exception, tries: int) -> float | None:
        if tries == len(_PAUSES) or (isinstance(error, TimeoutError) and not patient):
            return None
        if isinstance(error, discord.HTTPException) and error.status == 429:
            return max(_PAUSES[tries], min(float(error.response.headers.get("Retry-After", 0)), 30))
        return _PAUSES[tries] if isinstance(error, requests.NETWORK_FAILURES) else None

    try:
        return await retried(once, pause_after)
    except requests.FAILURES as error:
        if isinstance(error, discord.HTTPException) and error.code == _ALREADY_ACKNOWLEDGED:
            return None  # An earlier attempt arrived, and only its receipt was lost.
        raise Undelivered(error) from None
