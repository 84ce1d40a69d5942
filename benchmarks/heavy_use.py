"""The costly things that one table with a long log can do, each checked to have been done."""

import asyncio
import itertools
import re
from abc import ABC, abstractmethod

from benchmarks import sample_table, timing
from benchmarks.bots import Clatter
from benchmarks.checks import Gallery, require
from benchmarks.probes import distinct_splits, sample_seat
from benchmarks.sizes import Sizes
from mechanics import limits

_SAVED_ROLLS = 25


class HeavyUse(ABC):
    def __init__(self, bot: Clatter, sizes: Sizes) -> None:
        self._bot = bot
        self._sizes = sizes
        self._gm = sample_seat(bot, sample_table.GM)

    @abstractmethod
    async def prepare(self) -> str:
        """Returns what the table is to do, as the report says it."""

    @abstractmethod
    async def once(self) -> None: ...


class Undoing(HeavyUse):
    async def prepare(self) -> str:
        return (
            f"undoing `/char create count:{sample_table.CROWD}` from {self._sizes.crowd_back:,} entries back"
        )

    async def once(self) -> None:
        """Only this refusal shows that the entry was found, and the log after it was looked at."""
        entry = self._sizes.long_log - self._sizes.crowd_back
        await self._bot.ask(self._gm, "undo", f"Too much has been played since #{entry} ", entry=str(entry))


class Typing(HeavyUse):
    async def prepare(self) -> str:
        for number in range(_SAVED_ROLLS):  # each near the limits on both dice and length
            roll = "+".join(f"45d{9999 - 22 * number - term}kh20" for term in range(22))
            await self._bot.ask(self._gm, "saved add", "Saved", name=f"Costly {number}", roll=roll)
        return f"typing in `/roll` with {_SAVED_ROLLS} costly saved rolls"

    async def once(self) -> None:
        for typed in ("", "C", "Co", "Cos", "Cost"):
            asked = self._bot.discord.autocomplete(
                "roll", self._gm.user, self._gm.channel, "dice", dice=typed
            )
            offers = [offer["name"] for offer in await asked.send().answer(timing.PATIENCE)]
            require(sum("Costly" in name for name in offers) == _SAVED_ROLLS, f"/roll suggested {offers}")


class Exporting(HeavyUse):
    async def prepare(self) -> str:
        return "asking for three exports at once"

    async def once(self) -> None:
        gm = self._gm.newcomer(gm=True)
        formats = ("json", "csv", "markdown")
        for card in await asyncio.gather(
            *(self._bot.ask(gm, "table export", "This is the whole table", format=name) for name in formats)
        ):
            size = sum(map(len, card.files.values()))
            require(size > self._sizes.long_log, f"an export of {size} bytes cannot hold the log")


class AskingLuck(HeavyUse):
    async def prepare(self) -> str:
        return "asking for nine `/luck` at once"

    async def once(self) -> None:
        asking = (self._bot.ask(self._gm.newcomer(), "luck", "Luck: This table") for _ in range(9))
        for card in await asyncio.gather(*asking):
            rolls = re.search(r"([\d,]+) rolls", card.text)
            whole_log = rolls and int(rolls[1].replace(",", "")) > self._sizes.long_log / 4
            require(whole_log, f"/luck did not read the whole log: {card.text}")


class AskingCharts(HeavyUse):
    async def prepare(self) -> str:
        self._splits, self._gallery = distinct_splits(), Gallery()
        return f"asking for {self._sizes.charts_at_once} charts at once"

    async def once(self) -> None:
        count = self._sizes.charts_at_once
        require(len(self._splits) >= count, "there are no more distinct charts to ask for")
        asked = [
            self._bot.slash(self._gm.newcomer(), "odds wota", **self._splits.pop()) for _ in range(count)
        ]
        for interaction in self._bot.discord.send(*asked):
            await timing.chart_time(interaction)
            self._gallery.note(await interaction.answer())


class Fighting(HeavyUse):
    """A full table at the highest Art. The fight uses up all the work that a forecast is allowed."""

    async def prepare(self) -> str:
        self._ap = itertools.count(1000)
        room = limits.CHARACTERS - len(sample_table.PLAYERS) - len(sample_table.NPCS) - sample_table.CROWD
        await self._bot.ask(
            self._gm,
            "char create",
            "Giant",
            name="Giant",
            attributes=f"Smash {limits.ART}",
            ap=100,
            count=room,
        )
        return "asking for the largest `/odds fight`"

    async def once(self) -> None:
        """The Ogre's AP differ each time, or the answer would come from the cache."""
        gm = self._gm.newcomer(gm=True)
        await self._bot.ask(gm, "ap set", "Ogre", amount=next(self._ap), character="Ogre")
        await self._bot.ask(gm, "odds fight", "Simulated", party="all giants")


USES: dict[str, type[HeavyUse]] = {
    "undo": Undoing,
    "suggestions": Typing,
    "exports": Exporting,
    "luck": AskingLuck,
    "charts": AskingCharts,
    "fights": Fighting,
}
