"""`/char import` and `/char export`, and their cards."""

from typing import Literal

import discord
from discord.ext import commands
from msgspec.structs import replace

from bot import text
from bot.chat import entry_cards
from bot.chat.base import Interaction
from bot.chat.card import Attachment, Card
from bot.chat.options import command, options
from bot.chat.requests import download
from bot.chat.responder import Responder
from bot.core import wording
from bot.features.characters import rules as characters
from bot.features.rosters import rules as rosters
from bot.features.rosters.rules import Imported
from mechanics import names
from mechanics.messages import _, ngettext


class RosterCog(commands.GroupCog, name="char"):
    @command(_("Create and update characters from a spreadsheet"), name="import")
    @options(
        file=_("CSV, TSV, xlsx, JSON or Markdown: a name column, perhaps ap, and one for each attribute")
    )
    @options(hidden=_("GM: new NPCs arrive hidden from the players"))
    @options(away=_("New characters are set aside, as in a bestiary"))
    async def import_(
        self, interaction: Interaction, file: discord.Attachment, hidden: bool = False, away: bool = False
    ) -> None:
        async with Responder(interaction, private=True) as reply, reply.working():
            content = await download(file)
            words = await reply.read(lambda tx: characters.pool_words(tx, tx.roster()))
            roster = await reply.bot.worker.run(
                rosters.read_roster, file.filename, content, interaction.locale.value, words
            )
            await reply.send(import_card(await reply.write(rosters.take_in, roster, hidden, away)))

    @command(_("Download your characters, or as GM everyone's"))
    @options(format=_("CSV, if left out"))
    async def export(self, interaction: Interaction, format: Literal["csv", "xlsx", "json"] = "csv") -> None:
        async with Responder(interaction, private=True) as reply, reply.working():
            rows, hurt = await reply.read(rosters.export)
            file = Attachment(
                f"roster.{format}", await reply.bot.worker.run(rosters.write_roster, rows, format)
            )
            await reply.send(export_card(file, len(rows), hurt))


def import_card(imported: Imported) -> Card:
    view = imported.view
    changes = [(view.cast[change.character], change) for change in view.entry.changes] if view else []
    new = [who for who, change in changes if change.deleted]
    created, unseen = [who.name for who in new], [who.name for who in new if who.hidden]
    updated, unchanged = [who.name for who, change in changes if not change.deleted], imported.unchanged
    aside = sum(who.away for who in new)
    moved = [
        wording.change(view, replace(change, attributes={}))
        for _who, change in changes
        if view and (change.reason or change.hidden or change.away) and not change.deleted
    ]
    guessed = imported.code_page and _(
        "Read as Windows-{code_page}. If names look wrong, /undo and save the file as “CSV UTF-8”.",
        code_page=imported.code_page,
    )
    return Card(
        text.lines(
            text.bold(_("Imported") if view else _("Nothing needed changing")),
            *(text.safe(text.clipped(sentence, 600)) for sentence in imported.notes),
            guessed if view else "",
            any(who.npc for who in new) and _("New characters are NPCs until you /char assign them."),
            aside
            and ngettext(
                "{count:,} is set aside. /char create like: brings in copies.",
                "{count:,} are set aside. /char create like: brings in copies.",
                aside,
            ),
            created and _("Created ({count}): {names}", count=len(created), names=_named(created)),
            updated and _("Updated ({count}): {names}", count=len(updated), names=_named(updated)),
            unchanged and _("Unchanged ({count}): {names}", count=len(unchanged), names=_named(unchanged)),
            *moved,
            unseen and _("Hidden from the players: {names}", names=text.several(unseen)),
            text.small(_("#{number} · /undo takes it back", number=view.entry.number)) if view else "",
        ),
        buttons=entry_cards.offered(view) if view else (),
        private=True,
    )


def _named(cast: list[str]) -> str:
    return ", ".join(map(text.safe, cast))


def export_card(file: Attachment, count: int, hurt: list[str]) -> Card:
    counted = ngettext(
        "{count:,} character. /char import reads this back.",
        "{count:,} characters. /char import reads this back.",
        count,
    )
    lost = hurt and _(
        "A roster leaves out the wounds, K.O.s and debts of {names}. "
        "It holds only their AP; a GM's /table export holds everything.",
        names=text.safe(names.listed(hurt)),
    )
    return Card(text.lines(counted, lost), attachments=[file], private=True)


COGS = [RosterCog]
