"""`/char`: making and changing characters."""

import discord
from discord.app_commands import Range
from discord.ext import commands

from bot.chat import options as o
from bot.chat.base import Interaction
from bot.chat.callers import person_of
from bot.chat.card import Card
from bot.chat.options import Ap, Option, command, options, translatable
from bot.chat.responder import Responder
from bot.core import suggestions, wording
from bot.features.characters import rules as characters
from bot.features.characters.cards import roster_card, sheet_card, with_offer
from mechanics import limits
from mechanics.messages import _


class CharacterCog(commands.GroupCog, name="char", description=translatable(_("Characters and NPCs"))):
    @command(_("Create a character or an NPC"))
    @options(name=_("Their name"), attributes=_("Names and numbers, like: Daring 3, Art of Fighting 8"))
    @options(ap=_("The size of their AP pool"))
    @options(npc=_("GM: make an NPC"), hidden=_("GM: make an NPC that players cannot see until it acts"))
    @options(count=_("GM: make this many NPCs, numbered"), player=_("GM: who plays them"))
    @options(like=Option(_("Whose sheet to copy; whatever else you type wins"), characters.models))
    @options(away=_("Make them set aside, as in a bestiary"))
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
        like: str | None = None,
        away: bool = False,
    ) -> None:
        async with Responder(interaction, private=npc or hidden or count is not None) as reply:
            plan = characters.NewCharacter(
                name, attributes, ap, npc, hidden, count, person_of(player), like, away
            )
            await reply.show(await reply.write(characters.create, plan))

    @command(_("Add or change attributes"), name="set")
    @options(
        attributes=_(
            "Names and numbers, like: Daring 3, Art of Fighting 8; or changes, like: Wits+=1, AP -2"
        ),
        character=o.or_away(o.ACTORS),
    )
    async def set_(self, interaction: Interaction, attributes: str, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            view = await reply.write(characters.set_attributes, attributes, character)
            await reply.send(with_offer(reply.card_of(view), view))

    @command(_("Remove an attribute"))
    @options(attribute=Option(_("Which attribute"), characters.attribute_names, ["character"]))
    @options(character=o.or_away(o.ACTOR))
    async def unset(self, interaction: Interaction, attribute: str, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(characters.unset_attribute, attribute, character))

    @command(_("Show a character's sheet"))
    @options(character=o.or_away(o.character(suggestions.anyone)))
    async def show(self, interaction: Interaction, character: str | None = None) -> None:
        async with Responder(interaction, private=True) as reply:
            await reply.send(sheet_card(await reply.read(characters.show, character)))

    @command(_("Show who is at this table"), name="list")
    @options(away=_("Show those who are away instead"))
    async def list_(self, interaction: Interaction, away: bool = False) -> None:
        async with Responder(interaction, private=True) as reply:
            await reply.send(roster_card(await reply.read(characters.roster, away), away))

    @command(_("Choose who acts when you name nobody"))
    @options(character=o.character(suggestions.own, _("Leave it out to roll under your own name")))
    async def use(self, interaction: Interaction, character: str | None = None) -> None:
        async with Responder(interaction, private=True) as reply:
            if who := await reply.write(characters.use, character):
                await reply.send(Card(_("You now act as {name}.", name=wording.named(who)), private=True))
            else:
                await reply.send(Card(_("You now roll under your own name."), private=True))

    @command(_("Hand a character to a player, or make it an NPC"))
    @options(character=o.or_away(o.character(suggestions.own, _("Which character"))))
    @options(player=_("Their new player; a GM leaves it out to make an NPC"))
    async def assign(
        self, interaction: Interaction, character: str, player: discord.User | None = None
    ) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(characters.assign, character, person_of(player)))

    @command(_("GM: hide an NPC from the players, or show it"))
    @options(
        character=o.characters(characters.hideable, _("Which NPC; or several: Goblin *, or Kenji, Sable")),
        hidden=_("False shows it"),
    )
    async def hide(self, interaction: Interaction, character: str, hidden: bool = True) -> None:
        async with Responder(interaction, private=True) as reply:
            if changed := await reply.write(characters.hide, character, hidden):
                await reply.show(changed)
            elif hidden:
                await reply.send(Card(_("They are hidden already; hidden:False shows them."), private=True))
            else:
                await reply.send(Card(_("They are in view already."), private=True))

    @command(_("GM: delete every K.O.'d NPC"))
    async def clear(self, interaction: Interaction) -> None:
        async with Responder(interaction, private=True) as reply:
            await reply.show(await reply.write(characters.clear))

    @command(_("Give a character a new name"))
    @options(name=_("The new name"), character=o.or_away(o.ACTOR))
    async def rename(self, interaction: Interaction, name: str, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(characters.rename, name, character))

    @command(_("Delete a character; the log keeps their past"))
    @options(
        character=o.or_away(
            o.characters(suggestions.own, _("Which character; or several: Goblin *, or Kenji, Sable"))
        )
    )
    async def delete(self, interaction: Interaction, character: str) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(characters.delete, character))


COGS = [CharacterCog]
