"""Everything that the mechanics say to a player can be translated."""

import ast
from collections import Counter
from functools import partial
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_dir

from mechanics import (
    Refusal,
    ap,
    attributes,
    games,
    hilo,
    luck,
    names,
    ordinary,
    race,
    simulation,
    variants,
    wota,
)
from mechanics.ap import Pool, Rules
from mechanics.game import Sheet
from mechanics.messages import Message
from mechanics.notation.odds import odds
from tests.pseudo import PSEUDO, missed

MECHANICS = Path(games.__file__).parent
GAMES = [hilo.GAME, wota.GAME, ordinary.GAME]  # A game that somebody adds may keep to plain strings.
SHEET = {"Daring": 3, "Darts": 2, "H": 1, "W12": 2} | {f"Slot {place}": place for place in range(12)}
SAVED = {"Loop": "1+Loop", "Leap": "hilo 3", "Stats": "3x 4d6", "Save": "d20>=11", "Long": "1+" * 140 + "1"}
ROLLS = r"""
    hilo; hilo 100; hilo 1.5; hilo 3+; hilo Dar; hilo Wits; hilo 1[a][b]; hilo 1[ ]; wota; wota 51 1
    wota 3 4; # only; d6+(; d6+; d6 ?; 1d6!p; 1d6!o; 1d6! hit; 1d6+1.5; 2^3; 1d(6); 1d[1,2]; floor(1d6)
    1d6x2; 1d20cs>19; 4d6s; 2k6; 1d6,1d8; [[1d6]]; {1d6}; {1d6,1d8}dl2; adv 1d20; Daring 2d6; 1d20 adv+1 dis
    2d6 adv; 21x d6; d6>d6; (d6)d6; d6[>3]; 2d6r[<<3]; d0; 0d6; 2d6kh0; 2d6dl2; 6d10f1; d6mi5ma2; d6mi7
    d6ma7; d6mi2mi3; d6ma2ma3; d6t2t3; d6t5f1f2; d6!!mi2; d6ro1rr2; d6r7; d6r<1; d6!>15; 20x 51d6; 900d6!
    600d6!>5; d6rr<7; d1!; d6/0; d6/dF; d6*9999999999999; 3+1 # 2d6; 1+Loop; 1+Leap; 1+Stats; 1+Save
    Long+Long; (Slot 0)d6; 4d6k3; 4d6d1; 2d6r1; 2d6ro<5; d6e6; d6!4; d66; 4d6kh3kl2; 4d6kh3ro1; d6ro1!; d6!!
    d20>5; d6//Daring; d6 // hit; d6+W12; d6[2]; +d20; -d20; 2d6++1; 2d6--1; 2d6-H; 3 d6
    1<d6>2; hilo 3>7; hilo 3>d6
"""
TOO_LONG = ["(" * 21 + "1", "1" * 301, "1+" + "ﷺ" * 20, "d6 # " + "!" * 201, "1+" + "Q" * 51]
VARIANTS = ["zz", "up 1", "hit 2 hit 3", "bands 1", "z" * 201]
VARIANT_WORDS = "hit strong slow up down off bands standard"
LISTS = """
    Wits; Wits*=2; Wits 1/2; Wits 1, Wits 2; Wits 10000; -Wits 3; AP 1, AP 2; AP +2/3; AP +0; AP 10000
    AP 9/8; AP 1/2, Max AP 3
"""


def split(samples):
    return [each.strip() for line in samples.strip().splitlines() for each in line.split(";")]


def notes(text):
    line = games.read(games.with_saved(text, SAVED, SHEET))
    # The last face makes the pool of 600 explode without end.
    working = line.game.roll(line.options, Sheet(SHEET), lambda sides: 6 if "600" in text else 2).working
    return working.notes


def endless_fight():
    fighters = [simulation.Fighter(2, Pool(9999, 9999), place < 100) for place in range(200)]
    simulation.forecast(simulation.Battle(fighters, Rules()))


def wording():
    found = [*hilo.SPANS.values(), hilo.span(hilo.Band.FAILURE, variants.read("bands 1 2 3 4"))]
    for typed in ("hit 3 strong 5 slow 2 up 5 down 2 bands 1 2 3 4", "up off down off"):
        found += [variants.meaning(*change) for change in variants.read(typed).changes.items()]
    found += [attributes.POOL_WORDS, wota.split(8, 3).words]
    tallies = [luck.faces(20, Counter())]
    for game in GAMES:
        found += [*game.wording.values(), *(offer.label for offer in game.follow_ups.values())]
        tallies += game.tallies(Counter())
    return found + [text for tally in tallies for text in (tally.name, *tally.labels)]


CASES = [
    *((text, partial(notes, text)) for text in split(ROLLS) + TOO_LONG),
    *((text, partial(attributes.read_sheet, text)) for text in split(LISTS)),
    ("Wits", partial(attributes.read_sheet, "Wits+=1", is_new=True)),
    ("", partial(attributes.read_sheet, ", ".join(f"Slot{place} 1" for place in range(51)))),
    ("Wits", partial(attributes.read_sum, "Wits", {})),
    ("", partial(attributes.read_sum, "", {})),
    ("", partial(games.read, "")),
    ("", partial(games.check, "hilo 3 # " + "!" * 201)),
    ("", partial(ap.set_to, None, 5, 4)),
    ("", partial(ap.set_to, None, 5, 10_000)),
    ("", partial(wota.split, 3, 1, -1)),
    ("", partial(odds, "1000d10000", {})),
    ("", partial(race.races, race.Matchup(50, Pool(9999, 9999), Pool(9999, 9999)))),
    (
        "Od",
        partial(wota.art_of, Sheet({}, modifiers=[attributes.Modifier(n, -1) for n in ("Od", "")]), "3", 3),
    ),
    *((f"{text} {VARIANT_WORDS}", partial(variants.read, text)) for text in VARIANTS),
    ("zz", partial(names.whole_number, "zz")),
    ("", endless_fight),
    ("", wording),
]


@pytest.fixture(scope="module")
def said():
    """What was typed in each case, and the messages that answer it."""

    def answers(case):
        try:
            return case()
        except Refusal as refusal:
            return [refusal.message]

    return [(typed, answers(case)) for typed, case in CASES]


def test_no_word_is_missed_in_the_pseudo_language(said):
    for typed, texts in said:
        assert texts, typed
        for text in map(PSEUDO.render, texts):
            assert not missed(text, typed, *SHEET, "dF"), text


def test_the_sample_has_every_message_that_babel_extracts(said):
    def templates(text):
        if isinstance(text, Message):
            for inner in (*text.parts, *text.fields.values()):
                yield from templates(inner)
        else:
            yield text

    seen = {template for _, texts in said for text in texts for template in templates(text)}
    extracted = {each if isinstance(each, str) else each[0] for _, _, each, *_ in extract_from_dir(MECHANICS)}
    assert len(extracted) > 100
    assert extracted <= seen


def test_a_module_that_has_messages_has_no_refusal_in_a_plain_string():
    for path in MECHANICS.rglob("*.py"):
        source = path.read_text("utf-8")
        for node in ast.walk(ast.parse(source)) if "mechanics.messages" in source else ():
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Refusal":
                assert not isinstance(node.args[0], ast.Constant | ast.JoinedStr), f"{path}:{node.lineno}"


@pytest.mark.parametrize("game", GAMES)
def test_every_result_and_number_has_its_words(game):
    options = game.read({"hilo": "3", "wota": "2 1", "dice": "d6>3"}[game.id])
    for face in (1, 2, 4):
        outcome = game.roll(options, Sheet({}), lambda sides, face=face: face)
        results = [game.follow_up(outcome, offer, lambda sides: 1).result for offer in outcome.offers]
        assert {outcome.result, *results, *outcome.numbers} <= game.wording.keys()


def test_a_refusal_can_be_told_by_its_fields():
    with pytest.raises(Refusal) as caught:
        hilo.roll(100)
    assert caught.value.fields.items() >= {"low": -99, "high": 99, "value": 100}.items()
    with pytest.raises(attributes.Unknown) as caught:
        attributes.find("Wits", {"Daring": 3})
    assert caught.value.fields == {"typed": names.quoted("Wits"), "names": names.listed(["Daring"], "or")}
