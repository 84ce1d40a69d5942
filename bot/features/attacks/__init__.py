"""Rolls that are declared first: a group's, and an attack that its defender may Evade."""

from bot.core.features import Feature
from bot.features.attacks import rules

FEATURE = Feature(events=[rules.Declaration], waits=[rules.EVADE])
