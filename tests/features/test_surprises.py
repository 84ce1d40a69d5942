"""Orders of play that are easy to get wrong."""

from bot.core.visibility import Viewer
from bot.features.attacks import rules as attacks
from bot.features.characters import rules as characters
from bot.features.clocks import rules as clocks
from bot.features.dice import damage
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from mechanics.ap import Pool
from tests.dice import DESIGNERS_DICE
from tests.playing import ref, refused


def test_stalling_an_evade_does_not_help_either(fight):
    fight.ben(pools.spend, 2, None)
    declared = fight.ana.roll("wota 8 3", target="Sable")
    fight.gm(turns.next_turn)
    fight.dice.load(*DESIGNERS_DICE)
    fight.ben(damage.apply, ref(fight.ben(attacks.defend, ref(declared), 1)))
    assert fight.pool("Sable").ko


def test_a_bare_undo_takes_back_a_cancel(fight):
    declared = fight.ana.roll("wota 8 3", target="Sable")
    fight.ana(attacks.withdraw, ref(declared))
    fight.ana(undo.undo)
    assert not fight.entry(declared.entry.number).undone_by


def test_a_bare_undo_does_not_reach_past_a_declined_request(fight):
    fight.gm(damage.by_hand, 1, "Ogre")
    rolled = fight.ana.roll("d6")
    fight.gm(undo.answer, ref(fight.ana(undo.undo)), False, 0)
    with refused(number=rolled.entry.number):
        fight.gm(undo.undo)
    assert fight.ap("Ogre") == 16


def test_a_cost_paid_at_a_full_clock_counts_once_another_is_undone(fight):
    fight.gm(clocks.add, "Danger", 1, on_cost=True)
    first, _ = (fight.ana(rolls.take_follow_up, ref(fight.ana.roll("hilo 3", 3, 3)), 0) for _ in range(2))
    fight.gm(undo.undo, ref(first))
    assert fight.gm(lambda tx: clocks.seen_by(Viewer(tx)))[0].value == 1


def test_a_fallen_goblins_name_does_not_hit_another(fight):
    fight.gm.create("Goblin", ap=6, count=10)
    fight.gm(characters.delete, "Goblin 1")
    with refused(typed="Goblin 1"):
        fight.gm(damage.by_hand, 9, "Goblin 1")


def test_a_new_maximum_heals_nobody_and_dice_are_no_attribute(fight):
    fight.ana(damage.by_hand, 5, "Kenji")
    fight.ana(characters.set_attributes, "Max AP 14", None)
    assert fight.pool("Kenji") == Pool(7, 14, 5)
    for typed in ("Sword 1d8+2", "Bow d6"):
        with refused(typed=typed):
            fight.ana(characters.set_attributes, typed, None)


def test_a_groups_chances_count_only_the_evades_that_can_be_paid_for(fight):
    fight.rules(evade_cap=2, evade_cost=2)
    fight.gm.create("Goblin", "Stab 4", 6, count=3)
    fight.gm(pools.set_pool, 5, None, "Kenji")
    defences = fight.gm.roll("wota Stab 3", character="all goblins", target="Kenji").facts.defences
    assert len(defences) == 3
    assert all(defence.ko <= defence.hit for defence in defences)
