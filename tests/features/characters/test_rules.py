"""Characters, their names and their sheets."""

import pytest

from bot.core import rights
from bot.core.records import Person
from bot.core.rights import NotAllowed
from bot.features.characters import rules as characters
from bot.features.characters.rules import NewCharacter
from bot.features.dice import damage
from bot.features.pools import rules as pools
from bot.features.undo import rules as undo
from mechanics.ap import Pool
from tests.playing import fields, refused


def found(seat, typed):
    return seat(rights.find, typed).name


def active(seat):
    return seat(rights.active).name


def person(seat):
    return Person(seat.id, seat.name)


def test_setting_ap_or_attributes_creates_a_namesake(table):
    table.ana(pools.set_pool, 12, None, None)
    table.ben(characters.set_attributes, "Wits 2", None)
    table.ana(characters.use, None)
    table.ana(characters.set_attributes, "Wits 1", None)
    assert [(who.name, who.owner_id, who.attributes, who.pool) for who in table.gm(rights.known)] == [
        ("Ana", table.ana.id, {"Wits": 1}, Pool(12, 12)),
        ("Ben", table.ben.id, {"Wits": 2}, None),
    ]


def test_names_are_unique_and_found_as_typed(table):
    ana = table.ana
    typed = {"d’arc": "Jeanne D'Arc", "zoe\u0308": "Zoë", "KEN": "Ken", "kenj": "Kenji", "武": "武蔵"}
    typed |= {"gob 1": "Goblin 1", "gob 2": "Goblin 2", "joerg": "Jörg"}
    for name in typed.values():
        ana.create(name)
    assert {words: found(ana, words) for words in typed} == typed
    with refused(name="Zoë"):
        table.ben(characters.create, NewCharacter("ZOE"))
    with refused(typed="ke", names="Ken Kenji"):
        ana(rights.find, "ke")
    with refused(limit=50, length=51):
        ana(characters.create, NewCharacter("x" * 51))
    with refused():
        ana(characters.create, NewCharacter("\u200b\u3164"))
    assert ana.create("\u200bPip\u3164").entry.changes
    ana(characters.rename, "ZOË", "Zoë")
    assert found(ana, "zoe") == "ZOË"


@pytest.mark.parametrize("deed", [pools.spend, damage.by_hand])
def test_a_recalled_label_works_after_the_condition_has_passed(fight, deed):
    fight.gm(deed, 17, "Ogre")
    label = str(rights.labelled(fight.character("Ogre")))
    fight.gm(undo.undo)
    assert label != "Ogre" == found(fight.ana, label)


@pytest.mark.parametrize(
    "deed",
    [
        lambda who: (characters.set_attributes, "Wits 1", who),
        lambda who: (characters.unset_attribute, "Fighting", who),
        lambda who: (characters.rename, "Mine", who),
        lambda who: (characters.delete, who),
        lambda who: (pools.set_pool, 1, None, who),
        lambda who: (pools.spend, 1, who),
        lambda who: (pools.gain, 1, who),
        lambda who: (damage.by_hand, 1, who),
    ],
)
def test_players_act_for_their_own_and_gms_for_any(fight, deed):
    with refused(NotAllowed, person="Ben", name="Sable"):
        fight.ana(*deed("Sable"))
    with refused(NotAllowed, name="Ogre"):
        fight.ana(*deed("Ogre"))
    assert [change.character for change in fight.gm(*deed("Sable")).entry.changes] == [2]


def test_players_use_their_own_and_gms_any(fight):
    with refused(NotAllowed, person="Ben", name="Sable"):
        fight.ana(characters.use, "Sable")
    with refused(NotAllowed, name="Ogre"):
        fight.ana(characters.use, "Ogre")
    fight.gm(characters.use, "Sable")
    assert active(fight.gm) == "Sable"


def test_handing_a_character_over(fight):
    fight.ana.must_leave_to(fight.gm, characters.assign, "Kenji", None)
    fight.ana(characters.assign, "Kenji", person(fight.cleo))
    with refused():
        fight.ana(pools.spend, 1, None)
    assert fight.ana(rights.active) is None
    fight.gm.create("Pip", player=person(fight.ana))
    assert (active(fight.cleo), active(fight.ana)) == ("Kenji", "Pip")


def test_a_gift_does_not_displace_the_gms_active_npc(fight):
    fight.gm(characters.use, "Ogre")
    fight.ana(characters.assign, "Kenji", person(fight.gm))
    assert active(fight.gm) == "Ogre"


def test_five_goblins_and_clearing_them_away(fight):
    gm = fight.gm
    fight.ana.must_leave_to(gm, characters.create, NewCharacter("Goblin", count=5))
    assert gm.create("Goblin", ap=3, count=5).private
    gm.create("Goblin", count=2)
    gm(damage.by_hand, 30, "Goblin 2, Kenji")
    gm(characters.clear)
    assert [who.name for who in gm(rights.known)] == [
        *("Kenji", "Sable", "Ogre"),
        *(f"Goblin {number}" for number in (1, 3, 4, 5, 6, 7)),
    ]
    with refused(name="Kenji"):
        gm(characters.hide, "Kenji", True)
    assert gm(rights.active) is None


@pytest.mark.parametrize(
    ("typed", "attributes", "pool"),
    [
        ("Fighting 8, AP 12", {"Fighting": 8}, Pool(12, 12)),
        ("Fighting: 8 / Daring: 3", {"Fighting": 8, "Daring": 3}, None),
        ("Luck ー2", {"Luck": -2}, None),
    ],
)
def test_sheets_as_people_type_them(table, typed, attributes, pool):
    table.ana.create("Made", typed)
    table.ben(characters.set_attributes, typed, None)
    assert [(who.attributes, who.pool) for who in table.gm(rights.known)] == [(attributes, pool)] * 2


def test_two_different_pools_are_refused(table):
    with refused(listed=12, ap=9):
        table.ana(characters.create, NewCharacter("Kenji", "AP 12", 9))


def test_a_word_of_an_attribute_changes_it_and_part_of_a_word_adds_another(table):
    table.ana.create("Kenji", "Art of Fighting 8, Control 2")
    (change,) = table.ana(characters.set_attributes, "Fighting 9, Con 1", None).entry.changes
    assert table.character("Kenji").attributes == {"Art of Fighting": 9, "Control": 2, "Con": 1}
    assert change.attributes == {"Art of Fighting": (8, 9), "Con": (None, 1)}


def test_an_attribute_is_found_without_its_umlaut(table):
    table.ana.create("Kenji", "Stärke 4")
    assert table.ana.roll("hilo staerke").entry.event.attributes == {"Stärke": 4}


def test_a_second_character_is_announced_as_active_and_a_refusal_names_the_sheet(fight):
    assert fight.cleo.create("Iris").note == ""
    assert fields(fight.ana.create("Pip", "Wits 1").note) == {"name": "Pip", "player": "Ana"}
    with refused(name="Pip", typed="Daring"):
        fight.ana.roll("hilo Daring")
