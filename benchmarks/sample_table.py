"""One realistic table, played through the bot's own rules: a GM, four players and two NPCs."""

import random
from collections.abc import Iterator
from itertools import cycle
from sqlite3 import Connection

from benchmarks.bots import ATTRIBUTES, RHYTHM
from bot.core import posts
from bot.core.entry import Entry, EntryRef
from bot.core.posts import Posted
from bot.core.store import Scope
from bot.core.transaction import Caller, Place, Transaction, settle_table
from bot.features.attacks import rules as attacks
from bot.features.characters import rules as characters
from bot.features.dice import damage
from bot.features.dice.throwing import Request
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.sessions import rules as sessions
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from mechanics import hilo, wota
from mechanics.games import Line

GM = "Gail"
PLAYERS = {"Ana": "Kenji", "Ben": "Mira", "Cat": "Oswin", "Dev": "Tamsin"}
NPCS = ("Ogre", "Troll")
_ATTACK = Line(wota.GAME, wota.Options("Fighting", RHYTHM))
_PEOPLE = [GM, *PLAYERS]
IDS_A_TABLE = len(_PEOPLE)
CROWD = 100


def channel_id(table: int) -> int:
    return 2 * 10**17 + table


def user_id(table: int, person: str) -> int:
    return 10**17 + table * IDS_A_TABLE + _PEOPLE.index(person)


class SampleTable:
    """The first table of an empty database."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._dice = random.Random()
        for npc in NPCS:
            characters.create(self._as(GM), characters.NewCharacter(npc, ATTRIBUTES, ap=150, npc=True))
        for player, name in PLAYERS.items():
            characters.create(self._as(player), characters.NewCharacter(name, ATTRIBUTES, ap=60))

    @property
    def id(self) -> int:
        return self._as(GM).table.id

    @property
    def entries(self) -> int:
        return self._as(GM).table.last_entry

    def play_session(self, entries: int) -> None:
        """Sessions of one length go exactly alike. Each is left open, on a roll that the GM can undo."""
        self._dice.seed(0)
        last = self.entries + entries
        sessions.start(self._as(GM), None, refill=True)
        play = self._play()
        while self.entries < last - 2:
            next(play)
        turns.next_turn(self._as(GM))
        self._posted(rolls.roll(self._as(GM), _ATTACK, Request(NPCS[0])).entry)

    def end_session(self) -> None:
        sessions.end(self._as(GM))

    def create_crowd(self) -> None:
        characters.create(self._as(GM), characters.NewCharacter("Goblin", ATTRIBUTES, ap=6, count=CROWD))

    def _play(self) -> Iterator[object]:
        """Yields after each entry."""
        npcs = cycle(NPCS)
        for victim, victims_character in cycle(PLAYERS.items()):
            for player in PLAYERS:
                yield from self._attack(player, Request(target=next(npcs)), defender=GM)
                leap = Line(hilo.GAME, hilo.Options("Daring"))
                yield self._posted(rolls.roll(self._as(player), leap, Request(label="Leap clear")).entry)
            yield from self._attack(GM, Request(next(npcs), target=victims_character), defender=victim)
            yield self._posted(
                rolls.roll_typed(self._as(GM), "2d6+3", Request(label="Morale", secret=True)).entry
            )
            yield pools.spend(self._as(victim), 2, None)
            yield undo.undo(self._as(victim), None)
            yield turns.next_turn(self._as(GM))

    def _attack(self, attacker: str, request: Request, defender: str) -> Iterator[object]:
        declared = rolls.roll(self._as(attacker), _ATTACK, request).entry
        yield self._posted(declared)
        view = attacks.defend(
            self._as(defender), EntryRef(declared.number, declared.at), self._dice.randint(0, 1)
        )
        rolled = view.entries[1]
        yield rolled
        if rolled.event.waits:
            yield damage.apply(self._as(defender), EntryRef(rolled.number, rolled.at))

    def _posted(self, entry: Entry) -> Entry:
        """Not editable, because the loopback Discord has never seen its message."""
        posts.save_card(
            Scope(self._db, self.id), entry.number, Posted(channel_id(1), 3 * 10**17 + entry.number, 1, False)
        )
        return entry

    def _as(self, person: str) -> Transaction:
        caller = Caller(user_id(1, person), person, Place(channel_id(1)))
        table = settle_table(self._db, caller.place)
        return Transaction(self._db, caller, table, lambda sides: self._dice.randint(1, sides))
