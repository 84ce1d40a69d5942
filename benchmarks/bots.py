"""The bots under measurement, each a real process with a loopback Discord of its own."""

import asyncio
import re
import sys
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.checks import EMOJI, Ledger, require
from benchmarks.timing import PATIENCE, side_by_side
from bot.chat import upkeep
from mechanics import limits
from tests.wire.interactions import Interaction
from tests.wire.messages import Message
from tests.wire.process import BotProcess
from tests.wire.server import LoopbackDiscord, eventually
from tests.wire.world import MANAGE_CHANNELS, MEMBER_PERMISSIONS, Channel, ChannelType, User

ART, RHYTHM = 8, 3
ATTRIBUTES = f"Fighting {ART}, Daring 3, Wits 2, Stealth 4"
# One of Clatter's log lines, and the traceback under it.
_COMPLAINT = re.compile(r"^\d.* (?:WARNING|ERROR|CRITICAL) bot.*(?:\n\D.*)*", re.MULTILINE)


@dataclass
class Seat:
    """A player at a table."""

    user: User
    channel: Channel
    least_ap: int = 0  # what is left if every die so far was charged
    board: Message | None = None

    def newcomer(self, gm: bool = False) -> "Seat":
        """Somebody else at this table, who has used none of their share of odds, charts and files."""
        return Seat(User("Guest", MEMBER_PERMISSIONS | (MANAGE_CHANNELS if gm else 0)), self.channel)


class Bot:
    """Enough for the floor, which needs no characters and stores nothing."""

    def __init__(self, discord: LoopbackDiscord, process: BotProcess) -> None:
        self.discord = discord
        self.process = process
        self._guild = discord.world.guild()

    def seat_at(self, user: User, channel_id: int) -> Seat:
        """At a table that the database already holds."""
        return Seat(user, Channel(self.discord.world, ChannelType.TEXT, "table", self._guild, id=channel_id))

    async def new_tables(self, count: int) -> list[Seat]:
        return [Seat(User("Ana"), self._guild.text_channel()) for _ in range(count)]

    def slash(self, seat: Seat, name: str, /, **options: object) -> Interaction:
        return self.discord.slash(name, seat.user, seat.channel, **options)

    def roll(self, seat: Seat) -> Interaction:
        return self.slash(seat, "wota", art="Fighting", rhythm=RHYTHM)

    async def prepare_rolls(self, seats: Sequence[Seat], each: int) -> list[list[Interaction]]:
        """Each seat's next rolls, built and provided for before any clock starts."""
        await self.provide_for(seats, each)
        return [[self.roll(seat) for _ in range(each)] for seat in seats]

    async def provide_for(self, seats: Sequence[Seat], rolls: int) -> None:
        """See that every seat has the AP for this many more rolls."""

    async def post_boards(self, seats: Sequence[Seat]) -> None:
        """The floor has none."""

    async def verify_boards(self, seats: Sequence[Seat]) -> None:
        """Wait until each board shows its table's last roll, and is ready for its next edit."""

    def verify(self, rolls: Iterable[Interaction]) -> None:
        for roll in rolls:
            require("Roll again" in roll.messages[-1].buttons, f"not a card: {roll.messages[-1]}")


class Clatter(Bot):
    def __init__(self, discord: LoopbackDiscord, process: BotProcess) -> None:
        super().__init__(discord, process)
        self.ledger = Ledger()

    async def new_tables(self, count: int) -> list[Seat]:
        seats = await super().new_tables(count)
        await side_by_side(
            [self.slash(seat, "char create", name="Kenji", attributes=ATTRIBUTES)] for seat in seats
        )
        return seats

    async def provide_for(self, seats: Sequence[Seat], rolls: int) -> None:
        low = [seat for seat in seats if seat.least_ap < rolls * ART]
        await side_by_side([self.slash(seat, "ap set", amount=limits.AP)] for seat in low)
        for seat in low:
            seat.least_ap = limits.AP
        for seat in seats:
            seat.least_ap -= rolls * ART

    def verify(self, rolls: Iterable[Interaction]) -> None:
        for roll in rolls:
            self.ledger.note(roll.messages[-1])

    async def ask(self, seat: Seat, name: str, expected: str, /, **options: object) -> Message:
        """Send a command whose answer must hold `expected`."""
        card: Message = await self.slash(seat, name, **options).send().answer(PATIENCE)
        require(expected in card.text, f"/{name} was answered with: {card.text}")
        return card

    async def post_boards(self, seats: Sequence[Seat]) -> None:
        for seat in seats:
            seat.board = await self.ask(seat, "ap board", "keeps itself up to date")

    async def verify_boards(self, seats: Sequence[Seat]) -> None:
        pools = [(seat.board, self.ledger.pools[seat.channel.id]) for seat in seats if seat.board]
        if pools:
            await eventually(lambda: all(f" {ap}/" in board.text for board, ap in pools), PATIENCE)
            await asyncio.sleep(upkeep.INTERVAL + 0.1)

    async def wait_for_faces(self) -> None:
        lobby = Seat(User("Early"), self._guild.text_channel("lobby"))
        async with asyncio.timeout(PATIENCE):
            while EMOJI not in (await self.slash(lobby, "wota", art=ART, rhythm=RHYTHM).send().answer()).text:
                await asyncio.sleep(0.2)


@asynccontextmanager
async def running_floor(folder: Path, module: str = "floor") -> AsyncIterator[Bot]:
    """The floor, or with "plain", the floor that stores its rolls."""
    async with _running(f"benchmarks.{module}:main", folder, {}) as (discord, process):
        yield Bot(discord, process)


@asynccontextmanager
async def running_clatter(database: Path) -> AsyncIterator[Clatter]:
    """On leaving, checks that the database holds every roll that was verified."""
    async with _running("bot.cli:main", database.parent, {"DATABASE_PATH": database}) as (discord, process):
        clatter = Clatter(discord, process)
        await clatter.wait_for_faces()
        yield clatter
        require(await process.stop() == 0, "Clatter did not stop cleanly")
    clatter.ledger.audit(database)


@asynccontextmanager
async def _running(
    target: str, folder: Path, settings: dict[str, Path]
) -> AsyncIterator[tuple[LoopbackDiscord, BotProcess]]:
    async with LoopbackDiscord(check=False, retain=False) as discord:
        discord.deadline = PATIENCE  # so that a late answer is a figure, not an error
        process = BotProcess(discord, target, (), folder, settings)
        try:
            await process.ready(PATIENCE)
            yield discord, process
            require(not discord.faults, f"Discord would have refused: {discord.faults[:3]}")
        finally:
            process.reap()
            for complaint in _COMPLAINT.findall(process.output)[:5]:
                print(complaint, file=sys.stderr)
