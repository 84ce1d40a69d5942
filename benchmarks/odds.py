"""Exact odds against icepool, and under a variant against the standard ones, in this process."""

import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path

import icepool

from benchmarks import timing
from benchmarks.checks import require
from benchmarks.report import Findings, Ratio, compare, per_second
from benchmarks.sizes import Sizes
from mechanics import advice, hilo, race, wota
from mechanics.ap import Pool, Rules
from mechanics.variants import STANDARD, Variant

_SPLITS = ((8, 3), (50, 19))  # Art and Rhythm, in about the same proportion
# With these thresholds no count of a d6's faces reduces, which makes the most work.
_VARIANT = Variant(hit=3, strong=6, slow=2, up=4, down=3)


async def against_icepool(sizes: Sizes, folder: Path) -> Findings:
    rows = []
    for art, rhythm in _SPLITS:
        require(wota.odds(art, rhythm) == _icepool_odds(art, rhythm), f"icepool disagrees at Art {art}")
        sides = (
            partial(_rate, partial(odds, art, rhythm), sizes.odds_seconds)
            for odds in (wota.odds, _icepool_odds)
        )
        ours, theirs = await timing.alternate(sizes.rounds, *sides)
        measure = f"Exact WotA odds, uncached, Art {art} with Rhythm {rhythm}"
        rows.append(compare(measure, ours, theirs, "icepool", per_second, Ratio(20, at_least=True)))
    return Findings(rows)


async def under_a_variant(sizes: Sizes, folder: Path) -> Findings:
    rows = []
    for name, ask in _QUESTIONS.items():
        require(ask(_VARIANT) != ask(STANDARD), f"the variant changes nothing in {name}")
        sides = (partial(_rate, partial(ask, each), sizes.odds_seconds) for each in (_VARIANT, STANDARD))
        ours, theirs = await timing.alternate(sizes.rounds, *sides)
        target = Ratio(0.5, at_least=True)
        rows.append(compare(f"{name}, under a variant", ours, theirs, "the standard", per_second, target))
    return Findings(rows, [f"The variant is {_VARIANT}."])


def _race(art: int, ap: int, target_ap: int, variant: Variant) -> list[race.Race]:
    return race.races(race.Matchup(art, Pool(ap, ap), Pool(target_ap, target_ap), Rules(), variant=variant))


_QUESTIONS: dict[str, Callable[[Variant], object]] = {
    "Hilo's odds": lambda variant: hilo.odds(3, variant=variant),
    "WotA's odds at Art 8": lambda variant: wota.odds(8, 3, variant=variant),
    "WotA's odds at Art 50": lambda variant: wota.odds(50, 19, variant=variant),
    "The K.O. race at Art 8, 12 AP against 17": partial(_race, 8, 12, 17),
    "The K.O. race at Art 20, 30 AP against 40": partial(_race, 20, 30, 40),
    "The AP table at Art 30": lambda variant: advice.survey(30, 6, Rules(), variant),
}


def _icepool_odds(art: int, rhythm: int) -> wota.Odds:
    # A die remembers its sums, so these are new ones and not the shared icepool.d4 and icepool.d6.
    d4, d6 = icepool.Die(range(1, 5)), icepool.Die(range(1, 7))
    d6s = art - rhythm
    success = rhythm @ (d4 == 4) >= 1
    intensity = success.if_else(d6s @ (d6 >= 4).if_else(2, 1), 0)
    duration = rhythm @ (d4 <= 3) + d6s @ (d6 <= 3)
    return wota.Odds(success.probability(True), _chances(intensity), _chances(duration))


def _chances(die: icepool.Die[int]) -> dict[int, Fraction]:
    return dict(zip(die.outcomes(), die.probabilities(), strict=True))


async def _rate(ask: Callable[[], object], seconds: float) -> float:
    began, calls = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - began) < seconds:
        ask()
        calls += 1
    return calls / elapsed
