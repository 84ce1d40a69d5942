"""Every word that a player reads can be translated. The pseudo-language is 40% longer than English."""

import ast
import dataclasses
import re
from pathlib import Path

import pytest
from discord import app_commands

from bot.chat import actions
from bot.chat.card import render
from bot.core import rights
from bot.features.pools import rules as pools
from bot.host import samples
from mechanics.messages import Message as Translatable
from tests.discord_limits import TEXT, walk_components
from tests.harness import Message, open_server
from tests.playing import faults
from tests.pseudo import PSEUDO, missed

BOT = Path(__file__).parents[1] / "bot"
# These are typed in options, and so are the same in every language.
OPTIONS = "hilo wota ko overspend ask npcs auto off session turn empty wounds forgive debt waiting turns"
OPTIONS += " fight dice characters ap odds gm privacy"
TYPED = "Mara Ana Ben Cleo Kenji Sable Ogre Imp Dragon Pip Fighting Daring Smash Crypt Danger Zap Rope kh"
ATTACK = {"art": "8", "rhythm": 3}
ROSTER = ("roster.csv", b"name,ap,Smash,Zap\nPip,3,2,Rope")

# Who types what. Each card's buttons, menus and forms are then used as well.
TOUR = [
    ("gm", "help", {}),
    ("gm", "session start", {"name": "Crypt"}),
    ("ana", "char create", {"name": "Kenji", "attributes": "Fighting 8, Daring 3", "ap": 40}),
    ("ben", "char create", {"name": "Sable", "attributes": "Fighting 6", "ap": 30}),
    ("gm", "char create", {"name": "Ogre", "attributes": "Smash 8", "ap": 99, "npc": True}),
    ("gm", "char create", {"name": "Imp", "attributes": "Smash 4", "ap": 9, "count": 2}),
    ("gm", "char create", {"name": "Dragon", "ap": 9, "hidden": True}),
    ("cleo", "act", {}),
    ("gm", "clock add", {"name": "Danger", "size": 1, "on_cost": True, "hidden": True}),
    ("gm", "table rules", {"evade_cost": 1, "overspend": "debt"}),
    ("gm", "table gm", {"who": "gm"}),
    ("gm", "table show", {}),
    ("ana", "char set", {"attributes": "Daring +1"}),
    ("ana", "saved add", {"name": "Zap", "roll": "4d6kh3>=9"}),
    ("ana", "saved list", {}),
    ("ana", "roll", {"dice": "Zap", "label": "Rope", "secret": True}),
    ("ana", "roll", {"dice": "2x 3d6!", "secret": True}),
    ("ana", "reveal", {}),
    ("ana", "hilo", {"trait": "3"}),
    ("ana", "hilo", {"trait": "Daring", "blind": True}),
    ("ana", "hilo", {"trait": "Daring", "against": "Sable"}),
    ("gm", "call", {"trait": "Daring"}),
    ("ana", "wota", {**ATTACK, "target": "Ogre"}),
    ("gm", "wota", {"art": "Smash", "rhythm": 2, "character": "all imps", "target": "Kenji"}),
    ("gm", "wota", {**ATTACK, "character": "Ogre", "target": "Sable", "evade": 0}),
    ("ana", "wota", {**ATTACK, "target": "Sable", "effect": "heal"}),
    ("ana", "undo", {}),
    ("gm", "turn order", {"by": "d20"}),
    ("gm", "ap board", {}),
    ("ana", "act", {}),
    ("gm", "char stance", {"evade": "safest", "character": "Ogre"}),
    ("gm", "ap refresh", {}),
    ("ana", "turn done", {}),
    ("gm", "turn free", {}),
    ("gm", "ap set", {"amount": 5, "character": "Pip"}),
    ("ana", "ap spend", {"amount": 1}),
    ("ana", "ap gain", {"amount": 1}),
    ("gm", "ap damage", {"amount": 9, "character": "all imps"}),
    ("gm", "ap show", {}),
    ("gm", "undo", {}),
    ("gm", "clock tick", {"name": "Danger", "by": -1}),
    ("gm", "clock remove", {"name": "Danger"}),
    ("ana", "char show", {"character": "Ogre"}),
    ("gm", "char list", {}),
    ("ana", "char use", {"character": "Kenji"}),
    ("ana", "char unset", {"attribute": "Daring"}),
    ("gm", "char hide", {"character": "Dragon", "hidden": False}),
    ("gm", "char rename", {"character": "Dragon", "name": "Zap"}),
    ("gm", "char assign", {"character": "Zap", "player": "cleo"}),
    ("gm", "char delete", {"character": "Zap"}),
    ("gm", "char clear", {}),
    ("gm", "char import", {"file": ROSTER}),
    ("gm", "char export", {}),
    ("ana", "saved remove", {"name": "Zap"}),
    ("ana", "odds hilo", {}),
    ("ana", "odds wota", {"art": "Fighting", "target": "Sable"}),
    ("ana", "odds ap", {"art": "4"}),
    ("ana", "odds roll", {"dice": "2d6>=7"}),
    ("gm", "odds fight", {"party": "Kenji", "foes": "Pip"}),
    ("ana", "luck", {}),
    ("ben", "log", {}),
    ("gm", "session recap", {}),
    ("gm", "session end", {}),
    ("gm", "session list", {}),
    ("gm", "table unlink", {}),
    ("gm", "table link", {"channel": "channel"}),
    ("gm", "table import", {"file": ROSTER}),
    ("gm", "table export", {"format": "markdown"}),
    ("ana", "forget", {}),
    ("gm", "table wipe", {}),
]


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
            await seat.fill(answer, *["3"] * len(answer.modal["components"]))
        for other in list(seat.all):
            await use_what_is_new(seat, other, used)


def kind_of(control):
    action = actions.parse(control["custom_id"])
    return action.verb, getattr(action, "menu", "")


async def test_no_word_is_missed_in_a_tour_of_every_command(path, no_charts):
    async with open_server(path, language=PSEUDO) as server:
        things = {"gm": server.gm.member, "cleo": server.cleo.member, "channel": server.channel}
        used = set()
        for who, command, options in TOUR:
            seat = getattr(server, who)
            await seat(command, **{name: things.get(value, value) for name, value in options.items()})
            for card in list(seat.all):
                if command == "table export":
                    assert untranslated((await card.file())[1].decode(), TYPED) == []
                await use_what_is_new(seat if card.private else server.gm, card, used)
        commands = [
            each for each in server.bot.tree.walk_commands() if isinstance(each, app_commands.Command)
        ]
        sent = [request.json for request in server.env.http_requests if request.method != "PUT"]
    assert {each.qualified_name for each in commands} == {command for _, command, _ in TOUR}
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


async def test_every_description_keeps_its_message(server):
    for command in server.bot.tree.walk_commands():
        options = [option.locale_description for option in getattr(command, "parameters", ())]
        for description in (command._locale_description, *options):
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
