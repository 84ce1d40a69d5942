"""The real program against a loopback TLS server that rejects every token."""

import asyncio
import os
import shutil
import ssl
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from aiohttp import web

from bot.host import TRY_AGAIN

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")

MAKE_CERTIFICATE = (
    "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out certificate.pem"
    " -subj /CN=loopback -addext subjectAltName=IP:127.0.0.1"
)
CLATTER = """
import sys, discord, bot.cli
discord.http.Route.BASE = sys.argv[1]
sys.exit(bot.cli.main(sys.argv[2:]))
"""


@pytest.fixture
async def server(tmp_path):
    subprocess.run(MAKE_CERTIFICATE.split(), cwd=tmp_path, check=True, capture_output=True)
    tls, requests = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    tls.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")

    async def reject(request):
        requests.append(request.path)
        return web.Response(status=401)

    async def run(*arguments, **env):
        env |= {"DISCORD_TOKEN": "secret", "DATABASE_PATH": "clatter.db"}
        done = await asyncio.to_thread(
            subprocess.run,
            [sys.executable, "-c", CLATTER, f"https://127.0.0.1:{runner.addresses[0][1]}", *arguments],
            cwd=tmp_path,
            env=os.environ | env | {"PYTHONPATH": str(Path(__file__).parents[2])},
            capture_output=True,
            text=True,
            timeout=60,
        )
        return done.returncode, done.stdout + done.stderr

    runner = web.ServerRunner(web.Server(reject))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
    yield SimpleNamespace(run=run, requests=requests)
    await runner.cleanup()


@pytest.mark.parametrize(("arguments", "exit_code"), [([], TRY_AGAIN), (["doctor"], 1)])
async def test_an_untrusted_certificate_is_named_and_gets_no_token(server, arguments, exit_code):
    code, output = await server.run(*arguments)
    assert "Discord's certificate could not be verified" in output
    assert "network" not in output and "Traceback" not in output
    assert (code, server.requests) == (exit_code, [])


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, a test cannot add to the system's store")
async def test_a_certificate_that_the_system_trusts_is_accepted(server):
    _, output = await server.run(SSL_CERT_FILE="certificate.pem")
    assert "Discord rejected DISCORD_TOKEN" in output
    assert server.requests == ["/users/@me"]
