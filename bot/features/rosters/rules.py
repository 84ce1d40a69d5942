"""A spreadsheet's rows becoming characters, and back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from bot import text
from bot.core import editing, rights, views
from bot.core.entry import EntryView
from bot.core.records import Character, Reason
from bot.core.rights import NotAllowed
from bot.core.transaction import Transaction, Update
from bot.core.visibility import Viewer
from bot.features.characters import rules as characters
from bot.features.characters.rules import Import
from bot.features.rosters.cells import Roster, Row
from bot.worker.declaring import FILES, job
from mechanics import ap, attributes, names
from mechanics.errors import Refusal
from mechanics.messages import Text, _


@dataclass(frozen=True, slots=True)
class Imported:
    view: EntryView | None  # This is None where the file changed nothing.
    unchanged: list[str]
    notes: tuple[Text, ...]
    code_page: int | None


def take_in(tx: Transaction, roster: Roster, hidden: bool = False, away: bool = False) -> Imported:
    """Create and update the roster's characters, as one entry in the log."""
    if not roster.rows:
        raise Refusal(_("That file has no characters in it: put one on each row, under the headings."))
    if not tx.gms and rights.may_name_first_gm(tx):
        rights.require_or_become_gm(tx, _("Only a GM can import a roster."))
    if hidden or any(row.hidden for row in roster.rows):
        rights.require_gm(tx, _("Only a GM can import hidden NPCs."))
    existing = {names.fold(who.name): who for who in (*rights.known(tx), *rights.known_away(tx))}
    new_names = [row.name for row in roster.rows if names.fold(row.name) not in existing]
    newcomers = editing.newcomers(tx, new_names, None if tx.is_gm else tx.caller.user_id, hidden, away)
    cast = existing | {names.fold(who.name): who for who in newcomers}
    updates: list[Update] = []
    readings: dict[Text, None] = {}
    for row in roster.rows:
        who = cast[names.fold(row.name)]
        meant = attributes.meant(row.attributes, who.attributes)
        updates.append(_update(tx, who, row, {meant[name]: value for name, value in row.attributes.items()}))
        readings |= {
            # Translators: This is one item of {readings} in "I read {readings}."
            _("{heading} as {attribute}", heading=names.quoted(name), attribute=own): None
            for name, own in meant.items()
            if len(own) > len(name)
        }
    changed = [update for update in updates if update.after != update.before]
    if (why := editing.crowding(tx, changed)) and not away and newcomers:
        raise Refusal(text.sentences(why, _("away:True imports the new ones set aside, as a bestiary.")))
    told = None
    if changed:
        entry = editing.record_edits(tx, Import(), changed)
        told = views.of_entries(Viewer(tx), [entry], offers=views.offers(Viewer(tx), entry))
    if newcomers and not away and not tx.is_gm and not rights.active(tx):
        editing.set_active(tx, tx.introduce(), newcomers[0])
    unchanged = [update.after.name for update in updates if update.after == update.before]
    # Translators: {readings} is a list of items such as "“Fighting” as Art of Fighting".
    notes = [_("I read {readings}.", readings=names.listed(list(readings)))] if readings else []
    return Imported(told, unchanged, (*roster.notes, *notes), roster.code_page)


def _update(tx: Transaction, who: Character, row: Row, values: dict[str, int]) -> Update:
    if not tx.may_act_for(who):
        raise NotAllowed(
            _("{name} is not yours, so nothing was imported. Take that row out, or ask a GM.", name=who.name)
        )
    after = replace(characters.with_attributes(who, values), deleted=False)
    pool = who.pool if row.ap is None else ap.set_to(who.pool, row.ap, row.max_ap)
    if row.hidden and not who.npc:
        raise Refusal(
            _("{name} belongs to a player, and only NPCs can be hidden. Nothing was imported.", name=who.name)
        )
    # The option hides every new NPC, and a new one has never been in view.
    hidden = who.hidden if row.hidden is None or (who.deleted and who.hidden) else row.hidden
    away = who.away if row.away is None or (who.deleted and who.away) else row.away
    who = replace(who, hidden=hidden, away=away) if who.deleted else who
    after = replace(after, pool=pool, hidden=hidden, away=away)
    return Update(who, after, None if pool == who.pool else Reason.SET)


def export(tx: Transaction) -> tuple[list[Row], list[str]]:
    """Return the rows, and the names of those with wounds, a K.O. or a debt, which no row can hold."""
    own = [who for who in (*tx.roster(), *rights.known_away(tx)) if tx.may_act_for(who)]
    if not own:
        raise Refusal(_("You have no characters here to export. Make one with /char create."))
    hurt = [who.name for who in own if who.pool and (who.pool.wounds or who.ko or who.pool.debt)]
    return [_row(who) for who in own], hurt


def _row(who: Character) -> Row:
    left, maximum = (who.pool.ap, who.pool.maximum) if who.pool else (None, None)
    return Row(who.name, left, maximum, who.attributes, who.hidden, who.away)


@job(FILES, deadline=20)
def read_roster() -> Callable[[str, bytes, str, Sequence[str]], Roster]:
    """Read a roster from a file's name and content, the sender's locale, and the words that mean AP."""
    from bot.features.rosters.reading import read

    return read


@job(FILES, deadline=20)
def write_roster() -> Callable[[Sequence[Row], Literal["csv", "xlsx", "json"]], bytes]:
    from bot.features.rosters.writing import write

    return write
