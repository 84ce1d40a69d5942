"""A command's whole work is limited, because other tables wait while it writes."""

import pytest

from bot.features.calls import rules as calls
from bot.features.dice.events import Roll
from bot.features.dice.throwing import Request
from bot.features.turns import ordering
from tests.playing import refused


@pytest.fixture
def horde(table):
    table.gm.create("Goblin", "Stab 50", 9999, count=200)
    return table


@pytest.mark.parametrize("line", ["wota Stab 25", "hilo Stab", "d20+Stab", "4d6kh3"])
def test_what_play_needs_rolls_for_a_full_table(horde, line):
    assert len(horde.gm.roll(line, character="all goblins").standing(Roll)) == 200


@pytest.mark.parametrize("line", ["1000d6", "20x 4d6", "+".join(["1"] * 60) + "+d6"])
def test_too_much_is_refused_before_any_of_the_tables_dice_is_thrown(horde, line):
    horde.dice.load(1)
    with refused():
        horde.gm.roll(line, character="all goblins")
    with refused():
        horde.gm(calls.call, None, line, "all goblins", Request())
    assert (len(horde.log), list(horde.dice.loaded)) == (1, [1])
    assert horde.gm.roll(line, character="Goblin 1").standing(Roll)
    assert horde.gm(calls.call, None, line, "Goblin 1", Request()).entry.event.waits


def test_an_order_of_play_is_limited_too(horde):
    with refused():
        horde.gm(ordering.set_order, "+".join(["1"] * 60) + "+d6")
    assert horde.gm(ordering.set_order, "1+d6").entry.event.places
