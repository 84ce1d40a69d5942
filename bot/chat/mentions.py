"""Naming and calling the people whom play waits for.

A card is drawn with a mark for each of them. `addressed` turns a mark into a mention if it is to ping, and
otherwise into a name, because a phone shows a mention that pings nobody as a bare id.
"""

import dataclasses
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot import text
from bot.chat.card import Card
from bot.core.contacts import GMS, Contacts, mark
from bot.core.records import Gm
from mechanics.messages import Text, _

_MARK = re.compile(r"<(?<!\\<)@(?:GM|&?\d+)>")  # `text.safe` keeps typed text from looking like a mark.
_LONGEST_NOTIFICATION = 2000
_MOST_PINGED = 75  # This many mentions fit in a notification beside a line of text.


class ServerRole(NamedTuple):
    name: str
    can_be_pinged: bool


def marks(*texts: str) -> list[str]:
    return list(dict.fromkeys(_MARK.findall("\n".join(texts))))


def marks_on(card: Card) -> list[str]:
    """Return the marks on a card and in its news."""
    return marks(card.words, *card.news_lines)


def people_on(card: Card) -> list[int]:
    return [int(each[2:-1]) for each in marks_on(card) if each[2].isdecimal()]


def addressed(card: Card, contacts: Contacts, roles: Mapping[int, ServerRole]) -> Card:
    """Return the card as it is sent. Only a public card pings, and only those who are marked in its news."""
    say = card.language.render
    called = [] if card.private else [m for m in marks(*card.news_lines) if m not in contacts.called]
    calls = {each: _reached(each, contacts, roles) for each in called}
    mentions = list(dict.fromkeys(mention for found in calls.values() for mention in found))[:_MOST_PINGED]
    pings = {mention: say(_name(mention, contacts, roles)) for mention in mentions}

    def spelled(found: re.Match[str]) -> str:
        live = [mention for mention in calls.get(found[0], ()) if mention in pings]
        return " ".join(live) or say(_name(found[0], contacts, roles))

    return dataclasses.replace(
        card, text=_MARK.sub(spelled, card.words), news=_MARK.sub(spelled, say(card.news)), pings=pings
    )


def notification(card: Card) -> str:
    """Return an addressed card's news as a phone's lock screen should show it, which is without markup."""
    lines = [line for line in card.news_lines if not line.startswith("-# ")]
    words = re.sub(r"(\\.)|\*\*", lambda found: found[1] or "", "\n".join(filter(None, lines)))
    if text.length(words) <= _LONGEST_NOTIFICATION:
        return words
    return text.clipped(re.sub(r" \(?<@&?\d+>\)?", "", words), 200) + "\n" + " ".join(card.pings)


def role_warning(gms: Iterable[Gm], roles: Mapping[int, ServerRole]) -> Text:
    silent = [gm for gm in gms if gm.is_role and not _can_be_pinged(gm.id, roles)]
    can_be_allowed = any(gm.id in roles and roles[gm.id].name != "@everyone" for gm in silent)
    return text.sentences(
        silent
        and _("I cannot ping {roles}, so I call the GM who last acted.", roles=", ".join(map(mark, silent))),
        can_be_allowed and _("A role can be pinged once its settings allow anyone to @mention it."),
    )


def _can_be_pinged(role_id: int, roles: Mapping[int, ServerRole]) -> bool:
    return role_id in roles and roles[role_id].can_be_pinged


def _reached(called: str, contacts: Contacts, roles: Mapping[int, ServerRole]) -> list[str]:
    """Return the mentions that will notify whoever a mark stands for."""
    mentions = []
    for who in contacts.gms if called == GMS else [Gm(int(called[2:-1]))]:
        if who.is_role and contacts.seen_here is None and _can_be_pinged(who.id, roles):
            mentions.append(mark(who))
        elif (id := contacts.stand_ins.get(who.id) if who.is_role else who.id) and contacts.may_mention(id):
            mentions.append(f"<@{id}>")
    return [mention for mention in dict.fromkeys(mentions) if mention not in contacts.called]


def _name(marked: str, contacts: Contacts, roles: Mapping[int, ServerRole]) -> Text:
    if marked == GMS:
        return _("GM")
    id, is_role = int(marked.strip("<@&>")), "&" in marked
    if is_role and roles:
        return text.safe("@" + roles[id].name.removeprefix("@")) if id in roles else _("a deleted role")
    if not is_role and id in contacts.names:
        return text.safe(contacts.names[id])
    # Only Discord knows this name, so it takes a mention that pings nobody.
    return marked if contacts.seen_here is None else _("a role") if is_role else _("someone")
