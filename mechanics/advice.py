"""Every split of an Art side by side, and the one that is recommended."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from mechanics import combat, race, wota
from mechanics.ap import Pool, Rules
from mechanics.race import Matchup, Race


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
    thresholds: wota.WotaThresholds = wota.STANDARD,
) -> int:
    """Return the Rhythm that most often wins the K.O. race, or else gives the most Intensity per AP."""
    matchup = Matchup(art, attacker, target, rules, stance, thresholds=thresholds)
    return _best(matchup, _races(matchup))


def by_intensity_per_ap(art: int, thresholds: wota.WotaThresholds = wota.STANDARD) -> int:
    return _best(Matchup(art, thresholds=thresholds), [])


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


def _races(matchup: Matchup) -> list[Race]:
    return race.races(matchup) if 0 < race.steps(matchup) <= race.MOST_STEPS else []


def _best(matchup: Matchup, races: Sequence[Race]) -> int:
    def merit(rhythm: int) -> tuple[Fraction | int, Fraction, bool]:
        split = matchup.split(rhythm)
        return races[rhythm].chance if races else 0, split.intensity_per_ap, split.d4s > 0

    return max(range(matchup.art + 1), key=merit)
