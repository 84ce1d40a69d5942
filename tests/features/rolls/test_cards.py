"""What a roll's card tells people."""

from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from tests.dice import DESIGNERS_DICE
from tests.playing import card, ref


def test_a_card_tells_of_a_shortfall_a_spent_roller_and_the_roll_that_it_follows(fight):
    fight.ana(pools.set_pool, 1, None, None)
    assert "**AP 1 → 0** · spent · 3 AP short" in card(fight.ana.roll("wota 8 2", *DESIGNERS_DICE)).words
    first = fight.ana.roll("hilo 1")
    assert "Kenji (spent)" in card(first).words
    assert f"again after #{first.entry.number}" in card(fight.ana(rolls.again, ref(first), False)[1]).words


def test_degenerate_splits_roll_and_say_so(table):
    assert "cannot succeed" in card(table.ana.roll("wota 2 0")).words
    assert "scores 0" in card(table.ana.roll("wota 2 2")).words


def test_ordinary_dice_mark_each_die(fight):
    told = card(fight.ana.roll("4D6 kh3 + daring >= 15 # stats", 6, 5, 1, 3)).words
    assert told.startswith("**Success** · **4d6kh3 + Daring 3 ≥ 15**\nKenji · stats")
    assert "⟨6, 5, (~~1~~), 3⟩ + Daring 3 → **Total 17**" in told
    told = card(fight.ana.roll("1d6ro<3!", 1, 6, 4)).words
    assert "⟨~~1~~↻, 6, ✦4⟩ → **Total 10**" in told
    assert "rerolls 1 and 2, once" in told
    assert card(fight.ana.roll("6x 4d6kh3")).words.count("**Total ") == 6
