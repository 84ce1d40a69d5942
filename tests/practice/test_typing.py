import re
from datetime import datetime

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from bot.practice import table, typed
from bot.practice.screen import readable
from bot.practice.terminal import Completions
from bot.practice.typed import Mistake
from bot.text import safe


async def test_lines_become_options(terminal):
    table = terminal.table
    for line, expected in {
        "/WOTA Art: Fighting + 1  rhythm:+３": {"art": "Fighting + 1", "rhythm": 3},
        "/wota 8 rhythm:3 secret:FALSE": {"art": "8", "rhythm": 3, "secret": False},
        "/hilo 3 label:At 10:30, two secrets: one": {"trait": "3", "label": "At 10:30, two secrets: one"},
        '/hilo label:"a secret:door" trait:3': {"label": "a secret:door", "trait": "3"},
        "/help WotA": {"topic": "wota"},
        "/undo #4": {"entry": "#4"},
        "/table gm who:@ben": {"who": table.ben},
        "/table link #tavern": {"channel": table.channels["#tavern"]},
    }.items():
        fields = typed.split_fields(*typed.find_command(line, table.commands))
        sent = {f.option.name: typed.value_of(f.option, f.text, table.mentions) for f in fields}
        assert sent == expected


async def test_mistakes_say_what_to_type(terminal):
    for line, advice in {
        "/": "Try /help",
        "/hlio 3": "Did you mean /hilo?",
        "/ap": "set, spend",
        "/wota art:8": "needs rhythm",
        "/wota art:8 rhythm:x": "whole number",
        "/wota art:8 rhythm:51": "from 0 to 50",
        "/hilo trait:": "Put a value",
        "/hilo trait:3 trait:4": "twice",
        "/hilo trait:3 lable:Jump": "no option lable",
        "/hilo 3 secret:maybe": "True or False",
        "/char clear everyone": "where “everyone” goes",
        "/table gm who:@Zed": "@Mara, @Ana, @Ben",
        "/char import file:nowhere.csv": "no file",
    }.items():
        with pytest.raises(Mistake, match=re.escape(advice)):
            await terminal.table.run(terminal.who, terminal.where, line)


async def test_completion(terminal):
    async def completed(line):
        found = Completions(terminal).get_completions_async(Document(line), CompleteEvent())
        return [line[: len(line) + each.start_position] + each.text async for each in found]

    await terminal.enter("/roll d6")
    assert await completed("/hi") == ["/hilo"]
    assert await completed("/ap sp") == ["/ap spend"]
    assert await completed("/wota art:8 rh") == ["/wota art:8 rhythm:"]
    assert "/wota art:8 art:" not in await completed("/wota art:8 ")
    assert "/wota art:Fighting" in await completed("/wota art:fi")
    assert "/hilo Daring" in await completed("/hilo dar")
    assert await completed("/wota art:8 target:og") == ["/wota art:8 target:Ogre"]
    assert await completed("/hilo 3 secret:t") == ["/hilo 3 secret:True"]
    assert await completed("/table gm who:b") == ["/table gm who:@Ben"]
    assert await completed("in tav") == ["in #tavern"]
    assert await completed("press ro") == ["press Roll again"]
    assert await completed("/nothing here") == []
    await terminal.enter("as Mara")
    assert "/hilo character:Sable trait:Wits" in await completed("/hilo character:Sable trait:w")


async def test_a_number_presses_an_older_card_but_not_anothers_private_one(terminal, capsys):
    await terminal.enter("/roll d6 label:Older")
    await terminal.enter("/roll d6 label:Hidden secret:True")
    older, hidden = re.findall(r"\[(\d+): Roll again\]", capsys.readouterr().out)[-2:]
    await terminal.enter(older)
    out = capsys.readouterr().out
    assert "Older" in out and "Hidden" not in out
    await terminal.enter("as Ben")
    await terminal.enter(f"press {hidden}")
    assert "Ben can see no button" in capsys.readouterr().out


async def test_the_sample_is_laid_once(terminal):
    assert not await table.lay_sample(terminal.table)


def test_markup_goes_and_what_people_typed_stays():
    typed = r"**a** \ ~~b~~ `c` <@1> _d_"
    card = f"**{safe(typed)}** <@1> in <#2>\n-# ~~3~~ `2*3*4`\n```\n**as is**\n```"
    assert readable(card, {1: "@Ana", 2: "#table"}) == f"{typed} @Ana in #table\n(3) 2*3*4\n**as is**"


async def test_the_sample_opens_on_a_board_that_keeps_up(terminal, capsys):
    await terminal.enter("sample")
    assert capsys.readouterr().out.count("Goblin 1–3") == 1
    await terminal.enter("/ap spend amount:2")
    assert re.search(r"edited\n(│.*\n)*│.*Kenji.*10/12", capsys.readouterr().out)


def test_links_commands_and_times_are_readable():
    noon = int(datetime(2030, 5, 6, 12, 30).timestamp())
    link = "https://discord.com/channels/1/2/3"
    card = f"[**Evade**]({link}) {link} </ap board:12> <t:{noon}:t>, <t:{noon}:d>, <t:{noon}:R>"
    assert readable(card, {}) == "Evade (a card above) /ap board 12:30, 2030-05-06, 2030-05-06 12:30"
