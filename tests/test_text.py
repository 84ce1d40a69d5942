import re
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot import text
from bot.chat import card
from mechanics import names
from mechanics.messages import percent
from tests.discord_limits import message_faults

MARKUP = [
    "*",
    "_",
    "~~",
    "||",
    "`",
    "\\",
    "[a](b)",
    "# ",
    "- ",
    "-# ",
    "> ",
    "1. ",
    "<@1>",
    "<t:1:R>",
    "x",
    " ",
]


@example("1.")
@given(st.lists(st.sampled_from(MARKUP), min_size=1).map("".join).map(names.tidy).filter(bool))
def test_typed_text_renders_as_itself(typed):
    paragraph, inline, _ = MarkdownIt().enable("strikethrough").parse(text.safe(typed))
    assert paragraph.type == "paragraph_open"
    assert [(part.type, part.content.replace("\u200b", "")) for part in inline.children] == [("text", typed)]
    assert text.unmarked(text.safe(typed)) == typed


@pytest.mark.parametrize(
    "typed",
    ["@everyone", "@here", "<@&1>", "<#1>", "</a:1>", "https://a.example", "discord.gg/a", "||a||", ":x:"],
)
def test_nothing_stays_live(typed):
    assert not re.search(r"@(everyone|here)|(?<!\\)[<|]|://|discord\.gg|(?<!\\):x:", text.safe(typed))


@pytest.mark.parametrize(
    ("chance", "written"),
    [
        (Fraction(0), "0.0%"),
        (Fraction(1, 10**9), "<0.1%"),
        (Fraction(1, 16), "6.3%"),
        (Fraction(7, 16), "43.8%"),
        (1 - Fraction(1, 10**9), ">99.9%"),
        (Fraction(1), "100.0%"),
    ],
)
def test_percentages(chance, written):
    assert str(percent(chance)) == written


@pytest.mark.parametrize("line", ["🎲" * 60, "```\nrow", "x" * 5000])
def test_a_long_card_fits_and_loses_nothing(line):
    long = card.Card("Heading\n" + "\n".join([line] * 900))
    rendered = card.render(long)
    (file,) = rendered["files"]
    components = rendered["view"].to_components()
    assert message_faults({"flags": 1 << 15, "components": components}, [(file.filename, 1)]) == []
    assert components[0]["components"][0]["content"].count("```") % 2 == 0
    assert file.fp.read().decode("utf-8-sig") == text.unmarked(long.text)
