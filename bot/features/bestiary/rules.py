"""Going away and coming back, and the ways to bring in foes without typing their sheets again."""

from itertools import islice

from msgspec.structs import replace

from bot import text
from bot.core import editing, groups, log, receipts, rights, suggestions, views, waiting
from bot.core.entry import Entry, EntryRef, EntryView, Offer
from bot.core.records import Character, Reason, Stance
from bot.core.suggestions import Suggestions
from bot.core.transaction import Transaction, Update
from bot.core.visibility import Viewer
from bot.features.characters import copying
from bot.features.characters import rules as characters
from bot.features.characters.rules import Create, Edit, NewCharacter
from bot.features.conditions import rules as conditions
from mechanics import names
from mechanics.errors import Refusal
from mechanics.messages import Text, _

COPY_SHEET = "copy_sheet"  # This is the verb of the button that `offers` offers.

_FOR_GMS = _("Only a GM can add foes.")
_LOOK_BACK = 100  # So many of the latest creations are searched for recent foes.


def set_aside(tx: Transaction, character: str, away: bool = True) -> EntryView:
    """Set characters aside, or bring them back. A group is then made of those who are away."""
    found = groups.controlled(tx, character) if away else _those_away(tx, character)
    cast = [rights.controlled(tx, who) for who in found]
    if not (updates := [Update(who, replace(who, away=away)) for who in cast if who.away != away]):
        listed = names.listed([who.name for who in cast])
        if away:
            raise Refusal(_("Already away: {names}. away:False brings them back.", names=listed))
        raise Refusal(_("Already in play: {names}.", names=listed))
    is_supervised = away and not rights.is_gm_if_named(tx)
    if is_supervised and (asking := waiting.aimed_at(tx, [who.number for who in cast])):
        raise Refusal(_("#{number} waits for your answer. Answer it first, or ask a GM.", number=asking[0]))
    return views.of_change(tx, editing.record_edits(tx, Edit(), updates))


def suggest(tx: Transaction, typed: str, away: bool | None) -> Suggestions:
    """Suggest those in play. Discord's options come in order, so `away:False` may be yet to come."""
    in_play = {} if away is False else suggestions.characters_and_groups(tx, typed, suggestions.own)
    return in_play or suggestions.those_away(tx, typed)


def recent_foes(tx: Transaction) -> dict[str, str]:
    """Return the names under which NPCs were lately brought in, each with the sheet to copy for more."""
    rights.require_gm_if_named(tx, _FOR_GMS)
    recent: dict[str, str] = {}
    for entry in islice(log.of_kind(tx, Create, newest_first=True), _LOOK_BACK if tx.is_gm else 0):
        for first in (tx.character(change.character) for change in entry.changes[:1]):
            name, model = (
                groups.stem(first) or first.name,
                entry.event.like and tx.character(entry.event.like),
            )
            if first.npc and (first.attributes or first.pool):
                recent.setdefault(name, model.name if model and not model.deleted else name)
    return dict(islice(recent.items(), suggestions.MOST))


def add_foes(tx: Transaction, name: str, count: str, like: str, sheet: str, pool: str) -> EntryView:
    """Apply the form of Add foes. A bare name copies the sheet of that name, if there is one."""
    rights.require_or_become_gm(tx, _FOR_GMS)
    name, like, sheet = name.strip(), like.strip(), sheet.strip()
    if not name and not like:
        raise Refusal(_("Give the foes a name, or say whose sheet to copy."))
    if not like and not sheet and copying.sheet_called(tx, name):
        like = name
    if not name:
        model = copying.model(tx, like)
        name = groups.stem(model) or model.name
    wanted, size = names.whole_number(count), names.whole_number(pool)
    # At a table whose NPCs take damage at once, they should not wait for an Evade either.
    stance: Stance = "safest" if tx.table.rules.damage == "npcs" else "ask"
    foes = NewCharacter(name, sheet or None, size, True, count=wanted, like=like or None, stance=stance)
    return characters.create(tx, foes)


def bring_in(tx: Transaction, model: int, hidden: bool, message_id: int) -> EntryView:
    """Answer the button on a refusal of a name that is taken: make one copy of its bearer."""
    receipts.claim(tx.db, message_id, "copy", _("That copy has been made."))
    name = copying.model(tx, model).name
    return characters.create(tx, NewCharacter(name, npc=True, hidden=hidden, like=model))


def offers(viewer: Viewer, entry: Entry) -> list[Offer]:
    model = _unused_sheet(viewer.tx, entry) if viewer.is_gm else None
    return [Offer(_("Copy the sheet of {name}", name=model.name), COPY_SHEET)] if model else []


def news(tx: Transaction) -> list[Text]:
    """Return a line for each character who has come back by acting, as their roll's card does not say so."""
    new = [entry for number, entry in tx.written.items() if tx.began_after < number < tx.table.last_entry]
    back = (c.character for entry in new for c in entry.changes if c.away == (True, False))
    return [_("**{name}** is back in play.", name=text.safe(tx.character(number).name)) for number in back]


def copy_sheet(tx: Transaction, ref: EntryRef) -> EntryView:
    """Give blank NPCs the sheet that their name has. A pool that was typed for them stays."""
    rights.require_gm(tx, _FOR_GMS)
    entry, _create = views.pressed(tx, ref, Create)
    if not (model := _unused_sheet(tx, entry)):
        raise views.Outdated(_("Those NPCs have been changed since, so nothing was copied."))
    updates = []
    for who in (tx.character(change.character) for change in entry.changes):
        pool = who.pool or (model.pool and model.pool.restored())
        after = replace(who, attributes=model.attributes, pool=pool, stance=model.stance)
        updates.append(Update(who, after, None if pool == who.pool else Reason.SET))
    edit = editing.record_edits(tx, Edit(), updates)
    conditions.copy(tx, model, [each.after for each in updates], edit)
    return views.of_change(tx, edit)


def _those_away(tx: Transaction, typed: str) -> list[Character]:
    """Return who is meant among those who are away, or failing that among those in play."""
    try:
        return groups.find(tx, typed, prefer_own=True, away_too=True, within=rights.known_away(tx))
    except Refusal:
        if names.fold(groups.group_word(tx, typed) or typed) in tx.words_for(groups.SIDES[groups.FOES]):
            raise Refusal(_("That would bring in the whole bestiary. Name them, like all wolves.")) from None
        return groups.find(tx, typed, away_too=True)


def _unused_sheet(tx: Transaction, entry: Entry) -> Character | None:
    """Return the sheet under whose name an entry made NPCs that are still blank."""
    if not isinstance(entry.event, Create) or entry.event.like or not entry.changes:
        return None
    cast = [tx.character(change.character) for change in entry.changes]
    if any(who.attributes or who.deleted or not who.npc for who in cast):
        return None
    model = copying.sheet_called(tx, groups.stem(cast[0]) or cast[0].name, before=cast[0].number)
    return model if model and (model.attributes or not cast[0].pool) else None
