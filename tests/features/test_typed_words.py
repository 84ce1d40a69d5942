"""What a card teaches can be typed, in the table's language or the caller's, and English always can."""

from dataclasses import replace

import pytest

from bot import locales
from bot.core import groups, suggestions
from bot.features.attacks import rules as attacks
from bot.features.characters import rules as characters
from bot.features.conditions import rules as conditions
from bot.features.rosters import reading
from bot.features.sessions import rules as sessions
from mechanics.ap import Pool
from tests.playing import refused

# These are a group's name, and how its members are called all together.
MOBS = [
    ("de", "Goblin", "alle Goblins"),
    ("de", "Wolf", "alle Wölfe"),
    ("de", "Spinne", "ALLE SPINNEN"),
    ("de", "Geist", "alle Geister"),
    ("fr", "Loup des marais", "tous les loups des marais"),
    ("fr", "Araignée", "toutes les araignées"),
    ("fr", "Homme-lézard", "tous les hommes-lézards"),
    ("fr", "Chauve-souris", "toutes les chauves-souris"),
    ("fr", "Cheval", "tous les chevaux"),
    ("es", "Ladrón", "todos los ladrones"),
    ("es", "Araña", "todas las arañas"),
    ("pt-BR", "Ladrão", "todos os ladrões"),
    ("pt-BR", "Aranha", "todas as aranhas"),
    ("pt-BR", "Wolf", "all wolves"),
]


def found(seat, typed):
    return [who.name for who in seat(groups.find, typed)]


def speaks(seat, code):
    seat.caller = replace(seat.caller, language=locales.language(code))
    return seat


@pytest.mark.parametrize(("code", "name", "typed"), MOBS)
def test_a_group_is_found_by_its_plural(fight, code, name, typed):
    fight.rules(language=code)
    fight.gm.create(name, "Wits 1", 5, count=2)
    assert found(fight.gm, f"Ogre, {typed}") == ["Ogre", f"{name} 1", f"{name} 2"]
    assert f"{name} *" in fight.gm(suggestions.characters_and_groups, typed, lambda tx, who: True)


@pytest.mark.parametrize(
    ("code", "party", "foes"),
    [
        ("de", "Gruppe", "alle Gegner"),
        ("fr", "groupe", "ennemis"),
        ("es", "grupo", "enemigos"),
        ("pt-BR", "grupo", "inimigos"),
    ],
)
def test_the_sides_are_read_in_the_callers_language_and_in_english(fight, code, party, foes):
    with refused():
        found(fight.gm, party)
    gm = speaks(fight.gm, code)
    assert found(gm, party) == found(gm, "party") == ["Kenji", "Sable"]
    assert found(gm, foes) == found(gm, "foes") == ["Ogre"]


def test_an_unknown_group_is_quoted_as_it_was_typed(fight):
    fight.rules(language="de")
    with refused(typed="Kleine Wölfe"):
        found(fight.gm, "alle Kleine Wölfe")


def test_a_name_wins_over_a_word(fight):
    fight.rules(language="de")
    fight.gm.create("Gegner", "Wits 1", 5, npc=True)
    fight.gm.create("Alle Achtung", "Wits 1", 5, npc=True)
    assert found(fight.gm, "Gegner, alle achtung") == ["Gegner", "Alle Achtung"]


def test_stances_and_a_conditions_switches_are_read_in_all_three_languages(fight):
    fight.rules(language="de")
    ana = speaks(fight.ana, "fr")
    assert [ana(attacks.read_stance, word) for word in ("sicher", "prudente", "safest")] == ["safest"] * 3
    assert [ana(attacks.read_stance, word) for word in ("nie", "jamais", "demander")] == [0, 0, "ask"]
    wanted = ana(conditions.from_form, "Dazed", "", "", "", "einmal, passe hidden")
    assert (wanted.once, wanted.skip, wanted.hidden) == (True, True, True)


def test_a_session_that_nobody_named_is_found_by_what_the_card_calls_it(fight):
    fight.rules(language="de")
    fight.gm(sessions.start, None, True)
    ana = speaks(fight.ana, "fr")
    assert [ana(sessions.find, typed).number for typed in ("Sitzung 2", "Séance 2", "Session 2")] == [2] * 3


@pytest.mark.parametrize(
    "typed",
    [
        "Force 3 et PA 8/12",
        "Force 3, PA 8, PA máximo 12",
        "Force 3, PA 8 sur 12",
        "Force 3 und AP 8 von 12",
        "Force 3, Points d’action 8/12",
    ],
)
def test_pa_is_the_pool_where_the_cards_call_it_so(table, typed):
    table.rules(language="fr")
    table.ana.create("Kenji", typed)
    assert (table.character("Kenji").attributes, table.pool("Kenji")) == ({"Force": 3}, Pool(8, 12))
    table.ana(characters.set_attributes, "PA -2", None)
    assert table.ap("Kenji") == 6


@pytest.mark.parametrize(
    ("typed", "sheet"),
    [
        ("str 4 sur 3 de 2", {"str": 4, "sur": 3, "de": 2}),
        ("str4sur3", {"str": 4, "sur": 3}),
        ("AP 2, sur 3", {"sur": 3}),
        ("Wits 2, y axis 3, e mail 1", {"Wits": 2, "y axis": 3, "e mail": 1}),
    ],
)
def test_another_languages_word_may_be_an_attributes_name(table, typed, sheet):
    table.ana.create("Kenji", typed)
    assert table.character("Kenji").attributes == sheet


def test_pa_stays_an_attribute_in_english_beside_ap_and_on_a_sheet_that_has_it(table):
    table.ana.create("Kenji", "PA 4")
    table.rules(language="fr")
    table.ana(characters.set_attributes, "PA 5", None)
    table.ben.create("Sable", "PA 5, AP 9")
    table.cleo.create("Pip", "PA 5", 9)
    assert [table.character(name).attributes for name in ("Kenji", "Sable", "Pip")] == [{"PA": 5}] * 3
    assert (table.pool("Kenji"), table.ap("Sable", "Pip")) == (None, (9, 9))


async def test_a_roster_may_head_its_pool_pa(server):
    server.gm.speaks("es-ES")
    await server.gm(
        "char import", file=("a.csv", b"Nombre;PA;Fuerza\nOgro;8 de 12;3\nLobo;6 PA;2\nTotales;;5")
    )
    assert (server.pool("Ogro"), server.pool("Lobo")) == ((8, 12), (6, 6))
    assert server.sql("SELECT count(*) FROM characters") == [(2,)]


@pytest.mark.parametrize("code", ["de", "fr", "es", "pt-BR"])
def test_an_export_with_an_attribute_called_pa_imports_unchanged(code, table):
    table.rules(language=code)
    words = table.gm(characters.pool_words, [])
    (row,) = reading.read("a.csv", b"name,ap,PA\nKenji,8 of 12,4", pool_words=words).rows
    assert row.attributes == {"PA": 4}
