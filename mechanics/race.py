"""The K.O. race: an attacker repeats one split until the target is K.O.'d or the attacker is spent."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from math import lcm
from typing import NamedTuple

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
    stance: str | int = "ask"  # The stance is the target's.
    typed_evade: int = 0  # An Evade that the table typed is always made, and is free.
    thresholds: wota.WotaThresholds = wota.STANDARD
    repeatable: bool = True  # There is no race if a condition gives these dice for one action only.

    def split(self, rhythm: int) -> wota.Split:
        """Return the dice before the target's own Evade."""
        return wota.split(self.art, rhythm, self.typed_evade, self.thresholds)

    def evade(self, split: wota.Split) -> int:
        """Return the Evade with which the target answers one attack. Whoever is asked takes the safest."""
        most = combat.most_evade(split.d4s, self.rules, self.target)
        if isinstance(self.stance, int):  # This is `combat.chosen`, without working out each defence.
            return min(self.stance, most)
        return most and combat.safest(wota.defences(split, self.rules, self.target)).evade


@dataclass(frozen=True, slots=True)
class Race:
    chance: Fraction
    evade: int  # The target answers the first action with this Evade.


def steps(matchup: Matchup) -> int:
    """Estimate the work in `races`. It is 0 where a pool is unknown."""
    if matchup.attacker is None or matchup.target is None:
        return 0
    art, rules, ap = matchup.art, matchup.rules, matchup.attacker.ap
    target, choices = matchup.target, min(rules.evade_cap, art) + 1
    pools = (target.ap if rules.ko == "empty" else target.maximum - target.wounds) + 1
    bits = 2 * art * (ap + pools + target.ap)
    if rules.evade_cost and (matchup.stance == "safest" or rules.ko == "wounds"):
        pools *= target.ap // 4 + 1  # AP and wounds then move apart.
    each_pool = ap * (art + 8) * (2000 + bits) // 2000 + 20 * art
    if matchup.thresholds.slow != matchup.thresholds.weak_faces:
        each_pool *= art // 4 + 2  # The Intensity then no longer says how many d6s are slow.
    if matchup.stance == "safest":
        each_pool += 20 * art * choices
    elif matchup.stance == "ask" and rules.evade_cost:
        each_pool *= choices
    return (art + 1) * pools * each_pool


def races(matchup: Matchup) -> list[Race]:
    """Return each Rhythm's race. A target who is asked keeps to the Evade that is worst for the attacker."""
    if steps(matchup) > MOST_STEPS:
        raise Refusal(_("The race is too large to work out."))
    known = cache(chance)

    def against(split: wota.Split, stance: str | int) -> Race:
        fixed = replace(matchup, stance=stance)
        evade = fixed.evade(split)
        if isinstance(stance, int) and not matchup.rules.evade_cost:  # A free Evade is another split.
            return Race(known(replace(matchup, stance=0), split.evaded(evade)), evade)
        return Race(known(fixed, split), evade)

    def least(split: wota.Split) -> Race:
        if matchup.stance != "ask":
            return against(split, matchup.stance)
        evades = range(combat.most_evade(split.d4s, matchup.rules, matchup.target) + 1)
        return min((against(split, evade) for evade in evades), key=lambda race: race.chance)

    return [least(matchup.split(rhythm)) for rhythm in range(matchup.art + 1)]


def chance(matchup: Matchup, split: wota.Split) -> Fraction:
    """Return the chance of the K.O. when the target answers every action by their stance."""
    assert matchup.attacker and matchup.target
    most_ap, start = matchup.attacker.ap, _reduced(matchup, matchup.target)
    moves = _moves(matchup, split, start)
    # Every action that counts takes something from somebody, which bounds the length of the race.
    # So at this scale all chances are whole numbers, and the divisions below lose nothing.
    certain: int = lcm(*(move.ways for move in moves.values())) ** (most_ap + start.maximum + start.ap + 1)
    # These are by the target's pool (None once felled), then by the attacker's AP. A cost stops that at 0.
    wins: dict[Pool | None, list[int]] = {None: [certain] * (most_ap + 1)}

    @cache
    def after_hit(hits: _Costs, target: Pool | None) -> list[int]:
        """Sum over the ways in which the d4s succeed, each of which costs the attacker its slow dice."""
        then = wins[target]
        return [
            sum([ways * then[ap - cost if ap > cost else 0] for cost, ways in hits])
            for ap in range(len(then))
        ]

    for target in sorted(moves, key=lambda pool: (pool.maximum, pool.ap)):
        move = moves[target]
        wins[target] = row = [0] * (most_ap + 1)
        if not move.struck:
            continue
        falls = move.falls
        later = [(wins[move.missed], cost, ways) for cost, ways in falls.misses]
        if falls.hits:
            later += [
                (after_hit(falls.hits, move.struck[damage]), cost, ways) for cost, damage, ways in falls.d6s
            ]
        twos = (move.ways & -move.ways).bit_length() - 1  # A shift is much faster than a division.
        odd = move.ways >> twos
        for ap in range(1, most_ap + 1):
            total = sum([ways * then[ap - cost if ap > cost else 0] for then, cost, ways in later]) >> twos
            row[ap] = total // odd if odd > 1 else total
    return Fraction(wins[start][most_ap], certain)


_Costs = tuple[tuple[int, int], ...]  # Each is a cost in AP and its number of ways.


class _Falls(NamedTuple):
    """The ways in which one split's dice can fall."""

    hits: _Costs  # These are of the d4s alone.
    d6s: list[tuple[int, int, int]]  # Each is a cost, the damage on a hit, and its number of ways.
    misses: _Costs  # These are of all the dice.
    free_misses: int
    ways: int

    @classmethod
    def of(cls, dice: wota.Split) -> "_Falls":
        d4s, d6s, misses = dice.d4_ways(), dice.d6_ways(), Counter[int]()
        for slow, hit, some in d4s:
            for cost, _damage, others in () if hit else d6s:
                misses[slow + cost] += some * others
        hits = tuple((slow, ways) for slow, hit, ways in d4s if hit)
        ways = sum(each[-1] for each in d4s) * sum(each[-1] for each in d6s)
        return cls(hits, d6s, tuple(misses.items()), misses[0], ways)


class _Move(NamedTuple):
    """What one action can do to one pool of the target's."""

    falls: _Falls
    ways: int  # A miss that changes neither pool is not counted, as the attacker just goes again.
    missed: Pool
    struck: dict[int, Pool | None]  # These are by damage. There are none if the attacker cannot win.


def _moves(matchup: Matchup, split: wota.Split, start: Pool) -> dict[Pool, _Move]:
    """Return the move against each pool that the target can come to."""
    moves, waiting, falls_of = {}, {start}, cache(_Falls.of)
    while waiting:
        target = waiting.pop()
        evade = replace(matchup, target=target).evade(split)
        dice = split.evaded(evade)
        falls, damages = falls_of(dice), dice.intensities
        after = (
            combat.attack(matchup.rules, None, target, evade, 0, each).defender for each in (0, *damages)
        )
        missed, *struck = (_reduced(matchup, pool) if pool and not pool.ko else None for pool in after)
        assert missed
        if not dice.d6s or (missed == target and not dice.d4s):
            # There is no damage, and no price of Evade to wear the target down.
            moves[target] = _Move(falls, 1, missed, {})
            continue
        ways = falls.ways - (falls.free_misses if missed == target else 0)
        moves[target] = _Move(falls, ways, missed, dict(zip(damages, struck, strict=True)))
        waiting.update(pool for pool in (missed, *struck) if pool and pool not in moves)
    return moves


def _reduced(matchup: Matchup, target: Pool) -> Pool:
    """Return only what bears on the race, so that pools which come to the same are counted once."""
    left = target.maximum - target.wounds
    if matchup.rules.ko == "empty":
        return Pool(target.ap, left if matchup.stance == "safest" else target.ap)
    return Pool(target.ap if matchup.rules.evade_cost else left, left)
