"""Guards for events and commands that discord.py cannot read, so that none is fatal or left unanswered."""

import asyncio
import contextlib
import functools
import logging
from collections.abc import Callable, Coroutine
from typing import Any

import discord

from bot.chat import internals, requests
from bot.chat.base import BaseBot, Interaction
from bot.chat.internals import Payload
from bot.chat.responder import Responder

log = logging.getLogger(__name__)

# discord.py requires these of a channel or a thread. Discord does not promise them; Clatter uses none.
_UNUSED_FIELDS: Payload = {
    "name": "",
    "position": 0,
    "bitrate": 0,
    "user_limit": 0,
    "owner_id": "0",
    "member_count": 0,
    "message_count": 0,
    "thread_metadata": {"archived": False, "auto_archive_duration": 0, "archive_timestamp": None},
}
_ENOUGH_TO_ANSWER = ("id", "type", "token", "application_id")


def guard(bot: BaseBot) -> None:
    """Keep an unreadable event from ending the process. READY is left out, as nothing works without it."""
    parsers = internals.event_parsers(bot)
    for name in parsers.keys() - {"READY"}:
        parsers[name] = functools.partial(_parse, bot, name, parsers[name])


def watch(interaction: Interaction) -> None:
    """Answer a command or a request for suggestions if the task that now runs it ends without doing so.

    discord.py only logs it when options cannot be read, or when suggestions fail.
    """

    def check(task: asyncio.Task[Any]) -> None:
        if task.cancelled():
            return
        if isinstance(error := task.exception(), Exception):
            _see_through(interaction.client, answer_failure(interaction, error))
        elif _awaits_suggestions(interaction):
            _see_through(interaction.client, _suggest_nothing(interaction))

    task = asyncio.current_task()
    assert task
    task.add_done_callback(check)


async def answer_failure(interaction: Interaction, error: Exception) -> None:
    """Tell the caller of an error that came before the command's own `Responder` began."""
    if interaction.type is discord.InteractionType.autocomplete:
        return await _suggest_nothing(interaction)
    async with Responder(interaction):
        raise error


def _awaits_suggestions(interaction: Interaction) -> bool:
    return interaction.type is discord.InteractionType.autocomplete and not interaction.response.is_done()


async def _suggest_nothing(interaction: Interaction) -> None:
    if _awaits_suggestions(interaction):
        with contextlib.suppress(*requests.FAILURES):
            await interaction.response.autocomplete([])


def _see_through(bot: BaseBot, answer: Coroutine[Any, Any, None]) -> None:
    bot.in_flight.add(task := asyncio.create_task(answer))
    task.add_done_callback(bot.in_flight.discard)


def _parse(bot: BaseBot, name: str, parser: Callable[[Payload], None], event: Payload) -> None:
    try:
        parser(_completed(name, event))
    except Exception as error:
        if name == "INTERACTION_CREATE" and (interaction := _bare_interaction(bot, event)):
            _see_through(bot, answer_failure(interaction, error))
        else:
            log.exception("Discord sent a %s event that could not be read", name)


def _bare_interaction(bot: BaseBot, event: Payload) -> Interaction | None:
    """Return just enough of an unreadable interaction to answer it, or None if even that is missing."""
    bare = {"version": 1, "attachment_size_limit": 0, "data": {"name": ""}}
    try:
        return internals.interaction_from(bot, bare | {key: event[key] for key in _ENOUGH_TO_ANSWER})
    except (KeyError, TypeError, ValueError):
        return None


def _completed(name: str, event: Payload) -> Payload:
    if name in ("CHANNEL_CREATE", "CHANNEL_UPDATE", "THREAD_CREATE", "THREAD_UPDATE"):
        return _UNUSED_FIELDS | event
    if name == "GUILD_CREATE":
        for kind in event.keys() & {"channels", "threads"}:
            event[kind] = [_UNUSED_FIELDS | channel for channel in event[kind]]
    elif name == "INTERACTION_CREATE":
        if "channel" in event:
            event["channel"] = _UNUSED_FIELDS | event["channel"]
        options = event.get("data", {}).get("resolved", {}).get("channels", {})
        for channel_id, channel in options.items():
            options[channel_id] = _UNUSED_FIELDS | channel
    return event
