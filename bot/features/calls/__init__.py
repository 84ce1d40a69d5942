"""A GM's call for one roll from each of several characters."""

from bot.core.features import Feature
from bot.features.calls import rules

FEATURE = Feature(events=[rules.Call, rules.CallClosed], waits=[rules.CALL])
