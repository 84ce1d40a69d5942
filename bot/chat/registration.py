"""Registering the commands with Discord when they or their place have changed, and the bot's invite links."""

import contextlib
import dataclasses
import hashlib
import json
import logging
from collections.abc import Sequence
from functools import partial
from sqlite3 import Connection
from typing import Any

import discord
from discord import app_commands

from bot import locales
from bot.chat import requests
from bot.chat.base import BaseBot
from bot.config import SettingsError
from bot.text import clipped
from mechanics.messages import ENGLISH

log = logging.getLogger(__name__)

EVERYWHERE = 0  # This replaces a server's id for commands that are registered globally.
# The board and late replies need View Channel, Send Messages (in threads too), Embed Links and Attach Files.
PERMISSIONS = discord.Permissions(274877959168)
_AUTHORIZE = "https://discord.com/oauth2/authorize?client_id="
_MOST_SERVERS_SEARCHED = 100  # Each server costs a request.
_LONGEST_DESCRIPTION = 100


class _Translator(app_commands.Translator):
    """Translates descriptions and the labels of choices. Names carry no message, and so stay English."""

    def __init__(self) -> None:
        # These languages last only as long as the registration, and need no lists or numbers.
        spoken = {
            code: dataclasses.replace(ENGLISH, code=code, translations=locales.catalogue(code))
            for code in locales.CODES
            if code != ENGLISH.code
        }
        self._languages = {each: spoken.get(locales.code_for(each.value) or "") for each in discord.Locale}

    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: object
    ) -> str | None:
        language, text = self._languages[locale], string.extras.get("text")
        return clipped(language.render(text), _LONGEST_DESCRIPTION) if language and text else None


async def register(bot: BaseBot, guild_id: int | None) -> bool:
    """Register the commands unless Discord already has them, and return whether it had to be done."""
    application_id, scope = bot.application_id, guild_id or EVERYWHERE
    assert application_id
    commands = payload(bot, guild_id)
    digest = hashlib.sha256(json.dumps([commands, locales.digest()], sort_keys=True).encode()).hexdigest()
    known = await bot.db.read(lambda db: _known(db, application_id))
    if known == {scope: digest} and await _still_listed(bot, scope, commands):
        return False
    # The scope is saved first, so that a start that is cut short still knows where commands may be listed.
    await bot.db.write(lambda db: _save(db, application_id, scope, ""))
    try:
        note_ids(bot, await _overwrite(bot, scope, await translated_payload(bot, guild_id)))
    except (discord.Forbidden, discord.NotFound):
        raise SettingsError(
            "Clatter is not in the server that DISCORD_GUILD_ID names: correct it, or add it there with "
            f"{_server_link(application_id)}"
        ) from None
    for other in {EVERYWHERE, *known} - {scope}:
        # The bot may have left that server, and its commands with it.
        with contextlib.suppress(discord.Forbidden, discord.NotFound):
            await _overwrite(bot, other, [])
        await bot.db.write(partial(_remove, application_id=application_id, guild_id=other))
    await bot.db.write(lambda db: _save(db, application_id, scope, digest))
    where = f"in server {guild_id}" if guild_id else "everywhere"
    log.info("Registered %d commands %s", len(commands), where)
    return True


async def withdraw_strays(bot: BaseBot, guild_id: int | None) -> None:
    """Clear commands that were registered in one server by a Clatter with another database."""
    assert bot.application_id
    if len(bot.guilds) > _MOST_SERVERS_SEARCHED:
        return
    for other in {guild.id for guild in bot.guilds} - {guild_id or EVERYWHERE}:
        with contextlib.suppress(*requests.FAILURES):
            if await bot.http.get_guild_commands(bot.application_id, other):
                await _overwrite(bot, other, [])


def invite_links(application: discord.AppInfo) -> dict[str, str]:
    links = {"Add Clatter to a server": _server_link(application.id)}
    if allows_user_install(application):
        links["Add Clatter to your account"] = (
            f"{_AUTHORIZE}{application.id}&scope=applications.commands&integration_type=1"
        )
    return links


def allows_user_install(application: discord.AppInfo) -> bool:
    return application.user_integration_config is not None


def payload(bot: BaseBot, guild_id: int | None) -> list[dict[str, Any]]:
    return [command.to_dict(bot.tree) | _reach(bot, guild_id) for command in bot.tree.get_commands()]


async def translated_payload(bot: BaseBot, guild_id: int | None) -> list[dict[str, Any]]:
    translator, reach = _Translator(), _reach(bot, guild_id)
    return [
        await each.get_translated_payload(bot.tree, translator) | reach for each in bot.tree.get_commands()
    ]


def _reach(bot: BaseBot, guild_id: int | None) -> dict[str, Any]:
    # Discord rejects a kind of install that the application has not switched on, and any kind on one server.
    if bot.application is not None and allows_user_install(bot.application):
        reach = {"integration_types": [0, 1], "contexts": [0, 1, 2]}
    else:
        reach = {"integration_types": [0], "contexts": [0, 1]}
    return dict.fromkeys(reach) if guild_id else reach


def offers_user_install(commands: Sequence[Any]) -> bool:
    return any(1 in (command.get("integration_types") or ()) for command in commands)


def outline(commands: Sequence[Any]) -> dict[str, Any]:
    """Return the commands' names and nesting. Only that part comes back from Discord just as it was sent."""
    return {command["name"]: outline(command.get("options") or []) for command in commands}


def note_ids(bot: BaseBot, listed: Sequence[Any]) -> None:
    bot.command_ids = {command["name"]: str(command["id"]) for command in listed}


async def _overwrite(bot: BaseBot, scope: int, commands: list[Any]) -> list[Any]:
    assert bot.application_id
    if scope == EVERYWHERE:
        return await bot.http.bulk_upsert_global_commands(bot.application_id, commands)
    return await bot.http.bulk_upsert_guild_commands(bot.application_id, scope, commands)


async def _still_listed(bot: BaseBot, scope: int, commands: list[Any]) -> bool:
    """Return whether Discord still has the commands. Another copy of the bot, or a kick, may remove them."""
    assert bot.application_id
    listed = await bot.http.get_global_commands(bot.application_id)
    if scope != EVERYWHERE:
        try:
            listed = [] if listed else await bot.http.get_guild_commands(bot.application_id, scope)
        except (discord.Forbidden, discord.NotFound):
            return False
    note_ids(bot, listed)
    return outline(listed) == outline(commands)


def _server_link(application_id: int) -> str:
    return f"{_AUTHORIZE}{application_id}&scope=bot+applications.commands&permissions={PERMISSIONS.value}"


def _known(db: Connection, application_id: int) -> dict[int, str]:
    query = "SELECT guild_id, digest FROM registrations WHERE application_id = ?"
    return dict(db.execute(query, (application_id,)))


def _save(db: Connection, application_id: int, guild_id: int, digest: str) -> None:
    db.execute("INSERT OR REPLACE INTO registrations VALUES (?, ?, ?)", (application_id, guild_id, digest))


def _remove(db: Connection, application_id: int, guild_id: int) -> None:
    query = "DELETE FROM registrations WHERE application_id = ? AND guild_id = ?"
    db.execute(query, (application_id, guild_id))
