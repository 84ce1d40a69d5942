"""Whether a full bestiary slows down play."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import timing
from benchmarks.bots import ATTRIBUTES, Clatter, Seat, running_clatter
from benchmarks.checks import require
from benchmarks.report import Findings, Ratio, compare, milliseconds
from benchmarks.rolls import median_roll
from benchmarks.sizes import Sizes
from mechanics import limits
from tests.wire.interactions import Interaction


async def beside_none(sizes: Sizes, folder: Path) -> Findings:
    async with running_clatter(folder / "clatter.db") as clatter:
        seats = await clatter.new_tables(2)
        gms = [seat.newcomer(gm=True) for seat in seats]
        for gm in gms:
            await clatter.ask(gm, "char create", "Wolf 4", name="Wolf", attributes=ATTRIBUTES, ap=9, count=4)
        for kind in range(limits.AWAY // limits.CHARACTERS):
            sheet = {"name": f"Beast {kind}", "attributes": ATTRIBUTES, "ap": 9, "count": limits.CHARACTERS}
            await clatter.ask(gms[0], "char create", "away", away=True, **sheet)
        count, rows = sizes.rolls_in_turn, []
        for name, measure, sides in (
            ("A roll", partial(median_roll, clatter, count=count), seats),
            ("The board", partial(_median, partial(_board, clatter), count), gms),
            ("A suggestion of a target", partial(_median, partial(_target, clatter), count), gms),
        ):
            ours, theirs = await timing.alternate(sizes.rounds, *(partial(measure, seat) for seat in sides))
            measured = f"{name}, with {limits.AWAY:,} away"
            rows.append(compare(measured, ours, theirs, "nobody away", milliseconds, Ratio(1.2)))
    return Findings(rows)


async def _median(build: Callable[[Seat], Interaction], count: int, seat: Seat) -> float:
    asked = [build(seat) for _ in range(count)]
    for each in asked:
        await timing.one_at_a_time([each])
        answer = str(await each.answer())
        require("Wolf" in answer and "Beast" not in answer, f"not those in play: {answer}")
    return timing.median_reply_time(asked)


def _board(bot: Clatter, seat: Seat) -> Interaction:
    return bot.slash(seat, "ap board")


def _target(bot: Clatter, seat: Seat) -> Interaction:
    return bot.discord.autocomplete("wota", seat.user, seat.channel, "target", target="wo")
