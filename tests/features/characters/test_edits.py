"""What `/char set` does with signs and steps, and what reads a large attribute."""

import pytest

from bot import text
from bot.core import groups, rights, views
from bot.core.entry import Forgotten
from bot.core.records import Person
from bot.core.views import Outdated
from bot.core.visibility import Viewer
from bot.features.calls import rules as calls
from bot.features.characters import rules as characters
from bot.features.characters.rules import NewCharacter, add_instead, set_attributes
from bot.features.dice import damage
from bot.features.dice.throwing import Request
from bot.features.panel import rules as panel
from bot.features.panel.rules import Choices
from bot.features.pools import rules as pools
from bot.features.pools.rules import Gain, Spend
from bot.features.turns import ordering
from bot.features.undo import rules as undo
from mechanics.ap import Pool
from tests.playing import fields, ref, refused


def sheet(table, name="Kenji"):
    return table.character(name).attributes


def named(seat, typed):
    return [who.name for who in seat(groups.find, typed)]


def test_a_step_changes_each_characters_own_value(fight):
    fight.gm(set_attributes, "fighting+=2", "Kenji, Sable")
    fight.ana(set_attributes, "XP 120, Art of Running 4", None)
    fight.ana(set_attributes, "XP-=5, Running+=1", None)
    assert sheet(fight) == {"Fighting": 10, "Daring": 3, "XP": 115, "Art of Running": 5}
    assert sheet(fight, "Sable") == {"Fighting": 8}


def test_a_step_needs_a_value_and_keeps_to_the_limit(fight):
    with refused(name="Sable", attribute="Daring"):
        fight.gm(set_attributes, "Daring+=1", "Kenji, Sable")
    with refused(high=9999, value=10_000):
        fight.ana(set_attributes, "Daring+=9997", None)
    with refused(name="Wits"):
        fight.cleo(characters.create, NewCharacter("Pip", "Wits+=1"))
    assert sheet(fight) == {"Fighting": 8, "Daring": 3}


@pytest.mark.parametrize(
    ("typed", "event", "left"),
    [("AP -2", Spend(2), 5), ("AP-=2", Spend(2), 5), ("AP +2", Gain(2), 9), ("ap+=20", Gain(20), 12)],
)
def test_signed_ap_are_gained_or_spent(fight, typed, event, left):
    fight.ana(pools.spend, 5, None)
    assert fight.ana(set_attributes, typed, None).entry.event == event
    assert fight.pool("Kenji") == Pool(left, 12)


@pytest.mark.parametrize("more", ["", ", Daring 4"])
def test_signed_ap_are_refused_as_the_ap_commands_are(fight, more):
    ana, cleo = fight.ana, fight.cleo
    cleo.create("Pip")
    assert ana.refused(set_attributes, f"AP -13{more}", None) == ana.refused(pools.spend, 13, None)
    assert ana.refused(set_attributes, f"AP +1{more}", "Sable") == ana.refused(pools.gain, 1, "Sable")
    assert cleo.refused(set_attributes, f"AP +1{more}", None) == cleo.refused(pools.gain, 1, None)
    fight.gm(damage.by_hand, 12, "Kenji")
    assert ana.refused(set_attributes, f"AP +1{more}", None) == ana.refused(pools.gain, 1, None)
    fight.gm(set_attributes, f"AP +1{more}", "Kenji")
    assert fight.pool("Kenji") == Pool(1, 12, wounds=11)


@pytest.mark.parametrize("more", ["", ", Daring+=1"])
def test_signed_ap_are_replayed_as_amounts(fight, more):
    ana = fight.ana
    first, second = ana(pools.spend, 5, None), ana(pools.spend, 1, None)
    ana(set_attributes, f"AP -3{more}", None)
    ana(undo.undo, ref(second))
    assert fight.ap("Kenji") == 4
    ana(set_attributes, f"AP +6{more}", None)
    ana(undo.undo, ref(first))
    assert fight.pool("Kenji") == Pool(12, 12)


def test_spending_that_could_not_have_happened_blocks_an_undo(fight):
    raised = fight.ana(pools.set_pool, 20, None, None)
    spent = fight.ana(set_attributes, "AP -15, Daring 4", None)
    with refused(entries=f"#{spent.entry.number}"):
        fight.ana(undo.undo, ref(raised))


def test_one_undo_takes_back_attributes_and_ap_together(fight):
    fight.gm(set_attributes, "Fighting+=1, AP -2", "Kenji, Sable")
    assert fight.ap("Kenji", "Sable") == (10, 8)
    fight.gm(undo.undo)
    assert (fight.ap("Kenji", "Sable"), sheet(fight, "Sable")) == ((12, 10), {"Fighting": 6})


@pytest.mark.parametrize(("typed", "replaced", "added"), [("Daring +1", 1, 4), ("daring-5", -5, -2)])
def test_a_signed_value_is_set_and_can_be_added_instead_once(fight, typed, replaced, added):
    edit = fight.ana(set_attributes, f"{typed}, Fighting 2, Bow +1", None)
    assert (sheet(fight)["Daring"], bool(edit.note)) == (replaced, True)
    fight.ana(add_instead, ref(edit))
    assert sheet(fight) == {"Fighting": 2, "Daring": added, "Bow": 1}
    fight.ana(undo.undo)
    with pytest.raises(Outdated):
        fight.ana(add_instead, ref(edit))
    assert sheet(fight)["Daring"] == replaced


@pytest.mark.parametrize("typed", ["Bow +1", "Daring 1", "Daring+=1", "Luck +1", "Daring +3, Bow 1"])
def test_nothing_is_offered_where_a_sign_replaced_no_other_value(fight, typed):
    fight.ana(set_attributes, "Luck 0", None)
    edit = fight.ana(set_attributes, typed, None)
    assert (edit.entry.event.signed, edit.note) == ({}, "")


def test_adding_instead_reaches_those_who_had_that_value_already(fight):
    edit = fight.gm(set_attributes, "Fighting +6", "Kenji, Sable, Ogre")
    fight.gm(add_instead, ref(edit))
    assert [sheet(fight, name)["Fighting"] for name in ("Kenji", "Sable", "Ogre")] == [14, 12, 6]


@pytest.mark.parametrize(
    "since",
    [
        (undo.undo,),
        (set_attributes, "Daring 7", None),
        (characters.unset_attribute, "Daring", None),
        (characters.delete, "Kenji"),
    ],
)
def test_adding_instead_is_over_once_the_edit_no_longer_holds(fight, since):
    edit = fight.ana(set_attributes, "Daring +1", None)
    fight.ana(*since)
    with pytest.raises(Outdated):
        fight.ana(add_instead, ref(edit))


def test_adding_instead_is_for_whoever_may_change_the_sheet(fight):
    edit = fight.ana(set_attributes, "Daring +1", None)
    fight.ben.must_leave_to(fight.ana, add_instead, ref(edit), person="Ana")
    fight.ana(characters.assign, "Kenji", Person(fight.cleo.id, "Cleo"))
    fight.ana.must_leave_to(fight.cleo, add_instead, ref(edit), person="Cleo")
    fight.gm(add_instead, ref(edit))
    assert sheet(fight)["Daring"] == 4


def test_an_offer_neither_shows_an_npcs_sheet_nor_outlives_a_forgotten_player(fight):
    entry = fight.gm(set_attributes, "Smash +1, Fighting +1", "Ogre, Kenji").entry
    assert fight.ben(lambda tx: views.seen(Viewer(tx), entry)).event.signed == {1: {"Fighting": 1}}
    assert entry.event.erased(Forgotten(fight.ana.tx, fight.ana.id, frozenset([1])), entry).signed == {}


@pytest.mark.parametrize("name", ["PA", "HP"])
def test_another_word_for_a_pool_makes_an_attribute_and_says_how_to_make_a_pool(table, name):
    for view in (table.ana.create("Pip", f"{name} 12"), table.ben(set_attributes, f"{name} 12", None)):
        assert fields(view.note) == {"name": name, "size": 12}
    assert (sheet(table, "Pip"), table.pool("Pip")) == ({name: 12}, None)
    assert table.ana(set_attributes, f"{name} 11", None).note == ""
    assert table.cleo.create("Iris", f"{name} 12", 5).note == ""


def test_a_bracket_that_was_not_read_is_named(table):
    assert fields(table.ana.create("Pip", "Str 16 (+3)").note) == {"remarks": "(+3)"}


def test_a_large_attribute_serves_in_dice_and_orders_but_is_no_trait_or_art(fight):
    ana = fight.ana
    ana(set_attributes, "XP 9999", None)
    assert ana.roll("d6+XP", 2).entry.event.result.numbers["Total"] == 10_001
    assert ana.roll("hilo XP-9990").entry.event.result.numbers["Trait"] == 9
    for line, high in (("hilo XP", 99), ("wota XP 3", 50), ("(XP)d6", 1000)):
        with refused(high=high, value=9999):
            ana.roll(line)
    with refused(limit=10**12):
        ana.roll("d6*XP*XP*XP*XP")
    assert fight.gm(ordering.set_order, "XP").entry.event.places[0].score == 9999
    call = fight.gm(calls.call, "XP", None, "Kenji, Sable", Request())
    with refused(high=99, value=9999):
        ana(calls.answer, ref(call))
    with refused(high=99, value=120):
        fight.ben(calls.answer, ref(call), 0, ["120"])
    choices = Choices(1, attribute=rights.key_of("XP"))
    assert ana(panel.show, choices).art == 0
    with refused(high=99, value=9999):
        ana(panel.act, choices, 1, None)


@pytest.fixture
def kennel(table):
    for name in ("Rex", "Rex, Jr", "Fly", "Smith, Jo"):
        table.gm.create(name, ap=9, npc=True)
    table.gm.create("Goblin", count=10)
    table.gm.create("Rex, Wild", count=2)
    return table


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("gob1", ["Goblin 1"]),
        (f"gob1,gob10、Fly ({text.SPENT!s}), fly", ["Goblin 1", "Goblin 10", "Fly"]),
        ("rex, jr", ["Rex, Jr"]),
        ('"Rex, Jr"', ["Rex, Jr"]),
        ("“Rex, Jr”, Fly", ["Rex, Jr", "Fly"]),
        ('"Rex", "Jr", Fly', ["Rex", "Rex, Jr", "Fly"]),
        ("Rex, Fly", ["Rex", "Fly"]),
        ("Smith, Jo, Fly", ["Smith, Jo", "Fly"]),
        ("Rex, Wild *", ["Rex, Wild 1", "Rex, Wild 2"]),
        ('Fly, "Rex, Wild *"', ["Fly", "Rex, Wild 1", "Rex, Wild 2"]),
    ],
)
def test_lists_of_names(kennel, typed, meant):
    assert named(kennel.gm, typed) == meant


@pytest.mark.parametrize("typed", ["Rex, Jr, Fly", "Fly,rex,jr", "Rex, J"])
def test_a_list_with_two_readings_is_refused_and_shows_the_quotes(kennel, typed):
    assert '"Rex, Jr"' in kennel.gm.refused(damage.by_hand, 1, typed)
    assert kennel.ap("Rex", "Rex, Jr", "Fly") == (9, 9, 9)


def test_a_hidden_name_gives_a_players_list_no_second_reading(fight):
    fight.gm.create("Kenji, Sable and the rest", hidden=True)
    assert named(fight.ana, "Kenji, Sable") == ["Kenji", "Sable"]


def test_a_list_names_a_full_table_and_a_longer_one_is_refused(table):
    table.gm.create("x" * 46, count=200)
    everyone = [f"{'x' * 46} {number}" for number in range(1, 201)]
    assert named(table.gm, ", ".join(everyone)) == everyone
    with refused(limit=200, count=201):
        table.gm(groups.find, ", ".join([*everyone, "nobody"]))


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("AP 5", {"ap": 5, "maximum": 12}),
        ("Fight 9", {"name": "Fight", "similar": "Fighting"}),
        ("AP 5/12", {}),
        ("Max AP 5", {}),
    ],
)
def test_what_may_have_been_meant_otherwise_is_pointed_out(fight, typed, told):
    note = fight.ana(characters.set_attributes, typed, None).note
    assert (fields(note), bool(note)) == (told, bool(told))


def test_a_minus_typed_against_the_name_is_pointed_out_and_can_be_subtracted_instead(fight):
    fight.ana(characters.set_attributes, "HP 20", None)
    replaced = fight.ana(characters.set_attributes, "HP-5", None)
    assert (sheet(fight)["HP"], replaced.entry.event.signed) == (-5, {1: {"HP": -5}})
    assert replaced.note
    fight.ana(characters.add_instead, ref(replaced))
    assert fight.character("Kenji").attributes["HP"] == 15
