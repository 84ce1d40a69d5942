"""`/clock`: adding, ticking and removing clocks."""

from collections.abc import Sequence

from discord.app_commands import Range
from discord.ext import commands

from bot.chat.actions import Action
from bot.chat.base import Interaction
from bot.chat.card import Menu
from bot.chat.options import Option, command, options, translatable
from bot.chat.responder import Responder
from bot.features.clocks import rules as clocks
from bot.features.clocks.rules import Clock
from mechanics.limits import CLOCK_SIZE
from mechanics.messages import _

_WHICH = Option(_("Which clock"), clocks.suggest)


class ClockCog(commands.GroupCog, name="clock", description=translatable(_("Counters of rising danger"))):
    @command(_("GM: add a clock, which counts from 0 to its size"))
    @options(name=_("What it counts"), size=_("How many ticks fill it"), hidden=_("Keep it from the players"))
    @options(on_cost=_("Tick it whenever a Hilo cost is paid"))
    async def add(
        self,
        interaction: Interaction,
        name: str,
        size: Range[int, 1, CLOCK_SIZE],
        hidden: bool = False,
        on_cost: bool = False,
    ) -> None:
        async with Responder(interaction, private=hidden) as reply:
            await reply.show(await reply.write(clocks.add, name, size, hidden, on_cost))

    @command(_("GM: move a clock"))
    @options(name=_WHICH, by=_("How far, if not 1; a negative number turns it back"))
    async def tick(
        self, interaction: Interaction, name: str, by: Range[int, -CLOCK_SIZE, CLOCK_SIZE] = 1
    ) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(clocks.tick, name, by))

    @command(_("GM: take a clock off the table"))
    @options(name=_WHICH)
    async def remove(self, interaction: Interaction, name: str) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(clocks.remove, name))


class TickClock(Action, frozen=True):
    verb = "tick"

    async def run(self, reply: Responder) -> None:
        ticked = await reply.write(clocks.tick, int(reply.picked))
        await reply.redraw_origin()
        await reply.show(ticked)


def tick_menu(table_id: int, standing: Sequence[Clock]) -> Menu:
    labels = {str(clock.number): f"{clock.name} {clock.value}/{clock.size}" for clock in standing}
    return Menu(_("Tick a clock…"), TickClock(table_id).id, labels)


COGS = [ClockCog]
