"""Spending, gaining and refilling AP."""

import pytest

from bot.core.rights import NotAllowed
from bot.features.dice import damage
from bot.features.pools import rules as pools
from bot.features.turns import rules as turns
from mechanics.ap import Pool
from tests.playing import refused


def test_pools_keep_their_bounds(fight):
    ana = fight.ana
    with refused(NotAllowed, ap=12, amount=13):
        ana(pools.spend, 13, None)
    with refused(amount=5, maximum=4):
        ana(pools.set_pool, 5, 4, None)
    ana(pools.set_pool, 5, None, None)
    assert fight.pool("Kenji") == Pool(5, 12)
    assert ana(pools.gain, 99, None).entry.changes[0].ap_delta == 7
    ana(pools.set_pool, 20, None, None)
    assert fight.pool("Kenji") == Pool(20, 20)
    fight.cleo.create("Pip")
    with refused(name="Pip"):
        fight.cleo(pools.spend, 1, None)
    fight.cleo(pools.set_pool, 1, None, None)
    fight.cleo(pools.spend, 1, None)


@pytest.mark.parametrize(("rule", "refilled"), [("session", 8), ("turn", 17)])
def test_the_wounds_rule(fight, rule, refilled):
    fight.rules(wounds=rule)
    fight.gm(damage.by_hand, 9, "Ogre")
    fight.gm(pools.spend, 3, "Ogre")
    fight.gm(turns.next_turn)
    assert fight.ap("Ogre") == refilled


def test_raising_a_pool_past_its_wounds_heals_as_much(fight):
    fight.ana(damage.by_hand, 5, "Kenji")
    (gained,) = fight.ana(pools.gain, 2, None).entry.changes
    assert (gained.before.wounds, gained.after.wounds) == (5, 3)
    fight.ana(pools.spend, 9, None)
    fight.gm(pools.refill, "Kenji")
    assert fight.pool("Kenji") == Pool(9, 12, 3)


def test_the_house_rules(fight):
    fight.rules(ko="wounds", overspend="debt")
    fight.ana(pools.spend, 11, None)
    fight.hit()
    fight.gm(damage.by_hand, 3, "Kenji")
    assert fight.pool("Kenji") == Pool(0, 12, 3, ko=False, debt=3)
    fight.gm(turns.next_turn)
    assert fight.pool("Kenji") == Pool(6, 12, 3)
    fight.gm(damage.by_hand, 9, "Kenji")
    assert fight.pool("Kenji").ko
