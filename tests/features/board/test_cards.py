"""How the board lists a cast."""

import pytest


def cast_on(board):
    return board.text.splitlines()[1:-1]


@pytest.fixture
async def board(arena):
    await arena.gm("char create", name="Goblin", ap=6, count=12)
    return await arena.gm("ap board")


def goblins(*numbers):
    return ", ".join(f"Goblin {number}" for number in numbers)


async def test_names_lead_and_the_fallen_and_the_alike_are_folded(arena, board):
    await arena.gm("ap damage", amount=6, character=goblins(1, 3, 4, 6, 7, 8, 10, 12))
    await arena.gm("ap damage", amount=3, character="Kenji")
    await arena.ben("turn done")
    await arena.gm("ap spend", amount=17, character="Ogre")
    assert cast_on(board) == [
        "-# Still to act",
        "**Kenji** · 9/12 AP · 3 wounds",
        "**Goblin ×4** · 6/6 AP",
        "-# Done",
        "**Sable** · 10/10 AP",
        "-# Spent",
        "**Ogre** · 0/17 AP",
        "**K.O.:** Goblin ×8",
    ]


async def test_those_who_differ_are_told_apart(arena, board):
    await arena.gm("ap damage", amount=6, character=goblins(2, 4))
    await arena.gm("ap spend", amount=1, character="Goblin 6")
    names = [line.split("**")[1] for line in cast_on(board) if "Goblin" in line and "AP" in line]
    assert names == ["Goblin 1", "Goblin 3", "Goblin 5", "Goblin 6", "Goblin 7–12"]
