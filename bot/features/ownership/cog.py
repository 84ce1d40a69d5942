"""Exporting, importing and wiping a table, and `/forget`. Nothing is erased without a question first."""

import logging
from functools import partial
from typing import Literal

import discord
from discord import ButtonStyle
from discord.ext import commands

from bot import text
from bot.chat.actions import Action
from bot.chat.base import Interaction
from bot.chat.card import Card, Colour
from bot.chat.options import command, options
from bot.chat.requests import download
from bot.chat.responder import Responder
from bot.core import erasure, tables
from bot.core.records import Table
from bot.core.rights import NotAllowed
from bot.features.ownership import cards as ownership_cards
from bot.features.ownership import rules as ownership
from bot.features.ownership.archive import read_table
from bot.worker.declaring import TooCostly
from mechanics.errors import Refusal
from mechanics.messages import _, ngettext

log = logging.getLogger(__name__)

_IMPORTING = _("Importing. If I am restarted before it is done, nothing is imported: send the file again.")
_ERASING = _("Erasing what I store about you. This will be finished even if I am restarted meanwhile.")
_POSTPONED = _("I am restarting, and have not erased everything yet. I will finish as soon as I am back.")


class ExportCog(commands.GroupCog, name="table"):
    @command(_("GM: download the whole table"))
    @options(format=_("json: everything, for /table import. csv: the log. markdown: a transcript"))
    async def export(
        self, interaction: Interaction, format: Literal["json", "csv", "markdown"] = "json"
    ) -> None:
        async with Responder(interaction, private=True) as reply:
            table = await reply.read(ownership.may_export, _("Only a GM can export the table."))
            await reply.send(*await _export(reply, table.id, format))

    @command(_("GM: load an exported table into this empty one"), name="import")
    @options(file=_("The JSON file from /table export"))
    async def import_(self, interaction: Interaction, file: discord.Attachment) -> None:
        async with Responder(interaction, private=True) as reply:
            table = await reply.read(ownership.may_import)
            with reply.share():
                await _import(reply, table.id, file)

    @command(_("GM: erase the whole table, after an export"))
    async def wipe(self, interaction: Interaction) -> None:
        async with Responder(interaction, private=True) as reply:
            table = await reply.read(ownership.may_export, _("Only a GM can wipe the table."))
            export = await _export(reply, table.id, "json")
            await reply.send(*export, wipe_card(table, exported=bool(export[0].attachments)))


class ForgetCog(commands.Cog):
    @command(_("Erase what Clatter stores about you, at every table"))
    async def forget(self, interaction: Interaction) -> None:
        async with Responder(interaction, private=True) as reply:
            await reply.send(forget_card(interaction.user.id))


class Wipe(Action, frozen=True):
    """The button that wipes a table, if it is still as it was at the export."""

    verb = "wipe"
    last_entry: int
    revision: int = 0

    async def run(self, reply: Responder) -> None:
        # Both cards are put in words first, because the table's language is erased with it.
        done = await reply.in_language(Card(_("The table is wiped."), private=True))
        news = await reply.in_language(Card(_("{name} wiped this table.", name=text.safe(reply.caller.name))))
        old = await reply.write(ownership.wipe, self.last_entry, self.revision)
        try:
            await reply.replace(done)
            await reply.send(news)
        finally:
            await reply.bot.maintenance.purge(old)


class Forget(Action, frozen=True):
    verb = "forget"
    user_id: int

    async def run(self, reply: Responder) -> None:
        if reply.caller.user_id != self.user_id:
            raise NotAllowed(_("This button is for the person who typed /forget."))
        # A write through the reply would begin a table in this channel.
        count = await reply.bot.db.write(partial(erasure.request_forgetting, user_id=self.user_id))
        await reply.replace(Card(_ERASING, private=True))
        try:
            done = await reply.bot.maintenance.forget(self.user_id)
        except Exception:
            log.exception("An erasure failed")
            words = _("Something went wrong before everything was erased. Please tell whoever hosts me.")
        else:
            forgotten = ngettext(
                "You are forgotten, at {count:,} table. Using Clatter again starts afresh.",
                "You are forgotten, at {count:,} tables. Using Clatter again starts afresh.",
                count,
            )
            words = forgotten if done else _POSTPONED
        await reply.replace(Card(words, private=True))


def wipe_card(table: Table, exported: bool) -> Card:
    """Return the question before a wipe. It has a card of its own, so that the export outlasts it."""
    wipe = Wipe(table.id, table.last_entry, table.revision).button(_("Wipe this table"), ButtonStyle.danger)
    loss = _(
        "Its characters, sessions, log, saved rolls, rules and GMs are erased for good, in every "
        "channel that plays here."
    )
    no_export = _("**There is no export to bring them back from.**")
    advice = _("Download the export above first.") if exported else no_export
    return Card(text.lines(_("**Wipe this table?**"), loss, advice), Colour.BAD, [wipe], private=True)


def forget_card(user_id: int) -> Card:
    forget = Forget(0, user_id).button(_("Forget me"), ButtonStyle.danger)
    loss = _(
        "Your characters, saved rolls, labels, name and id go, at every table, for good. Other "
        "people's pools and totals stay as they are, and so do messages already posted."
    )
    question = text.lines(_("**Erase what Clatter stores about you?**"), loss)
    return Card(question, Colour.BAD, [forget], private=True)


async def _import(reply: Responder, table_id: int, file: discord.Attachment) -> None:
    bot, staged = reply.bot, None
    await reply.send(Card(_IMPORTING, private=True))  # Unlike "thinking…", it stays true if the bot dies.
    try:
        async with bot.throttle.queue("files", table_id or reply.caller.place.channel_id):
            archive, parcels = await bot.worker.run(read_table, await download(file))
        staged = await reply.prepare(ownership.begin_import, archive, str(bot.shard_ids))
        for parcel in parcels:
            if bot.closing:
                raise Refusal(_("Clatter is restarting. Send the file again in a moment."))
            await bot.maintenance.step(partial(ownership.add_parcel, table_id=staged, parcel=parcel))
        replaced, now = await reply.write(ownership.finish_import, staged)
    except Exception as error:
        cause = text.safe(error.message) if isinstance(error, Refusal) else ""
        await reply.replace(Card(text.lines(_("**The table was not imported.**"), cause), private=True))
        if staged:
            await bot.maintenance.abandon_import(staged)
        if not cause:
            raise
    else:
        living = sum(not who.deleted for who in archive[tables.CHARACTERS])
        characters = ngettext("{count:,} character", "{count:,} characters", living)
        entries = ngettext("{count:,} entry", "{count:,} entries", now.last_entry)
        words = _("**Table imported:** {characters}, {entries}.", characters=characters, entries=entries)
        await reply.replace(Card(words, private=True))
        await bot.maintenance.purge(replaced)


async def _export(reply: Responder, table_id: int, format: str) -> list[Card]:
    async with reply.working(), reply.bot.throttle.queue("files", table_id):
        path, upload_limit = reply.bot.db.path.resolve(), reply.interaction.filesize_limit
        try:
            return await reply.bot.worker.run(
                ownership_cards.export_table, path, table_id, format, upload_limit
            )
        except TooCostly:
            return [ownership_cards.TOO_LARGE]  # A refusal would stop such a table from being wiped.


COGS = [ExportCog, ForgetCog]
