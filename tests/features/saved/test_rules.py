"""Saved rolls."""

from bot.features.characters import rules as characters
from bot.features.saved import rules as saved
from tests.playing import refused


def total(view):
    return view.entry.event.result.numbers["Total"]


def test_saved_rolls(fight):
    ana = fight.ana
    ana(saved.save, "Fireball", "1d6+Daring")
    ana(characters.set_attributes, "Daring 5", None)
    rolled = ana.roll("fire", 2)
    assert (rolled.entry.event.label, total(rolled)) == ("Fireball", 7)
    with refused(typed="Firebolt", names="Fireball"):
        ana.roll("Firebolt")
    assert fight.ben(saved.listing) == {}
    assert ana(saved.save, "FIREBALL", "8d6")[1] == "1d6+Daring"
    for roll in ("2d6+", "1d0", "wota 8 9", "hilo 3+", "wota Fighting"):
        with refused():
            ana(saved.save, "Bad", roll)
    with refused(name="d20"):
        ana(saved.save, "d20", "d6")
    ana(saved.remove, "fireb")
    for number in range(50):
        ana(saved.save, f"Spell {number}", "d6")
    with refused(limit=50):
        ana(saved.save, "One more", "d6")


def test_a_whole_roll_beats_the_start_of_a_saved_name(fight):
    fight.ana(saved.save, "hilo 3 with help", "hilo 5")
    fight.ana(saved.save, "Daring escape", "wota 8 3")
    assert total(fight.ana.roll("hilo 3", 2, 2)) == 7
    assert total(fight.ana.roll("Daring")) == 3
    assert total(fight.ana.roll("HILO 3 with help", 2, 2)) == 9


def test_a_saved_roll_works_inside_another_and_a_loop_is_refused(fight):
    ana = fight.ana
    ana(saved.save, "Attack", "d20+Daring")
    ana(saved.save, "Charge", "Attack*2")
    assert total(ana.roll("Attack+2", 10)) == 15
    assert total(ana.roll("Charge", 10)) == 26
    assert list(ana.roll("3x Attack", 1, 2, 3).entry.event.result.numbers.values()) == [4, 5, 6]
    assert ana.roll("Attack # goblin").entry.event.label == "goblin"
    with refused(loop="Charge → Attack → Charge"):
        ana(saved.save, "Attack", "Charge+1")
    assert ana(saved.listing)["Attack"] == "d20+Daring"


def test_a_saved_roll_beats_part_of_an_attribute_where_there_would_be_no_dice(fight):
    fight.ana(characters.set_attributes, "Sword Attack 5", None)
    fight.ana(saved.save, "Attack", "1d20+1")
    totals = [
        fight.ana.roll(line, 10).entry.event.result.numbers["Total"] for line in ("Attack+2", "d20+Attack")
    ]
    assert totals == [13, 15]
