import json

import pytest

from bot.features.rosters.cells import _POOL_BECAME_DATE, Roster, Row
from bot.features.rosters.grid import TOO_MUCH
from bot.features.rosters.reading import _TOO_WIDE
from mechanics import limits
from tests.features.rosters.saving import fields, left_out, refusal, roster

SAMPLE = "name,ap,Daring,Wits\nZoë,8/12,3,-1\nKenji,12,,2\n"
ROWS = (Row("Zoë", 8, 12, {"Daring": 3, "Wits": -1}), Row("Kenji", 12, 12, {"Wits": 2}))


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
    assert list(map(fields, found.notes)) == [{"count": 2, "columns": "A and C"}]


@pytest.mark.parametrize("cell", ["3x", "3.5", "3,5", "1O", "3pts", "=A1", "#REF!", "(5)"])
def test_a_slip_in_the_only_row_is_a_bad_cell(cell):
    found = fields(refusal(f"Title\n\nname;Daring\nAna;{cell}"))
    assert (found["row"], found["column"]) == (4, "B (“Daring”)")


@pytest.mark.parametrize(("cell", "ap"), [("1,200", 1200), ("1\u202f000", 1000), ("12.000", 12), ("0", 0)])
def test_ap_with_separators(cell, ap):
    assert roster(f"name;ap\nAna;{cell}").rows == (Row("Ana", ap, ap, {}),)


@pytest.mark.parametrize("cell", ["12-Aug", "Aug-40", "08. Dez", "8/12/2026", "08/12/26", "8月12日", "46246"])
def test_a_pool_that_became_a_date(cell):
    assert _POOL_BECAME_DATE in refusal(f"name,ap\nAna,{cell}").fields["fault"].parts


@pytest.mark.parametrize(
    ("text", "row", "column", "fault"),
    [
        ("name,Daring\nAna,3\nBo,three", 3, "B (“Daring”)", {"cell": "“three”"}),
        ("name,ap\nAna,12/8", 2, "B (“ap”)", {"left": 12, "most": 8}),
        ("name,ap\nAna,-1", 2, "B (“ap”)", {"what": "AP", "low": 0, "high": 9999, "value": -1}),
        ("name,ap\nAna,1.000", 2, "B (“ap”)", {"cell": "1.000", "small": 1, "large": 1000}),
        ("name\nZoë\nZOE", 3, "A (“name”)", {"name": "“ZOE”", "other": 2}),
        ("name,Wits,WITS\nAna,1,2", 2, "C (“WITS”)", {"other": "B (“Wits”)"}),
        ("name,ap,AP\nAna,1,2", 2, "C (“AP”)", {"other": "B (“ap”)"}),
        ("name\n" + "x" * 51, 2, "A (“name”)", {"what": "A name", "limit": 50, "length": 51}),
        ("name,a+b\nAna,1", 1, "B (“a+b”)", {"name": "“a+b”"}),
    ],
)
def test_a_bad_cell_is_refused_by_its_rule(text, row, column, fault):
    assert fields(refusal(text)) == {"row": row, "column": column, **fault}


def test_a_row_with_too_many_cells():
    assert refusal("name,ap\nSmith, John,3").fields == {"row": 2, "column": "C", "fault": _TOO_WIDE}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('sep=,\nname,notes,ap\nAna,"two\nlines",1\nBo,,lots', "Row 3, column C (“ap”): I can't read"),
        ("name,ap\n,3", "Row 2, column A (“name”): This row has no name"),
        ("name,,ap\nAna,1,2", "Row 1, column B: There are numbers below, but no heading"),
        ('name,ap\n"Ana,3\n"Bo",4', "Row 2 has a cell that opens with a quote"),
        ("name\n" + "x" * 200_000, "Row 2 has a cell that is far too long"),
        ("Ana,3\nBo,4", "no column headed “name”"),
        (" \n", "empty"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_that_only_their_words_tell_apart(text, expected):
    assert expected in str(refusal(text))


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
    assert expected in str(refusal(content))


def test_limits():
    orcs = "name\n" + "".join(f"Orc {n}\n" for n in range(2201))
    assert fields(refusal(orcs)) == {"row": 2202, "column": "A (“name”)", "limit": 2200}
    skills = "name" + "".join(f",Skill {n}" for n in range(51)) + "\nAna" + ",1" * 51
    assert fields(refusal(skills)) == {"row": 2, "column": "AZ (“Skill 50”)", "limit": 50}
    assert refusal(b"x" * (limits.UPLOAD_BYTES + 1)).fields == {"limit": 10}
    for flood in ("name\n" + "x\n" * 100_000, "name" + "\n" * 2_000_000, "name\n" + "x," * 100_000):
        assert refusal(flood).message == TOO_MUCH
    assert refusal("[" + "{}," * 200_000 + "{}]").message == TOO_MUCH
    assert "JSON" in str(refusal("[" * 100_000 + "]" * 100_000))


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
    assert roster(json.dumps(wrap(characters)), "roster.txt") == Roster(ROWS, (left_out("words", "gear"),))


def test_json_of_one_character_and_csv_called_json():
    assert roster('{"name": "Ana"}').rows == (Row("Ana", None, None, {}),)
    assert roster(SAMPLE, "roster.json").rows == ROWS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[{"name": "Ana"},\n{"name" "Bo"}]', {"line": 2, "column": 9}),
        ('// ours\n[{"name": "Ana"}]', {"line": 1, "column": 1}),
        ('[{"name": "Ana"}, {"name": "Bo", "Wits": 2.5}]', {"row": 2, "column": "“Wits”", "cell": "“2.5”"}),
        ('[{"name": "Ana", "attributes": {"Wits": true}}]', {"column": "“Wits”", "cell": "“true”"}),
        ('[{"name": "Ana"}, {"name": "Bo", "a+b": 1}]', {"row": 2, "column": "“a+b”", "name": "“a+b”"}),
        ('[{"name": "Ana", "Wits": 1, "Wits": 2}]', {"key": "“Wits”"}),
        ('[{"who": "Ana"}]', {"keys": "“who”"}),
    ],
)
def test_bad_json_is_refused_by_its_rule(text, expected):
    assert expected.items() <= fields(refusal(text, "roster.json")).items()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '[{"name": "Ana"}, {"name": "ana"}]',
            "Character 2, key “name”: “ana” is also the name of character 1",
        ),
        ('[{"name": ["Ana"]}]', "Give one value"),
        ("[{}]", "No character here has a name. A JSON"),
        ('["Ana"]', "Character 1 is not a JSON object"),
        ('{"characters": [], "entries": []}', "/table import"),
    ],
)
def test_json_faults_are_worded_for_json(text, expected):
    assert expected in str(refusal(text, "roster.json"))
