"""`clatter`, changed in ways that no setting offers."""

import os
import sys

from bot import cli
from bot.store import schema

BOARD_INTERVAL = 0.2


def brisk():
    """With less of the waiting that tests would only sit through."""
    from bot.live import timeouts, upkeep

    upkeep.INTERVAL, upkeep.RETRY = BOARD_INTERVAL, 5 * BOARD_INTERVAL
    timeouts.SECONDS = float(os.environ.get("REQUEST_SECONDS", timeouts.SECONDS))
    return cli.main()


def next_release():
    """With one more migration: the SQL in NEXT_MIGRATION."""
    scripts = [*schema.migrations(), os.environ["NEXT_MIGRATION"]]
    schema.migrations = lambda: scripts
    return cli.main()


def reworded():
    """With one command described differently."""
    from bot.cogs.help import Help

    Help.help.description = "In other words"
    return cli.main()


def listing_imports():
    code = cli.main()
    print("imported:", *sorted({name.partition(".")[0] for name in sys.modules}))
    return code


def few_samples():
    """With two cards for `doctor --channel` to try, one of them with a chart."""
    from bot.host import samples
    from bot.ui.card import Card
    from bot.ui.odds import hilo

    odds = hilo.answer(3)
    few = [
        samples.Sample("Words", Card("Words")),
        samples.Sample("Odds", Card("Odds"), [(odds.chart, "Odds")]),
    ]
    samples.draw_all = lambda *_: few
    return cli.main()
