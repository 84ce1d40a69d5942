"""`/table`: a table's set-up, and the question before its first GM is named."""

from collections.abc import Mapping

import discord
from discord import ButtonStyle, ChannelType, app_commands
from discord.app_commands import Range, Transform
from discord.ext import commands

from bot import locales, text
from bot.chat import options as o
from bot.chat.actions import Action
from bot.chat.base import BaseBot, Interaction
from bot.chat.callers import Channel, person_of, place_of
from bot.chat.card import Card, Colour
from bot.chat.mentions import ServerRole, role_warning
from bot.chat.options import Ap, command, options, translatable
from bot.chat.responder import Responder, explain
from bot.core.contacts import mark
from bot.core.records import DamageRule, DiceRule, Gm, NpcApRule, PingsRule
from bot.core.rights import NeedsConsent
from bot.features.sessions import cog as session_cog
from bot.features.tables import rules as tables
from bot.features.tables import variants
from bot.features.tables.rules import Setup
from mechanics import limits
from mechanics.ap import KoRule, OverspendRule, WoundsRule
from mechanics.errors import Refusal
from mechanics.messages import ENGLISH, Language, Message, Text, _, ngettext
from mechanics.variants import STANDARD

_NOT_TABLES = (ChannelType.category, ChannelType.forum, ChannelType.media)
_THIS_TABLE = _("This table")
_MEANINGS = {
    "damage": {
        "ask": _("a button applies it"),
        "npcs": _("dealt at once to NPCs; players press a button"),
        "auto": _("dealt at once"),
        "off": _("only by hand"),
    },
    "wounds": {"session": _("damage outlasts a refresh"), "turn": _("a refresh heals everything")},
    "ko": {"empty": _("by damage that leaves 0 AP"), "wounds": _("by damage that reaches the maximum")},
    "overspend": {"forgive": _("a shortfall is forgotten"), "debt": _("it comes off the next refill")},
    "pings": {
        "waiting": _("whoever play waits for"),
        "turns": _("also everyone at a new turn"),
        "off": _("nobody"),
    },
    "npc_ap": {
        "shown": _("everyone sees the pools of NPCs"),
        "hidden": _("players see only how hurt an NPC is"),
    },
    "dice": {"pictures": _("faces are drawn"), "text": _("faces are numbers, for screen readers")},
}


def _labelled(reader: Language, message: Message) -> str:
    """Name a language among the choices. English has the code alone, which is what a pasted command holds."""
    (code,) = message.parts
    return str(code) if reader.code == ENGLISH.code else f"{locales.name_of(code)} ({code})"


_LANGUAGES = {code: Message(_labelled, (code,)) for code in locales.CODES}


class _TableChannel(app_commands.Transformer[BaseBot]):
    """A channel option for which Discord offers only the kinds that can have a table."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[ChannelType]:
        direct = (ChannelType.private, ChannelType.group)
        return [kind for kind in ChannelType if kind not in (*_NOT_TABLES, *direct)]

    async def transform(self, interaction: Interaction, value: Channel, /) -> Channel:
        return value


class TableCog(commands.GroupCog, name="table", description=translatable(_("This table's set-up and data"))):
    @command(_("Show the table's GMs, rules and session"))
    async def show(self, interaction: Interaction) -> None:
        async with Responder(interaction) as reply:
            await _show(reply, await reply.read(tables.show))

    @command(_("GM: change the table's rules"))
    @options(evade_cap=_("The most dice that a defender may Evade"), evade_cost=_("AP for each die evaded"))
    @options(
        damage=o.rule(
            DamageRule,
            _("ask: a button applies it. npcs: at once for NPCs only. auto: at once. off: only by hand"),
        )
    )
    @options(wounds=o.rule(WoundsRule, _("session: damage outlasts a refresh. turn: a refresh heals it")))
    @options(
        ko=o.rule(
            KoRule,
            _("empty: damage that leaves 0 AP is a K.O. wounds: only damage that reaches the maximum is"),
        )
    )
    @options(
        overspend=o.rule(
            OverspendRule, _("forgive: a shortfall is forgotten. debt: it comes off the next refill")
        )
    )
    @options(
        pings=o.rule(
            PingsRule,
            _("waiting: call whoever play waits for. turns: also everyone at a new turn. off: nobody"),
        )
    )
    @options(
        npc_ap=o.rule(NpcApRule, _("hidden: players see only how hurt an NPC is. shown: they see its AP"))
    )
    @options(dice=o.rule(DiceRule, _("pictures: draw the faces. text: write them, for screen readers")))
    @options(
        variant=o.Option(
            _("Bend the dice, like: hit 3, slow 2. standard is the designers' game"), variants.suggest
        )
    )
    @options(language=o.OneOf(_("The language of everything that the whole table sees"), _LANGUAGES))
    async def rules(
        self,
        interaction: Interaction,
        evade_cap: Range[int, 0, limits.EVADE_CAP] | None = None,
        evade_cost: Ap | None = None,
        damage: DamageRule | None = None,
        wounds: WoundsRule | None = None,
        ko: KoRule | None = None,
        overspend: OverspendRule | None = None,
        pings: PingsRule | None = None,
        npc_ap: NpcApRule | None = None,
        dice: DiceRule | None = None,
        variant: str | None = None,
        language: str | None = None,
    ) -> None:
        typed: dict[str, object] = {"evade_cap": evade_cap, "evade_cost": evade_cost, "damage": damage}
        typed |= {"wounds": wounds, "ko": ko, "overspend": overspend, "pings": pings, "npc_ap": npc_ap}
        typed |= {"dice": dice, "variant": variant, "language": language}
        wanted = {rule: value for rule, value in typed.items() if value is not None}
        async with Responder(interaction) as reply:
            if wanted:
                setup = await reply.write(tables.set_rules, wanted)
                await _show(
                    reply, setup, _("Rules changed") if setup.changed else _("Those are the rules already")
                )
            else:
                await _show(reply, await reply.read(tables.show))

    @command(_("Name a member or a role as GM"))
    @options(who=_("A member or a role"), remove=_("True takes it away again"))
    async def gm(
        self,
        interaction: Interaction,
        who: discord.Member | discord.User | discord.Role,
        remove: bool = False,
    ) -> None:
        async with Responder(interaction) as reply:
            person = None if isinstance(who, discord.Role) else person_of(who)
            gm = Gm(who.id, is_role=person is None)
            if remove:
                await _show(reply, await reply.write(tables.remove_gm, gm), _("GM removed"))
            else:
                await _show(reply, await reply.write(tables.name_gm, gm, person), _("GM named"))

    @command(_("GM: play here at another channel's table"))
    @options(channel=_("A channel where you are GM too"))
    async def link(self, interaction: Interaction, channel: Transform[Channel, _TableChannel]) -> None:
        async with Responder(interaction) as reply:
            if channel.type in _NOT_TABLES or not channel.permissions.view_channel:
                raise Refusal(
                    _("That is not a table that you can see. Pick a channel, a thread or a forum post.")
                )
            other, manages = place_of(channel, interaction.guild), channel.permissions.manage_channels
            await reply.write(tables.link, other, manages)
            await _show(reply, await reply.read(tables.show), _("Linked"))  # The read finds the new table.

    @command(_("GM: go back to this channel's own table"))
    async def unlink(self, interaction: Interaction) -> None:
        async with Responder(interaction) as reply:
            await reply.write(tables.unlink)
            await _show(reply, await reply.read(tables.show), _("Now at this channel's own table"))


class ConfirmGm(Action, frozen=True):
    verb = "seat"
    gm_id: int
    is_role: bool
    asker_id: int

    async def run(self, reply: Responder) -> None:
        gm = Gm(self.gm_id, self.is_role)
        await reply.write(tables.consent, gm, self.asker_id)
        name = text.safe(reply.caller.name)
        agreed = _("{gm} is now this table's GM, as {name} agreed.", gm=mark(gm), name=name)
        advice = role_warning([gm], reply.roles), _("If something was waiting for this, try it again.")
        await reply.replace(Card(text.lines(agreed, *advice), Colour.GOOD))


class AdoptVariant(Action, frozen=True):
    verb = "adopt"
    variant: str

    async def run(self, reply: Responder) -> None:
        await _show(reply, await reply.write(tables.adopt, self.variant), _("Rules changed"))


def setup_card(table: Setup, roles: Mapping[int, ServerRole], heading: Text) -> Card:
    rules = table.rules
    gms = ", ".join(map(mark, table.gms)) or _("none named yet")
    session = text.safe(table.session.title) if table.session else _("No open session")
    characters = ngettext("{count:,} character", "{count:,} characters", table.characters)
    settings: dict[str, Text] = {
        "evade_cap": f"`evade_cap` **{rules.evade_cap}**",
        "evade_cost": _("`evade_cost` **{ap}** AP a die", ap=rules.evade_cost),
        **{
            rule: text.captioned(f"`{rule}` **{(value := getattr(rules, rule))}**", meanings[value])
            for rule, meanings in _MEANINGS.items()
        },
        "variant": text.captioned(f"`variant` **{rules.variant}**", variants.described(rules.variant)),
        "language": text.captioned(f"`language` **{rules.language}**", locales.name_of(rules.language)),
    }
    warning = rules.pings != "off" and role_warning(table.gms, roles)
    if table.changed:
        old = table.changed.get("variant", [STANDARD])[0]
        lost = old != STANDARD and _("This replaces the whole of `{variant}`.", variant=str(old))
        rest = text.small(text.sentences(lost, _("/table show has the other rules.")))
        return Card(text.lines(text.bold(heading), *map(settings.get, table.changed), warning, rest))
    return Card(
        text.lines(
            text.bold(heading),
            table.home_channel and _("Plays at the table of <#{channel}>", channel=table.home_channel),
            _("GM: {gms} (and anyone with Manage Channels)", gms=gms),
            warning,
            text.dotted(session, _("Turn {number}", number=table.turn), characters),
            session_cog.fullness_warning(table.fullness),
            *settings.values(),
        )
    )


def consent_card(request: NeedsConsent, asker_id: int, asker: str) -> Card:
    gm, name = request.gm, text.safe(asker)
    if gm.id == asker_id:
        wish = _("**{name}** asks to be this table's GM.", name=name)
    else:
        wish = _("**{name}** asks to make {gm} this table's GM.", name=name, gm=mark(gm))
    why = _("A GM can act for every character and see every secret roll, so another player here must agree.")
    agree = ConfirmGm(request.table_id, gm.id, gm.is_role, asker_id)
    return Card(text.lines(wish, why), Colour.MIXED, [agree.button(_("Confirm GM"), ButtonStyle.primary)])


@explain.register
def _ask_for_consent(error: NeedsConsent, reply: Responder) -> tuple[str, Card | None]:
    return "asked", consent_card(error, reply.caller.user_id, reply.caller.name)


async def _show(reply: Responder, table: Setup, heading: Text = _THIS_TABLE) -> None:
    await reply.send(setup_card(table, reply.roles, heading))


COGS = [TableCog]
