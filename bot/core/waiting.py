"""What holds up play, and whose answer it waits for.

There may be more than a card can list. Each character's newest question is then listed before anyone's
second, and the rest follow as those are answered.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Set
from dataclasses import dataclass
from itertools import islice

from bot import text
from bot.core import features, log, posts, views
from bot.core.contacts import Contacts, whose
from bot.core.entry import Entry, EntryView
from bot.core.features import Wait
from bot.core.log import OpenQuestion
from bot.core.transaction import Transaction
from bot.core.visibility import Viewer
from mechanics.messages import Text

MOST_IN_PUBLIC = 15
_MOST_FOR_ONE = 13  # This is one more than can fit, so that a card knows to say that there are more.


@dataclass(frozen=True, slots=True)
class Waiting:
    """One card's question."""

    kind: Wait
    view: EntryView  # the entries that wait
    owners: list[int | None]  # the people who must answer, with None for a GM
    root: Entry  # the entry whose card, or part of a card, asks the question, as its readers see it
    link: str | None
    words: Text

    @property
    def line(self) -> Text:
        number = self.root.number if self.view.entries[1:] else self.view.entry.number
        return text.sentences(f"[#{number}]({self.link})" if self.link else f"`#{number}`", self.words)


def in_public(tx: Transaction) -> list[Waiting]:
    """Return the questions for a public card. An extra one at the end means that there are more."""
    found = list(islice(_gather(Viewer(tx, public=True), lambda *_: True), MOST_IN_PUBLIC + 1))
    return _in_order(found[:MOST_IN_PUBLIC]) + found[MOST_IN_PUBLIC:]


def answers_for(tx: Transaction) -> set[int | None]:
    """Return the owners whose questions are the caller's own. None stands for the GMs."""
    return {tx.caller.user_id, *([None] if tx.is_gm else [])}


def for_caller(tx: Transaction) -> list[tuple[Waiting, EntryView]]:
    """Return what waits for the caller, with the card of each. A GM also gets what holds up others."""
    viewer, own = Viewer(tx), answers_for(tx)

    def may_be_own(kind: Wait, question: OpenQuestion) -> bool:
        if kind.about is None:
            return True
        about = question.about and tx.character(question.about)
        # A GM allows a revival, whoever plays the character.
        return (about.owner_id if about else question.user_id) in own or bool(about and about.ko and tx.is_gm)

    found = _in_order(list(islice(_gather(viewer, may_be_own, own), _MOST_FOR_ONE)))
    if tx.is_gm:
        others = _gather(viewer, lambda kind, _: kind.holds_up_others)
        listed = {(each.kind, each.root.number) for each in found}
        others = (each for each in others if (each.kind, each.root.number) not in listed)
        found += _in_order(list(islice(others, _MOST_FOR_ONE - len(found))))
    return [(each, views.of_question(tx, each.root)) for each in found]


def already_called(tx: Transaction, until: int, contacts: Contacts) -> set[str]:
    """Return the marks of those who were asked something by entry `until`, and have done nothing since."""
    gms = [*contacts.stand_ins.values(), *(gm.id for gm in contacts.gms if not gm.is_role)]
    earlier = _gather(
        Viewer(tx, public=True), lambda kind, question: kind.holds_up_others and question.number <= until
    )
    return {
        whose([owner])
        for each in islice(earlier, MOST_IN_PUBLIC)
        for owner in each.owners
        if not any(log.has_acted(tx, id, each.view.entry.number) for id in ([owner] if owner else gms))
    }


def aimed_at(tx: Transaction, cast: Collection[int]) -> list[int]:
    """Return the numbers of the entries, in any thread, that wait for one of these targets to answer."""
    return [
        question.number
        for kind in features.waits()
        if kind.about == "target" and cast
        for question in log.questions(tx, kind, tx.table.era)
        if question.about in cast and kind.live(tx, [log.get(tx, question.number)])
    ]


def _in_order(found: list[Waiting]) -> list[Waiting]:
    return sorted(found, key=lambda each: (each.kind.rank, each.root.number))


def _gather(
    viewer: Viewer, wanted: Callable[[Wait, OpenQuestion], bool], own: Set[int | None] | None = None
) -> Iterator[Waiting]:
    """Yield the cards with a wanted question. It is lazy, so that only the cards that are listed are read.

    With `own`, only the questions for those people count.
    """
    tx, queue = viewer.tx, []
    for kind in features.waits():
        by_card, ahead = defaultdict[int, list[OpenQuestion]](list), Counter[int | None]()
        for question in log.questions(tx, kind, tx.table.era):
            about = question.about and tx.character(question.about)
            gone = about and (about.deleted or about.away)
            if not gone and viewer.admits(question.audience, question.user_id):
                by_card[question.card].append(question)
        for card, questions in by_card.items():
            if any(wanted(kind, question) for question in questions):
                ahead[whose := questions[0].about or questions[0].user_id] += 1
                queue.append(((ahead[whose], kind.rank, -card), kind, card, questions))
    for _, kind, card, questions in sorted(queue, key=lambda each: each[0]):
        asking = kind.live(tx, [log.get(tx, question.number) for question in reversed(questions)])
        asking = [entry for entry in asking if views.seen(viewer, entry)]
        asking = [entry for entry in asking if own is None or not own.isdisjoint(kind.owners(tx, entry))]
        if asking and (root := views.seen(viewer, log.get(tx, card))):
            posted, view = posts.card(tx, log.root(tx, root).number), views.of_entries(viewer, asking)
            owners = dict.fromkeys(owner for entry in asking for owner in kind.owners(tx, entry))
            link = posted.link if posted and viewer.is_in_thread_of(root.audience) else None
            yield Waiting(kind, view, list(owners), root, link, kind.words(tx, view))
