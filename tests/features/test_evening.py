"""Whole stretches of play."""

from tests.harness import DESIGNERS_DICE


async def test_an_evening(server):
    gm = server.gm
    await gm("session start")
    await gm("char create", name="Kenji", attributes="Fighting 8", ap=12)
    server.dice.load(*DESIGNERS_DICE)
    card = await gm("wota", art="Fighting", rhythm=3, evade=1)
    assert card.text.splitlines() == [
        "**Success · Intensity 9**",
        "Kenji · Fighting 8",
        "3d4 + 5d6, evaded to 2d4 + 6d6",
        "Rhythm dice: 2 **4**",
        "Intensity dice: 2 3 3 5 5 6",
        "Scores: 1 + 1 + 1 + 2 + 2 + 2",
        "**Duration 4** (low dice: 2 2 3 3)",
        "**AP 12 → 8**",
        "-# #3",
    ]
    await server.restart()
    assert "**Kenji** · 8/12 AP" in await gm("ap show")
    elsewhere = gm.at(server.guild.create_text_channel("other"))
    assert "no character called “Kenji”" in await elsewhere.refused("char show", character="Kenji")
    recap = await gm("session end")
    assert "4 AP spent" in recap
    assert "Kenji from 12 to 8" in recap.alt_text


async def test_three_turns_against_five_goblins_and_a_boss_in_which_no_player_types(server, no_charts):
    gm, ana, ben, cleo, dice = server.gm, server.ana, server.ben, server.cleo, server.dice
    await gm("session start")
    await gm("table rules", damage="npcs")
    for name, seat in (("Kenji", ana), ("Sable", ben), ("Iris", cleo)):
        await gm("char create", name=name, attributes="Fighting 8", ap=14, player=seat.member)
    await gm("char create", name="Goblin", attributes="Stab 4", ap=6, count=5)
    await gm("char create", name="Boss", attributes="Smash 8", ap=17, hidden=True)
    await gm("char stance", evade="1", character="all goblins, Boss")
    await gm("turn order", by="Kenji, Sable, Iris, all goblins, Boss")
    board = await gm("ap board")

    async def strike(seat, target, actor=None, rhythm=3, faces=DESIGNERS_DICE):
        """An action and then Done, from the board."""
        panel = await seat.press(board, "Act")
        if actor:
            await seat.pick(panel, actor, "Who acts?")
        await seat.pick(panel, target, "Pick a target")
        dice.load(*faces)
        if f"Rhythm {rhythm}" not in panel.buttons:
            await seat.press(panel, "All splits")
        card = await seat.press(panel, f"Rhythm {rhythm}")
        await seat.press(panel, "Done")
        return card

    async def next_turn():
        assert "**Everyone has finished**" in board
        assert "Waiting" not in board
        await gm.press(board, "Next turn")
        assert "**Kenji** is up" in board

    for number, seat in enumerate((ana, ben, cleo), 1):
        await strike(seat, f"Goblin {number}")
    assert "**Goblin 4** is up" in board
    stabs = await strike(gm, "Sable", "All Goblin", rhythm=2, faces=(4, 1, 6, 6, 1, 1, 1, 1))
    assert "Sable: Evade" in board
    await server.restart()
    panel = await ben.press(board, "Act")
    await ben.press(panel, "No evade")
    await ben.press(panel, "Apply 4 damage")
    assert "Sable takes **4 damage** · **AP 10 → 6**" in stabs
    assert "Boss" not in board
    await next_turn()

    # Cleo has left, so the GM gives Iris a stance and answers for her.
    await strike(ana, "Goblin 4")
    await strike(ben, "Goblin 5")
    await gm.press(board, "Done")
    smash = await strike(gm, "Iris", "Boss")
    await gm.pick(smash, "Always Evade 1")
    await gm.press(smash, "Apply 9 damage")
    assert "**Iris** · 5/14 AP" in board
    await next_turn()

    await strike(ana, "Boss")
    assert "**Boss** · 8/17 AP" in board
    await strike(ben, "Boss")
    await gm.press(board, "Done")
    assert ("**Everyone has finished**" in board, "Turn 3" in board) == (True, True)
    assert "**K.O.:** Goblin 1–5, Boss" in board
    recap = await gm("session end")
    assert "**Kenji** · 3 rolls: Success ×3\n12 AP spent · 8 AP regained\n27 damage dealt" in recap
    assert "**Goblin ×5**" in recap
    assert "4 damage dealt · 45 damage taken" in recap


async def test_a_hilo_one_shot(server, no_charts):
    gm, ana, ben, cleo, dice = server.gm, server.ana, server.ben, server.cleo, server.dice
    await gm("session start", name="The Heist")
    for seat, name, sheet in (
        (ana, "Kenji", "Daring 3"),
        (ben, "Sable", "Sneak 4"),
        (cleo, "Iris", "Daring 1"),
    ):
        await seat("char create", name=name, attributes=sheet)
    await gm("char create", name="Baron", attributes="Suspicion 2", npc=True)
    await gm("clock add", name="Danger", size=2, on_cost=True)
    board = await gm("ap board")

    call = await gm("call", trait="Daring-1", label="The bridge sways")
    dice.load(3, 3, 5, 5, 2, 2)
    await ana.press(call, "Roll")
    form = await ben.press(call, "Roll")
    await server.restart()
    await ben.fill(form, "6")
    assert " · Cleo\n" in board
    assert "Only a GM" in await ana.turned_away(call, "Roll for the rest")
    await gm.press(call, "Roll for the rest")
    assert [line for line in call.text.splitlines() if line.startswith("**")][1:] == [
        "**Sable** · 15 · Success",
        "**Kenji** · 8 · Success with Cost",
        "**Iris** · 4 · Failure",
    ]
    await gm.fill(await gm.press(call, "Name the cost"), "The rope frays")
    await ana.press(call, "Pay the cost")
    assert "Cost: The rope frays" in call
    assert ("Danger 1/2" in board, "Waiting" in board) == (True, False)

    contest = await ben("hilo", trait="Sneak", against="Baron")
    assert "Only a GM" in await ben.turned_away(contest, "Oppose")
    dice.load(4, 4, 3, 3)
    await gm.pick(await gm.press(contest, "Oppose"), "Suspicion")
    assert contest.text.startswith("**Sable wins by 4**")

    dice.load(4, 4)
    blind = await ana("hilo", trait="Daring+1[help]-2[dark]", label="Listen", blind=True)
    assert "Only a GM" in await ana.turned_away(blind, "Peek")
    peeked = await gm.press(blind, "Peek")
    assert (peeked.private, "Total 10" in peeked, "Total" in blind) == (True, True, False)
    await gm.press(blind, "Reveal")
    assert all(words in blind for words in ("help", "dark", "Total 10"))
    assert "Danger 2/2" in (await ana.press(blind, "Pay the cost"), server.posts[-1])[1]

    recap = await gm("session end")
    assert all(words in recap for words in ("Danger 2/2", "The rope frays", "Listen"))
    assert not any("Suspicion" in post for post in server.posts)


async def test_a_question_with_more_answers_than_fit_says_so(server):
    await server.gm("char create", name="Goblin", attributes="Wits 1", count=27)
    call = await server.gm("call", trait="Wits", who="all goblins")
    asked = await server.gm.press(call, "Roll")
    assert len(asked.buttons) == 25 and "2 more" in asked
    await server.gm.press(asked, "Goblin 2")
    assert "Goblin 26" in (await server.gm.press(call, "Roll")).buttons
