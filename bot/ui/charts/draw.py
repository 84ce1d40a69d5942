"""Turns a chart into a PNG. Only the worker process imports this."""

import gc
import io
from functools import cache
from typing import assert_never

import matplotlib

from bot.ui.charts import BandChart, Chart, DistributionChart, LuckChart, PoolChart, TableChart
from bot.ui.charts.bands import draw_bands
from bot.ui.charts.canvas import Canvas
from bot.ui.charts.distributions import draw_distributions
from bot.ui.charts.luck import draw_luck
from bot.ui.charts.pools import draw_pools
from bot.ui.charts.tables import draw_table

matplotlib.rcdefaults()  # a matplotlibrc on the host must not restyle the charts


def draw(chart: Chart) -> bytes:
    buffer = io.BytesIO()
    lay_out(chart).figure.savefig(buffer, format="png", metadata={"Software": None})
    gc.collect()  # a figure is full of cycles, and holds megabytes of pixels
    return buffer.getvalue()


@cache
def warm_up() -> None:
    """Draw a chart for nobody. The first one reads the fonts, and imports the renderer and the PNG writer."""
    draw(LuckChart("Clatter", []))


def lay_out(chart: Chart) -> Canvas:
    canvas = Canvas(chart.title)
    match chart:
        case BandChart():
            draw_bands(canvas, chart)
        case DistributionChart():
            draw_distributions(canvas, chart)
        case TableChart():
            draw_table(canvas, chart)
        case LuckChart():
            draw_luck(canvas, chart)
        case PoolChart():
            draw_pools(canvas, chart)
        case _:
            assert_never(chart)
    canvas.trim()
    return canvas
