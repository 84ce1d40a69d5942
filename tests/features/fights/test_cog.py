async def test_end_fight_asks_in_the_panels_place_and_its_card_is_struck_by_an_undo(arena):
    gm = arena.gm
    panel = await gm("act")
    await gm.press(panel, "End fight")
    assert "Still standing: Ogre" in panel
    await gm.press(panel, "Back")
    await gm.press(panel, "End fight")
    over = await gm.press(panel, "Set them aside")
    assert "Set aside: Ogre" in over and not over.private and "Ogre" not in str(panel.menus)
    await gm("undo")
    assert "undone by" in over


async def test_a_sessions_end_and_start_offer_to_clear_the_fallen(arena, no_charts):
    gm = arena.gm
    await gm("ap damage", amount=17, character="Ogre")
    assert "Clear the fallen" in (await gm("session end")).buttons
    start = await gm("session start")
    assert "Revived: Ogre" in start and "Only a GM" in await arena.ana.turned_away(start, "Clear the fallen")
    assert "**Ogre** deleted" in await gm.press(start, "Clear the fallen")
