import pickle
import subprocess
import sys

import pytest

from mechanics.notation import Attribute, Die, RolledPool, attribute_names, check, resolve

ANA = {
    "Daring": 3,
    "Dex": -2,
    "Defence": 4,
    "Edge": 1,
    "Art of Fighting": 8,
    "Self-Control": 5,
    "Hand-to-Hand": 6,
    "D'Arc": 7,
    "Dfense": 9,
    "力": 10,
    "साहस": 11,
    "Élan": 12,
}


def roll(text, *faces, attributes=ANA):
    left = list(faces)

    def roll_die(sides):
        assert 1 <= left[0] <= sides
        return left.pop(0)

    outcome = resolve({"dice": text}, attributes, roll_die)
    assert not left
    return outcome


def pool(text, *faces):
    return roll(text, *faces).working.rolls[0].pieces[0]


@pytest.mark.parametrize(
    ("text", "faces", "notation", "value"),
    [
        ("d20", [17], "1d20", 17),
        (" 2 D 6 ", [3, 4], "2d6", 7),
        ("２ｄ６", [3, 4], "2d6", 7),
        ("d%", [100], "1d100", 100),
        ("4dF", [1, 2, 3, 3], "4dF", 1),
        ("dFro=-1", [1, 3], "1dFro=-1", 1),
        ("4d6kh3", [2, 6, 1, 4], "4d6kh3", 12),
        ("4d6 K 3", [2, 6, 1, 4], "4d6kh3", 12),
        ("2d20kh", [5, 15], "2d20kh1", 15),
        ("2d20kl1", [5, 15], "2d20kl1", 5),
        ("2d6kh3", [5, 1], "2d6kh3", 6),
        ("4d6dl1", [2, 6, 1, 4], "4d6dl1", 12),
        ("4d6 d1", [2, 6, 1, 4], "4d6dl1", 12),
        ("4d6pl1", [2, 6, 1, 4], "4d6dl1", 12),
        ("4d6ph1", [2, 6, 1, 4], "4d6dh1", 7),
        ("4d6dl1dh1", [2, 6, 1, 4], "4d6dl1dh1", 6),
        ("2d6!", [6, 6, 1, 3], "2d6!", 16),
        ("2d6e6", [6, 6, 1, 3], "2d6!", 16),
        ("1d6e5", [5, 6], "1d6e5", 11),
        ("1d6 ie5", [5, 6, 4], "1d6e>=5", 15),
        ("1d6!>4", [5, 4], "1d6e>4", 9),
        ("2d6!kh2", [6, 5, 3], "2d6!kh2", 11),
        ("2d6kh2!", [6, 5, 3], "2d6!kh2", 11),
        ("2d6ro<3", [2, 1, 3], "2d6ro<3", 4),
        ("1d6ro≤2", [2, 1], "1d6ro<=2", 1),
        ("1d8rr1", [1, 1, 7], "1d8rr1", 7),
        ("1d8r", [1, 1, 7], "1d8rr1", 7),
        ("1d8r2r4", [2, 4, 1], "1d8rr2rr4", 1),
        ("1d8ir2", [1, 2, 7], "1d8rr<=2", 7),
        ("1d6!rr1", [6, 1, 2], "1d6rr1!", 8),
        ("3d6min2MAX5", [1, 3, 6], "3d6mi2ma5", 10),
        ("1d6ma4!", [6, 5], "1d6!ma4", 8),
        ("3d10t8", [7, 8, 10], "3d10t8", 2),
        ("3d10tl7", [7, 8, 10], "3d10t<=7", 1),
        ("3d10 t8 f1", [1, 1, 8], "3d10t8f1", -1),
        ("3d10t8kl2", [9, 9, 9], "3d10kl2t8", 2),
        ("1d8[fire]", [5], "1d8", 5),
    ],
)
def test_pools(text, faces, notation, value):
    rolled = pool(text, *faces)
    assert (rolled.notation, rolled.value) == (notation, value)
    assert pool(notation, *faces) == rolled


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("2+3*4", 14),
        ("(2+3)×4", 20),
        ("10-3-2", 5),
        ("7/2*2", 6),
        ("-7÷2", -4),
        ("7//2", 3),
        ("+3", 3),
        ("5 − 2 – 1", 2),
        ("5--2", 7),
        ("(" * 20 + "1" + ")" * 20, 1),
        ("-" * 299 + "1", -1),
        ("1+" * 149 + "1", 150),
        ("DARING + dex", 1),
        ("Defence*Edge", 4),
        ("dfense", 9),
        ("art  of fighting+fight", 16),
        ("2*Self-Control-1", 9),
        ("self-con", 5),
        ("2*Daring-Edge", 5),
        ("Hand-to-Hand-Self–Control", 1),
        ("D’Arc", 7),
        ("力+साहस+elan", 33),
    ],
)
def test_arithmetic_and_attributes(text, total):
    assert roll(text).numbers == {"Total": total}


def test_each_die_is_marked():
    assert pool("2d6ro1!mi3kh2t5", 1, 6, 2, 4).dice == (
        Die(6, 1, 1, rerolled=True),
        Die(6, 6, 6, success=True),
        Die(6, 2, 3, dropped=True, extra=True),
        Die(6, 4, 4),
    )
    assert pool("1d10t8f1", 1).dice == (Die(10, 1, 1, failure=True),)


def test_pieces_are_in_reading_order():
    outcome = roll("-(dF+dar)*2", 1)
    fudge = RolledPool("1dF", (Die(3, -1, -1),), -1, fudge=True)
    assert outcome.working.rolls[0].pieces == (
        "−",
        "(",
        fudge,
        " + ",
        Attribute("Daring", 3),
        ")",
        " × ",
        "2",
    )
    assert (outcome.result, outcome.attributes) == ("", {"Daring": 3})
    assert pickle.loads(pickle.dumps(outcome.working)) == outcome.working


@pytest.mark.parametrize(
    ("text", "face", "test", "result"),
    [
        ("1d20+5>=15", 10, "≥ 15", "Success"),
        ("1d20+5 ≥ 15", 9, "≥ 15", "Failure"),
        ("1d20>15", 15, "> 15", "Failure"),
        ("d% <= fight*5", 40, "≤ 40", "Success"),
        ("d6==Dex", 2, "= −2", "Failure"),
        ("1d6!>=4", 4, "≥ 4", "Success"),
        ("1d6kh<3", 2, "< 3", "Success"),
    ],
)
def test_tests(text, face, test, result):
    outcome = roll(text, face)
    assert (outcome.working.rolls[0].test, outcome.result) == (test, result)


@pytest.mark.parametrize("text", ["2x 1d6>=4", "2Xd6>=4", "2 1d6>=4"])
def test_repeats(text):
    outcome = roll(text, 3, 4)
    assert (outcome.numbers, outcome.result) == ({"Total 1": 3, "Total 2": 4}, "")
    assert [total.passed for total in outcome.working.rolls] == [False, True]


def test_a_hyphenated_name_follows_repeats():
    assert roll("2xSelf-Control").numbers == {"Total 1": 5, "Total 2": 5}


@pytest.mark.parametrize(
    ("text", "comment"), [("d6 # ½ – of #2 ", "½ – of #2"), ("d6＃攻撃！", "攻撃！"), ("d6 #", "")]
)
def test_comments_are_kept_as_typed(text, comment):
    assert roll(text, 1).comment == comment


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("2d6+3", []),
        ("4d6kh3+1d6!+1d8rr1", []),
        ("2d6ro<3+1d6ro<3", ["ro<3 rerolls 1 and 2, once"]),
        ("2d6r2", ["r2 rerolls 2, until clear"]),
        ("4d6k3", ["k3 keeps the highest 3"]),
        ("3d6e6", ["e6 explodes on 6, and extra dice can explode too"]),
        ("3d10!>7", ["!>7 explodes on 8 to 10, and extra dice can explode too"]),
        ("Daring/2", ["Each division rounds down"]),
        ("3d6>Daring", []),
        ("2d6>=7", []),
        ("1d20>10", ["A tie fails the test; >= and <= let it pass"]),
        ("4d6kh3!", ["Modifiers apply in a fixed order, here 4d6!kh3"]),
    ],
)
def test_notes_say_which_meaning_was_chosen(text, notes):
    assert list(map(str, resolve({"dice": text}, ANA, lambda sides: 3).working.notes)) == notes


def test_a_roll_can_be_checked_without_its_attributes():
    text = "1d20 / dex + Art of Fighting >= dex # Wits"
    check(text)
    assert attribute_names(text) == ["dex", "Art of Fighting"]
    assert attribute_names("4d6 kh3 + dF") == []


def test_rolling_does_not_load_icepool():
    code = "import sys, mechanics.notation as n; n.check('d6'); sys.exit('icepool' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
