"""Declaring a roll, the defender's Evade, and stances."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.core import features, groups, log, reversal, rights, suggestions, views
from bot.core.entry import Entry, EntryRef, EntryView, Forgotten
from bot.core.features import Wait
from bot.core.records import Attributes, Character, Count, Id, Public, Record, Stance
from bot.core.rights import NotAllowed
from bot.core.suggestions import Suggestions
from bot.core.transaction import Transaction, Update
from bot.core.views import Outdated
from bot.core.visibility import Viewer
from bot.features.characters.rules import Edit
from bot.features.conditions import holding
from bot.features.dice import damage, throwing
from bot.features.dice.damage import RollFacts
from bot.features.dice.events import Modifiers, Roll, Rolling
from bot.features.dice.throwing import Effort, Plan
from mechanics import ap, combat, limits, names
from mechanics.ap import Pool
from mechanics.combat import Defence
from mechanics.errors import Refusal
from mechanics.game import Evadable, Sheet
from mechanics.games import GAMES
from mechanics.messages import Text, _, joined, pgettext

EXPIRED = _("A fight has ended, or a session has ended or begun, since this was declared.")
NOTHING_ROLLED = _("Nothing was rolled or charged.")

_MOST_AT_ONCE = 12  # A new stance answers this many attackers in one transaction.
_MOST_KINDS = 3  # An Evade names this many of the different dice that a group rolls.
_STANCE_WORDS = {
    # Translators: This and the next two are the stances that /char stance takes.
    "safest": pgettext("typed", "safest"),
    "never": pgettext("typed", "never"),
    "ask": pgettext("typed", "ask"),
}


class Actor(Record, frozen=True):
    """Somebody who is to roll, as they were when it was declared."""

    character: Public[Count | None] = None
    owner_id: Id | None = None
    attributes: Attributes = {}  # These are only the values that the roll will look up.
    skipped: Public[bool] = False  # This member of a group could not act.
    clocks: Attributes = {}
    modifiers: Modifiers = []

    @property
    def sheet(self) -> Sheet:
        return Sheet(self.attributes, clocks=self.clocks, modifiers=self.modifiers)


class Declaration(Rolling, frozen=True, tag="declaration", kw_only=True):
    """A group's roll, or an attack that waits for its defender. Its rolls are its children."""

    actors: Public[Annotated[list[Actor], Meta(min_length=1, max_length=limits.CHARACTERS)]]
    state: Public[Literal["open", "rolled", "stale"]] = "open"
    button_id: int | None = None  # The first release's buttons name the attack by this id.

    @property
    def named(self) -> tuple[int, ...]:
        return (*super().named, *(actor.character for actor in self.actors if actor.character is not None))

    @property
    def waits(self) -> str | None:
        return EVADE.id if self.state == "open" else None

    @property
    def listed(self) -> bool:
        return self.state == "open"

    def children_reversed(self, tx: Transaction, entry: Entry) -> None:
        """Open the question again once none of its rolls stands, since the rolls are its only answer."""
        super().children_reversed(tx, entry)
        following = log.get(tx, entry.number + 1)
        rolled_at_once = following.continues and following.parent == entry.number
        if any(isinstance(child.event, Roll) for child in log.children(tx, entry)):
            log.amend(tx, entry, event=replace(self, state="rolled"))
        elif not rolled_at_once and self.inputs and entry.number > tx.table.era:
            log.amend(tx, entry, event=replace(self, state="open"))

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        actors = [a for a in self.actors if not (a.character and viewer.hides(a.character, entry.number))]
        if not actors:
            return None
        target = None if self.target and viewer.hides(self.target, entry.number) else self.target
        return replace(self, inputs={}, actors=actors, target=target)

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        acts = any(actor.owner_id == person.user_id for actor in self.actors)
        if not acts and not self.is_in_the_words_of(person, entry):
            return self
        state = "stale" if self.state == "open" else self.state
        anonymous = [Actor(actor.character) for actor in self.actors]
        return replace(self, label="", inputs={}, actors=anonymous, state=state)

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        who = self.cast(view, entry)
        if self.target is not None:
            who = self.aimed(who, view.name(self.target), self.rollers)
        return text.dotted(who, text.safe(self.label), view.waiting(entry) and _("not yet rolled"))

    @property
    def rollers(self) -> int:
        return max(sum(1 for actor in self.actors if actor.character and not actor.skipped), 1)

    def cast(self, view: EntryView, entry: Entry) -> Text:
        """Return the names of those who roll."""
        group = [view.cast[a.character].name for a in self.actors if a.character and not a.skipped]
        return text.several(group) if group else view.who(entry)


class Declared(Wait):
    """A declaration waits for its target's answer."""

    about, asked_by_parent = "target", False

    def live(self, tx: Transaction, asking: list[Entry]) -> list[Entry]:
        return [e for e in asking if isinstance(e.event, Declaration) and not why_stale(tx, e, e.event)]

    def owners(self, tx: Transaction, entry: Entry) -> list[int | None]:
        return [tx.character(entry.event.named[0]).owner_id]


class EvadeDue(Declared):
    id, rank = "evade", 10

    def words(self, tx: Transaction, view: EntryView) -> Text:
        return _("{name}: Evade?", name=view.name(view.entry.event.named[0]))


EVADE = EvadeDue()


def begin(
    tx: Transaction,
    plan: Plan,
    cast: Sequence[Character | None],
    able: Sequence[Character | None],
    parent: Entry | None = None,
) -> Entry:
    """Roll at once, or declare the roll and wait for the defender. Return the roll or its declaration."""
    _require_fit_target(tx, plan, able)
    declared = Declaration(**plan.fields(), actors=actors(tx, plan, cast, able))
    evade = _standing_answer(tx, plan, declared)
    if evade is not None and len(cast) == 1 and not parent:
        return throwing.throw(tx, plan, cast[0], evade)
    entry = declare(tx, plan, declared, parent)
    if evade is not None:
        assert isinstance(entry.event, Declaration)
        _resolve(tx, entry, entry.event, evade)
    return entry


def declare(tx: Transaction, plan: Plan, declared: Declaration, parent: Entry | None = None) -> Entry:
    """Log a declaration. Its dice are fixed now, so it uses up the conditions that last for one roll."""
    cast = [(tx.character(a.character), a) for a in declared.actors if a.character and not a.skipped]
    shown = [Update(who, throwing.in_view(tx, who, plan)) for who, _actor in cast if who.hidden]
    ending = [each for who, actor in cast for each in throwing.used_up(tx, who, actor.modifiers)]
    entry = log.record(
        tx,
        replace(declared, used_up=[each.number for each in ending]),
        *shown,
        character=None if declared.actors[1:] else declared.actors[0].character,
        audience=plan.audience(tx),
        parent=parent and parent.number,
    )
    holding.end(tx, ending, entry.number)
    return entry


def actors(
    tx: Transaction, plan: Plan, cast: Sequence[Character | None], able: Sequence[Character | None]
) -> list[Actor]:
    """Return those who are to roll later, with what their dice are made from. Refuse a bad or large roll."""
    found, effort, rolling = [], Effort(plan), {who and who.number for who in able}
    for who in cast:
        number, used = who.number if who else None, Sheet({})
        if number in rolling:
            with throwing.reading_sheet(who):
                used = effort.rehearse(throwing.sheet_now(tx, who, secret=plan.readers == "author"))
        owner_id, values = who.owner_id if who else None, dict(used.values or {})
        found.append(
            Actor(number, owner_id, values, number not in rolling, {**used.clocks}, [*used.modifiers])
        )
    return found


def defences(tx: Transaction, declared: Declaration, viewer: Viewer | None = None) -> list[Defence]:
    """Return the Evades that the target may choose from now, with the odds of the whole attack under each.

    With a `viewer`, they are worked out from what that reader may know of the target's pool.
    """
    target = None if declared.target is None else (viewer or tx).character(declared.target)
    pool = ap.for_odds(target.pool if target else None)
    each = _against_each(tx, declared, pool)
    together = len(each) > 1 and each[0] and declared.effect == "damage"
    found = (together and combat.in_a_row(tx.table.rules, pool, each)) or max(each, key=len, default=[])
    return [dataclasses.replace(one, dice=_dice_of(each, one.evade)) for one in found] if each[1:] else found


def defend(tx: Transaction, ref: EntryRef, answer: Stance, keep: bool = False) -> EntryView:
    """Answer an attack. With `keep`, the answer becomes the defender's stance."""
    entry, declared = views.pressed(tx, ref, Declaration)
    target = tx.character(declared.target or 0)
    if declared.state == "stale":
        return views.of_card(tx, entry)
    if not declared.waits:
        raise Outdated(_("This attack has already been rolled or called off."))
    rights.controlled(tx, target, _("This choice is the defender's."))
    if stale := close_if_stale(tx, entry, declared):
        return views.of_card(tx, entry, stale)
    choices = defences(tx, declared)
    if keep:
        log.record(tx, Edit(), Update(target, replace(target, stance=answer)), character=target.number)
    elif isinstance(answer, int) and answer >= len(choices):
        most = len(choices) - 1
        raise Outdated(
            _("{name} can Evade {dice} at most now. Pick another button.", name=target.name, dice=most)
        )
    _resolve(tx, entry, declared, combat.chosen(choices, answer).evade)
    return views.of_card(tx, entry)


def withdraw(tx: Transaction, ref: EntryRef) -> EntryView:
    """Call off something that has been declared and not yet rolled."""
    entry, declared = views.pressed(tx, ref, Declaration)
    owners = [entry.user_id, *(actor.owner_id for actor in declared.actors)]
    if tx.caller.user_id not in owners and not tx.is_gm:
        raise NotAllowed(
            _("This is {person}'s. Only they or a GM can cancel it.", person=tx.name_of(entry.user_id))
        )
    if not declared.waits or entry.number < tx.table.era:
        raise Outdated(_("This has already been rolled or called off."))
    reversal.reverse(tx, [entry], answers=entry)
    return views.of_card(tx, entry, _("Cancelled by {name}. Nothing was charged.", name=tx.caller.name))


def by_first_release_id(tx: Transaction, button_id: int) -> EntryRef:
    """Return the attack that a button of the first release names by an id of its own."""
    for entry in log.waiting(tx, EVADE, 0):
        if isinstance(entry.event, Declaration) and entry.event.button_id == button_id:
            return entry.ref
    raise Refusal(_("This attack has already been rolled or called off."))


def set_stance(tx: Transaction, typed: str, character: rights.Which | None = None) -> list[EntryView]:
    """Set a stance. Return the change, and then the card of each waiting attack that it has answered."""
    stance, cast = read_stance(tx, typed), groups.controlled(tx, character)
    updates = [Update(who, replace(who, stance=stance)) for who in cast if who.stance != stance]
    if not updates:
        raise Refusal(
            _("That is already the stance of {names}.", names=names.listed([who.name for who in cast]))
        )
    changed = log.record(tx, Edit(), *updates, character=cast[0].number if len(cast) == 1 else None)
    return [views.of_change(tx, changed), *answer_by_stance(tx, [who.number for who in cast])]


def answer_by_stance(tx: Transaction, targets: Sequence[int]) -> list[EntryView]:
    """Answer the oldest attacks that wait here for these characters, as many as one transaction may.

    Other tables wait for a transaction, so call it again until it answers none.
    """
    answered: list[EntryView] = []
    rolls = 0
    for entry, declared in attacks_on(tx, targets):
        stance = tx.character(declared.target or 0).stance
        if stance == "ask" or entry.audience.thread_id != tx.caller.place.thread_id:
            continue
        if (rolls := rolls + len(declared.actors)) > _MOST_AT_ONCE and answered:
            break
        _resolve(tx, entry, declared, combat.chosen(defences(tx, declared), stance).evade)
        answered.append(views.of_card(tx, entry))
    return answered


def read_stance(tx: Transaction, typed: str) -> Stance:
    word = names.fold(typed[: limits.NAME])
    if word.isdecimal():
        return limits.within(pgettext("subject", "A stance's Evade"), int(word), 0, limits.EVADE_CAP)
    known = tx.meanings(_STANCE_WORDS)
    stances: dict[str, Stance] = {"ask": "ask", "never": 0, "safest": "safest"}
    if len(found := {known[each] for each in names.matches(word, known)}) == 1:
        return stances[found.pop()]
    raise Refusal(
        _("{typed} is no stance. Type ask, never, safest or a number of dice.", typed=names.quoted(typed))
    )


def stances(tx: Transaction, typed: str) -> Suggestions:
    dice = map(str, range(1, tx.table.rules.evade_cap + 1))
    return suggestions.matching(typed, [*map(tx.taught, _STANCE_WORDS.values()), *dice])


def attacks_on(tx: Transaction, targets: Sequence[int]) -> Iterator[tuple[Entry, Declaration]]:
    """Yield the attacks that still wait for the Evade of one of these characters, oldest first."""
    for question in reversed(log.questions(tx, EVADE, tx.table.era)):
        if question.about in targets:
            entry = log.get(tx, question.number)
            if isinstance(entry.event, Declaration) and not why_stale(tx, entry, entry.event):
                yield entry, entry.event


def why_stale(tx: Transaction, entry: Entry, declared: Declaration) -> Text:
    """Return why a declaration can no longer be rolled, or "" if it can."""
    if entry.number < tx.table.era:
        return EXPIRED
    if not declared.asked() or declared.target is None:
        return _("This has been erased.")
    if all(_why_unable(tx, actor, declared) for actor in declared.actors):
        return _why_unable(tx, declared.actors[0], declared)
    target = tx.character(declared.target)
    if target.absent:
        return _("The target is gone.")
    return _("{name} is already K.O.'d.", name=target.name) if target.ko else ""


def close_if_stale(tx: Transaction, entry: Entry, declared: Declaration) -> Text:
    """Close a declaration that can no longer be rolled, and return why. Return "" if it still can be."""
    if not (stale := why_stale(tx, entry, declared)):
        return ""
    if stale != EXPIRED:  # Undoing the end of a fight brings back what it expired.
        log.amend(tx, entry, event=replace(declared, state="stale", used_up=[]))
        holding.give_back(tx, entry.number)
    return text.sentences(stale, NOTHING_ROLLED)


def clear_expired(tx: Transaction) -> None:
    """Close every declaration, when a session starts or ends. Each card says so at its next press."""
    for waits in (wait for wait in features.waits() if isinstance(wait, Declared)):
        for entry in list(log.waiting(tx, waits, 0)):
            assert isinstance(entry.event, Declaration)
            cleared = replace(entry.event, state="stale", label="", inputs={})
            log.save(tx, replace(entry, event=cleared))


@views.card_facts.register
def _facts(event: Declaration, viewer: Viewer, family: list[Entry], with_working: bool) -> RollFacts:
    found = damage.roll_facts(event, viewer, family, with_working)
    return dataclasses.replace(found, defences=defences(viewer.tx, event, viewer)) if event.waits else found


def _why_unable(tx: Transaction, actor: Actor, declared: Declaration) -> Text:
    """Return why one of a declaration's actors cannot roll, or "" if they can."""
    if actor.character is None:
        return ""
    who = tx.character(actor.character)
    name = _("The roller") if who.unseen else who.name
    if who.deleted:
        return _("{name} has since been deleted.", name=name)
    if who.away:
        return _("{name} is away.", name=name)
    if who.owner_id != actor.owner_id:
        return _("{name} has since changed hands.", name=name)
    if actor.skipped:
        return _("{name} could not act when this was declared.", name=name)
    if who.ko or (GAMES[declared.game].spends_ap and not who.able):
        return _("{name} is now K.O.'d.", name=name) if who.ko else _("{name} is now spent.", name=name)
    return ""


def _against_each(tx: Transaction, declared: Declaration, pool: Pool | None) -> list[list[Defence]]:
    actors = [actor for actor in declared.actors if declared.asked() and not _why_unable(tx, actor, declared)]
    return [_defences_against(tx, declared, actor, pool) for actor in actors]


def _defences_against(
    tx: Transaction, declared: Declaration, actor: Actor, pool: Pool | None
) -> list[Defence]:
    game, options = declared.asked() or (None, None)
    if not isinstance(game, Evadable) or declared.target is None or declared.effect == "heal":
        return []
    found = game.defences(options, actor.sheet, tx.table.rules, pool)
    return found if declared.effect == "damage" else [combat.harmless(defence) for defence in found]


def _dice_of(each: Sequence[Sequence[Defence]], evade: int) -> Text:
    """Return the dice that a group rolls under one Evade. Its members' may differ."""
    kinds = list(dict.fromkeys(combat.chosen(own, evade).dice for own in each))
    return joined(" / ", *kinds[:_MOST_KINDS], kinds[_MOST_KINDS:] and "…")


def _require_fit_target(tx: Transaction, plan: Plan, able: Sequence[Character | None]) -> None:
    target = plan.target
    if plan.effect == "heal" and (target is None or plan.typed_evade is not None):
        raise Refusal(_("Healing needs a target, who may be yourself, and has no Evade."))
    if target is None:
        return
    if plan.readers != "author":
        rights.require_shown(tx, target)
    if plan.effect == "heal":
        rights.pool_of(target)
    elif target in able:
        raise Refusal(
            _("{name} cannot be their own target. Pick another, or leave target out.", name=target.name)
        )
    elif target.ko:
        raise Refusal(_("{name} is already K.O.'d. Pick another target.", name=target.name))


def _standing_answer(tx: Transaction, plan: Plan, declared: Declaration) -> int | None:
    """Return the Evade if nobody need be asked for it, or else None."""
    target = plan.target
    if target and plan.typed_evade is not None:
        rights.controlled(tx, target, _("Leave out evade, and the defender will be asked."))
    if not target or plan.typed_evade is not None:
        return 0
    if not any(choices[1:] for choices in _against_each(tx, declared, target.pool)):
        return 0
    if target.stance != "ask":
        return combat.chosen(defences(tx, declared), target.stance).evade
    if plan.readers == "table":
        return None
    if not tx.may_act_for(target):
        raise Refusal(
            _(
                "{name} may Evade, so this attack cannot be secret. Leave out secret or target.",
                name=target.name,
            )
        )
    return 0


def _resolve(tx: Transaction, entry: Entry, declared: Declaration, evade: int) -> None:
    """Roll for each actor in turn, until the target falls or would fall once the damage is applied."""
    log.amend(tx, entry, event=replace(declared, state="rolled"))
    plan, rules = Plan.of(tx, entry, declared), tx.table.rules
    unhurt = defender = plan.target.pool if plan.target else None
    for actor in declared.actors:
        if defender and defender.ko and plan.effect == "damage":
            break
        if _why_unable(tx, actor, declared):
            continue
        who = None if actor.character is None else tx.character(actor.character)
        allowed = evade and len(_defences_against(tx, declared, actor, unhurt)) - 1
        moved = combat.most_evade(min(evade, allowed), rules, defender)
        envelope = {"user_id": entry.user_id, "parent": entry.number, "audience": entry.audience}
        roll = throwing.throw(tx, plan, who, moved, None, actor.sheet, **envelope).event
        assert isinstance(roll, Roll)
        harm = roll.damage if plan.effect == "damage" and rules.damage != "off" else 0
        defender = combat.attack(rules, None, defender, moved, 0, harm).defender
