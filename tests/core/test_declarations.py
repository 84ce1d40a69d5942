"""A feature that leaves out a duty fails at once, and says which."""

import sqlite3

import msgspec
import pytest
from msgspec.structs import replace

from bot.core import log, views
from bot.core.entry import Event, Plain
from bot.core.events import Withheld
from bot.core.features import Feature
from bot.core.records import Count, Name, OnSheet, Public, Record
from bot.core.store import Store
from bot.core.visibility import Viewer
from bot.features.clocks import rules as clocks
from bot.features.clocks.rules import Clock
from bot.features.pools import rules as pools
from bot.features.saved.rules import SavedRoll


class Part(Record, frozen=True):
    shown: Public[int]
    new: int = 0


class Whole(Record, frozen=True):
    parts: Public[list[Part]]
    on_sheet: OnSheet[str] = ""
    new: list[int] = []  # noqa: RUF012


def declaring(kind):
    with pytest.raises(TypeError) as error:
        Feature(events=[kind])
    return str(error.value)


def test_a_field_is_secret_until_it_is_declared_visible(fight):
    whole, kenji, ogre = Whole([Part(1, new=2)], "Smash", [3]), 1, 3

    def seen_by(seat, character):
        return seat(lambda tx: Viewer(tx).fields_of(whole, character))

    assert seen_by(fight.gm, ogre) == whole
    assert seen_by(fight.ben, kenji) == Whole([Part(1)], "Smash")
    assert seen_by(fight.ben, ogre) == Whole([Part(1)])


def test_the_log_shows_a_player_no_undeclared_field(fight):
    fight.ana.roll("wota Fighting 3", target="Ogre")
    (actor,) = fight.log[-1].event.actors
    seen = fight.ben(lambda tx: views.seen(Viewer(tx), log.get(tx, tx.table.last_entry)))
    assert actor.attributes and seen.event.actors == [replace(actor, owner_id=None, attributes={})]


def test_an_event_must_say_how_it_is_reversed_erased_and_shown():
    class Bare(Event, frozen=True):
        pass

    class Worded(Plain, frozen=True):
        def words(self, view, entry, in_full):
            return ""

    class Typed(Worded, frozen=True):
        name: Public[Name]

    class Unmarked(Worded, frozen=True):
        amount: Count

    assert "reverse" in declaring(Bare)
    assert "erased" in declaring(Typed)
    assert "Unmarked.amount" in declaring(Unmarked)


def test_an_event_that_no_feature_declares_is_never_stored(fight):
    with pytest.raises(msgspec.ValidationError, match="withheld"):
        fight.gm(log.record, Withheld(True))


def test_a_store_that_names_people_must_say_whose_its_records_are():
    with pytest.raises(TypeError, match="owner"):
        Store("saved_rolls", SavedRoll, key=["name"], exported=True, undone=False, owner=None)


def test_a_field_without_a_column_is_not_dropped(fight):
    class Wider(Clock, frozen=True):
        colour: str = ""

    store = Store("clocks", Wider, key=["number"], exported=True, undone=False, owner=None)
    with pytest.raises(sqlite3.OperationalError, match="colour"):
        fight.gm(store.save, Wider(1, "Danger", 4))


def test_a_change_that_undo_could_not_reach_is_refused(fight):
    def unlogged(tx):
        clocks.CLOCKS.save(tx, Clock(1, "Danger", 4))
        pools.spend(tx, 1, "Kenji")

    with pytest.raises(TypeError, match="clocks"):
        fight.gm(unlogged)
    assert fight.gm(clocks.CLOCKS.all) == []


def test_a_change_to_a_characters_record_is_refused_unless_its_entry_names_them(fight):
    class Item(Record, frozen=True):
        character: Count

    items = Store("items", Item, key=["character"], exported=True, undone=True, owner="character")

    def give(tx, **envelope):
        tx.db.execute("CREATE TEMP TABLE items (table_id, character, PRIMARY KEY (table_id, character))")
        items.save(tx, Item(3))
        log.record(tx, clocks.ClockAdded(Clock(1, "Danger", 4)), **envelope)
        return items.all(tx)

    for envelope in ({}, {"character": 1}):
        with pytest.raises(TypeError, match="character="):
            fight.gm(give, **envelope)
    assert fight.gm(give, character=3) == [Item(3)]
