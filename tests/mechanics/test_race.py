from fractions import Fraction as F
from functools import cache
from itertools import product

import pytest

from mechanics import Refusal, advice, combat, race, wota
from mechanics.ap import Pool, Rules
from mechanics.race import Matchup


def full(ap):
    return Pool(ap, ap)


@pytest.mark.parametrize(
    ("ap", "target_ap", "two", "three"),
    [(12, 8, 0.747818, 0.714351), (12, 12, 0.421855, 0.577970), (20, 17, 0.605650, 0.581372)],
)
def test_reference_figures(ap, target_ap, two, three):
    races = race.races(Matchup(8, full(ap), full(target_ap)))
    assert [round(float(found.chance), 6) for found in races[2:4]] == [two, three]


def test_one_free_evade_turns_the_race():
    races = race.races(Matchup(8, full(12), full(8), Rules()))
    assert [(round(float(found.chance), 3), found.evade) for found in races[2:4]] == [(0.582, 1), (0.714, 0)]


@pytest.mark.parametrize("stance", [0, 1, 2, "safest"])
@pytest.mark.parametrize("cost", [0, 2])
@pytest.mark.parametrize("ko", ["empty", "wounds"])
def test_the_race_agrees_with_playing_it_out(stance, cost, ko):
    rules = Rules(evade_cap=2, evade_cost=cost, ko=ko, overspend="debt")

    @cache
    def wins(rhythm, attacker, target):
        if target.ko or not attacker.ap:
            return int(target.ko)
        choices = wota.defences(wota.split(4, rhythm), rules, target)
        evade = combat.safest(choices).evade if stance == "safest" else min(stance, len(choices) - 1)
        if rhythm - evade in (0, 4) and not evade * cost:
            return 0
        ways = wota.split(4, rhythm, evade).outcomes()
        after = {roll: combat.attack(rules, attacker, target, evade, *roll) for roll in ways}
        return sum(
            F(ways[roll], ways.total()) * wins(rhythm, a.attacker, a.defender) for roll, a in after.items()
        )

    for ap, target in product((0, 1, 6), (Pool(0, 0), Pool(0, 5), Pool(3, 9, wounds=2), full(7))):
        races = race.races(Matchup(4, full(ap), target, rules, stance))
        assert [found.chance for found in races] == [wins(rhythm, full(ap), target) for rhythm in range(5)]


def test_a_hopelessly_large_race_is_refused_at_once():
    with pytest.raises(Refusal, match="too large"):
        race.races(Matchup(50, full(9999), full(9999)))


@pytest.mark.parametrize(
    ("art", "attacker", "target", "rules", "stance", "rhythm"),
    [
        (8, full(12), full(8), Rules(evade_cap=0), "ask", 2),
        (8, full(12), full(8), Rules(), "ask", 3),
        (8, full(12), full(8), Rules(), 0, 2),
        (8, full(12), Pool(0, 8), Rules(), 0, 7),  # any damage will do
        (8, full(12), Pool(0, 8), Rules(ko="wounds"), 0, 2),
        (8, None, full(8), Rules(), "ask", 3),
        (8, Pool(0, 12), full(8), Rules(), "ask", 3),  # no split can win
        (50, full(9999), full(9999), Rules(), 0, advice.by_intensity_per_ap(50)),
        (50, full(9999), full(9999), Rules(), 1, advice.by_intensity_per_ap(50) + 1),
        (3, None, full(8), Rules(), 1, 2),  # Rhythm 1 could never hit
        (1, None, None, Rules(), "ask", 1),
    ],
)
def test_there_is_one_recommended_rhythm(art, attacker, target, rules, stance, rhythm):
    assert advice.recommended(art, attacker, target, rules, stance) == rhythm
    assert advice.compare(Matchup(art, attacker, target, rules, stance)).best == rhythm
