"""The card of any entry. Features register how their own kinds of event are drawn."""

import dataclasses
from collections.abc import Iterable, Mapping
from functools import singledispatch
from typing import Any

from discord import ButtonStyle

from bot import text
from bot.chat.card import Button, Card, Colour
from bot.core import wording
from bot.core.entry import Entry, EntryView, Event
from bot.core.features import Wait
from bot.core.records import Table
from bot.core.waiting import Waiting
from mechanics.ap import VaguePool
from mechanics.messages import ENGLISH, Language, Text, _, applied

FaceEmoji = Mapping[str, str]  # It maps a face, such as "r4", to its emoji, once those are uploaded.
REPLACED_BOARD = Card(
    _("~~**The board**~~\nThis board no longer keeps itself up to date. Look for a newer one, or /ap board.")
)


def entry_card(view: EntryView, faces: FaceEmoji, language: Language = ENGLISH) -> Card:
    """Draw a card from the log alone, so that it can be drawn again whenever the entry changes."""
    view = view if view.language is language else dataclasses.replace(view, language=language)
    faces = faces if view.rules.dice == "pictures" else {}
    card = struck_out(draw(view.entry.event, view, faces), view.entry).to(language)
    return card if card.private == view.private else dataclasses.replace(card, private=view.private)


@singledispatch
def draw(event: Event, view: EntryView, faces: FaceEmoji) -> Card:
    """Draw the card of an entry that stands. Unless a feature registers another, it lists the changes."""
    entry = view.entry
    told = [wording.change(view, change) for change in entry.changes] or [view.words(entry, in_full=True)]
    return change_card(view, told)


@singledispatch
def answers(kind: Wait, waiting: Waiting, view: EntryView) -> tuple[Text, list[Button]]:
    """Return the further words and the buttons with which a question is asked away from its own card."""
    raise NotImplementedError(f"{type(kind).__name__} has no answers registered")


@singledispatch
def news_card(news: Any) -> Card:
    """Draw what a feature's `news` gave. A card with buttons is posted alone; any other joins the answer."""
    return Card(news)


def act_button(table_id: int = 0, character: int = 0, style: ButtonStyle = ButtonStyle.secondary) -> Button:
    """Return the button that opens the panel."""
    return Button(_("Act"), f"act:{table_id}:{character}", style)


def with_act(card: Card, table: Table) -> Card:
    """Return a public card with Act if its table plays by a board, which this card pushes out of sight."""
    if card.private or not table.has_board:
        return card
    return dataclasses.replace(card, moves=[*card.moves, act_button()])


def change_card(view: EntryView, told: Iterable[Text], colour: Colour = Colour.PLAIN) -> Card:
    changes = view.entry.changes
    after = changes[0].after if len(changes) == 1 and changes[0].before else None
    gauge = after and not isinstance(after, VaguePool) and text.gauge(after)
    footer = text.small(text.dotted(f"#{view.entry.number}", gauge))
    return Card(text.lines(*told, text.safe(view.note), footer), colour, offered(view))


def offered(view: EntryView) -> list[Button]:
    on = f"{view.table_id}:{view.entry.number}:{view.entry.at}"
    return [Button(offer.label, f"{offer.verb}:{on}") for offer in view.offers]


def struck_out(card: Card, entry: Entry) -> Card:
    """Return the card struck through and without its buttons, if this entry on it has been undone."""
    if card.closed or not entry.undone_by:
        return card
    footer = text.small(_("#{number} · undone by #{undo}", number=entry.number, undo=entry.undone_by))
    return Card(text.lines(applied(_struck_through, card.text), footer), closed=True)


def moved_card(number: int) -> Card:
    return Card(_("~~#{number}~~ is now on a newer card.", number=number))


def milestones(view: EntryView) -> Text:
    """Return a line for each milestone, such as a K.O., that the command or press has just caused."""
    new = (entry for entry in view.entries if entry.number > view.older and not entry.undone_by)
    return text.lines(*(entry.event.milestone(view, entry) for entry in new))


def late_news(view: EntryView, gist: Text) -> Text:
    """Return the news of a result that has landed on an earlier card, which may be out of sight by now."""
    is_late = view.entry.number < view.older
    return text.lines(gist, text.small(_("The dice are on the card further up."))) if is_late else ""


def _struck_through(words: str) -> str:
    lines = words.replace("~~", "").splitlines()
    return "\n".join(f"~~{line}~~" for line in lines if not line.startswith("-# "))
