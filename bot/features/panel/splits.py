"""What each Rhythm is likely to do, and which few are worth offering."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from bot.core.records import Stance, TableRules
from mechanics import combat, wota
from mechanics.ap import Pool

_MOST_OFFERED = 3  # With All splits, their buttons fill two rows of a phone.
# A Rhythm is worth offering for this share of the greatest mean Intensity, or for this chance of a K.O.
_WORTHWHILE, _DEADLY = Fraction(3, 4), Fraction(1, 10)


@dataclass(frozen=True, slots=True)
class Outlook:
    """One Rhythm, against the Evade that it is likely to meet."""

    rhythm: int
    rolled: wota.Split
    hit: Fraction
    ko: Fraction
    intensity: Fraction  # This is the mean, with a miss as 0.
    cost: Fraction  # This is the mean Duration.


@lru_cache(maxsize=256)
def outlooks(
    art: int, rules: TableRules, pool: Pool | None, stance: Stance, harms: bool
) -> tuple[Outlook, ...]:
    """Return every Rhythm from 1 up, against a target with this pool and stance."""
    found = []
    for rhythm in range(1, art + 1):
        defences = wota.defences(declared := wota.split(art, rhythm, 0, rules.variant), rules, pool)
        met = combat.chosen(defences if harms else [combat.harmless(each) for each in defences], stance)
        rolled = declared.evaded(met.evade)
        found.append(Outlook(rhythm, rolled, met.hit, met.ko, rolled.mean_intensity, rolled.mean_duration))
    return tuple(found)


def thriftiest(every: Sequence[Outlook]) -> int:
    """Return the Rhythm with the most Intensity per AP. It is the best where no K.O. race decides."""
    return max(every, key=lambda each: (each.intensity / each.cost, each.hit)).rhythm


def worth_taking(every: Sequence[Outlook], best: int | None) -> list[Outlook]:
    """Return the best Rhythm, then the deadliest, the surest and the heaviest, as far as they fit."""
    most = max(each.intensity for each in every)
    decent = [each for each in every if each.hit and each.intensity >= _WORTHWHILE * most]
    deadliest = max(every, key=lambda each: each.ko)
    wanted = [best or thriftiest(every), *[deadliest.rhythm] * (deadliest.ko >= _DEADLY)]
    wanted += [each.rhythm for each in (*sorted(decent, key=lambda each: -each.hit)[:1], *decent)]
    rhythms = list(dict.fromkeys(wanted))[:_MOST_OFFERED]
    return [each for each in every if each.rhythm in rhythms]


@lru_cache(maxsize=1024)
def chance_to_be_spent(rolled: wota.Split, ap: int) -> Fraction:
    costs = wota.odds(rolled.d4s + rolled.d6s, rolled.d4s, variant=rolled.variant).duration
    return sum((chance for cost, chance in costs.items() if cost >= ap), Fraction(0))
