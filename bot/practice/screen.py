"""Printing cards and forms at a terminal, saving their files, and finding the button that was typed."""

import itertools
import re
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from discord import ComponentType
from simcord import ChannelHandle, MemberActor

from bot.practice import simulator
from bot.practice.simulator import Post
from bot.practice.table import PracticeTable
from bot.practice.typed import Mistake, OpenForm

_MARKUP = re.compile(
    r"""\\(?P<escaped>[^\w\s]|_)
    | ```\n?(?P<block>(?s:.*?))\n?```
    | `(?P<code>[^`\n]+)`
    | \*\*(?P<bold>(?:\\.|[^\\\n])+?)\*\*
    | ~~(?P<struck>(?:\\.|[^\\\n])+?)~~
    | \*(?P<italic>[^\s*\\](?:\\.|[^\\\n*])*)\*
    | ^-\#\ (?P<small>.*)
    | <(?:@[!&]?|\#)(?P<mention>\d+)>
    | <(?P<command>/[\w -]+):\d+>
    | \[(?P<link>(?:\\.|[^\\\]\n])+)\]\(<?https://discord\.com/channels/[\w/@]+>?\)
    | (?P<address>https://discord\.com/channels/[\w/@]+)
    | <t:(?P<time>\d+(?::\w)?)>""",
    re.MULTILINE | re.VERBOSE,
)
_INVISIBLE = re.compile("[\u200b\u2068\u2069\x00-\x08\x0b-\x1a\x1c-\x1f\x7f]")
_TIMES = {"t": "%H:%M", "T": "%H:%M:%S", "d": "%Y-%m-%d", "D": "%Y-%m-%d"}
_STYLES = {"bold": (1, 22), "small": (2, 22), "italic": (3, 23), "struck": (9, 29)}


@dataclass(frozen=True)
class Control:
    """A button, or one option of a menu."""

    number: int
    label: str
    post: Post
    part: dict[str, Any]  # This is the button or the whole menu, as Discord has it.
    option: dict[str, Any] | None

    def __str__(self) -> str:
        return f"[{self.number}: {self.label}]"


class Screen:
    def __init__(self, table: PracticeTable, folder: Path | None, styled: bool) -> None:
        """Save files in `folder`, or without one in a new temporary folder that outlasts the run."""
        self._table, self._folder, self._styled = table, folder, styled
        self._names = {handle.id: name for name, handle in table.mentions.items()}
        self._posts: dict[int, Post] = {}
        self._numbering = Numbering()

    def show_news(self, here: ChannelHandle, pressed: Post | None = None) -> None:
        """Print deletions, the pressed card's edit, new cards, and then other edits such as a board's."""
        before = dict(self._posts)
        news = simulator.refresh_posts(self._table.env, self._posts)
        for deleted in sorted(before.keys() - self._posts.keys()):
            first_line = "\n".join(self._lines(before[deleted])).partition("\n")[0]
            print(f"(Deleted: {first_line})")
        for post in sorted(news, key=lambda p: (not pressed or p.id != pressed.id, p.id in before)):
            self._show(post, here, edited=post.id in before)

    def skip_news(self) -> None:
        simulator.refresh_posts(self._table.env, self._posts)

    def show_form(self, form: OpenForm) -> None:
        advice = "Answer each on a line of its own, or type cancel."
        self._frame(f"Form · {form.title}", [*(readable(line, self._names) for line in form.lines), advice])

    def usable(self, who: MemberActor, where: ChannelHandle) -> list[Control]:
        """Return the buttons and menu options that `who` can use there, from the newest card back."""
        return [
            control
            for _, post in sorted(self._posts.items(), reverse=True)
            if post.handle.channel_id == where.id and post.only_for in (None, who.id)
            for part in post.parts()
            for control in self._numbering.controls(post, part)
        ]

    def find(self, typed: str, who: MemberActor, where: ChannelHandle, menus_first: bool) -> list[Control]:
        """Return the controls with this number, or with these words on the newest card that has them."""
        visible = self.usable(who, where)
        if not visible:
            raise Mistake(f"{who.name} can see no buttons or menus in #{where.name}.")
        if found := find(typed, visible, menus_first):
            return found
        latest = row(control for control in visible if control.post is visible[0].post)
        raise Mistake(
            f"{who.name} can see no button or option “{typed}” in #{where.name}. The latest: {latest}"
        )

    def _show(self, post: Post, here: ChannelHandle, edited: bool) -> None:
        channel = post.handle.channel_id
        notes = [
            "edited" if edited else "",
            f"in {self._names[channel]}" if channel != here.id and channel in self._names else "",
            f"only {self._names[post.only_for][1:]} can see this" if post.only_for else "",
        ]
        lines = self._lines(post)
        for attachment in post.attachments:
            lines += self._saved(attachment)
        self._frame(" · ".join(filter(None, ["Clatter", *notes])), lines)

    def _frame(self, heading: str, lines: list[str]) -> None:
        inside = (f"│ {line}".rstrip() for line in "\n".join(lines).split("\n"))
        print("\n".join([f"╭ {heading}", *inside, "╰"]))

    def _lines(self, post: Post) -> list[str]:
        lines = [readable(post.content, self._names, self._styled)] if post.content else []
        for kind, parts in itertools.groupby(post.parts(), key=lambda part: ComponentType(part["type"])):
            if kind is ComponentType.text_display:
                lines += (readable(part["content"], self._names, self._styled) for part in parts)
            elif kind is ComponentType.button:
                lines.append(" ".join(self._written(post, part) for part in parts))
            elif kind is ComponentType.string_select:
                lines += (self._written(post, part) for part in parts)
        return lines

    def _written(self, post: Post, part: dict[str, Any]) -> str:
        usable = self._numbering.controls(post, part)
        if not usable:
            return f"[–: {_label_of(part)}]"
        return "\n".join(_menu_lines(usable)) if usable[0].option else row(usable)

    def _saved(self, attachment: dict[str, Any]) -> list[str]:
        alt_text, name = attachment.get("description"), Path(attachment["filename"])
        try:
            self._folder = self._folder or Path(tempfile.mkdtemp(prefix="clatter-files-"))
            self._folder.mkdir(exist_ok=True)
            numbered = (f"{name.stem}-{number}{name.suffix}" for number in itertools.count(2))
            names = itertools.chain([name.name], numbered)
            path = next(self._folder / each for each in names if not (self._folder / each).exists())
            path.write_bytes(simulator.download(self._table.env, attachment))
            where = f"Saved as {path}"
        except OSError as error:
            where = f"{name} could not be saved ({error.strerror})."
        return [f"Picture: {alt_text}", where] if alt_text else [where]


class Numbering:
    """The numbers of controls. A control keeps its number through edits, and none is used twice."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[int, str, str | None], int] = {}

    def controls(self, post: Post, part: dict[str, Any]) -> list[Control]:
        """Return what can be used in this part of a card. Text, links and disabled buttons give nothing."""
        if "custom_id" not in part or part.get("disabled"):
            return []
        found = []
        for option in part.get("options", [None]):
            key = post.id, part["custom_id"], option and option["value"]
            number = self._numbers.setdefault(key, len(self._numbers) + 1)
            found.append(Control(number, _label_of(option or part), post, part, option))
        return found


def find(typed: str, visible: list[Control], menus_first: bool) -> list[Control]:
    """Return one button, or options of one menu, from the first card in `visible` that has them."""
    wanted = " ".join(typed.casefold().split())
    for options in (menus_first, not menus_first):
        of_kind = (control for control in visible if bool(control.option) == options)
        for _, controls in itertools.groupby(of_kind, key=lambda control: control.post.id):
            card = list(controls)
            if found := _matching(wanted, card) or (_in_a_menu(wanted, card) if options else []):
                return found
    return []


def row(controls: Iterable[Control]) -> str:
    return " ".join(map(str, controls))


def readable(text: str, names: Mapping[int, str], styled: bool = False) -> str:
    """Return Discord's markup as text for a terminal. `names` names people and channels by their ids."""

    def replace(match: re.Match[str]) -> str:
        kind = match.lastgroup or ""
        inner = match[kind]
        if kind == "mention":
            return names.get(int(inner), "#elsewhere" if "#" in match[0] else "@someone")
        if kind == "time":
            seconds, _, style = inner.partition(":")
            return datetime.fromtimestamp(int(seconds)).strftime(_TIMES.get(style, "%Y-%m-%d %H:%M"))
        if kind == "link":
            return _MARKUP.sub(replace, inner)
        if kind == "address":
            return "(a card above)"
        if kind not in _STYLES:
            return inner
        inner = _MARKUP.sub(replace, inner)
        if kind == "struck":
            inner = f"({inner})"  # A dropped die must not look kept where there are no styles.
        on, off = _STYLES[kind]
        return f"\x1b[{on}m{inner}\x1b[{off}m" if styled else inner

    return _INVISIBLE.sub("", _MARKUP.sub(replace, text.replace("\x1b", "")))


def _label_of(part: dict[str, Any]) -> str:
    return str(part.get("label") or part.get("placeholder") or (part.get("emoji") or {}).get("name", "Menu"))


def _menu_lines(options: list[Control]) -> list[str]:
    lines = [f"▾ {_label_of(options[0].part)}"]
    if (most := options[0].part.get("max_values", 1)) > 1:
        lines[0] += f" (up to {most}, with commas between)"
    for control in options:
        option = control.option or {}
        words = ["✓" if option.get("default") else " ", str(control), option.get("description") or ""]
        lines.append(" ".join(words))
    return lines


def _in_a_menu(wanted: str, card: list[Control]) -> list[Control]:
    """Return the options for a list like `kenji, sable`, or for a named menu like `target: ogre`."""
    name, colon, rest = wanted.partition(":")
    if colon and (named := [control for control in card if _has_words(_label_of(control.part), name)]):
        card, wanted = named, rest
    each = [_matching(piece.strip(), card) for piece in wanted.split(",")]
    if not all(each):
        return []
    found = list({control.number: control for (control,) in each}.values())
    menu = found[0].part
    if any(control.part is not menu for control in found):
        raise Mistake(f"Pick from one menu at a time: {row(found)} are in different ones.")
    if len(found) > (most := menu.get("max_values", 1)):
        raise Mistake(f"“{_label_of(menu)}” takes no more than {most}.")
    return found


def _matching(wanted: str, card: list[Control]) -> list[Control]:
    wanted = wanted.strip("[]")
    exact = [c for c in card if wanted in (str(c.number), c.label.casefold(), str(c)[1:-1].casefold())]
    found = exact or [c for c in card if not wanted.isdecimal() and _has_words(c.label, wanted)]
    if len(found) > 1:
        raise Mistake(f"Which one? {row(found)}")
    return found


def _has_words(label: str, wanted: str) -> bool:
    return f" {wanted}" in f" {label.casefold()}"
