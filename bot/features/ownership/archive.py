"""The table export: a versioned JSON file, which is checked as one from a stranger."""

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
from bot.worker.declaring import FILES, job
from mechanics import limits, names
from mechanics.ap import Pool
from mechanics.errors import Refusal
from mechanics.messages import Text, _

FORMAT = "clatter-table"
VERSION = 3
_PARCEL = 100  # entries and changes in one transaction of an import
_NOT_AN_EXPORT = _(
    "That is not a table export. Use the JSON file from /table export; rosters go to /char import."
)
_AFRESH = _("Nothing was imported. Export the table again, and send that file as it is.")
_AMOUNT_IS = {"refresh": "turn", "session_start": "session", "session_end": "session"} | dict.fromkeys(
    ("damage", "spend", "gain"), "amount"
)
_UNCHANGED = ("number", "at", "user_id", "character", "undone_by", "changes")
_MOST_GMS = 1000  # This is more than a table can name, because an import adds the GMs that were there.


class _Envelope(msgspec.Struct):
    format: Any
    version: Any
    sha256: Any = None
    table: Raw = Raw(b"{}")  # left unparsed until its version is known


def write(head: Archive, entries: Iterable[Entry]) -> bytes:
    """Each entry is encoded as it comes, because a long log takes many times more memory as objects."""
    encoded = (Raw(msgspec.json.encode(entry)) for entry in entries)
    table = Raw(
        msgspec.json.encode({"rules": head.rules, "turn": head.turn, **head.records, "entries": [*encoded]})
    )
    return msgspec.json.encode(_Envelope(FORMAT, VERSION, _digest(table), table))


def read(content: bytes) -> tuple[Archive, list[bytes]]:
    """The table without its log, and the log in parcels that are cheap to hand to another process."""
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
            raise Refusal(_("it has been edited, for its checksum does not match"))
        old = envelope.version == 1
        archive = _read_format_1(envelope.table) if old else _decoded(envelope.table)
        check(archive)
    except (ValueError, msgspec.DecodeError, RecursionError) as fault:
        cause = fault.message if isinstance(fault, Refusal) else names.tidy(str(fault)[:300]).rstrip(".")
        raise Refusal(
            text.sentences(_("That file is not a sound export: {cause}.", cause=cause), _AFRESH)
        ) from None
    return dataclasses.replace(archive, entries=[]), _parcels(archive.entries)


@job(FILES, deadline=120)
def read_table() -> Callable[[bytes], tuple[Archive, list[bytes]]]:
    from bot.features.ownership.archive import read

    return read


@cache
def table_type() -> Any:
    """Return the type of the file's table. A store that is newer than the file is empty."""
    stores: list[Any] = [(store.name, GenericAlias(list, store.record), []) for store in features.exported()]
    fields = [("rules", TableRules), ("turn", Count), ("entries", GenericAlias(list, log.entry_type()))]
    return msgspec.defstruct("Exported", [*fields, *stores], forbid_unknown_fields=True)


def check(archive: Archive) -> None:
    _check_cast(archive)
    _require_tidy(archive.records)
    for store in features.exported():
        keys = map(attrgetter(*store.key), archive[store])
        _require_unique(keys, _("one record of its {part} is there twice", part=store.name))
    pools: dict[int, Pool | None] = dict.fromkeys(who.number for who in archive[tables.CHARACTERS])
    for number, entry in enumerate(archive.entries, 1):
        _require(entry.number == number, _("entry #{number} is missing or out of order", number=number))
        _check_entry(entry, archive, pools)
        for change in entry.changes:
            _check_change(entry, change, pools)
    for who in archive[tables.CHARACTERS]:
        _require(
            who.pool == pools[who.number], _("the AP of {name} are not the sum of the log", name=who.name)
        )
    for feature in features.INSTALLED:
        for fault in feature.faults(archive):
            raise Refusal(fault)


def _decoded(table: bytes | Raw) -> Archive:
    parts = asdict(msgspec.json.decode(table, type=table_type()))
    return Archive(parts.pop("rules"), parts.pop("turn"), entries=parts.pop("entries"), records=parts)


def _digest(table: Raw) -> str:
    """Of the content, so that an editor's indentation, key order or line ends make no difference.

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
            raise Refusal(
                text.sentences(_("That compressed file is cut short or damaged."), _AFRESH)
            ) from None
    if len(content) > limits.UNPACKED_BYTES:
        raise Refusal(
            _(
                "That file unpacks to more than the limit of {limit} MiB.",
                limit=limits.UNPACKED_BYTES >> 20,
            )
        )
    return content


def _opened(content: bytes) -> _Envelope:
    try:
        envelope = msgspec.json.decode(content.decode(json.detect_encoding(content)).encode(), type=_Envelope)
    except (ValueError, msgspec.DecodeError, RecursionError):
        if FORMAT.encode() not in content[:200].replace(b"\0", b""):
            raise Refusal(_NOT_AN_EXPORT) from None
        raise Refusal(
            text.sentences(_("That file is cut short or damaged: it is not whole JSON."), _AFRESH)
        ) from None
    if envelope.format != FORMAT:
        raise Refusal(_NOT_AN_EXPORT)
    return envelope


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
    parts = msgspec.json.decode(table, type=dict[str, Raw])
    raw = msgspec.json.decode(
        parts.get("entries", b""), type=list[Raw]
    )  # one at a time, for the memory's sake
    head = _decoded(msgspec.json.encode(parts | {"entries": []}))
    try:
        return dataclasses.replace(
            head,
            entries=[convert(_entry_of_format_1(msgspec.json.decode(old)), log.entry_type()) for old in raw],
        )
    except (KeyError, TypeError, AttributeError):
        raise Refusal(_("an entry lacks one of its parts")) from None


def _entry_of_format_1(old: dict[str, Any]) -> dict[str, Any]:
    kind, parent = old["kind"].removeprefix("auto_"), old.get("parent")
    event = {"kind": kind} | (_roll_of_format_1(old) if kind == "roll" else {})
    if kind in _AMOUNT_IS:
        event[_AMOUNT_IS[kind]] = old.get("amount") or 0
    if kind.startswith("session"):
        event |= {"name": old.get("label", "")} | ({"refill": True} if old.get("changes") else {})
    if kind == "undo":
        event["entries"] = [parent]
    return {field: old[field] for field in _UNCHANGED if field in old} | {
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
    numbers = [who.number for who in archive[tables.CHARACTERS]]
    living = [who for who in archive[tables.CHARACTERS] if not who.deleted]
    _require(numbers == list(range(1, len(numbers) + 1)), _("the characters are not numbered from 1"))
    _require(
        len(living) <= limits.CHARACTERS,
        _("it has more than {limit} characters", limit=limits.CHARACTERS),
    )
    _require_unique((names.fold(who.name) for who in living), _("one character is there twice"))
    _require(len(archive[tables.GMS]) <= _MOST_GMS, _("it has more than {limit:,} GMs", limit=_MOST_GMS))
    for who in archive[tables.CHARACTERS]:
        _require_unique(
            map(names.fold, who.attributes), _("one attribute of {name} is there twice", name=who.name)
        )
        _require(who.npc or not who.hidden, _("{name} is hidden but is no NPC", name=who.name))
    for person in archive[tables.PEOPLE]:
        _require(
            person.active is None or 1 <= person.active <= len(numbers),
            _("{name} plays nobody", name=person.name),
        )
    # Erasure finds a person's tables through this list, so nobody may be missing from it.
    mentioned = {entry.user_id for entry in archive.entries} | {
        who.owner_id for who in archive[tables.CHARACTERS]
    }
    mentioned |= {entry.pressed_by for entry in archive.entries}
    for store in features.exported():
        if store.owner == "character":
            _require(
                all(1 <= each.character <= len(numbers) for each in archive[store]),
                _("its {name} name nobody", name=store.name),
            )
        elif store.owner and store is not tables.GMS:
            mentioned.update(map(attrgetter(store.owner), archive[store]))
    _require(
        mentioned <= {None, *(person.user_id for person in archive[tables.PEOPLE])},
        _("somebody is not among its people"),
    )


def _check_entry(entry: Entry, archive: Archive, pools: dict[int, Pool | None]) -> None:
    event = entry.event
    _require_tidy(entry)
    _require_unique(
        (change.character for change in entry.changes),
        _("one character in entry #{number} is there twice", number=entry.number),
    )
    _require(
        all(number in pools for number in entry.involved),
        _("entry #{number} names nobody", number=entry.number),
    )
    _require(
        entry.parent is None or 1 <= entry.parent < entry.number,
        _("entry #{number} follows no earlier entry", number=entry.number),
    )
    if fault := event.fault(entry):
        raise Refusal(_("entry #{number} is not possible: {fault}", number=entry.number, fault=fault))
    if entry.undone_by is not None:
        undoes = entry.number < entry.undone_by <= len(archive.entries)
        _require(
            undoes and isinstance(archive.entries[entry.undone_by - 1].event, Undo),
            _("entry #{number} is undone by no undo", number=entry.number),
        )


def _check_change(entry: Entry, change: Change, pools: dict[int, Pool | None]) -> None:
    if change.reason is None:
        _require(
            change.before is None and change.after is None,
            _("entry #{number} moves AP for no reason", number=entry.number),
        )
        return
    _require(
        change.before == pools[change.character],
        _("the AP in entry #{number} do not follow from the log", number=entry.number),
    )
    _require(
        change.after is None or change.after.sound,
        _("entry #{number} leaves a pool out of bounds", number=entry.number),
    )
    pools[change.character] = change.after


def _require(holds: bool, fault: Text) -> None:
    if not holds:
        raise Refusal(fault)


def _require_unique(keys: Iterable[Hashable], fault: Text) -> None:
    _require(max(Counter(keys).values(), default=1) == 1, fault)


def _require_tidy(records: object) -> None:
    """Of every text in them, however deep."""
    parts = [msgspec.to_builtins(records)]
    while parts:
        match parts.pop():
            case str(words) if words != names.tidy(words):
                raise Refusal(_("{words} has line breaks or hidden characters", words=names.quoted(words)))
            case dict(fields):
                parts += [*fields, *fields.values()]
            case list(items) | tuple(items):
                parts += items
