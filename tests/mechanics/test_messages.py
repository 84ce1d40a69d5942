import ast
import io
import pickle
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction as F
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

import pytest
from babel import lists, numbers
from babel.messages import Catalog, mofile
from babel.messages.extract import extract, extract_from_dir

from mechanics import Refusal
from mechanics.messages import (
    ENGLISH,
    Language,
    _,
    applied,
    decimal,
    joined,
    layout,
    listed,
    ngettext,
    percent,
    pgettext,
)
from tests import pseudo

ROOT = Path(__file__).parents[2]
SHORT = _("{name} has only {ap:,} AP.", name="Kenji", ap=1200)


def dice(count):
    return ngettext("{count} die", "{count} dice", count)


def columns(rows, width):
    return "\n".join("".join(cell.ljust(width) for cell in row) for row in rows)


@pytest.fixture(scope="module")
def french():
    catalog, compiled = Catalog("fr"), io.BytesIO()
    catalog.add("{name} has only {ap:,} AP.", "Il ne reste que {ap:,} PA à {name}.")
    catalog.add(("{count} die", "{count} dice"), ("{count} dé", *["{count} dés"] * (catalog.num_plurals - 1)))
    catalog.add("Roll", "Lancer", context="button")
    catalog.add("Roll", "Jet")
    mofile.write_mo(compiled, catalog)
    return Language.of("fr", GNUTranslations(io.BytesIO(compiled.getvalue())))


def test_each_reader_gets_their_own_language(french):
    assert french.render(SHORT) == "Il ne reste que 1\u202f200 PA à Kenji."
    assert str(SHORT) == ENGLISH.render(SHORT) == "Kenji has only 1,200 AP."
    assert [french.render(dice(count)) for count in (0, 1, 2)] == ["0 dé", "1 dé", "2 dés"]
    assert [str(dice(count)) for count in (0, 1, 2)] == ["0 dice", "1 die", "2 dice"]
    assert [french.render(each) for each in (_("Roll"), pgettext("button", "Roll"))] == ["Jet", "Lancer"]
    assert french.render(_("Nobody has translated {what}.", what=dice(2))) == "Nobody has translated 2 dés."


def test_what_was_typed_is_never_a_template_nor_translated(french):
    for typed in ("{name} {0} %s {", "Roll"):
        for text in (_("{name}", name=typed), layout("{0}", typed), listed([typed]), typed):
            assert french.render(text) == typed
        assert french.render(listed([typed, typed], "or")) == f"{typed} ou {typed}"
    assert str(_("Type {{1d8,1d6}}kh1.")) == "Type {1d8,1d6}kh1."


def test_a_message_is_a_value():
    def made():
        return joined(" ", applied(str.upper, SHORT), listed([dice(2), percent(F(1, 3))]), layout("{0}", 1))

    assert made() == pickle.loads(pickle.dumps(made())) != SHORT
    assert len({made(), made(), dice(1), dice(2)}) == 3
    with pytest.raises(AttributeError):
        SHORT.parts = ()


def test_a_message_in_an_f_string_fails():
    with pytest.raises(TypeError, match="f-string"):
        f"{SHORT}"


def test_empty_parts_are_known_without_a_reader():
    assert joined(" · ", "", None, 0, False) == listed([]) == applied(str.upper, "") == ""
    assert joined(" · ", "a", "", "b") == "a · b"
    assert str(joined(" · ", "", dice(1), joined(", "), "b")) == "1 die · b"


def test_a_function_is_applied_to_the_translated_text(french):
    assert french.render(layout("**{0}**", applied(str.upper, dice(2)))) == "**2 DÉS**"
    assert french.render(applied(columns, ((_("Roll"), "a"), (dice(1), "b")), 5)) == "Jet  a    \n1 dé b    "


@pytest.mark.parametrize(
    ("message", "english"),
    [
        (decimal(F(1, 8)), "0.13"),
        (decimal(F(-12345, 10), 1), "−1234.5"),
        (decimal(F(-1, 1000)), "0.00"),
        (percent(F(0)), "0.0%"),
        (percent(F(1, 2001)), "<0.1%"),
        (percent(F(1, 2000)), "0.1%"),
        (percent(F(1998, 1999)), "99.9%"),
        (percent(F(1999, 2000)), ">99.9%"),
        (percent(F(1)), "100.0%"),
        (listed("abc"), "a, b and c"),
        (listed("ab", "or"), "a or b"),
    ],
)
def test_english_lists_and_numbers(message, english):
    assert str(message) == english


@pytest.mark.parametrize("code", ["en-GB", "de", "fr", "es", "pt-BR"])
def test_lists_and_numbers_are_as_babel_writes_them(code):
    render, locale = Language.of(code, NullTranslations()).render, code.replace("-", "_")
    for items in ("a", "ab", "abcd"):
        assert render(listed(items)) == lists.format_list(items, locale=locale)
        assert render(listed(items, "or")) == lists.format_list(items, "or", locale)
    assert render(layout("{0:,} {0}", 1234567)) == f"{numbers.format_decimal(1234567, locale=locale)} 1234567"
    assert render(decimal(F(5, 4))) == numbers.format_decimal(1.25, locale=locale)
    assert render(percent(F(1, 8))) == numbers.format_percent(0.125, None, locale, decimal_quantization=False)


def test_english_is_babels_without_loading_it():
    assert replace(Language.of("en-GB", ENGLISH.translations), code="en") == ENGLISH
    code = "import sys; from mechanics.messages import *; str(listed('ab')); sys.exit('babel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_a_refusal_keeps_its_message():
    refusal = pickle.loads(pickle.dumps(Refusal(joined(" ", SHORT, dice(2)), "1d0\n  ^")))
    assert (refusal.message, refusal.excerpt) == (joined(" ", SHORT, dice(2)), "1d0\n  ^")
    assert refusal.fields == {"name": "Kenji", "ap": 1200, "count": 2}
    assert str(refusal) == "Kenji has only 1,200 AP. 2 dice"
    assert (str(Refusal("No {dice}.")), Refusal("No.").fields) == ("No {dice}.", {})


def test_babel_extracts_each_form_with_its_default_keywords():
    source = b'_("{a}.", a=1); ngettext("one", "many", n, a=_("inner")); pgettext("button", "Roll", a=2)'
    found = {(message, context) for _line, message, _notes, context in extract("python", io.BytesIO(source))}
    assert found == {("{a}.", None), (("one", "many"), None), ("inner", None), ("Roll", "button")}


def test_every_template_is_a_literal_that_is_given_its_fields_and_is_extracted():
    places, templates = {"_": [0], "ngettext": [0, 1], "pgettext": [1]}, set()
    for path, call in _nodes(ast.Call):
        for place in places.get(getattr(call.func, "id", ""), ()):
            assert isinstance(call.args[place], ast.Constant), f"{path}:{call.lineno}"
            call.args[place].value.format(**{"count": 1} | {field.arg: 1 for field in call.keywords})
            templates.add(call.args[place].value)
    found = [each[2] for folder in ("mechanics", "bot") for each in extract_from_dir(ROOT / folder)]
    assert {form for each in found for form in ([each] if isinstance(each, str) else each)} == templates


def test_no_function_that_makes_a_message_also_assigns_to_the_underscore():
    for path, function in _nodes(ast.FunctionDef | ast.AsyncFunctionDef):
        nodes = list(ast.walk(function))
        loops = [node for node in nodes if isinstance(node, ast.comprehension)]
        own_scope = {name for loop in loops for name in ast.walk(loop.target)}
        uses = {type(node.ctx) for node in nodes if getattr(node, "id", "") == "_" and node not in own_scope}
        assert uses != {ast.Load, ast.Store}, f"{path}:{function.lineno}"


def _nodes(kind):
    for path in (*ROOT.glob("mechanics/**/*.py"), *ROOT.glob("bot/**/*.py")):
        tree = ast.parse(path.read_text("utf-8"))
        yield from ((path, node) for node in ast.walk(tree) if isinstance(node, kind))


def test_the_pseudo_language_changes_only_prose():
    message = _("-# **{name}** should type `2d6 adv` in /roll, or {{this}}.", name="Kenji")
    assert (
        pseudo.PSEUDO.render(message) == "-# **Kenji** ⟦šĥóúĺđ ţýƥéẽẽẽẽ⟧ `2d6 adv` ⟦íñ⟧ /roll, ⟦óŕ⟧ {⟦ţĥíš⟧}."
    )
    sentence = "Every word of this is translated."
    assert len(pseudo.translate(sentence)) == pytest.approx(1.4 * len(sentence), abs=1)


def test_the_pseudo_language_shows_a_missed_word():
    text = pseudo.PSEUDO.render(_("{name} is {state}. See /log.", name=listed(["Ana", "Ben"]), state="spent"))
    assert pseudo.missed(text, "Ana", "Ben") == ["spent"]


@pytest.mark.parametrize("slip", ["{nome}", "{}", "{name", "{name}}", "{name.x}", "{name:d}"])
def test_a_translation_with_a_slip_in_a_field_gives_way_to_english(slip):
    class Careless(NullTranslations):
        def gettext(self, message):
            return slip

    assert Language.of("it", Careless()).render(SHORT) == str(SHORT)
