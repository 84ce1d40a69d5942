"""The process is killed, or asked to stop, at an awkward moment."""

import asyncio
import os
import random
import signal
import sys

import pytest

from bot.core import schema
from tests.wire import mishaps
from tests.wire.load import Load
from tests.wire.rig import ANA, PATIENCE, logged, replies, reply, reply_so_far, timed_stop, until


async def assert_stops_cleanly(bot, number=signal.SIGTERM):
    code, seconds = await timed_stop(bot, number)
    assert code == 0
    assert seconds < 5
    assert "Traceback" not in bot.output and "ERROR" not in bot.output
    assert bot.output.endswith("Stopped\n")


async def test_kills_under_load_lose_and_double_nothing(rig):
    load, chance = Load(rig, [rig.table() for _ in range(3)]), random.Random(1)
    async with rig.running():
        await load.prepare()
    for _ in range(3):
        await load.kill_after(chance.uniform(0, 0.3))
        assert load.audit()["acknowledged"]


async def test_an_event_delivered_again_after_a_kill_takes_effect_once(rig):
    table = rig.table()
    async with rig.running():
        await table.create(ANA, "Kenji", 10)
        await reply(spend := table.slash(ANA, "ap spend", amount=1).send())
    async with rig.running() as bot:
        spend.send()
        await logged(bot, "/ap spend repeated")
    assert (table.ap("Kenji"), len(table.messages())) == (9, 2)
    rig.check_books()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "Ctrl-C"])
async def test_a_stop_under_load_answers_everything_that_it_stored(rig, number):
    load = Load(rig, [rig.table() for _ in range(2)])
    async with rig.running() as bot:
        await load.prepare()
        async with load.playing():
            await assert_stops_cleanly(bot, number)
    fates = load.audit()
    assert fates["acknowledged"] and not fates["stored, unanswered"]
    assert [file.name for file in rig.folder.iterdir()] == ["clatter.db"]


async def test_a_stop_waits_for_a_reply_on_its_way_and_turns_new_changes_away(rig):
    table, let_through = rig.table(), asyncio.Event()

    async def hold(request):
        await let_through.wait()

    async with rig.running() as bot:
        await table.create(ANA, "Kenji", 10)
        rig.discord.mishaps.inject("callback", hold)
        spend = table.slash(ANA, "ap spend", amount=1).send()
        await until(lambda: not rig.discord.mishaps.pending)
        stopped = asyncio.create_task(assert_stops_cleanly(bot))
        await logged(bot, "Stopping")
        bot.send_signal(signal.SIGTERM)  # An impatient second one changes nothing.
        assert "nothing was changed" in (await table.ask(ANA, "ap spend", amount=5)).text
        let_through.set()
        await stopped
    await until(lambda: rig.discord.gateway.sessions == [])  # It said goodbye, so it shows as offline.
    assert "10 → 9" in reply_so_far(spend).text
    assert table.ap("Kenji") == 9


async def test_a_stop_while_locked_tells_everyone_that_nothing_was_changed(rig):
    table = rig.table()
    async with rig.running() as bot:
        await table.create(ANA, "Kenji", 10)
        with rig.locked():
            spends = rig.discord.send(*(table.slash(ANA, "ap spend", amount=1) for _ in range(5)))
            await spends[-1].acknowledged(PATIENCE)
            await assert_stops_cleanly(bot)
    assert all("nothing was changed" in answer.text for answer in await replies(spends))
    assert table.ap("Kenji") == 10


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker in /proc")
async def test_a_stop_in_the_middle_of_a_chart_answers_and_leaves_no_worker(rig):
    async with rig.running() as bot:
        charts = [rig.table().slash(ANA, "odds roll", dice=f"{count}d20kh30") for count in (60, 61, 62)]
        await rig.discord.send(*charts)[-1].acknowledged(PATIENCE)
        workers = await until(bot.children)
        await assert_stops_cleanly(bot)
    assert all(map(reply_so_far, charts))
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)


async def test_a_stop_does_not_wait_for_a_discord_that_has_gone_silent(rig):
    async with rig.running() as bot:
        rig.discord.mishaps.inject("callback", mishaps.delay(PATIENCE))
        rig.table().slash(ANA, "hilo", trait=3).send()
        await until(lambda: not rig.discord.mishaps.pending)
        rig.discord.gateway.freeze()
        await assert_stops_cleanly(bot)


@pytest.mark.parametrize("step", ["login", "sync_commands"])
async def test_a_stop_while_starting(rig, step):
    rig.discord.mishaps.inject(step, mishaps.delay(PATIENCE))
    async with rig.running(wait=False) as bot:
        await until(lambda: not rig.discord.mishaps.pending)
        await assert_stops_cleanly(bot)


async def test_a_start_says_that_it_waits_for_a_lock_and_can_be_stopped(rig):
    schema.prepare(rig.database)
    with rig.locked():
        async with rig.running(wait=False) as bot:
            await logged(bot, "Waiting for another program")
            await assert_stops_cleanly(bot, signal.SIGINT)
