"""Jobs for the worker's tests. They run in the worker process."""

import operator
import os
import stat
import sys
import tempfile
import time
import uuid
from pathlib import Path

from bot.worker.declaring import Lane, job
from mechanics.errors import Refusal
from mechanics.messages import _

LANE = Lane(niceness=10, most_jobs=3, idle_seconds=60)
_hoard = []


@job(LANE, deadline=60)
def call():
    return operator.call


@job(LANE, deadline=0.2)
def call_briefly():
    return operator.call


@job(Lane(niceness=10, most_jobs=3, idle_seconds=0.2), deadline=60)
def call_elsewhere():
    return operator.call


@job(LANE, deadline=0.8)
def slow_to_import():
    time.sleep(1)
    return int


@job(LANE, deadline=60)
def never_imported():
    hang(os.environ["MARKER"])


@job(LANE, deadline=60, cached=True)
def unique():
    return lambda size, *labels: [uuid.uuid4(), bytes(size)]


def refuse():
    raise Refusal(_("A die needs sides, not {sides}.", sides=0), "1d0\n  ^")


def chatter():
    print("noise", flush=True)
    return os.write(1, b"more noise")


def standard_input():
    """Gives what a library would find there, without waiting on a pipe."""
    return "a pipe" if stat.S_ISFIFO(os.fstat(0).st_mode) else sys.stdin.read()


def hoard(size):
    _hoard.append(bytes(size))
    return os.getpid()


def hang(marker, hold_the_gil=False):
    litter()
    draft = Path(f"{marker}.draft")
    draft.write_text(str(os.getpid()))
    draft.replace(marker)
    if hold_the_gil:
        sum(range(10**14))
    time.sleep(60)


def wait_for(marker):
    while not Path(marker).exists():
        time.sleep(0.01)
    return "released"


def modules():
    import bot.features.odds.jobs  # noqa: F401

    return set(sys.modules)


def opened_by_drawing(charts):
    """Gives the modules and files that a process's first charts load inside their deadline."""
    from bot.charts.jobs import draw_chart

    draw, loaded = draw_chart.load(), []
    sys.addaudithook(lambda event, details: event in ("import", "open") and loaded.append(str(details[0])))
    for chart in charts:
        draw(chart)
    return loaded


def set_patience(seconds):
    from bot.features.odds import jobs

    jobs._PATIENCE = seconds


def litter():
    handle, path = tempfile.mkstemp()
    os.close(handle)
    return path
