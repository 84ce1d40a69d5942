"""Who would take part in a simulated fight, and with what."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from bot.model.events.rolls import Roll
from bot.model.records import Character
from bot.play import groups, rights
from bot.play.odds import Tried
from bot.play.transaction import Transaction
from bot.play.visibility import Viewer
from bot.store import entries
from mechanics import limits, names, wota
from mechanics.ap import Rules
from mechanics.errors import Refusal
from mechanics.simulation import Battle, Fighter

_LOOK_BACK = 1000  # entries, for the Art last used
_NOT_A_GM = "Only a GM can ask how a fight will go."


@dataclass(frozen=True, slots=True)
class Art:
    name: str  # empty where it was typed as a number
    dice: int


@dataclass(frozen=True, slots=True)
class Sides:
    table_id: int
    party: list[int]
    foes: list[int]
    left_out: dict[str, str]  # name -> why
    rules: Rules


@dataclass(frozen=True, slots=True)
class LineUp:
    battle: Battle
    names: list[str]  # of each fighter
    arts: list[Art | None]  # None where the caller may not see the sheet


def sides(tx: Transaction, party: str | None, foes: str | None, tried: Tried) -> Sides:
    """A side that is not named is the players' characters, or the NPCs, less any on the other side."""
    rights.require_gm_if_named(tx, _NOT_A_GM)
    ours, theirs = ([] if typed is None else groups.find(tx, typed) for typed in (party, foes))
    if both := [who.name for who in ours if who in theirs]:
        raise Refusal(
            f"Nobody can be in both the party and the foes: take {names.listed(both[:5])!s} out of one."
        )
    others = [who for who in rights.known(tx) if who not in ours and who not in theirs]
    ours = ours or [who for who in others if not who.npc]
    theirs = theirs or [who for who in others if who.npc]
    arts = _arts(tx, ours + theirs)
    left_out = {who.name: why for who in ours + theirs if (why := _unfit(who, arts))}
    able = [[who.number for who in side if who.name not in left_out] for side in (ours, theirs)]
    for option, side, numbers in zip(("party", "foes"), (ours, theirs), able, strict=True):
        if not side:
            raise Refusal(
                f"There is nobody on one side. Name them in the {option} option, or use /char create."
            )
        if not numbers:
            reasons = ", ".join(f"{who.name} ({left_out[who.name]})" for who in side[:5])
            raise Refusal(
                f"None of the {option} can fight: {reasons}. Each needs AP, and an attribute as an Art."
            )
    return Sides(tx.table.id, able[0], able[1], left_out, tried.at(tx))


def line_up(tx: Transaction, party: Collection[int], foes: Collection[int], tried: Tried) -> LineUp:
    """As they stand now."""
    rights.require_gm_if_named(tx, _NOT_A_GM)
    known = sorted(rights.known(tx), key=lambda who: who.number)
    cast = [who for who in known if who.number in party or who.number in foes]
    arts, viewer = _arts(tx, cast), Viewer(tx)
    fighters = [
        Fighter(arts[who.number].dice, who.pool, who.number in party, who.stance)
        for who in cast
        if who.pool and not _unfit(who, arts)
    ]
    if len(fighters) < len(party) + len(foes):
        raise Refusal("Someone has dropped out of that fight since. Ask again with /odds fight.")
    return LineUp(
        Battle(fighters, tried.at(tx), _order(tx, cast)),
        [who.name for who in cast],
        [arts[who.number] if viewer.sees_sheet(who) else None for who in cast],
    )


def _unfit(who: Character, arts: Collection[int]) -> str:
    return "no AP pool" if who.pool is None else "K.O." if who.ko else "" if who.number in arts else "no Art"


def _arts(tx: Transaction, cast: list[Character]) -> dict[int, Art]:
    """The one that each last attacked with, or else their highest attribute that can be an Art."""
    attacks: dict[int | None, Roll] = {}
    log = entries.involving(tx.db, tx.table.id, None, 0, entries.END, newest_first=True)
    for entry in Viewer(tx).entries(islice(log, _LOOK_BACK)):
        roll = entry.event
        if isinstance(roll, Roll) and _is_attack(roll) and not entry.undone_by:
            attacks.setdefault(entry.character, roll)
    found = {}
    for who in cast:
        usable = {name: value for name, value in who.attributes.items() if 1 <= value <= limits.ART}
        if attack := attacks.get(who.number):
            found[who.number] = _art_of(attack, usable)
        elif usable:
            found[who.number] = Art(*max(usable.items(), key=lambda pair: pair[1]))
    return found


def _is_attack(roll: Roll) -> bool:
    harms = roll.game == wota.GAME.id and roll.target is not None and roll.effect == "damage"
    return harms and 1 <= len(roll.result.faces) <= limits.ART


def _order(tx: Transaction, cast: list[Character]) -> list[int]:
    """Places in `cast`, by the table's order of play if it has one. Whoever is not in it goes last."""
    latest = next(entries.of_kind(tx.db, tx.table.id, "order", newest_first=True), None)
    ranks = {number: rank for rank, number in enumerate(latest.event.named if latest else ())}
    return (
        sorted(range(len(cast)), key=lambda place: ranks.get(cast[place].number, len(ranks))) if ranks else []
    )


def _art_of(attack: Roll, sheet: dict[str, int]) -> Art:
    """An attribute counts at its value today; a number or a sum, as it was rolled."""
    dice = len(attack.result.faces)
    match list(attack.attributes.items()):
        case [(name, value)] if value == dice:
            return Art(name, sheet.get(name, dice))
    return Art("", dice)
