"""A whole fight, played out many times by the step that the table plays by."""

import math
import random
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from mechanics import combat, limits, wota
from mechanics.ap import Pool, Rules
from mechanics.errors import Refusal
from mechanics.messages import _
from mechanics.variants import STANDARD, Variant

MOST_TURNS = 50  # A fight that lasts longer is a draw.

_ENOUGH_FIGHTS = 4_300  # These give a margin of 1.5 points.
_MOST_FIGHTS = 40_000
# Work is counted in actions and not timed, so that an unhurried question always gets the same answer.
_EASY_WORK = 60_000  # A small fight goes on this far, for a narrower margin.
_MOST_WORK = 300_000


@dataclass(frozen=True, slots=True)
class Handicap:
    """What one of a fighter's conditions does, for better or worse."""

    dice: int
    turns: int = MOST_TURNS  # It holds for so many turns, this one included.
    once: bool = False
    skip: bool = False


@dataclass(frozen=True, slots=True)
class Fighter:
    art: int  # This is the Art without conditions.
    pool: Pool  # The pool is not K.O.'d.
    in_party: bool
    stance: str | int = "ask"
    handicaps: tuple[Handicap, ...] = ()

    def in_force(self, turn: int, has_acted: bool) -> list[Handicap]:
        return [
            each
            for each in self.handicaps
            if turn <= each.turns and not (each.once and each.dice and has_acted)
        ]

    def dice(self, turn: int = 1, has_acted: bool = False) -> int:
        return max(1, min(self.art + sum(each.dice for each in self.in_force(turn, has_acted)), limits.ART))


@dataclass(frozen=True, slots=True)
class Battle:
    fighters: Sequence[Fighter]  # The fighters are in the order in which they were made.
    rules: Rules
    order: Sequence[int] = ()  # This has every place in `fighters`. Without it, each fight is shuffled.
    variant: Variant = STANDARD


@dataclass(frozen=True, slots=True)
class Forecast:
    """How the fights ended. Each figure is a number of fights."""

    wins: int  # Wins and losses are the party's.
    losses: int
    draws: int
    turns: Mapping[int, int]  # So many fights lasted each number of turns.
    knockouts: Sequence[int]  # Each fighter was K.O.'d in so many fights.
    hurried: bool = False  # A hurried forecast was told to stop early.

    @property
    def fights(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def margin(self) -> float:
        """Return how near the truth any one chance is, at least 95 times in 100."""
        return 0.98 / math.sqrt(self.fights)


def forecast(battle: Battle, must_stop: Callable[[], bool] = lambda: False) -> Forecast:
    """Play the fight many times. `must_stop` is asked between fights, so it only widens the margin."""
    simulator, hurried = _Simulator(battle), False
    winners, turns = Counter[bool | None](), Counter[int]()
    knockouts = [0] * len(battle.fighters)
    for fights in range(_MOST_FIGHTS):
        if fights >= _ENOUGH_FIGHTS and simulator.work > _EASY_WORK:
            break
        if (hurried := fights > 0 and must_stop()) or not (ending := simulator.fight()):
            break
        party_won, lasted, pools = ending
        winners[party_won] += 1
        turns[lasted] += 1
        knockouts = [count + pool.ko for count, pool in zip(knockouts, pools, strict=True)]
    if not turns:
        raise Refusal(
            _("This fight is too long to play out even once. Try it with fewer characters or less AP.")
        )
    lengths = dict(sorted(turns.items()))
    return Forecast(winners[True], winners[False], winners[None], lengths, knockouts, hurried)


def most_harmful(art: int, rules: Rules, target: Pool, variant: Variant) -> tuple[int, int]:
    """Return the lowest Rhythm that does most harm against the safest Evade, and that Evade."""
    splits = (wota.split(art, rhythm, 0, variant) for rhythm in range(art + 1))
    answers = [combat.safest(wota.defences(split, rules, target)) for split in splits]
    rhythm = max(range(art + 1), key=lambda rhythm: answers[rhythm].harm)
    return rhythm, answers[rhythm].evade


class _Simulator:
    def __init__(self, battle: Battle) -> None:
        self.work = 0
        self._battle = battle
        self._random = random.Random(0)
        self._plan = cache(self._work_out_plan)
        self._dice = cache(self._work_out_dice)

    def fight(self) -> tuple[bool | None, int, list[Pool]] | None:
        """Play a fight. Return whether the party won, its turns and its pools, or None if out of work."""
        fighters, rules = self._battle.fighters, self._battle.rules
        pools = [fighter.pool for fighter in fighters]
        order = self._battle.order or self._random.sample(range(len(pools)), len(pools))
        foes_of = [
            [n for n, other in enumerate(fighters) if other.in_party != side] for side in (False, True)
        ]
        handicapped, acted = [n for n, fighter in enumerate(fighters) if fighter.handicaps], set()
        for turn in range(1, MOST_TURNS + 1):
            idle = {
                n for n in handicapped if any(each.skip for each in fighters[n].in_force(turn, n in acted))
            }
            able = [place for place in order if place not in idle]
            while able := [place for place in able if pools[place].ap]:
                for place in able:
                    if not pools[place].ap:
                        continue
                    foes = foes_of[fighters[place].in_party]
                    self.work += 1 + len(foes) // 10
                    if self.work > _MOST_WORK:
                        return None
                    aps = [pools[foe].ap for foe in foes]
                    target = foes[aps.index(min(aps))]
                    fighter = fighters[place]
                    art = fighter.dice(turn, place in acted) if fighter.handicaps else fighter.art
                    self._attack(pools, place, target, art)
                    acted.add(place)
                    if pools[target].ko:
                        foes.remove(target)
                        if not foes:
                            return fighters[place].in_party, turn, pools
            pools = [pool.refreshed(rules) for pool in pools]
            self.work += 1 + len(pools) // 4
        return None, MOST_TURNS, pools

    def _attack(self, pools: list[Pool], place: int, target: int, art: int) -> None:
        fighters, rules, pool = self._battle.fighters, self._battle.rules, pools[target]
        stance = fighters[target].stance
        # All pools beyond the reach of one hit call for the same plan.
        reach = 2 * art + rules.evade_cap * rules.evade_cost + 1
        ap, left = (pool.ap, pool.maximum - pool.wounds) if pool.ap < reach else (reach, reach)
        rhythm, evade = self._plan(art, ap, left)
        if isinstance(stance, int):
            evade = min(stance, combat.most_evade(rhythm, rules, pool))
        outcomes, bounds = self._dice(art, rhythm - evade)
        cost, damage = outcomes[bisect(bounds, self._random.random())]
        attacker, _, defender = combat.attack(rules, pools[place], pool, evade, cost, damage)
        assert attacker and defender
        pools[place], pools[target] = attacker, defender

    def _work_out_plan(self, art: int, ap: int, left: int) -> tuple[int, int]:
        rules = self._battle.rules
        self.work += (art + 1) * (art + 8) * (min(rules.evade_cap, art) + 1) // 4
        return most_harmful(art, rules, Pool(ap, left), self._battle.variant)

    def _work_out_dice(self, art: int, rhythm: int) -> tuple[list[tuple[int, int]], list[float]]:
        """Return each (Duration, Intensity), and the chance of it or any before it."""
        ways = wota.split(art, rhythm, 0, self._battle.variant).outcomes()
        total = ways.total()
        return list(ways), [so_far / total for so_far in accumulate(ways.values())]
