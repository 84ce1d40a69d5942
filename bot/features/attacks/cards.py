"""The card of an attack that waits for its defender, and its buttons."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot import text
from bot.chat import entry_cards
from bot.chat.actions import Action, EntryAction
from bot.chat.card import Button, Card, Colour, Menu
from bot.chat.responder import Responder
from bot.core import wording
from bot.core.contacts import calling, whose
from bot.core.entry import EntryView
from bot.core.waiting import Waiting
from bot.features.attacks import rules as attacks
from bot.features.attacks.rules import Declaration
from bot.features.dice.damage import facts
from mechanics import combat
from mechanics.ap import VaguePool
from mechanics.combat import Defence
from mechanics.messages import Text, _, decimal, layout, percent

_MOST_EVADES_AWAY = 4  # Away from the attack's own card, at most this many Evades are offered.


class Evade(EntryAction, frozen=True):
    verb = "defend"
    dice: int

    async def run(self, reply: Responder) -> None:
        await reply.update(await reply.write(attacks.defend, self.ref, self.dice), with_news=True)


class KeepStance(EntryAction, frozen=True):
    verb = "stance"

    async def run(self, reply: Responder) -> None:
        stance = await reply.read(attacks.read_stance, reply.picked)
        attack = await reply.write(attacks.defend, self.ref, stance, keep=True)
        await reply.update(attack, with_news=True)
        await answer_the_rest(reply, attack.entry.event.named[:1])


class Cancel(EntryAction, frozen=True):
    verb = "withdraw"

    async def run(self, reply: Responder) -> None:
        await reply.update(await reply.write(attacks.withdraw, self.ref))


class FirstReleaseEvade(Action, frozen=True):
    """The Evade button as the first release posted it."""

    verb = "evade"
    button_id: int
    dice: int

    async def run(self, reply: Responder) -> None:
        ref = await reply.read(attacks.by_first_release_id, self.button_id)
        await Evade(self.table, ref.number, ref.at, self.dice).run(reply)


class FirstReleaseCancel(Action, frozen=True):
    verb = "cancel"
    button_id: int

    async def run(self, reply: Responder) -> None:
        ref = await reply.read(attacks.by_first_release_id, self.button_id)
        await Cancel(self.table, ref.number, ref.at).run(reply)


async def answer_the_rest(reply: Responder, targets: Sequence[int]) -> None:
    """Let a new stance answer whatever still waits for these characters."""
    while answered := await reply.write(attacks.answer_by_stance, targets):
        await reply.update_others(answered)


def declaration_card(view: EntryView, declared: Declaration) -> Card:
    entry, target = view.entry, view.cast[declared.target or 0]
    defences = facts(view).defences
    defender, name = whose([target.owner_id]), text.safe(target.name)
    stances = {"safest": _("Always take the safest"), "never": _("Never Evade")}
    stances |= {str(dice): _("Always Evade {dice}", dice=dice) for dice in range(1, view.rules.evade_cap + 1)}
    return Card(
        text.lines(
            heading(view, declared),
            text.safe(declared.label),
            _("{defender}, will {name} Evade?", defender=defender, name=name),
            *choices(view, declared, defences),
            text.small(text.dotted(f"#{entry.number}", declared.variant_note)),
        ),
        Colour.MIXED,
        rows=[
            [*answers(view, defences), Cancel.on(view, entry).button(_("Cancel"))],
            Menu(_("From now on…"), KeepStance.on(view, entry).id, stances),
        ],
        news=call(view, declared),
    )


def heading(view: EntryView, declared: Declaration) -> Text:
    target = wording.named(view.cast[declared.target or 0])
    return declared.aimed(text.bold(declared.cast(view, view.entry)), target, declared.rollers)


def in_short(view: EntryView, declared: Declaration) -> Text:
    """Return the attack and the Evades that are offered where there is no room for its own card."""
    return text.lines(heading(view, declared), *choices(view, declared, few(facts(view).defences)))


def call(view: EntryView, declared: Declaration) -> Text:
    """Return the ping for the defender, unless they have just acted."""
    target = view.cast[declared.target or 0]
    deed = declared.aimed(declared.cast(view, view.entry), text.safe(target.name), declared.rollers)
    ping = layout("{0}. {1}", deed, _("Evade? {defender}", defender=whose([target.owner_id])))
    return "" if view.is_readers(target) else calling(view.rules, ping)


def closed_card(view: EntryView) -> Card:
    expired = view.entry.number < view.era and text.sentences(attacks.EXPIRED, attacks.NOTHING_ROLLED)
    why = text.safe(view.note) or expired or text.sentences(_("Called off."), attacks.NOTHING_ROLLED)
    return Card(text.lines(text.struck(view.words(view.entry)), why, f"-# #{view.entry.number}"), closed=True)


def choices(view: EntryView, declared: Declaration, defences: Sequence[Defence]) -> list[Text]:
    """Return what each of these Evades costs the defender, and leaves them to expect."""
    every, pool = facts(view).defences, view.cast[declared.target or 0].pool
    harms = declared.effect == "damage" and pool is not None and not isinstance(pool, VaguePool)
    found, safest = [], _safest(view) if every[1:] else None
    for defence in defences:
        price = defence.evade * view.rules.evade_cost
        cost = _("costs {price} AP", price=price)
        if len(declared.actors) > 1:
            cost = _("{price} AP each time", price=price)
        title = layout("**{0}** ({1})", text.evade(defence.evade), defence.dice)
        damage = declared.effect == "damage" and _("damage {span}", span=text.span(*defence.damage))
        hit = _("Hit {chance}", chance=percent(defence.hit))
        ko = harms and _("K.O. {chance}", chance=percent(defence.ko))
        found.append(text.dotted(title, price and cost, defence is safest and _("★ safest")))
        found.append(text.small(text.dotted(hit, damage, ko)))
    if safest and harms and safest.ko > min(each.ko for each in every):
        found.append(
            _(
                "-# Safest means least harm on average: {least} AP, not {other}. But a K.O. is likelier.",
                least=decimal(safest.harm),
                other=decimal(min(every, key=lambda each: each.ko).harm),
            )
        )
    if declared.rollers > 1 and every:
        each, together = _("These chances are for each attack."), _("These chances are for all the attacks.")
        found.append(text.small(each if every[0].ways else together))
    return found


def answers(view: EntryView, defences: Sequence[Defence]) -> list[Button]:
    safest = _safest(view)
    return [
        Evade.on(view, view.entry, each.evade).button(
            text.evade(each.evade), ButtonStyle.primary if each is safest else ButtonStyle.secondary
        )
        for each in defences
    ] or [Evade.on(view, view.entry, 0).button(text.evade(0))]


@entry_cards.answers.register
def _away(kind: attacks.EvadeDue, waiting: Waiting, view: EntryView) -> tuple[Text, list[Button]]:
    return in_short(view, view.standing(Declaration)[0][1]), answers(view, few(facts(view).defences))


def few(every: Sequence[Defence]) -> Sequence[Defence]:
    """Return the Evades to offer where there is no room for them all."""
    if len(every) <= _MOST_EVADES_AWAY:
        return every
    return [each for each in every if each in (*every[:2], combat.safest(every), every[-1])]


def _safest(view: EntryView) -> Defence | None:
    """Return the safest Evade. It follows from the defender's pool, so it is secret if that is."""
    every, pool = facts(view).defences, view.cast[view.entry.event.named[0]].pool
    return combat.safest(every) if every and not isinstance(pool, VaguePool) else None
