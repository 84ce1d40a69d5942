"""Conditions, such as Dazed −2: names on a character that change their dice, and that end by themselves."""

from bot.core.features import Feature
from bot.features.conditions import events, holding, rules
from mechanics.messages import _

FEATURE = Feature(
    events=[events.ConditionAdded, events.ConditionEnded, events.TurnCounted],
    stores=[holding.CONDITIONS],
    board=rules.on_board,
    panel=rules.kept_from_players,
    transcript=rules.in_transcript,
    help={
        "campaign": _(
            "`/condition add name:Dazed modifier:-2 turns:2` changes the dice, and ends by itself\n"
            "`/condition remove` takes one off; *Condition* on the panel does both by taps"
        )
    },
    faults=rules.faults,
)
