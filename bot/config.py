"""The operator's settings, read from the environment and then from `.env`.

No error here repeats a value, because any value may be the token, pasted in the wrong place.
"""

import codecs
import io
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dotenv.parser import parse_stream

from bot.decoding import encoding_of
from mechanics import limits

_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
_MOST_SHARDS = 99_999
_QUOTE = "\"'“”„‘’‚«»"
_SHELL_PREFIX = re.compile(r"^(?:(?:export|set)\s+(?!=)|\$env:)", re.IGNORECASE)
# We read quoted values ourselves, because python-dotenv takes the \n of "C:\new" for a line break.
_QUOTED_LINE = re.compile(rf"([^\s=]+)\s*=\s*([{_QUOTE}].*?[{_QUOTE}])\s*(?:#.*)?")
_OPENS_QUOTE = re.compile(rf"[^=]*=\s*[{_QUOTE}]")
_TOKEN_SHAPE = re.compile(r"[\w-]{23,}\.[\w-]{6,7}\.[\w-]{27,}", re.ASCII)
# Text copied from a web page or a chat brings these along unseen.
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u202a\u202c"))
_BAD_SHARD_COUNT = f"SHARD_COUNT must be a number from 1 to {_MOST_SHARDS}, or blank for Discord to choose."
_BAD_QUOTA = f"TABLE_QUOTA_MB must be digits alone, from 1 to 1000000, or blank for {limits.QUOTA >> 20}."
_BAD_GUILD_ID = (
    "DISCORD_GUILD_ID must be one server's ID, in digits: turn on Developer Mode in Discord, "
    "right-click the server and choose Copy Server ID, or leave it blank for all servers."
)


class SettingsError(Exception):
    """Says in one sentence which setting is wrong and what to do."""


@dataclass(frozen=True)
class Settings:
    token: str | None = field(default=None, repr=False)
    database_path: Path = Path("clatter.db")
    guild_id: int | None = None
    log_level: str = "INFO"
    shard_count: int | None = None
    shard_ids: tuple[int, ...] | None = None
    quota: int = limits.QUOTA  # in bytes
    env_file: Path = field(default=Path(".env"), repr=False, compare=False)

    def require_token(self) -> str:
        if self.token:
            return self.token
        env_file = self.env_file.absolute()
        advice = (
            "DISCORD_TOKEN is not set: get one at https://discord.com/developers/applications "
            f"(your application, Bot, Reset Token) and put it after DISCORD_TOKEN= in {env_file}."
        )
        if os.path.isfile(f"{env_file}.txt"):  # noqa: PTH113 - Path.is_file raises in a folder we may not read
            advice += " If it is in .env.txt (Notepad adds the .txt), rename it to .env instead."
        raise SettingsError(advice)


def load(environ: Mapping[str, str] = os.environ, env_file: Path = Path(".env")) -> Settings:
    saved = read_file(env_file)

    def setting(name: str) -> str:
        # `docker --env-file` and cmd's `set` leave the quotes in the value.
        return _unquoted(environ.get(name, "")) or saved.get(name, "")

    token = _token(setting("DISCORD_TOKEN"))
    shard_count = _whole_number(setting("SHARD_COUNT"), _MOST_SHARDS, _BAD_SHARD_COUNT)
    megabytes = _whole_number(setting("TABLE_QUOTA_MB"), 1_000_000, _BAD_QUOTA)
    return Settings(
        token=token,
        database_path=_database_path(setting("DATABASE_PATH"), token),
        guild_id=_whole_number(setting("DISCORD_GUILD_ID"), 2**64 - 1, _BAD_GUILD_ID),
        log_level=_log_level(setting("LOG_LEVEL")),
        shard_count=shard_count,
        shard_ids=_shard_ids(setting("SHARD_IDS"), shard_count),
        quota=megabytes * 2**20 if megabytes else Settings.quota,
        env_file=env_file,
    )


def read_file(env_file: Path, *, skip_bad_lines: bool = False) -> dict[str, str]:
    """Return the file's settings, without the blank ones."""
    try:
        # A folder of this name is someone's virtual environment, or Docker's stand-in for a missing file.
        content = b"" if env_file.is_dir() else env_file.read_bytes()
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise SettingsError(
            f"{env_file} cannot be read ({error.strerror}): let the user who runs Clatter read it."
        ) from None
    if b"\0" not in content[:4]:  # PowerShell's >> appends UTF-16 to a file that is not UTF-16.
        content = content.replace(b"\0", b"").removeprefix(codecs.BOM_UTF8)
    # Nearly every .env is plain ASCII, and skipping chardet then saves the bot's process 25 MB.
    is_plain = content.isascii() and b"\0" not in content
    text = content.decode("ascii" if is_plain else encoding_of(content), "replace")
    saved = {}
    for number, line in enumerate(text.translate(_INVISIBLE).splitlines(), start=1):
        line = _unquoted(_SHELL_PREFIX.sub("", line.strip()))  # cmd writes set "NAME=value".
        if not line or line.startswith("#"):
            continue
        quoted, bare = _QUOTED_LINE.fullmatch(line), next(parse_stream(io.StringIO(line)))
        name, value = (
            quoted.groups() if quoted else (None if _OPENS_QUOTE.match(line) else bare.key, bare.value)
        )
        if name and value is not None:
            if value := _unquoted(value):
                saved[name.upper()] = value
        elif not skip_bad_lines:
            raise SettingsError(
                f"Line {number} of {env_file} cannot be read: write it as NAME=value on one line, "
                "with any quotes closed, or start it with # to make it a comment."
            )
    return saved


def _unquoted(text: str) -> str:
    text = text.translate(_INVISIBLE).strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] in _QUOTE and text[-1] in _QUOTE else text


def _token(text: str) -> str | None:
    token = re.sub(r"^bot(?:\s+|$)", "", text, flags=re.IGNORECASE)
    if not (token.isascii() and token.isprintable()):
        raise SettingsError(
            "DISCORD_TOKEN holds a character that no token has: copy the token again "
            "from the Bot page at https://discord.com/developers/applications."
        )
    return token or None


def _database_path(text: str, token: str | None) -> Path:
    # Paths are shown in logs and errors, so a token must not get through as one.
    if text == token or _TOKEN_SHAPE.search(text):
        raise SettingsError(
            "DATABASE_PATH holds what looks like the bot's token: "
            "keep that in DISCORD_TOKEN, and give a file name such as clatter.db here."
        )
    try:
        os.fsencode(text)
        return Path(text).expanduser() if text else Settings.database_path
    except UnicodeEncodeError:
        raise SettingsError(
            "DATABASE_PATH has a letter that this locale lacks: set LC_ALL=C.UTF-8, or rename the file."
        ) from None
    except RuntimeError:
        raise SettingsError(
            "DATABASE_PATH starts with a ~ whose home folder cannot be found: write the path in full."
        ) from None


def _whole_number(text: str, most: int, advice: str) -> int | None:
    if text and not (re.fullmatch(r"\d{1,20}", text) and 1 <= int(text) <= most):
        raise SettingsError(advice)
    return int(text) if text else None


def _log_level(text: str) -> str:
    level = {"": Settings.log_level, "WARN": "WARNING"}.get(text.upper(), text.upper())
    if level not in _LOG_LEVELS:
        raise SettingsError(f"LOG_LEVEL must be one of {', '.join(_LOG_LEVELS)}, or left blank for INFO.")
    return level


def _shard_ids(text: str, count: int | None) -> tuple[int, ...] | None:
    if not text:
        return None
    if count is None:
        raise SettingsError("SHARD_IDS needs SHARD_COUNT: set that to the number of shards in all processes.")
    ids: set[int] = set()
    for part in text.removesuffix(",").split(","):
        span = re.fullmatch(r"(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?", part.strip())
        if not span or (first := int(span[1])) > (last := int(span[2] or span[1])):
            raise SettingsError("SHARD_IDS must be a list such as 0,1 or a rising range such as 0-3.")
        if last >= count:
            raise SettingsError(
                f"SHARD_IDS must lie from 0 to {count - 1}, as SHARD_COUNT is {count}: change one of the two."
            )
        ids.update(range(first, last + 1))
    return tuple(sorted(ids))
