from functools import partial
from typing import Literal

import discord
from discord import ChannelType, app_commands
from discord.app_commands import Range, Transform
from discord.ext import commands

from bot import jobs, text
from bot.cogs.options import Ap, options
from bot.live.base import BaseBot, Interaction
from bot.live.callers import Channel, person_of, place_of
from bot.live.responder import Responder
from bot.live.uploads import download
from bot.model.records import DamageRule, Gm, PingsRule
from bot.play import ownership, setup
from bot.store import imports
from bot.ui import exports
from bot.ui.card import Card
from bot.ui.erasure import wipe_card
from bot.ui.setup import setup_card
from bot.worker import TooCostly
from mechanics import limits
from mechanics.ap import KoRule, OverspendRule, WoundsRule
from mechanics.errors import Refusal

_NOT_TABLES = (ChannelType.category, ChannelType.forum, ChannelType.media)
_IMPORTING = "Importing. If I am restarted before it is done, nothing is imported: send the file again."


class _TableChannel(app_commands.Transformer[BaseBot]):
    """Makes Discord offer only the kinds of channel that can have a table."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[ChannelType]:
        direct = (ChannelType.private, ChannelType.group)
        return [kind for kind in ChannelType if kind not in (*_NOT_TABLES, *direct)]

    async def transform(self, interaction: Interaction, value: Channel, /) -> Channel:
        return value


class Table(commands.GroupCog, name="table", description="This table's set-up and data"):
    @app_commands.command(description="Show the table's GMs, rules and session")
    async def show(self, interaction: Interaction) -> None:
        async with Responder(interaction) as reply:
            await _show(reply, await reply.read(setup.show))

    @app_commands.command(description="GM: change the table's rules")
    @options(evade_cap="The most dice that a defender may Evade", evade_cost="AP for each die evaded")
    @options(damage="ask: a button applies it. npcs: at once for NPCs only. auto: at once. off: only by hand")
    @options(wounds="session: damage outlasts a refresh. turn: a refresh heals it")
    @options(ko="empty: damage that leaves 0 AP is a K.O. wounds: only damage that reaches the maximum is")
    @options(overspend="forgive: a shortfall is forgotten. debt: it comes off the next refill")
    @options(pings="waiting: call whoever play waits for. turns: also everyone at a new turn. off: nobody")
    async def rules(
        self,
        interaction: Interaction,
        evade_cap: Range[int, 0, limits.EVADE_CAP] | None = None,
        evade_cost: Ap | None = None,
        damage: DamageRule | None = None,
        wounds: WoundsRule | None = None,
        ko: KoRule | None = None,
        overspend: OverspendRule | None = None,
        pings: PingsRule | None = None,
    ) -> None:
        typed: dict[str, object] = {
            "evade_cap": evade_cap,
            "evade_cost": evade_cost,
            "damage": damage,
            "wounds": wounds,
        }
        typed |= {"ko": ko, "overspend": overspend, "pings": pings}
        wanted = {rule: value for rule, value in typed.items() if value is not None}
        async with Responder(interaction) as reply:
            if wanted:
                await _show(reply, await reply.write(setup.set_rules, wanted), "Rules changed")
            else:
                await _show(reply, await reply.read(setup.show))

    @app_commands.command(description="Name a member or a role as GM")
    @options(who="A member or a role", remove="True takes it away again")
    async def gm(
        self,
        interaction: Interaction,
        who: discord.Member | discord.User | discord.Role,
        remove: bool = False,
    ) -> None:
        async with Responder(interaction) as reply:
            person = None if isinstance(who, discord.Role) else person_of(who)
            gm = Gm(who.id, is_role=person is None)
            if remove:
                await _show(reply, await reply.write(setup.remove_gm, gm), "GM removed")
            else:
                await _show(reply, await reply.write(setup.name_gm, gm, person), "GM named")

    @app_commands.command(description="GM: play here at another channel's table")
    @options(channel="A channel where you are GM too")
    async def link(self, interaction: Interaction, channel: Transform[Channel, _TableChannel]) -> None:
        async with Responder(interaction) as reply:
            if channel.type in _NOT_TABLES or not channel.permissions.view_channel:
                raise Refusal(
                    "That is not a table that you can see. Pick a channel, a thread or a forum post."
                )
            other = place_of(channel, interaction.guild)
            await _show(
                reply, await reply.write(setup.link, other, channel.permissions.manage_channels), "Linked"
            )

    @app_commands.command(description="GM: go back to this channel's own table")
    async def unlink(self, interaction: Interaction) -> None:
        async with Responder(interaction) as reply:
            await _show(reply, await reply.write(setup.unlink), "Now at this channel's own table")

    @app_commands.command(description="GM: download the whole table")
    @options(format="json: everything, for /table import. csv: the log. markdown: a transcript")
    async def export(
        self, interaction: Interaction, format: Literal["json", "csv", "markdown"] = "json"
    ) -> None:
        async with Responder(interaction, private=True) as reply:
            table = await reply.read(ownership.may_export, "Only a GM can export the table.")
            await reply.send(*await _export(reply, table.id, format))

    @app_commands.command(name="import", description="GM: load an exported table into this empty one")
    @options(file="The JSON file from /table export")
    async def import_(self, interaction: Interaction, file: discord.Attachment) -> None:
        async with Responder(interaction, private=True) as reply:
            table = await reply.read(ownership.may_import)
            with reply.share():
                await _import(reply, table.id, file)

    @app_commands.command(description="GM: erase the whole table, after an export")
    async def wipe(self, interaction: Interaction) -> None:
        async with Responder(interaction, private=True) as reply:
            table = await reply.read(ownership.may_export, "Only a GM can wipe the table.")
            export = await _export(reply, table.id, "json")
            await reply.send(*export, wipe_card(table, exported=bool(export[0].attachments)))


async def _show(reply: Responder, table: setup.Setup, heading: str = "This table") -> None:
    await reply.send(setup_card(table, reply.roles, heading))


async def _import(reply: Responder, table_id: int, file: discord.Attachment) -> None:
    bot, staged = reply.bot, None
    await reply.send(Card(_IMPORTING, private=True))  # unlike "thinking…", this stays true if the bot dies
    try:
        async with bot.throttle.queue("files", table_id or reply.caller.place.channel_id):
            archive, parcels = await bot.worker.run(jobs.read_table, await download(file))
        staged = await reply.prepare(ownership.begin_import, archive, str(bot.shard_ids))
        for parcel in parcels:
            if bot.closing:
                raise Refusal("Clatter is restarting. Send the file again in a moment.")
            await bot.maintenance.step(partial(imports.add_parcel, table_id=staged, parcel=parcel))
        replaced, now = await reply.write(ownership.finish_import, staged)
    except Exception as error:
        cause = text.safe(str(error)) if isinstance(error, Refusal) else ""
        await reply.replace(Card(text.lines("**The table was not imported.**", cause), private=True))
        if staged:
            await bot.maintenance.abandon_import(staged)
        if not cause:
            raise
    else:
        cast = text.counted(sum(not who.deleted for who in archive.characters), "character")
        log = text.counted(now.last_entry, "entry", "entries")
        await reply.replace(Card(f"**Table imported:** {cast}, {log}.", private=True))
        await bot.maintenance.purge(replaced)


async def _export(reply: Responder, table_id: int, format: str) -> list[Card]:
    async with reply.working(), reply.bot.throttle.queue("files", table_id):
        path, upload_limit = reply.bot.db.path.resolve(), reply.interaction.filesize_limit
        try:
            return await reply.bot.worker.run(jobs.export_table, path, table_id, format, upload_limit)
        except TooCostly:
            return [exports.TOO_LARGE]  # not a refusal, so that such a table can still be wiped
