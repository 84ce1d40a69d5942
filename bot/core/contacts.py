"""Whom a card may ping where it is posted, and what everyone else on it is called.

A card is drawn with a mark for each person, which `bot.chat.mentions` turns into a mention or a name.
"""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from bot.core import tables
from bot.core.records import Gm, Sighting, TableRules
from bot.core.transaction import Transaction
from mechanics.messages import Text

GMS = "<@GM>"  # This mark stands for all of the table's GMs.
_WITHOUT_A_ROLE = 0  # This replaces a role's id for a GM who has none of the table's GM roles.


@dataclass(frozen=True, slots=True)
class Contacts:
    names: Mapping[int, str] = field(default_factory=dict)
    gms: Sequence[Gm] = ()
    stand_ins: Mapping[int, int] = field(default_factory=dict)  # the GM who last acted, by role id
    seen_here: Collection[int] | None = None  # the people who have acted in this private thread
    called: Collection[str] = ()  # These marks and mentions have had their ping, and get no other.

    def may_mention(self, user_id: int) -> bool:
        """Return whether a mention is safe. It could add somebody to a private thread, and show it all."""
        return self.seen_here is None or user_id in self.seen_here


def look_up(tx: Transaction, user_ids: Iterable[int]) -> Contacts:
    """Return the contacts of these people and of the table's GMs."""

    def seen(id: int) -> list[int]:
        latest_first = sorted(tables.SIGHTINGS.all(tx, id=id), key=lambda sighting: -sighting.at)
        return [sighting.user_id for sighting in latest_first]

    thread_id = tx.caller.place.thread_id
    here = {*seen(thread_id), tx.caller.user_id} if thread_id else None
    stand_ins = {}
    for role_id in (gm.id for gm in tx.gms if gm.is_role):
        if found := [id for id in (*seen(role_id), *seen(_WITHOUT_A_ROLE)) if here is None or id in here]:
            stand_ins[role_id] = found[0]
    wanted = {*user_ids, *stand_ins.values(), *(gm.id for gm in tx.gms if not gm.is_role)}
    names = {id: person.name for id in wanted if (person := tables.PEOPLE.get(tx, id))}
    return Contacts(names | {tx.caller.user_id: tx.caller.name}, tx.gms, stand_ins, here)


def note_caller(tx: Transaction) -> None:
    """Note that the caller has acted in this private thread, and with or without the table's GM roles."""
    caller, roles = tx.caller, {gm.id for gm in tx.gms if gm.is_role}
    if not (roles or caller.place.private) or tx.person is None:
        return
    held = roles & caller.role_ids or ({_WITHOUT_A_ROLE} if roles and tx.is_gm else set())
    thread = [caller.place.channel_id] if caller.place.private else []
    for id in {*roles, _WITHOUT_A_ROLE} - held:
        tables.SIGHTINGS.remove(tx, id=id, user_id=caller.user_id)
    for id in (*held, *thread):
        tables.SIGHTINGS.save(tx, Sighting(id, caller.user_id, time.time_ns()))


def mark(gm: Gm) -> str:
    return f"<@{'&' if gm.is_role else ''}{gm.id}>"


def whose(owners: Iterable[int | None]) -> str:
    """Return the marks of the players with these ids. None stands for the table's GMs."""
    return ", ".join(dict.fromkeys(f"<@{owner}>" if owner else GMS for owner in owners))


def calling(rules: TableRules, line: Text) -> Text:
    """Return the line as a card's `news`, or nothing if the table has turned pings off."""
    return "" if rules.pings == "off" else line
