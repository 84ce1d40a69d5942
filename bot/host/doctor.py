"""`clatter doctor`: finds what would stop the bot working, and says how to fix it. Changes nothing."""

import asyncio
import os
from contextlib import closing
from pathlib import Path

import discord

from bot import config
from bot.chat import registration
from bot.client import Clatter
from bot.core import schema
from bot.host import CannotRun, channel_check, serving
from bot.host.channel_check import Report

_PORTAL = "at https://discord.com/developers/applications"


class _Visitor(Clatter):
    """Logs in, but opens no database and registers nothing."""

    async def setup_hook(self) -> None:
        await self.add_cogs()


def run(channel_id: int | None = None) -> int:
    report = Report()
    try:
        settings = config.load()
        report.ok("The settings can be read.")
        _check_database(settings.database_path, report)
        report.token = settings.require_token()
        with serving.explained():
            asyncio.run(_check_discord(settings, channel_id, report))
    except (config.SettingsError, CannotRun) as error:
        report.fix(error)
    print(f"{report.faults} to fix." if report.faults else "All is well.")
    if channel_id:
        print(channel_check.BY_HAND)
    return 1 if report.faults else 0


def _check_database(path: Path, report: Report) -> None:
    try:
        serving.require_local(path)
    except CannotRun as error:
        return report.fix(error)
    folder = path.absolute().parent
    if (
        not folder.is_dir()
        or not os.access(folder, os.W_OK)
        or (path.exists() and not os.access(path, os.W_OK))
    ):
        return report.fix(
            f"The database {path} cannot be written: check its folder, or change DATABASE_PATH."
        )
    if not path.exists():
        return report.ok(f"The database {path} will be created when the bot first starts.")
    try:
        with schema.explained(path), closing(schema.inspect(path)) as db:
            behind = len(schema.migrations()) - schema.version(db, path)
            schema.check(db, path, thorough=True)
    except schema.DatabaseError as error:
        return report.fix(error)
    report.ok(f"The database {path} is sound." + " It will be migrated at the next start." * bool(behind))


async def _check_discord(settings: config.Settings, channel_id: int | None, report: Report) -> None:
    async with _Visitor(settings, connector=serving.connector()) as bot:
        await bot.login(report.token)
        application = bot.application
        assert application
        report.ok(f"Discord accepts the token, for {bot.user}.")
        _check_application(application, report)
        _check_who_may_add(application, report)
        await _check_commands(bot, application.id, settings.guild_id, report)
        for purpose, link in registration.invite_links(application).items():
            print(f"{purpose}: {link}")
        if channel_id:
            await channel_check.run(bot, channel_id, report)


def _check_application(application: discord.AppInfo, report: Report) -> None:
    if application.interactions_endpoint_url:
        report.fix(
            f"Commands go to a web address instead of the bot: clear Interactions Endpoint URL {_PORTAL}."
        )
    if application.bot_require_code_grant:
        report.fix(f"The invite link will fail: switch off Requires OAuth2 Code Grant under Bot {_PORTAL}.")
    if not registration.allows_user_install(application):
        report.note(
            f"For group DMs and servers without the bot, tick User Install under Installation {_PORTAL}."
        )
    elif application.guild_integration_config is None:
        report.fix(f"The bot cannot join servers: tick Guild Install under Installation {_PORTAL}.")
    else:
        report.ok("It can be installed to servers and to accounts.")
    if application.privacy_policy_url:
        report.ok("It has a link to a privacy policy.")
    else:
        report.note(
            "Discord's Developer Terms ask for a privacy policy: publish one, such as docs/privacy.md, "
            f"and fill in Privacy Policy URL under General Information {_PORTAL}."
        )


def _check_who_may_add(application: discord.AppInfo, report: Report) -> None:
    if not application.bot_public:  # and so it has no install link
        return report.ok("Only you can add the bot to a server.")
    report.note(
        "Anyone can add the bot to a server. To keep it to yourself, set Install Link to None under "
        f"Installation, then switch off Public Bot under Bot {_PORTAL}."
    )
    for_servers = application.guild_integration_config
    link = for_servers.oauth2_install_params if for_servers else application.install_params
    if link is None or application.custom_install_url:
        return
    if "bot" not in link.scopes:
        report.fix(
            "Discord's own install link adds the commands without the bot, so boards stand still and threads "
            "become separate tables: set Install Link to None, or add the bot scope to Guild Install, "
            f"under Installation {_PORTAL}."
        )
    elif not link.permissions.administrator and not link.permissions >= registration.PERMISSIONS:
        report.note(
            "Discord's own install link asks for too little to keep boards live in every server: "
            "give Guild Install the permissions View Channels, Send Messages, Send Messages in Threads, "
            f"Embed Links and Attach Files, under Installation {_PORTAL}."
        )


async def _check_commands(bot: Clatter, application_id: int, guild_id: int | None, report: Report) -> None:
    listed = everywhere = await bot.http.get_global_commands(application_id)
    if guild_id:
        try:
            listed = await bot.http.get_guild_commands(application_id, guild_id)
        except (discord.Forbidden, discord.NotFound):
            return report.fix("The bot is not in DISCORD_GUILD_ID's server: correct it, or invite it.")
    registration.note_ids(bot, listed)
    wanted = registration.payload(bot, guild_id)
    if guild_id and everywhere:
        report.fix("Commands are also registered everywhere, so they may be listed twice: restart the bot.")
    elif registration.outline(listed) != registration.outline(wanted):
        report.fix("The commands are missing or out of date: start or restart the bot, which registers them.")
    elif registration.offers_user_install(wanted) and not registration.offers_user_install(listed):
        report.fix("The commands are not yet offered to user installs: restart the bot.")
    else:
        where = f"in server {guild_id}" if guild_id else "everywhere"
        report.ok(f"All {len(wanted)} commands are registered {where}.")
