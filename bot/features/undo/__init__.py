"""`/undo`: taking entries back, and asking a GM to."""

from bot.core.events import Undo
from bot.core.features import Feature
from bot.features.undo import rules

FEATURE = Feature(events=[Undo, rules.UndoRequest], waits=[rules.APPROVAL])
