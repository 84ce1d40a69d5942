"""One throw of any game's dice: its event, its cost, the damage that it leaves, and its working on a card."""

from bot.core.features import Feature
from bot.features.dice import damage, events

FEATURE = Feature(
    events=[events.Roll, events.FollowUpTaken, events.CostNamed, damage.Damage, damage.Heal],
    waits=[damage.DAMAGE_DUE, events.CHOICE],
)
