"""`/hilo`, `/wota` and `/roll`: asking for a roll, its card, and what may be done with it afterwards."""

from bot.core.features import Feature
from bot.features.rolls import spreading

FEATURE = Feature(events=[spreading.SharedAttack])
