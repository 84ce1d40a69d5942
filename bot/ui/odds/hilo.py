"""Hilo, alone and opposed."""

from fractions import Fraction

from bot import charts, text
from bot.ui.odds import Answer, floats, table
from mechanics import hilo, limits

_RUNGS = 3  # of the ladder, on each side of the trait


def answer(trait: int) -> Answer:
    odds, title = hilo.odds(trait), f"Hilo, trait {text.number(trait)}"
    chances = list(odds.bands.values())
    outright, at_a_cost = text.percent(chances[3] + chances[4]), text.percent(chances[2])
    ladder = {other: list(map(text.percent, hilo.odds(other).bands.values())) for other in _ladder(trait)}
    return Answer(
        text.lines(
            f"Trait {text.number(trait)} succeeds outright **{outright}** of the time, "
            f"and may pay a cost to succeed another **{at_a_cost}**.",
            *(f"-# {text.percent(chance)} {band}" for band, chance in odds.bands.items()),
        ),
        text.lines(
            "**Hilo, trait by trait**",
            table(
                [["Trait", "Cost", "Succ.", "Extra."], *([text.number(t), *r[2:]] for t, r in ladder.items())]
            ),
            table(
                [["Trait", "Failure", "Extra."], *([text.number(t), r[1], r[0]] for t, r in ladder.items())]
            ),
            "-# Cost is Success with Cost. Extra. is an Extraordinary Success, or an Extraordinary Failure.",
        ),
        charts.BandChart(title, [_area(odds, band) for band in hilo.Band]),
    )


def opposed_answer(trait: int, versus: int) -> Answer:
    ours, theirs = text.number(trait), text.number(versus)
    ladder = {other: list(map(text.percent, hilo.win_tie_loss(other, versus))) for other in _ladder(trait)}
    win, tie, loss = ladder[trait]
    margins, lead = hilo.margins(trait, versus), trait - versus
    winning = frozenset(margin for margin in margins if margin > 0)
    mean = f"mean {text.decimal(Fraction(lead))}"
    panel = charts.Distribution("Margin", floats(margins), lead, mean, winning, f"Win {win}", "good")
    return Answer(
        text.lines(
            f"Trait {ours} beats trait {theirs} **{win}** of the time.",
            f"Tie **{tie}** · Loss **{loss}**",
            "-# A tie goes to the one who opposes.",
        ),
        text.lines(
            f"**Hilo against trait {theirs}**",
            table([["Trait", "Win", "Tie", "Loss"], *([text.number(t), *row] for t, row in ladder.items())]),
        ),
        charts.DistributionChart(f"Hilo, trait {ours} against {theirs}", [panel]),
    )


def _ladder(trait: int) -> range:
    return range(max(trait - _RUNGS, -limits.TRAIT), min(trait + _RUNGS, limits.TRAIT) + 1)


def _area(odds: hilo.Odds, band: hilo.Band) -> charts.BandArea:
    totals = {total: chance for total, chance in odds.totals.items() if hilo.band_of(total) is band}
    return charts.BandArea(band.value, text.percent(odds.bands[band]), floats(totals))
