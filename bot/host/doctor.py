"""`clatter doctor` finds what would stop the bot working, and says how to fix it. It changes nothing.

With `--channel`, it tries in one real channel what no stand-in for Discord can prove.
"""

import asyncio
import dataclasses
import os
import secrets
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

import discord
from discord.abc import GuildChannel, Messageable, PrivateChannel

from bot import config, text
from bot.chat import pictures, registration, requests
from bot.chat.card import Card, Colour, render
from bot.client import Clatter
from bot.core import schema
from bot.features.dice import cards as dice_cards
from bot.host import CannotRun, samples, serving

BY_HAND = """
Only a person can try these. With the bot running, in that channel:
  1. A form: type /act as somebody with no character, and fill it in.
  2. A private reply: type /roll dice:d6 secret:True. Only you should see it, until you press Reveal.
  3. An edit of a reply: type /hilo trait:3 and then /undo. The roll should be struck out.
  4. A chart in a reply: type /odds hilo. A chart should join the figures.
  5. A ping: attack a friend's character with /wota. Their locked phone should say who attacks."""

_PORTAL = "at https://discord.com/developers/applications"
# Each permission has its name in Discord, and what is lost without it.
_NEEDED = {
    "view_channel": ("View Channels", "boards and old cards cannot be kept up to date"),
    "send_messages": ("Send Messages", "it cannot post a late reply or a roll from the panel"),
    "send_messages_in_threads": ("Send Messages in Threads", "it cannot post a late reply in a thread"),
    "embed_links": ("Embed Links", "pictures may not show"),
    "attach_files": ("Attach Files", "charts and long rolls cannot be posted by the bot itself"),
}
_GRANT = "Allow it for the bot's role, under Edit Channel and Permissions."
_TRY_LATER = "Check the network and Discord's status page, and try again in a few minutes."
_REPORT = "Upgrade Clatter, or report this line where you got it."
_REMEDIES = {
    10003: "Switch on Developer Mode in Discord's settings, then right-click the channel to copy its id.",
    40005: "The server allows only smaller files than Discord's usual 10 MiB.",
    50001: "Add the bot to that server and let it view the channel; in a private thread, @mention it.",
    50013: "Give the bot the permissions that are named above.",
    50083: "Post in the thread to reopen it.",
    160005: "Unlock the thread.",
    200000: "Exempt the bot's role from the server's AutoMod rules.",
}


class _Visitor(Clatter):
    """A bot that logs in, but opens no database and registers nothing."""

    async def setup_hook(self) -> None:
        await self.add_cogs()


class Report:
    """What the doctor prints: one line for each check."""

    def __init__(self) -> None:
        self.faults = 0
        self.token = ""  # The token is never printed, even if an error quotes it.

    def ok(self, words: str) -> None:
        self._print("ok", words)

    def note(self, words: str) -> None:
        self._print("note", words)

    def fix(self, words: object) -> None:
        self.faults += 1
        self._print("FIX", str(words))

    def _print(self, verdict: str, words: str) -> None:
        print(f"{verdict:<6}{words.replace(self.token, '[token]') if self.token else words}", flush=True)


class _Unreachable(Exception):
    """Discord is down or the channel is closed to the bot, so every other card would fail as well."""


@dataclasses.dataclass(frozen=True)
class _Trial:
    channel: discord.PartialMessageable
    report: Report

    async def run(self, kind: str, first: dict[str, Any], edited: Card) -> None:
        """Post a message, edit it and delete it. One stands at a time, so that little can be left behind."""
        step, message, errors = "posted", None, []
        try:
            async with requests.time_limit(edited.file_bytes):
                message = await self.channel.send(**first, silent=True, nonce=secrets.randbits(64))
            step = "edited"
            async with requests.time_limit(edited.file_bytes):
                await message.edit(**render(edited, editing=True))
        except requests.FAILURES as error:
            errors.append(error)
            self.report.fix(f"{kind}: it could not be {step} {_explained(error)}")
        finally:
            try:
                if message:
                    async with requests.time_limit():
                        await message.delete()
            except requests.FAILURES as error:
                errors.append(error)
                self.report.fix(f"{kind}: it could not be deleted {_explained(error)} Delete it by hand.")
        if not errors:
            self.report.ok(f"{kind}: posted, edited and deleted.")
        elif not all(map(requests.is_refusal, errors)) or (not message and _is_closed(errors[0])):
            raise _Unreachable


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
        print(BY_HAND)
    return 1 if report.faults else 0


def _check_database(path: Path, report: Report) -> None:
    try:
        serving.require_local(path)
    except CannotRun as error:
        return report.fix(error)
    folder = path.absolute().parent
    needed = [folder, path] if path.exists() else [folder]
    if not folder.is_dir() or not all(os.access(each, os.W_OK) for each in needed):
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
            await _check_channel(bot, channel_id, report)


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
    if not application.bot_public:  # A private bot has no install link.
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


async def _check_channel(bot: Clatter, channel_id: int, report: Report) -> None:
    await _check_faces(bot, report)
    if not (allowed := await _check_permissions(bot, channel_id, report)):
        return report.note("No card was tried.")
    with tempfile.TemporaryDirectory(prefix="clatter-") as folder:
        drawn = await asyncio.to_thread(samples.draw_all, Path(folder), bot.faces, bot.command_ids)
    if not allowed.attach_files:
        drawn = [each for each in drawn if not each.charts and "files" not in render(each.card)]
        report.note("Cards with a file or a chart were not tried.")
    trial = _Trial(bot.get_partial_messageable(channel_id), report)
    try:
        ping = {"content": "Clatter is trying out its cards."}
        await trial.run("A ping, without its mention", ping, drawn[0].card)
        for kind, card, charts in drawn:
            with_charts = card
            for chart, alt_text in charts:
                with_charts = await pictures.with_chart(bot, with_charts, chart, alt_text)
            if len(with_charts.attachments) < len(card.attachments) + len(charts):
                report.fix(
                    f"{kind}: its chart could not be drawn. Install Clatter again, and check free memory."
                )
            edited = dataclasses.replace(with_charts, colour=Colour.GOOD)
            await trial.run(kind + ", with a chart edited in" * bool(charts), render(card), edited)
    except _Unreachable:
        report.note("The other cards were not tried.")


async def _check_faces(bot: Clatter, report: Report) -> None:
    try:
        found = await dice_cards.uploaded_faces(bot)
    except requests.FAILURES as error:
        return report.fix(f"The dice emoji could not be listed {_explained(error)}")
    if missing := len(dice_cards.FACE_KEYS) - len(found):
        report.fix(
            f"{missing} of the {len(dice_cards.FACE_KEYS)} dice emoji are missing, so dice show as numbers. "
            "Start the bot, which uploads them; its log says why if it cannot."
        )
    else:
        bot.faces = found
        report.ok(f"All {len(found)} dice emoji are uploaded.")


async def _check_permissions(bot: Clatter, channel_id: int, report: Report) -> discord.Permissions | None:
    """Return the bot's permissions, or None if it cannot post there."""
    assert bot.user
    try:
        channel = await bot.fetch_channel(channel_id)
        if isinstance(channel, PrivateChannel) or not isinstance(channel, Messageable):
            kind = "DM" if isinstance(channel, PrivateChannel) else channel.type.name
            report.fix(f"That id is a {kind}'s. Give a channel, a thread or a forum post of a server.")
            return None
        guild, thread = await bot.fetch_guild(channel.guild.id), isinstance(channel, discord.Thread)
        # A thread has its parent's permissions.
        place_id = channel.parent_id if isinstance(channel, discord.Thread) else channel_id
        place = await guild.fetch_channel(place_id)
        assert isinstance(place, GuildChannel)
        # A text channel's own method would count a missing Send Messages against the others too.
        allowed = GuildChannel.permissions_for(place, await guild.fetch_member(bot.user.id))
    except requests.FAILURES as error:
        report.fix(f"Channel {channel_id} could not be read {_explained(error)}")
        return None
    needed = {key: words for key, words in _NEEDED.items() if not (thread and key == "send_messages")}
    for key, (name, loss) in needed.items():
        if getattr(allowed, key):
            report.ok(f"The bot has {name} in #{channel.name}.")
        else:
            report.fix(f"The bot lacks {name} in #{channel.name}, so {loss}. {_GRANT}")
    return allowed if (allowed.send_messages_in_threads if thread else allowed.send_messages) else None


def _is_closed(error: Exception) -> bool:
    code = getattr(error, "code", 0)
    return isinstance(error, discord.Forbidden | discord.NotFound) or code in requests.ARCHIVED_OR_LOCKED


def _explained(error: Exception) -> str:
    """Return Discord's own error in brackets, and then the remedy."""
    said, remedy = str(error) or type(error).__name__, _TRY_LATER
    if isinstance(error, discord.HTTPException):
        said = f"HTTP {error.status}, code {error.code}: {error.text}"
        remedy = _REMEDIES.get(error.code, _REPORT) if requests.is_refusal(error) else _TRY_LATER
    return f"({text.clipped(' '.join(said.split()), 300)}). {remedy}"
