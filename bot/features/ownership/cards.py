"""A whole table as a JSON, CSV or Markdown file. The bot runs this in a worker, on its own connection."""

import csv
import gzip
import io
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection

from bot import locales, text
from bot.chat.card import Attachment, Card
from bot.core import features, log, schema, tables, wording
from bot.core.entry import Entry, EntryView
from bot.core.features import Archive
from bot.core.store import Scope
from bot.features.dice.events import Roll, Rolling
from bot.features.history.rules import log_line
from bot.features.ownership import archive
from bot.features.ownership import rules as ownership
from bot.features.rosters.cells import guarded
from bot.features.sessions import rules as sessions
from bot.features.sessions.rules import SessionEnd
from bot.worker.declaring import FILES, job
from mechanics import limits
from mechanics.errors import Refusal
from mechanics.messages import Text, _

TOO_LARGE = Card(_("This table is too large to export. Ask whoever hosts me for a backup."), private=True)

_COLUMNS = (
    "entry time session kind player character target label result dice ap_change secret undone_by summary"
)
_MOST_PARTS = 10  # This is enough for any table within the default quota.
_WHOLE_TABLE = _("This is the whole table, secret rolls and hidden NPCs included.")
_NO_WAY_BACK = _("It is too large for /table import: only a backup of the whole database can bring it back.")


def export(database: Path, table_id: int, format: str, upload_limit: int) -> list[Card]:
    """Return a card with the file, or one card for each part of a file that is too large to upload whole."""
    with closing(schema.connect(database, mode="ro")) as db:
        db.execute("BEGIN")
        file, warning = as_file(db, table_id, format, upload_limit)
    words = text.lines(_WHOLE_TABLE, warning and text.bold(warning))
    starts = range(0, len(file.content), upload_limit)
    if len(starts) == 1:
        return [Card(words, attachments=[file], private=True)]
    if len(starts) > _MOST_PARTS:
        return [TOO_LARGE]
    how = _("Join the parts in order to get `{name}`, or open the first with 7-Zip.", name=file.name)
    cards = []
    for part, start in enumerate(starts, 1):
        label = _("Part {part} of {count}", part=part, count=len(starts))
        piece = Attachment(f"{file.name}.{part:03}", file.content[start : start + upload_limit])
        caption = text.lines(words, how, label) if part == 1 else label
        cards.append(Card(caption, attachments=[piece], private=True))
    return cards


def as_file(
    db: Connection, table_id: int, format: str, upload_limit: int = limits.UPLOAD_BYTES
) -> tuple[Attachment, Text]:
    """Return the table as a file, and a warning if that file is too large to import."""
    if not (head := ownership.read_head(db, table_id)):
        raise Refusal(_("This table has just been wiped."))
    history, language = log.between(Scope(db, table_id)), locales.language(head.rules.language)
    if format == "json":
        name, content = "table.json", archive.write(head, history)
    elif format == "csv":
        name, content = "log.csv", _as_csv(head, history, language.render)
    else:
        name, content = "transcript.md", _as_markdown(head, history, language.render)
    size = len(content)
    # Our own limit counts too, or a server that allows larger uploads would get a file that we cannot import.
    if size > min(upload_limit, limits.UPLOAD_BYTES):
        name, content = f"{name}.gz", gzip.compress(content, compresslevel=6)
    too_large = format == "json" and (size > limits.UNPACKED_BYTES or len(content) > limits.UPLOAD_BYTES)
    return Attachment(name, content), _NO_WAY_BACK if too_large else ""


@job(FILES, deadline=120)
def export_table() -> Callable[[Path, int, str, int], list[Card]]:
    return export


def _as_csv(archive: Archive, history: Iterable[Entry], say: Callable[[Text], str]) -> bytes:
    view, sheet, session = _view(archive), io.StringIO(), ""
    starts = {session.first_entry: session.name for session in archive[sessions.SESSIONS]}
    rows = csv.writer(sheet)
    rows.writerow(_COLUMNS.split())
    for entry in history:
        session = starts.get(entry.number, session)
        event = entry.event
        label, target = (event.label, event.target) if isinstance(event, Rolling) else ("", None)
        result = say(event.worded(event.result.id)) if isinstance(event, Roll) else ""
        faces = event.result.faces if isinstance(event, Roll) else []
        cast = ["" if number is None else view.cast[number].name for number in (entry.character, target)]
        dice = " ".join(f"d{sides}:{face}" for sides, face in faces)
        moves = [f"{view.cast[c.character].name} {c.ap_delta:+}" for c in entry.changes if c.ap_delta]
        player = say(view.people[entry.user_id])
        words = [session, event.kind, player, *cast, label, text.unmarked(result), dice, "; ".join(moves)]
        secret = "yes" if entry.audience.secret or entry.audience.thread_id else ""
        summary = guarded(text.unmarked(say(view.words(entry, in_full=True))))
        rows.writerow([entry.number, _time(entry), *map(guarded, words), secret, entry.undone_by, summary])
        session = "" if isinstance(event, SessionEnd) else session
    return sheet.getvalue().encode("utf-8-sig")  # Excel needs the byte-order mark to read UTF-8.


def _as_markdown(archive: Archive, history: Iterable[Entry], say: Callable[[Text], str]) -> bytes:
    view = _view(archive)
    starts = {session.first_entry: text.safe(session.title) for session in archive[sessions.SESSIONS]}
    page = [say(_("# Table transcript")), "", say(_("Times are UTC.")), "", say(_("## Characters")), ""]
    for who in archive[tables.CHARACTERS]:
        if not who.deleted:
            player = _("NPC") if who.npc else text.safe(view.people[who.owner_id])
            attributes = ", ".join(f"{text.safe(name)} {value}" for name, value in who.attributes.items())
            pool = who.pool and _("{ap}/{maximum} AP", ap=who.pool.ap, maximum=who.pool.maximum)
            page.append(
                "- " + say(text.dotted(wording.named(who), player, who.away and _("away"), pool, attributes))
            )
    page += ["- " + say(line) for feature in features.INSTALLED for line in feature.transcript(archive)]
    after_session = True
    for entry in history:
        if entry.number in starts or after_session:
            page += ["", "## " + say(starts.get(entry.number, _("Outside a session"))), ""]
        page.append(f"- {_time(entry)[:-3]} {say(log_line(view, entry, in_full=True))}")
        after_session = isinstance(entry.event, SessionEnd)
    return "\n".join([*page, ""]).encode()


def _view(archive: Archive) -> EntryView:
    people: defaultdict[int | None, Text] = defaultdict(lambda: _("Someone"))
    people.update((person.user_id, person.name) for person in archive[tables.PEOPLE])
    cast = {who.number: who for who in archive[tables.CHARACTERS]}
    return EntryView(0, archive.era, [], cast, people)


def _time(entry: Entry) -> str:
    return f"{datetime.fromtimestamp(entry.at, UTC):%Y-%m-%d %H:%M:%S}"
