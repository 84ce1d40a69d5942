import pytest

from bot.core import schema
from tests.core.spoiled import SPOILED
from tests.wire.application import GUILD_INSTALL, USER_INSTALL, Application


@pytest.fixture(autouse=True)
def set_up_as_the_manual_says(rig):
    application = rig.discord.application
    application.public, application.link_scopes = False, None
    application.privacy_policy_url = f"{rig.discord.url}/privacy"


async def faults(rig, **options):
    code, output = await rig.run("doctor", **options)
    found = [line for line in output.splitlines() if line.startswith("FIX")]
    assert code == (1 if found else 0)
    assert output.endswith(f"{len(found)} to fix.\n" if found else "All is well.\n")
    assert "Traceback" not in output and rig.discord.token not in output
    return found


def assert_each_named(found, *words):
    assert len(found) == len(words), found
    assert all(word in line for word, line in zip(words, found, strict=True)), found


async def test_before_the_first_start_it_changes_nothing_and_after_it_all_is_well(rig):
    assert_each_named(await faults(rig), "start or restart the bot")
    assert list(rig.folder.iterdir()) == []
    assert (rig.discord.requests["sync_commands"], rig.discord.gateway.identifies) == (0, 0)
    async with rig.running():
        code, output = await rig.run("doctor")
    assert code == 0 and "is sound" in output and "registered everywhere" in output
    assert "note " not in output
    assert output.count("https://discord.com/oauth2/authorize?client_id=") == 2


async def test_settings_and_tokens(rig):
    assert_each_named(await faults(rig, LOG_LEVEL="loud"), "LOG_LEVEL must be")
    assert_each_named(await faults(rig, DISCORD_TOKEN="stale"), "reset the token")
    found = await faults(rig, DISCORD_TOKEN=None, DATABASE_PATH="missing/clatter.db")
    assert_each_named(found, "change DATABASE_PATH", "DISCORD_TOKEN is not set")


async def test_a_spoiled_database_is_named_and_left_alone(rig):
    for kind in ("damaged", "newer"):
        path = rig.folder / kind
        words = SPOILED[kind](path)
        before = path.read_bytes()
        assert_each_named(await faults(rig, DISCORD_TOKEN=None, DATABASE_PATH=path), words, "DISCORD_TOKEN")
        assert path.read_bytes() == before


async def test_a_migration_is_announced_and_not_made(rig):
    schema.prepare(rig.database)
    release = {"target": "tests.wire.entry_points:next_release", "NEXT_MIGRATION": "CREATE TABLE added (n);"}
    assert "will be migrated" in (await rig.run("doctor", DISCORD_TOKEN=None, **release))[1]
    assert rig.sql("SELECT 1 FROM sqlite_master WHERE name = 'added'") == []


async def test_each_fault_in_the_portal_and_its_fix(rig):
    application = rig.discord.application
    async with rig.running():
        pass
    application.interactions_endpoint_url = rig.discord.url
    application.requires_code_grant = True
    application.install_types = [USER_INSTALL]
    found = await faults(rig)
    assert_each_named(found, "Interactions Endpoint URL", "Code Grant", "tick Guild Install")
    application.interactions_endpoint_url, application.requires_code_grant = None, False
    application.install_types = [GUILD_INSTALL, USER_INSTALL]
    assert await faults(rig) == []


async def test_a_new_application_is_told_of_its_link_its_public_bot_and_its_privacy_policy(rig):
    rig.discord.application = Application(check=True)
    code, output = await rig.run("doctor")
    notes = [line for line in output.splitlines() if line.startswith("note")]
    assert_each_named(notes, "Privacy Policy URL", "switch off Public Bot")
    assert code == 1 and "FIX   Discord's own install link adds the commands without the bot" in output


@pytest.mark.parametrize(
    ("settings", "advised"),
    [
        ({"link_scopes": None}, False),
        ({"link_scopes": ["applications.commands"], "custom_install_url": "http://127.0.0.1/add"}, False),
        ({"link_permissions": 274877959168}, False),
        ({"link_permissions": 8}, False),  # Administrator
        ({"link_permissions": 2048}, True),  # Send Messages alone
    ],
)
async def test_the_install_link_of_a_public_bot(rig, settings, advised):
    public = {"public": True, "link_scopes": ["applications.commands", "bot"]}
    vars(rig.discord.application).update(public | settings)
    _, output = await rig.run("doctor")
    assert "Anyone can add the bot" in output and "adds the commands without the bot" not in output
    assert ("asks for too little" in output) == advised


async def test_user_install_is_suggested_and_needs_a_restart_once_ticked(rig):
    rig.discord.application.install_types = [GUILD_INSTALL]
    async with rig.running():
        code, output = await rig.run("doctor")
    assert code == 0 and "tick User Install" in output
    rig.discord.application.install_types = [GUILD_INSTALL, USER_INSTALL]
    assert_each_named(await faults(rig), "restart the bot")
    async with rig.running():
        assert await faults(rig) == []


async def test_commands_in_the_wrong_place_and_the_fix(rig):
    async with rig.running():
        pass
    assert_each_named(await faults(rig, DISCORD_GUILD_ID=12345), "not in DISCORD_GUILD_ID's server")
    assert_each_named(await faults(rig, DISCORD_GUILD_ID=rig.guild.id), "listed twice")
    async with rig.running(DISCORD_GUILD_ID=rig.guild.id):
        assert await faults(rig, DISCORD_GUILD_ID=rig.guild.id) == []
