"""import-linter's contracts about features. They read the one list, so a new feature is held to them too."""

from pathlib import Path

from importlinter.contracts.forbidden import ForbiddenContract
from importlinter.contracts.layers import LayersContract

from bot import features

MAY_USE_DISCORD = ("cog.py", "cards.py")


class FeatureOrder(LayersContract):
    def __init__(self, name, session_options, contract_options):
        order = {"containers": ["bot.features"], "layers": [*reversed(features.NAMES)], "exhaustive": "true"}
        super().__init__(name, session_options, contract_options | order)


class RulesAlone(ForbiddenContract):
    def __init__(self, name, session_options, contract_options):
        files = Path(features.__file__).parent.glob("*/*.py")
        rules = [
            f"bot.features.{file.parent.name}.{file.stem}"
            for file in files
            if file.name not in (*MAY_USE_DISCORD, "__init__.py")
        ]
        sources = {"source_modules": [*contract_options["source_modules"], *rules]}
        super().__init__(name, session_options, contract_options | sources)
