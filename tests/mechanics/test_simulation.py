import pytest

from mechanics import Refusal, simulation
from mechanics.ap import Pool, Rules
from mechanics.simulation import Battle, Fighter, forecast

PARTY = [(8, 12), (6, 10), (7, 11)]


def battle(party, foes, order=(), stance="ask", **rules):
    fighters = [Fighter(art, Pool(ap, ap), True) for art, ap in party]
    return Battle(
        fighters + [Fighter(art, Pool(ap, ap), False, stance) for art, ap in foes], Rules(**rules), order
    )


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr(simulation, "_MOST_WORK", 8_000)


@pytest.mark.parametrize(
    ("fight", "wins", "turns"),
    [
        (battle([(8, 12)], [(7, 17)]), 0.3387, 1.053),
        (battle([(8, 12)], [(7, 17)], ko="wounds"), 0.3241, 1.588),
        (battle(PARTY, [(4, 6)] * 5), 0.631, 1.33),
    ],
)
def test_reference_figures(fight, wins, turns):
    found = forecast(fight)
    assert found.margin <= 0.015
    assert found.wins / found.fights == pytest.approx(wins, abs=found.margin)
    assert sum(n * count for n, count in found.turns.items()) / found.fights == pytest.approx(turns, abs=0.02)
    assert found.knockouts[0] >= found.losses and found.knockouts[-1] >= found.wins


def test_a_larger_fight_has_a_wider_margin_and_the_same_answer_each_time(brief):
    large = battle(PARTY * 10, [(6, 10)] * 30)
    assert forecast(large) == forecast(large)
    assert forecast(large).margin > forecast(battle(PARTY, [(4, 6)] * 6)).margin


def test_a_fight_that_cannot_be_played_once_is_refused(brief):
    with pytest.raises(Refusal, match="too long"):
        forecast(battle([(2, 9999)] * 100, [(2, 9999)] * 100))


def test_those_who_cannot_hurt_each_other_draw(brief):
    found = forecast(battle([(1, 1)], [(1, 1)]))
    assert (found.draws, found.turns, found.knockouts) == (found.fights, {50: found.fights}, [0, 0])


def test_order_stance_and_debt_all_count(brief):
    def wins(**options):
        found = forecast(battle([(8, 8)], [(8, 8)], **options))
        return found.wins / found.fights

    assert abs(wins(order=[0, 1]) - wins(order=[1, 0])) > 0.1
    assert wins(stance=0, evade_cap=3) > wins(evade_cap=3) + 0.05
    turns = [
        forecast(battle([(8, 9)], [(8, 9)], ko="wounds", overspend=o)).turns for o in ("forgive", "debt")
    ]
    assert max(turns[1]) > max(turns[0])


@pytest.mark.parametrize("more", [0, 99])
def test_a_hurried_forecast_has_a_wider_margin_and_at_least_one_fight(brief, more):
    fight = battle(PARTY, [(4, 6)] * 6)
    whole, hurried = forecast(fight), forecast(fight, iter([False] * more + [True]).__next__)
    assert (hurried.fights, hurried.hurried, whole.hurried) == (1 + more, True, False)
    assert hurried.margin > whole.margin
