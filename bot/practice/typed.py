"""Reading what is typed at the practice table: a command, its options' values, and the answers to a form."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from discord import AppCommandOptionType as Kind
from discord import ComponentType
from discord.app_commands import Command, Parameter
from simcord import InteractionResult

from bot.chat import internals
from mechanics import limits
from mechanics.messages import ENGLISH, Language

Commands = Mapping[str, Command[Any, ..., Any]]
T = TypeVar("T")

# A quoted value is matched whole, so that nothing inside it is taken for the next option.
_OPTION = re.compile(r'(?<!\S)(?P<name>[A-Za-z_]+):(?P<quoted>\s*"[^"]*"(?!\S))?')
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}
_SIGNS = {Kind.user: "@", Kind.mentionable: "@", Kind.channel: "#"}


class Mistake(Exception):
    """A line that could not be run. The text says what to type instead."""


@dataclass(frozen=True)
class TypedOption:
    option: Parameter
    typed: str  # This is the value as it stands in the line, up to the next option.
    named: bool = True

    @property
    def text(self) -> str:
        return _unquoted(self.typed.strip())


@dataclass(frozen=True)
class FormQuestion:
    label: str
    hint: str
    part: dict[str, Any]

    @property
    def options(self) -> dict[str, str]:
        """A menu's values by their labels."""
        return {option["label"]: option["value"] for option in self.part.get("options", ())}

    @property
    def default(self) -> str:
        chosen = (option["label"] for option in self.part.get("options", ()) if option.get("default"))
        return self.part.get("value") or next(chosen, "")

    def __str__(self) -> str:
        notes = [
            self.hint,
            ", ".join(self.options) or self.part.get("placeholder"),
            f"Enter keeps “{self.default}”" if self.default else "",
            "" if self.part.get("required", True) else "optional",
        ]
        return " · ".join(filter(None, [self.label, *notes]))

    def read(self, line: str) -> str | list[str]:
        text = _unquoted(line) if line else self.default
        if not text and self.part.get("required", True):
            raise Mistake(f"“{self.label}” needs an answer. To close the form, type cancel.")
        if self.options:
            return [pick(self.label, text, self.options)] if text else []
        least, most = self.part.get("min_length") or 1, self.part.get("max_length") or 4000
        if text and not least <= len(text) <= most:
            raise Mistake(f"“{self.label}” takes {least} to {most} characters, and that is {len(text)}.")
        return text


class OpenForm:
    """A form that the bot has opened, which the terminal asks one field at a time."""

    def __init__(self, opened: InteractionResult) -> None:
        modal = opened.modal or {}
        self.opened = opened
        self.title: str = modal["title"]
        self.lines: list[str] = []
        self.answers: dict[str, str | list[str]] = {}
        self.unasked: list[FormQuestion] = []
        self.spoilt = False
        for outer in modal["components"]:
            if outer["type"] == ComponentType.text_display.value:
                self.lines.append(outer["content"])
                continue
            part = outer.get("component") or outer["components"][0]
            if part["type"] not in (ComponentType.text_input.value, ComponentType.string_select.value):
                raise Mistake(f"The form “{self.title}” has a field that works only in the browser.")
            label = outer.get("label") or part["label"]
            self.unasked.append(FormQuestion(label, outer.get("description", ""), part))
            self.lines.append(str(self.unasked[-1]))

    def answer(self, line: str) -> None:
        """Answer the next question. After a mistake, the same question stands."""
        question = self.unasked[0]
        self.answers[question.part["custom_id"]] = question.read(line)
        del self.unasked[0]

    def spoil(self) -> None:
        """Give up on this question, and so on sending the form."""
        self.spoilt = True
        del self.unasked[0]


def find_command(line: str, commands: Commands) -> tuple[Command[Any, ..., Any], str]:
    """Return the command that a line starts with, and the rest of the line."""
    for count in (2, 1):
        head = re.match(rf"/\s*((?:\S+\s+){{{count - 1}}}\S+)", line)
        if head and (name := " ".join(head[1].casefold().split())) in commands:
            return commands[name], line[head.end() :]
    words = line[1:].casefold().split() or [""]
    if group := [name.split()[1] for name in commands if name.startswith(f"{words[0]} ")]:
        raise Mistake(f"/{words[0]} goes on with one of: {', '.join(group)}.")
    guess = closest(words[0], {name.split()[0] for name in commands})
    raise Mistake(f"There is no /{words[0]}. " + (f"Did you mean /{guess}?" if guess else "Try /help."))


def split_fields(command: Command[Any, ..., Any], rest: str) -> list[TypedOption]:
    """Return the typed options. A value with no name goes to the first option that is still wanted."""
    options = {option.display_name: option for option in command.parameters}
    marks: list[re.Match[str]] = []
    for mark in _OPTION.finditer(rest):
        name = mark["name"].casefold()
        if name in options:
            if any(name == earlier["name"].casefold() for earlier in marks):
                raise Mistake(f'{name} is given twice. If it is part of a value, put that value in "quotes".')
            marks.append(mark)
        elif not rest[: mark.start()].strip() or _is_misspelt(name, rest[mark.end("name") + 1 :], options):
            raise Mistake(f"/{command.qualified_name} has no option {name}. Type: {usage(command)}")
    starts = [mark.start() for mark in marks] + [len(rest)]
    fields = [
        TypedOption(options[mark["name"].casefold()], rest[mark.end("name") + 1 : end])
        for mark, end in zip(marks, starts[1:], strict=True)
    ]
    if bare := rest[: starts[0]].lstrip():
        given = {field.option.name for field in fields}
        wanted = [option for option in command.parameters if option.required] or command.parameters[:1]
        free = [option for option in wanted if option.name not in given]
        if not free:
            raise Mistake(f"I don't know where “{bare.strip()}” goes. Type: {usage(command)}")
        fields.insert(0, TypedOption(free[0], bare, named=False))
    return fields


def usage(command: Command[Any, ..., Any]) -> str:
    words = [f"{o.display_name}:…" if o.required else f"[{o.display_name}:…]" for o in command.parameters]
    return " ".join([f"/{command.qualified_name}", *words])


def value_of(
    option: Parameter, text: str, mentions: Mapping[str, object], language: Language = ENGLISH
) -> Any:
    """Return the value that Discord's client would send. `mentions` has keys like `@Ana` and `#tavern`."""
    name = option.display_name
    if not text:
        raise Mistake(f"Put a value after {name}:, or leave it out.")
    if option.type is Kind.integer:
        return _integer(option, text)
    if option.type is Kind.attachment:
        return _file(text)
    if option.type is Kind.boolean:
        if text.casefold() not in _BOOLEANS:
            raise Mistake(f"{name} is True or False, not “{text}”.")
        return _BOOLEANS[text.casefold()]
    for choice in option.choices:  # A label such as "Kampf (fight)" is also found by its first part.
        label = language.render(internals.message_of(choice))
        if text.casefold() in (label.casefold(), label.casefold().partition(" (")[0]):
            return choice.value
    if offered := fixed_values(option, mentions):
        return pick(name, text, offered)
    return text


def fixed_values(option: Parameter, mentions: Mapping[str, object]) -> dict[str, object]:
    """Return every value that the option takes, by its name, if they can be listed."""
    if option.type is Kind.boolean:
        return {"True": True, "False": False}
    if sign := _SIGNS.get(option.type):
        return {name: value for name, value in mentions.items() if name.startswith(sign)}
    return {choice.name: choice.value for choice in option.choices}


def pick(what: str, text: str, offered: Mapping[str, T]) -> T:
    for name, value in offered.items():
        if name.lstrip("@#").casefold() == text.lstrip("@#").casefold():
            return value
    raise Mistake(f"{what} takes one of {', '.join(offered)}" + (f", not “{text}”." if text else "."))


def closest(typed: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    return next(iter(difflib.get_close_matches(typed.casefold(), list(known), 1, cutoff)), None)


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(r'"[^"]*"', text) else text


def _is_misspelt(name: str, after: str, options: Mapping[str, Parameter]) -> bool:
    # A space after the colon is prose, as in "label:Two secrets: one kept".
    return bool(after[:1].strip() and closest(name, options, cutoff=0.8))


def _integer(option: Parameter, text: str) -> int:
    plain = re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)).removeprefix("#")
    if not re.fullmatch(r"[+-]?[0-9]{1,15}", plain):
        raise Mistake(f"{option.display_name} is a whole number, not “{text}”.")
    number, low, high = int(plain), option.min_value, option.max_value
    if low is not None and high is not None and not low <= number <= high:
        raise Mistake(f"{option.display_name} goes from {low} to {high}, and {number} is outside that.")
    return number


def _file(text: str) -> tuple[str, bytes]:
    try:
        path = Path(text.strip("'")).expanduser()  # Terminals quote a file that is dropped on them.
        if not path.is_file():
            raise Mistake(f"There is no file at {path}.")
        with path.open("rb") as file:
            content = file.read(limits.UPLOAD_BYTES + 1)
    except (OSError, RuntimeError, ValueError) as error:
        raise Mistake(f"{text} cannot be read ({getattr(error, 'strerror', None) or error}).") from None
    if len(content) > limits.UPLOAD_BYTES:
        raise Mistake(f"{path.name} is too large: the limit is {limits.UPLOAD_BYTES >> 20} MiB.")
    return path.name, content
