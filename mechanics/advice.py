"""Advice for WotA: every split of an Art side by side, the recommended one, and how many AP to have."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from mechanics import combat, race, wota
from mechanics.ap import Pool, Rules
from mechanics.race import Matchup, Race
from mechanics.variants import STANDARD, Variant

_MOST_SIZES = 19


@dataclass(frozen=True, slots=True)
class Prospect:
    """What one Rhythm promises."""

    rhythm: int
    declared: wota.Split  # These are the dice before the target's own Evade.
    evade: int  # The target is taken to choose this Evade.
    felling: frozenset[int]  # These Intensities K.O. the target, once the Evade is paid for.
    race: Fraction | None

    @property
    def rolled(self) -> wota.Split:
        return self.declared.evaded(self.evade)

    @property
    def one_hit(self) -> Fraction:
        """Return the chance of a K.O. in one action."""
        return self.rolled.fells(min(self.felling)) if self.felling else Fraction(0)


@dataclass(frozen=True, slots=True)
class Comparison:
    matchup: Matchup
    prospects: Sequence[Prospect]  # A prospect's place is its Rhythm.
    best: int

    @property
    def by_race(self) -> bool:
        """Return whether the race chose the best split. There may be no race, or no split that wins it."""
        return bool(self.prospects[self.best].race)


def recommended(
    art: int,
    attacker: Pool | None,
    target: Pool | None,
    rules: Rules,
    stance: str | int = "ask",
    variant: Variant = STANDARD,
) -> int:
    """Return the Rhythm that most often wins the K.O. race, or else gives the most Intensity per AP.

    Both count the target's Evade.
    """
    matchup = Matchup(art, attacker, target, rules, stance, variant=variant)
    return _best(matchup, _races(matchup))


def by_intensity_per_ap(art: int, variant: Variant = STANDARD) -> int:
    return _best(Matchup(art, variant=variant), [])


def compare(matchup: Matchup, racing: bool = True) -> Comparison:
    races = _races(matchup) if racing else []
    prospects = []
    for rhythm in range(matchup.art + 1):
        declared = matchup.split(rhythm)
        evade = races[rhythm].evade if races else matchup.evade(declared)
        felling = felled_by(matchup.rules, matchup.target, declared.evaded(evade), evade)
        prospects.append(Prospect(rhythm, declared, evade, felling, races[rhythm].chance if races else None))
    return Comparison(matchup, prospects, _best(matchup, races))


def felled_by(rules: Rules, target: Pool | None, rolled: wota.Split, evade: int = 0) -> frozenset[int]:
    """Return the Intensities of these dice that K.O. the target."""
    possible = rolled.intensities if rolled.d4s and rolled.d6s else ()
    after = {damage: combat.attack(rules, None, target, evade, 0, damage).defender for damage in possible}
    return frozenset(damage for damage, pool in after.items() if pool and pool.ko)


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


def survey(art: int, rhythm: int, rules: Rules, variant: Variant = STANDARD) -> Survey:
    """Survey pools for a character who acts with this split and faces the same Art. Nobody Evades."""
    split = wota.split(art, rhythm, 0, variant)
    splits = [wota.split(art, other, 0, variant) for other in range(art + 1)]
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


def _races(matchup: Matchup) -> list[Race]:
    return race.races(matchup) if matchup.repeatable and 0 < race.steps(matchup) <= race.MOST_STEPS else []


def _best(matchup: Matchup, races: Sequence[Race]) -> int:
    def merit(rhythm: int) -> tuple[Fraction | int, Fraction, bool]:
        split = matchup.split(rhythm)
        split = split.evaded(matchup.evade(split))
        return races[rhythm].chance if races else 0, split.intensity_per_ap, split.d4s > 0

    return max(range(matchup.art + 1), key=merit)


def _out_of_reach(split: wota.Split) -> int:
    return split.intensities.stop if split.d4s else 1


def _one_hit(rules: Rules, target: Pool, split: wota.Split) -> Fraction:
    felling = felled_by(rules, target, split)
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
