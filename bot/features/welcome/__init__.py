"""The first minutes: the welcome, and setting up a game by one form."""

from bot.core.features import Feature

FEATURE = Feature()
