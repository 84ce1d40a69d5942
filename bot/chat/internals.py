"""Every use of discord.py's private parts. Check each of them before allowing a newer discord.py."""

from collections.abc import Callable
from typing import Any

import discord

from mechanics.messages import Text

Payload = dict[str, Any]


def event_parsers(client: discord.Client) -> dict[str, Callable[[Payload], None]]:
    """Return the live mapping from each gateway event's name to the function that reads it."""
    return client._connection.parsers


def interaction_from(client: discord.Client, event: Any) -> discord.Interaction[Any]:
    return discord.Interaction(data=event, state=client._connection)


def role_ids(member: discord.Member) -> list[int]:
    """Return a member's roles, which the public `roles` lacks in a server that the bot is not in."""
    return list(member._roles)


def message_of(choice: discord.app_commands.Choice[Any]) -> Text:
    """Return a choice's label before it is in any language."""
    return choice._locale_name.extras.get("text", choice.name) if choice._locale_name else choice.name
