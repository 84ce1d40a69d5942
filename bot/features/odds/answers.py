"""Answers about chance. Each is a few lines that stand alone, a chart of the same figures, and the tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest

from bot import charts, text
from bot.core import wording
from bot.features.odds.luck import LuckReport
from bot.features.odds.rules import LineUp, WotaQuestion
from mechanics import hilo, limits, luck, wota
from mechanics.advice import Comparison, Prospect, Survey
from mechanics.attributes import Sum
from mechanics.simulation import MOST_TURNS, Forecast

PHONE_WIDTH = 26  # characters of a code block
_MOST_LEFT_OUT = 6
_RUNGS = 3  # of the ladder, on each side of the trait
_MOST_NAMED = 12  # on the card and its chart; the details have everyone
_MOST_TURNS_LISTED = 10
_PLAY = "Everyone attacks the foe with the fewest AP, by the most harmful split, and takes the safest Evade."
_PLAY_IN_FULL = (
    "-# The fight starts from the pools as they stand now. Each turn goes round one order of play, an action "
    "each, until all are spent. A stance that fixes an Evade is kept to. Damage lands at once, nobody heals "
    f"or flees, and after {MOST_TURNS} turns it is a draw. An Art is the one last used in an attack, or else "
    "the highest attribute."
)
_CHARTED = 2
_MOST_CHARTED = 9
_MOST_LISTED = 21
_MOST_VALUES = 21
_MOST_EVADES = 6


@dataclass(frozen=True, slots=True)
class Answer:
    text: str  # the first line answers the question
    details: str = ""
    chart: charts.Chart | None = None

    @property
    def alt_text(self) -> str:
        lines = (line.rstrip(".:") for line in text.unmarked(self.text).splitlines())
        return f"A chart of these figures. {'. '.join(lines)}."


def table(rows: Sequence[Sequence[str]], names_first: bool = False) -> str:
    """Columns in fixed width. Keep them within PHONE_WIDTH."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if names_first:
        rows = [[row[0].ljust(widths[0]), *row[1:]] for row in rows]
    return text.fixed_width("\n".join(" ".join(map(str.rjust, row, widths)).rstrip() for row in rows))


def floats(chances: Mapping[int, Fraction]) -> dict[int, float]:
    return {value: float(chance) for value, chance in chances.items()}


def short_band(name: str) -> str:
    return name.replace("Extraordinary", "Ex.").replace("Success with", "With")


def measure(
    name: str,
    values: Sequence[Fraction],
    write: Callable[[Fraction], str],
    best: int | None = None,
    tone: charts.Tone = "plain",
) -> charts.Measure:
    """A column of a chart. Chances are drawn against 100%, and other figures against the largest."""
    full = 1 if write is text.percent else max(values) or 1
    return charts.Measure(
        name, [float(value / full) for value in values], list(map(write, values)), best, tone
    )


def about_sums(*typed: Sum) -> str:
    return text.dotted(*(text.terms(total) for total in typed if total.attributes))


def about_attributes(used: Mapping[str, int]) -> str:
    return text.dotted(*(f"{text.safe(name)} {text.number(value)}" for name, value in used.items()))


def about_attack(asked: WotaQuestion) -> str:
    attacker = wording.named(asked.attacker) if asked.attacker else ""
    who = f"{attacker} → {wording.named(asked.target)}".strip() if asked.target else attacker
    return text.dotted(who, about_sums(asked.art))


def about_left_out(reasons: Mapping[str, str]) -> str:
    named = [f"{text.safe(name)} ({why})" for name, why in reasons.items()]
    if len(named) > _MOST_LEFT_OUT:
        named[_MOST_LEFT_OUT:] = [f"and {len(named) - _MOST_LEFT_OUT} more"]
    return f"Left out: {', '.join(named)}" if named else ""


def for_hilo(trait: int) -> Answer:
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


def for_opposed_hilo(trait: int, versus: int) -> Answer:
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


def for_fight(line_up: LineUp, forecast: Forecast) -> Answer:
    fights, rules = forecast.fights, line_up.battle.rules
    win, loss, draw = (Fraction(count, fights) for count in (forecast.wins, forecast.losses, forecast.draws))
    mean_turns = Fraction(sum(turns * count for turns, count in forecast.turns.items()), fights)
    party, foes = (
        [place for place, fighter in enumerate(line_up.battle.fighters) if fighter.in_party == side]
        for side in (True, False)
    )
    named = party[: max(_MOST_NAMED // 2, _MOST_NAMED - len(foes))]
    named += foes[: _MOST_NAMED - len(named)]
    unnamed = len(party) + len(foes) - len(named)
    margin = text.decimal(Fraction(forecast.margin * 100), 1)
    simulated = text.dotted(
        f"-# Simulated: {text.counted(fights, 'fight')}, ±{margin} points (95%)",
        forecast.hurried and "cut short because Clatter is busy",
        f"ko:{rules.ko}",
        f"overspend:{rules.overspend}",
        "in the table's order" if line_up.battle.order else "in shuffled order",
    )

    def knockouts(places: list[int]) -> list[str]:
        sides = {"the party": party, "the foes": foes}
        return [
            line
            for side, members in sides.items()
            for line in (
                f"Chance of a K.O. among {side}:",
                *(_fighter(line_up, forecast, place) for place in places if place in members),
            )
        ]

    shares = [
        charts.Share(f"Party {text.percent(win)}", float(win), "good"),
        *([charts.Share(f"Draw {text.percent(draw)}", float(draw), "plain")] if draw else []),
        charts.Share(f"Foes {text.percent(loss)}", float(loss), "bad"),
    ]
    chances = [Fraction(forecast.knockouts[place], fights) for place in named]
    return Answer(
        text.lines(
            f"The party wins **{text.percent(win)}** of the time.",
            draw and f"It is a draw, after {MOST_TURNS} turns, **{text.percent(draw)}** of the time.",
            f"It lasts **{text.decimal(mean_turns)}** turns on average.",
            *knockouts(named),
            unnamed and f"The details have the other {unnamed}.",
            simulated,
            f"-# {_PLAY}",
        ),
        text.lines(
            f"**The party wins {text.percent(win)}, and the foes {text.percent(loss)}**",
            _turns(forecast),
            _PLAY_IN_FULL,
            simulated,
            *(knockouts(party + foes) if unnamed else []),
        ),
        charts.TableChart(
            "Who wins",
            "",
            [line_up.names[place] for place in named],
            [measure("Chance of a K.O.", chances, text.percent, tone="bad")],
            shares,
        ),
    )


def for_luck(report: LuckReport) -> Answer:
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
                charts.LuckBars(str(t.name), list(map(str, t.labels)), t.seen, list(map(float, t.expected)))
                for t in charted[:_CHARTED]
            ],
        ),
    )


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


def _ladder(trait: int) -> range:
    return range(max(trait - _RUNGS, -limits.TRAIT), min(trait + _RUNGS, limits.TRAIT) + 1)


def _area(odds: hilo.Odds, band: hilo.Band) -> charts.BandArea:
    totals = {total: chance for total, chance in odds.totals.items() if hilo.band_of(total) is band}
    return charts.BandArea(band.value, text.percent(odds.bands[band]), floats(totals))


def _fighter(line_up: LineUp, forecast: Forecast, place: int) -> str:
    art, pool = line_up.arts[place], line_up.battle.fighters[place].pool
    chance = text.percent(Fraction(forecast.knockouts[place], forecast.fights))
    return text.dotted(
        f"**{chance}** {text.safe(line_up.names[place])}",
        art and f"{text.safe(art.name) or 'Art'} {art.dice}",
        f"{pool.ap} AP",
    )


def _turns(forecast: Forecast) -> str:
    """The chance that the fight is over by each turn, or for long fights by every few."""
    lengths = list(forecast.turns)
    step = -(-len(lengths) // _MOST_TURNS_LISTED)
    rows = [["Turn", "Over by then"]]
    for last in reversed(lengths[::-step]):
        over = sum(count for turns, count in forecast.turns.items() if turns <= last)
        rows.append([str(last), text.percent(Fraction(over, forecast.fights))])
    return table(rows)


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
