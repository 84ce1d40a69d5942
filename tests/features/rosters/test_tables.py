"""Stat tables that were made for something else."""

import json

import pytest

from bot.features.rosters.cells import Roster, Row
from tests.features.rosters.saving import refusal, roster

RAT = (Row("Rat", None, None, {"Dex": 3}),)


def column(heading, cells):
    return f"name\t{heading}\n" + "".join(f"Orc {n}\t{cell}\n" for n, cell in enumerate(cells.split("|")))


@pytest.mark.parametrize(
    "heading",
    [
        "Monster",
        "CREATURE:",
        "char_name",
        "Name (EN)",
        "Nom du personnage",
        "Charaktername",
        "Имя",
        "キャラクター名",
        "이름",
        "नाम",
        "Tên nhân vật",
        "İsim",
    ],
)
def test_the_usual_headings_for_names(heading):
    assert roster(f"Monsters\n\nDex;{heading}\n3;Rat").rows == RAT
    assert roster(json.dumps([{heading: "Rat", "Dex": 3}])).rows == RAT


@pytest.mark.parametrize("text", ["Monster,Name,Dex\nBeast,Rat,3", "NPC,Character,Dex\nMonster,Rat,3"])
def test_the_best_heading_for_names_wins(text):
    assert roster(text).rows == RAT


@pytest.mark.parametrize("title", ["", "Monsters\n"])
def test_with_no_such_heading_the_refusal_lists_those_seen(title):
    assert "has “Who”, “Kind” and “Dex”" in refusal(f"{title}Who;Kind;Dex\nRat;monster;3")


@pytest.mark.parametrize(
    ("heading", "cells", "why"),
    [
        ("Gear", "2 swords and a bow", "words"),
        ("Rank", "Level 3|Level 4", "words"),
        ("Story", "Owes Ana|42|Hates rain", "words"),
        ("Notes", "42|Hates rain", "words"),
        ("Joined", "2024-01-05", "dates"),
        ("# Gold", "15", "#"),
        ("Bite", "1|d6+1", "dice"),
        ("Schaden", "1|2|3|2W6|7 (2d6)", "dice"),
        ("CR", "1|2|3|0.5", "fraction"),
        ("CR", "1|2|3|4-Jan", "dates"),
        ("Threat", "1|2|3|½|1/4", "fraction"),
        ("Height", "1.5|2|0,7", "fraction"),
        ("monster_id", "1|2|3", "ids"),
        ("Owner", "123456789012345678", "ids"),
        ("Tint", "#336699|#abc", "colours"),
        ("Vigour", "900|1200|3000|6400|13500", "9,999"),
        ("Bounty", "5|200|50|20000", "9,999"),
        ("XP", "50|1,100|25,000", "9,999"),
        ("Bounty", "1,200|5,000", "digits alone"),
        ("Bounty", "500|50|5.000", "digits alone"),
        ("XP", "50|5.000", "digits alone"),
        ("HP", "140|200|varies", "words"),
        ("Load (kg, worn)", "140|20", "heading"),
        ("Speed", "30 ft.", "alone"),
        ("Range", "1-3|2-5|1", "alone"),
    ],
)
def test_a_column_of_something_else_is_left_out_and_named(heading, cells, why):
    found = roster(column(heading, cells))
    assert not any(row.attributes for row in found.rows)
    assert f"“{heading}”" in found.notes[0]
    assert why in found.notes[0].partition("”")[2]


@pytest.mark.parametrize(
    "cells", ["3|30000", "3|2.5", "3|1|5,000", "3|1|2d6", "3|1|4|20000|2|30000", "3|1|" + "9" * 5000]
)
def test_a_slip_among_good_numbers_is_a_bad_cell(cells):
    assert "column B (“Dex”): " in refusal(column("Dex", cells))


def test_advice_where_a_column_may_be_the_pool():
    table = "name,Vigour,XP,Threat,{}\nRat,14/20,500,1/4,3\nImp,20/20,900,3x4/2,3"
    assert roster(table.format("Dex")).notes[-1].startswith("If “Vigour” is the pool")
    assert "pool" not in "".join(roster(table.format("ap")).notes)


def test_large_totals_do_not_cost_their_column():
    assert [row.attributes for row in roster("name,Dex\nRat,6000\nImp,7000\nTotal,13000").rows] == [
        {"Dex": 6000},
        {"Dex": 7000},
    ]


def test_every_bad_cell_is_named_at_once():
    said = refusal("name,ap,Dex,a+b\nRat,lots,3,1\nImp,1,3x,\nrat,1,2,\n,1,30000,").splitlines()
    places = ["1, column D", "2, column B", "3, column C", "4, column A", "5, column A", "5, column C"]
    assert [line.partition(" (")[0] for line in said[:-1]] == [f"Row {place}" for place in places]
    assert "start its heading with #" in said[-1]
    assert refusal("name,ap\nA,b,1\nC,1\nD,e,1").count("more cells") == 2


def test_very_many_bad_cells_fit_one_message():
    assert refusal(column("ap", "lots|" * 199 + "1")).endswith("–200.")
    rows = "".join(f"\nOrc {n}" + (",1" if n % 2 else ",3x") * 50 for n in range(200))
    said = refusal("name" + "".join(f",Skill {n}" for n in range(50)) + rows)
    assert len(said) < 3200
    assert "no room to name" in said


@pytest.mark.parametrize(
    ("text", "pool"),
    [
        ("name,Action Points\nRat,120", (120, 120)),
        ("name,max_ap\nRat,12", (12, 12)),
        ("name,AP (max),Current AP\nRat,12,0", (0, 12)),
        ("name,ap,Max AP\nRat,8/12,12", (8, 12)),
        ('[{"name": "Rat", "stats": {"actionPoints": 8, "maxAp": 12}}]', (8, 12)),
    ],
)
def test_pools_under_other_headings(text, pool):
    assert roster(text) == Roster((Row("Rat", *pool, {}),), ())


@pytest.mark.parametrize(
    ("cells", "words"),
    [("13,12", "above the maximum"), ("8/10,12", "both 10 and 12"), (",8/12", "one number")],
)
def test_a_maximum_that_does_not_fit(cells, words):
    assert words in refusal(f"name,ap,Max AP\nRat,{cells}")


def test_modifiers_in_brackets():
    assert [row.attributes["Mod"] for row in roster(column("Mod", "(+5)|(−1)|(0)|ー2")).rows] == [
        5,
        -1,
        0,
        -2,
    ]


def test_nested_stats_are_read_as_columns_are():
    found = roster('[{"name": "Rat", "stats": {"Dex": 3, "bite": "1d4"}}]')
    assert found.rows == RAT
    assert "“bite”" in found.notes[0]
    assert "given twice" in refusal('[{"name": "Rat", "Dex": 1, "stats": {"Dex": 3}}]')


def test_the_hidden_column():
    found = roster(column("Hidden?", "TRUE|x|Sí|1|no|FALSCH|0|-"))
    assert [row.hidden for row in found.rows] == [True] * 4 + [False] * 3 + [None]
    assert "Type yes or no" in refusal(column("hidden", "later"))
    assert roster(column("Hidden", "4")).rows == (Row("Orc 0", None, None, {"Hidden": 4}),)
