import io
import os
import re
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from bot.practice.streams import decoded_lines


def answers(transcript):
    """What was printed after each echoed line."""
    return re.split(r"^\w+(?: \(GM\))? in #\w+> .*\n", transcript, flags=re.M)[1:]


def test_an_evening_with_a_restart_and_a_kept_database(program):
    *_, roll, restarted, pools, _, elsewhere = answers(
        program(
            """/session start
            /char create name:Kenji attributes:Fighting 8 ap:12
            dice 2 4 2 3 3 5 5 6
            /wota art:Fighting rhythm:3 evade:1
            restart
            /ap show
            in #tavern
            /char show character:Kenji""",
            "kept.db",
        )
    )
    assert all(words in roll for words in ("Success", "Intensity 9", "Duration 4", "AP 12 → 8"))
    assert "restarted" in restarted
    assert "8/12" in pools
    assert "no character called “Kenji”" in elsewhere

    sheet, recap = answers(program("/char show\n/session end\n", "kept.db"))
    assert "Kenji" in sheet and "8/12" in sheet
    assert "4 AP spent" in recap
    assert "Picture: " in recap
    chart = program.home / re.search(r"Saved as (.*)", recap)[1]
    assert chart.parent.name == "kept.db.files" and chart.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("code", "act", "rhythm"),
    [
        ("de", "Handeln", "Rhythmus"),
        ("fr", "Agir", "Rythme"),
        ("es", "Actuar", "Ritmo"),
        ("pt-BR", "Agir", "Ritmo"),
    ],
)
def test_the_sample_fight_opens_in_any_language(program, code, act, rhythm):
    lines = f"sample\nas Ana\npress {act}\nlanguage en\n/act\n/wota art:8 rhythm:3"
    board, _, own_panel, _, english_panel, roll = answers(program(lines, "--language", code))
    assert all(name in board for name in ("Kenji", "Sable", "1–3", act))
    assert "Fighting" not in own_panel and "Condition" not in own_panel and "Condition" in english_panel
    assert rhythm in roll


def test_people_buttons_boards_and_files(program):
    (program.home / "my roster.csv").write_text("name,ap,Wits\nWren,5,2\n")
    out = program(
        """# a comment
        /char create Ogre ap:17 npc:TRUE
        /char create name:Kenji attributes:Fighting: 8; Daring: 3 ap:12 player:@ana
        /ap board
        as Ana
        /wota art:Fighting rhythm:3 target:Ogre character:Kenji
        /hilo 3 secret:true label:Hush
        as gm
        dice 2 4 2 3 3 5 5 6
        press evade 1
        press Apply
        /char import file:my roster.csv
        /char export
        /table link channel:#tavern
        quit
        /hilo trait:99"""
    )
    assert "only Ana can see this" in answers(out)[6]
    assert re.search(r"edited\n(│.*\n)*│.*Ogre · 8/17", out)
    assert "Wren" in Path(re.search(r"Saved as (.*)", out)[1]).read_text(encoding="utf-8-sig")
    assert "trait:99" not in out
    assert not re.search(r"\*\*|-# |<[@#]|\x1b", out)
    assert program.databases() == []


def test_mistakes_get_a_line_each_and_exit_code_1(program):
    *mistakes, _, misloaded = answers(
        program("/hlio\nhilo\npress 7\nas Zed\nin #attic\ndice six\ndice 9\n/hilo 3\n", code=1)
    )
    assert [answer.count("\n") for answer in mistakes if answer.startswith("! ")] == [1] * 6
    assert "Total" in misloaded and "A d6 cannot show 9" in misloaded


def test_powershell_input_on_an_ascii_console(program):
    program.environment["PYTHONIOENCODING"] = "ascii"
    out = program("dice 3 4\r\n/hilo trait:−2 label:剣\r\n".encode("utf-16"))
    assert "-> Total 5" in out


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_lines_are_read_in_any_encoding(encoding, newline):
    lines = ["/char use Zoë", "", "quit"]
    assert list(decoded_lines(io.BytesIO(newline.join(lines).encode(encoding)))) == lines


def test_a_line_is_read_as_it_arrives_and_a_letter_may_come_in_halves():
    reading, writing = os.pipe()
    lines = decoded_lines(io.FileIO(reading))
    with io.FileIO(writing, "w") as pipe:
        pipe.write(b"help\n")
        assert next(lines) == "help"
        pipe.write(b"/hilo 3\n/char use Zo\xc3")
        assert next(lines) == "/hilo 3"
        pipe.write(b"\xab\n")
    assert list(lines) == ["/char use Zoë"]


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_and_removes_the_database(program, number):
    with program.start() as process:
        process.stdin.write(b"/hilo 3\n")
        process.stdin.flush()
        assert b"/hilo 3" in process.stdout.readline()
        assert program.databases()
        process.send_signal(number)
        assert process.wait(60) == 0
        assert process.stderr.read() == b""
    assert program.databases() == []


def test_with_no_terminal_and_nothing_piped_the_page_is_served(program):
    program.environment["BROWSER"] = "true"
    with program.start(stdin=subprocess.DEVNULL) as process:
        try:
            assert b"opens as a web page" in process.stdout.readline()
            address = next(line for line in process.stdout if b"http://" in line).split()[-1].decode()
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as page:
                assert page.status == 200
        finally:
            process.terminate()
        assert process.wait(60) == 0


def test_a_silent_pipe_is_explained_and_cannot_serve_as_a_terminal(program):
    with program.start("--terminal") as process:
        assert b"waits for lines" in process.stderr.readline()
        process.stdin.close()
        assert b"Leave out --terminal" in process.stderr.read()
        assert process.wait(60) == 78
