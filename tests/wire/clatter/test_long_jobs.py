"""Imports and erasures in a real process that is stopped halfway."""

import signal

import pytest
from msgspec.structs import replace

from bot.core.log import between
from bot.core.store import Scope
from bot.features.ownership import archive
from bot.features.ownership import rules as ownership
from tests import played
from tests.wire.rig import ANA, GM, replies, until
from tests.wire.world import User


@pytest.fixture(scope="module")
def long_export(tmp_path_factory):
    with played.connect(tmp_path_factory.mktemp("long") / "source.db") as db:
        table_id = played.fill(db)
        head, log = ownership.read_head(db, table_id), list(between(Scope(db, table_id)))
    log += [replace(log[-2], number=n) for n in range(len(log) + 1, 5001)]
    return "table.json", archive.write(head, log)


def stored_entries(rig):
    return rig.sql("SELECT count(*) FROM entries")[0][0]


@pytest.mark.parametrize(
    ("stop", "told"), [(signal.SIGTERM, "was not imported"), (signal.SIGKILL, "nothing is imported")]
)
async def test_an_import_cut_off_says_so_and_leaves_nothing(rig, long_export, stop, told):
    async with rig.running() as bot:
        card = await rig.table().ask(GM, "table import", file=rig.discord.attachment(*long_export))
        await until(lambda: stored_entries(rig))
        await bot.stop(stop)
    assert told in card.text
    async with rig.running():
        await until(lambda: not rig.sql("SELECT 1 FROM tables WHERE detached_at NOT NULL"))
    assert stored_entries(rig) == 0


async def test_a_forgetting_cut_off_says_so_and_is_finished_at_the_next_start(rig):
    table = rig.table()
    async with rig.running() as bot:
        await table.ask(ANA, "hilo", trait=3, label="Whisper")
        # An import that another process seems to be running holds the erasure open.
        rig.sql("INSERT INTO tables (id, detached_at, filled_by) VALUES (1, strftime('%s', 'now'), '[1]')")
        rig.sql("INSERT INTO people VALUES (1, ?, 'Ana', NULL)", ANA.id)
        card = await table.click(ANA, await table.ask(ANA, "forget"), "Forget me")
        await until(lambda: "Erasing" in card.text)
        assert await bot.stop() == 0
    assert "will finish as soon as I am back" in card.text
    rig.sql("UPDATE tables SET detached_at = 1 WHERE id = 1")
    async with rig.running():
        await until(lambda: not rig.sql("SELECT 1 FROM forgettings"))
    assert rig.sql("SELECT user_id FROM people UNION SELECT user_id FROM entries") == [(None,)]


async def test_one_tables_exports_get_no_others_refused(rig):
    busy, other = rig.table(), rig.table()
    gms = [User(f"GM {number}", GM.permissions) for number in range(7)]
    async with rig.running():
        for table in (busy, other):
            await table.ask(GM, "hilo", trait=3)
        asked = [*(busy.slash(gm, "table export") for gm in gms * 3), other.slash(GM, "table export")]
        assert all("whole table" in answer.text for answer in await replies(rig.discord.send(*asked)))
