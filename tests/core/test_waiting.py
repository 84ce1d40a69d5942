"""What waits is never lost, and what is offered is what happens."""

import pytest

from bot.core import waiting
from bot.core.views import Outdated
from bot.features.attacks import rules as attacks
from bot.features.dice import damage
from bot.features.panel import rules as panel
from bot.features.panel.cog import questions_card
from bot.features.pools import rules as pools
from bot.features.rolls.cards import ApplyDamage
from bot.features.undo import rules as undo
from tests.playing import offers, ref, refused

BITE = (4, 1, 6, 6)  # 2d4 + 2d6: Intensity 4, Duration 1


@pytest.fixture
def rats(fight):
    fight.gm.create("Rat", "Bite 4", 6, count=40)
    fight.gm(pools.set_pool, 500, 500, "Kenji")
    return fight


def offered(seat):
    """The amount on each Apply button of the seat's panel."""
    return [each.offered for each in offers(questions_card(seat(panel.open_for), True, 1), ApplyDamage)]


@pytest.mark.parametrize(("ap", "amount"), [(500, 160), (10, 12)])
def test_a_mobs_damage_is_offered_as_it_will_be_taken(rats, ap, amount):
    rats.hit("Sable")
    attack = ref(rats.gm.roll("wota Bite 2", *BITE * 40, character="all rats", target="Kenji", evade=0))
    rats.gm(pools.set_pool, ap, None, "Kenji")
    assert (offered(rats.ana), offered(rats.ben), rats.waits) == ([amount], [9], ["damage"] * 2)
    before = len(rats.log)
    rats.ana(damage.apply, attack, amount)
    assert sum(entry.event.amount for entry in rats.log[before:]) == amount
    assert (rats.ap("Kenji"), offered(rats.ana)) == (max(ap - amount, 0), [])


def test_a_button_never_takes_more_than_it_says(rats):
    attack = ref(rats.gm.roll("wota Bite 2", *BITE * 40, character="all rats", target="Kenji", evade=0))
    rats.gm(pools.set_pool, 10, None, "Kenji")
    (shown,) = offered(rats.ana)
    rats.gm(pools.set_pool, 500, None, "Kenji")
    with refused(Outdated, offered=12, amount=160):
        rats.ana(damage.apply, attack, shown)


def test_many_questions_for_one_player_hide_nobody_elses_and_each_is_reached_in_the_end(rats):
    rats.hit("Sable")
    for number in range(1, 41):
        rats.gm.roll("wota Bite 2", character=f"Rat {number}", target="Kenji")
    assert [rats.ben.id] in [each.owners for each in rats.gm(waiting.in_public)[: waiting.MOST_IN_PUBLIC]]
    assert offered(rats.ben) == [9]
    rats.dice.load(*BITE * 40)
    while asked := rats.ana(waiting.for_caller):
        first, _ = asked[0]
        rats.ana(attacks.defend if first.kind.id == "evade" else damage.apply, ref(first.root), 0)
    assert (rats.ap("Kenji"), rats.waits) == (500 - 4 - 160, ["damage"])


def test_hits_that_waited_at_a_ko_stay_off_the_revived_and_come_back_if_the_ko_is_undone(fight):
    waited = ref(fight.hit("Sable"))
    felled = fight.gm(damage.by_hand, 10, "Sable")
    fight.gm(pools.gain, 6, "Sable")
    assert fight.waits == []
    with refused(Outdated, name="Sable", number=waited.number):
        fight.ben(damage.apply, waited)
    fight.hit("Sable")
    assert offered(fight.ben) == [9]
    fight.gm(undo.undo, ref(felled))
    assert offered(fight.ben) == [9, 9]


def test_a_revival_stays_in_the_gms_panel_when_its_target_is_back_on_their_feet(fight):
    fight.gm(damage.by_hand, 10, "Sable")
    heal = ref(fight.ana.roll("wota 4 2", *BITE, target="Sable", effect="heal"))
    fight.gm(pools.gain, 1, "Sable")
    assert [ref(each.root) for each, _ in fight.gm(waiting.for_caller)] == [heal]
