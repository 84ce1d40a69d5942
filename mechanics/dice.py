"""The one source of dice."""

import secrets
from collections.abc import Callable

RollDie = Callable[[int], int]


def roll_die(sides: int) -> int:
    """Return a face from 1 to `sides`, from the operating system's randomness."""
    return secrets.randbelow(sides) + 1
