async def test_the_panel_makes_a_new_one_by_a_form_and_then_adds_or_removes_it_by_a_pick(arena):
    ana, ben = arena.ana, arena.ben
    board, panel = await arena.gm("ap board"), await ana("act")
    await ana.press(panel, "Condition")
    await ana.fill(await ana.press(panel, "New"), "Dazed", "−2", "2", "", "")
    assert "Fighting 8 − 2 Dazed = 6" in panel and "Kenji: **Dazed −2** (2 turns)" in board
    assert "**Dazed −2** (2 turns)" in await ben("char show", character="Kenji")

    panel = await ben("act")
    await ben.press(panel, "Condition")
    await ben.pick(panel, "Dazed −2", "Add")
    assert "Kenji, Sable: **Dazed −2**" in board
    await ben.press(panel, "Condition")
    await ben.pick(panel, "Dazed −2", "Remove")
    assert "Dazed" not in panel and "Kenji: **Dazed −2**" in board


async def test_a_gm_reaches_anyone_in_three_taps_and_a_bad_form_changes_nothing(arena):
    gm = arena.gm
    await gm("condition add", name="Prone", character="Ogre", modifier=-1)
    panel = await gm("act")
    await gm.press(panel, "Condition")
    await gm.pick(panel, "Sable", "On whom")
    before = arena.dump()
    assert "forever" in await gm.fill(await gm.press(panel, "New"), "Lost", "", "", "", "forever")
    assert arena.dump() == before
    assert "Sable: **Prone −1**" in await gm.pick(panel, "Prone", "Add")
