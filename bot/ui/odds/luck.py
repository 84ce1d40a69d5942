"""Whether the dice have been unusual."""

from bot import text
from bot.play.history import Luck
from bot.ui import charts
from bot.ui.odds import Answer, short_band, table
from mechanics import luck

_CHARTED = 2


def answer(report: Luck) -> Answer:
    odd = luck.unusual(report.tallies)
    subject = f"Luck: {text.safe(report.subject)} · {text.counted(report.rolls, 'roll')}"
    words = text.lines(_verdict(odd), *map(_widest_gap, odd or ()), f"-# {subject}")
    if not report.tallies:
        return Answer(words)
    unjudged = ", ".join(str(tally.name) for tally in report.tallies if tally.rarity is None)
    charted = sorted(report.tallies, key=lambda tally: (tally not in (odd or ()), tally.rarity is None))
    return Answer(
        words,
        text.lines(
            f"**{subject}**", *map(_table, report.tallies), unjudged and f"Too few to judge: {unjudged}."
        ),
        charts.LuckChart(
            f"Luck: {report.subject}",
            [
                charts.Tally(str(t.name), list(map(str, t.labels)), t.seen, list(map(float, t.expected)))
                for t in charted[:_CHARTED]
            ],
        ),
    )


def _table(tally: luck.Tally) -> str:
    groups = zip(map(str, tally.labels), tally.seen, tally.expected, strict=True)
    rows = [[short_band(label), str(seen), text.decimal(expected, 1)] for label, seen, expected in groups]
    return table([[str(tally.name), "Got", "Expected"], *rows], names_first=True)


def _verdict(odd: list[luck.Tally] | None) -> str:
    if odd is None:
        return f"**Too few rolls to tell.** It takes at least {luck.ENOUGH} of a kind."
    if odd:
        return "**Unusual:** fair dice stray this far less than 1 time in 100."
    return "**Nothing unusual:** fair dice could well have rolled these."


def _widest_gap(tally: luck.Tally) -> str:
    groups = zip(map(str, tally.labels), tally.seen, tally.expected, strict=True)
    label, seen, expected = max(groups, key=lambda group: (group[1] - group[2]) ** 2 / (group[2] or 1))
    times = text.counted(seen, "time")
    return f"{tally.name!s}: **{label}** came {times}, against {text.decimal(expected, 1)} expected."
