"""The panel's words: who acts, and what each of their choices is likely to do."""

from collections.abc import Sequence
from fractions import Fraction

from bot import text
from bot.core.records import Character
from bot.features.dice.cards import art_words
from bot.features.panel import splits
from bot.features.panel.rules import Panel
from bot.features.panel.splits import Outlook
from bot.features.turns import cards as turn_cards
from mechanics import hilo
from mechanics.ap import VaguePool
from mechanics.messages import Text, _, ngettext, percent

_LIKELY = Fraction(1, 2)


def heading(now: Panel) -> Text:
    actor, names = now.actor, text.several([who.name for who in now.fallen])
    fallen = names and ngettext(
        "**{names} is K.O.'d**, and cannot act until healed or revived.",
        "**{names} are K.O.'d**, and cannot act until healed or revived.",
        len(now.fallen),
        names=names,
    )
    if actor is None:
        return fallen or (_("**Pick who acts.**") if now.actors else _("You have no character here yet."))
    pool = None if now.cast[1:] else actor.pool
    top = text.gauge(pool, text.several([who.name for who in now.cast]))
    is_done = now.turn.matters and actor.able and all(who.number in now.turn.done for who in now.cast)
    return text.lines(
        text.dotted(top, is_done and _("done"), actor.hidden and _("hidden"), actor.away and _("away")),
        not actor.able and _("Spent: no WotA action until the next turn."),
        text.small(fallen),
        *now.conditions,
        now.working and (now.working.terms[1:] or now.working.excess) and art_words(now.working),
    )


def after_done(done: Text, now: Panel) -> Text:
    return text.lines(text.bold(done), turn_cards.status(now.turn))


def menu_label(who: Character) -> Text:
    state = text.unmarked(text.state(who.pool))
    return text.dotted(who.name, text.reading(who.pool), state, who.hidden and _("hidden"))


def hilo_chances(now: Panel) -> Text:
    if now.trait is None:
        return ""
    bands = hilo.odds(now.trait.value, variant=now.rules.variant).bands
    return _(
        "{trait} succeeds **{outright}** of the time, and at a cost another **{at_a_cost}**.",
        trait=text.terms(now.trait),
        outright=percent(bands[hilo.Band.SUCCESS] + bands[hilo.Band.EXTRAORDINARY_SUCCESS]),
        at_a_cost=percent(bands[hilo.Band.SUCCESS_WITH_COST]),
    )


def outlook(now: Panel, each: Outlook, is_best: bool) -> Text:
    span, chance = text.span(each.rolled.d6s, 2 * each.rolled.d6s), percent(each.hit)
    hit, amount = _("success {chance}", chance=chance), _("Intensity {span}", span=span)
    if now.choices.effect == "heal":
        amount = _("Heals {span}", span=span)
    elif now.choices.effect == "damage" and now.first_target:
        hit, amount = _("hit {chance}", chance=chance), _("Damage {span}", span=span)
    ko = each.ko and _("K.O. {chance}", chance=percent(each.ko))
    return text.lines(
        text.dotted(_("**Rhythm {rhythm}**", rhythm=each.rhythm), hit, is_best and _("★ best")),
        text.small(text.dotted(amount, ko) if each.hit else _("It cannot hit once Evaded.")),
    )


def assumptions(now: Panel, shown: Sequence[Outlook]) -> Text:
    """Return what the figures take for granted, and a warning if the action is likely to cost every AP."""
    actor, target, costs = now.actor, now.first_target, [round(each.cost) for each in shown]
    assert actor
    span = text.span(min(costs), max(costs))
    notes = text.dotted(
        _("Each pays about {span} AP", span=span) if now.cast[1:] else _("Costs about {span} AP", span=span),
        now.cast[1:] and _("chances are for one attack"),
        now.uneven and _("for {name}, as the others' dice differ", name=text.safe(actor.name)),
        target and not now.target and _("against {name}", name=text.safe(target.name)),
        target and now.choices.effect != "heal" and now.rules.evade_cap and _evade(target),
    )
    return text.lines(text.small(notes), _warning(now, actor, shown))


def _evade(target: Character) -> Text:
    if isinstance(target.stance, int):
        return _("after Evade {dice}", dice=target.stance) if target.stance else _("they never Evade")
    if isinstance(target.pool, VaguePool):
        return _("their Evade is a guess, as their AP are hidden")
    return _("after safest Evade")


def _warning(now: Panel, actor: Character, shown: Sequence[Outlook]) -> Text:
    pool, target = None if now.cast[1:] else actor.pool, now.target
    if now.choices.effect == "heal" and target and target.able and target.pool and not target.pool.wounds:
        return text.bold(_("{name} has no damage to heal", name=text.safe(target.name)))
    if not (pool and any(splits.chance_to_be_spent(each.rolled, pool.ap) >= _LIKELY for each in shown)):
        return ""
    risk = now.rules.ko == "empty" and _("-# Any hit on you is then a K.O.")
    return text.lines(_("**Likely to leave you spent.**"), risk)
