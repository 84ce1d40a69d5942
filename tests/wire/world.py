"""The people and places that interactions come from."""

import time
from dataclasses import dataclass, field
from enum import IntEnum

DISCORD_EPOCH_MS = 1_420_070_400_000
LONG_AGO = "2020-01-01T00:00:00+00:00"
ADMINISTRATOR = 1 << 3
MANAGE_CHANNELS = 1 << 4
VIEW_CHANNEL = 1 << 10
SEND_MESSAGES = 1 << 11
ATTACH_FILES = 1 << 15
MENTION_EVERYONE = 1 << 17
USE_EXTERNAL_APPS = 1 << 50
# View, send, send in threads, embed and attach.
CHAT_PERMISSIONS = 274_877_959_168
# Those, and the use of application commands and of external apps.
MEMBER_PERMISSIONS = CHAT_PERMISSIONS | 1 << 31 | USE_EXTERNAL_APPS
# Divisible by every shard count up to 16, so that the nth guild falls on shard n % count.
FIRST_GUILD_MS = 720_720 * 200_000

_last_snowflake = 0


def snowflake():
    """An id that carries the present time and is greater than all before it."""
    global _last_snowflake
    _last_snowflake = max(_last_snowflake + 1, (time.time_ns() // 1_000_000 - DISCORD_EPOCH_MS) << 22)
    return _last_snowflake


class ChannelType(IntEnum):
    TEXT = 0
    DM = 1
    VOICE = 2
    GROUP_DM = 3
    CATEGORY = 4
    PUBLIC_THREAD = 11
    PRIVATE_THREAD = 12
    FORUM = 15


@dataclass(frozen=True)
class Role:
    name: str
    mentionable: bool = False
    id: int = field(default_factory=snowflake)

    def payload(self):
        rights = {"permissions": "0", "position": 1, "mentionable": self.mentionable}
        return {"id": str(self.id), "name": self.name} | rights


@dataclass(frozen=True)
class User:
    """`dataclasses.replace(user, permissions=...)` is the same person with other rights."""

    name: str
    permissions: int = MEMBER_PERMISSIONS
    roles: tuple[Role, ...] = ()
    bot: bool = False
    id: int = field(default_factory=snowflake)
    locale: str = "en-US"

    def payload(self):
        return {
            "id": str(self.id),
            "username": self.name.lower(),
            "global_name": self.name,
            "discriminator": "0",
            "avatar": None,
            "bot": self.bot,
        }

    def member_payload(self):
        return {
            "user": self.payload(),
            "roles": [str(role.id) for role in self.roles],
            "permissions": str(self.permissions),
            "joined_at": LONG_AGO,
            "flags": 0,
        }


BOT = User("Clatter", CHAT_PERMISSIONS, bot=True, id=1 << 59)
OWNER = User("Owner", id=BOT.id + 1)


@dataclass(eq=False)
class Channel:
    world: "World" = field(repr=False)
    type: ChannelType
    name: str
    guild: "Guild | None" = None
    parent: "Channel | None" = None
    recipients: tuple[User, ...] = ()
    id: int = field(default_factory=snowflake)
    archived: bool = False
    bot_permissions: int = BOT.permissions

    def __post_init__(self):
        self.world.channels[self.id] = self
        if self.guild and self.type != ChannelType.PRIVATE_THREAD:
            self.guild.channels.append(self)
            self.guild.announce("THREAD_CREATE" if self.is_thread else "CHANNEL_CREATE", self.payload())

    @property
    def is_thread(self):
        return self.type in (ChannelType.PUBLIC_THREAD, ChannelType.PRIVATE_THREAD)

    @property
    def has_bot(self):
        """False where the app can be reached only through a user's own install."""
        return self.guild.has_bot if self.guild else self.type == ChannelType.DM

    @property
    def context(self):
        """Discord's interaction context: 0 a guild, 1 the bot's DM, 2 any other private channel."""
        return 0 if self.guild else 1 if self.has_bot else 2

    def thread(self, name="thread", *, private=False):
        """A thread, or a forum post. The bot learns of a private one only through interactions."""
        kind = ChannelType.PRIVATE_THREAD if private else ChannelType.PUBLIC_THREAD
        return Channel(self.world, kind, name, self.guild, self)

    def reopen(self):
        self.archived = False
        self.guild.announce("THREAD_UPDATE", self.payload())

    def payload(self):
        payload = {"id": str(self.id), "type": self.type, "name": self.name}
        if not self.guild:
            return payload | {"recipients": [user.payload() for user in self.recipients]}
        payload |= {"guild_id": str(self.guild.id), "parent_id": self.parent and str(self.parent.id)}
        if self.is_thread:
            metadata = {
                "archived": self.archived,
                "auto_archive_duration": 1440,
                "archive_timestamp": LONG_AGO,
            }
            counts = {"message_count": 0, "member_count": 1}
            return payload | counts | {"owner_id": str(OWNER.id), "thread_metadata": metadata}
        if self.type == ChannelType.VOICE:
            payload |= {"bitrate": 64000, "user_limit": 0}
        denied = {
            "id": str(BOT.id),
            "type": 1,
            "allow": "0",
            "deny": str(BOT.permissions & ~self.bot_permissions),
        }
        return payload | {"position": 0, "permission_overwrites": [denied]}


@dataclass(eq=False)
class Guild:
    world: "World" = field(repr=False)
    id: int
    name: str
    has_bot: bool
    channels: list[Channel] = field(default_factory=list, repr=False)
    roles: list[Role] = field(default_factory=list, repr=False)
    available: bool = True  # False holds back its GUILD_CREATE from a new session.
    commands_only: bool = False  # The app was added to it, without the bot.
    system_channel: Channel | None = None

    def category(self, name="games"):
        return Channel(self.world, ChannelType.CATEGORY, name, self)

    def text_channel(self, name="table", *, category=None):
        return Channel(self.world, ChannelType.TEXT, name, self, category)

    def voice_channel(self, name="voice", *, category=None):
        return Channel(self.world, ChannelType.VOICE, name, self, category)

    def forum(self, name="forum", *, category=None):
        return Channel(self.world, ChannelType.FORUM, name, self, category)

    def role(self, name, *, mentionable=False):
        self.roles.append(role := Role(name, mentionable))
        self.announce("GUILD_ROLE_CREATE", {"guild_id": str(self.id), "role": role.payload()})
        return role

    def add_bot(self):
        self.has_bot = True
        self.announce("GUILD_CREATE", self.payload())

    def remove_bot(self):
        self.announce("GUILD_DELETE", {"id": str(self.id)})
        self.has_bot = False

    def announce(self, event, payload):
        if self.has_bot:
            self.world.announce(self.id, event, payload)

    def payload(self):
        everyone = {"id": str(self.id), "name": "@everyone", "permissions": str(MEMBER_PERMISSIONS)}
        return {
            "id": str(self.id),
            "name": self.name,
            "owner_id": str(OWNER.id),
            "member_count": 2,
            "system_channel_id": self.system_channel and str(self.system_channel.id),
            "members": [BOT.member_payload()],
            "roles": [everyone, *(role.payload() for role in self.roles)],
            "channels": [channel.payload() for channel in self.channels if not channel.is_thread],
            "threads": [
                channel.payload() for channel in self.channels if channel.is_thread and not channel.archived
            ],
        }


class World:
    def __init__(self, announce):
        self.announce = announce
        self.guilds = []
        self.channels = {}

    def guild(self, name="Guild", *, has_bot=True):
        """A new guild. Successive ones fall on successive shards, beginning with shard 0."""
        guild = Guild(self, (FIRST_GUILD_MS + len(self.guilds)) << 22, name, has_bot)
        self.guilds.append(guild)
        guild.announce("GUILD_CREATE", guild.payload())
        return guild

    def bot_dm(self, user):
        return Channel(self, ChannelType.DM, user.name, recipients=(user,))

    def group_dm(self, *users):
        return Channel(self, ChannelType.GROUP_DM, "friends", recipients=users)
