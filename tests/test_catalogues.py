"""Each catalogue is whole, up to date with the source, and safe to show."""

import gettext
import io
import re
from collections import Counter
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from bot import locales
from mechanics import names

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "bot" / "locales"
CODES = sorted(path.stem for path in FOLDER.glob("*.po"))
MANUAL = (ROOT / "docs" / "languages.md").read_text(encoding="utf-8")
each_catalogue = pytest.mark.parametrize("code", CODES)


@cache
def in_the_source():
    found = (each for package in ("bot", "mechanics") for each in extract_from_dir(ROOT / package))
    return {(context, message) for _file, _line, message, _comments, context in found}


@cache
def catalogue(name):
    with (FOLDER / name).open("rb") as file:
        return read_po(file, abort_invalid=True)


def forms(code):
    """Yield each message with one English form and its translation."""
    for message in filter(lambda message: message.id, catalogue(f"{code}.po")):
        if message.pluralizable:
            yield from ((message, message.id[place > 0], form) for place, form in enumerate(message.string))
        else:
            yield message, message.id, message.string


def differing(code, found_in):
    return {
        english: translated
        for message, english, translated in forms(code)
        if translated and found_in(english, message) != found_in(translated, message)
    }


def rows(heading):
    """Return a table of the manual, as one mapping from column to cell for each row."""
    section = MANUAL.split(f"## {heading}\n")[1].split("\n## ")[0]
    head, _rule, *body = (
        re.findall(r"\| ?`?([^|]*?)`? ?(?=\|)", line) for line in re.findall(r"^\|.*", section, re.M)
    )
    return [dict(zip(head, row, strict=True)) for row in body]


def test_every_catalogue_is_on_offer():
    assert ["en", *CODES] == locales.CODES and {"de", "fr", "es", "pt-BR"} <= set(CODES)


@pytest.mark.parametrize("name", ["clatter.pot", *(f"{code}.po" for code in CODES)])
def test_no_message_is_missing_or_stale(name):
    listed = {(message.context, message.id) for message in catalogue(name) if message.id}
    assert listed ^ in_the_source() == set(), "Run scripts/translations."
    assert not catalogue(name).obsolete


@each_catalogue
def test_every_message_is_translated(code):
    assert [english for message, english, translated in forms(code) if message.fuzzy or not translated] == []


@each_catalogue
def test_the_compiled_catalogue_is_up_to_date(code):
    write_mo(compiled := io.BytesIO(), catalogue(f"{code}.po"))
    compiled.seek(0)
    wanted, shipped = gettext.GNUTranslations(compiled), locales.catalogue(code)
    assert shipped._catalog | {"": ""} == wanted._catalog | {"": ""}, "Run scripts/translations."
    assert [*map(shipped.plural, range(200))] == [*map(wanted.plural, range(200))]


@each_catalogue
def test_a_translation_has_the_fields_of_its_source(code):
    def fields(template, message):
        found = {tuple(part[1:]) for part in Formatter().parse(template) if part[1] is not None}
        # Any plural may name its count, which English can leave to the grammar.
        is_optional = message.pluralizable and "{count" not in "".join(message.id)
        return found - {("count", "", None)} if is_optional else found

    assert differing(code, fields) == {}


@each_catalogue
def test_a_translation_keeps_its_markup(code):
    assert (
        differing(code, lambda words, _: Counter(re.findall(r"\*\*|~~|`|\n|^-# |^#+ |^> ", words, re.M)))
        == {}
    )


@each_catalogue
def test_commands_and_options_keep_their_english_names(code):
    def typed(words, message):
        commands = re.findall(
            r"(?<![\w/}])/(?:(?:ap|char|clock|condition|fight|odds|saved|session|table|turn) )?[a-z]+", words
        )
        options = re.findall(r"\b[a-z_]+:(?=[\w{…-])(?:True|False)?", re.sub(r"\{\w+:[^}]*\}", "{", words))
        return set(commands), set(options)

    assert differing(code, typed) == {}


@each_catalogue
def test_a_choice_keeps_its_english(code):
    choices = [(one, other) for message, one, other in forms(code) if message.context in ("choice", "topic")]
    assert (
        choices and [pair for pair in choices if pair[0] not in re.findall(r"\w+", pair[1].casefold())] == []
    )


@each_catalogue
def test_the_manual_lists_words_that_are_read(code):
    typed = {one.split(", ")[0]: other for message, one, other in forms(code) if message.context == "typed"}
    for row in filter(lambda row: code in row, rows("Words that you can type")):
        assert names.fold(row[code]) in map(names.fold, typed[row["English"]].split(",")), row


@each_catalogue
def test_a_catalogue_keeps_to_its_glossary(code):
    for row in filter(lambda row: code in row, rows("Glossary")):
        plain = [
            (re.sub(r"[*~]| \{\w+\}|\n.*", "", one), other)
            for message, one, other in forms(code)
            if not message.context
        ]
        found = [other for one, other in plain if one == row["English"]]
        assert found and all(row[code] in other for other in found), (row, found)


@pytest.mark.parametrize("code", ["de", "fr", "es", "pt-BR"])
def test_a_catalogue_says_who_made_it(code):
    assert re.search("made by a model.*native speaker", catalogue(f"{code}.po").header_comment, re.S)
