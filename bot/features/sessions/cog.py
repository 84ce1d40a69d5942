"""`/session`"""

from discord import app_commands
from discord.ext import commands

from bot import text
from bot.chat.base import Interaction
from bot.chat.card import Card
from bot.chat.options import Option, options
from bot.chat.pictures import send_with_charts
from bot.chat.responder import Responder
from bot.features.sessions import recap
from bot.features.sessions import rules as sessions
from bot.features.sessions.cards import list_card, recap_card, recap_charts, start_card
from bot.features.sessions.rules import Session
from mechanics.errors import Refusal

SESSION = Option("Which session, by name or number", sessions.suggest)


class SessionCog(commands.GroupCog, name="session", description="Sessions of play"):
    @app_commands.command(description="GM: start a session, and refill, heal and revive everyone")
    @options(name="What to call it", refill="False leaves every pool as it is")
    async def start(self, interaction: Interaction, name: str | None = None, refill: bool = True) -> None:
        async with Responder(interaction) as reply:
            started = await reply.write(sessions.start, name, refill)
            await reply.send(start_card(started))
            if started.ended:
                await _sum_up(reply, started.ended)

    @app_commands.command(description="GM: end the session and post its recap")
    async def end(self, interaction: Interaction) -> None:
        async with Responder(interaction) as reply:
            await _sum_up(reply, await reply.write(sessions.end))

    @app_commands.command(description="Sum up a session by character")
    @options(session=SESSION)
    async def recap(self, interaction: Interaction, session: str | None = None) -> None:
        async with Responder(interaction) as reply:
            with reply.share():
                summary = await reply.scan(recap.recap_of, session)
            await _send_recap(reply, summary)

    @app_commands.command(name="list", description="Show this table's sessions")
    async def list_(self, interaction: Interaction) -> None:
        async with Responder(interaction) as reply:
            await reply.send(list_card(await reply.read(sessions.listing)))


async def _sum_up(reply: Responder, ended: Session) -> None:
    try:
        summary = await reply.scan(recap.summarise, ended)
    except Refusal:  # whose words would suggest that the session is still open
        advice = "I could not sum it up just now: try /session recap."
        await reply.send(Card(f"**{text.safe(ended.name)}** has ended. {advice}"))
    else:
        await _send_recap(reply, summary)


async def _send_recap(reply: Responder, summary: recap.Recap) -> None:
    await send_with_charts(reply, recap_card(summary), *recap_charts(summary))


COGS = [SessionCog]
