"""Playing under a variant, and typing one."""

import re

import pytest

from bot.charts import faces
from bot.features.odds import luck
from bot.features.odds import rules as odds
from bot.features.tables import variants as typed_variants
from mechanics import variants
from mechanics.variants import Variant

THREES = (3, 3, 3, 3)  # 2d4 + 2d6: a miss with Duration 4, or under "hit 3, slow 2" Intensity 2 for nothing


async def test_an_old_card_its_undo_and_its_redo_keep_their_rules_and_roll_again_takes_todays(arena):
    gm, ana = arena.gm, arena.ana
    await gm("table rules", damage="auto", variant="hit 3, slow 2, up 5")
    arena.dice.load(*THREES, *THREES)
    card = await ana("wota", art="4", rhythm=2, target="Kenji", character="Kenji", effect="heal")
    blow = await gm("wota", art="4", rhythm=2, target="Ogre", character="Kenji", evade=0)
    assert (arena.pool("Kenji"), arena.pool("Ogre")) == ((12, 12), (15, 17))
    assert "variant: hit 3, slow 2" in blow and "up 5" not in blow
    drawn = blow.text

    await gm("table rules", variant="standard")
    await arena.restart()
    undone = await gm("undo", entry=str(blow.number))
    assert arena.pool("Ogre") == (17, 17)
    await gm.press(undone, "Redo")
    assert (blow.text, arena.pool("Kenji"), arena.pool("Ogre")) == (drawn, (12, 12), (15, 17))
    arena.dice.load(*THREES)
    again = await ana.press(card, "Roll again")
    assert (again.text.startswith("**Failure**"), "variant" in again, arena.pool("Kenji")) == (
        True,
        False,
        (8, 12),
    )
    assert card.text.startswith("**Success") and "variant: hit 3" in await ana("log")


async def test_whatever_waits_keeps_the_rules_that_it_was_declared_under(arena):
    gm, ana, ben = arena.gm, arena.ana, arena.ben
    await gm("table rules", variant="hit 3, up 5")
    attack = await ana("wota", art="4", rhythm=2, target="Sable")
    contest, call = await ana("hilo", trait="0", against="Sable"), await gm("call", trait="0")
    await gm("table rules", variant="strong 2")
    assert all("variant: " in card for card in (attack, contest, call))
    assert "Hit 75.0% · damage 2–4" in attack and "Hit 75.0% · damage 2–4" in await ben("act")
    arena.dice.load(*THREES, 2, 2, 5, 1, 2, 5, 1, 2)
    await ben.press(attack, "No evade")
    await ben.pick(await ben.press(contest, "Oppose"), "Fighting")
    await ben.press(call, "Roll")
    assert "Intensity 2" in attack and "Sable wins by 10" in contest and "**Sable** · 8" in call


async def test_the_panel_the_safest_evade_and_the_help_follow_the_table(arena, no_charts):
    gm, ana = arena.gm, arena.ana

    async def seen():
        await ana.pick(panel := await ana("act"), "Ogre")
        attack = await ana("wota", art="8", rhythm=2, target="Sable")
        asked = await ana("odds wota", art="Fighting", target="Ogre")
        await ana.press(attack, "Cancel")
        best = re.search(r"\*\*Rhythm \d\*\*(?=.*★)", panel.text)[0]
        assert asked.text.startswith(best)
        return best

    await gm("char stance", evade="never", character="Ogre")
    standard = await seen()
    await gm("table rules", variant="hit 2, slow 1, down off, bands 0 7 14 21")
    assert await seen() != standard
    attack = await ana("wota", art="4", rhythm=2, target="Sable")
    assert "**No evade** (2d4 + 2d6) · ★ safest\n-# Hit 93.8%" in attack
    manual = "".join(
        [(await ana("help", **topic)).text for topic in ({}, {"topic": "hilo"}, {"topic": "wota"})]
    )
    assert all(words in manual for words in ("any d4 shows 2–4", "each die of 1 or less", "7 to 13"))
    assert "Example" not in manual and "A 1 takes" not in manual


def test_the_simulation_is_handed_the_variant(fight):
    variant = Variant(hit=2)
    assert fight.gm(odds.line_up, [1], [3], odds.Tried(), variant).battle.variant == variant


async def test_the_faces_show_what_they_do_under_the_variant(arena):
    arena.bot.faces = {key: f"<:{key}:1>" for key in faces.EVERY}
    await arena.gm("table rules", variant="hit 3, strong 5, up 5, down off")
    arena.dice.load(3, 4, 4, 5, 5, 2, 1)
    cards = await arena.ana("wota", art="4", rhythm=2), await arena.ana("hilo", trait="3")
    assert re.findall(r"<:(\w+):", cards[0].text + cards[1].text) == [
        "r3v",
        "r4",
        "i4v",
        "i5",
        "h5v",
        "d2",
        "h1v",
    ]
    assert [faces.EVERY[key][2] for key in ("r3v", "i4v", "h5v", "h1v", "h2v")] == [1, 0, 1, 0, -1]


def test_luck_holds_each_roll_to_its_own_expectation(fight):
    fight.ana.roll("wota 2 1", 3, 6)
    fight.rules(variant="hit 3")
    fight.ana.roll("wota 2 1", 3, 6)
    fight.rules(variant="hit 2")
    hits = fight.ana(luck.luck_of, None, None).tallies[0]
    assert (hits.seen, hits.expected) == ([1, 1], [1 / 4 + 2 / 4, 3 / 4 + 2 / 4])


async def test_the_variant_of_the_table_and_of_each_roll_move_with_an_export_and_a_change_is_undone(arena):
    gm = arena.gm
    await gm("table rules", variant="up off")
    arena.dice.load(6, 6)
    await arena.ana("hilo", trait="0")
    assert "replaces the whole of `up off`" in await gm("table rules", variant="hit 3")
    elsewhere = gm.at(arena.guild.create_text_channel("elsewhere"))
    await elsewhere("table import", file=await (await gm("table export")).file())
    assert "`variant` **hit 3**" in await elsewhere("table show")
    assert "dice 6 6 · variant: up off" in await elsewhere("log")
    assert "`variant` is **up off** again" in await elsewhere("undo")
    assert "Only a GM" in await arena.ana.refused("table rules", variant="hit 2")


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("", "hit 2"),
        ("sl", "slow 1"),
        ("sta", "standard"),
        ("HIT 3", "hit 3"),
        ("hit 3, s", "hit 3, strong 2"),
        ("hit 3 up o", "hit 3, up off"),
        ("up off, d", "up off, down 2"),
        ("slow 2, up ", "slow 2, up 4"),
        ("bands -2 5", "bands -2 5 14 21"),
        ("hit 3, h", None),
        ("hit 9", None),
    ],
)
def test_suggestions_complete_the_words_and_say_what_they_mean(table, typed, first):
    offers = table.gm(typed_variants.suggest, typed)
    assert next(iter(offers), None) == first
    for value, label in offers.items():
        assert len(str(label).partition(" · ")[2]) > 10
        assert table.gm(typed_variants.read, str(label)) == variants.read(value)


def test_a_dot_between_words_is_only_a_separator(table):
    assert table.gm(typed_variants.read, "hit 3 · slow 2") == Variant(hit=3, slow=2)
