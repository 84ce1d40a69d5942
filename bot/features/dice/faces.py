"""Our dice as the application's own emoji, uploaded once."""

import logging

import discord

from bot.charts.jobs import draw_faces
from bot.chat import requests
from bot.chat.base import BaseBot
from bot.worker.declaring import WorkerFailed
from mechanics.errors import Refusal

log = logging.getLogger(__name__)
# Raise the number when the drawings change. Old emoji stay, because posted cards still show them.
PREFIX = "die1_"
KEYS = [
    f"{kind}{face}"
    for kind, sides in (("r", 4), ("i", 6), ("h", 6), ("d", 6))
    for face in range(1, sides + 1)
]


async def install(bot: BaseBot) -> None:
    """Cards use plain numbers until the whole set is there."""
    try:
        found = await uploaded(bot)
        missing = [key for key in KEYS if key not in found]
        drawn = await bot.worker.run(draw_faces) if missing else {}
        for key in missing:
            found[key] = await _upload(bot, PREFIX + key, drawn[key])
    except (*requests.FAILURES, Refusal, WorkerFailed) as error:
        log.warning("The dice faces could not be uploaded, so cards will show plain numbers: %s", error)
    else:
        bot.faces = found
        log.info("The dice faces are ready")


async def uploaded(bot: BaseBot) -> dict[str, str]:
    """Return the faces that Discord has, by their keys."""
    emoji = {face.name: str(face) for face in await bot.fetch_application_emojis()}
    return {key: emoji[PREFIX + key] for key in KEYS if PREFIX + key in emoji}


async def _upload(bot: BaseBot, name: str, image: bytes) -> str:
    try:
        return str(await bot.create_application_emoji(name=name, image=image))
    except discord.HTTPException:
        # Another shard's process may have got there first.
        if theirs := discord.utils.get(await bot.fetch_application_emojis(), name=name):
            return str(theirs)
        raise
