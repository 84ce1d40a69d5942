import asyncio
import dataclasses
import math
import operator
import os
import sys
import threading

import discord
import pytest
import simcord
from discord.ext import commands
from sample_jobs import (
    call,
    call_briefly,
    call_elsewhere,
    chatter,
    hoard,
    refuse,
    slow_to_import,
    unique,
    wait_for,
)

from bot.worker import queues
from bot.worker.declaring import Busy, TooCostly, WorkerFailed
from mechanics.errors import Refusal

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")


async def pid_of(worker):
    return await worker.run(call, os.getpid)


async def test_jobs_share_one_other_process(worker):
    assert await worker.run(call, math.comb, 8, 3) == 56
    assert await pid_of(worker) == await pid_of(worker) != os.getpid()


async def test_a_refusal_arrives_with_its_excerpt(worker):
    with pytest.raises(Refusal, match="needs sides") as caught:
        await worker.run(call, refuse)
    assert (caught.value.fields, caught.value.excerpt) == ({"sides": 0}, "1d0\n  ^")


@pytest.mark.parametrize(
    ("job", "text"),
    [
        ((operator.truediv, 1, 0), "(?s)Traceback.*ZeroDivisionError"),
        ((__import__, "no_such_module"), "ModuleNotFoundError"),
        ((threading.RLock,), "cannot pickle"),
        ((sys.exit, 3), "SystemExit"),
        ((os._exit, 7), "exit code 7"),
    ],
)
async def test_a_broken_job_fails_alone(worker, job, text):
    await pid_of(worker)
    with pytest.raises(WorkerFailed, match=text):
        await worker.run(call, *job)
    assert await worker.run(call, math.comb, 8, 3) == 56


async def test_the_deadline_replaces_the_process_and_spares_the_queue(worker):
    before = await pid_of(worker)
    endless = worker.run(call_briefly, sum, range(10**14))
    stopped, after = await asyncio.gather(endless, pid_of(worker), return_exceptions=True)
    assert isinstance(stopped, TooCostly)
    assert isinstance(after, int) and after != before


async def test_importing_has_an_allowance_of_its_own(worker, monkeypatch):
    assert await worker.run(slow_to_import, "5") == 5
    monkeypatch.setattr(queues, "ALLOWANCE", 0.1)
    with pytest.raises(WorkerFailed, match="stopped answering"):
        await worker.run(slow_to_import, "5")


@linux_only
async def test_the_memory_cap_stops_only_that_job(worker):
    with pytest.raises(TooCostly, match="memory"):
        await worker.run(call, hoard, 2**30)
    assert await worker.run(call, math.comb, 8, 3) == 56


@linux_only
async def test_memory_kept_by_one_job_does_not_fail_the_next(worker):
    first, second = [await worker.run(call, hoard, 600 * 2**20) for _ in range(2)]
    assert first != second


async def test_printing_does_not_touch_the_pipes(worker):
    assert await worker.run(call, chatter) == 10


async def test_large_values_pass_both_ways(worker):
    rows = [(number, str(number) * 50) for number in range(50_000)]
    assert await worker.run(call, tuple, rows) == tuple(rows)


async def test_a_full_queue_refuses_all_but_known_answers(worker, tmp_path):
    known = await worker.run(unique, 0)
    queued = asyncio.gather(*(worker.run(call, wait_for, tmp_path / "go") for _ in range(3)))
    await asyncio.sleep(0)
    with pytest.raises(Busy):
        await worker.run(unique, 1)
    assert await worker.run(unique, 0) == known
    (tmp_path / "go").touch()
    assert await queued == ["released"] * 3
    assert await worker.run(call, math.comb, 5, 2) == 10


async def test_jobs_that_are_given_up_on_never_run(worker, tmp_path, monkeypatch):
    running = asyncio.create_task(worker.run(call, wait_for, tmp_path / "go"))
    cancelled = asyncio.create_task(worker.run(call, os.mkdir, tmp_path / "cancelled"))
    late = asyncio.create_task(worker.run(call, os.mkdir, tmp_path / "late"))
    await asyncio.sleep(0)
    cancelled.cancel()
    with monkeypatch.context() as patch, pytest.raises(Busy):
        patch.setattr(queues, "LONGEST_WAIT", -1)
        (tmp_path / "go").touch()
        await late
    assert await running == "released"
    assert await worker.run(call, os.listdir, tmp_path) == ["go"]


async def test_a_cancelled_job_does_not_answer_the_next(worker, tmp_path):
    await pid_of(worker)
    running = asyncio.create_task(worker.run(call, wait_for, tmp_path / "go"))
    await asyncio.sleep(0.05)
    running.cancel()
    (tmp_path / "go").touch()
    assert await worker.run(call, math.comb, 5, 2) == 10


async def test_equal_jobs_run_once_and_get_their_own_copies(worker):
    name = "Mira" * 9
    first, second = await asyncio.gather(
        worker.run(unique, 0, name, name), worker.run(unique, 0, name, "".join(name))
    )
    assert first == second and first is not second
    assert await worker.run(unique, 0, name) != first


async def test_only_a_cached_job_that_has_run_is_known(worker):
    assert worker.known(unique, 0) is None
    assert await worker.run(unique, 0) == worker.known(unique, 0)
    await pid_of(worker)
    assert worker.known(call, os.getpid) is None


@pytest.mark.parametrize(("bound", "value"), [("MOST_RESULTS", 4), ("MOST_BYTES", 48_000)])
async def test_the_cache_forgets_the_least_recently_used(worker, monkeypatch, bound, value):
    monkeypatch.setattr(queues, bound, value)

    async def ask(label):
        return await worker.run(unique, 10_000, label)

    first = {label: await ask(label) for label in "abcdae"}
    assert await ask("a") == first["a"]
    assert await ask("b") != first["b"]


async def test_one_lane_pushes_no_result_out_of_another(worker, monkeypatch):
    monkeypatch.setattr(queues, "MOST_RESULTS", 1)
    first = await worker.run(unique, 0)
    await worker.run(dataclasses.replace(unique, lane=call_elsewhere.lane), 1)
    assert worker.known(unique, 0) == first


async def test_a_huge_result_is_not_cached(worker):
    job = (unique, 2 * 2**20, "")
    assert await worker.run(*job) != await worker.run(*job)


async def test_it_settles_under_simcord(worker):
    bot = commands.Bot("!", intents=discord.Intents.all())

    @bot.command()
    async def add(context, count: int):
        try:
            await context.send(await worker.run(call_briefly, sum, range(count)))
        except TooCostly:
            await context.send("stopped")

    async with simcord.run(bot, settle_timeout=30) as env:
        guild = env.create_guild()
        channel = guild.create_text_channel("table")
        player = guild.add_member(env.create_user("player"))
        for count, answer in [(5, "10"), (10**14, "stopped"), (6, "15")]:
            await player.send(channel, f"!add {count}")
            assert channel.last_message.content == answer
            await env.advance_time(3600)
