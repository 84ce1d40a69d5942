"""The largest legal inputs. The harness holds every message, menu and form to Discord's limits."""

from itertools import product

NAME, LABEL = "*" * 46, "_" * 200
ATTRIBUTES = [f"{'_' * 47}{one}{other}x" for one, other in product("abcde", "abcdefghij")]
SHEET = ", ".join(f"{name} 50" for name in ATTRIBUTES)


async def test_the_largest_rolls(server):
    await server.ana("char create", name="*" * 50, attributes=f"{'~' * 50} 50", ap=9999)
    assert "Duration" in await server.ana("wota", art="~" * 50, rhythm=25, label=LABEL)
    server.dice.load(*[10_000] * 1000)
    card = await server.ana("roll", dice="1000d10000", label=LABEL)
    assert "**Total 10000000**" in card
    assert (await card.file())[1].decode().count("10000,") == 999
    assert "Total" in await server.ana("roll", dice="20x " + "+".join(["d9"] * 50))
    assert "Total" in await server.ana("log")


async def test_a_full_table(server):
    gm = server.gm
    await gm("char create", name=NAME, count=200, attributes=SHEET.replace("50", "-99"), ap=9999)
    assert "200 characters in play at most" in await server.ana.refused("ap set", amount=1)
    assert "50 attributes" in await gm.refused("char set", attributes="One 1", character="200")
    await gm("session start")
    assert " 1–200** · 9999/9999 AP" in await gm("ap board")
    await gm("ap spend", amount=1, character=f"{NAME} 200")
    await gm("ap damage", amount=1, character=", ".join(map(str, range(101, 200, 2))))
    assert (await (await gm("char list")).file())[1].decode().count("/9999") == 200
    for command in ("ap show", "ap board", "ap refresh"):
        assert (await (await gm(command)).file())[1].decode().count("/9999") == 101
    assert "−99" in await gm("char show", character="200")
    assert "195 more" in await gm("log")


async def test_the_fullest_panel(server):
    gm = server.gm
    await gm("table rules", evade_cap=20)
    await gm("char create", name=NAME, count=200, attributes=SHEET, ap=9999)
    server.sql(
        """WITH RECURSIVE n(i) AS (SELECT 10 UNION SELECT i + 1 FROM n WHERE i < 59)
        INSERT INTO saved_rolls (table_id, user_id, name, roll) SELECT id, ?, ? || i, 'd6' FROM n, tables""",
        gm.id,
        "~" * 48,
    )
    panel = await gm("act", character=f"{NAME} 1")
    await gm.pick(panel, "More…", "Pick a target")
    await gm.pick(panel, f"{NAME} 194", "Pick a target")
    await gm.pick(panel, f"{NAME} 200", "Pick a target")
    for prompt, last_page, last in (
        ("Attribute", ATTRIBUTES[48], ATTRIBUTES[49]),
        ("A saved roll", "~" * 48 + "58", "~" * 48 + "59"),
    ):
        await gm.pick(panel, "More…", prompt)
        await gm.pick(panel, last_page, prompt)
        await gm.pick(panel, last, prompt)
    for label in ("All splits", *["More…"] * 4, "Rhythm 50"):
        card = await gm.press(panel, label)
    assert ("(50d4 + 0d6)" in card, len(card.buttons)) == (True, 22)

    for _ in range(8):
        await gm("wota", art="50", rhythm=25, character=f"{NAME} 1", target=f"{NAME} 200", label=LABEL)
    panel = await gm("act")
    assert "more, once these are answered" in panel
    await gm.press(panel, "Evade 20")
    assert "Duration" in card
    await gm.press(panel, "Answer later")
    await gm.pick(panel, "More…", "Who acts?")
    assert len(panel.menus["Who acts?"]) == 9


async def test_the_largest_group_and_call(server):
    gm, everyone = server.gm, f"{NAME} *"
    await gm("char create", name=NAME, count=199, attributes=f"{ATTRIBUTES[0]} 50", ap=9999)
    await server.ana("char create", name="Kenji", ap=9999)
    attack = await gm("wota", art="50", rhythm=25, character=everyone, target="Kenji", label=LABEL)
    await server.ana.press(attack, "Evade 1")
    assert (await attack.file())[1].decode().count("AP 9999 →") == 199
    assert attack.buttons[0].startswith("Apply ")
    call = await gm("call", trait="3", who=f"{everyone}, Kenji", label=LABEL)
    assert len((await gm.press(call, "Roll")).buttons) == 25
    await gm.press(call, "Roll for the rest")
    assert (await call.file())[1].decode().count("Total") == 200
    assert (await gm.press(call, "Name the cost")).private
    assert "Waiting" in await gm("ap board")
    assert "Undid" in await gm("undo")


async def test_a_stance_answers_six_attacks_by_199_rats_and_a_bare_undo_asks_the_last_again(server):
    gm, ana = server.gm, server.ana
    await gm("table gm", who=gm.member)
    await gm("char create", name="Rat", count=199, attributes="Bite 2", ap=99)
    await ana("char create", name="Kenji", ap=9999)
    attacks = [await gm("wota", art="Bite", rhythm=1, character="all rats", target="Kenji") for _ in range(6)]
    await gm("char stance", evade="never", character="Kenji")
    assert [attack.buttons[0][:5] for attack in attacks] == ["Apply"] * 6
    assert "must answer" in await gm("undo")
    assert [attack.buttons[0][:5] for attack in attacks] == ["Apply"] * 5 + ["No ev"]


async def test_a_gms_panel_with_every_hidden_clock_and_a_dozen_waits(server):
    gm = server.gm
    await gm("char create", name=NAME, count=13, attributes="Bite 8", ap=9999)
    for number in range(25):
        await gm("clock add", name=f"{'_' * 47}{number}", size=12, hidden=True)
    for number in range(2, 14):
        await gm("wota", art="8", rhythm=3, character=f"{NAME} 1", target=f"{NAME} {number}")
    panel = await gm("act")
    assert "No evade" in panel.buttons and "And more, once these are answered" in panel
    await gm.press(panel, "Answer later")
    assert {"Hilo", "Waiting for you", "End fight"} <= set(panel.buttons) and not panel.sent.attachments
