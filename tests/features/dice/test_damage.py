"""Damage and healing."""

import pytest

from bot.core.views import Outdated
from bot.features.dice import damage
from bot.features.dice.events import Roll
from bot.features.panel.cog import OpenPanel
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.rolls.cards import Reveal, RollAgain
from bot.features.sessions import rules as sessions
from bot.features.turns import rules as turns
from mechanics.ap import Pool
from tests.playing import buttons, ref, refused

STAB = (4, 1, 6, 6)  # 2d4 + 2d6: Intensity 4, Duration 1


def test_damage_is_the_defenders_to_apply_once(fight):
    blow = ref(fight.hit("Sable"))
    fight.ana.must_leave_to(fight.ben, damage.apply, blow, person="Ben")
    assert buttons(fight.ben(damage.apply, blow)) == [RollAgain, OpenPanel]
    with refused(Outdated, number=blow.number):
        fight.ben(damage.apply, blow)
    assert fight.ap("Sable") == 1


@pytest.mark.parametrize(("rule", "left"), [("auto", 8), ("npcs", 8), ("off", 17)])
def test_the_damage_rule(fight, rule, left):
    fight.rules(damage=rule)
    fight.hit()
    assert (fight.ap("Ogre"), fight.waits) == (left, [])


def test_any_damage_fells_the_spent_and_only_a_gm_revives(fight):
    fight.ana(pools.spend, 12, None)
    fight.gm(damage.by_hand, 1, "Kenji")
    fight.gm(turns.next_turn)
    assert (fight.ap("Kenji"), fight.pool("Kenji").ko) == (0, True)
    fight.ana.must_leave_to(fight.gm, pools.gain, 1, "Kenji", name="Kenji")
    fight.ana.must_leave_to(fight.gm, pools.set_pool, 1, None, "Kenji", name="Kenji")
    fight.ana.must_leave_to(fight.gm, turns.next_turn)
    fight.gm(pools.gain, 1, "Kenji")
    assert not fight.pool("Kenji").ko


def test_unapplied_damage_outlasts_its_turn_and_expires_with_its_session(fight):
    blow = fight.hit()
    board = fight.gm(turns.next_turn)
    assert [ref(each.view) for each in board.waiting] == [ref(blow)]
    fight.gm(sessions.start, None, True)
    assert fight.waits == []
    with refused(Outdated, number=blow.entry.number):
        fight.gm(damage.apply, ref(blow))


@pytest.mark.parametrize(("rule", "left", "waits"), [("auto", 8, []), ("ask", 17, ["damage"])])
def test_a_secret_roll_deals_no_damage_until_revealed(fight, rule, left, waits):
    fight.rules(damage=rule)
    blow = fight.hit(secret=True)
    assert (buttons(blow), fight.ap("Ogre"), fight.waits) == ([Reveal, RollAgain, OpenPanel], 17, [])
    fight.gm(rolls.reveal, ref(blow))
    assert (fight.ap("Ogre"), fight.waits) == (left, waits)


def test_healing_gives_back_damage_and_never_what_was_spent(fight):
    fight.ben(pools.spend, 4, None)
    fight.ben(damage.by_hand, 3, "Sable")
    fight.ana.roll("wota 4 2", *STAB, target="Sable", effect="heal")
    assert fight.pool("Sable") == Pool(6, 10)
    with refused():
        fight.ana.roll("wota 4 2", effect="heal")
    assert fight.ana.roll("wota 4 2").standing(Roll)


def test_one_may_heal_oneself(fight):
    fight.ana(damage.by_hand, 6, "Kenji")
    fight.ana.roll("wota 4 2", *STAB, target="Kenji", effect="heal")
    assert fight.pool("Kenji") == Pool(9, 12, 2)


def test_reviving_waits_for_a_gm(fight):
    fight.rules(damage="auto")
    fight.gm(damage.by_hand, 10, "Sable")
    card = fight.ana.roll("wota 4 2", *STAB, target="Sable", effect="heal")
    fight.ben.must_leave_to(fight.gm, damage.apply, ref(card))
    fight.gm(damage.apply, ref(card))
    assert fight.pool("Sable") == Pool(4, 10, 6)
