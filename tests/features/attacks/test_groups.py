"""Groups, stances and effects."""

from fractions import Fraction

import pytest

from bot.core import groups, waiting
from bot.features.attacks import rules as attacks
from bot.features.characters import rules as characters
from bot.features.dice import damage
from bot.features.dice.events import Roll
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.sessions import recap
from bot.features.undo import rules as undo
from tests.playing import ref

STAB = (4, 1, 6, 6)  # 2d4 + 2d6: Intensity 4, Duration 1


@pytest.fixture
def mob(fight):
    fight.gm.create("Goblin", "Stab 4", 6, count=5)
    return fight


@pytest.mark.parametrize(
    ("typed", "count"),
    [
        ("all goblins", 5),
        ("Goblin *", 5),
        ("gob*", 5),
        ("ALL the Goblin", 5),
        ("Kenji, gob 2, kenji", 2),
        ("all wolves", 2),
    ],
)
def test_ways_to_name_several(mob, typed, count):
    mob.gm.create("Wolf", count=2)
    assert len(mob.gm(groups.find, typed)) == count


def test_an_exact_name_wins(mob):
    for name in ("All Goblins", "Kenji, Sable"):
        mob.gm.create(name, npc=True)
        assert [who.name for who in mob.gm(groups.find, name.lower())] == [name]


def test_each_pays_for_itself_the_spent_are_skipped_and_it_stops_when_the_target_would_fall(mob):
    mob.gm(pools.set_pool, 0, None, "Goblin 2")
    declared = mob.gm.roll("wota Stab 2", character="all goblins", target="Kenji")
    mob.dice.load(*STAB * 3)
    card = mob.ana(attacks.defend, ref(declared), 0)
    assert len(card.standing(Roll)) == 3
    assert mob.ap(*(f"Goblin {n}" for n in range(1, 6))) == (5, 0, 5, 5, 6)
    assert len(mob.ana(waiting.in_public)) == 1
    mob.ana(damage.apply, ref(card))
    assert mob.pool("Kenji").ko
    mob.gm(undo.undo, ref(card))
    assert mob.ap("Kenji", "Goblin 1") == (12, 6)


def test_the_prompt_counts_the_whole_group(mob):
    mob.gm(pools.set_pool, 4, None, "Kenji")
    (one, _), (two, _) = (
        mob.gm.roll("wota 2 1", character=who, target="Kenji").facts.defences
        for who in ("Goblin 1", "gob 1, gob 2")
    )
    assert (one.ko, two.hit, two.damage, two.ko) == (0, Fraction(7, 16), (1, 4), Fraction(1, 64))


@pytest.mark.parametrize(
    "deed",
    [
        lambda t: t.gm(damage.by_hand, 2, "all goblins"),
        lambda t: t.gm(pools.set_pool, 2, None, "all goblins"),
        lambda t: t.gm(characters.set_attributes, "Stab 2", "all goblins"),
        lambda t: t.gm(characters.hide, "all goblins", True),
        lambda t: t.gm(attacks.set_stance, "never", "all goblins"),
        lambda t: t.gm(characters.delete, "all goblins"),
        lambda t: t.gm.roll("wota Stab 2", *[1] * 20, character="all goblins"),
    ],
)
def test_one_undo_takes_a_groups_change_back(mob, deed):
    before = mob.gm(groups.find, "Goblin *")
    deed(mob)
    assert not any(mob.character(who.name) == who for who in before)
    mob.gm(undo.undo)
    assert mob.gm(groups.find, "Goblin *") == before


def test_a_recap_folds_a_group_and_leaves_out_the_idle(mob):
    mob.gm(damage.by_hand, 6, "Goblin 1, Goblin 2")
    (line,) = mob.gm(recap.recap_of, None).lines
    assert (line.name, line.taken, line.fallen, line.steps[-1][1]) == ("Goblin ×2", 12, 2, 0)


def test_roll_again_repeats_the_group_with_whoever_is_left(mob):
    first = mob.gm.roll("hilo Stab", character="all goblins")
    mob.gm(characters.delete, "Goblin 1")
    _, second = mob.gm(rolls.again, ref(first), False)
    assert len(second.standing(Roll)) == 4


@pytest.mark.parametrize(
    ("stance", "rhythm", "d4s"), [("safest", 5, 5), ("safest", 2, 1), ("never", 2, 2), ("9", 5, 4)]
)
def test_a_stance_answers_at_once_and_npcs_take_damage_at_once(mob, stance, rhythm, d4s):
    mob.rules(damage="npcs")
    mob.gm(attacks.set_stance, stance, "Goblin 1")
    roll = mob.ana.roll(f"wota 8 {rhythm}", *[4] * 8, target="Goblin 1").entry.event
    assert sum(sides == 4 for sides, _ in roll.result.faces) == d4s
    assert mob.pool("Goblin 1").ko
    assert mob.hit("Sable").entry.event.due


def test_a_stance_answers_what_already_waits(fight):
    declared = fight.ana.roll("wota 8 3", target="Sable")
    _, answered = fight.gm(attacks.set_stance, "safest", "Sable")
    assert (ref(answered), len(answered.standing(Roll))) == (ref(declared), 1)


def test_an_action_without_effect_may_be_evaded_and_deals_nothing(fight):
    fight.rules(damage="auto")
    declared = fight.ana.roll("wota 4 2", target="Sable", effect="none")
    fight.dice.load(*STAB)
    fight.ben(attacks.defend, ref(declared), 0)
    assert fight.ap("Kenji", "Sable") == (11, 10)
