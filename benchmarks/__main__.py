"""Measure the real Clatter process against its targets, on a loopback Discord, and print Markdown."""

import argparse
import asyncio
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from benchmarks import (
    bestiary,
    charts,
    fight,
    groups,
    heavy_use,
    machine,
    memory,
    neighbours,
    odds,
    panel,
    rolls,
    scaling,
)
from benchmarks.checks import Unsound
from benchmarks.report import Findings, markdown
from benchmarks.sizes import FULL, QUICK, Sizes

MEASURES: dict[str, Callable[[Sizes, Path], Awaitable[Findings]]] = {
    "latency": rolls.latency,
    "throughput": rolls.throughput,
    "board-latency": partial(rolls.latency, boards=True),
    "board-throughput": partial(rolls.throughput, boards=True),
    "plain-bot": rolls.beside_a_plain_bot,
    "panel": panel.presses,
    "burst": rolls.burst,
    "many-tables": scaling.many_tables,
    "long-log": scaling.long_log,
    "bestiary": bestiary.beside_none,
    "charts": charts.rolls_under_charts,
    **{f"beside-{name}": partial(neighbours.beside, use) for name, use in heavy_use.USES.items()},
    "groups": groups.largest,
    "memory": memory.footprint,
    "odds": odds.against_icepool,
    "variant": odds.under_a_variant,
    "fight": fight.three_against_six,
}


def main() -> int:
    arguments = _parser().parse_args()
    sizes = QUICK if arguments.quick else FULL
    with tempfile.TemporaryDirectory(prefix="clatter-benchmarks-", dir=arguments.dir) as scratch:
        setting = machine.describe(Path(scratch))
    findings, failed = [], False
    for name in arguments.only:
        began = time.perf_counter()
        with tempfile.TemporaryDirectory(prefix="clatter-benchmarks-", dir=arguments.dir) as scratch:
            try:
                findings.append(asyncio.run(MEASURES[name](sizes, Path(scratch))))
            except (Unsound, TimeoutError) as error:
                findings.append(Findings([], [f"**`{name}` has no figure**, because it failed: {error!r}"]))
                failed = True
        print(f"{name} took {time.perf_counter() - began:.0f} s", file=sys.stderr)
    if arguments.quick:
        print("**A quick run, at small scale: it shows that the benchmarks work, and proves no target.**\n")
    print(markdown(findings), setting, sep="\n\n")
    return int(failed)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="Exits 1 if something could not be measured. A missed target is only reported.",
    )
    parser.add_argument(
        "--only", type=_names, default=list(MEASURES), metavar="NAME[,NAME]", help=", ".join(MEASURES)
    )
    parser.add_argument("--quick", action="store_true", help="run at small scale")
    parser.add_argument(
        "--dir",
        type=_folder,
        help="where the databases go: a real disk with 1 GB free (default: the temporary folder)",
    )
    return parser


def _names(typed: str) -> list[str]:
    names = [name.strip() for name in typed.split(",")]
    if unknown := [name for name in names if name not in MEASURES]:
        raise argparse.ArgumentTypeError(f"no measure {unknown[0]!r}: pick from {', '.join(MEASURES)}")
    return names


def _folder(typed: str) -> Path:
    if not Path(typed).is_dir():
        raise argparse.ArgumentTypeError(f"{typed} is not a folder")
    return Path(typed).resolve()


if __name__ == "__main__":
    sys.exit(main())
