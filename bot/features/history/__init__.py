"""`/log`: reading the table's entries."""

from bot.core.features import Feature

FEATURE = Feature()
