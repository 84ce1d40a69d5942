"""The board that edits itself."""

import asyncio
import time

import pytest

from tests.wire import mishaps
from tests.wire.entry_points import BOARD_INTERVAL
from tests.wire.rig import ANA, GM, replies, until

shared_bot = pytest.mark.asyncio(loop_scope="module")


def is_live(table, board):
    return bool(table.rig.sql("SELECT 1 FROM boards WHERE message_id = ?", board.id))


async def posted(table):
    board = await table.ask(GM, "ap board")
    await until(lambda: is_live(table, board))
    return board


async def shows(board, ap):
    await until(lambda: f"{ap}/50" in board.text.replace("*", ""))


@shared_bot
async def test_changes_share_edits_and_no_reply_waits_for_one(here):
    await here.create(ANA, "Kenji", 50)
    board, let_through = await posted(here), asyncio.Event()

    async def hold(request):
        await let_through.wait()

    here.discord.mishaps.inject("edit_message", hold)
    before, began = here.discord.requests["edit_message"], time.monotonic()
    for _ in range(10):
        await here.ask(ANA, "ap spend", amount=1)
    await until(lambda: not here.discord.mishaps.pending)
    await shows(board, 50)
    let_through.set()
    for _ in range(4):
        await replies(here.discord.send(*(here.slash(ANA, "ap spend", amount=1) for _ in range(5))))
    await shows(board, 20)
    assert here.discord.requests["edit_message"] - before <= 1 + (time.monotonic() - began) / BOARD_INTERVAL


@shared_bot
async def test_a_deleted_board_is_let_go(here):
    await here.create(ANA, "Kenji", 50)
    (board := await posted(here)).delete()
    assert not (await here.ask(ANA, "ap spend", amount=1)).ephemeral
    await until(lambda: not is_live(here, board))


@shared_bot
async def test_a_board_out_of_reach_is_let_go_until_update_is_pressed(here):
    await here.create(ANA, "Kenji", 50)
    board = await posted(here)
    here.discord.mishaps.inject("edit_message", mishaps.forbidden())
    await here.ask(ANA, "ap spend", amount=1)
    await until(lambda: not is_live(here, board))
    await here.click(ANA, board, "Update")
    await until(lambda: is_live(here, board))
    await here.ask(ANA, "ap spend", amount=1)
    await shows(board, 48)


@shared_bot
async def test_an_edit_that_fails_is_made_later(here):
    await here.create(ANA, "Kenji", 50)
    board = await posted(here)
    here.discord.mishaps.inject("edit_message", mishaps.reset())
    await here.ask(ANA, "ap spend", amount=1)
    await shows(board, 49)


@shared_bot
async def test_in_a_private_thread_that_the_bot_has_not_joined_it_is_a_snapshot(here):
    board = await here.rig.table(here.channel.thread(private=True)).ask(GM, "ap board")
    assert "snapshot" in board.text
