"""The cards of a new turn and of an order of play."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot import text
from bot.chat import entry_cards
from bot.chat.actions import OfferAction
from bot.chat.card import Card
from bot.chat.entry_cards import FaceEmoji
from bot.core.contacts import calling, whose
from bot.core.entry import EntryView
from bot.core.records import Character, TableRules
from bot.core.transaction import Transaction
from bot.core.waiting import MOST_IN_PUBLIC, Waiting
from bot.features.characters.cards import act_button
from bot.features.turns import ordering
from bot.features.turns import rules as turns
from bot.features.turns.rules import NewTurn, Order, Turn
from mechanics.messages import Text, _, signed


class PlaceNewcomers(OfferAction, frozen=True):
    verb = ordering.PLACE

    def accept(self, tx: Transaction) -> EntryView:
        return ordering.place_newcomers(tx, self.ref)


def new_turn_card(begun: NewTurn) -> Card:
    turn, rules = begun.turn, begun.table.rules
    call = opening_call(turn, rules)
    return Card(
        text.lines(
            _("**Turn {number}** · AP refreshed", number=turn.number),
            call,
            *begun.run_out,
            gauges(turn.cast),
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
    call = up and (_("**{name}** is up", name=text.safe(up.name)) if up.npc else turns.move_call(turn))
    return text.lines(call, players and _("A new turn, {whose}", whose=whose(players)))


def gauges(cast: Sequence[Character]) -> Text:
    return text.lines(*(text.gauge(who.pool, text.safe(who.name)) for who in cast if who.pool))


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
        dice = rolled and _("dice {dice}", dice=rolled)
        placed = place.character in order.placed and _("just placed")
        places.append(text.dotted(f"`{rank}` {view.name(place.character)}", score, dice, placed))
    heading = text.dotted(_("**Order of play**"), text.safe(order.by)) if places else view.words(view.entry)
    footer = text.small(text.dotted(f"#{view.entry.number}", places and _("anyone else goes last")))
    return Card(text.lines(heading, *places, footer))
