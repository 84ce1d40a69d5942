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
from mechanics.messages import Text, _

Numbers = Annotated[list[Count], Meta(min_length=1)]


class Withheld(Plain, frozen=True, tag="withheld"):
    """The stand-in for an event that a reader may not read. It is never stored."""

    was_listed: bool
    label: str = ""  # The table is told that the entry was for this.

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
            else text.captioned(view.name(each.character), wording.pool(each))
            for each in entry.changes
            if each.ap_delta
        ]
        return text.dotted(
            view.who(entry), text.safe(self.label), _("a secret entry"), wording.some(moved, in_full=False)
        )


class TableEvent(Event, frozen=True):
    """An event that everyone may know of, even if it changed hidden characters."""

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
        rules = (field.name for field in dataclasses.fields(TableRules))
        pairs = {rule: (getattr(self.before, rule), getattr(self.after, rule)) for rule in rules}
        return {rule: (old, new) for rule, (old, new) in pairs.items() if old != new}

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
        settings = {rule: pair[redo] for rule, pair in self.changed.items()}
        return text.dotted(
            *(
                _("`{rule}` is **{setting}** again", rule=rule, setting=str(settings[rule]))
                for rule in settings
            )
        )

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        changes = (f"`{rule}` {old} → {new}" for rule, (old, new) in self.changed.items())
        return text.dotted(_("Rules"), *changes)


class AboutEntries(Plain, frozen=True):
    entries: Public[Numbers]  # oldest first

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self  # `views.seen` leaves out the entries that the reader may not know of.

    def fault(self, entry: Entry) -> Text:
        refers_back = all(1 <= number < entry.number for number in self.entries)
        return "" if refers_back else _("Entry #{number} follows no earlier entry.", number=entry.number)

    @property
    def numbers(self) -> Text:
        return wording.some([f"#{number}" for number in self.entries], in_full=False)


class Undo(AboutEntries, frozen=True, tag="undo"):
    """An undo or a redo. `bot.core.reversal` reverses one by doing the opposite to its entries."""

    redo: Public[bool] = False
    # An undo by Cancel or Allow undo is an answer. A bare /undo takes it back instead of passing over it.
    is_answer: Public[bool] = False

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        if self.redo:
            opening = _("{who} restores {numbers}", who=view.who(entry), numbers=self.numbers)
        else:
            opening = _("{who} undoes {numbers}", who=view.who(entry), numbers=self.numbers)
        return text.dotted(opening, wording.changes(view, entry, in_full))
