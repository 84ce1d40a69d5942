"""The work that is too heavy for the bot's own process: `await worker.run(jobs.draw_chart, chart)`.

Each job imports its function only once it is in the worker, so the bot never loads matplotlib or icepool.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from bot.worker import Lane, job

if TYPE_CHECKING:  # every lane's process imports this module, and should load no more than its jobs need
    from bot.files.roster.records import Roster, Row
    from bot.model.entry import Archive
    from bot.ui.card import Card
    from bot.ui.charts import Chart
    from bot.ui.odds import Answer
    from mechanics.advice import Comparison
    from mechanics.ap import Pool, Rules
    from mechanics.pool_sizes import Survey
    from mechanics.race import Matchup
    from mechanics.simulation import Battle, Forecast

QUICK = Lane(niceness=5, most_jobs=256, idle_seconds=86_400)  # only for jobs of a few milliseconds
FIGURES = Lane(niceness=5, most_jobs=256, idle_seconds=86_400)
FIGHTS = Lane(niceness=5, most_jobs=256, idle_seconds=600)
PICTURES = Lane(niceness=10, most_jobs=256, idle_seconds=3600)
FILES = Lane(niceness=15, most_jobs=16, idle_seconds=60)  # few, as each may hold an upload in memory

_PATIENCE = 1.0  # seconds that a forecast may lose to a busy host before it settles for a wider margin


# These three count their own work, and stop long before the deadline on any but a very busy machine.
@job(FIGURES, deadline=10, cached=True)
def recommended() -> Callable[[int, Pool | None, Pool | None, Rules, str | int], int]:
    """Takes an Art, the attacker's and the target's pools, the rules and the target's stance."""
    from mechanics.advice import recommended

    return recommended


@job(FIGURES, deadline=10, cached=True)
def compare_splits() -> Callable[[Matchup], Comparison]:
    from mechanics.advice import compare

    return compare


@job(FIGURES, deadline=10, cached=True)
def pool_sizes() -> Callable[[int, int, Rules], Survey]:
    """Takes an Art, a Rhythm and the rules."""
    from mechanics.pool_sizes import survey

    return survey


@job(FIGHTS, deadline=120, cached=lambda found: not found.hurried)
def forecast() -> Callable[[Battle], Forecast]:
    """Only time spent waiting for a core counts, so a host that is merely slow gives the usual answer."""
    from mechanics.simulation import forecast

    def patiently(battle: Battle) -> Forecast:
        limit = time.monotonic() - time.process_time() + _PATIENCE
        return forecast(battle, lambda: time.monotonic() - time.process_time() > limit)

    return patiently


@job(FIGURES, deadline=4, cached=True)
def dice_odds() -> Callable[[str, Mapping[str, int], str | None], Answer]:
    """Takes dice, the roller's attributes and the opposing dice."""
    from bot.ui.odds.dice import answer

    return answer


small_dice_odds = replace(dice_odds, lane=QUICK)


@job(PICTURES, deadline=30, cached=True)  # a chart's work is bounded, but busy cores starve this lane
def draw_chart() -> Callable[[Chart], bytes]:
    from bot.ui.charts.draw import draw, warm_up

    warm_up()
    return draw


@job(PICTURES, deadline=30)
def draw_faces() -> Callable[[], dict[str, bytes]]:
    from bot.ui.face_art import draw_all

    return draw_all


@job(FILES, deadline=20)
def read_roster() -> Callable[[str, bytes, str], Roster]:
    """Takes a file's name and content, and the sender's locale."""
    from bot.files.roster.reading import read

    return read


@job(FILES, deadline=20)
def write_roster() -> Callable[[Sequence[Row], Literal["csv", "xlsx", "json"]], bytes]:
    from bot.files.roster.writing import write

    return write


@job(FILES, deadline=120)
def read_table() -> Callable[[bytes], tuple[Archive, list[bytes]]]:
    from bot.files.archive import read

    return read


@job(FILES, deadline=120)
def export_table() -> Callable[[Path, int, str, int], list[Card]]:
    """Takes the database's path, the table's id, the format and the upload limit."""
    from bot.ui.exports import export

    return export
