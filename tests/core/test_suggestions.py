import pytest

from bot.core import rights, suggestions
from bot.features.characters import rules as characters
from bot.features.dice import cog as dice_cog
from bot.features.dice import damage
from bot.features.dice.throwing import Request
from bot.features.history import rules as history
from bot.features.odds import luck
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.saved import rules as saved
from bot.features.sessions import rules as sessions
from bot.features.undo import rules as undo


def roll(line, **request):
    return rolls.roll_typed, line, Request(**request)


def numbers(tx, suggest):
    return [entry.number for entry in suggest(tx, "").entries]


# What is asked for suggestions, and what is then done with each.
CASES = [
    ((dice_cog.sums, "", None, -99, 99), lambda value: roll(f"hilo {value}")),
    ((suggestions.characters_and_groups, "", suggestions.own), lambda value: roll("hilo 1", character=value)),
    ((dice_cog.sums, "", "Kenji", 1, 50), lambda value: roll(f"wota {value} 1", character="Kenji")),
    (
        (suggestions.characters_and_groups, "", suggestions.able),
        lambda value: roll("wota 1 1", character=value),
    ),
    ((dice_cog.targets, "", "Kenji"), lambda value: roll("wota 1 1", character="Kenji", target=value)),
    ((dice_cog.targets, "", None, "heal"), lambda value: roll("wota 1 1", target=value, effect="heal")),
    ((dice_cog.dice_lines, "", None, False), roll),
    ((numbers, rolls.revealable), lambda value: (rolls.reveal, value)),
    ((lambda tx: numbers(tx, undo.undoable)[:1],), lambda value: (undo.undo, value)),
    ((suggestions.characters, "", pools.with_ap), lambda value: (pools.spend, 1, value)),
    ((suggestions.characters_and_groups, "", pools.raisable), lambda value: (pools.gain, 1, value)),
    ((suggestions.characters_and_groups, "", pools.on_their_feet), lambda value: (damage.by_hand, 1, value)),
    ((characters.attribute_names, "", "Kenji"), lambda value: (characters.unset_attribute, value, "Kenji")),
    ((suggestions.characters, "", suggestions.anyone), lambda value: (characters.show, value)),
    ((saved.suggest, ""), lambda value: (saved.remove, value)),
    ((sessions.suggest, ""), lambda value: (history.first_page, None, value)),
    ((history.logged_characters, ""), lambda value: (luck.luck_of, value, None)),
]


@pytest.mark.parametrize("who", ["ana", "gm"])
@pytest.mark.parametrize(("asked", "deed"), CASES)
def test_every_suggestion_works_when_sent(fight, who, asked, deed):
    seat, gm = getattr(fight, who), fight.gm
    gm.create("Dragon", ap=9, hidden=True)
    gm.create("Goblin", ap=9, count=2)
    for name, ap in (("Spent", 0), ("Fallen", 1), ("🐉" * 50, None)):
        fight.ana.create(name, ap=ap)
    gm(damage.by_hand, 1, "Fallen")
    seat(characters.use, "Kenji")
    seat(characters.set_attributes, "Self-Control 2, Wits -1, Huge 99, Gone 1, Lore (Arcana) 2", None)
    seat(saved.save, "Kick", "wota Fighting 3")
    seat.roll("d6+Gone")
    seat.roll("2d6", secret=True)
    seat(characters.unset_attribute, "Gone", None)
    offered = seat(*asked)
    assert offered
    for value in offered:
        if (who, value) == ("gm", "Smash"):  # for the NPC that the GM is about to name
            seat.could(*roll("hilo Smash", character="Ogre"))
        else:
            seat.could(*deed(value))


def test_suggestions_follow_what_is_typed(fight):
    ana = fight.ana
    ana(characters.set_attributes, "Stärke 2", None)
    sums = {"dar": ["Daring"], "Daring+fi": ["Daring+Fighting"], "daring+1": ["daring+1"], "51": []}
    sums |= {"staerke": ["Stärke"]}
    assert {typed: list(ana(dice_cog.sums, typed, None, 1, 50)) for typed in sums} == sums
    assert list(ana(sessions.suggest, "cry")) == ["#1"]
    ana.roll("2d6+3")
    assert list(ana(dice_cog.dice_lines, "2d6", None, False)) == ["2d6", "2d6+3"]
    fight.gm.create("Goblin", count=40)
    assert len(ana(dice_cog.targets, "gob", None)) == 25
    assert next(iter(ana(dice_cog.targets, "gob 1", None))) == "Goblin 1"
    assert next(iter(fight.gm(suggestions.characters_and_groups, "all gob", suggestions.own))) == "Goblin *"


def test_the_fallen_are_offered_for_healing_and_not_as_targets(fight):
    fight.gm(damage.by_hand, 17, "Ogre")
    assert list(fight.ana(dice_cog.targets, "", None)) == ["Sable"]
    offered = fight.ana(dice_cog.targets, "og", None, "heal")
    assert offered == {"Ogre": rights.labelled(fight.character("Ogre"))} != {"Ogre": "Ogre"}


def test_a_gm_who_has_named_nobody_is_offered_npcs_attributes(fight):
    assert list(fight.gm(dice_cog.sums, "", None, 1, 50)) == ["Smash"]
    assert list(fight.ana(dice_cog.sums, "", None, 1, 50)) == ["Fighting", "Daring"]
