"""A lane's process as the bot sees it.

Pools built on multiprocessing would not do: they hand on the token, and a job in one outlives a killed bot.
"""

import asyncio
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from bot.worker.child import remove_folders
from bot.worker.declaring import Busy, Lane, TooCostly, WorkerFailed

# Starting and importing get this many seconds before a job's own deadline begins. They can take minutes
# on busy cores, and a process that is killed meanwhile leaves all of that work to the next.
ALLOWANCE = 300.0
CLOSED = "Clatter is shutting down. Try again when it is back."

_WITHHELD = {"DISCORD_TOKEN", "MPLBACKEND"}
# Each thread reserves address space, which counts against the memory cap.
_ONE_EACH = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX"), "1")
_WINDOWS_FLAGS = 0
if sys.platform == "win32":
    _WINDOWS_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS


class Process:
    """Started on first use, and again whenever it has ended."""

    def __init__(self, lane: Lane) -> None:
        self.thread = ThreadPoolExecutor(1, thread_name_prefix="worker")
        self._lane = lane
        self._child: subprocess.Popen[bytes] | None = None
        self._closed = self._overdue = False

    def ask(self, request: bytes, deadline: float) -> bytes:
        """The job's pickled result. This blocks, so run it on `self.thread`."""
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
                raise TooCostly("That takes too long to work out. Try something smaller.") from None
            if was_idle and not started and not self._overdue:  # it ended between jobs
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
        timer = threading.Timer(0 if self._closed else seconds, expire)  # close() may have missed a new child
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
                process_group=0,  # keeps Ctrl-C away; Windows ignores it
                creationflags=_WINDOWS_FLAGS,
            )
        except OSError as error:
            raise WorkerFailed(f"The worker process could not start: {error}") from error
        return self._child

    def _dispose(self) -> None:
        if child := self._child:
            self._child = None
            with suppress(OSError), child:  # closes its pipes and waits; half a request may be left to flush
                child.kill()
            remove_folders(child.pid)
