"""Files that must not be used as the database. Each maker returns words from the expected refusal."""

import sqlite3
import subprocess
import sys
from contextlib import closing

from bot.core import schema

_PAGE = 4096
_DIE_AFTER = (
    "import os, sqlite3, sys; (db := sqlite3.connect(sys.argv[1])).executescript(sys.argv[2]); os._exit(0)"
)


def leave_in_log(path, script):
    """Commit in a process that dies before it can move the write-ahead log into the file."""
    subprocess.run([sys.executable, "-c", _DIE_AFTER, path, script], check=True)


def damaged(path):
    schema.prepare(path)
    with path.open("r+b") as file:
        file.seek(-2 * _PAGE, 2)
        file.write(b"\xff" * _PAGE)
    return "is damaged"


def truncated(path):
    schema.prepare(path)
    path.write_bytes(path.read_bytes()[: 3 * _PAGE])
    return "is damaged"


def text(path):
    path.write_text("name,ap\nKenji,12\n" * 50)
    return "is not a database"


def foreign(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE recipes (name)")
    return "is not a Clatter database"


def newer(path):
    schema.prepare(path)
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 999")
    return "from a newer Clatter"


SPOILED = {maker.__name__: maker for maker in (damaged, truncated, text, foreign, newer)}
