"""A stand-in for Discord's gateway and REST API on 127.0.0.1, for running a real bot process against.

    from tests.wire import mishaps
    from tests.wire.process import running_bot
    from tests.wire.server import LoopbackDiscord
    from tests.wire.world import User

    async with LoopbackDiscord() as discord:
        ana, table = User("Ana"), discord.world.guild().text_channel()
        async with running_bot(discord, "bot.cli:main", cwd=tmp_path):
            discord.mishaps.inject("callback", mishaps.server_error(), after=True)
            card = await discord.slash("wota", ana, table, art="8", rhythm=3).send().answer()
            presses = discord.send(*(discord.press(card, "Roll again", ana) for _ in range(20)))
            for press in presses:
                await press.acknowledged()
        assert discord.faults == []

`rig` adds the real `clatter` and its database; the tests of that are in `clatter/` and in `tests/host`.
Nothing is imported here, because `launch` loads this package into the process whose memory is measured.
"""
