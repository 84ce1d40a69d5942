"""The odds that are too heavy for the bot's own process, which never loads icepool."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace

from bot.features.odds.parts import Answer
from bot.worker.declaring import FIGURES, Lane, job
from mechanics.advice import Comparison, Survey
from mechanics.ap import Rules
from mechanics.race import Matchup
from mechanics.simulation import Battle, Forecast
from mechanics.variants import Variant

QUICK = Lane(niceness=5, most_jobs=256, idle_seconds=86_400)  # Its jobs take a few milliseconds.
FIGHTS = Lane(niceness=5, most_jobs=256, idle_seconds=600)
_PATIENCE = 1.0  # A forecast that loses this many seconds to a busy host settles for a wider margin.


@job(FIGURES, deadline=10, cached=True)
def compare_splits() -> Callable[[Matchup], Comparison]:
    from mechanics.advice import compare

    return compare


@job(FIGURES, deadline=10, cached=True)
def pool_sizes() -> Callable[[int, int, Rules, Variant], Survey]:
    """Survey the sizes of pool for an Art, a Rhythm, the rules and a variant."""
    from mechanics.advice import survey

    return survey


@job(FIGHTS, deadline=120, cached=lambda found: not found.hurried)
def forecast() -> Callable[[Battle], Forecast]:
    """Simulate a fight. Only waiting for a core hurries it, so a slow host gives the usual answer."""
    from mechanics.simulation import forecast

    def patiently(battle: Battle) -> Forecast:
        limit = time.monotonic() - time.process_time() + _PATIENCE
        return forecast(battle, lambda: time.monotonic() - time.process_time() > limit)

    return patiently


@job(FIGURES, deadline=4, cached=True)
def dice_odds() -> Callable[[str, Mapping[str, int], str | None, Variant], Answer]:
    """Answer for some dice, the roller's attributes, any opposing dice and a variant."""
    from bot.features.odds.dice_answer import answer

    return answer


small_dice_odds = replace(dice_odds, lane=QUICK)


@job(FIGURES, deadline=10)
def dice_csv() -> Callable[[str, Mapping[str, int], str | None, Variant], bytes]:
    from bot.features.odds.dice_answer import as_csv

    return as_csv


small_dice_csv = replace(dice_csv, lane=QUICK)
