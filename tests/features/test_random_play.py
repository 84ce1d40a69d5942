"""Random people doing random things. Whatever they do, the books balance and every card can be sent."""

import contextlib
import random
from collections import Counter

import pytest

from bot.core import features, log, rights, views, waiting
from bot.core.entry import EntryView
from bot.core.events import Undo
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from bot.features.attacks import rules as attacks
from bot.features.bestiary import rules as bestiary
from bot.features.board import rules as board
from bot.features.board.cog import board_card
from bot.features.calls import rules as calls
from bot.features.characters import rules as characters
from bot.features.characters.rules import NewCharacter
from bot.features.clocks import rules as clocks
from bot.features.conditions import holding
from bot.features.conditions import rules as conditions
from bot.features.conditions.rules import Wanted
from bot.features.contests import rules as contests
from bot.features.dice import damage
from bot.features.dice.damage import Landing
from bot.features.dice.events import Roll
from bot.features.dice.throwing import Request
from bot.features.fights import rules as fights
from bot.features.history import rules as history
from bot.features.history.cog import page_card
from bot.features.ownership import archive
from bot.features.ownership import cards as ownership_cards
from bot.features.panel import rules as panel
from bot.features.panel.cog import panel_card, questions_card
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.rolls.cards import ApplyDamage
from bot.features.sessions import recap
from bot.features.sessions import rules as sessions
from bot.features.sessions.cog import recap_card
from bot.features.sessions.rules import SessionEnd, SessionStart
from bot.features.tables import rules as tables
from bot.features.turns import ordering
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from bot.features.undo.cog import undone_card
from mechanics import Refusal
from tests.playing import PRIVATE_THREAD, card, faults, offers, ref

CAST = ["Kenji", "Sable", "Ogre", "Dragon", "Imp 1"]
STEPS = 500
RULES = {
    "evade_cap": [0, 1, 2],
    "evade_cost": [0, 1, 2],
    "damage": ["ask", "ask", "npcs", "auto", "off"],
    "wounds": ["session", "turn"],
    "ko": ["empty", "wounds"],
    "overspend": ["forgive", "debt"],
    "npc_ap": ["shown", "hidden"],
}
ANSWERS = {
    "evade": (attacks.defend, 0),
    "damage": (damage.apply,),
    "choice": (rolls.take_follow_up, 0),
    "oppose": (contests.oppose, "3"),
    "call": (calls.answer,),
    "undo": (undo.answer, True, 0),
}


def redo(tx):
    return undo.undo(tx, next((e.number for e in log.of_kind(tx, Undo, newest_first=True)), 0))


def command(rng, last):
    """A function of `play` and its arguments."""
    one, who, amount = rng.choice(CAST), rng.choice([*CAST, "all imps"]), rng.randint(1, 9)
    mine, rule = rng.choice([None, who]), rng.choice(list(RULES))
    how = rng.choice([{}, {}, {}, {"evade": 1}, {"secret": True}, {"effect": "heal"}, {"effect": "none"}])
    unseen = rng.choice([{}, {}, {"secret": True}, {"blind": True}])
    lasting = rng.choice([{}, {"turns": 2}, {"once": True}, {"skip": True, "turns": 1}, {"hidden": True}])
    weighted = [
        (10, rolls.roll_typed, f"wota 6 {rng.randint(1, 4)}", Request(mine, target=one, **how)),
        (4, rolls.roll_typed, rng.choice(["hilo 3", "hilo Daring", "2d6"]), Request(mine, **unseen)),
        (2, contests.challenge, "3", Request(mine, target=one)),
        (2, calls.call, "Daring", None, mine, Request(blind=rng.random() < 0.3)),
        (2, lambda tx: panel.act(tx, panel.open_for(tx).choices, last, rng.choice([None, 2]))),
        (1, rolls.reveal),
        (2, pools.spend, amount, one),
        (3, pools.gain, amount, mine),
        (3, pools.set_pool, rng.randint(0, 14), None, mine),
        (2, damage.by_hand, amount, who),
        (4, turns.next_turn),
        (1, pools.refill, one),
        (2, turns.finish, mine),
        (1, ordering.set_order, rng.choice(["d20", "Sable, all imps"])),
        (0.5, ordering.free),
        (2, attacks.set_stance, rng.choice(["ask", "ask", "safest", "1"]), mine),
        (1, clocks.add, rng.choice(["Danger", "Doom"]), 4, rng.random() < 0.3, True),
        (1, clocks.tick, "Danger", rng.choice([-1, 2])),
        (0.3, clocks.remove, "Doom"),
        (4, undo.undo),
        (8, undo.undo, max(last - rng.randint(0, 6), 1)),
        (2, redo),
        (3, tables.set_rules, {rule: rng.choice(RULES[rule])}),
        (1, characters.set_attributes, f"Daring {amount}", mine),
        (2, characters.hide, who, rng.random() < 0.7),
        (0.1, characters.delete, who),
        (0.3, sessions.start, None, True),
        (
            4,
            rolls.roll_typed,
            "wota 6 2",
            Request("all imps", target=rng.choice(["party", "Sable, Ogre"]), **how),
        ),
        (1, rolls.roll_typed, "hilo Daring-Danger", Request(mine)),
        (5, conditions.add, Wanted(rng.choice(["Dazed", "Aim"]), rng.choice([-2, 1]), **lasting), mine),
        (2, conditions.remove, rng.choice(["Dazed", "Aim"]), mine),
        (3, bestiary.set_aside, who, rng.random() < 0.25),
        (0.7, characters.create, NewCharacter("Imp", like="Imp", count=rng.randint(1, 2))),
        (1.5, ordering.place, who, rng.choice([None, amount])),
        (1, fights.end, rng.choice(["stay", "stay", "stay", "away"]), None, last),
    ]
    return rng.choices(weighted, [weight for weight, *_ in weighted])[0][1:]


def press(rng, table):
    """Mostly an answer to something that waits, and otherwise a button of a recent roll."""
    rolled = [ref(entry) for entry in table.log[-12:] if isinstance(entry.event, Roll)]
    found = table.gm(waiting.in_public)
    if rolled and (not found or rng.random() < 0.3):
        on = rng.choice(rolled)
        return rng.choice(
            [(rolls.again, on, False), (rolls.reveal, on), (rolls.name_cost, on, "A rope frays")]
        )
    if not found:
        return (turns.next_turn,)
    asked = rng.choice(found)
    on, stance = ref(asked.root), rng.randint(0, 1)
    return rng.choice(
        {
            "evade": [(attacks.defend, on, stance)] * 4
            + [(attacks.defend, on, "safest", True), (attacks.withdraw, on)],
            "damage": [(damage.apply, on)],
            "choice": [(rolls.take_follow_up, ref(asked.view), stance)],
            "oppose": [(contests.oppose, on, "3")],
            "call": [(calls.answer, on, 0, ["3"] * stance), (calls.roll_for_the_rest, on), (calls.close, on)],
            "undo": [(undo.answer, on, bool(stance), 0)],
        }[asked.kind.id]
    )


def cards_of(result):
    if isinstance(result, list | tuple):
        return [drawn for part in result for drawn in cards_of(part)]
    if isinstance(result, undo.Undone):
        return [undone_card(result)]
    return [card(result)] if isinstance(result, EntryView) else []


def check_rights(table, seat, before, first_new):
    """A player changes another's character only through a roll, its effect or an undo, and never revives."""
    lawful = {
        change.character
        for entry in table.log[first_new - 1 :]
        for change in entry.changes
        if isinstance(entry.event, Roll | Undo) or (isinstance(entry.event, Landing) and entry.parent)
    }
    for who in before:
        after = table.gm(Transaction.character, who.number)
        assert after == who or who.owner_id == seat.id or who.number in lawful
        assert after.ko or not who.ko


def what_if(seat, play, *args):
    """The entries that it would make, or None if it would be refused."""

    def tried(tx):
        with tx.trial() as trial:
            play(trial, *args)
            return list(log.between(tx, tx.table.last_entry + 1))

    with contextlib.suppress(Refusal):
        return seat(tried)
    return None


def is_asked(table, seat, entry, answer):
    """Anybody may join a call, and a GM may choose for anybody, without being waited for."""
    if entry.event.waits not in ("choice", "call"):
        return True
    who = answer.character and table.gm(Transaction.character, answer.character)
    called = entry.event.waits == "choice" or answer.character in entry.event.characters
    return called and who and who.owner_id == seat.id and not who.deleted and not who.away


def check_panels(table, seats):
    """Whatever could be answered on its own card is in its owner's panel, or behind a full one."""
    checked = Counter()
    listed = {seat.id: seat(waiting.for_caller) for seat in seats}
    for entry in table.log[table.gm.tx.table.era :]:
        kind = entry.event.waits
        if not kind or entry.undone_by or entry.audience.thread_id or entry.audience.blind:
            continue
        play, *args = ANSWERS[kind]
        for seat in seats:
            made = what_if(seat, play, ref(entry), *args)
            if made and is_asked(table, seat, entry, made[0]):
                asked = [each for each, _ in listed[seat.id]]
                found = any(entry.number in (e.number for e in each.view.entries) for each in asked)
                assert found or len(asked) > 12, (seat.name, entry)
                checked[kind] += found
    for seat in seats:
        for offer in offers(questions_card(seat(panel.open_for), True, 1), ApplyDamage):
            made = what_if(seat, damage.apply, offer.ref, offer.offered)
            assert sum(entry.event.amount for entry in made) == offer.offered
            checked["offer"] += 1
    return checked


def check_undo_and_redo(tx):
    """A GM can take back the newest entry, and put everything as it was."""

    def state(tx):
        asked = [(each.kind.id, each.root.number) for each in waiting.in_public(tx)]
        return (
            tx.roster(),
            rights.known_away(tx),
            holding.held(tx, range(99)),
            tx.table.era,
            clocks.seen_by(Viewer(tx)),
            tx.table.turn,
            tx.table.rules,
            turns.current(tx),
            asked,
        )

    newest, before = log.get(tx, tx.table.last_entry), state(tx)
    if isinstance(newest.event, SessionStart | SessionEnd):
        return
    with tx.trial() as trial:
        undo.undo(trial, newest.number)
        undo.undo(trial, trial.table.last_entry)
        assert state(trial) == before, newest


@pytest.mark.parametrize("seed", range(3))
async def test_the_books_always_balance(fight, seed):
    rng, gm = random.Random(seed), fight.gm
    fight.dice.random.seed(seed)
    gm.create("Dragon", ap=20, hidden=True)
    gm.create("Imp", "Daring 2", 9, count=3)
    checked = Counter()
    for _ in range(STEPS):
        seat = rng.choice([gm, gm, gm, fight.ana, fight.ben, fight.cleo])
        seat = seat.at(PRIVATE_THREAD) if rng.random() < 0.05 else seat
        before, last = gm(Transaction.roster), gm.tx.table.last_entry
        try:
            cards = cards_of(seat(*(press(rng, fight) if rng.random() < 0.4 else command(rng, last))))
        except Refusal:
            continue
        changed = [fight.ana(views.of_card, fight.entry(number)) for number in log.outdated_cards(seat.tx)]
        cards += [card(view) for view in changed if view.entries]
        cards += [board_card(seat(board.current), live=True), panel_card(seat(panel.open_for), None, {}, 1)]
        cards.append(questions_card(seat(panel.open_for), True, 1))
        cards.append(page_card(seat(history.first_page, None, None)))
        assert [fault for drawn in cards for fault in faults(drawn)] == []
        assert all(0 <= who.pool.ap <= who.pool.maximum for who in gm(Transaction.roster) if who.pool)
        if seat.id != gm.id:
            check_rights(fight, seat, before, last + 1)
        gm.at(seat.caller.place)(check_undo_and_redo)
        checked += check_panels(fight, [gm, fight.ana, fight.ben])
    assert {"evade", "damage", "choice", "offer"} <= set(checked)
    assert faults(recap_card(gm(recap.recap_of, None))) == []
    played = fight.log
    assert len({type(entry.event) for entry in played}) >= len(features.events()) * 3 // 4
    assert any(isinstance(entry.event, Undo) and entry.event.redo for entry in played)
    # The import's own checks follow every pool through the log, wounds and K.O. included.
    (exported,) = ownership_cards.export(fight.path, gm.tx.table.id, "json", 2**30)
    assert archive.read(exported.attachments[0].content)[1]
