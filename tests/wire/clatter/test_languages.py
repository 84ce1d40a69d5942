"""Several languages at once, in the real process and its workers."""

from dataclasses import replace

from tests.wire.rig import ANA, BEN, GM, replies

INTENSITY = {"de": "Intensität", "fr": "Intensité", "es-419": "Intensidad ", "pt-BR": "Intensidade"}


def spoken_in(words):
    return [locale for locale, word in INTENSITY.items() if word in words.replace("*", " ")]


async def test_people_who_ask_at_the_same_moment_each_get_their_own_language(rig):
    table = rig.table()
    people = [replace(ANA, id=ANA.id + place, locale=locale) for place, locale in enumerate(INTENSITY, 1000)]
    async with rig.running():
        for options in ({"art": "8", "rhythm": 3}, {"art": "30", "rhythm": 9}):
            asked = [table.slash(who, "odds wota", **options, secret=True) for who in people]
            rig.discord.send(*asked)
            assert [spoken_in(answer.text) for answer in await replies(asked)] == [
                [who.locale] for who in people
            ]
        roster = rig.discord.attachment("a.csv", b"name,ap\nPip,x")  # The worker reads it, and refuses it.
        asked = [table.slash(who, "char import", file=roster) for who in (*people, BEN)]
        rig.discord.send(*asked)
        assert len({answer.text for answer in await replies(asked)}) == len(asked)


async def test_only_the_language_in_use_is_kept_and_the_log_stays_english(rig):
    table = rig.table()
    async with rig.running(target="tests.wire.entry_points:listing_imports") as bot:
        await table.ask(GM, "table rules", language="de")
        assert spoken_in((await table.ask(ANA, "odds wota", art="8", rhythm=3)).text) == ["de"]
        assert (
            await table.finish(table.slash(replace(ANA, locale="de"), "hilo", trait="x"), "/hilo")
            == "refused"
        )
        assert await bot.stop() == 0
    assert "catalogues kept: 1" in bot.output
