import datetime
import io
import zipfile

import pytest

from bot.features.rosters.cells import _POOL_BECAME_DATE, Roster, Row
from bot.features.rosters.grid import TOO_MUCH
from bot.features.rosters.reading import _DAMAGED, _NOT_CALCULATED
from mechanics import limits
from tests.features.rosters.saving import fields, left_out, refusal, roster, workbook, zipped

SHEET = "xl/worksheets/sheet1.xml"
ANA = [["name", "Daring"], ["Ana", 3]]
ANA_READ = Roster((Row("Ana", None, None, {"Daring": 3}),), ())


def edited(old, new):
    with zipfile.ZipFile(io.BytesIO(workbook(One=ANA))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert old in parts[SHEET]
    return zipped(parts | {SHEET: parts[SHEET].replace(old, new)})


def test_a_sheet_with_a_title_margins_and_notes_whatever_the_extension():
    rows = [
        ["Heroes"],
        [],
        [None, " Name", "AP", "Daring", "Alive", "Joined"],
        [None, 7, 12, "3", True, datetime.date(2024, 1, 5), "ask Bo"],
    ]
    found = roster(workbook(One=rows), "roster.csv")
    assert found.rows == (Row("7", 12, 12, {"Daring": 3}),)
    *headed, unheaded = found.notes
    assert headed == [left_out("words", "Alive"), left_out("dates", "Joined")]
    assert str(unheaded) == "I left out column G, which has no heading."


@pytest.mark.parametrize(
    ("heading", "cell", "expected"),
    [
        ("ap", datetime.datetime(2026, 8, 12), {"date": "2026-08-12"}),
        ("Daring", "=1+2", {}),
        ("Daring", "#DIV/0!", {"code": "“#DIV/0!”"}),
        ("Daring", 2.5, {"cell": "“2.5”"}),
    ],
)
def test_bad_cells_are_named(heading, cell, expected):
    why = refusal(workbook(One=[[], ["name", heading], [], ["Ana", cell]]))
    assert fields(why) == {"row": 4, "column": f"B (“{heading}”)", **expected}
    assert (_POOL_BECAME_DATE in why.fields["fault"].parts) == (heading == "ap")
    assert (why.fields["fault"] == _NOT_CALCULATED.sentence) == (cell == "=1+2")


def test_a_formula_gives_its_saved_result():
    assert roster(edited("<v>3</v>", "<f>0.3/0.1</f><v>2.9999999999999996</v>")) == ANA_READ
    blank = edited('t="n"><v>3</v>', 't="str"><f>""</f><v></v>')
    assert roster(blank).rows == (Row("Ana", None, None, {}),)


def test_the_roster_is_found_among_several_sheets():
    spells = [["name"], ["Fireball"]]
    assert roster(workbook(Intro=[["Welcome"]], Heroes=ANA, Old=spells, hidden=["Old"])) == ANA_READ
    assert roster(workbook(Spells=spells, roster=ANA)) == ANA_READ
    assert fields(refusal(workbook(Spells=spells, Heroes=ANA)))["sheets"] == "“Spells” and “Heroes”"
    assert fields(refusal(workbook(Intro=[["Welcome"]]))) == {"row": 1, "headings": "“Welcome”"}
    foes = [["Monster", "Daring"], ["Ana", 3]]
    assert roster(workbook(Intro=[["Welcome"]], Foes=foes)).rows == ANA_READ.rows
    assert roster(workbook(Books=[["Title"], ["Emma"]], Foes=foes)).rows == ANA_READ.rows
    assert roster(workbook(Foes=[["Monster"], ["Imp"]], Heroes=ANA)) == ANA_READ


@pytest.mark.parametrize("size", ["A1:A1", "A1:XFD1048576"])
def test_a_wrong_declared_size_is_ignored(size):
    assert roster(edited("A1:B2", size)) == ANA_READ


def test_huge_workbooks_are_refused():
    assert refusal(zipped({SHEET: bytes(limits.UNPACKED_BYTES + 1)})).fields == {"limit": 64}
    far_cells = "".join(f'<row r="{n}"><c r="XFD{n}"/></row>' for n in range(3, 5000))
    for rows in (far_cells, "<row/>" * 700_000):
        assert refusal(edited("</sheetData>", f"{rows}</sheetData>")).message == TOO_MUCH


def test_damaged_and_foreign_archives_are_refused():
    assert refusal(workbook(One=ANA)[:-200]).message == _DAMAGED
    assert refusal(edited("</sheetData>", "")).message == _DAMAGED
    assert refusal(edited("<worksheet", '<!DOCTYPE x [<!ENTITY a "b">]><worksheet')).message == _DAMAGED
    assert ".ods" in str(refusal(zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"})))
