"""With any variant, every figure agrees with a plain enumeration of real rolls."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction as F
from functools import cache
from itertools import product

import pytest

from mechanics import advice, combat, hilo, race, simulation, wota
from mechanics.advice import survey
from mechanics.ap import Pool, Rules
from mechanics.game import Sheet
from mechanics.variants import STANDARD, Variant

EVERY_WOTA = [Variant(*each) for each in product(range(2, 5), range(2, 7), range(1, 6))]
# Between them these have misses that are free, hits that are slow, and each kind of middling d6.
SOME_WOTA = [Variant(*each) for each in [(4, 4, 3), (3, 5, 2), (4, 2, 1), (2, 3, 5), (3, 6, 4)]]
SOME_HILO = [STANDARD] + [
    Variant(up=up, down=down, bands=(-1, 7, 14, 19)) for up, down in product((4, 5, 6, None), (1, 2, 3, None))
]


def loaded(faces):
    drawn = iter(faces)
    return lambda sides: next(drawn)


@cache
def throws(art, rhythm):
    sides = [4] * rhythm + [6] * (art - rhythm)
    return [list(zip(sides, faces, strict=True)) for faces in product(*(range(1, n + 1) for n in sides))]


def actions(variant, art, rhythm):
    game, options = wota.GAME.under(variant), wota.Options(str(art), rhythm)
    return [game.roll(options, Sheet({}), loaded(face for _, face in each)) for each in throws(art, rhythm)]


@cache
def chances(variant, art, rhythm):
    """Return the chance of each (cost, damage)."""
    return shares((action.cost, action.damage) for action in actions(variant, art, rhythm))


def shares(values):
    counts = Counter(values)
    return {value: F(count, counts.total()) for value, count in counts.items()}


def mean(values):
    return F(sum(values), len(values)) if values else None


def test_a_roll_goes_by_the_variant_that_it_is_handed():
    roll = wota.roll(5, 2, 0, loaded([3, 2, 2, 4, 5]), variant=Variant(hit=3, strong=5, slow=2))
    assert (roll.success, roll.scores, roll.duration_dice) == (True, (1, 1, 2), (2, 2))
    variant = Variant(up=5, down=2, bands=(-1, 7, 14, 19))
    roll = hilo.roll(0, loaded([5, 3, 2, 4]), variant=variant)
    assert ([die.value for die in roll.dice], roll.band) == ([8, -2], hilo.Band.FAILURE)
    assert hilo.GAME.under(variant).dice_line([(6, 5), (6, 3), (6, 2), (6, 4)]) == "5↑+3 2↓−4"
    assert hilo.GAME.under(replace(variant, up=None)).dice_line([(6, 6), (6, 3)]) == "6 3"
    spans = [str(hilo.span(band, variant)) for band in hilo.Band]
    assert spans == ["below −1", "−1 to 6", "7 to 13", "14 to 18", "19 or more"]


@pytest.mark.parametrize("variant", EVERY_WOTA, ids=repr)
def test_wota_odds_closed_forms_and_luck(variant):
    game = wota.GAME.under(variant)
    for art, rhythm in [(2, 0), (3, 1), (4, 2), (2, 2)]:
        rolls = [action.working[2] for action in actions(variant, art, rhythm)]
        hits = [roll for roll in rolls if roll.success]
        intensities, durations = [roll.intensity for roll in rolls], [roll.duration for roll in rolls]
        success, split = F(len(hits), len(rolls)), rolls[0].split
        assert wota.odds(art, rhythm, variant=variant) == wota.Odds(
            success, shares(intensities), shares(durations)
        )
        assert (split.success, split.mean_intensity) == (success, mean(intensities))
        assert split.mean_duration == mean(durations)
        assert split.duration_on_success == mean([roll.duration for roll in hits])
        assert split.duration_on_failure == mean([roll.duration for roll in rolls if not roll.success])
        assert shares(split.outcomes().elements()) == shares(zip(durations, intensities, strict=True))
        for damage in range(6):
            assert split.fells(damage) == mean([each >= max(damage, 1) for each in intensities])
        (tally,) = game.tallies(Counter(game.luck_of(faces, {}) for faces in throws(art, rhythm)))
        assert tally.seen == tally.expected == [len(hits), len(rolls) - len(hits)]


@pytest.mark.parametrize("variant", SOME_WOTA, ids=repr)
def test_defences_and_advice(variant):
    rules, target = Rules(), Pool(4, 4)
    for defence in wota.GAME.under(variant).defences(wota.Options("4", 2), Sheet({}), rules, target):
        damages = [action.damage for action in actions(variant, 4, 2 - defence.evade)]
        assert (defence.hit, defence.ko) == (mean([d > 0 for d in damages]), mean([d >= 4 for d in damages]))
        assert defence.harm == mean([min(damage, 4) for damage in damages])

    def intensity_per_ap(rhythm):
        rolled = actions(variant, 4, rhythm)
        return F(sum(action.damage for action in rolled), sum(action.cost for action in rolled))

    assert intensity_per_ap(advice.by_intensity_per_ap(4, variant)) == max(map(intensity_per_ap, range(5)))
    comparison = advice.compare(race.Matchup(4, Pool(3, 3), target, rules, 0, variant=variant))
    assert comparison.best == advice.recommended(4, Pool(3, 3), target, rules, 0, variant)
    for prospect in comparison.prospects:
        assert prospect.one_hit == mean([each.damage >= 4 for each in actions(variant, 4, prospect.rhythm)])


@pytest.mark.parametrize("variant", SOME_WOTA, ids=repr)
@pytest.mark.parametrize(("stance", "cost"), [(0, 0), (1, 0), (2, 1), ("safest", 1)])
@pytest.mark.parametrize("ko", ["empty", "wounds"])
def test_the_race(variant, stance, cost, ko):
    rules = Rules(evade_cap=2, evade_cost=cost, ko=ko)

    @cache
    def wins(rhythm, attacker, target):
        if target.ko or not attacker.ap:
            return F(target.ko)
        evade = combat.chosen(wota.defences(wota.split(4, rhythm, 0, variant), rules, target), stance).evade
        won = moved = 0
        for roll, chance in chances(variant, 4, rhythm - evade).items():
            after = combat.attack(rules, attacker, target, evade, *roll)
            if (after.attacker, after.defender) != (attacker, target):
                won, moved = won + chance * wins(rhythm, after.attacker, after.defender), moved + chance
        return won / moved

    for attacker, target in product((Pool(1, 1), Pool(6, 6)), (Pool(0, 5), Pool(3, 9, wounds=2), Pool(7, 7))):
        races = race.races(race.Matchup(4, attacker, target, rules, stance, variant=variant))
        assert [found.chance for found in races] == [wins(rhythm, attacker, target) for rhythm in range(5)]


@pytest.mark.parametrize("variant", SOME_WOTA, ids=repr)
def test_the_simulation_plans_and_draws_by_real_rolls(variant):
    rules = Rules(evade_cap=0)
    simulator = simulation._Simulator(simulation.Battle([], rules, variant=variant))
    for rhythm in range(5):
        outcomes, bounds = simulator._dice(4, rhythm)
        drawn = [high - low for low, high in zip([0, *bounds], bounds, strict=False)]
        assert dict(zip(outcomes, drawn, strict=True)) == pytest.approx(chances(variant, 4, rhythm))
    for ap in (1, 3, 9):
        harms = [mean([min(each.damage, ap) for each in actions(variant, 4, r)]) for r in range(5)]
        assert simulator._plan(4, ap, ap) == (harms.index(max(harms)), 0)


@pytest.mark.parametrize("variant", SOME_WOTA, ids=repr)
def test_pool_sizes(variant):
    costs = shares(action.cost for action in actions(variant, 4, 2))

    @cache
    def bought(ap):
        later = sum(chance * bought(ap - cost) for cost, chance in costs.items() if 0 < cost < ap)
        return (1 + later) / (1 - costs.get(0, F(0)))

    damages = [[action.damage for action in actions(variant, 4, rhythm)] for rhythm in range(5)]
    found = survey(4, 2, Rules(), variant)
    assert found.safe == max(map(max, damages)) + 1
    for size in found.sizes:
        felling = [mean([damage >= size.ap for damage in each]) for each in damages]
        assert (size.actions, size.one_hit, size.deadliest) == (bought(size.ap), felling[2], max(felling))


@pytest.mark.parametrize("variant", SOME_HILO, ids=repr)
def test_hilo_odds_margins_and_luck(variant):
    game = hilo.GAME.under(variant)
    rolled = [
        game.roll(hilo.Options("3"), Sheet({}), loaded(each)) for each in product(range(1, 7), repeat=4)
    ]
    totals = shares(each.numbers["Total"] for each in rolled)
    bands = dict.fromkeys(hilo.Band, 0) | shares(each.result for each in rolled)
    assert hilo.odds(3, variant=variant) == hilo.Odds(totals, bands)
    margins = Counter()
    for (ours, some), (theirs, others) in product(totals.items(), repeat=2):
        margins[ours - (theirs - 1)] += some * others
    assert hilo.margins(3, 2, variant) == margins
    assert hilo.win_tie_loss(3, 2, variant)[1] == margins[0]
    # The standard game tallies them, as a table's log may hold rolls of several variants.
    (tally,) = hilo.GAME.tallies(Counter(game.luck_of([], each.numbers) for each in rolled))
    assert tally.seen == tally.expected == [chance * len(rolled) for chance in bands.values()]
