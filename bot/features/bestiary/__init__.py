"""Setting characters aside, and bringing foes in from the sheets that the table keeps."""

from bot.core.features import Feature
from bot.features.bestiary import rules
from mechanics.messages import _

FEATURE = Feature(
    news=rules.news,
    offers=rules.offers,
    help={
        "campaign": _(
            "`/char import away:True` loads a monster book; `/char list away:True` lists it\n"
            "`/char create name:Wolf like:Marsh Wolf count:3` brings in copies, as does *Add foes*\n"
            "`/char away character:Pip` sets a guest aside, until they next roll"
        )
    },
)
