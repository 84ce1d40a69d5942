"""The board and `/ap show`: their commands, cards and buttons."""

import contextlib
import dataclasses

from discord import ButtonStyle
from discord.ext import commands

from bot import text
from bot.chat import options as o
from bot.chat.actions import Action
from bot.chat.base import Interaction
from bot.chat.card import Card
from bot.chat.entry_cards import REPLACED_BOARD, act_button
from bot.chat.options import command, options
from bot.chat.responder import Responder
from bot.core import gauges, posts, suggestions
from bot.core.database import Unavailable
from bot.core.posts import Posted
from bot.core.records import Character
from bot.core.transaction import Transaction
from bot.features.board import rules as board
from bot.features.board.rules import Board, Pools
from bot.features.turns import cards as turn_cards
from bot.features.turns import rules as turns
from mechanics.messages import Text, _

_NO_POOLS = _("Nobody has an AP pool yet. Start one with /ap set.")


class BoardCog(commands.GroupCog, name="ap"):
    @command(_("Show every pool, or one"))
    @options(character=o.character(suggestions.pooled, _("Only this character")))
    async def show(self, interaction: Interaction, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            await reply.send(*pools_cards(await reply.read(board.pools, character), character is not None))

    @command(_("Post a live board: pools, clocks, whose move it is and what play waits for"))
    async def board(self, interaction: Interaction) -> None:
        async with Responder(interaction) as reply:
            await post_board(reply)


class UpdateBoard(Action, frozen=True):
    verb = "board"

    async def run(self, reply: Responder) -> None:
        await post_board(reply, replaces=True)


class TurnAction(Action, frozen=True):
    era: int
    turn: int

    async def catch_up(self, reply: Responder) -> None:
        await _redraw(reply)

    async def afterwards(self, reply: Responder) -> None:
        """Repair the board, since this answer may have overwritten a newer edit or revived an old board."""
        if not reply.can_edit_later:
            return
        pressed = Posted(reply.interaction.channel_id or 0, reply.pressed.id)
        reply.bot.upkeep.redraw(self.table, overwritten=True)
        with contextlib.suppress(Unavailable):
            live = await reply.bot.db.read(lambda db: posts.boards(db, self.table))
            if any(each.channel_id == pressed.channel_id and each != pressed for each in live):
                reply.bot.upkeep.replace(pressed, REPLACED_BOARD.to(reply.table.language))


class FinishTurn(TurnAction, frozen=True):
    verb = "done"
    up: int

    async def run(self, reply: Responder) -> None:
        await reply.write(turns.finish_from_board, self.era, self.turn, self.up)
        await _redraw(reply)


class NextTurn(TurnAction, frozen=True):
    verb = "next"

    async def run(self, reply: Responder) -> None:
        begun = await reply.write(turns.next_turn, (self.era, self.turn))
        await _redraw(reply)
        await reply.send(turn_cards.new_turn_card(begun))


def live_board(tx: Transaction) -> Card:
    return board_card(board.current(tx), live=True)


def board_card(now: Board, live: bool) -> Card:
    turn, on = now.turn, (now.table_id, now.era, now.turn.number)
    note = _("This board keeps itself up to date.") if live else _("A snapshot: press Update for news.")
    finished = turn.matters and turn.finished
    buttons = [act_button(now.table_id, style=ButtonStyle.secondary if finished else ButtonStyle.primary)]
    if turn.matters:
        status = (turn.up or finished) and turn_cards.status(turn)
        cast = gauges.lines(turn.cast, turn.done, _("Still to act"))
        buttons += [
            FinishTurn(*on, turn.up.number if turn.up else 0).button(_("Done")),
            turn_cards.next_turn_button(NextTurn(*on), finished),
        ]
    else:
        status = _("Press **Act** to roll.") if turn.cast else _("Press **Act** to join.")
        names = text.several([who.name for who in turn.cast])
        cast = [names and _("At the table: {names}", names=names)]
    top = text.lines(_heading(now), status, *turn_cards.waiting_lines(now.waiting))
    below = text.paragraphs(text.lines(*cast), text.lines(*now.lines))
    body = text.paragraphs(top, below) if now.waiting else text.lines(top, below)
    return Card(
        text.lines(body, text.small(note)),
        buttons=[*buttons, UpdateBoard(0).button(_("Update"))],
    )


def pools_cards(found: Pools, about_one: bool) -> list[Card]:
    def listed(cast: list[Character]) -> list[Text]:
        if about_one:
            return [text.dotted(text.gauge(w.pool, text.safe(w.name)), text.state(w.pool)) for w in cast]
        fallen = [who for who in cast if who.ko]
        return gauges.lines([who for who in cast if not who.ko]) + gauges.section(text.KO, fallen)

    body = text.paragraphs(text.lines(*listed(found.shown)), not about_one and text.lines(*found.board.lines))
    shown = Card(text.lines(_heading(found.board), body or _NO_POOLS))
    if not found.hidden and not found.hidden_lines:
        return [shown]
    lines = (_("**Hidden from the players**"), *listed(found.hidden), *found.hidden_lines)
    hidden = Card(text.lines(*lines), private=True)
    return [hidden] if about_one else [shown, hidden]


async def post_board(reply: Responder, replaces: bool = False) -> None:
    card = board_card(await reply.read(board.current), reply.can_edit_later)
    message_id = await reply.send(dataclasses.replace(card, replaces=replaces))
    if reply.can_edit_later:
        await reply.write(board.pin, message_id or (await reply.interaction.original_response()).id)


async def _redraw(reply: Responder) -> None:
    await reply.replace(board_card(await reply.read(board.current), reply.can_edit_later))


def _heading(now: Board) -> Text:
    session = text.safe(now.session.title) if now.session else ""
    if now.turn.matters:
        return text.dotted(_("**Turn {number}**", number=now.turn.number), session)
    return text.bold(session or _("This table"))


COGS = [BoardCog]
