"""Secret rolls, private threads, hidden NPCs and NPCs' attributes."""

import re

import pytest

from bot.core.events import Withheld
from bot.core.views import Outdated
from bot.core.visibility import Viewer
from bot.features.attacks import rules as attacks
from bot.features.board import cog as board_cog
from bot.features.board import rules as board
from bot.features.characters import rules as characters
from bot.features.characters.cards import roster_card, sheet_card
from bot.features.dice import cog as dice_cog
from bot.features.dice import damage
from bot.features.dice.events import WithheldRoll
from bot.features.history import rules as history
from bot.features.odds import luck
from bot.features.ownership import rules as ownership
from bot.features.panel import rules as panel
from bot.features.panel.cog import panel_card
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.sessions import recap
from bot.features.sessions.cog import recap_card
from bot.features.tables import rules as tables
from bot.features.turns import cards as turn_cards
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from bot.features.undo.cog import undone_card
from tests.playing import CHANNEL, PRIVATE_THREAD, card, ref, refused


def everything_seen_by(seat):
    pages = [seat(suggest, "") for suggest in (undo.undoable, rolls.revealable)]
    seen = [
        seat.read_log(),
        seat.log_page(),
        recap_card(seat(recap.recap_of, None)),
        board_cog.pools_cards(seat(board.pools), False),
        board_cog.board_card(seat(board.current), live=True),
        roster_card(seat(characters.roster)),
        seat(tables.show),
        seat(luck.luck_of, None, None),
        [page.words(entry) for page in pages for entry in page.entries],
        seat(dice_cog.dice_lines, "", None, False),
        seat(history.logged_characters, ""),
        panel_card(seat(panel.open_for), None, {}, 1),
    ]
    return repr(seen)


@pytest.mark.parametrize(("place", "secret"), [(CHANNEL, True), (PRIVATE_THREAD, False)])
def test_only_the_roller_and_the_gms_learn_a_secret(fight, place, secret):
    roll = fight.ana.at(place).roll("d1000", 777, label="poison", secret=secret)
    number, telltale = roll.entry.number, re.compile(r"\b777\b|poison|\bd1000")
    assert roll.private == secret
    stand_in = fight.ben.log_page()[number]
    assert (stand_in.character, stand_in.event) == (roll.entry.character, WithheldRoll(was_listed=True))
    assert not telltale.search(everything_seen_by(fight.ben))
    for insider in (fight.ana, fight.gm):
        assert insider.log_page()[number].event == roll.entry.event
        assert set(telltale.findall(insider.read_log())) == {"777", "poison", "d1000"}
        assert insider(luck.luck_of, None, None).rolls == 0
    fight.ben.must_leave_to(fight.gm, rolls.reveal, number, person="Ana")
    fight.ben.must_leave_to(fight.gm, ownership.may_export, "No.")
    assert not fight.ana(rolls.reveal).private
    assert fight.ben.log_page()[number].event == roll.entry.event
    with refused(Outdated, number=number):
        fight.ana(rolls.reveal, number)


def test_a_private_thread_sees_its_own_entries(fight):
    fight.ana.at(PRIVATE_THREAD).roll("hilo 3", label="whisper")
    fight.ana.at(PRIVATE_THREAD)(characters.set_attributes, "Treachery 5", None)
    assert "whisper" in fight.ben.at(PRIVATE_THREAD).read_log()
    assert "Treachery" not in fight.ben.read_log()


def test_undoing_from_outside_a_private_thread_tells_nothing(fight):
    fight.ana.at(PRIVATE_THREAD)(characters.set_attributes, "Treachery 5", None)
    assert "Treachery" not in undone_card(fight.ana(undo.undo)).words + fight.ben.read_log()
    assert "Treachery" not in fight.character("Kenji").attributes


def test_a_secret_stays_one_when_rolled_again_or_undone(fight):
    first = fight.ana.roll("wota 2 1", label="poison", secret=True)
    assert fight.ana(rolls.again, ref(first), True)[1].private
    asked = fight.ana(undo.undo)
    _, undone = fight.gm(undo.answer, ref(asked), True, 0)
    assert not undone_card(undone).private
    assert undone.view.entries[1].event == WithheldRoll(was_listed=True)
    assert "poison" not in card(asked).words + undone_card(undone).words


def test_the_log_filter_does_not_give_away_a_secret_target(fight):
    number = fight.gm.roll("wota 8 3", target="Sable", character="Ogre", secret=True).entry.number
    assert number in fight.ben.log_page() and number in fight.gm.log_page("Sable")
    assert number not in fight.ben.log_page("Sable")


def test_a_hidden_npc_does_not_exist_for_players(fight):
    gm, ana = fight.gm, fight.ana
    made = gm.create("Dragon", "Fire 9", 30, hidden=True)
    assert gm(pools.spend, 3, "Dragon").private
    assert gm(damage.by_hand, 3, "Dragon").private
    assert gm.roll("wota Fire 3", character="Dragon", secret=True).private
    assert gm(luck.luck_of, "Dragon", None).private
    assert gm(undo.undo).view.private
    public = [
        turn_cards.new_turn_card(gm(turns.next_turn)),
        undone_card(gm(undo.undo)),
        board_cog.board_card(gm(board.current), live=True),
        board_cog.pools_cards(gm(board.pools), False)[0],
        recap_card(gm(recap.recap_of, None)),
    ]
    assert "Dragon" not in repr(public) + everything_seen_by(ana)
    with refused(name="Dragon"):
        gm.roll("wota 8 3", target="Dragon")
    assert list(ana(dice_cog.targets, "", None)) == ["Sable", "Ogre"]
    with refused(typed="Dr", names="Kenji Sable Ogre"):
        ana(characters.show, "Dr")
    never_made = ana.refused(undo.undo, 999)
    assert ana.refused(undo.undo, made.entry.number) == never_made.replace("999", str(made.entry.number))
    with refused(name="dragon"):  # as it was typed, and not as the GM spelt it
        ana.create("dragon")
    gm(characters.hide, "Dragon", False)
    assert gm.roll("wota 8 3", target="Dragon").entry.event.waits == "evade"


def test_an_npc_that_was_never_in_view_is_called_someone(fight):
    fight.gm.create("Dragon", ap=30, hidden=True)
    number = fight.character("Dragon").number
    assert fight.ana(lambda tx: Viewer(tx).character(number)).name == "Someone"


@pytest.mark.parametrize("how", [{}, {"target": "Kenji"}, {"secret": True}])
def test_a_hidden_npc_appears_when_it_acts_in_public(fight, how):
    fight.gm.create("Dragon", ap=30, hidden=True)
    if fight.gm.roll("wota 8 3", character="Dragon", **how).private:
        assert fight.character("Dragon").hidden
        fight.gm(rolls.reveal)
    assert not fight.character("Dragon").hidden


@pytest.mark.parametrize("who", ["Imp 1", "all imps"])
def test_a_hidden_npcs_blind_roll_is_secret_instead_and_says_so(fight, who):
    fight.gm.create("Imp", count=2, hidden=True)
    rolled = fight.gm.roll("hilo 3", character=who, blind=True)
    assert rolled.private
    assert rolled.entry.audience.readers == "author"
    assert rolled.note and str(rolled.note) in card(rolled).words
    assert fight.character("Imp 1").hidden
    assert "Imp" not in everything_seen_by(fight.ana)


def test_an_npcs_attributes_are_for_gms(fight):
    gm = fight.gm
    gm(characters.use, "Ogre")
    assert gm(characters.set_attributes, "Smash 9", None).private
    assert gm(undo.undo).view.private
    public = [card(gm.roll(line)) for line in ("hilo Smash", "wota Smash 3", "d6+Smash")]
    public += [undone_card(gm(undo.undo)), sheet_card(fight.ana(characters.show, "Ogre"))]
    assert "Smash" not in repr(public) + everything_seen_by(fight.ana)
    fight.ana.must_leave_to(gm, dice_cog.sums, "", "Ogre", 1, 50, name="Ogre")


def test_an_npcs_former_name_is_for_gms(fight):
    fight.gm(characters.rename, "Old Man", "Ogre")
    assert "Ogre" not in fight.ana.read_log()


def test_old_cards_keep_the_name_that_was_public_of_an_npc_hidden_since(fight):
    declared = fight.ana.roll("wota 8 3", target="Ogre")
    blow = fight.gm.roll("wota 2 1", 4, 6, evade=0, target="Kenji", character="Ogre")
    fight.gm(characters.hide, "Ogre", True)
    fight.gm(characters.rename, "Oni", "Ogre")
    assert "Kenji attacks Ogre" in card(fight.ana(attacks.withdraw, ref(declared))).words
    assert "Ogre attacks Kenji" in card(fight.ana(damage.apply, ref(blow))).words
    assert fight.gm(characters.hide, "Oni", True) is None


@pytest.mark.parametrize("who", ["Dragon", "all imps"])
def test_revealing_an_attack_that_still_waits_shows_its_hidden_attackers(fight, who):
    fight.gm.create("Dragon", ap=20, hidden=True)
    fight.gm.create("Imp", ap=5, hidden=True, count=2)
    attack = fight.gm.at(PRIVATE_THREAD).roll("wota 6 3", character=who, target="Kenji")
    revealed = fight.gm(rolls.reveal, ref(attack))
    assert revealed.entry.event == attack.entry.event
    assert not any(each.hidden for each in revealed.cast.values())


def test_the_log_shows_the_ap_that_moved_in_a_private_thread(fight):
    spent = fight.ana.at(PRIVATE_THREAD)(pools.spend, 2, None).entry
    seen = fight.ben.log_page()[spent.number]
    assert seen.event == Withheld(was_listed=True)
    assert [(change.before.ap, change.after.ap) for change in seen.changes] == [(12, 10)]
