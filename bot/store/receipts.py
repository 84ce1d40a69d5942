"""What has already taken effect, by its Discord id: an interaction, or one drawing of a panel."""

import random
import time
from sqlite3 import Connection
from typing import Literal

_ONE_DAY = 86_400  # seconds
_SWEEP_CHANCE = 1 / 256


class AlreadyDone(Exception):
    """That id has been claimed before."""


def claim(db: Connection, id: int, purpose: Literal["interaction", "panel"] = "interaction") -> None:
    now = int(time.time())
    if not db.execute("INSERT OR IGNORE INTO receipts VALUES (?, ?, ?)", (id, purpose, now)).rowcount:
        raise AlreadyDone
    if random.random() < _SWEEP_CHANCE:
        # Discord's ids rise with time, so the oldest receipts are among the lowest.
        db.execute(
            """DELETE FROM receipts WHERE claimed_at < ?
            AND id IN (SELECT id FROM receipts ORDER BY id LIMIT 1024)""",
            (now - _ONE_DAY,),
        )


def clear(db: Connection) -> None:
    db.execute("DELETE FROM receipts")
