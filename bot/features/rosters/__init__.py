"""Characters from a spreadsheet, and back."""

from bot.core.features import Feature

FEATURE = Feature()
