"""Plain CSV, as Excel saves it in each language."""

import pytest

from bot.features.rosters.reading import read
from mechanics.errors import Refusal

LOCAL = [
    ("pl", 1250, "Łucja"),
    ("cs", 1250, "Dvořák"),
    ("hu", 1250, "Győző"),
    ("tr", 1254, "Işık"),
    ("tr", 1254, "Ayşe"),
    ("pl", 1250, "Żaneta"),
    ("lt", 1257, "Žygimantė"),
    ("vi", 1258, "Đăng"),
    ("ru", 1251, "Иван"),
    ("uk", 1251, "Їжак"),
    ("el", 1253, "Νίκος"),
    ("th", 874, "สมชาย"),
    ("ja", 932, "ゴブリンA"),
    ("zh-CN", 936, "孙悟空"),
    ("zh-TW", 950, "孫悟空"),
    ("zh-TW", 950, "哈利‧波特"),
    ("ko", 949, "홍길동"),
]


def sheet(name):
    return f"name;ap\r\n{name};12\r\n"


def reading(content, locale):
    roster = read("roster.csv", content, locale)
    return roster.rows[0].name, roster.code_page


@pytest.mark.parametrize(("locale", "page", "name"), LOCAL)
def test_the_senders_language_picks_the_code_page(locale, page, name):
    assert reading(sheet(name).encode(f"cp{page}"), locale) == (name, page)


@pytest.mark.parametrize(("locale", "page", "name"), LOCAL)
def test_unicode_needs_no_guess(locale, page, name):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"):
        assert reading(f"{name * 3}\r\n{sheet(name)}".encode(encoding), locale) == (name, None)


@pytest.mark.parametrize("locale", ["en-GB", "pt-BR", "ru", "el", "ja", "ko", "a new one"])
@pytest.mark.parametrize("name", ["Zoë", "Renée", "Conceição", "JOÃO", "D’Arc", "Þórður", "‘Red’ Šime"])
def test_western_names_survive_in_any_script(name, locale):
    assert reading(sheet(name).encode("cp1252"), locale) == (name, 1252)


def test_western_prose_is_not_mistaken_for_another_code_page():
    content = "name;notes\nAna;¿Qué? ¡Hola! Owes £5, holds 2 m³ and ¼lb of Hans‘ ‚Brot‘\n".encode("cp1252")
    assert reading(content, "es-ES") == ("Ana", 1252)


def test_a_letter_far_into_the_file_counts():
    orcs = "".join(f"Orc {n};{'words ' * 500}\n" for n in range(99))
    assert read("roster.csv", f"name;notes\n{orcs}Zoë;\n".encode("cp1252")).rows[-1].name == "Zoë"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_the_end_mark_of_windows_copy_is_skipped(encoding):
    assert reading(f"{sheet('Zoë')}\x1a".encode(encoding), "en-US")[0] == "Zoë"


@pytest.mark.parametrize(
    ("name", "encoding"), [("Иван", "cp1251"), ("Łucja", "cp1250"), ("René", "mac_roman")]
)
def test_a_wrong_guess_names_its_code_page(name, encoding):
    assert reading(sheet(name).encode(encoding), "en-US")[1] == 1252


@pytest.mark.parametrize("content", ["name\nНаталья".encode()[:-1], b"name\nA\x81\x8d\x90 b"])
def test_what_no_encoding_reads_is_refused(content):
    with pytest.raises(Refusal, match="CSV UTF-8"):
        reading(content, "en-US")
