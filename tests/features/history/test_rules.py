"""Reading the log."""

from bot.features.characters import rules as characters
from bot.features.history import rules as history
from bot.features.sessions import rules as sessions


def numbers(page):
    return [entry.number for entry in page.view.entries]


def test_the_log_has_pages_and_filters(fight):
    ben = fight.ben
    for _ in range(18):
        fight.ana.roll("d6")
    page = ben(history.first_page, None, None)
    seen = [page]
    for older in (True, True, False, False):
        seen.append(page := ben(history.page, page.scope, numbers(page)[-1 if older else 0], older))
    assert [(numbers(page)[0], len(numbers(page)), page.newer, page.older) for page in seen] == [
        (22, 10, False, True),
        (12, 10, True, True),
        (2, 2, True, False),
        (12, 10, True, True),
        (22, 10, False, True),
    ]
    ben(characters.delete, "Sable")
    assert numbers(ben(history.first_page, "sab", None)) == [23, 3]
    fight.gm(sessions.start, None, True)
    assert numbers(ben(history.first_page, None, "2")) == [25]
