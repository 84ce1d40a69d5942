"""Every feature, in order. Each may import the core and the features before it, and none after it."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from bot.core.features import INSTALLED

NAMES = (
    "pools",
    "conditions",
    "characters",
    "bestiary",
    "clocks",
    "saved",
    "dice",
    "attacks",
    "contests",
    "turns",
    "rolls",
    "calls",
    "sessions",
    "fights",
    "board",
    "undo",
    "history",
    "tables",
    "panel",
    "odds",
    "rosters",
    "ownership",
    "welcome",
    "help",
)

# The log can be read only with every kind of event, so using any feature installs them all.
INSTALLED.extend(import_module(f"{__name__}.{name}").FEATURE for name in NAMES)


def modules(part: str) -> list[ModuleType]:
    """Import and return this part, "cards" or "cog", of each feature that has one."""
    return [import_module(module) for name in NAMES if find_spec(module := f"{__name__}.{name}.{part}")]
