"""The panel's choices, and what its buttons do with them."""

import pytest
from msgspec.structs import replace

from bot.core import receipts
from bot.core.views import Outdated
from bot.features.attacks import rules as attacks
from bot.features.characters import rules as characters
from bot.features.dice import damage
from bot.features.panel import rules as panel
from bot.features.panel.rules import NO_TARGET
from bot.features.turns import ordering
from bot.features.turns import rules as turns
from tests.dice import DESIGNERS_DICE
from tests.playing import ref, refused


def pick(seat, **choices):
    shown = seat(panel.open_for).choices
    return seat(panel.choose, shown, replace(shown, **choices))


@pytest.fixture
def ogre(fight):
    return fight.character("Ogre").number


def test_where_there_are_foes_a_rhythm_waits_for_a_target_or_for_no_target(fight):
    first = fight.ana(panel.open_for)
    assert first.needs_target
    with refused(Outdated):
        fight.ana(panel.act, first.choices, 1, 2)
    fight.dice.load(*DESIGNERS_DICE)
    rolled = fight.ana(panel.act, pick(fight.ana, target=NO_TARGET).choices, 2, 2)
    assert (rolled.entry.event.target, fight.ap("Kenji")) == (None, 8)
    assert not fight.ana(panel.open_for).needs_target


def test_with_no_foe_nothing_is_asked(fight):
    fight.gm(characters.hide, "Ogre", True)
    assert not fight.ana(panel.open_for).needs_target


@pytest.mark.parametrize("another_foe", [True, False])
def test_a_fallen_target_is_not_swapped_for_nobody(fight, ogre, another_foe):
    fight.gm.create("Troll", ap=9, npc=True, hidden=not another_foe)
    drawn = pick(fight.ana, target=ogre)
    fight.ana.could(panel.act, drawn.choices, 1, 2)
    fight.gm(damage.by_hand, 99, "Ogre")
    with refused(Outdated):
        fight.ana(panel.act, drawn.choices, 1, 2)
    assert (fight.ana(panel.open_for).needs_target, fight.ap("Kenji")) == (another_foe, 12)


def test_a_new_effect_drops_a_target_from_the_wrong_side(fight, ogre):
    pick(fight.ana, target=ogre)
    assert pick(fight.ana, effect="none").target.name == "Ogre"
    assert pick(fight.ana, effect="heal").needs_target
    assert pick(fight.ana, target=fight.character("Sable").number).choices.effect == "heal"
    assert pick(fight.ana, effect="damage").needs_target


def test_picking_a_foe_after_a_heal_attacks_but_a_foe_can_be_healed_on_purpose(fight, ogre):
    pick(fight.ana, effect="heal", target=fight.character("Sable").number)
    assert pick(fight.ana, target=ogre).choices.effect == "damage"
    pick(fight.ana, effect="heal")
    assert pick(fight.ana, target=ogre).choices.effect == "heal"


def test_a_double_tap_acts_once_even_across_a_sweep_of_receipts(fight, ogre, monkeypatch):
    monkeypatch.setattr(receipts, "_SWEEP_CHANCE", 1)
    choices = pick(fight.ana, target=ogre).choices
    declared = fight.ana(panel.act, choices, 1000, 3)
    fight.ben(lambda tx: receipts.claim(tx.db, 2**62))
    with refused(name="Kenji", number=declared.entry.number):
        fight.ana(panel.act, choices, 1001, 3)
    fight.ana(attacks.withdraw, ref(declared))
    with refused():
        fight.ana(panel.act, choices, 1000, 3)
    assert fight.ana(panel.act, choices, 1001, 3).entry.event.waits == "evade"


@pytest.mark.parametrize("pressed_on", [None, "Goblin 1"])
def test_done_finishes_those_of_a_group_who_acted_on_the_board_and_the_panel_alike(fight, pressed_on):
    gm = fight.gm
    gm.create("Goblin", "Stab 4", 6, count=3)
    gm(ordering.set_order, "all goblins, Kenji")
    gm.roll("wota Stab 2", *[1] * 8, character="Goblin 1, Goblin 2")
    done = gm(panel.finish, gm(panel.open_for, pressed_on).choices) if pressed_on else gm(turns.finish)
    assert [done.cast[number].name for number in done.entry.event.named] == ["Goblin 1", "Goblin 2"]
    assert gm(turns.current).up.name == "Goblin 3"
