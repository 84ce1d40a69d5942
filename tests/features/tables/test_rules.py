"""GMs and links."""

import pytest

from bot.core import rights
from bot.core.records import Gm
from bot.core.rights import NeedsConsent, NotAllowed
from bot.core.transaction import Place
from bot.features.ownership import rules as ownership
from bot.features.pools import rules as pools
from bot.features.saved import rules as saved
from bot.features.sessions import rules as sessions
from bot.features.tables import rules as tables
from bot.features.turns import rules as turns
from tests.playing import CHANNEL, refused

SIDE = Place(200)


def cast(seat):
    return [who.name for who in seat(rights.known)]


def test_running_an_empty_table_seats_the_caller(table):
    table.ana.create("Ogre", npc=True)
    assert table.ana(tables.show).gms == [Gm(table.ana.id)]
    table.ben.must_leave_to(table.ana, sessions.start, None, True)


@pytest.mark.parametrize("deed", [(sessions.start, None, True), (tables.name_gm, Gm(3))])
def test_a_table_in_use_needs_another_players_consent(table, deed):
    ana, ben = table.ana, table.ben
    ana.roll("hilo 3")
    ben.roll("hilo 3")
    with pytest.raises(NeedsConsent) as asked:
        ben(*deed)
    with refused(NotAllowed):
        ben(ownership.may_export, "No.")
    for seat in (ben, table.cleo):
        with refused(NotAllowed):
            seat(tables.consent, asked.value.gm, ben.id)
    ana(tables.consent, asked.value.gm, ben.id)
    assert ben(tables.show).gms == [Gm(ben.id)]
    ben(ownership.may_export, "No.")


def test_gms_name_and_remove_gms(fight):
    ana = Gm(fight.ana.id)
    fight.ana.must_leave_to(fight.gm, tables.name_gm, ana)
    fight.gm(tables.name_gm, ana)
    assert fight.ana(turns.next_turn).turn.number == 2
    fight.gm(tables.remove_gm, ana)
    fight.ana.must_leave_to(fight.gm, turns.next_turn)


def test_linking_and_unlinking_loses_nothing(fight):
    gm, ana = fight.gm.at(SIDE), fight.ana.at(SIDE)
    ana(pools.set_pool, 7, None, None)
    gm(tables.link, CHANNEL, True)
    ana(pools.spend, 1, None)
    assert fight.ap("Kenji") == 11
    ana.must_leave_to(gm, tables.unlink)
    gm(tables.unlink)
    assert cast(ana) == ["Ana"]
    with refused():
        gm(tables.unlink)
    assert cast(gm) == ["Ana"]


def test_linking_takes_a_gm_at_both_ends(fight):
    with refused():
        fight.ana.at(SIDE)(tables.link, CHANNEL, False)
    fight.ana.must_leave_to(fight.gm, tables.link, SIDE, False)
    fight.gm(tables.name_gm, Gm(fight.ana.id))
    fight.ana.at(SIDE)(tables.link, CHANNEL, False)
    assert "Kenji" in cast(fight.ana.at(SIDE))


def test_a_used_thread_stays_put_until_it_unlinks(fight):
    in_thread = fight.gm.at(Place(102, parent_id=CHANNEL.channel_id))
    in_thread.roll("hilo 1")
    fight.gm(tables.link, SIDE, True)
    assert "Kenji" in cast(in_thread)
    in_thread(tables.unlink)
    assert cast(in_thread) == []


def test_with_no_gm_only_a_table_of_ones_own_can_be_exported(table):
    table.ana(saved.save, "Zap", "d6")
    now = table.ana(ownership.may_export, "No.")
    table.cleo.must_leave_to(table.ana, ownership.may_export, "No.")
    table.cleo.must_leave_to(table.ana, ownership.wipe, now.last_entry, now.revision)
