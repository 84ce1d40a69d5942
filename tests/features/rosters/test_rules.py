"""What an imported roster does to the table."""

from bot.core import rights
from bot.core.transaction import Place
from bot.features.dice import damage
from bot.features.rosters import reading, writing
from bot.features.rosters import rules as rosters
from bot.features.rosters.cog import import_card


def sheet(*lines):
    return reading.read("roster.csv", "\n".join(lines).encode())


def known(seat):
    return [who.name for who in seat(rights.known)]


def test_a_hidden_npc_stays_hidden_through_an_export_and_import(fight):
    fight.gm.create("Dragon", "Fire 9", 30, hidden=True)
    roster = reading.read("roster.csv", writing.write(fight.gm(rosters.export)[0], "csv"))
    gm, ana = (seat.at(Place(200)) for seat in (fight.gm, fight.ana))
    gm(rosters.take_in, roster)
    assert (known(gm), known(ana)) == (["Kenji", "Sable", "Ogre", "Dragon"], ["Kenji", "Sable", "Ogre"])
    assert "Dragon" not in ana.read_log()


def test_the_option_hides_only_new_npcs_and_is_for_gms(fight):
    roster = sheet("name,Smash", "Ogre,9", "Troll,7")
    assert "Only a GM" in fight.ana.refused(rosters.take_in, roster, True)
    fight.gm(rosters.take_in, roster, True)
    assert [fight.character(name).hidden for name in ("Ogre", "Troll")] == [False, True]
    assert "only NPCs" in fight.gm.refused(rosters.take_in, sheet("name,hidden", "Kenji,true"))


def test_the_reply_and_the_log_give_counts_and_every_change_of_ap(fight):
    fight.gm(damage.by_hand, 17, "Ogre")
    imported = fight.gm(rosters.take_in, sheet("name,ap", "Ogre,17", "Kenji,12", "Troll,9"))
    reply, logged = import_card(imported).words, fight.gm.read_log().split("\n\n")[1]
    assert "Created (1): Troll\nUpdated (1): Ogre\nUnchanged (1): Kenji" in reply
    assert "1 created" in logged and "1 updated" in logged
    for told in (reply, logged):
        assert "**AP 0 → 17** · 17 wounds healed · revived" in told


def test_a_column_sets_the_attribute_that_it_is_a_word_of_and_the_reply_says_so(table):
    table.ana.create("Kenji", "Art of Fighting 8, Control 2, Long Bow 1")
    imported = table.ana(rosters.take_in, sheet("name,Fighting,Con,Bow,long bow", "Kenji,9,1,4,5"))
    expected = {"Art of Fighting": 9, "Control": 2, "Long Bow": 5, "Con": 1, "Bow": 4}
    assert table.character("Kenji").attributes == expected
    assert "Art of Fighting" in import_card(imported).words


def test_a_counted_row_makes_a_group_that_a_second_import_updates(table):
    for nerve in (1, 2):
        table.gm(rosters.take_in, sheet("name,count,Nerve", f"Rat,3,{nerve}"))
    assert known(table.gm) == ["Rat 1", "Rat 2", "Rat 3"]
    assert table.character("Rat 3").attributes == {"Nerve": 2}


def test_an_export_names_those_whose_wounds_it_leaves_out(fight):
    assert fight.gm(rosters.export)[1] == []
    fight.gm(damage.by_hand, 12, "Kenji, Ogre")
    assert [seat(rosters.export)[1] for seat in (fight.gm, fight.ana, fight.ben)] == [
        ["Kenji", "Ogre"],
        ["Kenji"],
        [],
    ]
