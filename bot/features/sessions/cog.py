"""`/session`, and the cards of a session's start, its recap and the list of sessions."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from discord.ext import commands

from bot import text
from bot.charts import MOST_LANES, PoolChart, PoolLine
from bot.chat.actions import Action
from bot.chat.base import Interaction
from bot.chat.card import Button, Card, Colour
from bot.chat.entry_cards import act_button
from bot.chat.options import Option, command, options, translatable
from bot.chat.pictures import send_with_charts
from bot.chat.responder import Responder
from bot.core import wording
from bot.core.contacts import calling
from bot.core.records import Character
from bot.features.sessions import recap
from bot.features.sessions import rules as sessions
from bot.features.sessions.recap import Recap, RecapLine
from bot.features.sessions.rules import Session, Started
from bot.features.turns import cards as turn_cards
from mechanics import limits
from mechanics.errors import Refusal
from mechanics.messages import Text, _, joined, ngettext, pgettext

SESSION = Option(_("Which session, by name or number"), sessions.suggest)

_MOST_CHARTS = 3
_MOST_STEPS = 2000  # One line of a chart has fewer pixels than this.
_WARN_FROM = 80  # percent of the quota


class SessionCog(commands.GroupCog, name="session", description=translatable(_("Sessions of play"))):
    @command(_("GM: start a session, and refill, heal and revive everyone"))
    @options(name=_("What to call it"), refill=_("False leaves every pool as it is"))
    async def start(self, interaction: Interaction, name: str | None = None, refill: bool = True) -> None:
        async with Responder(interaction) as reply:
            started = await reply.write(sessions.start, name, refill)
            await reply.send(start_card(started))
            if started.ended:
                await _sum_up(reply, started.ended)

    @command(_("GM: end the session and post its recap"))
    async def end(self, interaction: Interaction) -> None:
        async with Responder(interaction) as reply:
            ended = await reply.write(sessions.end)
            await _sum_up(reply, ended, await reply.read(sessions.fallen_foes))

    @command(_("Sum up a session by character"))
    @options(session=SESSION)
    async def recap(self, interaction: Interaction, session: str | None = None) -> None:
        async with Responder(interaction) as reply:
            with reply.share():
                summary = await reply.scan(recap.recap_of, session)
            await send_with_charts(reply, recap_card(summary), *recap_charts(summary))

    @command(_("Show this table's sessions"), name="list")
    async def list_(self, interaction: Interaction) -> None:
        async with Responder(interaction) as reply:
            await reply.send(list_card(await reply.read(sessions.listing)))


class ClearTheFallen(Action, frozen=True):
    verb = "clear"
    number: int  # This is the entry of the session's start or end.

    @property
    def offer(self) -> Button:
        return self.button(_("Clear the fallen"))

    async def run(self, reply: Responder) -> None:
        # The pressed card is left as it is, because an edit would drop a recap's charts.
        await reply.show(await reply.write(sessions.clear_the_fallen, self.number))


def start_card(started: Started, *more: Text) -> Card:
    ended, table = started.ended, started.table
    revived, away = (text.several([w.name for w in cast]) for cast in (started.revived, started.passed_over))
    gauges, call = turn_cards.pools(started.turn.cast), turn_cards.opening_call(started.turn, table.rules)
    first_turn = started.turn.matters and _("Turn {number}", number=1)
    return Card(
        text.lines(
            text.dotted(_("**{name}** begins", name=text.safe(started.session.title)), first_turn),
            ended and _("{name} has ended.", name=text.safe(ended.title)),
            gauges and (_("Everyone is refilled.") if started.refilled else _("Pools are as they were.")),
            revived and _("Revived: {names}", names=revived),
            away and _("Away, and so not refilled: {names}", names=away),
            *started.ended_conditions,
            call,
            gauges,
            *more,
            fullness_warning(started.fullness),
            f"-# #{started.session.first_entry}",
        ),
        Colour.GOOD,
        [act_button(table.id), *([ClearTheFallen(table.id, table.era).offer] if revived else [])],
        news=calling(table.rules, call),
    )


def list_card(found: list[Session]) -> Card:
    rows = []
    for session in found:
        first, last = session.first_entry, session.last_entry
        name, date = text.safe(session.title), f"<t:{session.started_at}:d>"
        if last is None:
            extent = pgettext("of a session", "open")
        else:
            extent = _("entries #{first} to #{last}", first=first, last=last)
        rows.append(text.dotted(text.sentences(f"`#{session.number}`", text.bold(name)), date, extent))
    return Card(text.lines(*rows) or _("There has been no session here yet. /session start begins one."))


def recap_card(recap: Recap) -> Card:
    state = _("so far") if recap.session.last_entry is None else _("ended")
    had_turns = len(recap.turns) > 1 or any(line.pool for line in recap.lines)
    turns = had_turns and ngettext("{count:,} turn", "{count:,} turns", len(recap.turns))
    heading = text.dotted(_("**Recap: {name}**", name=text.safe(recap.session.title)), turns, state)
    body = [_paragraph(line) for line in recap.lines if line.eventful] or [_("No rolls, and no AP spent.")]
    paid = [text.captioned(text.safe(who), text.safe(cost) or _("not named")) for who, cost in recap.costs]
    costs = paid and text.lines(_("**Costs paid**"), *paid)
    return Card(text.paragraphs(text.lines(heading, *recap.remarks), *body, costs))


def recap_charts(recap: Recap) -> list[tuple[PoolChart, Text]]:
    """Return each chart with its alt text, or none if no pool moved. The last counts any who do not fit."""
    pooled = [line for line in recap.lines if line.steps][: limits.CHARACTERS]
    if all(len({ap for _, ap in line.steps}) == 1 for line in pooled):
        return []
    starts = range(0, len(pooled), MOST_LANES)[:_MOST_CHARTS]
    return [_chart(recap, pooled[start:end]) for start, end in pairwise([*starts, len(pooled)])]


def fullness_warning(percent: int) -> Text:
    warning = _(
        "**This table's log has reached {percent}%.** Play stops at 100%, unless its host allows more.",
        percent=min(percent, 100),
    )
    return warning if percent >= _WARN_FROM else ""


async def _sum_up(reply: Responder, ended: Session, fallen: Sequence[Character] = ()) -> None:
    try:
        summary = await reply.scan(recap.summarise, ended)
        card, charts = recap_card(summary), recap_charts(summary)
    except Refusal:  # The refusal's own words would suggest that the session is still open.
        advice = _("I could not sum it up just now: try /session recap.")
        card, charts = (
            Card(text.sentences(_("**{name}** has ended.", name=text.safe(ended.title)), advice)),
            [],
        )
    if fallen:
        line = _("Still K.O.'d: {names}", names=text.several([who.name for who in fallen]))
        clear = ClearTheFallen(reply.table_id, ended.last_entry or 0)
        card = dataclasses.replace(card, text=text.paragraphs(card.text, line), buttons=[clear.offer])
    await send_with_charts(reply, card, *charts)


def _chart(recap: Recap, lines: list[RecapLine]) -> tuple[PoolChart, Text]:
    lanes, courses = [], []
    for line in lines:
        first, last = line.steps[0], line.steps[-1]
        thinned = line.steps[: -1 : len(line.steps) // _MOST_STEPS + 1]
        lanes.append(PoolLine(line.name, [*thinned, last], line.knockouts))
        courses.append(_("{name} from {first} to {last}", name=line.name, first=first[1], last=last[1]))
    chart = PoolChart(_("AP over {name}", name=recap.session.title), lanes, recap.turns, recap.last_entry)
    return chart, _("AP over the session: {courses}.", courses=joined(text.SEMICOLON, *courses))


def _paragraph(line: RecapLine) -> Text:
    unseen = Counter({_("secret"): line.secret_rolls, _("blind"): line.blind_rolls})
    results = wording.tally(line.results + unseen)
    totals = results and line.results[""] and _("other dice ×{count}", count=line.results[""])
    rolls = text.captioned(
        ngettext("{count:,} roll", "{count:,} rolls", line.rolls), joined(", ", results, totals)
    )
    fallen = line.fallen and ngettext("{count} K.O.'d", "{count} K.O.'d", line.fallen)
    spent = line.spent and ngettext("{count} AP spent", "{count} AP spent", line.spent)
    regained = line.regained and ngettext("{count} AP regained", "{count} AP regained", line.regained)
    dealt = line.dealt and ngettext("{count} damage dealt", "{count} damage dealt", line.dealt)
    taken = line.taken and ngettext("{count} damage taken", "{count} damage taken", line.taken)
    top = text.dotted(text.bold(text.safe(line.name)), text.state(line.pool), fallen, line.rolls and rolls)
    return text.lines(top, text.dotted(spent, regained), text.dotted(dealt, taken))


COGS = [SessionCog]
