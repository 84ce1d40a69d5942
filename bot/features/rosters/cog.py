"""`/char import` and `/char export`, and their cards."""

from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot import text
from bot.chat.base import Interaction
from bot.chat.card import Attachment, Card
from bot.chat.options import options
from bot.chat.requests import download
from bot.chat.responder import Responder
from bot.core import wording
from bot.features.rosters import rules as rosters
from bot.features.rosters.rules import Imported
from mechanics import names

_GUESSED = "Read as Windows-{}. If names look wrong, /undo and save the file as “CSV UTF-8”."


class RosterCog(commands.GroupCog, name="char"):
    @app_commands.command(name="import", description="Create and update characters from a spreadsheet")
    @options(file="CSV, TSV, xlsx, JSON or Markdown: a name column, perhaps ap, and one for each attribute")
    @options(hidden="GM: new NPCs arrive hidden from the players")
    async def import_(self, interaction: Interaction, file: discord.Attachment, hidden: bool = False) -> None:
        async with Responder(interaction, private=True) as reply, reply.working():
            content = await download(file)
            roster = await reply.bot.worker.run(
                rosters.read_roster, file.filename, content, interaction.locale.value
            )
            await reply.send(import_card(await reply.write(rosters.take_in, roster, hidden)))

    @app_commands.command(description="Download your characters, or as GM everyone's")
    @options(format="CSV, if left out")
    async def export(self, interaction: Interaction, format: Literal["csv", "xlsx", "json"] = "csv") -> None:
        async with Responder(interaction, private=True) as reply, reply.working():
            rows, hurt = await reply.read(rosters.export)
            file = Attachment(
                f"roster.{format}", await reply.bot.worker.run(rosters.write_roster, rows, format)
            )
            await reply.send(export_card(file, len(rows), hurt))


def import_card(imported: Imported) -> Card:
    view = imported.view
    groups: dict[str, list[str]] = {"Created": [], "Updated": [], "Unchanged": imported.unchanged}
    new_npcs = False
    for change in view.entry.changes if view else ():
        assert view
        who = view.cast[change.character]
        groups["Created" if change.deleted else "Updated"].append(who.name)
        new_npcs |= bool(change.deleted) and who.npc
    changes = view.entry.changes if view else ()
    unseen = [
        view.cast[c.character].name for c in changes if view and c.deleted and view.cast[c.character].hidden
    ]
    moved = [
        wording.change(view, replace(change, attributes={}))
        for change in changes
        if view and (change.reason or change.hidden) and not change.deleted
    ]
    return Card(
        text.lines(
            "**Imported**" if view else "**Nothing needed changing**",
            *(text.safe(text.clipped(sentence, 600)) for sentence in imported.notes),
            view and imported.code_page and _GUESSED.format(imported.code_page),
            new_npcs and "New characters are NPCs until you /char assign them.",
            *(
                f"{title} ({len(cast)}): {', '.join(map(text.safe, cast))}"
                for title, cast in groups.items()
                if cast
            ),
            *moved,
            unseen and f"Hidden from the players: {text.several(unseen)}",
            view and f"-# #{view.entry.number} · /undo takes it back",
        ),
        private=True,
    )


def export_card(file: Attachment, count: int, hurt: list[str]) -> Card:
    lost = hurt and (
        f"A roster leaves out the wounds, K.O.s and debts of {text.safe(str(names.listed(hurt)))}. "
        "It holds only their AP; a GM's /table export holds everything."
    )
    words = f"{text.counted(count, 'character')}. /char import reads this back."
    return Card(text.lines(words, lost), attachments=[file], private=True)


COGS = [RosterCog]
