"""Declaring commands and their options, with the descriptions and suggestions that several share."""

import asyncio
import logging
import re
from collections.abc import Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any, TypeVar, get_args

from discord import app_commands
from discord.app_commands import Choice, Range
from discord.utils import MISSING

from bot.chat.base import Interaction
from bot.chat.callers import caller_of
from bot.core import groups, suggestions
from bot.core.entry import EntryView
from bot.core.records import Character
from bot.core.transaction import Transaction, find_table
from bot.text import clipped, length, unmarked
from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import Language, Text, _, layout, pgettext

log = logging.getLogger(__name__)

T = TypeVar("T")
Ap = Range[int, 0, limits.AP]
Amount = Range[int, 1, limits.AP]

_PATIENCE = 2.0  # Suggestions cannot be deferred, so they get only this many seconds.
_WHO = _("Who, if not your active character")
_WHO_OR_SEVERAL = _("Who, if not your active character; or several: Goblin *, or Kenji, Sable")
_SETTINGS = {
    # Translators: Keep the English after your word, as cards and pasted commands use it: "fragen (ask)".
    "ask": pgettext("choice", "ask"),
    "npcs": pgettext("choice", "npcs"),
    "auto": pgettext("choice", "auto"),
    "off": pgettext("choice", "off"),
    "session": pgettext("choice", "session"),
    "turn": pgettext("choice", "turn"),
    "empty": pgettext("choice", "empty"),
    "wounds": pgettext("choice", "wounds"),
    "forgive": pgettext("choice", "forgive"),
    "debt": pgettext("choice", "debt"),
    "waiting": pgettext("choice", "waiting"),
    "turns": pgettext("choice", "turns"),
    "shown": pgettext("choice", "shown"),
    "hidden": pgettext("choice", "hidden"),
    "pictures": pgettext("choice", "pictures"),
    "text": pgettext("choice", "text"),
}


@dataclass(frozen=True)
class Option:
    """An option's description, and the function that suggests values for it, as a mapping to their labels.

    `suggest` takes the transaction, what has been typed, and the value of each other option that it `reads`.
    """

    description: Text
    suggest: Callable[..., Mapping[Any, Text]]
    reads: Sequence[str] = ()


@dataclass(frozen=True)
class OneOf:
    """The description of an option that has fixed choices, and their labels by value."""

    description: Text
    labels: Mapping[str, Text]


def translatable(description: Text) -> app_commands.locale_str:
    """Return a description in English, with its message kept for discord.py's translator."""
    return app_commands.locale_str(str(description), text=description)


def command(
    description: Text, name: str = MISSING
) -> Callable[[Callable[..., Any]], app_commands.Command[Any, ..., Any]]:
    return app_commands.command(name=name, description=translatable(description))


def options(**described: Text | Option | OneOf) -> Callable[[T], T]:
    """Describe a command's options, and give suggestions or choices to those that have them."""

    def decorate(command: T) -> T:
        words, suggesting, choices = {}, {}, {}
        for name, option in described.items():
            words[name] = translatable(option.description if isinstance(option, Option | OneOf) else option)
            if isinstance(option, Option):
                suggesting[name] = _autocomplete(option)
            elif isinstance(option, OneOf):
                labels = option.labels.items()
                choices[name] = [Choice(name=translatable(label), value=value) for value, label in labels]
        command = app_commands.choices(**choices)(app_commands.describe(**words)(command))
        return app_commands.autocomplete(**suggesting)(command)

    return decorate


def rule(kind: Any, description: Text) -> OneOf:
    """Return an option that takes the settings of one of the table's rules, given as a Literal type."""
    return OneOf(description, {setting: _SETTINGS[setting] for setting in get_args(kind)})


def character(fits: suggestions.Fits, description: Text = _WHO) -> Option:
    return Option(description, lambda tx, typed: suggestions.characters(tx, typed, fits))


def or_away(option: Option) -> Option:
    """Have an option suggest those who are away. It reads them only if nobody in play matches."""
    return Option(
        option.description, lambda tx, typed: option.suggest(tx, typed) or suggestions.those_away(tx, typed)
    )


def characters(fits: suggestions.Fits, description: Text = _WHO_OR_SEVERAL) -> Option:
    """Return an option that takes one character, a group or a list."""
    return Option(description, lambda tx, typed: suggestions.characters_and_groups(tx, typed, fits))


def cast_menu(cast: Sequence[Character], label: Callable[[Character], Text]) -> dict[str, Text]:
    """Return a menu's labels by character number. A group stands before its first member, marked by `*`."""
    mobs = {members[0].number: (stem, len(members)) for stem, members in groups.among(cast).items()}
    labels: dict[str, Text] = {}
    for who in cast:
        stem, count = mobs.get(who.number, ("", 0))
        if count > 1:
            labels[f"{who.number}*"] = _("All {stem} ×{count}", stem=stem, count=count)
        labels[str(who.number)] = label(who)
    return labels


def entry(offer: Callable[[Transaction, str], EntryView], description: Text) -> Option:
    def suggest(tx: Transaction, typed: str) -> dict[str, Text]:
        view = offer(tx, typed)
        return {str(e.number): layout("#{0} {1}", e.number, unmarked(view.words(e))) for e in view.entries}

    return Option(description, suggest)


def entry_number(typed: str | int | None) -> int | None:
    """Return the number in `41`, `#41` or a suggestion's label. A client with old commands sends an int."""
    if typed is None:
        return None
    if found := re.fullmatch(r"#(\d{1,18})(?:\s.*)?|(\d{1,18})", names.plain(str(typed)[: limits.LABEL])):
        return int(found[1] or found[2])
    raise Refusal(
        _("{typed} is not an entry's number. Type one from /log, like 41.", typed=names.quoted(str(typed)))
    )


def _autocomplete(option: Option) -> Callable[[Interaction, Any], Coroutine[Any, Any, list[Choice[Any]]]]:
    async def autocomplete(interaction: Interaction, typed: Any) -> list[Choice[Any]]:
        def work(db: Connection) -> tuple[Mapping[Any, Text], Language]:
            caller, filled = caller_of(interaction), interaction.namespace
            tx = Transaction(db, caller, find_table(db, caller.place), interaction.client.roll_die)
            others = (None if (value := getattr(filled, name)) == "" else value for name in option.reads)
            return option.suggest(tx, str(typed)[: limits.EXPRESSION], *others), tx.language

        try:
            offers, language = await asyncio.wait_for(interaction.client.db.read(work), _PATIENCE)
        except (Refusal, TimeoutError):
            return []
        except Exception:
            log.exception("Suggestions failed")
            return []
        fitting = [
            (value, label) for value, label in offers.items() if length(str(value)) <= suggestions.LONGEST
        ]
        return [
            Choice(name=clipped(language.render(label), suggestions.LONGEST), value=value)
            for value, label in fitting[: suggestions.MOST]
        ]

    return autocomplete


ACTOR = character(suggestions.own)
ACTORS = characters(suggestions.own)
