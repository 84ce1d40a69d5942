"""The pools of many characters in few lines, each short enough for a phone."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby

from bot import text
from bot.core import groups
from bot.core.records import Character
from mechanics.messages import Text, _, pgettext


def lines(cast: Sequence[Character], done: Collection[int] = (), heading: Text = "") -> list[Text]:
    """Return those who can act under `heading`, then the done and the spent, and the K.O.'d in one line."""
    fallen = text.several([who.name for who in cast if who.ko], briefly=True)
    return [
        *section(heading, [who for who in cast if who.able and who.number not in done]),
        *section(pgettext("heading", "Done"), [who for who in cast if who.able and who.number in done]),
        *section(pgettext("heading", "Spent"), [who for who in cast if not who.able and not who.ko]),
        *([_("**K.O.:** {names}", names=fallen)] if fallen else []),
    ]


def section(heading: Text, cast: list[Character]) -> list[Text]:
    return [line for line in (text.small(heading), *_folded(cast)) if line and cast]


def _folded(cast: list[Character]) -> list[Text]:
    """Return a line for each character. Neighbours share one if they are of one group, with equal pools."""
    members = defaultdict[object, list[Character]](list)
    for who in cast:
        members[groups.key(who)].append(who)
    found = []
    for (group, pool), neighbours in groupby(cast, lambda who: (groups.key(who), who.pool)):
        alike = list(neighbours)
        names = text.several([who.name for who in alike], briefly=True)
        # A bare count, such as Goblin ×3, would not say which of the group they are.
        is_clear = alike == members[group] or not str(names).endswith(f"×{len(alike)}")
        found += [
            text.gauge(pool, each) for each in ([names] if is_clear else [text.safe(w.name) for w in alike])
        ]
    return found
