"""From an empty channel to a game."""

import pytest

from tests.harness import DESIGNERS_DICE

FOES = "Goblin x4: Stab 4, AP 6\n\nOgre: Smash 8, AP 17"


async def run_a_game(seat, *answers):
    return await seat.fill(await seat.press(await seat("help"), "Run a game"), *answers)


async def test_a_first_attack_takes_one_typed_command_from_the_gm_and_none_from_a_player(server):
    gm, ana = server.cleo, server.ana
    board = await run_a_game(gm, "The Crypt", FOES)
    assert "Pin the board" in server.posts[0] and "**Cleo** is now this table's GM" in server.posts[0]
    panel = await ana.fill(await ana.press(board, "Act"), "Kenji", "Fighting 8", "12")
    await ana.pick(panel, "Ogre")
    server.dice.load(*DESIGNERS_DICE)
    await ana.press(panel, "Rhythm 3")
    assert (server.pool("Ogre"), server.pool("Kenji")) == ((8, 17), (8, 12))
    assert "**Ogre** · 8/17 AP" in board and "**Goblin 1–4** · 6/6 AP" in board


@pytest.mark.parametrize(("npcs", "stance", "damage"), [("quick", "safest", "npcs"), ("ask", "ask", "ask")])
async def test_the_form_says_whether_npcs_answer_by_themselves_and_later_foes_follow(
    server, npcs, stance, damage
):
    gm = server.gm
    board = await run_a_game(gm, "", "Ogre: AP 9", [npcs])
    await gm.fill(await gm.press(await gm.press(await gm.press(board, "Act"), "Add foes"), "Others"), "Wolf")
    assert {stored.strip('"') for (stored,) in server.sql("SELECT stance FROM characters")} == {stance}
    assert f"`damage` **{damage}**" in await gm("table show")


@pytest.mark.parametrize(
    "line", ["Goblin x2", "goblin ×2", "Goblin×2", "2 Goblin", "2x Goblin", "Goblin X 2"]
)
async def test_a_count_is_read_as_people_write_it(server, line):
    await run_a_game(server.gm, "", f" {line}：Stab 4, AP 6\r\nFox:")
    names = [name.casefold() for (name,) in server.sql("SELECT name FROM characters ORDER BY number")]
    assert names == ["goblin 1", "goblin 2", "fox"]


@pytest.mark.parametrize("line", ["Goblin Stab 4 AP 6", "2 Goblin x3: AP 6", "Goblin x900: AP 6", ": AP 6"])
async def test_a_bad_line_sets_nothing_up_and_hands_back_what_was_typed(server, line):
    refusal = await run_a_game(server.gm, "The Crypt", f"Ogre: AP 17\n{line}")
    assert refusal.private and f"Ogre: AP 17\n{line}" in refusal
    assert server.sql("SELECT * FROM entries") == server.posts == []


async def test_help_is_the_welcome_only_at_an_empty_table_and_offers_a_game_only_to_who_may_run_one(server):
    ana, ben = server.ana, server.ben
    welcome = await ana("help")
    assert (welcome.private, welcome.buttons) == (True, ["Make a character", "Run a game", "How to play"])
    await ana.fill(await ana.press(welcome, "Make a character"), "Kenji", "Daring 3", "")
    manual = await ben("help")
    assert manual.buttons == ["Run a game"]

    await ana.press(await ben.press(manual, "Run a game"), "Confirm GM")
    assert (await ana("help")).buttons == []
    assert "Only a GM" in await ana.turned_away(welcome, "Run a game")
    first, second = await ben.press(manual, "Run a game"), await ben.press(manual, "Run a game")
    await ben.fill(first, "", FOES)
    assert "under way" in await ben.fill(second, "", FOES)
    assert len(server.sql("SELECT * FROM characters")) == 6
