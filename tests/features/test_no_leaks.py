"""Whatever a player is shown stays the same when dice that they may not see are changed."""

import contextlib
import random
import re

import pytest

from bot.chat.entry_cards import entry_card
from bot.core import views
from bot.features.board import rules as board
from bot.features.calls import rules as calls
from bot.features.clocks import rules as clocks
from bot.features.dice import cog as dice_cog
from bot.features.dice.throwing import Request
from bot.features.history import rules as history
from bot.features.odds import luck
from bot.features.panel import rules as panel
from bot.features.rolls import rules as rolls
from bot.features.sessions import recap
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
