"""Making characters, choosing the active one, and recording changes that are made to them by hand."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from bot.core import features, groups, log, rights, tables
from bot.core.entry import Entry, Event
from bot.core.records import Character, Person
from bot.core.transaction import Transaction, Update
from bot.core.visibility import Viewer
from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import Text, _


def cast_or_namesake(tx: Transaction, typed: rights.Which | None) -> list[Character]:
    """Return the characters named, or else the active one, or else one that is named after the caller."""
    if typed is not None or rights.active(tx):
        return groups.controlled(tx, typed)
    if number := tables.names_taken(tx).get(names.fold(tx.caller.name)):
        if tx.character(number).owner_id != tx.caller.user_id:
            raise Refusal(_("You have no character here yet. Make one with /char create."))
        return [tx.character(number)]
    return newcomers(tx, [tx.caller.name], tx.caller.user_id)


def newcomers(
    tx: Transaction, new_names: Sequence[str], owner_id: int | None, hidden: bool = False, away: bool = False
) -> list[Character]:
    """Return characters that are about to be made. They start as deleted, so making is like restoring."""
    require_free(tx, new_names)
    numbered = enumerate(new_names, tables.next_character_number(tx))
    return [Character(n, name, owner_id, hidden, deleted=True, away=away) for n, name in numbered]


def require_free(tx: Transaction, new_names: Sequence[str], replacing: Character | None = None) -> None:
    """Refuse names that are taken, in play or away."""
    taken = tables.names_taken(tx)
    for name in new_names:
        if (number := taken.get(names.fold(name))) and (other := tx.character(number)) != replacing:
            if not Viewer(tx).sees(other):
                raise Refusal(_("The name {name} is not available. Pick another.", name=names.quoted(name)))
            raise Refusal(
                _("There is already a character called {name} here. Pick another name.", name=other.name)
            )


def require_room(tx: Transaction, updates: Sequence[Update]) -> None:
    if why := crowding(tx, updates):
        raise Refusal(why)


def crowding(tx: Transaction, updates: Sequence[Update]) -> Text:
    """Return why these updates would leave too many in play or away, or "" if there is room."""
    more = Counter(each.after.away for each in updates if not each.after.deleted)
    more.subtract(each.before.away for each in updates if not each.before.deleted)
    if more[False] > 0 and len(tx.roster()) + more[False] > limits.CHARACTERS:
        return _(
            "A table holds {limit} characters in play at most. /char away or /char delete makes room.",
            limit=limits.CHARACTERS,
        )
    if more[True] > 0 and len(tables.away_names(tx)) + more[True] > limits.AWAY:
        return _(
            "A table holds {limit:,} characters away at most. /char delete makes room.", limit=limits.AWAY
        )
    return ""


def record_edits(tx: Transaction, event: Event, updates: list[Update]) -> Entry:
    """Record changes that are made by hand. They also create any character that does not exist yet."""
    for update in updates:
        if update.before.ko and not update.after.ko:
            rights.require_gm_if_named(tx, _("Only a GM can revive {name}.", name=update.before.name))
    made = [Update(each.before, replace(each.after, deleted=False), each.reason) for each in updates]
    require_room(tx, made)
    alone = made[0].after.number if len(made) == 1 and not event.names_characters else None
    entry = log.record(tx, event, *made, character=alone)
    if alone and updates[0].before.deleted:
        set_active(tx, tx.introduce(), made[0].after)
    return entry


def set_active(tx: Transaction, player: Person, active: Character | None) -> None:
    tx.save_person(replace(player, active=active.number if active else None))
    for feature in features.INSTALLED:
        feature.switched(tx, player.user_id)
