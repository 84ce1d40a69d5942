import discord

from bot.live import failures, timeouts
from mechanics import limits
from mechanics.errors import Refusal


async def download(file: discord.Attachment) -> bytes:
    if file.size > limits.UPLOAD_BYTES:
        raise Refusal(
            f"That file has {file.size / 2**20:.1f} MiB, and the limit is {limits.UPLOAD_BYTES >> 20} MiB."
        )
    try:
        async with timeouts.for_request(file.size):
            return await file.read()
    except failures.ANY:
        raise Refusal(
            "I could not fetch that file from Discord, so nothing was imported. Send it again."
        ) from None
