"""Whatever rolls or prices a character's dice asks one function, so a bonus is counted once by each."""

import pytest

from bot.features.attacks import rules as attacks
from bot.features.dice import throwing
from bot.features.dice.events import Roll
from bot.features.odds import rules as odds
from bot.features.panel import rules as panel
from bot.features.rolls import rules as rolls
from mechanics import wota
from mechanics.attributes import Sum, Term
from mechanics.game import Sheet
from tests.playing import ref


class Blessed(Sheet):
    def sum(self, text):
        return Sum((*super().sum(text).terms, Term(1, 2)))


@pytest.fixture
def blessed(fight, monkeypatch):
    """Everyone rolls two dice more than their sheet says."""
    plain = throwing.sheet_now
    monkeypatch.setattr(throwing, "sheet_now", lambda *asked: Blessed(plain(*asked).values))
    return fight


def dice_in(view):
    return len(view.standing(Roll)[0][1].result.faces)


def test_the_roll_and_roll_again(blessed):
    first = blessed.ana.roll("wota Fighting 3", *[4] * 10)
    assert (dice_in(first), dice_in(blessed.ana(rolls.again, ref(first), False)[1])) == (10, 10)


def test_the_prompt_prices_the_dice_that_are_then_rolled(blessed):
    declared = blessed.ana.roll("wota Fighting 3", target="Ogre")
    assert declared.facts.defences[0].dice == str(wota.Split(3, 7))
    assert dice_in(blessed.gm(attacks.defend, ref(declared), 0)) == 10


def test_the_panel_and_the_odds(blessed):
    ana, tried = blessed.ana, odds.Tried()
    assert ana(panel.open_for).art == ana(odds.wota_question, odds.WotaOptions("Fighting")).matchup.art == 10
    assert ana(odds.hilo_question, "Daring", None, None).trait.value == 5
    assert [each.art for each in blessed.gm(odds.line_up, [1], [3], tried).battle.fighters] == [10, 10]
