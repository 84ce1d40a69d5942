import pytest

from bot.core.views import Outdated
from bot.features.bestiary import rules as bestiary
from bot.features.characters import rules as characters
from bot.features.turns import ordering
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from tests.playing import ref, refused


def order(table):
    return [who.name for who in table.gm(turns.current).cast]


@pytest.fixture
def ordered(fight):
    fight.dice.load(1, 1, 1)
    fight.gm(ordering.set_order, "d6+Fighting", True)  # Kenji has 9, Sable 7 and the Ogre 1.
    return fight


def test_a_tie_goes_to_the_attribute_then_to_a_player_then_to_the_older_and_a_group_stays_whole(table):
    gm = table.gm
    gm.create("Imp 1", "Wits 2", 5, npc=True)
    gm.create("Ogre", "Wits 2", 5, npc=True)
    gm.create("Imp 2", "Wits 2", 5, npc=True)
    table.ana.create("Kenji", "Wits 2")
    gm.create("Hag", "Wits 3", 5, npc=True)
    table.dice.load(3, 3, 3, 3, 2)
    gm(ordering.set_order, "d6+Wits")
    assert order(table) == ["Hag", "Kenji", "Imp 1", "Imp 2", "Ogre"]


def test_together_rolls_once_for_each_group_and_a_latecomer_joins_theirs(ordered):
    ordered.dice.load(4)
    ordered.gm(ordering.place_newcomers, ref(ordered.gm.create("Imp", "Fighting 4", 5, count=2)))
    ordered.gm.create("Imp 3", "Fighting 1", 5, npc=True)
    ordered.gm(ordering.place, "Imp 3")
    placed = ordered.gm(turns.order_now)
    assert [rank.score for rank in placed.places] == [9, 8, 8, 8, 7, 1]
    with refused():
        ordered.gm(ordering.set_order, "Kenji, Sable", True)


def test_a_score_moves_somebody_until_it_is_undone(ordered):
    ordered.ana.must_leave_to(ordered.gm, ordering.place, "Kenji", 20)
    ordered.gm(ordering.place, "Ogre", 8)
    assert order(ordered) == ["Kenji", "Ogre", "Sable"]
    ordered.gm(undo.undo)
    assert order(ordered) == ["Kenji", "Sable", "Ogre"]


def test_scores_from_the_table_make_an_order_by_themselves(fight):
    with refused():
        fight.gm(ordering.place, "Sable")
    for name, score in (("Sable", 4), ("Ogre", 12), ("Kenji", -1)):
        fight.gm(ordering.place, name, score)
    assert order(fight) == ["Ogre", "Sable", "Kenji"]


def test_in_a_list_a_latecomer_goes_after_their_group(fight):
    fight.gm.create("Imp", ap=5, count=2)
    fight.gm(ordering.set_order, "Imp 1, party")
    fight.gm(ordering.place, "Ogre, Imp 2")
    assert order(fight) == ["Imp 1", "Imp 2", "Kenji", "Sable", "Ogre"]
    with refused():
        fight.gm(ordering.place, "Ogre", 3)


def test_whoever_joins_during_an_order_is_offered_a_place_once(fight):
    assert fight.cleo.create("Pip").offers == []
    fight.cleo(bestiary.set_aside, "Pip")
    fight.gm(ordering.set_order, "d6")
    back = fight.cleo(bestiary.set_aside, "Pip", False)
    assert [offer.verb for offer in back.offers] == [ordering.PLACE]
    fight.ana.must_leave_to(fight.cleo, ordering.place_newcomers, ref(back))
    assert fight.cleo(ordering.place_newcomers, ref(back)).entry.event.placed == [4]
    with refused(Outdated):
        fight.cleo(ordering.place_newcomers, ref(back))


def test_placing_a_hidden_npc_is_not_seen(ordered):
    placed = ordered.gm(ordering.place_newcomers, ref(ordered.gm.create("Dragon", ap=5, hidden=True)))
    assert placed.private and placed.entry.number not in ordered.ana.log_page()


def test_a_latecomer_lacking_an_attribute_that_nobody_has_any_more_counts_it_as_0(ordered):
    ordered.gm(characters.delete, "party")
    ordered.dice.load(5)
    placed = ordered.cleo(ordering.place_newcomers, ref(ordered.cleo.create("Pip", "Luck 1")))
    assert placed.entry.event.places[0].score == 5
