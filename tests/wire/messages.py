"""The messages that the bot has sent, and the files that go with them."""

import copy
import mimetypes
import re
from dataclasses import dataclass, field
from urllib.parse import quote

from tests.discord_limits import BUTTON, COMPONENTS_V2, EPHEMERAL, TEXT, message_faults, walk_components
from tests.wire.errors import UNKNOWN_MESSAGE, ApiError, refuse_if_any
from tests.wire.world import BOT, LONG_AGO, MENTION_EVERYONE, snowflake

LOADING = 1 << 7
MENU = 3


@dataclass(eq=False)
class Attachment:
    server_url: str
    name: str
    data: bytes = field(repr=False)
    id: int = field(default_factory=snowflake)

    def payload(self):
        url = f"{self.server_url}/attachments/{self.id}/{quote(self.name, safe='')}"
        return {
            "id": str(self.id),
            "filename": self.name,
            "size": len(self.data),
            "content_type": mimetypes.guess_type(self.name)[0],
            "url": url,
            "proxy_url": url,
        }


class Message:
    """A message as it stands now: the bot's edits change it in place."""

    def __init__(self, channel, *, check, only_for=None, interaction_metadata=None):
        self.id = snowflake()
        self.channel = channel
        self.only_for = only_for
        self.body = {"content": "", "embeds": [], "components": [], "flags": LOADING}
        self.attachments = []
        self.deleted = False
        self.posted = False  # From then on, every write is an edit.
        self.notified = set()  # The ids of the people and roles that it pinged.
        self.notification = None  # What their phones showed, which is nothing of a card's text.
        self.in_reply_to = None  # The message on which the press that it answers was made.
        self.edits = []  # The body of each.
        self._snapshot_of = None
        self._check = check
        self._interaction_metadata = interaction_metadata

    def __repr__(self):
        return f"<Message {self.text!r} buttons={self.buttons} ephemeral={self.ephemeral}>"

    @property
    def live(self):
        return self._snapshot_of or self

    @property
    def ephemeral(self):
        return self.only_for is not None

    @property
    def loading(self):
        """Whether this is still the "thinking" placeholder of a defer."""
        return bool(self.body["flags"] & LOADING)

    @property
    def unfinished(self):
        """Whether this is a placeholder, or a ping that has yet to become its card."""
        return self.loading or bool(self.notified and self.body["content"])

    @property
    def text(self):
        displays = [component["content"] for component in self._components(TEXT)]
        return "\n".join(filter(None, [self.body["content"], *displays]))

    @property
    def buttons(self):
        return [button.get("label") for button in self._components(BUTTON)]

    @property
    def menus(self):
        """By their prompts."""
        return {menu["placeholder"]: menu for menu in self._components(MENU)}

    @property
    def installs(self):
        """Whose install of the app posted it, which is also whose a press on it counts as."""
        return (self._interaction_metadata or {}).get("authorizing_integration_owners")

    @property
    def files(self):
        return {attachment.name: attachment.data for attachment in self.attachments}

    def snapshot(self):
        """A copy that later edits pass by, like the message on a screen that has not caught up."""
        snapshot = copy.copy(self)
        snapshot._snapshot_of = self.live
        return snapshot

    def custom_id(self, label):
        for button in self._components(BUTTON):
            if button.get("label") == label and "custom_id" in button and not button.get("disabled"):
                return button["custom_id"]
        raise ValueError(f"no button {label!r} can be pressed on {self!r}")

    def write(self, changes, uploads):
        """Apply a send or an edit, wholly or not at all. What `changes` leaves out is kept."""
        self._require_present()
        body = {key: changes.get(key, old) or type(old)() for key, old in self.body.items()}
        body["flags"] = (body["flags"] | self.body["flags"] & COMPONENTS_V2) & ~(LOADING | EPHEMERAL)
        kept, listed = self.attachments, changes.get("attachments")
        if listed is not None:
            listed_ids = {int(attachment["id"]) for attachment in listed}
            kept = [attachment for attachment in kept if attachment.id in listed_ids]
        if self._check:
            new = [attachment for attachment in listed or () if int(attachment["id"]) < len(uploads)]
            whole = changes | body | {"attachments": [attachment.payload() for attachment in kept] + new}
            refuse_if_any(message_faults(whole, [(upload.name, len(upload.data)) for upload in uploads]))
        self.body, self.attachments = body, [*kept, *uploads]
        if self._check and self.posted:
            self.edits.append(changes)
        elif self._check:
            self.notified = _notified(self.text, changes.get("allowed_mentions")) - self._silent_roles()
            self.notification = body["content"]
        self.posted = True

    def delete(self):
        self._require_present()
        self.deleted = True

    def payload(self):
        self._require_present()
        payload = self.body | {
            "id": str(self.id),
            "type": 0,
            "channel_id": str(self.channel.id),
            "author": BOT.payload(),
            "flags": self.body["flags"] | (EPHEMERAL if self.ephemeral else 0),
            "attachments": [attachment.payload() for attachment in self.attachments],
            "timestamp": LONG_AGO,
            "edited_timestamp": None,
            "mentions": [],
            "mention_roles": [],
        }
        if self._interaction_metadata:
            payload |= {"interaction_metadata": self._interaction_metadata, "webhook_id": str(BOT.id)}
        return payload

    def _silent_roles(self):
        guild, may_ping_any = self.channel.guild, self.channel.bot_permissions & MENTION_EVERYONE
        return (
            {role.id for role in guild.roles if not role.mentionable} if guild and not may_ping_any else set()
        )

    def _components(self, kind):
        return [part for part in walk_components(self.body["components"]) if part["type"] == kind]

    def _require_present(self):
        if self.deleted:
            raise ApiError(*UNKNOWN_MESSAGE)


def _notified(text, allowed):
    found = set()
    for kind, mark in (("users", ""), ("roles", "&")):
        ids = {int(id) for id in re.findall(rf"<@{mark}(\d+)>", text)}
        unlimited = allowed is None or kind in allowed.get("parse", ())
        found |= ids if unlimited else ids & {int(id) for id in allowed.get(kind, ())}
    return found
