"""A second yardstick: the floor, storing each roll in one aiosqlite commit, as a simple bot would."""

import asyncio
import json
import os
import random

import aiosqlite
import discord
from discord import app_commands

from benchmarks.floor import Floor, send_card

_SCHEMA = """
PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
CREATE TABLE pools (channel_id, user_id, ap, PRIMARY KEY (channel_id, user_id));
CREATE TABLE rolls (id INTEGER PRIMARY KEY, channel_id, user_id, faces);
"""
_CHARGE = "INSERT INTO pools VALUES (?1, ?2, 9999 - ?3) ON CONFLICT DO UPDATE SET ap = ap - ?3"


@app_commands.command(description="Store a roll and its charge, and send a fixed WotA card.")
async def wota(interaction: discord.Interaction["Plain"], art: str, rhythm: int) -> None:
    bot, who = interaction.client, (interaction.channel_id, interaction.user.id)
    faces = [random.randint(1, 4 if place < rhythm else 6) for place in range(8)]
    async with bot.writing:  # tasks that share a connection would share its transaction
        await bot.db.execute(_CHARGE, (*who, sum(face in (2, 3) for face in faces)))
        await bot.db.execute("INSERT INTO rolls VALUES (NULL, ?, ?, ?)", (*who, json.dumps(faces)))
        await bot.db.commit()
    await send_card(interaction)


class Plain(Floor):
    async def setup_hook(self) -> None:
        self.writing = asyncio.Lock()
        self.db = await aiosqlite.connect("plain.db")
        await self.db.executescript(_SCHEMA)
        await super().setup_hook()


def main() -> None:
    Plain(wota).run(os.environ["DISCORD_TOKEN"])
