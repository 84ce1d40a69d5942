"""Every command and option reaches `play`, and its answer reaches the right people."""

from discord import app_commands

from tests.harness import DESIGNERS_DICE

PRIVATE, PUBLIC = True, False
TESTED_ELSEWHERE = ("odds", "luck", "help", "forget", "import", "export", "wipe", "link", "unlink")


async def test_every_command_and_option(server, no_charts):
    gm, ana, ben, used = server.gm, server.ana, server.ben, set()

    async def does(seat, command, private, *words, **options):
        await seat(command, **options)
        used.update((command, option) for option in (None, *options))
        assert seat.all[0].private == private, seat.all
        assert [each for each in words if each not in seat.all[0]] == [], seat.all
        return seat.all[0]

    await does(gm, "session start", PUBLIC, "**The Crypt** begins", name="The Crypt")
    await does(gm, "table gm", PUBLIC, "GM: Mara, Ben", who=ben.member)
    assert "Ben" not in await does(gm, "table gm", PUBLIC, "removed", who=ben.member, remove=True)
    rules = {"evade_cap": 2, "evade_cost": 1, "damage": "npcs", "wounds": "turn", "ko": "wounds"}
    rules |= {"overspend": "debt", "pings": "off", "npc_ap": "hidden", "dice": "text", "variant": "down 2"}
    await does(
        gm, "table rules", PUBLIC, *(f"`{rule}` **{value}**" for rule, value in rules.items()), **rules
    )
    await does(gm, "table rules", PUBLIC, "Rules changed", npc_ap="shown", variant="standard")
    await does(gm, "table rules", PUBLIC, "already", npc_ap="shown", language="en")
    await does(ana, "table show", PUBLIC, "`pings` **off**")

    await does(ana, "char create", PUBLIC, "Art 8", "AP 40/40", name="Ken", attributes="Art 8, Luck 1", ap=40)
    await does(gm, "char create", PUBLIC, "**Sable** created", name="Sable", player=ben.member)
    await does(gm, "char create", PRIVATE, "**Ogre** created", name="Ogre", ap=30, npc=True)
    await does(gm, "char create", PRIVATE, "**Imp 2** created", name="Imp", ap=3, count=2, hidden=True)
    await does(gm, "char rename", PUBLIC, "from Ken to Kenji", name="Kenji", character="Ken")
    await does(gm, "char set", PUBLIC, "Sable · Wits 2 added", attributes="Wits 2", character="Sable")
    await does(gm, "char unset", PUBLIC, "Kenji · Luck removed", attribute="Luck", character="Kenji")
    await does(ana, "char show", PRIVATE, "**Sable** · Ben", "Wits **2**", character="Sable")
    assert "Imp" not in await does(ana, "char list", PRIVATE, "**Ogre** · NPC")
    await does(gm, "char hide", PRIVATE, "Imp 2 · now in view", character="all imps", hidden=False)
    await does(gm, "char assign", PUBLIC, "now played by Ben", character="Imp 2", player=ben.member)
    await does(ben, "char delete", PUBLIC, "**Imp 2** deleted", character="Imp 2")
    await does(gm, "char use", PRIVATE, "act as Ogre", character="Ogre")
    await does(gm, "char stance", PUBLIC, "Sable", "safest", evade="safest", character="Sable")

    await does(gm, "ap set", PUBLIC, "Sable", "AP 5/10", amount=5, max=10, character="Sable")
    await does(gm, "ap spend", PUBLIC, "Sable spends 2", amount=2, character="Sable")
    await does(gm, "ap gain", PUBLIC, "Sable gains 1", amount=1, character="Sable")
    await does(gm, "ap refresh", PUBLIC, "Sable · refilled", character="Sable")
    await does(gm, "ap damage", PUBLIC, "Imp 1 takes **3 damage**", "K.O.", amount=3, character="Imp 1")
    await does(ana, "char list", PRIVATE, "**0/3 AP** · **K.O.**")
    await does(gm, "char clear", PRIVATE, "**Imp 1** deleted")
    assert "Kenji" not in await does(ana, "ap show", PUBLIC, "**Sable** · 10/10 AP", character="Sable")
    await does(ana, "ap board", PUBLIC, "Still to act")

    await does(gm, "turn order", PUBLIC, "`1` Sable\n`2` Kenji", by="Sable, Kenji")
    await does(gm, "turn order", PUBLIC, "Order of play", by="d6", together=True)
    await does(gm, "turn place", PUBLIC, "`1` Kenji · **9**", character="Kenji", score=9)
    await does(gm, "char create", PRIVATE, "away", "AP 30/30", name="Troll", like="Ogre", away=True)
    assert "Ogre" not in await does(gm, "char list", PRIVATE, "**Troll**", away=True)
    await does(gm, "char away", PRIVATE, "Troll · back in play", character="Troll", away=False)
    hex = {"name": "Hex", "character": "Sable"}
    settings = {"modifier": -1, "on": "wit", "turns": 2, "once": True, "skip": True, "hidden": True}
    await does(
        gm, "condition add", PRIVATE, "**Hex −1** (on Wits, 2 turns, once, skips, hidden)", **hex, **settings
    )
    await does(gm, "condition remove", PRIVATE, "**Hex −1** ends for Sable", **hex)
    await does(gm, "fight end", PRIVATE, "Still standing: Ogre, Troll")
    await does(gm, "turn done", PUBLIC, "Sable", character="Sable")
    await does(gm, "turn free", PUBLIC, "order of play")
    await does(gm, "act", PRIVATE, "**Sable**", character="Sable")
    await does(gm, "clock add", PRIVATE, "Doom 0/6", name="Doom", size=6, hidden=True, on_cost=True)
    server.dice.load(3, 3)
    await ana.press(await ana("hilo", trait="3"), "Pay the cost")
    await does(gm, "clock tick", PRIVATE, "Doom 3/6", name="Doom", by=2)
    await does(gm, "clock remove", PRIVATE, "Doom", name="Doom")

    kenji = {"character": "Kenji", "label": "Kick"}
    blow, words = kenji | {"evade": 1, "target": "Ogre"}, ("Kenji attacks Ogre · Kick", "evaded to 2d4 + 6d6")
    server.dice.load(*DESIGNERS_DICE * 2)
    await does(gm, "wota", PRIVATE, *words, art="Art", rhythm=3, secret=True, **blow)
    await does(gm, "roll", PUBLIC, *words, "**9 damage**", dice="wota Art 3", **blow)
    await does(
        ana, "wota", PUBLIC, "Kenji tries to heal Sable", art="2", rhythm=1, target="Sable", effect="heal"
    )
    await does(gm, "hilo", PRIVATE, "Kenji · Kick", "Art 8", trait="Art", secret=True, **kenji)
    await does(ana, "hilo", PUBLIC, "rolls trait 3 against Ogre", trait="3", against="Ogre")
    await does(ana, "hilo", PUBLIC, "rolled blind", trait="3", blind=True)
    await does(ana, "roll", PUBLIC, "rolled blind", dice="d6", blind=True)
    await does(gm, "call", PUBLIC, "Roll Art** · Leap", "for Kenji", trait="Art", label="Leap")
    assert "Kenji" not in await does(gm, "call", PUBLIC, "d20", "blind", dice="d20", who="Sable", blind=True)

    await does(ana, "saved add", PRIVATE, "Saved **Zap**: 8d6", name="Zap", roll="8d6")
    await does(ana, "saved list", PRIVATE, "**Zap**: 8d6")
    zap = (await does(ana, "roll", PRIVATE, "Kenji · Zap", dice="Zap", secret=True)).number
    await does(ana, "saved remove", PRIVATE, "Removed **Zap**", name="Zap")
    await does(gm, "reveal", PUBLIC, "Kenji · Zap", entry=str(zap))
    await does(gm, "undo", PUBLIC, f"Undid #{zap}", entry=str(zap))

    await does(gm, "session start", PUBLIC, "Pools are as they were", refill=False)
    assert "Recap: The Crypt" in gm.all[1]
    await does(ana, "session recap", PUBLIC, "Recap: The Crypt", session="crypt")
    await does(gm, "session end", PUBLIC, "Recap: Session 2")
    await does(ana, "session list", PUBLIC, "**The Crypt**", "**Session 2**")
    page = await does(ana, "log", PRIVATE, "Zap", character="Kenji", session="1")
    await ana.press(page, "Older")
    assert page.buttons[0] == "Newer"
    await ana.press(page, "Newer")
    assert page.buttons == ["Older"]

    assert used == {
        (command.qualified_name, option)
        for command in server.bot.tree.walk_commands()
        if isinstance(command, app_commands.Command)
        if not set(command.qualified_name.split()) & set(TESTED_ELSEWHERE)
        for option in (None, *(parameter.name for parameter in command.parameters))
    }


async def test_an_entry_is_named_by_its_number_or_its_label(arena):
    gm = arena.gm
    for spell in ("{value}", "#{value}", "{name}"):
        number = (await gm("roll", dice="d6", label="Poison", secret=True)).number
        for command, words in (("reveal", "Poison"), ("undo", f"Undid #{number}")):
            (choice,) = await gm.member.autocomplete(gm.channel, command, "entry", f"#{number}")
            assert words in await gm(command, entry=spell.format(**choice))
    assert "not an entry's number" in await gm.refused("undo", entry="2 goblins")
    assert "no entry #999" in await gm.refused("reveal", entry="999")


async def test_each_kind_of_suggestion_is_offered_to_the_right_person(arena):
    gm, ana = arena.gm, arena.ana
    await gm("clock add", name="Danger", size=6)
    await gm("char create", name="Imp", count=2, hidden=True)
    await ana("saved add", name="Kick", roll="d6")
    for seat, command, option, filled, offered in [
        (ana, "hilo", "trait", {}, ["Fighting", "Daring"]),
        (ana, "hilo", "trait", {"character": "Ogre"}, []),
        (ana, "hilo", "against", {}, ["Sable", "Ogre"]),
        (gm, "wota", "art", {"character": "Sable"}, ["Fighting"]),
        (ana, "wota", "target", {}, ["Sable", "Ogre"]),
        (ana, "wota", "target", {"effect": "heal"}, ["Kenji", "Sable", "Ogre"]),
        (ana, "roll", "dice", {}, ["Kick"]),
        (ana, "saved remove", "name", {}, ["Kick"]),
        (ana, "char unset", "attribute", {}, ["Fighting", "Daring"]),
        (ana, "char stance", "evade", {}, ["safest", "never", "ask", "1"]),
        (gm, "char hide", "character", {}, ["Imp *", "Ogre", "Imp 1", "Imp 2"]),
        (gm, "call", "trait", {}, ["Fighting", "Daring"]),
        (gm, "clock tick", "name", {}, ["Danger"]),
        (ana, "log", "session", {}, ["#1"]),
        (ana, "log", "character", {}, ["Kenji", "Sable", "Ogre"]),
    ]:
        assert await seat.suggestions(command, option, **filled) == offered, (command, option)
    await ana("ap spend", amount=12)
    (choice,) = await ana.member.autocomplete(arena.channel, "ap gain", "character", "")
    assert choice["name"] == "Kenji (spent)"
    assert "Kenji gains 1" in await ana("ap gain", amount=1, character=choice["name"])


async def test_figures_that_would_give_an_npc_away_are_private(arena, no_charts):
    gm = arena.gm
    await gm("char create", name="Dragon", ap=30, hidden=True)
    for command in ("ap show", "odds hilo", "luck"):
        assert (await gm(command, character="Dragon")).private
    await gm("char use", character="Ogre")
    assert (await gm("odds wota", art="Smash")).private
    assert (await gm("odds roll", dice="d6+Smash")).private
    await gm("ap show")
    assert [(card.private, "Dragon" in card) for card in gm.all] == [(False, False), (True, True)]
