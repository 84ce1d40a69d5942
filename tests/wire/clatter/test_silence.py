"""A connection that neither answers nor hangs up."""

from tests.wire import mishaps
from tests.wire.rig import ANA, BRISK, GM, PATIENCE, number_of, reply, until


async def test_no_request_waits_long_on_a_silent_connection(rig):
    """A board's edit, a download and a reply, together because each takes the bot's whole patience."""
    table, discord = rig.table(), rig.discord
    async with rig.running(target=BRISK, REQUEST_SECONDS=2):
        await table.create(ANA, "Kenji", 100)
        await table.ask(GM, "table gm", who=GM)
        discord.mishaps.inject("edit_message", mishaps.silence())
        board = await table.ask(GM, "ap board")
        discord.mishaps.inject("download", mishaps.silence())
        upload = table.slash(GM, "char import", file=discord.attachment("cast.csv", b"name\nOgre")).send()
        await upload.acknowledged(PATIENCE)
        await until(lambda: not discord.mishaps.pending)

        discord.mishaps.inject("callback", mishaps.silence())
        roll = table.slash(ANA, "wota", art=8, rhythm=3, label="unheard")
        assert await table.finish(roll, "/wota") == "ok"
        (card,) = [message for message in table.messages() if "unheard" in message.text]
        assert table.entries("roll") == [number_of(card)]
        assert "could not fetch that file" in (await reply(upload)).text
        await until(lambda: f" {table.ap('Kenji')}/100 AP" in board.text)
    rig.check_books()
