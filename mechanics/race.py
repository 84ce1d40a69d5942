"""The K.O. race: an attacker repeats one split until the target is K.O.'d or the attacker is spent."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from mechanics import combat, wota
from mechanics.ap import Pool, Rules
from mechanics.errors import Refusal
from mechanics.messages import _

# About two seconds. Counted and not timed, so that a question gets the same answer on any machine.
MOST_STEPS = 16_000_000
_NO_EVADE = Rules(evade_cap=0)


@dataclass(frozen=True, slots=True)
class Matchup:
    """One attacker against one target. Either pool may be unknown."""

    art: int
    attacker: Pool | None = None
    target: Pool | None = None
    rules: Rules = _NO_EVADE
    stance: str | int = "ask"  # the target's
    typed_evade: int = 0  # the table's own word: always made, and free

    def split(self, rhythm: int) -> wota.Split:
        """The dice before the target's own Evade."""
        return wota.split(self.art, rhythm, self.typed_evade)

    def evade(self, split: wota.Split) -> int:
        """What the target's stance answers to one attack. Whoever is asked takes the safest."""
        most = combat.most_evade(split.d4s, self.rules, self.target)
        if isinstance(self.stance, int):  # as `combat.chosen`, without working out each defence
            return min(self.stance, most)
        return most and combat.safest(wota.defences(split, self.rules, self.target)).evade


@dataclass(frozen=True, slots=True)
class Race:
    chance: Fraction
    evade: int  # against the first action


def steps(matchup: Matchup) -> int:
    """Roughly the work in `races`; 0 where a pool is unknown."""
    if matchup.attacker is None or matchup.target is None:
        return 0
    art, rules, ap = matchup.art, matchup.rules, matchup.attacker.ap
    target, choices = matchup.target, min(rules.evade_cap, art) + 1
    pools = (target.ap if rules.ko == "empty" else target.maximum - target.wounds) + 1
    bits = 2 * art * (ap + pools + target.ap)
    if rules.evade_cost and (matchup.stance == "safest" or rules.ko == "wounds"):
        pools *= target.ap // 4 + 1  # AP and wounds then move apart
    each_pool = ap * (art + 8) * (2000 + bits) // 2000 + 20 * art
    if matchup.stance == "safest":
        each_pool += 20 * art * choices
    elif matchup.stance == "ask" and rules.evade_cost:
        each_pool *= choices
    return (art + 1) * pools * each_pool


def races(matchup: Matchup) -> list[Race]:
    """By Rhythm. A target who is asked keeps to the one Evade that leaves the attacker least."""
    if steps(matchup) > MOST_STEPS:
        raise Refusal(_("The race is too large to work out."))
    known = cache(chance)

    def against(split: wota.Split, stance: str | int) -> Race:
        fixed = replace(matchup, stance=stance)
        evade = fixed.evade(split)
        if isinstance(stance, int) and not matchup.rules.evade_cost:  # a free Evade is just another split
            return Race(known(replace(matchup, stance=0), split.evaded(evade)), evade)
        return Race(known(fixed, split), evade)

    def least(split: wota.Split) -> Race:
        if matchup.stance != "ask":
            return against(split, matchup.stance)
        evades = range(combat.most_evade(split.d4s, matchup.rules, matchup.target) + 1)
        return min((against(split, evade) for evade in evades), key=lambda race: race.chance)

    return [least(matchup.split(rhythm)) for rhythm in range(matchup.art + 1)]


def chance(matchup: Matchup, split: wota.Split) -> Fraction:
    """The chance of the K.O. when the target answers every action by their stance."""
    assert matchup.attacker and matchup.target
    most_ap, start = matchup.attacker.ap, _reduced(matchup, matchup.target)
    # Every chance has a power of two below the line, and every action takes something from somebody.
    # So at this scale all of them are whole numbers, and the shifts below lose nothing.
    certain = 1 << (2 * matchup.art * (most_ap + start.maximum + start.ap + 1))
    # By the target's pool (None once felled), then by the attacker's AP. A cost stops that at 0.
    wins: dict[Pool | None, list[int]] = {None: [certain] * (most_ap + 1)}

    @cache
    def after_hit(dice: wota.Split, target: Pool | None) -> list[int]:
        """Summed over the ways in which the d4s succeed, each costing the attacker its low dice."""
        hits, then = list(enumerate(dice.low_d4_ways()[:-1])), wins[target]
        return [
            sum(ways * then[ap - low if ap > low else 0] for low, ways in hits) for ap in range(len(then))
        ]

    moves = _moves(matchup, split, start)
    for target in sorted(moves, key=lambda pool: (pool.maximum, pool.ap)):
        dice, missed, struck = moves[target]
        wins[target] = row = [0] * (most_ap + 1)
        if not dice.d6s or (missed == target and not dice.d4s):
            continue  # no damage, and no price of Evade to wear the target down
        d6_ways, misses, then = list(enumerate(dice.low_d6_ways())), 3**dice.d4s, wins[missed]
        hits = [after_hit(dice, pool) for pool in struck]
        for ap in range(1, most_ap + 1):
            total = sum(
                ways * (hits[low][max(ap - low, 0)] + misses * then[max(ap - low - dice.d4s, 0)])
                for low, ways in d6_ways
            )
            row[ap] = total >> (2 * dice.d4s + dice.d6s)
    return Fraction(wins[start][most_ap], certain)


def _moves(
    matchup: Matchup, split: wota.Split, start: Pool
) -> dict[Pool, tuple[wota.Split, Pool, list[Pool | None]]]:
    """For each pool that the target can come to: the dice, the pool after a miss, and after each hit."""
    moves = {}
    waiting = {start}
    while waiting:
        target = waiting.pop()
        evade = replace(matchup, target=target).evade(split)
        dice = split.evaded(evade)
        damages = [0, *(2 * dice.d6s - low for low in range(dice.d6s + 1))]
        after = (combat.attack(matchup.rules, None, target, evade, 0, damage).defender for damage in damages)
        missed, *struck = (_reduced(matchup, pool) if pool and not pool.ko else None for pool in after)
        assert missed
        moves[target] = dice, missed, struck
        waiting.update(pool for pool in (missed, *struck) if pool and pool not in moves)
    return moves


def _reduced(matchup: Matchup, target: Pool) -> Pool:
    """Only what bears on the race, so that pools which come to the same are counted once."""
    left = target.maximum - target.wounds
    if matchup.rules.ko == "empty":
        return Pool(target.ap, left if matchup.stance == "safest" else target.ap)
    return Pool(target.ap if matchup.rules.evade_cost else left, left)
