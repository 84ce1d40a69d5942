"""A table played through the features' rules on a real SQLite file, with no Discord."""

from contextlib import closing, contextmanager
from functools import cache
from gettext import NullTranslations
from pathlib import Path
from string import Formatter
from tempfile import TemporaryDirectory

import discord
import pytest

from bot.chat import actions
from bot.chat.card import render
from bot.chat.entry_cards import entry_card
from bot.core import log, schema, waiting
from bot.core.entry import EntryRef, EntryView
from bot.core.rights import NotAllowed
from bot.core.transaction import Caller, Place, Transaction, settle_table
from bot.features.characters import rules as characters
from bot.features.characters.rules import NewCharacter
from bot.features.dice.throwing import Request
from bot.features.history import rules as history
from bot.features.history.cog import page_card
from bot.features.rolls import rules as rolls
from bot.features.sessions import rules as sessions
from bot.features.tables import rules as tables
from mechanics import Refusal, games
from mechanics.messages import Language, Message
from tests.books import check_books
from tests.dice import DESIGNERS_DICE, Dice
from tests.discord_limits import COMPONENTS_V2, message_faults

CHANNEL = Place(100)
PRIVATE_THREAD = Place(101, parent_id=100, private=True)


class _NoWords(NullTranslations):
    def gettext(self, message):
        names = {name for _, name, _, _ in Formatter().parse(message) if name}
        return " ".join(f"{{{name}}}" for name in sorted(names))

    def ngettext(self, singular, plural, count):
        return self.gettext(plural)

    def pgettext(self, context, message):
        return self.gettext(message)


_WORDLESS = Language("wordless", _NoWords(), ("{0} {1}", "{0} {1}"), " ", ",", ".", "{0}")


def _bare(value):
    text = _WORDLESS.render(value) if isinstance(value, Message) else value
    return " ".join(text.split()).strip('"“”') if isinstance(text, str) else text


def fields(message):
    """The names and numbers in a message, without our words or quotes: "Ben or a GM" is "Ben"."""
    return {name: _bare(value) for name, value in message.fields.items()} if message else {}


@contextmanager
def refused(kind=Refusal, /, **expected):
    """Expect a refusal of exactly this class, with at least these `fields`."""
    with pytest.raises(kind) as caught:
        yield caught
    found = fields(caught.value)
    assert type(caught.value) is kind, repr(caught.value)
    assert expected.items() <= found.items(), found


def ref(thing):
    """How a button names an entry, or the first of a view's."""
    entry = thing.entry if isinstance(thing, EntryView) else thing
    return EntryRef(entry.number, entry.at)


def card(view):
    return entry_card(view, {})


def faults(drawn):
    """Why Discord would reject a card."""
    sent = render(drawn)
    payload = {"flags": COMPONENTS_V2, "components": sent["view"].to_components()}
    return message_faults(payload, [(file.filename, 0) for file in sent.get("files", ())])


def _buttons_on(drawn):
    return [part for part in render(drawn)["view"].walk_children() if isinstance(part, discord.ui.Button)]


def buttons(view):
    """The class of the action behind each button of an entry's card."""
    return [type(action) for action in offers(card(view), actions.Action)]


def offers(drawn, kind):
    """The actions of that class behind a card's buttons."""
    found = (actions.parse(button.custom_id) for button in _buttons_on(drawn))
    return [action for action in found if isinstance(action, kind)]


class Seat:
    """One person in one place. Calling it runs a function of the rules as one transaction."""

    def __init__(self, table, user_id, name, place=CHANNEL, manages=False):
        self.table, self.id, self.name = table, user_id, name
        self.caller = Caller(user_id, name, place, manages)

    def at(self, place):
        return Seat(self.table, self.id, self.name, place, self.caller.manages)

    def __call__(self, play, /, *args, **kwargs):
        db = self.table.db
        db.execute("BEGIN")
        try:
            self.tx = Transaction(db, self.caller, settle_table(db, self.caller.place), self.table.dice)
            changes = db.total_changes
            result = play(self.tx, *args, **kwargs)
            log.finish(self.tx, changed=db.total_changes != changes)
        except BaseException:
            db.rollback()
            raise
        db.commit()
        return result

    def could(self, play, /, *args):
        """What it would return. The table and its dice stay as they are."""

        def tried(tx):
            with tx.trial() as trial:
                return play(trial, *args)

        dice, self.table.dice = self.table.dice, Dice()
        try:
            return self(tried)
        finally:
            self.table.dice = dice

    def must_leave_to(self, other, play, /, *args, **expected):
        """Check that it is not allowed from this seat, and that it would be from the other."""
        with refused(NotAllowed, **expected):
            self(play, *args)
        other.could(play, *args)

    def refused(self, play, /, *args, **kwargs):
        """The refusal's sentence, for tests of what people are told."""
        with pytest.raises(Refusal) as refusal:
            self(play, *args, **kwargs)
        return str(refusal.value)

    def roll(self, line, *faces, **request):
        """What `/roll` reads, with these faces loaded."""
        self.table.dice.load(*faces)
        return self(rolls.roll_typed, line, Request(**request))

    def refused_roll(self, line, **request):
        return self.refused(rolls.roll_typed, line, Request(**request))

    def read_log(self, character=None, session=None):
        return page_card(self(history.first_page, character, session)).words

    def log_page(self, character=None):
        """The newest entries as this person may see them, by number."""
        return {entry.number: entry for entry in self(history.first_page, character, None).view.entries}

    def create(self, name, attributes=None, ap=None, **options):
        return self(characters.create, NewCharacter(name, attributes, ap, **options))


class Table:
    """Mara has Manage Channels; Ana, Ben and Cleo do not."""

    def __init__(self, path, db, seed):
        self.path, self.db, self.dice = path, db, Dice(seed)
        self.gm = Seat(self, 1, "Mara", manages=True)
        self.ana, self.ben, self.cleo = (
            Seat(self, n, name) for n, name in enumerate(("Ana", "Ben", "Cleo"), 2)
        )

    def lay_fight(self):
        """A session is open, and Mara is its GM. Ana plays Kenji, Ben plays Sable, and there is an Ogre."""
        self.gm(sessions.start, "The Crypt", True)
        self.ana.create("Kenji", "Fighting 8, Daring 3", 12)
        self.ben.create("Sable", "Fighting 6", 10)
        self.gm.create("Ogre", "Smash 8", 17, npc=True)
        return self

    def rules(self, **wanted):
        return self.gm(tables.set_rules, wanted)

    def hit(self, target="Ogre", **request):
        """Kenji's blow of Intensity 9 and Duration 4, rolled at once by the GM."""
        self.dice.load(*DESIGNERS_DICE)
        request = Request(**{"character": "Kenji", "target": target, "evade": 1} | request)
        return self.gm(rolls.roll, games.read("wota 8 3"), request)

    def character(self, name):
        return self.gm(lambda tx: next((who for who in tx.roster() if who.name == name), None))

    def pool(self, name):
        return self.character(name).pool

    def ap(self, *names):
        return tuple(self.pool(name).ap for name in names) if names[1:] else self.pool(names[0]).ap

    @property
    def waits(self):
        """The kind of each thing that holds up play."""
        return [each.kind.id for each in self.gm(waiting.in_public)]

    @property
    def log(self):
        return self.gm(lambda tx: list(log.between(tx)))

    def entry(self, number):
        return self.gm(log.get, number)


@cache
def _empty_database():
    with TemporaryDirectory() as folder:
        schema.prepare(path := Path(folder, "empty.db"))
        return path.read_bytes()


@contextmanager
def open_table(path, seed=1):
    if path.exists():
        schema.prepare(path)
    else:
        path.write_bytes(_empty_database())
    with closing(schema.connect(path)) as db:
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = OFF")
        yield Table(path, db, seed)
    check_books(path)
