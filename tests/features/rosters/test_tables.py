"""Stat tables that were made for something else."""

import json

import pytest

from bot.features.rosters.cells import Roster, Row
from mechanics.messages import ENGLISH
from tests.features.rosters.saving import fields, left_out, refusal, roster
from tests.pseudo import PSEUDO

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
    assert fields(refusal(f"{title}Who;Kind;Dex\nRat;monster;3"))["headings"] == "“Who”, “Kind” and “Dex”"


@pytest.mark.parametrize(
    ("heading", "cells", "why"),
    [
        ("Gear", "2 swords and a bow", "words"),
        ("Rank", "Level 3|Level 4", "words"),
        ("Story", "Owes Ana|42|Hates rain", "words"),
        ("Notes", "42|Hates rain", "words"),
        ("Joined", "2024-01-05", "dates"),
        ("# Gold", "15", "marked"),
        ("Bite", "1|d6+1", "dice"),
        ("Schaden", "1|2|3|2W6|7 (2d6)", "dice"),
        ("CR", "1|2|3|0.5", "fractions"),
        ("CR", "1|2|3|4-Jan", "dates"),
        ("Threat", "1|2|3|½|1/4", "fractions"),
        ("Height", "1.5|2|0,7", "fractions"),
        ("monster_id", "1|2|3", "ids"),
        ("Owner", "123456789012345678", "ids"),
        ("Tint", "#336699|#abc", "colours"),
        ("Vigour", "900|1200|3000|6400|13500", "large"),
        ("Bounty", "5|200|50|20000", "large"),
        ("XP", "50|1,100|25,000", "large"),
        ("Bounty", "1,200|5,000", "grouped"),
        ("Bounty", "500|50|5.000", "grouped"),
        ("XP", "50|5.000", "grouped"),
        ("HP", "140|200|varies", "words"),
        ("Load (kg, worn)", "140|20", "unnamed"),
        ("Speed", "30 ft.", "mixed"),
        ("Range", "1-3|2-5|1", "mixed"),
    ],
)
def test_a_column_of_something_else_is_left_out_and_named(heading, cells, why):
    found = roster(column(heading, cells))
    assert not any(row.attributes for row in found.rows)
    assert found.notes[0] == left_out(why, heading)


@pytest.mark.parametrize(
    "cells", ["3|30000", "3|2.5", "3|1|5,000", "3|1|2d6", "3|1|4|20000|2|30000", "3|1|" + "9" * 5000]
)
def test_a_slip_among_good_numbers_is_a_bad_cell(cells):
    assert fields(refusal(column("Dex", cells)))["column"] == "B (“Dex”)"


def test_advice_where_a_column_may_be_the_pool():
    table = "name,Vigour,XP,Threat,{}\nRat,14/20,500,1/4,3\nImp,20/20,900,3x4/2,3"
    assert str(roster(table.format("Dex")).notes[-1]).startswith("If “Vigour” is the pool")
    assert "pool" not in "".join(map(str, roster(table.format("ap")).notes))


def test_large_totals_do_not_cost_their_column():
    assert [row.attributes for row in roster("name,Dex\nRat,6000\nImp,7000\nTotal,13000").rows] == [
        {"Dex": 6000},
        {"Dex": 7000},
    ]


def test_every_bad_cell_is_named_at_once():
    said = str(refusal("name,ap,Dex,a+b\nRat,lots,3,1\nImp,1,3x,\nrat,1,2,\n,1,30000,")).splitlines()
    places = ["1, column D", "2, column B", "3, column C", "4, column A", "5, column A", "5, column C"]
    assert [line.partition(" (")[0] for line in said[:-1]] == [f"Row {place}" for place in places]
    assert "start its heading with #" in said[-1]
    assert str(refusal("name,ap\nA,b,1\nC,1\nD,e,1")).count("more cells") == 2


@pytest.mark.parametrize("language", [ENGLISH, PSEUDO], ids=["English", "pseudo"])
def test_very_many_bad_cells_fit_one_message(language):
    assert language.render(refusal(column("ap", "lots|" * 199 + "1")).message).endswith("–200.")
    rows = "".join(f"\nOrc {n}" + (",1" if n % 2 else ",3x") * 50 for n in range(200))
    why = refusal("name" + "".join(f",Skill {n}" for n in range(50)) + rows)
    assert len(language.render(why.message)) < 3200
    assert "no room to name" in str(why)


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


def test_a_maximum_that_does_not_fit():
    assert refusal("name,ap,Max AP\nRat,13,12").fields["fault"].fields == {"left": 13, "most": 12}
    assert refusal("name,ap,Max AP\nRat,8/10,12").fields["fault"].fields == {"most": 10, "maximum": 12}
    assert "one number" in str(refusal("name,ap,Max AP\nRat,,8/12"))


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
    assert found.notes == (left_out("dice", "bite"),)
    assert fields(refusal('[{"name": "Rat", "Dex": 1, "stats": {"Dex": 3}}]'))["other"] == "“Dex”"


def test_the_hidden_column():
    found = roster(column("Hidden?", "TRUE|x|Sí|1|no|FALSCH|0|-"))
    assert [row.hidden for row in found.rows] == [True] * 4 + [False] * 3 + [None]
    assert "Type yes or no" in str(refusal(column("hidden", "later")))
    assert roster(column("Hidden", "4")).rows == (Row("Orc 0", None, None, {"Hidden": 4}),)
