"""What a turn asks of the GM. The same script, run at 0605377, gave the figures below."""

import pytest

from tests.harness import Message

PARTY = ("Kenji", "Sable", "Iris", "Tam")
# These are the GM's taps at 0605377, by whether they scroll back to their panel.
RELEASED = {True: 22, False: 27}


class Gm:
    """A GM who takes the shortest way that the cards offer. A button is one tap, and a menu two."""

    def __init__(self, seat, board, scrolls_back):
        self.seat, self.board, self.scrolls_back = seat, board, scrolls_back
        self.taps, self.panel = 0, None

    async def press(self, label):
        panel = await self.open_panel()
        self.taps += 1
        await self.seat.press(panel, label)
        if any(not card.private for card in self.seat.all) and not self.scrolls_back:
            self.panel = None  # A new card has pushed the panel up.

    async def open_panel(self):
        if not self.panel:
            self.taps += 1
            self.panel = await self.seat.press(self.board, "Act")
        return self.panel

    def chosen(self):
        return [o["label"] for menu in self.panel._components(3) for o in menu["options"] if o["default"]]

    async def attack(self, target):
        """Attack that target, or everyone if the panel has a group ready to."""
        panel = await self.open_panel()
        if not any(label.startswith((target, "The whole party")) for label in self.chosen()):
            self.taps += 2
            await self.seat.pick(panel, target, "Pick a target")
        await self.press(next(label for label in panel.buttons if label.startswith("Rhythm")))

    async def next_turn(self):
        on_panel = self.panel and "Next turn" in self.panel.buttons
        if on_panel or (not self.scrolls_back and "Next turn" in (await self.seat("act")).buttons):
            return await self.press("Next turn")
        self.taps += 1
        await self.seat.press(self.board, "Next turn")


@pytest.mark.parametrize("scrolls_back", [True, False])
async def test_a_turn_of_four_players_against_four_goblins_and_a_boss(server, scrolls_back):
    """Each player attacks once, each goblin attacks another player, and the boss attacks Kenji twice."""
    players = dict(zip(PARTY, (server.ana, server.ben, server.cleo, server.seat("Dev")), strict=True))
    await server.gm("session start")
    await server.gm("table rules", damage="npcs")
    for name, seat in players.items():
        await seat("char create", name=name, attributes="Fighting 8", ap=14)
    await server.gm("char create", name="Goblin", attributes="Stab 4", ap=6, count=4)
    await server.gm("char create", name="Boss", attributes="Smash 8", ap=30, npc=True)
    await server.gm("char stance", evade="safest", character="all goblins, Boss")
    await server.gm("turn order", by=f"{', '.join(PARTY)}, all goblins, Boss")
    gm = Gm(server.gm, await server.gm("ap board"), scrolls_back)
    server.dice.load(*[3] * 64)  # Every attack misses, so that nobody falls.

    async def players_answer():
        for seat in players.values():
            panel = await seat("act")
            if "No evade" in panel.buttons:
                await seat.press(panel, "No evade")

    for seat in players.values():
        assert isinstance(await seat("wota", art="Fighting", rhythm=3, target="Boss"), Message)
        await seat("turn done")
    for number, target in enumerate(PARTY, 1):
        if server.pool(f"Goblin {number}") == (6, 6):
            await gm.attack(target)
            await players_answer()
            await gm.press("Done")
    for _ in range(2):
        await gm.attack("Kenji")
        await players_answer()
    assert [server.pool(f"Goblin {number}")[0] for number in range(1, 5)] == [2] * 4
    assert server.pool("Boss") == (14, 30)
    await gm.next_turn()
    assert "Turn 2" in gm.board
    assert gm.taps <= RELEASED[scrolls_back] / 2
