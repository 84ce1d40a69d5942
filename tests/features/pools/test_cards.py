"""What a pool's card tells people."""

from bot.features.dice import damage
from bot.features.pools import rules as pools
from tests.playing import card


def test_raising_a_pool_past_its_wounds_says_how_many_healed(fight):
    fight.ana(damage.by_hand, 5, "Kenji")
    assert "2 wounds healed" in card(fight.ana(pools.gain, 2, None)).words
