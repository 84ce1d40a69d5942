from pathlib import PurePosixPath, PureWindowsPath

import pytest

from bot import cli
from bot.core import schema
from bot.host import NEEDS_A_PERSON, serving

LINUX = r"""/dev/sda1 / ext4 rw 0 0
systemd-1 /mnt/nas autofs rw 0 0
nas:/export /mnt/nas nfs4 rw,hard 0 0
/dev/sdb1 /mnt/nas/usb ext4 rw 0 0
//nas/games /mnt/our\040games cifs rw 0 0
C:\134 /mnt/c 9p rw 0 0
"""
MACOS = """/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)
map auto_home on /System/Volumes/Data/home (autofs, automounted, nobrowse)
//ana@nas/games on /Volumes/Games on NAS (old) (smbfs, nodev, nosuid, mounted by ana)
"""


@pytest.mark.parametrize(
    ("path", "mounts", "shared"),
    [
        (PurePosixPath("/mnt/nas/bots/a.db"), LINUX, True),
        (PurePosixPath("/mnt/our games/a.db"), LINUX, True),
        (PurePosixPath("/mnt/nas/usb/a.db"), LINUX, False),
        (PurePosixPath("/mnt/nasty/a.db"), LINUX, False),
        (PurePosixPath("/mnt/c/a.db"), LINUX, False),
        (PurePosixPath("/mnt/nas/a.db"), "", False),
        (PurePosixPath("/Volumes/Games on NAS (old)/a.db"), MACOS, True),
        (PurePosixPath("/Users/ana/a.db"), MACOS, False),
        (PureWindowsPath(r"\\nas\games\a.db"), "", True),
        (PureWindowsPath(r"\\?\UNC\nas\games\a.db"), "", True),
        (PureWindowsPath(r"\\?\C:\a.db"), "", False),
        (PureWindowsPath(r"C:\a.db"), "", False),
    ],
)
def test_what_counts_as_a_share(path, mounts, shared):
    assert serving.is_on_share(path, mounts) == shared


def test_a_database_on_a_share_is_refused_and_can_be_moved_as_advised(tmp_path, monkeypatch, capsys):
    (share := tmp_path.resolve() / "share").mkdir()
    schema.prepare(share / "clatter.db")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(serving, "is_on_share", lambda path, mounts: path.parent == share)
    monkeypatch.setattr(serving, "_serve", None)  # so that nothing can connect, should the refusal fail
    monkeypatch.setenv("DATABASE_PATH", "share/clatter.db")
    monkeypatch.setenv("DISCORD_TOKEN", "unused")
    assert cli.main([]) == NEEDS_A_PERSON
    assert "use a local disk" in capsys.readouterr().err

    monkeypatch.delenv("DISCORD_TOKEN")
    assert cli.main(["doctor"]) == 1
    assert "use a local disk" in capsys.readouterr().out
    assert cli.main(["backup", "local.db"]) == 0
    monkeypatch.setenv("DATABASE_PATH", "local.db")
    cli.main(["doctor"])
    assert "local.db is sound" in capsys.readouterr().out
