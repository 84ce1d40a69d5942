"""`clatter doctor --channel`, as a host runs it."""

import inspect
import signal
import sys

import pytest

from bot.chat.card import Card, render
from bot.host import samples
from tests.discord_limits import TEXT, walk_components
from tests.wire import mishaps, rest
from tests.wire.rig import ANA, PATIENCE, until
from tests.wire.world import ATTACH_FILES, SEND_MESSAGES, VIEW_CHANNEL

FEW_CARDS = "tests.wire.entry_points:few_samples"
# Each of these is a few lines, laid out as a card that is tried.
NOT_TRIED = {
    "_attributes_card",
    "_export",
    "_move_card",
    "_rout_card",
    "closed_card",
    "live_board",
    "export_card",
    "forget_card",
    "with_offer",
}


@pytest.fixture
async def channel(rig):
    """A channel of an application that is set up as the manual says, and has been run once."""
    application = rig.discord.application
    application.public, application.link_scopes = False, None
    table = rig.table()
    async with rig.running():
        await table.create(ANA, "Kenji", 12)
    for message in table.messages():
        message.delete()
    return table.channel


async def faults(rig, channel_id, target=FEW_CARDS):
    code, output = await rig.run("doctor", "--channel", str(channel_id), target=target)
    found = [line for line in output.splitlines() if line.startswith("FIX")]
    assert code == (1 if found else 0), output
    assert "Traceback" not in output and rig.discord.token not in output
    assert output.rstrip().splitlines()[-6].startswith("Only a person can try these")
    return found


def standing(rig):
    return [message for message in rig.discord.messages if not message.deleted]


async def test_it_tries_every_card_and_leaves_no_trace(rig, channel):
    before = {path.name: path.read_bytes() for path in rig.folder.iterdir() if "-shm" not in path.name}
    earlier, identifies = set(rig.discord.messages), rig.discord.gateway.identifies
    code, output = await rig.run("doctor", "--channel", str(channel.id))
    assert code == 0 and "dice emoji are uploaded" in output and output.count("The bot has") == 5, output
    posted = [message for message in rig.discord.messages if message not in earlier]
    assert len(posted) == output.count("posted, edited and deleted") > 30
    assert all(message.deleted and len(message.edits) == 1 and not message.notified for message in posted)
    assert not any("<@" in message.text for message in posted)
    assert any("<:die1_" in message.text for message in posted)
    assert sorted(sum(name.endswith(".png") for name in each.files) for each in posted)[-2:] == [1, 3]
    assert before == {
        path.name: path.read_bytes() for path in rig.folder.iterdir() if "-shm" not in path.name
    }
    assert rig.discord.gateway.identifies == identifies
    assert "A form" in output and "A private reply" in output


def test_the_samples_hold_every_kind_of_card_and_one_at_both_limits(tmp_path):
    modules = [module for name, module in sys.modules.items() if name.startswith("bot.features.")]
    drawers = {
        name
        for module in modules
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__
        if function.__annotations__.get("return") in (Card, list[Card], "Card", "list[Card]")
    }
    called = set()
    sys.setprofile(lambda frame, event, _: called.add(frame.f_code.co_name))
    try:
        drawn = samples.draw_all(tmp_path, {}, {})
    finally:
        sys.setprofile(None)
    assert drawers - called == NOT_TRIED
    sizes = set()
    for sample in drawn:
        parts = list(walk_components(render(sample.card)["view"].to_components()))
        words = "".join(part["content"] for part in parts if part["type"] == TEXT)
        sizes.add((len(words.encode("utf-16-le")) // 2, len(parts)))
    assert (4000, 40) in sizes


async def test_places_where_it_cannot_post_are_named_with_a_remedy(rig, channel):
    hidden, silent = rig.guild.text_channel(), rig.guild.text_channel("lore")
    hidden.bot_permissions &= ~VIEW_CHANNEL
    silent.bot_permissions &= ~SEND_MESSAGES
    for channel_id, words in (
        (1234, "10003: Unknown Channel). Switch on Developer Mode"),
        (hidden.id, "50001: Missing Access). Add the bot"),
        (silent.id, "lacks Send Messages in #lore"),
        (rig.guild.forum().id, "a forum's. Give a channel"),
    ):
        (found,) = await faults(rig, channel_id)
        assert words in found
    assert rig.discord.requests["send_message"] == 0
    assert await faults(rig, silent.thread().id) == []


async def test_missing_emoji_and_a_missing_permission_are_named_with_what_they_spoil(rig, channel):
    del rig.discord.application.emojis[:3]
    channel.bot_permissions &= ~ATTACH_FILES
    emoji, permission = await faults(rig, channel.id)
    assert "3 of the 34 dice emoji are missing" in emoji and "lacks Attach Files" in permission
    assert rig.discord.requests["send_message"] == 2
    assert standing(rig) == []


async def test_each_refusal_is_one_line_and_the_other_cards_are_still_tried(rig, channel):
    async def quoting_the_token(request):
        return rest.json_response({"code": 200000, "message": f"Blocked {rig.discord.token}"}, 400)

    rig.discord.mishaps.inject("send_message", quoting_the_token)
    rig.discord.mishaps.inject("edit_message", mishaps.bad_request())
    rig.discord.mishaps.inject("delete_message", mishaps.delay(0))
    rig.discord.mishaps.inject("delete_message", mishaps.forbidden())
    posting, editing, deleting = await faults(rig, channel.id)
    assert "could not be posted" in posting and "200000: Blocked [token]). Exempt" in posting
    assert "could not be edited" in editing and "50035" in editing and "report this line" in editing
    assert "could not be deleted" in deleting and "by hand" in deleting
    assert len(standing(rig)) == 1


@pytest.mark.parametrize(
    ("kind", "mishap", "words"),
    [
        ("edit_message", mishaps.server_error(503), "HTTP 503"),
        ("send_message", mishaps.forbidden(), "Missing Access"),
    ],
    ids=["an outage", "a closed channel"],
)
async def test_what_would_fail_every_card_ends_it_early(rig, channel, kind, mishap, words):
    rig.discord.mishaps.inject(kind, mishap, times=100)
    (found,) = await faults(rig, channel.id)
    assert words in found
    assert (rig.discord.requests["send_message"], standing(rig)) == (1, [])


async def test_a_channels_name_is_refused_with_the_way_to_its_id(rig):
    code, output = await rig.run("doctor", "--channel", "#table")
    assert code == 2 and "Developer Mode" in output


async def test_ctrl_c_still_removes_the_card(rig, channel):
    rig.discord.mishaps.inject("edit_message", mishaps.silence())
    async with rig.running("doctor", "--channel", str(channel.id), target=FEW_CARDS, wait=False) as doctor:
        await until(lambda: not rig.discord.mishaps.pending)
        doctor.send_signal(signal.SIGINT)
        assert await doctor.wait(PATIENCE) == 130
    assert standing(rig) == []
