"""A fight by the panel, in Chromium at phone width."""

from playwright.async_api import expect

from bot.practice.table import open_table
from tests.practice.phone import PATIENCE, open_phone

expect.set_options(timeout=PATIENCE)


async def test_a_fight_by_the_panel_with_its_menus_and_forms(tmp_path):
    async with open_table(tmp_path / "practice.db") as table, open_phone(table) as phone:
        await phone.press("Act")
        await phone.pick("Pick a target", "Goblin 1")
        table.dice.load("4 1 6 6 6 1 1 1")
        await phone.press("Rhythm 3")
        await phone.sees("Goblin 1 takes 9 damage")

        table.dice.load("3 3")
        await phone.press("Hilo")
        await phone.become("Mara")
        await phone.press("Name the cost")
        await phone.fill({"What does success cost?": "The torch goes out"})
        await phone.sees("Cost: The torch goes out")

        await phone.press("Act")
        await phone.pick("Who acts?", "All Goblin")
        await phone.pick("Pick a target", "Sable")
        await phone.press("Rhythm 2")
        await phone.become("Ben")
        table.dice.load("4 1 6 6 1 1 1 1")
        await phone.press("No evade")
        await phone.press("Apply 4 damage")
        await phone.sees("Sable takes 4 damage")

        await phone.press("Act")
        await phone.press("Condition")
        await phone.press("New")
        await phone.fill({"Name": "Dazed", "Modifier": "-2"})
        await phone.sees("Sable: Dazed −2")
