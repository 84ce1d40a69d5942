"""One WotA split. The text and the chart are both of the dice that are left after the target's Evade."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import zip_longest

from bot import charts, text
from bot.ui.odds import Answer, floats, splits, table
from mechanics import wota
from mechanics.advice import Comparison

_MOST_VALUES = 21
_MOST_EVADES = 6


def answer(comparison: Comparison, rhythm: int) -> Answer:
    matchup, prospect = comparison.matchup, comparison.prospects[rhythm]
    declared, rolled, attacker = wota.split(matchup.art, rhythm), prospect.rolled, matchup.attacker
    odds = wota.odds(matchup.art, rolled.d4s)
    dice = str(declared) if rolled == declared else f"{declared}, evaded to {rolled},"
    one_hit, success = text.percent(prospect.one_hit), text.percent(rolled.success)
    too_long = frozenset(cost for cost in odds.duration if attacker and cost > attacker.ap)
    overspending = text.percent(sum((odds.duration[cost] for cost in too_long), Fraction(0)))
    shortfall = "owed next turn" if matchup.rules.overspend == "debt" else "forgiven"
    panels = [
        _panel(
            "Intensity", odds.intensity, rolled.mean_intensity, prospect.felling, f"K.O. {one_hit}", "bad"
        ),
        _panel(
            "Duration", odds.duration, rolled.mean_duration, too_long, f"Overspend {overspending}", "cost"
        ),
    ]
    return Answer(
        text.lines(
            f"{dice} hits **{success}** of the time.",
            f"Mean Intensity **{text.decimal(rolled.mean_intensity)}**, "
            f"for **{text.decimal(rolled.mean_duration)}** AP",
            attacker and too_long and f"Overspending {attacker.ap} AP: **{overspending}** ({shortfall})",
            matchup.target and f"K.O. in one hit: **{one_hit}**",
            splits.race_line(comparison, prospect),
            "This is the best split."
            if rhythm == comparison.best
            else f"**Rhythm {comparison.best}** is best.",
            *splits.notes(comparison, prospect),
        ),
        text.lines(
            f"**{rolled}**",
            _distributions(odds),
            "-# Int. is Intensity, and a failure counts as 0. Dur. is Duration.",
            *_costs(rolled),
            rhythm and f"**{declared}, by Evade**\n{_evades(matchup.art, rhythm)}",
        ),
        charts.DistributionChart(f"{rolled}: hits {success}", panels),
    )


def _costs(split: wota.Split) -> list[str]:
    on_success = split.duration_on_success
    return [
        "" if on_success is None else f"Mean Duration on a success: {text.decimal(on_success)}",
        f"Mean Duration on a failure: {text.decimal(split.duration_on_failure)}",
    ]


def _panel(
    name: str,
    chances: Mapping[int, Fraction],
    mean: Fraction,
    marked: frozenset[int],
    meaning: str,
    tone: charts.Tone,
) -> charts.Distribution:
    note = f"mean {text.decimal(mean)}"
    return charts.Distribution(
        name, floats(chances), float(mean), note, marked, meaning if marked else "", tone
    )


def _distributions(odds: wota.Odds) -> str:
    halves = []
    for chances in (odds.intensity, odds.duration):
        likeliest = sorted(sorted(chances, key=lambda value: -chances[value])[:_MOST_VALUES])
        halves.append([[str(value), text.percent(chances[value])] for value in likeliest])
    rows = [[*left, *right] for left, right in zip_longest(*halves, fillvalue=["", ""])]
    cut = max(len(odds.intensity), len(odds.duration)) > _MOST_VALUES
    return text.lines(
        table([["Int.", "Chance", " Dur.", "Chance"], *rows]), cut and "-# These are the likeliest values."
    )


def _evades(art: int, rhythm: int) -> str:
    rows = [["Evade", "Hit", "Int.", "Dur."]]
    for evade in sorted({*range(min(rhythm, _MOST_EVADES) + 1), rhythm}):
        split = wota.split(art, rhythm, evade)
        means = map(text.decimal, (split.mean_intensity, split.mean_duration))
        rows.append([str(evade), text.percent(split.success), *means])
    return table(rows)
