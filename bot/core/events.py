"""The kinds of event that the core itself acts on."""

import dataclasses
from typing import Annotated, Any, Self

from msgspec import Meta

from bot import text
from bot.core import log, wording
from bot.core.entry import Entry, EntryView, Event, Forgotten, InTheWay, Plain
from bot.core.records import Count, Public, TableRules
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from mechanics.messages import Text, _, layout

Numbers = Annotated[list[Count], Meta(min_length=1)]


class Withheld(Plain, frozen=True, tag="withheld"):
    """What a reader gets in place of an event that they may not read. It is never stored."""

    was_listed: bool
    label: str = ""  # what the table is told that it was for

    @property
    def listed(self) -> bool:
        return self.was_listed

    @property
    def has_live_card(self) -> bool:
        return True

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        moved = [
            wording.pool(each)
            if entry.character
            else layout("{0}: {1}", view.name(each.character), wording.pool(each))
            for each in entry.changes
            if each.ap_delta
        ]
        return text.dotted(
            view.who(entry), text.safe(self.label), _("a secret entry"), wording.some(moved, in_full=False)
        )


class TableEvent(Event, frozen=True):
    """Everyone knows of these, whoever they touched."""

    undo_is_for_gms = True

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return self


class RulesChanged(TableEvent, frozen=True, tag="rules"):
    before: Public[TableRules]
    after: Public[TableRules]

    replayed_for_all = True

    @property
    def touches_every_pool(self) -> bool:
        return bool(self.changed.keys() & {"wounds", "ko", "overspend"})

    @property
    def changed(self) -> dict[str, tuple[Any, Any]]:
        old, new = dataclasses.asdict(self.before), dataclasses.asdict(self.after)
        return {rule: (old[rule], new[rule]) for rule in old if old[rule] != new[rule]}

    def applied(self, rules: TableRules, forward: bool) -> TableRules:
        return dataclasses.replace(rules, **{rule: pair[forward] for rule, pair in self.changed.items()})

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        later = [
            other
            for other in log.later(tx, entry, RulesChanged)
            if isinstance(other.event, RulesChanged) and other.event.changed.keys() & self.changed.keys()
        ]
        if later or self.applied(tx.table.rules, not redo) != tx.table.rules:
            raise InTheWay(_("That rule has been changed since."), later)
        tx.save_table(rules=self.applied(tx.table.rules, redo))
        return text.dotted(
            *(
                _("`{rule}` is **{value}** again", rule=rule, value=pair[redo])
                for rule, pair in self.changed.items()
            )
        )

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        return text.dotted(
            _("Rules"), *(f"`{rule}` {old} → {new}" for rule, (old, new) in self.changed.items())
        )


class AboutEntries(Plain, frozen=True):
    entries: Public[Numbers]  # oldest first

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self  # `views.seen` leaves out the entries that the reader may not know of.

    def fault(self, entry: Entry) -> Text:
        return (
            ""
            if all(1 <= number < entry.number for number in self.entries)
            else _("it follows no earlier entry")
        )

    @property
    def numbers(self) -> Text:
        return wording.some([f"#{number}" for number in self.entries], in_full=False)


class Undo(AboutEntries, frozen=True, tag="undo"):
    """It is itself reversed by doing the opposite to its entries: see `bot.core.reversal`."""

    redo: Public[bool] = False
    # Cancel and Allow undo make answers, which a bare /undo takes back instead of passing over.
    is_answer: Public[bool] = False

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        who = view.who(entry)
        opening = (
            _("{who} restores {numbers}", who=who, numbers=self.numbers)
            if self.redo
            else _("{who} undoes {numbers}", who=who, numbers=self.numbers)
        )
        return text.dotted(opening, wording.changes(view, entry, in_full))
