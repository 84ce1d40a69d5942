"""A group's attack on several targets."""

import pytest

from bot.core import views
from bot.features.attacks import rules as attacks
from bot.features.dice import damage
from bot.features.dice.events import Roll
from bot.features.rolls import rules as rolls
from bot.features.rolls import spreading
from bot.features.turns import ordering
from bot.features.undo import rules as undo
from tests.playing import card, faults, ref, refused

HIT = (4, 4, 4)  # Art 3 at Rhythm 1 or 2 hits, at no cost.


@pytest.fixture
def mob(fight):
    fight.gm.create("Imp", "Zap 3", 9, count=3)
    return fight


def attack(table, target="party", **more):
    return table.gm.roll("wota Zap 2", character="all imps", target=target, **more)


def dealt(view):
    return [share.entry.event.named for share in spreading.shares(view)]


def test_those_who_can_act_are_dealt_round_those_who_stand_in_the_boards_order(mob):
    assert dealt(attack(mob)) == [(1, 4, 6), (2, 5)]
    mob.cleo.create("Pip", ap=1)
    mob.gm(damage.by_hand, 9, "Pip, Imp 2")
    mob.gm(ordering.set_order, "Imp 3, Sable, Kenji")
    assert dealt(attack(mob)) == [(2, 6), (1, 4)]


def test_each_defender_answers_for_their_own_share_and_waits_for_nobody(mob):
    kenji, sable = spreading.shares(attack(mob))
    mob.ana.must_leave_to(mob.ben, attacks.defend, ref(sable), 0)
    mob.dice.load(*HIT)
    after = mob.ben(attacks.defend, ref(sable), 1)
    assert [(entry.character, roll.target) for entry, roll in after.standing(Roll)] == [(5, 2)]
    assert mob.waits == ["evade", "damage"]
    mob.dice.load(*HIT * 2)
    mob.ana(attacks.defend, ref(kenji), 0)
    mob.ana(damage.apply, ref(kenji))
    assert (mob.ap("Kenji", "Sable"), mob.waits) == ((8, 10), ["damage"])


def test_a_stance_answers_its_share_at_once(mob):
    mob.ben(attacks.set_stance, "never")
    assert [share.entry.event.state for share in spreading.shares(attack(mob))] == ["open", "rolled"]


def test_a_defender_undoes_their_answer_and_the_attacker_the_whole(mob):
    _, sable = spreading.shares(attack(mob))
    answered = mob.ben(attacks.defend, ref(sable), 0)
    mob.gm(undo.answer, ref(mob.ben(undo.undo)), True, 0)
    assert mob.waits == ["evade", "evade"]
    mob.ben(attacks.defend, ref(sable), 0)
    mob.gm(undo.undo, answered.entry.number)
    assert (mob.waits, mob.ap("Imp 2")) == ([], 9)
    assert "undone by" in card(mob.gm(views.of_card, answered.entry)).words


def test_cancel_calls_off_only_what_has_not_been_rolled(mob):
    shared = attack(mob)
    mob.dice.load(1, 1, 1)
    mob.ben(attacks.defend, ref(spreading.shares(shared)[1]), 0)
    mob.ana.must_leave_to(mob.gm, spreading.withdraw, ref(shared))
    assert (dealt(mob.gm(spreading.withdraw, ref(shared))), mob.waits, mob.ap("Imp 2")) == ([(2, 5)], [], 6)


def test_roll_again_deals_afresh(mob):
    shared = attack(mob, evade=0)
    mob.gm(damage.by_hand, 9, "Imp 1")
    assert dealt(mob.gm(rolls.again, ref(shared), False)[1]) == [(1, 5), (2, 6)]


def test_what_cannot_be_spread_is_refused(mob):
    mob.gm.create("Dragon", ap=9, hidden=True)
    with refused():
        mob.ana.roll("wota 3 1", target="foes")
    with refused(name="Dragon"):
        attack(mob, "Kenji, Dragon")
    with refused():
        attack(mob, "all imps")


def test_a_character_called_party_wins(mob):
    mob.cleo.create("Party", ap=5)
    assert attack(mob).entry.event.target == mob.character("Party").number


def test_a_hundred_against_a_hundred_can_be_sent_and_answered(table):
    table.gm.create("Imp", "Zap 3", 9, count=100)
    table.gm.create("Elf", ap=9, count=100)
    shared = attack(table, "all elves")
    assert faults(card(shared)) == []
    assert faults(card(table.gm(attacks.defend, ref(spreading.shares(shared)[-1]), 0))) == []


async def test_four_goblins_attack_four_players_in_four_taps_on_one_card_and_each_is_pinged_once(arena):
    gm, ana, ben, cleo, dov = arena.gm, arena.ana, arena.ben, arena.cleo, arena.seat("Dov")
    await cleo("char create", name="Pip", ap=9)
    await dov("char create", name="Iris", ap=9)
    await gm("char create", name="Goblin", attributes="Stab 3", ap=9, count=4)
    board = await gm("ap board")
    panel = await gm.press(board, "Act")
    await gm.pick(panel, "All Goblin")
    await gm.pick(panel, "The whole party")
    posts = len(arena.posts)
    arena.pinged()
    await gm.press(panel, "Rhythm 2")
    (shared,) = arena.posts[posts:]
    assert arena.pinged() == {ana, ben, cleo}
    assert "Only Cleo or a GM" in await ana.turned_away(shared, "Pip: No evade")
    for seat, name in ((cleo, "Pip"), (ana, "Kenji"), (dov, "Iris")):
        arena.dice.load(*HIT)
        await seat.press(shared, f"{name}: No evade")
        await seat.press(shared, f"{name}: Apply 2 damage")
    await arena.restart()
    await ben.press(await ben("act"), "Evade 1")
    assert (arena.pinged(), shared.text.count("Duration"), arena.pool("Pip")) == (set(), 4, (7, 9))
