"""Proof that what was timed was the real work: a refusal is quick too."""

import re
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from sqlite3 import Connection

from bot.core import schema
from tests.wire.messages import Message

EMOJI = "<:"
_CHARGED_ROLL = re.compile(r"\*\*Duration (\d+)\*\*.*\*\*AP (\d+) → (\d+)\*\*.*\n-# #(\d+)", re.DOTALL)


class Unsound(Exception):
    """The bot did not do what the figure would claim."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Unsound(complaint)


class Ledger:
    """The rolls that cards announced, to be held against the database."""

    def __init__(self) -> None:
        self._charges: defaultdict[int, dict[int, int]] = defaultdict(dict)  # channel -> entry -> AP
        self.pools: dict[int, int] = {}  # channel -> the AP that its latest roll left

    def note(self, card: Message) -> None:
        text = card.text
        if not (found := _CHARGED_ROLL.search(text)):
            raise Unsound(f"not a charged roll: {text}")
        duration, before, after, entry = map(int, found.groups())
        require(before - after == duration, f"not charged in full: {text}")
        require(EMOJI in text and "Roll again" in card.buttons, f"no dice faces, or no button: {text}")
        require(entry not in self._charges[card.channel.id], f"announced twice: {text}")
        self._charges[card.channel.id][entry] = duration
        self.pools[card.channel.id] = after

    def audit(self, database: Path) -> None:
        with closing(schema.connect(database, mode="ro")) as db:
            for channel_id, announced in self._charges.items():
                (table_id,) = db.execute(
                    "SELECT table_id FROM places WHERE channel_id = ?", (channel_id,)
                ).fetchone()
                stored = db.execute(
                    """SELECT number, -ap_delta FROM entries JOIN changes USING (table_id)
                    WHERE table_id = ? AND number >= ? AND entry = number AND kind = 'roll'""",
                    (table_id, min(announced)),
                )
                require(dict(stored) == announced, f"table {table_id} does not hold the rolls announced")
                require_pools_match_log(db, table_id)


class Gallery:
    """The charts received. One that came from the bot's cache would be one seen before."""

    def __init__(self) -> None:
        self._seen: set[int] = set()

    def note(self, card: Message) -> None:
        picture = card.files.get("chart-1.png")
        require(picture, f"no chart: {card.text}")
        require(hash(picture) not in self._seen, f"a chart was repeated: {card.text}")
        self._seen.add(hash(picture))


def require_pools_match_log(db: Connection, table_id: int) -> None:
    pools = db.execute("SELECT number, ap FROM characters WHERE table_id = ?", (table_id,))
    sums = db.execute(
        "SELECT character, sum(ap_delta) FROM changes WHERE table_id = ? GROUP BY 1", (table_id,)
    )
    require(dict(pools) == dict(sums), f"a pool at table {table_id} is not the sum of its log")
