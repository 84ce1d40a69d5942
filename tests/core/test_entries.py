"""What holds for every kind of entry."""

import msgspec
import pytest

from bot.core import features, log
from bot.core.entry import Event
from bot.core.events import Withheld
from bot.features.characters import rules as characters
from bot.features.clocks import rules as clocks
from bot.features.clocks.rules import Clock
from bot.features.dice import damage
from bot.features.dice.events import WithheldRoll
from bot.features.history import rules as history
from bot.features.pools.rules import Spend
from bot.features.sessions import recap


def kinds(base=Event):
    for kind in base.__subclasses__():
        yield from kinds(kind)
        if kind.__struct_config__.tag != kind.__qualname__ and kind.__module__.startswith("bot."):
            yield kind


def test_every_kind_can_be_stored_and_says_how_it_is_reversed_shown_erased_and_worded():
    assert set(kinds()) == {*features.events(), Withheld, WithheldRoll}
    for kind in kinds():
        left_out = [name for name in dir(kind) if getattr(getattr(kind, name), "__isabstractmethod__", False)]
        assert left_out == [], kind


@pytest.mark.parametrize(
    ("write", "record"),
    [(log.record, Spend(-1)), (clocks.CLOCKS.save, Clock(1, "Danger", size=0))],
)
def test_a_record_that_could_not_be_read_back_is_never_stored(fight, write, record):
    before = list(fight.db.iterdump())
    with pytest.raises(msgspec.ValidationError):
        fight.gm(write, record)
    assert list(fight.db.iterdump()) == before


def test_what_was_public_stays_so_when_an_npc_is_hidden(fight):
    fight.gm(damage.by_hand, 3, "Ogre")
    fight.gm(characters.hide, "Ogre", True)
    fight.gm(characters.rename, "Oni", "Ogre")
    fight.gm(damage.by_hand, 4, "Oni")
    (line,) = fight.ana(recap.recap_of, None).lines
    assert (line.name, line.taken) == ("Ogre", 3)
    assert "Oni" not in repr(fight.ana(history.first_page, None, None))
