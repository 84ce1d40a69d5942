"""`/call`, its card and its buttons."""

from discord import ButtonStyle
from discord.ext import commands

from bot import text
from bot.chat import entry_cards
from bot.chat import options as o
from bot.chat.actions import Action, EntryAction
from bot.chat.base import Interaction
from bot.chat.card import Button, Card, Colour, Field, Form
from bot.chat.entry_cards import FaceEmoji
from bot.chat.options import Option, command, options
from bot.chat.responder import Responder
from bot.core import suggestions
from bot.core.contacts import calling, whose
from bot.core.entry import EntryView
from bot.core.waiting import Waiting
from bot.features.calls import rules as calls
from bot.features.calls.rules import Call
from bot.features.dice import cog as dice_cog
from bot.features.dice.events import Roll, WithheldRoll
from bot.features.dice.throwing import Request
from bot.features.rolls import cards as roll_cards
from mechanics import hilo, limits
from mechanics.messages import Text, _


class CallCog(commands.Cog):
    @command(_("GM: call for a roll from everyone, on one card"))
    @options(trait=Option(_("Hilo, with each one's own: Daring, or Daring-1"), dice_cog.table_attributes))
    @options(dice=_("Or anything that /roll takes, like d20+Wits"))
    @options(label=dice_cog.LABEL, blind=dice_cog.BLIND)
    @options(
        who=o.characters(
            suggestions.standing,
            _("Who, if not every player's character; or several: Goblin *, or Kenji, Sable"),
        )
    )
    async def call(
        self,
        interaction: Interaction,
        trait: str | None = None,
        dice: str | None = None,
        who: str | None = None,
        label: str | None = None,
        blind: bool = False,
    ) -> None:
        async with Responder(interaction) as reply:
            request = Request(label=label, blind=blind)
            await reply.show(await reply.write(calls.call, trait, dice, who, request))


class OpenCall(Action, frozen=True):
    """The panel's form for a call."""

    verb = "open_call"

    async def run(self, reply: Responder) -> None:
        if reply.filled:
            trait, label, who = (each.strip() or None for each in reply.filled)
            return await reply.show(await reply.write(calls.call, trait, None, who, Request(label=label)))
        fields = [
            Field(_("Which trait"), _("Daring-1"), longest=limits.LABEL),
            Field(_("What for"), _("The bridge sways"), required=False, longest=limits.LABEL),
            Field(_("Who, if not everyone"), _("Kenji, Sable"), required=False, longest=limits.EXPRESSION),
        ]
        await reply.open(Form(_("Call for a roll"), self.id, fields))


class AnswerCall(EntryAction, frozen=True):
    verb = "call"
    character: int = 0

    async def run(self, reply: Responder) -> None:
        try:
            await reply.update(await reply.write(calls.answer, self.ref, self.character, reply.filled))
        except calls.NeedsNumbers as need:
            if reply.filled:
                raise
            fields = [
                Field(_("Your number for {name}", name=name), example="3", longest=limits.NAME)
                for name in need.lacking
            ]
            again = AnswerCall(self.table, self.number, self.at, need.character)
            await reply.open(Form(_("Roll"), again.id, fields))


class RollForTheRest(EntryAction, frozen=True):
    verb = "rest"

    async def run(self, reply: Responder) -> None:
        await reply.update(await reply.write(calls.roll_for_the_rest, self.ref))


class CloseCall(EntryAction, frozen=True):
    verb = "close"

    async def run(self, reply: Responder) -> None:
        await reply.update(await reply.write(calls.close, self.ref))


@entry_cards.draw.register
def _card(call: Call, view: EntryView, faces: FaceEmoji) -> Card:
    entry = view.entry
    rolled = sorted(view.standing(Roll), key=lambda pair: -_score(pair[1]))
    unseen = [each for each, _ in view.standing(WithheldRoll)]
    answered = {each.character for each in (*unseen, *(each for each, _ in rolled))}
    missing = [view.cast[n] for n in call.characters if n not in answered]
    missing = [who for who in missing if not who.deleted and not who.away]
    is_open = view.waiting(entry) and bool(missing or not call.characters)
    is_new = entry.number > view.older
    if is_open:
        awaited = ", ".join(f"{text.safe(who.name)} ({whose([who.owner_id])})" for who in missing)
        status = _("Waiting for {names}", names=awaited)
    else:
        status = _("Did not roll: {names}", names=text.several([who.name for who in missing]))
    formula = text.safe(call.formula.removeprefix("hilo "))
    asked = _("Roll {formula}", formula=formula)
    if call.game == hilo.GAME.id and not any(map(str.isalpha, formula)):
        asked = _("Roll with trait {trait}", trait=formula)
    ping = text.dotted(asked, text.safe(call.label), status)
    buttons = roll_cards.answers(view, entry, rolled)
    close = CloseCall.on(view, entry).button(_("Close"))
    if is_open:
        rest = RollForTheRest.on(view, entry).button(_("Roll for the rest"))
        buttons = [_roll_button(view), *buttons, rest, close]
    elif view.waiting(entry) and call.everyone:  # Somebody with no character may still roll.
        buttons += [_roll_button(view, ButtonStyle.secondary), close]
    footer = text.dotted(
        f"#{entry.number}", call.variant_note, call.blind and roll_cards.BLIND, call.closed and _("closed")
    )
    return Card(
        text.lines(
            text.dotted(text.bold(asked), text.safe(call.label)),
            *(roll_cards.roll_line(view, each, roll) for each, roll in rolled),
            *(_("**{who}** has rolled", who=view.who(each)) for each in unseen),
            missing and status,
            *roll_cards.aftermath(view),
            text.small(footer),
        ),
        Colour.MIXED if is_open else Colour.PLAIN,
        [*buttons, *(roll_cards.blind_buttons(view, entry) if call.blind else ())],
        news=text.lines(entry_cards.milestones(view), is_new and missing and calling(view.rules, ping)),
    )


@entry_cards.answers.register
def _away(kind: calls.CallDue, waiting: Waiting, view: EntryView) -> tuple[Text, list[Button]]:
    return "", [_roll_button(view)]


def _roll_button(view: EntryView, style: ButtonStyle = ButtonStyle.primary) -> Button:
    return AnswerCall.on(view, view.entry).button(_("Roll"), style)


def _score(roll: Roll) -> int:
    """Return the number by which the card ranks a roll: its total, or else its first number."""
    numbers = roll.result.numbers
    return numbers.get("Total", next(iter(numbers.values()), 0))


COGS = [CallCog]
