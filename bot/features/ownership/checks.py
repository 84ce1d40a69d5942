"""What must hold between the parts of an imported table. Single values are bounded by their records."""

from collections import Counter
from collections.abc import Hashable, Iterable
from operator import attrgetter

import msgspec

from bot.core import features, tables
from bot.core.entry import Entry
from bot.core.events import Undo
from bot.core.features import Archive
from bot.core.records import Change
from mechanics import limits, names
from mechanics.ap import Pool
from mechanics.errors import Refusal

_MOST_GMS = 1000  # This is more than a table can name, because an import adds the GMs that were there.


def check(archive: Archive) -> None:
    _check_cast(archive)
    _require_tidy(archive.records)
    for store in features.exported():
        keys = map(attrgetter(*store.key), archive[store])
        _require_unique(keys, f"record of its {store.name.replace('_', ' ')}")
    pools: dict[int, Pool | None] = dict.fromkeys(who.number for who in archive[tables.CHARACTERS])
    for number, entry in enumerate(archive.entries, 1):
        _require(entry.number == number, f"entry #{number} is missing or out of order")
        _check_entry(entry, archive, pools)
        for change in entry.changes:
            _check_change(entry, change, pools)
    for who in archive[tables.CHARACTERS]:
        _require(who.pool == pools[who.number], f"the AP of {who.name} are not the sum of the log")
    for feature in features.INSTALLED:
        for fault in feature.faults(archive):
            raise Refusal(fault)


def _check_cast(archive: Archive) -> None:
    numbers = [who.number for who in archive[tables.CHARACTERS]]
    living = [who for who in archive[tables.CHARACTERS] if not who.deleted]
    _require(numbers == list(range(1, len(numbers) + 1)), "the characters are not numbered from 1")
    _require(len(living) <= limits.CHARACTERS, f"it has more than {limits.CHARACTERS} characters")
    _require_unique((names.fold(who.name) for who in living), "character")
    _require(len(archive[tables.GMS]) <= _MOST_GMS, f"it has more than {_MOST_GMS:,} GMs")
    for who in archive[tables.CHARACTERS]:
        _require_unique(map(names.fold, who.attributes), f"attribute of {who.name}")
        _require(who.npc or not who.hidden, f"{who.name} is hidden but is no NPC")
    for person in archive[tables.PEOPLE]:
        _require(person.active is None or 1 <= person.active <= len(numbers), f"{person.name} plays nobody")
    # Erasure finds a person's tables through this list, so nobody may be missing from it.
    mentioned = {entry.user_id for entry in archive.entries} | {
        who.owner_id for who in archive[tables.CHARACTERS]
    }
    mentioned |= {entry.pressed_by for entry in archive.entries}
    for store in features.exported():
        if store.owner == "character":
            _require(
                all(1 <= each.character <= len(numbers) for each in archive[store]),
                f"its {store.name} name nobody",
            )
        elif store.owner and store is not tables.GMS:
            mentioned.update(map(attrgetter(store.owner), archive[store]))
    _require(
        mentioned <= {None, *(person.user_id for person in archive[tables.PEOPLE])},
        "somebody is not among its people",
    )


def _check_entry(entry: Entry, archive: Archive, pools: dict[int, Pool | None]) -> None:
    where = f"entry #{entry.number}"
    event = entry.event
    _require_tidy(entry)
    _require_unique((change.character for change in entry.changes), f"character in {where}")
    _require(all(number in pools for number in entry.involved), f"{where} names nobody")
    _require(entry.parent is None or 1 <= entry.parent < entry.number, f"{where} follows no earlier entry")
    if fault := event.fault(entry):
        raise Refusal(f"{where} {fault}")
    if entry.undone_by is not None:
        undoes = entry.number < entry.undone_by <= len(archive.entries)
        _require(
            undoes and isinstance(archive.entries[entry.undone_by - 1].event, Undo),
            f"{where} is undone by no undo",
        )


def _check_change(entry: Entry, change: Change, pools: dict[int, Pool | None]) -> None:
    if change.reason is None:
        _require(
            change.before is None and change.after is None, f"entry #{entry.number} moves AP for no reason"
        )
        return
    _require(
        change.before == pools[change.character],
        f"the AP in entry #{entry.number} do not follow from the log",
    )
    _require(change.after is None or change.after.sound, f"entry #{entry.number} leaves a pool out of bounds")
    pools[change.character] = change.after


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise Refusal(fault)


def _require_unique(keys: Iterable[Hashable], what: str) -> None:
    _require(max(Counter(keys).values(), default=1) == 1, f"one {what} is there twice")


def _require_tidy(records: object) -> None:
    """Of every text in them, however deep."""
    parts = [msgspec.to_builtins(records)]
    while parts:
        match parts.pop():
            case str(text) if text != names.tidy(text):
                raise Refusal(f"{names.quoted(text)} has line breaks or hidden characters")
            case dict(fields):
                parts += [*fields, *fields.values()]
            case list(items) | tuple(items):
                parts += items
