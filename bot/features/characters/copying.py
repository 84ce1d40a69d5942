"""Finding the sheet that new characters are to copy, and numbering the copies."""

from collections.abc import Iterable
from itertools import count, islice

from msgspec.structs import replace

from bot.core import groups, rights, tables
from bot.core.records import Character
from bot.core.rights import NotAllowed
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from mechanics import names
from mechanics.messages import _, pgettext


def model(tx: Transaction, typed: rights.Which) -> Character:
    """Return the character to copy. A GM may also name a group, or NPCs that have been deleted."""
    exact = isinstance(typed, str) and names.fold(typed) in tables.names_taken(tx)
    if tx.is_gm and isinstance(typed, str) and not exact and (found := sheet_called(tx, typed)):
        return found
    who = rights.find(tx, typed, away_too=True)
    if not Viewer(tx).sees_sheet(who):
        raise NotAllowed(_("Only a GM can copy an NPC."))
    return who


def sheet_called(tx: Transaction, name: str, before: int = tables.END) -> Character | None:
    """Return the NPC with this name, or else the last to have it, or a number after it. It has a sheet.

    One who only stands for the name comes marked as deleted, because their conditions are their own.
    """
    rows = tx.db.execute(
        """SELECT number, name, deleted FROM characters WHERE table_id = ? AND number < ?
        AND owner_id IS NULL AND (attributes != '{}' OR ap IS NOT NULL)""",
        (tx.table_id, before),
    )
    key, found = names.fold(name), []
    for number, other, deleted in rows:
        if key in (names.fold(other), names.fold(groups.stem_of(other) or other)):
            found.append((key == names.fold(other) and not deleted, number))
    if not found:
        return None
    is_bearer, number = max(found)
    return replace(tx.character(number), deleted=not is_bearer)


def blank_names(tx: Transaction, name: str, wanted: int) -> list[str]:
    """Return the names of new characters: Goblin 1 to 5, or the first five numbers that are free."""
    taken = tables.names_taken(tx)
    free = (number for number in count(1) if names.fold(f"{name} {number}") not in taken)
    return [name] if wanted == 1 else _numbered(name, islice(free, wanted))


def copy_names(tx: Transaction, name: str, wanted: int) -> list[str]:
    """Return the names of copies, whose numbers go on from the highest in play. A lone one needs none."""
    taken, key = tables.names_taken(tx), names.fold(name)
    numbers = [int(who.name.split()[-1]) for who in tx.roster() if groups.key(who) == key]
    if wanted == 1 and not numbers and key not in taken:
        return [name]
    run: list[int] = []
    for number in count(max(numbers, default=0) + 1):  # A number that somebody away has begins the run anew.
        run = [] if f"{key} {number}" in taken else [*run, number]
        if len(run) == wanted:
            break
    return _numbered(name, run)


def _numbered(name: str, numbers: Iterable[int]) -> list[str]:
    subject = pgettext("subject", "A name, with its number,")
    return [names.checked(subject, f"{name} {number}") for number in numbers]
