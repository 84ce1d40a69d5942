import asyncio
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from sample_jobs import call, call_briefly, call_elsewhere, hang, litter, modules, standard_input

from bot.worker import Busy, TooCostly, WorkerFailed

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and priorities")
HERE = Path(__file__).parent


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


def is_running(pid):
    if sys.platform == "linux":  # a container may never reap an orphan
        try:
            return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
        except OSError:
            return False
    return subprocess.run(["ps", "-p", str(pid)], capture_output=True).returncode == 0


@pytest.fixture
async def parent(tmp_path, temporary):
    """Starts a bot of sorts, and gives it and its worker's id once the worker is in a job that never ends."""
    parents = []

    async def start(job="call", hold_the_gil=False):
        marker = tmp_path / "pid"
        script = (
            f"import asyncio, sys\nsys.path[:0] = {[str(HERE), str(HERE.parents[1])]}\n"
            "import sample_jobs, dataclasses\nfrom bot.worker import Worker\n"
            f"job = dataclasses.replace(sample_jobs.{job}, deadline=60)\n"
            f"asyncio.run(Worker().run(job, sample_jobs.hang, {str(marker)!r}, {hold_the_gil}))"
        )
        parents.append(
            subprocess.Popen([sys.executable, "-c", script], env=os.environ | {"MARKER": str(marker)})
        )
        await until(marker.exists)
        return parents[-1], int(marker.read_text())

    yield start
    for process in parents:
        process.kill()
        process.wait()


@posix_only
async def test_a_process_that_died_while_idle_is_replaced(worker):
    os.kill(await worker.run(call, os.getpid), signal.SIGKILL)
    assert await worker.run(call, abs, -5) == 5


@posix_only
async def test_an_idle_process_ends_and_comes_back_when_needed(worker):
    pid = await worker.run(call_elsewhere, os.getpid)
    await until(lambda: not is_running(pid))
    assert await worker.run(call_elsewhere, os.getpid) != pid


@posix_only
async def test_it_is_out_of_reach_of_ctrl_c_and_yields_the_cpu(worker):
    assert await worker.run(call, os.getpgrp) != os.getpgrp()
    assert await worker.run(call, os.nice, 0) >= min(os.nice(0) + 10, 19)


@posix_only
async def test_closing_ends_every_job_and_leaves_nothing(worker, tmp_path, temporary):
    other_lane = await worker.run(call_elsewhere, os.getpid)
    marker = tmp_path / "pid"
    running, waiting = worker.run(call, hang, marker, True), worker.run(call, os.getpid)
    answers = asyncio.gather(running, waiting, return_exceptions=True)
    await until(marker.exists)
    await worker.close()
    assert not is_running(int(marker.read_text())) and not is_running(other_lane)
    assert not list(temporary.iterdir())
    assert [type(answer) for answer in await answers] == [Busy, Busy]
    await worker.close()
    with pytest.raises(Busy):
        await worker.run(call, os.getpid)


async def test_closing_ends_a_process_that_is_only_just_starting(worker, tmp_path):
    running = asyncio.create_task(worker.run(call, hang, tmp_path / "pid"))
    await asyncio.sleep(0)
    await worker.close()
    with pytest.raises(Busy):
        await running


async def test_temporary_files_last_only_as_long_as_their_job(worker, tmp_path, temporary):
    assert Path(await worker.run(call, litter)).is_relative_to(temporary)
    assert not list(temporary.iterdir())
    with pytest.raises(TooCostly):
        await worker.run(call_briefly, hang, tmp_path / "pid")
    assert not list(temporary.iterdir())


@posix_only
@pytest.mark.parametrize("job", ["call", "never_imported"])
async def test_it_clears_up_and_dies_with_its_parent_mid_job(parent, temporary, job):
    bot, pid = await parent(job)
    assert list(temporary.iterdir())
    bot.kill()
    await until(lambda: not is_running(pid))
    assert not list(temporary.iterdir())


@posix_only
async def test_an_orphan_whose_job_holds_the_gil_ends_after_its_deadline(parent):
    bot, pid = await parent("call_briefly", hold_the_gil=True)
    bot.kill()
    await until(lambda: not is_running(pid))


@posix_only
async def test_the_folder_of_a_process_killed_with_its_bot_is_removed_later(parent, worker, temporary):
    bot, pid = await parent(hold_the_gil=True)
    bot.kill()
    bot.wait()
    os.kill(pid, signal.SIGKILL)
    [left] = temporary.iterdir()
    await worker.run(call, os.getpid)
    assert left.exists()  # so new a folder may be another shard's
    (unrelated := temporary / "clatter-files-1").mkdir()
    for folder in (left, unrelated):
        os.utime(folder, (0, 0))
    await worker.run(call, os.getpid)
    assert list(temporary.iterdir()) == [unrelated]


async def test_it_gets_neither_the_token_nor_libraries_that_no_job_asked_for(worker, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "not-a-real-token")
    assert await worker.run(call, os.getenv, "DISCORD_TOKEN") is None
    assert not {"discord", "pytest", "matplotlib", "icepool", "openpyxl"} & await worker.run(call, modules)


async def test_standard_input_is_not_the_pipe_that_a_thread_waits_on(worker):
    """On Windows, importing numpy inspects standard input, and hangs behind a pending read of it."""
    assert await worker.run(call, standard_input) == ""


async def test_it_imports_from_where_the_bot_does(worker, tmp_path, monkeypatch):
    (tmp_path / "mechanics.py").write_text("raise SystemExit")
    monkeypatch.setattr(sys, "path", [str(Path(entry).absolute()) for entry in sys.path])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ".")
    assert await worker.run(call, abs, -5) == 5


async def test_a_process_that_cannot_start_is_a_failure(worker, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    with pytest.raises(WorkerFailed, match="could not start"):
        await worker.run(call, os.getpid)
