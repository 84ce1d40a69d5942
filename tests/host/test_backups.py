"""`clatter backup` and `clatter restore`, and the backup that comes before a migration."""

import os
import signal
import sqlite3
from contextlib import closing

import pytest

from bot.core import schema
from bot.host import NEEDS_A_PERSON, CannotRun, backups
from tests.books import check_books
from tests.core.spoiled import SPOILED, leave_in_log
from tests.wire.load import Load
from tests.wire.rig import ANA, logged, reply_so_far, timed_stop, until

NEXT_RELEASE = "tests.wire.entry_points:next_release"
# It writes more than SQLite keeps in memory, and then never ends.
ENDLESS_MIGRATION = """UPDATE characters SET ap = 0;
    CREATE TABLE added AS SELECT zeroblob(8000000);
    WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT max(n) FROM up;"""


def column(path, query):
    with closing(sqlite3.connect(path)) as db:
        return [value for (value,) in db.execute(query)]


def marked(path, mark):
    schema.prepare(path)
    with closing(schema.connect(path)) as db:
        db.execute("INSERT INTO receipts (id) VALUES (?)", (mark,))
    return path


def marks(path):
    return column(path, "SELECT id FROM receipts")


def kept_beside(database):
    (kept,) = (file for file in database.parent.glob("*.replaced-*") if file.name[-1].isdigit())
    return kept


@pytest.fixture
def database(tmp_path):
    return tmp_path / "clatter.db"


@pytest.fixture
def saved(tmp_path):
    backups.backup(marked(tmp_path / "source.db", 1), tmp_path / "saved.db")
    return tmp_path / "saved.db"


async def test_a_backup_under_load_is_whole_and_has_all_that_was_acknowledged(rig):
    load = Load(rig, [rig.table() for _ in range(2)])
    async with rig.running():
        await load.prepare()
        async with load.playing():
            acknowledged = {label for label, roll in load.rolls.items() if reply_so_far(roll)}
            assert (await rig.run("backup", "copy.db"))[0] == 0
    assert [file.name for file in rig.folder.glob("copy*")] == ["copy.db"]
    check_books(rig.folder / "copy.db")
    assert acknowledged <= set(
        column(rig.folder / "copy.db", "SELECT json_extract(event, '$.label') FROM entries")
    )
    assert load.audit()["acknowledged"] > len(acknowledged)


async def test_a_restore_waits_for_the_bot_to_stop_and_keeps_what_it_replaces(rig):
    table = rig.table()
    async with rig.running():
        await table.create(ANA, "Kenji", 10)
        await rig.run("backup", "copy.db")
        code, output = await rig.run("restore", "copy.db")
        assert code == NEEDS_A_PERSON and "stop the bot first" in output
        await table.ask(ANA, "ap spend", amount=4)
    assert (rig.folder / "clatter.db-wal").stat().st_size  # The bot was killed.
    code, output = await rig.run("restore", "copy.db")
    assert code == 0 and kept_beside(rig.database).name in output
    assert column(kept_beside(rig.database), "SELECT ap FROM characters") == [6]
    async with rig.running():
        assert "10 → 9" in (await table.ask(ANA, "ap spend", amount=1)).text
    rig.check_books()


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM], ids=["kill", "stop"])
async def test_a_migration_cut_short_leaves_the_old_database_and_a_backup(rig, number):
    table, log = rig.table(), rig.folder / "clatter.db-wal"
    async with rig.running() as bot:
        await table.create(ANA, "Kenji", 10)
        await bot.stop()
    async with rig.running(target=NEXT_RELEASE, NEXT_MIGRATION=ENDLESS_MIGRATION, wait=False) as bot:
        await logged(bot, "Backed up")
        await until(lambda: log.stat().st_size > 4_000_000)
        code, seconds = await timed_stop(bot, number)
        assert (code, seconds < 5) == (0 if number == signal.SIGTERM else -number, True)
    async with rig.running(target=NEXT_RELEASE, NEXT_MIGRATION="CREATE TABLE added (n);"):
        assert "10 → 9" in (await table.ask(ANA, "ap spend", amount=1)).text
    rig.check_books()
    (backup,) = rig.folder.glob("*.before-*")
    assert column(backup, "SELECT ap FROM characters") == [10]
    assert column(backup, "PRAGMA user_version") == [len(schema.migrations())]


def test_a_backup_overwrites_nothing_and_creates_no_database(database, saved):
    with pytest.raises(CannotRun, match="There is no database"):
        backups.backup(database, database.with_name("copy.db"))
    assert not database.exists()
    with pytest.raises(CannotRun, match="already exists"):
        backups.backup(marked(database, 2), saved)
    assert marks(saved) == [1]
    with pytest.raises(CannotRun, match="could not be written"):
        backups.backup(database, database.parent / "missing" / "copy.db")


def test_a_damaged_database_is_not_passed_off_as_a_backup(database):
    with pytest.raises(schema.DatabaseError, match=SPOILED["damaged"](database)):
        backups.backup(database, database.with_name("copy.db"))
    assert list(database.parent.iterdir()) == [database]


def test_a_backup_is_as_private_as_the_database(database):
    marked(database, 1).chmod(0o600)
    backups.backup(database, copy := database.with_name("copy.db"))
    assert copy.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("kind", [*SPOILED, "empty", "missing"])
def test_a_bad_file_is_not_restored(database, kind):
    bad = database.with_name("bad.db")
    if kind == "empty":
        bad.touch()
    elif kind != "missing":
        SPOILED[kind](bad)
    before = marked(database, 2).read_bytes()
    with pytest.raises((CannotRun, schema.DatabaseError), match=r"bad\.db"):
        backups.restore(database, bad)
    assert database.read_bytes() == before


@pytest.mark.parametrize("kind", ["damaged", "text", "truncated"])
def test_a_restore_over_a_ruined_database(database, saved, kind):
    SPOILED[kind](database)
    ruin = database.read_bytes()
    backups.restore(database, saved)
    assert marks(database) == [1]
    assert kept_beside(database).read_bytes() == ruin


def test_a_log_whose_database_was_deleted_is_not_replayed_into_the_restored_one(database, saved):
    leave_in_log(marked(database, 2), "INSERT INTO receipts (id) VALUES (3)")
    database.unlink()
    backups.restore(database, saved)
    assert marks(database) == [1]


def test_a_restore_can_be_taken_back(database, saved):
    backups.restore(marked(database, 2), saved)
    backups.restore(database, kept_beside(database))
    assert marks(database) == [2]


def test_a_folder_is_not_moved_aside(database, saved):
    database.mkdir()
    with pytest.raises((CannotRun, schema.DatabaseError), match="DATABASE_PATH"):
        backups.restore(database, saved)
    assert database.is_dir()


def test_a_restore_goes_where_a_link_points(database, saved):
    database.symlink_to(real := marked(database.with_name("real.db"), 2))
    backups.restore(database, saved)
    assert database.is_symlink()
    assert marks(real) == [1]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_restore_by_root_leaves_the_database_to_its_owner(database, saved):
    os.chown(marked(database, 2), 4242, 4242)
    database.chmod(0o640)
    saved.chmod(0o444)
    backups.restore(database, saved)
    status = database.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (4242, 4242, 0o640)
