"""The card of any entry."""

from __future__ import annotations

import dataclasses

from msgspec.structs import replace

from bot import text
from bot.model import wording
from bot.model.entry import Entry, EntryView
from bot.model.events.declarations import Declaration
from bot.model.events.hilo import Call, Contest
from bot.model.events.pools import Damage, PoolEvent
from bot.model.events.rolls import Roll, Withheld
from bot.model.events.turns import Order
from bot.model.events.undo import UndoRequest
from bot.ui import contests, declarations, groups, rolls, undo
from bot.ui.card import Card, Colour
from bot.ui.games.drawing import Faces


def entry_card(view: EntryView, faces: Faces) -> Card:
    """Drawn from the log alone, so the same card can be drawn again whenever the entry changes."""
    entry, rolled = view.entry, view.standing(Roll) or _last_undone(view)
    gone = entry if entry.undone_by else None
    match event := entry.event:
        case UndoRequest():
            card = undo.request_card(view, event)
        case Withheld() if entry.audience.blind:
            card = rolls.blind_card(view, event)
        case Call():
            card = groups.call_card(view, event)
        case Declaration() if event.state != "rolled" or not rolled:
            gone, card = None, _waiting_card(view, event)
        case Contest():
            card = contests.contest_card(view, event, sides := _sides(view, rolled[0][0]), faces)
            gone = next((each for each, _ in sides if each.undone_by), None)
        case Declaration() if len(event.actors) > 1:
            gone = None if view.standing(Roll) else rolled[0][0]
            gone = gone and replace(entry, undone_by=gone.undone_by)
            card = groups.group_card(_as_it_was(view, gone) if gone else view, event)
        case _ if rolled:
            card = rolls.roll_card(view, *rolled[0], faces)
            gone = rolled[0][0] if rolled[0][0].undone_by else None
        case Order():
            card = _order_card(view, event)
        case _:
            card = _change_card(view)
    card = _struck_out(card, gone) if gone else card
    return card if card.private == view.private else dataclasses.replace(card, private=view.private)


def _waiting_card(view: EntryView, declared: Declaration) -> Card:
    if not declared.waits or view.entry.undone_by:
        return declarations.closed_card(view)
    if isinstance(declared, Contest):
        return contests.challenge_card(view, declared)
    return declarations.declaration_card(view, declared)


def _change_card(view: EntryView) -> Card:
    entry = view.entry
    event, changes = entry.event, entry.changes
    if isinstance(event, PoolEvent):
        told = [event.line(view, change) for change in changes]
    else:
        told = [wording.change(view, change) for change in changes] or [view.words(entry, in_full=True)]
    after = changes[0].after if len(changes) == 1 and changes[0].before else None
    colour = Colour.BAD if isinstance(event, Damage) else Colour.PLAIN
    return Card(
        text.lines(*told, after and text.gauge(after), text.safe(view.note), f"-# #{entry.number}"), colour
    )


def _order_card(view: EntryView, order: Order) -> Card:
    places = []
    for rank, place in enumerate(order.places, 1):
        score = place.score is not None and f"**{text.number(place.score)}**"
        dice = " ".join(str(face) for _, face in place.faces)
        places.append(text.dotted(f"`{rank}` {view.name(place.character)}", score, dice and f"dice {dice}"))
    heading = text.dotted("**Order of play**", text.safe(order.by)) if places else view.words(view.entry)
    return Card(
        text.lines(
            heading, *places, "-# " + text.dotted(f"#{view.entry.number}", places and "anyone else goes last")
        )
    )


def _last_undone(view: EntryView) -> list[tuple[Entry, Roll]]:
    """The rolls that the latest undo took back. An attack may have been answered more than once."""
    rolled = [(each, each.event) for each in view.entries if isinstance(each.event, Roll)]
    latest = max((each.undone_by or 0 for each, _ in rolled), default=0)
    return [(each, roll) for each, roll in rolled if each.undone_by == latest]


def _sides(view: EntryView, first: Entry) -> list[tuple[Entry, Roll]]:
    """The challenger's roll, and the opposing one, which is its child."""
    both = (each for each in view.entries if first.number in (each.number, each.parent))
    return [(each, each.event) for each in both if isinstance(each.event, Roll)]


def _as_it_was(view: EntryView, gone: Entry) -> EntryView:
    restored = [replace(e, undone_by=None) if e.undone_by == gone.undone_by else e for e in view.entries]
    return dataclasses.replace(view, entries=restored)


def _struck_out(card: Card, entry: Entry) -> Card:
    lines = [line for line in card.text.replace("~~", "").splitlines() if not line.startswith("-# ")]
    return Card(
        text.lines(*(f"~~{line}~~" for line in lines), f"-# #{entry.number} · undone by #{entry.undone_by}")
    )
