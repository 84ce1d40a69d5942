"""The names of the dice faces. A face shows what it does, so a variant may need another drawing of it."""

from mechanics.variants import STANDARD, Variant

# The dice are WotA's Rhythm and Intensity dice, Hilo's, and the plain one that an explosion adds.
_SIDES = {"r": 4, "i": 6, "h": 6, "d": 6}
# Between them, these make each face do everything that it can.
_EXTREMES = (Variant(hit=2, strong=2, up=4, down=3), Variant(strong=6, up=None, down=None))


def effect(die: str, face: int, variant: Variant) -> int:
    """Return 1 if the face hits, is strong or explodes up, -1 if it explodes down, and otherwise 0."""
    tests = {"r": variant.hits, "i": variant.is_strong, "h": variant.direction}
    return int(tests[die](face)) if die in tests else 0


def key(die: str, face: int, variant: Variant) -> str:
    """Return a name such as `r4`, or `r3v` for the other drawing of a face."""
    return f"{die}{face}" + "v" * (effect(die, face, variant) != effect(die, face, STANDARD))


EVERY = {
    key(die, face, variant): (die, face, effect(die, face, variant))
    for variant in (STANDARD, *_EXTREMES)
    for die, sides in _SIDES.items()
    for face in range(1, sides + 1)
}
