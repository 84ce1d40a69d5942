"""Whose move it is: the turn, who has finished it, and the optional order of play."""

from bot.core.features import Feature
from bot.features.turns import ordering, rules

FEATURE = Feature(events=[rules.Refresh, rules.Done, rules.Order], news=rules.news, offers=ordering.offers)
