"""What people type."""

import contextlib

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechanics import Refusal, attributes, games, names
from mechanics.attributes import Term

SHEET = {"Daring": 3, "Art of Fighting": 8, "Self-Control": 2, "Wits": -1, "Wit": 5, "Éclat": 4, "力": 6}


@pytest.mark.parametrize(
    ("typed", "value"),
    {
        "+3": 3,
        " 3 ": 3,
        "−2": -2,
        "–2": -2,
        "３": 3,
        "٣": 3,
        "daring + 1": 4,
        "DARING": 3,
        "Art of Fighting": 8,
        "fight": 8,
        "dar−wits": 4,
        "self-control-1": 1,
        "1--2": 3,
        "wit": 5,
        "e\u0301clat": 4,
        "eclat": 4,
        "力＋１": 7,
        "Wits (-1)": -1,
        "ー2": -2,
        "Daringー1": 2,
        "力ｰ１": 5,
        "Daring ㅡ Wit": -2,
        "Daring➕1➖2": 2,
        "art fight+1": 9,
    }.items(),
)
def test_sums(typed, value):
    assert attributes.read_sum(typed, SHEET).value == value


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("wi", "Wits or Wit"),
        ("luck", "Choose from Daring"),
        ("3+", "stops short"),
        ("2.5", "whole"),
        (" ", "blank"),
        ("Daring+1[help", "one label in brackets"),
        ("Daring+[help]", "one label in brackets"),
        ("1[a][b]", "one label in brackets"),
        ("1[help]2", "one label in brackets"),
        ("1[ ]", "label cannot be blank"),
    ],
)
def test_sums_that_are_refused(typed, words):
    with pytest.raises(Refusal, match=words):
        attributes.read_sum(typed, SHEET)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Daring 3, Art of Fighting 8", {"Daring": 3, "Art of Fighting": 8}),
        ("daring=3; wits: -1", {"daring": 3, "wits": -1}),
        ("Daring 3 Wits 2", {"Daring": 3, "Wits": 2}),
        ("Daring +3,Wits −２.", {"Daring": 3, "Wits": -2}),
        ("Self-Control 2\nLore 2: 5", {"Self-Control": 2, "Lore 2": 5}),
        ("力３、速さ２", {"力": 3, "速さ": 2}),
        ("Daring12", {"Daring": 12}),
        ("Luck ー2, 運ー1, パワー2, スピード ー3", {"Luck": -2, "運": -1, "パワー": 2, "スピード": -3}),
        ("Hide/Sneak 2 / Bow & Arrow 1", {"Hide/Sneak": 2, "Bow & Arrow": 1}),
        ("- Daring (3)\n- Wits (-1)", {"Daring": 3, "Wits": -1}),
        ("Lore (Old) 2, Tier 1/2: 4", {"Lore (Old)": 2, "Tier 1/2": 4}),
        ("Str14Dex12", {"Str": 14, "Dex": 12}),
        ("Str14Dex12Con10 Wis8", {"Str": 14, "Dex": 12, "Con": 10, "Wis": 8}),
        ("Str+1Dex-2", {"Str": 1, "Dex": -2}),
        ("Str:14Dex:12", {"Str": 14, "Dex": 12}),
        ("力量14敏捷12", {"力量": 14, "敏捷": 12}),
        ("力量：６０敏捷：７０", {"力量": 60, "敏捷": 70}),
        ("शक्ति14गति12", {"शक्ति": 14, "गति": 12}),
        ("Slot1 4", {"Slot1": 4}),
        ("Slot1 4 Slot2 -3, Mk2Slot1 2", {"Slot1": 4, "Slot2": -3, "Mk2Slot1": 2}),
        ("Str14 2H Sword 3", {"Str": 14, "2H Sword": 3}),
        ("R2D2 5, H2O 3, B2B:1, Spells 1st 4", {"R2D2": 5, "H2O": 3, "B2B": 1, "Spells 1st": 4}),
        ("Str 8 (-1) Dex16 (+3)", {"Str": 8, "Dex": 16}),
        ("XP 9999, Debt -9999", {"XP": 9999, "Debt": -9999}),
    ],
)
def test_lists(typed, read):
    assert attributes.read_sheet(typed).values == read


@pytest.mark.parametrize(
    "typed",
    ["", "Daring", "3", "Daring 3.5", "Daring 3,5", "Daring 10000", "a 1, A 2", "3 4", "Daring 3, Wits"],
)
def test_lists_that_are_refused(typed):
    with pytest.raises(Refusal):
        attributes.read_sheet(typed)


@pytest.mark.parametrize("between", [" / ", "/", "|", " - ", ". ", " & ", ", and ", "・", " • ", "،", "／"])
def test_whatever_stands_between_attributes(between):
    assert attributes.read_sheet(f"Fighting: 8{between}Daring: 3").values == {"Fighting": 8, "Daring": 3}


@pytest.mark.parametrize(
    "typed",
    ["HP 8/12", "HP 8 of 12", "Damage 1d6", "Damage1d6", "Biss 2W6", "Area 5x5", "Range 1-3", "Saves 1/2/3"],
)
def test_part_of_a_value_never_joins_the_name(typed):
    with pytest.raises(Refusal, match="whole number"):
        attributes.read_sheet(typed)


@pytest.mark.parametrize(
    ("typed", "pool"),
    [
        ("", None),
        ("AP 120", (120, 120)),
        ("action points: 8 of 12", (8, 12)),
        ("AP 8 / 12", (8, 12)),
        ("Max AP 12", (12, 12)),
        ("AP (max) 12, ap 0", (0, 12)),
    ],
)
def test_a_pool_in_a_list(typed, pool):
    listed = attributes.read_sheet(f"Fighting 8, {typed} / Sap 1")
    assert (listed.values, listed.pool) == ({"Fighting": 8, "Sap": 1}, pool)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("AP 1, Action Points 2", "twice"),
        ("AP 12/8", "above the maximum"),
        ("AP 8/12, Max AP 10", "both 12 and 10"),
        ("AP 10000", "from 0 to 9,999"),
        ("AP +0", "from 1 to 9,999"),
        ("AP +2/12", "no maximum"),
        ("Max AP +2", "no maximum"),
        ("AP -2, Max AP 12", "no maximum"),
        ("AP +2, AP -1", "twice"),
    ],
)
def test_pools_that_are_refused(typed, words):
    with pytest.raises(Refusal, match=words):
        attributes.read_sheet(typed)


@pytest.mark.parametrize(
    ("typed", "steps"),
    [
        ("Wits+=2, XP-=5", {"Wits": 2, "XP": -5}),
        ("Wits += 2 XP −= 5", {"Wits": 2, "XP": -5}),
        ("力＋＝２", {"力": 2}),
        ("Lore 2+=1, Slot1-=1, Self-Control+=-1", {"Lore 2": 1, "Slot1": -1, "Self-Control": -1}),
    ],
)
def test_steps_in_a_list(typed, steps):
    listed = attributes.read_sheet(typed)
    assert (listed.values, listed.steps, listed.signed) == (steps, set(steps), set())


@pytest.mark.parametrize("typed", ["Wits*=2", "Wits/=2", "Wits+=", "Wits++", "Wits+=1d4", "Wits+=1, wits 2"])
def test_steps_that_are_refused(typed):
    with pytest.raises(Refusal):
        attributes.read_sheet(typed)


def test_dice_are_not_a_name_cut_short():
    assert names.matches("d6", ["Dragon 6"]) == names.matches("W6", ["Wand 6"]) == []


def test_labelled_modifiers():
    assert attributes.read_sum("self-control[calm] +1 [Ana's help]-2[off-hand, +dark]", SHEET).terms == (
        Term(1, 2, "Self-Control", "calm"),
        Term(1, 1, None, "Ana's help"),
        Term(-1, 2, None, "off-hand, +dark"),
    )


def test_brackets_and_dashes_in_a_name_stay_the_names():
    sheet = {"Lore [Old-Ones]": 4, "Xーray": 2}
    for typed in ("lore [old-ones]+xーray", "Lore[Old-Ones]+2", "Lore [Old-Ones][book]+2", "lore [old+2"):
        assert attributes.read_sum(typed, sheet).value == 6
    with pytest.raises(attributes.Unknown):
        attributes.read_sum("Lore [Nature]", sheet)


def test_only_a_missing_attribute_is_unknown():
    with pytest.raises(attributes.Unknown, match="no attribute called “luck”"):
        attributes.find("luck", SHEET)
    with pytest.raises(Refusal) as caught:
        attributes.find("wi", SHEET)
    assert not isinstance(caught.value, attributes.Unknown)


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("gob 1", ["Goblin 1"]),
        ("gob1", ["Goblin 1"]),
        ("goblin10", ["Goblin 10"]),
        ("gob2", []),
        ("gob 2", []),
        ("gob", ["Goblin 10", "Goblin 1", "Goblin 20"]),
        ("1 gob", []),
        ("staerke", ["Stärke"]),
        ("STAER", ["Stärke"]),
        ("Jörg", ["Joerg"]),
        ("Mueller", ["Mueller"]),
        ("muller", ["Müller"]),
        ("", []),
    ],
)
def test_finding_a_name(typed, found):
    known = ["Goblin 10", "Goblin 1", "Goblin 20", "Stärke", "Joerg", "Müller", "Mueller"]
    assert names.matches(typed, known) == found


@pytest.mark.parametrize(("one", "other"), [("D’Arc", "d'arc"), ("Zoë", "ZOE\u0308"), ("Łukasz", "lukasz")])
def test_spellings_of_one_name(one, other):
    assert names.fold(one) == names.fold(other)


@pytest.mark.parametrize(("one", "other"), [("カン", "ガン"), ("किला", "कल")])
def test_marks_that_are_not_accents_make_another_name(one, other):
    assert names.fold(one) != names.fold(other)


@pytest.mark.parametrize(
    ("typed", "game", "inputs"),
    [
        ("hilo Daring+1", "hilo", {"trait": "Daring+1"}),
        ("HILO−2 # leap", "hilo", {"trait": "-2"}),
        ("wota Art of Fighting ３", "wota", {"art": "Art of Fighting", "rhythm": 3, "evade": None}),
        ("wota 7 + 1 3", "wota", {"art": "7 + 1", "rhythm": 3, "evade": None}),
        ("Hilonium+d6", "dice", {"dice": "Hilonium+d6"}),
    ],
)
def test_short_forms(typed, game, inputs):
    line = games.read(typed)
    assert (line.game.id, msgspec.to_builtins(line.options)) == (game, inputs)


@given(
    st.text()
    | st.text("+-, =:.3３−dar ing#[]/(ー", max_size=20).map(lambda text: "wota " * (len(text) % 2) + text)
)
def test_any_text_is_read_or_refused(typed):
    assert names.tidy(names.tidy(typed)) == names.tidy(typed)
    for read in (attributes.read_sheet, games.check, lambda text: attributes.read_sum(text, SHEET)):
        with contextlib.suppress(Refusal):
            read(typed)
