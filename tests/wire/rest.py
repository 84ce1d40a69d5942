"""The HTTP side: each route, the kind that mishaps know it by, and what it does."""

import json
import time
from functools import partial
from typing import NamedTuple

from aiohttp import web

from tests.wire import errors
from tests.wire.errors import ApiError, InvalidBody
from tests.wire.messages import Message
from tests.wire.world import ATTACH_FILES, BOT, SEND_MESSAGES, VIEW_CHANNEL

API = "/api/v10"
APPLICATION = f"{API}/applications/{BOT.id}"
WEBHOOK = f"{API}/webhooks/{BOT.id}/{{token}}"
CHANNEL = API + r"/channels/{channel_id:\d+}"
ROUTES = []
ROUTE_KINDS = set()


class Call(NamedTuple):
    path: dict
    body: object
    uploads: list


def route(kind, method, *paths):
    def register(action):
        ROUTE_KINDS.add(kind)
        ROUTES.extend((kind, method, path, action) for path in paths)
        return action

    return register


def add_routes(app, server):
    for kind, method, path, action in ROUTES:
        app.router.add_route(method, path, partial(_serve, server, kind, action))
    app.router.add_route("*", "/{anything:.*}", partial(_serve_unknown, server))


def json_response(body, status=200, headers=None):
    # Bytes, because text would add a charset, and discord.py then leaves the body unparsed.
    return web.Response(
        body=json.dumps(body).encode(), status=status, headers=headers, content_type="application/json"
    )


async def _serve(server, kind, action, request):
    try:
        call = Call(request.match_info, *await _read_body(server, request))
    except ConnectionError:
        return web.Response(status=400)  # The bot was killed in mid-request.
    server.requests[kind] += 1
    server.arrivals.append((kind, time.monotonic()))
    return await server.mishaps.apply(kind, request, partial(_act, server, kind, action, request, call))


async def _serve_unknown(server, request):
    server.faults.append(f"no such route: {request.method} {request.path}")
    error = ApiError(*errors.NO_SUCH_ROUTE)
    return json_response(error.body, error.status)


async def _read_body(server, request):
    if request.content_type != "multipart/form-data":
        raw = await request.read()
        return (json.loads(raw) if raw else {}), []
    body, uploads = {}, []
    async for part in await request.multipart():
        data = bytes(await part.read())
        if part.name == "payload_json":
            body = json.loads(data)
        else:
            uploads.append(server.attachment(part.filename, data))
    return body, uploads


def _act(server, kind, action, request, call):
    try:
        needs_token = "token" not in call.path and kind != "download"
        if needs_token and request.headers.get("Authorization") != f"Bot {server.token}":
            raise ApiError(*errors.UNAUTHORIZED)
        result = action(server, call)
    except ApiError as error:
        if isinstance(error, InvalidBody):
            server.faults.extend(f"{kind}: {fault}" for fault in error.faults)
        if interaction := server.interactions.get(call.path.get("token")):
            interaction.note_refusal(error.code)
        return json_response(error.body, error.status)
    except Exception as error:
        # Otherwise this would pass for one of Discord's own 500s, and be quietly retried.
        server.faults.append(f"{kind}: the stand-in failed with {error!r}")
        raise
    if result is None:
        return web.Response(status=204)
    return web.Response(body=result) if isinstance(result, bytes) else json_response(result)


@route("login", "GET", f"{API}/users/@me")
def get_user(server, call):
    return BOT.payload()


@route("application", "GET", f"{API}/oauth2/applications/@me", f"{API}/applications/@me")
def get_application(server, call):
    return server.application.payload()


@route("gateway", "GET", f"{API}/gateway/bot")
def get_gateway(server, call):
    return {
        "url": server.gateway.url,
        "shards": server.application.recommended_shards,
        "session_start_limit": {
            "total": 1000,
            "remaining": 1000 - server.gateway.identifies,
            "reset_after": 86_400_000,
            "max_concurrency": 1,
        },
    }


COMMAND_PATHS = (f"{APPLICATION}/commands", APPLICATION + r"/guilds/{guild_id:\d+}/commands")


@route("fetch_commands", "GET", *COMMAND_PATHS)
def fetch_commands(server, call):
    return server.application.commands.get(_command_scope(server, call), [])


@route("sync_commands", "PUT", *COMMAND_PATHS)
def sync_commands(server, call):
    return server.application.overwrite_commands(_command_scope(server, call), call.body)


@route("list_emojis", "GET", f"{APPLICATION}/emojis")
def list_emojis(server, call):
    return {"items": server.application.emojis}


@route("create_emoji", "POST", f"{APPLICATION}/emojis")
def create_emoji(server, call):
    return server.application.create_emoji(call.body["name"], call.body["image"])


@route("callback", "POST", API + "/interactions/{interaction_id}/{token}/callback")
def callback(server, call):
    interaction = server.interactions.get(call.path["token"])
    if interaction is None or str(interaction.id) != call.path["interaction_id"]:
        raise ApiError(*errors.UNKNOWN_INTERACTION)
    return interaction.respond(call.body, call.uploads)


@route("follow_up", "POST", WEBHOOK)
def follow_up(server, call):
    return _interaction(server, call).follow_up(call.body, call.uploads).payload()


@route("fetch_reply", "GET", WEBHOOK + "/messages/{message_id}")
def fetch_reply(server, call):
    return _interaction(server, call).find_message(call.path["message_id"]).payload()


@route("edit_reply", "PATCH", WEBHOOK + "/messages/{message_id}")
def edit_reply(server, call):
    return _interaction(server, call).edit(call.path["message_id"], call.body, call.uploads).payload()


@route("delete_reply", "DELETE", WEBHOOK + "/messages/{message_id}")
def delete_reply(server, call):
    _interaction(server, call).find_message(call.path["message_id"]).delete()


@route("open_dm", "POST", f"{API}/users/@me/channels")
def open_dm(server, call):
    recipient = int(call.body["recipient_id"])
    user = next(seen.user for seen in server.interactions if seen.user.id == recipient)
    return server.world.bot_dm(user).payload()


@route("fetch_channel", "GET", CHANNEL)
def fetch_channel(server, call):
    return _channel(server, call).payload()


@route("fetch_guild", "GET", API + r"/guilds/{guild_id:\d+}")
def fetch_guild(server, call):
    whole = next(guild for guild in server.world.guilds if guild.id == _command_scope(server, call)).payload()
    return {key: whole[key] for key in ("id", "name", "owner_id", "roles")}


@route("fetch_member", "GET", API + rf"/guilds/{{guild_id:\d+}}/members/{BOT.id}")
def fetch_member(server, call):
    return BOT.member_payload()


@route("send_message", "POST", CHANNEL + "/messages")
def send_message(server, call):
    nonce = call.body.get("enforce_nonce") and call.body["nonce"]
    if nonce and (earlier := server.messages_by_nonce.get(nonce)):
        return earlier.payload()
    message = Message(_channel(server, call), check=server.check)
    needed = SEND_MESSAGES | (ATTACH_FILES if call.uploads else 0)
    if needed & ~message.channel.bot_permissions:
        raise ApiError(*errors.MISSING_PERMISSIONS)
    message.write(call.body, call.uploads)
    server.messages.add(message.id, message)
    server.messages_by_nonce.add(nonce, message)
    return message.payload()


@route("fetch_message", "GET", CHANNEL + r"/messages/{message_id:\d+}")
def fetch_message(server, call):
    return _channel_message(server, call).payload()


@route("edit_message", "PATCH", CHANNEL + r"/messages/{message_id:\d+}")
def edit_message(server, call):
    message = _channel_message(server, call)
    if message.channel.archived:
        raise ApiError(*errors.ARCHIVED_THREAD)
    if call.uploads and not message.channel.bot_permissions & ATTACH_FILES:
        raise ApiError(*errors.MISSING_PERMISSIONS)
    message.write(call.body, call.uploads)
    return message.payload()


@route("delete_message", "DELETE", CHANNEL + r"/messages/{message_id:\d+}")
def delete_message(server, call):
    _channel_message(server, call).delete()


@route("download", "GET", r"/attachments/{attachment_id:\d+}/{name}")
def download(server, call):
    attachment = server.attachments.get(int(call.path["attachment_id"]))
    if attachment is None:
        raise ApiError(*errors.NO_SUCH_ROUTE)
    return attachment.data


def _command_scope(server, call):
    if "guild_id" not in call.path:
        return None
    guild_id = int(call.path["guild_id"])
    if not any(guild.id == guild_id and guild.has_bot for guild in server.world.guilds):
        raise ApiError(*errors.MISSING_ACCESS)
    return guild_id


def _interaction(server, call):
    interaction = server.interactions.get(call.path["token"])
    if interaction is None:
        raise ApiError(*errors.UNKNOWN_WEBHOOK)
    return interaction


def _channel(server, call):
    channel = server.world.channels.get(int(call.path["channel_id"]))
    if channel is None:
        raise ApiError(*errors.UNKNOWN_CHANNEL)
    if not (channel.has_bot and channel.bot_permissions & VIEW_CHANNEL):
        raise ApiError(*errors.MISSING_ACCESS)
    return channel


def _channel_message(server, call):
    channel = _channel(server, call)
    message = server.messages.get(int(call.path["message_id"]))
    if message is None or message.channel is not channel or message.ephemeral:
        raise ApiError(*errors.UNKNOWN_MESSAGE)
    return message
