"""`/act`: a private panel with what waits for somebody, and their next action by taps."""

from bot.core.features import Feature
from bot.features.panel import rules

FEATURE = Feature(stores=[rules.PANELS], switched=rules.forget_choices)
