"""Which character is meant, and what the caller may do."""

import zlib
from collections.abc import Iterable, Mapping

from bot import text
from bot.core import tables
from bot.core.entry import Entry
from bot.core.records import Character, Gm
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from mechanics import names
from mechanics.ap import Pool
from mechanics.errors import Refusal
from mechanics.messages import Text, _, layout

Which = str | int  # a character's name as it was typed, or their number


class NotAllowed(Refusal):
    """A refusal of something that another person could do."""


class NeedsConsent(Refusal):
    """A refusal to name `gm` until somebody who already plays at this table agrees."""

    def __init__(self, table_id: int, gm: Gm) -> None:
        super().__init__(
            _("This table has no GM yet, and other people play here. One of them must agree first.")
        )
        self.table_id = table_id
        self.gm = gm


def known(tx: Transaction) -> list[Character]:
    """Return the characters in play that the caller may know of."""
    viewer = Viewer(tx)
    return [who for who in tx.roster() if viewer.sees(who)]


def known_away(tx: Transaction) -> list[Character]:
    return tables.away(tx, players_only=not tx.is_gm)


def known_away_names(tx: Transaction) -> dict[str, int]:
    return tables.away_names(tx, players_only=not tx.is_gm)


def find(tx: Transaction, typed: Which, prefer_own: bool = False, away_too: bool = False) -> Character:
    by_name = {character.name: character for character in known(tx)}
    if isinstance(typed, str):
        return pick(tx, typed, by_name, prefer_own, away_too)
    if found := next((who for who in by_name.values() if who.number == typed), None):
        return found
    if away_too and typed in known_away_names(tx).values():
        return tx.character(typed)
    raise Refusal(_("That character is no longer at the table."))


def pick(
    tx: Transaction, typed: str, by_name: Mapping[str, Character], prefer_own: bool, away_too: bool = False
) -> Character:
    """Return who is meant. One who is away is meant by their whole name, or if nobody else matches."""
    if (bare := unlabelled(tx, typed)) != typed and not names.matches(typed, by_name):
        typed = bare
    near, key = names.matches(typed, by_name), names.fold(typed)
    unknown = _("There is no character called {typed}.", typed=names.quoted(typed))
    if not near or (away_too and names.fold(near[0]) != key):
        away = known_away_names(tx)
        if any(names.fold(name) == key for name in away) or (not near and names.matches(typed, away)):
            who = tx.character(away[names.pick(unknown, typed, away)])
            return who if away_too else present(tx, who)
    own = [name for name in near if prefer_own and tx.may_act_for(by_name[name])]
    if len(own) == 1:
        return by_name[own[0]]
    return by_name[names.pick(unknown, typed, by_name, _("Make one with /char create."))]


def present(tx: Transaction, who: Character) -> Character:
    """Return the character, or refuse if they are away."""
    if who.away:
        back = tx.may_act_for(who) and _("/char away away:False brings them back.")
        copy = who.npc and _("/char create like: brings in a copy.")
        raise Refusal(text.sentences(_("{name} is away.", name=who.name), back, copy))
    return who


def active(tx: Transaction) -> Character | None:
    if tx.person is None or tx.person.active is None:
        return None
    character = tx.character(tx.person.active)
    if not character.deleted and tx.may_act_for(character):
        return character
    # The character was deleted or handed over. A roll under the player's own name would cost no AP.
    left = tx.own()
    return left[0] if len(left) == 1 else None


def actor(tx: Transaction, typed: Which | None) -> Character | None:
    """Return the named character, for whom the caller must be able to act, or else the active one."""
    return active(tx) if typed is None else controlled(tx, find(tx, typed, prefer_own=True, away_too=True))


def required_actor(tx: Transaction, typed: Which | None) -> Character:
    if character := actor(tx, typed):
        return character
    raise Refusal(
        _(
            "You have no active character here. Name one with the character option, pick one with "
            "/char use, or make one with /char create."
        )
    )


def controlled(tx: Transaction, character: Character, why: Text = "") -> Character:
    """Return the character, or refuse a caller who may not act for them. `why` opens the refusal."""
    if tx.may_act_for(character):
        return character
    name, person = character.name, tx.name_of(character.owner_id)
    who = _("Only {person} or a GM can act for {name}.", person=person, name=name)
    raise NotAllowed(
        text.sentences(why, _("Only a GM can act for {name}.", name=name) if character.npc else who)
    )


def pool_of(who: Character) -> Pool:
    if who.pool is None:
        raise Refusal(
            _("{name} has no AP pool yet. Give them one with /ap set, like: /ap set amount:12", name=who.name)
        )
    return who.pool


def require_able(tx: Transaction, who: Character) -> None:
    """Refuse unless the character can take an action that costs AP."""
    if who.ko:
        may_revive = is_gm_if_named(tx)
        advice = _("/ap gain or /ap set revives them.") if may_revive else _("Ask a GM to revive them.")
        raise Refusal(text.sentences(_("{name} is K.O.'d and cannot act.", name=who.name), advice))
    if not who.able:
        raise Refusal(_("{name} is spent (0 AP) until the next turn begins.", name=who.name))


def require_shown(tx: Transaction, target: Character) -> None:
    if not Viewer(tx).sees(target):
        raise Refusal(_("That roll's target is no longer at the table."))
    if present(tx, target).hidden:
        name = target.name
        raise Refusal(
            _("{name} is hidden, and this would name them. Use /char hide hidden:False first.", name=name)
        )


def is_roller(tx: Transaction, entry: Entry) -> bool:
    owner_id = None if entry.character is None else tx.character(entry.character).owner_id
    return tx.caller.user_id in (entry.user_id, owner_id)


def require_roller(tx: Transaction, entry: Entry) -> None:
    if not is_roller(tx, entry) and not tx.is_gm:
        raise NotAllowed(
            _("This roll is {person}'s. Only they or a GM can press that.", person=tx.name_of(entry.user_id))
        )


def require_gm(tx: Transaction, refusal: Text) -> None:
    if not tx.is_gm:
        advice = _("/table show says who is.") if tx.gms else _("This table has none yet: see /table gm.")
        raise NotAllowed(text.sentences(refusal, advice))


def is_gm_if_named(tx: Transaction) -> bool:
    """Return whether the caller may do what is for a GM. Until a table names one, anyone may."""
    return tx.is_gm or not tx.gms


def require_gm_if_named(tx: Transaction, refusal: Text) -> None:
    if not is_gm_if_named(tx):
        require_gm(tx, refusal)


def may_name_first_gm(tx: Transaction) -> bool:
    return tx.caller.manages or tables.stakeholders(tx.db, tx.table.id) <= {tx.caller.user_id}


def require_gm_or_vacancy(tx: Transaction, refusal: Text) -> None:
    """Refuse unless the caller is a GM, or may make themselves the table's first."""
    if tx.gms:
        require_gm(tx, refusal)
    elif not may_name_first_gm(tx):
        raise NeedsConsent(tx.table.id, Gm(tx.caller.user_id))


def require_or_become_gm(tx: Transaction, refusal: Text) -> None:
    """Refuse unless the caller is a GM. At a table with no named GM, make the caller one."""
    require_gm_or_vacancy(tx, refusal)
    if not tx.gms:
        add_gm(tx, Gm(tx.caller.user_id))
        tx.became_gm = True


def add_gm(tx: Transaction, gm: Gm) -> None:
    """Name a GM. A first GM is noted for the table's home channel, which must hear of it from anywhere."""
    if not tx.gms and (home := tables.home_channel(tx.db, tx.table.id)):
        tx.first_gms[home] = gm, tx.table.language
    tables.GMS.save(tx, gm)
    tx.gms = tables.GMS.all(tx)


def labelled(who: Character) -> Text:
    """Return a character's label among suggestions."""
    mark = text.KO if who.ko else text.SPENT if who.pool and who.pool.spent else ""
    return layout("{0} ({1})", who.name, mark) if mark else who.name


def unlabelled(tx: Transaction, typed: str) -> str:
    """Return a name without the mark that `labelled` adds. A recalled command holds a suggestion's label."""
    for mark in (text.KO, text.SPENT):
        typed = typed.removesuffix(f" ({tx.language.render(mark)})")
    return typed


def key_of(name: str) -> int:
    """Return a number that stands for a name, and fits in a button's id."""
    return zlib.crc32(name.encode())


def keyed(known: Iterable[str], key: int) -> str | None:
    return next((name for name in known if key_of(name) == key), None)
