"""Beginning a turn, finishing one, and whose move it is."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.core import features, groups, log, rights, views, waiting, wording
from bot.core.entry import Entry, EntryView, Forgotten, InTheWay, Plain
from bot.core.events import TableEvent
from bot.core.records import Change, Character, Count, Label, Public, Reason, Record, Table, TableRules
from bot.core.transaction import Transaction, Update
from bot.core.visibility import Viewer
from bot.core.waiting import Waiting
from bot.features.attacks import rules as attacks
from bot.features.attacks.rules import Declaration
from bot.features.conditions import holding
from bot.features.conditions import rules as conditions
from bot.features.conditions.events import ConditionAdded
from bot.features.dice.events import Number, StoredFaces
from mechanics import limits, names
from mechanics.ap import Pool
from mechanics.errors import Refusal
from mechanics.messages import Text, _, ngettext

_LOOK_BACK = 2000  # Done searches this many entries for who has acted in the turn.


class Refresh(TableEvent, frozen=True, tag="refresh"):
    turn: Public[Count]  # This is the number of the turn that began.

    undo_asks_first = True
    starts_turn = True
    replayed_for_all = True
    refills = True

    @property
    def refills_everyone(self) -> bool:
        return True

    def moved(self, pool: Pool | None, change: Change, rules: TableRules) -> Pool | None:
        return pool and pool.refreshed(rules)

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        old, new = (self.turn - 1, self.turn) if redo else (self.turn, self.turn - 1)
        if tx.table.turn != old or entry.number < tx.table.era:
            starts = (kind for kind in features.events() if kind.starts_turn)
            raise InTheWay(_("Its turn is over."), log.later(tx, entry, *starts))
        tx.save_table(turn=max(new, 1))
        now = tx.table.turn
        return _("On to turn {turn}", turn=now) if redo else _("Back to turn {turn}", turn=now)

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        return _("**Turn {turn}** begins", turn=self.turn)


class Done(Plain, frozen=True, tag="done"):
    characters: Public[Annotated[list[Count], Meta(min_length=1, max_length=limits.CHARACTERS)]]

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(self.characters)

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        seen = [number for number in self.characters if not viewer.hides(number, entry.number)]
        return replace(self, characters=seen) if seen else None

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        cast = text.several(view.cast[number].name for number in self.characters)
        return ngettext("{names} is done", "{names} are done", len(self.characters), names=cast)


class Rank(Record, frozen=True):
    character: Public[Count]
    score: Public[Number | None] = None
    faces: Public[StoredFaces] = []
    from_sheet: Public[bool] = False  # The score includes one of the character's attributes.
    attribute: Number = 0  # This is the sum of those attributes, which breaks a tie.


class Order(Plain, frozen=True, tag="order"):
    """An order of play. One with no places ends the order."""

    places: Public[Annotated[list[Rank], Meta(max_length=limits.CHARACTERS)]] = []
    by: Public[Label] = ""  # This is the attribute or dice that decided it.
    together: Public[bool] = False  # Each group has one score.
    placed: Public[list[Count]] = []  # It only adds these characters to the order before it, or moves them.

    undo_is_for_gms = True

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(place.character for place in self.places)

    def sorted(self, cast: Iterable[Character]) -> list[Character]:
        """Return characters as the board lists them. Whoever has no place goes last."""
        places = {number: place for place, number in enumerate(self.named)}
        return sorted(cast, key=lambda who: (places.get(who.number, len(places)), who.number))

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        seen = [place for place in self.places if not viewer.hides(place.character, entry.number)]
        telling = {
            p.character for p in seen if p.from_sheet and not viewer.sees_sheet(viewer.character(p.character))
        }
        places = [Rank(p.character) if p.character in telling else p for p in seen]
        placed = [number for number in self.placed if not viewer.hides(number, entry.number)]
        return replace(self, places=places, placed=placed) if placed or not self.placed else None

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return replace(self, by="") if person.owns(entry) else self

    def fault(self, entry: Entry) -> Text:
        return (
            "" if {*self.placed} <= {*self.named} else _("Entry #{number} names nobody.", number=entry.number)
        )

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        if not self.places:
            return _("No order of play: anyone may act")
        if self.placed:
            return _(
                "Placed in the order: {names}", names=text.several([view.cast[n].name for n in self.placed])
            )
        cast = wording.some([view.name(number) for number in self.named], in_full)
        return _("Order of play: {names}", names=cast)


@dataclass(frozen=True, slots=True)
class Turn:
    """The turn as everyone may see it, so without hidden NPCs."""

    number: int
    cast: list[Character]  # They are in the order of play, if there is one.
    done: set[int]
    ordered: bool
    began_after: int  # This is the number of the entry that began it.

    @property
    def to_act(self) -> list[Character]:
        return [who for who in self.cast if who.able and who.number not in self.done]

    @property
    def up(self) -> Character | None:
        return next(iter(self.to_act), None) if self.ordered else None

    @property
    def finished(self) -> bool:
        return bool(self.cast) and not self.to_act

    @property
    def matters(self) -> bool:
        """Whether the table plays in turns. Without pools or an order, it has no use for them."""
        return self.ordered or any(who.pool for who in self.cast)


@dataclass(frozen=True, slots=True)
class Move:
    """The news that it is somebody else's move, or that everyone has finished."""

    table: Table
    turn: Turn
    is_callers: bool  # The next move is the caller's own, so nobody need be pinged.


@dataclass(frozen=True, slots=True)
class NewTurn:
    entry: Entry
    table: Table
    turn: Turn
    waiting: list[Waiting]
    run_out: list[Text]  # These lines say which conditions have ended.


def current(tx: Transaction) -> Turn:
    order = order_now(tx)
    refresh = next(log.of_kind(tx, Refresh, tx.table.era, newest_first=True), None)
    began_after = refresh.number if refresh else tx.table.era
    placed = set(order.named)
    cast = [who for who in tx.roster() if not who.hidden and (takes_turns(who) or who.number in placed)]
    done = {n for entry in log.of_kind(tx, Done, began_after) for n in entry.event.named}
    done |= {each.character for each in holding.held(tx, [who.number for who in cast]) if each.skip}
    return Turn(tx.table.turn, order.sorted(cast), done, bool(placed), began_after)


def in_public(tx: Transaction) -> Turn:
    """Return the turn with only what everyone may know of its characters."""
    return as_seen(current(tx), Viewer(tx, public=True))


def as_seen(turn: Turn, viewer: Viewer) -> Turn:
    return dataclasses.replace(turn, cast=[viewer.character(who.number) for who in turn.cast])


def order_now(tx: Transaction) -> Order:
    return next((entry.event for entry in log.of_kind(tx, Order, newest_first=True)), Order())


def takes_turns(who: Character) -> bool:
    return who.pool is not None or not who.npc


def next_turn(tx: Transaction, of: tuple[int, int] | None = None) -> NewTurn:
    """Begin the next turn, and refresh every pool. `of` is the era and turn that a button was drawn in."""
    rights.require_gm_if_named(tx, _("Only a GM can begin the next turn."))
    if of:
        _require_current(tx, *of)
    tx.save_table(turn=tx.table.turn + 1)
    entry = log.record(tx, Refresh(tx.table.turn), *refills(tx))
    run_out = conditions.count_turn(tx, entry)
    return NewTurn(entry, tx.table, in_public(tx), waiting.in_public(tx), run_out)


def refills(tx: Transaction) -> list[Update]:
    return [
        Update(who, replace(who, pool=who.pool.refreshed(tx.table.rules)), Reason.REFILL)
        for who in tx.roster()
        if who.pool and who.pool != who.pool.refreshed(tx.table.rules)
    ]


def finish(tx: Transaction, which: rights.Which | None = None, up: int = 0) -> EntryView:
    """Mark characters as done, by default the caller's. `up` is whom their board showed as up."""
    turn = current(tx)
    return finish_for(
        tx, turn, _default_cast(tx, turn, up) if which is None else groups.controlled(tx, which)
    )


def finish_from_board(tx: Transaction, era: int, number: int, up: int) -> EntryView:
    """Answer the Done button of a board that was drawn in that turn, with that character up."""
    _require_current(tx, era, number)
    return finish(tx, up=up)


def finish_for(tx: Transaction, turn: Turn, cast: list[Character]) -> EntryView:
    left = [who.number for who in cast if who.number not in turn.done and who.able]
    if not cast[1:] and cast[0].ko:
        raise Refusal(_("{name} is K.O.'d, and has no turn to finish.", name=cast[0].name))
    if not left:
        raise Refusal(
            _("The turn is already over for {names}.", names=names.listed([who.name for who in cast]))
        )
    tx.board_outdated = True
    return views.of_change(tx, log.record(tx, Done(left), character=left[0] if len(left) == 1 else None))


def finishing_with(tx: Transaction, turn: Turn, up: Character) -> list[Character]:
    """Return whom Done finishes in an order of play: whoever is up, and their group's NPCs that acted."""
    stem = groups.stem(up) if up.npc else None
    mates = [who for who in turn.to_act if stem and who.npc and who != up and groups.stem(who) == stem]
    if not mates:
        return [up]
    since = max(turn.began_after, tx.table.last_entry - _LOOK_BACK)
    query = """SELECT character FROM entries WHERE table_id = ? AND number > ?
        AND kind = 'roll' AND character IS NOT NULL AND undone_by IS NULL"""
    acted = {character for (character,) in tx.db.execute(query, (tx.table.id, since))}
    for entry in log.waiting(tx, attacks.EVADE, since):
        assert isinstance(entry.event, Declaration)
        acted.update(actor.character or 0 for actor in entry.event.actors if not actor.skipped)
    acted.update(w.number for w in mates if w.pool and w.pool.ap < w.pool.maximum - w.pool.wounds)
    return [up, *(who for who in mates if who.number in acted)]


def news(tx: Transaction) -> list[Move]:
    turn = moved_on(tx)
    return [Move(tx.table, turn, turn.up is None and tx.is_gm)] if turn else []


def moved_on(tx: Transaction) -> Turn | None:
    """Return the turn if it has just become somebody else's move: the next in order, or a GM's."""
    new = [entry for number, entry in tx.written.items() if number > tx.began_after]
    said_done = {number for entry in new if isinstance(entry.event, Done) for number in entry.event.named}
    added = (entry.event for entry in new if isinstance(entry.event, ConditionAdded))
    said_done |= {each.character for event in added for each in event.conditions if each.skip}
    exhausted = {change.character for entry in new for change in entry.changes if _exhausts(change)}
    orders = [entry.event for entry in new if isinstance(entry.event, Order) and not entry.parent]
    if not (said_done or exhausted or orders):
        return None
    turn = current(tx)
    finished, to_act = said_done | (exhausted - turn.done), {who.number for who in turn.to_act}
    is_kept = turn.ordered or turn.done or tx.table.has_board
    if to_act and not turn.ordered:  # It is a GM's move once the last player has finished.
        players = {who.number for who in turn.cast if not who.npc}
        return turn if is_kept and players & finished and not players & to_act and not tx.is_gm else None
    first = next((who.number for who in turn.cast if who.number in finished | to_act), None)
    reordered = any(not order.placed or first in order.placed for order in orders)
    if not (reordered or first in finished):
        return None
    if turn.up:
        is_callers = tx.is_gm if turn.up.npc else turn.up.owner_id == tx.caller.user_id
        return None if is_callers else turn
    return turn if is_kept and turn.finished else None


def _require_current(tx: Transaction, era: int, number: int) -> None:
    """Refuse a button that was drawn in another turn."""
    if (era, number) != (tx.table.era, tx.table.turn):
        raise views.Outdated(_("That turn is over: it is now turn {turn}.", turn=tx.table.turn))


def _exhausts(change: Change) -> bool:
    """Return whether the change leaves a character who could act spent or K.O.'d."""
    could_act = not (change.deleted and change.deleted[0]) and (change.before is None or change.before.ap > 0)
    return could_act and change.after is not None and change.after.ap == 0


def _default_cast(tx: Transaction, turn: Turn, up: int) -> list[Character]:
    """Return the characters that Done finishes when the caller names none."""
    first = next((who for who in turn.cast if who.number == up), turn.up)
    if first and tx.may_act_for(first) and (first in turn.to_act or tx.is_gm):
        return finishing_with(tx, turn, first)
    own = [who for who in turn.to_act if who.owner_id == tx.caller.user_id]
    if own:
        return [active] if (active := rights.active(tx)) in own and active else own[:1]
    if tx.is_gm and (npcs := [who for who in turn.to_act if who.npc]):
        return npcs
    if tx.is_gm and not rights.active(tx):
        raise Refusal(_("No NPC is left to act. /turn done character: finishes a player's turn for them."))
    return groups.controlled(tx, None)
