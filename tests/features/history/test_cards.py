"""What the log tells people."""

from bot.features.attacks import rules as attacks
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from tests.dice import DESIGNERS_DICE
from tests.playing import PRIVATE_THREAD, ref


def test_each_line_of_the_log_says_what_happened(fight):
    def logged():
        return next(line for line in fight.ben.read_log().splitlines() if f"#{len(fight.log)}" in line)

    fight.gm.create("Goblin", "Stab 4", 6, count=3)
    fight.ana.roll("wota 8 2", *DESIGNERS_DICE, label="Poison", secret=True)
    assert "AP 12 → 8" in logged() and "Poison" not in logged()
    leap = ref(fight.ana.roll("hilo 3", 3, 3, label="Leap"))
    assert "Leap" in logged()
    fight.gm(rolls.name_cost, leap, "The rope frays")
    assert "The rope frays" in logged()
    fight.hit(label="Uppercut")
    assert "Uppercut" in logged()
    fight.gm(attacks.set_stance, "safest", "all goblins")
    assert "Goblin" in logged() and "safest" in logged()


def test_the_log_names_what_it_withholds_until_it_is_revealed(fight):
    fight.ana.roll("d1000", 777, label="poison", secret=True)
    fight.ana.at(PRIVATE_THREAD)(pools.spend, 2, None)
    told = fight.ben.read_log()
    assert "Kenji · a secret roll" in told
    assert "Kenji · a secret entry · **AP 12 → 10**" in told
    fight.ana(rolls.reveal)
    assert "poison · d1000 · Total 777" in fight.ben.read_log()
