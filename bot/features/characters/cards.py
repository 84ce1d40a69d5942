"""The cards of a sheet and of the list of characters, and the Add instead button."""

import dataclasses

from bot import text
from bot.chat.actions import EntryAction
from bot.chat.card import Card
from bot.chat.entry_cards import act_button
from bot.chat.responder import Responder
from bot.core import wording
from bot.core.entry import EntryView
from bot.features.characters import rules as characters
from bot.features.characters.rules import CharacterSheet, Edit
from mechanics.messages import Text, _, signed


class AddInstead(EntryAction, frozen=True):
    verb = "add"

    async def run(self, reply: Responder) -> None:
        added = await reply.write(characters.add_instead, self.ref)
        await reply.disarm()
        await reply.show(added)

    async def catch_up(self, reply: Responder) -> None:
        await reply.disarm()


def with_offer(card: Card, view: EntryView) -> Card:
    """Return an edit's card, with Add instead where a signed number replaced a value."""
    event = view.entry.event
    if not (isinstance(event, Edit) and event.signed):
        return card
    return dataclasses.replace(
        card, buttons=[AddInstead.on(view, view.entry).button(_("Add instead")), *card.buttons]
    )


def sheet_card(sheet: CharacterSheet) -> Card:
    who = sheet.character
    attributes = [f"{text.safe(name)} **{signed(value)}**" for name, value in who.attributes.items()]
    if_empty = (
        _("An NPC's attributes are for GMs.")
        if sheet.withheld
        else _("No attributes yet: add some with /char set.")
    )
    stance = who.stance != "ask" and text.small(wording.stance(who.stance))
    pool = text.dotted(text.gauge(who.pool), text.state(who.pool)) if who.pool else _("No AP pool.")
    return Card(
        text.lines(_heading(sheet), pool, text.lines(*attributes) or if_empty, *sheet.lines, stance),
        buttons=[act_button(sheet.table_id, who.number if sheet.playable else 0)],
        private=True,
    )


def roster_card(sheets: list[CharacterSheet], away: bool = False) -> Card:
    rows = text.lines(*map(_roster_row, sheets))
    if away:
        return Card(rows or _("Nobody is away. /char away sets somebody aside."), private=True)
    return Card(rows or _("There are no characters here yet. Make one with /char create."), private=True)


def _roster_row(sheet: CharacterSheet) -> Text:
    pool = sheet.character.pool
    return text.dotted(
        _heading(sheet), text.reading(pool) and text.bold(text.reading(pool)), text.state(pool)
    )


def _heading(sheet: CharacterSheet) -> Text:
    who = sheet.character
    player = text.safe(sheet.player) if sheet.player else _("hidden NPC") if who.hidden else _("NPC")
    return text.dotted(
        f"**{text.safe(who.name)}**", player, who.away and _("away"), sheet.active and _("active")
    )
