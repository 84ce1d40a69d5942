"""The words and figures of the panel."""

from functools import lru_cache

from bot import text
from bot.chat import entry_cards
from bot.chat.card import Listing, Row, away
from bot.chat.responder import Responder
from bot.core.records import Character, TableRules
from bot.features.dice.events import Effect
from bot.features.panel import rules as panel
from bot.features.panel.rules import Panel
from mechanics import advice, combat, wota
from mechanics.ap import Pool

_ALL_RHYTHMS_UP_TO = 10
ORIGIN = "panel"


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
            [text.lines(not items and "**Waiting for you**", waiting.line, words), away(buttons, ORIGIN)]
        )
    return Listing(items, "-# And more, once these are answered.")


@lru_cache(maxsize=4096)
def _outlook(
    art: int, rhythm: int, rules: TableRules, pool: Pool | None, stance: int | str, effect: Effect
) -> str:
    defences = wota.defences(wota.split(art, rhythm), rules, pool)
    ranked = defences if effect == "damage" else [combat.harmless(each) for each in defences]
    met = defences[combat.chosen(ranked, stance).evade]
    return text.dotted(
        f"`{rhythm}` {text.percent(met.hit)} for {text.span(*met.damage)}",
        effect == "damage" and met.ko and f"K.O. {text.percent(met.ko)}",
    )
