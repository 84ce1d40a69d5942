"""`/undo`, and its cards: done, asked about, or waiting for a GM."""

from typing import ClassVar

from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot import text
from bot.chat import entry_cards
from bot.chat import options as o
from bot.chat.actions import EntryAction
from bot.chat.base import Interaction
from bot.chat.card import Button, Card, Colour
from bot.chat.entry_cards import Faces
from bot.chat.options import options
from bot.chat.responder import Responder
from bot.core import wording
from bot.core.contacts import calling, whose
from bot.core.entry import Entry, EntryView
from bot.core.events import Undo
from bot.core.waiting import Waiting
from bot.features.characters.cards import act_button
from bot.features.undo import rules as undo
from bot.features.undo.rules import Undone, UndoRequest


class UndoCog(commands.Cog):
    @app_commands.command(description="Take back an entry")
    @options(entry=o.entry(undo.undoable, "Its number, if not your latest"))
    async def undo(self, interaction: Interaction, entry: str | None = None) -> None:
        async with Responder(interaction) as reply:
            try:
                await show(reply, await reply.write(undo.undo, o.entry_number(entry)))
            except undo.NeedsConfirming as question:
                await reply.send(question_card(question.undone))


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


@entry_cards.draw.register
def request_card(request: UndoRequest, view: EntryView, faces: Faces) -> Card:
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


@entry_cards.answers.register
def _away(kind: undo.ApprovalDue, waiting: Waiting, view: EntryView) -> tuple[str, list[Button]]:
    return text.lines(*map(view.words, view.entries[1:2])), answers(view, view.entry)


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


COGS = [UndoCog]
