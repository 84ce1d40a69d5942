"""`/act`: the panel's menus and buttons, and what each does."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Self

from discord import ButtonStyle
from discord.ext import commands
from msgspec.structs import astuple, replace

from bot import text
from bot.chat import entry_cards, responder
from bot.chat import options as o
from bot.chat.actions import Action
from bot.chat.base import Interaction
from bot.chat.card import Button, Card, Colour, Field, Form, Listing, Row, away, page_of, paged
from bot.chat.options import command, options
from bot.chat.responder import Responder
from bot.core import groups, rights
from bot.core.entry import EntryView
from bot.core.waiting import Waiting
from bot.features.bestiary.cog import AddFoes
from bot.features.calls.cog import OpenCall
from bot.features.clocks.cog import tick_menu
from bot.features.conditions.cog import OpenConditions
from bot.features.dice.events import Effect
from bot.features.fights.cog import EndFight
from bot.features.panel import cards, splits
from bot.features.panel import rules as panel
from bot.features.panel.rules import NO_TARGET, Choices, Panel
from bot.features.panel.splits import Outlook
from bot.features.turns.cards import BeginTurn, next_turn_button
from mechanics import limits
from mechanics.messages import Text, _, joined, signed

# A button that belongs to another card draws the panel again, or its list of everyone's questions.
ORIGIN, _QUESTIONS = "panel", "questions"

_SPLITS_A_PAGE = 10
_SIDES = {groups.PARTY: _("The whole party"), groups.FOES: _("All the foes")}
_EFFECTS = {"damage": _("Attack: deal damage"), "heal": _("Heal"), "none": _("No damage")}
_CHOSEN_EFFECTS = {"damage": _("to attack"), "heal": _("to heal"), "none": _("for no damage")}


class PanelCog(commands.Cog):
    @command(_("Your panel: what waits for you, then your next action by taps"))
    @options(character=o.ACTORS)
    async def act(self, interaction: Interaction, character: str | None = None) -> None:
        async with Responder(interaction, private=True) as reply:
            await _open_for(reply, character)


class OpenPanel(Action, frozen=True):
    verb = "act"
    character: int = 0  # 0 means whoever the presser last acted as.

    async def run(self, reply: Responder) -> None:
        await _open_for(reply, self.character or None)


class PanelAction(Action, frozen=True):
    """A control on the panel. It carries the panel's choices, so a press does what was on the screen."""

    character: int
    group: bool
    attribute: int
    target: int
    effect: Effect
    drawn: int  # This is the id of the interaction that drew the panel.

    @classmethod
    def on(cls, now: Panel, *more: Any) -> Self:
        return cls(now.table_id, *astuple(now.choices), *more)

    @property
    def choices(self) -> Choices:
        return Choices(self.character, self.group, self.attribute, self.target, self.effect)

    async def catch_up(self, reply: Responder) -> None:
        await _show(reply, await reply.read(panel.show, self.choices), replaces=True)

    async def conclude(self, reply: Responder, done: EntryView) -> None:
        await _open(reply, await reply.read(panel.after, self.choices), replaces=True, after=done.older)
        await reply.show(done)


class Pick(PanelAction, frozen=True):
    verb = "pick"
    menu: str

    async def run(self, reply: Responder) -> None:
        choices, picked = self.choices, reply.picked
        if (page := page_of(picked)) is not None:
            now = await reply.read(panel.show, choices)
            return await _show(reply, now, replaces=True, pages={self.menu: page})
        if self.menu in ("saved", "rhythm"):  # Only an earlier release's panel has a menu of Rhythms.
            roll = panel.roll_saved if self.menu == "saved" else panel.act
            return await self.conclude(reply, await reply.write(roll, choices, self.drawn, int(picked)))
        if self.menu == "character":
            choices = replace(choices, character=int(picked.removesuffix("*")), group=picked.endswith("*"))
        elif self.menu == "target":
            choices = replace(choices, target=int(picked) or NO_TARGET)
        elif picked in _EFFECTS:
            choices = replace(choices, effect=picked)
        else:
            choices = replace(choices, attribute=int(picked))
        await _show(reply, await reply.write(panel.choose, self.choices, choices), replaces=True)


class ShowSplits(PanelAction, frozen=True):
    verb = "splits"
    page: int  # Pages count from 1, and 0 is the way back to the panel.

    async def run(self, reply: Responder) -> None:
        now = await reply.read(panel.show, self.choices)
        await _show(reply, now, replaces=True, pages={self.verb: self.page})


class ShowQuestions(Action, frozen=True):
    verb = "questions"

    async def run(self, reply: Responder) -> None:
        await _redraw_questions(reply)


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
        done = await reply.write(panel.finish, self.choices)
        now = await reply.read(panel.after, self.choices)
        await _show(reply, now, replaces=True, note=cards.after_done(done.words(done.entry), now))


class FillIn(Action, frozen=True):
    """The form for a new character, or for the attributes of the one with this number."""

    verb = "sheet"
    character: int

    async def run(self, reply: Responder) -> None:
        sheet = Field(_("Attributes"), _("Fighting 8, Daring 3"), longest=2000)
        if not reply.filled and self.character:
            return await reply.open(Form(_("Add attributes"), self.id, [sheet]))
        if not reply.filled:
            name = Field(_("Name"), value=reply.caller.name, longest=limits.NAME)
            pool = Field(_("Action Points, for WotA"), "12", required=False, longest=4)
            fields = [name, dataclasses.replace(sheet, required=False), pool]
            return await reply.open(Form(_("Your character"), self.id, fields))
        typed = ["", *reply.filled, ""] if self.character else reply.filled
        await reply.show(await reply.write(panel.fill_in, self.character, *typed))
        await _open(reply, await reply.read(panel.open_for, self.character or None))


def panel_card(now: Panel, best: int | None, pages: Mapping[str, int], drawn: int, note: Text = "") -> Card:
    """Draw the choices of the next action. `pages` has the page of each menu, and of All splits."""
    offered = [] if not now.art or now.needs_target else splits.worth_taking(now.outlooks, best)
    if offered and (page := pages.get(ShowSplits.verb)):
        return _splits_card(now, best, page, drawn)
    rows: list[Row | Listing] = [
        _questions([pair for pair in now.own if not pair[0].kind.holds_up_others], ORIGIN),
        cards.heading(now),
        Listing([[line] for line in now.lines], text.small(_("/ap show has the rest."))),
        *_menus(now, pages, drawn),
    ]
    if offered:
        more = [ShowSplits.on(now, drawn, 1).button(_("All splits"))] * (len(offered) < now.art)
        rows += _rhythms(now, offered, best, drawn, *more)
    else:
        rows.append(_("Pick a target, and then a Rhythm.") if now.art else cards.hilo_chances(now))
    rows.append(_buttons(now, drawn))
    if now.is_gm and now.clocks:
        rows.append(tick_menu(now.table_id, now.clocks).away(ORIGIN))
    return Card(note, Colour.MIXED if now.own else Colour.PLAIN, _gm_buttons(now), rows=rows, private=True)


def questions_card(now: Panel, everyones: bool, drawn: int) -> Card:
    """Draw what waits for the reader, or for a GM everything. The panel with it would not fit a phone."""
    asked = _questions(now.waiting, _QUESTIONS) if everyones else _questions(now.own, ORIGIN)
    rows: list[Row | Listing] = [asked, [ShowSplits.on(now, drawn, 0).button(_("Answer later"))]]
    return Card("", Colour.MIXED, _gm_buttons(now), rows=rows, private=True)


async def _open_for(reply: Responder, character: rights.Which | None) -> None:
    now = await reply.read(panel.open_for, character)
    if now.actors or now.waiting or now.fallen or now.runs_table:
        return await _open(reply, now)
    await FillIn(now.table_id, 0).run(reply)


async def _open(reply: Responder, now: Panel, replaces: bool = False, after: int = 0) -> None:
    """Send the questions if the reader holds up play, and otherwise the panel."""
    if now.holds_up_play(after):
        card = questions_card(now, False, reply.interaction.id)
        await reply.send(dataclasses.replace(card, replaces=replaces))
    else:
        await _show(reply, now, replaces)


async def _show(
    reply: Responder, now: Panel, replaces: bool, pages: Mapping[str, int] | None = None, note: Text = ""
) -> None:
    """Send the panel at once. If the best Rhythm is not known yet, draw the panel again when it is."""
    draw = partial(panel_card, now, pages=pages or {}, drawn=reply.interaction.id, note=note)
    best, race, worker = None, now.race, reply.bot.worker
    if now.art and not now.needs_target:
        best = worker.known(panel.recommended, *race) if race else splits.thriftiest(now.outlooks)
    message_id = await reply.send(dataclasses.replace(draw(best), replaces=replaces))
    if now.art and race and best is None:
        reply.later(message_id, worker.run(panel.recommended, *race), draw)


async def _redraw(reply: Responder) -> None:
    await _open(reply, await reply.read(panel.open_for), replaces=True)


async def _redraw_questions(reply: Responder) -> None:
    if (now := await reply.read(panel.open_for)).waiting:
        await reply.send(dataclasses.replace(questions_card(now, True, reply.interaction.id), replaces=True))
    else:
        await _show(reply, now, replaces=True)


def _questions(asked: Sequence[tuple[Waiting, EntryView]], origin: str) -> Listing:
    items: list[list[Row]] = []
    title = _("**Waiting for you**") if origin == ORIGIN else _("**Waiting**")
    for waiting, view in asked:
        words, buttons = entry_cards.answers(waiting.kind, waiting, view)
        items.append([text.lines(not items and title, waiting.line, words), away(buttons, origin)])
    return Listing(items, text.small(_("And more, once these are answered.")))


def _menus(now: Panel, pages: Mapping[str, int], drawn: int) -> list[Row]:
    def menu(name: str, prompt: Text, labels: Mapping[str, Text], chosen: object = None) -> list[Row]:
        pick = Pick.on(now, drawn, name)
        return [paged(prompt, pick.id, labels, str(chosen), pages.get(name))] if labels else []

    actor, choices = now.actor, now.choices
    rows: list[Row] = []
    if len(now.actors) > bool(actor):
        acting = f"{now.cast[0].number}*" if choices.group else choices.character
        rows += menu("character", _("Who acts?"), o.cast_menu(now.actors, cards.menu_label), acting)
    if actor and now.attribute:
        sheet: dict[str, Text] = {
            str(rights.key_of(name)): f"{name} {signed(value)}" for name, value in actor.attributes.items()
        }
        if now.art:  # The effects share this menu, because one more would not fit a phone.
            key = str(choices.attribute)
            sheet |= {key: joined(", ", sheet[key], _CHOSEN_EFFECTS[choices.effect])} | _EFFECTS
        rows += menu("attribute", _("Attribute"), sheet, choices.attribute)
    if now.art:
        targets: dict[str, Text] = {str(side): _SIDES[panel.SIDES[side]] for side in now.sides}
        targets |= {str(who.number): cards.menu_label(who) for who in now.targets}
        targets |= {"0": _("No target")} if targets and choices.effect != "heal" else {}
        aimed_at = 0 if choices.target == NO_TARGET else choices.target or None
        rows += menu("target", _("Pick a target"), targets, aimed_at)
    return rows + menu("saved", _("A saved roll…"), {str(rights.key_of(name)): name for name in now.saved})


def _rhythms(now: Panel, shown: Sequence[Outlook], best: int | None, drawn: int, *more: Button) -> list[Row]:
    """Return the words and buttons of these Rhythms. `more` are further buttons."""
    buttons = []
    for each in shown:
        style = ButtonStyle.primary if each.rhythm == best else ButtonStyle.secondary
        label = _("Rhythm {rhythm}", rhythm=each.rhythm)
        buttons.append(PressRhythm.on(now, drawn, each.rhythm).button(label, style))
    buttons += more
    words = (cards.outlook(now, each, each.rhythm == best) for each in shown)
    # A phone shows two of these buttons side by side, so a row of five would leave one alone.
    rows = (buttons[start : start + 4] for start in range(0, len(buttons), 4))
    return [*words, cards.assumptions(now, shown), *rows]


def _splits_card(now: Panel, best: int | None, page: int, drawn: int) -> Card:
    page = min(page, math.ceil(now.art / _SPLITS_A_PAGE))
    shown = now.outlooks[(page - 1) * _SPLITS_A_PAGE : page * _SPLITS_A_PAGE]
    buttons = [ShowSplits.on(now, drawn, page - 1).button(_("Back"))]
    if shown[-1].rhythm < now.art:
        buttons.append(ShowSplits.on(now, drawn, page + 1).button(_("More…")))
    heading = _("**The splits of Art {art}**", art=now.art)
    return Card(heading, rows=_rhythms(now, shown, best, drawn, *buttons), private=True)


def _buttons(now: Panel, drawn: int) -> list[Button]:
    actor, style = now.actor, ButtonStyle.secondary if now.has_pools else ButtonStyle.primary
    buttons = [PressHilo.on(now, drawn).button(_("Hilo"), style)] if now.attribute else []
    if actor and not now.attribute:
        buttons.append(FillIn(now.table_id, actor.number).button(_("Add attributes"), ButtonStyle.primary))
    if not now.actors:
        label = _("Make another character") if now.fallen else _("Make a character")
        buttons.append(FillIn(now.table_id, 0).button(label))
    if now.finishing and now.turn.matters:
        as_picked = now.finishing == [who for who in now.cast if who.able]
        names = text.unmarked(text.several([who.name for who in now.finishing]))
        label = _("Done") if as_picked else _("Done: {names}", names=names)
        buttons.append(PressDone.on(now, drawn).button(label))
    if actor:
        conditions = OpenConditions(now.table_id, actor.number, now.choices.group)
        buttons += away([conditions.button(_("Condition"))], ORIGIN)
    if any(each.kind.holds_up_others for each, _view in now.waiting):
        label = _("Waiting for you") if now.holds_up_play() else _("Answer for players")
        buttons.append(ShowQuestions(now.table_id).button(label))
    return buttons


def _gm_buttons(now: Panel) -> list[Button]:
    table, foes = now.table_id, AddFoes(now.table_id).button(_("Add foes"))
    buttons = [OpenCall(table).button(_("Call for a roll")), foes]
    if now.has_pools or now.turn.matters:
        next_turn = next_turn_button(BeginTurn(table, now.era, now.turn.number), now.turn.finished)
        buttons = [next_turn, foes, EndFight(table, now.era).button(_("End fight"))]
    return away(buttons, ORIGIN) if now.is_gm else []


responder.ORIGINS |= {ORIGIN: _redraw, _QUESTIONS: _redraw_questions}

COGS = [PanelCog]
