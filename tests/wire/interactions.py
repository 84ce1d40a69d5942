"""One interaction: the event that announces it, Discord's rules for answering, and what the bot did."""

import asyncio
import json
import secrets
import time

from tests.discord_limits import EPHEMERAL, MIB, autocomplete_faults, modal_faults
from tests.wire import errors
from tests.wire.errors import ApiError, InvalidBody, refuse_if_any
from tests.wire.messages import Message
from tests.wire.world import BOT, snowflake

COMMAND, PRESS, AUTOCOMPLETE, SUBMIT = 2, 3, 4, 5
REPLY, THINK, DEFER_UPDATE, UPDATE, SUGGEST, MODAL = 4, 5, 6, 7, 8, 9
ALLOWED_CALLBACKS = {
    COMMAND: {REPLY, THINK, MODAL},
    PRESS: {REPLY, THINK, DEFER_UPDATE, UPDATE, MODAL},
    AUTOCOMPLETE: {SUGGEST},
    SUBMIT: {REPLY, THINK, DEFER_UPDATE, UPDATE},
}
USER_INSTALL_FOLLOW_UPS = 5
PATIENCE = 10.0


class Interaction:
    """Built ahead of time, and given its id when it is sent. Times are `time.perf_counter()` readings."""

    def __init__(self, server, kind, user, channel, data, pressed=None):
        self.kind = kind
        self.user = user
        self.channel = channel
        self.token = secrets.token_hex(16)
        self.id = self.sent_at = self.acknowledged_at = self.answered_at = None
        self.callback_type = None
        self.original = None
        self.messages = []  # Those it created or edited, in that order, deleted ones included.
        self.refusals = []  # The error codes that the bot was given.
        self._server = server
        self._name = data.get("name") or data["custom_id"]
        self.pressed = pressed and pressed.live
        self._installs = (pressed and pressed.installs) or _installs(user, channel)
        self._follow_ups = 0
        self._answer = None
        self._changed = asyncio.Event()
        self._json_after_id = json.dumps(self._event(data, pressed)).removeprefix("{")

    def __repr__(self):
        return f"<Interaction {self._name!r} callback={self.callback_type} refusals={self.refusals}>"

    @property
    def form(self):
        if self.callback_type != MODAL:
            raise ValueError(f"{self!r} did not open a form, but got {self._answer!r}")
        return self._answer

    def altered(self, change):
        """Let `change` edit the event, into what an old client or a sparing Discord might send."""
        change(event := json.loads("{" + self._json_after_id))
        self._json_after_id = json.dumps(event).removeprefix("{")
        return self

    def send(self):
        """Deliver the event. Sending again delivers the same event twice."""
        self._server.send(self)
        return self

    async def acknowledged(self, timeout=PATIENCE):
        """Wait for the first response, and return the seconds it took."""
        await self._until(lambda: self.acknowledged_at, "acknowledgement", timeout)
        return self.acknowledged_at - self.sent_at

    async def answer(self, timeout=PATIENCE):
        """Wait past any defer, and return the message, the autocomplete choices or the modal."""
        await self._until(lambda: self.answered_at, "answer", timeout)
        return self._answer

    async def wait_for_messages(self, count, timeout=PATIENCE):
        """Wait until `count` messages are showing, not counting a placeholder, and return them."""

        def showing():
            return [message for message in self.messages if not (message.unfinished or message.deleted)]

        await self._until(lambda: len(showing()) >= count, f"{count} messages", timeout)
        return showing()

    async def refused(self, timeout=PATIENCE):
        """Wait until one of the bot's requests has been refused, and return the first error code."""
        await self._until(lambda: self.refusals, "refusal", timeout)
        return self.refusals[0]

    # The rest is called by the server.

    def stamp(self, now):
        """Start the clock, once, and return the event as the gateway takes it."""
        if self.id is None:
            self.id, self.sent_at = snowflake(), now
        guild_id = self.channel.guild.id if self.channel.guild else 0
        return guild_id, "INTERACTION_CREATE", f'{{"id":"{self.id}",{self._json_after_id}'

    def respond(self, body, uploads):
        now = time.perf_counter()
        if self.callback_type:
            raise ApiError(*errors.ALREADY_ACKNOWLEDGED)
        if now - self.sent_at > self._server.deadline:
            raise ApiError(*errors.UNKNOWN_INTERACTION)
        kind, data = body.get("type"), body.get("data") or {}
        if kind not in ALLOWED_CALLBACKS[self.kind] or (kind in (DEFER_UPDATE, UPDATE) and not self.pressed):
            raise InvalidBody([f"callback type {kind} cannot answer an interaction of type {self.kind}"])

        if kind == REPLY:
            self.original = self._write(self._new_message(data), data, uploads)
        elif kind == THINK:
            self.original = self._new_message(data)
            self.original.posted = True
            self._remember(self.original)
        elif kind == UPDATE:
            self.original = self._write(self.pressed, data, uploads)
        elif kind == DEFER_UPDATE:
            self.original = self.pressed
        else:
            answer = data.get("choices", []) if kind == SUGGEST else data
            if self._server.check:
                refuse_if_any(autocomplete_faults(answer) if kind == SUGGEST else modal_faults(answer))
            self._answered(answer, now)
        self.callback_type, self.acknowledged_at = kind, now
        self._changed.set()
        return self._callback_result()

    def follow_up(self, body, uploads):
        self._require_open_webhook()
        if self.callback_type == THINK and self.original.loading and not self.original.deleted:
            return self._write(self.original, body, uploads)
        if not self.channel.has_bot and self._follow_ups >= USER_INSTALL_FOLLOW_UPS:
            raise ApiError(*errors.TOO_MANY_FOLLOW_UPS)
        message = self._write(self._new_message(body), body, uploads)
        self._follow_ups += 1
        return message

    def edit(self, message_id, body, uploads):
        return self._write(self.find_message(message_id), body, uploads)

    def find_message(self, message_id):
        self._require_open_webhook()
        if message_id == "@original" and self.original:
            return self.original
        for message in self.messages:
            if str(message.id) == message_id:
                return message
        raise ApiError(*errors.UNKNOWN_MESSAGE)

    def note_refusal(self, code):
        self.refusals.append(code)
        self._changed.set()

    async def _until(self, condition, what, timeout):
        if self.id is None:
            raise RuntimeError(f"{self!r} has not been sent")
        try:
            async with asyncio.timeout(timeout):
                while not condition():
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            raise TimeoutError(f"{self!r}: waited {timeout} s for {what}") from None

    def _require_open_webhook(self):
        if not self.callback_type:
            raise ApiError(*errors.UNKNOWN_WEBHOOK)
        if time.perf_counter() - self.sent_at > self._server.token_lifetime:
            raise ApiError(*errors.EXPIRED_TOKEN)

    def _new_message(self, body):
        metadata = {
            "id": str(self.id),
            "type": self.kind,
            "user": self.user.payload(),
            "authorizing_integration_owners": self._installs,
        }
        only_for = self.user if (body.get("flags") or 0) & EPHEMERAL else None
        message = Message(
            self.channel, check=self._server.check, only_for=only_for, interaction_metadata=metadata
        )
        message.in_reply_to = self.pressed
        return message

    def _write(self, message, body, uploads):
        now = time.perf_counter()
        message.write(body, uploads)
        self._remember(message)
        self._answered(message, now)
        return message

    def _remember(self, message):
        if message not in self.messages:
            self.messages.append(message)
            self._server.messages.add(message.id, message)

    def _answered(self, answer, now):
        if self.answered_at is None:
            self._answer, self.answered_at = answer, now
        self._changed.set()

    def _callback_result(self):
        summary, resource = {"id": str(self.id), "type": self.kind}, {"type": self.callback_type}
        if self.callback_type in (REPLY, THINK, UPDATE):
            summary["response_message_id"] = str(self.original.id)
            summary["response_message_loading"] = self.original.loading
            summary["response_message_ephemeral"] = self.original.ephemeral
            resource["message"] = self.original.payload()
        return {"interaction": summary, "resource": resource}

    def _event(self, data, pressed):
        event = {
            "application_id": str(BOT.id),
            "type": self.kind,
            "token": self.token,
            "version": 1,
            "data": data,
            "channel_id": str(self.channel.id),
            "channel": self.channel.payload(),
            "context": self.channel.context,
            "authorizing_integration_owners": self._installs,
            "app_permissions": str(self.channel.bot_permissions),
            "attachment_size_limit": 10 * MIB,
            "locale": self.user.locale,
            "entitlements": [],
        }
        if guild := self.channel.guild:
            event["guild_id"] = str(guild.id)
            event["guild"] = {"id": str(guild.id), "locale": "en-US", "features": []}
            event["member"] = self.user.member_payload()
        else:
            event["user"] = self.user.payload()
        if pressed:
            event["message"] = pressed.payload()
        return event


def _installs(user, channel):
    if not (channel.has_bot or (channel.guild and channel.guild.commands_only)):
        return {"1": str(user.id)}
    return {"0": str(channel.guild.id) if channel.guild else "0"}
