"""Running CPU work in other processes, with a deadline, so that rolls never wait for it."""

from bot.worker.declaring import Busy, Job, Lane, TooCostly, WorkerFailed, job
from bot.worker.queues import Worker

__all__ = ["Busy", "Job", "Lane", "TooCostly", "Worker", "WorkerFailed", "job"]
