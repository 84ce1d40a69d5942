"""How long the largest commands that are allowed hold the writer, for which every other table waits."""

import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from sqlite3 import Connection
from statistics import median
from typing import Any

from benchmarks.checks import require
from benchmarks.report import Findings, Row, milliseconds
from benchmarks.sizes import Sizes
from bot.core import log, schema
from bot.core.database import Database
from bot.core.entry import EntryRef, EntryView
from bot.core.tables import END
from bot.core.transaction import Caller, Place, Transaction, settle_table
from bot.features.attacks import rules as attacks
from bot.features.calls import rules as calls
from bot.features.characters import rules as characters
from bot.features.conditions import rules as conditions
from bot.features.dice import damage
from bot.features.dice.events import Roll
from bot.features.dice.throwing import Request
from bot.features.fights import rules as fights
from bot.features.rolls import rules as rolls
from bot.features.rosters import cells
from bot.features.rosters import rules as rosters
from bot.features.sessions import rules as sessions
from bot.features.turns import ordering
from bot.features.turns import rules as turns
from bot.features.undo import rules as undo
from mechanics import limits
from mechanics.dice import roll_die
from mechanics.errors import Refusal

_TARGET = 0.25  # seconds
_MOB = limits.CHARACTERS - 1
_ALL = "all goblins"
_ATTRIBUTES = ["Stab", *(f"Lore {one}{other}" for one in "abcdefg" for other in "abcdefg")]
_ONE_ROLL = "One roll"
# Each is at the limit on a group's effort, or just under it.
_LARGEST_ROLLS = ("23d6", "23d100kh12", "d6+s+st+sta+gg+gf+ge", "3x 5d6")


async def largest(sizes: Sizes, folder: Path) -> Findings:
    schema.prepare(folder / "clatter.db")
    db, times = Database(folder / "clatter.db"), defaultdict[str, list[float]](list)
    await db.open()
    try:
        for channel in range(1, sizes.rounds + 1):
            await _play(_Gm(db, channel, times))
    finally:
        await db.close()
    one, rows = median(times.pop(_ONE_ROLL)), []
    for name, held in times.items():
        figure = f"{milliseconds(median(held))}, at worst {milliseconds(max(held))}"
        beside = f"{milliseconds(one)} (one roll)", f"{median(held) / one:.0f} ×"
        rows.append(Row(f"The writer, for {name}", figure, *beside, f"≤ {_TARGET} s", max(held) <= _TARGET))
    return Findings(rows, ["The writer's times run from a write's start to its commit, with no Discord."])


class _Gm:
    """Calling it makes one write at its own table, as a command does, and notes how long that took."""

    def __init__(self, db: Database, channel: int, times: dict[str, list[float]]) -> None:
        self._db, self._times = db, times
        self._caller = Caller(1, "Gail", Place(channel), manages=True)

    async def __call__(self, name: str | None, play: Callable[..., Any], *args: Any) -> Any:
        def work(db: Connection) -> Any:
            tx = Transaction(db, self._caller, settle_table(db, self._caller.place), roll_die)
            result = play(tx, *args)
            log.finish(tx, changed=True)
            return result, log.outdated_cards(tx), turns.moved_on(tx)

        began = time.perf_counter()
        try:
            return (await self._db.write(work))[0]
        finally:
            if name:
                self._times[name].append(time.perf_counter() - began)


async def _play(gm: _Gm) -> None:
    await gm(None, sessions.start, None, True)
    await gm(None, characters.create, characters.NewCharacter("Kenji", ap=limits.AP, npc=True))
    await gm(_ONE_ROLL, rolls.roll_typed, "wota 8 3", Request("Kenji"))
    await _change_sheets(gm)
    await _attack(gm)
    for line in (*_LARGEST_ROLLS, "hilo Stab"):
        _require_all_rolled(await gm(f"`{line}` by {_MOB}", rolls.roll_typed, line, Request(_ALL)))
    called = await gm(f"a call to {_MOB}", calls.call, None, _LARGEST_ROLLS[0], _ALL, Request())
    _require_all_rolled(await gm("Roll for the rest", calls.roll_for_the_rest, _ref(called)))
    await gm("`/turn order by:20d6+Stab`", ordering.set_order, "20d6+Stab")
    for number in range(limits.CONDITIONS):
        wanted = conditions.Wanted(f"Hex {number}", 1, turns=2)
        await gm(f"`/condition add` for {_MOB}", conditions.add, wanted, _ALL)
    await gm(f"a new turn, with {limits.CONDITIONS} conditions on each", turns.next_turn)
    await gm("`/fight end`", fights.end, "away", None, END)
    await gm("undoing that `/fight end`", undo.undo)
    await gm("`/char delete`", characters.delete, _ALL)
    await gm("undoing that deletion", undo.undo)
    await _be_refused(gm)
    await gm(None, characters.delete, _ALL)
    await _spread(gm)
    rows = [cells.Row(f"Beast {n}", 9, 9, dict.fromkeys(_ATTRIBUTES[:8], 3)) for n in range(limits.AWAY)]
    book = cells.Roster(tuple(rows), ())
    await gm(f"`/char import` of {limits.AWAY:,} away, with 8 attributes", rosters.take_in, book, False, True)


async def _spread(gm: _Gm) -> None:
    await gm(None, characters.create, characters.NewCharacter("Imp", "Stab 8", 99, count=150))
    await gm(None, characters.create, characters.NewCharacter("Elf", ap=20, count=49))
    await gm("150 attacking 49", rolls.roll_typed, "wota Stab 3", Request("all imps", target="all elves"))


async def _be_refused(gm: _Gm) -> None:
    try:
        await gm(f"refusing `1000d6` by {_MOB}", rolls.roll_typed, "1000d6", Request(_ALL))
    except Refusal as refusal:
        return require("too much" in str(refusal), f"refused for another reason: {refusal}")
    require(False, "1000d6 was rolled for every goblin")


async def _change_sheets(gm: _Gm) -> None:
    def sheet(value: int) -> str:
        return ", ".join(f"{name} {value}" for name in _ATTRIBUTES)

    each = f"{_MOB} with {len(_ATTRIBUTES)} attributes"
    plan = characters.NewCharacter("Goblin", sheet(1), limits.AP, count=_MOB)
    await gm(f"`/char create` of {each}", characters.create, plan)
    await gm(f"`/char set` of {each}", characters.set_attributes, sheet(2), _ALL)
    await gm("undoing that `/char set`", undo.undo)
    names = [f"Goblin {number}" for number in range(1, _MOB + 1)]
    rows = [cells.Row(name, None, None, dict.fromkeys(_ATTRIBUTES, limits.ART)) for name in names]
    await gm(f"`/char import` of {each}", rosters.take_in, cells.Roster(rows, ()))
    await gm(f"`/ap damage` to a list of {_MOB} names", damage.by_hand, 1, ", ".join(names))


async def _attack(gm: _Gm) -> None:
    line = "wota Stab 25"
    attack = _ref(
        await gm(f"{_MOB} attacking at Art 50", rolls.roll_typed, line, Request(_ALL, target="Kenji"))
    )
    _require_all_rolled(await gm("their Evade", attacks.defend, attack, 1))
    await gm("their damage", damage.apply, attack)
    await gm("undoing that attack", undo.undo, attack)
    await gm(None, attacks.set_stance, "safest", "Kenji")
    met = await gm("the same attack against a stance", rolls.roll_typed, line, Request(_ALL, target="Kenji"))
    _require_all_rolled(met)


def _ref(view: EntryView) -> EntryRef:
    return EntryRef(view.entry.number, view.entry.at)


def _require_all_rolled(view: EntryView) -> None:
    require(len(view.standing(Roll)) == _MOB, f"only {len(view.standing(Roll))} of {_MOB} rolled")
