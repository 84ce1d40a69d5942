"""Running the bot until it is told to stop, and explaining why it cannot start."""

import asyncio
import contextlib
import gc
import logging
import os
import re
import signal
import ssl
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path, PurePath, PurePosixPath

import aiohttp
import discord

from bot import host
from bot.chat import requests
from bot.client import Clatter
from bot.config import Settings
from bot.core.database import Unavailable
from bot.core.schema import Locked
from bot.host import TRY_AGAIN, CannotRun

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

log = logging.getLogger(__name__)

# Past this, a burst spends longer opening connections than it would waiting for a free one.
_MOST_CONNECTIONS = 256
_BAD_TOKEN = (
    "Discord rejected DISCORD_TOKEN: reset the token on your application's Bot page "
    "at https://discord.com/developers/applications and put the new one in .env."
)
_BAD_SHARDS = (
    "Discord rejected SHARD_COUNT or SHARD_IDS: correct them, or remove both to shard automatically."
)
_CLOSES = {4004: _BAD_TOKEN, 4010: _BAD_SHARDS, 4011: _BAD_SHARDS}
# 9p and virtiofs are left out, because WSL and Docker Desktop reach the same computer's disk by them.
_NETWORK_KINDS = re.compile(r"nfs4?|cifs|smb3|smbfs|afpfs|afs|webdav|davfs|fuse\.(sshfs|rclone|gvfsd-fuse)")
_WINDOWS_SHARE = re.compile(r"\\\\(?![?.]\\)|\\\\[?.]\\UNC\\", re.IGNORECASE)
_LINUX_MOUNT = re.compile(r"^\S+ (/\S*) (\S+) ", re.MULTILINE)
_MACOS_MOUNT = re.compile(r" on (/.*) \((\w+)[^(\n]*\)$", re.MULTILINE)


def run(settings: Settings, token: str) -> int:
    require_local(settings.database_path)
    _start_logging(settings.log_level, token)
    _allow_more_connections()
    # A burst keeps many young objects alive, and each collection would walk every imported module too.
    gc.freeze()
    gc.set_threshold(20_000)
    # SQLite gives up the GIL dozens of times in a roll, and waits this long for it beside a busy thread.
    sys.setswitchinterval(0.0005)
    with explained(), asyncio.Runner(loop_factory=new_event_loop) as runner:
        runner.run(_serve(settings, token))
    log.info("Stopped")
    return 0


def connector() -> aiohttp.TCPConnector:
    """Return a connector that trusts the same certificates as the system."""
    # On Linux, Python reads the system's store already, and truststore would reread it for each connection.
    if sys.platform == "darwin" or sys.platform == "win32":
        import truststore

        trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        return requests.Connector(limit=_MOST_CONNECTIONS, ssl=trust)
    return requests.Connector(limit=_MOST_CONNECTIONS)


@contextlib.contextmanager
def explained() -> Iterator[None]:
    """Turn a failure to reach or satisfy Discord into a sentence."""
    try:
        yield
    except discord.LoginFailure:
        raise CannotRun(_BAD_TOKEN) from None
    except discord.ConnectionClosed as closed:
        advice = (
            f"Discord closed the connection for good (code {closed.code}): upgrade Clatter and try again."
        )
        raise CannotRun(_CLOSES.get(closed.code, advice)) from None
    except aiohttp.ClientConnectorCertificateError as error:
        fault = error.certificate_error
        raise CannotRun(
            f"Discord's certificate could not be verified ({getattr(fault, 'verify_message', fault)}): "
            "check this computer's date, its root certificates (on Linux, the ca-certificates package), "
            "and any proxy or antivirus that inspects connections.",
            TRY_AGAIN,  # A clock that is wrong at boot is soon set.
        ) from None
    except (discord.HTTPException, discord.GatewayNotFound, aiohttp.ClientError, OSError) as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__  # It may be a whole web page.
        if isinstance(error, discord.HTTPException) and error.status == 400:
            raise CannotRun(
                f"Discord refused a request ({cause}): upgrade Clatter, or report this."
            ) from None
        raise CannotRun(
            f"Discord could not be reached ({cause}): check the network and try again.", TRY_AGAIN
        ) from None
    except (Unavailable, Locked) as error:
        raise CannotRun(str(error), TRY_AGAIN) from None


def require_local(database: Path) -> None:
    """Refuse a database on a network share, where SQLite's locks and write-ahead log are not safe."""
    # realpath also turns a mapped Windows drive into the name of its share.
    if is_on_share(PurePath(os.path.realpath(database)), _mounts()):
        raise CannotRun(
            f"The database {database} is on a network share, where it can be damaged: use a local disk. "
            "Set DATABASE_PATH to a file there, after copying any data to it with clatter backup."
        )


def is_on_share(path: PurePath, mounts: str) -> bool:
    """Return whether a path is on a network share. `mounts` lists the mounts as Linux or macOS does."""
    kinds = {
        PurePosixPath(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), folder)): kind
        for folder, kind in _MACOS_MOUNT.findall(mounts) or _LINUX_MOUNT.findall(mounts)
    }
    nearest = next((kinds[folder] for folder in (path, *path.parents) if folder in kinds), "")
    return bool(_WINDOWS_SHARE.match(path.drive) or _NETWORK_KINDS.fullmatch(nearest))


async def _serve(settings: Settings, token: str) -> None:
    told_to_stop = asyncio.Event()
    host.call_on_signals((signal.SIGINT, signal.SIGTERM), told_to_stop.set)
    async with Clatter(settings, connector=connector()) as bot:
        running, stopping = asyncio.create_task(_start(bot, token)), asyncio.create_task(told_to_stop.wait())
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        stopping.cancel()
        if running.done():
            return running.result()
        running.cancel()  # This ends a start or a reconnection. Connected shards go on until the bot closes.
        await asyncio.gather(running, return_exceptions=True)
        await bot.close()


async def _start(bot: Clatter, token: str) -> None:
    await bot.db.open()  # The database opens first, so that a bad one costs no login.
    await bot.start(token)


def _start_logging(level: str, token: str) -> None:
    class WithoutToken(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return super().format(record).replace(token, "[token]")

    handler = logging.StreamHandler()
    handler.setFormatter(WithoutToken("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    # Libraries stay at WARNING or above: their debug lines quote whole messages, secret rolls included.
    logging.basicConfig(handlers=[handler], level=max(logging.WARNING, logging.getLevelNamesMapping()[level]))
    logging.getLogger("bot").setLevel(level)


def _allow_more_connections() -> None:
    """Raise the limit on open files. Each reply in flight holds one, and macOS starts with only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = min(1024, hard) if hard > 0 else 1024
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _mounts() -> str:
    try:
        if sys.platform == "darwin":
            return os.fsdecode(subprocess.check_output(["/sbin/mount"], timeout=5))
        return os.fsdecode(Path("/proc/self/mounts").read_bytes())
    except (OSError, subprocess.SubprocessError):  # Windows has no such list, and others may withhold it.
        return ""
