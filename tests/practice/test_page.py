"""The page in Chromium at phone width. Each test is a long walk, since a browser is slow to start."""

from playwright.async_api import expect

from bot.practice.table import open_table
from tests.practice.phone import PATIENCE, open_phone
from tests.practice.shop import open_shop

expect.set_options(timeout=PATIENCE)


async def test_a_newcomers_first_minute(tmp_path):
    async with open_table(tmp_path / "practice.db", dice_faces=True) as table, open_phone(table) as phone:
        page, keys = phone.page, phone.page.keyboard
        await expect(phone.cards.last).to_contain_text("Goblin 1–3")
        await phone.sees("Goblin 1–3")
        await expect(page.locator("#toolbar > :visible")).to_have_count(1)

        table.dice.load("3 4")
        await phone.touch(phone.box)
        await keys.type("/")
        await phone.touch(page.get_by_role("option", name="/hilo"))
        await expect(phone.suggestions).to_contain_text(["Fighting", "Daring"])
        await keys.type("3")
        await expect(phone.suggestions).to_have_text(["3"])
        assert await page.locator(":focus").evaluate("field => field.scrollWidth <= field.clientWidth")
        await expect(page.locator("#send-message")).to_be_in_viewport(ratio=1)
        await keys.press("Enter")
        await phone.sees("Total 10")
        faces = phone.cards.last.locator("img.custom-emoji")
        assert await faces.evaluate_all("all => all.map(image => image.naturalWidth > 0)") == [True, True]
        await phone.press("Take the failure")
        await phone.sees("Failure")

        await phone.send("dice 3 4")
        await keys.type("/hilo\n")
        await phone.touch(phone.suggestions.filter(has_text="Fighting"))
        await keys.press("Enter")
        await phone.sees("Total 15")

        table.dice.load("2 2")
        await expect(phone.box).to_be_focused()
        await keys.type("/hilo\n5\n\n")  # too quick for the suggestions, and Enter twice
        await phone.sees("Total 9")
        await expect(phone.cards.filter(has_text="Total")).to_have_count(3)

        await expect(phone.box).to_be_focused()
        await keys.type("/char show\n")
        await expect(phone.cards.last).to_contain_text("Daring")

        await phone.settle()
        await keys.type("/wota\nfi")
        await expect(phone.suggestions).to_contain_text(["Fighting"])
        await keys.type("\n3")
        await phone.touch(page.locator(".command-ghost"))
        await expect(page.locator('[data-value="target"]')).to_contain_text("Whom it is aimed at")
        await phone.touch(phone.suggestions.filter(has_text="target"))
        await phone.touch(phone.suggestions.filter(has_text="Goblin 2"))
        await phone.touch(page.locator("#send-message"))
        await expect(phone.card("Kenji attacks Goblin 2")).to_be_in_viewport(ratio=0.95)

        await phone.send("/hilo 3 lable:Poison secret:true")
        await phone.sees("no option lable")
        await phone.send("Hello")
        await phone.become("Ben")
        await phone.sees("Hello")
        await expect(phone.card("Poison")).to_have_count(0)


async def test_menus_forms_links_and_a_busy_bot(table):
    go_on = await open_shop(table)
    async with open_phone(table) as phone:
        page, keys = phone.page, phone.page.keyboard
        await phone.send("/shop")
        await phone.pick("Sell", "Old boots")
        await phone.sees("Sell is Old boots.")
        await expect(page.get_by_role("link", name="Prices")).to_be_in_viewport(ratio=1)
        await phone.pick("Sell", "Rope")
        await phone.sees("Sell is Rope.")
        await phone.press("Pay")
        await expect(page.get_by_role("combobox", name="Sell")).not_to_contain_text("Rope")

        await phone.press("Order")
        await phone.touch(phone.form.get_by_role("button", name="Cancel"))
        await phone.press("Order")
        await phone.fill({"Name": "Ana"})
        await phone.sees("Ordered Ana//1.")

        await phone.touch(phone.card("Counter").get_by_text("/order"))
        await expect(phone.box).to_have_value("/order")
        await phone.touch(page.locator("#send-message"))
        await phone.fill({"Name": "Ben", "Count": "2"})
        await phone.sees("Ordered Ben//2.")

        await phone.box.fill("/slow\n")
        await keys.press("Enter")
        await page.wait_for_function(
            "() => getComputedStyle(document.forms['channel-composer'], '::after').visibility === 'visible'"
        )
        await keys.type("/roll d6 label:First\n/roll d6 label:Second\nhalf a thou")
        go_on.set()
        await phone.sees("Second")
        await expect(phone.cards).to_contain_text(["At last.", "First", "Second"])
        await expect(phone.box).to_have_value("half a thou")

        await phone.touch(page.get_by_role("link", name="the shop"))
        await phone.sees("The shop is open.")
        assert page.context.pages == [page]
        await phone.press("Leave")
        await expect(phone.card("Counter")).to_have_count(0)
        await phone.send("/roll d6 label:Third")
        await phone.sees("Third")
