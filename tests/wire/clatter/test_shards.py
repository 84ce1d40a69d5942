"""Several shards in one process, and several processes on one database."""

import asyncio
import re
from contextlib import asynccontextmanager

from bot.core import schema
from bot.features.dice import cards as dice_cards
from tests.wire.rig import ANA, GM, PATIENCE, logged, number_of, replies, until

# It cannot be applied twice, and takes long enough for the other process to arrive meanwhile.
SLOW_MIGRATION = """CREATE TABLE added AS
    WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up LIMIT 3000000) SELECT max(n) FROM up;"""


@asynccontextmanager
async def two_processes(rig, **options):
    async with (
        rig.running(SHARD_COUNT=2, SHARD_IDS=0, wait=False, **options) as first,
        rig.running(SHARD_COUNT=2, SHARD_IDS=1, wait=False, **options) as second,
    ):
        await asyncio.gather(first.ready(PATIENCE), second.ready(PATIENCE))
        yield first, second
    assert "Traceback" not in first.output + second.output
    rig.check_books()


async def test_two_processes_start_together_and_share_one_pool(rig):
    """Discord keeps a table on one shard, so here a second server's channel is seated at it by hand."""
    rig.discord.application.emojis.clear()
    near, far = rig.table(), rig.table(rig.discord.world.guild().text_channel())
    async with two_processes(rig) as bots:
        await near.create(ANA, "Kenji", 100)
        rig.sql("INSERT INTO places SELECT ?, table_id, NULL FROM places", far.channel.id)
        board = await near.ask(GM, "ap board")
        await until(lambda: rig.sql("SELECT 1 FROM boards"))
        spends = [table.slash(ANA, "ap spend", amount=1) for table in (near, far) * 100]
        answers = await replies(rig.discord.send(*spends))

        accepted = sorted(number_of(answer) for answer in answers if not answer.ephemeral)
        assert (len(accepted), near.ap("Kenji")) == (100, 0)
        assert accepted == near.entries("spend")
        assert sum("has only 0 AP" in answer.text for answer in answers) == 100
        for bot in bots:
            await logged(bot, "/ap spend", times=100)
            await logged(bot, "The dice faces are ready")
        await until(lambda: re.search(r"\b0\W*/100", board.text))
    assert len(rig.discord.application.emojis) == len(dice_cards.FACE_KEYS)


async def test_two_processes_start_together_on_a_database_that_needs_a_migration(rig):
    schema.prepare(rig.database)
    release = {"target": "tests.wire.entry_points:next_release", "NEXT_MIGRATION": SLOW_MIGRATION}
    async with two_processes(rig, **release) as bots:
        assert sum("Backed up" in bot.output for bot in bots) == 1
    assert rig.sql("SELECT * FROM added") == [(3_000_000,)]


async def test_an_event_that_reaches_two_processes_takes_effect_once(rig):
    """As when a new process starts before the old one has stopped."""
    table = rig.table()
    async with rig.running() as old, rig.running() as new:
        table.slash(ANA, "char create", name="Kenji", ap=50).send()
        for bot in (old, new):
            await logged(bot, "/char create")
        rig.discord.send(*(table.slash(ANA, "ap spend", amount=1) for _ in range(20)))
        for bot in (old, new):
            await logged(bot, "/ap spend", times=20)
    assert (old.output + new.output).count("/ap spend repeated") == 20
    assert table.ap("Kenji") == 30
    rig.check_books()


async def test_it_runs_as_many_shards_as_discord_recommends(rig):
    rig.discord.application.recommended_shards = 3
    tables = [rig.table(), *(rig.table(rig.discord.world.guild().text_channel()) for _ in range(2))]
    async with rig.running():
        assert [(s.shard_id, s.shard_count) for s in rig.discord.gateway.sessions] == [(0, 3), (1, 3), (2, 3)]
        for table in tables:
            assert number_of(await table.ask(ANA, "hilo", trait=3)) == 1
