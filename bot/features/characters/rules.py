"""Making, changing, showing, handing over and deleting characters."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.core import editing, features, groups, log, rights, suggestions, tables, views, wording
from bot.core.entry import Entry, EntryRef, EntryView, Forgotten, Plain
from bot.core.records import Attributes, Change, Character, Count, Person, Public, Reason, Stance, TableRules
from bot.core.suggestions import Suggestions
from bot.core.transaction import Transaction, Update
from bot.core.visibility import Viewer
from bot.features.characters import copying
from bot.features.conditions import holding
from bot.features.conditions import rules as conditions
from bot.features.pools import rules as pools
from bot.features.pools.rules import Gain, Spend
from mechanics import ap, attributes, limits, names
from mechanics.ap import Pool
from mechanics.attributes import Listed
from mechanics.errors import Refusal
from mechanics.messages import Text, _, pgettext

_HOW_TO_ADD = _("To add or subtract, type it like Wits+=1 or Wits-=1.")


class SheetEvent(Plain, frozen=True):
    edits_sheets = True

    def moved(self, pool: Pool | None, change: Change, rules: TableRules) -> Pool | None:
        return change.after and ap.set_to(pool, change.after.ap, change.after.maximum)

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        return wording.changes(view, entry, in_full)


class Create(SheetEvent, frozen=True, tag="create"):
    like: Count | None = None  # This is the character whose sheet was copied.

    undo_asks_first = True
    names_characters = True

    @property
    def named(self) -> tuple[int, ...]:
        return (self.like,) if self.like else ()


class Edit(SheetEvent, frozen=True, tag="edit"):
    # This is the AP that was gained or spent with the edit.
    ap_step: Public[Annotated[int, Meta(ge=-limits.AP, le=limits.AP)]] = 0
    # These are each character's values that were typed with a sign. They stay while Add instead is on offer.
    signed: Public[dict[Count, Attributes]] = {}

    @property
    def pool_event(self) -> Gain | Spend:
        return Gain(self.ap_step) if self.ap_step > 0 else Spend(-self.ap_step)

    def moved(self, pool: Pool | None, change: Change, rules: TableRules) -> Pool | None:
        if self.ap_step:
            return self.pool_event.moved(pool, change, rules)
        return super().moved(pool, change, rules)

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        seen = {change.character for change in entry.changes if change.attributes}
        signed = {number: values for number, values in self.signed.items() if number in seen}
        return replace(self, signed=signed) if entry.changes else None

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return replace(self, signed={}) if person.characters & self.signed.keys() else self


class Delete(SheetEvent, frozen=True, tag="delete"):
    pass


class Import(SheetEvent, frozen=True, tag="import"):
    undo_asks_first = True
    names_characters = True

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        created = sum(bool(change.deleted) for change in entry.changes)
        who, updated = view.who(entry), len(entry.changes) - created
        counts = _(
            "{who} imports: {created} created, {updated} updated", who=who, created=created, updated=updated
        )
        return text.dotted(counts, wording.changes(view, entry, in_full))


@dataclass(frozen=True, slots=True)
class NewCharacter:
    name: str
    attributes: str | None = None
    ap: int | None = None
    npc: bool = False
    hidden: bool = False
    count: int | None = None
    player: Person | None = None
    like: rights.Which | None = None
    away: bool = False
    stance: Stance = "ask"  # A copy keeps its model's stance instead.


class NameHasASheet(Refusal):
    """A refusal of a blank NPC whose name another NPC bears, who could be copied instead."""

    def __init__(self, tx: Transaction, bearer: Character, hidden: bool) -> None:
        super().__init__(
            _(
                "There is already an NPC called {name} here. Copy them, or pick another name.",
                name=bearer.name,
            )
        )
        self.copy = tx.table.id, bearer.number, hidden


@dataclass(frozen=True, slots=True)
class CharacterSheet:
    character: Character  # It lacks the attributes that the caller may not see.
    player: Text | None
    active: bool
    withheld: bool
    table_id: int
    playable: bool  # The caller may act for the character.
    lines: Sequence[Text] = ()  # Other features add these.


def create(tx: Transaction, plan: NewCharacter) -> EntryView:
    model = None if plan.like is None else copying.model(tx, plan.like)
    npc = plan.npc or plan.hidden or plan.count is not None or bool(model and model.npc and not plan.player)
    if npc and plan.player:
        raise Refusal(_("An NPC has no player. Leave out player, or npc, hidden and count."))
    if npc or (plan.player and plan.player.user_id != tx.caller.user_id):
        rights.require_or_become_gm(tx, _("Only a GM can create NPCs, or characters for others."))
    name = names.checked(pgettext("subject", "A name"), plan.name)
    words = pool_words(tx, [model] if model else []) if plan.ap is None else []
    listed = Listed() if plan.attributes is None else attributes.read_sheet(plan.attributes, True, words)
    if listed.pool and plan.ap not in (None, listed.pool[1]):
        raise Refusal(
            _(
                "AP is given as both {listed} and {ap}. Keep one of the two.",
                listed=listed.pool[1],
                ap=plan.ap,
            )
        )
    size = listed.pool or (None if plan.ap is None else (plan.ap, plan.ap))
    base = model or Character(0, name, stance=plan.stance)
    meant = attributes.meant(listed.values, base.attributes)
    values = with_attributes(base, {meant[typed]: value for typed, value in listed.values.items()}).attributes
    pool = ap.set_to(None, *size) if size else base.pool and base.pool.restored()
    owner_id = None if npc else plan.player.user_id if plan.player else tx.caller.user_id
    count = limits.within(
        pgettext("subject", "The count"), 1 if plan.count is None else plan.count, 1, limits.CHARACTERS
    )
    new_names = (copying.copy_names if model and npc else copying.blank_names)(tx, name, count)
    bearer = npc and not values and new_names == [name] and copying.sheet_called(tx, name)
    if bearer and not bearer.deleted:
        raise NameHasASheet(tx, bearer, plan.hidden)
    updates = [
        Update(
            who, replace(who, attributes=values, pool=pool, stance=base.stance), Reason.SET if pool else None
        )
        for who in editing.newcomers(tx, new_names, owner_id, plan.hidden, plan.away)
    ]
    entry = editing.record_edits(tx, Create(model.number if model else None), updates)
    notes = _notes(listed, updates)
    if model:
        notes.append(conditions.copy(tx, model, [each.after for each in updates], entry))
    if not npc and not plan.away:
        player = plan.player or tx.introduce()
        if any(who.owner_id == owner_id and who.name != name for who in tx.roster()):
            notes.append(
                _(
                    "{name} is now the active character of {player}. /char use switches back.",
                    name=name,
                    player=player.name,
                )
            )
        editing.set_active(tx, player, updates[0].after)
    return dataclasses.replace(views.of_change(tx, entry), note=text.sentences(*notes))


def pool_words(tx: Transaction, cast: Iterable[Character]) -> list[str]:
    """Return the words that mean AP for these characters, none of whom has an attribute so called."""
    taken = {names.fold(name) for who in cast for name in who.attributes}
    return [word for word in tx.words_for(attributes.POOL_WORDS) if word not in taken]


def set_attributes(tx: Transaction, typed: str, character: rights.Which | None) -> EntryView:
    cast = editing.cast_or_namesake(tx, character)
    listed = attributes.read_sheet(typed, pool_words=pool_words(tx, cast))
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
        same = _("That would change nothing about {names}.", names=names.listed([who.name for who in cast]))
        raise Refusal(text.sentences(same, listed.signed and _HOW_TO_ADD))
    notes = _notes(listed, updates)
    if any(
        each.before.attributes[name] != value
        for each in updates
        for name, value in signed[each.before.number].items()
    ):
        edit = replace(edit, signed={number: values for number, values in signed.items() if values})
        notes.append(text.sentences(_("The old value was replaced, not added to."), _HOW_TO_ADD))
    event = edit.pool_event if listed.ap_step and not listed.values else edit
    entry = editing.record_edits(tx, event, updates)
    return dataclasses.replace(views.of_change(tx, entry), note=text.sentences(*notes))


def add_instead(tx: Transaction, ref: EntryRef) -> EntryView:
    """Add each signed value of an edit to the value that it replaced."""
    entry, edit = views.pressed(tx, ref, Edit)
    if not edit.signed:
        raise views.Outdated(_("The values of #{number} have been added already.", number=entry.number))
    known = {who.number: who for who in (*rights.known(tx), *rights.known_away(tx))}
    if not edit.signed.keys() <= known.keys():
        raise views.Outdated(_("A character of #{number} is no longer at the table.", number=entry.number))
    cast = [rights.controlled(tx, known[number]) for number in edit.signed]
    replaced = {change.character: change.attributes for change in entry.changes}
    updates = []
    for who in cast:
        sums = {}
        for name, value in edit.signed[who.number].items():
            if who.attributes.get(name) != value:
                changed = _(
                    "{attribute} has changed on the sheet of {name} since.", attribute=name, name=who.name
                )
                raise views.Outdated(text.sentences(changed, _HOW_TO_ADD))
            old = replaced.get(who.number, {}).get(name, (value, value))[0]
            sums[name] = _stepped(who, name, old or 0)
        updates.append(Update(who, with_attributes(who, sums)))
    log.amend(tx, entry, event=replace(edit, signed={}))
    return views.of_change(tx, editing.record_edits(tx, Edit(), updates))


def with_attributes(who: Character, values: Mapping[str, int]) -> Character:
    """Return the character with these values, whose names are spelt as on the sheet or are new."""
    merged = {**who.attributes, **values}
    if len(merged) > limits.ATTRIBUTES:
        raise Refusal(
            _(
                "{name} can have {limit} attributes at most. /char unset removes one.",
                name=who.name,
                limit=limits.ATTRIBUTES,
            )
        )
    return replace(who, attributes=merged)


def unset_attribute(tx: Transaction, typed: str, character: str | None) -> EntryView:
    who = rights.required_actor(tx, character)
    missing = _("There is no attribute called {typed}.", typed=names.quoted(typed))
    gone = names.pick(missing, typed, who.attributes, _("{name} has none.", name=who.name))
    return _edit(tx, who, attributes={name: value for name, value in who.attributes.items() if name != gone})


def rename(tx: Transaction, name: str, character: str | None) -> EntryView:
    who = rights.required_actor(tx, character)
    name = names.checked(pgettext("subject", "A name"), name)
    editing.require_free(tx, [name], replacing=who)
    return _edit(tx, who, name=name)


def assign(tx: Transaction, character: str, player: Person | None) -> EntryView:
    if player is None:
        rights.require_or_become_gm(tx, _("Only a GM can make a character an NPC."))
        return _edit(tx, rights.required_actor(tx, character), owner_id=None)
    who = rights.required_actor(tx, character)
    known = tables.PEOPLE.get(tx, player.user_id)
    current = tx.character(known.active) if known and known.active else None
    busy = current and not current.deleted and current.owner_id in (player.user_id, None)
    editing.set_active(tx, player, current if busy else who)
    return _edit(tx, who, owner_id=player.user_id, hidden=False)


def hide(tx: Transaction, character: str, hidden: bool) -> EntryView | None:
    """Hide or show NPCs. Return None if that would change none of them."""
    rights.require_or_become_gm(tx, _("Only a GM can hide or show NPCs."))
    cast = groups.find(tx, character, away_too=True)
    if players := [who.name for who in cast if not who.npc]:
        raise Refusal(_("{name} belongs to a player, and only NPCs can be hidden.", name=players[0]))
    updates = [Update(who, replace(who, hidden=hidden)) for who in cast if who.hidden != hidden]
    return views.of_change(tx, editing.record_edits(tx, Edit(), updates)) if updates else None


def delete(tx: Transaction, character: rights.Which) -> EntryView:
    return delete_all(tx, groups.controlled(tx, character))


def clear(tx: Transaction) -> EntryView:
    rights.require_or_become_gm(tx, _("Only a GM can clear away NPCs."))
    fallen = [who for who in tx.roster() if who.npc and who.ko]
    if not fallen:
        raise Refusal(_("No NPC is K.O.'d, so there is nobody to clear away."))
    return delete_all(tx, fallen)


def use(tx: Transaction, character: str | None) -> Character | None:
    who = None if character is None else rights.required_actor(tx, character)
    editing.set_active(tx, tx.introduce(), who)
    return who


def show(tx: Transaction, character: str | None) -> CharacterSheet:
    who = rights.required_actor(tx, None) if character is None else rights.find(tx, character, away_too=True)
    sheet, viewer = _sheet(tx, who, rights.active(tx)), Viewer(tx)
    lines = [each.words(bold=True) for each in holding.seen(viewer, [who])]
    if not sheet.withheld:
        lines += [line for feature in features.INSTALLED for line in feature.sheet(viewer, sheet.character)]
    return dataclasses.replace(sheet, lines=lines)


def roster(tx: Transaction, away: bool = False) -> list[CharacterSheet]:
    active, cast = rights.active(tx), rights.known_away(tx) if away else rights.known(tx)
    return [_sheet(tx, who, active) for who in sorted(cast, key=lambda who: who.npc)]


def models(tx: Transaction, typed: str) -> Suggestions:
    """Suggest those whose sheets the caller may copy."""
    away, viewer = rights.known_away_names(tx), Viewer(tx)
    return suggestions.matching(typed, [*away, *(who.name for who in tx.roster() if viewer.sees_sheet(who))])


def hideable(tx: Transaction, who: Character) -> bool:
    return who.npc and tx.is_gm


def attribute_names(tx: Transaction, typed: str, character: str | None) -> Suggestions:
    return suggestions.matching(typed, rights.required_actor(tx, character).attributes)


def _stepped(who: Character, name: str, step: int) -> int:
    if name not in who.attributes:
        raise Refusal(
            _(
                "{name} has no attribute called {typed} to change. Type its name as /char show has it, "
                "or give it a value, like {attribute} 3.",
                name=who.name,
                typed=names.quoted(name),
                attribute=name,
            )
        )
    subject = pgettext("subject", "{attribute} of {name}", attribute=name, name=who.name)
    return attributes.checked_value(subject, who.attributes[name] + step)


def _listed_pool(who: Character, listed: Listed) -> Pool | None:
    if listed.pool is None:
        return pools.stepped_pool(who, listed.ap_step) if listed.ap_step else who.pool
    left, most = listed.pool
    return ap.set_to(who.pool, min(who.pool.ap, most) if who.pool and listed.only_maximum else left, most)


def _notes(listed: Listed, updates: list[Update]) -> list[Text]:
    """Return sentences on whatever in a list may have been meant another way."""
    notes: list[Text] = []
    if listed.remarks:
        remarks = names.listed(listed.remarks)
        notes.append(_("I took the number before the bracket, and left out {remarks}.", remarks=remarks))
    was, now = updates[0].before.pool, updates[0].after.pool
    if was and now and now.ap == now.maximum < was.maximum and not listed.only_maximum:
        notes.append(
            _("That lowered the maximum too. AP {ap}/{maximum} keeps it.", ap=now.ap, maximum=was.maximum)
        )
    old = updates[0].before.attributes
    for name in (name for name in updates[0].after.attributes if name not in old):
        if longer := [other for other in old if names.fold(other).startswith(names.fold(name))]:
            notes.append(_("{name} is a new attribute, beside {similar}.", name=name, similar=longer[0]))
    for name in filter(attributes.sounds_like_a_pool, listed.values):
        if any(not each.after.pool and name not in each.before.attributes for each in updates):
            size = abs(listed.values[name])
            notes.append(
                _(
                    "{name} is an attribute, not a pool. AP {size} in /char set makes a pool.",
                    name=name,
                    size=size,
                )
            )
            break
    return notes


def _sheet(tx: Transaction, who: Character, active: Character | None) -> CharacterSheet:
    viewer = Viewer(tx)
    return CharacterSheet(
        character=viewer.fields_of(who, who.number),
        player=None if who.npc else tx.name_of(who.owner_id),
        active=who == active,
        withheld=not viewer.sees_sheet(who),
        table_id=tx.table.id,
        playable=tx.may_act_for(who),
    )


def _edit(tx: Transaction, who: Character, **fields: Any) -> EntryView:
    after = replace(who, **fields)
    if after == who:
        raise Refusal(_("That would change nothing about {name}.", name=who.name))
    return views.of_change(tx, log.record(tx, Edit(), Update(who, after), character=who.number))


def delete_all(tx: Transaction, cast: list[Character]) -> EntryView:
    updates = [Update(who, replace(who, deleted=True)) for who in cast]
    return views.of_change(tx, log.record(tx, Delete(), *updates))
