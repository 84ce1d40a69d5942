"""Every word that a player reads can be translated. The pseudo-language is 40% longer than English."""

import ast
import dataclasses
import logging
import re
from pathlib import Path

import pytest
from discord import InteractionResponseType, Locale, app_commands

from bot import locales
from bot.chat import actions
from bot.chat.card import render
from bot.core import rights
from bot.features.help.cog import help_card
from bot.features.help.pages import TOPICS
from bot.features.ownership import cards as ownership_cards
from bot.features.pools import rules as pools
from bot.host import samples
from mechanics.messages import Message as Translatable
from tests.discord_limits import TEXT, walk_components
from tests.harness import Message, open_server
from tests.playing import faults
from tests.pseudo import PSEUDO, missed
from tests.tour import TOUR, play

BOT = Path(__file__).parents[1] / "bot"
# These are typed in options, and so are the same in every language.
OPTIONS = "hilo wota ko overspend ask npcs auto off session turn empty wounds forgive debt waiting turns"
OPTIONS += " shown hidden pictures text hit strong slow up down bands standard campaign"
OPTIONS += " fight dice characters ap odds gm privacy"
OPTIONS += " en de fr es pt br English Deutsch Français Español Português Brasil do"
FILE_FORMATS = ("csv", "xlsx", "json", "markdown")
TYPED = "Mara Ana Ben Cleo Kenji Sable Ogre Imp Dragon Pip Fighting Daring Smash Crypt Danger Zap Rope kh"
TYPED += " Rat Brave Dazed Cursed"


def locale_for(code):
    return next(locale.value for locale in Locale if locales.code_for(locale.value) == code)


def untranslated(words, *typed):
    """Leave out what Discord draws by itself: links, mentions and times."""
    return missed(re.sub(r"\(https://\S+\)|<[/@#t][^>]*>", "", words), OPTIONS, *typed)


def words_in(part):
    """Yield everything that a reader sees in a payload, however deep."""
    if isinstance(part, list):
        for each in part:
            yield from words_in(each)
    elif isinstance(part, dict):
        for key, value in part.items():
            is_shown = key in ("content", "label", "placeholder", "title", "description")
            yield from [value] if is_shown and isinstance(value, str) else words_in(value)


async def use_what_is_new(seat, card, used):
    """Use each kind of button and menu once, and then those on the cards that answer."""
    while controls := [
        each for each in card._components(2) + card._components(3) if kind_of(each) not in used
    ]:
        used.add(kind_of(control := controls[0]))
        if "label" in control:
            answer = await seat.press(card, control["label"])
        else:
            answer = await seat.pick(card, control["options"][0]["label"], control["placeholder"])
        if not isinstance(answer, Message):
            boxes = [row for row in answer.modal["components"] if "max_length" in row["component"]]
            await seat.fill(answer, *["3"] * len(boxes))
        for other in list(seat.all):
            await use_what_is_new(seat, other, used)


def kind_of(control):
    action = actions.parse(control["custom_id"])
    return action.verb, getattr(action, "menu", "")


async def take_the_tour(server):
    """Return everything that was sent, the transcript, and the kinds of control that were used."""
    used, transcript = set(), ""
    for who, command, options in TOUR:
        seat = await play(server, who, command, options)
        if command == "table export":  # The worker would know nothing of a pseudo-language.
            ((table_id,),) = server.sql("SELECT table_id FROM places WHERE channel_id = ?", server.channel.id)
            (card,) = ownership_cards.export(server.path, table_id, "markdown", 2**20)
            transcript = card.attachments[0].content.decode()
        for card in list(seat.all):
            await use_what_is_new(seat if card.private else server.gm, card, used)
    return [request.json for request in server.env.http_requests if request.method != "PUT"], transcript, used


async def test_no_word_is_missed_in_a_tour_of_every_command(path, no_charts, caplog, monkeypatch):
    monkeypatch.setattr(locales, "language", lambda code: PSEUDO)
    async with open_server(path) as server:
        sent, transcript, used = await take_the_tour(server)
        commands = [
            each for each in server.bot.tree.walk_commands() if isinstance(each, app_commands.Command)
        ]
    assert transcript and untranslated(transcript, TYPED) == []
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []
    toured = {command for _, command, _ in TOUR}
    assert {each.qualified_name for each in commands} == toured, "tests/tour.py must use every command"
    assert len(used) > 30
    assert {words: found for words in words_in(sent) if (found := untranslated(words, TYPED))} == {}


def test_no_word_is_missed_on_the_largest_card_of_each_kind_and_each_still_fits(tmp_path):
    drawn = [each for each in samples.draw_all(tmp_path, {}, {}, PSEUDO) if "very limits" not in each.kind]
    typed = "A GM player Hero Rat Art test Skill Foe Clock Roll Session"
    for sample in drawn:
        parts = render(sample.card)["view"].to_components()
        assert any(part["type"] == TEXT for part in walk_components(parts)) and faults(sample.card) == []
        # The longest names are filled up with w, and told apart by two letters.
        words = re.sub(r"\b(w+|[a-g]{2})\b", "", "\n".join(words_in(parts)))
        assert untranslated(words, typed) == [], sample.kind


@pytest.mark.parametrize("code", locales.CODES[1:])
async def test_a_tour_in_each_language_passes_discords_limits(code, path, no_charts, caplog):
    async with open_server(path, locale=locale_for(code)) as server:
        await server.gm("table rules", language=code)
        sent, _transcript, used = await take_the_tour(server)
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []
    assert len(used) > 30
    forms = [
        each["data"] for each in sent if each and each.get("type") == InteractionResponseType.modal.value
    ]
    assert (
        forms and [words for words in words_in(forms) if len(words) in (45, 100) and words[-1] == "…"] == []
    )


@pytest.mark.parametrize("code", locales.CODES[1:])
def test_the_largest_card_of_each_kind_fits_in_each_language(code, tmp_path):
    for sample in samples.draw_all(tmp_path, {}, {}, locales.language(code)):
        assert faults(sample.card) == [], sample.kind


@pytest.mark.parametrize("code", locales.CODES[1:])
async def test_no_description_is_cut_short_and_no_page_of_help_overflows(code, server):
    language = locales.language(code)
    for command in server.bot.tree.walk_commands():
        options = [option.locale_description for option in getattr(command, "parameters", ())]
        for description in (command._locale_description, *options):
            assert len(words := language.render(description.extras["text"])) <= 100, words
    ids = dict.fromkeys(server.bot.command_ids, "9" * 19)
    for topic in (None, *TOPICS):
        assert "files" not in render(help_card(topic, ids).to(language)), topic


async def test_every_description_and_choice_keeps_its_message(server):
    for command in server.bot.tree.walk_commands():
        options = [option.locale_description for option in getattr(command, "parameters", ())]
        choices = [choice for option in getattr(command, "parameters", ()) for choice in option.choices]
        labels = [choice._locale_name for choice in choices if choice.value not in FILE_FORMATS]
        for description in (command._locale_description, *options, *labels):
            assert isinstance(description.extras["text"], Translatable), command.qualified_name


def test_a_recalled_label_is_read_in_the_callers_language(fight):
    fight.ana.caller = dataclasses.replace(fight.ana.caller, language=PSEUDO)
    fight.ana(pools.spend, 12, None)
    label = PSEUDO.render(rights.labelled(fight.character("Kenji")))
    assert label != "Kenji (spent)" and fight.ana(rights.find, label).name == "Kenji"


@pytest.mark.parametrize("folder", ["core", "chat", "features"])
def test_no_sentence_stands_outside_a_message(folder):
    """This reaches the refusals that no tour does. What is for the host or a programmer stays English."""
    exempt = r"_|[np]gettext|log(ger)?\.\w+|(Type|Runtime|NotImplemented|Database|Settings)Error|Locked"
    found = []
    for path in (BOT / folder).rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        skipped = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Call) and re.fullmatch(exempt, ast.unparse(node.func)):
                skipped.update(part for argument in node.args for part in ast.walk(argument))
            elif isinstance(node, ast.Dict):
                skipped.update(node.keys)
        strings = (node.value for node in nodes if isinstance(node, ast.Constant) and node not in skipped)
        found += [each for each in strings if re.search(r"\b[A-Z][a-z']+ [a-z]{2,}\b", str(each))]
    assert [each for each in found if not re.match("Opposed roll|Add Clatter", each)] == []
