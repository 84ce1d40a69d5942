"""Long reads give the same answer wherever they run, and wait only for their own kind."""

import asyncio
from types import SimpleNamespace

import pytest

from bot.chat import answering
from bot.chat.answering import Answering
from bot.chat.base import Throttle
from bot.chat.maintenance import Maintenance
from bot.core import scanning
from bot.core.database import Database
from bot.core.transaction import Transaction
from bot.features.history import rules as history
from bot.features.odds import luck
from bot.features.sessions import recap
from bot.worker.queues import Worker
from mechanics import Refusal
from tests.played import act, caller, fill, table_at


@pytest.fixture
async def bot(bare, path):
    fill(bare, whispers=30)
    db, worker = Database(path), Worker()
    await db.open()
    yield SimpleNamespace(db=db, worker=worker, throttle=Throttle(), maintenance=Maintenance(db))
    await worker.close()
    await db.close()


class Asking(Answering):
    """Ben, with no interaction to answer."""

    def __init__(self, bot, channel):
        self.bot, self.channel = bot, channel

    def _transaction(self, db, settle):
        return Transaction(db, caller("Ben", self.channel), table_at(db, self.channel), None)


def scan(bot, play, *args, channel=1):
    return Asking(bot, channel).scan(play, *args)


async def test_the_worker_reads_what_the_bot_would(bot, bare, monkeypatch):
    monkeypatch.setattr(answering, "_HERE", 0)
    monkeypatch.setattr(answering, "_IN_THE_WORKER", [(scanning.short_scan, 0), (scanning.short_scan, 60)])
    for call in (
        (luck.luck_of, None, None),
        (recap.recap_of, None),
        (history.first_page, "Kenji", None),
    ):
        assert await scan(bot, *call) == act(bare, "Ben", *call)
    with pytest.raises(Refusal, match="Nobody"):
        await scan(bot, luck.luck_of, "Nobody", None)


async def test_a_table_has_one_place_in_the_queue_and_short_reads_need_none(bot, bare, monkeypatch):
    first, second = table_at(bare).id, fill(bare, channel=2, whispers=30)
    asked, go_on, served = asyncio.Event(), asyncio.Event(), []

    async def run(job, path, caller, table_id, play, cpu):
        served.append(table_id)
        asked.set()
        await go_on.wait()
        return "done"

    monkeypatch.setattr(bot.worker, "run", run)
    monkeypatch.setattr(answering, "_HERE", 0)
    long = [asyncio.create_task(scan(bot, luck.luck_of, None, None)) for _ in range(9)]
    await asked.wait()
    long.append(asyncio.create_task(scan(bot, luck.luck_of, None, None, channel=2)))
    while not bot.throttle.queue(scanning.short_scan.name, second).locked():
        await asyncio.sleep(0.01)
    monkeypatch.setattr(answering, "_HERE", 60)
    assert (await scan(bot, recap.recap_of, None, channel=2)).session.name == "The Crypt"
    go_on.set()
    await asyncio.gather(*long)
    assert served[:2] == [first, second]
