"""The one place that decides who may see what."""

from collections.abc import Iterator
from functools import cache
from typing import Any, Self, TypeVar, get_args

from msgspec import NODEFAULT, structs

from bot.core import tables
from bot.core.records import Audience, Character, Record
from bot.core.transaction import Transaction
from mechanics.ap import Pool, VaguePool
from mechanics.messages import _

R = TypeVar("R", bound=Record)


class Viewer:
    """The caller as a reader, or with `public`, everyone in the caller's channel."""

    def __init__(self, tx: Transaction, public: bool = False) -> None:
        self.tx = tx
        self.is_gm = not public and tx.is_gm
        self._user_id = None if public else tx.caller.user_id
        self._thread_id = tx.caller.place.thread_id
        self._last_seen: dict[int, tuple[int, str]] = {}
        self._sees_hidden_npcs = self.is_gm

    @classmethod
    def of_card(cls, tx: Transaction, audience: Audience, author: int | None, character: int | None) -> Self:
        """Return the reader of an entry's own card. That is the author of a secret, or else the channel."""
        viewer = cls(tx, public=True)
        viewer._thread_id = audience.thread_id
        if audience.readers == "author":
            viewer._user_id = author
        by_gm = tx.is_gm or (character is not None and tx.character(character).npc)
        viewer._sees_hidden_npcs = bool(audience.thread_id) or (audience.readers == "author" and by_gm)
        return viewer

    def sees(self, who: Character) -> bool:
        """Return whether this reader may know that the character exists."""
        return not who.unseen or self._sees_hidden_npcs

    def sees_sheet(self, who: Character) -> bool:
        return self.is_gm or not who.npc

    def sees_ap(self, who: Character) -> bool:
        """Return whether this reader may know the numbers of the character's pool."""
        return self.is_gm or not who.npc or self.tx.table.rules.npc_ap == "shown"

    def hides(self, character: int, entry: int) -> bool:
        """Return whether an entry may not name a character. What was public before an NPC hid stays so."""
        return not self.sees(self.tx.character(character)) and entry >= self._hiding(character)[0]

    def character(self, number: int) -> Character:
        """Return the character as this reader may see it. An unseen NPC keeps only its last public name."""
        who = self.tx.character(number)
        return self.fields_of(who, number) if self.sees(who) else Character(number, self._hiding(number)[1])

    def fields_of(self, record: R, character: int | None = None) -> R:
        """Return a record with only its visible fields. `character` is the one that the record is about."""
        if self.is_gm:
            return record
        who = None if character is None else self.tx.character(character)
        visible: R = _visible(record, who is None or self.sees_sheet(who))
        return _with_vague_pools(visible) if who and not self.sees_ap(who) else visible

    def admits(self, audience: Audience, author_id: int | None) -> bool:
        """Return whether this reader is in an entry's audience."""
        if self.is_gm or (self._user_id and author_id == self._user_id and not audience.blind):
            return True
        return not audience.secret and self.is_in_thread_of(audience)

    def is_in_thread_of(self, audience: Audience) -> bool:
        """Return False if the reader is outside an entry's private thread, which may be shut even to a GM."""
        return audience.thread_id in (None, self._thread_id)

    def _hiding(self, number: int) -> tuple[int, str]:
        """Return the entry since which an NPC has been hidden or away, and their name until then."""
        if number not in self._last_seen:
            since, who = 0, self.tx.character(number)
            for entry, change in tables.changes_to(self.tx, number):
                pairs = {field: getattr(change, field) for field in ("name", "hidden", "away", "owner_id")}
                who = structs.replace(who, **{field: pair[0] for field, pair in pairs.items() if pair})
                if not who.unseen:
                    since = entry
                    break
            language = self.tx.language if self._user_id else self.tx.table.language
            self._last_seen[number] = since, who.name if since else language.render(_("Someone"))
        return self._last_seen[number]


@cache
def secret_fields(record: type[Record], with_sheet: bool) -> tuple[dict[str, Any], list[str]]:
    """Return what stands in for each secret field, and the visible fields whose own records have secrets."""
    marks = {"public", "on sheet"} if with_sheet else {"public"}
    blanks, holders = {}, []
    for field in structs.fields(record):
        if marks.intersection(getattr(field.type, "__metadata__", ())):
            inner = [
                secret_fields(part, with_sheet) for part in classes_in(field.type) if issubclass(part, Record)
            ]
            if any(map(any, inner)):
                holders.append(field.name)
        elif field.required:
            name = f"{record.__name__}.{field.name}"
            raise TypeError(f"{name} must be Public, or have a default to hide behind")
        else:
            factory = field.default_factory
            blanks[field.name] = field.default if factory is NODEFAULT else factory()
    return blanks, holders


def classes_in(annotation: Any) -> Iterator[type]:
    """Yield each class that a type names, such as `str` and `int` for `dict[str, int]`."""
    if isinstance(annotation, type):
        yield annotation
    for part in get_args(annotation):
        yield from classes_in(part)


def _with_vague_pools(record: R) -> R:
    values = structs.asdict(record).items()
    return structs.replace(record, **{name: VaguePool.of(v) for name, v in values if isinstance(v, Pool)})


def _visible(value: Any, with_sheet: bool) -> Any:
    if isinstance(value, Record):
        changed, holders = secret_fields(type(value), with_sheet)
        if holders:
            changed = changed | {name: _visible(getattr(value, name), with_sheet) for name in holders}
        return structs.replace(value, **changed) if changed else value
    if isinstance(value, list | tuple):
        return type(value)(_visible(each, with_sheet) for each in value)
    if isinstance(value, dict):
        return {key: _visible(each, with_sheet) for key, each in value.items()}
    return value
