"""Starting the program: what stops it, and what it says."""

import asyncio
import os
import re
import socket
import subprocess
import sys

import pytest

from bot import __version__
from bot.core import schema
from bot.features.dice import cards as dice_cards
from bot.host import NEEDS_A_PERSON, TRY_AGAIN
from tests.core.spoiled import SPOILED
from tests.wire import mishaps
from tests.wire.process import PROJECT_ROOT
from tests.wire.rig import ANA, PATIENCE, logged, until


async def assert_refused(rig, words, code=NEEDS_A_PERSON, **env):
    exit_code, output = await rig.run(**env)
    (sentence,) = (line for line in output.splitlines() if " INFO " not in line)
    assert words in sentence
    assert rig.discord.token not in output
    assert exit_code == code


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"DISCORD_TOKEN": None}, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "stale"}, "Discord rejected DISCORD_TOKEN"),
        ({"SHARD_COUNT": "two"}, "SHARD_COUNT must be"),
        ({"DISCORD_GUILD_ID": 12345}, "not in the server that DISCORD_GUILD_ID names"),
        ({"DATABASE_PATH": "missing/clatter.db"}, "cannot be opened and written"),
        ({"DATABASE_PATH": "."}, "cannot be opened and written"),
    ],
)
async def test_a_bad_setting(rig, settings, words):
    await assert_refused(rig, words, **settings)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names do not follow the locale")
async def test_a_path_that_the_locale_cannot_spell(rig):
    (rig.folder / ".env").write_text("DATABASE_PATH=données.db", encoding="utf-8")
    await assert_refused(rig, "this locale lacks", LC_ALL="C", PYTHONUTF8=0, DATABASE_PATH=None)


async def test_output_that_cannot_spell_a_path_still_gets_through(rig):
    schema.prepare(rig.database)
    code, output = await rig.run("backup", "копия.db", PYTHONIOENCODING="cp1252")
    assert (code, (rig.folder / "копия.db").exists()) == (0, True)
    assert r"\u043a" in output


async def test_a_token_that_is_reset_while_the_bot_runs(rig):
    async with rig.running() as bot:
        rig.discord.token = "a new one"
        rig.discord.gateway.drop()
        assert await bot.wait(PATIENCE) == NEEDS_A_PERSON
    assert "Traceback" not in bot.output
    assert bot.output.splitlines()[-1].startswith("Discord rejected DISCORD_TOKEN")


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write to any file")
async def test_a_read_only_database(rig):
    schema.prepare(rig.database)
    rig.database.chmod(0o444)
    await assert_refused(rig, "cannot be opened and written")


@pytest.mark.parametrize("kind", ["damaged", "foreign", "newer"])
async def test_a_database_that_is_not_ours_to_use_is_left_untouched(rig, kind):
    words = SPOILED[kind](rig.database)
    before = rig.database.read_bytes()
    await assert_refused(rig, words)
    assert rig.database.read_bytes() == before
    assert list(rig.folder.iterdir()) == [rig.database]
    assert not rig.discord.requests


async def test_discord_out_of_reach(rig):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        rig.discord.url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        await assert_refused(rig, "Discord could not be reached", TRY_AGAIN)


async def test_commands_that_discord_refuses_are_not_blamed_on_the_network(rig):
    rig.discord.mishaps.inject("sync_commands", mishaps.bad_request())
    await assert_refused(rig, "Discord refused")


def test_python_m_bot_is_the_same_program(tmp_path):
    def run(*arguments):
        command, environment = [sys.executable, "-m", "bot", *arguments], {"PYTHONPATH": str(PROJECT_ROOT)}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    assert run("--version") == (0, f"clatter {__version__}\n")
    code, output = run()
    assert code == NEEDS_A_PERSON and output.startswith("DISCORD_TOKEN is not set")


async def test_the_log_has_a_line_for_each_command_and_nothing_private(rig):
    table = rig.table()
    async with rig.running(target="tests.wire.entry_points:listing_imports", LOG_LEVEL="DEBUG") as bot:
        card = await table.ask(ANA, "roll", dice="1d10000+7770000", label="whisper", secret=True)
        total = re.search(r"77[78]\d{4}", card.text.replace(",", "").replace("7770000", ""))[0]
        await table.click(ANA, card, "Roll again")
        await table.ask(ANA, "ap spend", amount=1, character="whisper")
        await table.ask(ANA, "odds hilo")
        rig.discord.mishaps.inject("callback", mishaps.reset(), times=4)
        table.slash(ANA, "hilo", trait=3, label="whisper", secret=True).send()
        await logged(bot, "/hilo ")
        assert await bot.stop() == 0

    lines = re.findall(r"INFO bot.commands: (.+) in \d+ ms$", bot.output, re.MULTILINE)
    assert sorted(lines) == ["/ap spend refused", "/hilo ok", "/odds hilo ok", "/roll ok", "[again] ok"]
    tokens = [rig.discord.token, *(interaction.token for interaction in rig.discord.interactions)]
    assert [secret for secret in (*tokens, "whisper", "1d10000", total) if secret in bot.output] == []
    assert re.search(r"Add Clatter to a server: https://discord.com/oauth2/authorize\?client_id=", bot.output)
    assert "Add Clatter to your account" in bot.output
    imported = set(bot.output.rpartition("imported:")[2].split())
    assert "discord" in imported
    assert not imported & {"matplotlib", "numpy", "PIL", "icepool", "openpyxl", "babel"}


async def test_dice_faces_are_uploaded_once_while_play_goes_on(rig):
    table, discord, let_through = rig.table(), rig.discord, asyncio.Event()

    async def hold(request):
        await let_through.wait()

    async def shows_faces():
        return f"<:{dice_cards.FACE_PREFIX}" in (await table.ask(ANA, "wota", art=8, rhythm=3)).text

    discord.application.emojis.clear()
    discord.mishaps.inject("create_emoji", mishaps.delay(0), times=5)
    discord.mishaps.inject("create_emoji", mishaps.forbidden())
    async with rig.running() as bot:
        await logged(bot, "cards will show plain numbers")
        assert not await shows_faces()
    discord.mishaps.inject("create_emoji", hold)
    async with rig.running() as bot:
        await until(lambda: not discord.mishaps.pending)
        assert not await shows_faces()
        let_through.set()
        await logged(bot, "The dice faces are ready")
        assert await shows_faces()
    async with rig.running() as bot:
        await logged(bot, "The dice faces are ready")
        assert await shows_faces()
    assert discord.requests["create_emoji"] == len(dice_cards.FACE_KEYS) + 1


async def test_a_thread_is_not_seated_before_its_server_has_been_described(rig):
    """Its parent is unknown until then, and it would be given a table of its own for good."""
    parent = rig.table()
    thread = rig.table(parent.channel.thread())
    rig.guild.available = False
    async with rig.running():
        await parent.create(ANA, "Kenji", 10)
        assert "Try again" in (await thread.ask(ANA, "hilo", trait=3)).text
        rig.guild.announce("GUILD_CREATE", rig.guild.payload() | {"unavailable": False})
        await thread.ask(ANA, "ap spend", amount=1)
    assert parent.ap("Kenji") == 9
