"""The card of several rolls at once: a group's, or a call's."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from discord import ButtonStyle

from bot import text
from bot.model.entry import Entry, EntryView
from bot.model.events.declarations import Declaration
from bot.model.events.hilo import Call
from bot.model.events.rolls import Roll, Withheld
from bot.play import calls
from bot.ui import roll_buttons, rolls
from bot.ui.actions import EntryAction
from bot.ui.card import Button, Card, Colour, Field, Form
from bot.ui.mentions import calling, whose
from mechanics import limits

if TYPE_CHECKING:
    from bot.live.responder import Responder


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
                Field(f"Your number for {name}", example="3", longest=limits.NAME) for name in need.lacking
            ]
            await reply.open(
                Form("Roll", AnswerCall(self.table, self.number, self.at, need.character).id, fields)
            )


class RollForTheRest(EntryAction, frozen=True):
    verb = "rest"

    async def run(self, reply: Responder) -> None:
        await reply.update(await reply.write(calls.roll_for_the_rest, self.ref))


class CloseCall(EntryAction, frozen=True):
    verb = "close"

    async def run(self, reply: Responder) -> None:
        await reply.update(await reply.write(calls.close, self.ref))


def group_card(view: EntryView, declared: Declaration) -> Card:
    entry, rolled = view.entry, view.standing(Roll)
    against = "" if declared.target is None else f" {declared.arrow} {text.named(view.cast[declared.target])}"
    results = Counter(roll.worded(roll.result.id) for _, roll in rolled if roll.result.id)
    tally = ", ".join(f"{count} {result}" for result, count in results.most_common())
    acted = {each.character for each, _ in rolled}
    idle = [view.cast[a.character].name for a in declared.actors if a.character and a.character not in acted]
    buttons = roll_buttons.secrecy_buttons(view, entry) + roll_buttons.answers(view, entry, rolled)
    buttons += roll_buttons.again_buttons(view, entry, declared)
    return Card(
        text.lines(
            f"**{tally or text.counted(len(rolled), 'roll')}**",
            text.dotted(f"{declared.cast(view, entry)}{against}", text.safe(declared.label)),
            *rolls.aftermath(view),
            *(_line(view, each, roll) for each, roll in rolled),
            idle and f"Did not act: {text.several(idle)}",
            rolls.footer(entry, declared),
        ),
        Colour.PLAIN,
        buttons,
        news=rolls.news(view, rolled),
    )


def call_card(view: EntryView, call: Call) -> Card:
    entry = view.entry
    rolled = sorted(view.standing(Roll), key=lambda pair: -next(iter(_scores(pair[1])), 0))
    unseen = [each for each, event in view.standing(Withheld) if event.was_roll]
    answered = {each.character for each in (*unseen, *(each for each, _ in rolled))}
    missing = [view.cast[n] for n in call.characters if n not in answered and not view.cast[n].deleted]
    is_open = view.waiting(entry) and bool(missing or not call.characters)
    is_new = entry.number > view.older
    waits = ", ".join(f"{text.safe(who.name)} ({whose([who.owner_id])})" for who in missing)
    status = (
        f"Waiting for {waits}" if is_open else "Did not roll: " + text.several([who.name for who in missing])
    )
    asked = f"Roll {text.safe(call.formula.removeprefix('hilo '))}"
    ping = text.dotted(asked, text.safe(call.label), status)
    buttons = roll_buttons.answers(view, entry, rolled)
    if is_open:
        more = [
            RollForTheRest.on(view, entry).button("Roll for the rest"),
            CloseCall.on(view, entry).button("Close"),
        ]
        buttons = [roll_button(view), *buttons, *more]
    elif view.waiting(entry) and call.everyone:  # somebody with no character may still roll
        buttons += [roll_button(view, ButtonStyle.secondary), CloseCall.on(view, entry).button("Close")]
    return Card(
        text.lines(
            text.dotted(f"**{asked}**", text.safe(call.label)),
            *(_line(view, each, roll) for each, roll in rolled),
            *(f"**{view.who(each)}** has rolled" for each in unseen),
            missing and status,
            *rolls.aftermath(view),
            "-# " + text.dotted(f"#{entry.number}", call.blind and rolls.BLIND, call.closed and "closed"),
        ),
        Colour.MIXED if is_open else Colour.PLAIN,
        [*buttons, *(roll_buttons.blind_buttons(view, entry) if call.blind else ())],
        news=text.lines(rolls.milestones(view), is_new and missing and calling(view.rules, ping)),
    )


def roll_button(view: EntryView, style: ButtonStyle = ButtonStyle.primary) -> Button:
    return AnswerCall.on(view, view.entry).button("Roll", style)


def _scores(roll: Roll) -> list[int]:
    numbers = roll.result.numbers
    return [numbers["Total"]] if "Total" in numbers else list(numbers.values())


def _line(view: EntryView, entry: Entry, roll: Roll) -> str:
    """One roll with every die, in two lines."""
    drawing = rolls.draw(view, entry, roll, {})
    working = drawing.line or drawing.working.replace("\n", " · ")
    cost, total = rolls.cost_of(view, entry), roll.result.numbers.get("Total")
    gist = (
        drawing.heading.replace("**", "")
        if total is None
        else text.dotted(text.number(total), roll.worded(roll.result.id))
    )
    return text.lines(
        text.dotted(f"**{view.who(entry)}**", gist),
        "-# " + text.dotted(working, *rolls.pool_lines(view, entry, roll)),
        cost and f"Cost: {cost}",
    )
