"""`/help`, and the welcome's How to play."""

import contextlib
import dataclasses
import re
from collections.abc import Mapping

from discord.ext import commands

from bot import text
from bot.chat.actions import Action
from bot.chat.base import Interaction
from bot.chat.card import Card
from bot.chat.options import OneOf, command, options
from bot.chat.responder import Responder
from bot.core import features
from bot.features.help.pages import TOPICS, page
from bot.features.welcome import rules as welcome
from bot.features.welcome.cards import HOW_TO_PLAY, RunAGame, welcome_card
from mechanics.errors import Refusal
from mechanics.messages import _, applied
from mechanics.variants import STANDARD, Variant

_COMMAND = re.compile(r"`/((\w+)(?: \w+\b(?!:))?) ?([^`]*)`")


def help_card(topic: str | None, command_ids: Mapping[str, str], variant: Variant = STANDARD) -> Card:
    """Return a page of the manual. A command is clickable if `command_ids` has Discord's id for it."""
    added = (feature.help.get(topic or "") for feature in features.INSTALLED)
    words = text.lines(page(topic, variant), *added)
    return Card(applied(_clickable, words, tuple(command_ids.items())), private=True)


class HelpCog(commands.Cog):
    @command(_("How to play, and the rules of both games"))
    @options(topic=OneOf(_("What to read about"), TOPICS))
    async def help(self, interaction: Interaction, topic: str | None = None) -> None:
        async with Responder(interaction, private=True) as reply:
            await _answer(reply, topic, may_welcome=topic is None)


class HowToPlay(Action, frozen=True):
    verb = HOW_TO_PLAY

    async def run(self, reply: Responder) -> None:
        await _answer(reply, None, may_welcome=False)


COGS = [HelpCog]


async def _answer(reply: Responder, topic: str | None, may_welcome: bool) -> None:
    offers_game = False
    with contextlib.suppress(Refusal):  # If the table cannot be read, the standard manual is still of use.
        offers_game = await reply.read(welcome.is_on_offer) and may_welcome
    card = help_card(topic, reply.bot.command_ids, reply.table.rules.variant)
    if offers_game and not reply.table.last_entry:
        card = welcome_card(private=True)
    elif offers_game:
        card = dataclasses.replace(card, buttons=[RunAGame(0).offer])
    await reply.send(card)


def _clickable(page: str, command_ids: tuple[tuple[str, str], ...]) -> str:
    def mention(found: re.Match[str]) -> str:
        name, options = found[1], found[3]
        if not (command_id := dict(command_ids).get(found[2])):
            return found[0]
        return f"</{name}:{command_id}>" + (f" `{options}`" if options else "")

    return _COMMAND.sub(mention, page)
