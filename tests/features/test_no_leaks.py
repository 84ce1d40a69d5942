"""Whatever a player is shown stays the same when dice, pools or names that they may not see are changed."""

import contextlib
import random
import re

import pytest

from bot.chat.entry_cards import entry_card
from bot.core import views
from bot.features.attacks import rules as attacks
from bot.features.board import rules as board
from bot.features.board.cog import board_card
from bot.features.calls import rules as calls
from bot.features.characters import rules as characters
from bot.features.clocks import rules as clocks
from bot.features.conditions import rules as conditions
from bot.features.conditions.rules import Wanted
from bot.features.dice import cog as dice_cog
from bot.features.dice import damage
from bot.features.dice.throwing import Request
from bot.features.fights import rules as fights
from bot.features.history import rules as history
from bot.features.odds import luck
from bot.features.odds import rules as odds
from bot.features.panel import rules as panel
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.sessions import recap
from bot.features.sessions import rules as sessions
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from mechanics import Refusal
from tests.playing import open_table, ref


def shown_to_ana(path, seed, unseen_seed):
    rng, unseen, shown, cards = random.Random(seed), random.Random(unseen_seed), [], []
    with open_table(path, seed) as table:
        gm, ana, ben = table.lay_fight().gm, table.ana, table.ben
        gm(clocks.add, "Danger", 99, on_cost=True)

        def see(seat, play, *args, with_unseen_dice=False):
            dice = table.dice.random
            table.dice.random = unseen if with_unseen_dice else dice
            try:
                result = seat(play, *args)
            except Refusal as refusal:
                result = str(refusal)
            table.dice.random = dice
            if seat is ana:
                shown.append(result)
            return result

        for _ in range(12):
            line = rng.choice(["hilo Daring", "hilo 3", "3d6!>=10"])
            cards.append(
                see(
                    rng.choice([ana, gm]),
                    rolls.roll_typed,
                    line,
                    Request("Kenji", blind=True),
                    with_unseen_dice=True,
                )
            )
            secret = see(ben, rolls.roll_typed, "hilo 3", Request(secret=True), with_unseen_dice=True)
            with contextlib.suppress(Refusal):
                ben(rolls.take_follow_up, ref(secret), 0)
            cards.append(gm(calls.call, "3", None, None, Request(blind=True)))
            see(ana, calls.answer, ref(cards[-1]), with_unseen_dice=True)
            see(ana, rolls.roll_typed, "hilo 3", Request())
            card = ref(rng.choice(cards))
            for play, *more in ((rolls.take_follow_up, 0), (rolls.reveal,), (rolls.peek,), (undo.undo,)):
                see(ana, play, card, *more)
            shown.append(entry_card(ana(views.of_card, card), {}))
            for play, *more in (
                (history.first_page, None, None),
                (history.first_page, "Sable", None),
                (luck.luck_of, None, None),
                (recap.recap_of, None),
                (board.current,),
                (panel.open_for,),
                (undo.undoable, ""),
                (rolls.revealable, ""),
                (dice_cog.dice_lines, "", None, False),
            ):
                see(ana, play, *more)
        truth = [entry.event for entry in table.log]
    # Times and the table's id differ between any two tables.
    return re.sub(r"\d{10,}", "", repr(shown)), truth


@pytest.mark.parametrize("seed", range(3))
def test_blind_dice_and_other_peoples_secret_dice_change_nothing_that_a_player_sees(tmp_path, seed):
    (one, truth), (other, other_truth) = (shown_to_ana(tmp_path / f"{n}.db", seed, n) for n in (1, 2))
    assert truth != other_truth
    assert one == other


def shown_of_foes(path, seed, ap, secret):
    """Play a fight whose foes have `ap`, and whose hidden condition and bestiary are called `secret`."""
    rng, shown = random.Random(seed), []
    with open_table(path, seed) as table:
        gm, ana = table.gm, table.ana
        table.rules(npc_ap="hidden", damage="npcs", evade_cost=1, overspend="debt")
        ana.create("Kenji", "Fighting 8", 900)
        table.ben.create("Sable", ap=900)
        gm.create(secret, "Bite 5", ap, npc=True, away=True)
        gm.create("Wolf", like=secret, count=2)
        gm(sessions.start, None, True)

        def see(seat, play, *args):
            try:
                result = seat(play, *args)
            except Refusal as refusal:
                result = str(refusal) if seat is ana else None
            if seat is ana or not getattr(result, "private", False):
                shown.append(result)
            return result

        for _ in range(10):
            lasting = rng.choice([{}, {"turns": 1}, {"once": True}])
            see(gm, conditions.add, Wanted(secret, -1, hidden=True, **lasting), rng.choice(["Kenji", "foes"]))
            effect = rng.choice(["damage", "damage", "heal"])
            attack = see(ana, rolls.roll_typed, "wota Fighting 3", Request(target="Wolf 1", effect=effect))
            see(ana, panel.show, panel.Choices(target=4))
            see(
                ana,
                odds.wota_question,
                odds.WotaOptions("8", target="Wolf 1", target_ap=rng.choice([None, 9])),
            )
            see(gm, attacks.defend, ref(attack), rng.randint(0, 1))
            see(gm, rolls.roll_typed, "wota Bite 2", Request("all wolves", target="party", evade=0))
            see(
                gm,
                *rng.choice(
                    [(pools.gain, 3, "foes"), (pools.spend, 2, "Wolf 2"), (damage.by_hand, 2, "foes")]
                ),
            )
            undone = gm(undo.undo) if rng.random() < 0.3 else gm(turns.next_turn)
            shown.append(getattr(undone, "view", None) or (undone.turn, undone.run_out))
            for play, *more in (
                (history.first_page, None, None),
                (recap.recap_of, None),
                (board.pools,),
                (characters.roster,),
                (characters.roster, True),
                (characters.show, "Kenji"),
                (characters.show, "Wolf 1"),
                (characters.models, ""),
                (conditions.picker, "Kenji"),
                (conditions.suggest_used, ""),
                (dice_cog.targets, "", None),
                (odds.sides, None, None, odds.Tried()),
            ):
                see(ana, play, *more)
        see(gm, fights.end, "away", None, 9999)
        see(ana, history.first_page, None, None)
    return re.sub(r"\d{10,}", "", "\n".join(map(repr, shown)))


@pytest.mark.parametrize("seed", range(3))
def test_hidden_ap_hidden_conditions_and_a_bestiary_change_nothing_that_a_player_sees(tmp_path, seed):
    one, other = (
        shown_of_foes(tmp_path / f"{ap}.db", seed, ap, name) for ap, name in ((777, "Hex"), (555, "Jinx"))
    )
    assert "VaguePool" in one
    assert [pair for pair in zip(one.splitlines(), other.splitlines(), strict=True) if len({*pair}) > 1][
        :1
    ] == []


@pytest.mark.parametrize(
    ("spent", "taken", "words"),
    [
        (3, 0, "**Ogre** · Unhurt"),
        (0, 8, "**Ogre** · Hurt"),
        (0, 9, "**Ogre** · Badly hurt"),
        (17, 0, "Spent\n**Ogre**"),
        (0, 17, "**K.O.:** Ogre"),
    ],
)
def test_players_see_only_how_hurt_an_npc_is_and_the_gm_reads_the_rest_in_the_panel(
    fight, spent, taken, words
):
    fight.rules(npc_ap="hidden")
    fight.gm(*((pools.spend, spent) if spent else (damage.by_hand, taken)), "Ogre")
    assert f"{words}\n" in board_card(fight.gm(board.current), live=True).words
    gauges = "\n".join(map(str, fight.gm(panel.open_for).lines))
    assert (f" {17 - spent - taken}/17 AP" in gauges) == (taken < 17)
    assert fight.ana(panel.open_for).lines == []
