import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from bot.chat import registration
from bot.core import schema
from bot.host import CannotRun
from bot.practice.start import practice_database


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DATABASE_PATH", raising=False)


def refusal(path):
    with pytest.raises((CannotRun, schema.DatabaseError)) as refused, practice_database(Path(path)):
        pass
    return str(refused.value)


@pytest.mark.skipif(sys.platform == "win32", reason="makes a symbolic link")
def test_the_bots_own_however_it_is_spelt(tmp_path):
    Path("sub").mkdir()
    Path("link.db").symlink_to("clatter.db")
    for path in ("clatter.db", "sub/../clatter.db", tmp_path / "clatter.db", "link.db", "Clatter.DB-wal"):
        assert "the bot's own" in refusal(path)
    assert not Path("clatter.db").exists()
    Path("clatter.db").touch()
    Path("hard.db").hardlink_to("clatter.db")
    assert "the bot's own" in refusal("hard.db")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_broken_settings_still_guard_it_and_stop_nothing_else(encoding):
    Path(".env").write_text('DATABASE_PATH = "live é.db" # ours\r\nnot a setting\r\n', encoding=encoding)
    assert "the bot's own" in refusal("live é.db")
    with practice_database(Path("other.db")) as path:
        assert path.exists()


def test_one_named_in_the_environment(monkeypatch):
    monkeypatch.setenv("DATABASE_PATH", "live.db")
    monkeypatch.setenv("LOG_LEVEL", "loud")
    assert "the bot's own" in refusal("live.db")


def test_one_that_a_real_bot_has_used_is_left_untouched():
    path = Path("copy.db")
    schema.prepare(path)
    with closing(sqlite3.connect(path)) as db, db:
        registration._save(db, 1234, registration.EVERYWHERE, "digest")
    before = path.read_bytes()
    assert "used by a bot on Discord" in refusal(path)
    assert path.read_bytes() == before


def test_paths_that_are_no_database():
    Path("notes.txt").write_text("Not a database at all, though long enough to be read as one. " * 9)
    assert "not a database" in refusal("notes.txt")
    assert "folder that exists" in refusal("nowhere/practice.db")
    assert "folder that exists" in refusal(".")
