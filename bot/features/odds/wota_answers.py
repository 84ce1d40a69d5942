"""Answers about WotA: the best split, one split, and how many AP a character needs."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import zip_longest

from bot import charts, text
from bot.features.odds.answers import Answer, floats, measure, table
from mechanics import wota
from mechanics.advice import Comparison, Prospect
from mechanics.pool_sizes import Survey

_MOST_CHARTED = 9
_MOST_LISTED = 21
_MOST_VALUES = 21
_MOST_EVADES = 6


def for_splits(comparison: Comparison) -> Answer:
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


def for_one_split(comparison: Comparison, rhythm: int) -> Answer:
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
            race_line(comparison, prospect),
            "This is the best split."
            if rhythm == comparison.best
            else f"**Rhythm {comparison.best}** is best.",
            *notes(comparison, prospect),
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


def for_pool_sizes(survey: Survey) -> Answer:
    art, rhythm, sizes = survey.art, survey.rhythm, survey.sizes
    rows = [
        [
            *(str(size.ap), text.decimal(size.actions), text.percent(size.one_hit)),
            *(text.percent(size.deadliest), str(size.deadliest_rhythm) if size.deadliest else ""),
        ]
        for size in sizes
    ]
    measures = [
        measure("Actions a turn", [size.actions for size in sizes], text.decimal),
        measure(f"One-hit K.O., Rhythm {rhythm}", [size.one_hit for size in sizes], text.percent, tone="bad"),
        measure(
            "One-hit K.O., deadliest split", [size.deadliest for size in sizes], text.percent, tone="bad"
        ),
    ]
    rules = f"-# Nobody Evades · ko:{survey.rules.ko} · overspend:{survey.rules.overspend}"
    return Answer(
        text.lines(
            f"**{survey.safe} AP** is the least that no single hit of Art {art} can fell.",
            survey.safe_at_rhythm < survey.safe
            and f"Against Rhythm {rhythm} it is {survey.safe_at_rhythm} AP.",
            f"{survey.safe} AP buys **{text.decimal(sizes[-1].actions)}** actions a turn at Rhythm {rhythm}.",
            _once_spent(survey),
            rules,
        ),
        text.lines(
            f"**AP and Art {art}**",
            table([["AP", "Acts", "K.O.", "Worst", "R"], *rows]),
            f"-# At Rhythm {rhythm}, Acts is the mean actions a turn, and K.O. the chance that one hit fells "
            "a full pool. Worst is that chance by the deadliest split, and R is its Rhythm.",
            survey.rules.overspend == "debt"
            and "-# Acts is the mean over many turns, with each debt repaid.",
            rules,
        ),
        charts.TableChart(f"AP and Art {art}", "AP", [str(size.ap) for size in sizes], measures),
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


def _once_spent(survey: Survey) -> str:
    if survey.rules.ko == "wounds":
        return "Spending AP brings a K.O. no nearer: only damage does."
    if not survey.once_spent:
        return ""
    return (
        f"Once spent, anyone falls to one attack **{text.percent(survey.once_spent)}** of the time. "
        "Try `ko:wounds`."
    )
