"""Setting an order of play, and placing a latecomer in it."""

import dataclasses
import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from bot.core import groups, log, rights, views
from bot.core.entry import Entry, EntryRef, EntryView, Offer
from bot.core.records import Character
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from bot.features.conditions import rules as conditions
from bot.features.dice import throwing
from bot.features.turns import rules as turns
from bot.features.turns.rules import Order, Rank
from mechanics import attributes, games, limits, names, ordinary
from mechanics.errors import Refusal
from mechanics.game import Sheet
from mechanics.games import Line
from mechanics.messages import _

PLACE = "place"  # This is the verb of the button that `offers` offers.

_FOR_GMS = _("Only a GM can set the order of play.")
_MOST_DICE = 20  # One character's roll for a place may have this many dice.


def set_order(tx: Transaction, by: str, together: bool = False) -> EntryView:
    rights.require_gm_if_named(tx, _FOR_GMS)
    cast = [who for who in rights.known(tx) if turns.takes_turns(who)] or rights.known(tx)
    if not cast:
        raise Refusal(_("There are no characters here to put in order. Make one with /char create."))
    if not _is_a_list(tx, by, cast):
        ranks, used_up = _rolled(tx, cast, by, together)
        return _record(tx, Order(_sorted(tx, ranks), names.tidy(by), together), used_up)
    if together:
        raise Refusal(_("together gives each group one roll, and a list has no rolls. Leave it out."))
    return _record(tx, Order([Rank(who.number) for who in groups.find(tx, by)]))


def free(tx: Transaction) -> EntryView:
    rights.require_gm_if_named(tx, _FOR_GMS)
    if not turns.order_now(tx).places:
        raise Refusal(_("There is no order of play here. /turn order sets one."))
    return _record(tx, Order())


def place(tx: Transaction, character: rights.Which, score: int | None = None) -> EntryView:
    rights.require_gm_if_named(tx, _FOR_GMS)
    return _place(tx, groups.find(tx, character), score)


def offers(viewer: Viewer, entry: Entry) -> list[Offer]:
    joined = [who for who in _unplaced(viewer.tx, entry) if viewer.sees(who)]
    return [Offer(_("Place in the order"), PLACE)] if joined else []


def place_newcomers(tx: Transaction, ref: EntryRef) -> EntryView:
    """Place those who joined with an entry. A player may do so for their own, as the dice decide it."""
    if not (cast := _unplaced(tx, views.not_undone(views.referred(tx, ref)))):
        raise views.Outdated(_("Nobody on this card is waiting for a place in the order."))
    if not all(map(tx.may_act_for, cast)):
        rights.require_gm_if_named(tx, _FOR_GMS)
    return _place(tx, cast, None)


def _place(tx: Transaction, cast: list[Character], score: int | None) -> EntryView:
    order, placed = turns.order_now(tx), [who.number for who in cast]
    here = {who.number for who in tx.roster()} - {*placed}
    others = [rank for rank in order.places if rank.character in here]
    used_up: list[int] = []
    if order.places and order.places[0].score is None:
        if score is not None:
            raise Refusal(_("This order is a list, with no scores. Leave out score, or type the list again."))
        places = _listed(tx, others, cast)
    elif score is not None:
        limits.within("score", score, -limits.ATTRIBUTE, limits.ATTRIBUTE)
        places = _sorted(tx, [*others, *(Rank(number, score) for number in placed)])
    elif order.by:
        ranks, used_up = _rolled(tx, cast, order.by, order.together, others)
        places = _sorted(tx, [*others, *ranks])
    else:
        raise Refusal(_("There is no roll to place them by. Give a score, or set one with /turn order."))
    return _record(tx, replace(order, places=places, placed=placed), used_up)


def _unplaced(tx: Transaction, entry: Entry) -> list[Character]:
    """Return those whom an entry has brought into play, if there is an order and they have no place in it."""
    joined = [
        tx.character(change.character)
        for change in entry.changes
        if (True, False) in (change.deleted, change.away, change.hidden)
        or (change.after and not change.before)
    ]
    order = turns.order_now(tx) if joined else Order()
    if not order.places or not (order.by or order.places[0].score is None):
        return []
    placed = set(order.named)
    return [w for w in joined if turns.takes_turns(w) and not (w.deleted or w.away or w.number in placed)]


def _record(tx: Transaction, order: Order, used_up: Sequence[int] = ()) -> EntryView:
    tx.board_outdated = True
    entry = log.record(tx, order)
    conditions.use_up(tx, used_up, entry)
    return views.of_change(tx, entry)


def _is_a_list(tx: Transaction, by: str, cast: list[Character]) -> bool:
    """Return whether `by` names characters, and not an attribute or dice."""
    if ordinary.is_bare(by) or games.is_short_form(by):
        return False
    if any(names.matches(by, who.attributes) for who in cast):
        return False
    if (re.search("[,、]", by) or groups.group_word(tx, by)) and "{" not in by:
        return True
    is_a_side = names.fold(by) in tx.meanings(groups.SIDES)
    return is_a_side or bool(names.matches(by, (w.name for w in rights.known(tx))))


def _listed(tx: Transaction, others: list[Rank], cast: list[Character]) -> list[Rank]:
    """Return a list with each newcomer after the last of their group, or else at its end."""
    places = [tx.character(rank.character) for rank in others]
    for who in cast:
        mates = [at for at, other in enumerate(places, 1) if groups.key(other) == groups.key(who)]
        places.insert(max(mates, default=len(places)), who)
    return [Rank(who.number) for who in places]


def _sorted(tx: Transaction, ranks: list[Rank]) -> list[Rank]:
    """Sort by score. A tie goes to the higher attribute, then a player, then the older; groups stay whole."""

    def claim(rank: Rank) -> tuple[int, bool, int]:
        return -rank.attribute, tx.character(rank.character).npc, rank.character

    tied: dict[object, list[Rank]] = {}
    for rank in sorted(ranks, key=lambda rank: (-(rank.score or 0), claim(rank))):
        tied.setdefault((rank.score, groups.key(tx.character(rank.character))), []).append(rank)
    return [rank for members in tied.values() for rank in members]


def _rolled(
    tx: Transaction, cast: list[Character], by: str, together: bool, placed: Sequence[Rank] | None = None
) -> tuple[list[Rank], list[int]]:
    """Roll for places, and return them with the numbers of the conditions that this has used up.

    `placed` holds the others' places, if the cast joins an order that stands.
    """
    line = games.read(by)
    if line.game.spends_ap:
        raise Refusal(_("An order of play costs no AP. Use an attribute, or dice like d20+Wits."))
    known = {name: 0 for who in rights.known(tx) for name in who.attributes}
    effort = throwing.Effort(throwing.Plan(line.game, line.options))
    by_group = {groups.key(tx.character(rank.character)): rank for rank in reversed(placed or ())}
    ranks, used_up = [], []
    for who in cast:
        if together and (shared := by_group.get(groups.key(who))):
            ranks.append(replace(shared, character=who.number))
            continue
        sheet, dice = throwing.sheet_now(tx, who), throwing.RecordedDice(tx.roll_die)
        sheet = _with_zeros(line, sheet, known if placed is None else None)
        result = dice.result(outcome := line.game.roll(line.options, sheet, dice))
        if len(result.faces) > _MOST_DICE or "Total" not in result.numbers:
            raise Refusal(
                _(
                    "An order of play takes one total of {limit} dice at most, like d20+Wits.",
                    limit=_MOST_DICE,
                )
            )
        effort.count(result)
        read = sheet.as_read(line.game, outcome.attributes)
        own_values = [value for name, value in outcome.attributes.items() if name not in read.clocks]
        ranks.append(
            Rank(who.number, result.numbers["Total"], result.faces, bool(own_values), sum(own_values))
        )
        by_group[groups.key(who)] = ranks[-1]
        used_up += [each.number for each in throwing.used_up(tx, who, read.modifiers)]
    return ranks, used_up


def _with_zeros(line: Line, sheet: Sheet, known: Mapping[str, int] | None) -> Sheet:
    """Return the sheet with 0 for each attribute that the roll needs and it lacks.

    A new order may name only `known` attributes. A latecomer's words were checked when the order was set.
    """
    values = dict(sheet.values or {})
    while True:
        try:
            line.game.check(line.options, sheet := dataclasses.replace(sheet, values=values))
            return sheet
        except attributes.Unknown as unknown:
            lacking = {unknown.word: 0} if known is None else known
            own = set(map(names.fold, values))
            if not (zeros := {name: 0 for name in lacking if names.fold(name) not in own}):
                raise
            values = zeros | values
