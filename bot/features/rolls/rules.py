"""Asking for a roll of any game, and what may be done with it afterwards."""

import dataclasses
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from bot.core import groups, log, rights, suggestions, views
from bot.core.entry import Entry, EntryRef, EntryView
from bot.core.records import Audience, Character, Readers
from bot.core.rights import NotAllowed
from bot.core.transaction import Transaction, Update
from bot.core.views import Ambiguous, Outdated
from bot.core.visibility import Viewer
from bot.features.attacks import rules as attacks
from bot.features.attacks.rules import Declaration
from bot.features.characters.rules import Edit
from bot.features.clocks import rules as clocks
from bot.features.dice import damage, throwing
from bot.features.dice.events import (
    CostNamed,
    FollowUpTaken,
    Roll,
    Rolling,
    SecretChoice,
    pressed_roll,
    replayed,
)
from bot.features.dice.throwing import Plan, Request
from bot.features.rolls import spreading
from bot.features.rolls.spreading import SharedAttack
from bot.features.saved import rules as saved
from bot.text import unmarked
from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.game import Evadable
from mechanics.games import Line
from mechanics.messages import Text, _, layout, pgettext

_NOT_BLIND = _("This roll is secret, because a blind one would have shown the table a hidden NPC.")
_LOOK_BACK = 1000  # An undo searches this many entries for a choice on a secret roll.


def roll(tx: Transaction, line: Line, request: Request) -> EntryView:
    game = line.game
    if (request.target is not None and not game.takes_target) or (
        request.evade is not None and not isinstance(game, Evadable)
    ):
        raise Refusal(_("target and evade go with attacks. Leave them out of this roll."))
    cast = [rights.active(tx)] if request.character is None else [*groups.controlled(tx, request.character)]
    targets = [] if request.target is None else groups.find(tx, request.target)
    plan = throwing.plan_of(tx, line, dataclasses.replace(request, target=None))
    note: Text = ""
    if request.blind and not tx.caller.place.private and any(who and who.hidden for who in cast):
        plan, note = dataclasses.replace(plan, readers="author"), _NOT_BLIND
    return views.of_card(tx, _begin(tx, plan, cast, targets), note)


def roll_typed(tx: Transaction, typed: str, request: Request) -> EntryView:
    name, line = saved.expand(tx, typed, request.character)
    return roll(tx, line, dataclasses.replace(request, label=request.label or ("" if line.comment else name)))


def again(tx: Transaction, ref: EntryRef, secret: bool) -> tuple[EntryView, EntryView]:
    """Repeat a roll. Return the old roll, whose button is now used up, and the new one."""
    entry, old = pressed_roll(tx, ref)
    rights.require_roller(tx, entry)
    numbers = [actor.character for actor in old.actors] if isinstance(old, Declaration) else [entry.character]
    aimed_at = [] if old.target is None else [old.target]
    if isinstance(old, SharedAttack):
        numbers, aimed_at = [*old.characters], old.targets
    if numbers == [None] and entry.user_id != tx.caller.user_id:
        person = tx.name_of(entry.user_id)
        raise NotAllowed(_("{person} rolled that in their own name, so only they can again.", person=person))
    if old.repeated:
        raise Outdated(
            _(
                "#{number} has already been rolled again. Use the button on the newer card.",
                number=entry.number,
            )
        )
    if not (asked := old.asked()):
        raise Outdated(_("#{number} has been erased, so it cannot be rolled again.", number=entry.number))
    here = {who.number: who for who in (*rights.known(tx), *tx.own())}
    cast = [None if n is None else rights.controlled(tx, here[n]) for n in numbers if n is None or n in here]
    targets = [here[number] for number in aimed_at if number in here and not here[number].away]
    if not cast or (aimed_at and not targets):
        raise Refusal(_("Somebody in that roll is no longer at the table. Make a new one."))
    game, options = asked[0].under(tx.table.rules.variant), asked[1]
    if isinstance(game, Evadable):
        options = game.evaded(options, 0)  # The defender chooses afresh.
    evade = old.typed_evade if all(map(tx.may_act_for, targets)) else None
    readers: Readers = "author" if secret else "table"
    new = _begin(
        tx, Plan(game, options, old.label, readers, None, evade, old.effect, entry.number), cast, targets
    )
    log.amend(tx, entry, event=replace(old, repeated=True))
    return views.of_card(tx, entry), views.of_card(tx, new)


def take_follow_up(tx: Transaction, ref: EntryRef, place: int) -> EntryView:
    """Take the follow-up at that place in the game's list."""
    entry, roll = _meant(tx, ref, lambda roll: bool(roll.result.offers), _("Whose choice is it?"))
    rights.require_roller(tx, entry)
    game, outcome = roll.played, replayed(roll)
    choice = list(game.follow_ups)[place]
    if choice not in roll.result.offers or outcome is None:
        decided = game.wording.get(roll.result.id, roll.result.id)
        raise Outdated(_("That has been decided: {result}.", result=decided))
    dice = throwing.RecordedDice(tx.roll_die, roll.result.faces)
    result = dice.result(game.follow_up(outcome, choice, dice), [*roll.result.taken, choice])
    if entry.audience.secret:  # A new entry would leave a gap in the log's numbers, and betray the choice.
        chosen = SecretChoice(tx.table.last_entry, tx.table.revision, roll.result)
        # A choice that threw more dice can be undone only with its roll, which takes a GM.
        same_dice = result.faces == roll.result.faces
        log.amend(tx, entry, event=replace(roll, result=result, secret_choice=chosen if same_dice else None))
    else:
        entry = log.amend(tx, entry, event=replace(roll, result=result))
        envelope = {"character": entry.character, "parent": entry.number, "audience": entry.audience}
        taken = log.record(tx, FollowUpTaken(game.id, roll.result, result), **envelope)
        _take_effect(tx, entry, taken, game.follow_ups[choice].pays_cost)
    return views.of_card(tx, entry)


def take_back_secret_choice(tx: Transaction, since: int) -> EntryView | None:
    """Undo the caller's latest choice on a secret roll, if they made one after entry `since`."""
    own = log.by_user(tx, tx.caller.user_id, secret_only=True, after=tx.table.last_entry - _LOOK_BACK)
    found = [
        (choice, entry, roll)
        for entry in own
        if isinstance(roll := entry.event, Roll) and entry.audience.secret and not entry.undone_by
        if (choice := roll.secret_choice) and choice.after >= since
    ]
    if not found:
        return None
    choice, entry, roll = max(found, key=lambda each: (each[0].after, each[0].revision))
    log.amend(tx, entry, event=replace(roll, result=choice.before, secret_choice=None))
    return views.of_card(tx, entry, _("Your choice is undone."))


def cost_to_name(tx: Transaction, ref: EntryRef) -> tuple[EntryRef, str]:
    """Return the roll that a press of Name the cost means, and its cost as named so far."""
    rights.require_gm_if_named(tx, _("Only a GM can name the cost."))
    entry, _roll = _meant(tx, ref, lambda roll: roll.has_cost, _("Whose cost?"), own_first=False)
    named = [child.event.cost for child in log.children(tx, entry) if isinstance(child.event, CostNamed)]
    return entry.ref, "".join(named[-1:])


def name_cost(tx: Transaction, ref: EntryRef, words: str) -> EntryView:
    entry = views.referred(tx, cost_to_name(tx, ref)[0])
    cost = CostNamed(names.checked(pgettext("subject", "A cost"), words, limits.LABEL))
    log.record(tx, cost, character=entry.character, parent=entry.number, audience=entry.audience)
    return views.of_card(tx, entry)


def peek(tx: Transaction, ref: EntryRef) -> EntryView:
    rights.require_gm(tx, _("Only a GM can see a blind roll."))
    return views.of_card(tx, pressed_roll(tx, ref)[0], peek=True)


def reveal(tx: Transaction, which: int | EntryRef | None = None) -> EntryView:
    if which is None:
        own = log.by_user(tx, tx.caller.user_id, secret_only=True)
        entry = next((entry for entry in own if _may_reveal(tx, entry)), None)
        if entry is None:
            raise Refusal(_("You have no secret roll to reveal. For somebody else's, a GM gives its entry."))
    else:
        entry = views.referred(tx, which) if isinstance(which, EntryRef) else views.numbered(tx, which)
    if entry.audience.blind or (isinstance(entry.event, Rolling) and entry.event.rolled_by_others):
        rights.require_gm(tx, _("Only a GM can reveal a blind roll."))
    if entry.user_id != tx.caller.user_id and not tx.is_gm:
        person = tx.name_of(entry.user_id)
        raise NotAllowed(_("Only {person} or a GM can reveal #{number}.", person=person, number=entry.number))
    if not _may_reveal(tx, views.not_undone(entry)):
        raise Outdated(
            _("#{number} is not a secret roll, or has already been revealed.", number=entry.number)
        )
    family = log.family(tx, log.root(tx, entry))
    for each in family:
        event = each.event.revealed() if isinstance(each.event, Rolling) else each.event
        log.amend(tx, each, event=event, audience=Audience(thread_id=tx.caller.place.thread_id))
    for each in family:
        if isinstance(roll := each.event, Roll | Declaration) and not each.undone_by:
            _show_cast(tx, each, roll)
            if isinstance(roll, Roll) and each.audience.secret:
                _take_effect(tx, each, log.get(tx, each.number), roll.cost_paid)
    return views.of_card(tx, entry)


def revealable(tx: Transaction, typed: str) -> EntryView:
    def fits(tx: Transaction, entry: Entry) -> bool:
        return _may_reveal(tx, entry) and not any(tx.character(n).unseen for n in entry.event.named)

    return suggestions.recent_entries(tx, typed, fits)


def _begin(tx: Transaction, plan: Plan, cast: Sequence[Character | None], targets: list[Character]) -> Entry:
    """Roll or declare a plan. The members of a group who are spent or K.O.'d are skipped."""
    cast = [who and throwing.acting(tx, who) for who in cast]
    group = [who for who in cast if who]
    targets = spreading.standing(tx, plan, group, targets) if targets[1:] else targets
    if len(targets) == 1:
        plan = dataclasses.replace(plan, target=tx.character(targets[0].number))
    if len(cast) > 1:
        rolling = [who for who in group if not who.ko and (who.able or not plan.game.spends_ap)]
        rolling = [who for who in rolling if who != plan.target or plan.effect == "heal"]
        if not rolling:
            raise Refusal(_("None of them can act: each is spent or K.O.'d."))
        listed = [who for who in group if who in rolling or not (who.hidden or who.ko)]
        if targets[1:]:
            return spreading.begin(tx, plan, listed, rolling, targets)
        return attacks.begin(tx, plan, listed, rolling)
    if plan.game.spends_ap and cast[0]:
        rights.require_able(tx, cast[0])
    if plan.target is None and plan.effect != "heal":
        return throwing.throw(tx, plan, cast[0])
    return attacks.begin(tx, plan, cast, cast)


def _meant(
    tx: Transaction, ref: EntryRef, fits: Callable[[Roll], bool], question: Text, own_first: bool = True
) -> tuple[Entry, Roll]:
    """Return the roll that a button is about. On a card of several, it is the presser's own that fits."""
    entry, event = pressed_roll(tx, ref)
    if entry.audience.blind:
        raise Refusal(_("This roll is blind, so nothing can be done with it until a GM reveals it."))
    if isinstance(event, Roll):
        return entry, event
    seen = (each for each in log.children(tx, entry) if not each.audience.blind)
    found = [(each, each.event) for each in seen if isinstance(each.event, Roll) and fits(each.event)]
    own = [(each, roll) for each, roll in found if own_first and rights.is_roller(tx, each)]
    if len(meant := own or ([] if own_first and not tx.is_gm else found)) == 1:
        return meant[0]
    if not meant:
        raise Refusal(_("No roll of yours on this card is waiting for that."))
    entries = [each for each, _ in meant]
    view = views.of_entries(Viewer(tx), entries)
    raise Ambiguous(
        question,
        {
            layout("{0} #{1}", unmarked(view.who(e)), e.number): {"number": e.number, "at": e.at}
            for e in entries
        },
    )


def _may_reveal(tx: Transaction, entry: Entry) -> bool:
    if entry.undone_by or not isinstance(event := entry.event, Rolling):
        return False
    if event.rolled_by_others:
        return tx.is_gm and event.revealed() != event
    if Viewer(tx, public=True).admits(entry.audience, entry.user_id):
        return False
    viewer = Viewer(tx)
    return (
        (tx.is_gm or entry.user_id == tx.caller.user_id)
        and viewer.admits(entry.audience, entry.user_id)
        and bool(views.seen(viewer, entry))
    )


def _show_cast(tx: Transaction, entry: Entry, roll: Rolling) -> None:
    if roll.target is not None:
        rights.require_shown(tx, tx.character(roll.target))
    for actor in map(tx.character, sorted({entry.character or 0, *roll.named} - {0})):
        if actor != (shown := throwing.in_view(tx, actor)):
            log.record(tx, Edit(), Update(actor, shown), character=actor.number)


def _take_effect(tx: Transaction, roll: Entry, cause: Entry, paid: bool) -> None:
    """Tick the clocks for a paid cost, and land or offer the damage, now that the table can see the roll."""
    if paid:
        clocks.tick_for_cost(tx, cause)
    damage.follow(tx, roll)
