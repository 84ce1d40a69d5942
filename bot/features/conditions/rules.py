"""Putting conditions on and taking them off, by hand and as play goes on."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bot import text
from bot.core import groups, log, rights, suggestions, tables, views
from bot.core.entry import Entry, EntryView
from bot.core.features import Archive
from bot.core.records import Audience, Character
from bot.core.rights import NotAllowed
from bot.core.suggestions import Suggestions
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from bot.features.conditions import events, holding
from bot.features.conditions.events import ConditionAdded, ConditionEnded, ConditionEvent, TurnCounted
from bot.features.conditions.holding import CONDITIONS, Condition
from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import Text, _, pgettext

_LOOK_BACK = 400  # So many of the table's latest conditions are searched for those that it has used.
_WITH_A_MODIFIER = re.compile(r"(.*\S) ([+-]) ?(\d{1,9})")
_SWITCHES = {
    # Translators: This and the next two go in a condition's form. Each form of them must be one word.
    "once": pgettext("typed", "once"),
    "skip": pgettext("typed", "skip"),
    "hidden": pgettext("typed", "hidden"),
}


@dataclass(frozen=True, slots=True)
class Wanted:
    """A condition as it is asked for. A setting that was left out is None."""

    name: str
    modifier: int | None = None
    attribute: str | None = None
    turns: int | None = None
    once: bool | None = None
    skip: bool | None = None
    hidden: bool | None = None


@dataclass(frozen=True, slots=True)
class Picker:
    """What the panel's Condition button offers."""

    cast: list[Character]
    others: list[Character]  # The caller may pick any of these instead.
    held: list[Condition]
    removable: list[Condition]
    used: list[Condition]


def add(tx: Transaction, wanted: Wanted, character: rights.Which | None = None) -> EntryView:
    model, is_as_before = _model(tx, wanted)
    if model.hidden:
        rights.require_or_become_gm(tx, _("Only a GM can add a hidden condition."))
    cast = groups.controlled(tx, character)
    held, added = _known(tx, cast), []
    for number, who in enumerate(cast, holding.next_number(tx)):
        attribute = _attribute(who, model.attribute)
        new = replace(model, character=who.number, number=number, attribute=attribute, by_gm=tx.is_gm)
        own = [each for each in held if each.character == who.number]
        _require_own(tx, [each for each in own if new.replaces(each)])
        if sum(not new.replaces(each) for each in own) >= limits.CONDITIONS:
            raise Refusal(
                _(
                    "{name} can have {limit} conditions at most. /condition remove makes room.",
                    name=who.name,
                    limit=limits.CONDITIONS,
                )
            )
        added.append(new)
    view = views.of_change(tx, _begin(tx, added))
    return dataclasses.replace(view, note=_("It is set as it was last time.") if is_as_before else "")


def remove(tx: Transaction, name: str, character: rights.Which | None = None) -> EntryView:
    cast = groups.controlled(tx, character)
    held = _known(tx, cast)
    missing = _(
        "There is no condition called {typed} on {names}.",
        typed=names.quoted(name),
        names=names.listed([who.name for who in cast]),
    )
    spelt = {names.fold(each.name): each.name for each in held}
    titles = {names.fold(each.title): each.name for each in held}
    key = names.fold(titles.get(names.fold(name)) or names.pick(missing, name, spelt.values()))
    ending = [each for each in held if names.fold(each.name) == key]
    _require_own(tx, ending)
    return views.of_change(tx, _end(tx, ending))


def copy(tx: Transaction, model: Character, cast: Sequence[Character], cause: Entry) -> Text:
    """Give new characters a model's lasting conditions, and return a sentence for the answer."""
    lasting = [each for each in _known(tx, [model]) if each.is_lasting and not model.deleted]
    pairs = enumerate(((who, each) for who in cast for each in lasting), holding.next_number(tx))
    if copies := [replace(each, character=who.number, number=number) for number, (who, each) in pairs]:
        _begin(tx, copies, cause)
    titles = names.listed([each.title for each in lasting if not each.hidden or cast[0].npc])
    return titles and _("Conditions copied: {conditions}.", conditions=titles)


def count_turn(tx: Transaction, turn: Entry) -> list[Text]:
    """Count a new turn against the conditions of those in play. Return lines about what has run out."""
    if not (timed := [each for each in _in_play(tx) if each.turns]):
        return []
    event = TurnCounted(events.count_turn(tx, timed, 1))
    entry = _record(tx, event, turn)
    holding.end(tx, event.run_out, entry.number)
    return _told(tx, entry)


def end_passing(tx: Transaction, cause: Entry) -> list[Text]:
    """End all but the lasting conditions of those in play. Return lines about them."""
    passing = [each for each in _in_play(tx) if not each.is_lasting]
    return _told(tx, _end(tx, passing, cause)) if passing else []


def use_up(tx: Transaction, numbers: Sequence[int], cause: Entry) -> None:
    """End conditions that have changed their one roll, where `cause` has no way to give them back."""
    if numbers:
        _end(tx, holding.stored(tx, numbers, cause.involved), cause)


def picker(tx: Transaction, character: rights.Which) -> Picker:
    cast = groups.controlled(tx, character)
    others = [who for who in rights.known(tx) if tx.may_act_for(who)]
    held, used = holding.seen(Viewer(tx), cast), list(_used(tx, newest_only=True).values())
    return Picker(cast, others, held, [each for each in held if tx.is_gm or not each.by_gm], used)


def add_used(tx: Transaction, key: int, character: rights.Which) -> EntryView:
    """Add the condition that a menu names by the key of its title."""
    for label, each in _used(tx).items():
        if rights.key_of(each.title) == key:
            return add(tx, Wanted(label), character)
    raise Refusal(_("That condition is no longer on offer. Press New to type it."))


def remove_held(tx: Transaction, key: int, character: rights.Which) -> EntryView:
    """Remove the condition that a menu names by the key of its name."""
    held = holding.seen(Viewer(tx), groups.controlled(tx, character))
    if not (name := rights.keyed((each.name for each in held), key)):
        raise views.Outdated(_("That condition has already ended."))
    return remove(tx, name, character)


def from_form(tx: Transaction, name: str, modifier: str, turns: str, attribute: str, switches: str) -> Wanted:
    words, known = re.findall(r"[^\s,;]+", names.fold(switches)), tx.meanings(_SWITCHES)
    if unknown := [word for word in words if word not in known]:
        # Translators: These must be words that the "typed" messages list.
        raise Refusal(_("I can't read {typed}. Type once, skip or hidden.", typed=names.quoted(unknown[0])))
    once, skip, hidden = (switch in map(known.get, words) or None for switch in _SWITCHES)
    numbers = names.whole_number(modifier), names.whole_number(turns)
    return Wanted(name, numbers[0], attribute.strip() or None, numbers[1], once, skip, hidden)


def suggest_used(tx: Transaction, typed: str) -> Suggestions:
    """Suggest what the table has used. A label is its own value, so that it brings its settings with it."""
    return suggestions.matching(typed, _used(tx, newest_only=True))


def suggest_held(tx: Transaction, typed: str, character: str | None) -> Suggestions:
    cast = rights.known(tx) if character is None and tx.is_gm else suggestions.acting(tx, character)
    own = (each for each in holding.seen(Viewer(tx), cast) if tx.is_gm or not each.by_gm)
    return suggestions.matching(typed, dict.fromkeys(each.name for each in own))


def on_board(viewer: Viewer) -> list[Text]:
    """Return lines of what the players know of, and for a GM further lines of the rest."""
    tx = viewer.tx
    lines = events.by_character(holding.seen(Viewer(tx, public=True), tx.roster()), tx.character)
    return [*lines, *kept_from_players(viewer)]


def kept_from_players(viewer: Viewer) -> list[Text]:
    tx = viewer.tx
    held = _in_play(tx) if viewer.is_gm else []
    return events.by_character(
        (c for c in held if c.hidden or tx.character(c.character).hidden), tx.character
    )


def in_transcript(archive: Archive) -> list[Text]:
    cast = {who.number: who for who in archive[tables.CHARACTERS] if not who.deleted}
    held = (each for each in holding.still_held(archive[CONDITIONS]) if each.character in cast)
    return events.by_character(held, cast.__getitem__)


def faults(archive: Archive) -> Iterator[Text]:
    held = Counter((each.character, each.hidden) for each in holding.still_held(archive[CONDITIONS]))
    if max(held.values(), default=0) > limits.CONDITIONS:
        yield _("A character has more than {limit} conditions.", limit=limits.CONDITIONS)


def _model(tx: Transaction, wanted: Wanted) -> tuple[Condition, bool]:
    """Return the condition to put on, and whether a bare name has brought its last settings with it."""
    given = {field: value for field, value in dataclasses.asdict(wanted).items() if value is not None}
    name, used = given.pop("name"), _used(tx)
    model = next((each for label, each in used.items() if label == name != each.name), None)  # a suggestion
    if model is None and (found := _WITH_A_MODIFIER.fullmatch(names.with_signs(name[: limits.LABEL]))):
        name, typed = names.tidy(name)[: found.end(1)], int(found[2] + found[3])
        if given.setdefault("modifier", typed) != typed:
            raise Refusal(_("The modifier is given twice, in the name and by itself. Keep one of the two."))
    last: Condition | None = None
    if model is None:
        name = names.checked(pgettext("subject", "A condition's name"), name)
        namesakes = (each for each in used.values() if names.fold(each.name) == names.fold(name))
        last = next(namesakes, None)
        if last and given:  # Other settings must not make a secret name public by a slip.
            given.setdefault("hidden", last.hidden)
            last = None
    model = replace(model or last or Condition(0, name), **given)
    limits.within("modifier", model.modifier, -limits.MODIFIER, limits.MODIFIER)
    limits.within("turns", given.get("turns", 1), 1, limits.TURNS)
    if (model.attribute or model.once) and not model.modifier:
        raise Refusal(_("on and once go with a modifier, and this has none. Add one, like modifier:-2."))
    return model, bool(last and last.words() != last.name)


def _used(tx: Transaction, newest_only: bool = False) -> dict[str, Condition]:
    """Return the conditions that the caller knows the table to have used, newest first, by their labels."""
    latest = CONDITIONS.where(tx, "number >= ? AND NOT undone", holding.next_number(tx) - _LOOK_BACK)
    viewer, named = Viewer(tx), set()
    used: dict[str, Condition] = {}
    for each in reversed(latest):
        who, key = tx.character(each.character), names.fold(each.name)
        is_secret = each.hidden or not viewer.sees(who) or (each.attribute and not viewer.sees_sheet(who))
        if (viewer.is_gm or not is_secret) and not (newest_only and key in named):
            named.add(key)
            fresh = replace(each, character=0, number=0, passed=0, ended_by=0)
            label = text.clipped(tx.language.render(fresh.words()), suggestions.LONGEST)
            used.setdefault(label, fresh)
    return used


def _attribute(who: Character, typed: str) -> str:
    if not typed:
        return ""
    missing = _("{name} has no attribute called {typed}.", name=who.name, typed=names.quoted(typed))
    return names.pick(missing, typed, who.attributes)


def _require_own(tx: Transaction, ending: Sequence[Condition]) -> None:
    for each in ending:
        if each.by_gm and not tx.is_gm:
            raise NotAllowed(
                _("A GM put {condition} on, so only a GM can take it off or replace it.", condition=each.name)
            )


def _known(tx: Transaction, cast: Sequence[Character]) -> list[Condition]:
    """Return the whole records of those conditions that the caller knows of."""
    return [each for each in holding.held(tx, [who.number for who in cast]) if tx.is_gm or not each.hidden]


def _in_play(tx: Transaction) -> list[Condition]:
    return holding.held(tx, [who.number for who in tx.roster()])


def _begin(tx: Transaction, added: list[Condition], cause: Entry | None = None) -> Entry:
    for each in added:
        CONDITIONS.save(tx, each)
    return _record(tx, ConditionAdded(added), cause)


def _end(tx: Transaction, ending: list[Condition], cause: Entry | None = None) -> Entry:
    entry = _record(tx, ConditionEnded(ending), cause)
    holding.end(tx, ending, entry.number)
    return entry


def _record(tx: Transaction, event: ConditionEvent, cause: Entry | None) -> Entry:
    """Log an event. A condition belongs to the whole table, even if it was added in a private thread."""
    character = event.named[0] if len(event.named) == 1 else None
    return log.record(tx, event, character=character, parent=cause and cause.number, audience=Audience())


def _told(tx: Transaction, entry: Entry) -> list[Text]:
    view = views.of_entries(Viewer(tx, public=True), [entry])
    event = view.entry.event if view.entries else None
    return event.lines(view) if isinstance(event, ConditionEvent) and event.listed else []
