"""A table's set-up, and the questions that it asks before anything drastic."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from discord import ButtonStyle

from bot import text
from bot.model.records import Gm
from bot.play import setup
from bot.play.rights import NeedsConsent
from bot.play.setup import Setup
from bot.ui.actions import Action
from bot.ui.card import Card, Colour
from bot.ui.mentions import ServerRole, mark, role_warning

if TYPE_CHECKING:
    from bot.live.responder import Responder

_WARN_FROM = 80  # percent of the quota
_MEANINGS = {
    "damage": {
        "ask": "a button applies it",
        "npcs": "dealt at once to NPCs; players press a button",
        "auto": "dealt at once",
        "off": "only by hand",
    },
    "wounds": {"session": "damage outlasts a refresh", "turn": "a refresh heals everything"},
    "ko": {"empty": "by damage that leaves 0 AP", "wounds": "by damage that reaches the maximum"},
    "overspend": {"forgive": "a shortfall is forgotten", "debt": "it comes off the next refill"},
    "pings": {"waiting": "whoever play waits for", "turns": "also everyone at a new turn", "off": "nobody"},
}


class ConfirmGm(Action, frozen=True):
    verb = "seat"
    gm_id: int
    is_role: bool
    asker_id: int

    async def run(self, reply: Responder) -> None:
        gm = Gm(self.gm_id, self.is_role)
        await reply.write(setup.consent, gm, self.asker_id)
        agreed = f"{mark(gm)} is now this table's GM, as {text.safe(reply.caller.name)} agreed."
        advice = role_warning([gm], reply.roles), "If a command was waiting for this, type it again."
        await reply.replace(Card(text.lines(agreed, *advice), Colour.GOOD))


def setup_card(table: Setup, roles: Mapping[int, ServerRole], heading: str) -> Card:
    rules = table.rules
    gms = ", ".join(map(mark, table.gms)) or "none named yet"
    session = text.safe(table.session.name) if table.session else "No open session"
    return Card(
        text.lines(
            text.dotted(f"**{heading}**", ", ".join(f"`{rule}`" for rule in table.changed)),
            table.home_channel and f"Plays at the table of <#{table.home_channel}>",
            f"GM: {gms} (and anyone with Manage Channels)",
            rules.pings != "off" and role_warning(table.gms, roles),
            text.dotted(session, f"Turn {table.turn}", text.counted(table.characters, "character")),
            fullness_warning(table.fullness),
            f"`evade_cap` **{rules.evade_cap}**",
            f"`evade_cost` **{rules.evade_cost}** AP a die",
            *(
                f"`{rule}` **{(value := getattr(rules, rule))}**: {meanings[value]}"
                for rule, meanings in _MEANINGS.items()
            ),
        )
    )


def fullness_warning(percent: int) -> str:
    warning = (
        f"**This table's log is {min(percent, 100)}% full.** Play stops at 100%, unless its host allows more."
    )
    return warning if percent >= _WARN_FROM else ""


def became_gm_line(name: str) -> str:
    return f"**{text.safe(name)}** is now this table's GM."


def first_gm_card(gm: Gm) -> Card:
    return Card(f"{mark(gm)} is now this table's GM.")


def consent_card(request: NeedsConsent, asker_id: int, asker: str) -> Card:
    gm = request.gm
    wish = "to be this table's GM" if gm.id == asker_id else f"to make {mark(gm)} this table's GM"
    agree = ConfirmGm(request.table_id, gm.id, gm.is_role, asker_id).button("Confirm GM", ButtonStyle.primary)
    return Card(
        text.lines(
            f"**{text.safe(asker)}** asks {wish}.",
            "A GM can act for every character and see every secret roll, so another player here must agree.",
        ),
        Colour.MIXED,
        [agree],
    )
