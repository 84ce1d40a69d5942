"""The table export: a versioned JSON file, which is checked as if a stranger had sent it."""

import dataclasses
import gzip
import hashlib
import io
import json
import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from operator import attrgetter
from types import GenericAlias
from typing import Any

import msgspec
from msgspec import Raw, convert
from msgspec.structs import asdict

from bot import text
from bot.core import features, log, tables
from bot.core.entry import Entry
from bot.core.events import Undo
from bot.core.features import Archive
from bot.core.records import Change, Count, TableRules
from bot.features.sessions import rules as sessions
from bot.worker.declaring import FILES, job
from mechanics import limits, names
from mechanics.ap import Pool
from mechanics.errors import Refusal
from mechanics.messages import Text, _

FORMAT = "clatter-table"
VERSION = 3

_PARCEL = 100  # One transaction of an import stores about this many entries and changes.
_MOST_GMS = 1000  # This is more than a table can name, because an import adds the GMs that were there.
_NOT_AN_EXPORT = _(
    "That is not a table export. Use the JSON file from /table export; rosters go to /char import."
)
# Format 1 gave every entry an `amount`. This names the field that it becomes in each kind of event.
_AMOUNT_IS = {"refresh": "turn", "session_start": "session", "session_end": "session"}
_AMOUNT_IS |= dict.fromkeys(("damage", "spend", "gain"), "amount")
_SAME_IN_FORMAT_1 = ("number", "at", "user_id", "character", "undone_by", "changes")


class _Envelope(msgspec.Struct):
    format: Any
    version: Any
    sha256: Any = None
    table: Raw = Raw(b"{}")  # It stays unparsed until its version is known.


def write(head: Archive, entries: Iterable[Entry]) -> bytes:
    """Return the file. Entries are encoded one by one, as a long log takes far more memory as objects."""
    encoded = (Raw(msgspec.json.encode(entry)) for entry in entries)
    parts = {"rules": head.rules, "turn": head.turn, "era": head.era, **head.records, "entries": [*encoded]}
    table = Raw(msgspec.json.encode(parts))
    return msgspec.json.encode(_Envelope(FORMAT, VERSION, _digest(table), table))


def read(content: bytes) -> tuple[Archive, list[bytes]]:
    """Return the table without its log, and the log in parcels that are cheap to hand to another process."""
    envelope = _opened(_unpacked(content))
    if type(envelope.version) is int and envelope.version > VERSION:
        raise Refusal(
            _(
                "That file is from a newer Clatter: I read formats up to {version}. Upgrade this one first.",
                version=VERSION,
            )
        )
    try:
        if envelope.version not in range(1, VERSION + 1) or envelope.sha256 != _digest(envelope.table):
            raise Refusal(_("It has been edited, for its checksum does not match."))
        old = envelope.version == 1
        archive = _read_format_1(envelope.table) if old else _decoded(envelope.table)
        check(archive)
    except (ValueError, msgspec.DecodeError, RecursionError) as fault:
        cause = (
            fault.message if isinstance(fault, Refusal) else f"{names.tidy(str(fault)[:300]).rstrip('.')}."
        )
        raise _damaged(text.sentences(_("That file is not a sound export."), cause)) from None
    return dataclasses.replace(archive, entries=[]), _parcels(archive.entries)


@job(FILES, deadline=120)
def read_table() -> Callable[[bytes], tuple[Archive, list[bytes]]]:
    return read


@cache
def table_type() -> Any:
    """Return the type of the file's table. A store that is newer than the file is empty."""
    stores: list[Any] = [(store.name, GenericAlias(list, store.record), []) for store in features.exported()]
    fields = [("rules", TableRules), ("turn", Count), ("entries", GenericAlias(list, log.entry_type()))]
    return msgspec.defstruct("Exported", [*fields, ("era", Count, 0), *stores], forbid_unknown_fields=True)


def check(archive: Archive) -> None:
    """Refuse a table whose parts disagree. Single values are already bounded by their records' types."""
    _check_cast(archive)
    _require_tidy(archive.records)
    for store in features.exported():
        keys = map(attrgetter(*store.key), archive[store])
        _require_unique(keys, _("One record of its {store} is there twice.", store=store.name))
    pools: dict[int, Pool | None] = dict.fromkeys(who.number for who in archive[tables.CHARACTERS])
    for number, entry in enumerate(archive.entries, 1):
        _require(entry.number == number, _("Entry #{number} is missing or out of order.", number=number))
        _check_entry(entry, archive, pools)
        for change in entry.changes:
            _check_change(entry, change, pools)
    for who in archive[tables.CHARACTERS]:
        _require(
            who.pool == pools[who.number], _("The AP of {name} are not the sum of the log.", name=who.name)
        )
    for feature in features.INSTALLED:
        for fault in feature.faults(archive):
            raise Refusal(fault)
    _require(archive.era <= len(archive.entries), _("Its last fight ends after its log does."))


def _decoded(table: bytes | Raw) -> Archive:
    parts = asdict(msgspec.json.decode(table, type=table_type()))
    rules, turn, entries, era = map(parts.pop, ("rules", "turn", "entries", "era"))
    archive = Archive(rules, turn, parts, entries, era)
    return dataclasses.replace(archive, era=sessions.era(archive))


def _digest(table: Raw) -> str:
    """Return a checksum of the content, which an editor's indentation, key order or line ends do not change.

    The log goes one entry at a time: as plain dicts, a long one would not fit in the worker's memory.
    """

    def canonical(part: Raw) -> bytes:
        return json.dumps(msgspec.json.decode(part), sort_keys=True, separators=(",", ":")).encode()

    digest = hashlib.sha256(b"{")
    for place, (key, part) in enumerate(sorted(msgspec.json.decode(table, type=dict[str, Raw]).items())):
        digest.update(b"," * bool(place) + json.dumps(key).encode() + b":")
        if key == "entries":
            digest.update(b"[%s]" % b",".join(map(canonical, msgspec.json.decode(part, type=list[Raw]))))
        else:
            digest.update(canonical(part))
    digest.update(b"}")
    return digest.hexdigest()


def _unpacked(content: bytes) -> bytes:
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.UNPACKED_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise _damaged(_("That compressed file is cut short or damaged.")) from None
    if len(content) > limits.UNPACKED_BYTES:
        limit = limits.UNPACKED_BYTES >> 20
        raise Refusal(_("That file unpacks to more than the limit of {limit} MiB.", limit=limit))
    return content


def _opened(content: bytes) -> _Envelope:
    try:
        envelope = msgspec.json.decode(content.decode(json.detect_encoding(content)).encode(), type=_Envelope)
    except (ValueError, msgspec.DecodeError, RecursionError):
        if FORMAT.encode() not in content[:200].replace(b"\0", b""):
            raise Refusal(_NOT_AN_EXPORT) from None
        raise _damaged(_("That file is cut short or damaged: it is not whole JSON.")) from None
    if envelope.format != FORMAT:
        raise Refusal(_NOT_AN_EXPORT)
    return envelope


def _damaged(fault: Text) -> Refusal:
    advice = _("Nothing was imported. Export the table again, and send that file as it is.")
    return Refusal(text.sentences(fault, advice))


def _parcels(entries: Iterable[Entry]) -> list[bytes]:
    parcels: list[list[Entry]] = []
    weight = _PARCEL
    for entry in entries:
        if weight >= _PARCEL:
            parcels.append([])
            weight = 0
        parcels[-1].append(entry)
        weight += 1 + len(entry.changes)
    return [msgspec.json.encode(parcel) for parcel in parcels]


def _read_format_1(table: Raw) -> Archive:
    """Read the first export format, as migration 0002 reads the first database."""
    parts = msgspec.json.decode(table, type=dict[str, Raw])
    # The entries stay unparsed until their turn, to save memory.
    raw = msgspec.json.decode(parts.get("entries", b""), type=list[Raw])
    head = _decoded(msgspec.json.encode(parts | {"entries": []}))
    try:
        entries = [convert(_entry_of_format_1(msgspec.json.decode(old)), log.entry_type()) for old in raw]
    except (KeyError, TypeError, AttributeError):
        raise Refusal(_("An entry lacks one of its parts.")) from None
    return dataclasses.replace(head, entries=entries)


def _entry_of_format_1(old: dict[str, Any]) -> dict[str, Any]:
    kind, parent = old["kind"].removeprefix("auto_"), old.get("parent")
    event = {"kind": kind} | (_roll_of_format_1(old) if kind == "roll" else {})
    if kind in _AMOUNT_IS:
        event[_AMOUNT_IS[kind]] = old.get("amount") or 0
    if kind.startswith("session"):
        event |= {"name": old.get("label", "")} | ({"refill": True} if old.get("changes") else {})
    if kind == "undo":
        event["entries"] = [parent]
    return {field: old[field] for field in _SAME_IN_FORMAT_1 if field in old} | {
        "event": event,
        "parent": None if kind == "undo" else parent,
        "continues": old["kind"] == "auto_damage" and parent == old["number"] - 1,
        "audience": {
            "readers": "author" if old.get("secret") else "table",
            "thread_id": old.get("thread_id"),
        },
    }


def _roll_of_format_1(old: dict[str, Any]) -> dict[str, Any]:
    roll, choice = old["roll"], old.get("choice")
    defended = roll["inputs"].pop("defended", False)
    return {
        **{field: roll[field] for field in ("game", "inputs", "attributes", "by_npc") if field in roll},
        **{field: old[field] for field in ("label", "target", "repeated") if field in old},
        "result": {
            "faces": roll["faces"],
            "id": choice or roll["result"],
            "numbers": roll["numbers"],
            "damage": roll.get("damage", 0),
            "offers": [] if choice else roll.get("choices", []),
            "taken": [choice] if choice else [],
        },
        "cost": roll["numbers"].get("Duration", 0),
        "typed_evade": None if defended else roll["inputs"].get("evade"),
        "due": old.get("damage_due", False),
    }


def _check_cast(archive: Archive) -> None:
    cast, people = archive[tables.CHARACTERS], archive[tables.PEOPLE]
    numbers = range(1, len(cast) + 1)
    living = [who for who in cast if not who.deleted]
    _require([who.number for who in cast] == list(numbers), _("The characters are not numbered from 1."))
    away, most = sum(who.away for who in living), limits.CHARACTERS
    _require(len(living) - away <= most, _("It has more than {limit} characters in play.", limit=most))
    _require(away <= limits.AWAY, _("It has more than {limit:,} characters away.", limit=limits.AWAY))
    _require_unique((names.fold(who.name) for who in living), _("One character is there twice."))
    _require(len(archive[tables.GMS]) <= _MOST_GMS, _("It has more than {limit:,} GMs.", limit=_MOST_GMS))
    for who in cast:
        attributes = map(names.fold, who.attributes)
        _require_unique(attributes, _("One attribute of {name} is there twice.", name=who.name))
        _require(who.npc or not who.hidden, _("{name} is hidden but is no NPC.", name=who.name))
    for person in people:
        _require(
            person.active is None or person.active in numbers, _("{name} plays nobody.", name=person.name)
        )
    # Erasure finds a person's tables through the list of people, so nobody may be missing from it.
    mentioned = {user_id for entry in archive.entries for user_id in (entry.user_id, entry.pressed_by)}
    mentioned |= {who.owner_id for who in cast}
    for store in features.exported():
        if store.owner == "character":
            owned = all(record.character in numbers for record in archive[store])
            _require(owned, _("Its {store} name nobody.", store=store.name))
        elif store.owner and store is not tables.GMS:
            mentioned.update(map(attrgetter(store.owner), archive[store]))
    known = {None, *(person.user_id for person in people)}
    _require(mentioned <= known, _("Somebody is not among its people."))


def _check_entry(entry: Entry, archive: Archive, pools: dict[int, Pool | None]) -> None:
    number = entry.number
    _require_tidy(entry)
    changed = (change.character for change in entry.changes)
    _require_unique(changed, _("One character in entry #{number} is there twice.", number=number))
    _require(all(who in pools for who in entry.involved), _("Entry #{number} names nobody.", number=number))
    if entry.parent is not None:
        _require(1 <= entry.parent < number, _("Entry #{number} follows no earlier entry.", number=number))
    if fault := entry.event.fault(entry):
        raise Refusal(fault)
    if entry.undone_by is not None:
        is_later = number < entry.undone_by <= len(archive.entries)
        is_undo = is_later and isinstance(archive.entries[entry.undone_by - 1].event, Undo)
        _require(is_undo, _("Entry #{number} is undone by no undo.", number=number))


def _check_change(entry: Entry, change: Change, pools: dict[int, Pool | None]) -> None:
    number, before, after = entry.number, change.before, change.after
    if change.reason is None:
        _require(
            before is None and after is None, _("Entry #{number} moves AP for no reason.", number=number)
        )
        return
    follows = before == pools[change.character]
    _require(follows, _("The AP in entry #{number} do not follow from the log.", number=number))
    _require(after is None or after.sound, _("Entry #{number} leaves a pool out of bounds.", number=number))
    pools[change.character] = after


def _require(holds: bool, fault: Text) -> None:
    if not holds:
        raise Refusal(fault)


def _require_unique(keys: Iterable[Hashable], fault: Text) -> None:
    _require(max(Counter(keys).values(), default=1) == 1, fault)


def _require_tidy(records: object) -> None:
    """Refuse line breaks and hidden characters in any text of these records, however deep."""
    parts = [msgspec.to_builtins(records)]
    while parts:
        match parts.pop():
            case str(words) if words != names.tidy(words):
                raise Refusal(_("{words} has line breaks or hidden characters.", words=names.quoted(words)))
            case dict(fields):
                parts += [*fields, *fields.values()]
            case list(items) | tuple(items):
                parts += items
