"""Making, answering and closing a call."""

import dataclasses
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from bot import text
from bot.core import groups, log, rights, views
from bot.core.entry import Entry, EntryRef, EntryView, Forgotten, Plain
from bot.core.features import Wait
from bot.core.records import Audience, Character, Count, Public
from bot.core.rights import NotAllowed
from bot.core.transaction import Transaction
from bot.core.views import Ambiguous, Outdated
from bot.core.visibility import Viewer
from bot.features.clocks import rules as clocks
from bot.features.dice import throwing
from bot.features.dice.events import Result, Roll, Rolling
from bot.features.dice.throwing import Effort, Plan, Request
from bot.features.saved import rules as saved
from mechanics import attributes, hilo, limits, names
from mechanics.errors import Refusal
from mechanics.game import Sheet
from mechanics.games import Line
from mechanics.messages import Text, _

_FOR_GMS = _("Only a GM can make, finish or close a call.")
_MOST_ASKED = 5  # A form holds this many fields at most.


class Call(Rolling, frozen=True, tag="call", kw_only=True):
    """A GM asks several characters for one roll each. The rolls are its children."""

    characters: Public[Annotated[list[Count], Meta(max_length=limits.CHARACTERS)]]
    everyone: Public[bool] = False  # Players who have joined since may then answer too.
    blind: Public[bool] = False
    closed: Public[bool] = False

    undo_is_for_gms = True
    undo_asks_first = True
    rolled_by_others = True

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(self.characters)

    @property
    def waits(self) -> str | None:
        return None if self.closed or not self.inputs else CALL.id

    @property
    def formula(self) -> str:
        asked = self.asked()
        return asked[0].write(asked[1]) if asked else ""

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self

    def erased(self, person: Forgotten, entry: Entry) -> Self:
        return replace(self, label="", inputs={}) if person.owns(entry) else self

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        calls = _("{who} calls for a roll", who=view.who(entry))
        return text.dotted(calls, text.safe(self.formula), text.safe(self.label))

    def revealed(self) -> Self:
        return replace(self, blind=False)


class CallClosed(Plain, frozen=True, tag="call_closed"):
    undo_is_for_gms = True

    def reverse(self, tx: Transaction, entry: Entry, redo: bool) -> Text | None:
        if isinstance(call := (parent := log.get(tx, entry.parent or entry.number)).event, Call):
            log.amend(tx, parent, event=replace(call, closed=redo))
        return None

    def shown(self, viewer: Viewer, entry: Entry) -> Self | None:
        return self

    def words(self, view: EntryView, entry: Entry, in_full: bool) -> Text:
        return _("{who} closes the call, #{parent}", who=view.who(entry), parent=entry.parent or 0)


class CallDue(Wait):
    id, rank = "call", 50
    unanswered = """EXISTS (
        SELECT 1 FROM entries AS call, json_each(call.event, '$.characters') AS called
        WHERE call.table_id = :table AND call.number = asking.number AND NOT EXISTS (
            SELECT 1 FROM entries INDEXED BY entries_by_parent WHERE table_id = :table
            AND parent = asking.number AND character = called.value AND undone_by IS NULL))"""

    def live(self, tx: Transaction, asking: list[Entry]) -> list[Entry]:
        return [entry for entry in asking if still_to_roll(tx, entry)]

    def owners(self, tx: Transaction, entry: Entry) -> list[int | None]:
        return [who.owner_id for who in still_to_roll(tx, entry)]

    def words(self, tx: Transaction, view: EntryView) -> Text:
        entry, called = view.standing(Call)[0]
        missing = text.several([who.name for who in still_to_roll(tx, entry)])
        return _("{names} to roll: {label}", names=missing, label=text.safe(called.label or called.formula))


CALL = CallDue()


class NeedsNumbers(Refusal):
    """The roller's sheet has no attribute for some words of the call, or has several."""

    def __init__(self, who: Character | None, lacking: list[str]) -> None:
        super().__init__(_("Give a number for {names}.", names=names.listed(lacking)))
        self.character = who.number if who else 0
        self.lacking = lacking


def call(
    tx: Transaction, trait: str | None, dice: str | None, who: str | None, request: Request
) -> EntryView:
    rights.require_gm_if_named(tx, _FOR_GMS)
    if (trait is None) == (dice is None):
        raise Refusal(_("Say what to roll: trait for Hilo, like Daring-1, or else dice, like d20+Wits."))
    line = Line(hilo.GAME, hilo.Options(trait or "")) if dice is None else saved.expand_for_anyone(tx, dice)
    plan = throwing.plan_of(tx, line, request)
    plan.game.check(plan.options, Sheet(None))
    _require_no_hidden_clock(tx, plan)
    cast = [w for w in tx.roster() if not w.npc and not w.ko] if who is None else groups.find(tx, who)
    for each in cast:
        rights.require_shown(tx, each)
    _ready(tx, plan, cast, Effort(plan))
    numbers = [each.number for each in cast]
    called = Call(**plan.fields(), characters=numbers, everyone=who is None, blind=request.blind)
    return views.of_card(tx, log.record(tx, called))


def answer(tx: Transaction, ref: EntryRef, character: int = 0, numbers: Sequence[str] = ()) -> EntryView:
    """Roll for one of the caller's characters. `numbers` stand in for the attributes that they lack."""
    entry, called = _open(tx, ref)
    plan, who = _plan(tx, entry, called), _roller(tx, entry, called, character)
    who = who and throwing.acting(tx, who)
    own = who.attributes if who else {}
    values = dict(own)
    if len(lacking := _lacking(plan, throwing.sheet_now(tx, None, values))) != len(numbers):
        raise NeedsNumbers(who, lacking)
    for name, typed in zip(lacking, numbers, strict=True):
        values[name] = attributes.checked_value(name, attributes.read_sum(typed, own).value)
    if who and plan.game.spends_ap:
        rights.require_able(tx, who)
    _effort_so_far(tx, entry, plan).rehearse(throwing.sheet_now(tx, who, values))
    _throw(tx, entry, plan, who, values)
    return views.of_card(tx, entry)


def roll_for_the_rest(tx: Transaction, ref: EntryRef) -> EntryView:
    """Roll for everyone who has not. Those who cannot roll as they stand are left, and hold up nobody."""
    rights.require_gm_if_named(tx, _FOR_GMS)
    entry, called = _open(tx, ref)
    plan, missing = _plan(tx, entry, called), still_to_roll(tx, entry)
    ready = _ready(tx, plan, missing, _effort_so_far(tx, entry, plan))
    if not ready and missing:
        left = names.listed([who.name for who in missing])
        raise Refusal(
            _("{names} cannot roll this as they stand. Press Roll to give a number, or Close.", names=left)
        )
    if not ready:
        raise Outdated(_("Nobody is left to roll for."))
    for who in ready:
        _throw(tx, entry, plan, who, who.attributes)
    return views.of_card(tx, entry)


def close(tx: Transaction, ref: EntryRef) -> EntryView:
    rights.require_gm_if_named(tx, _FOR_GMS)
    entry, called = _open(tx, ref)
    log.amend(tx, entry, event=replace(called, closed=True))
    log.record(tx, CallClosed(), parent=entry.number, audience=entry.audience)
    return views.of_card(tx, entry)


def still_to_roll(tx: Transaction, entry: Entry) -> list[Character]:
    """Return the characters who have yet to answer a call. Any other entry has none."""
    if not isinstance(entry.event, Call):
        return []
    rolled = {child.character for child in log.children(tx, entry) if isinstance(child.event, Roll)}
    cast = (tx.character(number) for number in entry.event.characters if number not in rolled)
    return [who for who in cast if not who.absent]


def _require_no_hidden_clock(tx: Transaction, plan: Plan) -> None:
    """Refuse a call that would post a hidden clock's name, and then ask each player for its number."""
    if not (hidden := [clock.name for clock in clocks.seen_by(Viewer(tx)) if clock.hidden]):
        return
    values = {name: limits.ART for who in tx.roster() for name in who.attributes}
    lacking: list[str] = []
    with suppress(Refusal):  # Any other fault shows when somebody rolls with their own sheet.
        lacking = _lacking(plan, throwing.sheet_now(tx, None, values))
    for name in (name for word in lacking for name in names.matches(word, hidden)):
        raise Refusal(_("{name} is a hidden clock, so it serves only in your own secret rolls.", name=name))


def _open(tx: Transaction, ref: EntryRef) -> tuple[Entry, Call]:
    entry, called = views.pressed(tx, ref, Call)
    if not called.waits or entry.number < tx.table.era:
        raise Outdated(_("This call is closed."))
    return entry, called


def _plan(tx: Transaction, entry: Entry, called: Call) -> Plan:
    return dataclasses.replace(Plan.of(tx, entry, called), readers="gms" if called.blind else "table")


def _roller(tx: Transaction, entry: Entry, called: Call, character: int) -> Character | None:
    """Return whom the caller rolls for, or None if they have no character and roll in their own name."""
    rolled = [child for child in log.children(tx, entry) if isinstance(child.event, Roll)]
    own = tx.own()
    joined = [w for w in own if not w.ko and (w.away if w.number in called.characters else called.everyone)]
    answered = {child.character for child in rolled}
    left = still_to_roll(tx, entry) + [who for who in joined if who.number not in answered]
    if character:
        left = [who for who in left if who.number == character and tx.may_act_for(who)]
    mine = [who for who in left if who in own or character or (who.npc and tx.is_gm)]
    if len(mine) == 1:
        return mine[0]
    if choices := mine or (left if tx.is_gm else []):
        raise Ambiguous(_("Who rolls?"), {who.name: {"character": who.number} for who in choices})
    if character or any(rights.is_roller(tx, child) for child in rolled):
        raise Refusal(_("You have already rolled for this call."))
    if own or not called.everyone:
        raise NotAllowed(_("This call is not for you: its card says whom it waits for."))
    return None


def _effort_so_far(tx: Transaction, entry: Entry, plan: Plan) -> Effort:
    effort = Effort(plan)
    for child in log.children(tx, entry):
        if isinstance(child.event, Roll):
            effort.count(child.event.result)
    return effort


def _ready(tx: Transaction, plan: Plan, cast: list[Character], effort: Effort) -> list[Character]:
    """Return those who can roll as they stand. Refuse too much work."""
    ready = []
    for who in cast:
        try:
            if who.able or not plan.game.spends_ap:
                effort.rehearse(throwing.sheet_now(tx, who))
                ready.append(who)
        except Refusal:
            # The attempt counts as work too. If the refusal was for too much work, this raises it again.
            effort.count(Result([], "", {}))
    return ready


def _lacking(plan: Plan, sheet: Sheet) -> list[str]:
    """Return the words of the roll that the sheet gives no clear number for."""
    lacking: list[str] = []
    while True:
        try:
            values = {**(sheet.values or {}), **dict.fromkeys(lacking, limits.ART)}
            plan.game.check(plan.options, dataclasses.replace(sheet, values=values))
        except attributes.Unclear as unclear:
            if unclear.word in lacking or len(lacking) == _MOST_ASKED:
                raise
            lacking.append(attributes.checked_name(unclear.word))
            continue
        except Refusal:
            if not lacking:  # With words lacking, the refusal may be the fault of the stand-in values.
                raise
        return lacking


def _throw(
    tx: Transaction, entry: Entry, plan: Plan, who: Character | None, values: Mapping[str, int]
) -> None:
    user_id = (who and who.owner_id) or tx.caller.user_id
    audience = Audience(plan.readers, entry.audience.thread_id)
    throwing.throw(tx, plan, who, 0, values, user_id=user_id, parent=entry.number, audience=audience)
