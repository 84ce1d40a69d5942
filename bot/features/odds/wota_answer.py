"""The answers to `/odds wota`: the best split, or the chances of one."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import zip_longest

from bot import charts, text
from bot.features.odds.parts import (
    RHYTHM_HEADING,
    Answer,
    Column,
    Figure,
    chance_figure,
    distribution,
    mean_figure,
    table,
    table_chart,
)
from mechanics import wota
from mechanics.advice import Comparison, Prospect
from mechanics.ap import Rules
from mechanics.messages import Text, _, decimal, joined, layout, ngettext, percent, pgettext
from mechanics.race import Matchup

_MOST_SPLITS_CHARTED = 9
_MOST_SPLITS_LISTED = 21
_MOST_VALUES_LISTED = 21
_MOST_EVADES_LISTED = 6
_HIT, _EVADE = pgettext("column", "Hit"), pgettext("column", "Evade")
# Translators: Short for Intensity.
_INTENSITY = pgettext("column", "Int.")
# Translators: Short for Duration.
_DURATION = pgettext("column", "Dur.")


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
            _("{dice} hits **{chance}** of the time.", dice=declared.words, chance=success)
            if rolled == declared
            else _(
                "{dice}, evaded to {evaded}, hits **{chance}** of the time.",
                dice=declared.words,
                evaded=rolled.words,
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
            text.bold(rolled.words),
            _values_table(odds),
            _("-# Int. is Intensity, and a failure counts as 0. Dur. is Duration."),
            on_success is not None and _("Mean Duration on a success: {mean}", mean=decimal(on_success)),
            _("Mean Duration on a failure: {mean}", mean=decimal(rolled.duration_on_failure)),
            rhythm and _evades_table(declared),
        ),
        charts.DistributionChart(_("{dice}: hits {chance}", dice=rolled.words, chance=success), panels),
        _with_evade(declared.words, matchup),
        [*_attack_figures(comparison, prospect), _best_figure(comparison)],
    )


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
        chance_figure(pgettext("before a chance", "Hits"), prospect.rolled.success),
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
            ngettext(
                "With ko:wounds, a K.O. takes {count} damage.",
                "With ko:wounds, a K.O. takes {count} damage.",
                target.maximum - target.wounds,
            )
        )
    if matchup.rules.evade_cap:
        notes.append(_assumed_evade(matchup, prospect))
    if matchup.rules.overspend == "debt" and prospect.race is not None:
        notes.append(_("A debt falls on the next turn, so it does not change the K.O. chances."))
    return text.lines(*map(text.small, notes))


def _assumed_evade(matchup: Matchup, prospect: Prospect) -> Text:
    answer, safest = text.evade(prospect.evade), matchup.evade(prospect.declared)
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
        safest=text.evade(safest),
    )


def _split_tables(comparison: Comparison) -> Text:
    matchup, shown = comparison.matchup, _splits_to_show(comparison, _MOST_SPLITS_LISTED)

    def by_rhythm(columns: Sequence[tuple[Text, list[Text]]]) -> Text:
        rhythms = [f"{'*' * (p.rhythm == comparison.best)}{p.rhythm}" for p in shown]
        headings, cells = zip(*columns, strict=True)
        return table([RHYTHM_HEADING, *headings], zip(rhythms, *cells, strict=True))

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
    meaning = _("-# The target's Evade, then the chance of a K.O. in one hit.")
    if shown[0].race is not None:
        meaning = _(
            "-# The target's Evade, then the chance of a K.O.: in one hit, and before you are spent (Race)."
        )
        against.append((pgettext("column", "Race"), [percent(p.race or Fraction(0)) for p in shown]))
    return text.lines(
        means,
        key,
        matchup.rules.evade_cap and _("-# That table is before any Evade."),
        _("**Against {ap} AP**", ap=matchup.target.ap),
        by_rhythm(against),
        meaning,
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
    heading = _("**{dice}, by Evade**", dice=declared.words)
    return text.lines(heading, table([_EVADE, _HIT, _INTENSITY, _DURATION], rows))
