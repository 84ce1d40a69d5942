"""One question's answer under a variant that is tried, beside its answer under the table's present rules."""

import dataclasses
import math

from bot import charts, text
from bot.features.dice.events import variant_note
from bot.features.odds.parts import Answer, Figure, table_chart
from mechanics.messages import Text, _, applied
from mechanics.variants import Variant

_ENOUGH_LINES = 3  # Figures that stay the same are listed only to make up this many.


def beside(now: Answer, tried: Answer, present: Variant, variant: Variant) -> Answer:
    """Return an answer that leads with what changes. Its small print and details are the variant's."""
    before = {figure.name: figure for figure in now.figures}
    pairs = [(before[figure.name], figure) for figure in tried.figures if figure.name in before]
    changed = [(old, new) for old, new in pairs if old.value != new.value]
    pairs = changed + [pair for pair in pairs if pair not in changed][: max(_ENOUGH_LINES - len(changed), 0)]
    asked = _(
        "{subject}, with `{variant}` in place of this table's `{present}`.",
        subject=text.safe(tried.subject),
        variant=str(variant),
        present=str(present),
    )
    words = text.lines(
        *(_change(*pair) for pair in pairs), text.small(asked), applied(_small_print, tried.text)
    )
    return Answer(
        applied(str.strip, words), tried.details, _chart(now, tried, text.dotted(str(variant), tried.subject))
    )


def alone(answer: Answer, variant: Variant, tried: Variant | None) -> Answer:
    """Return an answer under the table's own variant. One that was `tried` has made no difference to it."""
    same = tried and _("`{variant}` changes nothing here.", variant=str(tried))
    return dataclasses.replace(answer, text=text.lines(same, answer.text, text.small(variant_note(variant))))


def _change(old: Figure, new: Figure) -> Text:
    if new.value != old.value and new.written == old.written:
        return _("{name} {new}, barely changed", name=new.name, new=new.written)
    if abs(float(new.value - old.value)) < math.hypot(old.margin, new.margin):
        return _(
            "{name} **{new}**, too near {old} to tell apart", name=new.name, new=new.written, old=old.written
        )
    if new.value > old.value:
        return _("{name} **{new}**, up from {old}", name=new.name, new=new.written, old=old.written)
    if new.value < old.value:
        return _("{name} **{new}**, down from {old}", name=new.name, new=new.written, old=old.written)
    return _("{name} {new}, as now", name=new.name, new=new.written)


def _small_print(words: str) -> str:
    return "\n".join(line for line in words.splitlines() if line.startswith("-# "))


def _chart(now: Answer, tried: Answer, title: Text) -> charts.Chart:
    """Return the first measure that the variant changes, drawn under both rules."""
    if isinstance(now.chart, charts.DistributionChart) and isinstance(tried.chart, charts.DistributionChart):
        panels = list(zip(now.chart.panels, tried.chart.panels, strict=True))
        one, other = next(((a, b) for a, b in panels if a.chances != b.chances), panels[0])
        both = [
            dataclasses.replace(one, name=_now(one.name)),
            dataclasses.replace(other, name=_tried(other.name)),
        ]
        return charts.DistributionChart(title, both, same_axis=True)
    columns = list(zip(now.columns, tried.columns, strict=True))
    old, new = next(((a, b) for a, b in columns if a.values != b.values), columns[0])
    table = tried.chart if isinstance(tried.chart, charts.TableChart) else None
    rows = [row for row in new.values if table is None or row in table.rows or row == old.best]
    pair = [old._replace(name=_now(old.name)), new._replace(name=_tried(new.name))]
    return table_chart(title, table.heading if table else "", rows, pair)


def _now(name: Text) -> Text:
    return _("{name}, now", name=name)


def _tried(name: Text) -> Text:
    return _("{name}, variant", name=name)
