"""How a fight is likely to end."""

from fractions import Fraction

from bot import charts, text
from bot.play.fight_odds import LineUp
from bot.ui.odds import Answer, measure, table
from mechanics.simulation import MOST_TURNS, Forecast

_MOST_NAMED = 12  # on the card and its chart; the details have everyone
_MOST_TURNS_LISTED = 10
_PLAY = "Everyone attacks the foe with the fewest AP, by the most harmful split, and takes the safest Evade."
_PLAY_IN_FULL = (
    "-# The fight starts from the pools as they stand now. Each turn goes round one order of play, an action "
    "each, until all are spent. A stance that fixes an Evade is kept to. Damage lands at once, nobody heals "
    f"or flees, and after {MOST_TURNS} turns it is a draw. An Art is the one last used in an attack, or else "
    "the highest attribute."
)


def answer(line_up: LineUp, forecast: Forecast) -> Answer:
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
