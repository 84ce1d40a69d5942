"""What the bot says on joining a server."""

import pytest

from tests.wire import mishaps
from tests.wire.rig import ANA, logged, until
from tests.wire.world import CHAT_PERMISSIONS, SEND_MESSAGES

pytestmark = pytest.mark.asyncio(loop_scope="module")


def new_server(here):
    guild = here.discord.world.guild(has_bot=False)
    guild.system_channel = guild.text_channel("general")
    return guild, here.rig.table(guild.system_channel)


async def test_one_welcome_is_posted_in_the_system_channel_and_its_buttons_work(here):
    guild, general = new_server(here)
    guild.add_bot()
    guild.add_bot()  # Discord may deliver an event twice.
    await until(general.messages)
    (welcome,) = general.messages()
    assert [*welcome.buttons] == ["Make a character", "Run a game", "How to play"]
    assert (await general.click(ANA, welcome, "How to play")).ephemeral
    assert [message for message in general.messages() if not message.ephemeral] == [welcome]


@pytest.mark.parametrize("obstacle", ["no system channel", "no permission"])
async def test_nothing_is_sent_where_the_bot_may_not(here, obstacle):
    guild, general = new_server(here)
    if obstacle == "no permission":
        guild.system_channel.bot_permissions = CHAT_PERMISSIONS & ~SEND_MESSAGES
    else:
        guild.system_channel = None
    before = here.discord.requests["send_message"]
    guild.add_bot()
    await general.ask(ANA, "roll", dice="d6")
    assert here.discord.requests["send_message"] == before


async def test_a_refused_welcome_is_only_logged(here):
    here.discord.mishaps.inject("send_message", mishaps.forbidden())
    new_server(here)[0].add_bot()
    await logged(here.rig.bot, "could not be welcomed")
