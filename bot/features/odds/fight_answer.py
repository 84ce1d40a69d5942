"""The answer to `/odds fight`: how the simulated fights ended."""

import dataclasses
from fractions import Fraction

from bot import charts, text
from bot.features.odds.parts import Answer, Column, Figure, as_options, mean_figure, table, table_chart
from bot.features.odds.rules import LineUp
from mechanics.messages import Text, _, decimal, layout, ngettext, percent, pgettext
from mechanics.simulation import MOST_TURNS, Forecast

_MOST_FIGHTERS_NAMED = 12  # This limits the card and its chart. The details have everyone.
_MOST_TURNS_LISTED = 10
_TACTICS = _(
    "-# Everyone attacks the foe with the fewest AP, by the most harmful split, and takes the safest Evade."
)
_TACTICS_IN_FULL = text.sentences(
    _(
        "-# The fight starts from the pools as they stand now. Each turn goes round one order of play, an "
        "action each, until all are spent. A stance that fixes an Evade is kept to."
    ),
    ngettext(
        "Damage lands at once, nobody heals or flees, and after {count} turn it is a draw.",
        "Damage lands at once, nobody heals or flees, and after {count} turns it is a draw.",
        MOST_TURNS,
    ),
    _("An Art is the one last used in an attack, or else the highest attribute."),
)


def for_fight(line_up: LineUp, forecast: Forecast) -> Answer:
    fights = forecast.fights
    win, loss, draw = (Fraction(count, fights) for count in (forecast.wins, forecast.losses, forecast.draws))
    mean_turns = Fraction(sum(turns * count for turns, count in forecast.turns.items()), fights)
    party, foes = (
        [place for place, fighter in enumerate(line_up.battle.fighters) if fighter.in_party == side]
        for side in (True, False)
    )
    named = party[: max(_MOST_FIGHTERS_NAMED // 2, _MOST_FIGHTERS_NAMED - len(foes))]
    named += foes[: _MOST_FIGHTERS_NAMED - len(named)]
    unnamed = len(party) + len(foes) - len(named)
    simulated = text.dotted(
        ngettext(
            "-# Simulated: {count:,} fight, ±{margin} points (95%)",
            "-# Simulated: {count:,} fights, ±{margin} points (95%)",
            fights,
            margin=decimal(Fraction(forecast.margin * 100), 1),
        ),
        forecast.hurried and _("cut short because Clatter is busy"),
        as_options(line_up.battle.rules),
        _("in the table's order") if line_up.battle.order else _("in shuffled order"),
    )

    def knockouts(places: list[int]) -> Text:
        return text.lines(
            _("Chance of a K.O. among the party:"),
            *(_fighter_line(line_up, forecast, place) for place in places if place in party),
            _("Chance of a K.O. among the foes:"),
            *(_fighter_line(line_up, forecast, place) for place in places if place in foes),
        )

    shares = [
        charts.Share(_("Party {chance}", chance=percent(win)), float(win), "good"),
        *([charts.Share(_("Draw {chance}", chance=percent(draw)), float(draw), "plain")] if draw else []),
        charts.Share(_("Foes {chance}", chance=percent(loss)), float(loss), "bad"),
    ]
    chances: dict[Text, Fraction] = {line_up.names[n]: Fraction(forecast.knockouts[n], fights) for n in named}
    column = Column(_("Chance of a K.O."), chances, tone="bad")
    return Answer(
        text.lines(
            _("The party wins **{chance}** of the time.", chance=percent(win)),
            draw > 0
            and ngettext(
                "It is a draw, after {count} turn, **{chance}** of the time.",
                "It is a draw, after {count} turns, **{chance}** of the time.",
                MOST_TURNS,
                chance=percent(draw),
            ),
            _("It lasts **{turns}** turns on average.", turns=decimal(mean_turns)),
            knockouts(named),
            unnamed
            and ngettext(
                "{count} more fighter is under Details.", "{count} more fighters are under Details.", unnamed
            ),
            simulated,
            _TACTICS,
        ),
        text.lines(
            _("**The party wins {win}, and the foes {loss}**", win=percent(win), loss=percent(loss)),
            _turns_table(forecast),
            _TACTICS_IN_FULL,
            simulated,
            unnamed and knockouts(party + foes),
        ),
        dataclasses.replace(table_chart(_("Who wins"), "", [*chances], [column]), shares=shares),
        _("This fight"),
        [
            Figure(_("The party wins"), win, percent(win), forecast.margin),
            mean_figure(_("Turns on average"), mean_turns),
        ],
        [column],
    )


def _fighter_line(line_up: LineUp, forecast: Forecast, place: int) -> Text:
    art, pool = line_up.arts[place], line_up.battle.fighters[place].pool
    chance = percent(Fraction(forecast.knockouts[place], forecast.fights))
    return text.dotted(
        layout("**{0}** {1}", chance, text.safe(line_up.names[place])),
        art is not None
        and (f"{text.safe(art.name)} {art.dice}" if art.name else _("Art {art}", art=art.dice)),
        _("{ap} AP", ap=pool.ap),
    )


def _turns_table(forecast: Forecast) -> Text:
    """Return the chance that the fight is over by each turn, or for long fights by every few."""
    lengths = list(forecast.turns)
    step = -(-len(lengths) // _MOST_TURNS_LISTED)
    rows = []
    for last in reversed(lengths[::-step]):
        over = sum(count for turns, count in forecast.turns.items() if turns <= last)
        rows.append((str(last), percent(Fraction(over, forecast.fights))))
    return table([pgettext("column", "Turn"), pgettext("column", "Over by then")], rows)
