"""`/help`"""

from bot.core.features import Feature

FEATURE = Feature()
