"""Answers about chance. Each is a few lines that stand alone, a chart of the same figures, and the tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from bot import charts, text
from bot.core import wording
from bot.features.odds.luck import LuckReport
from bot.features.odds.rules import LineUp, WotaQuestion
from mechanics import hilo, limits, luck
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
