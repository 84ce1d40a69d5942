"""A bare /undo takes back the last thing that the caller did, by command or by press."""

from bot.play import attacks, clocks, damage, follow_ups, undo, waiting
from tests.play.table import ref


def test_a_declared_attack_is_withdrawn(fight):
    declared = fight.ana.roll("wota 8 3", target="Ogre")
    fight.ana(undo.undo)
    assert fight.character("Kenji")
    assert fight.gm(waiting.in_public) == []
    assert "already been undone" in fight.gm.refused(attacks.defend, ref(declared), 0)


def test_after_apply_the_damage_goes_and_the_roll_is_offered(fight):
    blow = fight.hit()
    fight.gm(damage.apply, ref(blow))
    undone = fight.gm(undo.undo)
    assert (fight.ap("Kenji", "Ogre"), undone.rest) == ((8, 17), ref(blow))
    assert [each.kind for each in fight.gm(waiting.in_public)] == ["damage"]
    fight.gm(undo.undo, undone.rest)
    assert fight.ap("Kenji") == 12


def test_damage_that_was_applied_anew_is_not_restored_on_top(fight):
    blow = fight.hit()
    fight.gm(damage.apply, ref(blow))
    undone = fight.gm(undo.undo)
    fight.gm(damage.apply, ref(blow))
    assert "applied again" in fight.gm.refused(undo.undo, ref(undone.view))


def test_a_choice_is_taken_back_with_its_tick_and_needs_no_gm(fight):
    fight.gm(clocks.add, "Danger", 6, on_cost=True)
    leap = fight.ana.roll("hilo 3", 3, 3)
    fight.ana(follow_ups.take, ref(leap), 0)
    fight.ana(undo.undo)
    assert fight.gm(clocks.listing)[0].value == 0
    assert fight.ana(follow_ups.take, ref(leap), 1).entry.event.result.id == "Failure (cost declined)"


def test_asking_twice_makes_one_request(fight):
    fight.ana.roll("d6")
    request = fight.ana(undo.undo)
    assert "already asked" in fight.ana.refused(undo.undo)
    _, undone = fight.gm(undo.answer, ref(request), True, 0)
    assert undone.view.entries[1].event.game == "dice"
    assert "has been answered" in fight.gm.refused(undo.answer, ref(request), False, 0)
