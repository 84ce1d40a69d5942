"""Characters and their sheets."""

from bot.core.features import Feature
from bot.features.characters import rules

FEATURE = Feature(events=[rules.Create, rules.Edit, rules.Delete, rules.Import])
