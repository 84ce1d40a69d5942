"""Opposed Hilo: the higher total wins, and a tie goes to the one who opposes."""

from bot.core.features import Feature
from bot.features.contests import rules

FEATURE = Feature(events=[rules.Contest], waits=[rules.OPPOSITION])
