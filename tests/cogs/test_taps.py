"""Playing by the board and the panel."""

import pytest

from tests.harness import DESIGNERS_DICE


async def test_an_attack_takes_a_few_taps_and_on_an_npc_with_a_stance_one_message(fight):
    gm, ana = fight.gm, fight.ana
    await gm("table rules", damage="npcs")
    await gm("char create", name="Troll", ap=30, npc=True)
    await gm("char stance", evade="1", character="Ogre, Troll")
    await ana("char set", attributes="Brawn 9")
    board = await gm("ap board")
    before = len(fight.posts)
    fight.dice.load(*DESIGNERS_DICE * 3)

    panel = await ana.press(board, "Act")
    for choice in ("Fighting", "Ogre", "Attack"):
        await ana.pick(panel, choice)
    card = await ana.press(panel, "Rhythm 3")
    assert (panel.private, card.private, fight.pool("Ogre")) == (True, False, (8, 17))

    await ana.press(await ana.press(card, "Act"), "Rhythm 3")
    assert fight.pool("Ogre") == (0, 17)

    panel = await ana.press(board, "Act")
    assert not any("Ogre" in label for label in panel.menus["Pick a target"])
    await ana.pick(panel, "Troll")
    await ana.press(panel, "Rhythm 3")
    assert (fight.pool("Troll"), len(fight.posts) - before) == ((21, 30), 3)


async def test_an_attack_on_a_player_is_two_messages_at_most_and_a_third_for_a_ko(fight):
    for most, left in ((2, 3), (3, 0)):
        before = len(fight.posts)
        card = await fight.gm("wota", art="Smash", rhythm=3, character="Ogre", target="Kenji")
        await fight.ben("roll", dice="d6")
        fight.dice.load(*DESIGNERS_DICE)
        await fight.ana.press(card, "Evade 1")
        await fight.ana.press(card, "Apply 9 damage")
        assert fight.pool("Kenji") == (left, 12)
        assert len(fight.posts) - before - 1 <= most


async def test_five_goblins_are_one_command_and_one_card(fight):
    gm = fight.gm
    await gm("char create", name="Goblin", attributes="Stab 4", ap=6, count=5, hidden=True)
    for command, options in (
        ("char hide", {"hidden": False}),
        ("wota", {"art": "Stab", "rhythm": 2, "target": "Kenji"}),
        ("ap damage", {"amount": 1}),
    ):
        before = len(fight.posts)
        card = await gm(command, character="all goblins", **options)
        if command == "wota":
            fight.dice.load(*[1] * 20)
            await fight.ana.press(card, "No evade")
        assert (len(gm.all), len(fight.posts) - before) == (1, not card.private)
        assert all(f"Goblin {number}" in card for number in range(1, 6))


async def test_whatever_waits_is_on_the_board_and_is_answered_in_the_panel(fight):
    gm, ana = fight.gm, fight.ana
    board = await gm("ap board")
    fight.dice.load(3, 3)
    leap = await ana("hilo", trait="3")
    attack = await gm("wota", art="Smash", rhythm=3, character="Ogre", target="Kenji")
    call = await gm("call", trait="99", who="Kenji")
    contest = await gm("hilo", trait="3", character="Ogre", against="Kenji")
    for card in (leap, attack, call, contest):
        (line,) = [line for line in board.text.splitlines() if f"/{card.sent.id})" in line]
        assert line.endswith(" · Ana")
    assert "Waiting" not in await fight.ben("act")

    panel = await ana("act")
    assert panel.text.startswith("**Waiting for you**")
    fight.dice.load(*DESIGNERS_DICE)
    for label in ("Evade 1", "Apply 9 damage", "Pay the cost", "Roll", "Oppose"):
        await ana.press(panel, label)
    await ana.pick(panel, "Daring")
    assert "Kenji takes **9 damage**" in attack
    assert "(paid)" in leap
    assert "Extraordinary Success" in call
    assert " wins " in contest
    assert "Waiting" not in panel.text + board.text

    await ana("undo", entry=str(leap.number))
    panel = await gm.press(board, "Act")
    await gm.press(panel, "Allow undo")
    assert leap.buttons == []
    assert "Waiting" not in board
    assert "Allow undo" not in panel.buttons


async def test_the_panel_makes_a_character_and_its_other_rolls(fight):
    cleo, board = fight.cleo, await fight.gm("ap board")
    refusal = await cleo.fill(await cleo.press(board, "Act"), "Iris", "", "lots")
    assert refusal.private and "not a number of AP" in refusal
    panel = await cleo.fill(await cleo.press(board, "Act"), "Iris", "", "9")
    assert (panel.private, "Iris **9/9**" in board) == (True, True)
    await cleo("saved add", name="Zap", roll="d6+Wits")
    panel = await cleo.fill(await cleo.press(panel, "Add attributes"), "Wits 4")
    assert "Wits 4 →" in await cleo.press(panel, "Hilo")
    assert "Iris · Zap" in await cleo.pick(panel, "Zap")
    await cleo.pick(panel, "Heal")
    await cleo.pick(panel, "Kenji")
    fight.dice.load(4, 6, 6, 6)
    assert "Iris heals Kenji" in await cleo.press(panel, "Rhythm 1")
    await cleo.press(panel, "Done")
    assert "Iris **9/9** · done" in board
    assert "Done" not in panel.buttons


@pytest.mark.parametrize("pings", ["waiting", "turns", "off"])
async def test_who_is_called(fight, pings):
    gm, ana, ben = fight.gm, fight.ana, fight.ben

    def called(*seats):
        return set() if pings == "off" else set(seats)

    await gm("table rules", pings=pings)
    board = await gm("ap board")
    assert fight.pinged() == set()
    await ana("wota", art="8", rhythm=3, target="Sable", label=f"<@{fight.cleo.id}> @everyone")
    assert fight.pinged() == called(ben)
    await ana("wota", art="8", rhythm=3, target="Ogre")
    assert fight.pinged() == called(gm)
    fight.dice.load(*DESIGNERS_DICE)
    await gm("wota", art="8", rhythm=3, evade=1, target="Sable")
    assert fight.pinged() == called(ben)
    await ana("undo", entry=str((await ana("roll", dice="d6")).number))
    assert fight.pinged() == called(gm)
    await gm("call", trait="3")
    assert fight.pinged() == called(ana, ben)
    await ana("hilo", trait="3", against="Sable")
    assert fight.pinged() == called(ben)
    await gm.press(board, "Next turn")
    assert fight.pinged() == ({ana, ben} if pings == "turns" else set())
    await gm("turn order", by="Kenji, Sable, Ogre")
    assert fight.pinged() == called(ana)
    await ana.press(board, "Done")
    assert fight.pinged() == called(ben)
    await ben.press(await ben("act"), "Done")
    assert fight.pinged() == called(gm)
    await gm("ap refresh")
    assert fight.pinged() == (called(ana, ben) if pings == "turns" else called(ana))


@pytest.mark.parametrize("mishap", ["restart", "deleted"])
async def test_an_answer_from_the_panel_is_posted_when_its_card_cannot_be_edited(fight, mishap):
    attack = await fight.gm("wota", art="Smash", rhythm=3, character="Ogre", target="Kenji")
    if mishap == "restart":
        fight.sql("UPDATE cards SET editable = 0")  # as where the bot is no member of the channel
        await fight.restart()
    else:
        await fight.bot.get_channel(fight.channel.id).get_partial_message(attack.sent.id).delete()
    fight.dice.load(*DESIGNERS_DICE)
    result = await fight.ana.press(await fight.ana("act"), "Evade 1")
    assert (result.private, "Intensity" in result) == (False, True)
    await fight.ana.press(result, "Apply 9 damage")
    assert fight.pool("Kenji") == (3, 12)


async def test_an_answer_from_the_panel_after_a_restart_shows_on_its_card(fight):
    attack = await fight.gm("wota", art="Smash", rhythm=3, character="Ogre", target="Kenji")
    await fight.restart()
    fight.dice.load(*DESIGNERS_DICE)
    await fight.ana.press(await fight.ana("act"), "Evade 1")
    assert "Apply 9 damage" in attack.buttons


async def test_the_panel_offers_no_rhythm_until_a_target_or_no_target_is_picked(fight):
    panel = await fight.ana("act")
    assert "Rhythm 3" not in panel.buttons
    await fight.ana.pick(panel, "No target")
    fight.dice.load(*DESIGNERS_DICE)
    await fight.ana.press(panel, "Rhythm 2")
    assert fight.pool("Kenji") == (8, 12)


async def test_a_press_on_one_cost_of_a_call_pings_nobody_about_the_others(fight):
    call = await fight.gm("call", trait="3")
    fight.dice.load(3, 3, 3, 3)
    await fight.gm.press(call, "Roll for the rest")
    fight.pinged()
    await fight.ana.press(call, "Pay the cost")
    assert fight.ben not in fight.pinged()


async def test_a_gm_hears_once_and_in_private_that_a_hidden_clock_has_filled(fight):
    gm, ana = fight.gm, fight.ana
    await gm("clock add", name="Doom", size=1, hidden=True, on_cost=True)
    fight.dice.load(3, 3)
    await ana.press(await ana("hilo", trait="3"), "Pay the cost")
    assert not any("Doom" in card for card in ana.all)
    for told in ([True], []):
        await gm("roll", dice="d6")
        assert [card.private for card in gm.all if "Doom" in card] == told
    assert not any("Doom" in card for card in fight.posts)


@pytest.mark.parametrize("by_menu", [False, True])
async def test_a_new_stance_answers_every_attack_that_waits_in_a_few_messages(fight, by_menu):
    gm, ana = fight.gm, fight.ana
    await gm("char create", name="Rat", ap=9, count=14)
    rats = [await gm("wota", art="2", rhythm=1, character=f"Rat {n}", target="Kenji") for n in range(1, 15)]
    before = len(fight.posts)
    await (ana.pick(rats[0], "Never Evade") if by_menu else ana("char stance", evade="never"))
    assert all(f"Rat {n}" in card and "Duration" in card for n, card in enumerate(rats, 1))
    assert len(fight.posts) - before <= 3
