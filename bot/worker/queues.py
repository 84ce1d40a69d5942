"""The queues of jobs. Threads do all the waiting, so an idle worker leaves nothing on the event loop."""

import asyncio
import hashlib
import io
import pickle
from collections import Counter, OrderedDict, defaultdict
from typing import cast

from bot.worker.declaring import Args, Busy, Job, Lane, Result
from bot.worker.process import CLOSED, Process

MOST_RESULTS = 256
MOST_BYTES = 4 * 2**20
LONGEST_WAIT = 450.0  # seconds before a job's turn; Discord takes no reply after 15 minutes
_BUSY = "Clatter has a lot to work out just now. Try again in a moment; rolls still work."


class ResultCache:
    """The latest used results, kept pickled: their size is known, and each caller gets its own copy."""

    def __init__(self) -> None:
        self._results: OrderedDict[bytes, bytes] = OrderedDict()

    def get(self, key: bytes) -> bytes | None:
        if key in self._results:
            self._results.move_to_end(key)
        return self._results.get(key)

    def put(self, key: bytes, result: bytes) -> None:
        if len(result) <= MOST_BYTES // 4:  # or it would push out too many others
            self._results[key] = result
        while len(self._results) > MOST_RESULTS or sum(map(len, self._results.values())) > MOST_BYTES:
            self._results.popitem(last=False)


class Worker:
    """Runs one job at a time in each lane, in the order asked."""

    def __init__(self) -> None:
        self._processes: dict[Lane, Process] = {}
        self._turns = defaultdict[Lane, asyncio.Lock](asyncio.Lock)
        self._jobs = Counter[Lane]()
        self._caches = defaultdict[Lane, ResultCache](ResultCache)  # so that charts push out no figures
        self._closed = False

    def known(self, job: Job[Result, *Args], *args: *Args) -> Result | None:
        """The cached result, if there is one."""
        result = self._caches[job.lane].get(_key(_request(job.name, args)))
        return pickle.loads(result) if result else None

    async def run(self, job: Job[Result, *Args], *args: *Args) -> Result:
        """Raises the job's own Refusal, TooCostly, Busy or WorkerFailed."""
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
                if result := self._caches[job.lane].get(key):  # the same job was ahead in the queue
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


def _request(name: str, args: object) -> bytes:
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer)
    pickler.fast = True  # no memo, or equal arguments would differ by which objects they share
    pickler.dump((name, args))
    return buffer.getvalue()


def _key(request: bytes) -> bytes:
    return hashlib.sha256(request).digest()
