"""`/act`: the panel's menus and buttons, and what each does."""

import dataclasses
from collections.abc import Mapping
from typing import Any, Self

from discord import ButtonStyle, app_commands
from discord.ext import commands
from msgspec.structs import astuple, replace

from bot import text
from bot.chat import options as o
from bot.chat import responder
from bot.chat.actions import Action
from bot.chat.base import Interaction
from bot.chat.card import Card, Colour, Field, Form, Listing, Row, page_of, paged
from bot.chat.options import options
from bot.chat.responder import Responder
from bot.core import rights
from bot.core.entry import EntryView
from bot.features.dice.events import Effect
from bot.features.panel import cards as panel_cards
from bot.features.panel import rules as panel
from bot.features.panel.rules import NO_TARGET, Choices, Panel
from mechanics import limits

_EFFECTS = {"damage": "Attack: deal damage", "heal": "Heal", "none": "No damage"}


class PanelCog(commands.Cog):
    @app_commands.command(description="Your panel: what waits for you, then your next action by taps")
    @options(character=o.ACTORS)
    async def act(self, interaction: Interaction, character: str | None = None) -> None:
        async with Responder(interaction, private=True) as reply:
            await open_for(reply, character)


class OpenPanel(Action, frozen=True):
    verb = "act"
    character: int = 0  # 0 for whoever the presser last acted as

    async def run(self, reply: Responder) -> None:

        await open_for(reply, self.character or None)


class PanelAction(Action, frozen=True):
    """It carries the choices that its panel shows, so a press does what was on the screen."""

    character: int
    group: bool
    attribute: int
    target: int
    effect: Effect
    drawn: int  # the id of the interaction that drew it

    @classmethod
    def on(cls, now: Panel, *more: Any) -> Self:
        return cls(now.table_id, *astuple(now.choices), *more)

    @property
    def choices(self) -> Choices:
        return Choices(self.character, self.group, self.attribute, self.target, self.effect)

    async def catch_up(self, reply: Responder) -> None:
        await show(reply, await reply.read(panel.show, self.choices), replaces=True)

    async def conclude(self, reply: Responder, done: EntryView) -> None:
        await show(reply, await reply.read(panel.after, self.choices), replaces=True)
        await reply.show(done)


class Pick(PanelAction, frozen=True):
    verb = "pick"
    menu: str

    async def run(self, reply: Responder) -> None:
        choices, picked = self.choices, reply.picked
        if (page := page_of(picked)) is not None:
            return await show(
                reply, await reply.read(panel.show, choices), replaces=True, pages={self.menu: page}
            )
        if self.menu == "saved":
            return await self.conclude(
                reply, await reply.write(panel.roll_saved, choices, self.drawn, int(picked))
            )
        if self.menu == "rhythm":
            return await self.conclude(reply, await reply.write(panel.act, choices, self.drawn, int(picked)))
        if self.menu == "character":
            choices = replace(choices, character=int(picked.removesuffix("*")), group=picked.endswith("*"))
        elif self.menu == "target":
            choices = replace(choices, target=int(picked) or NO_TARGET)
        else:
            choices = replace(choices, **{self.menu: picked if self.menu == "effect" else int(picked)})
        await show(reply, await reply.write(panel.choose, self.choices, choices), replaces=True)


class PressRhythm(PanelAction, frozen=True):
    verb = "rhythm"
    rhythm: int

    async def run(self, reply: Responder) -> None:
        await self.conclude(reply, await reply.write(panel.act, self.choices, self.drawn, self.rhythm))


class PressHilo(PanelAction, frozen=True):
    verb = "hilo"

    async def run(self, reply: Responder) -> None:
        await self.conclude(reply, await reply.write(panel.act, self.choices, self.drawn, None))


class PressDone(PanelAction, frozen=True):
    verb = "finish"

    async def run(self, reply: Responder) -> None:
        await reply.write(panel.finish, self.choices)
        await show(reply, await reply.read(panel.after, self.choices), replaces=True)


class FillIn(Action, frozen=True):
    """The form for a new character, or for the attributes of the one with this number."""

    verb = "sheet"
    character: int

    async def run(self, reply: Responder) -> None:
        sheet = Field("Attributes", "Fighting 8, Daring 3", longest=2000)
        if not reply.filled and self.character:
            return await reply.open(Form("Add attributes", self.id, [sheet]))
        if not reply.filled:
            name = Field("Name", value=reply.caller.name, longest=limits.NAME)
            pool = Field("Action Points, for WotA", "12", required=False, longest=4)
            return await reply.open(
                Form("Your character", self.id, [name, dataclasses.replace(sheet, required=False), pool])
            )
        typed = ["", *reply.filled, ""] if self.character else reply.filled
        await reply.show(await reply.write(panel.fill_in, self.character, *typed))
        await show(reply, await reply.read(panel.open_for, self.character or None))


async def open_for(reply: Responder, character: rights.Which | None) -> None:
    now = await reply.read(panel.open_for, character)
    if now.actors or now.waiting or now.fallen:
        return await show(reply, now)
    await FillIn(now.table_id, 0).run(reply)


async def show(
    reply: Responder, now: Panel, replaces: bool = False, pages: Mapping[str, int] | None = None
) -> None:
    """At once. If the best Rhythm must first be worked out, the panel is then drawn again with it."""
    best = panel_cards.known_best(reply, now)
    card = panel_card(now, best, pages or {}, reply.interaction.id)
    message_id = await reply.send(dataclasses.replace(card, replaces=replaces))
    if best is None and now.art:
        reply.later(
            message_id,
            panel_cards.work_out_best(reply, now),
            lambda best: panel_card(now, best, pages or {}, reply.interaction.id),
        )


def panel_card(now: Panel, best: int | None, pages: Mapping[str, int], drawn: int) -> Card:
    def menu(name: str, prompt: str, options: Mapping[str, str], chosen: object = None) -> list[Row]:
        return (
            [paged(prompt, Pick.on(now, drawn, name).id, options, str(chosen), pages.get(name))]
            if options
            else []
        )

    actor, choices = now.actor, now.choices
    rows: list[Row | Listing] = [
        panel_cards.questions(now),
        panel_cards.heading(now),
        Listing([[line] for line in now.lines], "-# /ap show has the rest."),
    ]
    if len(now.actors) > bool(actor):
        rows += menu("character", "Who acts?", panel_cards.actors(now), panel_cards.actor_value(now))
    if actor and now.attribute:
        sheet = {str(rights.key_of(name)): f"{name} {value}" for name, value in actor.attributes.items()}
        rows += menu("attribute", "Attribute", sheet, choices.attribute)
    if now.art:
        targets = {str(who.number): panel_cards.option(who) for who in now.targets}
        targets |= {"0": "No target"} if targets and choices.effect != "heal" else {}
        rows += menu("target", "Pick a target", targets, 0 if choices.target < 0 else choices.target or None)
        rows += menu("effect", "Effect", _EFFECTS, choices.effect)
    if now.art and now.needs_target:
        rows.append("Pick a target, and then a Rhythm.")
    elif now.art:
        shown, others = panel_cards.rhythms(now, best)
        rows.append(
            text.lines(
                *(panel_cards.outlook(now, rhythm, best) for rhythm in shown), panel_cards.key(now, best)
            )
        )
        rows.append(
            [
                PressRhythm.on(now, drawn, r).button(
                    f"Rhythm {r}", ButtonStyle.primary if r == best else ButtonStyle.secondary
                )
                for r in shown
            ]
        )
        rows += menu("rhythm", "Another Rhythm…", others)
    rows += menu("saved", "A saved roll…", {str(rights.key_of(name)): name for name in now.saved})
    buttons = [PressHilo.on(now, drawn).button("Hilo")] if now.attribute else []
    if actor and not now.attribute:
        buttons.append(FillIn(now.table_id, actor.number).button("Add attributes", ButtonStyle.primary))
    if not now.actors:
        buttons.append(FillIn(now.table_id, 0).button("Make a character"))
    if now.finishing:
        as_picked = now.finishing == [who for who in now.cast if who.able]
        whom = text.unmarked(text.several([who.name for who in now.finishing]))
        buttons.append(PressDone.on(now, drawn).button("Done" if as_picked else f"Done: {whom}"))
    return Card("", Colour.MIXED if now.waiting else Colour.PLAIN, buttons, rows=rows, private=True)


async def _redraw(reply: Responder) -> None:
    await show(reply, await reply.read(panel.open_for), replaces=True)


responder.ORIGINS[panel_cards.ORIGIN] = _redraw

COGS = [PanelCog]
