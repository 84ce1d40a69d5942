"""The queues of jobs, and each lane's process as the bot sees it.

Threads do all the waiting, so an idle worker leaves nothing on the event loop. Pools built on multiprocessing
would not do: they hand on the token, and a job in one outlives a killed bot.
"""

import asyncio
import hashlib
import io
import os
import pickle
import subprocess
import sys
import threading
from collections import Counter, OrderedDict, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import cast

from bot.worker.child import remove_folders
from bot.worker.declaring import Args, Busy, Job, Lane, Result, TooCostly, WorkerFailed
from mechanics.messages import _

# Starting and importing get this many seconds before a job's own deadline begins. They can take minutes
# on busy cores, and a process that is killed meanwhile leaves all of that work to the next.
ALLOWANCE = 300.0
LONGEST_WAIT = 450.0  # A job waits this many seconds for its turn. Discord takes no reply after 15 minutes.
MOST_RESULTS = 256
MOST_BYTES = 4 * 2**20
CLOSED = _("Clatter is shutting down. Try again when it is back.")

_BUSY = _("Clatter has a lot to work out just now. Try again in a moment; rolls still work.")
_WITHHELD = {"DISCORD_TOKEN", "MPLBACKEND"}
# Each thread reserves address space, which counts against the memory cap.
_ONE_EACH = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX"), "1")
_WINDOWS_FLAGS = 0
if sys.platform == "win32":
    _WINDOWS_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS


class Worker:
    """The lanes' queues. Each runs one job at a time, in the order asked."""

    def __init__(self) -> None:
        self._processes: dict[Lane, Process] = {}
        self._turns = defaultdict[Lane, asyncio.Lock](asyncio.Lock)
        self._jobs = Counter[Lane]()
        self._caches = defaultdict[Lane, ResultCache](ResultCache)  # Charts must not push out figures.
        self._closed = False

    def known(self, job: Job[Result, *Args], *args: *Args) -> Result | None:
        """Return the cached result, if there is one."""
        result = self._caches[job.lane].get(_key(_request(job.name, args)))
        return pickle.loads(result) if result else None

    async def run(self, job: Job[Result, *Args], *args: *Args) -> Result:
        """Return the job's result, or raise its own Refusal, TooCostly, Busy or WorkerFailed."""
        request = _request(job.name, args)
        key = _key(request) if job.cached else b""
        result = self._caches[job.lane].get(key) or await self._work_out(job, request, key)
        return cast(Result, pickle.loads(result))

    async def close(self) -> None:
        """Kill the processes. Running, waiting and later jobs raise Busy."""
        self._closed = True
        while self._processes:
            await self._processes.popitem()[1].close()

    async def _work_out(self, job: Job[Result, *Args], request: bytes, key: bytes) -> bytes:
        if self._jobs[job.lane] >= job.lane.most_jobs:
            raise Busy(_BUSY)
        loop = asyncio.get_running_loop()
        asked = loop.time()
        self._jobs[job.lane] += 1
        try:
            async with self._turns[job.lane]:
                if self._closed:
                    raise Busy(CLOSED)
                if result := self._caches[job.lane].get(key):  # The same job was ahead in the queue.
                    return result
                if loop.time() - asked > LONGEST_WAIT:
                    raise Busy(_BUSY)
                process = self._processes[job.lane] = self._processes.get(job.lane) or Process(job.lane)
                result = await loop.run_in_executor(process.thread, process.ask, request, job.deadline)
                if job.cached(pickle.loads(result)) if callable(job.cached) else job.cached:
                    self._caches[job.lane].put(key, result)
                return result
        finally:
            self._jobs[job.lane] -= 1


class Process:
    """A lane's process, which starts on first use and again whenever it has ended."""

    def __init__(self, lane: Lane) -> None:
        self.thread = ThreadPoolExecutor(1, thread_name_prefix="worker")
        self._lane = lane
        self._child: subprocess.Popen[bytes] | None = None
        self._closed = self._overdue = False

    def ask(self, request: bytes, deadline: float) -> bytes:
        """Return the job's pickled result. This blocks, so run it on `self.thread`."""
        was_idle, started = self._child is not None, False
        child = self._child or self._start()
        try:
            answer = self._exchange(child, request, ALLOWANCE)
            if started := answer is None:
                answer = self._exchange(child, None, deadline)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._dispose()
            if self._closed:
                raise Busy(CLOSED) from None
            if started and self._overdue:
                raise TooCostly(_("That takes too long to work out. Try something smaller.")) from None
            if was_idle and not started and not self._overdue:  # The process ended between jobs.
                return self.ask(request, deadline)
            fault = "stopped answering" if self._overdue else f"ended with exit code {child.returncode}"
            raise WorkerFailed(f"The worker process {fault}.") from None
        if isinstance(answer, Exception):
            raise answer
        assert answer
        return answer

    async def close(self) -> None:
        self._closed = True
        if child := self._child:
            child.kill()
        disposed = asyncio.get_running_loop().run_in_executor(self.thread, self._dispose)
        self.thread.shutdown(wait=False)
        await asyncio.shield(disposed)

    def _exchange(
        self, child: subprocess.Popen[bytes], request: bytes | None, seconds: float
    ) -> bytes | Exception | None:
        def expire() -> None:
            self._overdue = True
            child.kill()

        assert child.stdin and child.stdout
        self._overdue = False
        timer = threading.Timer(0 if self._closed else seconds, expire)  # close() can miss a new child.
        timer.start()
        try:
            if request:
                pickle.dump(request, child.stdin)
                child.stdin.flush()
            answer: bytes | Exception | None = pickle.load(child.stdout)
            return answer
        finally:
            timer.cancel()

    def _start(self) -> subprocess.Popen[bytes]:
        if self._closed:
            raise Busy(CLOSED)
        environment = {name: value for name, value in os.environ.items() if name.upper() not in _WITHHELD}
        code = f"from bot.worker.child import serve; serve({self._lane.niceness}, {self._lane.idle_seconds})"
        try:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-c", code],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment | _ONE_EACH | {"PYTHONPATH": os.pathsep.join(sys.path)},
                process_group=0,  # This keeps Ctrl-C away, except on Windows.
                creationflags=_WINDOWS_FLAGS,
            )
        except OSError as error:
            raise WorkerFailed(f"The worker process could not start: {error}") from error
        return self._child

    def _dispose(self) -> None:
        if child := self._child:
            self._child = None
            # Leaving the block closes the pipes and waits. Half a request may then fail to flush.
            with suppress(OSError), child:
                child.kill()
            remove_folders(child.pid)


class ResultCache:
    """The latest results used. They are pickled, so their size is known and each caller gets a copy."""

    def __init__(self) -> None:
        self._results: OrderedDict[bytes, bytes] = OrderedDict()

    def get(self, key: bytes) -> bytes | None:
        if key in self._results:
            self._results.move_to_end(key)
        return self._results.get(key)

    def put(self, key: bytes, result: bytes) -> None:
        if len(result) <= MOST_BYTES // 4:  # A larger result would push out too many others.
            self._results[key] = result
        while len(self._results) > MOST_RESULTS or sum(map(len, self._results.values())) > MOST_BYTES:
            self._results.popitem(last=False)


def _request(name: str, args: object) -> bytes:
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer)
    pickler.fast = True  # With a memo, equal arguments would differ by which objects they share.
    pickler.dump((name, args))
    return buffer.getvalue()


def _key(request: bytes) -> bytes:
    return hashlib.sha256(request).digest()
