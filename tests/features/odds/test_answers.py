import re
from itertools import product

import pytest

from bot import charts, text
from bot.features.odds import ap_answer, hilo_answer, wota_answer
from bot.features.odds.parts import PHONE_WIDTH
from mechanics import advice
from mechanics.advice import survey
from mechanics.ap import Pool, Rules
from mechanics.messages import ENGLISH
from mechanics.race import Matchup

RULES = [Rules(), Rules(evade_cap=3, evade_cost=2, ko="wounds", overspend="debt")]


def fitting(answer):
    """Return the answer in English, having checked that it fits a phone."""
    answer = charts.in_language(answer, ENGLISH)
    assert len(answer.text) < 520 and "```" not in answer.text
    assert len(answer.details) < 4000
    blocks = answer.details.split("```")[1::2]
    assert max(len(line) for block in blocks for line in block.splitlines()) <= PHONE_WIDTH
    return answer


@pytest.mark.parametrize(("art", "rules"), list(product((1, 2, 8), RULES)))
def test_text_and_chart_give_the_same_chances(art, rules):
    pools = [None, Pool(0, 0), Pool(5, 12, wounds=3)]
    for attacker, target, stance in product(pools, pools, ("ask", "safest", 1)):
        comparison = advice.compare(Matchup(art, attacker, target, rules, stance))
        every = fitting(wota_answer.for_splits(comparison))
        deciding = every.chart.measures[0]
        assert f"**Rhythm {every.chart.rows[deciding.best]}** is best" in every.text
        assert "no split can deal" in every.text or f"**{deciding.texts[deciding.best]}**" in every.text
        for rhythm in {0, art // 2, art}:
            one = fitting(wota_answer.for_one_split(comparison, rhythm))
            for panel in one.chart.panels:
                if panel.marked:
                    share = sum(panel.chances[value] for value in panel.marked)
                    written = re.search(r"\S+%", panel.marked_as)[0]
                    assert float(written.strip("<>%")) == pytest.approx(share * 100, abs=0.101)
                    assert f"**{written}**" in one.text


@pytest.mark.parametrize(("art", "rules"), list(product((1, 9, 10, 50), RULES)))
def test_every_art_fits_a_phone(art, rules):
    comparison = advice.compare(Matchup(art, Pool(9999, 9999), Pool(art, 9999), rules))
    fitting(wota_answer.for_splits(comparison))
    fitting(wota_answer.for_one_split(comparison, comparison.best))
    fitting(ap_answer.for_pool_sizes(survey(art, comparison.best, rules)))


@pytest.mark.parametrize("trait", [-99, -20, -10, 0, 14, 30, 99])
def test_every_trait_fits_a_phone(trait):
    fitting(hilo_answer.for_hilo(trait))
    opposed = fitting(hilo_answer.for_opposed_hilo(trait, 3))
    assert (
        opposed.chart.panels[0].marked_as.removeprefix("Win ") in text.unmarked(opposed.text).splitlines()[0]
    )
