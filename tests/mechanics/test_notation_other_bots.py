"""Dice as they are typed for other bots and in other languages."""

import pytest

from mechanics.notation import (
    Attribute,
    Die,
    RolledPool,
    attribute_names,
    attributes_used,
    check,
    resolve,
    split_comment,
)

ANA = {"Daring": 3, "Hide": 2, "Luck": 1, "Self-Control": 5, "W12": 7, "Combat Advantage": 4, "Disguise": 9}


def roll(text, *faces):
    """Also checks that the roll can be saved, and replays from only the attributes that it used."""

    def once(attributes):
        left = list(faces)
        outcome = resolve({"dice": text}, attributes, lambda sides: left.pop(0))
        assert not left
        return outcome

    check(text)
    outcome = once(ANA)
    assert once(outcome.attributes) == outcome
    assert attributes_used(text, ANA) == outcome.attributes
    return outcome


@pytest.mark.parametrize(
    ("text", "faces", "totals"),
    [
        ("3#2d6", [1, 2, 3, 4, 5, 6], [3, 7, 11]),
        ("２ ＃ Daring+W6 # twice", [1, 2], [4, 5]),
        ("2#(Luck)d6", [1, 2], [1, 2]),
        ("3 # goblins", [], [3]),
        ("2d6r[<3]", [2, 5, 4], [9]),
        ("1d6ro[ 1 ][fire]", [1, 1], [1]),
        ("1d6![>=5]", [5, 2], [7]),
        ("3d6kh[2]", [1, 2, 3], [5]),
        ("2d10t[>7]", [7, 8], [1]),
        ("1d6r[fire]", [1, 2], [2]),
        ("2W6+w4+2к8+К%+д6", [1, 2, 3, 4, 5, 100, 6], [121]),
        ("W12+1W12", [1], [8]),
        ("1d20+5 adv", [4, 17], [22]),
        ("1d20+5 DIS", [4, 17], [9]),
        ("d20dis+d4", [4, 17, 1], [5]),
        ("d4+W20[hit] advantage", [1, 4, 17], [18]),
        ("d20+Self-Control adv", [4, 17], [22]),
        ("d20+W12 adv", [4, 17], [24]),
        ("d20ro1>=15 disadvantage", [1, 4, 17], [4]),
        ("(d20 adv)-(d20 dis)", [4, 17, 4, 17], [13]),
        ("d20+Combat adv", [4], [8]),
        ("d20+dis", [4], [13]),
        ("(Daring)d6", [1, 2, 3], [6]),
        ("(Self-Control-Daring) W6!kh1+1", [6, 2, 3], [7]),
        ("(Luck)dF", [1], [-1]),
        ("{1d8!,1d6!}kh1", [7, 6, 2], [8]),
        ("{d8, d6+Self-Control, 4}kh2", [1, 2], [11]),
        ("{d20 adv,{d4,d6}kl}dh1", [9, 8, 3, 2], [2]),
        ("2d10!!k1", [10, 3, 7], [13]),
        ("2d6!!>4kl1", [5, 6, 1, 4], [4]),
        ("2d6!!t8", [6, 2, 6, 1], [1]),
        ("2d6ro1!!dl1", [6, 1, 2, 5], [8]),
        ("1d20 // hide", [9], [4]),
        ("1d20//Self-Control adv", [9, 10], [2]),
        ("10 // Luck+d6", [1], [11]),
        ("1d20//Hide≥3", [9], [4]),
        ("1d20 // d4", [9, 2], [4]),
        ("1d8[a//b]", [5], [5]),
    ],
)
def test_totals(text, faces, totals):
    assert list(roll(text, *faces).numbers.values()) == totals


@pytest.mark.parametrize("comment", ["hide in the cart", "2nd try (again)!", "door #2", "“why?”", "a.b//c"])
def test_two_slashes_start_a_comment(comment):
    outcome = roll(f"1d20 // {comment}", 9)
    assert (outcome.numbers, outcome.comment) == ({"Total": 9}, comment)


@pytest.mark.parametrize(
    ("text", "attributes", "parts"),
    [
        ("3#2d6", None, ("3#2d6", "")),
        ("3#2d6 # a # b", None, ("3#2d6 ", " a # b")),
        ("hilo 3#2d6", None, ("hilo 3", "2d6")),
        ("d6 // hide", None, ("d6 // hide", "")),
        ("d6 // hide", ANA, ("d6 // hide", "")),
        ("d6 // hide", {}, ("d6 ", " hide")),
    ],
)
def test_split_comment(text, attributes, parts):
    assert split_comment(text, attributes) == parts


def test_names_are_found_in_the_new_forms():
    assert attribute_names("{(Daring)W6,W20+Luck adv}kh1 // hide") == ["Daring", "Luck", "hide"]


def test_workings():
    def pieces(*typed):
        return roll(*typed).working.rolls[0].pieces

    assert pieces("(Luck)d6", 4) == (
        "(",
        Attribute("Luck", 1),
        ")",
        RolledPool("d6", (Die(6, 4, 4),), 4, False),
    )
    lost = RolledPool("1d8", (Die(8, 2, 2, dropped=True),), 2, False)
    assert pieces("{d8,3}k1", 2) == ("{", lost, ", ", "3", "}kh1")
    assert pieces("2d6!!kl1", 6, 1, 5)[0].dice == (
        Die(6, 6, 6, dropped=True),
        Die(6, 1, 1, dropped=True, extra=True),
        Die(6, 5, 5),
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("+d20+2", "1d20 adv"),
        ("2x -1d20", "1d20 dis"),
        ("d66", "type d6*10+d6"),
        ("d666", "type d6*100+d6*10+d6"),
        ("1d8!7", "type !>6"),
        ("2d6++1", "not to each die"),
        ("10d6--1", "off each"),
        ("3 d8", "type 3x d8"),
        ("8d6 d4", "drops the lowest 4"),
        ("4d6kh1kl1", "do not add up"),
        ("4d6-L", "dl1"),
        ("1d8[+2]", "does not count"),
        ("W12", "is an attribute"),
        ("1d20 // hide", "// divides"),
        ("1d20 // sneak", "// starts a comment"),
        ("2d6!!", "count as one die"),
    ],
)
def test_a_note_says_how_a_form_was_read_and_names_no_attribute(text, words):
    notes = "\n".join(map(str, resolve({"dice": text}, ANA, lambda sides: 3).working.notes))
    assert words in notes
    assert not any(name.lower() in notes.lower() for name in ANA)


@pytest.mark.parametrize("text", ["d20+2", "5-d20", "d6--1", "d100", "d8!8", "5d6dl1dh1", "2x 3 d8", "2W6"])
def test_plain_forms_have_no_note(text):
    assert resolve({"dice": text}, ANA, lambda sides: 3).working.notes == ()
