"""`/condition`, and the menus and the form behind the panel's Condition button."""

from discord import ButtonStyle
from discord.app_commands import Range
from discord.ext import commands

from bot import text
from bot.chat import entry_cards
from bot.chat import options as o
from bot.chat.actions import Action, Back
from bot.chat.base import Interaction
from bot.chat.card import Card, Field, Form, Menu, Row, page_of, paged
from bot.chat.entry_cards import FaceEmoji
from bot.chat.options import Option, command, options, translatable
from bot.chat.responder import Responder
from bot.core import groups, rights, suggestions
from bot.core.entry import EntryView
from bot.core.transaction import Transaction
from bot.features.conditions import events
from bot.features.conditions import rules as conditions
from bot.features.conditions.events import ConditionEvent
from bot.features.conditions.rules import Picker, Wanted
from mechanics import limits
from mechanics.messages import _


def _attribute_names(tx: Transaction, typed: str, character: str | None) -> suggestions.Suggestions:
    return suggestions.matching(typed, suggestions.acting(tx, character)[0].attributes)


class ConditionCog(
    commands.GroupCog, name="condition", description=translatable(_("Conditions, such as Dazed"))
):
    @command(_("Put a condition on a character or a group"))
    @options(name=Option(_("Like Dazed. The same name again replaces it"), conditions.suggest_used))
    @options(character=o.ACTORS, modifier=_("Added to each Hilo trait and WotA Art, like -2"))
    @options(on=Option(_("Change only this attribute, in any roll"), _attribute_names, ["character"]))
    @options(
        turns=_("It ends as this many new turns begin"), once=_("It ends with the first roll it changes")
    )
    @options(skip=_("They count as done while it lasts"), hidden=_("GM: players never see its name"))
    async def add(
        self,
        interaction: Interaction,
        name: str,
        character: str | None = None,
        modifier: Range[int, -limits.MODIFIER, limits.MODIFIER] | None = None,
        on: str | None = None,
        turns: Range[int, 1, limits.TURNS] | None = None,
        once: bool | None = None,
        skip: bool | None = None,
        hidden: bool | None = None,
    ) -> None:
        async with Responder(interaction, private=bool(hidden)) as reply:
            wanted = Wanted(name, modifier, on, turns, once, skip, hidden)
            await reply.show(await reply.write(conditions.add, wanted, character))

    @command(_("Take a condition off a character or a group"))
    @options(name=Option(_("Which condition"), conditions.suggest_held, ["character"]), character=o.ACTORS)
    async def remove(self, interaction: Interaction, name: str, character: str | None = None) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(conditions.remove, name, character))


class ConditionAction(Action, frozen=True):
    character: int
    group: bool  # The character's whole group is meant.

    async def whom(self, reply: Responder) -> rights.Which:
        return await reply.read(groups.picked, self.character, self.group)

    async def conclude(self, reply: Responder, done: EntryView) -> None:
        await reply.redraw_origin()
        await reply.show(done)


class OpenConditions(ConditionAction, frozen=True):
    verb = "conditions"

    async def run(self, reply: Responder, page: int | None = None) -> None:
        await reply.ask(picker_card(self, await reply.read(conditions.picker, await self.whom(reply)), page))


class PickCondition(ConditionAction, frozen=True):
    verb = "condition"
    menu: str

    async def run(self, reply: Responder) -> None:
        picked = reply.picked
        if (page := page_of(picked)) is not None:
            return await OpenConditions(self.table, self.character, self.group).run(reply, page)
        if self.menu == "whom":
            return await OpenConditions(self.table, int(picked.rstrip("*")), picked.endswith("*")).run(reply)
        play = conditions.add_used if self.menu == "add" else conditions.remove_held
        await self.conclude(reply, await reply.write(play, int(picked), await self.whom(reply)))


class NewCondition(ConditionAction, frozen=True):
    verb = "new_condition"

    async def run(self, reply: Responder) -> None:
        if reply.filled:
            wanted = await reply.read(conditions.from_form, *reply.filled)
            return await self.conclude(
                reply, await reply.write(conditions.add, wanted, await self.whom(reply))
            )
        fields = [
            Field(_("Name"), _("Dazed"), longest=limits.NAME),
            Field(_("Modifier"), "-2", required=False, longest=4),
            Field(_("Turns, if it ends by itself"), "2", required=False, longest=2),
            Field(_("Only on this attribute"), required=False, longest=limits.NAME),
            # Translators: These must be words that the "typed" messages list.
            Field(_("Any of: once, skip, hidden"), required=False, longest=limits.NAME),
        ]
        await reply.open(Form(_("A new condition"), self.id, fields))


def picker_card(action: ConditionAction, now: Picker, page: int | None) -> Card:
    on = action.table, action.character, action.group
    cast = {who.number: who for who in now.cast}
    whom = paged(
        _("On whom?"),
        PickCondition(*on, "whom").id,
        o.cast_menu(now.others, lambda who: who.name),
        f"{action.character}{'*' * action.group}",
        page,
    )
    used = {str(rights.key_of(each.title)): each.words() for each in now.used[: suggestions.MOST]}
    held = {str(rights.key_of(each.name)): each.title for each in now.removable[: suggestions.MOST]}
    menus = [
        Menu(_("Add a recent one…"), PickCondition(*on, "add").id, used),
        Menu(_("Remove…"), PickCondition(*on, "remove").id, held),
    ]
    rows: list[Row] = [*([whom] if now.others[1:] else []), *(menu for menu in menus if menu.options)]
    heading = _("**Conditions of {names}**", names=text.several([who.name for who in now.cast]))
    return Card(
        text.lines(heading, text.lines(*events.by_character(now.held, cast.__getitem__)) or _("None.")),
        buttons=[NewCondition(*on).button(_("New"), ButtonStyle.primary), Back(0).button(_("Back"))],
        rows=rows,
    )


@entry_cards.draw.register
def _card(event: ConditionEvent, view: EntryView, faces: FaceEmoji) -> Card:
    return entry_cards.change_card(view, event.lines(view))


COGS = [ConditionCog]
