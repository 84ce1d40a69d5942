"""What an attack's card tells people."""

import pytest

from bot.features.attacks import rules as attacks
from bot.features.characters import rules as characters
from bot.features.dice import damage
from bot.features.pools import rules as pools
from bot.features.sessions import rules as sessions
from tests.playing import card, ref


@pytest.mark.parametrize(
    ("deed", "why"),
    [
        ((pools.set_pool, 0, None, "Kenji"), "Kenji is now spent"),
        ((damage.by_hand, 12, "Kenji"), "Kenji is now K.O."),
        ((characters.delete, "Kenji"), "been deleted"),
        ((characters.assign, "Kenji", None), "changed hands"),
        ((characters.delete, "Ogre"), "target is gone"),
        ((damage.by_hand, 99, "Ogre"), "already K.O."),
        ((sessions.start, None, True), "session has ended"),
    ],
)
def test_a_stale_declaration_says_why(fight, deed, why):
    declared = fight.ana.roll("wota 8 3", target="Ogre")
    fight.gm(*deed)
    assert why in card(fight.gm(attacks.defend, ref(declared), 1)).words.replace("\\", "")
