import pytest

from bot.core import groups, rights, suggestions
from bot.core.rights import NotAllowed
from bot.features.attacks import rules as attacks
from bot.features.bestiary import rules as bestiary
from bot.features.calls import rules as calls
from bot.features.characters import rules as characters
from bot.features.characters.rules import NameHasASheet
from bot.features.conditions import holding
from bot.features.conditions import rules as conditions
from bot.features.conditions.rules import Wanted
from bot.features.dice import damage
from bot.features.dice.throwing import Request
from bot.features.odds import rules as odds
from bot.features.ownership import rules as ownership
from bot.features.panel import rules as panel
from bot.features.pools import rules as pools
from bot.features.rosters import reading, writing
from bot.features.rosters import rules as rosters
from bot.features.rosters.cells import Roster, Row
from bot.features.sessions import rules as sessions
from bot.features.turns import ordering
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from mechanics.ap import Pool
from tests.playing import PRIVATE_THREAD, Place, ref, refused


def names(cast):
    return [who.name for who in cast]


def book(count):
    return Roster(tuple(Row(f"Beast {number}", 5, 5, {"Bite": 3}) for number in range(count)), ())


@pytest.fixture
def marsh(fight):
    fight.gm.create("Marsh Wolf", "Bite 5, Wits 2", 8, npc=True, away=True)
    return fight


def test_who_is_away_is_left_out_of_everything_and_keeps_their_pool(fight):
    gm = fight.gm
    fight.ben(pools.spend, 3, None)
    fight.ben(bestiary.set_aside, "Sable")
    assert names(gm(turns.next_turn).turn.cast) == ["Kenji", "Ogre"]
    assert gm(ordering.set_order, "d6").entry.event.named in ((1, 3), (3, 1))
    assert gm(calls.call, "3", None, None, Request()).entry.event.characters == [1]
    assert names(gm(groups.find, "party")) == ["Kenji"]
    assert gm(odds.sides, None, None, odds.Tried()).party == [1]
    with refused(name="Sable"):
        fight.ana.roll("wota 3 1", target="Sable")
    assert names(gm(sessions.start, None, True).passed_over) == ["Sable"]
    fight.ben(bestiary.set_aside, "Sable", False)
    assert fight.ap("Sable") == 7


def test_an_undo_does_not_refill_somebody_for_the_turns_that_they_missed(fight):
    first = fight.ben(pools.spend, 3, None)
    fight.ben(pools.spend, 2, None)
    fight.ben(bestiary.set_aside, "Sable")
    fight.gm(turns.next_turn)
    fight.ben(bestiary.set_aside, "Sable", False)
    fight.ben(undo.undo, first.entry.number)
    assert fight.ap("Sable") == 8


@pytest.mark.parametrize("how", ["roll", "attack", "call", "panel"])
def test_a_players_character_who_acts_is_back(fight, how):
    ben = fight.ben
    ben(bestiary.set_aside, "Sable")
    if how == "call":
        ben(calls.answer, ref(fight.gm(calls.call, "3", None, None, Request())))
    elif how == "panel":
        ben(panel.act, ben(panel.open_for).choices, 1, None)
    else:
        ben.roll("wota Fighting 2", target="Ogre" if how == "attack" else None)
    assert not fight.character("Sable").away
    assert fight.waits[:1] == ["evade"] or how != "attack"


def test_an_npc_who_is_away_does_not_exist_for_players_and_cannot_act(marsh):
    ana = marsh.ana
    with refused(typed="Marsh Wolf"):
        ana(characters.show, "Marsh Wolf")
    assert ana(characters.roster, True) == [] and ana(suggestions.those_away, "") == {}
    assert "Marsh" not in ana.read_log() + str(ana(characters.models, ""))
    with refused(name="Marsh Wolf"):
        marsh.gm.roll("hilo Bite", character="marsh")
    marsh.ana.must_leave_to(marsh.gm, ownership.may_export, "")


def test_what_the_table_saw_stays_and_what_it_never_saw_does_not_appear(fight):
    fight.gm.create("Dragon", ap=9, hidden=True)
    fight.gm(pools.spend, 1, "Dragon")
    seen = fight.gm(pools.spend, 1, "Ogre").entry.number
    before = set(fight.ana.log_page())
    fight.gm(bestiary.set_aside, "Dragon, Ogre")
    fight.gm(pools.spend, 1, "Ogre")
    assert set(fight.ana.log_page()) == before and seen in before


def test_what_waits_for_somebody_who_has_gone_holds_up_nobody(fight):
    declared = fight.gm.roll("wota Smash 3", character="Ogre", target="Sable")
    with refused(number=declared.entry.number):
        fight.ben(bestiary.set_aside, "Sable")
    fight.gm(bestiary.set_aside, "Sable")
    assert fight.waits == []
    assert fight.gm(attacks.defend, ref(declared), 0).entry.event.state == "stale"


def test_somebody_whose_going_is_undone_is_refilled_by_later_turns(fight):
    fight.ana(pools.spend, 5, None)
    gone = fight.ana(bestiary.set_aside, "Kenji").entry
    turn = fight.gm(turns.next_turn).entry
    seen = []
    for number in (gone.number, turn.number, turn.number + 2):  # The last is the undo of the turn.
        fight.gm(undo.undo, number)
        seen.append(fight.ap("Kenji"))
    assert seen == [12, 7, 12]


def test_a_player_cannot_slip_away_from_a_blow_by_an_undo_or_from_another_thread(fight):
    fight.ben(bestiary.set_aside, "Sable")
    fight.ben(bestiary.set_aside, "Sable", False)
    declared = fight.gm.at(PRIVATE_THREAD).roll("wota Smash 3", character="Ogre", target="Sable")
    with refused(number=declared.entry.number):
        fight.ben(bestiary.set_aside, "Sable")
    assert fight.ben(undo.undo).entry.event.waits == "undo" and not fight.character("Sable").away


def test_a_group_goes_and_comes_back_whole(fight):
    fight.gm.create("Imp", count=3)
    fight.gm(bestiary.set_aside, "all imps")
    assert names(fight.gm(rights.known_away)) == ["Imp 1", "Imp 2", "Imp 3"]
    with refused(name="Imp 2"):
        fight.gm.create("imp 2", "Zap 1", npc=True)
    assert fight.gm.refused(bestiary.set_aside, "foes", False)
    fight.gm(bestiary.set_aside, "all imps", False)
    assert fight.gm(rights.known_away) == []
    with refused(names="Ogre"):
        fight.gm(bestiary.set_aside, "Ogre", False)


def test_a_table_holds_200_in_play_and_2000_away(fight):
    gm = fight.gm
    assert "away:True" in gm.refused(rosters.take_in, book(198))
    gm(rosters.take_in, book(2000), away=True)
    with refused(limit=2000):
        gm(bestiary.set_aside, "Ogre")
    gm(bestiary.set_aside, "Beast 7", False)
    fight.ben(bestiary.set_aside, "Sable")
    gm.create("Rat", count=197)
    for deed in (lambda: gm(bestiary.set_aside, "Beast 8", False), lambda: fight.ben.roll("d6")):
        with refused(limit=200):
            deed()


@pytest.mark.parametrize("format", ["csv", "xlsx", "json"])
def test_rosters_carry_away_both_ways(marsh, format):
    rows, _ = marsh.gm(rosters.export)
    elsewhere = marsh.gm.at(Place(200))
    elsewhere(rosters.take_in, reading.read(f"a.{format}", writing.write(rows, format), "en-US"))
    assert names(elsewhere(rights.known_away)) == ["Marsh Wolf"]
    elsewhere(rosters.take_in, reading.read("a.csv", b"Name,Away\nMarsh Wolf,no\nOgre,x", "en-US"))
    assert names(elsewhere(rights.known_away)) == ["Ogre"]


def test_an_older_exports_attribute_called_away_stays_one():
    (row,) = reading.read("a.csv", b"name,ap,Away\nAna,3 of 3,1", "en-US").rows
    assert (row.attributes, row.away) == ({"Away": 1}, None)


def test_a_copy_has_the_sheet_and_a_full_pool_and_what_is_typed_wins(marsh):
    gm = marsh.gm
    gm(attacks.set_stance, "safest", "Marsh Wolf")
    gm(damage.by_hand, 3, "Marsh Wolf")
    gm(conditions.add, Wanted("Pack", 1), "Marsh Wolf")
    gm(conditions.add, Wanted("Dazed", -1, turns=1), "Marsh Wolf")
    gm.create("Wolf", "bite 6, Howl 1", like="marsh")
    wolf = marsh.character("Wolf")
    assert (wolf.attributes, wolf.pool) == ({"Bite": 6, "Wits": 2, "Howl": 1}, Pool(8, 8))
    assert (wolf.stance, wolf.npc) == ("safest", True)
    assert [each.name for each in gm(holding.held, [wolf.number])] == ["Pack"]
    gm(undo.undo)
    assert marsh.character("Wolf") is None


def test_numbers_go_on_from_the_highest_in_play(marsh):
    marsh.gm.create("Wolf", like="Marsh Wolf", count=3)
    marsh.gm(characters.delete, "Wolf 2")
    marsh.gm.create("Wolf", like="Marsh Wolf", count=2)
    marsh.gm.create("Wolf", like="Marsh Wolf")
    assert names(marsh.gm(groups.find, "all wolves")) == [f"Wolf {number}" for number in (1, 3, 4, 5, 6)]
    marsh.gm(characters.delete, "Wolf 4, Wolf 5, Wolf 6")
    marsh.gm(bestiary.set_aside, "all wolves")
    marsh.gm.create("Wolf", like="Marsh Wolf", count=2)
    assert names(marsh.gm(groups.find, "all wolves")) == ["Wolf 4", "Wolf 5"]


def test_a_player_copies_only_a_sheet_that_they_can_see(fight):
    with refused(NotAllowed):
        fight.cleo.create("Pip", like="Ogre")
    fight.cleo.create("Pip", like="Kenji")
    assert (fight.character("Pip").owner_id, fight.ap("Pip")) == (fight.cleo.id, 12)


def test_blank_npcs_are_offered_the_sheet_of_their_name_once(marsh):
    gm = marsh.gm
    assert gm.create("Imp", count=2).offers == gm.create("Marsh Wolf", "Zap 1", count=2).offers == []
    blank = gm.create("Marsh Wolf", ap=3, count=2)
    assert [offer.verb for offer in blank.offers] == [bestiary.COPY_SHEET]
    gm(bestiary.copy_sheet, ref(blank))
    copied = marsh.character("Marsh Wolf 4")
    assert (copied.attributes, copied.pool) == ({"Bite": 5, "Wits": 2}, Pool(3, 3))
    assert gm.refused(bestiary.copy_sheet, ref(blank))
    with refused(NameHasASheet, name="Ogre"):
        gm.create("ogre", npc=True)


def test_the_recent_foes_outlast_their_deletion(marsh):
    gm = marsh.gm
    gm.create("Wolf", like="Marsh Wolf", count=2)
    gm.create("Imp", "Zap 2", 4, count=2)
    gm(characters.delete, "all wolves, all imps")
    assert [*gm(bestiary.recent_foes).items()][:2] == [("Imp", "Imp"), ("Wolf", "Marsh Wolf")]
    gm(bestiary.add_foes, "Imp", "2", "", "", "")
    assert marsh.character("Imp 2").attributes == {"Zap": 2}
    marsh.ana.must_leave_to(gm, bestiary.add_foes, "Imp", "", "", "", "")
