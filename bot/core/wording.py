"""Characters, and changes to them, in words."""

from collections import defaultdict

from bot import text
from bot.core.entry import Entry, EntryView
from bot.core.records import Change, Character, Reason

_MOST_IN_A_LINE = 5


def some(parts: list[str], in_full: bool, separator: str = ", ") -> str:
    """All of them, or the first few and a count of the rest."""
    more = 0 if in_full else max(len(parts) - _MOST_IN_A_LINE, 0)
    return separator.join(parts[: len(parts) - more]) + (f" and {more} more" if more else "")


def changes(view: EntryView, entry: Entry, in_full: bool) -> str:
    """One change in full; or several, naming together those to whom the same happened."""
    if len(entry.changes) == 1:
        return change(view, entry.changes[0], in_full)
    alike = defaultdict[str, list[str]](list)
    for each in entry.changes:
        alike[_fate(each) or _details(view, each, in_full)].append(view.name(each.character))
    return some([text.dotted(some(cast, in_full), what) for what, cast in alike.items()], in_full, "; ")


def change(view: EntryView, change: Change, in_full: bool = True) -> str:
    name = view.name(change.character)
    return text.dotted(
        f"**{name}** {_fate(change)}" if change.deleted else name, _details(view, change, in_full)
    )


def pool(change: Change) -> str:
    """Such as `AP 12 → 8`, and what else became of the pool."""
    before, after = change.before, change.after
    if after is None:
        return "AP pool removed" if before else ""
    if before is None:
        return text.dotted(f"**AP {after.ap}/{after.maximum}**", text.condition(after))
    healed = before.wounds - after.wounds
    return text.dotted(
        f"**AP {before.ap} → {after.ap}**",
        before.maximum != after.maximum and f"maximum {before.maximum} → {after.maximum}",
        healed > 0
        and f"{text.counted(healed, 'wound')} {'taken back' if change.reason is Reason.UNDO else 'healed'}",
        text.condition(after),
        before.ko and not after.ko and "revived",
    )


def named(who: "Character") -> str:
    """A name, marked if its bearer is K.O.'d or spent."""
    mark = text.condition(who.pool)
    return text.safe(who.name) + (f" ({mark})" if mark else "")


def stance(answer: int | str) -> str:
    words = {"ask": "is asked about each Evade", "safest": "always takes the safest Evade", 0: "never Evades"}
    return words.get(answer, f"always Evades {answer}")


def _details(view: EntryView, change: Change, in_full: bool) -> str:
    news = []
    if change.name:
        news.append(f"renamed from {text.safe(change.name[0])} to {text.safe(change.name[1])}")
    if change.owner_id:
        owner = change.owner_id[1]
        news.append(f"now played by {text.safe(view.people[owner])}" if owner else "now an NPC")
    if change.hidden:
        news.append("hidden" if change.hidden[1] else "now in view")
    if change.stance:
        news.append(stance(change.stance[1]))
    if change.deleted and change.deleted[1]:
        return text.dotted(*news)
    edits = [
        _attribute(attribute, *pair, bool(change.deleted)) for attribute, pair in change.attributes.items()
    ]
    if not in_full and len(edits) > _MOST_IN_A_LINE:
        edits = [text.counted(len(edits), "attribute")]
    how = (
        "refilled"
        if change.reason is Reason.REFILL
        else change.reason is Reason.SET and not change.deleted and "set"
    )
    return text.dotted(*news, ", ".join(edits), how, pool(change)) or ("" if change.deleted else "changed")


def _fate(change: Change) -> str:
    if not change.deleted:
        return ""
    return "deleted" if change.deleted[1] else "restored" if change.reason is Reason.UNDO else "created"


def _attribute(name: str, old: int | None, new: int | None, on_new_sheet: bool) -> str:
    if new is None:
        return f"{text.safe(name)} removed"
    if old is None:
        return f"{text.safe(name)} {text.number(new)}" + ("" if on_new_sheet else " added")
    return f"{text.safe(name)} {text.number(old)} → {text.number(new)}"
