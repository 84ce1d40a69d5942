"""The three evenings of docs/campaigns.md. No sheet, modifier or duration is typed twice."""

MONSTERS = ("monsters.csv", b"name,ap,Bite,Wits\nMarsh Wolf,8,5,2\nBog Spider,6,4,3")


async def test_three_sessions_of_two_fights_need_no_notes(server, no_charts):
    gm, ana, ben, cleo = server.gm, server.ana, server.ben, server.cleo

    async def add_foes(recent=None, name="", count="2"):
        panel = await gm("act")
        form = await gm.press(panel, "Add foes")
        if not hasattr(form, "modal"):
            form = await (gm.pick(panel, recent) if recent else gm.press(panel, "Others"))
        offered = [row["component"].get("value") or "" for row in form.modal["components"]]
        return await gm.fill(form, offered[0] or name, count, *offered[2:])

    async def strike(seat, target):
        """Every die shows 4, which fells any of these foes and costs nothing."""
        server.dice.load(*[4] * 12)
        card = await seat("wota", art="Fighting", rhythm=1, target=target)
        server.dice.loaded.clear()
        return next(each for each in seat.all if "Intensity" in each) if "Intensity" not in card else card

    async def win(*foes):
        for foe in foes:
            await strike(ana, foe)
        return await gm("fight end")

    await gm("char import", file=MONSTERS, away=True)
    await gm("char stance", evade="never", character="Marsh Wolf, Bog Spider")
    await gm("table rules", damage="npcs", npc_ap="hidden")
    await gm("clock add", name="Danger", size=6, on_cost=True)
    await ana("char create", name="Kenji", attributes="Fighting 8, Daring 3, Wits 3", ap=30)
    await ben("char create", name="Sable", attributes="Fighting 7, Daring 2", ap=30)

    await gm("session start")
    board = await gm("ap board")
    assert "Wolf" not in board
    await gm("char create", name="Wolf", like="Marsh Wolf", count=3)
    await gm("turn order", by="d20+Wits", together=True)
    pack = await gm("wota", art="Bite", rhythm=2, character="all wolves", target="party")
    server.dice.load(*[1] * 15)
    await ben.press(pack, "Sable: No evade")
    await ana.press(pack, "Kenji: No evade")
    await gm("condition add", name="Dazed", character="Kenji", modifier=-2, turns=2)
    assert "Fighting 8 − 2 Dazed = 6" in await strike(ana, "Wolf 1")
    await gm.press(board, "Next turn")
    assert "**Dazed −2** (1 turn)" in board and "**Wolf 2–3** · Unhurt" in board
    assert "**Dazed −2** ends for Kenji" in await gm.press(board, "Next turn")
    over = await win("Wolf 2", "Wolf 3")
    assert "3 turns" in over and "Fell: Wolf 1–3" in over and "Wolf" not in board

    await add_foes(name="Bog Spider")
    await gm("condition add", name="Poisoned", character="Sable", modifier=-1)
    await win("Bog Spider 1", "Bog Spider 2")
    await gm("session end")

    await gm("session start")
    await add_foes("Wolf")
    await gm("turn order", by="d20+Wits", together=True)
    joined = await cleo("char create", name="Pip", attributes="Fighting 6, Daring 4", ap=9)
    assert "newly placed" in await cleo.press(joined, "Place in the order")
    assert "Fighting 7 − 1 Poisoned = 6" in await strike(ben, "Wolf 1")
    await server.restart()
    await gm("clock tick", name="Danger", by=2)
    call = await gm("call", trait="Daring-Danger")
    await ben.press(call, "Roll")
    assert "Daring 2 − Danger 2 − 1 Poisoned" in call
    await win("Wolf 2")
    await add_foes("Bog Spider")
    await strike(cleo, "Bog Spider 1")
    await gm.press(await gm("fight end"), "Set them aside")
    await gm("char away", character="Pip")
    await gm("session end")

    assert "Revived" not in await gm("session start")
    assert "Pip" not in board and "Spider" not in board and "Sable: **Poisoned −1**" in board
    await add_foes("Wolf", count="1")
    await ben.press(board, "Done")
    await ana.press(board, "Done")
    await gm.press(board, "Done")
    assert "Everyone has finished" in board
    await win("Wolf")
    await gm("condition remove", name="Poisoned", character="Sable")
    await gm("char away", character="Bog Spider 2", away=False)
    await strike(cleo, "Bog Spider 2")
    assert "Pip" in board and "Poisoned" not in board
    await gm("fight end")
    await gm("session end")
    assert (await gm("char list", away=True)).text.count("NPC") == 2
