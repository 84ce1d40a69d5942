"""Sheets, edits, the roster, and what an import or an export did."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bot import text
from bot.model import wording
from bot.model.entry import EntryView
from bot.model.events.characters import Edit
from bot.play import characters
from bot.play.characters import Sheet
from bot.play.rosters import Imported
from bot.ui.act import act_button
from bot.ui.actions import EntryAction
from bot.ui.card import Attachment, Card
from mechanics import names

if TYPE_CHECKING:
    from bot.live.responder import Responder

_GUESSED = "Read as Windows-{}. If names look wrong, /undo and save the file as “CSV UTF-8”."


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
    return dataclasses.replace(card, buttons=[AddInstead.on(view, view.entry).button("Add instead")])


def sheet_card(sheet: Sheet) -> Card:
    who = sheet.character
    attributes = [f"{text.safe(name)} **{text.number(value)}**" for name, value in who.attributes.items()]
    none = (
        "An NPC's attributes are for GMs."
        if sheet.withheld
        else "No attributes yet: add some with /char set."
    )
    stance = who.stance != "ask" and f"-# Stance: {text.stance(who.stance)}"
    pool = text.dotted(text.gauge(who.pool), text.condition(who.pool)) if who.pool else "No AP pool."
    return Card(
        text.lines(_heading(sheet), pool, *(attributes or [none]), stance),
        buttons=[act_button(sheet.table_id, who.number if sheet.playable else 0)],
        private=True,
    )


def roster_card(sheets: list[Sheet]) -> Card:
    rows = []
    for sheet in sheets:
        pool = sheet.character.pool
        rows.append(
            text.dotted(_heading(sheet), pool and f"**{pool.ap}/{pool.maximum}**", text.condition(pool))
        )
    return Card(
        text.lines(*rows) or "There are no characters here yet. Make one with /char create.", private=True
    )


def import_card(imported: Imported) -> Card:
    view = imported.view
    groups: dict[str, list[str]] = {"Created": [], "Updated": [], "Unchanged": imported.unchanged}
    new_npcs = False
    for change in view.entry.changes if view else ():
        assert view
        who = view.cast[change.character]
        groups["Created" if change.deleted else "Updated"].append(who.name)
        new_npcs |= bool(change.deleted) and who.npc
    changes = view.entry.changes if view else ()
    unseen = [
        view.cast[c.character].name for c in changes if view and c.deleted and view.cast[c.character].hidden
    ]
    moved = [
        wording.change(view, replace(change, attributes={}))
        for change in changes
        if view and (change.reason or change.hidden) and not change.deleted
    ]
    return Card(
        text.lines(
            "**Imported**" if view else "**Nothing needed changing**",
            *(text.safe(text.clipped(sentence, 600)) for sentence in imported.notes),
            view and imported.code_page and _GUESSED.format(imported.code_page),
            new_npcs and "New characters are NPCs until you /char assign them.",
            *(
                f"{title} ({len(cast)}): {', '.join(map(text.safe, cast))}"
                for title, cast in groups.items()
                if cast
            ),
            *moved,
            unseen and f"Hidden from the players: {text.several(unseen)}",
            view and f"-# #{view.entry.number} · /undo takes it back",
        ),
        private=True,
    )


def export_card(file: Attachment, count: int, hurt: list[str]) -> Card:
    lost = hurt and (
        f"A roster leaves out the wounds, K.O.s and debts of {text.safe(str(names.listed(hurt)))}. "
        "It holds only their AP; a GM's /table export holds everything."
    )
    words = f"{text.counted(count, 'character')}. /char import reads this back."
    return Card(text.lines(words, lost), attachments=[file], private=True)


def _heading(sheet: Sheet) -> str:
    who = sheet.character
    player = text.safe(sheet.player) if sheet.player else "hidden NPC" if who.hidden else "NPC"
    return text.dotted(f"**{text.safe(who.name)}**", player, sheet.active and "active")
