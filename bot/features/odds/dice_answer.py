"""The answer to `/odds roll`. The worker makes it, so the bot never handles a long exact distribution."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate

from bot import charts, text
from bot.features.odds import spreadsheet
from bot.features.odds.parts import (
    Answer,
    Figure,
    chance_figure,
    contest_figures,
    distribution,
    mean_figure,
    table,
)
from mechanics import games, hilo, wota
from mechanics.messages import Text, _, decimal, layout, ngettext, percent, pgettext, signed
from mechanics.notation import Odds, Spread
from mechanics.notation.odds import OtherGame, odds
from mechanics.variants import STANDARD, Variant

_MOST_ROWS = 21
_LONGEST_DENOMINATOR = 10**7
_RAREST = 10**15  # A chance of under one in this many is not written out.


def answer(
    dice: str, attributes: Mapping[str, int], versus: str | None, variant: Variant = STANDARD
) -> Answer:
    found = _odds(dice, attributes, versus, variant)
    spreads = [spread for spread in (found.first, found.second) if spread]
    rolls = [f"{spread.notation} {spread.test}".strip() for spread in spreads]
    title = _("{first} against {second}", first=rolls[0], second=rolls[1]) if found.second else rolls[0]
    panels = [_panel(spread, spread.notation if found.second else _("Total")) for spread in spreads]
    return Answer(
        text.lines(
            _contest(found), *map(_figures, spreads), *(text.small(text.safe(note)) for note in found.notes)
        ),
        text.lines(*map(_totals_table, spreads)),
        charts.DistributionChart(title, panels, same_axis=True),
        title,
        _key_figures(found, spreads),
    )


def as_csv(dice: str, attributes: Mapping[str, int], versus: str | None, variant: Variant) -> bytes:
    found = _odds(dice, attributes, versus, variant)
    return spreadsheet.written(
        [(each.notation, each.chances) for each in (found.first, found.second) if each]
    )


def _odds(dice: str, attributes: Mapping[str, int], versus: str | None, variant: Variant) -> Odds:
    return odds(_side(dice, variant), attributes, versus and _side(versus, variant))


def _side(typed: str, variant: Variant) -> str | OtherGame:
    """Return a roll to count. One of Hilo stands for its total, and one of WotA for its Intensity."""
    if not (parted := games.without_test(typed, games.is_short_form)):
        return typed
    match games.read(parted[0]).options:
        case hilo.Options(trait):
            chances = hilo.odds(int(trait), variant=variant).totals
        case wota.Options(art, rhythm):
            chances = wota.odds(int(art), rhythm, variant=variant).intensity
    return OtherGame(parted[0], chances, parted[1])


def _key_figures(found: Odds, spreads: list[Spread]) -> list[Figure]:
    figures = []
    if found.win is not None and found.tie is not None and found.loss is not None:
        figures += contest_figures(found.win, found.tie, found.loss)
    for spread in spreads:
        if spread.chance is not None:
            test = text.safe(f"{spread.notation} {spread.test}")
            figures.append(chance_figure(_("{test}:", test=test), spread.chance))
        figures.append(mean_figure(_("{dice} averages", dice=text.safe(spread.notation)), spread.mean))
    return figures


def _contest(found: Odds) -> Text:
    if found.second is None or found.win is None or found.tie is None or found.loss is None:
        return ""
    left_out = found.first.left_out + found.second.left_out
    win, tie, loss = (_chance(chance, left_out) for chance in (found.win, found.tie, found.loss))
    first, second = text.safe(found.first.notation), text.safe(found.second.notation)
    return text.lines(
        _("{first} beats {second}: {chance}", first=first, second=second, chance=win),
        _("Tie {tie} · Loss {loss}", tie=tie, loss=loss),
    )


def _figures(spread: Spread) -> Text:
    dice, mean = text.safe(spread.notation), decimal(spread.mean)
    extent = _("range {low} to {high}", low=signed(min(spread.chances)), high=signed(max(spread.chances)))
    if spread.chance is None:
        test, average = None, _("{dice} averages **{mean}**", dice=dice, mean=mean)
    else:
        test = text.captioned(
            text.sentences(dice, text.safe(spread.test)), _chance(spread.chance, spread.left_out)
        )
        average = _("Mean **{mean}**", mean=mean)
    return text.lines(
        test,
        text.dotted(average, extent),
        spread.left_out > 0 and _explosions_left_out(spread.left_out),
        spread.repeats > 1
        and ngettext("-# For each of the {count} roll", "-# For each of the {count} rolls", spread.repeats),
    )


def _chance(chance: Fraction, left_out: Fraction) -> Text:
    if left_out:
        # What was left out could go either way, so "never" cannot be claimed.
        return text.bold(percent(chance or min(left_out, Fraction(1, 10**6))))
    fraction = f" ({chance})" if 1 < chance.denominator <= _LONGEST_DENOMINATOR else ""
    return layout("**{0}**{1}", percent(chance), fraction)


def _explosions_left_out(chance: Fraction) -> Text:
    if chance >= Fraction(1, 1000):
        return _("-# Longer runs of explosions are left out: {share} of all rolls", share=percent(chance))
    if chance * _RAREST > 1:
        return _(
            "-# Longer runs of explosions are left out: about 1 in {rolls:,} of all rolls",
            rolls=int(1 / chance),
        )
    return _("-# Longer runs of explosions are left out: under 1 in {rolls:,} of all rolls", rolls=_RAREST)


def _totals_table(spread: Spread) -> Text:
    """Return every total, or if there are many, those at about each tenth of the chance."""
    totals = list(spread.chances)
    below = dict(zip(totals, accumulate(spread.chances.values(), initial=Fraction(0)), strict=False))
    if len(totals) > _MOST_ROWS:
        totals = sorted({int(chance * 10): total for total, chance in reversed(below.items())}.values())
    headings = [pgettext("column", "Total"), pgettext("column", "Exactly"), pgettext("column", "At least")]
    rows = [(signed(t), percent(spread.chances[t]), percent(1 - below[t])) for t in totals]
    return text.lines(
        text.bold(text.safe(spread.notation)),
        table(headings, rows),
        len(rows) < len(spread.chances) and _("-# The file has the totals in between."),
    )


def _panel(spread: Spread, name: Text) -> charts.Distribution:
    passing = "" if spread.chance is None else text.captioned(spread.test, percent(spread.chance))
    return distribution(name, spread.chances, spread.mean, spread.passing, passing, "good")
