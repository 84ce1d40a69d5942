"""`clatter`, changed in ways that no setting offers."""

import os
import sys

from bot import cli, locales
from bot.core import schema

BOARD_INTERVAL = 0.2


def brisk():
    """With less of the waiting that tests would only sit through."""
    from bot.chat import requests, upkeep

    upkeep.INTERVAL, upkeep.RETRY = BOARD_INTERVAL, 5 * BOARD_INTERVAL
    requests.SECONDS = float(os.environ.get("REQUEST_SECONDS", requests.SECONDS))
    return cli.main()


def next_release():
    """With one more migration: the SQL in NEXT_MIGRATION."""
    scripts = [*schema.migrations(), os.environ["NEXT_MIGRATION"]]
    schema.migrations = lambda: scripts
    return cli.main()


def reworded():
    """With one command described differently."""
    from bot.features.help.cog import HelpCog

    HelpCog.help.description = "In other words"
    return cli.main()


def retranslated():
    """With one catalogue changed."""
    locales._FILES["de"] = locales._FILES["fr"]
    return cli.main()


def listing_imports():
    code = cli.main()
    print("catalogues kept:", locales._loaded.cache_info().currsize)
    print("imported:", *sorted({name.partition(".")[0] for name in sys.modules}))
    return code


def few_samples():
    """With two cards for `doctor --channel` to try, one of them with a chart."""
    from bot.chat.card import Card
    from bot.features.odds import hilo_answer
    from bot.host import samples

    odds = hilo_answer.for_hilo(3)
    few = [
        samples.Sample("Words", Card("Words")),
        samples.Sample("Odds", Card("Odds"), [(odds.chart, "Odds")]),
    ]
    samples.draw_all = lambda *_: few
    return cli.main()
