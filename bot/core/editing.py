"""Making characters, choosing the active one, and recording changes that are made to them by hand."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.core import features, groups, log, rights, tables
from bot.core.entry import Entry, Event
from bot.core.records import Character, Person
from bot.core.transaction import Transaction, Update
from bot.core.visibility import Viewer
from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import _


def cast_or_namesake(tx: Transaction, typed: rights.Which | None) -> list[Character]:
    """Return the characters named, or else the active one, or else one that is named after the caller."""
    if typed is not None or rights.active(tx):
        return groups.controlled(tx, typed)
    key = names.fold(tx.caller.name)
    for who in tx.roster():
        if names.fold(who.name) == key:
            if who.owner_id != tx.caller.user_id:
                raise Refusal(_("You have no character here yet. Make one with /char create."))
            return [who]
    return newcomers(tx, [tx.caller.name], tx.caller.user_id)


def newcomers(
    tx: Transaction, new_names: Sequence[str], owner_id: int | None, hidden: bool = False
) -> list[Character]:
    """Return characters that are about to be made. They start as deleted, so making is like restoring."""
    require_room(tx, new_names)
    first = tables.next_character_number(tx)
    return [Character(n, name, owner_id, hidden, deleted=True) for n, name in enumerate(new_names, first)]


def require_room(tx: Transaction, new_names: Sequence[str], replacing: Character | None = None) -> None:
    """Refuse names that are taken, or that would put the table over its limit of characters."""
    others = {names.fold(who.name): who for who in tx.roster() if who != replacing}
    for name in new_names:
        if taken := others.get(names.fold(name)):
            if not Viewer(tx).sees(taken):
                raise Refusal(_("The name {name} is not available. Pick another.", name=names.quoted(name)))
            raise Refusal(
                _("There is already a character called {name} here. Pick another name.", name=taken.name)
            )
    if len(others) + len(new_names) > limits.CHARACTERS:
        raise Refusal(
            _("A table holds {limit} characters at most. /char delete makes room.", limit=limits.CHARACTERS)
        )


def record_edits(tx: Transaction, event: Event, updates: list[Update]) -> Entry:
    """Record changes that are made by hand. They also create any character that does not exist yet."""
    for update in updates:
        if update.before.ko and not update.after.ko:
            rights.require_gm_if_named(tx, _("Only a GM can revive {name}.", name=update.before.name))
    made = [Update(each.before, replace(each.after, deleted=False), each.reason) for each in updates]
    alone = made[0].after.number if len(made) == 1 and not event.names_characters else None
    entry = log.record(tx, event, *made, character=alone)
    if alone and updates[0].before.deleted:
        set_active(tx, tx.introduce(), made[0].after)
    return entry


def set_active(tx: Transaction, player: Person, active: Character | None) -> None:
    tx.save_person(replace(player, active=active.number if active else None))
    for feature in features.INSTALLED:
        feature.switched(tx, player.user_id)
