"""`/log`, and its pages."""

from discord.ext import commands

from bot import text
from bot.chat.actions import Action
from bot.chat.base import Interaction
from bot.chat.card import Card
from bot.chat.options import Option, command, options
from bot.chat.responder import Responder
from bot.core.entry import Entry, EntryView
from bot.features.history import rules as history
from bot.features.history.rules import Page
from bot.features.sessions import cog as session_cog
from mechanics.messages import Text, _

LOGGED = Option(_("Only this character"), history.logged_characters)


class LogCog(commands.Cog):
    @command(_("Show the table's entries, newest first"))
    @options(character=LOGGED, session=session_cog.SESSION)
    async def log(
        self, interaction: Interaction, character: str | None = None, session: str | None = None
    ) -> None:
        async with Responder(interaction, private=True) as reply:
            await reply.send(page_card(await reply.scan(history.first_page, character, session)))


class TurnPage(Action, frozen=True):
    verb = "log"
    character: int  # 0 means everyone.
    first: int
    last: int
    beyond: int
    older: bool

    async def run(self, reply: Responder) -> None:
        scope = history.LogFilter(self.character or None, self.first, self.last)
        await reply.replace(page_card(await reply.scan(history.page, scope, self.beyond, self.older)))


def page_card(page: Page) -> Card:
    view, scope = page.view, page.scope
    buttons = []
    for label, wanted, older in ((_("Newer"), page.newer, False), (_("Older"), page.older, True)):
        if wanted and view.entries:
            edge = view.entries[-1 if older else 0].number
            turn = TurnPage(view.table_id, scope.character or 0, scope.first, scope.last, edge, older)
            buttons.append(turn.button(label))
    body = text.paragraphs(*(_paragraph(view, entry) for entry in view.entries)) or _("No entries yet.")
    return Card(text.paragraphs(_("**Log** · newest first"), body), buttons=buttons, private=True)


def _paragraph(view: EntryView, entry: Entry) -> Text:
    details = entry.event.details(view, entry, in_full=False)
    return text.lines(history.log_line(view, entry), text.small(text.dotted(f"<t:{entry.at}:R>", details)))


COGS = [LogCog]
