"""Reading an uploaded roster. The content tells its kind, as extensions are often wrong."""

import dataclasses
import re

from bot.files.roster import Roster, from_csv, from_json, rows
from bot.files.roster.decoding import decoded
from bot.files.roster.grid import COPY_IT_OUT, SAVE_AGAIN, Grid
from mechanics import limits
from mechanics.errors import Refusal

_UNREADABLE_KINDS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(?:hei|avif|mif)": "a picture",
    rb"%PDF-": "a PDF",
    rb"\{\\rtf": "a rich text document",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table|meta)": "a web page or XML",
}
# Text copied out of a chat message keeps its code block.
_CODE_FENCE = re.compile(r"```\w*\r?\n(.*\n)```", re.DOTALL)


def read(filename: str, content: bytes, locale: str = "en-US") -> Roster:
    if len(content) > limits.UPLOAD_BYTES:
        raise Refusal(f"A roster file can be {limits.UPLOAD_BYTES // 2**20} MiB at most. {COPY_IT_OUT}")
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from bot.files.roster import from_xlsx  # openpyxl is slow to load, and most rosters are text

        return rows.roster_of(from_xlsx.grid_of(content), r"\d+/\d+")
    for signature, kind in _UNREADABLE_KINDS.items():
        if re.match(signature, content[:200], re.DOTALL):
            raise Refusal(f"This file is {kind}, which I can't read. {SAVE_AGAIN}")
    text, code_page = decoded(content, locale)
    return dataclasses.replace(rows.roster_of(_grid(filename, text), r"\d+ of \d+"), code_page=code_page)


def _grid(filename: str, text: str) -> Grid:
    text = text.replace("\ufeff", "").rstrip("\0\x1a")
    if fenced := _CODE_FENCE.fullmatch(text.strip()):
        text = fenced[1]
    if not text.strip():
        raise Refusal("This file is empty. Save the roster again, and import that.")
    if "\0" in text:
        raise Refusal(f"This file is not CSV, TSV, xlsx or JSON. {SAVE_AGAIN}")
    # A bracket alone is not enough: a CSV file's title may be “[Draft] Our heroes”.
    opening = r"\s*[\[{/]" if filename.lower().endswith(".json") else r'\s*(?:\{\s*["}]|\[\s*[\[{\]])'
    return from_json.grid_of(text) if re.match(opening, text) else from_csv.grid_of(text)
