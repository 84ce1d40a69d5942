"""`/odds roll`, start to finish. Runs in the worker, so the bot never handles a long exact distribution."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate

from bot import charts, text
from bot.features.odds.answers import Answer, floats, table
from mechanics.notation import Odds, Spread
from mechanics.notation.odds import odds

_MOST_ROWS = 21
_LONGEST_DENOMINATOR = 10**7


def answer(dice: str, attributes: Mapping[str, int], versus: str | None) -> Answer:
    found = odds(dice, attributes, versus)
    spreads = [spread for spread in (found.first, found.second) if spread]
    title = " against ".join(f"{spread.notation} {spread.test}".strip() for spread in spreads)
    panels = [_panel(spread, spread.notation if found.second else "Total") for spread in spreads]
    return Answer(
        text.lines(
            _contest(found),
            *(line for spread in spreads for line in _figures(spread)),
            *(f"-# {text.safe(str(note))}" for note in found.notes),
        ),
        text.lines(*(f"**{text.safe(spread.notation)}**\n{_totals(spread)}" for spread in spreads)),
        charts.DistributionChart(title, panels, same_axis=True),
    )


def _contest(found: Odds) -> str:
    if found.second is None or found.win is None or found.tie is None or found.loss is None:
        return ""
    left_out = found.first.left_out + found.second.left_out
    win, tie, loss = (_chance(chance, left_out) for chance in (found.win, found.tie, found.loss))
    first, second = text.safe(found.first.notation), text.safe(found.second.notation)
    return f"{first} beats {second}: {win}\nTie {tie} · Loss {loss}"


def _figures(spread: Spread) -> list[str]:
    name, low, high = text.safe(spread.notation), min(spread.chances), max(spread.chances)
    mean = f"**{text.decimal(spread.mean)}** · range {text.number(low)} to {text.number(high)}"
    figures = [f"{name} averages {mean}"]
    if spread.chance is not None:
        figures = [
            f"{name} {text.safe(spread.test)}: {_chance(spread.chance, spread.left_out)}",
            f"Mean {mean}",
        ]
    if spread.left_out:
        figures.append(f"-# Longer runs of explosions are left out: {_share(spread.left_out)} of all rolls")
    if spread.repeats > 1:
        figures.append(f"-# For each of the {spread.repeats} rolls")
    return figures


def _chance(chance: Fraction, left_out: Fraction) -> str:
    if left_out:
        # What was left out could go either way, so "never" cannot be claimed.
        return f"**{text.percent(chance or min(left_out, Fraction(1, 10**6)))}**"
    fraction = f" ({chance})" if 1 < chance.denominator <= _LONGEST_DENOMINATOR else ""
    return f"**{text.percent(chance)}**{fraction}"


def _share(chance: Fraction) -> str:
    if chance >= Fraction(1, 1000):
        return text.percent(chance)
    return f"about 1 in {int(1 / chance):,}" if chance > 1e-15 else f"under 1 in {10**15:,}"


def _totals(spread: Spread) -> str:
    """Every total, or for many, those at about each tenth of the chance."""
    totals = list(spread.chances)
    below = dict(zip(totals, accumulate(spread.chances.values(), initial=Fraction(0)), strict=False))
    if len(totals) > _MOST_ROWS:
        totals = sorted({int(chance * 10): total for total, chance in reversed(below.items())}.values())
    rows = [[text.number(t), text.percent(spread.chances[t]), text.percent(1 - below[t])] for t in totals]
    return table([["Total", "Exactly", "At least"], *rows])


def _panel(spread: Spread, name: str) -> charts.Distribution:
    passing = "" if spread.chance is None else f"{spread.test}: {text.percent(spread.chance)}"
    mean = f"mean {text.decimal(spread.mean)}"
    return charts.Distribution(
        name, floats(spread.chances), float(spread.mean), mean, spread.passing, passing, "good"
    )
