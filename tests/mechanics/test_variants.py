"""Reading a variant, its reference figures, and random variants against enumeration and real rolls."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mechanics import Refusal, hilo, variants, wota
from mechanics.luck import Tally
from mechanics.variants import STANDARD, VALUES, Variant

ANY_VARIANT = st.builds(
    Variant,
    **{word: st.sampled_from(values) for word, values in VALUES.items()},
    bands=st.sets(st.integers(-8, 28), min_size=4, max_size=4).map(sorted).map(tuple),
)


def percent(chance):
    return round(float(chance) * 100 + 1e-9, 2)


@pytest.mark.parametrize(
    ("variant", "bands"),
    [
        ("up 5", [2.01, 15.28, 52.01, 24.31, 6.40]),
        ("down off", [0, 2.78, 75.93, 19.29, 2.01]),
        ("up 5, down 2", [6.40, 20.29, 46.60, 20.29, 6.40]),
        ("bands 0 7 14 21", [2.01, 20.68, 54.63, 20.68, 2.01]),
    ],
)
def test_hilo_reference_figures(variant, bands):
    assert list(map(percent, hilo.odds(3, variant=variant).bands.values())) == bands


@pytest.mark.parametrize(
    ("variant", "success", "intensity", "duration", "eight_or_more"),
    [
        ("hit 3", 87.50, 6.5625, 4.75, 43.75),
        ("strong 5", 57.81, 3.8542, 4.75, 12.13),
        ("slow 2", 57.81, 4.3359, 3.1667, 28.91),
        ("hit 3, strong 5, slow 2", 87.50, 5.8333, 3.1667, 18.36),
    ],
)
def test_wota_reference_figures(variant, success, intensity, duration, eight_or_more):
    odds = wota.odds(8, 3, variant=variant)
    means = [round(float(sum(n * p for n, p in each.items())), 4) for each in (odds.intensity, odds.duration)]
    assert (percent(odds.success), *means) == (success, intensity, duration)
    assert percent(sum(chance for value, chance in odds.intensity.items() if value >= 8)) == eight_or_more


def test_without_a_variant_the_games_are_the_designers():
    for variant in (None, "standard", "hit 4, up 6"):
        assert wota.odds(8, 3, 1, variant=variant) == wota.odds(8, 3, 1)
        assert hilo.odds(3, variant=variant) == hilo.odds(3)
    assert wota.odds(8, 3).success == Fraction(37, 64)


@pytest.mark.parametrize(
    "typed",
    [
        "hit 3, down off, bands -2 7 14 21",
        "BANDS −2,7,14,21; Down:OFF; hit=3",
        "down off and hit3 bands-2 7 14 21.",
        "hit-3/down-off/bands(-2-7-14-21)",
        "ｈｉｔ　３、down off、bands -2 7 14 21",
    ],
)
def test_case_order_and_separators_do_not_matter(typed):
    assert variants.read(typed) == Variant(hit=3, down=None, bands=(-2, 7, 14, 21))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("hti 3", {"typed": "“hti”"}),
        (3, {"typed": "“3”"}),
        ("slow <3", {"typed": "“<”"}),
        ("standard, hit 3", {"typed": "“standard”"}),
        ("hit 3, hit 2", {"word": "hit"}),
        *((wrong, {"word": wrong.split()[0]}) for wrong in ("hit 5", "hit", "hit off", "slow 2.5", "up 3")),
        *((f"bands {wrong}", {"limit": 999}) for wrong in ("0 7 7 21", "0 7 14", "0 7 off 9", "1 2 3 1000")),
    ],
)
def test_a_refusal_names_the_cause_and_shows_a_right_example(typed, cause):
    with pytest.raises(Refusal) as caught:
        wota.odds(8, 3, variant=typed)
    assert {name: str(caught.value.fields[name]) for name in cause} == {k: str(v) for k, v in cause.items()}
    assert variants.read(str(caught.value).partition("like: ")[2].partition(".")[0]) != STANDARD


def shares(values):
    counts = Counter(values)
    return {value: Fraction(count, counts.total()) for value, count in counts.items()}


def fits(rolled, chances):
    seen = Counter(rolled)
    assert seen.keys() <= chances.keys()
    rarity = Tally("", [], [seen[n] for n in chances], [p * seen.total() for p in chances.values()]).rarity
    return rarity is None or rarity > 1e-5


@settings(max_examples=25)
@given(ANY_VARIANT, st.integers(0, 4), st.integers(-3, 9))
def test_the_odds_of_any_variant_are_those_of_an_enumeration_and_of_real_rolls(variant, d4s, trait):
    """The enumeration states the rules again, and uses none of the games' code."""
    typed = str(variant)
    assert variants.read(typed) == variant
    throws = list(product(*[range(1, 5)] * d4s, *[range(1, 7)] * (4 - d4s)))
    hits = [any(face >= variant.hit for face in throw[:d4s]) for throw in throws]
    scores = [sum(1 + (face >= variant.strong) for face in throw[d4s:]) for throw in throws]
    action = wota.odds(4, d4s, variant=typed)
    assert action.success == Fraction(sum(hits), len(hits))
    assert action.intensity == shares(hit * score for hit, score in zip(hits, scores, strict=True))
    assert action.duration == shares(sum(face <= variant.slow for face in throw) for throw in throws)

    die = [
        face + extra * (face >= (variant.up or 7)) - extra * (face <= (variant.down or 0))
        for face, extra in product(range(1, 7), repeat=2)
    ]
    totals = [one + other + trait for one, other in product(die, repeat=2)]
    bands = shares([*hilo.Band][sum(total >= low for low in variant.bands)] for total in totals)
    leap = hilo.odds(trait, variant=typed)
    assert (leap.totals, {band: p for band, p in leap.bands.items() if p}) == (shares(totals), bands)

    rng = random.Random(typed)
    actions = [wota.roll(4, d4s, 0, lambda sides: rng.randint(1, sides), variant=typed) for _ in range(1000)]
    leaps = [hilo.roll(trait, lambda sides: rng.randint(1, sides), variant=typed) for _ in range(1000)]
    assert fits((each.intensity for each in actions), action.intensity)
    assert fits((each.duration for each in actions), action.duration)
    assert fits((each.total for each in leaps), leap.totals) and fits((e.band for e in leaps), leap.bands)
