"""What an undo tells people."""

from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from bot.features.undo.cog import undone_card
from tests.playing import ref


def test_an_undone_turn_says_which_way_it_went_and_is_struck_out_in_the_log(fight):
    fight.gm(turns.next_turn)
    undone = fight.gm(undo.undo)
    assert "Back to turn 1" in undone_card(undone).words
    assert f"~~ undone by #{undone.view.entry.number}" in fight.ana.read_log()
    assert "On to turn 2" in undone_card(fight.gm(undo.undo, ref(undone.view))).words
