"""What a job is, the lanes in which jobs run, and how one can fail."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, TypeVarTuple

from mechanics.errors import Refusal

Result = TypeVar("Result")
Args = TypeVarTuple("Args")


class TooCostly(Refusal):
    """The deadline or the memory cap stopped the job."""


class Busy(Refusal):
    """The job did not get its turn, or the worker was closed under it."""


class WorkerFailed(Exception):
    """The job raised something other than a Refusal, or its process died. The text is for the log."""


@dataclass(frozen=True, eq=False)
class Lane:
    """A queue with a process of its own. A job waits only for others in its lane."""

    niceness: int  # From 0 to 19, this says how readily its process gives up the CPU.
    most_jobs: int  # This counts the running job and those that wait.
    idle_seconds: float  # Its process ends after this long, to free the memory.


FIGURES = Lane(niceness=5, most_jobs=256, idle_seconds=86_400)
PICTURES = Lane(niceness=10, most_jobs=256, idle_seconds=3600)
FILES = Lane(niceness=15, most_jobs=16, idle_seconds=60)  # It takes few jobs, as each may hold an upload.


@dataclass(frozen=True)
class Job(Generic[Result, *Args]):
    name: str
    load: Callable[[], Callable[[*Args], Result]]
    lane: Lane
    deadline: float
    cached: Callable[[Result], bool] | bool  # A function here says which results to keep.


def job(
    lane: Lane, *, deadline: float, cached: Callable[[Any], bool] | bool = False
) -> Callable[[Callable[[], Callable[[*Args], Result]]], Job[Result, *Args]]:
    """Declare a job, on a function that imports and returns the one to call. Only the call is timed."""
    return lambda load: Job(f"{load.__module__}:{load.__name__}", load, lane, deadline, cached)
