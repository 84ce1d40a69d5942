"""A table and what stands on it. The log's entries are in `bot.model.entry`."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct, json

from mechanics import ap, limits
from mechanics.ap import Pool

Id = Annotated[int, Meta(ge=1, le=2**63 - 1)]
Count = Annotated[int, Meta(ge=0, le=2**31)]
Time = Annotated[int, Meta(ge=0, le=2**35)]  # Unix seconds
Name = Annotated[str, Meta(min_length=1, max_length=limits.NAME)]
Words = Annotated[str, Meta(max_length=limits.NAME)]
Label = Annotated[str, Meta(max_length=limits.EXPRESSION)]
Value = Annotated[int, Meta(ge=-limits.ATTRIBUTE, le=limits.ATTRIBUTE)]
Amount = Annotated[int, Meta(ge=0, le=limits.AP)]
Attributes = Annotated[dict[Name, Value], Meta(max_length=limits.ATTRIBUTES)]

DamageRule = Literal["ask", "npcs", "auto", "off"]
PingsRule = Literal["waiting", "turns", "off"]
Effect = Literal["damage", "heal", "none"]
Stance = Literal["ask", "safest"] | Annotated[int, Meta(ge=0, le=limits.EVADE_CAP)]  # a standing Evade


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


R = TypeVar("R", bound=Record)


def checked(record: R) -> R:
    """The record as it would be read back. Raises if it could not be, so that it is never stored."""
    return json.decode(json.encode(record), type=type(record))


@dataclass(frozen=True)
class Rules(ap.Rules):
    damage: DamageRule = "ask"
    pings: PingsRule = "waiting"


class Table(Record, frozen=True):
    id: int = 0  # 0 for a place where nothing has happened yet
    rules: Rules = Rules()
    turn: Count = 1
    era: Count = 0  # the entry at which a session last started or ended; what waited before it has expired
    revision: int = 0  # counts the changes that made no entry
    revised_after: Count = 0  # the entry that the last of those followed
    last_entry: Count = 0
    has_board: bool = False
    size: int = 0  # of its log in bytes, but for the last few entries


class Gm(Record, frozen=True):
    id: Id
    is_role: bool = False


class Person(Record, frozen=True):
    user_id: Id
    name: Name
    active: Count | None = None


class Character(Record, frozen=True):
    number: Count
    name: Name
    owner_id: Id | None = None
    hidden: bool = False
    deleted: bool = False
    attributes: Attributes = {}
    pool: Pool | None = None
    stance: Stance = "ask"

    @property
    def npc(self) -> bool:
        return self.owner_id is None

    @property
    def ko(self) -> bool:
        return self.pool is not None and self.pool.ko

    @property
    def able(self) -> bool:
        """Whether they can take an action that costs AP."""
        return self.pool is None or self.pool.ap > 0


class Clock(Record, frozen=True):
    number: Count  # that of the entry that added it
    name: Name
    size: Annotated[int, Meta(ge=1, le=limits.CLOCK_SIZE)]
    value: Annotated[int, Meta(ge=0, le=limits.CLOCK_SIZE)] = 0
    hidden: bool = False
    on_cost: bool = False
    removed: bool = False

    def moved(self, value: int, by: int) -> int:
        return max(0, min(value + by, self.size))


class Session(Record, frozen=True):
    number: Count
    name: Name
    started_at: Time
    first_entry: Count
    last_entry: Count | None = None


class Reason(StrEnum):
    COST = "cost"
    EVADE = "evade"
    DAMAGE = "damage"
    HEAL = "heal"
    SPEND = "spend"
    GAIN = "gain"
    SET = "set"
    REFILL = "refill"
    UNDO = "undo"


class Change(Record, frozen=True):
    """What one entry did to one character. Each pair is (old, new)."""

    character: Count
    reason: Reason | None = None  # None where the pool was not touched
    before: Pool | None = None
    after: Pool | None = None
    name: tuple[Name, Name] | None = None
    owner_id: tuple[Id | None, Id | None] | None = None
    hidden: tuple[bool, bool] | None = None
    deleted: tuple[bool, bool] | None = None
    stance: tuple[Stance, Stance] | None = None
    attributes: dict[Name, tuple[Value | None, Value | None]] = {}

    @property
    def ap_delta(self) -> int:
        return (self.after.ap if self.after else 0) - (self.before.ap if self.before else 0)

    @property
    def pool_only(self) -> "Change":
        return Change(self.character, self.reason, self.before, self.after)


# The fields of a character that a change holds as one pair.
PAIRED = tuple(field for field in Change.__struct_fields__[4:] if field != "attributes")


class SavedRoll(Record, frozen=True):
    user_id: Id
    name: Name
    roll: Label


class Posted(Record, frozen=True):
    """A message that shows an entry, or the board."""

    channel_id: int
    message_id: int
    guild_id: int | None = None
    editable: bool = True  # by the bot, at any time
    public: bool = True  # everyone who may read its entry can open it

    @property
    def link(self) -> str | None:
        path = f"{self.guild_id or '@me'}/{self.channel_id}/{self.message_id}"
        return f"https://discord.com/channels/{path}" if self.public else None


NO_TARGET = -1  # picked on purpose


class Choices(Record, frozen=True):
    """What is picked in somebody's panel. 0 is for what has not been picked."""

    character: Count = 0
    group: bool = False  # the character's whole group
    attribute: int = 0  # a key, so that no text of theirs is kept here or put in a button's id
    target: Annotated[int, Meta(ge=NO_TARGET)] = 0
    effect: Effect = "damage"
