"""A message as data, and its translation into Discord's components, within Discord's limits."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import chain
from typing import Any, ClassVar, Self

import discord
import msgspec
from discord import ui

from bot.text import clipped, length, lines, unmarked
from mechanics.messages import ENGLISH, Language, Message, Text, _, layout

TEXT_LIMIT = 4000
_COMPONENT_LIMIT = 40
_ALT_LIMIT = 1024
_MENU_LIMIT = 25
_CONTENTS = -1  # the page of a menu that lists its other pages
_DROPPED_NOTE = _("-# Some buttons or menus did not fit.")
_OVERFLOW_NOTE = _("-# Too long for one message: the whole of it is in the file.")


class Colour(IntEnum):
    """A card's accent colour. It only repeats what the words say."""

    PLAIN = 0x7289A8
    GOOD = 0x009E73
    MIXED = 0xE69F00
    BAD = 0xD55E00


@dataclass(frozen=True, slots=True)
class Button:
    label: Text
    custom_id: str
    style: discord.ButtonStyle = discord.ButtonStyle.secondary

    @property
    def verb(self) -> str:
        return self.custom_id.partition(":")[0]


class Press(msgspec.Struct, frozen=True, array_like=True):
    """The state of a button, a menu or a form. Its id is its verb and then its fields."""

    verb: ClassVar[str]

    table: int  # A 0 means whichever table the channel now plays at.

    @property
    def id(self) -> str:
        fields = (int(value) if isinstance(value, bool) else value for value in msgspec.structs.astuple(self))
        return ":".join(map(str, (self.verb, *fields)))

    def button(self, label: Text, style: discord.ButtonStyle = discord.ButtonStyle.secondary) -> Button:
        return Button(label, self.id, style)


@dataclass(frozen=True, slots=True)
class Menu:
    prompt: Text
    custom_id: str
    options: Mapping[str, Text]  # labels, by value
    chosen: str | None = None

    def away(self, origin: str) -> Self:
        return replace(self, custom_id=f"{origin}/{self.custom_id}")


Row = Text | Menu | Sequence[Button]


@dataclass(frozen=True, slots=True)
class Listing:
    """Items of which a card shows as many as fit, and then `more`. An earlier listing gets its room first."""

    items: Sequence[Sequence[Row]]
    more: Text


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    content: bytes
    alt_text: Text = ""  # A file with alt text is a picture, and is shown in the card.


@dataclass(frozen=True, slots=True)
class Card:
    """A message as data. Its texts stay messages until `to` puts them in a reader's language."""

    text: Text
    colour: Colour = Colour.PLAIN
    buttons: Sequence[Button] = ()
    attachments: Sequence[Attachment] = ()
    private: bool = False
    replaces: bool = False  # It takes the place of the message whose button was pressed.
    closed: bool = False  # It already says that its entry is undone or called off.
    news: Text = ""  # A ping says this. It is posted by itself after an edit, which notifies nobody.
    rows: Sequence[Row | Listing] = ()  # These go between the text and the buttons.
    moves: Sequence[Button] = ()  # These end the card, and its news too if that is posted by itself.
    pings: Mapping[str, str] = field(default_factory=dict)  # names, by mention: see mentions.py
    language: Language = ENGLISH

    def to(self, language: Language) -> Self:
        if language is self.language and isinstance(self.text, str) and isinstance(self.news, str):
            return self  # Each step on a card's way out asks, and only the first has anything to do.
        say = language.render
        return replace(self, text=say(self.text), news=say(self.news), language=language)

    @property
    def words(self) -> str:
        return self.language.render(self.text)

    @property
    def news_lines(self) -> list[str]:
        return self.language.render(self.news).splitlines()

    @property
    def file_bytes(self) -> int:
        return sum(len(file.content) for file in self.attachments)

    def quiet(self) -> Self:
        """Return the card with names in place of its mentions."""
        words = self.words
        for mention, name in self.pings.items():
            words = words.replace(mention, name)
        return replace(self, text=words, pings={})

    def without_news(self) -> Self:
        return replace(self, news="")

    def with_news(self, told: "Card") -> Self:
        """Return the card with one more thing for the table to hear of."""
        words = self.text if self.replaces else lines(self.text, told.text)
        return replace(self, text=words, news=lines(self.news, told.text), moves=[*told.moves, *self.moves])

    def away(self, origin: str) -> Self:
        """Return the card with `origin` in its controls' ids, to say that they are not on their own card."""
        rows = [_row_away(row, origin) for row in self.rows]
        return replace(self, buttons=away(self.buttons, origin), rows=rows)


@dataclass(frozen=True, slots=True)
class Field:
    label: Text
    example: Text = ""
    value: str = ""
    required: bool = True
    longest: int = 4000
    many_lines: bool = False
    options: Mapping[str, Text] = field(default_factory=dict)  # With these labels, by value, it is a menu.
    hint: Text = ""


@dataclass(frozen=True, slots=True)
class Form:
    title: Text
    custom_id: str
    fields: Sequence[Field]


# A part is one child of a card's container. A row of buttons here has five at most.
_Part = str | Menu | Sequence[Button] | Attachment


def render(card: Card, editing: bool = False) -> dict[str, Any]:
    """Return the arguments for one attempt at discord.py's send or edit. The attempt uses up their files."""
    parts, say = _fitted(card), card.language.render
    view = ui.LayoutView(timeout=None)
    view.add_item(ui.Container(*(_component(part, say) for part in parts), accent_colour=card.colour.value))
    view.stop()  # Presses are routed by their ids, so discord.py need not remember the view.
    files = [
        discord.File(
            io.BytesIO(part.content), part.name, description=clipped(say(part.alt_text), _ALT_LIMIT) or None
        )
        for part in parts
        if isinstance(part, Attachment)
    ]
    arguments = {"view": view, "allowed_mentions": allowed_mentions(card)}
    if editing:  # The message may be a ping's plain text, which a card cannot have.
        return arguments | {"attachments": files, "content": None}
    return arguments | {"files": files} if files else arguments


def render_form(form: Form, language: Language) -> ui.Modal:
    say = language.render
    modal = ui.Modal(title=clipped(say(form.title), 45), custom_id=form.custom_id, timeout=None)
    for place, asked in enumerate(form.fields):
        label, hint = clipped(say(asked.label), 45), clipped(say(asked.hint), 100)
        modal.add_item(ui.Label(text=label, description=hint or None, component=_box(asked, place, say)))
    modal.stop()
    return modal


def allowed_mentions(card: Card) -> discord.AllowedMentions:
    """Return whom a card may ping. Every request says so, because an edit ignores the client's setting."""
    users = [discord.Object(mention[2:-1]) for mention in card.pings if "&" not in mention]
    roles = [discord.Object(mention[3:-1]) for mention in card.pings if "&" in mention]
    return discord.AllowedMentions(
        everyone=False, users=users or False, roles=roles or False, replied_user=False
    )


def away(buttons: Sequence[Button], origin: str) -> list[Button]:
    return [replace(button, custom_id=f"{origin}/{button.custom_id}") for button in buttons]


def paged(
    prompt: Text, custom_id: str, options: Mapping[str, Text], chosen: str | None, page: int | None
) -> Menu:
    """Return a page of a long menu, by default the chosen option's. No option is over two picks away."""
    if len(options) <= _MENU_LIMIT:
        return Menu(prompt, custom_id, options, chosen)
    items = list(options.items())
    pages = [dict(items[start : start + _MENU_LIMIT - 1]) for start in range(0, len(items), _MENU_LIMIT - 1)]
    if page == _CONTENTS:
        spans = [list(each.values()) for each in pages]
        contents = {f"page{n}": layout("{0} … {1}", labels[0], labels[-1]) for n, labels in enumerate(spans)}
        return Menu(prompt, custom_id, contents)
    if page is None:
        page = next((number for number, each in enumerate(pages) if chosen in each), 0)
    page = min(page, len(pages) - 1)
    other = 1 - page if len(pages) == 2 else _CONTENTS
    return Menu(prompt, custom_id, pages[page] | {f"page{other}": _("More…")}, chosen)


def page_of(picked: str) -> int | None:
    """Return the page that a pick asks for, or None if the pick is an ordinary option."""
    return int(picked.removeprefix("page")) if picked.startswith("page") else None


def _row_away(row: Row | Listing, origin: str) -> Row | Listing:
    if isinstance(row, Menu):
        return row.away(origin)
    return row if isinstance(row, str | Message | Listing) else away(row, origin)


def _fitted(card: Card) -> list[_Part]:
    """Lay a card out so that Discord takes it. Listings give way first, then the last controls and text."""
    listings = [row for row in card.rows if isinstance(row, Listing)]
    if _fits(parts := _laid_out(card, [len(each.items) for each in listings])):
        return parts
    shown = [0] * len(listings)
    for place, listing in enumerate(listings):
        counts = range(len(listing.items), 0, -1)
        tries = (n for n in counts if _fits(_laid_out(card, [*shown[:place], n, *shown[place + 1 :]])))
        shown[place] = next(tries, 0)
    if _fits(parts := _laid_out(card, shown)):
        return parts
    if _count(parts) >= _COMPONENT_LIMIT:
        while _count(parts) > _COMPONENT_LIMIT - 2:  # The note and the file of the text need a place each.
            parts.pop()
        parts.append(card.language.render(_DROPPED_NOTE))
    if _fits(parts):
        return parts
    whole = "\n".join(part for part in _laid_out(card.quiet(), shown) if isinstance(part, str))
    first, *rest = _shortened(parts, card.language.render(_OVERFLOW_NOTE))
    return [first, Attachment("clatter.txt", unmarked(whole).encode("utf-8-sig")), *rest]


def _laid_out(card: Card, shown: Sequence[int]) -> list[_Part]:
    """Return a card's parts from top to bottom. `shown` says how many items of each listing to include."""
    # A picture goes after the first paragraph, so that on a phone it is not below a screenful of tables.
    has_picture = any(file.alt_text for file in card.attachments)
    lead, _, rest = card.words.partition("\n\n") if has_picture else (card.words, "", "")
    rows: list[Row | Attachment] = [lead, *card.attachments, rest]
    counts = iter(shown)
    for each in (*card.rows, _with_moves(card)):
        if isinstance(each, Listing):
            count = next(counts)
            rows += (*chain(*each.items[:count]), each.more if each.items[count:] else "")
        else:
            rows.append(each)
    parts: list[_Part] = []
    for row in filter(None, rows):
        part = card.language.render(row) if isinstance(row, Message) else row
        if isinstance(part, str) and parts and isinstance(parts[-1], str):
            parts[-1] += "\n" + part
        elif isinstance(part, str | Menu | Attachment):
            parts.append(part)
        else:
            parts += (part[start : start + 5] for start in range(0, len(part), 5))
    return parts


def _with_moves(card: Card) -> list[Button]:
    """Return a card's last buttons. A move is left out if the card has a button with its verb already."""
    buttons = list(card.buttons)
    for move in card.moves:
        if all(each.verb != move.verb for each in buttons):
            buttons.append(move)
    return buttons


def _fits(parts: Sequence[_Part]) -> bool:
    words = "".join(part for part in parts if isinstance(part, str))
    return length(words) <= TEXT_LIMIT and _count(parts) <= _COMPONENT_LIMIT


def _count(parts: Sequence[_Part]) -> int:
    """Count components as Discord does: the container too, and each row as well as what it holds."""
    held = (
        0 if isinstance(part, str | Attachment) else 1 if isinstance(part, Menu) else len(part)
        for part in parts
    )
    return 1 + len(parts) + sum(held)


def _shortened(parts: Sequence[_Part], note: str) -> list[_Part]:
    """Share the room out among the texts. The short ones stay whole, and the longest says that it is cut."""
    texts = sorted((length(part), place, part) for place, part in enumerate(parts) if isinstance(part, str))
    result, room = list(parts), TEXT_LIMIT - length(note) - 1
    for left, (size, place, words) in zip(range(len(texts), 0, -1), texts, strict=True):
        words = words if size <= room // left else _opening(words, room // left)
        result[place] = f"{words}\n{note}" if left == 1 else words
        room -= length(words)
    return result


def _opening(text: str, room: int) -> str:
    """Return as many whole lines as fit, so that no markup is cut in half."""
    opening = clipped(text, room - 4).rpartition("\n")[0].rstrip() or "…"
    return opening + ("\n```" if opening.count("```") % 2 else "")


def _component(part: _Part, say: Callable[[Text], str]) -> ui.Item[ui.LayoutView]:
    if isinstance(part, str):
        return ui.TextDisplay(part)
    if isinstance(part, Attachment):
        link, alt_text = f"attachment://{part.name}", clipped(say(part.alt_text), _ALT_LIMIT)
        if alt_text:
            return ui.MediaGallery(discord.MediaGalleryItem(link, description=alt_text))
        return ui.File(link)
    if isinstance(part, Menu):
        prompt, options = clipped(say(part.prompt), 150), _options(part.options, part.chosen, say)
        return ui.ActionRow(ui.Select(custom_id=part.custom_id, placeholder=prompt, options=options))
    return ui.ActionRow(
        *(ui.Button(label=clipped(say(b.label), 80), custom_id=b.custom_id, style=b.style) for b in part)
    )


def _options(
    labels: Mapping[str, Text], chosen: str | None, say: Callable[[Text], str]
) -> list[discord.SelectOption]:
    return [
        discord.SelectOption(label=clipped(say(label), 100), value=value, default=value == chosen)
        for value, label in labels.items()
    ]


def _box(asked: Field, place: int, say: Callable[[Text], str]) -> ui.Item[ui.Modal]:
    if asked.options:
        options = _options(asked.options, asked.value, say)
        return ui.Select(custom_id=f"field{place}", options=options, required=asked.required)
    return ui.TextInput(
        custom_id=f"field{place}",
        style=discord.TextStyle.paragraph if asked.many_lines else discord.TextStyle.short,
        placeholder=clipped(say(asked.example), 100) or None,
        default=asked.value or None,
        required=asked.required,
        max_length=asked.longest,
    )
