"""What may be done to a roll afterwards: one of its game's follow-ups, or revealing it."""

from collections.abc import Callable

from msgspec.structs import replace

from bot.model.entry import Audience, Entry, EntryRef, EntryView
from bot.model.events.characters import Edit
from bot.model.events.declarations import Declaration
from bot.model.events.hilo import Call, CostNamed
from bot.model.events.rolls import FollowUp, Roll, Rolling, SecretChoice
from bot.play import clocks, damage, rights, throwing, views
from bot.play.transaction import Transaction, Update
from bot.play.views import Ambiguous, Outdated
from bot.play.visibility import Viewer
from bot.store import entries
from bot.text import unmarked
from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.games import GAMES

_LOOK_BACK = 1000  # entries, for a secret roll whose choice is to be undone


def take(tx: Transaction, ref: EntryRef, place: int) -> EntryView:
    """Take the follow-up at that place in the game's list."""
    entry, roll = _meant(tx, ref, lambda roll: bool(roll.result.offers), "Whose choice is it?")
    rights.require_roller(tx, entry)
    game, outcome = GAMES[roll.game], views.replayed(roll)
    choice = list(game.follow_ups)[place]
    if choice not in roll.result.offers or outcome is None:
        raise Outdated(f"That has been decided: {game.wording.get(roll.result.id, roll.result.id)!s}.")
    dice = throwing.Dice(tx.roll_die, roll.result.faces)
    result = dice.result(game.follow_up(outcome, choice, dice), [*roll.result.taken, choice])
    if entry.audience.secret:  # an entry would leave a gap in the log's numbers, telling of the choice
        chosen = SecretChoice(tx.table.last_entry, tx.table.revision, roll.result)
        same_dice = result.faces == roll.result.faces  # or only a GM may take it back, with the roll
        tx.amend(entry, event=replace(roll, result=result, secret_choice=chosen if same_dice else None))
    else:
        entry = tx.amend(entry, event=replace(roll, result=result))
        envelope = {"character": entry.character, "parent": entry.number, "audience": entry.audience}
        taken = tx.record(FollowUp(game.id, roll.result, result), **envelope)
        _take_effect(tx, entry, taken, game.follow_ups[choice].pays_cost)
    return views.of_card(tx, entry)


def take_back_secret_choice(tx: Transaction, since: int) -> EntryView | None:
    """Undo the caller's latest choice on a secret roll, if they made one after entry `since`."""
    own = entries.by_user(
        tx.db, tx.table.id, tx.caller.user_id, secret_only=True, after=tx.table.last_entry - _LOOK_BACK
    )
    found = [
        (choice, entry, roll)
        for entry in own
        if isinstance(roll := entry.event, Roll) and entry.audience.secret and not entry.undone_by
        if (choice := roll.secret_choice) and choice.after >= since
    ]
    if not found:
        return None
    choice, entry, roll = max(found, key=lambda each: (each[0].after, each[0].revision))
    tx.amend(entry, event=replace(roll, result=choice.before, secret_choice=None))
    return views.of_card(tx, entry, "Your choice is undone.")


def cost_to_name(tx: Transaction, ref: EntryRef) -> tuple[EntryRef, str]:
    """The roll that is meant, and its cost as it has been named so far."""
    rights.require_gm_if_named(tx, "Only a GM can name the cost.")
    entry, _ = _meant(tx, ref, lambda roll: roll.has_cost, "Whose cost?", own_first=False)
    named = [child.event.cost for child in tx.children(entry) if isinstance(child.event, CostNamed)]
    return entry.ref, "".join(named[-1:])


def name_cost(tx: Transaction, ref: EntryRef, words: str) -> EntryView:
    entry = views.referred(tx, cost_to_name(tx, ref)[0])
    cost = CostNamed(names.checked("A cost", words, limits.LABEL))
    tx.record(cost, character=entry.character, parent=entry.number, audience=entry.audience)
    return views.of_card(tx, entry)


def peek(tx: Transaction, ref: EntryRef) -> EntryView:
    rights.require_gm(tx, "Only a GM can see a blind roll.")
    return views.of_card(tx, views.pressed_roll(tx, ref)[0], peek=True)


def reveal(tx: Transaction, which: int | EntryRef | None = None) -> EntryView:
    if which is None:
        own = entries.by_user(tx.db, tx.table.id, tx.caller.user_id, secret_only=True)
        entry = next((entry for entry in own if may_reveal(tx, entry)), None)
        if entry is None:
            raise Refusal("You have no secret roll to reveal. For somebody else's, a GM gives its entry.")
    else:
        entry = views.referred(tx, which) if isinstance(which, EntryRef) else views.numbered(tx, which)
    if entry.audience.blind or isinstance(entry.event, Call):
        rights.require_gm(tx, "Only a GM can reveal a blind roll.")
    if entry.user_id != tx.caller.user_id and not tx.is_gm:
        raise Refusal(f"Only {tx.name_of(entry.user_id)} or a GM can reveal #{entry.number}.")
    if not may_reveal(tx, views.not_undone(entry)):
        raise Outdated(f"#{entry.number} is not a secret roll, or has already been revealed.")
    family = tx.family(tx.root(entry))
    for each in family:
        event = replace(each.event, blind=False) if isinstance(each.event, Call) else each.event
        tx.amend(each, event=event, audience=Audience(thread_id=tx.caller.place.thread_id))
    for each in family:
        if isinstance(roll := each.event, Roll | Declaration) and not each.undone_by:
            _show_cast(tx, each, roll)
            if isinstance(roll, Roll) and each.audience.secret:
                _take_effect(tx, each, tx.entry(each.number), roll.cost_paid)
    return views.of_card(tx, entry)


def may_reveal(tx: Transaction, entry: Entry) -> bool:
    if isinstance(entry.event, Call):
        return tx.is_gm and entry.event.blind and not entry.undone_by
    if entry.undone_by or not isinstance(entry.event, Rolling) or Viewer(tx, public=True).may_read(entry):
        return False
    viewer = Viewer(tx)
    return (
        (tx.is_gm or entry.user_id == tx.caller.user_id)
        and viewer.may_read(entry)
        and bool(viewer.entry(entry))
    )


def _meant(
    tx: Transaction, ref: EntryRef, fits: Callable[[Roll], bool], question: str, own_first: bool = True
) -> tuple[Entry, Roll]:
    """The roll that a button is about. On a card of several, the presser's own that fits."""
    entry, event = views.pressed_roll(tx, ref)
    if entry.audience.blind:
        raise Refusal("This roll is blind, so nothing can be done with it until a GM reveals it.")
    if isinstance(event, Roll):
        return entry, event
    found = [(e, e.event) for e in tx.children(entry) if isinstance(e.event, Roll) and not e.audience.blind]
    found = [(each, roll) for each, roll in found if fits(roll)]
    own = [(each, roll) for each, roll in found if own_first and rights.is_roller(tx, each)]
    if len(meant := own or ([] if own_first and not tx.is_gm else found)) == 1:
        return meant[0]
    if not meant:
        raise Refusal("No roll of yours on this card is waiting for that.")
    names_of = Viewer(tx).view(each for each, _ in meant)
    raise Ambiguous(
        question,
        {f"{unmarked(names_of.who(e))} #{e.number}": {"number": e.number, "at": e.at} for e, _ in meant},
    )


def _show_cast(tx: Transaction, entry: Entry, roll: Rolling) -> None:
    if roll.target is not None:
        rights.require_shown(tx, tx.character(roll.target))
    for actor in map(tx.character, sorted({entry.character or 0, *roll.named} - {0})):
        if actor != (shown := throwing.in_view(tx, actor)):
            tx.record(Edit(), Update(actor, shown), character=actor.number)


def _take_effect(tx: Transaction, roll: Entry, cause: Entry, paid: bool) -> None:
    """What a roll does to the table waits until the table can see it."""
    if paid:
        clocks.tick_for_cost(tx, cause)
    damage.follow(tx, roll)
