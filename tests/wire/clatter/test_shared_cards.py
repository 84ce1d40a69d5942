"""Twenty presses at once on a card that several people share. Each acts once, and the card ends up true."""

import asyncio

import pytest

from tests.wire.rig import ANA, BEN, GM, PATIENCE, reply, until

pytestmark = pytest.mark.asyncio(loop_scope="module")


def twenty(table, card, label, *users):
    return [table.discord.press(card.snapshot(), label, users[n % len(users)]) for n in range(20)]


def accepted(count):
    return ["ok"] * count + ["refused"] * (20 - count)


async def seated(table):
    await table.create(ANA, "Kenji", 50, attributes="Daring 3")
    await table.create(BEN, "Sable", 50, attributes="Daring 2")


async def live_board(table):
    board = await table.ask(GM, "ap board")
    await until(lambda: table.rig.sql("SELECT 1 FROM boards WHERE message_id = ?", board.id))
    return board


async def held(table, press):
    """Send a press whose answer stays on its way until the returned event is set."""
    let_through = asyncio.Event()

    async def hold(request):
        await let_through.wait()

    table.discord.mishaps.inject("callback", hold)
    press.send()
    await until(lambda: not table.discord.mishaps.pending)
    return let_through


async def test_a_call_gets_one_roll_from_each(here):
    await seated(here)
    card = await here.ask(GM, "call", trait="Daring")
    assert await here.finish_all(twenty(here, card, "Roll", ANA, BEN), "[call]") == accepted(2)
    assert len(here.entries("roll")) == 2
    await until(lambda: "**Kenji**" in card.text and "**Sable**" in card.text and "Waiting" not in card.text)


async def test_a_call_is_true_after_its_first_answer_arrives_last(here):
    await seated(here)
    card = await here.ask(GM, "call", trait="Daring")
    let_through = await held(here, first := here.discord.press(card, "Roll", ANA))
    await here.click(BEN, card, "Roll")
    await until(lambda: len(card.edits) >= 2)
    let_through.set()
    await first.answer(PATIENCE)
    await until(lambda: "**Sable**" in card.text and "Waiting" not in card.text)


async def test_next_turn_moves_on_once(here):
    await seated(here)
    await here.ask(ANA, "ap spend", amount=5)
    board = await live_board(here)
    assert await here.finish_all(twenty(here, board, "Next turn", GM), "[next]") == accepted(1)
    assert sum("AP refreshed" in message.text for message in here.messages()) == 1
    await until(lambda: "Turn 2" in board.text and "45/50" not in board.text)


async def test_done_ends_only_the_move_that_the_board_showed(here):
    await seated(here)
    await here.ask(GM, "turn order", by="Kenji, Sable")
    board = await live_board(here)
    assert await here.finish_all(twenty(here, board, "Done", ANA, GM), "[done]") == accepted(1)
    await until(lambda: "**Sable** is up" in board.text)
    assert len(here.pings(BEN)) == 1


async def test_done_counts_once_for_each_player_without_an_order(here):
    await seated(here)
    board = await live_board(here)
    assert await here.finish_all(twenty(here, board, "Done", ANA, BEN), "[done]") == accepted(2)
    await until(lambda: "Everyone has finished" in board.text)


async def test_a_board_is_true_after_an_older_answer_arrives_last(here):
    await seated(here)
    board = await live_board(here)
    let_through = await held(here, first := here.discord.press(board, "Done", ANA))
    await here.ask(BEN, "ap spend", amount=9)
    await until(lambda: "41/50" in board.text)
    let_through.set()
    await first.answer(PATIENCE)
    await until(lambda: "41/50" in board.text)


async def test_oppose_rolls_once_from_twenty_menus(here):
    await seated(here)
    card = await here.ask(ANA, "hilo", trait="Daring", against="Sable")
    presses = here.discord.send(*twenty(here, card, "Oppose", BEN))
    questions = [await reply(press) for press in presses]
    assert here.entries("roll") == []
    picks = [here.discord.pick(each, "Pick an attribute", "Daring", BEN) for each in questions]
    assert await here.finish_all(picks, "[oppose_with]") == accepted(1)
    assert len(here.entries("roll")) == 2
    await until(lambda: " wins " in card.text and not card.buttons)


async def test_oppose_rolls_once_from_twenty_forms(here):
    await here.create(ANA, "Kenji", 50)
    await here.create(BEN, "Sable", 50)
    card = await here.ask(ANA, "hilo", trait=3, against="Sable")
    presses = here.discord.send(*twenty(here, card, "Oppose", BEN))
    for press in presses:
        await press.answer(PATIENCE)
    assert await here.finish_all(
        [here.discord.submit(each, "2") for each in presses], "[oppose_number]"
    ) == accepted(1)
    assert len(here.entries("roll")) == 2
    await until(lambda: " wins " in card.text and not card.buttons)
