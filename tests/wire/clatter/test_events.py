"""Events with less in them, or other things, than discord.py expects."""

import pytest

from tests.wire import mishaps
from tests.wire.rig import ANA, GM, PATIENCE, logged, number_of, reply

shared_bot = pytest.mark.asyncio(loop_scope="module")

DOCUMENTED_OF_A_THREAD = {"id", "name", "type", "permissions", "parent_id", "thread_metadata"}


def only(payload, keys):
    for key in payload.keys() - keys:
        del payload[key]


def resolved_channel(event):
    (channel,) = event["data"]["resolved"]["channels"].values()
    return channel


@shared_bot
async def test_a_thread_option_with_only_its_documented_fields_is_read(here):
    post = here.rig.table(here.channel.guild.forum().thread())
    await post.create(ANA, "Kenji", 50)
    link = here.slash(GM, "table link", channel=post.channel)
    await reply(link.altered(lambda event: only(resolved_channel(event), DOCUMENTED_OF_A_THREAD)).send())
    assert "Kenji" in (await here.ask(ANA, "ap show")).text


@shared_bot
@pytest.mark.parametrize("kind", ["voice", "thread", "text"])
async def test_a_command_from_a_channel_that_is_barely_described_is_played(here, kind):
    guild = here.discord.world.guild(has_bot=False)
    make = {"voice": guild.voice_channel, "thread": guild.text_channel().thread, "text": guild.text_channel}
    table = here.rig.table(make[kind]())
    roll = table.slash(ANA, "hilo", trait=3)
    card = await reply(roll.altered(lambda event: only(event["channel"], {"id", "type", "parent_id"})).send())
    assert table.entries("roll") == [number_of(card)]


@shared_bot
async def test_a_server_whose_voice_channel_has_no_bitrate_is_joined(here):
    guild = here.discord.world.guild(has_bot=False)
    guild.voice_channel()
    table = here.rig.table(guild.text_channel())
    del (payload := guild.payload())["channels"][0]["bitrate"]
    guild.has_bot = True
    guild.announce("GUILD_CREATE", payload)
    assert "keeps itself up to date" in (await table.ask(GM, "ap board")).text


async def test_no_unreadable_event_stops_the_bot_or_goes_unanswered(rig):
    table, discord = rig.table(), rig.discord
    async with rig.running(LOG_LEVEL="DEBUG") as bot:
        card = await table.ask(ANA, "hilo", trait=3)
        rig.guild.announce("CHANNEL_CREATE", {"guild_id": str(rig.guild.id)})
        rig.guild.announce("INTERACTION_CREATE", {})
        await logged(bot, "event that could not be read", times=2)

        def nameless(event):
            del event["member"]["user"]

        spoiled = [
            table.slash(ANA, "hilo", trait=3).altered(nameless),
            table.slash(ANA, "hilo", trait=3).altered(lambda event: event.pop("member")),
            table.slash(ANA, "hilo", trait=3).altered(lambda event: event["data"]["options"][0].clear()),
            table.slash(GM, "table link", channel=table.channel).altered(
                lambda e: resolved_channel(e).clear()
            ),
            discord.press(card, "Roll again", ANA).altered(nameless),
            discord.press(card, "Roll again", ANA).altered(lambda event: event["data"].pop("component_type")),
        ]
        for interaction in spoiled:
            answer = await reply(interaction.send())
            assert answer.ephemeral and "Nothing was changed" in answer.text

        def renamed(event):
            event["data"]["options"][0]["name"] = "label"

        for change in (nameless, renamed):
            asking = discord.autocomplete("hilo", ANA, table.channel, "trait").altered(change)
            assert await asking.send().answer(PATIENCE) == []
        assert number_of(await table.ask(ANA, "hilo", trait=3)) == number_of(card) + 1
    assert discord.gateway.identifies == 1
    assert not any(interaction.token in bot.output for interaction in spoiled)


@shared_bot
@pytest.mark.parametrize("form", ["number", "with its sign", "label", "integer"])
async def test_an_entry_is_read_however_the_client_sends_it(here, form):
    await here.create(ANA, "Kenji", 50)
    number = number_of(await here.ask(ANA, "ap spend", amount=7))
    offers = await here.discord.autocomplete("undo", ANA, here.channel, "entry").send().answer(PATIENCE)
    (label,) = [offer["name"] for offer in offers if offer["value"] == str(number)]
    undo = here.slash(ANA, "undo", entry={"with its sign": f"#{number}", "label": label}.get(form, number))
    if form == "integer":
        undo.altered(lambda event: event["data"]["options"][0].update(type=4, value=number))
    assert f"Undid #{number}" in (await reply(undo.send())).text
    assert here.ap("Kenji") == 50


@shared_bot
async def test_an_entry_that_is_no_number_is_refused(here):
    refusal = await here.ask(ANA, "undo", entry="the last one")
    assert refusal.ephemeral and "not an entry's number" in refusal.text


@shared_bot
async def test_table_link_offers_the_channels_that_it_takes_and_no_others(here):
    guild = here.channel.guild
    for channel in (guild.category(), guild.forum()):
        with pytest.raises(ValueError, match="does not allow"):
            here.slash(GM, "table link", channel=channel)
    for channel in (guild.text_channel(), guild.voice_channel(), guild.forum().thread()):
        assert "Linked" in (await here.rig.table().ask(GM, "table link", channel=channel)).text


@shared_bot
@pytest.mark.parametrize("mishap", [mishaps.bad_request(), mishaps.too_large()], ids=["400", "413"])
@pytest.mark.parametrize("also_by_itself", [False, True])
async def test_a_chart_that_cannot_be_edited_in_follows_its_figures(here, mishap, also_by_itself):
    here.discord.mishaps.inject("edit_reply", mishap)
    here.discord.mishaps.inject("follow_up", mishap, times=also_by_itself)
    question = here.slash(ANA, "odds wota", art=8, rhythm=3)
    assert await here.finish(question, "/odds wota") == "ok"
    card, *charts = question.messages
    assert "57.8%" in card.text and not card.files
    assert [list(chart.files) for chart in charts] == ([] if also_by_itself else [["chart-1.png"]])
