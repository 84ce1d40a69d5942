"""`/odds` and `/luck`: exact chances, simulated fights, and how the real dice have fallen."""

from bot.core.features import Feature

FEATURE = Feature()
