"""Clocks: counters of rising danger, which a GM ticks or a paid cost does."""

from bot.core.features import Feature
from bot.features.clocks import rules
from mechanics.messages import _

FEATURE = Feature(
    events=[rules.ClockAdded, rules.ClockTicked, rules.ClockRemoved],
    stores=[rules.CLOCKS, rules.TOLD],
    board=lambda viewer: map(rules.status, rules.seen_by(viewer)),
    panel=lambda viewer: (
        _("Hidden: {clock}", clock=rules.status(clock)) for clock in rules.seen_by(viewer) if clock.hidden
    ),
    recap=lambda viewer, first, last: map(rules.status, rules.in_session(viewer, first, last)),
    roll=lambda view: map(rules.status, rules.ticked_on(view)),
    transcript=lambda archive: (rules.words(clock) for clock in archive[rules.CLOCKS] if not clock.removed),
    help={
        "gm": _(
            "`/clock add name:Danger size:6 on_cost:True` rises with each cost paid\n"
            "`/clock tick`, `/clock remove`"
        )
    },
    notice=rules.notice,
    faults=rules.faults,
)
