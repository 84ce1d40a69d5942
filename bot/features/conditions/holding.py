"""A condition, and which conditions a character holds now.

A condition keeps its row when it ends, and when a newer one of the same name replaces it. An undo then
only has to unmark the row.
"""

from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.core.records import Character, Count, Name, OnSheet, Public, Record, Words
from bot.core.store import Store, json_list
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from mechanics import limits, names
from mechanics.attributes import Modifier
from mechanics.messages import Text, _, joined, layout, ngettext, pgettext, signed

Turns = Annotated[int, Meta(ge=0, le=limits.TURNS)]


class Condition(Record, frozen=True):
    character: Public[Count]
    name: Public[Name]
    modifier: Public[Annotated[int, Meta(ge=-limits.MODIFIER, le=limits.MODIFIER)]] = 0
    attribute: OnSheet[Words] = ""  # The modifier changes this attribute, and not every roll.
    turns: Public[Turns] = 0  # With 0, no number of turns ends it.
    once: Public[bool] = False
    skip: Public[bool] = False
    hidden: Public[bool] = False
    by_gm: Public[bool] = False
    passed: Public[Turns] = 0  # So many new turns have begun since it was added.
    number: Count = 0
    ended_by: Count = 0  # This is the number of the entry that ended it.
    undone: bool = False  # The entry that added it is undone.

    @property
    def is_lasting(self) -> bool:
        return not self.turns and not self.once

    @property
    def left(self) -> int:
        return max(self.turns - self.passed, 0)

    @property
    def title(self) -> str:
        """The name with its modifier, such as `Dazed −2`."""
        return (
            f"{self.name} {'+' * (self.modifier > 0)}{signed(self.modifier)}" if self.modifier else self.name
        )

    @property
    def as_modifier(self) -> Modifier:
        """The condition as a roll takes it. A hidden one has no name, so no roll can give that away."""
        return Modifier("" if self.hidden else self.name, self.modifier, self.attribute, self.once)

    def replaces(self, older: "Condition") -> bool:
        """Return whether this takes an older one's place. A player's leaves a hidden namesake alone."""
        same = self.character == older.character and names.fold(self.name) == names.fold(older.name)
        return same and self.number > older.number and (self.by_gm or not older.hidden)

    def words(self, bold: bool = False) -> Text:
        """Return it in plain text, such as `Dazed −2 (2 turns)`, or with `bold` as it stands on a card."""
        terms = joined(
            ", ",
            self.attribute and _("on {attribute}", attribute=self.attribute),
            self.left and ngettext("{count} turn", "{count} turns", self.left),
            self.once and pgettext("of a condition", "once"),
            self.skip and pgettext("of a condition", "skips"),
            self.hidden and pgettext("of a condition", "hidden"),
        )
        title, terms = (text.bold(text.safe(self.title)), text.safe(terms)) if bold else (self.title, terms)
        return layout("{0} ({1})", title, terms) if terms else title


CONDITIONS = Store("conditions", Condition, key=["number"], exported=True, undone=True, owner="character")


def held(tx: Transaction, cast: Iterable[int]) -> list[Condition]:
    """Return the conditions that these characters hold, oldest first."""
    return still_held(_open(tx, cast))


def still_held(found: Sequence[Condition]) -> list[Condition]:
    """Return those of some conditions, oldest first, that have not ended or been undone or replaced."""
    newest_first: dict[int, list[Condition]] = {}
    for each in reversed(found):
        own = newest_first.setdefault(each.character, [])
        if not (each.ended_by or each.undone or any(newer.replaces(each) for newer in own)):
            own.append(each)
    return sorted((each for own in newest_first.values() for each in own), key=lambda each: each.number)


def seen(viewer: Viewer, cast: Sequence[Character]) -> list[Condition]:
    """Return as much of these characters' conditions as the reader may see."""
    return visible(viewer, held(viewer.tx, [who.number for who in cast if viewer.sees(who)]))


def visible(viewer: Viewer, found: Iterable[Condition]) -> list[Condition]:
    return [viewer.fields_of(each, each.character) for each in found if viewer.is_gm or not each.hidden]


def listed(found: Iterable[Condition]) -> Text:
    return joined(", ", *(each.words(bold=True) for each in found))


def stored(tx: Transaction, numbers: Iterable[int], cast: Iterable[int]) -> list[Condition]:
    """Return these characters' conditions with these numbers. `/forget` may have freed a number since."""
    found = CONDITIONS.where(tx, "number IN (SELECT value FROM json_each(?))", json_list(numbers))
    owners = set(cast)
    return [each for each in found if each.character in owners]


def next_number(tx: Transaction) -> int:
    query = "SELECT coalesce(max(number), 0) + 1 FROM conditions WHERE table_id = ?"
    return int(tx.db.execute(query, (tx.table_id,)).fetchone()[0])


def end(tx: Transaction, ending: Sequence[Condition], by: int) -> None:
    """Mark conditions as ended by an entry, with those that they replaced. One that has ended is left."""
    by_name = {(each.character, names.fold(each.name), each.hidden): each for each in ending}
    for each in _open(tx, {each.character for each in ending}) if ending else ():
        namesakes = (by_name.get((each.character, names.fold(each.name), hid)) for hid in (False, True))
        if any(last and (last.number == each.number or last.replaces(each)) for last in namesakes):
            CONDITIONS.save(tx, replace(each, ended_by=by))


def give_back(tx: Transaction, by: int) -> list[Condition]:
    """Bring back the conditions that an entry ended, and return those that are held again."""
    ended = CONDITIONS.where(tx, "ended_by != 0 AND ended_by = ?", by, index="conditions_ended")
    for each in ended:
        CONDITIONS.save(tx, replace(each, ended_by=0))
    numbers = {each.number for each in ended}
    return [each for each in held(tx, {each.character for each in ended}) if each.number in numbers]


def _open(tx: Transaction, cast: Iterable[int]) -> list[Condition]:
    clause = "ended_by = 0 AND NOT undone AND character IN (SELECT value FROM json_each(?))"
    return CONDITIONS.where(tx, clause, json_list(cast), index="conditions_held")
