"""How a request to Discord can fail, and which failures are worth another try."""

import aiohttp
import discord

NETWORK = (aiohttp.ClientError, OSError)  # a timeout is an OSError
ANY = (discord.HTTPException, *NETWORK)
ARCHIVED_OR_LOCKED = (50083, 160005)  # Discord's codes for a thread that takes nothing until it is reopened


def is_refusal(error: Exception) -> bool:
    """Return whether Discord said no to the request itself, rather than being down or busy."""
    return isinstance(error, discord.HTTPException) and error.status < 500 and error.status != 429
