import re
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from discord import app_commands

from bot import cli
from bot.core.records import Reason
from bot.features.help.pages import TOPICS
from bot.features.ownership import archive

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def commands(server):
    return [c for c in server.bot.tree.walk_commands() if isinstance(c, app_commands.Command)]


async def test_the_reference_has_every_command_and_option_and_no_other(server):
    usages = {
        " ".join([f"/{c.qualified_name}", *(p.name if p.required else f"[{p.name}]" for p in c.parameters)])
        for c in commands(server)
    }
    assert set(re.findall(r"^\| `(/[^`]+)`", page("docs/commands.md"), re.M)) == usages


async def test_help_teaches_both_games_and_names_every_command(server):
    start = await server.ana.press(await server.ana("help"), "How to play")
    assert start.private
    assert re.search(r"</hilo:\d+> `trait:3`", start.text)
    assert re.search(r"</wota:\d+> `art:8 rhythm:3`", start.text)
    manual = start.text + "".join([(await server.ana("help", topic=topic)).text for topic in TOPICS])
    assert [c.qualified_name for c in commands(server) if f"</{c.qualified_name}:" not in manual] == []


def test_every_setting_and_program_command_is_documented():
    settings = set(re.findall(r'setting\("(\w+)"\)', page("bot/config.py")))
    assert settings == set(re.findall(r"^(\w+)=", page(".env.example"), re.M))
    programs = re.search(r"\{(.+?)\}", cli._parser().format_usage())[1].split(",")
    assert [name for name in programs if f"clatter {name}" not in page("docs/hosting.md")] == []


def names_in(kind, seen):
    """Every field, tag and reason of a stored type, however deep."""
    if id(kind) in seen or getattr(kind, "tag", "") == "withheld":  # which is never stored
        return set()
    seen.add(id(kind))
    fields = getattr(kind, "fields", ())
    inner = [*(field.type for field in fields), *getattr(kind, "types", ()), getattr(kind, "item_type", None)]
    own = {field.name for field in fields} | {getattr(kind, "tag", None) or "kind"}
    return own.union(*(names_in(each, seen) for each in inner if each))


def test_the_export_format_is_documented():
    words = names_in(msgspec.inspect.type_info(archive.table_type()), set()) | set(Reason)
    assert words - set(re.findall(r"`(\w+)", page("docs/export.md"))) == set()


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
        target = path.parent / file if file else path
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_worked_examples_work_as_they_are_written(tmp_path):
    for folder in ("bot", "mechanics", "migrations", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    manual = page("docs/architecture.md") + page("docs/adding-a-game.md")
    files = dict(re.findall(r"^`([\w/.]+)`:\n\n```\w+\n(.*?)^```", manual, re.M | re.S))
    for name, code in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(code, encoding="utf-8")
    for name, old, new in (
        ("bot/features/__init__.py", '"help",', '"help", "goals", "sixes",'),
        ("mechanics/games.py", "ordinary, wota", "ordinary, sixes, wota"),
        ("mechanics/games.py", "ordinary.GAME]", "ordinary.GAME, sixes.GAME]"),
    ):
        (tmp_path / name).write_text(page(tmp_path / name).replace(old, new), encoding="utf-8")
    tests = [*(name for name in files if name.startswith("tests/")), "tests/core/test_coverage.py"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", *tests], cwd=tmp_path, capture_output=True, text=True
    )
    assert (run.returncode, len(tests)) == (0, 3), run.stdout


async def test_the_designers_guide_can_be_typed_as_it_stands(arena, no_charts):
    guide, said = page("docs/variants.md"), ""
    for line in re.findall(r"^/.*", guide, re.M):
        command, *typed = re.split(r" (\w+):", line[1:])
        pairs = zip(typed[::2], typed[1::2], strict=True)
        options = {
            name: int(value) if name in ("ap", "target_ap", "rhythm") else value for name, value in pairs
        }
        await arena.gm(command, **options)
        assert command == "odds fight" or not arena.gm.all[0].private, line
        said += arena.gm.all[0].text
    quoted = re.findall(r"^> (.*)", guide, re.M)
    assert quoted and [line for line in quoted if line not in said] == []
