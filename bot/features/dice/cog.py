"""The options that commands for dice share, with their suggestions, and `/ap damage`."""

import re
from functools import lru_cache, partial
from itertools import islice

from discord.app_commands import Range
from discord.ext import commands

from bot.chat import entry_cards
from bot.chat import options as o
from bot.chat.base import Interaction
from bot.chat.card import Card, Colour
from bot.chat.entry_cards import FaceEmoji
from bot.chat.options import Amount, OneOf, Option, command, options
from bot.chat.responder import Responder
from bot.core import log, rights, suggestions
from bot.core.entry import EntryView
from bot.core.records import Character
from bot.core.suggestions import LOOK_BACK, Suggestions
from bot.core.transaction import Transaction
from bot.features.dice import damage, throwing
from bot.features.dice.events import Roll
from bot.features.pools import rules as pools
from bot.features.saved import rules as saved
from mechanics import attributes, games, limits, names, ordinary
from mechanics.errors import Refusal
from mechanics.game import AnyGame, Sheet
from mechanics.messages import Text, _, pgettext

DiceCount = Range[int, 0, limits.ART]
RHYTHM = _("How many of the dice are Rhythm d4s; the rest are Intensity d6s")
EVADE = _("Dice moved from Rhythm to Intensity, as agreed at the table")
LABEL = _("What the roll is for")
SECRET = _("Show it to you alone")
BLIND = _("Only GMs see the result")
SECRET_ROLL = _("Show it to you alone; the log tells others only that a roll was made")
EFFECT = OneOf(
    _("What a success does to the target: damage, if left out"),
    {
        "damage": pgettext("choice", "damage"),
        "heal": pgettext("choice", "heal"),
        "none": pgettext("choice", "none"),
    },
)


def targets(tx: Transaction, typed: str, character: str | None, effect: str | None = None) -> Suggestions:
    """Suggest targets. A group may also aim at a group or a side."""
    cast = suggestions.acting(tx, character)

    def fits(tx: Transaction, who: Character) -> bool:
        if effect == "heal":
            return who.pool is not None and not who.hidden
        return suggestions.standing(tx, who) and who not in cast

    return (suggestions.characters_and_groups if cast[1:] else suggestions.characters)(tx, typed, fits)


def table_attributes(tx: Transaction, typed: str) -> Suggestions:
    """Suggest the attributes of the players' characters, or else what was typed."""
    known = dict.fromkeys(name for who in tx.roster() if not who.npc for name in who.attributes)
    return suggestions.matching(typed, known) or {text: text for text in [names.tidy(typed)] if text}


def sums(
    tx: Transaction, typed: str, character: str | None, low: int, high: int, npcs_too: bool = False
) -> Suggestions:
    """Suggest attributes, alone or ending the sum typed so far, whose total lies from `low` to `high`."""
    cast = suggestions.acting(tx, character)
    if character is None and tx.is_gm and (npcs_too or not cast):  # A GM may name an NPC next.
        cast = [*(who for who in rights.known(tx) if who.npc and not who.ko), *cast]
    values = {name: value for who in cast for name, value in who.attributes.items()}
    sheet, typed = throwing.sheet_now(tx, None, values), names.plain(typed)
    head, tail = re.findall(r"^(.*[+-])?\s*(.*)$", typed)[0]
    offers: Suggestions = {
        name: attributes.labelled(name, values[name]) for name in suggestions.matching(typed, values)
    }
    if head:
        offers |= {head + name: head + name for name in suggestions.matching(tail, [*values, *sheet.clocks])}
    if not offers:
        offers = {text: text for text in ([typed] if typed else map(str, range(1, 11)))}

    def in_range(text: str) -> bool:
        try:
            return low <= sheet.sum(text).value <= high
        except Refusal:
            return False

    return {text: label for text, label in offers.items() if in_range(text)}


def dice_lines(tx: Transaction, typed: str, character: str | None, ordinary_only: bool) -> Suggestions:
    """Suggest saved rolls, then recent ones. A roll just typed comes first, so Enter cannot replace it."""
    actor = next(iter(suggestions.acting(tx, character)), None)
    own_entries = islice(log.by_user(tx, tx.caller.user_id), LOOK_BACK)
    asked = [entry.event.asked() for entry in own_entries if isinstance(entry.event, Roll)]
    recent = [game.write(options) for game, options in filter(None, asked)]
    kept, values = saved.listing(tx), actor.attributes if actor else {}
    lines = kept | {text: text for text in recent if text}
    offers = suggestions.matching(typed, lines)
    if typed.strip() and (not offers or ordinary.is_bare(typed)):
        offers = {names.tidy(typed): names.tidy(typed)} | offers
    known = tuple(kept.items()), tuple(values.items()), tuple(throwing.sheet_now(tx, None).clocks)

    def rolls_cleanly(text: str) -> bool:
        if (game := _game_of(lines.get(text, text), *known)) is None:
            return False
        spent = game.spends_ap and actor is not None and not suggestions.able(tx, actor)
        return game is ordinary.GAME or not (ordinary_only or spent)

    return {text: text for text in offers if rolls_cleanly(text)}


def dice_option(description: Text, ordinary_only: bool = False) -> Option:
    return Option(description, partial(dice_lines, ordinary_only=ordinary_only), ["character"])


# These options come after the functions that suggest their values.
TARGET = Option(
    _("Whom it is aimed at; they may Evade. A group may aim at several, like party"),
    targets,
    ["character", "effect"],
)
TRAIT = Option(
    _("A number, an attribute or a sum: 3, Daring, Daring+1"),
    partial(sums, low=-limits.TRAIT, high=limits.TRAIT),
    ["character"],
)
ART = Option(
    _("How many dice in all: a number, an attribute or a sum, like 8 or Fighting"),
    partial(sums, low=1, high=limits.ART, npcs_too=True),
    ["character"],
)


class DamageCog(commands.GroupCog, name="ap"):
    @command(_("Deal damage by hand; it can K.O."))
    @options(
        amount=_("How much"),
        character=o.characters(pools.on_their_feet, _("Who takes it; or several: Goblin *, or Kenji, Sable")),
    )
    async def damage(self, interaction: Interaction, amount: Amount, character: str) -> None:
        async with Responder(interaction) as reply:
            await reply.show(await reply.write(damage.by_hand, amount, character))


@entry_cards.draw.register
def _card(event: damage.Damage, view: EntryView, faces: FaceEmoji) -> Card:
    return entry_cards.change_card(view, event.lines(view), Colour.BAD)


@lru_cache(maxsize=512)  # Every keystroke asks about the same lines.
def _game_of(
    text: str, kept: tuple[tuple[str, str], ...], values: tuple[tuple[str, int], ...], clocks: tuple[str, ...]
) -> AnyGame | None:
    """Return the game that a line rolls, or None if the line would be refused."""
    try:
        line = games.read(games.with_saved(text, dict(kept), dict(values)))
        line.game.check(line.options, Sheet(dict(values), clocks=dict.fromkeys(clocks, 1)))
    except Refusal:
        return None
    return line.game


COGS = [DamageCog]
