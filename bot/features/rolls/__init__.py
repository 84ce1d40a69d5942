"""`/hilo`, `/wota` and `/roll`: asking for a roll, its card, and what may be done with it afterwards."""

from bot.core.features import Feature

FEATURE = Feature()
