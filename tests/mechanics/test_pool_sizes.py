from collections import Counter

import pytest

from mechanics import wota
from mechanics.advice import survey
from mechanics.ap import Pool, Rules


def test_reference_figures():
    found = survey(8, 3, Rules())
    assert (found.safe, found.safe_at_rhythm) == (15, 11)
    figures = {
        size.ap: (
            round(float(size.actions), 4),
            round(float(size.one_hit), 3),
            round(float(size.deadliest), 3),
        )
        for size in found.sizes
    }
    assert list(figures) == list(range(1, 16))
    assert [figures[ap] for ap in (8, 12, 15)] == [(2.1353, 0.289, 0.39), (2.9763, 0, 0.057), (3.5853, 0, 0)]
    assert [found.sizes[ap - 1].deadliest_rhythm for ap in (8, 12)] == [2, 1]
    assert found.sizes[13].deadliest > 0


def test_being_spent_is_fatal_only_under_the_default_rule():
    assert survey(8, 3, Rules()).once_spent == wota.split(8, 3).success
    assert survey(8, 3, Rules(ko="wounds")).once_spent == 0


def test_actions_in_debt_agree_with_playing_many_turns():
    rules, odds = Rules(overspend="debt"), wota.odds(8, 3).duration
    for size in survey(8, 3, rules).sizes[:9]:
        pools, turns = {Pool(size.ap, size.ap): 1.0}, 0
        for _ in range(60):
            before, pools, turns = pools, Counter(), 0
            for start, share in before.items():
                for cost, chance in odds.items():
                    pool = start.charged(cost, rules)
                    while not pool.ap:
                        pool, turns = pool.refreshed(rules), turns + share * float(chance)
                    pools[pool] += share * float(chance)
        assert float(size.actions) == pytest.approx(1 / turns, abs=1e-4)
