"""Answers about chance. Each is a few lines that stand alone, a chart of the same figures, and the tables."""

import dataclasses
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import zip_longest

from bot import charts, text
from bot.core import wording
from bot.features.odds.luck import LuckReport
from bot.features.odds.parts import (
    Answer,
    Column,
    Figure,
    chance_figure,
    distribution,
    floats,
    mean_figure,
    table,
    table_chart,
)
from bot.features.odds.rules import LineUp, WotaQuestion, with_reasons
from mechanics import hilo, limits, luck, wota
from mechanics.advice import Comparison, PoolSize, Prospect, Survey
from mechanics.ap import Rules
from mechanics.attributes import Sum
from mechanics.messages import (
    Text,
    _,
    decimal,
    joined,
    layout,
    listed,
    ngettext,
    percent,
    pgettext,
    signed,
)
from mechanics.race import Matchup
from mechanics.simulation import MOST_TURNS, Forecast
from mechanics.variants import STANDARD, Variant

_NEARBY_TRAITS = 3  # The details list this many on each side of the trait.
_MOST_FIGHTERS_NAMED = 12  # This limits the card and its chart. The details have everyone.
_MOST_LEFT_OUT_NAMED = 6
_MOST_TURNS_LISTED = 10
_MOST_TALLIES_CHARTED = 2
_MOST_SPLITS_CHARTED = 9
_MOST_SPLITS_LISTED = 21
_MOST_VALUES_LISTED = 21
_MOST_EVADES_LISTED = 6

_TRAIT, _HIT, _EVADE = pgettext("column", "Trait"), pgettext("column", "Hit"), pgettext("column", "Evade")
# Translators: Short for Rhythm. A whole table should fit in 26 characters.
_RHYTHM = pgettext("column", "R")
# Translators: Short for Intensity.
_INTENSITY = pgettext("column", "Int.")
# Translators: Short for Duration.
_DURATION = pgettext("column", "Dur.")
_SHORT_BANDS: Mapping[Text, Text] = {
    # Translators: Short for Extraordinary Failure.
    hilo.GAME.wording[hilo.Band.EXTRAORDINARY_FAILURE]: _("Ex. Failure"),
    # Translators: Short for Success with Cost.
    hilo.GAME.wording[hilo.Band.SUCCESS_WITH_COST]: _("With Cost"),
    # Translators: Short for Extraordinary Success.
    hilo.GAME.wording[hilo.Band.EXTRAORDINARY_SUCCESS]: _("Ex. Success"),
}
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
    nearby = {
        signed(t): list(map(percent, hilo.win_tie_loss(t, versus, variant))) for t in _nearby_traits(trait)
    }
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
        contest_figures(*hilo.win_tie_loss(trait, versus, variant)),
    )


def contest_figures(win: Fraction, tie: Fraction, loss: Fraction) -> list[Figure]:
    return [chance_figure(_("Wins"), win), chance_figure(_("Ties"), tie), chance_figure(_("Loses"), loss)]


def for_splits(comparison: Comparison) -> Answer:
    art, evade, rhythm = comparison.matchup.art, comparison.matchup.typed_evade, comparison.best
    if evade:
        verdict = _(
            "**Rhythm {rhythm}** is best for Art {art}, Evade {evade}.", rhythm=rhythm, art=art, evade=evade
        )
        heading = _("**The splits of Art {art}, Evade {evade}**", art=art, evade=evade)
        title = _("Splitting Art {art}, Evade {evade}", art=art, evade=evade)
    else:
        verdict = _("**Rhythm {rhythm}** is best for Art {art}.", rhythm=rhythm, art=art)
        heading, title = _("**The splits of Art {art}**", art=art), _("Splitting Art {art}", art=art)
    best, shown = comparison.prospects[rhythm], _splits_to_show(comparison, _MOST_SPLITS_CHARTED)
    every: dict[Text, Prospect] = {str(p.rhythm): p for p in comparison.prospects}
    if comparison.by_race:
        deciding = Column(_("K.O. before spent"), {row: p.race or Fraction(0) for row, p in every.items()})
    else:
        per_ap = {row: p.rolled.intensity_per_ap for row, p in every.items()}
        deciding = Column(_("Intensity per AP"), per_ap, decimal)
    hits = Column(_("Chance to hit"), {row: p.rolled.success for row, p in every.items()})
    columns = [deciding._replace(best=str(rhythm)), hits]
    return Answer(
        text.lines(verdict, _why_best(comparison), _assumptions(comparison, best)),
        text.lines(heading, _split_tables(comparison)),
        table_chart(title, _("Rhythm"), [str(p.rhythm) for p in shown], columns),
        _with_evade(_("The best split of Art {art}", art=art), comparison.matchup),
        [_best_figure(comparison), *_attack_figures(comparison, best)],
        columns,
    )


def for_one_split(comparison: Comparison, rhythm: int) -> Answer:
    matchup, prospect = comparison.matchup, comparison.prospects[rhythm]
    declared, rolled, attacker = (
        wota.split(matchup.art, rhythm, 0, matchup.variant),
        prospect.rolled,
        matchup.attacker,
    )
    odds, success = wota.odds(matchup.art, rolled.d4s, variant=matchup.variant), percent(rolled.success)
    too_long = frozenset(cost for cost in odds.duration if attacker and cost > attacker.ap)
    overspending = percent(sum((odds.duration[cost] for cost in too_long), Fraction(0)))
    fells = _("K.O. {chance}", chance=percent(prospect.one_hit)) if prospect.felling else ""
    overspends = _("Overspend {chance}", chance=overspending) if too_long else ""
    panels = [
        distribution(_("Intensity"), odds.intensity, rolled.mean_intensity, prospect.felling, fells, "bad"),
        distribution(_("Duration"), odds.duration, rolled.mean_duration, too_long, overspends, "cost"),
    ]
    on_success = rolled.duration_on_success
    return Answer(
        text.lines(
            _("{dice} hits **{chance}** of the time.", dice=str(declared), chance=success)
            if rolled == declared
            else _(
                "{dice}, evaded to {evaded}, hits **{chance}** of the time.",
                dice=str(declared),
                evaded=str(rolled),
                chance=success,
            ),
            _(
                "Mean Intensity **{intensity}**, for **{ap}** AP",
                intensity=decimal(rolled.mean_intensity),
                ap=decimal(rolled.mean_duration),
            ),
            _overspending_line(matchup.rules, attacker.ap, overspending) if attacker and too_long else "",
            _one_hit_line(comparison, prospect),
            _race_line(comparison, prospect),
            _("This is the best split.")
            if rhythm == comparison.best
            else _("**Rhythm {rhythm}** is best.", rhythm=comparison.best),
            _assumptions(comparison, prospect),
        ),
        text.lines(
            text.bold(str(rolled)),
            _values_table(odds),
            _("-# Int. is Intensity, and a failure counts as 0. Dur. is Duration."),
            on_success is not None and _("Mean Duration on a success: {mean}", mean=decimal(on_success)),
            _("Mean Duration on a failure: {mean}", mean=decimal(rolled.duration_on_failure)),
            rhythm and _evades_table(declared),
        ),
        charts.DistributionChart(_("{dice}: hits {chance}", dice=str(rolled), chance=success), panels),
        _with_evade(str(declared), matchup),
        [*_attack_figures(comparison, prospect), _best_figure(comparison)],
    )


def for_pool_sizes(survey: Survey) -> Answer:
    art, rhythm, sizes = survey.art, survey.rhythm, survey.sizes
    headings = [
        pgettext("column", "AP"),
        # Translators: Short for actions in a turn.
        pgettext("column", "Acts"),
        pgettext("column", "K.O."),
        pgettext("column", "Worst"),
        _RHYTHM,
    ]
    rows: list[list[Text]] = [
        [
            *(str(size.ap), decimal(size.actions), percent(size.one_hit)),
            *(percent(size.deadliest), str(size.deadliest_rhythm) if size.deadliest else ""),
        ]
        for size in sizes
    ]
    by_ap: dict[Text, PoolSize] = {str(size.ap): size for size in sizes}
    one_hit = {row: size.one_hit for row, size in by_ap.items()}
    columns = [
        Column(_("Actions a turn"), {row: size.actions for row, size in by_ap.items()}, decimal),
        Column(_("One-hit K.O., Rhythm {rhythm}", rhythm=rhythm), one_hit, tone="bad"),
        Column(
            _("One-hit K.O., deadliest split"), {row: s.deadliest for row, s in by_ap.items()}, tone="bad"
        ),
    ]
    # A pool as small as the Art is what WotA's designer worries about.
    few = min(sizes, key=lambda size: abs(size.ap - art))
    title = _("AP and Art {art}", art=art)
    rules = text.dotted(_("-# Nobody Evades"), _as_options(survey.rules))
    return Answer(
        text.lines(
            _("With **{ap} AP** or more, no single hit of Art {art} can K.O. you.", ap=survey.safe, art=art),
            survey.safe_at_rhythm < survey.safe
            and _("Against Rhythm {rhythm}, {ap} AP is enough.", rhythm=rhythm, ap=survey.safe_at_rhythm),
            _(
                "{ap} AP buys **{actions}** actions a turn at Rhythm {rhythm}.",
                ap=survey.safe,
                actions=decimal(sizes[-1].actions),
                rhythm=rhythm,
            ),
            _once_spent_line(survey),
            rules,
        ),
        text.lines(
            text.bold(title),
            table(headings, rows),
            _(
                "-# At Rhythm {rhythm}, Acts is the mean actions a turn, and K.O. the chance that one hit "
                "K.O.s a full pool. Worst is that chance by the deadliest split, and R is its Rhythm.",
                rhythm=rhythm,
            ),
            survey.rules.overspend == "debt"
            and _("-# Acts is the mean over many turns, with each debt repaid."),
            rules,
        ),
        table_chart(title, _("AP"), [*by_ap], columns),
        _("Art {art} at Rhythm {rhythm}", art=art, rhythm=rhythm),
        [
            chance_figure(_("One-hit K.O. at {ap} AP:", ap=few.ap), few.one_hit),
            mean_figure(_("Actions a turn at {ap} AP:", ap=few.ap), few.actions),
            chance_figure(_("K.O. by the deadliest split:"), few.deadliest),
            chance_figure(_("K.O. once spent:"), survey.once_spent),
        ],
        [columns[1], columns[0]],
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
        _as_options(line_up.battle.rules),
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


def about_sums(*typed: Sum) -> Text:
    return _for(*(text.terms(total) for total in typed if not total.is_plain))


def about_attributes(used: Mapping[str, int]) -> Text:
    return _for(*(f"{text.safe(name)} {signed(value)}" for name, value in used.items()))


def about_attack(asked: WotaQuestion) -> Text:
    """Return whose numbers these are. An attacker is named only if the answer uses their sheet or pool."""
    uses_pool = asked.matchup.attacker and (asked.matchup.target or asked.rhythm is not None)
    is_used = uses_pool or not asked.art.is_plain
    attacker = wording.named(asked.attacker) if asked.attacker and is_used else ""
    whose = _for(joined(", ", attacker, not asked.art.is_plain and text.terms(asked.art)))
    return text.sentences(
        whose, asked.target and _("The target is {name}.", name=wording.named(asked.target))
    )


def about_left_out(reasons: Mapping[str, Text]) -> Text:
    names = with_reasons([(text.safe(name), why) for name, why in reasons.items()][:_MOST_LEFT_OUT_NAMED])
    if (more := len(reasons) - _MOST_LEFT_OUT_NAMED) > 0:
        return ngettext(
            "Left out: {names}, and {count} more", "Left out: {names}, and {count} more", more, names=names
        )
    return names and _("Left out: {names}", names=names)


def _for(*sources: Text) -> Text:
    named = listed(filter(None, sources))
    return named and _("These odds are for {sources}.", sources=named)


def _as_options(rules: Rules) -> str:
    """Return the rules as one would type them, which is the same in every language."""
    return f"ko:{rules.ko} · overspend:{rules.overspend}"


def _nearby_traits(trait: int) -> range:
    return range(max(trait - _NEARBY_TRAITS, -limits.TRAIT), min(trait + _NEARBY_TRAITS, limits.TRAIT) + 1)


def _band_area(odds: hilo.Odds, band: hilo.Band, variant: Variant) -> charts.BandArea:
    totals = {total: chance for total, chance in odds.totals.items() if hilo.band_of(total, variant) is band}
    return charts.BandArea(hilo.GAME.wording[band], percent(odds.bands[band]), floats(totals))


def _splits_to_show(comparison: Comparison, most: int) -> Sequence[Prospect]:
    """Return the best split and its neighbours, then an even spread of the rest. Rhythm 0 never hits."""
    art, best = comparison.matchup.art, comparison.best
    near = [best + step for step in (0, -1, 1, -2, 2)]
    spread = [round(art * part / parts) for parts in (4, 8, art) for part in range(1, parts + 1)]
    wanted = dict.fromkeys(r for r in (*near, 1, *spread) if r == best or 1 <= r <= art)
    return [comparison.prospects[rhythm] for rhythm in sorted(list(wanted)[:most])]


def _with_evade(subject: Text, matchup: Matchup) -> Text:
    return joined(", ", subject, matchup.typed_evade and _("Evade {evade}", evade=matchup.typed_evade))


def _best_figure(comparison: Comparison) -> Figure:
    return Figure(_("Best Rhythm"), comparison.best, str(comparison.best))


def _attack_figures(comparison: Comparison, prospect: Prospect) -> list[Figure]:
    figures = [
        chance_figure(_("Hits"), prospect.rolled.success),
        mean_figure(_("Mean Intensity"), prospect.rolled.mean_intensity),
        mean_figure(_("Mean Duration"), prospect.rolled.mean_duration),
    ]
    if comparison.matchup.rules.evade_cap:
        figures.insert(1, Figure(_("The target Evades"), prospect.evade, str(prospect.evade)))
    if comparison.matchup.target:
        figures.append(chance_figure(_("K.O. in one hit"), prospect.one_hit))
    if prospect.race is not None:
        figures.append(chance_figure(_("K.O. before spent"), prospect.race))
    return figures


def _why_best(comparison: Comparison) -> Text:
    best = comparison.prospects[comparison.best]
    hit = _("Each action hits **{chance}** of the time.", chance=percent(best.rolled.success))
    if comparison.by_race:
        return text.lines(_race_line(comparison, best), hit, _one_hit_line(comparison, best))
    if not best.rolled.mean_intensity:
        return text.lines(_("With so few dice, no split can deal any damage."), hit)
    return text.lines(
        best.race is not None and _("No split can get a K.O. before you are spent."),
        _("It gives the most Intensity per AP: **{per_ap}**.", per_ap=decimal(best.rolled.intensity_per_ap)),
        hit,
        _one_hit_line(comparison, best),
    )


def _one_hit_line(comparison: Comparison, prospect: Prospect) -> Text:
    line = _("K.O. in one hit: **{chance}**", chance=percent(prospect.one_hit))
    return line if comparison.matchup.target else ""


def _race_line(comparison: Comparison, prospect: Prospect) -> Text:
    attacker, target = comparison.matchup.attacker, comparison.matchup.target
    if prospect.race is None or attacker is None or target is None:
        return ""
    return _(
        "With {ap} AP against {target_ap}, repeating it gets a K.O. before you are spent "
        "**{chance}** of the time.",
        ap=attacker.ap,
        target_ap=target.ap,
        chance=percent(prospect.race),
    )


def _overspending_line(rules: Rules, ap: int, chance: Text) -> Text:
    if rules.overspend == "debt":
        return _("Overspending {ap} AP: **{chance}** (owed next turn)", ap=ap, chance=chance)
    return _("Overspending {ap} AP: **{chance}** (forgiven)", ap=ap, chance=chance)


def _assumptions(comparison: Comparison, prospect: Prospect) -> Text:
    """Return the notes on what the K.O. chances take for granted."""
    matchup, target = comparison.matchup, comparison.matchup.target
    notes: list[Text] = []
    if matchup.attacker and target and not matchup.repeatable:
        notes.append(_("A condition changes this one action only, so the K.O. race is left out."))
    elif matchup.attacker and target and prospect.race is None:
        notes.append(_("The K.O. race is too large to work out just now, so it is left out."))
    if target and matchup.rules.ko == "wounds":
        notes.append(
            _("With ko:wounds, a K.O. takes {damage} damage.", damage=target.maximum - target.wounds)
        )
    if matchup.rules.evade_cap:
        notes.append(_assumed_evade(matchup, prospect))
    if matchup.rules.overspend == "debt" and prospect.race is not None:
        notes.append(_("A debt falls on the next turn, so it does not change the K.O. chances."))
    return text.lines(*map(text.small, notes))


def _assumed_evade(matchup: Matchup, prospect: Prospect) -> Text:
    def named(evade: int) -> Text:
        return _("Evade {evade}", evade=evade) if evade else _("No evade")

    answer, safest = named(prospect.evade), matchup.evade(prospect.declared)
    if not matchup.target and not isinstance(matchup.stance, int):
        return _("The target's AP are not known, so the chances guess at “{answer}”.", answer=answer)
    if matchup.stance != "ask":
        return _("The chances count the target's stance: here, “{answer}”.", answer=answer)
    if prospect.evade == safest:
        return _("The chances assume the target's safest choice, “{answer}”.", answer=answer)
    return _(
        "The chances assume the worst for you, “{answer}” every time. Against one attack alone, the target's "
        "safest is “{safest}”.",
        answer=answer,
        safest=named(safest),
    )


def _split_tables(comparison: Comparison) -> Text:
    matchup, shown = comparison.matchup, _splits_to_show(comparison, _MOST_SPLITS_LISTED)

    def by_rhythm(columns: Sequence[tuple[Text, list[Text]]]) -> Text:
        rhythms = [f"{'*' * (p.rhythm == comparison.best)}{p.rhythm}" for p in shown]
        headings, cells = zip(*columns, strict=True)
        return table([_RHYTHM, *headings], zip(rhythms, *cells, strict=True))

    splits = [p.declared for p in shown]
    means = by_rhythm(
        [
            (_HIT, [percent(split.success) for split in splits]),
            (_INTENSITY, [decimal(split.mean_intensity) for split in splits]),
            (_DURATION, [decimal(split.mean_duration, 2 if matchup.art < 10 else 1) for split in splits]),
            # Translators: Short for Intensity per AP.
            (pgettext("column", "/AP"), [decimal(split.intensity_per_ap) for split in splits]),
        ]
    )
    key = _(
        "-# R is Rhythm, and \\* the best. Int. is mean Intensity, Dur. mean Duration, "
        "and /AP Intensity per AP."
    )
    if not matchup.target:
        return text.lines(means, key)
    against: list[tuple[Text, list[Text]]] = [
        (_EVADE, [str(p.evade) for p in shown]),
        (pgettext("column", "1 hit"), [percent(p.one_hit) for p in shown]),
    ]
    if shown[0].race is not None:
        against.append((pgettext("column", "Race"), [percent(p.race or Fraction(0)) for p in shown]))
    return text.lines(
        means,
        key,
        matchup.rules.evade_cap and _("-# That table is before any Evade."),
        _("**Against {ap} AP**", ap=matchup.target.ap),
        by_rhythm(against),
        _("-# The target's Evade, then the chance of a K.O.: in one hit, and before you are spent (Race)."),
    )


def _values_table(odds: wota.Odds) -> Text:
    halves: list[list[tuple[Text, Text]]] = []
    for chances in (odds.intensity, odds.duration):
        likeliest = sorted(sorted(chances, key=lambda value: -chances[value])[:_MOST_VALUES_LISTED])
        halves.append([(str(value), percent(chances[value])) for value in likeliest])
    rows = [[*left, *right] for left, right in zip_longest(*halves, fillvalue=("", ""))]
    cut = max(len(odds.intensity), len(odds.duration)) > _MOST_VALUES_LISTED
    chance = pgettext("column", "Chance")
    return text.lines(
        table([_INTENSITY, chance, layout(" {0}", _DURATION), chance], rows),
        cut and _("-# These are the likeliest values."),
    )


def _evades_table(declared: wota.Split) -> Text:
    rows: list[list[Text]] = []
    for evade in sorted({*range(min(declared.d4s, _MOST_EVADES_LISTED) + 1), declared.d4s}):
        split = declared.evaded(evade)
        means = map(decimal, (split.mean_intensity, split.mean_duration))
        rows.append([str(evade), percent(split.success), *means])
    heading = _("**{dice}, by Evade**", dice=str(declared))
    return text.lines(heading, table([_EVADE, _HIT, _INTENSITY, _DURATION], rows))


def _once_spent_line(survey: Survey) -> Text:
    if survey.rules.ko == "wounds":
        return _("Spending AP brings a K.O. no nearer: only damage does.")
    if not survey.once_spent:
        return ""
    return _(
        "Once spent, anyone falls to one attack **{chance}** of the time. Try `ko:wounds`.",
        chance=percent(survey.once_spent),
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
