"""The end of a fight: how it went, and tidying up for the next."""

from bot.core.features import Feature
from bot.features.fights import rules
from mechanics.messages import _

FEATURE = Feature(
    news=rules.news,
    events=[rules.FightEnd],
    help={"campaign": _("`/fight end` says how it went, clears away the fallen and refills; wounds stay")},
)
