"""What holds up play, and whose answer it waits for.

There may be more than a card can list. Each character's newest question is then listed before anyone's
second, and the rest follow as those are answered.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import get_args

from bot.model.entry import Entry, EntryView
from bot.model.event import Wait
from bot.model.events.declarations import Declaration
from bot.model.events.hilo import Call
from bot.model.events.rolls import Rolling
from bot.model.events.undo import UndoRequest
from bot.model.records import Character
from bot.play import staleness, views
from bot.play.transaction import Transaction
from bot.play.visibility import Viewer
from bot.store import cards, entries
from bot.store.entries import Question

MOST_ON_A_BOARD = 15
_MOST_IN_A_PANEL = 13  # one more than can ever fit, so that the panel knows to say that there are more
_PRESSING: tuple[Wait, ...] = get_args(Wait)  # the most pressing first


@dataclass(frozen=True, slots=True)
class Waiting:
    """One card's question."""

    kind: Wait
    view: EntryView  # the entries that wait
    owners: list[int | None]  # whose answer it is; None for a GM's
    root: Entry  # whose card asks it, as its readers see it
    link: str | None
    missing: Sequence[Character] = ()  # from a call


def in_public(tx: Transaction) -> list[Waiting]:
    """One more than a board lists, if there are so many."""
    found = list(islice(_gather(tx, Viewer(tx, public=True), lambda _: True), MOST_ON_A_BOARD + 1))
    return _in_order(found[:MOST_ON_A_BOARD]) + found[MOST_ON_A_BOARD:]


def for_caller(tx: Transaction) -> list[tuple[Waiting, EntryView]]:
    """What waits for the caller, with the card of each. A GM also gets what holds up others' characters."""
    viewer, own = Viewer(tx), {tx.caller.user_id, *([None] if tx.is_gm else [])}

    def may_be_own(question: Question) -> bool:
        if question.waits in ("call", "undo"):
            return True
        about = question.about and tx.character(question.about)
        # A revival is for a GM to allow, whoever's character it is.
        return (about.owner_id if about else question.user_id) in own or bool(about and about.ko and tx.is_gm)

    mine = (each for each in _gather(tx, viewer, may_be_own) if own & {*each.owners})
    found = _in_order(list(islice(mine, _MOST_IN_A_PANEL)))
    if tx.is_gm:
        others = _gather(tx, viewer, lambda question: question.waits != "choice")
        listed = {(each.kind, each.root.number) for each in found}
        others = (each for each in others if (each.kind, each.root.number) not in listed)
        found += _in_order(list(islice(others, _MOST_IN_A_PANEL - len(found))))
    return [(each, views.of_card(tx, each.root, with_working=False)) for each in found]


def attacks_on(tx: Transaction, targets: Sequence[int]) -> Iterator[tuple[Entry, Declaration]]:
    """Those that still wait for the Evade of one of these characters, oldest first."""
    for question in reversed(entries.questions(tx.db, tx.table.id, ["evade"], tx.table.era)):
        if question.about in targets:
            entry = tx.entry(question.number)
            if isinstance(entry.event, Declaration) and _is_live(tx, entry):
                yield entry, entry.event


def _in_order(found: list[Waiting]) -> list[Waiting]:
    return sorted(found, key=lambda each: (_PRESSING.index(each.kind), each.root.number))


def _gather(tx: Transaction, viewer: Viewer, wanted: Callable[[Question], bool]) -> Iterator[Waiting]:
    """The cards with a wanted question. It is lazy, so that only the cards that are listed are read."""
    by_card: defaultdict[tuple[Wait, int], list[Question]] = defaultdict(list)
    for question in entries.questions(tx.db, tx.table.id, _PRESSING, tx.table.era):
        gone = question.about and tx.character(question.about).deleted
        if not gone and viewer.admits(question.readers, question.thread_id, question.user_id):
            by_card[question.waits, question.card].append(question)
    ahead, queue = Counter[object](), []
    for (kind, card), questions in by_card.items():
        if any(map(wanted, questions)):
            ahead[whose := (kind, questions[0].about or questions[0].user_id)] += 1
            queue.append((ahead[whose], _PRESSING.index(kind), -card, kind))
    for _, _, card, kind in sorted(queue):
        asking = [tx.entry(question.number) for question in reversed(by_card[kind, -card])]
        if kind == "damage":
            asking = [entry for entry, _ in staleness.due(tx, asking)]
        asking = [entry for entry in asking if _is_live(tx, entry) and viewer.entry(entry)]
        if asking and (root := viewer.entry(tx.entry(-card))):
            missing, posted = staleness.missing(tx, asking[0]), cards.get(tx.db, tx.table.id, -card)
            owners = [who.owner_id for who in missing] or [_owner(tx, entry) for entry in asking]
            link = posted.link if posted and viewer.is_where_it_was_made(root) else None
            yield Waiting(kind, viewer.view(asking), list(dict.fromkeys(owners)), root, link, missing)


def _is_live(tx: Transaction, entry: Entry) -> bool:
    match event := entry.event:
        case Call():
            return bool(staleness.missing(tx, entry))
        case Declaration():
            return not staleness.of_declaration(tx, entry, event)
        case UndoRequest():
            return not any(tx.entry(number).undone_by for number in event.entries)
    return True


def _owner(tx: Transaction, entry: Entry) -> int | None:
    event = entry.event
    if event.waits == "choice":
        return entry.user_id if entry.character is None else tx.character(entry.character).owner_id
    if isinstance(event, Rolling) and event.target is not None and event.effect != "heal":
        return tx.character(event.target).owner_id
    return None
