"""Random people pressing, picking and filling in whatever is offered. No error may be logged."""

import random

import pytest

from tests.harness import Message

STEPS = 90
CAST = ["Kenji", "Sable", "Ogre", "Dragon"]
ANSWERS = ["3", "Od 2", "Pip", "12"]


def command(rng):
    who, target = rng.choice([{}, {}, {"character": rng.choice([*CAST, "all imps"])}]), rng.choice(CAST)
    attack = {"art": "6", "rhythm": rng.randint(1, 4), "target": target, **who}
    return rng.choice(
        [
            ("wota", attack),
            ("wota", attack | rng.choice([{"effect": "heal"}, {"effect": "none"}, {"secret": True}])),
            ("hilo", {"trait": "3", **who} | rng.choice([{}, {"against": target}, {"blind": True}])),
            ("call", {"trait": "Daring", "blind": rng.random() < 0.3}),
            ("act", who),
            ("wota", attack | {"character": "all imps", "target": "party"}),
            ("condition add", {"name": "Dazed", "modifier": -1, "turns": 1, **who}),
            ("ap board", {}),
            ("ap refresh", {}),
            ("undo", {}),
        ]
    )


async def use(seat, card, rng):
    offers = [(seat.press, label) for label in card.buttons]
    offers += [(seat.pick, rng.choice(labels), prompt) for prompt, labels in card.menus.items()]
    tap, *which = rng.choice(offers)
    answer = await tap(card, *which)
    if not isinstance(answer, Message):
        boxes = (row["component"] for row in answer.modal["components"])
        await seat.fill(answer, *(rng.choice(ANSWERS)[: box["max_length"]] for box in boxes))


@pytest.mark.parametrize("seed", range(2))
async def test_whatever_is_pressed_the_table_can_still_be_moved(arena, seed):
    rng, gm, cards = random.Random(seed), arena.gm, []
    arena.dice.random.seed(seed)
    await gm("char create", name="Dragon", ap=20, hidden=True)
    await gm("char create", name="Imp", attributes="Daring 2", ap=9, count=2)
    await gm("clock add", name="Danger", size=3, on_cost=True)
    await gm("turn order", by="d20")
    for _ in range(STEPS):
        seat = rng.choice([gm, gm, gm, arena.ana, arena.ben, arena.cleo])
        offered = [card for card, owner in cards if card.buttons and (owner is seat or not card.private)]
        if offered and rng.random() < 0.65:
            await use(seat, rng.choice(offered[-4:]), rng)
        else:
            name, options = command(rng)
            await seat(name, **options)
        cards += [(card, seat) for card in seat.all]
    elsewhere = gm.at(arena.guild.create_text_channel("elsewhere"))
    name, content = await (await gm("table export")).file()
    assert "Table imported" in await elsewhere("table import", file=(name, content))
