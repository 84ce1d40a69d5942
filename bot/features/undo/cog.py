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
from bot.chat.entry_cards import FaceEmoji, act_button
from bot.chat.options import command, options
from bot.chat.responder import Responder
from bot.core import wording
from bot.core.contacts import calling, whose
from bot.core.entry import Entry, EntryView
from bot.core.events import Undo
from bot.core.waiting import Waiting
from bot.features.undo import rules as undo
from bot.features.undo.rules import Undone, UndoRequest
from mechanics.messages import Text, _, layout


class UndoCog(commands.Cog):
    @command(_("Take back an entry"))
    @options(entry=o.entry(undo.undoable, _("Its number, if not your latest")))
    async def undo(self, interaction: Interaction, entry: str | None = None) -> None:
        async with Responder(interaction) as reply:
            try:
                await _show(reply, await reply.write(undo.undo, o.entry_number(entry)))
            except undo.NeedsConfirming as question:
                await reply.send(question_card(question.undone))


class UndoAction(EntryAction, frozen=True):
    """A button on a card that is about an entry, but is not that entry's own card."""

    async def catch_up(self, reply: Responder) -> None:
        await reply.disarm()


class UndoEntry(UndoAction, frozen=True):
    verb = "takeback"

    async def run(self, reply: Responder) -> None:
        outcome = await reply.write(undo.undo, self.ref)
        await reply.disarm()
        await _show(reply, outcome)


class AllowUndo(UndoAction, frozen=True):
    verb = "undo"
    allows: ClassVar[bool] = True

    async def run(self, reply: Responder) -> None:
        request, undone = await reply.write(undo.answer, self.ref, self.allows, reply.pressed.id)
        await (reply.update(request) if request else reply.disarm())
        if undone:
            await _show(reply, undone)


class DeclineUndo(AllowUndo, frozen=True):
    verb = "keep"
    allows = False


def undone_card(undone: Undone) -> Card:
    view = undone.view
    record, *gone = view.entries
    redo = isinstance(record.event, Undo) and record.event.redo
    numbers = wording.some([f"#{entry.number}" for entry in gone], in_full=False)
    if redo:
        title = _("**Restored {numbers}**", numbers=numbers)
    else:
        title = _("**Undid {numbers}**", numbers=numbers)
    buttons = [UndoEntry.on(view, undone.rest).button(_("Undo the roll too"))] if undone.rest else []
    waiting, asks = undone.asks_again, {}
    for attack in waiting.entries:
        target = waiting.cast[attack.event.named[0]]
        ask = _(
            "{name} must answer #{number} from {attacker} again, {whose}",
            name=text.safe(target.name),
            number=attack.number,
            attacker=waiting.who(attack),
            whose=whose([target.owner_id]),
        )
        asks[ask] = target
    buttons += [act_button(view.table_id, style=ButtonStyle.primary)] if asks else []
    return Card(
        text.lines(
            title,
            *asks,  # These come first, because the rest may be too long for the message.
            *(view.words(entry) if redo else text.struck(view.words(entry)) for entry in gone),
            *_effects(undone),
            f"-# #{record.number}",
        ),
        buttons=[*buttons, UndoEntry.on(view, record).button(_("Undo again") if redo else _("Redo"))],
        private=view.private,
        news=calling(view.rules, text.lines(*(ask for ask, who in asks.items() if not view.is_readers(who)))),
    )


def question_card(undone: Undone) -> Card:
    """Return the card that asks before a drastic undo, and shows what would follow from it."""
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
def _request_card(request: UndoRequest, view: EntryView, faces: FaceEmoji) -> Card:
    entry, *asked = view.entries
    lines = [text.bold(view.words(entry)), *map(view.words, asked)]
    if request.answer == "kept":
        return Card(text.lines(*lines, _("It stands: the request was declined.")))
    if request.answer or any(each.undone_by for each in asked):
        return Card(text.lines(lines[0], _("A GM allowed it.")))
    gm = whose([None])
    words = text.lines(*lines, _("It stands until {gm} allows this.", gm=gm))
    call = layout("{0}. {1}", view.words(entry), _("Allow it? {gm}", gm=gm))
    return Card(words, Colour.MIXED, _request_buttons(view, entry), news=calling(view.rules, call))


@entry_cards.answers.register
def _in_panel(kind: undo.ApprovalDue, waiting: Waiting, view: EntryView) -> tuple[Text, list[Button]]:
    return text.lines(*map(view.words, view.entries[1:2])), _request_buttons(view, view.entry)


def _request_buttons(view: EntryView, entry: Entry) -> list[Button]:
    allow = AllowUndo.on(view, entry).button(_("Allow undo"), ButtonStyle.primary)
    return [allow, DeclineUndo.on(view, entry).button(_("Keep it"))]


async def _show(reply: Responder, outcome: Undone | EntryView) -> None:
    await (reply.show(outcome) if isinstance(outcome, EntryView) else reply.send(undone_card(outcome)))


def _effects(undone: Undone) -> list[Text]:
    view = undone.view
    # A deleted character's only news is the deletion.
    changes = [each for each in view.entry.changes if each.deleted or not view.cast[each.character].deleted]
    return [*(wording.change(view, change) for change in changes), *undone.notes]


COGS = [UndoCog]
