"""The recommended split of an Art, with the others beside it."""

from collections.abc import Sequence
from fractions import Fraction

from bot import charts, text
from bot.ui.odds import Answer, measure, table
from mechanics.advice import Comparison, Prospect

_MOST_CHARTED = 9
_MOST_LISTED = 21


def answer(comparison: Comparison) -> Answer:
    matchup, best = comparison.matchup, comparison.prospects[comparison.best]
    title = f"Art {matchup.art}" + (f", Evade {matchup.typed_evade}" if matchup.typed_evade else "")
    shown = _thinned(comparison, _MOST_CHARTED)
    starred = shown.index(best)
    if comparison.by_race:
        measures = [
            measure("K.O. before spent", [p.race or Fraction(0) for p in shown], text.percent, starred),
            measure("Chance to hit", [p.rolled.success for p in shown], text.percent),
        ]
    else:
        measures = [
            measure("Intensity per AP", [p.declared.intensity_per_ap for p in shown], text.decimal, starred),
            measure("Chance to hit", [p.declared.success for p in shown], text.percent),
        ]
    return Answer(
        text.lines(
            f"**Rhythm {best.rhythm}** is best for {title}.", *_reasons(comparison), *notes(comparison, best)
        ),
        text.lines(f"**The splits of {title}**", *_tables(comparison)),
        charts.TableChart(f"Splitting {title}", "Rhythm", [str(p.rhythm) for p in shown], measures),
    )


def notes(comparison: Comparison, prospect: Prospect) -> list[str]:
    """What the K.O. chances take for granted."""
    matchup, target = comparison.matchup, comparison.matchup.target
    found = []
    if matchup.attacker and target and prospect.race is None:
        found.append("The K.O. race is too large to work out just now, so it is left out.")
    if target and matchup.rules.ko == "wounds":
        found.append(f"With ko:wounds, a K.O. takes {target.maximum - target.wounds} damage.")
    if matchup.rules.evade_cap and target:
        choice = f"Evade {prospect.evade}" if prospect.evade else "no Evade"
        if matchup.stance != "ask":
            found.append(
                f"K.O. chances count the target's stance: {choice} against Rhythm {prospect.rhythm}."
            )
        else:
            found.append(
                f"K.O. chances count the target's best answer to Rhythm {prospect.rhythm}: {choice}."
            )
    if matchup.rules.overspend == "debt" and prospect.race is not None:
        found.append("A debt falls on the next turn, so it does not change the K.O. chances.")
    return [f"-# {note}" for note in found]


def race_line(comparison: Comparison, prospect: Prospect) -> str:
    attacker, target = comparison.matchup.attacker, comparison.matchup.target
    if prospect.race is None or attacker is None or target is None:
        return ""
    return (
        f"With {attacker.ap} AP against {target.ap}, repeating it gets a K.O. before you are spent "
        f"**{text.percent(prospect.race)}** of the time."
    )


def _reasons(comparison: Comparison) -> list[str]:
    best = comparison.prospects[comparison.best]
    dice = best.rolled if comparison.by_race else best.declared
    chance, evaded = text.percent(dice.success), text.percent(best.rolled.success)
    hit = f"Each action hits **{chance}** of the time."
    if dice != best.rolled:
        hit = f"Each action hits **{chance}** of the time, or **{evaded}** once Evaded."
    one_hit = f"K.O. in one hit: **{text.percent(best.one_hit)}**" if comparison.matchup.target else ""
    if comparison.by_race:
        return [race_line(comparison, best), hit, one_hit]
    if not best.declared.mean_intensity:
        return ["No split of so few dice can deal any damage.", hit]
    per_ap = text.decimal(best.declared.intensity_per_ap)
    return [
        "" if best.race is None else "No split can get a K.O. before you are spent.",
        f"It gives the most Intensity per AP, **{per_ap}**, before any Evade."
        if comparison.matchup.rules.evade_cap
        else f"It gives the most Intensity per AP: **{per_ap}**.",
        hit,
        one_hit,
    ]


def _tables(comparison: Comparison) -> list[str]:
    matchup, shown = comparison.matchup, _thinned(comparison, _MOST_LISTED)

    def by_rhythm(columns: dict[str, list[str]]) -> str:
        rhythms = [f"{'*' * (p.rhythm == comparison.best)}{p.rhythm}" for p in shown]
        return table([["R", *columns], *zip(rhythms, *columns.values(), strict=True)])

    splits = [p.declared for p in shown]
    means = {
        "Hit": [text.percent(split.success) for split in splits],
        "Int.": [text.decimal(split.mean_intensity) for split in splits],
        "Dur.": [text.decimal(split.mean_duration, 2 if matchup.art < 10 else 1) for split in splits],
        "/AP": [text.decimal(split.intensity_per_ap) for split in splits],
    }
    parts = [
        by_rhythm(means),
        "-# R is Rhythm, and \\* the best. Int. is mean Intensity, Dur. mean Duration, "
        "and /AP Intensity per AP.",
    ]
    if matchup.target:
        against = {"Evade": [str(p.evade) for p in shown], "1 hit": [text.percent(p.one_hit) for p in shown]}
        if shown[0].race is not None:
            against["Race"] = [text.percent(p.race or Fraction(0)) for p in shown]
        parts += [
            f"**Against {matchup.target.ap} AP**",
            by_rhythm(against),
            "-# The target's Evade, then the chance of a K.O.: in one hit, and before you are spent (Race).",
        ]
    return parts


def _thinned(comparison: Comparison, most: int) -> Sequence[Prospect]:
    """The best split and its neighbours, then an even spread of the rest. Rhythm 0 never hits."""
    art, best = comparison.matchup.art, comparison.best
    near = [best + step for step in (0, -1, 1, -2, 2)]
    spread = [round(art * part / parts) for parts in (4, 8, art) for part in range(1, parts + 1)]
    wanted = dict.fromkeys(r for r in (*near, 1, *spread) if r == best or 1 <= r <= art)
    return [comparison.prospects[rhythm] for rhythm in sorted(list(wanted)[:most])]
