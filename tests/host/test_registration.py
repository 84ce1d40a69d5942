"""Where Discord lists the commands, from one start to the next."""

from tests.wire import mishaps
from tests.wire.application import GUILD_INSTALL
from tests.wire.rig import until

EVERYWHERE = None


def listed_in(rig):
    return {scope for scope, commands in rig.discord.application.commands.items() if commands}


async def registers(rig, **options):
    """Whether one start sends Discord any commands."""
    before = rig.discord.requests["sync_commands"]
    async with rig.running(**options):
        return rig.discord.requests["sync_commands"] > before


async def test_commands_are_registered_again_only_when_they_differ(rig):
    application = rig.discord.application
    assert await registers(rig)
    assert not await registers(rig)
    application.commands[EVERYWHERE].pop()
    assert await registers(rig)
    assert await registers(rig, target="tests.wire.entry_points:reworded")
    assert "In other words" in [command["description"] for command in application.commands[EVERYWHERE]]


async def test_descriptions_and_choices_are_translated_and_sent_again_only_after_a_change(rig):
    def parts(node):
        yield node
        for inner in (*node.get("options", ()), *node.get("choices", ())):
            yield from parts(inner)

    assert await registers(rig)
    found = [part for command in rig.discord.application.commands[EVERYWHERE] for part in parts(command)]
    for part in found:
        translated, untouched = ("description", "name") if "description" in part else ("name", "description")
        if part["name"] not in ("csv", "xlsx", "json", "markdown"):
            assert {"de", "fr", "es-ES", "es-419", "pt-BR"} <= set(part[f"{translated}_localizations"])
        assert not part.get(f"{untouched}_localizations")
    (ask, *_) = (part for part in found if part.get("value") == "ask")
    assert ask["name_localizations"]["de"] == "fragen (ask)"
    assert not await registers(rig)
    assert await registers(rig, target="tests.wire.entry_points:retranslated")


async def test_user_installs_are_offered_only_once_the_portal_allows_them(rig):
    application = rig.discord.application
    both, application.install_types = application.install_types, [GUILD_INSTALL]
    assert await registers(rig)
    assert "your account" not in rig.bot.output
    assert all(command["integration_types"] == [0] for command in application.commands[EVERYWHERE])
    application.install_types = both
    assert await registers(rig)
    assert all(command["integration_types"] == [0, 1] for command in application.commands[EVERYWHERE])


async def test_a_switch_leaves_the_commands_in_one_place(rig):
    first, second = rig.guild, rig.discord.world.guild()
    for scope in (EVERYWHERE, first.id, second.id, EVERYWHERE):
        assert await registers(rig, DISCORD_GUILD_ID=scope)
        assert listed_in(rig) == {scope}


async def test_a_switch_that_was_cut_short_is_finished_at_the_next_start(rig):
    await registers(rig)
    rig.discord.mishaps.inject("sync_commands", mishaps.reset(), after=True)
    rig.discord.mishaps.inject("sync_commands", mishaps.reset())  # aiohttp tries a PUT twice.
    rig.discord.mishaps.inject("sync_commands", mishaps.reset())
    assert (await rig.run(DISCORD_GUILD_ID=rig.guild.id))[0] != 0
    assert listed_in(rig) == {EVERYWHERE, rig.guild.id}
    rig.discord.mishaps.clear()
    await registers(rig)
    assert listed_in(rig) == {EVERYWHERE}


async def test_a_switch_away_from_a_server_that_has_removed_the_bot(rig):
    assert await registers(rig, DISCORD_GUILD_ID=rig.guild.id)
    assert not await registers(rig, DISCORD_GUILD_ID=rig.guild.id)
    rig.guild.remove_bot()
    rig.discord.application.commands.clear()
    assert await registers(rig)
    assert rig.sql("SELECT guild_id FROM registrations") == [(0,)]


async def test_a_switch_with_a_new_database_leaves_the_commands_in_one_place(rig):
    """As when the bot is tried at home in one server, and then set up on its host for all."""
    await registers(rig, DISCORD_GUILD_ID=rig.guild.id)
    async with rig.running(DATABASE_PATH="another.db"):
        await until(lambda: listed_in(rig) == {EVERYWHERE})
