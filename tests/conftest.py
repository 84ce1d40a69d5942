import logging

import pytest
from hypothesis import HealthCheck, settings

from bot.chat import pictures
from tests.harness import open_table

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture
async def table(tmp_path, caplog):
    async with open_table(tmp_path / "clatter.db") as table:
        yield table
    records = [record for phase in ("setup", "call", "teardown") for record in caplog.get_records(phase)]
    assert [record for record in records if record.levelno >= logging.ERROR] == []


@pytest.fixture
def no_charts(monkeypatch):
    """For tests that pass a recap on their way. The first chart costs seconds."""

    async def as_it_is(bot, card, *chart):
        return card

    monkeypatch.setattr(pictures, "with_chart", as_it_is)


@pytest.fixture
async def fight(table):
    """A session is open, and Mara is its GM. Ana plays Kenji, Ben plays Sable, and there is an Ogre."""
    await table.gm("session start", name="The Crypt")
    await table.ana("char create", name="Kenji", attributes="Fighting 8, Daring 3", ap=12)
    await table.ben("char create", name="Sable", attributes="Fighting 6", ap=10)
    await table.gm("char create", name="Ogre", attributes="Smash 8", ap=17, npc=True)
    return table
