"""What a command or a press came with: who, where, on which card, and what they picked or typed."""

import functools
from typing import Any

import discord

from bot.live.base import Interaction
from bot.live.callers import bot_can_edit, caller_of, roles_of
from bot.play.transaction import Caller
from bot.ui.actions import Action
from bot.ui.mentions import ServerRole


class Incoming:
    def __init__(self, interaction: Interaction, action: Action | None) -> None:
        self.interaction = interaction
        self.bot = interaction.client
        self.action = action
        command = f"/{interaction.command.qualified_name}" if interaction.command else "[unknown]"
        self.name = f"[{action.verb}]" if action else command
        self.origin = (interaction.custom_id or "").rpartition("/")[0] if action else ""

    @property
    def pressed(self) -> discord.Message:
        assert self.interaction.message
        return self.interaction.message

    @property
    def elsewhere(self) -> bool:
        """Whether this came from anywhere but the card that it concerns."""
        return bool(self.origin) or self.interaction.message is None

    @property
    def picked(self) -> str:
        """The value chosen in a menu."""
        data: Any = self.interaction.data
        return str(data["values"][0])

    @property
    def filled(self) -> list[str]:
        """A form's answers, in order; empty for anything but a form."""
        data: Any = self.interaction.data
        boxes = [row.get("component") or row["components"][0] for row in data.get("components", ())]
        return [box.get("value") or "" for box in sorted(boxes, key=lambda box: box["custom_id"])]

    @functools.cached_property
    def can_edit_later(self) -> bool:
        return bot_can_edit(self.interaction)

    @functools.cached_property
    def caller(self) -> Caller:
        return caller_of(self.interaction)

    @functools.cached_property
    def roles(self) -> dict[int, ServerRole]:
        return roles_of(self.interaction)
