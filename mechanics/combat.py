"""One attack as a pure step. The table plays by it and the odds count by it, so they cannot disagree."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from mechanics.ap import Pool, Rules
from mechanics.messages import Text

_MOST_STEPS = 5000  # A group's figures are worked out while other tables wait.


class Aftermath(NamedTuple):
    """The pools after an attack. Someone who has no pool stays None."""

    attacker: Pool | None
    evaded: Pool | None  # This is the defender once the Evade is paid for.
    defender: Pool | None  # This is the defender once the damage has landed.


@dataclass(frozen=True, slots=True)
class Defence:
    """What one choice of Evade leaves a defender to expect."""

    evade: int
    dice: Text  # These dice are then rolled, such as "2d4 + 6d6".
    hit: Fraction
    damage: tuple[int, int]  # A hit deals from the first amount to the second.
    ko: Fraction
    harm: Fraction  # Harm is the mean damage. A K.O. counts as all that the defender has left.
    ways: Mapping[int, int]  # So many of a hit's equally likely ways deal each amount.


def attack(
    rules: Rules, attacker: Pool | None, defender: Pool | None, evade: int, cost: int, damage: int
) -> Aftermath:
    """Play one attack: the defender pays to Evade, the attacker pays the cost, and the damage lands."""
    evaded = defender and defender.paid(evade * rules.evade_cost)
    return Aftermath(
        attacker and attacker.charged(cost, rules), evaded, evaded and evaded.damaged(damage, rules)
    )


def most_evade(dice: int, rules: Rules, defender: Pool | None) -> int:
    """Return how many of `dice` a defender may Evade, and can pay for."""
    affordable = (defender.ap if defender else 0) // rules.evade_cost if rules.evade_cost else dice
    return min(dice, rules.evade_cap, affordable)


def defence(
    rules: Rules, defender: Pool | None, evade: int, dice: Text, hit: Fraction, ways: Mapping[int, int]
) -> Defence:
    """Work out one defence. `ways` counts the equally likely ways in which a hit deals each amount."""

    def fells(damage: int) -> bool:
        after = attack(rules, None, defender, evade, 0, damage).defender
        return bool(after and after.ko)

    amounts = sorted(ways)
    survived = amounts[: bisect_left(amounts, True, key=fells)]  # If an amount fells, so does more.
    felling = sum(ways.values()) - sum(ways[damage] for damage in survived)
    harm = sum(ways[damage] * damage for damage in survived)
    harm += felling * (defender.maximum - defender.wounds) if defender else 0
    each = hit / sum(ways.values())
    return Defence(evade, dice, hit, (min(ways), max(ways)), each * felling, each * harm, ways)


def safest(defences: Sequence[Defence]) -> Defence:
    """Return the defence with the least harm, and on a tie the smallest Evade."""
    return min(defences, key=lambda choice: (choice.harm, choice.evade))


def chosen(defences: Sequence[Defence], stance: int | str) -> Defence:
    """Return a stance's defence. A number Evades as near that many dice as it can; a word is the safest."""
    return defences[min(stance, len(defences) - 1)] if isinstance(stance, int) else safest(defences)


def harmless(defence: Defence) -> Defence:
    """Return the defence against an action that deals no damage, where only its success matters."""
    return replace(defence, damage=(0, 0), ko=Fraction(0), harm=defence.hit, ways={0: 1})


def in_a_row(
    rules: Rules, defender: Pool | None, attacks: Sequence[Sequence[Defence]]
) -> list[Defence] | None:
    """Return each choice of Evade against several attacks in a row, or None if that is too costly."""
    reach = sum(each[-1].damage[1] for each in attacks)
    pool = defender or Pool(reach + 1, reach + 1)  # A defender with no pool never falls.
    choices = max(map(len, attacks))
    states = min(pool.maximum, reach) * (min(len(attacks), pool.ap + 1) if rules.evade_cost else 1)
    if choices * states * sum(len(each[-1].ways) for each in attacks) > _MOST_STEPS:
        return None
    return [_through(rules, pool, attacks, evade) for evade in range(choices)]


def _through(rules: Rules, start: Pool, attacks: Sequence[Sequence[Defence]], evade: int) -> Defence:
    pools, missed, unhurt, spans = {start: Fraction(1)}, Fraction(1), start, []
    for defences in attacks:
        later: defaultdict[Pool, Fraction] = defaultdict(Fraction)
        wanted = min(evade, len(defences) - 1)
        for pool, chance in pools.items():
            one = defences[most_evade(wanted, rules, pool)]
            each = one.hit / sum(one.ways.values())
            for damage, share in [
                (0, 1 - one.hit),
                *((damage, each * count) for damage, count in one.ways.items()),
            ]:
                after = pool if pool.ko else attack(rules, None, pool, one.evade, 0, damage).defender
                later[after or pool] += chance * share
        one = defences[most_evade(wanted, rules, unhurt)]  # This holds while every attack has missed.
        pools, missed, unhurt = later, missed * (1 - one.hit), unhurt.paid(one.evade * rules.evade_cost)
        spans.append(one.damage)
    return Defence(
        evade,
        chosen(attacks[0], evade).dice,
        1 - missed,
        (min(least for least, _ in spans), sum(most for _, most in spans)),
        sum((chance for pool, chance in pools.items() if pool.ko), Fraction(0)),
        sum((c * ((p.maximum if p.ko else p.wounds) - start.wounds) for p, c in pools.items()), Fraction(0)),
        {},
    )
