"""A table's data as a whole: export, import, wipe and `/forget`."""

from bot.core.features import Feature

FEATURE = Feature()
