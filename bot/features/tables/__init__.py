"""`/table`: a table's rules, its GMs, and where it is played."""

from bot.core.events import RulesChanged
from bot.core.features import Feature

FEATURE = Feature(events=[RulesChanged])
