"""Stat tables as they are published: other headings, separators, remarks, counts and nesting."""

import json

import pytest

from bot.features.rosters.cells import Roster, Row
from tests.features.rosters.saving import fields, left_out, refusal, roster, workbook

PAIR = (Row("Wren", None, None, {"Nerve": 2}), Row("Pike", None, None, {"Nerve": -1}))


def noted(text):
    return list(map(fields, roster(text).notes))


@pytest.mark.parametrize(
    "heading", ["Crew Member Name", "Name of the beast", "displayName", "Title", "Titre"]
)
def test_a_likely_heading_gives_the_names_and_the_reply_says_which(heading):
    for text in (
        f"Nerve;{heading}\n2;Wren\n-1;Pike",
        json.dumps([{heading: row.name, **row.attributes} for row in PAIR]),
    ):
        assert roster(text).rows == PAIR
        assert noted(text) == [{"column": f"“{heading}”"}]


def test_two_likely_headings_are_a_question():
    asked = refusal("Given Name,Title,Nerve\nWren,Captain,2")
    assert fields(asked) == {"columns": "“Given Name” or “Title”"}


@pytest.mark.parametrize(
    "text",
    [
        "Player Name,Monster,Nerve\nAna,Wren,2\nBo,Pike,-1",
        "Title,Our foes\nMonster,Nerve\nWren,2\nPike,-1",
        '{"title": "Foes", "list": [{"name": "Wren", "Nerve": 2}, {"name": "Pike", "Nerve": -1}]}',
    ],
)
def test_a_known_heading_beats_a_likely_one(text):
    assert roster(text).rows == PAIR


@pytest.mark.parametrize("title", ["", "# our crew\n"])
def test_missing_headings_are_not_blamed_on_a_row_of_data(title):
    why = str(refusal(f"{title}Wren,2\nPike,-1"))
    assert "headings is missing" in why and "Wren" not in why


@pytest.mark.parametrize(
    "text",
    [
        "name|Nerve|notes\nWren|2|sings, flies\nPike|-1|",
        "| name | Nerve |\n|---|---|\n| Wren | 2 |\n| Pike | -1 |\n",
        "name | Nerve\r\n:-- | --:\r\nWren | 2\r\nPike | -1\r\n\r\nThat is all, for now.",
        "# Crew\n\nA, B | C\n\n| **Monster** | Nerve |\n|:-:|-|\n| [Wren](wren.md) | `2` |\n| *Pike* | −1 |",
        '|name|Nerve|notes|\n|-|-|-|\n|Wren|2|"Ha" \\| ho|\n\n|name|Nerve|notes|\n|-|-|-|\n|Pike|-1||',
        'name,Nerve,notes\nWren,2,"d6|loot\n-|-\n1|rope"\nPike,-1,',
    ],
)
def test_bars_and_markdown(text):
    assert roster(text).rows == PAIR


def test_markdown_faults():
    found = fields(refusal("Crew\n\n|name|ap|\n|-|-|\n|Wren|lots|"))
    assert (found["row"], found["column"]) == (5, "B (“ap”)")
    assert "several tables" in str(refusal("|name|Nerve|\n|-|-|\n|Wren|2|\n\n|name|Luck|\n|-|-|\n|Pike|1|"))


def test_the_number_before_a_bracket_is_taken_and_the_reply_says_so():
    text = "name,ap,Str,Armour,Nerve\nWren,7 (2d6),16 (+3),12,1\nPike,8/30 (4d10+8),8(−1),15 (scales),2"
    assert roster(text).rows == (
        Row("Wren", 7, 7, {"Str": 16, "Armour": 12, "Nerve": 1}),
        Row("Pike", 8, 30, {"Str": 8, "Armour": 15, "Nerve": 2}),
    )
    assert noted(text) == [{"columns": "“ap”, “Str” and “Armour”"}]


def test_large_attributes_are_read():
    found = roster("name,XP\nWren,3\nPike,9999\nEel,-120")
    assert ([row.attributes["XP"] for row in found.rows], found.notes) == ([3, 9999, -120], ())


def test_a_virtual_tabletops_nested_sheet():
    system = {
        "abilities": {"nerve": {"value": 14, "max": 20}, "luck": 3},
        "ap": {"value": 4, "max": 6},
        "health": {"value": 5, "max": 9},
        "purse": {"coins": {"gold": 3}},
    }
    found = roster(json.dumps({"name": "Wren", "sort": 0, "system": system}))
    assert found.rows == (Row("Wren", 4, 6, {"nerve": 14, "luck": 3}),)
    assert found.notes[:3] == (
        left_out("ids", "sort"),
        left_out("fractions", "health"),
        left_out("nested", "purse"),
    )


def test_a_rating_is_left_out_and_not_offered_as_the_pool():
    text = "name,Rang,Nerve\nWren,1/4,2\nPike,1/2,-1"
    assert roster(text) == Roster(PAIR, (left_out("fractions", "Rang"),))


def test_small_hit_points_are_an_attribute_and_the_reply_says_how_to_make_them_the_pool():
    assert roster("name,HP\nWren,6").rows == (Row("Wren", None, None, {"HP": 6}),)
    assert "change its heading to “ap”" in str(*roster("name,HP\nWren,6").notes)
    assert noted("name,HP,ap\nWren,6,3") == []


@pytest.mark.parametrize("total", ["", "\nTotal,,4,6"])
def test_a_count_makes_that_many(total):
    found = roster(f"name,ap,Count,Nerve\nRat,4,2,1\nWren,,,2\nEel,6/6,1,3\nPike,,0,0{total}")
    assert found.rows == (
        Row("Rat 1", 4, 4, {"Nerve": 1}),
        Row("Rat 2", 4, 4, {"Nerve": 1}),
        Row("Wren", None, None, {"Nerve": 2}),
        Row("Eel", 6, 6, {"Nerve": 3}),
    )


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Rat,-1", {"row": 2, "low": 0, "high": 200, "value": -1}),
        ("".join(f"Rat {kind},200\n" for kind in "abcdefghijk") + "Eel,1", {"row": 13, "limit": 2200}),
        ("Rat,2\nRat 2,1", {"row": 3, "name": "“Rat 2”", "other": 2}),
        ("x" * 49 + ",2", {"what": "A name, with its number,", "limit": 50, "length": 51}),
    ],
)
def test_counts_that_are_refused(rows, expected):
    why = refusal(f"name,count\n{rows}")
    assert expected.items() <= fields(why).items()
    assert ("attribute: count" in str(why)) == ("value" in expected)


def test_an_earlier_export_keeps_its_attribute_called_count():
    xlsx = workbook(One=[["name", "ap", "count"], ["Wren", "8/12", 3], ["Pike", None, -1]])
    listed = [
        {"name": "Wren", "ap": "8/12", "attributes": {"count": 3}},
        {"name": "Pike", "ap": None, "attributes": {"count": -1}},
    ]
    csv = "\ufeffname,ap,count\r\nWren,8 of 12,3\r\nPike,,-1\r\n"
    for content in (csv, xlsx, json.dumps(listed)):
        rows = roster(content).rows
        assert rows == (Row("Wren", 8, 12, {"count": 3}), Row("Pike", None, None, {"count": -1}))
    assert noted(csv) == [{"column": "“count”"}]
    assert len(roster("name,count,ap\nWren,3,8 of 12").rows) == 3
