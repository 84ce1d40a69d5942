"""Jobs too long for one transaction. Each is recorded first, and other tables' rolls go between its steps."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from bot.chat.upkeep import Upkeep
from bot.core import erasure
from bot.core.database import Database, Unavailable, Work
from bot.core.retrying import retried

T = TypeVar("T")

_RETRY = 0.25  # seconds
_LONGEST_REST = 0.05
_REBUILD_SPACING = 20  # Rebuilds start this many of their lengths apart, so /forget cannot hog the writer.


class _Postponed(Exception):
    """The bot is stopping. The job is on record, and the next start finishes it."""


class Maintenance:
    def __init__(self, db: Database, upkeep: Upkeep | None = None) -> None:
        self._db = db
        self._upkeep = upkeep
        self._turn = asyncio.Lock()
        self._not_overwritten: set[object] = set()
        self._rebuilding = asyncio.Lock()
        self._rebuilds_asked = self._rebuilds_done = 0
        self._rest_until = 0.0
        self._stopping = False

    def stop(self) -> None:
        self._stopping = True

    async def resume(self, process: str) -> None:
        """Finish the erasures, and remove the imports, that an earlier run left half done."""
        with contextlib.suppress(_Postponed):
            staged = await self._read(erasure.imports_under_way)
            discarded, people = await self._read(erasure.discarded), await self._read(erasure.people_left)
            await asyncio.gather(
                *(self._outlast(table_id, dead=by == process) for table_id, by in staged.items()),
                *map(self.purge, discarded),
                *map(self.forget, people),
                self._overwrite(),
            )
            if await self._read(erasure.rebuild_wanted):
                await self._rebuild()

    async def step(self, work: Work[T]) -> T:
        """Run one step of a long job. A roll never waits behind more than one, however many jobs run."""
        async with self._turn:
            began = time.perf_counter()
            result = await self._db.write(work)
            # Other processes poll for the lock, and would seldom find it free without a rest.
            await asyncio.sleep(min(time.perf_counter() - began, _LONGEST_REST))
            return result

    async def purge(self, table_id: int) -> None:
        """Erase a discarded table. If the bot stops first, the next start does."""
        with contextlib.suppress(_Postponed):
            await self._repeat(partial(erasure.purge_step, table_id=table_id))
            await self._overwrite()

    async def abandon_import(self, table_id: int) -> None:
        with contextlib.suppress(_Postponed):
            await self._repeat(partial(erasure.abandon_import, table_id=table_id))
            await self.purge(table_id)

    async def forget(self, user_id: int) -> bool:
        """Erase a person who has asked. Return True once no file holds them, or False if the bot stops."""
        with contextlib.suppress(_Postponed):
            await self._forget(user_id)
            await self._rebuild()
            return True
        return False

    async def try_to_overwrite(self) -> None:
        """Try to overwrite erased text. Scans call this too, as a gap between two may be the only chance."""
        erased = set(self._not_overwritten)
        if await self._db.empty_log():
            self._not_overwritten -= erased

    async def _forget(self, user_id: int) -> None:
        while left := await self._read(partial(erasure.tables_left, user_id=user_id)):
            staged = await self._read(erasure.imports_under_way)
            for table_id in sorted(left, key=staged.__contains__):
                if table_id in staged:
                    await self._outlast(table_id)
                await self._repeat(partial(erasure.forget_step, table_id=table_id, user_id=user_id))
                await self._repeat(partial(erasure.purge_step, table_id=table_id))  # It may have been wiped.
                if self._upkeep:
                    self._upkeep.redraw(table_id)

    async def _rebuild(self) -> None:
        """Rebuild the file, unless another erasure's rebuild does that meanwhile."""
        ours = self._rebuilds_asked = self._rebuilds_asked + 1
        async with self._rebuilding:
            if ours > self._rebuilds_done:
                await self._persist(self._rebuild_after_a_rest)
        await self._overwrite()

    async def _rebuild_after_a_rest(self) -> None:
        while time.perf_counter() < self._rest_until and not self._stopping:
            await asyncio.sleep(_LONGEST_REST)
        asked, wanted = self._rebuilds_asked, await self._read(erasure.rebuild_wanted)
        began = time.perf_counter()
        try:
            await self._db.rebuild()
        finally:
            self._rest_until = began + _REBUILD_SPACING * (time.perf_counter() - began)
        self._rebuilds_done = asked
        await self._repeat(partial(erasure.note_rebuilt, until=wanted))

    async def _overwrite(self) -> None:
        """Wait until erased text is overwritten. It stays while any read from before the erasure runs."""
        self._not_overwritten.add(ours := object())
        await self._persist(self.try_to_overwrite)
        while ours in self._not_overwritten:
            await asyncio.sleep(_RETRY)
            await self._persist(self.try_to_overwrite)

    async def _outlast(self, table_id: int, dead: bool = False) -> None:
        """Wait for an import to end, and remove it if its process has died."""
        while not dead and await self._read(partial(erasure.import_is_alive, table_id=table_id)):
            await asyncio.sleep(_RETRY)
        await self.abandon_import(table_id)

    async def _repeat(self, work: Work[bool | None]) -> None:
        while await self._persist(lambda: self.step(work)):
            pass

    async def _read(self, work: Work[T]) -> T:
        return await self._persist(lambda: self._db.read(work))

    async def _persist(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Try until it works, because a locked database or a full disk only delays a job."""

        async def unless_stopping() -> T:
            if self._stopping or not self._db.is_open:
                raise _Postponed
            return await attempt()

        def pause_after(error: Exception, tries: int) -> float | None:
            pause: float = 0 if self._stopping else min(_RETRY * 2 ** min(tries + 1, 16), 30)
            return pause if isinstance(error, Unavailable) else None

        return await retried(unless_stopping, pause_after)
