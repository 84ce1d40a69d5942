import csv
import io
import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from bot.features.rosters.cells import Roster, Row, guarded, unguarded
from bot.features.rosters.reading import read
from bot.features.rosters.writing import write
from mechanics import attributes, names
from mechanics.errors import Refusal
from tests.features.rosters.saving import workbook

FORMATS = ["csv", "xlsx", "json"]
CONVERTED = ["=1+1", "+1", "-3", "-", "@x", "007", "1e5", "8/12", "May 5", "50%", "TRUE", "#N/A", "＝1"]
ODD = ["'x", "'=1", "''007", "'", "sep=;", "name", "AP", "n/a", '"Big", Joe', "a;=1", "[{", "#"]
ODD += [
    "a;'=1",
    "Max AP",
    "Hidden",
    "Id",
    "Monster",
    "XP",
    "HP",
    "count",
    "a|b",
    "|-|",
    "_x0041_",
    "a\uffff",
    "x005F_",
    "attributes",
    "notes",
    "attribute: x",
    "Zoë",
    "剣士",
    "👩‍🚀",
    "Wits",
    "wits",
]


def legal(check):
    def checked(text):
        try:
            return check(check(text))
        except Refusal:
            return None

    texts = st.sampled_from(CONVERTED + ODD) | st.text("'\"=,;#-1e a", max_size=5) | st.text(max_size=50)
    return texts.map(checked).filter(bool)


@st.composite
def characters(draw):
    name = draw(legal(lambda text: names.checked("A name", text)))
    keys = draw(st.lists(legal(attributes.checked_name), max_size=5, unique_by=names.fold))
    pool = sorted(draw(st.lists(st.integers(0, 9999), max_size=2)))
    values = {key: draw(st.integers(-9999, 9999)) for key in keys}
    return Row(name, min(pool, default=None), max(pool, default=None), values)


def assert_round_trip(rows, format):
    assert read(f"roster.{format}", write(rows, format)) == Roster(tuple(rows), ())


@settings(max_examples=50)
@given(st.lists(characters(), max_size=6, unique_by=lambda row: names.fold(row.name)))
def test_any_legal_roster_reads_back(rows):
    for format in FORMATS:
        assert_round_trip(rows, format)


@pytest.mark.parametrize("format", FORMATS)
def test_awkward_names_read_back(format):
    keys = [
        "name",
        "Name",
        "ap",
        "AP",
        "#1",
        "Action Points",
        "Max AP",
        "hidden",
        "Count",
        "Id",
        "@x",
        "'@x",
        "May 5",
        "1/2",
        "notes",
        "attributes",
        "Wits",
        "wits",
    ]
    awkward = CONVERTED + [name for name in ODD if name != "wits"]
    rows = [Row(name, 8, 12, {keys[place % len(keys)]: -place}) for place, name in enumerate(awkward)]
    assert_round_trip(rows, format)


@pytest.mark.parametrize("format", FORMATS)
def test_the_largest_roster_reads_back(format):
    rows = [Row(f"Orc {n}", n, 9999, {f"Skill {n} {k}": k - 25 for k in range(50)}) for n in range(200)]
    assert_round_trip(rows, format)


@pytest.mark.parametrize("format", FORMATS)
def test_a_character_is_never_taken_for_a_row_of_totals(format):
    wits = {"Ana": 1, "Bo": 2, "Total": 3}
    assert_round_trip([Row(name, None, None, {"Wits": value}) for name, value in wits.items()], format)


@pytest.mark.parametrize("format", FORMATS)
def test_who_is_hidden_reads_back_and_is_written_only_if_somebody_is(format):
    rows = [Row(f"Orc {hidden}", 1, 2, {"Hidden": 1}, hidden) for hidden in (True, False, None)]
    assert_round_trip(rows, format)
    assert [row.hidden for row in read("roster", write(rows[1:], format)).rows] == [None, None]


@given(st.text("a1;\t\n,'\" =+-@", max_size=12))
@example("sneak;=4+4;")
@example('a;"=1";\t @x')
def test_no_part_of_a_cell_is_a_formula_whatever_the_separator(text):
    sheet = io.StringIO()
    csv.writer(sheet).writerow(["first", guarded(text), "last"])
    for separator in ",;\t":
        for row in csv.reader(io.StringIO(sheet.getvalue(), newline=""), delimiter=separator):
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
    assert unguarded(guarded(text)) == text


def test_csv_is_plain_where_it_can_be():
    rows = [Row("Zoë", 8, 12, {"Daring": -1}), Row("Marine 1", None, None, {"Wits": 0})]
    assert write(rows, "csv").decode() == "\ufeffname,ap,Daring,Wits\r\nZoë,8 of 12,-1,\r\nMarine 1,,,0\r\n"


@pytest.mark.parametrize("name", CONVERTED)
def test_csv_keeps_a_spreadsheet_from_converting_a_name(name):
    assert write([Row(name, None, None, {})], "csv").decode().splitlines()[1] == f"'{name},"


def test_xlsx_holds_names_and_pools_as_text_and_attributes_as_numbers():
    sheet = load_workbook(io.BytesIO(write([Row("=1+1", 8, 12, {"=x": 3})], "xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [("=1+1", "s"), ("8/12", "s"), (3, "n")]
    assert sheet["C1"].data_type == "s"
    assert sheet["B2"].number_format == sheet.column_dimensions["B"].number_format == "@"


def test_a_csv_export_saved_as_xlsx_reads_back():
    rows = (Row("=1+1", 8, 12, {"@x": 3}), Row("007", 1, 1, {}))
    content = workbook(One=csv.reader(write(rows, "csv").decode("utf-8-sig").splitlines()))
    assert read("roster.xlsx", content).rows == rows


def test_the_records_load_without_the_readers():
    code = (
        "import sys, bot.features.rosters.cells; sys.exit(bool({'openpyxl', 'chardet'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
