"""The core's records and field types. Field names and defaults are stored and exported: never change one."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

from bot import locales
from mechanics import ap, limits
from mechanics.ap import Pool
from mechanics.messages import ENGLISH, Language
from mechanics.variants import STANDARD, Variant

_T = TypeVar("_T")
# A field without one of these two marks is shown to GMs alone.
Public = Annotated[_T, "public"]
OnSheet = Annotated[_T, "on sheet"]  # It is shown to those who may see the character's sheet.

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
NpcApRule = Literal["shown", "hidden"]
DiceRule = Literal["pictures", "text"]
LanguageCode = Annotated[str, Meta(pattern=locales.CODE)]
Stance = Literal["ask", "safest"] | Annotated[int, Meta(ge=0, le=limits.EVADE_CAP)]  # a standing Evade


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


@dataclass(frozen=True)
class TableRules(ap.Rules):
    damage: DamageRule = "ask"
    pings: PingsRule = "waiting"
    npc_ap: NpcApRule = "shown"
    dice: DiceRule = "pictures"
    variant: Variant = STANDARD
    language: LanguageCode = ENGLISH.code


Readers = Literal["table", "author", "gms"]


class Audience(Record, frozen=True):
    """The people who may read an entry. GMs always may."""

    readers: Readers = "table"
    thread_id: Id | None = None  # the private thread that it was made in

    @property
    def secret(self) -> bool:
        return self.readers != "table"

    @property
    def blind(self) -> bool:
        return self.readers == "gms"


class Table(Record, frozen=True):
    id: int = 0  # It is 0 for a place where nothing has happened yet.
    rules: TableRules = TableRules()
    turn: Count = 1
    era: Count = 0  # A session or fight last began or ended at this entry. What waited before has expired.
    revision: int = 0  # the number of changes that made no entry
    revised_after: Count = 0  # The last of those changes followed this entry.
    last_entry: Count = 0
    has_board: bool = False
    size: int = 0  # bytes in its log, not counting the last few entries

    @property
    def language(self) -> Language:
        return locales.language(self.rules.language)


class Gm(Record, frozen=True):
    id: Id
    is_role: bool = False


class Person(Record, frozen=True):
    user_id: Id
    name: Name
    active: Count | None = None


class Sighting(Record, frozen=True):
    """When a person last acted in a private thread, or with a GM's role."""

    id: int  # the id of the thread or the role
    user_id: Id
    at: int  # Unix nanoseconds


class Character(Record, frozen=True):
    number: Public[Count]
    name: Public[Name]
    owner_id: Public[Id | None] = None
    hidden: Public[bool] = False
    deleted: Public[bool] = False
    attributes: OnSheet[Attributes] = {}
    pool: Public[Pool | None] = None
    stance: Public[Stance] = "ask"
    away: Public[bool] = False

    @property
    def npc(self) -> bool:
        return self.owner_id is None

    @property
    def unseen(self) -> bool:
        """Whether the character does not exist for players."""
        return self.hidden or (self.away and self.npc)

    @property
    def absent(self) -> bool:
        """Whether nothing can be aimed at the character in public."""
        return self.deleted or self.hidden or self.away

    @property
    def ko(self) -> bool:
        return self.pool is not None and self.pool.ko

    @property
    def able(self) -> bool:
        """Whether the character can take an action that costs AP."""
        return self.pool is None or self.pool.ap > 0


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

    character: Public[Count]
    reason: Public[Reason | None] = None  # It is None if the pool was not touched.
    before: Public[Pool | None] = None
    after: Public[Pool | None] = None
    name: OnSheet[tuple[Name, Name] | None] = None
    owner_id: Public[tuple[Id | None, Id | None] | None] = None
    hidden: Public[tuple[bool, bool] | None] = None
    deleted: Public[tuple[bool, bool] | None] = None
    stance: Public[tuple[Stance, Stance] | None] = None
    attributes: OnSheet[dict[Name, tuple[Value | None, Value | None]]] = {}
    away: Public[tuple[bool, bool] | None] = None

    @property
    def ap_delta(self) -> int:
        return (self.after.ap if self.after else 0) - (self.before.ap if self.before else 0)

    @property
    def pool_only(self) -> "Change":
        return Change(self.character, self.reason, self.before, self.after)


# A change holds each of these fields of a character as one pair, so a new field needs its pair too.
PAIRED = tuple(name for name in Character.__struct_fields__ if name not in ("number", "pool", "attributes"))
