"""The K.O. race: an attacker repeats one split until the target is K.O.'d or the attacker is spent."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from math import comb, lcm
from typing import NamedTuple

from mechanics import combat, wota
from mechanics.ap import Pool, Rules
from mechanics.errors import Refusal
from mechanics.messages import _
from mechanics.variants import STANDARD, Variant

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
    variant: Variant = STANDARD
    repeatable: bool = True  # There is no race if a condition gives these dice for one action only.

    def split(self, rhythm: int) -> wota.Split:
        """Return the dice before the target's own Evade."""
        return wota.split(self.art, rhythm, self.typed_evade, self.variant)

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
    longest = most_ap + start.maximum // max(split.d6s, 1) + start.ap * bool(matchup.rules.evade_cost) + 1
    certain: int = lcm(*(move.ways for move in moves.values())) ** longest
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
        hit, (slow, quick) = [0] * (most_ap + 1), falls.mixed
        for cost, damage, ways in falls.d6s if falls.hits else ():
            then = after_hit(falls.hits, move.struck[damage])
            hit = [
                slow * paid + quick * unpaid + ways * more
                for paid, unpaid, more in zip(hit[:1] + hit, hit, then[:1] * cost + then, strict=False)
            ]
        twos = (move.ways & -move.ways).bit_length() - 1  # A shift is much faster than a division.
        odd = move.ways >> twos
        for ap in range(1, most_ap + 1):
            missing = sum([ways * then[ap - cost if ap > cost else 0] for then, cost, ways in later])
            total = (hit[ap] + missing) >> twos
            row[ap] = total // odd if odd > 1 else total
    return Fraction(wins[start][most_ap], certain)


_Costs = tuple[tuple[int, int], ...]  # Each is a cost in AP and its number of ways.


class _Falls(NamedTuple):
    """The ways in which one split's dice can fall.

    Under a variant, either the weak d6s or the strong ones are mixed: some of their faces are slow and some
    are not. `chance` adds their cost one die at a time, by Horner's rule, which is far less work than
    listing every pair of a cost and a damage.
    """

    hits: _Costs  # These are of the d4s alone.
    mixed: tuple[int, int]  # A mixed d6 is slow in so many ways, and quick in so many.
    d6s: list[tuple[int, int, int]]  # For none, one, two … unmixed d6s: their cost, the damage and the ways
    misses: _Costs  # These are of all the dice.
    free_misses: int
    ways: int

    @classmethod
    def of(cls, dice: wota.Split) -> "_Falls":
        variant, n, d4s, misses = dice.variant, dice.d6s, dice.d4_ways(), Counter[int]()
        low, between, high = variant.d6_kinds
        if variant.slow <= variant.weak_faces:
            mixed, slow = (low, between), low
            d6s = [(0, n + strong, comb(n, strong) * high**strong) for strong in range(n + 1)]
        else:
            mixed, slow = (between, high), low + between
            d6s = [(weak, 2 * n - weak, comb(n, weak) * low**weak) for weak in range(n + 1)]
        quick = low + between + high - slow
        costs = [comb(n, cost) * slow**cost * quick ** (n - cost) for cost in range(n + 1)]
        for slow_d4s, hit, some in d4s:
            for cost, others in () if hit else enumerate(costs, slow_d4s):
                misses[cost] += some * others
        hits = tuple((slow_d4s, ways) for slow_d4s, hit, ways in d4s if hit)
        return cls(
            hits, mixed, d6s, tuple(misses.items()), misses[0], sum(each[-1] for each in d4s) * sum(costs)
        )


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
