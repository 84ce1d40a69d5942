"""The guard against repeats. Discord may deliver an event twice, and a finger may tap twice.

Whatever takes effect claims a receipt in its own transaction. A repeat that changes nothing would still be
answered twice, so the latest ids are also kept in memory.
"""

import random
import time
from collections import OrderedDict
from sqlite3 import Connection

from mechanics.errors import Refusal
from mechanics.messages import Text

_ONE_DAY = 86_400  # seconds
_SWEEP_CHANCE = 1 / 256
_REMEMBERED = 4096


class AlreadyDone(Exception):
    """The id has been claimed before, so this is a repeat."""


class Recent:
    """The ids of the latest interactions."""

    def __init__(self) -> None:
        self._ids: OrderedDict[int, None] = OrderedDict()

    def is_new(self, id: int) -> bool:
        if id in self._ids:
            return False
        self._ids[id] = None
        if len(self._ids) > _REMEMBERED:
            self._ids.popitem(last=False)
        return True


def claim(db: Connection, id: int, purpose: str = "interaction", refusal: Text = "") -> None:
    """Claim an id once. A second claim raises AlreadyDone, or a Refusal if the caller should hear of it."""
    now = int(time.time())
    if not db.execute("INSERT OR IGNORE INTO receipts VALUES (?, ?, ?)", (id, purpose, now)).rowcount:
        raise Refusal(refusal) if refusal else AlreadyDone
    if random.random() < _SWEEP_CHANCE:
        # Discord's ids rise with time, so the oldest receipts are among the lowest.
        db.execute(
            """DELETE FROM receipts WHERE claimed_at < ?
            AND id IN (SELECT id FROM receipts ORDER BY id LIMIT 1024)""",
            (now - _ONE_DAY,),
        )


def clear(db: Connection) -> None:
    db.execute("DELETE FROM receipts")
