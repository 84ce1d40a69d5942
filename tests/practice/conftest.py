import os
import subprocess
import sys
from pathlib import Path

import pytest

from bot.practice.screen import Screen
from bot.practice.table import lay_sample, open_table
from bot.practice.terminal import Terminal


class Program:
    """`clatter try` in a folder of its own, with a temporary folder that can be looked into."""

    def __init__(self, home):
        self.home, self.temporary = home, home / "tmp"
        self.temporary.mkdir()
        self.environment = {name: value for name, value in os.environ.items() if name != "DATABASE_PATH"} | {
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "PYTHONIOENCODING": "utf-8",
            "TMPDIR": str(self.temporary),
            "TERM": "xterm",
        }

    def start(self, *arguments, **streams):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-m", "bot", "try", *arguments]
        return subprocess.Popen(command, cwd=self.home, env=self.environment, **pipes | streams)

    def __call__(self, typed, *arguments, code=0):
        process = self.start(*arguments)
        out, errors = process.communicate(typed if isinstance(typed, bytes) else typed.encode(), timeout=120)
        assert (process.returncode, errors.decode()) == (code, ""), out.decode()
        return out.decode()

    def databases(self):
        return list(self.temporary.glob("clatter-try-*"))


@pytest.fixture
def program(tmp_path):
    return Program(tmp_path)


@pytest.fixture
async def table(tmp_path):
    async with open_table(tmp_path / "practice.db") as table:
        yield table


@pytest.fixture
async def terminal(table, tmp_path):
    """Ana's, at the sample table."""
    await lay_sample(table)
    terminal = Terminal(table, Screen(table, tmp_path, styled=False))
    await terminal.enter("as Ana")
    return terminal
