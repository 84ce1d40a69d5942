"""Reading a roster from text, in a file whose name gives no hint of its kind."""

import pytest

from bot.features.rosters.reading import read
from mechanics.errors import Refusal


def roster(text):
    return read("table", text.encode())


def refusal(text):
    with pytest.raises(Refusal) as caught:
        roster(text)
    return str(caught.value)
