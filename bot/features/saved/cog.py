"""`/saved`"""

from discord.ext import commands

from bot import text
from bot.chat.base import Interaction
from bot.chat.card import Card
from bot.chat.options import Option, command, options, translatable
from bot.chat.responder import Responder
from bot.features.saved import rules as saved
from bot.text import lines, safe
from mechanics.messages import _


class SavedCog(
    commands.GroupCog, name="saved", description=translatable(_("Your saved rolls at this table"))
):
    @command(_("Keep a roll under a name"))
    @options(name=_("What to call it"), roll=_("Anything that /roll takes, like 8d6 or wota Fighting 3"))
    async def add(self, interaction: Interaction, name: str, roll: str) -> None:
        async with Responder(interaction, private=True) as reply:
            new, old = await reply.write(saved.save, name, roll)
            news = _("Saved **{name}**: {roll}", name=safe(new.name), roll=safe(new.roll))
            advice = text.small(_("Roll it with /roll dice:{name}", name=safe(new.name)))
            await reply.send(
                Card(lines(news, old and _("It was: {old}", old=safe(old)), advice), private=True)
            )

    @command(_("Show your saved rolls"), name="list")
    async def list_(self, interaction: Interaction) -> None:
        async with Responder(interaction, private=True) as reply:
            rows = [
                f"**{safe(name)}**: {safe(roll)}" for name, roll in (await reply.read(saved.listing)).items()
            ]
            await reply.send(
                Card(lines(*rows) or _("You have no saved rolls here. /saved add keeps one."), private=True)
            )

    @command(_("Drop a saved roll"))
    @options(name=Option(_("Which one"), saved.suggest))
    async def remove(self, interaction: Interaction, name: str) -> None:
        async with Responder(interaction, private=True) as reply:
            old = await reply.write(saved.remove, name)
            await reply.send(
                Card(_("Removed **{name}**: {roll}", name=safe(old.name), roll=safe(old.roll)), private=True)
            )


COGS = [SavedCog]
