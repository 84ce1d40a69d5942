import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bot.config import Settings, SettingsError, load

EXAMPLE = Path(__file__).parent.parent / ".env.example"
NAMES = [
    "DISCORD_TOKEN",
    "DATABASE_PATH",
    "DISCORD_GUILD_ID",
    "LOG_LEVEL",
    "TABLE_QUOTA_MB",
    "SHARD_COUNT",
    "SHARD_IDS",
]
TOKEN_SHAPED = ".".join(["M" * 26, "G" * 6, "x" * 38])


@pytest.fixture
def from_file(tmp_path):
    def loaded(content, **environ):
        env_file = tmp_path / ".env"
        env_file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(environ, env_file)

    return loaded


def test_the_example_names_every_setting_and_loads_as_the_defaults():
    assert re.findall(r"^(\w+)=", EXAMPLE.read_text(encoding="utf-8"), re.MULTILINE) == NAMES
    assert load({}, EXAMPLE) == Settings()


def test_every_setting_is_read(from_file):
    values = ["abc", "data/x.db", "123", "debug", "250", "8", "0-2, 5,1"]
    content = "\n".join(map("=".join, zip(NAMES, values, strict=True)))
    assert from_file(content) == Settings(
        "abc", Path("data/x.db"), 123, "DEBUG", 8, (0, 1, 2, 5), 250 * 2**20
    )


def test_the_environment_wins_unless_it_is_blank(from_file):
    settings = from_file("DISCORD_TOKEN=file\nLOG_LEVEL=error", DISCORD_TOKEN='"env"', LOG_LEVEL=" ")
    assert (settings.token, settings.log_level) == ("env", "ERROR")


def test_the_process_environment_is_left_alone(tmp_path, monkeypatch):
    for name in NAMES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("DISCORD_TOKEN=abc")
    assert load().token == "abc"
    assert "DISCORD_TOKEN" not in os.environ


def test_a_missing_file_or_a_folder_of_its_name_is_no_fault(tmp_path):
    assert load({}, tmp_path / ".env") == load({}, tmp_path) == Settings()


@pytest.mark.skipif(os.name == "nt", reason="there, a path through a file is only missing")
def test_a_file_that_cannot_be_opened_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SettingsError, match=r"\.env cannot be read"):
        load({}, tmp_path / "file" / ".env")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings_and_line_ends(from_file, encoding, newline):
    content = newline.join(["DISCORD_TOKEN=“abc”", "# é", "DATABASE_PATH=Zoë.db", ""])
    assert from_file(content.encode(encoding)) == Settings("abc", Path("Zoë.db"))


def test_settings_made_from_the_example_do_not_load_chardet():
    code = "import sys, bot.config as c; c.load({}, c.Path(sys.argv[1])); sys.exit('chardet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, EXAMPLE], check=False).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_accent_appended_by_powershell(from_file, encoding):
    content = "LOG_LEVEL=info\r\n".encode(encoding) + "DATABASE_PATH=Zoë.db\r\n".encode("utf-16-le")
    assert from_file(content).database_path == Path("Zoë.db")


def test_a_line_appended_by_powershell(from_file):
    assert from_file(EXAMPLE.read_bytes() + "DISCORD_TOKEN=abc\r\n".encode("utf-16-le")).token == "abc"


@pytest.mark.parametrize(
    "line",
    [
        'DISCORD_TOKEN="abc"',
        "DISCORD_TOKEN='abc' # Ana's",
        "DISCORD_TOKEN=‘abc’",
        "DISCORD_TOKEN=„abc“",
        "DISCORD_TOKEN=abc # mine",
        '  DISCORD_TOKEN = " abc "\t',
        "\u00a0DISCORD_TOKEN\u00a0=\u00a0abc\u200b\u00a0",
        "export DISCORD_TOKEN=abc",
        "SET DISCORD_TOKEN=abc",
        'set "DISCORD_TOKEN=abc"',
        '$env:DISCORD_TOKEN = "abc"',
        "discord_token=abc",
        "DISCORD_TOKEN=Bot abc",
        'DISCORD_TOKEN="bot\u00a0abc"',
        "DISCORD_TOKEN=abc\nDISCORD_TOKEN=",
        "DISCORD_TOKEN=old\nDISCORD_TOKEN=abc\nOTHER=1",
    ],
)
def test_ways_to_write_the_token(from_file, line):
    assert from_file(line).require_token() == "abc"


@pytest.mark.parametrize("quote", ["", '"', "'"])
@pytest.mark.parametrize(
    "path", [r"C:\new\table.db", r"\\nas\bots\a.db", "C:\\bots\\", "${HOME}/$x.db", "D’Arc/O'Hara#1.db"]
)
def test_paths_are_taken_literally(from_file, path, quote):
    assert from_file(f"DATABASE_PATH={quote}{path}{quote}").database_path == Path(path)


def test_a_tilde_is_the_home_folder(from_file):
    assert from_file("DATABASE_PATH=~/x.db").database_path == Path.home() / "x.db"


@pytest.mark.parametrize("line", ["secret", "DISCORD_TOKEN: secret", 'A="secret', "A=“secret", "=secret"])
def test_an_unreadable_line_is_named_by_number_only(from_file, line):
    with pytest.raises(SettingsError, match="Line 3 of") as caught:
        from_file(f'# settings\r\n\r\n{line}\r\nLOG_LEVEL="info"')
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DISCORD_TOKEN", "ab\ncd"),
        ("DISCORD_TOKEN", "abc…"),
        ("DISCORD_GUILD_ID", "My server"),
        ("DISCORD_GUILD_ID", "0"),
        ("DISCORD_GUILD_ID", "9" * 20),
        ("LOG_LEVEL", "loud"),
        ("TABLE_QUOTA_MB", "0"),
        ("TABLE_QUOTA_MB", "100 MB"),
        ("SHARD_COUNT", "0"),
        ("SHARD_COUNT", "1.5"),
        ("SHARD_IDS", "4"),
        ("SHARD_IDS", "0-999999999"),
        ("SHARD_IDS", "3-1"),
        ("SHARD_IDS", "-1"),
    ],
)
def test_a_bad_value_names_its_setting(from_file, name, value):
    with pytest.raises(SettingsError, match=f"^{name} "):
        from_file("SHARD_COUNT=4", **{name: value})


def test_shard_ids_need_a_count(from_file):
    with pytest.raises(SettingsError, match="needs SHARD_COUNT"):
        from_file("SHARD_IDS=0")


@pytest.mark.parametrize("name", NAMES[1:])
def test_a_token_in_the_wrong_setting_is_refused_and_not_repeated(from_file, name):
    with pytest.raises(SettingsError, match=f"^{name} ") as caught:
        from_file(f"SHARD_COUNT=4\n{name}={TOKEN_SHAPED}")
    assert TOKEN_SHAPED not in str(caught.value)


def test_the_token_stays_out_of_the_repr():
    assert "secret" not in repr(Settings(token="secret"))


def test_a_missing_token_says_where_to_get_and_put_one(from_file, tmp_path):
    with pytest.raises(SettingsError, match=r"discord\.com/developers") as caught:
        from_file("DISCORD_TOKEN=Bot ").require_token()
    assert str(tmp_path / ".env") in str(caught.value)
    assert "Notepad" not in str(caught.value)


def test_a_file_that_notepad_renamed_is_noticed(tmp_path):
    (tmp_path / ".env.txt").write_text("DISCORD_TOKEN=abc")
    with pytest.raises(SettingsError, match=r"\.env\.txt .* rename it to \.env "):
        load({}, tmp_path / ".env").require_token()
