"""Characters made, changed and deleted."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.model import wording
from bot.model.event import Forgotten, Plain
from bot.model.events.pools import Gain, Spend
from bot.model.records import Attributes, Change, Count, Rules
from mechanics import ap, limits
from mechanics.ap import Pool

if TYPE_CHECKING:
    from bot.model.entry import Entry, EntryView
    from bot.play.visibility import Viewer


class SheetEvent(Plain, frozen=True):
    def moved(self, pool: Pool | None, change: Change, rules: Rules) -> Pool | None:
        return change.after and ap.set_to(pool, change.after.ap, change.after.maximum)

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        return wording.changes(view, entry, in_full)


class Create(SheetEvent, frozen=True, tag="create"):
    undo_asks_first = True


class Edit(SheetEvent, frozen=True, tag="edit"):
    ap_step: Annotated[int, Meta(ge=-limits.AP, le=limits.AP)] = 0  # The AP gained or spent with the edit.
    # By character, the values that were typed with a sign, for as long as Add instead is on offer.
    signed: dict[Count, Attributes] = {}

    @property
    def pool_event(self) -> Gain | Spend:
        return Gain(self.ap_step) if self.ap_step > 0 else Spend(-self.ap_step)

    def moved(self, pool: Pool | None, change: Change, rules: Rules) -> Pool | None:
        if self.ap_step:
            return self.pool_event.moved(pool, change, rules)
        return super().moved(pool, change, rules)

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        seen = {change.character for change in entry.changes if change.attributes}
        signed = {number: values for number, values in self.signed.items() if number in seen}
        return replace(self, signed=signed) if entry.changes else None

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return replace(self, signed={}) if person.characters & self.signed.keys() else self


class Delete(SheetEvent, frozen=True, tag="delete"):
    pass


class Import(SheetEvent, frozen=True, tag="import"):
    undo_asks_first = True

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> str:
        created = sum(bool(change.deleted) for change in entry.changes)
        updated = len(entry.changes) - created
        return text.dotted(
            f"{view.who(entry)} imports: {created} created, {updated} updated",
            wording.changes(view, entry, in_full),
        )
