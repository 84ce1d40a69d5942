"""Making, changing, handing over and deleting characters."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from bot.model.entry import Entry, EntryRef, EntryView
from bot.model.events import AnyEvent
from bot.model.events.characters import Create, Delete, Edit, Import
from bot.model.records import Character, Choices, Person, Reason
from bot.play import groups, rights, views
from bot.play.transaction import Transaction, Update
from bot.play.visibility import Viewer
from bot.store import characters, panels, tables
from mechanics import ap, attributes, limits, names
from mechanics.ap import Pool
from mechanics.attributes import Listed
from mechanics.errors import Refusal

_HOW_TO_ADD = "To add or subtract, type it like Wits+=1 or Wits-=1."


@dataclass(frozen=True, slots=True)
class Plan:
    name: str
    attributes: str | None = None
    ap: int | None = None
    npc: bool = False
    hidden: bool = False
    count: int | None = None
    player: Person | None = None


@dataclass(frozen=True, slots=True)
class Sheet:
    character: Character  # without the attributes that the caller may not see
    player: str | None
    active: bool
    withheld: bool
    table_id: int
    playable: bool  # by the caller


def create(tx: Transaction, plan: Plan) -> EntryView:
    npc = plan.npc or plan.hidden or plan.count is not None
    if npc and plan.player:
        raise Refusal("An NPC has no player. Leave out player, or npc, hidden and count.")
    if npc or (plan.player and plan.player.user_id != tx.caller.user_id):
        rights.require_or_become_gm(tx, "Only a GM can create NPCs, or characters for others.")
    name = names.checked("A name", plan.name)
    listed = Listed() if plan.attributes is None else attributes.read_sheet(plan.attributes, is_new=True)
    if listed.pool and plan.ap not in (None, listed.pool[1]):
        raise Refusal(f"AP is given as both {listed.pool[1]} and {plan.ap}. Keep one of the two.")
    size = listed.pool or (None if plan.ap is None else (plan.ap, plan.ap))
    values, pool = listed.values, ap.set_to(None, *size) if size else None
    owner_id = None if npc else plan.player.user_id if plan.player else tx.caller.user_id
    updates = [
        Update(who, replace(who, deleted=False, attributes=values, pool=pool), Reason.SET if pool else None)
        for who in newcomers(
            tx, _numbered(tx, name, 1 if plan.count is None else plan.count), owner_id, plan.hidden
        )
    ]
    entry = tx.record(Create(), *updates)
    notes = _notes(listed, updates)
    if not npc:
        player = plan.player or tx.introduce()
        if any(who.owner_id == owner_id and who.name != name for who in tx.roster()):
            notes.append(f"{name} is now the active character of {player.name}. /char use switches back.")
        set_active(tx, player, updates[0].after)
    return dataclasses.replace(views.of_change(tx, entry), note=" ".join(notes))


def newcomers(
    tx: Transaction, new_names: Sequence[str], owner_id: int | None, hidden: bool = False
) -> list[Character]:
    """Characters about to be made. They count as deleted until then, so undo can treat both alike."""
    require_room(tx, new_names)
    first = characters.next_number(tx.db, tx.table.id)
    return [Character(n, name, owner_id, hidden, deleted=True) for n, name in enumerate(new_names, first)]


def require_room(tx: Transaction, new_names: Sequence[str], replacing: Character | None = None) -> None:
    others = {names.fold(who.name): who for who in tx.roster() if who != replacing}
    for name in new_names:
        if taken := others.get(names.fold(name)):
            if not Viewer(tx).sees(taken):
                raise Refusal(f"The name {names.quoted(name)} is not available. Pick another.")
            raise Refusal(f"There is already a character called {taken.name} here. Pick another name.")
    if len(others) + len(new_names) > limits.CHARACTERS:
        raise Refusal(f"A table holds {limits.CHARACTERS} characters at most. /char delete makes room.")


def cast_or_namesake(tx: Transaction, typed: rights.Which | None) -> list[Character]:
    """For commands that need no setting up: failing all else, a character named after the caller."""
    if typed is not None or rights.active(tx):
        return groups.controlled(tx, typed)
    key = names.fold(tx.caller.name)
    for who in tx.roster():
        if names.fold(who.name) == key:
            if who.owner_id != tx.caller.user_id:
                raise Refusal("You have no character here yet. Make one with /char create.")
            return [who]
    return newcomers(tx, [tx.caller.name], tx.caller.user_id)


def record_edits(tx: Transaction, event: AnyEvent, updates: list[Update]) -> Entry:
    """Record changes made by hand. A namesake who does not exist yet is made by them."""
    for update in updates:
        if update.before.ko and not update.after.ko:
            rights.require_gm_if_named(tx, f"Only a GM can revive {update.before.name}.")
    made = [Update(each.before, replace(each.after, deleted=False), each.reason) for each in updates]
    alone = made[0].after.number if len(made) == 1 and not isinstance(event, Import) else None
    entry = tx.record(event, *made, character=alone)
    if alone and updates[0].before.deleted:
        set_active(tx, tx.introduce(), made[0].after)
    return entry


def with_attributes(who: Character, values: Mapping[str, int]) -> Character:
    """Return the character with these values, whose names are spelt as on the sheet or are new."""
    merged = {**who.attributes, **values}
    if len(merged) > limits.ATTRIBUTES:
        raise Refusal(f"{who.name} can have {limits.ATTRIBUTES} attributes at most. /char unset removes one.")
    return replace(who, attributes=merged)


def stepped_pool(who: Character, step: int) -> Pool:
    """Return the pool after a gain, or after spending where `step` is negative."""
    pool = rights.pool_of(who)
    if -step > pool.ap:
        raise Refusal(f"{who.name} has only {pool.ap} AP, so cannot spend {-step}.")
    return pool.gained(step) if step > 0 else pool.paid(-step)


def set_attributes(tx: Transaction, typed: str, character: rights.Which | None) -> EntryView:
    cast, listed = cast_or_namesake(tx, character), attributes.read_sheet(typed)
    edit, updates, signed = Edit(listed.ap_step), [], {}
    for who in cast:
        meant = attributes.meant(listed.values, who.attributes)
        values = {
            meant[name]: _stepped(who, meant[name], value) if name in listed.steps else value
            for name, value in listed.values.items()
        }
        # Where the old value is missing or 0, adding and setting come to the same.
        signed[who.number] = {
            name: values[name] for each in listed.signed if who.attributes.get(name := meant[each])
        }
        after = replace(with_attributes(who, values), pool=_listed_pool(who, listed))
        if listed.ap_step:
            updates.append(Update(who, after, Reason(edit.pool_event.kind)))
        elif after != who:
            updates.append(Update(who, after, None if after.pool == who.pool else Reason.SET))
    if not updates:
        advice = f" {_HOW_TO_ADD}" if listed.signed else ""
        raise Refusal(
            f"That would change nothing about {names.listed([who.name for who in cast])!s}.{advice}"
        )
    notes = _notes(listed, updates)
    if any(
        each.before.attributes[name] != value
        for each in updates
        for name, value in signed[each.before.number].items()
    ):
        edit = replace(edit, signed={number: values for number, values in signed.items() if values})
        notes.append(f"The old value was replaced, not added to. {_HOW_TO_ADD}")
    entry = record_edits(tx, edit.pool_event if listed.ap_step and not listed.values else edit, updates)
    return dataclasses.replace(views.of_change(tx, entry), note=" ".join(notes))


def add_instead(tx: Transaction, ref: EntryRef) -> EntryView:
    """Add each signed value of an edit to the value that it replaced."""
    entry, edit = views.pressed(tx, ref, Edit)
    if not edit.signed:
        raise views.Outdated(f"The values of #{entry.number} have been added already.")
    known = {who.number: who for who in rights.known(tx)}
    if not edit.signed.keys() <= known.keys():
        raise views.Outdated(f"A character of #{entry.number} is no longer at the table.")
    cast = [rights.controlled(tx, known[number]) for number in edit.signed]
    replaced = {change.character: change.attributes for change in entry.changes}
    updates = []
    for who in cast:
        sums = {}
        for name, value in edit.signed[who.number].items():
            if who.attributes.get(name) != value:
                raise views.Outdated(f"{name} has changed on the sheet of {who.name} since. {_HOW_TO_ADD}")
            old, _ = replaced.get(who.number, {}).get(name, (value, value))
            sums[name] = _stepped(who, name, old or 0)
        updates.append(Update(who, with_attributes(who, sums)))
    tx.amend(entry, event=replace(edit, signed={}))
    return views.of_change(tx, record_edits(tx, Edit(), updates))


def _stepped(who: Character, name: str, step: int) -> int:
    if name not in who.attributes:
        raise Refusal(
            f"{who.name} has no attribute called {names.quoted(name)} to change. "
            f"Type its name as /char show has it, or give it a value, like {name} 3."
        )
    return attributes.checked_value(f"{name} of {who.name}", who.attributes[name] + step)


def _listed_pool(who: Character, listed: Listed) -> Pool | None:
    if listed.pool is None:
        return stepped_pool(who, listed.ap_step) if listed.ap_step else who.pool
    left, most = listed.pool
    return ap.set_to(who.pool, min(who.pool.ap, most) if who.pool and listed.only_maximum else left, most)


def _notes(listed: Listed, updates: list[Update]) -> list[str]:
    """Return sentences on whatever in a list may have been meant another way."""
    notes = []
    if listed.remarks:
        notes.append(f"I took the number before the bracket, and left out {names.listed(listed.remarks)!s}.")
    was, now = updates[0].before.pool, updates[0].after.pool
    if was and now and now.ap == now.maximum < was.maximum and not listed.only_maximum:
        notes.append(f"That lowered the maximum too. AP {now.ap}/{was.maximum} keeps it.")
    old = updates[0].before.attributes
    for name in (name for name in updates[0].after.attributes if name not in old):
        if longer := [other for other in old if names.fold(other).startswith(names.fold(name))]:
            notes.append(f"{name} is a new attribute, beside {longer[0]}.")
    for name in filter(attributes.sounds_like_a_pool, listed.values):
        if any(not each.after.pool and name not in each.before.attributes for each in updates):
            size = abs(listed.values[name])
            return [*notes, f"{name} is an attribute, not a pool. AP {size} in /char set makes a pool."]
    return notes


def unset_attribute(tx: Transaction, typed: str, character: str | None) -> EntryView:
    who = rights.required_actor(tx, character)
    gone = names.pick("attribute", typed, who.attributes, f"{who.name} has none.")
    return _edit(tx, who, attributes={name: value for name, value in who.attributes.items() if name != gone})


def rename(tx: Transaction, name: str, character: str | None) -> EntryView:
    who = rights.required_actor(tx, character)
    name = names.checked("A name", name)
    require_room(tx, [name], replacing=who)
    return _edit(tx, who, name=name)


def assign(tx: Transaction, character: str, player: Person | None) -> EntryView:
    if player is None:
        rights.require_or_become_gm(tx, "Only a GM can make a character an NPC.")
        return _edit(tx, rights.required_actor(tx, character), owner_id=None)
    who = rights.required_actor(tx, character)
    known = tables.person(tx.db, tx.table.id, player.user_id)
    current = tx.character(known.active) if known and known.active else None
    busy = current and not current.deleted and current.owner_id in (player.user_id, None)
    set_active(tx, player, current if busy else who)
    return _edit(tx, who, owner_id=player.user_id, hidden=False)


def hide(tx: Transaction, character: str, hidden: bool) -> EntryView | None:
    """None where they are so already."""
    rights.require_or_become_gm(tx, "Only a GM can hide or show NPCs.")
    cast = groups.find(tx, character)
    if players := [who.name for who in cast if not who.npc]:
        raise Refusal(f"{players[0]} belongs to a player, and only NPCs can be hidden.")
    updates = [Update(who, replace(who, hidden=hidden)) for who in cast if who.hidden != hidden]
    return views.of_change(tx, record_edits(tx, Edit(), updates)) if updates else None


def delete(tx: Transaction, character: rights.Which) -> EntryView:
    return _delete(tx, groups.controlled(tx, character))


def clear(tx: Transaction) -> EntryView:
    rights.require_or_become_gm(tx, "Only a GM can clear away NPCs.")
    fallen = [who for who in tx.roster() if who.npc and who.ko]
    if not fallen:
        raise Refusal("No NPC is K.O.'d, so there is nobody to clear away.")
    return _delete(tx, fallen)


def use(tx: Transaction, character: str | None) -> Character | None:
    who = None if character is None else rights.required_actor(tx, character)
    set_active(tx, tx.introduce(), who)
    return who


def set_active(tx: Transaction, player: Person, active: Character | None) -> None:
    tx.save_person(replace(player, active=active.number if active else None))
    panels.save(tx.db, tx.table.id, player.user_id, Choices())  # so that it opens on them


def show(tx: Transaction, character: str | None) -> Sheet:
    who = rights.required_actor(tx, None) if character is None else rights.find(tx, character)
    return _sheet(tx, who, rights.active(tx))


def roster(tx: Transaction) -> list[Sheet]:
    active = rights.active(tx)
    return [_sheet(tx, who, active) for who in sorted(rights.known(tx), key=lambda who: who.npc)]


def _sheet(tx: Transaction, who: Character, active: Character | None) -> Sheet:
    viewer = Viewer(tx)
    player = None if who.npc else tx.name_of(who.owner_id)
    return Sheet(
        viewer.character(who.number),
        player,
        who == active,
        not viewer.sees_sheet(who),
        tx.table.id,
        tx.may_act_for(who),
    )


def _edit(tx: Transaction, who: Character, **fields: Any) -> EntryView:
    after = replace(who, **fields)
    if after == who:
        raise Refusal(f"That would change nothing about {who.name}.")
    return views.of_change(tx, tx.record(Edit(), Update(who, after), character=who.number))


def _delete(tx: Transaction, cast: list[Character]) -> EntryView:
    updates = [Update(who, replace(who, deleted=True)) for who in cast]
    return views.of_change(tx, tx.record(Delete(), *updates))


def _numbered(tx: Transaction, name: str, count: int) -> list[str]:
    """Goblin 1 … 5, or Goblin 6 … 10 while those are still about."""
    if limits.within("The count", count, 1, limits.CHARACTERS) == 1:
        return [name]
    taken = {names.fold(who.name) for who in tx.roster()}
    wanted = (f"{name} {number}" for number in range(1, len(taken) + count + 1))
    free = [numbered for numbered in wanted if names.fold(numbered) not in taken][:count]
    return [names.checked("A name, with its number,", numbered) for numbered in free]
