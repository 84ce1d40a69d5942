"""A stranger can recompute the checksum, so the content must be checked by itself too."""

import contextlib
import copy
import hashlib
import json
import random
from pathlib import Path

import pytest

from bot.core import erasure, schema, tables
from bot.features.ownership import archive
from bot.features.ownership import cards as ownership_cards
from bot.features.ownership import rules as ownership
from mechanics import Refusal

SAMPLE = (Path(__file__).parents[2] / "promises" / "table-format-1.json").read_bytes()
TABLE = json.loads(SAMPLE)["table"]


def forged(path, value):
    table = node = copy.deepcopy(TABLE)
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    # The digest as the manual defines it.
    digest = hashlib.sha256(json.dumps(table, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
    document = {"format": archive.FORMAT, "version": 1, "sha256": digest, "table": table}
    return json.dumps(document).encode()


def paths(node, prefix=()):
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, child in children:
        yield (*prefix, key)
        yield from paths(child, (*prefix, key))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_editors_resaving_is_no_edit(encoding):
    resaved = json.dumps(json.loads(SAMPLE), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert archive.read(resaved.encode(encoding)) == archive.read(SAMPLE)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("characters", 0, "pool", "ap"), 9, "not the sum of the log"),
        (("characters", 1, "name"), "KENJIRO", "twice"),
        (("characters", 1, "name"), "a\n# b", "line breaks"),
        (("characters", 1, "name"), "x" * 51, r"characters\[1\].name"),
        (("entries", 5, "target"), 99, "names nobody"),
        (("entries", 5, "roll", "faces", 0), [4, 5], "face that its die lacks"),
        (("entries", 3, "number"), 9, "out of order"),
        (("rules", "damage"), "always", "rules.damage"),
        (("sessions", 0, "first_entry"), 99, "astray"),
        (("gms", 0, "id"), 2**64, "gms"),
    ],
)
def test_a_forgery_is_refused_with_the_cause(path, value, cause):
    with pytest.raises(Refusal, match=cause):
        archive.read(forged(path, value))


@pytest.mark.parametrize("content", [b"", b"[]", b"[" * 100_000, b"\xff\xfe\xfa", b"\x1f\x8b\x08broken"])
def test_other_files_are_refused(content):
    with pytest.raises(Refusal):
        archive.read(content)


def test_whatever_is_accepted_can_be_stored_and_shown(tmp_path):
    rng, path, accepted = random.Random(1), tmp_path / "clatter.db", 0
    values = [None, True, 0, 1, 2, -1, 2**31, 2**70, 1.5, "", "undo", "damage", "\ud800", [], {}, [1, 2]]
    schema.prepare(path)
    with contextlib.closing(schema.connect(path)) as db:
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = OFF")
        for place in list(paths(TABLE)) * 2:
            try:
                head, parcels = archive.read(forged(place, rng.choice(values)))
            except Refusal:
                continue
            table_id = ownership.stage(db, head, empty := tables.create(db).id, "ours")
            for parcel in parcels:
                ownership.add_parcel(db, table_id, parcel)
            erasure.swap_table(db, empty, table_id)
            assert ownership_cards.export(path, table_id, "csv", 2**30)[0].attachments
            accepted += 1
    assert accepted > 20
