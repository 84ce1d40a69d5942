"""Drawing, as the worker does it. The bot's own process never loads matplotlib."""

from collections.abc import Callable

from bot.charts import Chart
from bot.worker.declaring import PICTURES, job


@job(PICTURES, deadline=30, cached=True)  # A chart's work is bounded, but busy cores starve this lane.
def draw_chart() -> Callable[[Chart], bytes]:
    from bot.charts.draw import draw, warm_up

    warm_up()
    return draw


@job(PICTURES, deadline=30)
def draw_faces() -> Callable[[], dict[str, bytes]]:
    from bot.charts.face_art import draw_all

    return draw_all
