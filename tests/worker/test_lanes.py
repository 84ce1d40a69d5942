"""The bot's own jobs, each in its lane."""

import asyncio
import dataclasses
import math
from itertools import count
from types import SimpleNamespace

import pytest
from sample_jobs import call, opened_by_drawing, set_patience, wait_for

from bot.charts import LuckChart
from bot.charts.jobs import draw_chart, draw_faces
from bot.core import schema
from bot.features.odds import jobs as odds_jobs
from bot.features.ownership import archive
from bot.features.ownership import cards as ownership_cards
from bot.features.panel import rules as panel
from bot.features.rosters import rules as rosters
from bot.features.rosters.cells import Row
from mechanics.ap import Pool, Rules
from mechanics.errors import Refusal
from mechanics.race import Matchup
from mechanics.simulation import Battle, Fighter, forecast
from tests.charts.test_charts import CHARTS

DUEL = Battle([Fighter(8, Pool(12, 12), True), Fighter(7, Pool(17, 17), False)], Rules())


def blocking(worker, like, marker):
    """Keeps the lane of a job busy until the marker exists."""
    return asyncio.create_task(worker.run(dataclasses.replace(call, lane=like.lane), wait_for, marker))


async def test_figures_wait_for_neither_files_nor_pictures_and_pictures_not_for_files(worker, tmp_path):
    held = [blocking(worker, ownership_cards.export_table, tmp_path / "go")]
    assert (await worker.run(draw_chart, LuckChart("Luck", []))).startswith(b"\x89PNG")
    assert len(await worker.run(draw_faces)) == 34
    held.append(blocking(worker, draw_chart, tmp_path / "go"))
    await asyncio.sleep(0)
    assert (await worker.run(odds_jobs.compare_splits, Matchup(8))).best == 3
    assert await worker.run(odds_jobs.dice_odds, "2d6", {}, None) == worker.known(
        odds_jobs.dice_odds, "2d6", {}, None
    )
    assert not any(task.done() for task in held)
    (tmp_path / "go").touch()
    await asyncio.gather(*held)


async def test_no_other_odds_wait_for_a_fight_and_small_dice_wait_for_no_large_odds(worker, tmp_path):
    held = [blocking(worker, odds_jobs.forecast, tmp_path / "go")]
    await asyncio.sleep(0)
    assert (await worker.run(odds_jobs.compare_splits, Matchup(8))).best == 3
    assert await worker.run(panel.recommended, 8, None, None, Rules(), "ask") == 3
    assert (await worker.run(odds_jobs.pool_sizes, 8, 3, Rules())).safe == 15
    assert (await worker.run(odds_jobs.dice_odds, "3d6!", {}, None)).chart
    for job in (odds_jobs.compare_splits, panel.recommended, odds_jobs.pool_sizes, odds_jobs.dice_odds):
        held.append(blocking(worker, job, tmp_path / "go"))
    await asyncio.sleep(0)
    assert (await worker.run(odds_jobs.small_dice_odds, "2d6", {}, None)).chart.panels[0].mean == 7
    assert not any(task.done() for task in held)
    (tmp_path / "go").touch()
    await asyncio.gather(*held)


@pytest.mark.parametrize(("cpu_share", "hurried"), [(1, False), (0.1, True)])
def test_a_forecast_is_hurried_on_a_busy_host_and_not_on_a_slow_one(monkeypatch, cpu_share, hurried):
    clocks = SimpleNamespace(monotonic=count(500).__next__, process_time=count(0, cpu_share).__next__)
    monkeypatch.setattr(odds_jobs, "time", clocks)  # a second passes for each fight
    found = odds_jobs.forecast.load()(DUEL)
    assert found.hurried == hurried
    assert found.fights == 2 if hurried else found == forecast(DUEL)


async def test_a_hurried_forecast_is_not_remembered(worker):
    beside_forecasts = dataclasses.replace(call, lane=odds_jobs.forecast.lane)
    await worker.run(beside_forecasts, set_patience, -1)
    assert (await worker.run(odds_jobs.forecast, DUEL)).fights == 1
    await worker.run(beside_forecasts, set_patience, math.inf)
    assert (
        await worker.run(odds_jobs.forecast, DUEL) == worker.known(odds_jobs.forecast, DUEL) == forecast(DUEL)
    )


async def test_a_hundred_charts_asked_at_once_are_all_drawn(worker):
    charts = [
        LuckChart(str(number % 10), []) for number in range(100)
    ]  # all queue, but ten are enough to draw
    assert len(set(await asyncio.gather(*(worker.run(draw_chart, chart) for chart in charts)))) == 10


async def test_a_first_chart_loads_nothing_inside_its_deadline(worker, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path))
    charts = [CHARTS[name]() for name in ("average trait", "one split", "splits", "luck", "session")]
    assert await worker.run(call, opened_by_drawing, charts) == []


async def test_the_file_jobs_share_a_lane_and_leave_no_temporary_file(worker, temporary, tmp_path):
    assert {job.lane for job in (rosters.read_roster, rosters.write_roster, archive.read_table)} == {
        ownership_cards.export_table.lane
    }
    rows = [Row("Kenji", 8, 12, {"Fire": 5})]
    content = await worker.run(rosters.write_roster, rows, "xlsx")
    assert list((await worker.run(rosters.read_roster, "roster.xlsx", content, "en-US")).rows) == rows
    with pytest.raises(Refusal):
        await worker.run(archive.read_table, b"not a table")
    schema.prepare(tmp_path / "clatter.db")
    with pytest.raises(Refusal, match="wiped"):
        await worker.run(ownership_cards.export_table, tmp_path / "clatter.db", 1, "json", 2**20)
    assert not list(temporary.iterdir())
