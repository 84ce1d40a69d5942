"""The table at a glance: pools, whose move it is, and what play waits for."""

from bot.core.features import Feature

FEATURE = Feature()
