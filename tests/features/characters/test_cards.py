"""What people are told about characters."""

from bot.features.characters import rules as characters
from bot.features.dice import damage
from tests.playing import card


def test_an_edit_says_which_attributes_were_added_and_that_a_signed_value_replaced_the_old(fight):
    told = card(fight.ana(characters.set_attributes, "Fighting +9, Con 1", None)).words
    assert "Fighting 8 → 9, Con 1 added" in told
    assert "replaced, not added to" in told


def test_the_fallen_are_advised_only_what_the_caller_can_do(fight):
    fight.gm(damage.by_hand, 12, "Kenji")
    assert fight.ana.refused_roll("wota 8 3").endswith("cannot act. Ask a GM to revive them.")
    assert "/ap gain" in fight.gm.refused_roll("wota 8 3", character="Kenji")
