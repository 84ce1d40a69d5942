"""Filling in an odds question from the table: attributes, pools and rules."""

from dataclasses import dataclass, replace

from bot.model.records import Character
from bot.play import rights, saved
from bot.play.transaction import Transaction
from mechanics import ap, hilo, limits, notation, ordinary, wota
from mechanics.ap import KoRule, OverspendRule, Pool
from mechanics.attributes import Sum, read_sum
from mechanics.errors import Refusal
from mechanics.notation import bounds, reading
from mechanics.notation.tree import Dice
from mechanics.race import Matchup

# A roll within both of these takes a few milliseconds.
_FEW_DICE = 12
_FEW_TOTALS = 200


@dataclass(frozen=True, slots=True)
class Tried:
    """Rules to count by in place of the table's."""

    ko: KoRule | None = None
    overspend: OverspendRule | None = None

    def at(self, tx: Transaction) -> ap.Rules:
        rules = tx.table.rules
        ko, overspend = self.ko or rules.ko, self.overspend or rules.overspend
        return ap.Rules(rules.evade_cap, rules.evade_cost, rules.wounds, ko, overspend)


@dataclass(frozen=True, slots=True)
class HiloQuestion:
    trait: Sum
    versus: Sum | None
    private: bool


@dataclass(frozen=True, slots=True)
class DiceQuestion:
    dice: str
    versus: str | None
    attributes: dict[str, int]  # only those that it uses
    private: bool


@dataclass(frozen=True, slots=True)
class WotaOptions:
    art: str
    rhythm: int | None = None
    evade: int | None = None
    target: str | None = None
    ap: int | None = None
    target_ap: int | None = None
    character: str | None = None
    tried: Tried = Tried()


@dataclass(frozen=True, slots=True)
class WotaQuestion:
    art: Sum
    rhythm: int | None
    matchup: Matchup
    attacker: Character | None
    target: Character | None
    private: bool


def hilo_question(tx: Transaction, typed: str, versus: str | None, character: str | None) -> HiloQuestion:
    actor = rights.actor(tx, character)
    traits = [
        read_sum(text, actor.attributes if actor else {}) for text in (typed, versus) if text is not None
    ]
    for trait in traits:
        limits.within("The trait", trait.value, -limits.TRAIT, limits.TRAIT)
    private = _confidential(actor, any(trait.attributes for trait in traits))
    return HiloQuestion(traits[0], None if versus is None else traits[1], private)


def wota_question(tx: Transaction, typed: WotaOptions) -> WotaQuestion:
    actor = rights.actor(tx, typed.character)
    art = read_sum(typed.art, actor.attributes if actor else {})
    wota.split(art.value, typed.rhythm or 0, typed.evade or 0)
    target = None if typed.target is None else rights.find(tx, typed.target)
    rules = typed.tried.at(tx)
    defended = target is not None and typed.evade is None
    matchup = Matchup(
        art.value,
        _pool(actor, typed.ap),
        _pool(target, typed.target_ap),
        rules if defended else replace(rules, evade_cap=0, evade_cost=0),
        target.stance if target and defended else "ask",
        typed.evade or 0,
    )
    if target and matchup.target and matchup.target.ko:
        raise Refusal(f"{target.name} is already K.O.'d. Pick another target, or try a target_ap above 0.")
    private = _confidential(actor, bool(art.attributes)) or bool(target and target.hidden)
    return WotaQuestion(art, typed.rhythm, matchup, actor, target, private)


def roll_question(
    tx: Transaction, typed: str, versus: str | None, character: str | None
) -> DiceQuestion | HiloQuestion | WotaQuestion:
    """For whatever `/roll` reads."""
    lines = [saved.expand(tx, text, character)[1] for text in (typed, versus) if text is not None]
    first, second = lines[0].options, None if versus is None else lines[1].options
    games = {line.game.id for line in lines}
    if games == {hilo.GAME.id}:
        return hilo_question(tx, first.trait, second and second.trait, character)
    if games == {wota.GAME.id} and second is None:
        return wota_question(tx, WotaOptions(first.art, first.rhythm, first.evade, character=character))
    if games == {ordinary.GAME.id}:
        return _dice_question(tx, [line.options.dice for line in lines], character)
    raise Refusal(
        "I can count ordinary dice, alone or against ordinary dice; Hilo, alone or against Hilo; "
        "and WotA alone. For WotA against someone, use /odds wota with a target."
    )


def is_small(dice: str, attributes: dict[str, int]) -> bool:
    """Whether a roll's odds are certain to be quick."""
    read = reading.read(dice, attributes)
    pools = [bounds.sized(leaf, read.found) for leaf in read.expression.leaves() if isinstance(leaf, Dice)]
    low, high = bounds.span(read.expression.total, read.found) or (0, 0)
    few_faces = all(len(pool.faces) <= _FEW_TOTALS and not pool.explosions for pool in pools if pool)
    return few_faces and sum(pool.count for pool in pools if pool) <= _FEW_DICE and high - low <= _FEW_TOTALS


def _dice_question(tx: Transaction, typed: list[str], character: str | None) -> DiceQuestion:
    actor = rights.actor(tx, character)
    sheet = actor.attributes if actor else {}
    used = {name: value for text in typed for name, value in notation.attributes_used(text, sheet).items()}
    first, *second = (notation.split_comment(text, sheet)[0].strip() for text in typed)
    return DiceQuestion(first, second[0] if second else None, used, _confidential(actor, bool(used)))


def _pool(who: Character | None, typed_ap: int | None) -> Pool | None:
    pool = who.pool if who else None
    return pool if typed_ap is None else ap.set_to(pool, typed_ap)


def _confidential(actor: Character | None, uses_attributes: bool) -> bool:
    """Whether a public answer would give away an NPC, or its attributes."""
    return actor is not None and (actor.hidden or (actor.npc and uses_attributes))
