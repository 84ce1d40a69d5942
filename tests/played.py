"""Tables played on a bare connection, for the tests of erasing, importing and hosting them."""

from contextlib import closing

from bot.core import log, posts, schema
from bot.core.posts import Posted
from bot.core.records import Gm
from bot.core.store import Scope
from bot.core.transaction import Caller, Place, Transaction, settle_table
from bot.features.characters import rules as characters
from bot.features.clocks import rules as clocks
from bot.features.dice.throwing import Request
from bot.features.ownership import archive
from bot.features.ownership import rules as ownership
from bot.features.pools import rules as pools
from bot.features.rolls import rules as rolls
from bot.features.saved import rules as saved
from bot.features.sessions import rules as sessions
from bot.features.tables import rules as tables

IDS = {"Mara": 7001001, "Anastasia": 7002002, "Ben": 7003003}
ANA = IDS["Anastasia"]
TRACES_OF_ANA = (str(ANA), "Anastasia", "Kenji", "Daring", "Zap", "Whisper")


def connect(path):
    schema.prepare(path)
    db = schema.connect(path, timeout=60)
    db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON")
    return closing(db)


def caller(name, channel=1):
    return Caller(IDS[name], name, Place(channel), manages=name == "Mara")


def act(db, name, play, *args, channel=1):
    """As a command does."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        tx = Transaction(db, caller(name, channel), settle_table(db, Place(channel)), lambda sides: 1)
        changes = db.total_changes
        result = play(tx, *args)
        log.finish(tx, changed=db.total_changes != changes)
        return result


def table_at(db, channel=1):
    return settle_table(db, Place(channel))


def fill(db, channel=1, whispers=1):
    """Puts a row in every SQL table that holds part of a table. Returns the table's id."""

    def do(name, *call):
        return act(db, name, *call, channel=channel)

    do("Mara", sessions.start, "The Crypt", True)
    do("Mara", tables.name_gm, Gm(ANA))
    do("Mara", clocks.add, "Alarm", 4)
    do("Ben", characters.create, characters.NewCharacter("Sable", ap=10))
    do("Anastasia", characters.create, characters.NewCharacter("Kenji", "Daring 3", ap=12))
    do("Anastasia", saved.save, "Zap", "2d6+Daring")
    for _ in range(whispers):
        do("Anastasia", rolls.roll_typed, "d6+Daring", Request(label="Whisper"))
    do("Ben", pools.spend, 1, None)
    table_id = table_at(db, channel).id
    posts.save_board(db, table_id, Posted(channel, 99))
    posts.save_card(Scope(db, table_id), 1, Posted(channel, 98))
    db.execute("INSERT OR REPLACE INTO sightings VALUES (?, 97, ?, 0)", (table_id, ANA))
    db.execute("INSERT OR REPLACE INTO panels VALUES (?, ?, '{}')", (table_id, ANA))
    db.execute("INSERT INTO clock_notices VALUES (?, ?, 3)", (table_id, ANA))
    return table_id


def exported(db, table_id):
    return archive.write(ownership.read_head(db, table_id), log.between(Scope(db, table_id)))


def begin_import(db, source, channel, process="ours"):
    """The unseen table's id, and the parcels that have yet to fill it."""
    head, parcels = archive.read(exported(db, source))
    return act(db, "Mara", ownership.begin_import, head, process, channel=channel), parcels


def dump(db):
    return "\n".join(line for line in db.iterdump() if line.startswith("INSERT"))


def stored_bytes(path):
    return b"".join(file.read_bytes() for file in (path, path.with_name(f"{path.name}-wal")) if file.exists())
