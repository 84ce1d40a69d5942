"""Opening the panel and picking from its menus, against a roll."""

from collections.abc import Awaitable, Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

from benchmarks import timing
from benchmarks.bots import ATTRIBUTES, Clatter, Seat, running_clatter
from benchmarks.checks import require
from benchmarks.report import Findings, Ratio, compare, milliseconds
from benchmarks.rolls import median_roll
from benchmarks.sample_table import NPCS
from benchmarks.sizes import Sizes
from tests.wire.interactions import Interaction
from tests.wire.messages import Message
from tests.wire.server import eventually

_BEST = "★"


async def presses(sizes: Sizes, folder: Path) -> Findings:
    rows = []
    async with running_clatter(folder / "clatter.db") as clatter:
        seat, roller = await clatter.new_tables(2)
        player = _Player(clatter, seat)
        await player.prepare()
        roll = partial(median_roll, clatter, roller, sizes.rolls_in_turn)
        for name, press in (
            ("[Act] on the board", player.act),
            ("A pick from the panel's menu", player.pick),
        ):
            ours, rolls = await timing.alternate(
                sizes.rounds, partial(_median, press, sizes.rolls_in_turn), roll
            )
            rows.append(compare(f"{name}: median", ours, rolls, "a roll", milliseconds, Ratio(2)))
    note = "Each panel has a target and a recommended Rhythm, whose K.O. race has been worked out before."
    return Findings(rows, [note])


async def _median(press: Callable[[], Awaitable[float]], count: int) -> float:
    return median([await press() for _ in range(count)])


class _Player:
    """At a table with a board and two foes. Each pick changes the target, and so is stored."""

    def __init__(self, bot: Clatter, seat: Seat) -> None:
        self._bot = bot
        self._seat = seat
        self._targets = cycle(NPCS)

    async def prepare(self) -> None:
        await self._bot.ask(self._seat, "ap set", "12", amount=12)
        gm = self._seat.newcomer(gm=True)
        for ap, name in enumerate(NPCS, 10):
            await self._bot.ask(gm, "char create", name, name=name, attributes=ATTRIBUTES, ap=ap, npc=True)
        await self._bot.post_boards([self._seat])
        self._panel: Message = await self._act().send().answer(timing.PATIENCE)
        for _ in NPCS:
            await timing.one_at_a_time([self._pick()])
            await eventually(lambda: _BEST in self._panel.text, timing.PATIENCE)

    async def act(self) -> float:
        return await self._timed(self._act())

    async def pick(self) -> float:
        return await self._timed(self._pick())

    def _act(self) -> Interaction:
        return self._bot.discord.press(self._seat.board, "Act", self._seat.user)

    def _pick(self) -> Interaction:
        self._target = next(self._targets)
        return self._bot.discord.pick(self._panel, "Pick a target", self._target, self._seat.user)

    async def _timed(self, press: Interaction) -> float:
        await timing.one_at_a_time([press])
        self._panel = panel = await press.answer()
        whole = "Damage" in panel.text and _BEST in panel.text and "All splits" in panel.buttons
        require(whole, f"not a whole panel against {self._target}: {panel}")
        return timing.reply_time(press)
