"""Reading the log, a page at a time."""

from dataclasses import dataclass
from itertools import islice

from bot.core import log, suggestions, tables, views
from bot.core.entry import Entry, EntryView
from bot.core.events import Withheld
from bot.core.records import Character
from bot.core.suggestions import Suggestions
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from bot.features.sessions import rules as sessions
from mechanics import names
from mechanics.messages import _

PAGE = 10


@dataclass(frozen=True, slots=True)
class LogFilter:
    character: int | None = None
    first: int = 0
    last: int = tables.END


@dataclass(frozen=True, slots=True)
class Page:
    view: EntryView  # newest first
    scope: LogFilter
    newer: bool
    older: bool


def remembered(tx: Transaction) -> dict[str, Character]:
    """Everyone whose past the caller may read. The living shadow the deleted of the same name."""
    viewer = Viewer(tx)
    known = [who for who in tables.CHARACTERS.all(tx) if viewer.sees(who)]
    latest = {names.fold(who.name): who for who in sorted(known, key=lambda who: not who.deleted)}
    return {who.name: who for who in sorted(latest.values(), key=lambda who: who.deleted)}


def first_page(tx: Transaction, character: str | None, session: str | None) -> Page:
    scope = filter_of(tx, character, session)
    return page(tx, scope, scope.last + 1, older=True)


def page(tx: Transaction, scope: LogFilter, beyond: int, older: bool) -> Page:
    """The entries just older, or just newer, than number `beyond`."""
    first, last = (scope.first, beyond - 1) if older else (beyond + 1, scope.last)
    played = log.involving(tx, scope.character, first, last, newest_first=older)
    viewer = Viewer(tx)
    found = list(
        islice((e for e in played if (shown := views.seen(viewer, e)) and _belongs(shown, scope)), PAGE + 1)
    )
    told = views.of_entries(viewer, sorted(found[:PAGE], key=lambda entry: -entry.number))
    more = len(found) > PAGE
    return Page(told, scope, newer=beyond <= scope.last if older else more, older=more or not older)


def filter_of(tx: Transaction, character: str | None, session: str | None) -> LogFilter:
    number = None
    if character is not None:
        known = remembered(tx)
        living = [name for name in names.matches(character, known) if not known[name].deleted]
        name = (
            living[0]
            if len(living) == 1
            else names.pick(
                _("There is no character called {typed}.", typed=names.quoted(character)), character, known
            )
        )
        number = known[name].number
    if session is None:
        return LogFilter(number)
    found = sessions.find(tx, session)
    return LogFilter(number, found.first_entry, found.last_entry or tables.END)


def logged_characters(tx: Transaction, typed: str) -> Suggestions:
    return suggestions.matching(typed, remembered(tx))


def _belongs(entry: Entry, scope: LogFilter) -> bool:
    """Asked again of what the reader sees, or the filter would give away a secret roll's target."""
    cast = [entry.character] if isinstance(entry.event, Withheld) else entry.involved
    return entry.event.listed and (scope.character is None or scope.character in cast)
