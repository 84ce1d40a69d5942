"""A table at its quota stops playing, and can still be read, kept and erased."""

import pytest


@pytest.fixture
async def full(arena):
    """The table is already far larger than the quota that its host then sets."""
    for _ in range(16):
        await arena.ana("roll", dice="100d6", label="Whisper")
    await arena.restart(quota=1000)
    return arena


async def test_play_warns_and_then_stops_until_the_host_allows_more(arena):
    await arena.restart(quota=20_000)
    assert "has reached" not in await arena.gm("table show")
    answers = [await arena.ana("roll", dice="100d6") for _ in range(40)]
    assert (answers[0].private, answers[-1].private) == (False, True)
    assert "TABLE_QUOTA_MB" in await arena.ana.refused("ap spend", amount=1)
    assert "has reached 100%" in await arena.gm("table show")
    assert not (await arena.ana.at(arena.guild.create_text_channel("other"))("roll", dice="d6")).private
    await arena.restart()
    await arena.ana("ap spend", amount=1)
    assert arena.pool("Kenji") == (11, 12)


async def test_a_full_table_is_read_and_exported(full, no_charts):
    for command in ("log", "ap show", "ap board", "char list", "session recap", "act"):
        assert "Kenji" in await full.ana(command)
    assert b"Whisper" in (await (await full.gm("table export")).file())[1]
    assert b"Kenji" in (await (await full.gm("char export")).file())[1]


async def test_a_full_table_forgets(full):
    assert "forgotten" in await full.ana.press(await full.ana("forget"), "Forget me")
    assert "Whisper" not in "".join(full.dump())


async def test_a_wipe_makes_room(full):
    await full.gm.press(await full.gm("table wipe"), "Wipe this table")
    await full.gm("char create", name="Troll", ap=9)
    assert full.pool("Troll") == (9, 9)
