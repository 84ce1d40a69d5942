"""A few whole cards, and what only Discord's side of a roll can show."""

from tests.harness import DESIGNERS_DICE


async def test_hilo_shows_its_working_and_takes_the_choice(arena):
    arena.dice.load(6, 4, 1, 5)
    card = await arena.ana("hilo", trait="daring", label="Leap the chasm")
    assert card.text.splitlines() == [
        "**Success with Cost**",
        "Kenji · Leap the chasm",
        "First die: 6 + 4 = 10",
        "Second die: 1 − 5 = −4",
        "10 − 4 + Daring 3 → **Total 9**",
        "-# A 6 explodes up. A 1 explodes down.",
        "-# Success with Cost is 6 to 14",
        "-# #5",
    ]
    assert card.buttons == ["Pay the cost", "Take the failure", "Name the cost", "Roll again"]
    assert "Ana's" in await arena.ben.turned_away(card, "Take the failure")
    await arena.ana.press(card, "Take the failure")
    assert card.text.replace("*", "").startswith("Failure (cost declined)")
    assert card.buttons == ["Name the cost", "Roll again"]


async def test_an_attack_is_one_card_from_its_declaration_to_its_damage(arena):
    ana, ben = arena.ana, arena.ben
    await arena.gm("table rules", evade_cost=1)
    await arena.gm("ap set", amount=8, max=8, character="Sable")
    card = await ana("wota", art="8", rhythm=3, target="Sable")
    assert card.text.splitlines() == [
        "**Kenji** attacks Sable",
        f"<@{ben.id}>, will Sable Evade?",
        "**No evade** (3d4 + 5d6)",
        "-# Hit 57.8% · damage 5–10 · K.O. 28.9%",
        "**Evade 1** (2d4 + 6d6) · costs 1 AP · ★ safest",
        "-# Hit 43.8% · damage 6–12 · K.O. 43.1%",
        "-# Safest means least harm on average: 3.49 AP, not 4.21. But a K.O. is likelier.",
        "-# #7",
    ]
    assert card.buttons == ["No evade", "Evade 1", "Cancel"]
    assert "Only Ben or a GM" in await ana.turned_away(card, "No evade")
    arena.dice.load(*DESIGNERS_DICE)
    await ben.press(card, "Evade 1")
    assert "**AP 12 → 8**\nSable pays 1 to Evade · **AP 8 → 7**" in card
    assert (await ben.press(card, "Apply 9 damage")).text == "**Sable is K.O.'d.**"
    assert "Sable takes **9 damage** · **AP 7 → 0** · **K.O.**" in card
    assert card.buttons == ["Act"]
    cancelled = await ana("wota", art="8", rhythm=3, target="Ogre")
    await ana.press(cancelled, "Cancel")
    assert ("Cancelled by Ana" in cancelled, cancelled.buttons, cancelled.menus) == (True, [], {})


async def test_names_and_labels_stay_text(server):
    await server.ana("char create", name="# @everyone **")
    card = await server.ana("hilo", trait="1", label="[a](https://b.example)\n> '); DROP TABLE entries;--")
    assert card.text.splitlines()[1] == (
        "\\# @\u200beveryone \\*\\* · \\[a\\](https:\u200b//b.example) > '); DROP TABLE entries;--"
    )
    assert server.env.http_requests[-1].json["data"]["allowed_mentions"] == {"parse": []}


async def test_dice_faces_are_used_inline_where_they_fit(server):
    server.bot.faces = {f"{kind}{face}": f"<:{kind}{face}:1>" for kind in "rihd" for face in range(1, 7)}
    server.dice.load(4, 6)
    assert "Rhythm dice: <:r4:1>\nIntensity dice: <:i6:1>" in await server.ana("wota", art="2", rhythm=1)
    server.bot.faces = dict.fromkeys(server.bot.faces, f"<:{'x' * 90}:1>")
    assert "<:" not in await server.ana("wota", art="50", rhythm=9)


async def test_an_unexpected_error_is_answered_with_a_reference(server, caplog):
    card = await server.ana("hilo", trait="9")
    server.bot.roll_die = lambda sides: 1 // 0
    for words in (
        await server.ana.refused("hilo", trait="3"),
        await server.ana.turned_away(card, "Roll again"),
    ):
        assert "Nothing was changed" in words
        assert words.split("`")[1] in caplog.text
    caplog.clear()


async def test_a_roll_costs_one_sync_and_its_card_is_still_noted(arena):
    await arena.ana("ap board")
    statements = []
    await arena.bot.db.write(lambda db: db.set_trace_callback(statements.append))
    statements.clear()
    card = await arena.ana("wota", art="8", rhythm=3)
    synced, level = 0, "FULL"
    for statement in statements:
        level = statement.rpartition(" ")[2] if statement.startswith("PRAGMA synchronous") else level
        synced += (statement, level) == ("COMMIT", "FULL")
    assert synced == 1
    assert arena.sql("SELECT message_id FROM cards WHERE entry = ?", card.number) == [(card.sent.id,)]
