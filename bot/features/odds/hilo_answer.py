"""The answers to `/odds hilo`: the bands of a trait, or one trait against another."""

from fractions import Fraction

from bot import charts, text
from bot.features.odds.parts import (
    Answer,
    Column,
    chance_figure,
    contest_figures,
    distribution,
    floats,
    table,
)
from mechanics import hilo, limits
from mechanics.messages import _, layout, percent, pgettext, signed
from mechanics.variants import STANDARD, Variant

_NEARBY_TRAITS = 3  # The details list this many on each side of the trait.
_TRAIT = pgettext("column", "Trait")


def for_hilo(trait: int, variant: Variant = STANDARD) -> Answer:
    odds, title = hilo.odds(trait, variant=variant), _("Hilo, trait {trait}", trait=signed(trait))
    chances = list(odds.bands.values())
    nearby = {
        signed(t): list(map(percent, hilo.odds(t, variant=variant).bands.values()))
        for t in _nearby_traits(trait)
    }
    # Translators: Short for Extraordinary.
    extraordinary = pgettext("column", "Extra.")
    # Translators: Short for Success.
    success = pgettext("column", "Succ.")
    successes = [_TRAIT, pgettext("column", "Cost"), success, extraordinary]
    failures = [_TRAIT, pgettext("column", "Failure"), extraordinary]
    return Answer(
        text.lines(
            _(
                "Trait {trait} succeeds outright **{outright}** of the time, "
                "and may pay a cost to succeed another **{at_a_cost}**.",
                trait=signed(trait),
                outright=percent(chances[3] + chances[4]),
                at_a_cost=percent(chances[2]),
            ),
            *(layout("-# {0} {1}", percent(odds.bands[band]), hilo.GAME.wording[band]) for band in hilo.Band),
        ),
        text.lines(
            _("**Hilo, trait by trait**"),
            table(successes, ([other, *row[2:]] for other, row in nearby.items())),
            table(failures, ([other, row[1], row[0]] for other, row in nearby.items())),
            _(
                "-# Cost is Success with Cost. "
                "Extra. is an Extraordinary Success, or an Extraordinary Failure."
            ),
        ),
        charts.BandChart(title, [_band_area(odds, band, variant) for band in hilo.Band]),
        title,
        [
            chance_figure(_("Succeeds outright"), chances[3] + chances[4]),
            chance_figure(_("Succeeds at a cost"), chances[2]),
            chance_figure(_("Fails"), chances[0] + chances[1]),
            chance_figure(hilo.GAME.wording[hilo.Band.EXTRAORDINARY_SUCCESS], chances[4]),
            chance_figure(hilo.GAME.wording[hilo.Band.EXTRAORDINARY_FAILURE], chances[0]),
        ],
        [Column(_("Chance"), {hilo.GAME.wording[band]: chance for band, chance in odds.bands.items()})],
    )


def for_opposed_hilo(trait: int, versus: int, variant: Variant = STANDARD) -> Answer:
    ours, theirs = signed(trait), signed(versus)
    chances = {other: hilo.win_tie_loss(other, versus, variant) for other in _nearby_traits(trait)}
    nearby = {signed(other): list(map(percent, row)) for other, row in chances.items()}
    win, tie, loss = nearby[ours]
    margins = hilo.margins(trait, versus, variant)
    title = _("Hilo, trait {trait} against {versus}", trait=ours, versus=theirs)
    winning = frozenset(margin for margin in margins if margin > 0)
    panel = distribution(
        _("Margin"), margins, Fraction(trait - versus), winning, _("Win {chance}", chance=win), "good"
    )
    headings = [_TRAIT, pgettext("column", "Win"), pgettext("column", "Tie"), pgettext("column", "Loss")]
    return Answer(
        text.lines(
            _(
                "Trait {trait} beats trait {versus} **{win}** of the time.",
                trait=ours,
                versus=theirs,
                win=win,
            ),
            _("Tie **{tie}** · Loss **{loss}**", tie=tie, loss=loss),
            _("-# A tie goes to the one who opposes."),
        ),
        text.lines(
            _("**Hilo against trait {versus}**", versus=theirs),
            table(headings, ([other, *row] for other, row in nearby.items())),
        ),
        charts.DistributionChart(title, [panel]),
        title,
        contest_figures(*chances[trait]),
    )


def _nearby_traits(trait: int) -> range:
    return range(max(trait - _NEARBY_TRAITS, -limits.TRAIT), min(trait + _NEARBY_TRAITS, limits.TRAIT) + 1)


def _band_area(odds: hilo.Odds, band: hilo.Band, variant: Variant) -> charts.BandArea:
    totals = {total: chance for total, chance in odds.totals.items() if hilo.band_of(total, variant) is band}
    return charts.BandArea(hilo.GAME.wording[band], percent(odds.bands[band]), floats(totals))
