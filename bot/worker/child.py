"""The inside of a lane's process. It answers a request with None as the job starts, then with its outcome."""

import faulthandler
import os
import pickle
import pkgutil
import shutil
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from typing import IO, NoReturn

from bot.worker.declaring import TooCostly, WorkerFailed
from mechanics.errors import Refusal
from mechanics.messages import _

MEMORY_CAP = 2**30
_FOLDER = "clatter-job-"
_ABANDONED_AFTER = 600  # No job lasts this many seconds.
_temporary = cache(tempfile.gettempdir)  # This keeps the system's folder, since each job gets its own.


def serve(niceness: int, idle_seconds: float) -> NoReturn:
    _confine(niceness)
    # The pipes move off the standard streams. A stray print would garble the answers, and on Windows
    # importing numpy hangs while a thread is blocked reading standard input (numpy/numpy#24290).
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    inbox: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    try:
        while _address_space() < MEMORY_CAP // 3:  # What one job leaves behind must not fail the next.
            _send(answers, _answer(inbox.get(timeout=idle_seconds), answers))
    finally:
        os._exit(0)


def remove_folders(pid: int) -> None:
    """Remove one process's temporary folders, and any left by a process that was killed with its bot."""
    with suppress(OSError):
        for folder in Path(_temporary()).glob(f"{_FOLDER}*"):
            with suppress(OSError):
                abandoned = time.time() - folder.stat().st_mtime > _ABANDONED_AFTER
                if abandoned or folder.name.startswith(f"{_FOLDER}{pid}-"):
                    shutil.rmtree(folder)


def _listen(requests: IO[bytes], inbox: SimpleQueue[bytes]) -> None:
    """Queue each request, and exit when the pipe closes. A thread notices the bot's death even mid-job."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        remove_folders(os.getpid())
        os._exit(0)


def _send(answers: IO[bytes], answer: bytes | Exception | None) -> None:
    pickle.dump(answer, answers)
    answers.flush()


def _answer(request: bytes, answers: IO[bytes]) -> bytes | Exception:
    with suppress(OSError):  # Most jobs need no folder.
        tempfile.tempdir = tempfile.mkdtemp(prefix=f"{_FOLDER}{os.getpid()}-", dir=_temporary())
    try:
        name, args = pickle.loads(request)
        job = pkgutil.resolve_name(name)
        function = job.load()
        _send(answers, None)
        # The bot enforces the deadline. This ends an orphan whose job holds the GIL, so that _listen cannot.
        faulthandler.dump_traceback_later(job.deadline + 2, exit=True, file=1)
        return pickle.dumps(function(*args))
    except Refusal as refusal:
        return Refusal(refusal.message, refusal.excerpt)  # A subclass's module may be too heavy for the bot.
    except MemoryError:
        return TooCostly(_("That takes too much memory to work out. Try something smaller."))
    except BaseException:
        return WorkerFailed(traceback.format_exc())
    finally:
        faulthandler.cancel_dump_traceback_later()
        remove_folders(os.getpid())


def _confine(niceness: int) -> None:
    if sys.platform != "win32":
        import resource

        with suppress(OSError):
            os.nice(niceness)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # macOS refuses, as does a host whose own cap is lower.
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        with suppress(OSError):  # A host that runs out of memory should kill this process, and not the bot.
            Path("/proc/self/oom_score_adj").write_text("1000")


def _address_space() -> int:
    """Return this process's address space in bytes, or 0 where the system does not say."""
    if sys.platform == "linux":
        with suppress(OSError):
            return int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    return 0
