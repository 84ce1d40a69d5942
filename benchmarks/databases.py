"""Large databases, made by copying the sample table's rows."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection

from benchmarks.checks import require, require_pools_match_log
from benchmarks.sample_table import IDS_A_TABLE, SampleTable
from bot.core import schema

ENTRIES_A_TABLE = 100


def build_many_tables(path: Path, count: int) -> None:
    """Tables counted from 1 to `count`, each with its own channel, people and session name."""
    table, user_shift = "table_id + copy", f"{IDS_A_TABLE} * copy"
    columns_by_relation = {
        "tables": {"id": "id + copy"},
        "places": {"table_id": table, "own_table_id": table, "channel_id": "channel_id + copy"},
        "gms": {"table_id": table, "id": f"id + {user_shift}"},
        "characters": {"table_id": table, "owner_id": f"owner_id + {user_shift}"},
        "people": {"table_id": table, "user_id": f"user_id + {user_shift}"},
        # The name is in the title of a session's charts, so no table's charts are another's cached ones.
        "sessions": {"table_id": table, "name": "printf('Night %05d', copy)"},
        "entries": {
            "table_id": table,
            "user_id": f"user_id + {user_shift}",
            "pressed_by": f"pressed_by + {user_shift}",
        },
        "cards": {"table_id": table, "channel_id": "channel_id + copy"},
        "changes": {"table_id": table},
    }
    with _building(path, count * ENTRIES_A_TABLE) as db:
        sample = SampleTable(db)
        sample.play_session(ENTRIES_A_TABLE - sample.entries)
        for relation, columns in columns_by_relation.items():
            _copy(db, relation, count - 1, columns)
        require_pools_match_log(db, sample.id + count - 1)


def build_long_log(path: Path, entries: int, crowd_at: int | None = None) -> None:
    """One table, after many sessions. Entry `crowd_at` is a `/char create count:100`."""
    with _building(path, entries) as db:
        sample = SampleTable(db)
        if crowd_at:
            _play_until(db, sample, crowd_at - 1)
            sample.create_crowd()
            sample.end_session()
        _play_until(db, sample, entries)
        require_pools_match_log(db, sample.id)


def _play_until(db: Connection, sample: SampleTable, last_entry: int) -> None:
    length = ENTRIES_A_TABLE
    # The second session leaves every pool as the first did, so it can be repeated at will.
    for _ in range(2):
        sample.play_session(length - 1)
        sample.end_session()
    before, copies = sample.entries - length, (last_entry - sample.entries) // length - 1

    def later(*columns: str) -> dict[str, str]:
        return {column: f"{column} + {length} * copy" for column in columns}

    session = {"number": "number + copy", "name": "'Session ' || (number + copy)"}
    number, undone = "json_extract(event, '$.session') + copy", "json_extract(event, '$.entries[0]')"
    event = f"""CASE
        WHEN kind = 'undo' THEN json_replace(event, '$.entries[0]', {undone} + {length} * copy)
        WHEN kind IN ('session_start', 'session_end')
            THEN json_replace(event, '$.session', {number}, '$.name', 'Session ' || ({number}))
        ELSE event END"""
    _copy(db, "sessions", copies, later("first_entry", "last_entry") | session, f"first_entry > {before}")
    _copy(
        db, "entries", copies, later("number", "parent", "undone_by") | {"event": event}, f"number > {before}"
    )
    for relation in ("changes", "cards"):
        _copy(db, relation, copies, later("entry"), f"entry > {before}")
    sample.play_session(last_entry - sample.entries)


@contextmanager
def _building(path: Path, entries: int) -> Iterator[Connection]:
    schema.prepare(path)
    with closing(schema.connect(path)) as db:
        # Without a write-ahead log the rows are written once. The bot turns it back on.
        db.executescript("PRAGMA journal_mode = DELETE; PRAGMA foreign_keys = ON; BEGIN")
        yield db
        db.execute("COMMIT")
        (stored,) = db.execute("SELECT count(*) FROM entries").fetchone()
        require(stored == entries, f"built {stored:,} entries, not {entries:,}")


def _copy(db: Connection, relation: str, copies: int, changed: dict[str, str], where: str = "true") -> None:
    """Repeat rows. `changed` holds SQL for the columns that differ, in which `copy` counts from 1."""
    require(copies > 0, f"too small a database to repeat any {relation}")
    columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (relation,))]
    db.execute(f"CREATE TEMP TABLE originals AS SELECT * FROM {relation} WHERE {where}")
    db.execute(
        f"""WITH RECURSIVE copies (copy) AS (SELECT 1 UNION ALL SELECT copy + 1 FROM copies WHERE copy < ?)
        INSERT INTO {relation} SELECT {", ".join(changed.get(name, name) for name in columns)}
        FROM copies CROSS JOIN originals""",
        (copies,),
    )
    db.execute("DROP TABLE originals")
