"""Reading the log, a page at a time."""

from dataclasses import dataclass
from itertools import islice

from bot import text
from bot.core import log, suggestions, tables, views
from bot.core.entry import Entry, EntryView
from bot.core.events import Withheld
from bot.core.records import Character
from bot.core.suggestions import Suggestions
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from bot.features.sessions import rules as sessions
from mechanics import names
from mechanics.messages import Text, _

PAGE = 10


@dataclass(frozen=True, slots=True)
class LogFilter:
    character: int | None = None
    first: int = 0
    last: int = tables.END


@dataclass(frozen=True, slots=True)
class Page:
    view: EntryView  # The newest entry comes first.
    scope: LogFilter
    newer: bool
    older: bool


def first_page(tx: Transaction, character: str | None, session: str | None) -> Page:
    scope = filter_of(tx, character, session)
    return page(tx, scope, scope.last + 1, older=True)


def page(tx: Transaction, scope: LogFilter, beyond: int, older: bool) -> Page:
    """Return the entries that are just older, or just newer, than number `beyond`."""
    first, last = (scope.first, beyond - 1) if older else (beyond + 1, scope.last)
    played = log.involving(tx, scope.character, first, last, newest_first=older)
    viewer = Viewer(tx)
    fitting = (entry for entry in played if (shown := views.seen(viewer, entry)) and _belongs(shown, scope))
    found = list(islice(fitting, PAGE + 1))
    view = views.of_entries(viewer, sorted(found[:PAGE], key=lambda entry: -entry.number))
    more = len(found) > PAGE
    return Page(view, scope, newer=beyond <= scope.last if older else more, older=more or not older)


def log_line(view: EntryView, entry: Entry, in_full: bool = False) -> Text:
    line = view.words(entry, in_full)
    if entry.undone_by:
        line = _("~~{entry}~~ undone by #{number}", entry=line, number=entry.undone_by)
    return text.sentences(f"`#{entry.number}`", line)


def filter_of(tx: Transaction, character: str | None, session: str | None) -> LogFilter:
    number = None
    if character is not None:
        known = remembered(tx)
        living = [name for name in names.matches(character, known) if not known[name].deleted]
        missing = _("There is no character called {typed}.", typed=names.quoted(character))
        name = living[0] if len(living) == 1 else names.pick(missing, character, known)
        number = known[name].number
    if session is None:
        return LogFilter(number)
    found = sessions.find(tx, session)
    return LogFilter(number, found.first_entry, found.last_entry or tables.END)


def remembered(tx: Transaction) -> dict[str, Character]:
    """Return everyone whose past the caller may read. A living character hides a deleted namesake."""
    viewer = Viewer(tx)
    known = [who for who in tables.CHARACTERS.all(tx) if viewer.sees(who)]
    latest = {names.fold(who.name): who for who in sorted(known, key=lambda who: not who.deleted)}
    return {who.name: who for who in sorted(latest.values(), key=lambda who: who.deleted)}


def logged_characters(tx: Transaction, typed: str) -> Suggestions:
    return suggestions.matching(typed, remembered(tx))


def _belongs(entry: Entry, scope: LogFilter) -> bool:
    """Return whether an entry passes the filter as its reader sees it, so that no secret target shows."""
    cast = [entry.character] if isinstance(entry.event, Withheld) else entry.involved
    return entry.event.listed and (scope.character is None or scope.character in cast)
