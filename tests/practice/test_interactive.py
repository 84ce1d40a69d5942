"""The program on a pseudo-terminal."""

import contextlib
import os
import re
import select
import signal

import pytest

pty = pytest.importorskip("pty", reason="needs a pseudo-terminal")


class Console:
    def __init__(self, process, descriptor):
        self.process, self.descriptor = process, descriptor

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def wait_for(self, pattern):
        seen = b""
        while not (found := re.search(pattern, seen.decode(errors="replace"), re.S)):
            assert select.select([self.descriptor], [], [], 60)[0], seen
            seen += os.read(self.descriptor, 65536)
        return found[0]


@contextlib.contextmanager
def console(program, *arguments):
    ours, theirs = pty.openpty()
    program.environment["PROMPT_TOOLKIT_NO_CPR"] = "1"
    with program.start(*arguments, stdin=theirs, stdout=theirs) as process:
        os.close(theirs)
        try:
            yield Console(process, ours)
            assert (process.wait(60), process.stderr.read()) == (0, b"")
        finally:
            process.kill()
            os.close(ours)
    assert program.databases() == []


@pytest.mark.parametrize("leave", ["\x04", "\x03"], ids=["Ctrl-D", "Ctrl-C"])
def test_the_prompt_rolls_remembers_and_leaves(program, leave):
    with console(program, "--terminal") as screen:
        screen.wait_for("Goblin 1.*#table>")
        screen.type("/hilo trait:3\r")
        screen.wait_for("Total.*#table>")
        screen.type("\x1b[A")
        screen.wait_for("trait:3")
        screen.type("\r")
        screen.wait_for("Total.*#table>")
        screen.type(leave)


def test_the_page_is_opened_in_the_browser(program):
    opener = program.home / "opener"
    opener.write_text('#!/bin/sh\necho "Opened $1"\n')
    opener.chmod(0o755)
    program.environment["BROWSER"] = str(opener)
    with console(program) as screen:
        assert screen.wait_for(r"is at (http://127\.0\.0\.1:\S+)\s.*Opened \1\s")
        screen.process.send_signal(signal.SIGINT)
