"""The words and figures of the panel."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from bot import text
from bot.model.entry import EntryView
from bot.model.events.declarations import Declaration
from bot.model.events.hilo import Contest
from bot.model.events.rolls import Roll
from bot.model.records import Character, Effect, Rules
from bot.play.panel import Panel
from bot.play.waiting import Waiting
from bot.ui import board, contests, declarations, groups, roll_buttons, undo
from bot.ui.card import Button, Listing, Row, away
from mechanics import advice, combat, wota
from mechanics.ap import Pool

if TYPE_CHECKING:
    from bot.live.responder import Responder

_ALL_RHYTHMS_UP_TO = 10
_MOST_EVADES = 4


def heading(now: Panel) -> str:
    actor = now.actor
    if actor is None and now.fallen:
        return f"**{text.several([who.name for who in now.fallen])}**: K.O.'d, and cannot act."
    if actor is None:
        return "**Pick who acts.**" if now.actors else "You have no character here yet."
    name = text.several([who.name for who in now.cast])
    pool = actor.pool if len(now.cast) == 1 else None
    against = (
        now.target
        and now.art
        and f"{'heals' if now.choices.effect == 'heal' else '→'} {text.safe(option(now.target))}"
    )
    return text.lines(
        text.dotted(
            f"**{name}**", pool and text.gauge(pool), pool and text.condition(pool), actor.hidden and "hidden"
        ),
        now.attribute
        and f"{text.safe(now.attribute)} {text.number(actor.attributes[now.attribute])} {against or ''}",
        not actor.able and "No AP left, so no WotA action until the next turn.",
    )


def option(who: Character) -> str:
    pool = who.pool and f"{who.pool.ap}/{who.pool.maximum}"
    return text.dotted(who.name, pool, text.unmarked(text.condition(who.pool)), who.hidden and "hidden")


def actors(now: Panel) -> dict[str, str]:
    """Each group stands before its first member."""
    firsts = {members[0].number: f"All {stem} ×{len(members)}" for stem, members in now.groups.items()}
    options = {}
    for who in now.actors:
        if who.number in firsts:
            options[f"{who.number}*"] = firsts[who.number]
        options[str(who.number)] = option(who)
    return options


def actor_value(now: Panel) -> str:
    return f"{now.cast[0].number}*" if now.choices.group else str(now.choices.character)


def rhythms(now: Panel, best: int | None) -> tuple[range, dict[str, str]]:
    """Those that get a button, and for a large Art a menu of all."""
    if now.art <= _ALL_RHYTHMS_UP_TO:
        return range(1, now.art + 1), {}
    middle = max(best or advice.by_intensity_per_ap(now.art), 3)
    labels = {}
    for rhythm in range(1, now.art + 1):
        split = wota.split(now.art, rhythm)
        labels[str(rhythm)] = (
            f"Rhythm {rhythm} · {text.percent(split.success)} for {text.span(split.d6s, 2 * split.d6s)}"
        )
    return range(middle - 2, min(middle + 2, now.art) + 1), labels


def outlook(now: Panel, rhythm: int, best: int | None) -> str:
    """What one Rhythm is likely to do, against the Evade that it is likely to meet."""
    target, effect = now.target, now.choices.effect
    pool = target.pool if target else None
    stance = target.stance if target and effect != "heal" else 0
    line = _outlook(now.art, rhythm, now.rules, pool, stance, effect if target else "none")
    return f"**{line}** ★" if rhythm == best else line


def key(now: Panel, best: int | None) -> str:
    costs = [round(wota.split(now.art, rhythm).mean_duration) for rhythm in (1, now.art)]
    evades = now.target and now.choices.effect != "heal" and now.rules.evade_cap and now.target.stance != 0
    return "-# " + text.dotted(
        "Each Rhythm's chance and Intensity",
        evades and "after the likely Evade",
        f"it costs about {text.span(*costs)} AP",
        len(now.cast) > 1 and "for each of them",
        best is not None and "★ recommended",
    )


def known_best(reply: Responder, now: Panel) -> int | None:
    if not now.art:
        return None
    if now.race is None:
        return advice.by_intensity_per_ap(now.art)
    return reply.bot.known_rhythm(now.race)


async def work_out_best(reply: Responder, now: Panel) -> int:
    assert now.race
    return await reply.bot.best_rhythm(now.race)


def questions(now: Panel) -> Listing:
    """Return what waits for the panel's reader, each with its buttons."""
    items: list[list[Row]] = []
    for waiting, view in now.waiting:
        words, buttons = _question(waiting, view)
        items.append([text.lines(not items and "**Waiting for you**", words), away(buttons, "panel")])
    return Listing(items, "-# And more, once these are answered.")


def _question(waiting: Waiting, view: EntryView) -> tuple[str, list[Button]]:
    words, event = f"{board.link(waiting)} {board.waiting_line(waiting)}", view.entry.event
    if isinstance(event, Contest) and waiting.kind == "oppose":
        return words, [contests.oppose_button(view)]
    if isinstance(event, Declaration) and waiting.kind == "evade":
        every = list(view.defences)
        few = (
            every
            if len(every) <= _MOST_EVADES
            else [d for d in every if d in (*every[:2], combat.safest(every), every[-1])]
        )
        return text.lines(words, *declarations.choices(view, event, few)), declarations.answers(view, few)
    if waiting.kind == "call":
        return words, [groups.roll_button(view)]
    if waiting.kind == "undo":
        return text.lines(words, *map(view.words, view.entries[1:2])), undo.answers(view, view.entry)
    asking = {entry.number for entry in waiting.view.entries}
    rolled = [(entry, roll) for entry, roll in view.standing(Roll) if entry.number in asking]
    return words, roll_buttons.answers(
        view, rolled[0][0] if len(rolled) == 1 else view.entry, rolled, only=waiting.kind
    )


@lru_cache(maxsize=4096)
def _outlook(
    art: int, rhythm: int, rules: Rules, pool: Pool | None, stance: int | str, effect: Effect
) -> str:
    defences = wota.defences(wota.split(art, rhythm), rules, pool)
    ranked = defences if effect == "damage" else [combat.harmless(each) for each in defences]
    met = defences[combat.chosen(ranked, stance).evade]
    return text.dotted(
        f"`{rhythm}` {text.percent(met.hit)} for {text.span(*met.damage)}",
        effect == "damage" and met.ko and f"K.O. {text.percent(met.ko)}",
    )
