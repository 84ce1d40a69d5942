from bot.core.views import Outdated
from bot.features.characters import rules as characters
from bot.features.dice import damage
from bot.features.pools import rules as pools
from bot.features.turns import ordering
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from mechanics.attributes import Unknown
from tests.playing import refused


def names(cast):
    return [who.name for who in cast]


def up(table):
    return table.ana(turns.current).up.name


def test_anyone_acts_until_spent_fallen_or_done(fight):
    fight.gm(turns.finish)
    fight.ben(pools.spend, 10, None)
    assert names(fight.ana(turns.current).to_act) == ["Kenji"]
    fight.ana(turns.finish)
    assert turns.moved_on(fight.ana.tx).to_act == []
    with refused(names="Kenji"):
        fight.ana(turns.finish)
    fight.gm(turns.next_turn)
    assert len(fight.ana(turns.current).to_act) == 3
    fight.gm(undo.undo)
    assert fight.ana(turns.current).to_act == []


def test_an_order_copes_with_those_who_join_fall_or_are_hidden(fight):
    gm = fight.gm
    gm.create("Lurker", ap=5, hidden=True)
    assert "Lurker" not in repr(gm(ordering.set_order, "Sable, Lurker, Ogre, Kenji").cast)
    fight.cleo.create("Pip")
    assert names(fight.ana(turns.current).cast) == ["Sable", "Ogre", "Kenji", "Pip"]
    fight.ben(turns.finish)
    assert turns.moved_on(fight.ben.tx).up.name == "Ogre"
    gm(damage.by_hand, 17, "Ogre")
    assert turns.moved_on(gm.tx).up.name == "Kenji"
    gm(characters.hide, "Lurker", False)
    assert up(fight) == "Lurker"


def test_an_order_never_refuses_anyone_and_finishing_early_calls_nobody(fight):
    fight.gm(ordering.set_order, "Sable, Kenji")
    fight.ana.roll("wota 2 1")
    fight.ana(turns.finish)
    assert (turns.moved_on(fight.ana.tx), up(fight)) == (None, "Sable")


def test_by_attribute_or_dice_without_telling_an_npcs(fight):
    fight.gm(characters.set_attributes, "Fighting 7", "Ogre")
    by_attribute = fight.gm(ordering.set_order, "fight").entry.event
    assert [place.score for place in by_attribute.places] == [8, None, 6]
    fight.dice.load(1, 5, 2)
    assert [place.score for place in fight.gm(ordering.set_order, "d20+Daring").entry.event.places] == [
        5,
        4,
        None,
    ]
    assert up(fight) == "Sable"
    with refused(Unknown, typed="Luck"):
        fight.gm(ordering.set_order, "d20+Luck")


def test_an_order_and_its_end_are_undone(fight):
    gm = fight.gm
    fight.ana.must_leave_to(gm, ordering.set_order, "Kenji")
    gm(ordering.set_order, "Ogre")
    gm(ordering.free)
    gm(undo.undo)
    assert up(fight) == "Ogre"
    gm(undo.undo)
    assert not gm(turns.current).ordered


def test_a_button_from_an_earlier_turn_does_nothing(fight):
    fight.gm(turns.next_turn, (1, 1))
    with refused(Outdated, turn=2):
        fight.gm(turns.next_turn, (1, 1))
    with refused(Outdated, turn=2):
        fight.ana(turns.finish_from_board, 1, 1, 0)
