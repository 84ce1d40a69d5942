"""Playing by the board and the panel."""

import pytest

from tests.harness import DESIGNERS_DICE


async def test_an_attack_takes_a_few_taps_and_on_an_npc_with_a_stance_one_message(arena):
    gm, ana = arena.gm, arena.ana
    await gm("table rules", damage="npcs")
    await gm("char create", name="Troll", ap=30, npc=True)
    await gm("char stance", evade="1", character="Ogre, Troll")
    await ana("char set", attributes="Brawn 9")
    board = await gm("ap board")
    before = len(arena.posts)
    arena.dice.load(*DESIGNERS_DICE * 3)

    panel = await ana.press(board, "Act")
    for choice in ("Fighting", "Ogre", "Attack"):
        await ana.pick(panel, choice)
    card = await ana.press(panel, "Rhythm 3")
    assert (panel.private, card.private, arena.pool("Ogre")) == (True, False, (8, 17))

    await ana.press(await ana.press(card, "Act"), "Rhythm 3")
    assert arena.pool("Ogre") == (0, 17)

    panel = await ana.press(board, "Act")
    assert not any("Ogre" in label for label in panel.menus["Pick a target"])
    await ana.pick(panel, "Troll")
    await ana.press(panel, "Rhythm 3")
    assert (arena.pool("Troll"), len(arena.posts) - before) == ((21, 30), 3)


async def test_an_attack_on_a_player_is_two_messages_at_most_and_a_third_for_a_ko(arena):
    for most, left in ((2, 3), (3, 0)):
        before = len(arena.posts)
        card = await arena.gm("wota", art="Smash", rhythm=3, character="Ogre", target="Kenji")
        await arena.ben("roll", dice="d6")
        arena.dice.load(*DESIGNERS_DICE)
        await arena.ana.press(card, "Evade 1")
        await arena.ana.press(card, "Apply 9 damage")
        assert arena.pool("Kenji") == (left, 12)
        assert len(arena.posts) - before - 1 <= most


async def test_five_goblins_are_one_command_and_one_card(arena):
    gm = arena.gm
    await gm("char create", name="Goblin", attributes="Stab 4", ap=6, count=5, hidden=True)
    for command, options in (
        ("char hide", {"hidden": False}),
        ("wota", {"art": "Stab", "rhythm": 2, "target": "Kenji"}),
        ("ap damage", {"amount": 1}),
    ):
        before = len(arena.posts)
        card = await gm(command, character="all goblins", **options)
        if command == "wota":
            arena.dice.load(*[1] * 20)
            await arena.ana.press(card, "No evade")
        assert (len(gm.all), len(arena.posts) - before) == (1, not card.private)
        assert all(f"Goblin {number}" in card for number in range(1, 6))


async def test_whatever_waits_is_on_the_board_and_is_answered_in_the_panel(arena):
    gm, ana = arena.gm, arena.ana
    board = await gm("ap board")
    arena.dice.load(3, 3)
    leap = await ana("hilo", trait="3")
    attack = await gm("wota", art="Smash", rhythm=3, character="Ogre", target="Kenji")
    call = await gm("call", trait="99", who="Kenji")
    contest = await gm("hilo", trait="3", character="Ogre", against="Kenji")
    for card in (leap, attack, call, contest):
        (line,) = [line for line in board.text.splitlines() if f"/{card.sent.id})" in line]
        assert line.endswith(" · Ana")
    assert "Waiting" not in await arena.ben("act")

    panel = await ana("act")
    assert panel.text.startswith("**Waiting for you**")
    arena.dice.load(*DESIGNERS_DICE)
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
    assert leap.buttons == ["Act"]
    assert "Waiting" not in board
    assert "Allow undo" not in panel.buttons


async def test_the_panel_makes_a_character_and_its_other_rolls(arena):
    cleo, board = arena.cleo, await arena.gm("ap board")
    refusal = await cleo.fill(await cleo.press(board, "Act"), "Iris", "", "lots")
    assert refusal.private and "not a whole number" in refusal
    panel = await cleo.fill(await cleo.press(board, "Act"), "Iris", "", "9")
    assert (panel.private, "**Iris** · 9/9 AP" in board) == (True, True)
    await cleo("saved add", name="Zap", roll="d6+Wits")
    panel = await cleo.fill(await cleo.press(panel, "Add attributes"), "Wits 4")
    assert "Wits 4 →" in await cleo.press(panel, "Hilo")
    assert "Iris · Zap" in await cleo.pick(panel, "Zap")
    await cleo.pick(panel, "Heal")
    await cleo.pick(panel, "Kenji")
    arena.dice.load(4, 6, 6, 6)
    assert "Iris tries to heal Kenji" in await cleo.press(panel, "Rhythm 1")
    await cleo.press(panel, "Done")
    assert "-# Done\n**Iris** · 9/9 AP" in board
    assert "Done" not in panel.buttons


@pytest.mark.parametrize("pings", ["waiting", "turns", "off"])
async def test_who_is_called(arena, pings):
    gm, ana, ben = arena.gm, arena.ana, arena.ben

    def called(*seats):
        return set() if pings == "off" else set(seats)

    await gm("table rules", pings=pings)
    board = await gm("ap board")
    assert arena.pinged() == set()
    await ana("wota", art="8", rhythm=3, target="Sable", label=f"<@{arena.cleo.id}> @everyone")
    assert arena.pinged() == called(ben)
    await ana("wota", art="8", rhythm=3, target="Ogre")
    assert arena.pinged() == called(gm)
    arena.dice.load(*DESIGNERS_DICE)
    await ben("ap spend", amount=1)
    await gm("wota", art="8", rhythm=3, evade=1, target="Sable")
    assert arena.pinged() == called(ben)
    await ana("undo", entry=str((await ana("roll", dice="d6")).number))
    assert arena.pinged() == called(gm)
    await ben("roll", dice="d6")
    await gm("call", trait="3")
    assert arena.pinged() == called(ana, ben)
    await ben("roll", dice="d6")
    await ana("hilo", trait="3", against="Sable")
    assert arena.pinged() == called(ben)
    await gm.press(board, "Next turn")
    assert arena.pinged() == ({ana, ben} if pings == "turns" else set())
    await gm("turn order", by="Kenji, Sable, Ogre")
    assert arena.pinged() == called(ana)
    await ana.press(board, "Done")
    assert arena.pinged() == called(ben)
    await ben.press(await ben.press(await ben("act"), "Answer later"), "Done")
    assert arena.pinged() == called(gm)
    await gm("ap refresh")
    assert arena.pinged() == (called(ana, ben) if pings == "turns" else called(ana))


@pytest.mark.parametrize("mishap", ["restart", "deleted"])
async def test_an_answer_from_the_panel_is_posted_when_its_card_cannot_be_edited(arena, mishap):
    attack = await arena.gm("wota", art="Smash", rhythm=3, character="Ogre", target="Kenji")
    if mishap == "restart":
        arena.sql("UPDATE cards SET editable = 0")  # as where the bot is no member of the channel
        await arena.restart()
    else:
        await arena.bot.get_channel(arena.channel.id).get_partial_message(attack.sent.id).delete()
    arena.dice.load(*DESIGNERS_DICE)
    result = await arena.ana.press(await arena.ana("act"), "Evade 1")
    assert (result.private, "Intensity" in result) == (False, True)
    await arena.ana.press(result, "Apply 9 damage")
    assert arena.pool("Kenji") == (3, 12)


async def test_an_answer_from_the_panel_after_a_restart_shows_on_its_card(arena):
    attack = await arena.gm("wota", art="Smash", rhythm=3, character="Ogre", target="Kenji")
    await arena.restart()
    arena.dice.load(*DESIGNERS_DICE)
    await arena.ana.press(await arena.ana("act"), "Evade 1")
    assert "Apply 9 damage" in attack.buttons


async def test_the_panel_offers_no_rhythm_until_a_target_or_no_target_is_picked(arena):
    panel = await arena.ana("act")
    assert "Rhythm 3" not in panel.buttons
    await arena.ana.pick(panel, "No target")
    arena.dice.load(*DESIGNERS_DICE)
    await arena.ana.press(panel, "Rhythm 2")
    assert arena.pool("Kenji") == (8, 12)


async def test_a_press_on_one_cost_of_a_call_pings_nobody_about_the_others(arena):
    call = await arena.gm("call", trait="3")
    arena.dice.load(3, 3, 3, 3)
    await arena.gm.press(call, "Roll for the rest")
    arena.pinged()
    await arena.ana.press(call, "Pay the cost")
    assert arena.ben not in arena.pinged()


async def test_a_gm_hears_once_and_in_private_that_a_hidden_clock_has_filled(arena):
    gm, ana = arena.gm, arena.ana
    await gm("clock add", name="Doom", size=1, hidden=True, on_cost=True)
    arena.dice.load(3, 3)
    await ana.press(await ana("hilo", trait="3"), "Pay the cost")
    assert not any("Doom" in card for card in ana.all)
    for told in ([True], []):
        await gm("roll", dice="d6")
        assert [card.private for card in gm.all if "Doom" in card] == told
    assert not any("Doom" in card for card in arena.posts)


@pytest.mark.parametrize("by_menu", [False, True])
async def test_a_new_stance_answers_every_attack_that_waits_in_a_few_messages(arena, by_menu):
    gm, ana = arena.gm, arena.ana
    await gm("char create", name="Rat", ap=9, count=14)
    rats = [await gm("wota", art="2", rhythm=1, character=f"Rat {n}", target="Kenji") for n in range(1, 15)]
    before = len(arena.posts)
    await (ana.pick(rats[0], "Never Evade") if by_menu else ana("char stance", evade="never"))
    assert all(f"Rat {n}" in card and "Duration" in card for n, card in enumerate(rats, 1))
    assert len(arena.posts) - before <= 3
