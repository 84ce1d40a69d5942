"""Challenging somebody, and opposing a challenge."""

import dataclasses

from msgspec.structs import replace

from bot import text
from bot.core import log, rights, views
from bot.core.entry import Entry, EntryRef, EntryView
from bot.core.records import Character
from bot.core.transaction import Transaction
from bot.core.views import Outdated
from bot.core.visibility import Viewer
from bot.features.attacks import rules as attacks
from bot.features.attacks.rules import Declaration, Declared
from bot.features.dice import damage, throwing
from bot.features.dice.damage import RollFacts
from bot.features.dice.events import RESULTS, Roll
from bot.features.dice.throwing import Plan, Request
from mechanics import hilo
from mechanics.errors import Refusal
from mechanics.game import Sheet
from mechanics.games import Line
from mechanics.messages import Text, _, signed

WON, LOST = "Opposed roll won", "Opposed roll lost"  # These ids are stored.
RESULTS.update({WON: _("Opposed roll won"), LOST: _("Opposed roll lost")})


class Contest(Declaration, frozen=True, tag="contest", kw_only=True):
    """A roll that waits for its target to oppose it. Neither side's dice are thrown until then."""

    @property
    def waits(self) -> str | None:
        return OPPOSITION.id if self.state == "open" else None

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        name = "" if self.target is None else view.name(self.target)
        against = _("{who} rolls against {name}", who=view.who(entry), name=name)
        return text.dotted(against, text.safe(self.label))


class OppositionDue(Declared):
    id, rank = "oppose", 20

    def words(self, tx: Transaction, view: EntryView) -> Text:
        entry, contest = view.standing(Contest)[0]
        return _("{name}: oppose {who}", name=view.name(contest.target or 0), who=view.who(entry))


OPPOSITION = OppositionDue()


def challenge(tx: Transaction, trait: str, request: Request) -> EntryView:
    if request.secret or request.blind:
        raise Refusal(_("An opposed roll is shown to both sides. Leave out against, or secret and blind."))
    actor = rights.actor(tx, request.character)
    actor = actor and throwing.acting(tx, actor)
    plan = throwing.plan_of(tx, Line(hilo.GAME, hilo.Options(trait)), request)
    assert plan.target
    rights.require_shown(tx, plan.target)
    if plan.target == actor:
        raise Refusal(_("{name} cannot oppose their own roll. Pick somebody else.", name=plan.target.name))
    if plan.target.ko:
        raise Refusal(_("{name} is K.O.'d, and cannot oppose. Leave out against.", name=plan.target.name))
    actors = attacks.actors(tx, plan, [actor], [actor])
    contest = Contest(**dataclasses.replace(plan, effect="none").fields(), actors=actors)
    return views.of_card(tx, attacks.declare(tx, plan, contest))


def opponent(tx: Transaction, ref: EntryRef) -> Character | None:
    """Return who is to oppose, or None if the roll is stale. Refuse a caller who may not act for them."""
    entry, contest = views.pressed(tx, ref, Contest)
    target = tx.character(contest.target or 0)
    if not contest.waits:
        raise Outdated(_("This roll has already been opposed or called off."))
    rights.controlled(tx, target, _("This roll is for the other side to oppose."))
    return None if attacks.why_stale(tx, entry, contest) else target


def oppose(tx: Transaction, ref: EntryRef, trait: str | int) -> EntryView:
    """Roll both sides of a contest. `trait` is as typed, or the key of one of the opponent's attributes."""
    target = opponent(tx, ref)
    entry, contest = views.pressed(tx, ref, Contest)
    if target is None:
        return views.of_card(tx, entry, attacks.close_if_stale(tx, entry, contest))
    if isinstance(trait, int):
        trait = rights.keyed(target.attributes, trait) or "?"
    log.amend(tx, entry, event=replace(contest, state="rolled"))
    (actor,) = contest.actors
    who = None if actor.character is None else tx.character(actor.character)
    plan = dataclasses.replace(Plan.of(tx, entry, contest), target=None)
    envelope = {"user_id": entry.user_id, "parent": entry.number, "audience": entry.audience}
    first = throwing.throw(tx, plan, who, 0, None, actor.sheet, **envelope)
    opposing = throwing.plan_of(tx, Line(hilo.GAME, hilo.Options(trait)), Request())
    opposing = dataclasses.replace(opposing, game=plan.game)  # Both sides roll under the same variant.
    second = throwing.throw(tx, opposing, target, parent=first.number, audience=entry.audience)
    assert isinstance(first.event, Roll) and isinstance(second.event, Roll)
    wins = first.event.result.numbers["Total"] > second.event.result.numbers["Total"]
    for each, roll, won in ((first, first.event, wins), (second, second.event, not wins)):
        result = replace(roll.result, id=WON if won else LOST, offers=[])
        log.amend(tx, each, event=replace(roll, result=result))
    return views.of_card(tx, entry)


@views.card_facts.register
def _facts(event: Contest, viewer: Viewer, family: list[Entry], with_working: bool) -> RollFacts:
    found, actor = damage.roll_facts(event, viewer, family, with_working), event.actors[0]
    if not (event.waits and (asked := event.asked())):
        return found
    is_npc = actor.character is not None and actor.owner_id is None
    trait = hilo.trait_of(Sheet(actor.attributes, not is_npc, actor.clocks, actor.modifiers), asked[1].trait)
    bare = _("trait {trait}", trait=signed(trait.value))
    return dataclasses.replace(found, trait=bare if trait.is_plain else text.terms(trait))
