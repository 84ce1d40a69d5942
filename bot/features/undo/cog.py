"""`/undo`, and its cards: done, asked about, or waiting for a GM."""

from typing import ClassVar

from discord import ButtonStyle
from discord.ext import commands

from bot import text
from bot.chat import entry_cards
from bot.chat import options as o
from bot.chat.actions import EntryAction
from bot.chat.base import Interaction
from bot.chat.card import Button, Card, Colour
from bot.chat.entry_cards import FaceEmoji
from bot.chat.options import command, options
from bot.chat.responder import Responder
from bot.core import wording
from bot.core.contacts import calling, whose
from bot.core.entry import Entry, EntryView
from bot.core.events import Undo
from bot.core.waiting import Waiting
from bot.features.characters.cards import act_button
from bot.features.undo import rules as undo
from bot.features.undo.rules import Undone, UndoRequest
from mechanics.messages import Text, _


class UndoCog(commands.Cog):
    @command(_("Take back an entry"))
    @options(entry=o.entry(undo.undoable, _("Its number, if not your latest")))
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
    buttons = [UndoEntry.on(view, undone.rest).button(_("Undo the roll too"))] if undone.rest else []
    waiting = undone.asks_again
    targets = [(entry, waiting.cast[entry.event.named[0]]) for entry in waiting.entries]
    asks = {
        _(
            "{name} must answer #{number} from {who} again, {whose}",
            name=text.safe(who.name),
            number=entry.number,
            who=waiting.who(entry),
            whose=whose([who.owner_id]),
        ): who
        for entry, who in targets
    }
    buttons += [act_button(view.table_id, style=ButtonStyle.primary)] if asks else []
    return Card(
        text.lines(
            _("**Restored {numbers}**", numbers=numbers)
            if redo
            else _("**Undid {numbers}**", numbers=numbers),
            *asks,  # before the rest, which may be too long for the message
            *(view.words(entry) if redo else text.struck(view.words(entry)) for entry in gone),
            *_effects(undone),
            f"-# #{record.number}",
        ),
        buttons=[*buttons, UndoEntry.on(view, record).button(_("Undo again") if redo else _("Redo"))],
        private=view.private,
        news=calling(view.rules, text.lines(*(ask for ask, who in asks.items() if not view.is_readers(who)))),
    )


def question_card(undone: Undone) -> Card:
    view = undone.view
    entry = view.entries[1]
    follows = [*(text.struck(view.words(each)) for each in view.entries[2:]), *_effects(undone)]
    return Card(
        text.lines(
            _("**Undo #{number}?** There has been play since.", number=entry.number),
            view.words(entry),
            follows and _("This would follow:"),
            *follows,
            text.small(_("Nothing has changed yet. /undo entry: picks another from /log.")),
        ),
        Colour.MIXED,
        [UndoEntry.on(view, entry).button(_("Undo it"), ButtonStyle.danger)],
        private=True,
    )


@entry_cards.draw.register
def request_card(request: UndoRequest, view: EntryView, faces: FaceEmoji) -> Card:
    entry, *asked = view.entries
    lines = [text.bold(view.words(entry)), *map(view.words, asked)]
    if request.answer == "kept":
        return Card(text.lines(*lines, _("It stands: the request was declined.")))
    if request.answer or any(each.undone_by for each in asked):
        return Card(text.lines(lines[0], _("A GM allowed it.")))
    return Card(
        text.lines(*lines, _("It stands until {whose} allows this.", whose=whose([None]))),
        Colour.MIXED,
        answers(view, entry),
        news=calling(
            view.rules, _("{entry}. Allow it? {whose}", entry=view.words(entry), whose=whose([None]))
        ),
    )


@entry_cards.answers.register
def _away(kind: undo.ApprovalDue, waiting: Waiting, view: EntryView) -> tuple[Text, list[Button]]:
    return text.lines(*map(view.words, view.entries[1:2])), answers(view, view.entry)


def answers(view: EntryView, entry: Entry) -> list[Button]:
    allow = AllowUndo.on(view, entry).button(_("Allow undo"), ButtonStyle.primary)
    return [allow, DeclineUndo.on(view, entry).button(_("Keep it"))]


def _effects(undone: Undone) -> list[Text]:
    view = undone.view
    # Of a character who is gone, only their going is news.
    changes = [
        change for change in view.entry.changes if change.deleted or not view.cast[change.character].deleted
    ]
    return [*(wording.change(view, change) for change in changes), *undone.notes]


COGS = [UndoCog]
