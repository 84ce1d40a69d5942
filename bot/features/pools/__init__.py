"""Action Points, set, spent and gained by hand."""

from bot.core.features import Feature
from bot.features.pools import rules

FEATURE = Feature(
    events=[rules.Spend, rules.Gain, rules.SetPool, rules.Refill], panel=rules.kept_from_players
)
