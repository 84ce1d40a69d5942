"""The simulated Discord. Every use of simcord's backend and private parts is here."""

import base64
import copy
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import resources
from typing import Any

import discord
import simcord
from simcord import ResponseMessage
from simcord.backend import Backend
from simcord.backend.cdn import CDN_BASE
from simcord.components import walk_components

from bot.chat import internals

LineHandler = Callable[[simcord.MemberActor, str], Awaitable[simcord.InteractionResult | None]]

_SETTLE_TIMEOUT = 180.0  # The first chart loads matplotlib, which may have to index the fonts.
_ADDITIONS = {"/app.js": "page.js", "/preview.css": "page.css"}


@dataclass(frozen=True)
class Post:
    """A message as it stood at one moment."""

    handle: ResponseMessage
    content: str
    components: list[dict[str, Any]]
    attachments: list[dict[str, Any]]
    only_for: int | None

    @property
    def id(self) -> int:
        return self.handle.id

    def parts(self, kind: discord.ComponentType | None = None) -> list[dict[str, Any]]:
        """Return the message's components, from top to bottom."""
        return [part for part in walk_components(self.components) if not kind or part["type"] == kind.value]


class _PatientEnv(simcord.Env):
    async def _settle_internal(self, **options: Any) -> None:
        # simcord allows a bot five seconds to start, which a slow machine spends on drawing the dice faces.
        options.pop("timeout", None)
        await super()._settle_internal(**options)


def application_id() -> int:
    return Backend().application_id


def new_env(bot: discord.Client) -> simcord.Env:
    """Return a simulated Discord. Until `catch_up` its clock is fixed, so ids are the same on every run."""
    env = _PatientEnv(bot, settle_timeout=_SETTLE_TIMEOUT, check_errors=False)
    env.backend.bot_user.name = "Clatter"
    return env


def send_locales(bot: discord.Client, locale_of: Callable[[int], str]) -> None:
    """Give each interaction the locale of its user's id, where simcord always says en-US."""
    parsers = internals.event_parsers(bot)
    parse = parsers["INTERACTION_CREATE"]

    def parse_with_locale(event: dict[str, Any]) -> None:
        parse(event | {"locale": locale_of(int(event.get("member", event)["user"]["id"]))})

    parsers["INTERACTION_CREATE"] = parse_with_locale


def translate_picker(env: simcord.Env, locale_of: Callable[[int], str]) -> None:
    """List the commands with the descriptions and choices that each user's Discord would show."""
    visible = env.backend.visible_commands

    def shown(part: dict[str, Any], locale: str) -> dict[str, Any]:
        own = {key: (part.get(f"{key}_localizations") or {}).get(locale) for key in ("name", "description")}
        inner = {key: [shown(each, locale) for each in part.get(key) or ()] for key in ("options", "choices")}
        return part | {key: value for key, value in (own | inner).items() if value}

    def translated(*, user_id: int, **where: Any) -> list[dict[str, Any]]:
        return [shown(command, locale_of(user_id)) for command in visible(user_id=user_id, **where)]

    env.backend.visible_commands = translated  # type: ignore[method-assign]


def catch_up(env: simcord.Env) -> None:
    """Bring the simulated clock, which stands still by itself, to the real time.

    `advance_time` would make the browser's next action fail as an overlap. And the clock must not
    jump in the middle of a command, which has three simulated seconds to answer.
    """
    if env._operation_task is None:
        env.backend.advance_clock(max(0.0, (datetime.now(UTC) - env.now()).total_seconds()))


def refresh_posts(env: simcord.Env, known: dict[int, Post]) -> list[Post]:
    """Update `known`, which loses deleted messages, and return the new and edited ones, oldest first."""
    messages = {m.id: m for channel in env.backend.messages.values() for m in channel.values()}
    for deleted in known.keys() - messages.keys():
        del known[deleted]
    changed = []
    for message in messages.values():
        old, now = known.get(message.id), (message.content, message.components, message.attachments)
        if old and (old.content, old.components, old.attachments) == now:
            continue
        caller = (message.interaction_metadata or {}).get("user", {}).get("id")
        only_for = int(caller) if message.is_ephemeral else None
        known[message.id] = Post(ResponseMessage(env, message), *copy.deepcopy(now), only_for)
        changed.append(known[message.id])
    return sorted(changed, key=lambda post: post.id)


def tell(env: simcord.Env, channel: simcord.ChannelHandle, who: simcord.MemberActor, text: str) -> None:
    """Post a note that only `who` can see."""
    env.backend.create_message(
        channel.id,
        env.backend.bot_user.id,
        text,
        flags=discord.MessageFlags(ephemeral=True).value,
        interaction_metadata={"user": {"id": str(who.id)}},
        broadcast=False,
    )


def download(env: simcord.Env, attachment: dict[str, Any]) -> bytes:
    return env.backend.cdn.get(attachment["url"]) or b""


def emoji_images(env: simcord.Env) -> dict[str, tuple[str, bytes]]:
    """Return the uploaded emoji's pictures from simcord's log of requests, since it keeps no other copy."""
    uploads = {
        request.json["name"]: base64.b64decode(request.json["image"].partition(",")[2])
        for request in env.http_requests
        if request.method == "POST" and request.path.endswith("/emojis") and isinstance(request.json, dict)
    }
    return {
        f"{CDN_BASE}/emojis/{emoji.id}.png": (f"{emoji.name}.png", uploads[emoji.name])
        for emoji in env.backend.application_emojis.values()
    }


def follow_new_messages(preview: simcord.Preview) -> None:
    """Focus each new message, because a page scrolls only to the one that it is focused on."""
    publish = preview._publish
    followed: dict[str, tuple[int, int]] = {}

    def publish_latest(page: Any, **options: Any) -> None:
        viewer, messages = page.viewer.id, preview.env.backend.messages.get(page.channel_id, {})
        latest = next((m.id for m in reversed(messages.values()) if m.visible_to(viewer)), None)
        if latest and followed.get(page.id) != (viewer, latest):
            followed[page.id] = viewer, latest
            page.target_id, page.window_end_id = latest, None
        publish(page, **options)

    preview._publish = publish_latest  # type: ignore[method-assign]


def extend_page(preview: simcord.Preview) -> None:
    """Serve our script and styles after the page's own."""
    serve_file = preview._server._static

    async def with_addition(request: Any) -> Any:
        response = await serve_file(request)
        if name := _ADDITIONS.get(request.path):
            response.text += resources.files(__package__).joinpath(name).read_text(encoding="utf-8")
        elif request.path == "/commands.js":  # It lists each option with dots in place of its description.
            response.text = response.text.replace('-ellipsis", "…")', '-ellipsis", value.description)')
        return response

    preview._server._static = with_addition  # type: ignore[method-assign]


def divert_chat(preview: simcord.Preview, wanted: Callable[[str], bool], handler: LineHandler) -> None:
    """Send chat that is `wanted` to `handler` instead of posting it, and show any form that opens."""
    prepare = preview._prepare_action

    def prepare_diverted(page: Any, kind: str, body: Any) -> Any:
        plan = prepare(page, kind, body)

        async def diverted(action: Any, cursor: int) -> Any:
            result = await handler(page.viewer, body["content"])
            if result and result.modal:
                page.modal, page.modal_handle = result, f"m_{page.revision}"
            receipt = preview._finish_action(page, action, "settled", cursor)
            preview._publish_message_pages()
            return receipt

        return diverted if kind == "send_message" and wanted(body["content"]) else plan

    preview._prepare_action = prepare_diverted  # type: ignore[method-assign]
