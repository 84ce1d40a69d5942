"""A table's set-up: its rules, its GMs, and where it is played."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from bot.core import log, posts, rights, tables
from bot.core.events import RulesChanged
from bot.core.records import Audience, Gm, Person, TableRules
from bot.core.rights import NotAllowed
from bot.core.transaction import Place, Transaction, settle_table
from bot.features.sessions import rules as sessions
from bot.features.sessions.rules import Session
from bot.features.tables import variants
from mechanics import limits
from mechanics.errors import Refusal
from mechanics.messages import _


@dataclass(frozen=True, slots=True)
class Setup:
    rules: TableRules
    gms: list[Gm]
    session: Session | None
    turn: int
    characters: int
    home_channel: int | None  # This is None when the table belongs to the caller's channel.
    fullness: int  # percent of the quota
    changed: Mapping[str, tuple[Any, Any]] = field(default_factory=dict)  # old and new, by rule


def show(tx: Transaction) -> Setup:
    home = tables.home_channel(tx.db, tx.table.id)
    return Setup(
        tx.table.rules,
        tables.GMS.all(tx),
        sessions.running(tx),
        tx.table.turn,
        sum(not who.hidden for who in tx.roster()),
        None if home == tx.caller.place.channel_id else home,
        tx.fullness,
    )


def set_rules(tx: Transaction, wanted: Mapping[str, Any]) -> Setup:
    rights.require_or_become_gm(tx, _("Only a GM can change the table's rules."))
    if "variant" in wanted:
        wanted = {**wanted, "variant": variants.read(tx, wanted["variant"])}
    change = RulesChanged(tx.table.rules, dataclasses.replace(tx.table.rules, **wanted))
    if change.changed:
        tx.save_table(rules=change.after)
        log.record(tx, change, audience=Audience())
    return dataclasses.replace(show(tx), changed=change.changed)


def adopt(tx: Transaction, variant: str) -> Setup:
    """Answer the button on a question about a variant."""
    if not (setup := set_rules(tx, {"variant": variant})).changed:
        raise Refusal(_("This table plays by {variant} already.", variant=variant))
    return setup


def name_gm(tx: Transaction, gm: Gm, person: Person | None = None) -> Setup:
    if not tx.gms and not rights.may_name_first_gm(tx):
        raise rights.NeedsConsent(tx.table.id, gm)
    rights.require_gm_if_named(tx, _("Only a GM can name another GM."))
    if gm not in tx.gms and len(tx.gms) >= limits.GMS:
        raise Refusal(_("A table can name {limit} GMs at most. Name a role instead.", limit=limits.GMS))
    rights.add_gm(tx, gm)
    tx.introduce()
    if person and not tables.PEOPLE.get(tx, person.user_id):
        tx.save_person(person)  # Cards can then name them before they have played.
    return show(tx)


def remove_gm(tx: Transaction, gm: Gm) -> Setup:
    rights.require_gm(tx, _("Only a GM can remove a GM."))
    if gm not in tx.gms:
        raise Refusal(_("They are not a named GM here. /table show lists who is."))
    tables.GMS.remove(tx, id=gm.id)
    return show(tx)


def consent(tx: Transaction, gm: Gm, asker_id: int) -> None:
    if tx.gms:
        raise Refusal(_("This table has a GM now. They can add another with /table gm."))
    others = tables.stakeholders(tx.db, tx.table.id) - {asker_id}
    if tx.caller.user_id not in others and not tx.caller.manages:
        raise NotAllowed(
            _("Only another person who plays at this table, or someone with Manage Channels, can agree.")
        )
    rights.add_gm(tx, gm)


def link(tx: Transaction, other: Place, manages_other: bool) -> None:
    caller = tx.caller
    visitor = dataclasses.replace(caller, place=other, manages=manages_other)
    there = Transaction(tx.db, visitor, settle_table(tx.db, other), tx.roll_die)
    if there.table.id == tx.table.id:
        raise Refusal(_("This channel already plays at that table."))
    rights.require_or_become_gm(tx, _("Only a GM can link this channel."))
    _move(tx, there, tables.own_table_id(tx.db, caller.place.channel_id))


def unlink(tx: Transaction) -> None:
    own_id = tables.own_table_id(tx.db, tx.caller.place.channel_id)
    if own_id == tx.table.id:
        raise Refusal(_("This channel already plays at its own table."))
    rights.require_or_become_gm(tx, _("Only a GM can unlink this channel."))
    own = (own_id and tables.get(tx.db, own_id)) or tables.create(tx.db)
    _move(tx, Transaction(tx.db, tx.caller, own, tx.roll_die), own.id)


def _move(tx: Transaction, there: Transaction, own_table_id: int | None) -> None:
    try:
        rights.require_or_become_gm(there, _("Only a GM can do that."))
    except Refusal:
        raise Refusal(_("You must be a GM at both tables, and you are not one at the other.")) from None
    channel_id = tx.caller.place.channel_id
    tables.set_place(tx.db, channel_id, there.table.id, own_table_id)
    tx.replaced_boards += posts.remove_channels_board(tx.db, channel_id)
    log.finish(there, changed=there.became_gm)
    tx.became_gm = there.became_gm
    tx.first_gms |= there.first_gms
