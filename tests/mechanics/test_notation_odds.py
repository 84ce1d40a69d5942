import pickle
import time
from collections import Counter
from fractions import Fraction
from itertools import pairwise
from math import prod

import icepool
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from mechanics.errors import Refusal
from mechanics.notation import RolledPool, resolve
from mechanics.notation import odds as odds_module
from mechanics.notation.odds import odds

ATTRIBUTES = {"Daring": 3, "Dex": -2}


class NeedsDie(Exception):
    pass


def every_roll(text, most_dice):
    """Each way the roller can go with at most this many dice, and its chance."""
    pending = [((), ())]
    while pending:
        faces, sides = pending.pop()
        left = list(reversed(faces))

        def roll_die(size, left=left):
            if not left:
                raise NeedsDie(size)
            return left.pop()

        try:
            yield resolve({"dice": text}, ATTRIBUTES, roll_die).working.rolls[0], Fraction(1, prod(sides))
        except NeedsDie as need:
            (size,) = need.args
            if len(faces) < most_dice:
                pending += [((*faces, face), (*sides, size)) for face in range(1, size + 1)]


def enumerated(rolls):
    chances = Counter()
    for total, chance in rolls:
        chances[total.value] += chance
    return dict(chances)


def dice_of(total):
    return [die for piece in total.pieces if isinstance(piece, RolledPool) for die in piece.dice]


def explosions(total):
    return sum(die.extra and not die.rerolled for die in dice_of(total))


def rerolls(total):
    return sum(die.rerolled for die in dice_of(total))


def odds_if_legal(text):
    try:
        return odds(text, ATTRIBUTES).first
    except Refusal:
        assume(False)


def joined(*parts):
    return st.tuples(*(st.sampled_from(part) if isinstance(part, list) else part for part in parts)).map(
        "".join
    )


CLAMPS = ["", "", "mi2", "ma2", "mi1"]
KEEPS = ["", "", "kh1", "kl1", "kh2", "kl2", "dl1", "dh1", "dl1dh1", "kh2kl1"]
COUNTS = ["", "", "", "t2", "tl1", "t3f1", "t=1"]
OPERATORS = ["+", "-", "*", "/", "*-"]
CONSTANTS = ["2", "3", "Daring", "Dex"]
POOLS = joined(["1", "2", "3"], ["d2", "d3", "dF"], ["", "", "ro1", "ro>1"], CLAMPS, KEEPS, COUNTS)
SMALL = st.sampled_from([*CONSTANTS, "d2", "d3", "2d2kh", "(d2+Dex*2)"])
FINITE = (
    POOLS | joined(POOLS, OPERATORS, SMALL) | joined(["("], SMALL, OPERATORS, SMALL, [")"], OPERATORS, SMALL)
)


@settings(max_examples=120)
@given(joined(FINITE, ["", ">=2", "<Daring", "=1"]))
@example("2d3ro<4")
def test_odds_equal_the_rollers_every_outcome(text):
    spread = odds_if_legal(text)
    rolls = list(every_roll(text, most_dice=20))
    assert (spread.chances, spread.left_out) == (enumerated(rolls), 0)
    assert list(spread.chances) == sorted(spread.chances)
    assert spread.mean == sum(total.value * chance for total, chance in rolls)
    assert spread.passing == {total.value for total, _ in rolls if total.passed}
    if spread.test:
        assert spread.chance == sum(chance for total, chance in rolls if total.passed)


@settings(max_examples=50)
@given(joined(["1d3", "2d3", "2dF", "1d4"], ["!", "e1"], CLAMPS, KEEPS, COUNTS, ["", "*2", "/2", "+Dex"]))
@example("3d3!dl1dh1")
@example("2d4e>2kh2")
@example("1d3ro1!kh2")
@example("1d3ro3!")
def test_exploding_odds_equal_the_roller_up_to_what_is_left_out(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(odds_module, "_FINE", Fraction(1, 5))  # few enough explosions to enumerate
        spread = odds_if_legal(text)
    rolls = list(every_roll(text, most_dice=6))
    cuts = [enumerated(roll for roll in rolls if explosions(roll[0]) <= most) for most in range(5)]
    assert spread.chances in cuts
    assert 0 < spread.left_out == 1 - sum(spread.chances.values()) <= Fraction(1, 5)


@settings(max_examples=40)
@given(st.lists(SMALL, min_size=2, max_size=4), st.sampled_from(KEEPS[2:]))
@example(["d2", "d3", "2d2", "(Daring)d2kh2"], "dl1dh1")
def test_a_groups_odds_equal_the_rollers_every_outcome(members, keep):
    text = f"{{{','.join(members)}}}{keep}"
    assert odds_if_legal(text).chances == enumerated(every_roll(text, most_dice=20))


@pytest.mark.parametrize("text", ["2d3!!", "2d3!!k1", "2d3!!kl1t4", "3d3!!dl1dh1", "2dF!!=-1kh", "2d3!!t4f1"])
def test_compounding_odds_equal_the_roller_up_to_what_is_left_out(text, monkeypatch):
    monkeypatch.setattr(odds_module, "_FINE", Fraction(2, 5))  # one explosion for each die
    spread = odds(text, {}).first
    rolls = [
        (total, chance)
        for total, chance in every_roll(text, most_dice=2 * int(text[0]))
        if not any(first.extra and second.extra for first, second in pairwise(dice_of(total)))
    ]
    assert spread.chances == enumerated(rolls)
    assert spread.left_out == 1 - sum(spread.chances.values())


def test_a_wild_die_has_the_known_chance():
    spread = odds("{1d8!,1d6!}kh1>=4", {}).first
    assert spread.notation == "{1d8!, 1d6!}kh1"
    assert 0 < Fraction(13, 16) - spread.chance <= spread.left_out < 2e-9


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("2W6+1к8", "2d6+1d8"),
        ("1d20+5 adv>=15", "2d20kh1+5>=15"),
        ("(Daring+1)d6kh3", "4d6kh3"),
        ("2d6r[<3] // reroll", "2d6rr<3"),
        ("3#2d6", "3x 2d6"),
    ],
)
def test_other_spellings_have_the_same_odds(text, same):
    assert odds(text, ATTRIBUTES).first == odds(same, {}).first


@settings(max_examples=30)
@given(joined(["1d3", "2d3", "2d4"], ["rr1", "rr>2", "rr1rr3"], CLAMPS, KEEPS, COUNTS, ["", "+d2"]))
def test_rerolling_until_clear_is_the_roller_given_no_rerolls(text):
    spread = odds_if_legal(text)
    clear = enumerated(roll for roll in every_roll(text, most_dice=3) if not rerolls(roll[0]))
    assert spread.chances == {total: chance / sum(clear.values()) for total, chance in clear.items()}
    assert spread.left_out == 0


@pytest.mark.parametrize(
    ("text", "chance"),
    [("4d6kh3>=15", Fraction(25, 108)), ("2d20kh1+5>=15", Fraction(319, 400)), ("4dF>=2", Fraction(5, 27))],
)
def test_known_chances(text, chance):
    assert odds(text, {}).first.chance == chance


def test_versus():
    result = odds("2d6", {}, versus="1d12")
    assert (result.win, result.tie, result.loss) == (Fraction(1, 2), Fraction(1, 12), Fraction(5, 12))
    assert result.second.notation == "1d12"
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_contest_counts_nothing_that_was_left_out():
    result = odds("d6!", {}, versus="0")
    assert (result.win, result.tie, result.loss) == (1 - result.first.left_out, 0, 0)


def test_what_is_left_out_of_several_pools_adds_up():
    spread = odds("d6! - 2d4!kh1", {}).first
    assert 0 < spread.left_out == 1 - sum(spread.chances.values()) < 2e-9


def test_the_notation_shows_values_and_no_names():
    result = odds("3x 4D6 k3 - (dex) * daring >= Daring # hi", ATTRIBUTES)
    assert (result.first.notation, result.first.test) == ("4d6kh3 − ((−2)) × 3", "≥ 3")
    assert (result.first.repeats, *map(str, result.notes)) == (3, "k3 keeps the highest 3")
    assert result.second is result.win is None


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("10d10", 10 @ icepool.d10),
        ("12d6ro<3-2d100", 12 @ icepool.d6.reroll([1, 2], depth=1) - 2 @ icepool.d100),
        ("d100*1000000+d100", icepool.d100 * 1_000_000 + icepool.d100),
        ("9d6rr2rr3", 9 @ icepool.Die([1, 4, 5, 6])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_long_sums_agree_with_icepool(text, die):
    assert odds(text, {}).first.chances == dict(zip(die.outcomes(), die.probabilities(), strict=True))


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("100d6", 350),
        ("20d20kh10", 152.536),
        ("10d10!", 61.111),
        ("10d6!kh3", 16.332),
        ("30d10t8", 9),
        ("3d1000", 1501.5),
        ("2d1000kh", 667.167),
    ],
)
def test_ordinary_large_requests_are_quick(text, mean):
    started = time.process_time()
    spread = odds(text, {}).first
    assert time.process_time() - started < 2
    assert float(spread.mean) == pytest.approx(mean, abs=1e-3)
    assert spread.left_out < 1e-9


def test_a_costly_explosion_is_cut_off_sooner():
    assert 1e-9 < odds("1d20e>2", {}).first.left_out <= 1e-4


@pytest.mark.parametrize(
    "text", ["1000d10000", "1000d10000kh", "500d100kh250", "3d1000kh2", "d10000*d10000", "1d100e>1"]
)
def test_what_is_plainly_too_costly_is_refused_at_once(text):
    started = time.process_time()
    with pytest.raises(Refusal, match="too costly"):
        odds(text, {})
    assert time.process_time() - started < 2


@pytest.mark.parametrize("texts", [("6/(d6-1)", None), ("d6", "6/(d6-1)")])
def test_odds_refuse_what_the_roller_refuses(texts):
    with pytest.raises(Refusal, match="could divide by 0"):
        odds(texts[0], {}, versus=texts[1])
