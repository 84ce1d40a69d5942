async def test_the_offers_to_copy_work_after_a_restart_and_only_once(arena):
    gm = arena.gm
    await gm("turn order", by="d6")
    asked, blank = (
        await gm("char create", name="Ogre", npc=True),
        await gm("char create", name="Ogre", count=2),
    )
    await arena.restart()
    copied = await gm.press(blank, "Copy the sheet of Ogre")
    assert (arena.pool("Ogre 2"), blank.buttons, copied.buttons) == ((17, 17), [], ["Place in the order"])
    assert "**Ogre 3** created · Smash 8" in await gm.press(asked, "Make a copy")
    assert asked.buttons == []


async def test_those_who_are_away_are_suggested_where_they_can_be_used(arena):
    gm = arena.gm
    await gm("char away", character="Ogre")
    for command, option in (("char create", "like"), ("char show", "character"), ("char away", "character")):
        assert await gm.suggestions(command, option, "ogr") == ["Ogre"]
        assert await arena.ana.suggestions(command, option, "ogr") == []
    assert await gm.suggestions("wota", "target", "ogr") == []
