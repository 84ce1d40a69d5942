"""Every kind of card at its largest, drawn from play at a scratch table, for `clatter doctor --channel`."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import product
from pathlib import Path
from sqlite3 import Connection
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from bot.charts import Chart
from bot.chat import mentions
from bot.chat.card import TEXT_LIMIT, Button, Card
from bot.chat.entry_cards import FaceEmoji, entry_card
from bot.core import contacts, schema
from bot.core.entry import EntryView
from bot.core.records import Gm, Person
from bot.core.rights import NeedsConsent
from bot.core.transaction import Caller, Place, Transaction, settle_table
from bot.features.attacks import rules as attacks
from bot.features.board import cog as board_cog
from bot.features.board import rules as board
from bot.features.calls import rules as calls
from bot.features.characters import cards as character_cards
from bot.features.characters import rules as characters
from bot.features.clocks import rules as clocks
from bot.features.conditions import cog as condition_cog
from bot.features.conditions import rules as conditions
from bot.features.contests import rules as contests
from bot.features.dice.throwing import Request
from bot.features.fights import cog as fight_cog
from bot.features.fights import rules as fights
from bot.features.help.cog import help_card
from bot.features.help.pages import TOPICS
from bot.features.history import rules as history
from bot.features.history.cog import page_card
from bot.features.odds import wota_answer
from bot.features.ownership import cards as ownership_cards
from bot.features.ownership import cog as ownership_cog
from bot.features.panel import rules as panel
from bot.features.panel.cog import panel_card, questions_card
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.rosters import cog as roster_cog
from bot.features.rosters import rules as rosters
from bot.features.rosters.cells import Roster, Row
from bot.features.saved import rules as saved
from bot.features.sessions import cog as session_cog
from bot.features.sessions import rules as sessions
from bot.features.sessions.recap import recap_of
from bot.features.tables import cog as table_cog
from bot.features.tables import rules as tables
from bot.features.turns import cards as turn_cards
from bot.features.turns import ordering
from bot.features.turns import rules as turns
from bot.features.undo import cog as undo_cog
from bot.features.undo import rules as undo
from bot.features.welcome import cards as welcome_cards
from bot.features.welcome import rules as welcome
from mechanics import advice, limits, race
from mechanics.messages import ENGLISH, Language, Text, _

P = ParamSpec("P")
T = TypeVar("T")


def _longest(words: str, limit: int = limits.NAME) -> str:
    return f"{words} ".ljust(limit, "w")


_HERO, _MOB, _ART = _longest("Hero"), _longest("Rat", limits.NAME - 4), _longest("Art")
_LABEL = _longest("A test", limits.LABEL)
_OTHER_ARTS = [_longest(f"Skill {a}{b}") for a, b in product("abcdefg", repeat=2)]
_LONERS = [_longest(f"Foe {a}{b}") for a, b in product("abcde", repeat=2)]  # A recap lists each by itself.
_SHEET = dict.fromkeys((_ART, *_OTHER_ARTS), limits.ART)
_Drawn = Iterator[tuple[str, Card | EntryView] | tuple[str, Card, Sequence[tuple[Chart, Text]]]]


class Sample(NamedTuple):
    kind: str
    card: Card
    charts: Sequence[tuple[Chart, Text]] = ()  # Each has its alt text, and is edited into the posted card.


class _Seat:
    """Somebody at the scratch table. Calling it runs a function of the rules as them."""

    def __init__(self, db: Connection, user_id: int, name: str, manages: bool = False) -> None:
        self.person = Person(user_id, name)
        self._db, self._caller = db, Caller(user_id, name, Place(1), manages)
        self._dice = random.Random(user_id)

    def __call__(
        self, play: Callable[Concatenate[Transaction, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        table = settle_table(self._db, self._caller.place)
        tx = Transaction(self._db, self._caller, table, lambda sides: self._dice.randint(1, sides))
        return play(tx, *args, **kwargs)


def draw_all(
    folder: Path, faces: FaceEmoji, command_ids: dict[str, str], language: Language = ENGLISH
) -> list[Sample]:
    """Play in a new database in this folder, and return the cards. None of them pings anybody."""
    schema.prepare(path := folder / "scratch.db")
    with closing(schema.connect(path)) as db:
        gm, player = _Seat(db, 1, "A GM", manages=True), _Seat(db, 2, "A player")
        db.execute("BEGIN")
        drawn = [*_preparing(gm, player), *_playing(gm, player), *_looking_back(gm, player)]
        db.commit()
        table = gm(lambda tx: tx.table)
        found = gm(contacts.look_up, [player.person.user_id])
    help_cards = [help_card(topic, command_ids) for topic in (None, *TOPICS)]
    drawn += [
        ("An export", ownership_cards.export(path, table.id, "json", limits.UPLOAD_BYTES)[0]),
        ("The question before a wipe", ownership_cog.wipe_card(table, exported=True)),
        ("Help", max(help_cards, key=lambda card: len(card.words))),
    ]
    samples = []
    for kind, shown, *charts in drawn:
        card = entry_card(shown, faces, language) if isinstance(shown, EntryView) else shown.to(language)
        samples.append(Sample(kind, mentions.addressed(card.without_news(), found, {}), *charts))
    return samples


def _preparing(gm: _Seat, player: _Seat) -> _Drawn:
    asking = NeedsConsent(gm(lambda tx: tx.table.id), Gm(gm.person.user_id))
    yield "A request to be GM", table_cog.consent_card(asking, gm.person.user_id, gm.person.name)
    for number in range(limits.GMS - 1):
        gm(tables.name_gm, Gm(100 + number), Person(100 + number, _longest(f"GM {number}")))
    gm(tables.set_rules, {"evade_cap": limits.EVADE_CAP, "variant": "hit 3, strong 5, up 5, bands 0 7 14 21"})
    gm(tables.name_gm, Gm(gm.person.user_id))
    yield "A table's set-up", table_cog.setup_card(gm(tables.show), {}, _("This table"))
    attributes = ", ".join(f"{art} {limits.ART}" for art in _SHEET)
    player(characters.create, characters.NewCharacter(_HERO, attributes, limits.AP))
    rats = [f"{_MOB} {number}" for number in range(1, limits.CHARACTERS - len(_LONERS))]
    cast = Roster(tuple(Row(name, limits.AP, limits.AP, _SHEET) for name in (*rats, *_LONERS)), ())
    yield "An import", roster_cog.import_card(gm(rosters.take_in, cast))
    yield "A sheet", character_cards.sheet_card(player(characters.show, None))
    yield "The list of characters", character_cards.roster_card(gm(characters.roster))
    for number in range(limits.CLOCKS):
        gm(clocks.add, _longest(f"Clock {number}"), limits.CLOCK_SIZE, hidden=number > 0)
    for number in range(limits.SAVED_ROLLS):
        gm(saved.save, _longest(f"Roll {number}"), "d6")
    game = gm(welcome.set_up, _longest("Session"), "", quick=False)
    yield "A session's start", session_cog.start_card(gm(sessions.start, _longest("Session"), True))
    yield "A new game", welcome_cards.game_card(game)
    yield "The welcome", welcome_cards.welcome_card()
    yield "An order of play", gm(ordering.set_order, f"d20+{_ART}")


def _playing(gm: _Seat, player: _Seat) -> _Drawn:
    attack, mob, rat = f"wota {_ART} {limits.ART // 2}", f"{_MOB} *", f"{_MOB} 1"
    yield "A Hilo roll", (first := player(rolls.roll_typed, f"hilo {_ART}", Request(label=_LABEL)))
    yield "A WotA roll", gm(rolls.roll_typed, attack, Request(_HERO, _LABEL, target=rat, evade=0))
    yield "A dice roll", player(rolls.roll_typed, f"{limits.DICE}d{limits.SIDES}", Request(label=_LABEL))
    yield "A blind roll", player(rolls.roll_typed, "d20", Request(label=_LABEL, blind=True))
    declared = gm(rolls.roll_typed, attack, Request(mob, _LABEL, target=_HERO))
    yield "An attack that waits", declared
    yield "A group's roll", player(attacks.defend, declared.entry.ref, 0)
    mobbing = Request(f"{_MOB} 20, {_MOB} 21, {_MOB} 22", _LABEL, target=f"{_HERO}, {_MOB} 30, {_MOB} 31")
    yield "An attack on several", gm(rolls.roll_typed, attack, mobbing)
    for number in range(limits.CONDITIONS):
        added = gm(
            conditions.add, conditions.Wanted(_longest(f"Test {number}"), 1, _ART, limits.TURNS), _HERO
        )
    yield "A condition", added
    opening = condition_cog.OpenConditions(added.table_id, 1, False)
    yield "The menus of conditions", condition_cog.picker_card(opening, gm(conditions.picker, _HERO), None)
    challenge = player(contests.challenge, _ART, Request(label=_LABEL, target=rat))
    yield "A challenge", challenge
    yield "An opposed roll", gm(contests.oppose, challenge.entry.ref, _ART)
    yield "A call for rolls", gm(calls.call, _ART, None, f"{_HERO}, {mob}", Request(label=_LABEL))
    for number in range(2, 18):
        player(rolls.roll_typed, attack, Request(target=f"{_MOB} {number}"))
    yield "The board", board_cog.board_card(gm(board.current), live=True)
    aimed = gm(panel.show, panel.Choices(2, target=1))
    yield "A GM's panel", panel_card(aimed, None, {}, drawn=0)
    yield "A panel's splits", panel_card(aimed, None, {"splits": 1}, drawn=0)
    yield "A panel's questions", questions_card(aimed, True, drawn=0)
    if isinstance(request := player(undo.undo, first.entry.number), EntryView):
        yield "A request to undo", request
    for name in _LONERS:
        gm(pools.spend, 1, name)
    yield "A change of AP", (changed := gm(pools.set_pool, 1, None, mob))
    if isinstance(undone := gm(undo.undo, changed.entry.number), undo.Undone):
        yield "An undo", undo_cog.undone_card(undone)
        yield "The question before an undo", undo_cog.question_card(undone)
    yield "A new turn", turn_cards.new_turn_card(gm(turns.next_turn))
    try:
        gm(fights.end)
    except fights.NeedsDeciding as question:
        yield "The question before a fight's end", fight_cog.ending_card(question)
        yield "A fight's end", gm(fights.end, "stay", None, question.table.last_entry)


def _looking_back(gm: _Seat, player: _Seat) -> _Drawn:
    yield "The pools", board_cog.pools_cards(gm(board.pools), about_one=False)[0]
    yield "The log", page_card(gm(history.first_page, None, None))
    yield "The list of sessions", session_cog.list_card(gm(sessions.listing))
    recap = player(recap_of, None)
    yield "A recap", session_cog.recap_card(recap), session_cog.recap_charts(recap)
    odds = wota_answer.for_splits(advice.compare(race.Matchup(limits.ART), racing=False))
    yield "Odds", Card(odds.text), [(odds.chart, odds.alt_text)] if odds.chart else []
    yield "The details of odds", Card(odds.details)
    # With the container, the text and the rows that hold them, these make Discord's 40 components.
    buttons = [Button(f"Button {number}", f"none:{number}") for number in range(31)]
    words = "The most text 🎲 ".ljust(TEXT_LIMIT - 1, "w")
    yield "A card at Discord's very limits", Card(words, buttons=buttons)
