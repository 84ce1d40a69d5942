"""The cards of a new turn, of whose move it is and of an order of play."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot import text
from bot.chat import entry_cards
from bot.chat.actions import Action, OfferAction
from bot.chat.card import Button, Card
from bot.chat.entry_cards import FaceEmoji, act_button
from bot.chat.responder import Responder
from bot.core import gauges
from bot.core.contacts import calling, whose
from bot.core.entry import EntryView
from bot.core.records import Character, TableRules
from bot.core.transaction import Transaction
from bot.core.waiting import MOST_IN_PUBLIC, Waiting
from bot.features.turns import ordering
from bot.features.turns import rules as turns
from bot.features.turns.rules import Move, NewTurn, Order, Turn
from mechanics.messages import Text, _, joined, signed


class PlaceNewcomers(OfferAction, frozen=True):
    verb = ordering.PLACE

    def accept(self, tx: Transaction) -> EntryView:
        return ordering.place_newcomers(tx, self.ref)


class BeginTurn(Action, frozen=True):
    """Next turn, away from the board."""

    verb = "begin_turn"
    era: int
    turn: int

    async def run(self, reply: Responder) -> None:
        begun = await reply.write(turns.next_turn, (self.era, self.turn))
        if not await reply.redraw_origin():
            await reply.disarm()
        await reply.send(new_turn_card(begun))

    async def catch_up(self, reply: Responder) -> None:
        await reply.disarm()


def next_turn_button(action: Action, is_due: bool) -> Button:
    return action.button(_("Next turn"), ButtonStyle.primary if is_due else ButtonStyle.secondary)


@entry_cards.news_card.register
def _move_card(move: Move) -> Card:
    table, turn = move.table, move.turn
    line = status(turn) if move.is_callers or table.rules.pings == "off" else _call(turn)
    if turn.to_act:
        return Card(line, moves=[act_button(table.id, style=ButtonStyle.primary)])
    return Card(
        line, buttons=[next_turn_button(BeginTurn(table.id, table.era, turn.number), True)], news=line
    )


def status(turn: Turn) -> Text:
    """Return whose move it is."""
    if turn.up:
        return _("**{name}** is up", name=text.safe(turn.up.name))
    if turn.to_act:
        return _("Still to act: {names}", names=text.several([who.name for who in turn.to_act]))
    return _("**Everyone has finished** turn {number}", number=turn.number) if turn.cast else ""


def new_turn_card(begun: NewTurn) -> Card:
    turn, rules = begun.turn, begun.table.rules
    call, shown = opening_call(turn, rules), pools(turn.cast)
    return Card(
        text.lines(
            text.dotted(_("**Turn {number}**", number=turn.number), shown and _("AP refreshed")),
            call,
            *begun.run_out,
            shown,
            *waiting_lines([each for each in begun.waiting if each.kind.holds_up_others]),
            f"-# #{begun.entry.number}",
        ),
        buttons=[act_button(begun.table.id, style=ButtonStyle.primary)],
        news=calling(rules, call),
    )


def opening_call(turn: Turn, rules: TableRules) -> Text:
    """Return a new turn's call to whoever is up, and under `pings:turns` to every player."""
    players = [who.owner_id for who in turn.to_act if not who.npc and rules.pings == "turns"]
    up = turn.up
    # A GM has just begun the turn, and need not be called for an NPC.
    call = up and (status(turn) if up.npc else _call(turn))
    return text.lines(call, players and _("A new turn, {whose}", whose=whose(players)))


def pools(cast: Sequence[Character]) -> Text:
    return text.lines(*gauges.lines([who for who in cast if who.pool]))


def waiting_lines(found: list[Waiting]) -> list[Text]:
    shown, more = found[:MOST_IN_PUBLIC], found[MOST_IN_PUBLIC:]
    lines = [text.dotted(each.line, whose(each.owners)) for each in shown]
    return [_("**Waiting**"), *lines, _("and more: press Act for yours") if more else ""] if found else []


@entry_cards.draw.register
def _order_card(order: Order, view: EntryView, faces: FaceEmoji) -> Card:
    places = []
    for rank, place in enumerate(order.places, 1):
        score = place.score is not None and f"**{signed(place.score)}**"
        rolled = " ".join(str(face) for _, face in place.faces)
        dice = rolled not in ("", str(place.score)) and _("rolled {dice}", dice=rolled)
        placed = place.character in order.placed and _("newly placed")
        places.append(text.dotted(f"`{rank}` {view.name(place.character)}", score, dice, placed))
    heading = text.dotted(_("**Order of play**"), text.safe(order.by)) if places else view.words(view.entry)
    footer = text.small(text.dotted(f"#{view.entry.number}", places and _("anyone else goes last")))
    return Card(text.lines(heading, *places, footer), buttons=[act_button(view.table_id)] if places else [])


def _call(turn: Turn) -> Text:
    if turn.to_act and not turn.up:
        return text.lines(_("**The players have finished**, {gm}", gm=whose([None])), status(turn))
    return joined(", ", status(turn), whose([turn.up.owner_id if turn.up else None]))
