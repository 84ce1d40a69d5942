"""Figures and charts each have their own share, so figures never pay for a picture."""

import asyncio

import pytest

from bot.chat import base, pictures
from bot.features.odds import luck

# Each of these takes a turn from the caller's share of heavy work, and is followed by a chart.
HEAVY = {
    "odds roll": {"dice": "3d6!"},
    "odds wota": {"art": "12", "ap": 40, "target_ap": 40},
    "odds ap": {"art": "21"},
    "odds fight": {},
    "luck": {},
    "session recap": {},
}


@pytest.fixture
async def gm(arena, monkeypatch):
    monkeypatch.setattr(luck, "_SHORT_LOG", 0)
    await arena.ana("wota", art="Fighting", rhythm=3)
    return arena.gm


@pytest.fixture
def charts(server, monkeypatch):
    """Lists the charts that are begun. None is finished while `free` is clear."""

    async def with_chart(bot, card, chart, alt_text):
        begun.append(chart)
        await server.env.external_wait(free.wait(), reason="a slow chart")
        return card

    begun, free = [], asyncio.Event()
    monkeypatch.setattr(pictures, "with_chart", with_chart)
    return begun, free


@pytest.mark.parametrize("command", HEAVY)
async def test_figures_arrive_while_three_charts_are_pending(gm, charts, command):
    begun, free = charts
    seats = [gm.at(await gm.table.thread(f"side {number}")) for number in range(base.AT_ONCE)]
    first, *_ = [await seat(command, **HEAVY[command]) for seat in seats]
    assert len(begun) == base.AT_ONCE
    fourth = await seats[0](command, **HEAVY[command])
    assert fourth.text.splitlines()[0] == first.text.splitlines()[0]
    assert len(begun) == base.AT_ONCE
    free.set()
    await gm.table.env.settle()


async def test_charts_use_none_of_the_minutes_figures(gm, charts, monkeypatch):
    begun, free = charts
    free.set()
    monkeypatch.setattr(base, "PER_MINUTE", len(HEAVY))
    for _ in HEAVY:
        await gm("odds hilo")
    for command, options in HEAVY.items():
        assert (await gm(command, **options)).private == (command == "odds fight")
    assert len(begun) == len(HEAVY)
    for command, options in HEAVY.items():
        assert "slow down" in await gm.refused(command, **options)
