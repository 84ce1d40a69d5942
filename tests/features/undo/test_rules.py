"""Who may undo what, and what comes back."""

import pytest

from bot.core import rights
from bot.core.records import Person
from bot.core.rights import NotAllowed
from bot.core.views import Outdated
from bot.features.attacks import rules as attacks
from bot.features.characters import rules as characters
from bot.features.dice import damage
from bot.features.dice.events import Roll
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.sessions import recap
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from mechanics.ap import Pool
from tests.dice import DESIGNERS_DICE
from tests.playing import ref, refused


def test_undoing_a_roll_gives_back_its_charge_its_evade_and_its_damage(fight):
    gm = fight.gm
    fight.rules(evade_cost=1)
    attack = ref(fight.ana.roll("wota 8 3", target="Sable"))
    fight.dice.load(*DESIGNERS_DICE)
    fight.ben(attacks.defend, attack, 1)
    fight.ben(damage.apply, attack)
    asked = ref(fight.ana(undo.undo))
    assert (fight.ap("Kenji"), fight.pool("Sable").ko) == (8, True)
    fight.ana.must_leave_to(gm, undo.answer, asked, True, 0)
    _, undone = gm(undo.answer, asked, True, 0)
    assert (fight.pool("Kenji"), fight.pool("Sable")) == (Pool(12, 12), Pool(10, 10))
    struck = [entry for entry in gm.log_page().values() if entry.undone_by == undone.view.entry.number]
    assert [type(entry.event) for entry in struck] == [damage.Damage, Roll]
    assert gm(recap.recap_of, None).lines == []
    with refused(Outdated, undone_by=undone.view.entry.number):
        gm(undo.undo, attack.number + 1)


def test_nothing_more_can_be_done_with_an_undone_roll(fight):
    gm = fight.gm
    attack, leap = ref(fight.hit()), ref(gm.roll("hilo 3", 3, 3, secret=True))
    gm(undo.undo)
    gm(undo.undo)
    for press in (
        (damage.apply, attack),
        (rolls.again, attack, False),
        (rolls.again, leap, True),
        (rolls.take_follow_up, leap, 0),
        (rolls.name_cost, leap, "The rope frays"),
        (rolls.reveal, leap),
    ):
        with refused(Outdated, undone_by=fight.entry(press[1].number).undone_by):
            gm(*press)


def test_a_gm_may_keep_the_roll(fight):
    roll = fight.ana.roll("hilo 3").entry.number
    asked = ref(fight.ana(undo.undo))
    fight.ben.must_leave_to(fight.gm, undo.answer, asked, False, 0)
    fight.gm(undo.answer, asked, False, 0)
    with refused(Outdated):
        fight.gm(undo.answer, asked, True, 0)
    assert not fight.entry(roll).undone_by
    fight.gm(undo.answer, ref(fight.ana(undo.undo)), True, 0)
    assert fight.entry(roll).undone_by


def test_with_no_gm_a_player_undoes_at_once_and_walks_back(table):
    ana = table.ana
    made = ana(pools.set_pool, 12, None, None)
    ana(pools.spend, 2, None)
    ana.roll("wota 8 2", *DESIGNERS_DICE)
    table.ben.must_leave_to(ana, undo.undo, 3, person="Ana")
    for left in (10, 12):
        ana(undo.undo)
        assert table.ap("Ana") == left
    with pytest.raises(undo.NeedsConfirming):
        ana(undo.undo)
    ana(undo.undo, ref(made))
    assert table.character("Ana") is None
    with refused():
        ana(undo.undo)
    assert all(entry.undone_by for entry in table.log[:3])


def test_only_the_ap_really_taken_come_back(fight):
    fight.ana(pools.spend, 11, None)
    fight.gm(undo.undo, ref(fight.ana.roll("wota 8 2", *DESIGNERS_DICE)))
    fight.gm(damage.by_hand, 50, "Kenji")
    fight.gm(undo.undo)
    assert fight.pool("Kenji") == Pool(1, 12)


@pytest.mark.parametrize(
    "deed",
    [
        (pools.set_pool, 3, 20, "Kenji"),
        (pools.gain, 9, "Kenji"),
        (turns.next_turn,),
        (pools.refill, "Kenji"),
        (characters.set_attributes, "daring 1, Wits 2", "Kenji"),
        (characters.unset_attribute, "Daring", "Kenji"),
        (characters.rename, "Ken", "Kenji"),
        (characters.assign, "Kenji", None),
        (characters.hide, "Ogre", True),
        (characters.delete, "Kenji"),
        (characters.create, characters.NewCharacter("Goblin", ap=4, count=3)),
    ],
)
def test_every_kind_of_change_comes_back_exactly(fight, deed):
    def state(tx):
        return tx.roster(), tx.table.turn

    fight.ana(damage.by_hand, 2, "Kenji")
    fight.ana(pools.spend, 4, None)
    before = fight.gm(state)
    fight.gm(*deed)
    assert fight.gm(state) != before
    fight.gm(undo.undo)
    assert fight.gm(state) == before


@pytest.mark.parametrize(
    ("later", "pool"),
    [
        ((pools.set_pool, 1, None, "Kenji"), Pool(1, 12)),
        ((turns.next_turn,), Pool(12, 12)),
        ((pools.gain, 3, "Kenji"), Pool(12, 12)),
        ((damage.by_hand, 8, "Kenji"), Pool(4, 12, 8)),
    ],
)
def test_what_came_later_is_replayed_without_the_undone_entry(fight, later, pool):
    spent = fight.ana(pools.spend, 4, None)
    fight.gm(*later)
    fight.gm(undo.undo, ref(spent))
    assert fight.pool("Kenji") == pool


def test_a_player_cannot_revive_by_an_undo_without_a_gm(fight):
    fight.ana(pools.spend, 4, None)
    fight.gm(damage.by_hand, 8, "Kenji")
    fight.ana(undo.undo)
    assert (fight.pool("Kenji").ko, fight.waits) == (True, ["undo"])


def test_a_ko_is_undone_from_under_its_revival(fight):
    felled = fight.gm(damage.by_hand, 12, "Kenji")
    fight.gm(pools.gain, 2, "Kenji")
    fight.gm(undo.undo, ref(felled))
    assert fight.pool("Kenji") == Pool(12, 12)


def test_later_changes_to_a_sheet_are_not_trampled(fight):
    first, second = (fight.ana(characters.set_attributes, f"Daring {n}", None) for n in (4, 5))
    with refused(entries=f"#{second.entry.number}"):
        fight.ana(undo.undo, ref(first))
    deleted = fight.ana(characters.delete, "Kenji")
    fight.ben.create("KENJI")
    with refused(name="Kenji", number=deleted.entry.number):
        fight.ana(undo.undo, ref(deleted))
    fight.ben(characters.rename, "Ken", "KENJI")
    fight.ana(undo.undo, ref(deleted))


def test_a_player_cannot_undo_a_character_out_of_anothers_hands(fight):
    given = fight.ana(characters.assign, "Kenji", Person(fight.ben.id, "Ben"))
    with refused(NotAllowed, number=given.entry.number):
        fight.ana(undo.undo)
    fight.gm(undo.undo, ref(given))


def test_undoing_a_new_character_leaves_the_old_one_active(fight):
    fight.ana.create("Oops")
    fight.ana(undo.undo)
    assert fight.ana(rights.active).name == "Kenji"
