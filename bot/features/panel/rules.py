"""What the panel offers, and what its taps do."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from bot.core import features, groups, receipts, rights, waiting
from bot.core.entry import EntryView
from bot.core.records import Character, Count, Id, Record, Stance, TableRules
from bot.core.store import Store
from bot.core.transaction import Transaction
from bot.core.views import Outdated
from bot.core.visibility import Viewer
from bot.core.waiting import Waiting
from bot.features.attacks import rules as attacks
from bot.features.characters import rules as characters
from bot.features.clocks import rules as clocks
from bot.features.clocks.rules import Clock
from bot.features.conditions import holding
from bot.features.conditions.events import by_character
from bot.features.dice import throwing
from bot.features.dice.events import Effect
from bot.features.dice.throwing import Request
from bot.features.panel import splits
from bot.features.panel.splits import Outlook
from bot.features.rolls import rules as rolls
from bot.features.saved import rules as saved
from bot.features.turns import rules as turns
from bot.features.turns.rules import Turn
from bot.worker.declaring import FIGURES, job
from mechanics import hilo, names, wota
from mechanics.ap import Pool, Rules, VaguePool, for_odds
from mechanics.attributes import Sum
from mechanics.errors import Refusal
from mechanics.games import Line
from mechanics.messages import Text, _
from mechanics.variants import Variant

NO_TARGET = -1  # "No target" was picked on purpose.
_PARTY = -2
SIDES = {_PARTY: groups.PARTY, -3: groups.FOES}  # A group may aim at one of these.
Race = tuple[int, Pool, Pool, TableRules, Stance, Variant]

# A double tap presses one drawing of the panel twice, so the interaction that drew it is claimed.
_DOUBLE_TAP = _("That was a double tap: the first has been rolled, and this one has not.")


class Choices(Record, frozen=True):
    """What is picked in somebody's panel. 0 means that nothing has been picked."""

    character: Count = 0
    group: bool = False  # The character's whole group acts.
    attribute: int = 0  # This is a key, so that no typed text is stored here or put in a button's id.
    target: Annotated[int, Meta(ge=min(SIDES))] = 0
    effect: Effect = "damage"


class LastChoices(Record, frozen=True):
    user_id: Id
    choices: Choices


PANELS = Store("panels", LastChoices, key=["user_id"], exported=False, undone=False, owner="user_id")


@dataclass(frozen=True, slots=True)
class Panel:
    table_id: int
    choices: Choices  # Any choice that no longer applies has been replaced.
    waiting: list[tuple[Waiting, EntryView]]
    actors: list[Character]  # The caller may pick any of these.
    cast: list[Character]  # This is the character who is picked, or their group.
    attribute: str | None
    working: Sum | None  # This is the Art of a WotA action with that attribute, if one can be taken.
    targets: list[Character]
    target: Character | None
    first_target: Character | None  # This is the target, or the first of the side that is aimed at.
    sides: list[int]  # These keys of SIDES have several targets.
    saved: list[str]
    rules: TableRules
    finishing: list[Character]  # Done would finish the turn of these.
    fallen: list[Character]  # These are the caller's own characters who are K.O.'d.
    lines: list[Text]  # Other features add these lines.
    conditions: list[Text]  # These are the conditions of the cast and of the target.
    era: int
    turn: Turn
    answers_for: set[int | None]
    is_gm: bool
    runs_table: bool  # The caller is a GM, and the table has been set up to have one.
    has_pools: bool  # Without any, the table has no use for WotA.
    trait: Sum | None  # This is the trait of a Hilo roll, at a table without pools.
    clocks: list[Clock]  # These too are only for such a table.
    uneven: bool  # Some of the group roll other dice than the one whose figures are shown.

    @property
    def art(self) -> int:
        return self.working.value if self.working else 0

    @property
    def actor(self) -> Character | None:
        """The character who acts. In a group, that is the first who can."""
        return _first_able(self.cast)

    @property
    def own(self) -> list[tuple[Waiting, EntryView]]:
        """The questions that are the reader's own. A GM's others are those of players."""
        return [(each, view) for each, view in self.waiting if self.answers_for.intersection(each.owners)]

    def holds_up_play(self, after: int = 0) -> bool:
        """Return whether others wait for the reader to answer a question that is later than entry `after`."""
        return any(each.kind.holds_up_others and each.view.entry.number > after for each, _view in self.own)

    @property
    def outlooks(self) -> tuple[Outlook, ...]:
        target, effect = self.first_target, self.choices.effect
        if target is None or effect == "heal":
            return splits.outlooks(self.art, dataclasses.replace(self.rules, evade_cap=0), None, 0, False)
        return splits.outlooks(self.art, self.rules, for_odds(target.pool), target.stance, effect == "damage")

    @property
    def needs_target(self) -> bool:
        """Whether a WotA action waits for a target. A heal always does, and so does any action near a foe."""
        if self.choices.effect == "heal":
            return self.target is None and self.choices.target not in SIDES
        return not self.choices.target and any(_is_foe(self.actor, who) for who in self.targets)

    @property
    def race(self) -> Race | None:
        """The arguments of `recommended`, or None if the K.O. race does not decide the best Rhythm."""
        actor, target = self.actor, self.target
        if not (actor and actor.pool and target and target.pool and self.choices.effect == "damage"):
            return None
        if isinstance(target.pool, VaguePool) or not (self.working and self.working.is_repeatable):
            return None
        return self.art, actor.pool, target.pool, self.rules, target.stance, self.rules.variant


def open_for(tx: Transaction, character: rights.Which | None = None) -> Panel:
    """Return the panel with the caller's last choices, on the character who is up if that is theirs."""
    last, turn = PANELS.get(tx, tx.caller.user_id), turns.current(tx)
    choices = last.choices if last else Choices()
    if character is not None:
        cast = groups.controlled(tx, character)
        if len(cast) > 1 and cast not in groups.among(rights.known(tx)).values():
            raise Refusal(_("The panel takes one character, or one group like Goblin *. /wota takes a list."))
        choices = replace(choices, character=cast[0].number, group=len(cast) > 1)
    elif turn.up and turn.up.owner_id == tx.caller.user_id:
        choices = replace(choices, character=turn.up.number, group=False)
    elif tx.is_gm:
        choices = _on_next_npc(tx, turn, choices)
    return show(tx, choices)


def after(tx: Transaction, choices: Choices) -> Panel:
    """Return the panel that follows an action. If the actor's turn is over, it moves to whoever is up."""
    panel = _controls(tx, choices)
    return _with_waiting(tx, panel) if panel.finishing else open_for(tx)


def choose(tx: Transaction, shown: Choices, picked: Choices) -> Panel:
    """Store a pick, and return the new panel. A target picked for another purpose or side is dropped."""
    before, now = _controls(tx, shown), _controls(tx, picked)
    heals, is_foe = picked.effect == "heal", _is_foe(now.actor, now.target)
    was_foe = _is_foe(before.actor, before.target)
    if picked.target != shown.target:
        if heals and is_foe and before.target and not was_foe:
            picked = replace(picked, effect="damage")  # Picking a foe after a heal means an attack.
    elif heals == is_foe and (shown.effect == "heal") != was_foe and now.target:
        picked = replace(picked, target=0)
    panel = show(tx, picked)
    _remember(tx, panel.choices)
    tx.is_play = False
    return panel


def show(tx: Transaction, choices: Choices) -> Panel:
    return _with_waiting(tx, _controls(tx, choices))


def act(tx: Transaction, choices: Choices, drawn: int, rhythm: int | None) -> EntryView:
    """Roll a WotA action with this Rhythm, or a Hilo roll if the Rhythm is None."""
    receipts.claim(tx.db, drawn, "panel", _DOUBLE_TAP)
    who = rights.controlled(tx, rights.find(tx, choices.character, away_too=True))
    if not (attribute := rights.keyed(who.attributes, choices.attribute)):
        raise Refusal(_("{name} no longer has that attribute. Press Act for a new panel.", name=who.name))
    _remember(tx, choices)
    if rhythm is None:
        return rolls.roll(tx, Line(hilo.GAME, hilo.Options(attribute)), Request(_which(tx, choices)))
    aimed_at = groups.sides(tx.roster())[SIDES[choices.target]] if choices.target in SIDES else []
    for entry, declared in attacks.attacks_on(tx, [choices.target, *(each.number for each in aimed_at)]):
        if who.number in declared.named[1:]:
            raise Refusal(
                _(
                    "The last attack of {name} on them, #{number}, still waits for its Evade.",
                    name=who.name,
                    number=entry.number,
                )
            )
    return rolls.roll(tx, Line(wota.GAME, wota.Options(attribute, rhythm)), _aimed(tx, choices))


def roll_saved(tx: Transaction, choices: Choices, drawn: int, key: int) -> EntryView:
    receipts.claim(tx.db, drawn, "panel", _DOUBLE_TAP)
    if not (name := rights.keyed(saved.listing(tx), key)):
        raise Refusal(_("You no longer have that saved roll."))
    which = _which(tx, choices)
    takes_target = saved.expand(tx, name, which)[1].game.takes_target
    return rolls.roll_typed(tx, name, _aimed(tx, choices) if takes_target else Request(which))


def finish(tx: Transaction, choices: Choices) -> EntryView:
    _remember(tx, choices)
    turn, cast = turns.current(tx), groups.controlled(tx, _which(tx, choices))
    return turns.finish_for(tx, turn, _finishing(tx, turn, cast) or cast)


def forget_choices(tx: Transaction, user_id: int) -> None:
    """Have a person's panel open on the character whom they have just made active."""
    PANELS.remove(tx, user_id=user_id)


def fill_in(tx: Transaction, character: int, name: str, sheet: str, pool: str) -> EntryView:
    """Apply the panel's form: set the attributes of `character`, or create a character if that is 0."""
    if character:
        return characters.set_attributes(tx, sheet, character)
    size = names.whole_number(pool)
    return characters.create(tx, characters.NewCharacter(name, sheet.strip() or None, size))


# The search counts its own work, and stops long before the deadline on any but a very busy machine.
@job(FIGURES, deadline=10, cached=True)
def recommended() -> Callable[[int, Pool | None, Pool | None, Rules, str | int, Variant], int]:
    """Find the best Rhythm from an Art, both sides' pools, the rules, a stance and a variant."""
    from mechanics.advice import recommended

    return recommended


def _on_next_npc(tx: Transaction, turn: Turn, choices: Choices) -> Choices:
    """Move a GM's choices to the NPC who is next to act, with their group if it is next as a whole."""
    last = tx.character(choices.character) if choices.character else rights.active(tx)
    is_next = [who for who in turn.to_act if who.npc or turn.ordered]
    is_busy = last and (not last.npc or last.hidden or last in is_next)
    if not is_next or not is_next[0].npc or (is_busy and not turn.ordered):
        return choices
    first, key = is_next[0], groups.key(is_next[0])
    if last and groups.key(last) == key:  # The GM has chosen whether this group acts as one.
        return replace(choices, character=first.number)
    mates = [who for who in turn.cast if groups.key(who) == key and who.able]
    together = len(mates) > 1 and mates == is_next[: len(mates)]
    return replace(choices, character=first.number, group=together, target=0 if together else choices.target)


def _with_waiting(tx: Transaction, panel: Panel) -> Panel:
    return dataclasses.replace(panel, waiting=waiting.for_caller(tx))


def _controls(tx: Transaction, choices: Choices) -> Panel:
    """Return the panel without the questions that wait."""
    known, turn, viewer = rights.known(tx), turns.current(tx), Viewer(tx)
    own = tx.own()
    others = [who for who in known if who not in own and tx.is_gm]
    actors = [who for who in own + sorted(others, key=lambda who: not who.npc) if not who.ko]
    mobs = {
        stem: members
        for stem, members in groups.among(w for w in actors if not w.away).items()
        if len(members) > 1
    }
    cast = _cast(tx, choices, actors, mobs)
    actor = _first_able(cast)
    sheet = actor.attributes if actor else {}
    highest = max(sheet, key=lambda name: sheet[name], default=None)
    attribute = rights.keyed(sheet, choices.attribute) or highest
    shown = [who for who in known if not who.hidden]
    if choices.effect == "heal":
        targets = [who for who in shown if who.pool]
    else:
        targets = [who for who in shown if not who.ko and who not in cast]
    # The other side comes first, except for a heal.
    targets.sort(key=lambda who: (who.npc == bool(actor and actor.npc)) != (choices.effect == "heal"))
    target = next((who for who in targets if who.number == choices.target), None)
    standing = groups.sides([who for who in targets if not who.ko])
    sides = [key for key, side in SIDES.items() if cast[1:] and standing[side][1:]]
    aim = choices.target
    if not aim and _PARTY in sides and actor and actor.npc and choices.effect == "damage":
        aim = _PARTY
    first_target = target or (standing[SIDES[aim]][0] if aim in sides else None)
    has_pools = any(who.pool for who in (*known, *own))
    arts = [throwing.art_now(tx, who, attribute) for who in cast if who.able and attribute and has_pools]
    held = holding.seen(viewer, [*cast, *([target] if target else [])])
    ticking = [] if has_pools else clocks.seen_by(viewer)
    remarks = [line for feature in features.INSTALLED for line in feature.panel(viewer)]
    settled = Choices(
        actor.number if actor else 0,
        len(cast) > 1,
        rights.key_of(attribute or ""),
        target.number if target else aim if aim in (NO_TARGET, *sides) else 0,
        choices.effect,
    )
    return Panel(
        tx.table.id,
        settled,
        [],
        actors,
        cast,
        attribute,
        arts[0] if arts else None,
        [viewer.character(who.number) for who in targets],
        target and viewer.character(target.number),
        first_target and viewer.character(first_target.number),
        sides,
        list(saved.listing(tx)),
        tx.table.rules,
        _finishing(tx, turn, cast),
        [who for who in own if who.ko],
        [*(clocks.status(clock) for clock in ticking if not clock.hidden), *remarks],
        by_character([c for c in held if not (c.hidden or tx.character(c.character).hidden)], tx.character),
        tx.table.era,
        turns.as_seen(turn, viewer),
        waiting.answers_for(tx),
        tx.is_gm,
        tx.is_gm and bool(tx.gms),
        has_pools,
        throwing.trait_now(tx, actor, attribute) if actor and attribute and not has_pools else None,
        ticking,
        len({art and art.value for art in arts}) > 1,
    )


def _aimed(tx: Transaction, choices: Choices) -> Request:
    now = _controls(tx, choices)
    if choices.target and not now.choices.target:
        raise Outdated(_("That target has fallen or gone. Pick another."))
    # A saved roll can be made from a panel that has no target menu.
    if now.needs_target and now.art:
        raise Outdated(_("Pick a target first."))
    return Request(
        _which(tx, choices),
        target=SIDES.get(choices.target) or max(choices.target, 0) or None,
        effect=choices.effect,
    )


def _first_able(cast: list[Character]) -> Character | None:
    return next((who for who in cast if who.able), next(iter(cast), None))


def _is_foe(actor: Character | None, other: Character | None) -> bool:
    return actor is not None and other is not None and actor.npc != other.npc


def _finishing(tx: Transaction, turn: Turn, cast: list[Character]) -> list[Character]:
    """Return whom Done would finish. In an order, those of a group whose place is later are left out."""
    if (up := turn.up) and up in cast:
        in_a_row = takewhile(cast.__contains__, turn.to_act)
        finishing = [*in_a_row, *turns.finishing_with(tx, turn, up)]
        return [who for who in turn.to_act if who in finishing]
    return [who for who in cast if who.able and not who.away and who.number not in turn.done]


def _cast(
    tx: Transaction, choices: Choices, actors: list[Character], mobs: dict[str, list[Character]]
) -> list[Character]:
    if choices.group and (stem := groups.stem(tx.character(choices.character))):
        for name, members in mobs.items():
            if names.fold(name) == names.fold(stem):
                return members
    active = rights.active(tx)
    for number in (choices.character, active and active.number):
        if picked := [who for who in actors if who.number == number]:
            return picked
    # A GM is never handed a player's character, or a hidden one, unasked.
    return [who for who in actors if who.owner_id in (None, tx.caller.user_id) and not who.hidden][:1]


def _which(tx: Transaction, choices: Choices) -> rights.Which | None:
    return groups.picked(tx, choices.character, choices.group) or None


def _remember(tx: Transaction, choices: Choices) -> None:
    tx.introduce()
    PANELS.save(tx, LastChoices(tx.caller.user_id, choices))
