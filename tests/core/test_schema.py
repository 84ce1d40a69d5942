import sqlite3
import sys
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from bot.core import database, posts, schema, tables
from bot.core.records import Sighting
from bot.core.store import Scope
from tests.core.spoiled import SPOILED, leave_in_log


@pytest.fixture
def path(tmp_path):
    return tmp_path / ("odd name#%.db" if sys.platform == "win32" else "odd name?#%.db")


@pytest.fixture
def release(monkeypatch):
    """Adds migrations to the real ones."""
    real = schema.migrations()
    return lambda *scripts: monkeypatch.setattr(schema, "migrations", lambda: [*real, *scripts])


def added_tables(path):
    with closing(schema.connect(path)) as db:
        return [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE name LIKE 'added%'")]


def test_migrations_are_numbered_from_one_because_a_database_counts_them():
    numbers = sorted(int(file.name[:4]) for file in (Path(__file__).parents[2] / "migrations").glob("*.sql"))
    assert numbers == list(range(1, len(schema.migrations()) + 1))


@pytest.mark.parametrize(
    ("file", "uri"),
    [
        (PurePosixPath("/srv/dés?#%.db"), "file:///srv/d%C3%A9s%3F%23%25.db"),
        (PureWindowsPath(r"C:\My games\a.db"), "file:///C:/My%20games/a.db"),
        (PureWindowsPath(r"\\nas\backups\a.db"), "file:////nas/backups/a.db"),
    ],
)
def test_a_path_is_spelled_as_sqlite_reads_it(file, uri):
    assert schema.file_uri(file) == uri


@pytest.mark.parametrize("kind", SPOILED)
def test_a_spoiled_file_is_refused_untouched(path, kind):
    words = SPOILED[kind](path)
    before = path.read_bytes()
    with pytest.raises(schema.DatabaseError, match=words):
        schema.prepare(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_newer_release_that_was_killed_has_its_log_left_untouched_too(path):
    schema.prepare(path)
    leave_in_log(path, "PRAGMA user_version = 999")
    files = (path, path.with_name(f"{path.name}-wal"))
    before = [file.read_bytes() for file in files]
    with pytest.raises(schema.DatabaseError, match="newer"):
        schema.prepare(path)
    assert [file.read_bytes() for file in files] == before


def test_a_new_or_current_database_is_not_backed_up(path, release):
    release("CREATE TABLE added (n);")
    schema.prepare(path)
    schema.prepare(path)
    assert added_tables(path) == ["added"]
    assert list(path.parent.iterdir()) == [path]


def test_one_backup_comes_before_all_the_migrations(path, release):
    schema.prepare(path)
    release("CREATE TABLE added1 (n DEFAULT ';'); -- one; or two", "CREATE TABLE added2 (n)")
    schema.prepare(path)
    (backup,) = path.parent.glob("*.before-*")
    assert (added_tables(backup), added_tables(path)) == ([], ["added1", "added2"])


@pytest.mark.parametrize("mistake", ["SELECT * FROM nowhere", "INSERT INTO receipts (id) VALUES (1), (1)"])
def test_a_migration_that_fails_is_taken_back_whole(path, release, mistake):
    schema.prepare(path)
    release("CREATE TABLE added1 (n);", f"CREATE TABLE added2 (n); {mistake};")
    with pytest.raises(schema.DatabaseError, match="could not be migrated"):
        schema.prepare(path)
    assert added_tables(path) == ["added1"]


def test_nothing_is_migrated_without_its_backup(path, release, monkeypatch):
    def no_room(source, destination):
        raise sqlite3.OperationalError("database or disk is full")

    schema.prepare(path)
    release("CREATE TABLE added (n);")
    monkeypatch.setattr(schema, "copy", no_room)
    with pytest.raises(schema.DatabaseError, match="disk is full"):
        schema.prepare(path)
    assert added_tables(path) == []


async def test_a_lock_that_outlasts_the_start_is_named(path, monkeypatch):
    schema.prepare(path)
    monkeypatch.setattr(database, "_START_PATIENCE", 0)
    with closing(schema.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(schema.Locked):
            await database.Database(path).open()


def test_an_upgrade_knows_who_has_played_in_a_private_thread_and_redraws_recent_boards(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript((Path(__file__).parents[1] / "promises/database-3.sql").read_text(encoding="utf-8"))
        table_id, user_id = db.execute("SELECT table_id, user_id FROM entries WHERE number = 1").fetchone()
        db.execute("UPDATE entries SET thread_id = 77 WHERE number = 1")
        db.execute("UPDATE entries SET at = CAST(strftime('%s', 'now') AS INTEGER)")
        db.execute("DELETE FROM boards")
        db.execute("INSERT INTO boards VALUES (5, ?, 6)", (table_id,))
    schema.prepare(path)
    with closing(sqlite3.connect(path)) as db:
        assert tables.SIGHTINGS.all(Scope(db, table_id)) == [Sighting(77, user_id, 0)]
        assert posts.behind(db) == [(table_id, posts.BOARDS, 5)]
