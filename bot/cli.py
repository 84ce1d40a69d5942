"""The `clatter` program. Imports wait until a command needs them, so that `--version` is instant."""

import argparse
import io
import sys
from collections.abc import Callable
from pathlib import Path

from bot import __version__, config, locales
from bot.core.schema import DatabaseError
from bot.host import NEEDS_A_PERSON, CannotRun
from mechanics.messages import Text

_IDLE_DAYS = 365
_FORMATS = {".csv": "csv", ".md": "markdown"}


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A redirected Windows console lacks many letters.
    try:
        return _run(arguments)
    except (config.SettingsError, DatabaseError, CannotRun) as error:
        print(error, file=sys.stderr)
        return error.exit_code if isinstance(error, CannotRun) else NEEDS_A_PERSON
    except KeyboardInterrupt:
        return 0 if arguments.command in (None, "try") else 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="clatter", description="A Discord bot for live tabletop play. With no command, runs the bot."
    )
    parser.add_argument("--version", action="version", version=f"clatter {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands")
    practice = commands.add_parser("try", help="open a practice table: no token, no network")
    practice.add_argument("database", nargs="?", type=Path, help="keep the table in this file")
    practice.add_argument("--terminal", action="store_true", help="play at a prompt, not in the browser")
    practice.add_argument(
        "--language", choices=locales.CODES, help="the table's language, and everyone's own"
    )
    doctor = commands.add_parser(
        "doctor", help="check the settings, the database and the Discord application"
    )
    trying = "also try every kind of card there, and remove them again"
    doctor.add_argument("--channel", type=_channel_id, metavar="ID", help=trying)
    backup = commands.add_parser("backup", help="copy the database, even while the bot runs")
    backup.add_argument("file", type=Path)
    restore = commands.add_parser("restore", help="put a backup in the database's place")
    restore.add_argument("file", type=Path)
    _add_table_commands(commands.add_parser)
    return parser


def _add_table_commands(add: Callable[..., argparse.ArgumentParser]) -> None:
    which = "a table's id, or its channel's"
    add("tables", help="list the tables, the longest idle first")
    export = add("export", help="write one table to a file, as /table export does")
    export.add_argument("table", type=_number, help=which)
    export.add_argument("file", type=Path)
    export.add_argument(
        "--format", choices=("json", "csv", "markdown"), help="by the file's ending, if left out"
    )
    prune = add("prune", help="list idle tables, and erase them if told to")
    chosen = prune.add_mutually_exclusive_group()
    chosen.add_argument("--idle", type=_number, metavar="DAYS", help=f"unused for so long ({_IDLE_DAYS})")
    chosen.add_argument("--table", type=_number, nargs="+", action="extend", help=f"{which}, idle or not")
    prune.add_argument("--erase", action="store_true", help="erase them for good")


def _number(typed: str) -> int:
    if not typed.isdecimal() or len(typed) > 19 or not 0 < int(typed) < 2**63:
        raise argparse.ArgumentTypeError(f"{typed!r} is not a whole number from 1 up")
    return int(typed)


def _channel_id(typed: str) -> int:
    try:
        return _number(typed)
    except argparse.ArgumentTypeError:
        how = "switch on Developer Mode in Discord's settings, then right-click the channel to copy it"
        raise argparse.ArgumentTypeError(f"{typed!r} is not a channel's id: {how}") from None


def _run(arguments: argparse.Namespace) -> int:
    match arguments.command:
        case "try":
            return _practise(arguments.database, arguments.terminal, arguments.language)
        case "doctor":
            from bot.host import doctor

            return doctor.run(arguments.channel)
        case "backup" | "restore":
            from bot.host import backups

            action = backups.backup if arguments.command == "backup" else backups.restore
            print(action(config.load().database_path, arguments.file))
            return 0
        case "tables" | "export" | "prune":
            print(_manage_tables(config.load().database_path, arguments))
            return 0
    settings = config.load()
    token = settings.require_token()
    from bot.host import serving

    return serving.run(settings, token)


def _manage_tables(database: Path, arguments: argparse.Namespace) -> Text:
    from bot.host import tables

    if arguments.command == "export":
        format = arguments.format or _FORMATS.get(arguments.file.suffix.lower(), "json")
        return tables.export(database, arguments.table, arguments.file, format)
    if arguments.command == "prune":
        return tables.prune(database, arguments.table or [], arguments.idle or _IDLE_DAYS, arguments.erase)
    return tables.show(database)


def _practise(database: Path | None, terminal: bool, language: str | None) -> int:
    try:
        from bot.practice import start
    except ModuleNotFoundError as error:
        raise CannotRun(
            f'The practice table needs {error.name}: install it with pip install ".[try]" in the clone.'
        ) from None
    return start.run(database, terminal, language)
