import io
from itertools import combinations

import pytest
from PIL import Image, ImageChops

from bot.charts.face_art import draw_all


@pytest.fixture(scope="module")
def faces():
    return {name: Image.open(io.BytesIO(png)) for name, png in draw_all().items()}


def as_seen(face, background):
    """At the size of an inline emoji, without colour."""
    page = Image.alpha_composite(Image.new("RGBA", face.size, background), face)
    return page.convert("L").resize((22, 22), Image.Resampling.LANCZOS)


def share_that_differs(first, second):
    return sum(ImageChops.difference(first, second).histogram()[64:]) / (first.width * first.height)


def test_every_face_is_an_emoji_with_a_clear_background(faces):
    sides = {"r": 4, "i": 6, "h": 6, "d": 6}
    standard = {f"{die}{value + 1}" for die, count in sides.items() for value in range(count)}
    assert standard <= set(faces) and len(faces) == len(standard) + 12
    for face in faces.values():
        assert (face.format, face.size, face.mode) == ("PNG", (128, 128), "RGBA")
        assert (face.getpixel((0, 0))[3], face.getpixel((64, 64))[3]) == (0, 255)


@pytest.mark.parametrize("background", ["#313338", "#ffffff"])
@pytest.mark.parametrize("game", ["ri", "hd"])
def test_no_two_faces_of_a_game_look_alike_when_small_and_grey(faces, game, background):
    seen = {name: as_seen(face, background) for name, face in faces.items() if name[0] in game}
    for first, second in combinations(seen, 2):
        # No card has both drawings of one face.
        assert first[:2] == second[:2] or share_that_differs(seen[first], seen[second]) > 0.015, (
            first,
            second,
        )


@pytest.mark.parametrize(
    ("special", "plain"),
    [("r4", "r3"), ("r3v", "r3"), ("h5v", "h5"), ("h1", "h1v"), ("h1", "h2"), ("h6", "h5"), ("h1", "h6")],
)
def test_special_faces_have_their_own_outline(faces, special, plain):
    assert share_that_differs(faces[special].getchannel("A"), faces[plain].getchannel("A")) > 0.1


def test_high_intensity_faces_are_much_lighter_than_low_ones(faces):
    greys = [faces[f"i{value}"].crop((14, 14, 114, 114)).convert("L") for value in range(1, 7)]
    lightness = [max(grey.getcolors())[1] for grey in greys]  # the commonest shade
    assert min(lightness[3:]) > max(lightness[:3]) + 100
