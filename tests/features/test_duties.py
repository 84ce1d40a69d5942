"""Undo and /forget do their work on whatever a command stores. A new command joins by way of the tour."""

from bot.core import features
from tests.tour import TOUR, play

CANNOT_BE_UNDONE = {"session start", "session end"}


def rows(server):
    stores = [store.name for store in features.stores() if store.undone]
    return {(name, row) for name in stores for row in server.sql(f"SELECT * FROM {name}")}


def last_entry(server):
    return server.sql("SELECT coalesce(max(number), 0) FROM entries")[0][0]


def event(server, number):
    return server.sql("SELECT event FROM entries WHERE number = ?", number)[0][0]


async def undo(server, number):
    await server.gm("undo", entry=str(number))
    return rows(server)


async def test_what_is_stored_is_undone_redone_and_forgotten_with_its_entry(server, no_charts):
    written = {}
    for step in TOUR[: TOUR.index(("ana", "forget", {}))]:
        before, number = rows(server), last_entry(server) + 1
        await play(server, *step)
        if (after := rows(server)) != before and step[1] not in CANNOT_BE_UNDONE:
            assert await undo(server, number) != after, f"/undo does not take back {step}"
            assert await undo(server, last_entry(server)) == after, f"A redo does not bring back {step}"
            written[number] = after - before

    typed = [
        (number, name, value)
        for number, new in written.items()
        for name, row in new
        for value in row
        if isinstance(value, str) and f'"{value}"' in event(server, number)
    ]
    assert typed
    for seat in (server.gm, server.ana):
        await seat.press(await seat("forget"), "Forget me")
        for number, name, value in typed:
            stored = any(value in row for store, row in rows(server) if store == name)
            logged = f'"{value}"' in event(server, number)
            assert stored == logged, f"/forget erases {value!r} from only one of {name} and the log"
