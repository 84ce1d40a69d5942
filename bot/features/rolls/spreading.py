"""A group's attack on several targets. Each target's share is a declaration of its own."""

import dataclasses
from collections.abc import Sequence
from itertools import islice
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.core import log, reversal, rights, views
from bot.core.entry import Entry, EntryRef, EntryView, Forgotten
from bot.core.records import Character, Count, Public
from bot.core.transaction import Transaction
from bot.core.views import Outdated
from bot.core.visibility import Viewer
from bot.features.attacks import rules as attacks
from bot.features.dice import damage
from bot.features.dice.damage import RollFacts
from bot.features.dice.events import Rolling
from bot.features.dice.throwing import Plan
from bot.features.turns import rules as turns
from mechanics import limits
from mechanics.errors import Refusal
from mechanics.messages import Text, _

Cast = Annotated[list[Count], Meta(min_length=1, max_length=limits.CHARACTERS)]

_MOST_PRICED = 8  # No more Evades fit on one card. Each defender's panel has their own.


class SharedAttack(Rolling, frozen=True, tag="shared_attack", kw_only=True):
    """An attack that is dealt round several targets. Their shares are its children."""

    characters: Public[Cast]
    targets: Public[Cast]

    @property
    def named(self) -> tuple[int, ...]:
        return (*self.characters, *self.targets)

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        cast, targets = ([n for n in side if not viewer.hides(n, entry.number)] for side in self.sides)
        return replace(self, inputs={}, characters=cast, targets=targets) if cast else None

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        theirs = person.characters.intersection(self.characters) or self.is_in_the_words_of(person, entry)
        return replace(self, label="", inputs={}) if theirs else self

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        cast, targets = (text.several([view.cast[n].name for n in sorted(side)]) for side in self.sides)
        return text.dotted(self.aimed(cast, targets, len(self.characters)), text.safe(self.label))

    @property
    def sides(self) -> tuple[list[int], list[int]]:
        return self.characters, self.targets


def standing(
    tx: Transaction, plan: Plan, cast: Sequence[Character], named: list[Character]
) -> list[Character]:
    """Return the targets who can be attacked, in the board's order. Nobody is their own side's target."""
    targets = [who for who in named if not who.ko and (plan.effect == "heal" or who not in cast)]
    if not targets:
        raise Refusal(_("None of those can be a target: each is K.O.'d, or is among those who act."))
    for target in targets if plan.readers != "author" else ():
        rights.require_shown(tx, target)
    if targets[1:] and not cast[1:]:
        raise Refusal(_("One attacker has one target. Pick one, or name a group as character."))
    return turns.order_now(tx).sorted(targets)


def begin(
    tx: Transaction, plan: Plan, cast: list[Character], able: list[Character], targets: list[Character]
) -> Entry:
    """Deal those who can act round the targets, and declare or roll each share."""
    attacks.actors(tx, plan, able, able)  # This refuses too much work, before any of it is done.
    able = turns.order_now(tx).sorted(able)
    event = SharedAttack(**plan.fields(), characters=_numbers(cast), targets=_numbers(targets))
    entry = log.record(tx, event, audience=plan.audience(tx))
    for place, target in enumerate(targets[: len(able)]):
        share = able[place :: len(targets)]
        attacks.begin(tx, dataclasses.replace(plan, target=target, again_of=None), share, share, entry)
    return entry


def withdraw(tx: Transaction, ref: EntryRef) -> EntryView:
    """Call off the shares that have not been rolled."""
    entry, _shared = views.pressed(tx, ref, SharedAttack)
    rights.require_roller(tx, entry)
    shares = log.children(tx, entry)
    if not (waiting := [share for share in shares if share.event.waits]) or entry.number < tx.table.era:
        raise Outdated(_("This has already been rolled or called off."))
    reversal.reverse(tx, [entry] if waiting == shares else waiting, answers=entry)
    return views.of_card(tx, entry, _("Cancelled by {name}. Nothing was charged.", name=tx.caller.name))


def shares(view: EntryView) -> list[EntryView]:
    """Return a view of each share that stands, as if it had a card of its own."""
    facts = damage.facts(view).shares
    return [
        dataclasses.replace(view, entries=family, facts=facts.get(family[0].number), note="")
        for family in _families(view.entries)
        if not family[0].undone_by
    ]


@views.card_facts.register
def _facts(event: SharedAttack, viewer: Viewer, family: list[Entry], with_working: bool) -> RollFacts:
    parts = [each for each in _families(family) if not each[0].undone_by]
    priced = [*islice((each[0] for each in parts if each[0].event.waits), _MOST_PRICED)]
    facts = {
        each[0].number: views.card_facts(each[0].event, viewer, each, with_working)
        if each[0] in priced
        else damage.roll_facts(event, viewer, each, with_working)
        for each in parts
    }
    return RollFacts({}, (), shares=facts)


def _families(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Return each child of the first entry, with everything that came of it."""
    families: dict[int | None, list[Entry]] = {}
    found = []
    for entry in entries[1:]:
        if entry.parent == entries[0].number:
            found.append(families.setdefault(entry.number, [entry]))
        elif entry.parent in families:
            families.setdefault(entry.number, families[entry.parent]).append(entry)
    return found


def _numbers(cast: Sequence[Character]) -> list[int]:
    return [who.number for who in cast]
