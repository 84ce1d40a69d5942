"""Which language each card, reply, form and file is in."""

import csv
import io
import json
import re

import pytest

from bot import locales
from bot.chat.responder import Responder
from mechanics.messages import _
from tests.harness import DESIGNERS_DICE, open_server

ATTACK = {"art": "Fighting", "rhythm": 3, "evade": 1}
ROLL_AGAIN = {code: locales.language(code).render(_("Roll again")) for code in locales.CODES}


def says(code, message):
    words = locales.language(code).render(message)
    assert code == "en" or words != str(message)
    return words


@pytest.fixture
async def german(arena):
    """The table speaks German. Ana's Discord is French, Ben's is Japanese, and the others' is English."""
    await arena.gm("table rules", language="de")
    arena.ana.speaks("fr")
    arena.ben.speaks("ja")
    return arena


async def test_a_table_speaks_english_until_it_is_set_whoever_rolls(arena):
    arena.ana.speaks("de")
    assert "Rhythm " in await arena.ana("wota", **ATTACK)
    assert "Deutsch" in await arena.gm("table rules", language="de")
    assert "Rhythmus" in await arena.ana("wota", **ATTACK)
    await arena.restart()
    assert "Rhythmus" in await arena.ben("wota", **ATTACK)


async def test_a_public_card_has_the_tables_language_and_a_secret_one_its_rollers(german):
    ana = german.ana
    german.dice.load(*DESIGNERS_DICE, *DESIGNERS_DICE)
    public, secret = await ana("wota", **ATTACK), await ana("wota", **ATTACK, secret=True)
    assert "Intensität 9" in public and ROLL_AGAIN["de"] in public.buttons
    assert "Intensité 9" in secret and ROLL_AGAIN["fr"] in secret.buttons
    await ana.press(secret, says("fr", _("Reveal")))
    assert "Intensität 9" in german.posts[-1]


@pytest.mark.parametrize(("who", "code"), [("ana", "fr"), ("ben", "de"), ("gm", "en")])
async def test_what_one_person_sees_is_in_their_language_or_else_the_tables(german, who, code):
    seat = getattr(german, who)
    assert says(code, _("There is no group called {typed}.", typed="")).split()[0] in await seat.refused(
        "hilo", trait="3", character="Wolf *"
    )
    word = {"fr": "Rythme", "de": "Rhythmus", "en": "Rhythm"}[code]
    assert re.search(rf"{word}\b", (await seat("help", topic="fight")).text)
    safest = {"fr": "prudente", "de": "sicher", "en": "safest"}[code]
    assert (await seat.suggestions("char stance", "evade"))[0] == safest
    panel = await seat("act")
    form = await seat.press(await seat.press(panel, says(code, _("Condition"))), says(code, _("New")))
    assert form.modal["title"] == says(code, _("A new condition"))


async def test_a_refusal_that_needs_no_table_still_falls_back_to_the_tables_language(german):
    german.cleo.speaks("de")
    japanese, own, english = [
        await seat.refused("roll", dice="2d6+*") for seat in (german.ben, german.cleo, german.gm)
    ]
    assert japanese == own != english


async def test_the_board_follows_at_once_and_an_old_card_when_it_is_next_drawn(arena):
    await arena.gm("ap board")
    arena.dice.load(*DESIGNERS_DICE)
    old = await arena.gm("wota", **ATTACK, character="Kenji", target="Ogre")
    await arena.gm("table rules", language="es")
    board, card, _change = arena.posts[-3:]
    assert "Actuar" in board.buttons and "/12 PA" in board and card.text == old.text
    await arena.gm.press(old, "Apply 9 damage")
    card = next(post for post in arena.posts if post.sent.id == old.sent.id)
    assert "Intensidad 9" in card and "Intensity" not in card


async def test_a_ping_and_the_card_that_a_private_panel_answers_have_the_tables_language(german):
    attack = await german.gm("wota", art="Smash", rhythm=3, character="Ogre", target="Kenji")
    sent = [each.json.get("data") or {} for each in german.env.http_requests if isinstance(each.json, dict)]
    (ping,) = filter(None, (message.get("content") for message in sent))
    assert "greift Kenji an" in ping
    await german.ana.press(await german.ana("act"), says("fr", _("No evade")))
    card = next(post for post in german.posts if post.sent.id == attack.sent.id)
    assert "Dauer" in card and "Durée" not in card


async def test_a_secret_card_keeps_its_readers_language_when_somebody_else_changes_it(german):
    secret = await german.ana("wota", **ATTACK, secret=True)
    await german.gm("undo", entry=str(german.sql("SELECT max(number) FROM entries")[0][0]))
    now = german.env.backend.messages[german.channel.id][secret.sent.id]
    assert "Durée" in str(now.components) and "~~" in str(now.components)


async def test_a_card_that_only_loses_a_button_stays_in_one_language(german):
    gm = german.gm
    await gm("ap board")
    await gm("roll", dice="2d6")
    undone = await gm("undo")
    await gm("table rules", language="fr")
    await gm.press(undone, says("de", _("Redo")))
    assert next(post for post in german.posts if post.sent.id == undone.sent.id).buttons == ["Handeln"]


async def test_a_wipe_is_announced_in_the_language_that_it_erases(german):
    question = await german.gm("table wipe")
    await german.gm.press(question, question.buttons[0])
    assert german.posts[-1].text == says("de", _("{name} wiped this table.", name="Mara"))


async def test_a_public_placeholder_for_a_private_answer_has_the_tables_language(german, monkeypatch):
    async def late(reply, *question):
        await reply._delivery.defer(private=False)  # The database is slow.
        return await write(reply, *question)

    write = Responder.write
    monkeypatch.setattr(Responder, "write", late)
    await german.ana("wota", **ATTACK, secret=True)
    placeholder, card = german.ana.all
    assert placeholder.text == says("de", _("Answered in private.")) and "Durée" in card


async def test_a_channel_that_is_linked_takes_up_its_new_tables_language(german):
    gm = german.gm.at(german.guild.create_text_channel("side"))
    assert says("de", _("Linked")) in await gm("table link", channel=german.channel)
    assert "own table" in await gm("table unlink")


async def test_numbers_charts_and_their_alt_text_follow_the_language(german):
    await german.ana("odds wota", art="8", rhythm=3, evade=1)
    answer = german.posts[-1]
    assert "43,8\u00a0%" in answer and "43,8\u00a0%" in answer.alt_text


async def test_lists_plurals_and_punctuation_follow_the_language(arena):
    gm = arena.gm
    gm.speaks("fr")
    await gm("table rules", language="fr")
    await gm("char create", name="Imp", ap=9, count=3)
    assert "Imp 1 et 3\u00a0: " in await gm("condition add", name="Dazed", character="Imp 1, Imp 3")
    assert "**1 dégât**" in await gm("ap damage", amount=1, character="Kenji")
    await gm("ap damage", amount=2, character="Imp 1, Imp 3")
    assert "\u00a0; Imp 3 subit **2 dégâts**" in await gm("log")


@pytest.mark.parametrize(("locale", "offered"), [("pt-BR", "pt-BR"), ("es-419", "es"), ("ja", "en")])
async def test_run_a_game_offers_the_gms_own_language(server, locale, offered):
    gm = server.gm
    gm.speaks(locale)
    form = await gm.press(await gm("help"), says(offered, _("Run a game")))
    options = form.modal["components"][-1]["component"]["options"]
    assert [option["value"] for option in options if option.get("default")] == [offered]
    assert {"English", "Deutsch", "Français", "Español"} <= {option["label"] for option in options}
    await gm.fill(form, "", "", ["quick"], [offered])
    assert says(offered, _("Act")) in server.posts[-1].buttons
    assert says(offered, _("Session {number}", number=1)) in server.posts[-1]


async def test_stored_data_and_exports_are_the_same_in_any_language(tmp_path, no_charts):
    async def evening(code):
        async with open_server(tmp_path / f"{code}.db", locale=code) as server:
            gm = server.gm
            await gm("table rules", language=code)
            await gm("session start")
            await gm("char create", name="Kenji", attributes="Fighting 8", ap=12)
            await gm("condition add", name="Dazed", modifier=-1, turns=2)
            await gm("wota", **ATTACK)
            await gm("hilo", trait="3")
            await gm("fight end")
            assert says(code, _("Session {number}", number=1)) in await gm("session list")
            asked = [("table export", each) for each in ("json", "csv", "markdown")] + [
                ("char export", "csv")
            ]
            files = [(await (await gm(command, format=kind)).file())[1] for command, kind in asked]
        whole, log, transcript, roster = (content.decode("utf-8-sig") for content in files)
        table = json.loads(whole, object_hook=timeless)["table"]
        return (table, next(csv.reader(io.StringIO(log))), roster), transcript

    def timeless(fields):
        return {key: value for key, value in fields.items() if key not in ("at", "started_at", "language")}

    (french, in_french), (german, in_german) = await evening("fr"), await evening("de")
    assert french == german and french[0]["sessions"][0]["name"] == "Session 1"
    assert "## Séance 1" in in_french and "Durée" in in_french
    assert "## Sitzung 1" in in_german and "Dauer" in in_german


def test_a_table_from_a_host_with_more_languages_speaks_english(fight):
    assert fight.rules(language="it").rules.language == "it"
    assert fight.gm(lambda tx: tx.table.language.code) == "en"
    assert locales.name_of("it") == "it"
