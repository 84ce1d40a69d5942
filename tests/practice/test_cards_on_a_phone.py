"""The sizes of the panel and the board, and a fight without scrolling, in Chromium at 390 px."""

from playwright.async_api import expect

from bot.practice.table import open_table
from tests.practice.phone import PATIENCE, open_phone

expect.set_options(timeout=PATIENCE)

# This counts the lines that a card's words take on the screen, and the lines that they were written as.
LINES = """card => {
    const texts = [...card.querySelectorAll('.text-display')], tops = [], range = document.createRange();
    for (const text of texts) {
        const walk = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
        while (walk.nextNode()) {
            range.selectNodeContents(walk.currentNode);
            tops.push(...[...range.getClientRects()].filter(box => box.width).map(box => box.bottom));
        }
    }
    const drawn = tops.sort((a, b) => a - b).filter((top, i) => !i || top - tops[i - 1] > 8).length;
    return [drawn, texts.flatMap(text => text.innerText.split('\\n')).filter(line => line.trim()).length];
}"""


async def height(element):
    return (await element.bounding_box())["height"]


async def test_the_panel_at_art_10_and_the_board_of_a_large_fight_fit_a_phone(tmp_path):
    async with open_table(tmp_path / "practice.db") as table, open_phone(table) as phone:
        await phone.send("/char set attributes:Fighting 10, AP 4/12\n/saved add name:Zap roll:d6\n/act")
        await phone.pick("Pick a target", "Goblin 1")
        await phone.sees("★ best")
        await expect(phone.cards.last).to_contain_text("spent")
        assert await height(phone.cards.last) <= 600

        await phone.become("Mara")
        fallen = ", ".join(f"Goblin {number}" for number in (1, 3, 4, 6, 7, 8, 9, 11))
        lines = [
            "/char create name:Iris ap:14 player:@Ben",
            "/char create name:Tam ap:14 player:@Ben",
            "/char delete character:Ogre",
            "/char create name:Goblin like:Goblin 1 count:9",
            f"/ap damage amount:6 character:{fallen}",
            "/ap damage amount:2 character:Goblin 10, Goblin 12, Sable, Iris",
            "/turn order by:d20",
            "/turn done character:Tam",
            "/ap spend amount:8 character:Sable",
            "/ap board",
        ]
        await phone.send("\n".join(lines))
        await expect(board := phone.cards.last).to_contain_text("Goblin ×8")
        assert await height(board) <= await height(phone.page.locator(".channel-timeline"))
        drawn, written = await board.evaluate(LINES)
        assert drawn == written >= 12


async def test_nobody_scrolls_back_for_a_button_in_a_whole_fight(tmp_path):
    async with open_table(tmp_path / "practice.db") as table, open_phone(table) as phone:

        async def press(*labels):
            for label in labels:
                button = phone.cards.last.get_by_role("button", name=label).first
                await expect(button).to_be_in_viewport(ratio=1)
                await phone.press(label, phone.cards.last)

        async def strike(who, target, faces):
            await phone.become(who)
            await press("Act")
            await phone.pick("Pick a target", target, phone.cards.last)
            await phone.sees("★ best")
            table.dice.load(faces)
            await press("Rhythm")

        await strike("Ana", "Goblin 1", "4 4 4 4 4 4 4 4")
        await press("Act", "Done")
        await strike("Ben", "Goblin 2", "4 4 4 4 4 4")
        await press("Act", "Done")
        await strike("Mara", "Sable", "4 4 4 4 4 4 4 4")
        await phone.become("Ben")
        await press("No evade", "Apply")
        await phone.become("Mara")
        await press("Act", "Done", "Done", "Next turn")
        await phone.sees("Turn 2")
        await press("Act", "End fight", "Set them aside")
        await phone.sees("Fell:")
