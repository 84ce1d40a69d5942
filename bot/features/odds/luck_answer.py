"""The answer to `/luck`: the real rolls beside what was to be expected."""

from collections.abc import Mapping

from bot import charts, text
from bot.features.odds.luck import LuckReport
from bot.features.odds.parts import Answer, table
from mechanics import hilo, luck
from mechanics.messages import Text, _, decimal, joined, ngettext, pgettext

_MOST_TALLIES_CHARTED = 2
_SHORT_BANDS: Mapping[Text, Text] = {
    # Translators: Short for Extraordinary Failure.
    hilo.GAME.wording[hilo.Band.EXTRAORDINARY_FAILURE]: _("Ex. Failure"),
    # Translators: Short for Success with Cost.
    hilo.GAME.wording[hilo.Band.SUCCESS_WITH_COST]: _("With Cost"),
    # Translators: Short for Extraordinary Success.
    hilo.GAME.wording[hilo.Band.EXTRAORDINARY_SUCCESS]: _("Ex. Success"),
}


def for_luck(report: LuckReport) -> Answer:
    odd = luck.unusual(report.tallies)
    subject = text.dotted(
        _("Luck: {subject}", subject=text.safe(report.subject)),
        ngettext("{count:,} roll", "{count:,} rolls", report.rolls),
    )
    words = text.lines(_luck_verdict(odd), *map(_widest_gap, odd or ()), text.small(subject))
    if not report.tallies:
        return Answer(words)
    unjudged = joined(", ", *(tally.name for tally in report.tallies if tally.rarity is None))
    charted = sorted(report.tallies, key=lambda tally: (tally not in (odd or ()), tally.rarity is None))
    bars = [
        charts.LuckBars(tally.name, tally.labels, tally.seen, list(map(float, tally.expected)))
        for tally in charted[:_MOST_TALLIES_CHARTED]
    ]
    return Answer(
        words,
        text.lines(
            text.bold(subject),
            *map(_tally_table, report.tallies),
            unjudged and _("Too few to judge: {tallies}.", tallies=unjudged),
        ),
        charts.LuckChart(_("Luck: {subject}", subject=report.subject), bars),
    )


def _luck_verdict(odd: list[luck.Tally] | None) -> Text:
    if odd is None:
        return ngettext(
            "**Too few rolls to tell.** It takes at least {count} of a kind.",
            "**Too few rolls to tell.** It takes at least {count} of a kind.",
            luck.ENOUGH,
        )
    if odd:
        return _("**Unusual:** fair dice stray this far less than 1 time in 100.")
    return _("**Nothing unusual:** fair dice could well have rolled these.")


def _widest_gap(tally: luck.Tally) -> Text:
    groups = zip(tally.labels, tally.seen, tally.expected, strict=True)
    label, seen, expected = max(groups, key=lambda group: (group[1] - group[2]) ** 2 / (group[2] or 1))
    return ngettext(
        "{tally}: **{outcome}** came {count:,} time, against {expected} expected.",
        "{tally}: **{outcome}** came {count:,} times, against {expected} expected.",
        seen,
        tally=tally.name,
        outcome=label,
        expected=decimal(expected, 1),
    )


def _tally_table(tally: luck.Tally) -> Text:
    groups = zip(tally.labels, tally.seen, tally.expected, strict=True)
    rows = [(_SHORT_BANDS.get(label, label), str(seen), decimal(mean, 1)) for label, seen, mean in groups]
    headings = [tally.name, pgettext("column", "Got"), pgettext("column", "Expected")]
    return table(headings, rows, names_first=True)
