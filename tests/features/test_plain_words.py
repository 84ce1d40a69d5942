"""Lines that once stopped a first-time reader, and dice for a screen reader."""

import re

import pytest

from bot import text
from bot.features.dice.cards import FACE_KEYS
from tests.harness import DESIGNERS_DICE


@pytest.mark.parametrize(
    ("numbers", "written", "briefly"),
    [([5, 1, 2], "1, 2 & 5", "×3"), ([3, 1, 2], "1–3", "1–3"), ([10, 9, 1, 2, 3], "1–3, 9 & 10", "×5")],
)
def test_a_groups_numbers_are_in_order(numbers, written, briefly):
    names = [f"Goblin {number}" for number in numbers]
    assert str(text.several(["Kenji", *names])) == f"Kenji, Goblin {written}"
    assert text.several(names, briefly=True) == f"Goblin {briefly}"


async def test_a_groups_results_and_a_failed_heal(arena):
    await arena.gm("char create", name="Rat", ap=9, count=3)
    arena.dice.load(4, 1, 1, 1, 1, 1, 1, 1)
    card = await arena.gm("wota", art="2", rhythm=1, character="all rats")
    assert card.text.startswith("**3 rolls: Failure ×2, Success ×1**")
    card = await arena.ana("wota", art="2", rhythm=1, effect="heal", target="Sable")
    assert card.text.startswith("**Failure**\nKenji tries to heal Sable")


@pytest.mark.parametrize(("pool", "explained"), [(8, True), (30, False)])
async def test_a_safest_evade_with_the_likelier_ko_says_why(arena, pool, explained):
    await arena.gm("table rules", evade_cost=1)
    await arena.gm("ap set", amount=pool, max=pool, character="Sable")
    card = await arena.ana("wota", art="8", rhythm=3, target="Sable")
    assert ("least harm on average" in card) == explained


async def test_odds_name_the_safest_evade_where_they_assume_another(arena, no_charts):
    await arena.gm("ap set", amount=8, max=8, character="Sable")
    seen = set()
    for rhythm in range(1, 8):
        odds = await arena.ana("odds wota", art="8", rhythm=rhythm, target="Sable")
        attack = await arena.ana("wota", art="8", rhythm=rhythm, target="Sable")
        starred = re.search(r"\*\*(.+)\*\*.*★ safest", attack.text)[1]
        assert re.search(r"safest[^“]*“(.+?)”", odds.text)[1] == starred
        seen.add("worst for you" in odds)
    assert seen == {True, False}


async def test_the_foot_of_an_odds_card_is_a_sentence_and_names_only_whom_it_uses(arena, no_charts):
    ana = arena.ana
    assert "Kenji" not in await ana("odds wota", art="8")
    foot = (await ana("odds wota", art="Fighting", target="Sable")).text.splitlines()[-1]
    assert foot == "-# These odds are for Kenji, Fighting 8. The target is Sable."


async def test_a_recap_tells_blind_from_secret(arena, no_charts):
    for hiding in ("blind", "blind", "secret"):
        await arena.ana("hilo", trait="3", **{hiding: True})
    assert "3 rolls: blind ×2, secret ×1" in await arena.ana("session recap")


async def test_a_challenge_names_its_trait_but_not_an_npcs_attribute(arena):
    await arena.gm("condition add", name="Cursed", character="Kenji", modifier=-2, hidden=True)
    challenge = await arena.ana("hilo", trait="dar+1", against="Ogre")
    assert challenge.text.startswith("**Kenji** rolls Daring 3 + 1 − 2 against Ogre")
    challenge = await arena.gm("hilo", trait="Smash", character="Ogre", against="Kenji")
    assert challenge.text.startswith("**Ogre** rolls trait 8 against Kenji")
    assert "Smash" not in await arena.ana("act")


async def test_a_clock_has_one_line_however_many_costs_tick_it(arena):
    await arena.gm("clock add", name="Danger", size=6, on_cost=True)
    call = await arena.gm("call", trait="3")
    arena.dice.load(3, 3, 3, 3)
    for seat in (arena.ana, arena.ben):
        await seat.press(call, "Roll")
        await seat.press(call, "Pay the cost")
    assert re.findall(r"Danger \d/6", call.text) == ["Danger 2/6"]


async def test_every_description_in_the_picker_has_words(server):
    found = list(server.bot.tree.walk_commands())
    found += [option for command in found for option in getattr(command, "parameters", ())]
    assert [each.name for each in found if not re.search(r"\w\w", each.description)] == []


async def test_dice_text_writes_the_faces_on_new_cards_and_on_those_drawn_again(arena):
    arena.bot.faces = {key: f"<:die1_{key}:{place}>" for place, key in enumerate(FACE_KEYS, 1)}
    arena.dice.load(6, 4, 1, 5, *DESIGNERS_DICE)
    hilo = await arena.ana("hilo", trait="3")
    assert "die1_h6" in hilo
    await arena.gm("table rules", dice="text")
    await arena.ana.press(hilo, "Pay the cost")
    wota = await arena.ana("wota", art="8", rhythm=2)
    assert "First die: 6 + 4 = 10" in hilo and "Intensity dice: 2 3 3 5 5 6" in wota
    assert "die1_" not in hilo.text + wota.text
