"""Characters, and changes to them, in words."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from bot import text
from bot.core.entry import Entry, EntryView
from bot.core.records import Change, Character, Reason, Stance
from mechanics.ap import VaguePool
from mechanics.messages import Text, _, joined, layout, ngettext, pgettext, signed

_MOST_IN_A_LINE = 5


def some(parts: Sequence[Text], in_full: bool, separator: Text = ", ") -> Text:
    """Return all of the parts, or the first few and a count of the rest."""
    more = 0 if in_full else max(len(parts) - _MOST_IN_A_LINE, 0)
    first = joined(separator, *parts[: len(parts) - more])
    if not more:
        return first
    return ngettext("{first} and {count} more", "{first} and {count} more", more, first=first)


def changes(view: EntryView, entry: Entry, in_full: bool) -> Text:
    """Describe an entry's changes. Characters to whom the same thing happened are named together."""
    if len(entry.changes) == 1:
        return change(view, entry.changes[0], in_full)
    alike = defaultdict[Text, list[str]](list)
    for each in entry.changes:
        alike[_fate(each) or _details(view, each, in_full)].append(view.name(each.character))
    return some(
        [text.dotted(some(cast, in_full), what) for what, cast in alike.items()], in_full, text.SEMICOLON
    )


def change(view: EntryView, change: Change, in_full: bool = True) -> Text:
    name: Text = view.name(change.character)
    if change.deleted:
        # Translators: {fate} is "created", "deleted" or "restored", which may also follow several names.
        name = _("**{name}** {fate}", name=name, fate=_fate(change))
    return text.dotted(name, _details(view, change, in_full))


def pool(change: Change) -> Text:
    """Describe a change to a pool, such as `AP 12 → 8`, and what else became of the pool."""
    before, after = change.before, change.after
    if after is None:
        return _("AP pool removed") if before else ""
    revived = before and before.ko and not after.ko and _("revived")
    if isinstance(after, VaguePool):
        return text.dotted(text.reading(after), text.state(after), revived)
    if before is None:
        reading = _("**AP {ap}/{maximum}**", ap=after.ap, maximum=after.maximum)
        return text.dotted(reading, text.state(after))
    healed = before.wounds - after.wounds
    return text.dotted(
        _("**AP {before} → {after}**", before=before.ap, after=after.ap),
        before.maximum != after.maximum
        and _("maximum {before} → {after}", before=before.maximum, after=after.maximum),
        healed > 0 and _healed(healed, change),
        text.state(after),
        revived,
    )


def tally(results: Counter[Text]) -> Text:
    """Return how often each result came, such as `Success ×3, Failure ×1`. A bare total has no result."""
    return joined(", ", *(layout("{0} ×{1}", result, n) for result, n in results.most_common() if result))


def named(who: Character) -> Text:
    """Return a name, marked if its bearer is K.O.'d or spent."""
    mark = text.state(who.pool)
    return layout("{0} ({1})", text.safe(who.name), mark) if mark else text.safe(who.name)


def stance(answer: Stance) -> Text:
    words = {
        "ask": _("Stance: is asked about each Evade"),
        "safest": _("Stance: always takes the safest Evade"),
        0: _("Stance: never Evades"),
    }
    return words.get(answer) or _("Stance: always Evades {dice}", dice=answer)


def _details(view: EntryView, change: Change, in_full: bool) -> Text:
    news: list[Text] = []
    if change.name:
        old, new = change.name
        news.append(_("renamed from {old} to {new}", old=text.safe(old), new=text.safe(new)))
    if change.owner_id:
        owner = change.owner_id[1]
        news.append(
            _("now played by {person}", person=text.safe(view.people[owner])) if owner else _("now an NPC")
        )
    if change.hidden:
        news.append(_("hidden") if change.hidden[1] else _("now in view"))
    if change.deleted and not change.deleted[1] and view.cast[change.character].away:
        news.append(_("away"))
    elif change.away:
        news.append(_("away") if change.away[1] else _("back in play"))
    if change.stance:
        news.append(stance(change.stance[1]))
    if change.deleted and change.deleted[1]:
        return text.dotted(*news)
    edits = [_attribute(name, *pair, bool(change.deleted)) for name, pair in change.attributes.items()]
    if not in_full and len(edits) > _MOST_IN_A_LINE:
        edits = [ngettext("{count:,} attribute", "{count:,} attributes", len(edits))]
    how = _("refilled") if change.reason is Reason.REFILL else ""
    if change.reason is Reason.SET and not change.deleted:
        how = pgettext("of a pool", "set")
    details = text.dotted(*news, joined(", ", *edits), how, pool(change))
    return details if details or change.deleted else _("changed")


def _healed(wounds: int, change: Change) -> Text:
    if change.reason is Reason.UNDO:
        return ngettext("{count} wound taken back", "{count} wounds taken back", wounds)
    return ngettext("{count} wound healed", "{count} wounds healed", wounds)


def _fate(change: Change) -> Text:
    if not change.deleted:
        return ""
    if change.deleted[1]:
        return _("deleted")
    return _("restored") if change.reason is Reason.UNDO else _("created")


def _attribute(name: str, old: int | None, new: int | None, on_new_sheet: bool) -> Text:
    if new is None:
        return _("{name} removed", name=text.safe(name))
    if old is None:
        value = f"{text.safe(name)} {signed(new)}"
        return value if on_new_sheet else _("{attribute} added", attribute=value)
    return f"{text.safe(name)} {signed(old)} → {signed(new)}"
