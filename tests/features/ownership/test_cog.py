"""Rosters, the table export, wiping and forgetting."""

import csv
import gzip
import io
from pathlib import Path
from unittest.mock import AsyncMock

import discord
import pytest

from bot.features.ownership import archive
from bot.features.ownership import cards as ownership_cards
from bot.host import backups
from bot.worker.declaring import TooCostly
from tests.dice import DESIGNERS_DICE

FORMAT_1 = Path(__file__).parents[2] / "promises" / "table-format-1.json"


@pytest.fixture
async def played(arena):
    """A table with one of most things in it."""
    gm, ana = arena.gm, arena.ana
    await gm("table rules", evade_cost=1)
    await gm("char create", name="=1+1", ap=3, hidden=True)
    await ana("saved add", name="Zap", roll="2d6+Daring")
    arena.dice.load(*DESIGNERS_DICE, 3, 3)
    declared = await ana("wota", art="Fighting", rhythm=3, target="Sable", label="=Ambush()")
    await arena.ben.press(await arena.ben.press(declared, "Evade 1"), "Apply 9 damage")
    await ana.press(await ana("hilo", trait="Daring"), "Pay the cost")
    await ana("roll", dice="d6 # poison", secret=True)
    await ana("char rename", name="Kenjirō")
    await gm("char assign", character="Ogre", player=ana.member)
    await ana("char assign", character="Ogre", player=arena.ben.member)
    await gm("ap refresh")
    await gm("undo")
    return arena


async def exported(seat, command="table export", **options):
    card = await seat(command, **options)
    assert card.private
    return await card.file()


def table_id(server):
    return server.sql("SELECT table_id FROM places WHERE channel_id = ?", server.channel.id)[0][0]


def elsewhere(server):
    return server.gm.at(server.guild.create_text_channel("new"))


async def test_a_gms_roster_becomes_npcs_and_can_be_undone(arena):
    sheet = "Name;AP;Fighting;Notes\r\nkenji;8/12;9;Likes long walks\r\nZoë;6;3,0;A shy and clever witch\r\n"
    card = await arena.gm("char import", file=("cast.csv", sheet.encode("cp1252")))
    assert "Created (1): Zoë\nUpdated (1): Kenji" in card
    assert "“Notes”" in card
    roster = await arena.gm("char list")
    assert "**Kenji** · Ana · **8/12 AP**" in roster
    assert "**Zoë** · NPC · **6/6 AP**" in roster
    await arena.gm("undo")
    assert "Zoë" not in await arena.gm("char list")
    assert "Fighting **8**\nDaring **3**" in await arena.ana("char show")


async def test_a_guessed_encoding_follows_the_callers_language_and_is_named(arena, monkeypatch):
    polish = property(lambda _: discord.Locale.polish, lambda *_: None)  # simcord speaks English only
    monkeypatch.setattr(discord.Interaction, "locale", polish)
    card = await arena.gm("char import", file=("cast.csv", "name\nŁucja".encode("cp1250")))
    assert "Created (1): Łucja" in card
    assert "Read as Windows-1250" in card
    assert "Read as" not in await arena.gm("char import", file=("cast.csv", "name\nMichał".encode()))


async def test_a_player_imports_and_exports_only_their_own(arena):
    ana = arena.ana
    assert "Sable is not yours" in await ana.refused(
        "char import", file=("a.csv", b"name,ap\nPip,3\nSable,1\n")
    )
    assert "ow 3" in await ana.refused("char import", file=("a.csv", b"name,ap\nPip,3\nPop,3x\n"))
    assert "no characters in it" in await ana.refused("char import", file=("a.csv", b"name,ap\n"))
    assert "limit is 10 MiB" in await ana.refused("char import", file=("a.csv", bytes(11 * 2**20)))
    await ana("char import", file=("a.csv", b"name,ap\nPip,3\n"))
    assert "**Pip** · Ana" in await ana("char list")
    _, content = await exported(ana, "char export")
    assert [row[0] for row in csv.reader(io.StringIO(content.decode("utf-8-sig")))] == [
        "name",
        "Kenji",
        "Pip",
    ]


async def test_a_roster_reads_back_unchanged(played):
    for format in ("csv", "xlsx", "json"):
        file = await exported(played.gm, "char export", format=format)
        assert "Nothing needed changing" in await played.gm("char import", file=file)


async def test_a_table_moves_whole(played):
    file, there = await exported(played.gm), elsewhere(played)
    assert "not empty" in await played.gm.refused("table import", file=file)
    assert "4 characters" in await there("table import", file=file)
    assert await exported(there) == file
    for command in ("log", "ap show", "char list"):
        assert (await there(command)).text == (await played.gm(command)).text
    assert "poison" in await played.ana.at(there.channel)("reveal")
    assert played.sql("SELECT count(*) FROM tables") == [(2,)]


async def test_signed_edits_and_secret_choices_move_with_a_table_and_are_forgotten(arena):
    ana = arena.ana
    await ana("char set", attributes="Daring +1, AP -2")
    arena.dice.load(3, 3)
    await ana.press(await ana("hilo", trait="3", secret=True), "Pay the cost")
    there = elsewhere(arena)
    await there("table import", file=await exported(arena.gm))
    for field in ("signed", "ap_step", "secret_choice"):
        here, moved = arena.sql(f"SELECT event FROM entries WHERE event LIKE '%\"{field}\"%'")
        assert here == moved
    asked_again = await ana.at(there.channel)("undo")
    assert (asked_again.private, "Pay the cost" in asked_again.buttons) == (True, True)
    await ana.press(await ana("forget"), "Forget me")
    assert b"Daring" not in stored_bytes(arena)


async def test_the_first_format_still_opens(server):
    await server.gm("table import", file=("table.json", FORMAT_1.read_bytes()))
    (head, log), (old_head, old_log) = map(
        archive.read, ((await exported(server.gm))[1], FORMAT_1.read_bytes())
    )
    assert (head, log) == (old_head, old_log)
    assert "-# K.O.\n**Sable** · 0/10 AP" in await server.ana("ap show")
    assert "poison" in await server.gm("reveal", entry="9")


async def test_a_bad_file_changes_nothing(played):
    (_, content), there = await exported(played.gm), elsewhere(played)
    for cause, bad in {
        "cut short": content[:-9],
        "edited": content.replace(b'"ap":8', b'"ap":9'),
        "newer Clatter": content.replace(b'"version":3', b'"version":4'),
        "not a table export": b"name,ap\nKenji,3\n",
        "64 MiB": gzip.compress(bytes(65 * 2**20), 1),
    }.items():
        assert cause in await there.refused("table import", file=("table.json", bad))


async def test_a_large_export_is_compressed_and_imports_so(played):
    _, plain = await exported(played.gm)
    (small,) = ownership_cards.export(played.path, table_id(played), "json", upload_limit=len(plain) - 1)[
        0
    ].attachments
    assert (small.name, gzip.decompress(small.content)) == ("table.json.gz", plain)
    assert "Table imported" in await elsewhere(played)("table import", file=(small.name, small.content))


async def test_an_export_too_large_for_one_upload_comes_in_parts(played, monkeypatch):
    _, plain = await exported(played.gm)
    monkeypatch.setattr(discord.Interaction, "filesize_limit", property(lambda _: 500, lambda *_: None))
    question = await played.gm("table wipe")
    names, parts = zip(*[await message.file() for message in played.gm.all[:-1]], strict=True)
    assert names[:2] == ("table.json.gz.001", "table.json.gz.002")
    assert (max(map(len, parts)), gzip.decompress(b"".join(parts))) == (500, plain)
    assert "Download the export" in question


async def test_an_export_that_could_not_come_back_says_so(played, monkeypatch):
    assert "too large" not in ownership_cards.export(played.path, table_id(played), "json", 2**30)[0].words
    monkeypatch.setattr("mechanics.limits.UNPACKED_BYTES", 1000)
    assert (
        "too large for /table import"
        in ownership_cards.export(played.path, table_id(played), "json", 2**30)[0].words
    )


async def test_the_log_as_csv_and_as_a_transcript(played):
    _, content = await exported(played.gm, format="csv")
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "+", "-", "@"))]
    attack = next(row for row in rows if row["kind"] == "roll")
    assert (attack["label"], attack["ap_change"]) == ("'=Ambush()", "Kenjirō -4; Sable -1")
    assert attack["session"] == "The Crypt"
    transcript = (await exported(played.gm, format="markdown"))[1].decode()
    assert "## The Crypt" in transcript
    assert "Sable takes **9 damage**" in transcript


def stored_bytes(server):
    return b"".join(path.read_bytes() for path in server.path.parent.glob("clatter.db*"))


async def test_wiping_hands_over_an_export_first(played):
    gm, bystander = played.gm, elsewhere(played)
    await bystander("char create", name="Safe")
    await played.ana.refused("table wipe")
    stale = await gm("table wipe")
    old_card = await played.ana("hilo", trait="9")
    assert "has changed" in await gm.turned_away(stale, "Wipe this table")

    question = await gm("table wipe")
    file = await gm.all[0].file()
    assert (await gm.press(question, "Wipe this table")).text == "Mara wiped this table."
    assert b"Kenji" not in stored_bytes(played)
    assert "no characters" in await gm("char list")
    assert "Safe" in await bystander("char list")
    assert "wiped" in await played.ana.turned_away(old_card, "Roll again")
    await gm("table import", file=file)
    assert played.pool("Kenjirō") == (8, 12)


@pytest.mark.parametrize("obstacle", ["the upload limit", "the deadline"])
async def test_a_table_too_large_to_export_can_still_be_wiped(played, monkeypatch, obstacle):
    if obstacle == "the upload limit":
        monkeypatch.setattr(discord.Interaction, "filesize_limit", property(lambda _: 10, lambda *_: None))
    else:
        monkeypatch.setattr(played.bot.worker, "run", AsyncMock(side_effect=TooCostly("Too long.")))
    gm = played.gm
    assert "too large to export" in await gm.refused("table export")
    question = await gm("table wipe")
    assert "There is no export" in question
    await gm.press(question, "Wipe this table")
    assert "no characters" in await gm("char list")


async def test_forgetting_erases_one_person_everywhere(played):
    ana, gm = played.ana, played.gm
    await ana.at(elsewhere(played).channel)("ap set", amount=3)
    await ana("wota", art="8", rhythm=3, target="Ogre", label="Waiting")
    await gm.press(await ana("roll", dice="d6", label="Whisper"), "Roll again")
    others = [line for line in (await gm("ap show"), gm.all[0])[1].text.splitlines() if "Kenj" not in line]
    ((secret,),) = played.sql("SELECT number FROM entries WHERE readers = 'author'")
    question = await ana("forget")
    assert "at 2 tables" in await ana.press(question, "Forget me")

    dump = "\n".join(played.dump())
    assert str(ana.id) not in dump
    for trace in ("Ana", "Kenji", "Daring", "Ambush", "poison", "Zap", "Waiting", "Whisper"):
        assert trace not in dump
        assert trace.encode() not in stored_bytes(played)
    assert (await gm("ap show"), gm.all[0])[1].text.splitlines() == others
    assert "1 AP spent\n9 damage taken" in await gm("session recap")
    assert "Dice: " in await gm("reveal", entry=str(secret))
    assert "Table imported" in await elsewhere(played)("table import", file=await exported(gm))


async def test_a_gms_roll_for_a_forgotten_character_is_undone_and_redone(arena):
    gm, ana = arena.gm, arena.ana
    arena.dice.load(*DESIGNERS_DICE)
    blow = await gm("wota", art="Fighting", rhythm=3, evade=1, character="Kenji", target="Ogre")
    await gm.press(blow, "Apply 9 damage")
    await ana.press(await ana("forget"), "Forget me")
    undone = await gm("undo", entry=str(blow.number))
    assert arena.pool("Ogre") == (17, 17)
    await gm.press(undone, "Redo")
    assert arena.pool("Ogre") == (8, 17)


async def test_the_words_of_a_forgotten_persons_call_leave_the_rolls_that_answered_it(arena):
    gm, ben = arena.gm, arena.ben
    call = await gm("call", trait="Fighting", label="Whisper")
    arena.dice.load(4, 4)
    await ben.press(call, "Roll")
    await gm.press(await gm("forget"), "Forget me")
    assert b"Whisper" not in stored_bytes(arena)
    assert "Sable · Success" in await ben("log")


async def test_an_old_log_button_does_not_reach_a_table_begun_after_a_restore(server, tmp_path):
    backups.backup(server.path, tmp_path / "backup.db")
    for _ in range(11):
        await server.gm("hilo", trait="3")
    page = await server.gm("log")
    await server.stop()
    backups.restore(server.path, tmp_path / "backup.db")
    await server.restart()
    await server.ben.at(elsewhere(server).channel)("roll", dice="d6", label="Private")
    assert "wiped" in await server.gm.turned_away(page, "Older")


async def test_link_offers_only_channels_that_can_have_a_table(server):
    (option,) = server.bot.tree.get_command("table").get_command("link").parameters
    offered = {kind.name for kind in option.channel_types}
    assert offered >= {"text", "news", "voice", "public_thread", "private_thread"}
    assert not offered & {"category", "forum", "media"}
