"""Whose move it is: who has finished, and the optional order of play."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from bot.model.entry import EntryView
from bot.model.events.declarations import Declaration
from bot.model.events.turns import Done, Order
from bot.model.events.turns import Place as Rank
from bot.model.records import Character
from bot.play import groups, rights, throwing, views
from bot.play.transaction import Transaction
from bot.store import entries
from mechanics import attributes, games, names, ordinary
from mechanics.errors import Refusal
from mechanics.game import Sheet
from mechanics.games import Line

_FOR_GMS = "Only a GM can set the order of play."
_LOOK_BACK = 2000  # entries, for who has acted in this turn
_MOST_DICE = 20  # for each character's place


@dataclass(frozen=True, slots=True)
class Turn:
    """The turn as everyone may see it, so without hidden NPCs."""

    number: int
    cast: list[Character]  # in the order of play, if there is one
    done: set[int]
    ordered: bool
    began_after: int  # the entry that began it

    @property
    def to_act(self) -> list[Character]:
        return [who for who in self.cast if who.able and who.number not in self.done]

    @property
    def up(self) -> Character | None:
        return next(iter(self.to_act), None) if self.ordered else None


def current(tx: Transaction) -> Turn:
    order = next(entries.of_kind(tx.db, tx.table.id, "order", newest_first=True), None)
    places = {number: place for place, number in enumerate(order.event.named if order else ())}
    refresh = next(entries.of_kind(tx.db, tx.table.id, "refresh", tx.table.era, newest_first=True), None)
    began_after = refresh.number if refresh else tx.table.era
    done = {
        n for entry in entries.of_kind(tx.db, tx.table.id, "done", began_after) for n in entry.event.named
    }
    cast = [who for who in tx.roster() if not who.hidden and (_takes_turns(who) or who.number in places)]
    cast.sort(key=lambda who: places.get(who.number, len(places)))  # whoever joins goes last
    return Turn(tx.table.turn, cast, done, bool(places), began_after)


def moved_on(tx: Transaction) -> Turn | None:
    """The turn, if it has just become somebody else's move: the next in order, or at last a GM's."""
    if not (tx.said_done or tx.exhausted or tx.reordered):
        return None
    turn = current(tx)
    finished, waiting = tx.said_done | (tx.exhausted - turn.done), {who.number for who in turn.to_act}
    first = next((who.number for who in turn.cast if who.number in finished | waiting), None)
    if not (tx.reordered or first in finished):
        return None
    if turn.up and turn.up.owner_id:
        return None if turn.up.owner_id == tx.caller.user_id else turn
    takes_turns = turn.ordered or turn.done or tx.table.has_board
    return turn if (turn.up or (takes_turns and not waiting)) and not tx.is_gm else None


def finish_in(tx: Transaction, era: int, number: int, up: int) -> EntryView:
    """For the Done button of a board that was drawn in that turn, with that character up."""
    require_current(tx, era, number)
    return finish(tx, up=up)


def finish(tx: Transaction, which: rights.Which | None = None, up: int = 0) -> EntryView:
    """Mark characters as done. With none named, the caller's; `up` is whom their board showed as up."""
    turn = current(tx)
    return finish_for(tx, turn, _callers(tx, turn, up) if which is None else groups.controlled(tx, which))


def finish_for(tx: Transaction, turn: Turn, cast: list[Character]) -> EntryView:
    left = [who.number for who in cast if who.number not in turn.done and who.able]
    if not left:
        raise Refusal(f"The turn is already over for {names.listed([who.name for who in cast])!s}.")
    tx.said_done.update(left)
    tx.board_outdated = True
    return views.of_change(tx, tx.record(Done(left), character=left[0] if len(left) == 1 else None))


def finishing_with(tx: Transaction, turn: Turn, up: Character) -> list[Character]:
    """Whom Done finishes under an order of play: whoever is up, and those of their group who have acted."""
    stem = groups.stem(up) if up.npc else None
    mates = [who for who in turn.to_act if stem and who.npc and who != up and groups.stem(who) == stem]
    if not mates:
        return [up]
    since = max(turn.began_after, tx.table.last_entry - _LOOK_BACK)
    acted = entries.rollers(tx.db, tx.table.id, since)
    for entry in entries.waiting(tx.db, tx.table.id, "evade", since):
        assert isinstance(entry.event, Declaration)
        acted.update(actor.character or 0 for actor in entry.event.actors if not actor.skipped)
    acted.update(w.number for w in mates if w.pool and w.pool.ap < w.pool.maximum - w.pool.wounds)
    return [up, *(who for who in mates if who.number in acted)]


def require_current(tx: Transaction, era: int, number: int) -> None:
    """For a button that was drawn in that turn."""
    if (era, number) != (tx.table.era, tx.table.turn):
        raise views.Outdated(f"That turn is over: it is now turn {tx.table.turn}.")


def set_order(tx: Transaction, by: str) -> EntryView:
    rights.require_gm_if_named(tx, _FOR_GMS)
    cast = [who for who in rights.known(tx) if _takes_turns(who)] or rights.known(tx)
    if not cast:
        raise Refusal("There are no characters here to put in order. Make one with /char create.")
    if _is_a_list(tx, by, cast):
        order = Order([Rank(who.number) for who in groups.find(tx, by)])
    else:
        line = games.read(by)
        if line.game.spends_ap:
            raise Refusal("An order of play costs no AP. Use an attribute, or dice like d20+Wits.")
        known = {name: 0 for who in cast for name in who.attributes}
        effort = throwing.Effort(throwing.Plan(line.game, line.options))
        ranks = [_rank(tx, who, line, known, effort) for who in cast]
        order = Order(sorted(ranks, key=lambda rank: -(rank.score or 0)), names.tidy(by))
    return _record(tx, order)


def free(tx: Transaction) -> EntryView:
    rights.require_gm_if_named(tx, _FOR_GMS)
    if not current(tx).ordered:
        raise Refusal("There is no order of play here. /turn order sets one.")
    return _record(tx, Order())


def _record(tx: Transaction, order: Order) -> EntryView:
    tx.board_outdated = tx.reordered = True
    return views.of_change(tx, tx.record(order))


def _takes_turns(who: Character) -> bool:
    return who.pool is not None or not who.npc


def _callers(tx: Transaction, turn: Turn, up: int) -> list[Character]:
    first = next((who for who in turn.cast if who.number == up), turn.up)
    if first and tx.may_act_for(first) and (first in turn.to_act or tx.is_gm):
        return finishing_with(tx, turn, first)
    own = [who for who in turn.to_act if who.owner_id == tx.caller.user_id]
    if own:
        return [active] if (active := rights.active(tx)) in own and active else own[:1]
    if tx.is_gm and (npcs := [who for who in turn.to_act if who.npc]):
        return npcs
    if tx.is_gm and not rights.active(tx):
        raise Refusal("No NPC is left to act. /turn done character: finishes a player's turn for them.")
    return groups.controlled(tx, None)


def _is_a_list(tx: Transaction, by: str, cast: list[Character]) -> bool:
    if ordinary.is_bare(by) or games.is_short_form(by):
        return False
    if any(names.matches(by, who.attributes) for who in cast):
        return False
    return bool(re.search(r"[,、]|\*\s*$|^all\s", by, re.I) and "{" not in by) or bool(
        names.matches(by, (who.name for who in rights.known(tx)))
    )


def _rank(
    tx: Transaction, who: Character, line: Line, known: Mapping[str, int], effort: throwing.Effort
) -> Rank:
    """An attribute that others have and this character lacks counts as 0."""
    dice, values = throwing.Dice(tx.roll_die), who.attributes
    try:
        line.game.check(line.options, Sheet(values))
    except attributes.Unknown:
        own = set(map(names.fold, values))
        values = {name: 0 for name in known if names.fold(name) not in own} | values
    result = dice.result(outcome := line.game.roll(line.options, Sheet(values), dice))
    if len(result.faces) > _MOST_DICE or "Total" not in result.numbers:
        raise Refusal(f"An order of play takes one total of {_MOST_DICE} dice at most, like d20+Wits.")
    effort.count(result)
    return Rank(who.number, result.numbers["Total"], result.faces, bool(outcome.attributes))
