"""`/saved`"""

from discord import app_commands
from discord.ext import commands

from bot.chat.base import Interaction
from bot.chat.card import Card
from bot.chat.options import Option, options
from bot.chat.responder import Responder
from bot.features.saved import rules as saved
from bot.text import lines, safe


class SavedCog(commands.GroupCog, name="saved", description="Your saved rolls at this table"):
    @app_commands.command(description="Keep a roll under a name")
    @options(name="What to call it", roll="Anything that /roll takes, like 8d6 or wota Fighting 3")
    async def add(self, interaction: Interaction, name: str, roll: str) -> None:
        async with Responder(interaction, private=True) as reply:
            new, old = await reply.write(saved.save, name, roll)
            news = f"Saved **{safe(new.name)}**: {safe(new.roll)}"
            advice = f"-# Roll it with /roll dice:{safe(new.name)}"
            await reply.send(Card(lines(news, old and f"It was: {safe(old)}", advice), private=True))

    @app_commands.command(name="list", description="Show your saved rolls")
    async def list_(self, interaction: Interaction) -> None:
        async with Responder(interaction, private=True) as reply:
            rows = [
                f"**{safe(name)}**: {safe(roll)}" for name, roll in (await reply.read(saved.listing)).items()
            ]
            await reply.send(
                Card(lines(*rows) or "You have no saved rolls here. /saved add keeps one.", private=True)
            )

    @app_commands.command(description="Drop a saved roll")
    @options(name=Option("Which one", saved.suggest))
    async def remove(self, interaction: Interaction, name: str) -> None:
        async with Responder(interaction, private=True) as reply:
            old = await reply.write(saved.remove, name)
            await reply.send(Card(f"Removed **{safe(old.name)}**: {safe(old.roll)}", private=True))


COGS = [SavedCog]
