"""The cards of an opposed roll, and its buttons."""

from __future__ import annotations

from typing import TYPE_CHECKING

from discord import ButtonStyle

from bot import text
from bot.model.entry import Entry, EntryView
from bot.model.events.hilo import WON, Contest
from bot.model.events.rolls import Roll
from bot.model.records import Character
from bot.play import contests, rights
from bot.ui import rolls
from bot.ui.actions import EntryAction
from bot.ui.card import Button, Card, Colour, Field, Form
from bot.ui.declarations import Cancel
from bot.ui.games.drawing import Faces
from bot.ui.mentions import calling, whose
from bot.ui.menus import page_of, paged
from mechanics import limits

if TYPE_CHECKING:
    from bot.live.responder import Responder


class Oppose(EntryAction, frozen=True):
    verb = "oppose"

    async def run(self, reply: Responder) -> None:
        who = await reply.read(contests.opponent, self.ref)
        if who is None:  # it has gone stale, which the card is to say
            await reply.update(await reply.write(contests.oppose, self.ref, 0))
        elif who.attributes:
            await reply.ask(_attributes_card(self, who, None))
        else:
            await OpposeWithNumber(self.table, self.number, self.at).run(reply)


class OpposeWithAttribute(EntryAction, frozen=True):
    verb = "oppose_with"

    async def run(self, reply: Responder) -> None:
        if (page := page_of(reply.picked)) is not None and (
            who := await reply.read(contests.opponent, self.ref)
        ):
            return await reply.ask(_attributes_card(self, who, page))
        key = int(reply.picked) if page is None else 0
        await reply.update(await reply.write(contests.oppose, self.ref, key), with_news=True)


class OpposeWithNumber(EntryAction, frozen=True):
    verb = "oppose_number"

    async def run(self, reply: Responder) -> None:
        if reply.filled:
            return await reply.update(
                await reply.write(contests.oppose, self.ref, reply.filled[0]), with_news=True
            )
        await reply.open(
            Form("Oppose", self.id, [Field("Your trait: a number or a sum", "3", longest=limits.LABEL)])
        )


def challenge_card(view: EntryView, contest: Contest) -> Card:
    entry, target = view.entry, view.cast[contest.target or 0]
    opponent, name = whose([target.owner_id]), text.safe(target.name)
    call = f"{view.who(entry)} rolls against {name}. Oppose? {opponent}"
    return Card(
        text.lines(
            f"**{view.who(entry)}** rolls against {text.named(target)}",
            text.safe(contest.label),
            f"{opponent}, oppose this for {name}.",
            f"-# #{entry.number} · both rolls are shown together",
        ),
        Colour.MIXED,
        [oppose_button(view), Cancel.on(view, entry).button("Cancel")],
        news="" if view.is_readers(target) else calling(view.rules, call),
    )


def oppose_button(view: EntryView) -> Button:
    return Oppose.on(view, view.entry).button("Oppose", ButtonStyle.primary)


def contest_card(view: EntryView, contest: Contest, rolled: list[tuple[Entry, Roll]], faces: Faces) -> Card:
    winner = next((entry for entry, roll in rolled if roll.result.id == WON), rolled[0][0])
    totals = [roll.result.numbers.get("Total", 0) for _, roll in rolled]
    margin = max(totals) - min(totals)
    heading = f"**{view.who(winner)} wins by {margin}**" if margin else f"**{view.who(winner)} wins the tie**"
    sides = [
        f"**{view.who(entry)}**\n{rolls.draw(view, entry, roll, faces).working}" for entry, roll in rolled
    ]
    footer = "-# " + text.dotted(
        f"#{rolled[0][0].number}", not margin and "a tie goes to the one who opposes"
    )
    return Card(
        text.lines(heading, text.safe(contest.label), *sides, footer), news=rolls.late_news(view, heading)
    )


def _attributes_card(action: EntryAction, who: Character, page: int | None) -> Card:
    on = (action.table, action.number, action.at)
    options = {str(rights.key_of(name)): f"{name} {value}" for name, value in who.attributes.items()}
    return Card(
        f"**What does {text.safe(who.name)} oppose with?**",
        rows=[paged("Pick an attribute", OpposeWithAttribute(*on).id, options, None, page)],
        buttons=[OpposeWithNumber(*on).button("Give a number")],
    )
