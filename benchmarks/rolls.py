"""A charged `/wota` against the floor: one at a time, from many tables, and in a burst."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import timing
from benchmarks.bots import Bot, Seat, running_clatter, running_floor
from benchmarks.report import Findings, Ratio, Row, compare, milliseconds, per_second
from benchmarks.sizes import Sizes

_DISCORDS_DEADLINE = 3.0
# Assumptions, not measurements.
_COMMANDS_A_MINUTE = 10
_INTERACTIONS_A_COMMAND = 4  # the command, and the autocomplete and presses around it
_SAFE_LOAD = 0.5
_BOARDS = (
    "With boards, every round begins with an edit of each, and ends by checking that each shows its "
    "table's last roll. The floor has no boards."
)


class _Pace(NamedTuple):
    replies_a_second: float
    own_load: float  # the share of a core that the loopback Discord used


async def latency(sizes: Sizes, folder: Path, boards: bool = False) -> Findings:
    async with running_clatter(folder / "clatter.db") as clatter, running_floor(folder) as floor:
        sides = [
            partial(median_roll, bot, *await _tables(bot, 1, boards), sizes.rolls_in_turn)
            for bot in (clatter, floor)
        ]
        ours, floors = await timing.alternate(sizes.rounds, *sides)
    row = partial(compare, ours=ours, theirs=floors, baseline="floor", show=milliseconds)
    rows = [row(f"{_roll(boards)}, one at a time: median", target=Ratio(4))]
    if boards:
        rows.append(row("The same, against the goal", target=Ratio(2.2)))
    return Findings(rows)


async def throughput(sizes: Sizes, folder: Path, boards: bool = False) -> Findings:
    async with running_clatter(folder / "clatter.db") as clatter, running_floor(folder) as floor:
        sides = [
            partial(_pace, bot, await _tables(bot, sizes.busy_tables, boards), sizes.rolls_a_table)
            for bot in (clatter, floor)
        ]
        ours, floors = await timing.alternate(sizes.rounds, *sides)
    our_rates, floor_rates = ([pace.replies_a_second for pace in side] for side in (ours, floors))
    row = partial(compare, ours=our_rates, theirs=floor_rates, baseline="floor", show=per_second)
    measure = f"{_roll(boards)}, from {sizes.busy_tables} tables at once: replies"
    required = row(measure, target=Ratio(0.45, at_least=True))
    if boards:
        goal = row("The same, against the goal", target=Ratio(0.5, at_least=True))
        return Findings([required, goal], [_BOARDS])
    own_load = median(pace.own_load for pace in floors)
    return Findings(
        [required],
        [
            _capacity(median(our_rates)),
            f"The loopback Discord used {own_load:.0%} of a core at the floor's rate. "
            "Near 100%, it would hold the floor back and flatter that ratio.",
        ],
    )


async def beside_a_plain_bot(sizes: Sizes, folder: Path) -> Findings:
    async with running_clatter(folder / "clatter.db") as clatter, running_floor(folder, "plain") as plain:
        bots = (clatter, plain)
        lone = [partial(median_roll, bot, *await bot.new_tables(1), sizes.rolls_in_turn) for bot in bots]
        busy = [
            partial(_pace, bot, await bot.new_tables(sizes.busy_tables), sizes.rolls_a_table) for bot in bots
        ]
        our_delays, delays = await timing.alternate(sizes.rounds, *lone)
        paces = await timing.alternate(sizes.rounds, *busy)
    our_rates, rates = ([pace.replies_a_second for pace in side] for side in paces)
    delay, rate = (
        f"{_roll(False)}, one at a time: median",
        f"The same from {sizes.busy_tables} tables: replies",
    )
    return Findings(
        [
            compare(delay, our_delays, delays, "plain bot", milliseconds, Ratio(1.5)),
            compare(rate, our_rates, rates, "plain bot", per_second, Ratio(1.5, at_least=True)),
        ],
        ["The plain bot is the floor, storing each roll and its charge in one synced aiosqlite commit."],
    )


async def burst(sizes: Sizes, folder: Path) -> Findings:
    async with running_clatter(folder / "clatter.db") as clatter, running_floor(folder) as floor:
        sides = [
            partial(_last_acknowledgement, bot, await bot.new_tables(sizes.busy_tables), sizes.burst)
            for bot in (clatter, floor)
        ]
        # The first burst counts: a real one finds no connections open either.
        ours, floors = await timing.alternate(sizes.bursts, *sides, warm_up=False)
    row = Row(
        f"A burst of {sizes.burst:,} `/wota`: the last acknowledgement, worst of {sizes.bursts} bursts",
        f"{max(ours):.2f} s",
        f"{max(floors):.2f} s (floor)",
        f"{max(ours) / max(floors):.2f} ×",
        f"≤ {_DISCORDS_DEADLINE:g} s",
        max(ours) <= _DISCORDS_DEADLINE,
    )
    return Findings([row])


async def median_roll(bot: Bot, seat: Seat, count: int) -> float:
    (rolls,) = await bot.prepare_rolls([seat], count)
    await timing.one_at_a_time(rolls)
    bot.verify(rolls)
    await bot.verify_boards([seat])
    return timing.median_reply_time(rolls)


async def _tables(bot: Bot, count: int, boards: bool) -> list[Seat]:
    seats = await bot.new_tables(count)
    if boards:
        await bot.post_boards(seats)
    return seats


def _roll(boards: bool) -> str:
    return "`/wota` with a charge and a live board" if boards else "`/wota` with a charge"


async def _pace(bot: Bot, seats: Sequence[Seat], each: int) -> _Pace:
    queues = await bot.prepare_rolls(seats, each)
    began, own_time = time.perf_counter(), time.process_time()
    await timing.side_by_side(queues)
    elapsed, own_time = time.perf_counter() - began, time.process_time() - own_time
    bot.verify(chain(*queues))
    await bot.verify_boards(seats)
    return _Pace(len(seats) * each / elapsed, own_time / elapsed)


async def _last_acknowledgement(bot: Bot, seats: Sequence[Seat], count: int) -> float:
    rolls = list(chain(*await bot.prepare_rolls(seats, count // len(seats))))
    await asyncio.sleep(0.5)  # for the other side to finish with its own burst's receipts
    await timing.all_answered(bot.discord.send(*rolls))
    bot.verify(rolls)
    return max(map(timing.acknowledgement_time, rolls))


def _capacity(rate: float) -> str:
    tables = rate * 60 * _SAFE_LOAD / (_COMMANDS_A_MINUTE * _INTERACTIONS_A_COMMAND)
    return (
        f"One process can serve about **{round(tables, -1):,.0f} busy tables** at once, at {_SAFE_LOAD:.0%} "
        f"of its measured {per_second(rate)}. That assumes {_COMMANDS_A_MINUTE} commands a minute at each, "
        f"{_INTERACTIONS_A_COMMAND} interactions a command (with autocomplete and presses), "
        "and that each costs as much as a charged roll."
    )
