"""Every answer, chart and page of help is shown in the pseudo-language, with no word missed."""

import pickle
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from bot import charts, locales
from bot.charts.draw import lay_out
from bot.features.help.cog import help_card
from bot.features.help.pages import TOPICS
from bot.features.odds import (
    ap_answer,
    dice_answer,
    fight_answer,
    footnotes,
    hilo_answer,
    luck_answer,
    parts,
    wota_answer,
)
from bot.features.odds.luck import LuckReport
from bot.features.odds.rules import Art, LineUp
from mechanics import advice, hilo, luck
from mechanics.ap import Pool, Rules
from mechanics.messages import _
from mechanics.race import Matchup
from mechanics.simulation import Battle, Fighter, Forecast
from tests.charts.test_charts import check_legible, session
from tests.pseudo import PSEUDO, missed

TYPED = "Kenji Stab ko empty wounds overspend forgive debt"
RULES = [Rules(evade_cap=0), Rules(evade_cap=3), Rules(evade_cap=3, ko="wounds", overspend="debt")]


def splits():
    pools = [(Pool(5, 12), Pool(6, 9)), (Pool(1, 1), Pool(40, 40)), (None, None)]
    for art, rules, (ours, theirs), stance in product((8, 1), RULES, pools, ("ask", "never", 1)):
        yield advice.compare(Matchup(art, ours, theirs, rules, stance))
    yield advice.compare(Matchup(30, Pool(9, 9), Pool(9, 9), typed_evade=1), racing=False)


def fight(size, hurried):
    fighters = [Fighter(4, Pool(6, 6), place % 2 == 0) for place in range(size)]
    battle = Battle(fighters, Rules(), range(size) if hurried else ())
    arts = [Art("Stab", 4), Art("", 4), *[None] * (size - 2)]
    forecast = Forecast(600, 300, 100, {1: 400, 2: 600}, [500] * size, hurried)
    return fight_answer.for_fight(LineUp(battle, ["Kenji"] * size, arts), forecast)


def lucks():
    bands = hilo.GAME.tallies(Counter({(hilo.STANDARD, 3, hilo.Band.SUCCESS): 2}))
    fair, loaded = (luck.faces(6, Counter([*range(1, 7), *extra] * 1000)) for extra in ([], [6]))
    for tallies in ([*bands, loaded], [fair], bands, []):
        yield luck_answer.for_luck(LuckReport(_("This table"), 1200, tallies, False))


DICE = [("2d6", "1d12"), ("2x 1d6>=3", None), ("3d6!", None), ("1d2!", None), ("3d6>10", None)]
ANSWERS = {
    "hilo": lambda: [hilo_answer.for_hilo(3)],
    "opposed": lambda: [hilo_answer.for_opposed_hilo(4, 3)],
    "splits": lambda: map(wota_answer.for_splits, splits()),
    "one split": lambda: (wota_answer.for_one_split(each, r) for each in splits() for r in (each.best, 0, 1)),
    "pool sizes": lambda: (ap_answer.for_pool_sizes(advice.survey(8, 5, rules)) for rules in RULES),
    "fight": lambda: [fight(2, hurried=False), fight(14, hurried=True)],
    "luck": lucks,
    "dice": lambda: (dice_answer.answer(dice, {}, versus) for dice, versus in DICE),
}
BELL = {total * 1000: Fraction(1, 2 ** abs(total // 9)) / 35 for total in range(-200, 200)}
OTHER_CHARTS = {
    "no rolls": charts.LuckChart("", []),
    "a die not rolled": charts.LuckChart("", [charts.LuckBars("", ["1"], [n], [1]) for n in (1, 0)]),
    "grouped and cut": charts.DistributionChart(
        "", [parts.distribution("", BELL, Fraction(0), frozenset(), "", "good")]
    ),
    "no pools": charts.PoolChart("", [], {}, 0),
    "pools": charts.PoolChart("", session(["Kenji"] * 9, 200, 100).lines, {0: 1, 100: 2}, 200),
}


def check_text(text, *typed):
    assert missed(PSEUDO.render(text).replace("```", ""), TYPED, *typed) == []


def check_chart(chart):
    figure = lay_out(charts.in_language(chart, PSEUDO)).figure
    check_legible(figure)
    for drawn in figure.texts:
        check_text(drawn.get_text())


@pytest.mark.parametrize("kind", ANSWERS)
def test_an_answer_its_details_and_its_chart(kind):
    found = pickle.loads(pickle.dumps(list(ANSWERS[kind]())))
    for answer in found:
        for text in (answer.text, answer.details, answer.alt_text):
            check_text(text)
    for answer in (found[0], *found[1:][-1:]):  # Laying out a chart is slow.
        if answer.chart:
            check_chart(answer.chart)


@pytest.mark.parametrize("code", locales.CODES[1:])
def test_each_languages_tables_fit_a_phone_and_its_charts_are_legible(code):
    language = locales.language(code)
    for answers in (list(make()) for make in ANSWERS.values()):
        for answer in answers:
            for block in language.render(answer.details).split("```")[1::2]:
                assert max(map(len, block.splitlines())) <= parts.PHONE_WIDTH, block
        if answers[0].chart:
            check_legible(lay_out(charts.in_language(answers[0].chart, language)).figure)


@pytest.mark.parametrize("name", OTHER_CHARTS)
def test_the_words_that_drawing_adds(name):
    check_chart(OTHER_CHARTS[name])


@pytest.mark.parametrize("count", [1, 7])
def test_who_is_left_out_of_a_fight(count):
    check_text(footnotes.about_left_out({f"Kenji {number}": _("no Art") for number in range(count)}))


@pytest.mark.parametrize("topic", [None, *TOPICS])
def test_a_page_of_help(topic):
    check_text(help_card(topic, {}).text, *([] if topic else TOPICS))


def test_a_translated_page_keeps_its_commands_clickable():
    assert "</hilo:7> `trait:3`" in help_card(None, {"hilo": "7"}).to(PSEUDO).words
