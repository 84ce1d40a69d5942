"""Sessions of play, and their recaps."""

from bot.core.features import Feature
from bot.features.sessions import rules

FEATURE = Feature(events=[rules.SessionStart, rules.SessionEnd], stores=[rules.SESSIONS], faults=rules.faults)
