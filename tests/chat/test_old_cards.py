"""A card stays true: it is edited when it changes, or at the latest on its next press."""

from contextlib import contextmanager
from unittest import mock


@contextmanager
def edits_lost(server):
    """As when the bot is killed between storing a change and showing it."""
    with mock.patch.multiple(server.bot.upkeep, redraw=mock.Mock(), replace=mock.Mock()):
        yield


async def test_the_board_follows_play_and_is_dropped_when_deleted(arena):
    board = await arena.ana("ap board")
    await arena.ana.at(await arena.thread())("ap spend", amount=4)
    assert "**Kenji** · 8/12 AP" in board
    before = len(arena.env.http_requests)
    await arena.ana("roll", dice="d6")
    assert [request.method for request in arena.env.http_requests[before:]] == ["POST"]
    await arena.bot.get_channel(arena.channel.id).get_partial_message(board.sent.id).delete()
    assert "**AP 8 → 7**" in await arena.ana("ap spend", amount=1)
    assert arena.sql("SELECT * FROM boards") == []


async def test_an_undone_card_is_struck_out_and_comes_back_on_redo(arena):
    gm = arena.gm
    for secret in (False, True):
        card = await gm("wota", art="8", rhythm=3, secret=secret)
        text, buttons = card.text, card.buttons
        undone = await gm("undo")
        assert (card.text[:2], card.buttons) == ("~~", [])
        await gm.press(undone, "Redo")
        assert (card.text, card.buttons, undone.buttons) == (text, buttons, [])
        with edits_lost(arena):
            await gm("undo", entry=str(card.number))
        assert "already been undone" in await gm.turned_away(card, "Roll again")
        assert (card.text[:2], card.buttons) == ("~~", [])


async def test_an_undo_asks_a_gm_or_the_caller_first(arena):
    gm, ana = arena.gm, arena.ana
    card = await ana("roll", dice="d6")
    kept = await ana("undo")
    assert "Only a GM" in await ana.turned_away(kept, "Allow undo")
    await gm.press(kept, "Keep it")
    assert (kept.buttons, card.buttons) == ([], ["Roll again"])
    allowed = await ana("undo")
    assert not (await gm.press(allowed, "Allow undo")).private
    assert allowed.buttons == card.buttons == []
    question = await arena.ben("undo")
    assert (question.private, arena.pool("Sable")) == (True, (10, 10))
    assert "**Sable** deleted" in await arena.ben.press(question, "Undo it")
    assert question.buttons == []


async def test_a_revealed_secret_card_loses_its_buttons(arena):
    ana = arena.ana
    pressed, typed, stale = [await ana("roll", dice="d6", secret=True) for _ in range(3)]
    with edits_lost(arena):
        await ana("reveal")
    assert "already been revealed" in await ana.turned_away(stale, "Reveal")
    for shown in (await ana("reveal"), await ana.press(pressed, "Reveal")):
        assert (shown.private, shown.buttons) == (False, ["Roll again"])
    for card in (pressed, typed, stale):
        assert ("on a newer card" in card, card.buttons) == (True, [])


async def test_a_replaced_board_loses_its_buttons(arena):
    old, new = await arena.ana("ap board"), await arena.ana("ap board")
    await arena.ana("ap spend", amount=4)
    assert ("no longer keeps itself up to date" in old, old.buttons) == (True, [])
    assert "**Kenji** · 8/12 AP" in new


async def test_a_replaced_board_that_missed_its_edit_loses_its_buttons_when_pressed(arena):
    old = await arena.ana("ap board")
    with edits_lost(arena):
        await arena.ana("ap board")
    await arena.ben.press(old, "Done")
    assert ("no longer keeps itself up to date" in old, old.buttons) == (True, [])
