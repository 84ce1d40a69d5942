"""Posting an entry's card, and bringing it up to date, wherever the press that changed it came from."""

from __future__ import annotations

import contextlib
import dataclasses
import logging
from collections.abc import Callable, Coroutine, Sequence
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any, TypeVar

from bot import text
from bot.live.callers import answers_are_hidden
from bot.live.delivery import Undelivered
from bot.model.entry import EntryView
from bot.model.events.rolls import Rolling, Withheld
from bot.model.events.undo import UndoRequest
from bot.model.records import Posted
from bot.play import panel
from bot.store import behind, boards, cards
from bot.store.database import Unavailable
from bot.ui import panel as panel_cards
from bot.ui.actions import Action, EntryAction
from bot.ui.board import REPLACED
from bot.ui.card import Card
from bot.ui.entries import entry_card
from bot.ui.mentions import marks
from bot.ui.roll_buttons import moved_card
from bot.worker import WorkerFailed
from mechanics.errors import Refusal

if TYPE_CHECKING:
    from bot.live.responder import Responder

log = logging.getLogger(__name__)

T = TypeVar("T")

_WITH_BUTTONS = (Rolling, Withheld, UndoRequest)


async def post(reply: Responder, view: EntryView) -> None:
    card = entry_card(view, reply.bot.faces)
    calls = [line for line in card.news.splitlines() if set(marks(line)) - set(marks(card.text))]
    message_id = await reply.send(
        dataclasses.replace(card, text=text.lines(card.text, *calls)) if calls else card
    )
    if message_id and isinstance(view.entry.event, _WITH_BUTTONS):
        await _remember(reply, view, message_id)


async def update(reply: Responder, view: EntryView, with_news: bool) -> None:
    card = entry_card(view, reply.bot.faces)
    if not reply.elsewhere:
        if await reply.replace(card if with_news else card.without_news()):
            _note_redrawn(reply, view, reply.pressed.id)
        return
    posted = await _posted(reply, view)
    gist = card.text.partition("\n")[0]
    if reply.origin == "panel":
        await panel_cards.show(reply, await reply.read(panel.open_for), replaces=True)
    elif reply.origin:
        link = posted and not _is_in_another_thread(reply, view) and posted.link
        await reply.replace(Card(text.lines(gist, link and f"-# [Go to the card]({link})")))
    if (news := await _edit_or_post(reply, view, card, posted)) and with_news:
        await reply.send(Card(news, private=card.private, news=news))


async def update_others(reply: Responder, views: Sequence[EntryView]) -> None:
    """Bring several public cards that were not pressed up to date, with one message for all their news."""
    lines = []
    for view in views:
        card = entry_card(view, reply.bot.faces)
        lines += (await _edit_or_post(reply, view, card, await _posted(reply, view))).splitlines()
    if news := text.lines(*sorted(dict.fromkeys(lines), key=lambda line: line.startswith("-#"))):
        await reply.send(Card(news, news=news))


async def catch_up(reply: Responder, action: Action) -> None:
    """After a press on a card that was out of date."""
    if reply.origin == "panel":
        await panel_cards.show(reply, await reply.read(panel.open_for), replaces=True)
    elif reply.origin:
        return
    elif not (isinstance(action, EntryAction) and await _redraw_if_kept(reply, action.table, action.number)):
        await action.catch_up(reply)


async def correct(reply: Responder, view: EntryView) -> None:
    pressed, number = reply.pressed, view.entry.number
    if await _redraw_if_kept(reply, view.table_id, number):
        return
    ephemeral = pressed.flags.ephemeral
    card = moved_card(number) if ephemeral and not view.private else entry_card(view, reply.bot.faces)
    if reply.can_edit_later and not ephemeral:  # so that the presser hears the refusal first
        posted = Posted(reply.caller.place.channel_id, pressed.id)
        return reply.bot.upkeep.replace(posted, await reply.addressed(card.without_news()))
    await reply.replace(card.without_news())


async def after_board_press(reply: Responder, table_id: int) -> None:
    """The answer to the press may have overwritten a newer edit, or revived a board that was replaced."""
    pressed = Posted(reply.interaction.channel_id or 0, reply.pressed.id)
    reply.bot.upkeep.redraw(table_id, overwritten=True)
    with contextlib.suppress(Unavailable):
        live = await reply.bot.db.read(lambda db: boards.of_table(db, table_id))
        if any(each.channel_id == pressed.channel_id and each != pressed for each in live):
            reply.bot.upkeep.replace(pressed, REPLACED)


def finish_later(
    reply: Responder, message_id: int | None, work: Coroutine[Any, Any, T], draw: Callable[[T], Card]
) -> None:
    interaction, edits = reply.interaction, reply.bot.awaiting_edit
    target = message_id or (interaction.message.id if interaction.message else 0)

    async def edit() -> None:
        try:
            card = draw(await work)
            if edits.get(target) is reply:
                await reply.amend(target, card)
        except (Refusal, WorkerFailed, Undelivered) as error:
            log.info("A card was left without its late part: %s", error)
        finally:
            if edits.get(target) is reply:
                del edits[target]

    edits[target] = reply
    reply.bot.upkeep.in_background(edit())


def _is_in_another_thread(reply: Responder, view: EntryView) -> bool:
    return view.entry.audience.thread_id not in (None, reply.caller.place.thread_id)


async def _posted(reply: Responder, view: EntryView) -> Posted | None:
    return await reply.bot.db.read(lambda db: cards.get(db, view.table_id, view.entry.number))


async def _edit_or_post(reply: Responder, view: EntryView, card: Card, posted: Posted | None) -> str:
    """Return the card's news, if that has still to be told."""
    edited = posted is not None and await reply.bot.upkeep.edit_now(
        posted, await reply.addressed(card.without_news())
    )
    if posted and edited:
        _note_redrawn(reply, view, posted.message_id)
    if _is_in_another_thread(reply, view):
        # The card is in a private thread, so nothing of it may be said aloud here.
        await reply.send(Card(card.text, card.colour, private=True))
    elif edited:
        return card.news
    else:
        await post(reply, view)
    return ""


def _note_redrawn(reply: Responder, view: EntryView, message_id: int) -> None:
    if change := reply.outdated.pop(view.entry.number, None):
        reply.bot.upkeep.note_shown((view.table_id, view.entry.number), message_id, change)


async def _redraw_if_kept(reply: Responder, table_id: int, number: int) -> bool:
    """If the pressed card is kept up to date anyway, many stale presses can share one edit of it."""
    posted = await reply.bot.db.read(lambda db: cards.get(db, table_id, number))
    if not (posted and posted.message_id == reply.pressed.id and posted.editable):
        return False
    reply.bot.upkeep.redraw(table_id, number)
    return True


async def _remember(reply: Responder, view: EntryView, message_id: int) -> None:
    interaction, upkeep, number = reply.interaction, reply.bot.upkeep, view.entry.number
    editable = reply.can_edit_later and not view.private
    place = reply.caller.place
    hidden = view.private or answers_are_hidden(interaction)
    public = not hidden and place.thread_id in (None, view.entry.audience.thread_id)
    posted = Posted(place.channel_id, message_id, interaction.guild_id, editable, public)
    if not editable:
        upkeep.keep_token(message_id, interaction.followup, view.private)
    still_a_ping = upkeep.call_off(message_id)  # from here on it is drawn from the log, after a restart too

    def save(db: Connection) -> Posted | None:
        old = cards.get(db, view.table_id, number) if number in reply.outdated else None
        cards.save(db, view.table_id, number, posted)
        if still_a_ping:
            behind.mark(db, view.table_id, [number])
        return old

    with contextlib.suppress(Unavailable):  # then the card is brought up to date at its next press
        old = await reply.bot.db.write(save, synced=False)
        if old and old.channel_id == posted.channel_id:
            upkeep.replace(old, moved_card(number))
        reply.outdated.pop(number, None)
        if still_a_ping:
            upkeep.redraw(view.table_id, number)
        if reply.has_board and any(entry.event.waits for entry in view.entries):
            upkeep.redraw(view.table_id)  # for the link
