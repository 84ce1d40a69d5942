"""Pools worked out again from the log, leaving out what has been undone."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

from bot.core import features, log, tables
from bot.core.entry import Entry, Event, InTheWay
from bot.core.events import RulesChanged, Undo
from bot.core.records import Change, Character, Reason
from bot.core.transaction import Transaction
from mechanics.ap import Pool
from mechanics.messages import _

MOST_STEPS = 4000  # A replay is bounded, because other tables' writes wait for it.


class Replay:
    """Some characters' pools, followed through entries from the oldest on."""

    def __init__(self, tx: Transaction, first: int, pools: dict[int, Pool | None], deleted: set[int]) -> None:
        self.pools = pools
        self.played: list[Entry] = []
        self.impossible = defaultdict[int, list[Entry]](list)  # entries that could not happen, by character
        self.forgotten: set[int] = set()  # /forget deleted these characters, and left no entry to say when.
        self.away: set[int] = set()
        self._deleted = deleted
        self._before_refills: defaultdict[int, list[tuple[int, Pool]]] = defaultdict(list)
        self._rules = tx.table.rules
        for entry in log.of_kind(tx, RulesChanged, first - 1, newest_first=True):
            self._rules = entry.event.applied(self._rules, forward=False)

    def play(self, entry: Entry) -> list[Change]:
        """Apply an entry to the pools that are followed, and return its changes to them."""
        event = entry.event
        if entry.undone_by or isinstance(event, Undo):
            return []
        for change in entry.changes:
            if change.away:
                (self.away.add if change.away[1] else self.away.discard)(change.character)
        if isinstance(event, RulesChanged):
            self._rules = event.applied(self._rules, forward=True)
        changes = {change.character: change for change in entry.changes if change.character in self.pools}
        if event.refills_everyone:
            pooled = (number for number, pool in self.pools.items() if pool)
            gone = self._deleted | self.away
            refilled = (number for number in pooled if number in changes or number not in gone)
            return [self._move(entry, Change(number, Reason.REFILL)) for number in refilled]
        for number, change in changes.items():
            if change.deleted:
                (self._deleted.add if change.deleted[1] else self._deleted.discard)(number)
            elif number in self._deleted and number not in self.forgotten and entry.user_id:
                self.impossible[number].append(entry)
        return [self._move(entry, change) for change in changes.values() if change.reason]

    def would_have_felled(self, number: int, damage: int, roll: int) -> bool:
        """Return whether late damage would have felled the character before any refill since `roll`.

        The damage also stays on those earlier pools, so that stalling never helps.
        """
        earlier, felled = self._before_refills[number], False
        for place in reversed(range(len(earlier))):
            refill, pool = earlier[place]
            if refill < roll:
                break
            earlier[place] = refill, (hurt := pool.damaged(damage, self._rules))
            felled |= hurt.ko and not pool.ko
        return felled

    def _move(self, entry: Entry, change: Change) -> Change:
        number, event = change.character, entry.event
        before = self.pools[number]
        after = event.moved(before, change, self._rules)
        if after is None:
            self.impossible[number].append(entry)
            after = before
        elif (blow := event.late_blow(entry)) and self.would_have_felled(number, *blow):
            after = after.felled()
        elif before and event.refills:
            self._before_refills[number].append((entry.number, before))
        self.pools[number] = after
        return Change(number, change.reason, before, after)


def since(tx: Transaction, cast: Collection[int], first: int) -> dict[int, Replay]:
    """Replay each character's pool from entry `first`, or from as much earlier as it takes to be right."""

    def require_within(most: int, groups: Mapping[int, Collection[int]]) -> None:
        for start, group in groups.items():
            most -= log.steps_to_replay(tx, group, _replayed_for_all(), start, most)
            if most < 0:
                raise InTheWay(
                    _("Too much has been played since #{first} for me to work it all out again.", first=first)
                )

    if not cast:
        return {}
    require_within(MOST_STEPS, {first: cast})
    groups = _starts(tx, cast, first)
    # Going further back repeats the work of earlier undos, which must not use up this one's allowance.
    require_within(2 * MOST_STEPS, groups)
    replays = [_replay(tx, group, start) for start, group in groups.items()]
    return {number: replay for replay in replays for number in replay.pools}


def hurt(tx: Transaction, target: Character, amounts: Iterable[int], attack: int | None) -> list[Pool]:
    """Return the target's pool after each blow, until one fells them. Blows may land late, from `attack`."""
    assert target.pool
    pool, pools, late = target.pool, [], None
    refills = (kind for kind in features.events() if kind.refills)
    if attack and any(next(log.of_kind(tx, kind, attack), None) for kind in refills):
        with suppress(InTheWay):  # A blow that is too old to replay lands on the pool as it is now.
            late = since(tx, [target.number], attack)[target.number]
    for amount in amounts:
        pool = pool.damaged(amount, tx.table.rules)
        if attack and late and late.would_have_felled(target.number, amount, attack):
            pool = pool.felled()
        pools.append(pool)
        if pool.ko:
            break
    return pools


def _replayed_for_all() -> list[type[Event]]:
    return [kind for kind in features.events() if kind.replayed_for_all]


def _starts(tx: Transaction, cast: Collection[int], first: int) -> dict[int, set[int]]:
    """Return the cast in groups, by the entry from which each group must be replayed.

    A pool in the log is stale if an earlier change to it has been undone since. Late damage also needs
    the pool as it was at its attack.
    """
    groups = {first: set(cast)}
    blows = (kind for kind in features.events() if kind.lands_late)
    for number, earliest in log.references_back(tx, [Undo, *blows]):
        if number < min(groups):
            break
        if passed := [start for start in groups if earliest < start <= number]:
            touched = _touched_by(tx, log.get(tx, number), cast)
            for start in passed:
                groups.setdefault(earliest, set()).update(groups[start] & touched)
                groups[start] -= touched
            groups = {start: group for start, group in groups.items() if group}
    return groups


def _touched_by(tx: Transaction, entry: Entry, cast: Collection[int]) -> set[int]:
    """Return the characters whose pools an undo or a late blow may have changed since its cause."""
    if not isinstance(entry.event, Undo):
        return {change.character for change in entry.changes}
    if log.get(tx, entry.event.entries[0]).event.touches_every_pool:
        return set(cast)
    # Whether somebody was away decides whether a new turn refilled them.
    return log.pools_moved_by(tx, entry.event.entries) | {c.character for c in entry.changes if c.away}


def _replay(tx: Transaction, cast: Collection[int], start: int) -> Replay:
    played = log.to_replay(tx, cast, _replayed_for_all(), start)
    logged = {c.character: c.deleted[0] for entry in reversed(played) for c in entry.changes if c.deleted}
    deleted = {number for number in cast if logged.get(number, tx.character(number).deleted)}
    replay = Replay(tx, start, {number: _pool_before(tx, number, start) for number in cast}, deleted)
    replay.played, replay.forgotten = played, deleted - logged.keys()
    was_away = {c.character: c.away[0] for entry in reversed(played) for c in entry.changes if c.away}
    replay.away = {number for number in cast if was_away.get(number, tx.character(number).away)}
    for entry in played:
        replay.play(entry)
    return replay


def _pool_before(tx: Transaction, character: int, entry: int) -> Pool | None:
    changes = tables.changes_to(tx, character, before=entry)
    return next((change.after for _, change in changes if change.reason), None)
