"""Finding the entry that a person means, and gathering what its card shows."""

from collections.abc import Mapping
from typing import Any, TypeVar

from bot.model.entry import Entry, EntryRef, EntryView
from bot.model.events.declarations import Declaration
from bot.model.events.rolls import Roll, Rolling
from bot.model.events.undo import UndoRequest
from bot.play import staleness
from bot.play.transaction import Transaction
from bot.play.visibility import Viewer, is_backstage
from bot.store import entries
from mechanics.errors import Refusal
from mechanics.game import Outcome, Sheet

E = TypeVar("E")


class Outdated(Refusal):
    """A button that no longer applies, so its card should be drawn again."""


class Ambiguous(Refusal):
    """A button that could mean several things. `choices` has the fields that tell which, by label."""

    def __init__(self, question: str, choices: Mapping[str, Mapping[str, int]]) -> None:
        super().__init__(question)
        self.choices = choices


def numbered(tx: Transaction, number: int) -> Entry:
    if not 0 < number <= tx.table.last_entry or not Viewer(tx).knows_of(number):
        raise Refusal(f"There is no entry #{number} at this table. /log lists them.")
    return tx.entry(number)


def referred(tx: Transaction, ref: EntryRef) -> Entry:
    entry = entries.get(tx.db, tx.table.id, ref.number)
    if entry is None or entry.at != ref.at:
        raise Refusal(f"Entry #{ref.number} is no longer in this table's log.")
    return entry


def not_undone(entry: Entry) -> Entry:
    if entry.undone_by:
        raise Outdated(f"#{entry.number} has already been undone, by #{entry.undone_by}.")
    return entry


def pressed(tx: Transaction, ref: EntryRef, kind: type[E]) -> tuple[Entry, E]:
    """The entry that a button names, which must still stand."""
    entry = not_undone(referred(tx, ref))
    if not isinstance(entry.event, kind):
        raise Refusal(f"Entry #{ref.number} is no longer in this table's log.")
    return entry, entry.event


def pressed_roll(tx: Transaction, ref: EntryRef) -> tuple[Entry, Rolling]:
    """A roll, or the declaration or call that several came of."""
    return pressed(tx, ref, Rolling)  # type: ignore[type-abstract]


def of_change(tx: Transaction, entry: Entry) -> EntryView:
    """For the answer to the command that made this entry."""
    private = is_backstage(tx, entry)
    return Viewer(tx, public=not private).view([entry], private=private)


def of_card(
    tx: Transaction, entry: Entry | EntryRef, note: str = "", peek: bool = False, with_working: bool = True
) -> EntryView:
    """The card that shows an entry: its oldest ancestor, and everything that came of that."""
    root = tx.root(referred(tx, entry) if isinstance(entry, EntryRef) else tx.entry(entry.number))
    family, event = tx.family(root), root.event
    if isinstance(event, UndoRequest):
        family += (each for number in event.entries for each in known_by(tx, tx.entry(number)))
    viewer = Viewer(tx) if peek else Viewer.of_card(tx, root)
    outcomes = {
        each.number: outcome
        for each in (family if with_working else ())
        if isinstance(each.event, Roll) and viewer.may_read(each) and (outcome := replayed(each.event))
    }
    defences = staleness.defences(tx, event) if isinstance(event, Declaration) and event.waits else ()
    return viewer.view(
        family,
        private=peek or root.audience.readers == "author",
        outcomes=outcomes,
        defences=defences,
        due={each.number for each, _ in staleness.due(tx, family)},
        note=note,
    )


def known_by(tx: Transaction, root: Entry) -> list[Entry]:
    """An entry, and the rolls that came of it and stand or were undone with it.

    A declaration that has been rolled is known by its rolls alone.
    """
    rolled = [
        entry
        for entry in tx.family(root)[1:]
        if isinstance(entry.event, Roll) and entry.undone_by in (None, root.undone_by)
    ]
    return rolled if rolled and not root.event.listed else [root, *rolled]


def replayed(roll: Roll) -> Outcome[Any] | None:
    """The working, from the stored faces. None where today's rules would tell another story."""
    faces = iter(roll.result.faces)

    def stored(sides: int) -> int:
        return next(face for size, face in faces if size == sides)

    if not (asked := roll.asked()):
        return None
    game, options = asked
    try:
        outcome = game.roll(options, Sheet(roll.attributes, named=not roll.by_npc), stored)
        for taken in roll.result.taken:
            outcome = game.follow_up(outcome, taken, stored)
    except (ValueError, StopIteration):
        return None
    return outcome if outcome.numbers == roll.result.numbers else None
