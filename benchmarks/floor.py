"""The yardstick for speed and memory: a bare discord.py bot that sends a fixed card and stores nothing."""

import os

import discord
from discord import app_commands, ui

CARD_TEXT = """\
**Success · Intensity 9**
Kenji → Ogre · Fighting 8 · 3d4 + 5d6, evaded to 2d4 + 6d6
Rhythm dice: 2 **4**
Intensity dice: 2 3 3 5 5 6 → 1 + 1 + 1 + 2 + 2 + 2
**Duration 4** (2 2 3 3) · **AP 12 → 8**"""


@app_commands.command(description="Send a fixed WotA card.")
async def wota(interaction: discord.Interaction, art: str, rhythm: int) -> None:
    await send_card(interaction)


async def send_card(interaction: discord.Interaction) -> None:
    buttons = ui.ActionRow(
        ui.Button(label="Apply 9 damage", custom_id="damage:42"),
        ui.Button(label="Roll again", custom_id="again:42"),
    )
    card = ui.LayoutView(timeout=None)
    card.add_item(ui.Container(ui.TextDisplay(CARD_TEXT), ui.TextDisplay("-# #42"), buttons))
    # discord.py would otherwise keep every view it sends.
    card.stop()
    await interaction.response.send_message(view=card)


class Floor(discord.AutoShardedClient):
    def __init__(self, command: app_commands.Command = wota) -> None:
        super().__init__(intents=discord.Intents(guilds=True))
        self.tree = app_commands.CommandTree(self)
        self.tree.add_command(command)

    async def setup_hook(self) -> None:
        await self.tree.sync()


def main() -> None:
    Floor().run(os.environ["DISCORD_TOKEN"])
