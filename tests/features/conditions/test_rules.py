import pytest

from bot.core import erasure
from bot.core.rights import NotAllowed
from bot.core.visibility import Viewer
from bot.features.attacks import rules as attacks
from bot.features.bestiary import rules as bestiary
from bot.features.calls import rules as calls
from bot.features.characters import rules as characters
from bot.features.conditions import holding
from bot.features.conditions import rules as conditions
from bot.features.conditions.rules import Wanted
from bot.features.contests import rules as contests
from bot.features.dice.events import Roll
from bot.features.dice.throwing import Request
from bot.features.rolls import rules as rolls
from bot.features.sessions import rules as sessions
from bot.features.turns import ordering
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from mechanics.game import Hindered
from tests.playing import card, ref, refused


def put(seat, name, on_whom="Kenji", **settings):
    return seat(conditions.add, Wanted(name, **settings), on_whom)


def held(table, name="Kenji", seat=None):
    who = table.character(name)
    return [each.name for each in (seat or table.gm)(lambda tx: holding.seen(Viewer(tx), [who]))]


def result(view):
    return view.standing(Roll)[0][1].result


def dice(view):
    return len(result(view).faces)


@pytest.mark.parametrize(
    ("line", "settings", "total"),
    [
        ("hilo Daring+Fighting", {}, 6 + 11 - 2),
        ("hilo 3", {}, 6 + 3 - 2),
        ("2d6+Daring", {}, 6 + 3),
        ("2d6+Daring", {"attribute": "dar"}, 6 + 1),
        ("2d6+2*Daring", {"attribute": "dar"}, 6 + 2),
        ("hilo Fighting-Daring", {"attribute": "dar"}, 6 + 8 - 1),
        ("hilo Fighting", {"attribute": "dar"}, 6 + 8),
    ],
)
def test_what_a_modifier_changes(fight, line, settings, total):
    put(fight.gm, "Dazed", modifier=-2, **settings)
    rolled = fight.ana.roll(line, 3, 3)
    assert result(rolled).numbers["Total"] == total
    assert rolled.entry.number in rolled.facts.outcomes
    assert fight.character("Kenji").attributes == {"Fighting": 8, "Daring": 3}


def test_the_working_names_the_step_but_no_hidden_condition_and_no_attribute_of_an_npc(fight):
    put(fight.gm, "Dazed", modifier=-2)
    put(fight.gm, "Cursed", modifier=-1, hidden=True)
    put(fight.gm, "Lamed", "Ogre", modifier=-3, attribute="Smash")
    assert "Fighting 8 − 2 Dazed − 1 = 5" in card(fight.ana.roll("wota Fighting 2")).words
    for line in ("wota Smash 2", "d6+Smash"):
        words = card(fight.gm.roll(line, character="Ogre")).words
        assert "8 − 3 Lamed" in words and "Smash" not in words
    assert "Smash" not in fight.ana.read_log() and "Cursed" not in fight.ana.read_log()


def test_names_add_up_and_the_same_name_replaces_until_that_is_undone(fight):
    put(fight.gm, "Dazed", modifier=-2)
    put(fight.gm, "Blessed", modifier=1)
    put(fight.gm, "dazed", modifier=-4)
    assert (held(fight), dice(fight.ana.roll("wota Fighting 1", *[4] * 5))) == (["Blessed", "dazed"], 5)
    fight.gm(undo.undo, fight.log[-2].number)
    assert dice(fight.ana.roll("wota Fighting 1")) == 7
    put(fight.gm, "Dazed", modifier=-1)
    fight.gm(conditions.remove, "daz", "Kenji")
    assert held(fight) == ["Blessed"]


@pytest.mark.parametrize(("modifier", "art"), [(-20, 1), (99, 50)])
def test_an_art_stops_at_its_limits(fight, modifier, art):
    put(fight.gm, "Odd", modifier=modifier)
    assert dice(fight.ana.roll("wota Fighting 1")) == art


def test_a_rhythm_that_no_longer_fits_is_refused_by_the_conditions_name(fight):
    put(fight.gm, "Dazed", modifier=-6)
    with refused(conditions="Dazed", count=2, rhythm=3, name="Kenji") as caught:
        fight.ana.roll("wota Fighting 3")
    assert isinstance(caught.value.__context__, Hindered)


def test_the_dice_are_fixed_when_declared_and_roll_again_takes_its_own_moment(fight):
    put(fight.gm, "Dazed", modifier=-2)
    declared = fight.ana.roll("wota Fighting 3", target="Ogre")
    fight.gm(conditions.remove, "Dazed", "Kenji")
    fight.dice.load(1, 1, 1, 4, 4, 4)
    rolled = fight.gm(attacks.defend, ref(declared), 0)
    again = fight.ana(rolls.again, ref(rolled.standing(Roll)[0][0]), False)[1]
    assert (dice(rolled), str(again.facts.defences[0].dice)) == (6, "3d4 + 5d6")


def test_turns_count_down_and_an_undo_gives_back_what_ran_out(fight):
    put(fight.gm, "Dazed", modifier=-2, turns=2)
    assert (fight.gm(turns.next_turn).run_out, held(fight)) == ([], ["Dazed"])
    assert (len(fight.gm(turns.next_turn).run_out), held(fight)) == (1, [])
    fight.gm(undo.undo)
    assert [each.left for each in fight.gm(holding.held, [1])] == [1]
    fight.gm(undo.undo, fight.log[-1].number)
    assert held(fight) == []


def test_once_ends_with_the_first_roll_that_it_changes_and_comes_back_with_an_undo(fight):
    added = put(fight.ana, "Aim", modifier=2, once=True)
    fight.ana.roll("2d6+Daring")
    assert held(fight) == ["Aim"]
    rolled = fight.ana.roll("hilo 3", 3, 3)
    assert (result(rolled).numbers["Total"], held(fight)) == (11, [])
    fight.gm(undo.undo, rolled.entry.number)
    assert held(fight) == ["Aim"]
    fight.gm(undo.undo, fight.entry(rolled.entry.number).undone_by)
    fight.ana(undo.undo, added.entry.number)
    assert (fight.entry(rolled.entry.number).event.result.numbers["Total"], held(fight)) == (11, [])


def test_an_attack_that_waits_has_used_its_once_and_cancelling_gives_it_back(fight):
    put(fight.ana, "Aim", modifier=2, once=True)
    first, second = (fight.ana.roll("wota Fighting 3", target=name) for name in ("Ogre", "Sable"))
    assert [str(each.facts.defences[0].dice) for each in (first, second)] == ["3d4 + 7d6", "3d4 + 5d6"]
    fight.ana(attacks.withdraw, ref(first))
    assert held(fight) == ["Aim"]
    used = fight.ana.roll("hilo 3").entry.number
    with refused(entries=f"#{used}"):
        fight.ana(undo.undo, used - 1)


def test_calls_contests_and_orders_take_conditions(fight):
    put(fight.gm, "Slow", modifier=-2, attribute="Fighting")
    put(fight.gm, "Ready", "Sable", modifier=5, attribute="Fighting", once=True)
    order = fight.gm(ordering.set_order, "Fighting").entry.event
    assert ([rank.score for rank in order.places], held(fight, "Sable")) == ([11, 6, None], [])
    fight.dice.load(*[3] * 6)
    called = fight.ana(calls.answer, ref(fight.gm(calls.call, "Fighting", None, None, Request())))
    opposed = fight.ben(
        contests.oppose, ref(fight.ana(contests.challenge, "Fighting", Request(target="Sable"))), "1"
    )
    assert result(called).numbers["Total"] == result(opposed).numbers["Total"] == 12


def test_skip_counts_as_done_and_refuses_nobody(fight):
    put(fight.gm, "Stunned", skip=True, turns=1)
    assert [who.name for who in fight.gm(turns.current).to_act] == ["Sable", "Ogre"]
    fight.ana.roll("wota 1 1")
    assert fight.gm(turns.next_turn).turn.to_act[0].name == "Kenji"


def test_only_lasting_conditions_outlast_a_session_that_refills(fight):
    for name, settings in (("Poisoned", {}), ("Dazed", {"turns": 9}), ("Aim", {"once": True})):
        put(fight.gm, name, modifier=1, **settings)
    fight.gm(sessions.start, None, False)
    assert held(fight) == ["Poisoned", "Dazed", "Aim"]
    fight.gm(sessions.start, None, True)
    assert held(fight) == ["Poisoned"]


def test_those_who_are_away_keep_their_conditions(fight):
    put(fight.gm, "Dazed", turns=1)
    fight.ana(bestiary.set_aside, "Kenji")
    fight.gm(turns.next_turn)
    fight.ana(bestiary.set_aside, "Kenji", False)
    assert held(fight) == ["Dazed"]


def test_who_may(fight):
    put(fight.gm, "Dazed", modifier=-2)
    fight.ana.must_leave_to(fight.gm, conditions.remove, "Dazed", "Kenji", condition="Dazed")
    fight.ana.must_leave_to(fight.gm, conditions.add, Wanted("dazed", 2), "Kenji", condition="Dazed")
    fight.ben.must_leave_to(fight.ana, conditions.add, Wanted("Prone"), "Kenji", name="Kenji")
    with refused(NotAllowed):
        put(fight.ana, "Secret", hidden=True)


def test_a_hidden_condition_does_not_exist_for_its_player(fight):
    assert put(fight.gm, "Cursed", modifier=-1, hidden=True).private
    assert put(fight.gm, "Cursed", "Ogre", turns=2).private
    with refused(typed="Cursed"):
        fight.ana(conditions.remove, "Cursed")
    assert fight.ana(conditions.suggest_used, "") == fight.ana(conditions.suggest_held, "", None) == {}
    put(fight.ana, "Cursed")
    assert (held(fight), held(fight, seat=fight.ana)) == (["Cursed", "Cursed"], ["Cursed"])
    fight.ana(conditions.remove, "Cursed")
    assert [each.hidden for each in fight.gm(holding.held, [1])] == [True]


def test_a_suggestion_or_a_bare_name_brings_the_last_settings(fight):
    put(fight.gm, "Dazed -2", turns=2)
    (label,) = fight.ben(conditions.suggest_used, "da")
    for typed, settings, expected in (
        (label, {"turns": 3}, (-2, 3)),
        ("dazed", {}, (-2, 3)),
        ("Dazed", {"turns": 1}, (0, 1)),
    ):
        (added,) = put(fight.ben, typed, "Sable", **settings).entry.event.conditions
        assert (added.name, added.modifier, added.turns) == ("Dazed", *expected)


@pytest.mark.parametrize(
    ("wanted", "fields"),
    [
        (Wanted(" "), {}),
        (Wanted("x" * 51), {"limit": 50}),
        (Wanted("Aim", once=True), {}),
        (Wanted("Aim", 100), {"high": 99}),
        (Wanted("Aim", turns=0), {"low": 1}),
        (Wanted("Aim +1", 2), {}),
        (Wanted("Aim", 1, "Daring"), {"name": "Sable", "typed": "Daring"}),
    ],
)
def test_bad_input_changes_nothing_for_anyone(fight, wanted, fields):
    with refused(**fields):
        fight.gm(conditions.add, wanted, "party")
    assert held(fight) == []


def test_ten_at_most_also_by_way_of_an_undo(fight):
    for name in "abcdefghij":
        put(fight.ana, name)
    with refused(limit=10):
        put(fight.ana, "k")
    removal = fight.ana(conditions.remove, "a")
    put(fight.ana, "k")
    with refused(limit=10):
        fight.ana(undo.undo, removal.entry.number)


def test_forgetting_erases_them_from_the_sheet_the_log_and_the_rolls(fight):
    put(fight.ana, "Lovesick", modifier=1)
    put(fight.gm, "Dazed", "party", turns=2)
    fight.ana.roll("hilo 3")
    fight.ana.roll("wota 3 1", target="Ogre")
    turn = fight.gm(turns.next_turn).entry
    erasure.request_forgetting(fight.db, fight.ana.id)
    while erasure.forget_step(fight.db, fight.gm.tx.table.id, fight.ana.id):
        pass
    assert "Lovesick" not in "".join(fight.db.iterdump())
    fight.gm(undo.undo, turn.number)
    assert fight.gm(characters.show, "Sable").lines and fight.gm.read_log()
