"""`clatter tables`, `export` and `prune`, with the database open elsewhere as a running bot has it."""

import pytest

from bot import cli
from bot.core import erasure
from bot.core.transaction import Place
from bot.features.pools import rules as pools
from bot.features.saved import rules as saved
from bot.features.tables import rules as tables_rules
from bot.host import tables
from tests.books import check_books
from tests.played import ANA, act, connect, dump, exported, fill, stored_bytes, table_at


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_PATH", "clatter.db")
    with connect(tmp_path / "clatter.db") as db:
        yield db
    check_books(tmp_path / "clatter.db")


@pytest.fixture
def clatter(capsys):
    def run(*arguments, code=0):
        assert cli.main([*map(str, arguments)]) == code
        return "".join(capsys.readouterr())

    return run


def age(db, days):
    db.execute("UPDATE entries SET at = at - ?", (days * 86_400,))
    db.execute("UPDATE tables SET touched_at = touched_at - ?", (days * 86_400,))


def test_tables_are_listed_idlest_first(db, clatter):
    assert "no tables" in clatter("tables")
    idle = fill(db, channel=11)
    age(db, 3)
    busy = fill(db, channel=12, whispers=2)
    rows = [line.split()[:4] for line in clatter("tables").splitlines()[1:]]
    assert rows == [[str(idle), "11", "3", "6"], [str(busy), "12", "3", "7"]]


def test_a_table_is_exported_by_either_id_and_no_file_is_overwritten(db, clatter, tmp_path):
    table_id = fill(db, channel=11)
    clatter("export", table_id, "table.json")
    assert "already exists" in clatter("export", 11, "table.json", "--format", "csv", code=78)
    assert (tmp_path / "table.json").read_bytes() == exported(db, table_id)
    clatter("export", 11, "log.csv", "--format", "csv")
    assert b"Whisper" in (tmp_path / "log.csv").read_bytes()
    assert "no table 5" in clatter("export", 5, "other.json", code=78)
    assert "could not be written" in clatter("export", 11, "nowhere/table.json", code=78)


def test_prune_erases_only_idle_tables_and_only_when_told(db, clatter):
    idle, saving, rolling = (fill(db, channel) for channel in (1, 2, 3))
    age(db, 400)
    act(db, "Ben", saved.save, "Stab", "d4", channel=2)
    act(db, "Ben", pools.spend, 1, None, channel=3)
    erasure.request_forgetting(db, ANA)
    erasure.forget_step(db, idle, ANA)  # which is no use of the table
    before = dump(db)
    assert str(idle) in clatter("prune")
    assert "No table" in clatter("prune", "--idle", 401, "--erase")
    assert "no table 5" in clatter("prune", "--table", idle, 5, "--erase", code=78)
    assert dump(db) == before
    assert "Erased 1 table." in clatter("prune", "--erase")
    assert {table.id for table in tables.every_table(db)} == {saving, rolling}
    assert str(idle) not in dump(db)


def test_a_named_table_is_overwritten_and_a_linked_channel_goes_home(db, clatter, tmp_path):
    own = table_at(db, 2).id
    fill(db)
    act(db, "Mara", tables_rules.link, Place(1), True, channel=2)
    clatter("prune", "--table", 1, "--erase")
    assert table_at(db, 2).id == own
    assert table_at(db, 1).last_entry == 0
    assert b"Whisper" not in stored_bytes(tmp_path / "clatter.db")


def test_a_table_played_at_while_it_was_being_chosen_is_left(db, clatter, monkeypatch):
    fill(db)
    erase = tables._erase

    def after_a_roll(*arguments):
        act(db, "Ben", pools.spend, 1, None)
        return erase(*arguments)

    monkeypatch.setattr(tables, "_erase", after_a_roll)
    assert "was left" in clatter("prune", "--table", 1, "--erase")
    assert table_at(db).last_entry == 7


def test_a_missing_or_older_database_is_left_alone(db, clatter, monkeypatch, tmp_path):
    db.execute("PRAGMA user_version = 1")
    assert "older Clatter" in clatter("prune", "--erase", code=78)
    monkeypatch.setenv("DATABASE_PATH", "none.db")
    assert "no database" in clatter("tables", code=78)
    assert not (tmp_path / "none.db").exists()


@pytest.mark.parametrize("typed", ["--idle 0", "--idle -3", f"--table {2**63}", "--idle 3 --table 1"])
def test_bad_numbers_are_refused(typed, capsys):
    with pytest.raises(SystemExit):
        cli.main(["prune", "--erase", *typed.split()])
    assert "argument --" in capsys.readouterr().err
