import re

import discord

from bot.chat import base
from bot.chat.responder import Responder
from bot.features.odds import jobs as odds_jobs
from bot.worker.declaring import WorkerFailed
from mechanics.variants import STANDARD


async def has_chart(card):
    assert "```" not in card
    return (await card.file())[1].startswith(b"\x89PNG") and len(card.alt_text) > 20


async def details(seat, card):
    tables = await seat.press(card, "Details")
    assert tables.private
    assert all(len(line) <= 26 for block in tables.text.split("```")[1::2] for line in block.splitlines())
    return tables.text


def headline(card):
    return card.text.splitlines()[0]


async def test_hilo(server):
    ana = server.ana
    card = await ana("odds hilo")
    assert re.findall(r"[\d.]+%", card.text) == ["19.6%", "60.8%", "2.0%", "17.6%", "60.8%", "17.6%", "2.0%"]
    assert await has_chart(card)
    assert not card.private
    opposed = await ana("odds hilo", trait="4", versus="3")
    assert "**53.0%** of the time.\nTie **5.7%** · Loss **41.3%**" in opposed
    assert (await ana("odds roll", dice="hilo 4", versus="hilo 3")).text == opposed.text
    assert "-99 to 99" in await ana.refused("odds hilo", versus="100")
    assert (await ana("odds hilo", trait="99", secret=True)).private
    await server.restart()
    assert re.search(r"\n +5 60.2% 22.5% +5.3%", await details(server.ben, card))
    assert re.search(r"\n +3 47.0% 6.0% 47.0%", await details(server.ben, opposed))


async def test_wota(arena):
    cleo, ana = arena.cleo, arena.ana
    assert headline(await cleo("odds wota", art="8")) == "**Rhythm 3** is best for Art 8."
    every = await cleo("odds wota", art="8", ap=12, target_ap=8)
    assert headline(every) == "**Rhythm 2** is best for Art 8."
    assert "**74.8%**" in every
    assert await has_chart(every)
    assert re.search(r"\*2 +0 39.0% 74.8%\n +3 +0 28.9% 71.4%", await details(ana, every))

    one = await cleo("odds wota", art="8", rhythm=3, ap=5, target_ap=8, overspend="debt")
    assert "hits **57.8%** of the time.\nMean Intensity **4.34**, for **4.75** AP" in one
    assert "Overspending 5 AP: **29.4%** (owed next turn)\nK.O. in one hit: **28.9%**" in one
    assert re.search(r"1 +43.8% +3.94 +4.50", await details(ana, one))

    evaded = await ana("odds wota", art="Fighting", rhythm=2, target="Ogre", target_ap=8)
    assert "K.O. in one hit: **24.8%**" in evaded
    assert "**58.2%** of the time.\n**Rhythm 3** is best." in evaded
    assert "**74.8%**" in await ana("odds wota", art="8", target="Ogre", target_ap=8, evade=0)
    tried = await ana("odds wota", art="8", target="Ogre", target_ap=8, ko="wounds")
    assert "a K.O. takes 17 damage" in tried
    assert "K.O. in one hit: **0.0%**" in tried
    await arena.gm("char stance", evade="never", character="Ogre")
    assert "**74.8%**" in await ana("odds wota", art="8", target="Ogre", target_ap=8)

    huge = await cleo("odds wota", art="50", ap=9999, target_ap=9999)
    assert "race is too large" in huge
    assert "Against 9999 AP" in await details(ana, huge)
    assert "repeating it gets a K.O." in await cleo("odds wota", art="12", ap=40, target_ap=40)


async def test_a_target_who_is_knocked_out_gets_no_figures_unless_given_ap(arena, no_charts):
    await arena.gm("ap damage", amount=17, character="Ogre")
    for options in ({}, {"rhythm": 3}, {"evade": 1}, {"target_ap": 0}, {"ko": "wounds"}):
        refusal = await arena.ana.refused("odds wota", art="8", target="Ogre", **options)
        assert "Ogre" in refusal and "K.O." in refusal
    assert "Ogre (K.O.)" in await arena.gm.refused("odds fight", foes="Ogre")
    assert "74.8%" in await arena.ana("odds wota", art="8", target="Ogre", target_ap=8, evade=0)
    await arena.ben("ap spend", amount=10)
    assert not (await arena.ana("odds wota", art="8", target="Sable")).private  # who is only spent


async def test_ap(server):
    card = await server.ana("odds ap", art="8")
    assert headline(card) == "With **15 AP** or more, no single hit of Art 8 can K.O. you."
    assert await has_chart(card)
    assert re.search(r"\n 8 2.14 28.9% 39.0% 2\n", await details(server.ben, card))
    tried = await server.ana("odds ap", art="8", ko="wounds", overspend="debt")
    assert "15 AP buys **3.16** actions" in tried
    assert "only damage does" in tried
    assert "0 to 8, not 9" in await server.ana.refused("odds ap", art="8", rhythm=9)


async def test_a_fight(arena):
    gm = arena.gm
    await gm("char create", name="Goblin", attributes="Stab 4, Run 5", ap=6, npc=True, count=2)
    await gm("char create", name="Ghost", attributes="Wail 9", npc=True)
    await gm("char hide", character="Ogre")
    await gm("wota", art="Stab", rhythm=0, character="Goblin 1", target="Kenji", evade=0)
    await gm("wota", art="Run", rhythm=0, character="Goblin 1", target="Kenji", effect="heal")
    await gm("ap refresh")
    card = await gm("odds fight")
    assert card.private
    assert re.fullmatch(r"The party wins \*\*[\d.]+%\*\* of the time.", headline(card))
    for words in ("Ogre · Smash 8", "Goblin 1 · Stab 4", "Goblin 2 · Run 5", "Left out: Ghost (no AP pool)"):
        assert words in card
    assert float(re.search(r"Simulated: [\d,]+ fights, ±([\d.]+)", card.text)[1]) <= 1.5 or "busy" in card
    assert await has_chart(card)
    assert "Over by then" in await details(gm, card)

    await gm("turn order", by="Sable, Kenji")
    some = await gm("odds fight", party="Kenji", foes="all goblins", ko="wounds")
    assert "ko:wounds · overspend:forgive · in the table's order" in some
    assert "Sable" not in some and "Ogre" not in some
    assert "Only a GM" in await arena.ana.refused("odds fight")
    assert "take Kenji out" in await gm.refused("odds fight", party="Kenji, Sable", foes="Kenji")
    assert "Ghost (no AP pool)" in await gm.refused("odds fight", foes="Ghost")
    await gm("ap damage", amount=9, character="Goblin 2")
    assert "dropped out" in await gm.turned_away(some, "Details")


async def test_a_fight_on_a_busy_host_owns_up_to_its_wider_margin(arena, no_charts, monkeypatch):
    async def here(job, *args):
        return job.load()(*args)

    monkeypatch.setattr(arena.bot.worker, "run", here)
    monkeypatch.setattr(odds_jobs, "_PATIENCE", -1)
    card = await arena.gm("odds fight")
    assert "±98.0" in card and "busy" in card


async def test_only_small_dice_take_the_quick_lane(server, no_charts):
    for dice, job in {"4d6kh3": odds_jobs.small_dice_odds, "3d6!": odds_jobs.dice_odds}.items():
        await server.ana("odds roll", dice=dice)
        assert server.bot.worker.known(job, dice, {}, None, STANDARD)


async def test_ordinary_dice(arena):
    ana = arena.ana
    assert "**23.1%** (25/108)" in headline(await ana("odds roll", dice="4d6kh3>=15"))
    contest = await ana("odds roll", dice="2d6", versus="1d12")
    assert "2d6 beats 1d12: **50.0%** (1/2)\nTie **8.3%** (1/12) · Loss **41.7%** (5/12)" in contest
    assert await has_chart(contest)
    await ana("saved add", name="Leap", roll="2d6/1+Daring # over: the wall")
    leap = await ana("odds roll", dice="leap")
    assert "averages **10.00** · range 5 to 15" in leap
    assert "wall" not in str(leap.sent.components)
    assert re.search(r"15 +2.8% +2.8%", await details(arena.ben, leap))
    too_long_for_a_button = await ana("odds roll", dice="1d4" + " + 1" * 30)
    assert (too_long_for_a_button.buttons, "At least" in too_long_for_a_button) == ([], True)
    assert "explosions are left out: about 1 in" in await ana("odds roll", dice="3d6!")
    assert "<0.1%" in await ana("odds roll", dice="1d6!>=500")
    assert "hits **57.8%**" in await ana("odds roll", dice="wota Fighting 3")
    assert "^" in await ana.refused("odds roll", dice="2d6+")
    assert (await ana("odds roll", dice="1000d10000kh500")).private


async def test_the_figures_arrive_whatever_becomes_of_the_chart(server, monkeypatch):
    async def rejected(*message, **parts):
        response = type("Response", (), {"status": 413, "reason": "Too large"})
        raise discord.HTTPException(response, "")

    async def broken(*job, **options):
        raise WorkerFailed("no worker")

    with monkeypatch.context() as patch:
        patch.setattr(discord.Webhook, "edit_message", rejected)
        await server.ana("odds hilo")
        figures, chart = server.ana.all
        assert "**60.8%**" in figures and not figures.sent.attachments
        assert chart.alt_text and not chart.private

    with monkeypatch.context() as patch:
        patch.setattr(base, "PER_MINUTE", 0)
        for command, options in {
            "odds wota": {"art": "8", "ap": 12, "target_ap": 8},
            "odds ap": {"art": "8"},
            "odds roll": {"dice": "4d6kh3"},
        }.items():
            card = await server.ana(command, **options)
            assert "No chart this time" in card and not card.private
        assert "slow down" in await server.ana.refused("odds roll", dice="60d20kh30")

    server.bot.worker.run = broken
    card = await server.ana("odds wota", art="8", rhythm=3)
    assert "hits **57.8%**" in card
    assert "chart could not be drawn" in card


async def test_a_private_chart_stays_off_a_public_placeholder(arena, monkeypatch):
    async def late(reply, *question):
        await reply._delivery.defer(private=False)  # as when the database is slow
        return await read(reply, *question)

    read = Responder.read
    monkeypatch.setattr(Responder, "read", late)
    card = await arena.gm("odds wota", art="Smash", character="Ogre")
    placeholder = arena.gm.all[0]
    assert (placeholder.text, placeholder.sent.attachments) == ("Answered in private.", [])
    assert card.private and await has_chart(card)


async def test_luck(arena):
    ana = arena.ana
    assert (await ana("luck")).buttons == []
    for rhythm in (1, 2):
        arena.dice.load(4)
        await ana("wota", art="2", rhythm=rhythm)
    arena.dice.load(3, 3)
    await ana("hilo", trait="3")
    few = await ana("luck")
    assert "Too few rolls to tell" in few
    assert re.search(r"With Cost +1 +0.6\n.*Hits +2 +0.7\n", await details(ana, few), re.S)

    await ana("roll", dice="600d6")
    arena.dice.load(*arena.dice.random.choices(range(1, 7), [1, 1, 1, 1, 1, 2], k=600))
    await arena.ben("roll", dice="600d6")
    assert "**Nothing unusual" in headline(await ana("luck", character="Kenji"))
    loaded = await ana("luck", character="Sable", session="crypt")
    assert "**Unusual:**" in headline(loaded)
    assert "d6 faces: **6** came" in loaded
    assert await has_chart(loaded)

    await arena.gm("hilo", trait="3", character="Ogre")
    ogres = await ana("luck", character="Ogre")
    await arena.gm("char hide", character="Ogre")
    assert "no longer at the table" in await ana.turned_away(ogres, "Details")
    assert (await arena.gm("luck", character="Ogre")).private
