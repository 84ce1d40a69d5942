"""What a release offered and stored keeps working. Add samples here; never change one to pass a test."""

import hashlib
import json
import re
import sqlite3
from contextlib import closing
from dataclasses import replace as changed
from pathlib import Path

import discord
import msgspec
import pytest
from msgspec.structs import replace

import mechanics
from bot.chat import actions
from bot.core import log, receipts, schema, tables
from bot.core.store import Scope
from bot.features.ownership import archive
from bot.features.ownership import rules as ownership
from mechanics import hilo, wota

HERE = Path(__file__).parent
RELEASED_MIGRATIONS = [
    "c5deb0f1815b3baf8a4882d64e580274a79004b873aa38a8387d4c8724955fb2",
    "ea09b306b8672ed49b0f05b4cdbe67203c2e7837f6875ce3614f146ee9f5e5ff",
    "9f3abe4c48f297410427e6306aec7825c84c667990606d631d7e25d9e9fd0a5c",
    "9a2e028a06159ece207ef6e789987e03880276490da6f8e103c88c8adbf90293",
    "1a0b593a172cef786f8296b617c806766e939dc50937407acc90eb67d7a018c5",
    "7b1cfcfe446f4af3562183e09dd332bdfa336b80cde448f17879dc957039dbeb",
    "2d1b8aaefc9977733b776c1926e5762d091a9fa1092ee16030969054c3a65fef",
]
# Mara, Ana and Ben in each sample database.
PEOPLE = {
    "database-1.sql": (1456074443980800022, 1456074443980800023, 1456074443980800024),
    "database-3.sql": (1456074443980800026, 1456074443980800027, 1456074443980800028),
    "database-7.sql": (1456074443980800028, 1456074443980800029, 1456074443980800030),
}


def sample(name):
    return (HERE / name).read_text(encoding="utf-8")


BUTTONS, SECOND_BUTTONS, THIRD_BUTTONS = (
    json.loads(sample(f"buttons-{release}.json")) for release in (1, 2, 3)
)


def restore_sample(path, name="database-1.sql", people=None):
    ids = dict(zip(map(str, PEOPLE[name]), map(str, people or PEOPLE[name]), strict=True))
    with closing(sqlite3.connect(path)) as db:
        db.executescript(re.sub("|".join(ids), lambda found: ids[found[0]], sample(name)))


def whole(path, table_id):
    with closing(schema.connect(path)) as db:
        return changed(ownership.read_head(db, table_id), entries=list(log.between(Scope(db, table_id))))


async def restored(server, name):
    """The sample, with its people and channel moved to the simulator's, whose ids vary with the commands."""
    await server.stop()
    server.path.unlink()
    restore_sample(server.path, name, [server.gm.id, server.ana.id, server.ben.id])
    server.sql("UPDATE places SET channel_id = ?", server.channel.id)
    await server.restart()
    await server.bot.db.write(receipts.clear)  # The simulator gives out the sample's ids again.
    return server


@pytest.fixture
async def old_table(server):
    return await restored(server, "database-1.sql")


async def posted(seat, label, buttons=BUTTONS):
    row = discord.ui.ActionRow(discord.ui.Button(label=label, custom_id=buttons[label]))
    await seat.table.bot.get_channel(seat.channel.id).send(view=discord.ui.LayoutView().add_item(row))
    return seat.table.posts[-1]


def test_released_migrations_are_unchanged():
    digests = [hashlib.sha256(script.encode()).hexdigest() for script in schema.migrations()]
    assert digests[: len(RELEASED_MIGRATIONS)] == RELEASED_MIGRATIONS


async def test_released_commands_keep_their_options(server):
    commands = {command.qualified_name: command for command in server.bot.tree.walk_commands()}
    for line in "".join(sample(f"commands-{release}.txt") for release in (1, 2, 3)).splitlines():
        # It became text so that it can take a suggestion's label, and it still takes a number.
        name, _, released = line.replace("entry=integer", "entry=string").partition(":")
        now = {f"{p.name}={p.type.name}": p.required for p in commands[name].parameters}
        assert {option.rstrip("!") for option in released.split()} <= set(now)
        assert {f"{option}!" for option, required in now.items() if required} <= set(released.split())


async def test_the_first_database_still_opens(old_table):
    gm = old_table.gm
    assert "-# K.O.\n**Sable** · 0/10 AP" in (await gm("ap show"), gm.all[0])[1]
    assert "**Total " in await gm("reveal", entry="9")
    assert "Success with Cost (paid) ×1" in await gm("session recap")
    assert "**AP 0 → 9**" in await gm("undo", entry="7")


@pytest.mark.parametrize("label", BUTTONS)
async def test_posted_buttons_still_work(old_table, label, caplog):
    caplog.set_level("INFO", "bot.commands")
    await old_table.gm.press(await posted(old_table.gm, label), label)
    assert "] ok in" in caplog.text


@pytest.mark.parametrize("label", SECOND_BUTTONS)
async def test_the_second_releases_buttons_still_work(server, label, caplog):
    caplog.set_level("INFO", "bot.commands")
    await restored(server, "database-3.sql")
    seat = server.ben if label == "Roll" else server.gm
    await seat.press(await posted(seat, label, SECOND_BUTTONS), label)
    assert "] ok in" in caplog.text


@pytest.mark.parametrize("label", THIRD_BUTTONS)
async def test_the_third_releases_buttons_still_work(server, label, caplog, no_charts):
    caplog.set_level("INFO", "bot.commands")
    await restored(server, "database-7.sql")
    await server.gm.press(await posted(server.gm, label, THIRD_BUTTONS), label)
    assert "] ok in" in caplog.text


async def test_the_third_database_keeps_its_language_variant_and_conditions(server):
    await restored(server, "database-7.sql")
    server.dice.load(3, 1)
    card = await server.ben("wota", art="Wits", rhythm=1)
    assert all(words in card for words in ("Rhythmus", "hit 3, slow 2", "1W4 + 2W6"))


@pytest.mark.parametrize("release", [2, 3])
def test_every_released_button_menu_and_form_is_read_as_it_was(release):
    for custom_id, fields in json.loads(sample(f"button-fields-{release}.json")).items():
        assert holds(msgspec.structs.asdict(actions.parse(custom_id)), fields)


@pytest.mark.parametrize(
    ("database", "export", "button"),
    [
        ("database-3.sql", "table-format-2.json", SECOND_BUTTONS["Act"]),
        ("database-7.sql", "table-format-3.json", THIRD_BUTTONS["Cancel"]),
    ],
)
def test_a_later_database_and_its_export_are_read_whole_and_alike(tmp_path, database, export, button):
    restore_sample(tmp_path / "old.db", database)
    schema.prepare(tmp_path / "old.db")
    stored = whole(tmp_path / "old.db", actions.parse(button).table)
    content = sample(export)
    head, parcels = archive.read(content.encode())
    entries = [
        entry for parcel in parcels for entry in msgspec.json.decode(parcel, type=list[log.entry_type()])
    ]
    assert changed(head, entries=entries) == stored
    assert holds(json.loads(archive.write(stored, stored.entries))["table"], json.loads(content)["table"])


async def test_no_posted_button_reaches_a_table_begun_after_a_restore(server):
    """The empty database stands for a backup from before the buttons' table was begun."""
    await server.ben.at(server.guild.create_text_channel("theirs"))("roll", dice="d6", label="Private")
    for label in BUTTONS.keys() - {"Update"}:  # that one names no table
        assert "wiped" in await server.gm.turned_away(await posted(server.gm, label), label)


async def test_no_posted_button_reaches_a_stranger_who_was_given_its_tables_id(old_table):
    """As the first release did after a restore."""
    old_table.channel = old_table.guild.create_text_channel("elsewhere")
    stranger = old_table.cleo.at(old_table.channel)
    for label in BUTTONS.keys() - {"Update"}:
        assert "wiped" in await stranger.turned_away(await posted(stranger, label), label)


def test_the_first_database_and_the_first_export_are_read_whole_and_alike(tmp_path):
    restore_sample(tmp_path / "old.db")
    schema.prepare(tmp_path / "old.db")
    migrated = whole(tmp_path / "old.db", 1)
    content = (HERE / "table-format-1.json").read_bytes()
    head, parcels = archive.read(content)
    entries = [
        entry for parcel in parcels for entry in msgspec.json.decode(parcel, type=list[log.entry_type()])
    ]
    old = json.loads(content)["table"]

    parts = msgspec.to_builtins({"rules": head.rules, "turn": head.turn, **head.records})
    for part, was in old.items():
        assert part == "entries" or holds(parts[part], was)
    for entry, was in zip(entries, old["entries"], strict=True):
        kept = {key: was[key] for key in ("number", "at", "user_id", "character", "undone_by") if key in was}
        assert holds(msgspec.to_builtins(entry), kept | {"event": {"kind": was["kind"]}})
        assert holds(msgspec.json.decode(msgspec.json.encode(entry.changes)), was.get("changes", []))
        assert entry.audience.secret == was.get("secret", False)
        if roll := was.get("roll"):
            event = entry.event
            assert (event.label, event.target) == (was.get("label", ""), was.get("target"))
            assert ([*map(list, event.result.faces)], event.result.numbers) == (
                roll["faces"],
                roll["numbers"],
            )
            assert event.result.id == was.get("choice", roll["result"])

    # The database holds the same play at another time, and then three entries and a declaration more.
    assert [replace(entry, at=entries[0].at) for entry in migrated.entries[: len(entries)]] == entries
    assert [entry.event.waits for entry in migrated.entries[len(entries) :]] == [
        None,
        "damage",
        "choice",
        "evade",
    ]
    kenji, *others = migrated[tables.CHARACTERS]
    assert head == changed(
        migrated,
        entries=[],
        records=migrated.records
        | {
            "characters": [replace(kenji, pool=migrated.entries[len(entries)].changes[0].before), *others],
            "sessions": [replace(migrated.records["sessions"][0], started_at=entries[0].at)],
        },
    )
    assert archive.read(archive.write(migrated, migrated.entries))[0] == changed(migrated, entries=[])


def holds(new, old):
    """Whether everything in `old` is in `new`, which may have more fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_the_public_names():
    assert mechanics.__all__ == ["Refusal", "hilo", "wota"]
    assert hilo.__all__ == ["Band", "Die", "Odds", "Roll", "odds", "roll"]
    assert wota.__all__ == ["Odds", "Roll", "odds", "roll"]


def test_a_refusal_is_made_and_read_as_it_was():
    assert mechanics.Refusal(sentence="No.", excerpt="^").args == ("No.",)
    with pytest.raises(ValueError) as refusal:
        wota.roll(0, 0)
    assert refusal.value.args == (str(refusal.value),)
