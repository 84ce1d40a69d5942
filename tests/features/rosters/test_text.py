import json

import pytest

from bot.features.rosters.cells import Roster, Row
from bot.features.rosters.reading import read
from mechanics import limits
from mechanics.errors import Refusal

SAMPLE = "name,ap,Daring,Wits\nZoë,8/12,3,-1\nKenji,12,,2\n"
ROWS = (Row("Zoë", 8, 12, {"Daring": 3, "Wits": -1}), Row("Kenji", 12, 12, {"Wits": 2}))


def roster(content, filename="roster.csv"):
    return read(filename, content if isinstance(content, bytes) else content.encode())


def refusal(content, filename="roster.csv"):
    with pytest.raises(Refusal) as caught:
        roster(content, filename)
    return str(caught.value)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings_line_ends_and_separators(encoding, newline, separator):
    content = SAMPLE.replace(",", separator).replace("\n", newline).encode(encoding)
    assert roster(content) == Roster(ROWS, (), 1252 if encoding == "cp1252" else None)


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\r\n" + SAMPLE.replace(",", ";"),
        f"```csv\n{SAMPLE}```\n",
        SAMPLE + "Total,12,3,1",
        "[Draft] Heroes; villains, too\n\n" + SAMPLE,
        " NAME ;Ap;\u00a0Daring: ;Wits;Unused;\n;;;\nZoë;8 of 12;3,0;−1;;\n\nKenji;12,00;–;２;;",
        ",Wits,name,Daring,ap\n,-1,Zoë,+3,8 / 12\n,2.0,Kenji,n/a,12.0",
        '"name" , "ap" , Daring, Wits\n"Zoë" , "8/12" , 3, -1\n"Kenji", 12, , 2',
        SAMPLE.replace("Kenji", "name,ap,Daring,Wits\nKenji"),
    ],
)
def test_layouts(text):
    assert roster(text) == Roster(ROWS, ())


def test_a_line_that_a_semicolon_locale_saved_as_one_cell():
    assert roster('name,ap\n"a;b,8 of 12"').rows == (Row("a;b", 8, 12, {}),)


def test_a_row_called_total_that_does_not_add_up_is_a_character():
    assert roster(SAMPLE + "Total,,3,2").rows[-1].name == "Total"


def test_an_apostrophe_of_the_names_own_stays():
    assert roster("name\n'Tis").rows[0].name == "'Tis"


def test_row_numbers_and_remarks_without_a_heading_are_left_out():
    found = roster(",name,\n0,Ana,late\n,,a remark")
    assert found.rows == (Row("Ana", None, None, {}),)
    assert found.notes == ("I left out columns A and C, which have no heading.",)


@pytest.mark.parametrize("cell", ["3x", "3.5", "3,5", "1O", "3pts", "=A1", "#REF!", "(5)"])
def test_a_slip_in_the_only_row_is_a_bad_cell(cell):
    assert refusal(f"Title\n\nname;Daring\nAna;{cell}").startswith("Row 4, column B (“Daring”): ")


@pytest.mark.parametrize(("cell", "ap"), [("1,200", 1200), ("1\u202f000", 1000), ("12.000", 12), ("0", 0)])
def test_ap_with_separators(cell, ap):
    assert roster(f"name;ap\nAna;{cell}").rows == (Row("Ana", ap, ap, {}),)


@pytest.mark.parametrize("cell", ["12-Aug", "Aug-40", "08. Dez", "8/12/2026", "08/12/26", "8月12日", "46246"])
def test_a_pool_that_became_a_date(cell):
    assert "into a date: type it again as 8 of 12" in refusal(f"name,ap\nAna,{cell}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("name,Daring\nAna,3\nBo,three", "Row 3, column B (“Daring”): “three” is not a whole number"),
        ('sep=,\nname,notes,ap\nAna,"two\nlines",1\nBo,,lots', "Row 3, column C (“ap”): I can't read"),
        ("name,ap\nAna,12/8", "above the maximum"),
        ("name,ap\nAna,-1", "from 0 to 9,999"),
        ("name,ap\nAna,1.000", "could be 1 or 1000"),
        ("name\nZoë\nZOE", "Row 3, column A (“name”): “ZOE” is also the name of row 2"),
        ("name,Wits,WITS\nAna,1,2", "column C (“WITS”): This is given twice, here and in column B"),
        ("name,ap,AP\nAna,1,2", "given twice"),
        ("name,ap\n,3", "Row 2, column A (“name”): This row has no name"),
        ("name\n" + "x" * 51, "50 characters at most"),
        ("name,a+b\nAna,1", "Row 1, column B (“a+b”): “a+b” cannot name an attribute"),
        ("name,,ap\nAna,1,2", "Row 1, column B: There are numbers below, but no heading"),
        ("name,ap\nSmith, John,3", "Row 2, column C: This row has more cells"),
        ('name,ap\n"Ana,3\n"Bo",4', "Row 2 has a cell that opens with a quote"),
        ("Ana,3\nBo,4", "no column headed “name”"),
        (" \n", "empty"),
    ],
)
def test_faults_are_named(text, expected):
    assert expected in refusal(text)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old .xls"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"%PDF-1.7", "PDF"),
        (b"<!DOCTYPE html>", "web page"),
        (bytes(range(256)), "not CSV"),
    ],
)
def test_other_kinds_of_file(content, expected):
    assert expected in refusal(content)


def test_limits():
    assert "Row 202" in refusal("name\n" + "".join(f"Orc {n}\n" for n in range(201)))
    headings = "".join(f",Skill {n}" for n in range(51))
    assert "column AZ (“Skill 50”): A character can have 50" in refusal(f"name{headings}\nAna" + ",1" * 51)
    assert "10 MiB" in refusal(b"x" * (limits.UPLOAD_BYTES + 1))
    assert "too long" in refusal("name\n" + "x" * 200_000)
    for flood in ("name\n" + "x\n" * 100_000, "name" + "\n" * 2_000_000, "name\n" + "x," * 100_000):
        assert "far more than a roster" in refusal(flood)
    assert "far more than a roster" in refusal("[" + "{}," * 200_000 + "{}]")
    assert "JSON" in refusal("[" * 100_000 + "]" * 100_000)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda listed: listed,
        lambda listed: {"name": "Our game", "characters": listed},
        lambda listed: {"name": "Bestiary", "tags": [], "monsters": listed},
    ],
)
def test_json_flat_or_nested_whatever_the_extension(wrap):
    characters = [
        {"name": "Zoë", "ap": "8/12", "attributes": {"Daring": 3.0, "Wits": "-1"}, "gear": ["bow"]},
        {"Name": "Kenji", "AP": 12, "Daring": None, "Wits": 2},
    ]
    assert roster(json.dumps(wrap(characters)), "roster.txt") == Roster(
        ROWS, ("I left out “gear”: words are not attributes.",)
    )


def test_json_of_one_character_and_csv_called_json():
    assert roster('{"name": "Ana"}').rows == (Row("Ana", None, None, {}),)
    assert roster(SAMPLE, "roster.json").rows == ROWS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[{"name": "Ana"},\n{"name" "Bo"}]', "line 2, column 9"),
        ('[{"name": "Ana"}, {"name": "Bo", "Wits": 2.5}]', "Character 2, key “Wits”: “2.5” is not"),
        ('[{"name": "Ana", "attributes": {"Wits": true}}]', "key “Wits”: “true” is not a whole number"),
        ('[{"name": "Ana"}, {"name": "Bo", "a+b": 1}]', "Character 2, key “a+b”"),
        ('[{"name": "Ana", "Wits": 1, "Wits": 2}]', "comes twice"),
        ('// ours\n[{"name": "Ana"}]', "JSON breaks at line 1"),
        ('[{"name": ["Ana"]}]', "Give one value"),
        ('[{"who": "Ana"}]', "The keys that I found are: “who”"),
        ("[{}]", "No character here has a name. A JSON"),
        ('[{"name": "Ana"}, {"name": "ana"}]', "also the name of character 1"),
        ('["Ana"]', "Character 1 is not a JSON object"),
        ('{"characters": [], "entries": []}', "/table import"),
    ],
)
def test_json_faults_are_named(text, expected):
    assert expected in refusal(text, "roster.json")
