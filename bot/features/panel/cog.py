"""`/act`: the panel's words, menus and buttons, and what each does."""

import dataclasses
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any, Self

from discord import ButtonStyle
from discord.ext import commands
from msgspec.structs import astuple, replace

from bot import text
from bot.chat import entry_cards, responder
from bot.chat import options as o
from bot.chat.actions import Action
from bot.chat.base import Interaction
from bot.chat.card import Card, Colour, Field, Form, Listing, Row, away, page_of, paged
from bot.chat.options import command, options
from bot.chat.responder import Responder
from bot.core import groups, rights
from bot.core.entry import EntryView
from bot.core.records import Character, TableRules
from bot.features.bestiary.cog import AddFoes
from bot.features.conditions.cog import OpenConditions
from bot.features.dice.cards import art_words
from bot.features.dice.events import Effect
from bot.features.fights.cog import EndFight
from bot.features.panel import rules as panel
from bot.features.panel.rules import NO_TARGET, Choices, Panel
from mechanics import advice, combat, limits, wota
from mechanics.ap import Pool, for_odds
from mechanics.messages import Text, _, layout, percent, signed

ORIGIN = "panel"

_ALL_RHYTHMS_UP_TO = 10
_SIDES = {groups.PARTY: _("The whole party"), groups.FOES: _("All the foes")}
_EFFECTS = {"damage": _("Attack: deal damage"), "heal": _("Heal"), "none": _("No damage")}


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
        await _show(reply, await reply.read(panel.after, self.choices), replaces=True)
        await reply.show(done)


class Pick(PanelAction, frozen=True):
    verb = "pick"
    menu: str

    async def run(self, reply: Responder) -> None:
        choices, picked = self.choices, reply.picked
        if (page := page_of(picked)) is not None:
            now = await reply.read(panel.show, choices)
            return await _show(reply, now, replaces=True, pages={self.menu: page})
        if self.menu in ("saved", "rhythm"):
            roll = panel.roll_saved if self.menu == "saved" else panel.act
            return await self.conclude(reply, await reply.write(roll, choices, self.drawn, int(picked)))
        if self.menu == "character":
            choices = replace(choices, character=int(picked.removesuffix("*")), group=picked.endswith("*"))
        elif self.menu == "target":
            choices = replace(choices, target=int(picked) or NO_TARGET)
        else:
            choices = replace(choices, **{self.menu: picked if self.menu == "effect" else int(picked)})
        await _show(reply, await reply.write(panel.choose, self.choices, choices), replaces=True)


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
        await _show(reply, await reply.read(panel.after, self.choices), replaces=True)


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
        await _show(reply, await reply.read(panel.open_for, self.character or None))


def panel_card(now: Panel, best: int | None, pages: Mapping[str, int], drawn: int) -> Card:
    def menu(name: str, prompt: Text, labels: Mapping[str, Text], chosen: object = None) -> list[Row]:
        pick = Pick.on(now, drawn, name)
        return [paged(prompt, pick.id, labels, str(chosen), pages.get(name))] if labels else []

    actor, choices = now.actor, now.choices
    remarks = Listing([[line] for line in now.lines], text.small(_("/ap show has the rest.")))
    rows: list[Row | Listing] = [_questions(now), _heading(now), remarks]
    if len(now.actors) > bool(actor):
        acting = f"{now.cast[0].number}*" if choices.group else choices.character
        rows += menu("character", _("Who acts?"), o.cast_menu(now.actors, _menu_label), acting)
    if actor and now.attribute:
        sheet = {str(rights.key_of(name)): f"{name} {value}" for name, value in actor.attributes.items()}
        rows += menu("attribute", _("Attribute"), sheet, choices.attribute)
    if now.art:
        targets: dict[str, Text] = {str(side): _SIDES[panel.SIDES[side]] for side in now.sides}
        targets |= {str(who.number): _menu_label(who) for who in now.targets}
        targets |= {"0": _("No target")} if targets and choices.effect != "heal" else {}
        aimed_at = 0 if choices.target == NO_TARGET else choices.target or None
        rows += menu("target", _("Pick a target"), targets, aimed_at)
        rows += menu("effect", _("Effect"), _EFFECTS, choices.effect)
    if now.art and now.needs_target:
        rows.append(_("Pick a target, and then a Rhythm."))
    elif now.art:
        shown, others = _rhythms(now, best)
        rows.append(text.lines(*(_outlook(now, rhythm, best) for rhythm in shown), _legend(now, best)))
        presses = []
        for rhythm in shown:
            style = ButtonStyle.primary if rhythm == best else ButtonStyle.secondary
            label = _("Rhythm {rhythm}", rhythm=rhythm)
            presses.append(PressRhythm.on(now, drawn, rhythm).button(label, style))
        rows.append(presses)
        rows += menu("rhythm", _("Another Rhythm…"), others)
    rows += menu("saved", _("A saved roll…"), {str(rights.key_of(name)): name for name in now.saved})
    buttons = [PressHilo.on(now, drawn).button(_("Hilo"))] if now.attribute else []
    if actor and not now.attribute:
        buttons.append(FillIn(now.table_id, actor.number).button(_("Add attributes"), ButtonStyle.primary))
    if not now.actors:
        buttons.append(FillIn(now.table_id, 0).button(_("Make a character")))
    if now.finishing:
        as_picked = now.finishing == [who for who in now.cast if who.able]
        names = text.unmarked(text.several([who.name for who in now.finishing]))
        label = _("Done") if as_picked else _("Done: {names}", names=names)
        buttons.append(PressDone.on(now, drawn).button(label))
    asides = (
        [OpenConditions(now.table_id, actor.number, choices.group).button(_("Condition"))] if actor else []
    )
    if now.is_gm:
        asides += [
            AddFoes(now.table_id).button(_("Add foes")),
            EndFight(now.table_id, now.era).button(_("End fight")),
        ]
    buttons += away(asides, ORIGIN)
    return Card("", Colour.MIXED if now.waiting else Colour.PLAIN, buttons, rows=rows, private=True)


async def _open_for(reply: Responder, character: rights.Which | None) -> None:
    now = await reply.read(panel.open_for, character)
    if now.actors or now.waiting or now.fallen:
        return await _show(reply, now)
    await FillIn(now.table_id, 0).run(reply)


async def _show(
    reply: Responder, now: Panel, replaces: bool = False, pages: Mapping[str, int] | None = None
) -> None:
    """Send the panel at once. If the best Rhythm is not known yet, draw the panel again when it is."""
    draw = partial(panel_card, now, pages=pages or {}, drawn=reply.interaction.id)
    best, race, worker = None, now.race, reply.bot.worker
    if now.art:
        best = worker.known(panel.recommended, *race) if race else advice.by_intensity_per_ap(now.art)
    message_id = await reply.send(dataclasses.replace(draw(best), replaces=replaces))
    if now.art and race and best is None:
        reply.later(message_id, worker.run(panel.recommended, *race), draw)


async def _redraw(reply: Responder) -> None:
    await _show(reply, await reply.read(panel.open_for), replaces=True)


def _questions(now: Panel) -> Listing:
    """Return what waits for the panel's reader, each with its buttons."""
    items: list[list[Row]] = []
    for waiting, view in now.waiting:
        words, buttons = entry_cards.answers(waiting.kind, waiting, view)
        question = text.lines(not items and _("**Waiting for you**"), waiting.line, words)
        items.append([question, away(buttons, ORIGIN)])
    return Listing(items, text.small(_("And more, once these are answered.")))


def _heading(now: Panel) -> Text:
    actor = now.actor
    if actor is None and now.fallen:
        return _("**{names}**: K.O.'d, and cannot act.", names=text.several([who.name for who in now.fallen]))
    if actor is None:
        return _("**Pick who acts.**") if now.actors else _("You have no character here yet.")
    name = text.several([who.name for who in now.cast])
    state = [text.gauge(actor.pool), text.state(actor.pool)] if actor.pool and len(now.cast) == 1 else []
    action: Text = ""
    if now.working:
        action = art_words(now.working)
    elif now.attribute:
        action = f"{text.safe(now.attribute)} {signed(actor.attributes[now.attribute])}"
    side = panel.SIDES.get(now.choices.target)
    if (now.target or side) and now.art:
        target = text.safe(_menu_label(now.target) if now.target else _SIDES[side or ""])
        if now.choices.effect == "heal":
            action = _("{attribute} heals {target}", attribute=action, target=target)
        else:
            action = layout("{0} → {1}", action, target)
    spent = not actor.able and _("No AP left, so no WotA action until the next turn.")
    top = text.dotted(text.bold(name), *state, actor.hidden and _("hidden"), actor.away and _("away"))
    return text.lines(top, *now.conditions, action, spent)


def _menu_label(who: Character) -> Text:
    return text.dotted(
        who.name, text.reading(who.pool), text.unmarked(text.state(who.pool)), who.hidden and _("hidden")
    )


def _rhythms(now: Panel, best: int | None) -> tuple[range, dict[str, Text]]:
    """Return the Rhythms that get a button, and for a large Art the options of a menu of them all."""
    if now.art <= _ALL_RHYTHMS_UP_TO:
        return range(1, now.art + 1), {}
    middle = max(best or advice.by_intensity_per_ap(now.art), 3)
    labels: dict[str, Text] = {}
    for rhythm in range(1, now.art + 1):
        split = wota.split(now.art, rhythm)
        chance, span = percent(split.success), text.span(split.d6s, 2 * split.d6s)
        labels[str(rhythm)] = _(
            "Rhythm {rhythm} · {chance} for {span}", rhythm=rhythm, chance=chance, span=span
        )
    return range(middle - 2, min(middle + 2, now.art) + 1), labels


def _outlook(now: Panel, rhythm: int, best: int | None) -> Text:
    """Return what one Rhythm is likely to do, against the Evade that it is likely to meet."""
    target, effect = now.target, now.choices.effect
    pool = for_odds(target.pool) if target else None
    stance = target.stance if target and effect != "heal" else 0
    line = _likely_result(now.art, rhythm, now.rules, pool, stance, effect if target else "none")
    return layout("**{0}** ★", line) if rhythm == best else line


@lru_cache(maxsize=4096)
def _likely_result(
    art: int, rhythm: int, rules: TableRules, pool: Pool | None, stance: int | str, effect: Effect
) -> Text:
    defences = wota.defences(wota.split(art, rhythm), rules, pool)
    ranked = defences if effect == "damage" else [combat.harmless(each) for each in defences]
    met = defences[combat.chosen(ranked, stance).evade]
    chance, span = percent(met.hit), text.span(*met.damage)
    hit = _("`{rhythm}` {chance} for {span}", rhythm=rhythm, chance=chance, span=span)
    return text.dotted(hit, effect == "damage" and met.ko and _("K.O. {chance}", chance=percent(met.ko)))


def _legend(now: Panel, best: int | None) -> Text:
    costs = [round(wota.split(now.art, rhythm).mean_duration) for rhythm in (1, now.art)]
    evades = now.target and now.choices.effect != "heal" and now.rules.evade_cap and now.target.stance != 0
    return text.small(
        text.dotted(
            _("Each Rhythm's chance and Intensity"),
            evades and _("after the likely Evade"),
            now.choices.target in panel.SIDES and now.choices.effect != "heal" and _("before any Evade"),
            _("it costs about {span} AP", span=text.span(*costs)),
            len(now.cast) > 1 and not now.uneven and _("for each of them"),
            now.uneven
            and now.actor
            and _("for {name}; the others' dice differ", name=text.safe(now.actor.name)),
            best is not None and _("★ recommended"),
        )
    )


responder.ORIGINS[ORIGIN] = _redraw

COGS = [PanelCog]
