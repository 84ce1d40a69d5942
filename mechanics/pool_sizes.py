"""How many AP a character needs: what a pool of each size buys, and how often one hit ends it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from mechanics import advice, wota
from mechanics.ap import Pool, Rules

_MOST_SIZES = 19


@dataclass(frozen=True, slots=True)
class PoolSize:
    ap: int
    actions: Fraction  # A turn has this many actions on average, in the long run.
    one_hit: Fraction  # One hit K.O.s a full pool with this chance.
    deadliest: Fraction  # The deadliest split does so with this chance.
    deadliest_rhythm: int


@dataclass(frozen=True, slots=True)
class Survey:
    art: int
    rhythm: int
    rules: Rules
    safe: int  # This is the least AP that no one hit can fell.
    safe_at_rhythm: int
    once_spent: Fraction  # One hit fells a safe pool that is empty, but unhurt, with this chance.
    sizes: Sequence[PoolSize]  # The sizes run up to `safe`. A large Art has only an even spread of them.


def survey(art: int, rhythm: int, rules: Rules, thresholds: wota.WotaThresholds = wota.STANDARD) -> Survey:
    """Survey pools for a character who acts with this split and faces the same Art. Nobody Evades."""
    split = wota.split(art, rhythm, 0, thresholds)
    splits = [wota.split(art, other, 0, thresholds) for other in range(art + 1)]
    safe, safe_at_rhythm = max(map(_out_of_reach, splits)), _out_of_reach(split)
    step = -(-safe // _MOST_SIZES)
    totals = sorted({*range(step, safe, step), safe_at_rhythm, safe})
    durations = [0] * (art + 1)
    for (duration, _), ways in split.outcomes().items():
        durations[duration] += ways
    sizes = []
    for ap in totals:
        chances = [_one_hit(rules, Pool(ap, ap), other) for other in splits]
        actions = (
            _actions_in_debt(ap, durations, rules) if rules.overspend == "debt" else _actions(ap, durations)
        )
        most = max(chances)
        sizes.append(PoolSize(ap, actions, chances[rhythm], most, chances.index(most)))
    return Survey(art, rhythm, rules, safe, safe_at_rhythm, _one_hit(rules, Pool(0, safe), split), sizes)


def _out_of_reach(split: wota.Split) -> int:
    return split.intensities.stop if split.d4s else 1


def _one_hit(rules: Rules, target: Pool, split: wota.Split) -> Fraction:
    felling = advice.felled_by(rules, target, split)
    return split.fells(min(felling)) if felling else Fraction(0)


def _actions(most_ap: int, durations: Sequence[int]) -> Fraction:
    """Return the mean number of actions that a full pool buys. `durations` counts the ways to each cost."""
    costly = sum(durations[1:])
    scale = costly**most_ap  # At this scale every mean is a whole number.
    means = [0]
    for ap in range(1, most_ap + 1):
        later = sum(ways * means[ap - cost] for cost, ways in enumerate(durations[:ap]) if cost)
        means.append((sum(durations) * scale + later) // costly)
    return Fraction(means[-1], scale)


def _actions_in_debt(most_ap: int, durations: Sequence[int], rules: Rules) -> Fraction:
    """Return the long-run mean of actions in a turn, where each begins with what the last left owing."""
    if most_ap >= len(durations) - 2:  # No debt can exceed a refill, so every AP of every cost is paid.
        return Fraction(most_ap * sum(durations), sum(cost * ways for cost, ways in enumerate(durations)))
    # One equation for each AP that an action may begin with: lead[ap] + rate = turns passed + lead[next AP].
    # The lead of a full pool is 0, so its column holds the rate, in turns an action.
    rows = []
    for ap in range(1, most_ap + 1):
        row = [0] * (most_ap + 1)
        row[ap - 1] = sum(durations)
        for cost, ways in enumerate(durations):
            pool = Pool(ap, most_ap).charged(cost, rules)
            while not pool.ap:
                pool = pool.refreshed(rules)
                row[-1] += ways
            row[pool.ap - 1] -= ways
        row[-2] = sum(durations)
        rows.append(row)
    divisor = 1
    while len(rows) > 1:  # This is Bareiss's elimination, which stays in whole numbers.
        (pivot, *top), *rest = rows
        rows = [
            [(pivot * x - first * y) // divisor for x, y in zip(row, top, strict=True)]
            for first, *row in rest
        ]
        divisor = pivot
    return Fraction(*rows[0])
