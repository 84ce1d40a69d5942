"""Ending a fight."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.core import editing, features, groups, log, rights, views, waiting
from bot.core.entry import Entry, EntryView, InTheWay
from bot.core.events import TableEvent
from bot.core.records import Change, Character, Count, Public, Record, Table, TableRules
from bot.core.transaction import Transaction, Update
from bot.core.visibility import Viewer
from bot.core.waiting import Waiting
from bot.features.attacks import rules as attacks
from bot.features.characters.rules import Delete, Edit
from bot.features.conditions import rules as conditions
from bot.features.dice.damage import DAMAGE_DUE, Damage
from bot.features.turns import rules as turns
from bot.features.turns.rules import Order
from mechanics.ap import Pool
from mechanics.errors import Refusal
from mechanics.messages import Text, _, ngettext

Foes = Literal["ask", "stay", "away"]

_MOST_BLOWS = 2000  # So many of a fight's latest blows are added up, while other tables wait.
_MOST_REDRAWN = 50  # So many waiting cards of each kind are edited. The rest are at their next press.


class Showing(Record, frozen=True):
    """How one character fared, as far as the table saw."""

    character: Public[Count]
    dealt: Public[Count] = 0
    taken: Public[Count] = 0
    fell: Public[bool] = False
    set_aside: Public[bool] = False


class FightEnd(TableEvent, frozen=True, tag="fight_end"):
    """The refill that ends a fight. The rest of the tidying is in its children, so one undo takes it all."""

    turns: Public[Annotated[int, Meta(ge=1, le=2**31)]]
    era: Public[Count]  # The fight began after this entry.
    cast: Public[list[Showing]] = []

    undo_asks_first = True
    starts_turn = True
    replayed_for_all = True

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(each.character for each in self.cast)

    @property
    def refills_everyone(self) -> bool:
        return True

    @property
    def has_live_card(self) -> bool:
        return True

    def moved(self, pool: Pool | None, change: Change, rules: TableRules) -> Pool | None:
        return pool and pool.refreshed(rules)

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        during, after = (self.era, self.turns), (entry.number, 1)
        if (tx.table.era, tx.table.turn) != (during if redo else after):
            starts = (kind for kind in features.events() if kind.starts_turn)
            raise InTheWay(
                _("Another turn, fight or session has begun since."), log.later(tx, entry, *starts)
            )
        era, turn = after if redo else during
        _redraw_what_waits(tx, self.era)
        tx.save_table(era=era, turn=turn)
        return None if redo else _("The fight is on again, in turn {turn}.", turn=turn)

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        return text.dotted(
            _("**The fight is over**"), ngettext("{count:,} turn", "{count:,} turns", self.turns)
        )

    def fault(self, entry: Entry) -> Text:
        return (
            ""
            if self.era < entry.number
            else _("Entry #{number} follows no earlier entry.", number=entry.number)
        )


class NeedsDeciding(Refusal):
    """A fight cannot end until the GM has seen what still waits, and said what becomes of standing foes."""

    def __init__(self, tx: Transaction, lost: list[Waiting], standing: list[Character]) -> None:
        super().__init__(_("The fight has not ended yet."))
        self.table, self.lost, self.standing = tx.table, lost, standing


@dataclass(frozen=True, slots=True)
class Rout:
    """The news that the last of one side has fallen."""

    table: Table
    of_foes: bool


def news(tx: Transaction) -> list[Rout]:
    changes = (change for new in tx.written.values() if new.number > tx.began_after for change in new.changes)
    fell = {c.character for c in changes if c.after and c.after.ko and c.before and not c.before.ko}
    if not (fell and tx.table.has_board):
        return []
    return [
        Rout(tx.table, name == groups.FOES)
        for name, side in groups.sides([who for who in tx.roster() if who.pool]).items()
        if any(who.number in fell for who in side) and all(who.ko for who in side)
    ]


def end(tx: Transaction, foes: Foes = "ask", era: int | None = None, seen_until: int = 0) -> EntryView:
    """End the fight. A button gives the `era` that it was drawn in, and the last entry that its card knew."""
    rights.require_gm_if_named(tx, _("Only a GM can end a fight."))
    table = tx.table
    if era not in (None, table.era):
        raise views.Outdated(_("That fight is already over."))
    if _has_just_ended(tx):
        raise Refusal(_("The fight ended with #{number}, and nothing has happened since.", number=table.era))
    standing = [who for who in groups.sides(tx.roster())[groups.FOES] if who.pool and not who.ko]
    lost = [each for each, _view in waiting.for_caller(tx) if each.kind in (attacks.EVADE, DAMAGE_DUE)]
    is_news = any(entry.number > seen_until for each in lost for entry in each.view.entries)
    if is_news or (standing and foes == "ask"):
        raise NeedsDeciding(tx, lost, standing)
    leaving = standing if foes == "away" else []
    entry = log.record(tx, FightEnd(table.turn, table.era, _showings(tx, leaving)), *turns.refills(tx))
    _redraw_what_waits(tx, table.era)
    conditions.end_passing(tx, entry)
    if turns.order_now(tx).places:
        log.record(tx, Order(), parent=entry.number)
    if fallen := [Update(who, replace(who, deleted=True)) for who in tx.roster() if who.npc and who.ko]:
        log.record(tx, Delete(), *fallen, parent=entry.number)
    if going := [Update(who := tx.character(each.number), replace(who, away=True)) for each in leaving]:
        editing.require_room(tx, going)
        log.record(tx, Edit(), *going, parent=entry.number)
    tx.save_table(turn=1, era=entry.number)
    return views.of_card(tx, entry)


def _has_just_ended(tx: Transaction) -> bool:
    last = next(log.of_kind(tx, FightEnd, tx.table.era - 1), None)
    return last is not None and all(entry.continues for entry in log.between(tx, last.number + 1))


def _showings(tx: Transaction, leaving: Sequence[Character]) -> list[Showing]:
    public, dealt, taken, fell = Viewer(tx, public=True), Counter[int](), Counter[int](), set()
    for blow in islice(log.of_kind(tx, Damage, tx.table.era, newest_first=True), _MOST_BLOWS):
        for change in blow.changes:
            taken[change.character] += blow.event.amount
            fell |= {change.character} if change.after and change.after.ko else set()
        if (
            blow.parent
            and public.admits(blow.audience, None)
            and (roller := log.get(tx, blow.parent).character)
        ):
            dealt[roller] += blow.event.amount
    aside = {who.number for who in leaving}
    return [
        Showing(number, dealt[number], taken[number], number in fell, number in aside)
        for number in sorted({*dealt, *taken, *aside})
        if not tx.character(number).unseen
    ]


def _redraw_what_waits(tx: Transaction, era: int) -> None:
    """Have the cards that wait drawn again. They expire by the table's era, so nothing else is stored."""
    for wait in features.waits():
        for entry in list(islice(log.waiting(tx, wait, era), _MOST_REDRAWN)):
            tx.written.setdefault(entry.number, entry)
