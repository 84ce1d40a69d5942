"""Rolls that a person keeps under a name."""

from bot.core.features import Feature
from bot.features.saved import rules

FEATURE = Feature(stores=[rules.SAVED], faults=rules.faults)
