"""The welcome, which a new server and `/help` at an empty table get, and its Run a game."""

import logging

import discord
from discord import ButtonStyle

from bot import locales, text
from bot.chat import requests
from bot.chat.actions import Action
from bot.chat.base import BaseBot
from bot.chat.card import Button, Card, Field, Form, render
from bot.chat.responder import Responder
from bot.core.rights import NeedsConsent
from bot.core.transaction import Place, Transaction, find_table
from bot.features.board import cog as board_cog
from bot.features.panel.cog import FillIn
from bot.features.sessions import cog as session_cog
from bot.features.welcome import rules as welcome
from bot.features.welcome.rules import NewGame
from mechanics import limits
from mechanics.messages import ENGLISH, _

log = logging.getLogger(__name__)

HOW_TO_PLAY = "help"  # This is the verb of a button that the help, a later feature, answers.


class RunAGame(Action, frozen=True):
    verb = "run_game"

    @property
    def offer(self) -> Button:
        return self.button(_("Run a game"))

    async def run(self, reply: Responder) -> None:
        if not reply.filled:
            try:
                await reply.read(welcome.require_may_set_up)
            except NeedsConsent:  # The request is no reply to a command, so Discord will not say who asked.
                await reply.prepare(Transaction.introduce)
                raise
            return await reply.open(self._form(reply))
        session, foes, npcs, language = reply.filled
        game = await reply.write(welcome.set_up, session, foes, npcs != "ask", language)
        await reply.send(game_card(game))
        await board_cog.post_board(reply)

    def _form(self, reply: Responder) -> Form:
        chosen = reply.table.language
        offered = reply.language_for(private=True) if chosen is ENGLISH else chosen
        ways = {"quick": _("They answer by themselves"), "ask": _("I answer for them")}
        fields = [
            Field(_("The session's name"), _("The Crypt"), required=False, longest=limits.NAME),
            Field(
                _("Foes, one kind to a line"),
                _("Goblin x4: Stab 4, AP 6\nOgre: Smash 8, AP 17"),
                required=False,
                longest=2000,
                many_lines=True,
                hint=_("You can add more later, from your panel."),
            ),
            Field(
                _("When NPCs are attacked"),
                value="quick",
                required=False,
                options=ways,
                hint=_("By themselves, they take the safest Evade and their damage at once."),
            ),
            Field(
                _("The table's language"),
                value=offered.code,
                required=False,
                options={code: locales.name_of(code) for code in locales.CODES},
                hint=_("For the cards that everyone sees. Private replies follow each person's Discord."),
            ),
        ]
        return Form(_("Run a game"), self.id, fields)


def welcome_card(private: bool = False) -> Card:
    return Card(
        _(
            "**Clatter** rolls Hilo, WotA and any other dice, keeps everyone's Action Points and knows the "
            "odds.\n"
            "Try `/hilo trait:3` or `/roll dice:2d6+3`. Nothing needs setting up.\n"
            "-# Each channel is a table of its own. `/help` brings these buttons to any other."
        ),
        buttons=[
            FillIn(0, 0).button(_("Make a character"), ButtonStyle.primary),
            RunAGame(0).offer,
            Button(_("How to play"), f"{HOW_TO_PLAY}:0"),
        ],
        private=private,
    )


def game_card(game: NewGame) -> Card:
    return session_cog.start_card(
        game.started,
        _("Foes: {names}", names=text.several(game.foes)) if game.foes else "",
        _("NPCs take the safest Evade, and their damage at once.") if game.quick else "",
        _("**Pin the board** that follows, so that it is always at hand."),
        _("Players press **Act** to make a character, and to play."),
    )


async def greet(bot: BaseBot, guild: discord.Guild) -> None:
    """Post the welcome in a new server's system channel, if the bot may."""
    channel = guild.system_channel
    if channel is None or not channel.permissions_for(guild.me).send_messages:
        return
    table = await bot.db.read(lambda db: find_table(db, Place(channel.id)))
    try:
        async with requests.time_limit():
            # With the server's id as its nonce, a repeated event posts no second welcome.
            await channel.send(nonce=guild.id, **render(welcome_card().to(table.language)))
    except requests.FAILURES as error:
        log.info("A new server could not be welcomed (%s)", type(error).__name__)
