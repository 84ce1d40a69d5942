"""`/char`: making and changing characters."""

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.chat import options as o
from bot.chat.base import Interaction
from bot.chat.callers import person_of
from bot.chat.card import Card
from bot.chat.options import Ap, Option, options
from bot.chat.responder import Responder
from bot.core import suggestions, wording
from bot.features.characters import rules as characters
from bot.features.characters.cards import roster_card, sheet_card, with_offer
from mechanics import limits

_ATTRIBUTES = "Names and numbers, like: Daring 3, Art of Fighting 8"
_WHICH = o.character(suggestions.own, "Which character")


class CharacterCog(commands.GroupCog, name="char", description="Characters and NPCs"):
    @app_commands.command(description="Create a character or an NPC")
    @options(name="Their name", attributes=_ATTRIBUTES, ap="The size of their AP pool")
    @options(npc="GM: make an NPC", hidden="GM: make an NPC that players cannot see until it acts")
    @options(count="GM: make this many NPCs, numbered", player="GM: who plays them")
    async def create(
        self,
        interaction: Interaction,
        name: str,
        attributes: str | None = None,
        ap: Ap | None = None,
        npc: bool = False,
        hidden: bool = False,
        count: Range[int, 1, limits.CHARACTERS] | None = None,
        player: discord.User | None = None,
    ) -> None:
        async with Responder(interaction, private=npc or hidden or count is not None) as reply:
            plan = characters.NewCharacter(name, attributes, ap, npc, hidden, count, person_of(player))
            await reply.show(await reply.write(characters.create, plan))

    @app_commands.command(name="set", description="Add or change attributes")
    @options(attributes=f"{_ATTRIBUTES}; or changes, like: Wits+=1, AP -2", character=o.ACTORS)
    async def set_(self, interaction: Interaction, attributes: str, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            view = await reply.write(characters.set_attributes, attributes, character)
            await reply.send(with_offer(reply.card_of(view), view))

    @app_commands.command(description="Remove an attribute")
    @options(
        attribute=Option("Which attribute", characters.attribute_names, ["character"]), character=o.ACTOR
    )
    async def unset(self, interaction: Interaction, attribute: str, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(characters.unset_attribute, attribute, character))

    @app_commands.command(description="Show a character's sheet")
    @options(character=o.character(suggestions.anyone))
    async def show(self, interaction: Interaction, character: str | None = None) -> None:
        async with Responder(interaction, private=True) as reply:
            await reply.send(sheet_card(await reply.read(characters.show, character)))

    @app_commands.command(name="list", description="Show who is at this table")
    async def list_(self, interaction: Interaction) -> None:
        async with Responder(interaction, private=True) as reply:
            await reply.send(roster_card(await reply.read(characters.roster)))

    @app_commands.command(description="Choose who acts when you name nobody")
    @options(character=o.character(suggestions.own, "Leave it out to roll under your own name"))
    async def use(self, interaction: Interaction, character: str | None = None) -> None:
        async with Responder(interaction, private=True) as reply:
            who = await reply.write(characters.use, character)
            now = f"You now act as {wording.named(who)}." if who else "You now roll under your own name."
            await reply.send(Card(now, private=True))

    @app_commands.command(description="Hand a character to a player, or make it an NPC")
    @options(character=_WHICH, player="Their new player; a GM leaves it out to make an NPC")
    async def assign(
        self, interaction: Interaction, character: str, player: discord.User | None = None
    ) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(characters.assign, character, person_of(player)))

    @app_commands.command(description="GM: hide an NPC from the players, or show it")
    @options(character=o.characters(characters.hideable, "Which NPC"), hidden="False shows it")
    async def hide(self, interaction: Interaction, character: str, hidden: bool = True) -> None:
        async with Responder(interaction, private=True) as reply:
            changed = await reply.write(characters.hide, character, hidden)
            already = (
                "They are hidden already; hidden:False shows them." if hidden else "They are in view already."
            )
            await (reply.show(changed) if changed else reply.send(Card(already, private=True)))

    @app_commands.command(description="GM: delete every K.O.'d NPC")
    async def clear(self, interaction: Interaction) -> None:
        async with Responder(interaction, private=True) as reply:
            await reply.show(await reply.write(characters.clear))

    @app_commands.command(description="Give a character a new name")
    @options(name="The new name", character=o.ACTOR)
    async def rename(self, interaction: Interaction, name: str, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(characters.rename, name, character))

    @app_commands.command(description="Delete a character; the log keeps their past")
    @options(character=o.characters(suggestions.own, "Which character"))
    async def delete(self, interaction: Interaction, character: str) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(characters.delete, character))


COGS = [CharacterCog]
