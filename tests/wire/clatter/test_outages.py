"""Boards and cards catch up by themselves once Discord takes edits again."""

import asyncio
import signal
import time

import pytest

from tests.wire import mishaps
from tests.wire.entry_points import BOARD_INTERVAL
from tests.wire.rig import ANA, BEN, BRISK, GM, logged, until

shared_bot = pytest.mark.asyncio(loop_scope="module")


async def board_and_card(table):
    """Seat Kenji with 50 AP, and return a live board and a roll's card, both up to date."""
    await table.create(ANA, "Kenji", 50)
    board, card = await table.ask(GM, "ap board"), await table.ask(ANA, "wota", art=8, rhythm=3)
    await until(lambda: table.rig.sql("SELECT 1 FROM cards WHERE message_id = ?", card.id))
    await until(lambda: f" {table.ap('Kenji')}/50 AP" in board.text and not behind(table))
    return board, card


def behind(table):
    query = "SELECT 1 FROM {} WHERE channel_id = ? AND changed != shown"
    return sum(len(table.rig.sql(query.format(name), table.channel.id)) for name in ("boards", "cards"))


async def show_the_undo(board, card):
    await until(lambda: "50/50 AP" in board.text and "undone by" in card.text)


def outage(discord):
    discord.mishaps.inject("edit_message", mishaps.server_error(503), times=10_000)


def edit_times(discord, since):
    return [at for kind, at in discord.arrivals if kind == "edit_message" and at > since]


async def test_a_global_rate_limit_that_outlasts_the_timeout_holds_nothing_back_for_good(rig):
    tables = [rig.table(), rig.table()]
    async with rig.running(target=BRISK, REQUEST_SECONDS=1):
        posted = [await board_and_card(table) for table in tables]
        rig.discord.mishaps.inject("edit_message", mishaps.rate_limit(3, everywhere=True))
        await tables[0].ask(ANA, "undo")
        await logged(rig.bot, "Global rate limit")
        limited = time.monotonic()
        await tables[1].ask(ANA, "undo")
        for board, card in posted:
            await show_the_undo(board, card)
        assert min(edit_times(rig.discord, limited)) > limited + 1, "the limit was not waited out"


async def test_a_roll_from_the_panel_does_not_wait_out_a_global_rate_limit(rig):
    table = rig.table()
    async with rig.running(target=BRISK):
        await board_and_card(table)
        await table.ask(ANA, "char set", attributes="Daring 3")
        panel = await table.ask(ANA, "act")
        rig.discord.mishaps.inject("edit_message", mishaps.rate_limit(600, everywhere=True))
        await table.ask(ANA, "ap spend", amount=1)
        await logged(rig.bot, "Global rate limit")
        _, card = await table.discord.press(panel, "Hilo", ANA).send().wait_for_messages(2, timeout=12)
        assert (card.ephemeral, rig.discord.requests["send_message"]) == (False, 0)


async def test_a_connection_that_falls_silent_after_a_rate_limit_is_still_given_up(rig):
    table = rig.table()
    async with rig.running(target=BRISK, REQUEST_SECONDS=1):
        board, card = await board_and_card(table)
        rig.discord.mishaps.inject("edit_message", mishaps.rate_limit(everywhere=True))
        rig.discord.mishaps.inject("edit_message", mishaps.silence())
        await table.ask(ANA, "undo")
        await show_the_undo(board, card)


@shared_bot
async def test_an_outage_of_any_length_is_caught_up(here):
    board, card = await board_and_card(here)
    before = here.discord.requests["edit_message"]
    outage(here.discord)
    await here.ask(ANA, "undo")
    await until(lambda: here.discord.requests["edit_message"] > before + 12)
    here.discord.mishaps.clear()
    await show_the_undo(board, card)
    await until(lambda: not behind(here))


@shared_bot
async def test_a_card_whose_press_could_not_be_answered_catches_up(here):
    _, card = await board_and_card(here)
    here.discord.mishaps.inject("callback", mishaps.server_error(400))
    await here.finish(here.discord.press(card, "Roll again", ANA), "[again]")
    await until(lambda: "Roll again" not in card.buttons)


@shared_bot
@pytest.mark.parametrize("kind", ["an entry's card", "another card"])
async def test_a_ping_that_an_outage_cut_off_from_its_card_becomes_it_later(here, kind):
    await here.create(ANA, "Kenji", 50)
    await here.create(BEN, "Sable", 50)
    await here.finish(here.slash(GM, "turn order", by="Sable, Kenji"), "/turn order")
    before = here.messages()
    here.discord.mishaps.inject("edit_reply", mishaps.reset(), times=4)
    outage(here.discord)
    if kind == "another card":
        await here.finish(here.slash(GM, "ap refresh"), "/ap refresh")
    else:
        await here.finish(here.slash(ANA, "wota", art=8, rhythm=3, target="Sable"), "/wota")
    (ping,) = [message for message in here.messages() if message not in before]
    assert (ping.buttons, behind(here)) == ([], kind == "an entry's card")
    here.discord.mishaps.clear()
    await until(lambda: ping.buttons)


@shared_bot
async def test_a_replaced_board_stops_saying_that_it_is_live(here):
    old, _ = await board_and_card(here)
    outage(here.discord)
    before = here.discord.requests["edit_message"]
    await here.finish(here.slash(GM, "ap board"), "/ap board")
    await until(lambda: here.discord.requests["edit_message"] > before + 3)
    await here.finish(here.discord.press(old, "Act", ANA), "[act]")
    here.discord.mishaps.clear()
    await until(lambda: "no longer keeps itself" in old.text)


@shared_bot
@pytest.mark.parametrize("sign", ["Discord says so", "somebody plays in it"])
async def test_an_archived_thread_is_left_alone_until_it_is_reopened(here, sign):
    thread = here.rig.table(here.channel.thread())
    board, card = await board_and_card(thread)
    await here.finish(other := here.slash(GM, "ap board"), "/ap board")
    thread.channel.archived = True
    await here.ask(ANA, "undo")
    await until(lambda: "50/50 AP" in other.original.text and not behind(here))
    await asyncio.sleep(2 * BOARD_INTERVAL)
    asked = here.discord.requests["edit_message"]
    await asyncio.sleep(8 * BOARD_INTERVAL)
    assert (here.discord.requests["edit_message"], behind(thread)) == (asked, 2)
    if sign == "Discord says so":
        thread.channel.reopen()
    else:
        thread.channel.archived = False
        await thread.ask(ANA, "ap show")
    await show_the_undo(board, card)


async def test_after_a_kill_only_what_is_behind_is_edited_and_a_few_at_a_time(rig):
    idle, *tables = [rig.table() for _ in range(21)]
    async with rig.running(target=BRISK) as bot:
        idle_board, _ = await board_and_card(idle)
        posted = await asyncio.gather(*map(board_and_card, tables))
        outage(rig.discord)
        for table in tables:
            await table.ask(ANA, "undo")
        bot.send_signal(signal.SIGKILL)
        await bot.wait()
    rig.discord.mishaps.clear()
    edits, restarted = len(idle_board.edits), time.monotonic()
    async with rig.running():
        for board, card in posted:
            await show_the_undo(board, card)
        times = edit_times(rig.discord, restarted)
        assert (len(times), len(idle_board.edits)) == (2 * len(tables), edits)
        assert times[-1] - times[0] > 0.5, "40 edits came in a burst"
        await idle.ask(ANA, "ap set", amount=7)
        await until(lambda: " 7/" in idle_board.text)
