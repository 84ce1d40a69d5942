import datetime
import io
import zipfile

import pytest
from openpyxl import Workbook

from bot.features.rosters.cells import Roster, Row
from bot.features.rosters.reading import read
from mechanics import limits
from mechanics.errors import Refusal

SHEET = "xl/worksheets/sheet1.xml"
ANA = [["name", "Daring"], ["Ana", 3]]
ANA_READ = Roster((Row("Ana", None, None, {"Daring": 3}),), ())


def workbook(hidden=(), **sheets):
    book, content = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def edited(old, new):
    with zipfile.ZipFile(io.BytesIO(workbook(One=ANA))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert old in parts[SHEET]
    return zipped(parts | {SHEET: parts[SHEET].replace(old, new)})


def refusal(content):
    with pytest.raises(Refusal) as caught:
        read("roster.xlsx", content)
    return str(caught.value)


def test_a_sheet_with_a_title_margins_and_notes_whatever_the_extension():
    rows = [
        ["Heroes"],
        [],
        [None, " Name", "AP", "Daring", "Alive", "Joined"],
        [None, 7, 12, "3", True, datetime.date(2024, 1, 5), "ask Bo"],
    ]
    left_out = (
        "I left out “Alive”: words are not attributes.",
        "I left out “Joined”: dates are not attributes.",
        "I left out column G, which has no heading.",
    )
    expected = Roster((Row("7", 12, 12, {"Daring": 3}),), left_out)
    assert read("roster.csv", workbook(One=rows)) == expected


@pytest.mark.parametrize(
    ("heading", "cell", "expected"),
    [
        ("ap", datetime.datetime(2026, 8, 12), "into a date: type it again as 8 of 12"),
        ("Daring", "=1+2", "no saved result"),
        ("Daring", "#DIV/0!", "shows the error"),
        ("Daring", 2.5, "not a whole number"),
    ],
)
def test_bad_cells_are_named(heading, cell, expected):
    message = refusal(workbook(One=[[], ["name", heading], [], ["Ana", cell]]))
    assert message.startswith(f"Row 4, column B (“{heading}”): ")
    assert expected in message


def test_a_formula_gives_its_saved_result():
    assert read("r.xlsx", edited("<v>3</v>", "<f>0.3/0.1</f><v>2.9999999999999996</v>")) == ANA_READ
    blank = edited('t="n"><v>3</v>', 't="str"><f>""</f><v></v>')
    assert read("r.xlsx", blank).rows == (Row("Ana", None, None, {}),)


def test_the_roster_is_found_among_several_sheets():
    spells = [["name"], ["Fireball"]]
    assert read("r.xlsx", workbook(Intro=[["Welcome"]], Heroes=ANA, Old=spells, hidden=["Old"])) == ANA_READ
    assert read("r.xlsx", workbook(Spells=spells, roster=ANA)) == ANA_READ
    assert "“Spells” and “Heroes” each have a name column" in refusal(workbook(Spells=spells, Heroes=ANA))
    assert "row 1 has “Welcome”" in refusal(workbook(Intro=[["Welcome"]]))
    foes = [["Monster", "Daring"], ["Ana", 3]]
    assert read("r.xlsx", workbook(Intro=[["Welcome"]], Foes=foes)).rows == ANA_READ.rows
    assert read("r.xlsx", workbook(Books=[["Title"], ["Emma"]], Foes=foes)).rows == ANA_READ.rows
    assert read("r.xlsx", workbook(Foes=[["Monster"], ["Imp"]], Heroes=ANA)) == ANA_READ


@pytest.mark.parametrize("size", ["A1:A1", "A1:XFD1048576"])
def test_a_wrong_declared_size_is_ignored(size):
    assert read("r.xlsx", edited("A1:B2", size)) == ANA_READ


def test_huge_workbooks_are_refused():
    assert "64 MiB" in refusal(zipped({SHEET: bytes(limits.UNPACKED_BYTES + 1)}))
    far_cells = "".join(f'<row r="{n}"><c r="XFD{n}"/></row>' for n in range(3, 5000))
    for rows in (far_cells, "<row/>" * 700_000):
        assert "far more than a roster" in refusal(edited("</sheetData>", f"{rows}</sheetData>"))


def test_damaged_and_foreign_archives_are_refused():
    assert "damaged" in refusal(workbook(One=ANA)[:-200])
    assert "damaged" in refusal(edited("</sheetData>", ""))
    assert "damaged" in refusal(edited("<worksheet", '<!DOCTYPE x [<!ENTITY a "b">]><worksheet'))
    assert ".ods" in refusal(zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}))
