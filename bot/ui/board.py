"""The board, and the other cards that show the whole table."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING

from discord import ButtonStyle

from bot import text
from bot.model.entry import Entry, EntryView
from bot.model.events.declarations import Declaration
from bot.model.events.hilo import Call, Contest
from bot.model.events.rolls import Roll
from bot.model.records import Character, Clock
from bot.play import board, pools, turns
from bot.play.board import Board, Pools
from bot.play.turns import Turn
from bot.play.waiting import MOST_ON_A_BOARD, Waiting
from bot.ui.act import act_button
from bot.ui.actions import Action
from bot.ui.card import Card, Colour
from bot.ui.mentions import calling, whose

if TYPE_CHECKING:
    from bot.live.responder import Responder

_NO_POOLS = "Nobody has an AP pool yet. Start one with /ap set."
REPLACED = Card(
    "~~**AP**~~\nThis board no longer keeps itself up to date. Look for a newer one, or /ap board."
)


class UpdateBoard(Action, frozen=True):
    verb = "board"

    async def run(self, reply: Responder) -> None:
        await post_board(reply, replaces=True)


class TurnAction(Action, frozen=True):
    era: int
    turn: int

    async def catch_up(self, reply: Responder) -> None:
        await _redraw(reply)


class FinishTurn(TurnAction, frozen=True):
    verb = "done"
    up: int

    async def run(self, reply: Responder) -> None:
        await reply.write(turns.finish_in, self.era, self.turn, self.up)
        await _redraw(reply)


class NextTurn(TurnAction, frozen=True):
    verb = "next"

    async def run(self, reply: Responder) -> None:
        entry, now = await reply.write(pools.next_turn, (self.era, self.turn))
        await _redraw(reply)
        await reply.send(new_turn_card(entry, now))


async def post_board(reply: Responder, replaces: bool = False) -> None:
    card = board_card(await reply.read(board.current), reply.can_edit_later)
    message_id = await reply.send(dataclasses.replace(card, replaces=replaces))
    if reply.can_edit_later:
        await reply.write(board.pin, message_id or (await reply.interaction.original_response()).id)


def board_card(now: Board, live: bool) -> Card:
    turn, on = now.turn, (now.table_id, now.era, now.turn.number)
    note = "This board keeps itself up to date." if live else "A snapshot: press Update for the latest."
    finished = bool(turn.cast) and not turn.to_act
    top = text.lines(_heading(now), _status(turn), *_waiting(now, now.waiting))
    return Card(
        (text.paragraphs if now.waiting else text.lines)(top, text.lines(_cast(now), f"-# {note}")),
        buttons=[
            act_button(now.table_id, style=ButtonStyle.secondary if finished else ButtonStyle.primary),
            FinishTurn(*on, turn.up.number if turn.up else 0).button("Done"),
            NextTurn(*on).button("Next turn", ButtonStyle.primary if finished else ButtonStyle.secondary),
            UpdateBoard(0).button("Update"),
        ],
    )


def pools_cards(found: Pools, about_one: bool) -> list[Card]:
    clocks = [] if about_one else map(text.clock_news, found.board.clocks)
    shown = Card(text.lines(_heading(found.board), text.lines(gauges(found.shown), *clocks) or _NO_POOLS))
    if not found.hidden and not found.hidden_clocks:
        return [shown]
    lines = ("**Hidden from the players**", gauges(found.hidden), *map(text.clock_news, found.hidden_clocks))
    hidden = Card(text.lines(*lines), private=True)
    return [hidden] if about_one else [shown, hidden]


def full_clocks_card(full: Sequence[Clock]) -> Card:
    lines = (f"The hidden clock {text.clock(clock)} is full." for clock in full)
    return Card(text.lines(*lines, "-# The players have not been told."), Colour.BAD, private=True)


def new_turn_card(entry: Entry, now: Board) -> Card:
    call = opening_call(now)
    return Card(
        text.lines(
            f"**Turn {now.turn.number}** · AP refreshed",
            call,
            gauges(now.turn.cast),
            *_waiting(now, [each for each in now.waiting if each.kind != "choice"]),
            f"-# #{entry.number}",
        ),
        buttons=[act_button(now.table_id, style=ButtonStyle.primary)],
        news=calling(now.rules, call),
    )


def opening_call(now: Board) -> str:
    """Whom a new turn calls: whoever is up, and under `pings:turns` everyone."""
    players = [who.owner_id for who in now.turn.to_act if not who.npc and now.rules.pings == "turns"]
    up = now.turn.up
    # A GM has just begun the turn, and need not be called for an NPC.
    call = up and (f"**{text.safe(up.name)}** is up" if up.npc else move_call(now.turn))
    return text.lines(call, players and f"A new turn, {whose(players)}")


def move_call(turn: Turn) -> str:
    if turn.up:
        return f"**{text.safe(turn.up.name)}** is up, {whose([turn.up.owner_id])}"
    return f"Everyone has finished turn {turn.number}, {whose([None])}"


def gauges(cast: Sequence[Character]) -> str:
    return text.lines(*(text.gauge(who.pool, text.safe(who.name)) for who in cast if who.pool))


def waiting_line(waiting: Waiting) -> str:
    """What is asked, without whose it is."""
    view, entry = waiting.view, waiting.view.entry
    match event := entry.event:
        case Contest():
            return f"{view.name(event.target or 0)}: oppose {view.who(entry)}"
        case Declaration():
            return f"{view.name(event.target or 0)}: Evade {event.cast(view, entry)}?"
        case Roll(due=True, effect="heal"):
            return f"{view.name(event.target or 0)}: revive? {view.who(entry)} heals {event.damage}"
        case Roll(due=True):
            damage = sum(roll.damage - roll.dealt for _, roll in view.standing(Roll))
            return f"{view.name(event.target or 0)}: {damage} damage from {_rollers(view)}"
        case Roll():
            return f"{_rollers(view)}: pay the cost?" if event.has_cost else f"{_rollers(view)}: a choice"
        case Call():
            missing = text.several([who.name for who in waiting.missing])
            return f"{missing} to roll: {text.safe(event.label or event.formula)}"
    return view.words(entry)


def link(waiting: Waiting) -> str:
    number = waiting.root.number if waiting.view.entries[1:] else waiting.view.entry.number
    return f"[#{number}]({waiting.link})" if waiting.link else f"`#{number}`"


async def _redraw(reply: Responder) -> None:
    await reply.replace(board_card(await reply.read(board.current), reply.can_edit_later))


def _heading(now: Board) -> str:
    return text.dotted("**AP**", f"Turn {now.turn.number}", now.session and text.safe(now.session.name))


def _status(turn: Turn) -> str:
    if turn.up:
        return f"**{text.safe(turn.up.name)} is up**"
    if turn.to_act:
        return "**Still to act:** " + text.several([who.name for who in turn.to_act])
    return "**Everyone has finished.**" if turn.cast else ""


def _cast(now: Board) -> str:
    turn, lines, up = now.turn, [], now.turn.up
    for who in turn.cast:
        line = text.gauge(who.pool, text.safe(who.name)) if who.pool else text.safe(who.name)
        lines.append(
            text.dotted(line, who.number in turn.done and not who.ko and "done", who == up and "**up**")
        )
    return text.lines(*lines, *map(text.clock_news, now.clocks)) or _NO_POOLS


def _waiting(now: Board, found: list[Waiting]) -> list[str]:
    shown, more = found[:MOST_ON_A_BOARD], found[MOST_ON_A_BOARD:]
    lines = [f"{link(each)} {waiting_line(each)} · {whose(each.owners)}" for each in shown]
    return ["**Waiting**", *lines, "and more: press Act for yours" * bool(more)] if found else []


def _rollers(view: EntryView) -> str:
    return text.several([text.unmarked(view.who(entry)) for entry in view.entries])
