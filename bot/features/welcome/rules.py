"""Setting up a game in one step: its GM, session, rules and first foes."""

import re
from dataclasses import dataclass

from bot import text
from bot.core import rights
from bot.core.transaction import Transaction
from bot.features.characters import rules as characters
from bot.features.characters.rules import NewCharacter
from bot.features.sessions import rules as sessions
from bot.features.sessions.rules import Started
from bot.features.tables import rules as tables
from mechanics import names
from mechanics.errors import Refusal
from mechanics.messages import _

# A count may stand before the name or after it: "4 Goblin", "4x Goblin" or "Goblin x4".
_COUNTED = re.compile(r"(?:(\d+) ?[x×]? )?(.+?)(?: [x×] ?(\d+)|×(\d+))?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class NewGame:
    started: Started
    foes: list[str]
    quick: bool


def is_on_offer(tx: Transaction) -> bool:
    return rights.is_gm_if_named(tx) and not sessions.running(tx)


def require_may_set_up(tx: Transaction) -> None:
    """Refuse before the form is filled in, and again when it is sent."""
    rights.require_gm_or_vacancy(tx, _("Only a GM can set up a game."))
    if session := sessions.running(tx):
        raise Refusal(
            _(
                "{name} is under way here already. /act opens your panel, and /ap board posts the board.",
                name=session.title,
            )
        )


def set_up(tx: Transaction, session: str, foes: str, quick: bool, language: str = "") -> NewGame:
    """Apply the form of Run a game. `quick` NPCs take the safest Evade, and their damage at once."""
    require_may_set_up(tx)
    try:
        started = sessions.start(tx, session.strip() or None, refill=True)
        damage = "npcs" if quick and tx.table.rules.damage == "ask" else tx.table.rules.damage
        tables.set_rules(tx, {"damage": damage, "language": language or tx.table.rules.language})
        made = [name for line in foes.splitlines() if line.strip() for name in _add(tx, line, quick)]
    except Refusal as refusal:  # A form closes for good, so what was typed is handed back.
        advice = _("Nothing was set up. Press Run a game again.")
        raise Refusal(text.sentences(refusal.message, advice), foes.strip()) from None
    return NewGame(started, made, quick and bool(made) and tx.table.rules.damage != "off")


def _add(tx: Transaction, line: str, quick: bool) -> list[str]:
    head, colon, sheet = names.plain(line).partition(":")
    found = _COUNTED.fullmatch(head.strip())
    if not (colon and found) or (found[1] and (found[3] or found[4])):
        raise Refusal(
            _(
                "I cannot read {line}. Give each foe a line like Goblin x4: Stab 4, AP 6.",
                line=names.quoted(line),
            )
        )
    count = names.whole_number(found[1] or found[3] or found[4] or "")
    foe = NewCharacter(
        found[2], sheet.strip() or None, npc=True, count=count, stance="safest" if quick else "ask"
    )
    view = characters.create(tx, foe)
    return [view.cast[change.character].name for change in view.entry.changes]
