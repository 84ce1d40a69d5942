"""`/saved`: keeping, listing and dropping one's own rolls."""

from discord.ext import commands

from bot import text
from bot.chat.base import Interaction
from bot.chat.card import Card
from bot.chat.options import Option, command, options, translatable
from bot.chat.responder import Responder
from bot.features.saved import rules as saved
from bot.text import safe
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
            was = old and _("It was: {roll}", roll=safe(old))
            await reply.send(Card(text.lines(news, was, advice), private=True))

    @command(_("Show your saved rolls"), name="list")
    async def list_(self, interaction: Interaction) -> None:
        async with Responder(interaction, private=True) as reply:
            own = await reply.read(saved.listing)
            rows = text.lines(
                *(text.captioned(text.bold(safe(name)), safe(roll)) for name, roll in own.items())
            )
            empty = _("You have no saved rolls here. /saved add keeps one.")
            await reply.send(Card(rows or empty, private=True))

    @command(_("Drop a saved roll"))
    @options(name=Option(_("Which one"), saved.suggest))
    async def remove(self, interaction: Interaction, name: str) -> None:
        async with Responder(interaction, private=True) as reply:
            old = await reply.write(saved.remove, name)
            news = _("Removed **{name}**: {roll}", name=safe(old.name), roll=safe(old.roll))
            await reply.send(Card(news, private=True))


COGS = [SavedCog]
