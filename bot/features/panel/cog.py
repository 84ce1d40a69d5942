"""`/act`: the panel's words, menus and buttons, and what each does."""

import dataclasses
from collections.abc import Mapping
from functools import lru_cache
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
from bot.core import rights
from bot.core.entry import EntryView
from bot.core.records import Character, TableRules
from bot.features.dice.events import Effect
from bot.features.panel import rules as panel
from bot.features.panel.rules import NO_TARGET, Choices, Panel
from mechanics import advice, combat, limits, wota
from mechanics.ap import Pool
from mechanics.messages import Text, _, layout, percent, signed

_ALL_RHYTHMS_UP_TO = 10
ORIGIN = "panel"
_EFFECTS = {"damage": _("Attack: deal damage"), "heal": _("Heal"), "none": _("No damage")}


def heading(now: Panel) -> Text:
    actor = now.actor
    if actor is None and now.fallen:
        return _("**{names}**: K.O.'d, and cannot act.", names=text.several([who.name for who in now.fallen]))
    if actor is None:
        return _("**Pick who acts.**") if now.actors else _("You have no character here yet.")
    name = text.several([who.name for who in now.cast])
    pool = actor.pool if len(now.cast) == 1 else None
    attribute: Text = (
        f"{text.safe(now.attribute)} {signed(actor.attributes[now.attribute])}" if now.attribute else ""
    )
    if now.target and now.art:
        target = text.safe(option(now.target))
        attribute = (
            _("{attribute} heals {target}", attribute=attribute, target=target)
            if now.choices.effect == "heal"
            else layout("{0} → {1}", attribute, target)
        )
    return text.lines(
        text.dotted(
            f"**{name}**",
            pool and text.gauge(pool),
            pool and text.condition(pool),
            actor.hidden and _("hidden"),
        ),
        attribute,
        not actor.able and _("No AP left, so no WotA action until the next turn."),
    )


def option(who: Character) -> Text:
    pool = who.pool and f"{who.pool.ap}/{who.pool.maximum}"
    return text.dotted(who.name, pool, text.unmarked(text.condition(who.pool)), who.hidden and _("hidden"))


def actors(now: Panel) -> dict[str, Text]:
    """Each group stands before its first member."""
    firsts = {
        members[0].number: _("All {stem} ×{count}", stem=stem, count=len(members))
        for stem, members in now.groups.items()
    }
    options: dict[str, Text] = {}
    for who in now.actors:
        if who.number in firsts:
            options[f"{who.number}*"] = firsts[who.number]
        options[str(who.number)] = option(who)
    return options


def actor_value(now: Panel) -> str:
    return f"{now.cast[0].number}*" if now.choices.group else str(now.choices.character)


def rhythms(now: Panel, best: int | None) -> tuple[range, dict[str, Text]]:
    """Those that get a button, and for a large Art a menu of all."""
    if now.art <= _ALL_RHYTHMS_UP_TO:
        return range(1, now.art + 1), {}
    middle = max(best or advice.by_intensity_per_ap(now.art), 3)
    labels: dict[str, Text] = {}
    for rhythm in range(1, now.art + 1):
        split = wota.split(now.art, rhythm)
        labels[str(rhythm)] = _(
            "Rhythm {rhythm} · {chance} for {span}",
            rhythm=rhythm,
            chance=percent(split.success),
            span=text.span(split.d6s, 2 * split.d6s),
        )
    return range(middle - 2, min(middle + 2, now.art) + 1), labels


def outlook(now: Panel, rhythm: int, best: int | None) -> Text:
    """What one Rhythm is likely to do, against the Evade that it is likely to meet."""
    target, effect = now.target, now.choices.effect
    pool = target.pool if target else None
    stance = target.stance if target and effect != "heal" else 0
    line = _outlook(now.art, rhythm, now.rules, pool, stance, effect if target else "none")
    return layout("**{0}** ★", line) if rhythm == best else line


def key(now: Panel, best: int | None) -> Text:
    costs = [round(wota.split(now.art, rhythm).mean_duration) for rhythm in (1, now.art)]
    evades = now.target and now.choices.effect != "heal" and now.rules.evade_cap and now.target.stance != 0
    return text.small(
        text.dotted(
            _("Each Rhythm's chance and Intensity"),
            evades and _("after the likely Evade"),
            _("it costs about {span} AP", span=text.span(*costs)),
            len(now.cast) > 1 and _("for each of them"),
            best is not None and _("★ recommended"),
        )
    )


def known_best(reply: Responder, now: Panel) -> int | None:
    if not now.art:
        return None
    if now.race is None:
        return advice.by_intensity_per_ap(now.art)
    return reply.bot.worker.known(panel.recommended, *now.race)


async def work_out_best(reply: Responder, now: Panel) -> int:
    assert now.race
    return await reply.bot.worker.run(panel.recommended, *now.race)


def questions(now: Panel) -> Listing:
    """Return what waits for the panel's reader, each with its buttons."""
    items: list[list[Row]] = []
    for waiting, view in now.waiting:
        words, buttons = entry_cards.answers(waiting.kind, waiting, view)
        items.append(
            [text.lines(not items and _("**Waiting for you**"), waiting.line, words), away(buttons, ORIGIN)]
        )
    return Listing(items, text.small(_("And more, once these are answered.")))


class PanelCog(commands.Cog):
    @command(_("Your panel: what waits for you, then your next action by taps"))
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
        sheet = Field(_("Attributes"), _("Fighting 8, Daring 3"), longest=2000)
        if not reply.filled and self.character:
            return await reply.open(Form(_("Add attributes"), self.id, [sheet]))
        if not reply.filled:
            name = Field(_("Name"), value=reply.caller.name, longest=limits.NAME)
            pool = Field(_("Action Points, for WotA"), "12", required=False, longest=4)
            return await reply.open(
                Form(_("Your character"), self.id, [name, dataclasses.replace(sheet, required=False), pool])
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
    best = known_best(reply, now)
    card = panel_card(now, best, pages or {}, reply.interaction.id)
    message_id = await reply.send(dataclasses.replace(card, replaces=replaces))
    if best is None and now.art:
        reply.later(
            message_id,
            work_out_best(reply, now),
            lambda best: panel_card(now, best, pages or {}, reply.interaction.id),
        )


def panel_card(now: Panel, best: int | None, pages: Mapping[str, int], drawn: int) -> Card:
    def menu(name: str, prompt: Text, options: Mapping[str, Text], chosen: object = None) -> list[Row]:
        return (
            [paged(prompt, Pick.on(now, drawn, name).id, options, str(chosen), pages.get(name))]
            if options
            else []
        )

    actor, choices = now.actor, now.choices
    rows: list[Row | Listing] = [
        questions(now),
        heading(now),
        Listing([[line] for line in now.lines], text.small(_("/ap show has the rest."))),
    ]
    if len(now.actors) > bool(actor):
        rows += menu("character", _("Who acts?"), actors(now), actor_value(now))
    if actor and now.attribute:
        sheet = {str(rights.key_of(name)): f"{name} {value}" for name, value in actor.attributes.items()}
        rows += menu("attribute", _("Attribute"), sheet, choices.attribute)
    if now.art:
        targets = {str(who.number): option(who) for who in now.targets}
        targets |= {"0": _("No target")} if targets and choices.effect != "heal" else {}
        rows += menu(
            "target", _("Pick a target"), targets, 0 if choices.target < 0 else choices.target or None
        )
        rows += menu("effect", _("Effect"), _EFFECTS, choices.effect)
    if now.art and now.needs_target:
        rows.append(_("Pick a target, and then a Rhythm."))
    elif now.art:
        shown, others = rhythms(now, best)
        rows.append(text.lines(*(outlook(now, rhythm, best) for rhythm in shown), key(now, best)))
        rows.append(
            [
                PressRhythm.on(now, drawn, r).button(
                    _("Rhythm {rhythm}", rhythm=r),
                    ButtonStyle.primary if r == best else ButtonStyle.secondary,
                )
                for r in shown
            ]
        )
        rows += menu("rhythm", _("Another Rhythm…"), others)
    rows += menu("saved", _("A saved roll…"), {str(rights.key_of(name)): name for name in now.saved})
    buttons = [PressHilo.on(now, drawn).button(_("Hilo"))] if now.attribute else []
    if actor and not now.attribute:
        buttons.append(FillIn(now.table_id, actor.number).button(_("Add attributes"), ButtonStyle.primary))
    if not now.actors:
        buttons.append(FillIn(now.table_id, 0).button(_("Make a character")))
    if now.finishing:
        as_picked = now.finishing == [who for who in now.cast if who.able]
        whom = text.unmarked(text.several([who.name for who in now.finishing]))
        buttons.append(
            PressDone.on(now, drawn).button(_("Done") if as_picked else _("Done: {whom}", whom=whom))
        )
    return Card("", Colour.MIXED if now.waiting else Colour.PLAIN, buttons, rows=rows, private=True)


async def _redraw(reply: Responder) -> None:
    await show(reply, await reply.read(panel.open_for), replaces=True)


responder.ORIGINS[ORIGIN] = _redraw

COGS = [PanelCog]


@lru_cache(maxsize=4096)
def _outlook(
    art: int, rhythm: int, rules: TableRules, pool: Pool | None, stance: int | str, effect: Effect
) -> Text:
    defences = wota.defences(wota.split(art, rhythm), rules, pool)
    ranked = defences if effect == "damage" else [combat.harmless(each) for each in defences]
    met = defences[combat.chosen(ranked, stance).evade]
    return text.dotted(
        _(
            "`{rhythm}` {chance} for {span}",
            rhythm=rhythm,
            chance=percent(met.hit),
            span=text.span(*met.damage),
        ),
        effect == "damage" and met.ko and _("K.O. {chance}", chance=percent(met.ko)),
    )
