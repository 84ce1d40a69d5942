"""Asking about a variant, and comparing any two rolls."""

import csv
import re
from dataclasses import replace
from fractions import Fraction

import pytest

from bot import charts
from bot.charts import draw
from bot.features.odds import ap_answer, comparing, dice_answer, hilo_answer, wota_answer
from bot.features.odds.parts import Figure
from mechanics import advice, hilo, variants, wota
from mechanics.ap import Rules
from mechanics.messages import ENGLISH
from mechanics.race import Matchup
from mechanics.variants import STANDARD

pytestmark = pytest.mark.usefixtures("no_charts")


@pytest.mark.parametrize(
    ("command", "options", "lead"),
    [
        ("wota", {"art": "8", "rhythm": 3, "variant": "hit 3, slow 2"}, "Hits **87.5%**, up from 57.8%"),
        ("wota", {"art": "8", "rhythm": 3, "variant": "slow 2"}, "Mean Duration **3.17**, down from 4.75"),
        ("wota", {"art": "8", "variant": "hit 3"}, "Best Rhythm **2**, down from 3"),
        ("hilo", {"variant": "up 5"}, "Succeeds outright **30.7%**, up from 19.6%"),
        ("hilo", {"versus": "2", "variant": "up 5, down off"}, "Wins **53.3%**, up from 53.0%"),
        ("hilo", {"variant": "bands 0 6 15 22"}, "Extraordinary Success **1.6%**, down from 2.0%"),
        ("ap", {"art": "8", "variant": "strong 5"}, "One-hit K.O. at 8 AP: **12.1%**, down from 28.9%"),
        ("roll", {"dice": "wota 8 3>=8", "variant": "hit 3"}, "wota 8 3 ≥ 8: **43.8%**, up from 28.9%"),
        ("roll", {"dice": "hilo 3", "variant": "down off"}, "Succeeds outright **21.3%**, up from 19.6%"),
        ("roll", {"dice": "2d6", "variant": "hit 3"}, "`hit 3` changes nothing here."),
        ("fight", {"variant": "hit 2, strong 2"}, "The party wins **"),
    ],
)
async def test_the_answer_leads_with_what_changes_and_sets_nothing(arena, command, options, lead):
    before = arena.sql("SELECT rules FROM tables")
    card = await arena.gm(f"odds {command}", **options)
    assert card.text.startswith(lead) and card.buttons == ["Details", "Adopt"]
    assert arena.sql("SELECT rules FROM tables") == before


async def test_a_gm_adopts_it_once_and_questions_then_follow_the_table_while_old_details_do_not(arena):
    gm, ana = arena.gm, arena.ana
    old = await ana("odds wota", art="8", rhythm=3)
    tried = await ana("odds wota", art="8", rhythm=3, variant="up 5 hit 3")
    assert "Only a GM" in await ana.turned_away(tried, "Adopt")
    await arena.restart()
    assert "**hit 3, up 5**" in await gm.press(tried, "Adopt")
    assert "already" in await gm.turned_away(tried, "Adopt")

    now = await ana("odds wota", art="8", rhythm=3)
    assert "**87.5%**" in now and "variant: hit 3" in now
    assert [
        re.search(r"\n +0 (\S+) +\d\.\d\d", (await ana.press(card, "Details")).text)[1]
        for card in (old, tried, now)
    ] == ["57.8%", "87.5%", "87.5%"]
    back = await ana("odds wota", art="8", rhythm=3, variant="standard")
    assert back.text.startswith("Hits **57.8%**, down from 87.5%")
    assert (await ana("odds wota", art="8", variant="hit 3, up 5")).buttons == ["Details"]
    assert "hit 3" in await ana.refused("odds hilo", variant="hit 9")


@pytest.mark.parametrize(
    "ask",
    [
        lambda variant: hilo_answer.for_hilo(3, variant),
        lambda variant: wota_answer.for_splits(advice.compare(Matchup(50, variant=variant))),
        lambda variant: wota_answer.for_one_split(advice.compare(Matchup(8, variant=variant)), 3),
        lambda variant: ap_answer.for_pool_sizes(advice.survey(8, 3, Rules(), variant)),
        lambda variant: dice_answer.answer("2d6", {}, "hilo 3", variant),
    ],
)
def test_the_chart_has_what_changes_under_both_rules(ask):
    variant = variants.read("slow 2, up off, down off")
    chart = charts.in_language(
        comparing.beside(ask(STANDARD), ask(variant), STANDARD, variant).chart, ENGLISH
    )
    now, tried = getattr(chart, "panels", None) or chart.measures
    assert (now.name.endswith(", now"), tried.name.endswith(", variant")) == (True, True)
    assert getattr(now, "chances", None) != getattr(tried, "chances", None) or now.texts != tried.texts
    assert draw.draw(chart).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("dice", "versus", "figures"),
    [
        ("hilo 3>=7", None, [77.31]),
        ("hilo Daring ≥ 7 # Leap", None, [77.31]),
        ("leap>=Daring+4", None, [77.31]),
        ("7<=hilo 3[a>b]", None, [77.31]),
        ("6<=hilo 3<15", None, [60.80]),
        ("hilo 3", "2d6+3", [46.24, 7.52, 46.24]),
        ("2d6+Daring", "leap", [46.24, 7.52, 46.24]),
        ("wota 8 3", "wota Fighting 2", [35.38, 27.81, 36.81]),
        ("7<=2d6+1<=9", None, [44.44]),
        ("10>2d6+1>6", None, [44.44]),
    ],
)
async def test_reference_comparisons(arena, dice, versus, figures):
    await arena.ana("saved add", name="Leap", roll="hilo Daring")
    card = await arena.ana("odds roll", dice=dice, **({"versus": versus} if versus else {}))
    exact = [Fraction(each) for each in re.findall(r"\((\d+/\d+)\)", card.text)]
    assert [round(float(each) * 100, 2) for each in exact] == figures


@pytest.mark.parametrize(
    "dice", ["7<=2d6>=9", "2d6>3>1", "1d4<2d6<9", "hilo 3>=1d6", "wota 8 9>=1", "hilo>=7"]
)
async def test_a_comparison_that_means_nothing_is_refused(arena, dice):
    assert "went wrong" not in await arena.ana.refused("odds roll", dice=dice)


async def test_an_npcs_attribute_makes_a_comparison_private_and_a_range_can_be_rolled(arena):
    assert (await arena.gm("odds roll", dice="wota Smash 3>=8", character="Ogre")).private
    arena.dice.load(3, 3, 6, 3)
    results = [(await arena.ana("roll", dice="7<=2d6+1<=9")).text.split("**")[1] for _ in range(2)]
    assert results == ["Success", "Failure"]


async def distributions(seat, card):
    name, content = await (await seat.press(card, "Details")).file()
    found = {}
    for row in csv.DictReader(content.decode("utf-8-sig").splitlines()):
        found.setdefault(row["roll"], {})[int(row["value"])] = row
    assert name.endswith(".csv")
    return found


async def test_details_has_the_whole_distribution_as_a_csv(arena):
    ana, action = arena.ana, wota.odds(8, 3, variant="hit 3")
    for command, options, roll, chances in (
        ("odds hilo", {"variant": "up 5"}, "hilo 3", hilo.odds(3, variant="up 5").totals),
        ("odds hilo", {"versus": "1"}, "hilo 3 − hilo 1", hilo.margins(3, 1)),
        ("odds wota", {"art": "8", "variant": "hit 3"}, "3d4 + 5d6 Duration", action.duration),
        (
            "odds wota",
            {"art": "8", "rhythm": 4, "evade": 1, "variant": "hit 3"},
            "3d4 + 5d6 Intensity",
            action.intensity,
        ),
        (
            "odds roll",
            {"dice": "2d6", "versus": "wota 8 3", "variant": "hit 3"},
            "wota 8 3",
            action.intensity,
        ),
    ):
        rows = (await distributions(ana, await ana(command, **options)))[roll]
        assert {n: Fraction(int(r["numerator"]), int(r["denominator"])) for n, r in rows.items()} == chances
        for value, row in rows.items():
            at_least = sum(chance for other, chance in chances.items() if other >= value)
            assert [float(row["chance"]), float(row["at_least"])] == pytest.approx([chances[value], at_least])


async def test_the_csv_of_the_largest_roll_fits_an_upload_and_loses_no_rare_total(arena):
    (rows,) = (await distributions(arena.ana, await arena.ana("odds roll", dice="1000d6"))).values()
    assert len(rows) == 5001 and rows[6000]["chance"].endswith("E-779")


async def test_a_comparison_names_the_evade_that_its_figures_count(arena):
    typed = await arena.ana("odds wota", art="8", rhythm=3, evade=1, variant="hit 2")
    assert "3d4 + 5d6, Evade 1, with" in typed
    await arena.gm("char stance", evade="safest", character="Ogre")
    chosen = await arena.ana("odds wota", art="8", rhythm=3, target="Ogre", variant="hit 3")
    assert "The target Evades **0**, down from 1" in chosen


@pytest.mark.parametrize(
    ("new", "margin", "said"), [(11, 0.015, "too near"), (15, 0.015, "up"), (11, 0, "up")]
)
def test_a_simulated_gap_within_the_margin_has_no_direction(new, margin, said):
    now, tried = (
        replace(hilo_answer.for_hilo(3), figures=[Figure("Wins", Fraction(n, 100), f"{n}%", margin)])
        for n in (10, new)
    )
    assert str(comparing.beside(now, tried, STANDARD, STANDARD).text).startswith(f"Wins **{new}%**, {said}")


@pytest.mark.parametrize("roll", ["hilo 3>=7", "6<=hilo 3<=14", "wota 8 3>=5"])
async def test_a_games_roll_with_a_test_is_neither_rolled_nor_saved(arena, roll):
    assert "/odds roll" in await arena.ana.refused("roll", dice=roll)
    assert "/odds roll" in await arena.ana.refused("saved add", name="Try", roll=roll)
