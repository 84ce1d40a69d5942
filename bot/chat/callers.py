"""Discord's people and channels as plain values, and what the bot may do in a channel."""

from typing import Any

import discord
from discord import ChannelType, app_commands

from bot import locales
from bot.chat import internals
from bot.chat.mentions import ServerRole
from bot.core.records import Person, Table
from bot.core.transaction import Caller, Place
from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import Language, _

Channel = app_commands.AppCommandChannel | app_commands.AppCommandThread


def language_for(interaction: discord.Interaction[Any], table: Table, private: bool) -> Language:
    """Return the caller's own language for what they alone see, if we speak it, and else the table's."""
    return (private and locales.of_locale(interaction.locale.value)) or table.language


def caller_of(interaction: discord.Interaction[Any]) -> Caller:
    if interaction.channel is None:
        raise Refusal(_("Discord did not say which channel this is, so I cannot tell the table. Try again."))
    if isinstance(interaction.channel, discord.Thread) and _awaits_its_server(interaction):
        raise Refusal(
            _("I am still connecting to this server, so nothing was changed. Try again in a moment.")
        )
    user = interaction.user
    role_ids = [*internals.role_ids(user), user.guild.id] if isinstance(user, discord.Member) else []
    place = place_of(interaction.channel, interaction.guild)
    manages, language = interaction.permissions.manage_channels, locales.of_locale(interaction.locale.value)
    return Caller(user.id, name_of(user), place, manages, frozenset(role_ids), language)


def place_of(channel: Any, guild: discord.Guild | None) -> Place:
    if not isinstance(channel, discord.Thread | app_commands.AppCommandThread):
        return Place(channel.id)
    parent = guild.get_channel(channel.parent_id) if guild else None
    shares_table = parent is not None and parent.type not in (ChannelType.forum, ChannelType.media)
    private = channel.type is ChannelType.private_thread
    return Place(channel.id, channel.parent_id if shares_table else None, private)


def name_of(user: discord.User | discord.Member) -> str:
    name = names.tidy(user.display_name)[: limits.NAME]
    return name if names.fold(name) else user.name


def person_of(user: discord.User | discord.Member | None) -> Person | None:
    if user is not None and user.bot:
        raise Refusal(_("{person} is a bot. Pick a person.", person=name_of(user)))
    return Person(user.id, name_of(user)) if user else None


def names_in(interaction: discord.Interaction[Any]) -> dict[int, str]:
    """Return the names of the people in a command's options, or of whoever caused the pressed card."""
    origin = interaction.message and interaction.message.interaction_metadata
    found = [origin.user] if origin else [value for _, value in interaction.namespace]
    return {who.id: name_of(who) for who in found if isinstance(who, discord.User | discord.Member)}


def roles_of(interaction: discord.Interaction[Any]) -> dict[int, ServerRole]:
    """Return the server's roles, which are unknown where the bot is no member of it."""
    pings_any = interaction.app_permissions.mention_everyone
    return {
        role.id: ServerRole(role.name, (role.mentionable or pings_any) and not role.is_default())
        for role in (interaction.guild.roles if interaction.guild and bot_is_present(interaction) else ())
    }


def bot_is_present(interaction: discord.Interaction[Any]) -> bool:
    """Return whether the bot can reach this channel by itself. A user's install only answers interactions."""
    if interaction.guild_id is None:
        return not interaction.context.private_channel
    # The kind of install would mislead, because a server can add the commands without the bot.
    return interaction.client.get_guild(interaction.guild_id) is not None


def answers_are_hidden(interaction: discord.Interaction[Any]) -> bool:
    """Return whether Discord shows every answer to the caller alone, as a server may ask of user installs."""
    if interaction.guild_id is None or bot_is_present(interaction) or interaction.is_guild_integration():
        return False
    return not interaction.permissions.use_external_apps


def bot_can_edit(interaction: discord.Interaction[Any]) -> bool:
    """Return whether the bot can keep a message in this channel up to date."""
    guild, channel = interaction.guild, interaction.channel
    if guild and channel and channel.type is ChannelType.private_thread and not guild.get_thread(channel.id):
        return False  # Commands also arrive from private threads that the bot has not joined and cannot see.
    return bot_is_present(interaction) and (guild is None or interaction.app_permissions.view_channel)


def bot_can_post(interaction: discord.Interaction[Any]) -> bool:
    """Return whether the bot could post here by itself if the interaction expired."""
    may, in_thread = interaction.app_permissions, isinstance(interaction.channel, discord.Thread)
    allowed = may.send_messages_in_threads if in_thread else may.send_messages
    return bot_can_edit(interaction) and (interaction.guild_id is None or allowed)


def _awaits_its_server(interaction: discord.Interaction[Any]) -> bool:
    """Return whether the server's channels have yet to arrive. A thread would then get its own table."""
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    return guild is not None and guild.unavailable and not guild.channels
