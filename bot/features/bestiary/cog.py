"""`/char away`, the panel's Add foes, and the offers to copy a sheet."""

from discord import ButtonStyle
from discord.ext import commands

from bot import text
from bot.chat.actions import Action, Back, OfferAction
from bot.chat.base import Interaction
from bot.chat.card import Card, Field, Form, Menu
from bot.chat.options import Option, command, options
from bot.chat.responder import Responder, explain
from bot.core import rights
from bot.core.entry import EntryView
from bot.core.transaction import Transaction
from bot.features.bestiary import rules as bestiary
from bot.features.characters.rules import NameHasASheet
from mechanics import limits
from mechanics.messages import Text, _


class AwayCog(commands.GroupCog, name="char"):
    @command(_("Set characters aside, or bring them back"))
    @options(character=Option(_("Who; or several: Goblin *, or Kenji, Sable"), bestiary.suggest, ["away"]))
    @options(away=_("False brings them back"))
    async def away(self, interaction: Interaction, character: str, away: bool = True) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(bestiary.set_aside, character, away))


class AddFoes(Action, frozen=True):
    verb = "foes"

    async def run(self, reply: Responder) -> None:
        if not (recent := await reply.read(bestiary.recent_foes)):
            return await FoesForm(self.table).run(reply)
        labels: dict[str, Text] = {str(rights.key_of(name)): name for name in recent}
        other = FoesForm(self.table).button(_("Others"), ButtonStyle.primary)
        menu = Menu(_("More of a recent foe…"), PickFoes(self.table).id, labels)
        await reply.ask(Card(_("**Add foes**"), buttons=[other, Back(0).button(_("Back"))], rows=[menu]))


class PickFoes(Action, frozen=True):
    verb = "recent_foes"

    async def run(self, reply: Responder) -> None:
        recent = await reply.read(bestiary.recent_foes)
        name = rights.keyed(recent, int(reply.picked)) or ""
        await reply.open(FoesForm(self.table).form(name, recent.get(name, "")))


class FoesForm(Action, frozen=True):
    verb = "add_foes"

    def form(self, name: str = "", like: str = "") -> Form:
        fields = [
            Field(_("Name"), _("Wolf"), name, required=False, longest=limits.NAME),
            Field(_("How many"), "1", required=False, longest=3),
            Field(_("Copy the sheet of"), _("Marsh Wolf"), like, required=False, longest=limits.NAME),
            Field(_("Attributes, if new or different"), _("Bite 5"), required=False, longest=2000),
            Field(_("Action Points, if new or different"), "8", required=False, longest=4),
        ]
        return Form(_("Add foes"), self.id, fields)

    async def run(self, reply: Responder) -> None:
        if not reply.filled:
            return await reply.open(self.form())
        added = await reply.write(bestiary.add_foes, *reply.filled)
        await reply.redraw_origin()
        await reply.show(added)


class CopySheet(OfferAction, frozen=True):
    verb = bestiary.COPY_SHEET

    def accept(self, tx: Transaction) -> EntryView:
        return bestiary.copy_sheet(tx, self.ref)


class BringIn(Action, frozen=True):
    verb = "bring_in"
    model: int
    hidden: bool

    async def run(self, reply: Responder) -> None:
        made = await reply.write(bestiary.bring_in, self.model, self.hidden, reply.pressed.id)
        await reply.disarm()
        await reply.show(made)


@explain.register
def _offer_a_copy(error: NameHasASheet, reply: Responder) -> tuple[str, Card | None]:
    button = BringIn(*error.copy).button(_("Make a copy"), ButtonStyle.primary)
    return "asked", Card(text.safe(error.message), buttons=[button], private=True)


COGS = [AwayCog]
