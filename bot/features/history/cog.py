"""`/log`, and its pages."""

from discord import app_commands
from discord.ext import commands

from bot import text
from bot.chat.actions import Action
from bot.chat.base import Interaction
from bot.chat.card import Card
from bot.chat.options import Option, options
from bot.chat.responder import Responder
from bot.core.entry import Entry, EntryView
from bot.features.history import rules as history
from bot.features.history.rules import Page
from bot.features.sessions import cog as session_cog

LOGGED = Option("Only this character", history.logged_characters)


class LogCog(commands.Cog):
    @app_commands.command(description="Show the table's entries, newest first")
    @options(character=LOGGED, session=session_cog.SESSION)
    async def log(
        self, interaction: Interaction, character: str | None = None, session: str | None = None
    ) -> None:
        async with Responder(interaction, private=True) as reply:
            await reply.send(page_card(await reply.scan(history.first_page, character, session)))


class TurnPage(Action, frozen=True):
    verb = "log"
    character: int  # 0 for everyone
    first: int
    last: int
    beyond: int
    older: bool

    async def run(self, reply: Responder) -> None:
        scope = history.LogFilter(self.character or None, self.first, self.last)
        await reply.replace(page_card(await reply.scan(history.page, scope, self.beyond, self.older)))


def log_line(view: EntryView, entry: Entry, in_full: bool = False) -> str:
    line = view.words(entry, in_full)
    return f"`#{entry.number}` " + (f"~~{line}~~ undone by #{entry.undone_by}" if entry.undone_by else line)


def page_card(page: Page) -> Card:
    view, scope = page.view, page.scope
    buttons = []
    for label, wanted, older in (("Newer", page.newer, False), ("Older", page.older, True)):
        if wanted and view.entries:
            edge = view.entries[-1 if older else 0].number
            turn = TurnPage(view.table_id, scope.character or 0, scope.first, scope.last, edge, older)
            buttons.append(turn.button(label))
    body = text.paragraphs(*(_paragraph(view, entry) for entry in view.entries)) or "No entries yet."
    return Card(f"**Log** · newest first\n\n{body}", buttons=buttons, private=True)


def _paragraph(view: EntryView, entry: Entry) -> str:
    details = entry.event.details(view, entry, in_full=False)
    return text.lines(log_line(view, entry), "-# " + text.dotted(f"<t:{entry.at}:R>", details))


COGS = [LogCog]
