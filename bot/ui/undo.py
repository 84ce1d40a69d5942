"""The cards of an undo: done, asked about, or waiting for a GM."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from discord import ButtonStyle

from bot import text
from bot.model import wording
from bot.model.entry import Entry, EntryView
from bot.model.events.undo import Undo, UndoRequest
from bot.play import undo
from bot.play.undo import Undone
from bot.ui.act import act_button
from bot.ui.actions import EntryAction
from bot.ui.card import Button, Card, Colour
from bot.ui.mentions import calling, whose

if TYPE_CHECKING:
    from bot.live.responder import Responder


class UndoAction(EntryAction, frozen=True):
    """Its card is about the entry, and is not the entry's own."""

    async def catch_up(self, reply: Responder) -> None:
        await reply.disarm()


class UndoEntry(UndoAction, frozen=True):
    verb = "takeback"

    async def run(self, reply: Responder) -> None:
        outcome = await reply.write(undo.undo, self.ref)
        await reply.disarm()
        await show(reply, outcome)


class AllowUndo(UndoAction, frozen=True):
    verb = "undo"
    allows: ClassVar[bool] = True

    async def run(self, reply: Responder) -> None:
        request, undone = await reply.write(undo.answer, self.ref, self.allows, reply.pressed.id)
        await (reply.update(request) if request else reply.disarm())
        if undone:
            await show(reply, undone)


class DeclineUndo(AllowUndo, frozen=True):
    verb = "keep"
    allows = False


async def show(reply: Responder, outcome: Undone | EntryView) -> None:
    await (reply.show(outcome) if isinstance(outcome, EntryView) else reply.send(undone_card(outcome)))


def undone_card(undone: Undone) -> Card:
    view = undone.view
    record, *gone = view.entries
    redo = isinstance(record.event, Undo) and record.event.redo
    numbers = wording.some([f"#{entry.number}" for entry in gone], in_full=False)
    buttons = [UndoEntry.on(view, undone.rest).button("Undo the roll too")] if undone.rest else []
    waiting = undone.asks_again
    targets = [(entry, waiting.cast[entry.event.named[0]]) for entry in waiting.entries]
    asks = {
        f"{text.safe(who.name)} must answer #{entry.number} from {waiting.who(entry)} again, "
        + whose([who.owner_id]): who
        for entry, who in targets
    }
    buttons += [act_button(view.table_id, style=ButtonStyle.primary)] if asks else []
    return Card(
        text.lines(
            f"**Restored {numbers}**" if redo else f"**Undid {numbers}**",
            *asks,  # before the rest, which may be too long for the message
            *(view.words(entry) if redo else f"~~{view.words(entry)}~~" for entry in gone),
            *_effects(undone),
            f"-# #{record.number}",
        ),
        buttons=[*buttons, UndoEntry.on(view, record).button("Undo again" if redo else "Redo")],
        private=view.private,
        news=calling(view.rules, text.lines(*(ask for ask, who in asks.items() if not view.is_readers(who)))),
    )


def question_card(undone: Undone) -> Card:
    view = undone.view
    entry = view.entries[1]
    follows = [*(f"~~{view.words(each)}~~" for each in view.entries[2:]), *_effects(undone)]
    return Card(
        text.lines(
            f"**Undo #{entry.number}?** There has been play since.",
            view.words(entry),
            follows and "This would follow:",
            *follows,
            "-# Nothing has changed yet. /undo entry: picks another from /log.",
        ),
        Colour.MIXED,
        [UndoEntry.on(view, entry).button("Undo it", ButtonStyle.danger)],
        private=True,
    )


def request_card(view: EntryView, request: UndoRequest) -> Card:
    entry, *asked = view.entries
    lines = [f"**{view.words(entry)}**", *map(view.words, asked)]
    if request.answer == "kept":
        return Card(text.lines(*lines, "It stands: the request was declined."))
    if request.answer or any(each.undone_by for each in asked):
        return Card(text.lines(lines[0], "A GM allowed it."))
    return Card(
        text.lines(*lines, f"It stands until {whose([None])} allows this."),
        Colour.MIXED,
        answers(view, entry),
        news=calling(view.rules, f"{view.words(entry)}. Allow it? {whose([None])}"),
    )


def answers(view: EntryView, entry: Entry) -> list[Button]:
    allow = AllowUndo.on(view, entry).button("Allow undo", ButtonStyle.primary)
    return [allow, DeclineUndo.on(view, entry).button("Keep it")]


def _effects(undone: Undone) -> list[str]:
    view = undone.view
    # Of a character who is gone, only their going is news.
    changes = [
        change for change in view.entry.changes if change.deleted or not view.cast[change.character].deleted
    ]
    return [*(wording.change(view, change) for change in changes), *undone.notes]
