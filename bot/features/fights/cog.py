"""`/fight end` and the panel's End fight: the question before it, and the card of how the fight went."""

import dataclasses
from collections import defaultdict

from discord import ButtonStyle
from discord.ext import commands

from bot import text
from bot.chat import entry_cards
from bot.chat.actions import Action, Back
from bot.chat.base import Interaction
from bot.chat.card import Card, Colour
from bot.chat.entry_cards import FaceEmoji
from bot.chat.options import command, translatable
from bot.chat.responder import Responder, explain
from bot.core import groups
from bot.core.entry import EntryView
from bot.features.characters.rules import Delete
from bot.features.conditions.events import ConditionEnded
from bot.features.fights import rules as fights
from bot.features.fights.rules import FightEnd, Foes, NeedsDeciding, Rout, Showing
from mechanics.messages import Text, _, ngettext


class FightCog(commands.GroupCog, name="fight", description=translatable(_("A fight as a whole"))):
    @command(_("GM: end the fight, say how it went and tidy up"))
    async def end(self, interaction: Interaction) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(fights.end))


class EndFight(Action, frozen=True):
    verb = "end_fight"
    era: int
    foes: Foes = "ask"
    seen_until: int = 0  # The card named whatever waited up to this entry.

    async def run(self, reply: Responder) -> None:
        try:
            ended = await reply.write(fights.end, self.foes, self.era, self.seen_until)
        except NeedsDeciding as question:
            card = ending_card(question)
            return await reply.ask(
                dataclasses.replace(card, buttons=[*card.buttons, Back(0).button(_("Back"))])
            )
        if not await reply.redraw_origin() and reply.pressed.flags.ephemeral:
            await reply.replace(Card(_("The fight is over.")))
        await reply.show(ended)

    async def catch_up(self, reply: Responder) -> None:
        if reply.pressed.flags.ephemeral:  # A public card with this button is some roll's own.
            await reply.disarm()


@entry_cards.news_card.register
def _rout_card(rout: Rout) -> Card:
    line = _("**No foe is left standing.**") if rout.of_foes else _("**The whole party is K.O.'d.**")
    return Card(line, moves=[EndFight(rout.table.id, rout.table.era).button(_("End fight"))])


def ending_card(question: NeedsDeciding) -> Card:
    table, standing = question.table, text.several([who.name for who in question.standing])

    def ending(foes: Foes) -> EndFight:
        return EndFight(table.id, table.era, foes, table.last_entry)

    buttons = [ending("ask").button(_("End fight anyway"), ButtonStyle.danger)]
    if standing:
        buttons = [ending("stay").button(_("They stay")), ending("away").button(_("Set them aside"))]
    return Card(
        text.lines(
            _("**End the fight?**"),
            question.lost and _("This still waits, and would expire:"),
            *(each.line for each in question.lost),
            standing and _("Still standing: {names}. Do they stay in play?", names=standing),
            text.small(_("Nothing has changed yet.")),
        ),
        Colour.MIXED,
        buttons,
        private=True,
    )


@explain.register
def _ask_first(error: NeedsDeciding, reply: Responder) -> tuple[str, Card | None]:
    return "asked", ending_card(error)


@entry_cards.draw.register
def _card(event: FightEnd, view: EntryView, faces: FaceEmoji) -> Card:
    sides = defaultdict[object, list[Showing]](list)
    for each in sorted(event.cast, key=lambda each: (view.cast[each.character].npc, -each.dealt)):
        who = view.cast[each.character]
        sides[groups.key(who) if who.npc else who.number].append(each)

    def named(numbers: list[int]) -> Text:
        return text.several([view.cast[number].name for number in sorted(numbers)])

    fell = named([each.character for each in event.cast if each.fell])
    aside = named([each.character for each in event.cast if each.set_aside])
    cleared = named([change.character for entry, _ in view.standing(Delete) for change in entry.changes])
    return Card(
        text.lines(
            view.words(view.entry),
            *(_damage(named([each.character for each in side]), side) for side in sides.values()),
            _("Fell: {names}", names=fell) if fell else _("Nobody fell."),
            cleared and _("Cleared away: {names}", names=cleared),
            aside and _("Set aside: {names}", names=aside),
            *(line for _, ended in view.standing(ConditionEnded) for line in ended.lines(view)),
            text.small(
                _(
                    "#{number} · AP are refilled; wounds and K.O.s stay until healed",
                    number=view.entry.number,
                )
            ),
        ),
        Colour.GOOD,
    )


def _damage(who: Text, side: list[Showing]) -> Text:
    dealt, taken = sum(each.dealt for each in side), sum(each.taken for each in side)
    figures = text.dotted(
        dealt and ngettext("{count} damage dealt", "{count} damage dealt", dealt),
        taken and ngettext("{count} damage taken", "{count} damage taken", taken),
    )
    return figures and text.dotted(text.bold(who), figures)


COGS = [FightCog]
