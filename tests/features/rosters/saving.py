"""Making a roster's file, and reading it under a name that gives no hint of its kind."""

import io
import zipfile

import pytest
from openpyxl import Workbook

from bot.features.rosters.omissions import _omission_note
from bot.features.rosters.reading import read
from mechanics import names
from mechanics.errors import Refusal
from mechanics.messages import Message


def roster(content, filename="table"):
    return read(filename, content if isinstance(content, bytes) else content.encode())


def refusal(content, filename="table"):
    with pytest.raises(Refusal) as caught:
        roster(content, filename)
    return caught.value


def fields(said):
    """Return a note's or a refusal's fields in English, with those of its first bad cell's fault."""
    found = said.fields
    if "fault" in found:
        found |= found.pop("fault").fields
    return {name: str(value) if isinstance(value, Message) else value for name, value in found.items()}


def left_out(why, heading):
    """Return the note that a column was left out for this reason."""
    return _omission_note(why, names.listed([names.quoted(heading)]))


def workbook(hidden=(), **sheets):
    book, content = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()
