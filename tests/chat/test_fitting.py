"""Any card fits Discord's limits, however much is put on it."""

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.card import Attachment, Button, Card, Listing, Menu, render
from tests.discord_limits import TEXT, walk_components
from tests.playing import faults

texts = st.builds(
    lambda line, width, count: "\n".join([line * width] * count),
    st.sampled_from(["x", "🎲", "**é** ", "```\nrow"]),
    st.sampled_from([1, 30, 2000]),
    st.sampled_from([1, 3, 200]),
)
button_rows = st.lists(st.builds(Button, st.just("Press"), st.just("")), max_size=30)
rows = st.one_of(texts, button_rows, st.just(Menu("Pick", "", {"1": "One"})))
listings = st.builds(Listing, st.lists(st.lists(rows, max_size=2), max_size=15), st.just("And more."))
files = st.sampled_from([[], [Attachment("a.txt", b"a")], [Attachment("a.png", b"a", "A chart")]])


def words_on(card):
    parts = walk_components(render(card)["view"].to_components())
    return "\n".join(part["content"] for part in parts if part["type"] == TEXT)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(texts, st.lists(st.one_of(rows, listings), max_size=25), button_rows, files)
def test_any_card_fits(text, rows, buttons, attachments):
    card = Card(text, buttons=buttons, attachments=attachments, rows=rows)
    assert [fault for fault in faults(card) if "custom_id" not in fault] == []


def test_listings_give_way_before_anything_else_and_the_first_has_the_first_claim():
    questions = Listing([[f"Question {n}", [Button("Yes", str(n))]] for n in range(20)], "More questions.")
    clocks = Listing([[f"Clock {n} " + "x" * 400] for n in range(20)], "More clocks.")
    card = Card("", rows=[questions, "Heading", clocks], buttons=[Button("Done", "done")])
    lines, view = words_on(card).splitlines(), render(card)["view"]
    assert (faults(card), "files" in render(card)) == ([], False)
    assert lines[11:14] == ["Question 11", "More questions.", "Heading"]
    assert (sum(line.startswith("Clock") for line in lines), lines[-1]) == (9, "More clocks.")
    assert list(view.walk_children())[-1].label == "Done"


def test_a_listing_that_fits_says_nothing_of_more():
    assert words_on(Card("Top", rows=[Listing([["One"], ["Two"]], "More.")])) == "Top\nOne\nTwo"


def test_text_that_is_cut_is_whole_in_a_file_which_has_names_for_mentions():
    long = "\n".join(["A line"] * 1000)
    card = Card("Your move, <@7>", rows=[[Button("Go", "go")], long], pings={"<@7>": "Ben"})
    (file,) = render(card)["files"]
    assert file.fp.read().decode("utf-8-sig") == f"Your move, Ben\n{long}"
    assert words_on(card).startswith("Your move, <@7>\nA line\n")


def test_a_card_says_when_controls_are_left_off():
    card = Card("Top", buttons=[Button("Press", str(n)) for n in range(50)])
    assert words_on(card) == "Top\n-# Some buttons or menus did not fit."
