import logging

import pytest
from hypothesis import HealthCheck, settings

from bot.chat import pictures
from tests import played
from tests.books import check_books
from tests.harness import open_server
from tests.playing import open_table

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture
def table(path):
    """A table for the rules alone, with no Discord."""
    with open_table(path) as table:
        yield table


@pytest.fixture
def fight(table):
    return table.lay_fight()


@pytest.fixture
async def server(path, caplog):
    """The real bot, in a simulated server."""
    async with open_server(path) as server:
        yield server
    records = [record for phase in ("setup", "call", "teardown") for record in caplog.get_records(phase)]
    assert [record for record in records if record.levelno >= logging.ERROR] == []


@pytest.fixture
def no_charts(monkeypatch):
    """For tests that pass a recap on their way. The first chart costs seconds."""

    async def as_it_is(bot, card, *chart):
        return card

    monkeypatch.setattr(pictures, "with_chart", as_it_is)


@pytest.fixture
async def arena(server):
    """A session is open, and Mara is its GM. Ana plays Kenji, Ben plays Sable, and there is an Ogre."""
    await server.gm("session start", name="The Crypt")
    await server.ana("char create", name="Kenji", attributes="Fighting 8, Daring 3", ap=12)
    await server.ben("char create", name="Sable", attributes="Fighting 6", ap=10)
    await server.gm("char create", name="Ogre", attributes="Smash 8", ap=17, npc=True)
    return server


@pytest.fixture
def path(tmp_path):
    return tmp_path / "clatter.db"


@pytest.fixture
def bare(path):
    with played.connect(path) as db:
        yield db
    check_books(path)
