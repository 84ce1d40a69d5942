import gc
import io
import logging
import random
import weakref
from itertools import combinations
from math import exp

import pytest
from PIL import Image

from bot.charts import (
    BandArea,
    BandChart,
    Distribution,
    DistributionChart,
    LuckBars,
    LuckChart,
    Measure,
    PoolChart,
    PoolLine,
    Share,
    TableChart,
    canvas,
    in_language,
)
from bot.charts import draw as charts_draw
from bot.charts.canvas import TONES
from bot.charts.draw import MOST_BARS, UNSEEN, bins_for, draw, lay_out, staircase
from bot.charts.jobs import draw_chart
from bot.chat.card import Colour
from bot.features.odds import ap_answer
from bot.worker.queues import Worker
from mechanics import hilo, wota
from mechanics.advice import survey
from mechanics.ap import Rules
from mechanics.messages import ENGLISH
from tests.pseudo import PSEUDO

pytestmark = pytest.mark.filterwarnings("error")  # a missing glyph is only a warning

AWKWARD_NAMES = [
    "$\\frac{a$ _b",
    "_Мира Ἀθηνᾶ",
    "田中ミラ 김철수",
    "ليلى שרה",
    "🐉 मीरा สมชาย",
    "Z" + "\u0301" * 40 + "\u202e\n\ue000",
]


def bands(trait):
    odds = hilo.odds(trait)
    areas = [
        BandArea(
            band.value,
            f"{float(chance):.1%}" if chance else "0%",
            {total: float(p) for total, p in odds.totals.items() if hilo.band_of(total) is band},
        )
        for band, chance in odds.bands.items()
    ]
    return BandChart(f"Hilo, trait {trait}", areas)


def panel(name, weights, at_least=None, marked_as="Pass"):
    whole = sum(weights.values())
    chances = {outcome: float(weight / whole) for outcome, weight in weights.items()}
    mean = sum(outcome * chance for outcome, chance in chances.items())
    if at_least is None:
        return Distribution(name, chances, mean, f"mean {mean:,.2f}")
    marked = frozenset(outcome for outcome in chances if outcome >= at_least)
    label = f"{marked_as} {sum(chances[outcome] for outcome in marked):.1%}"
    return Distribution(name, chances, mean, f"mean {mean:,.2f}", marked, label)


def alone(name, weights, at_least=None):
    return DistributionChart(f"Odds of {name}", [panel(name, weights, at_least)])


def one_split(art, rhythm):
    odds = wota.odds(art, rhythm)
    panels = [
        panel("Intensity", odds.intensity, art, "K.O."),
        panel("Duration", odds.duration, art * 0.7, "Overspend"),
    ]
    return DistributionChart(f"Art {art}: {rhythm}d4 + {art - rhythm}d6", panels)


def splits(art, rhythms):
    def measure(name, attribute, style):
        values = [float(getattr(wota.split(art, rhythm), attribute)) for rhythm in rhythms]
        best = values.index(max(values)) if attribute == "intensity_per_ap" else None
        lengths = [value / (max(values) or 1) for value in values]
        return Measure(name, lengths, [format(value, style) for value in values], best)

    measures = [
        measure("Intensity per AP", "intensity_per_ap", ".2f"),
        measure("Chance of success", "success", ".1%"),
    ]
    return TableChart(f"Every split of Art {art}", "Rhythm", list(map(str, rhythms)), measures)


def fight(names, win, draw):
    shares = [Share("Party 100.0%", win, "good"), Share("Draw <0.1%", draw, "plain")]
    knockouts = Measure("Chance of a K.O.", [0.5] * len(names), ["50.0%"] * len(names), tone="bad")
    return TableChart(
        "Who wins", "", names, [knockouts], [*shares, Share("Foes 100.0%", 1 - win - draw, "bad")]
    )


def luck(times):
    def tally(name, labels, seen, odds):
        expected = [sum(seen) * times * share / sum(odds) for share in odds]
        return LuckBars(name, list(labels), [count * times for count in seen], expected)

    tallies = [
        tally("d6 faces", "123456", [14, 22, 17, 19, 12, 28], [1] * 6),
        tally("d4 faces", "1234", [9, 12, 7, 14], [1] * 4),
        tally("Hilo bands", [band.value for band in hilo.Band], [0, 7, 18, 4, 2], [2, 18, 61, 18, 2]),
        tally("WotA actions", ["Hit", "Miss"], [10, 4], [58, 42]),
    ]
    return LuckChart("Mira's luck", tallies)


def session(names, entries, turn_length=12):
    dice = random.Random(3)
    lines = []
    for place, name in enumerate(names):
        full = 9_999 if place == 1 else 12
        steps, knockouts = [(0, full)], []
        for entry in range(1, entries + 1):
            if entry % turn_length == 0:
                steps.append((entry, full))
            elif entry % len(names) == place:
                steps.append((entry, max(0, steps[-1][1] - dice.randint(1, full // 2))))
                knockouts += [entry] * (steps[-1][1] == 0)
        lines.append(PoolLine(name, steps, knockouts))
    turns = {entry: entry // turn_length + 1 for entry in range(0, entries + 1, turn_length)}
    return PoolChart("AP over the session", lines, turns, entries)


TWO_D6 = {total: 6 - abs(total - 7) for total in range(2, 13)}
BELL = {total: exp(-(((total - 3500) / 54) ** 2) / 2) for total in range(1000, 6001)}
CHARTS = {
    "average trait": lambda: bands(3),
    "high trait": lambda: bands(12),
    "lowest trait": lambda: bands(-99),
    "highest trait": lambda: bands(99),
    "one split": lambda: one_split(8, 3),
    "smallest split": lambda: one_split(1, 1),
    "largest split": lambda: one_split(50, 9),
    "versus": lambda: DistributionChart(
        "2d6 against 1d12", [panel("2d6", TWO_D6), panel("1d12", dict.fromkeys(range(1, 13), 1))], True
    ),
    "one outcome": lambda: alone("7", {7: 1}),
    "narrow bell": lambda: alone("1000d6", BELL, 3550),
    "many outcomes": lambda: alone("1d100000", dict.fromkeys(range(1, 100_001), 1), 70_500),
    "sparse": lambda: alone("1d6 + " * 50, {-(10**15): 1, 1: 2, 7: 1, 10**15: 3}, 5),
    "far from zero": lambda: alone("2d6+big", {10**15 - total: ways for total, ways in TWO_D6.items()}),
    "splits": lambda: splits(8, range(1, 9)),
    "one way to split": lambda: splits(1, [1]),
    "most splits": lambda: splits(50, [1, 2, 3, 4, 6, 8, 9, 10, 12, 20, 30, 40, 50]),
    "fight": lambda: fight([*AWKWARD_NAMES, "W" * 50] + ["Goblin 1"] * 5, 0.6, 0.1),
    "walkover": lambda: fight(["Kenji", "Rat"], 1, 0),
    "pool sizes": lambda: ap_answer.for_pool_sizes(survey(50, 9, Rules())).chart,
    "luck": lambda: luck(1),
    "one tally": lambda: LuckChart(AWKWARD_NAMES[2], luck(1).tallies[:1]),
    "long luck": lambda: luck(9_000),
    "no luck": lambda: luck(0),
    "session": lambda: session(["Mira", "Old dragon", "Tobias", "Goblin 2"], 58),
    "one entry": lambda: session(["Mira"], 1),
    "no pools": lambda: session([], 5),
    "long session": lambda: session(["Mira", "Old dragon"], 100_000),
    "crowd": lambda: session([f"{'W' * 24}{place:03}{'W' * 23}" for place in range(200)], 900),
    "stray marks": lambda: session(["a\u0e31 क\u05b0", "田\u093f", "मी" * 25, "สำ" * 25], 9),
    "awkward names": lambda: session(AWKWARD_NAMES, 70),
}


def texts_of(chart):
    return [text.get_text() for text in lay_out(chart).figure.texts]


def check_legible(figure):
    boxes = [(text.get_text(), text.get_window_extent()) for text in figure.texts if text.get_text()]
    assert min(text.get_size() for text in figure.texts) >= 10
    assert figure.bbox.height <= figure.bbox.width * 1.35
    for text, box in boxes:
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text
    for (first, first_box), (second, second_box) in combinations(boxes, 2):
        assert not first_box.padded(-1).overlaps(second_box.padded(-1)), (first, second)


@pytest.mark.parametrize("language", [ENGLISH, PSEUDO], ids=["English", "pseudo"])
@pytest.mark.parametrize("name", CHARTS)
def test_text_is_large_and_stays_on_the_chart_and_off_other_text(name, language, caplog):
    check_legible(lay_out(in_language(CHARTS[name](), language)).figure)
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize("name", ["average trait", "one split", "splits", "luck", "awkward names"])
def test_each_kind_is_an_opaque_png(name):
    image = Image.open(io.BytesIO(draw(CHARTS[name]())))
    assert (image.format, image.width) == ("PNG", 1080)
    assert image.convert("RGBA").getchannel("A").getextrema() == (255, 255)


def test_figures_are_written_as_given():
    assert texts_of(bands(3)).count("17.6%") == 2
    assert {"mean 4.34", "K.O. 28.9%"} <= set(texts_of(one_split(8, 3)))
    assert texts_of(splits(8, range(1, 9))).count("★ best") == 1


def test_drawn_numbers_are_written_in_the_readers_way():
    sheet = lay_out(in_language(LuckChart("", []), PSEUDO))
    assert (sheet.number(-1234567), sheet.percent(0.025)) == ("−1.234.567", "2,5 %")
    assert sheet.short_number(2_500_000) == "2,5⟦Ṁ⟧"


def test_a_crowd_is_counted_and_its_cut_names_stay_distinct():
    texts = texts_of(CHARTS["crowd"]())
    assert "Less active characters not shown: 192" in texts
    assert len({text for text in texts if text.startswith("W")}) == 8


def test_grouped_bars_and_cut_tails_are_owned_up_to():
    assert "Each bar covers a range of 1,000." in texts_of(CHARTS["many outcomes"]())
    assert any(text.startswith("Not drawn") for text in texts_of(CHARTS["narrow bell"]()))
    assert not any(text.startswith("Not drawn") for text in texts_of(CHARTS["many outcomes"]()))
    assert not any(text.startswith(("Not drawn", "Each bar")) for text in texts_of(alone("2d6", TWO_D6)))


@pytest.mark.parametrize("name", ["narrow bell", "many outcomes", "sparse", "far from zero", "one outcome"])
def test_bars_are_few_and_keep_the_chance(name):
    [shown] = CHARTS[name]().panels
    bars = bins_for([shown]).fill(shown.chances, shown.chances)
    assert len(bars) <= MOST_BARS + 1
    assert sum(bars) == pytest.approx(1, abs=UNSEEN)


def test_evenly_spaced_outcomes_give_even_bars():
    shown = panel("1d1000*3", dict.fromkeys(range(3, 3001, 3), 1))
    assert len(set(bins_for([shown]).fill(shown.chances, shown.chances)[1:-1])) == 1


def test_thinning_a_long_session_keeps_a_brief_dip():
    corners = staircase([(step / 1000, 0 if step == 4321 else 12) for step in range(10_000)], 10)
    assert len(corners) < 50
    assert {y for _, y in corners} == {0, 12}


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("_$\\alpha$ Мира", "_$\\alpha$ Мира"),
        ("ミラ 김", "□□ □"),
        ("Ｍ\u202e\x00\nb", "M b"),
        ("x" + "\u0301" * 40, "x" + "\u0301" * 3),
    ],
)
def test_without_system_fonts_names_show_a_box_for_each_missing_letter(monkeypatch, name, shown):
    own = {code: family for code, family in canvas._families().items() if family == "DejaVu Sans"}
    monkeypatch.setattr(canvas, "_families", lambda: own)
    assert canvas.drawable(name) == shown


def test_a_letter_that_only_another_installed_font_has_is_drawn_with_it():
    code, family = max(
        (code, family)
        for code, family in canvas._families().items()
        if family != "DejaVu Sans" and chr(code).isalpha()
    )
    [title, _] = lay_out(LuckChart(f"A{chr(code)}", [])).figure.texts
    assert (title.get_text(), title.get_fontfamily()) == (f"A{chr(code)}", ["DejaVu Sans", family])


def test_a_figure_is_freed_once_drawn(monkeypatch):
    figures = []

    def watched(chart):
        canvas = lay_out(chart)
        figures.append(weakref.ref(canvas.figure))
        return canvas

    monkeypatch.setattr(charts_draw, "lay_out", watched)
    gc.disable()
    try:
        draw(bands(3))
    finally:
        gc.enable()
    assert figures[0]() is None


async def test_the_worker_draws_without_a_home_and_despite_a_matplotlibrc(tmp_path, monkeypatch):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nsavefig.dpi: 10")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "matplotlibrc"))  # not even root can make a folder in a file
    for name in ("MPLCONFIGDIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    worker = Worker()
    try:
        png = await worker.run(draw_chart, bands(3))
    finally:
        await worker.close()
    assert png == draw(bands(3))


def test_charts_use_the_colours_of_cards():
    cards = {"good": Colour.GOOD, "cost": Colour.MIXED, "bad": Colour.BAD}
    assert {tone: int(TONES[tone][1:], 16) for tone in cards} == cards


def test_a_label_is_not_broken_at_a_no_break_space():
    assert canvas.wrapped("K.O. à\u00a0bout", 1, 10, 3) == ["K.O.", "à\u00a0bout"]
