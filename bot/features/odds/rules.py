"""Fills in an odds question from the characters and rules of the table."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from bot.core import groups, log, rights, tables, views
from bot.core.records import Character
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from bot.features.conditions import holding
from bot.features.conditions.holding import Condition
from bot.features.dice import throwing
from bot.features.dice.events import Roll, replayed
from bot.features.saved import rules as saved
from bot.features.turns import rules as turns
from mechanics import ap, games, hilo, limits, names, notation, ordinary, wota
from mechanics.ap import KoRule, OverspendRule, Pool, Rules
from mechanics.attributes import Sum
from mechanics.errors import Refusal
from mechanics.game import Sheet
from mechanics.games import Line
from mechanics.messages import Text, _, joined, layout, pgettext
from mechanics.notation import bounds, reading
from mechanics.notation.tree import Dice
from mechanics.race import Matchup
from mechanics.simulation import MOST_TURNS, Battle, Fighter, Handicap
from mechanics.variants import STANDARD, Variant

# A roll within both of these takes a few milliseconds.
_FEW_DICE = 12
_FEW_TOTALS = 200
_LOOK_BACK = 1000  # This many entries are searched for the Art last used.
_NOT_A_GM = _("Only a GM can ask how a fight will go.")


@dataclass(frozen=True, slots=True)
class Tried:
    """The rules that a question tries out in place of the table's."""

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
    attributes: dict[str, int]  # These are only the ones that the dice use.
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


@dataclass(frozen=True, slots=True)
class Art:
    name: str  # The name is empty if the Art was typed as a number.
    dice: int


@dataclass(frozen=True, slots=True)
class Sides:
    table_id: int
    party: list[int]
    foes: list[int]
    left_out: dict[str, Text]  # Each name has the reason why they cannot fight.
    rules: Rules


@dataclass(frozen=True, slots=True)
class LineUp:
    battle: Battle
    names: list[str]  # Names and Arts are in the order of the battle's fighters.
    arts: list[Art | None]  # An Art is None if the caller may not see that sheet.


def hilo_question(
    tx: Transaction, typed: str, versus: str | None, character: str | None, secret: bool = False
) -> HiloQuestion:
    actor = rights.actor(tx, character)
    sheet = throwing.sheet_now(tx, actor, secret=secret)
    traits = [hilo.trait_of(sheet, typed)]
    if versus is not None:  # The roller's conditions are not the other side's.
        traits.append(replace(sheet, modifiers=()).sum(versus))
    for trait in traits:
        limits.within(pgettext("subject", "The trait"), trait.value, -limits.TRAIT, limits.TRAIT)
    private = _confidential(actor, any(trait.attributes for trait in traits))
    return HiloQuestion(traits[0], None if versus is None else traits[1], private)


def wota_question(tx: Transaction, typed: WotaOptions, secret: bool = False) -> WotaQuestion:
    actor = rights.actor(tx, typed.character)
    art = wota.art_of(throwing.sheet_now(tx, actor, secret=secret), typed.art, typed.rhythm or 0)
    wota.split(art.value, typed.rhythm or 0, typed.evade or 0)
    target = None if typed.target is None else rights.find(tx, typed.target)
    rules = typed.tried.at(tx)
    defended = target is not None and typed.evade is None
    matchup = Matchup(
        art.value,
        _pool(tx, actor, typed.ap),
        _pool(tx, target, typed.target_ap),
        rules if defended else replace(rules, evade_cap=0, evade_cost=0),
        target.stance if target and defended else "ask",
        typed.evade or 0,
        repeatable=art.is_repeatable,
    )
    if target and (matchup.target or target).ko:
        raise Refusal(
            _("{name} is already K.O.'d. Pick another target, or try a target_ap above 0.", name=target.name)
        )
    viewer, public = Viewer(tx), Viewer(tx, public=True)
    private = _confidential(actor, bool(art.attributes)) or bool(target and target.hidden)
    private |= any(who and viewer.sees_ap(who) != public.sees_ap(who) for who in (actor, target))
    actor, target = (who and viewer.character(who.number) for who in (actor, target))
    return WotaQuestion(art, typed.rhythm, matchup, actor, target, private)


def roll_question(
    tx: Transaction, typed: str, versus: str | None, character: str | None, secret: bool = False
) -> DiceQuestion | HiloQuestion | WotaQuestion:
    """Return the question for anything that `/roll` reads, in whichever game it is."""
    sides = [_side(tx, text, character) for text in (typed, versus) if text is not None]
    match [(line.options, test) for line, test in sides]:
        case [(hilo.Options(trait), games.STAND_IN)]:
            return hilo_question(tx, trait, None, character, secret)
        case [(hilo.Options(trait), games.STAND_IN), (hilo.Options(other), games.STAND_IN)]:
            return hilo_question(tx, trait, other, character, secret)
        case [(wota.Options(art, rhythm), games.STAND_IN)]:
            return wota_question(tx, WotaOptions(art, rhythm, character=character), secret)
    actor = rights.actor(tx, character)
    sheet = throwing.sheet_now(tx, actor, secret=secret)
    (first, used), *second = (_settled(line, test, sheet) for line, test in sides)
    used |= second[0][1] if second else {}
    return DiceQuestion(first, second[0][0] if second else None, used, _confidential(actor, bool(used)))


def is_small(dice: str, attributes: dict[str, int]) -> bool:
    """Return whether a roll's odds are certain to be quick."""
    parted = games.without_test(dice, games.is_short_form)
    read = reading.read(parted[1] if parted else dice, attributes)
    pools = [bounds.sized(leaf, read.found) for leaf in read.expression.leaves() if isinstance(leaf, Dice)]
    low, high = bounds.span(read.expression.total, read.found) or (0, 0)
    few_faces = all(len(pool.faces) <= _FEW_TOTALS and not pool.explosions for pool in pools if pool)
    return few_faces and sum(pool.count for pool in pools if pool) <= _FEW_DICE and high - low <= _FEW_TOTALS


def sides(tx: Transaction, party: str | None, foes: str | None, tried: Tried) -> Sides:
    """Return who would fight. An unnamed side is the remaining players' characters, or NPCs."""
    _require_gm(tx)
    ours, theirs = ([] if typed is None else groups.find(tx, typed) for typed in (party, foes))
    if both := [who.name for who in ours if who in theirs]:
        raise Refusal(
            _(
                "Nobody can be in both the party and the foes: take {names} out of one.",
                names=names.listed(both[:5]),
            )
        )
    others = [who for who in rights.known(tx) if who not in ours and who not in theirs]
    ours = ours or [who for who in others if not who.npc]
    theirs = theirs or [who for who in others if who.npc]
    arts = _arts(tx, ours + theirs)
    left_out = {who.name: why for who in ours + theirs if (why := _why_unfit(who, arts))}
    able = [[who.number for who in side if who.name not in left_out] for side in (ours, theirs)]
    for option, side, numbers in zip(("party", "foes"), (ours, theirs), able, strict=True):
        if not side:
            raise Refusal(
                _(
                    "There is nobody on one side. Name them in the {option} option, or use /char create.",
                    option=option,
                )
            )
        if not numbers:
            reasons = with_reasons((who.name, left_out[who.name]) for who in side[:5])
            nobody = (
                _("None of the party can fight: {reasons}.", reasons=reasons)
                if option == "party"
                else _("None of the foes can fight: {reasons}.", reasons=reasons)
            )
            raise Refusal(joined(" ", nobody, _("Each needs AP, and an attribute as an Art.")))
    return Sides(tx.table.id, able[0], able[1], left_out, tried.at(tx))


def line_up(
    tx: Transaction, party: Collection[int], foes: Collection[int], tried: Tried, variant: Variant = STANDARD
) -> LineUp:
    """Return the fighters with these numbers, as they stand now."""
    _require_gm(tx)
    known = sorted(rights.known(tx), key=lambda who: who.number)
    cast = [who for who in known if who.number in party or who.number in foes]
    arts, viewer = _arts(tx, cast), Viewer(tx)
    held = holding.held(tx, [who.number for who in cast])
    fighters = [
        Fighter(arts[who.number].dice, who.pool, who.number in party, who.stance, _handicaps(who, arts, held))
        for who in cast
        if who.pool and not _why_unfit(who, arts)
    ]
    if len(fighters) < len(party) + len(foes):
        raise Refusal(_("Someone has dropped out of that fight since. Ask again with /odds fight."))
    return LineUp(
        Battle(fighters, tried.at(tx), _order(tx, cast), variant),
        [who.name for who in cast],
        [
            Art(arts[who.number].name, fighter.dice()) if viewer.sees_sheet(who) else None
            for who, fighter in zip(cast, fighters, strict=True)
        ],
    )


def with_reasons(unfit: Iterable[tuple[str, Text]]) -> Text:
    """Return names with the reasons why they cannot fight, as in `Ghost (no AP pool), Rat (K.O.)`."""
    return joined(", ", *(layout("{0} ({1})", name, why) for name, why in unfit))


def _require_gm(tx: Transaction) -> None:
    (rights.require_gm if tx.table.rules.npc_ap == "hidden" else rights.require_gm_if_named)(tx, _NOT_A_GM)


def _side(tx: Transaction, typed: str, character: str | None) -> tuple[Line, str]:
    """Return a roll. With one of another game comes its test, as ordinary dice that stand in for it."""
    own = saved.listing(tx)

    def is_game(part: str) -> bool:
        named = (roll for name, roll in own.items() if names.fold(name) == names.fold(part))
        return games.is_short_form(next(named, part))

    roll, test = games.without_test(typed, is_game) or (typed, games.STAND_IN)
    return saved.expand(tx, roll, character)[1], test


def _settled(line: Line, test: str, sheet: Sheet) -> tuple[str, dict[str, int]]:
    """Return a roll as the worker takes it, with numbers in a game's own part, and the attributes used."""
    match line.options:
        case hilo.Options(trait):
            total = hilo.trait_of(sheet, trait)
            roll = hilo.GAME.write(hilo.Options(str(total.value)))
        case wota.Options(art, rhythm):
            total = wota.art_of(sheet, art, rhythm)
            roll = wota.GAME.write(wota.Options(str(total.value), rhythm))
        case ordinary.Options(dice):
            total, roll, test = Sum(()), games.STAND_IN, dice
        case _:
            raise Refusal(_("I can count Hilo, WotA and ordinary dice, but not this game."))
    line.game.check(line.options, sheet)
    known = ordinary.values_for(test, sheet)
    written = notation.split_comment(test, known)[0].strip().replace(games.STAND_IN, roll, 1)
    return written, {**total.attributes, **notation.attributes_used(test, known)}


def _pool(tx: Transaction, who: Character | None, typed_ap: int | None) -> Pool | None:
    pool = who.pool if who and Viewer(tx).sees_ap(who) else None
    return pool if typed_ap is None else ap.set_to(pool, typed_ap)


def _confidential(actor: Character | None, uses_attributes: bool) -> bool:
    """Return whether a public answer would give away an NPC, or its attributes."""
    return actor is not None and (actor.unseen or (actor.npc and uses_attributes))


def _why_unfit(who: Character, arts: Collection[int]) -> Text:
    if who.pool is None:
        return _("no AP pool")
    if who.ko:
        return _("K.O.")
    return "" if who.number in arts else _("no Art")


def _arts(tx: Transaction, cast: list[Character]) -> dict[int, Art]:
    """Return the Art that each character last attacked with, or else their highest usable attribute.

    It is without conditions, since those may end during the fight.
    """
    attacks: dict[int | None, Roll] = {}
    played = log.involving(tx, None, 0, tables.END, newest_first=True)
    for entry in views.all_seen(Viewer(tx), islice(played, _LOOK_BACK)):
        roll = entry.event
        if isinstance(roll, Roll) and _is_attack(roll) and not entry.undone_by:
            attacks.setdefault(entry.character, roll)
    found = {}
    for who in cast:
        usable = {name: value for name, value in who.attributes.items() if 1 <= value <= limits.ART}
        if attack := attacks.get(who.number):
            name, dice = _art_of(attack)
        elif usable:
            name, dice = max(usable.items(), key=lambda pair: pair[1])
        else:
            continue
        found[who.number] = Art(name, usable.get(name, dice))
    return found


def _is_attack(roll: Roll) -> bool:
    harms = roll.game == wota.GAME.id and roll.target is not None and roll.effect == "damage"
    return harms and 1 <= len(roll.result.faces) <= limits.ART


def _art_of(attack: Roll) -> tuple[str, int]:
    """Return an attack's attribute and its dice without conditions. A number or a sum has no name."""
    outcome = attack.modifiers and replayed(attack)
    dice = outcome.working[0].bare if outcome else len(attack.result.faces)
    match list(attack.attributes.items()):
        case [(name, value)] if value == dice:
            return name, dice
    return "", dice


def _handicaps(who: Character, arts: Mapping[int, Art], held: list[Condition]) -> tuple[Handicap, ...]:
    found = []
    for each in (each for each in held if each.character == who.number):
        applies = not each.attribute or each.as_modifier.changes(arts[who.number].name)
        found.append(Handicap(each.modifier * applies, each.left or MOST_TURNS, each.once, each.skip))
    return tuple(found)


def _order(tx: Transaction, cast: list[Character]) -> list[int]:
    """Return places in `cast` by the table's order of play, if it has one."""
    order = turns.order_now(tx)
    return [cast.index(who) for who in order.sorted(cast)] if order.places else []
