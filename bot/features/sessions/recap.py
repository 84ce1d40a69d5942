"""A session summed up by character, from what everyone may see."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from bot.core import features, groups, log, replay, views
from bot.core.entry import Entry
from bot.core.events import Undo
from bot.core.records import Change, Reason
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from bot.features.dice.damage import Damage
from bot.features.dice.events import CostNamed, Roll, WithheldRoll
from bot.features.sessions import rules as sessions
from bot.features.sessions.rules import Session
from bot.features.turns.rules import Refresh
from mechanics import names
from mechanics.ap import Pool, VaguePool
from mechanics.errors import Refusal
from mechanics.messages import Text, _

_SUMMED_FIELDS = ("rolls", "secret_rolls", "blind_rolls", "spent", "regained", "dealt", "taken")


@dataclass(slots=True)
class RecapLine:
    """What one character, person or group of NPCs did in a session."""

    name: Text
    pool: Pool | None = None  # This is the pool as the session left it.
    rolls: int = 0
    secret_rolls: int = 0
    blind_rolls: int = 0
    results: Counter[Text] = field(default_factory=Counter)  # A bare total counts under "".
    spent: int = 0
    regained: int = 0
    dealt: int = 0
    taken: int = 0
    steps: list[tuple[int, int]] = field(default_factory=list)  # Each is an entry and the AP after it.
    knockouts: list[int] = field(default_factory=list)  # entry numbers
    group: str | None = None  # An NPC's group is named by this stem.
    fallen: int = 0  # This many of a group's members are K.O.'d.

    @property
    def eventful(self) -> bool:
        return any((self.rolls, self.spent, self.regained, self.dealt, self.taken))


@dataclass(frozen=True, slots=True)
class Recap:
    session: Session
    last_entry: int
    lines: list[RecapLine]  # The busiest comes first.
    turns: dict[int, int]  # This maps an entry to the turn that began there.
    remarks: list[Text]  # Other features add these lines.
    costs: list[tuple[Text, Text]]  # Each is a payer and what they paid.


def recap_of(tx: Transaction, typed: str | None) -> Recap:
    session = sessions.latest(tx) if typed is None else sessions.find(tx, typed)
    if session is None:
        raise Refusal(
            _("There has been no session here yet. /session start begins one; /log shows all rolls.")
        )
    return summarise(tx, session)


def summarise(tx: Transaction, session: Session) -> Recap:
    last = session.last_entry or tx.table.last_entry
    counter = _Counter(tx, session.first_entry)
    for entry in log.between(tx, session.first_entry, last):
        counter.take(entry)
    for entry in log.of_kind(tx, CostNamed, after=last):
        counter.take(entry)  # A cost may be named after its session has ended.
    by_group: defaultdict[object, list[RecapLine]] = defaultdict(list)
    for key, line in counter.lines.items():
        if line.eventful or len({ap for _, ap in line.steps}) > 1:
            by_group[names.fold(line.group) if line.group else key].append(line)
    lines = sorted(map(_folded, by_group.values()), key=lambda line: (-line.rolls, -len(line.steps)))
    viewer, first = Viewer(tx, public=True), session.first_entry
    remarks = [line for feature in features.INSTALLED for line in feature.recap(viewer, first, last)]
    return Recap(session, last, lines, counter.turns, remarks, [*counter.costs.values()])


class _Counter:
    def __init__(self, tx: Transaction, first: int) -> None:
        self._tx, self._first, self._viewer = tx, first, Viewer(tx, public=True)
        self._replay = replay.Replay(tx, first, {}, set())
        self._attackers: dict[int, RecapLine] = {}  # The key is the roll's number.
        self.lines: dict[tuple[int | None, int | None], RecapLine] = {}
        self.turns = {first: 1}
        self._fight_ended = 0  # The turn that this entry began counts once something happens in it.
        self.costs: dict[int, tuple[Text, Text]] = {}  # The key is the roll's number.
        # Somebody who rolled in their own name and then got a character of that name is one line, not two.
        self._namesakes = {
            who.owner_id: who.number
            for who in tx.roster()
            if not who.npc and names.fold(who.name) == names.fold(tx.name_of(who.owner_id))
        }

    def take(self, entry: Entry) -> None:
        moved = self._moves(entry)
        if entry.undone_by or not (shown := views.seen(self._viewer, entry)):
            return
        event = shown.event
        if self._fight_ended and isinstance(event, Roll | WithheldRoll | Damage | Refresh):
            self.turns[self._fight_ended], self._fight_ended = 1, 0
        if isinstance(event, Roll | WithheldRoll):
            line = self._attackers[entry.number] = self._line(entry.character, entry.user_id)
            line.rolls += 1
            if isinstance(event, Roll):
                line.results[event.worded(event.result.id)] += 1
                if event.cost_paid:
                    unnamed = event.label and _("not named ({label})", label=event.label)
                    self.costs[entry.number] = line.name, unnamed
            elif entry.audience.blind:
                line.blind_rolls += 1
            else:
                line.secret_rolls += 1
        elif isinstance(event, CostNamed) and entry.parent in self.costs:
            self.costs[entry.parent] = self.costs[entry.parent][0], event.cost
        elif isinstance(event, Refresh):
            self.turns[entry.number] = event.turn
        elif event.starts_turn and event.refills_everyone:
            self._fight_ended = entry.number
        for change in moved:
            if change.after and not self._viewer.hides(change.character, entry.number):
                self._count(shown, change, change.after)

    def _moves(self, entry: Entry) -> list[Change]:
        """Return how the entry would have moved the pools, had the undone entries never been made."""
        pools = self._replay.pools
        for change in entry.changes:
            if change.reason:
                pools.setdefault(change.character, change.before)
        if isinstance(entry.event, Undo) and entry.event.entries[0] < self._first:
            pools.update((change.character, change.after) for change in entry.changes if change.reason)
            return list(entry.changes)
        opening = entry.number == self._first
        return [change for change in self._replay.play(entry) if opening or change.before != change.after]

    def _count(self, entry: Entry, change: Change, after: Pool) -> None:
        line = self._line(change.character)
        line.pool = self._viewer.fields_of(change, change.character).after
        if change.reason is Reason.DAMAGE:
            damage = entry.event.amount if isinstance(entry.event, Damage) else -change.ap_delta
            line.taken += damage
            line.knockouts += [entry.number] * after.ko
            if entry.parent in self._attackers:
                self._attackers[entry.parent].dealt += damage
        if isinstance(line.pool, VaguePool):
            return
        if not line.steps and change.before and entry.number > self._first:
            line.steps.append((self._first, change.before.ap))
        line.steps.append((entry.number, after.ap))
        if change.reason in (Reason.COST, Reason.EVADE, Reason.SPEND):
            line.spent -= change.ap_delta
        elif change.reason not in (Reason.DAMAGE, Reason.SET, Reason.UNDO) and entry.number > self._first:
            line.regained += change.ap_delta

    def _line(self, character: int | None, user_id: int | None = None) -> RecapLine:
        if character is None:
            character = self._namesakes.get(user_id)
        key = (character, user_id if character is None else None)
        if key not in self.lines:
            who = None if character is None else self._viewer.character(character)
            group = groups.stem(who) if who and who.npc else None
            self.lines[key] = RecapLine(who.name if who else self._tx.name_of(user_id), group=group)
        return self.lines[key]


def _folded(members: list[RecapLine]) -> RecapLine:
    """Return a group as one line, whose AP are those of all its members together."""
    if len(members) == 1:
        return members[0]
    sums: dict[str, Any] = {name: sum(getattr(each, name) for each in members) for name in _SUMMED_FIELDS}
    now, steps = [each.steps[0][1] if each.steps else 0 for each in members], {}
    moves = [(entry, place, ap) for place, each in enumerate(members) for entry, ap in each.steps]
    for entry, place, left in sorted(moves, key=lambda move: move[0]):
        now[place] = left
        steps[entry] = sum(now)
    return RecapLine(
        f"{members[0].group} ×{len(members)}",
        results=sum((each.results for each in members), Counter()),
        steps=list(steps.items()),
        knockouts=sorted(entry for each in members for entry in each.knockouts),
        fallen=sum(bool(each.pool and each.pool.ko) for each in members),
        **sums,
    )
