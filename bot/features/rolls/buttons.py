"""The buttons of a roll, and what each does."""

import dataclasses

from discord import ButtonStyle

from bot.chat import entry_cards
from bot.chat.actions import EntryAction
from bot.chat.card import Button, Field, Form
from bot.chat.responder import Responder
from bot.core.entry import Entry, EntryView
from bot.core.waiting import Waiting
from bot.features.characters.cards import act_button
from bot.features.dice import damage
from bot.features.dice.damage import DamageDue, facts
from bot.features.dice.events import ChoiceDue, Roll, Rolling
from bot.features.rolls import rules as rolls
from mechanics import limits
from mechanics.games import GAMES


class RollAgain(EntryAction, frozen=True):
    verb = "again"
    secret: bool

    async def run(self, reply: Responder) -> None:
        old, new = await reply.write(rolls.again, self.ref, self.secret)
        await reply.update(old)
        await reply.show(new)


class TakeFollowUp(EntryAction, frozen=True):
    verb = "choose"
    place: int  # in the game's list of follow-ups

    async def run(self, reply: Responder) -> None:
        await reply.update(await reply.write(rolls.take_follow_up, self.ref, self.place), with_news=True)


class Reveal(EntryAction, frozen=True):
    verb = "reveal"

    async def run(self, reply: Responder) -> None:
        revealed = await reply.write(rolls.reveal, self.ref)
        if not reply.pressed.flags.ephemeral:
            return await reply.update(revealed, with_news=True)
        await reply.replace(entry_cards.moved_card(self.number))
        await reply.show(revealed)


class Peek(EntryAction, frozen=True):
    verb = "peek"

    async def run(self, reply: Responder) -> None:
        card = reply.card_of(await reply.read(rolls.peek, self.ref))
        await reply.send(dataclasses.replace(card, buttons=(), news=""))


class NameCost(EntryAction, frozen=True):
    verb = "cost"

    async def run(self, reply: Responder) -> None:
        if reply.filled:
            return await reply.update(await reply.write(rolls.name_cost, self.ref, reply.filled[0]))
        ref, so_far = await reply.read(rolls.cost_to_name, self.ref)
        field = Field("What does success cost?", "The rope frays", so_far, longest=limits.LABEL)
        await reply.open(Form("Name the cost", NameCost(self.table, ref.number, ref.at).id, [field]))


class ApplyDamage(EntryAction, frozen=True):
    verb = "damage"
    offered: int = 0

    async def run(self, reply: Responder) -> None:
        await reply.update(await reply.write(damage.apply, self.ref, self.offered), with_news=True)


def answers(
    view: EntryView, on: Entry, rolled: list[tuple[Entry, Roll]], only: str | None = None
) -> list[Button]:
    """The buttons for whatever these rolls still offer or wait for. `on` is the one roll, or their parent."""
    buttons, due = [], [roll for entry, roll in rolled if entry.number in facts(view).due]
    if due and only != "choice":
        amount = sum(roll.damage - roll.dealt for roll in due)
        apply = ApplyDamage.on(view, on, amount)
        if due[0].effect == "heal":
            buttons.append(apply.button("Revive", ButtonStyle.success))
        else:
            buttons.append(apply.button(f"Apply {amount} damage", ButtonStyle.danger))
    if only == "damage" or not rolled or rolled[0][1].game not in GAMES:
        return buttons
    for place, (choice, offer) in enumerate(GAMES[rolled[0][1].game].follow_ups.items()):
        if any(choice in roll.result.offers for _, roll in rolled):
            buttons.append(TakeFollowUp.on(view, on, place).button(str(offer.label), ButtonStyle.primary))
    if only is None and any(roll.has_cost for _, roll in rolled):
        buttons.append(NameCost.on(view, on).button("Name the cost"))
    return buttons


@entry_cards.answers.register
def _away(kind: DamageDue | ChoiceDue, waiting: Waiting, view: EntryView) -> tuple[str, list[Button]]:
    asking = {entry.number for entry in waiting.view.entries}
    rolled = [(entry, roll) for entry, roll in view.standing(Roll) if entry.number in asking]
    return "", answers(view, rolled[0][0] if len(rolled) == 1 else view.entry, rolled, only=kind.id)


def again_buttons(view: EntryView, entry: Entry, event: Rolling) -> list[Button]:
    felled = event.target is not None and view.cast[event.target].ko and event.effect != "heal"
    buttons = (
        []
        if event.repeated or felled
        else [RollAgain.on(view, entry, entry.audience.secret).button("Roll again")]
    )
    return (
        [*buttons, act_button(view.table_id)]
        if event.game in GAMES and GAMES[event.game].spends_ap
        else buttons
    )


def secrecy_buttons(view: EntryView, entry: Entry) -> list[Button]:
    return [Reveal.on(view, entry).button("Reveal", ButtonStyle.primary)] if entry.audience.secret else []


def blind_buttons(view: EntryView, entry: Entry) -> list[Button]:
    return [Peek.on(view, entry).button("Peek"), Reveal.on(view, entry).button("Reveal")]
