"""The table export: a versioned JSON file, read as one from a stranger."""

import gzip
import hashlib
import io
import json
import zlib
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import asdict, replace

from bot.files import format_1
from bot.files.archive_checks import check
from bot.model.entry import Archive, Entry
from mechanics import limits, names
from mechanics.errors import Refusal

FORMAT = "clatter-table"
VERSION = 3

_PARCEL = 100  # entries and changes in one transaction of an import
_NOT_AN_EXPORT = (
    "That is not a table export. Use the JSON file from /table export; rosters go to /char import."
)
_AFRESH = "Nothing was imported. Export the table again, and send that file as it is."


class _Envelope(msgspec.Struct):
    format: Any
    version: Any
    sha256: Any = None
    table: Raw = Raw(b"{}")  # left unparsed until its version is known


def write(head: Archive, log: Iterable[Entry]) -> bytes:
    """Each entry is encoded as it comes, because a long log takes many times more memory as objects."""
    encoded = (Raw(msgspec.json.encode(entry)) for entry in log)
    table = Raw(msgspec.json.encode(asdict(head) | {"entries": [*encoded]}))
    return msgspec.json.encode(_Envelope(FORMAT, VERSION, _digest(table), table))


def read(content: bytes) -> tuple[Archive, list[bytes]]:
    """The table without its log, and the log in parcels that are cheap to hand to another process."""
    envelope = _opened(_unpacked(content))
    if type(envelope.version) is int and envelope.version > VERSION:
        raise Refusal(
            f"That file is from a newer Clatter: I read formats up to {VERSION}. Upgrade this one first."
        )
    try:
        if envelope.version not in range(1, VERSION + 1) or envelope.sha256 != _digest(envelope.table):
            raise Refusal("it has been edited, for its checksum does not match")
        old = envelope.version == 1
        archive = format_1.read(envelope.table) if old else msgspec.json.decode(envelope.table, type=Archive)
        check(archive)
    except (ValueError, msgspec.DecodeError, RecursionError) as fault:
        cause = names.tidy(str(fault)[:300]).rstrip(".")
        raise Refusal(f"That file is not a sound export: {cause}. {_AFRESH}") from None
    return replace(archive, entries=[]), _parcels(archive.entries)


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
            raise Refusal(f"That compressed file is cut short or damaged. {_AFRESH}") from None
    if len(content) > limits.UNPACKED_BYTES:
        raise Refusal(f"That file unpacks to more than the limit of {limits.UNPACKED_BYTES >> 20} MiB.")
    return content


def _opened(content: bytes) -> _Envelope:
    try:
        if (encoding := json.detect_encoding(content)) != "utf-8":  # an editor's BOM, or UTF-16
            content = content.decode(encoding).encode()
        envelope = msgspec.json.decode(content, type=_Envelope)
    except (ValueError, msgspec.DecodeError, RecursionError):
        if FORMAT.encode() not in content[:200].replace(b"\0", b""):
            raise Refusal(_NOT_AN_EXPORT) from None
        raise Refusal(f"That file is cut short or damaged: it is not whole JSON. {_AFRESH}") from None
    if envelope.format != FORMAT:
        raise Refusal(_NOT_AN_EXPORT)
    return envelope


def _parcels(entries: list[Entry]) -> list[bytes]:
    parcels: list[list[Entry]] = []
    weight = _PARCEL
    for entry in entries:
        if weight >= _PARCEL:
            parcels.append([])
            weight = 0
        parcels[-1].append(entry)
        weight += 1 + len(entry.changes)
    return [msgspec.json.encode(parcel) for parcel in parcels]
