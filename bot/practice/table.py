"""The real bot in a simulated server, with a GM, two players, two channels and dice that can be loaded."""

import asyncio
import contextlib
import re
from collections import deque
from collections.abc import AsyncIterator
from pathlib import Path
from sqlite3 import Connection
from typing import Any

import discord
import simcord
from discord.app_commands import Command
from simcord import ChannelHandle, InteractionResult, MemberActor

from bot import locales
from bot.client import Clatter
from bot.config import Settings
from bot.core import receipts
from bot.practice import simulator, typed
from bot.practice.typed import Mistake
from mechanics.dice import roll_die
from mechanics.messages import ENGLISH, _

DESIGNERS_DICE = "2 4 2 3 3 5 5 6"


class LoadedDice:
    """Dice that show the loaded faces in order, and are fair after that."""

    def __init__(self) -> None:
        self._faces: deque[int] = deque()
        self._complaint = ""

    def __call__(self, sides: int) -> int:
        if self._faces and self._faces[0] > sides:
            self._complaint = f"A d{sides} cannot show {self._faces[0]}, so the dice were fair from there on."
            self._faces.clear()
        return self._faces.popleft() if self._faces else roll_die(sides)

    def load(self, typed: str) -> str:
        """Replace whatever was loaded, and return a line that says so."""
        words = typed.replace(",", " ").split()
        if not all(re.fullmatch(r"[1-9][0-9]{0,4}", word) for word in words):
            raise Mistake(f"Give the faces as whole numbers from 1 up, like: dice {DESIGNERS_DICE}")
        self._faces = deque(map(int, words))
        return f"The next dice will show {' '.join(words)}." if words else "The dice are fair."

    def take_complaint(self) -> str:
        complaint, self._complaint = self._complaint, ""
        return complaint


class PracticeTable:
    def __init__(self, database: Path, dice_faces: bool, language: str) -> None:
        self.language = locales.language(language)
        self.own_languages: dict[int, str] = {}  # These people's Discord is in another language, by their id.
        self.dice = LoadedDice()
        self._settings = Settings(database_path=database, shard_count=1)
        self._dice_faces = dice_faces
        self._turn = asyncio.Lock()  # simcord does one thing at a time, and completion runs beside commands.
        self.bot = self._new_bot()
        self.env = simulator.new_env(self.bot)
        simulator.translate_picker(self.env, self.locale_of)
        # Ids follow from this order, and kept tables are found by them: add anything new at the end.
        self.guild = self.env.create_guild("Practice")
        self.channel = self.guild.create_text_channel("table")
        self.channels = {"#table": self.channel, "#tavern": self.guild.create_text_channel("tavern")}
        managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_channels=True))
        self.gm = self.guild.add_member(self.env.create_user("Mara"), roles=[managers])
        self.ana = self.guild.add_member(self.env.create_user("Ana"))
        self.ben = self.guild.add_member(self.env.create_user("Ben"))
        self.people = {f"@{member.name}": member for member in (self.gm, self.ana, self.ben)}
        self.mentions: dict[str, MemberActor | ChannelHandle] = {**self.people, **self.channels}

    @property
    def commands(self) -> typed.Commands:
        return {c.qualified_name: c for c in self.bot.tree.walk_commands() if isinstance(c, Command)}

    def locale_of(self, user_id: int) -> str:
        code = self.own_languages.get(user_id, self.language.code)
        return next((each.value for each in discord.Locale if locales.code_for(each.value) == code), "en-US")

    async def run(self, who: MemberActor, where: ChannelHandle, line: str) -> InteractionResult:
        command, rest = typed.find_command(line, self.commands)
        language = locales.of_locale(self.locale_of(who.id)) or ENGLISH
        options = {
            field.option.display_name: typed.value_of(field.option, field.text, self.mentions, language)
            for field in typed.split_fields(command, rest)
        }
        needed = [option.display_name for option in command.parameters if option.required]
        if missing := [name for name in needed if name not in options]:
            raise Mistake(
                f"/{command.qualified_name} needs {' and '.join(missing)}. Type: {typed.usage(command)}"
            )
        async with self._acting():
            return await who.slash(where, command.qualified_name, **options)

    async def press(self, who: MemberActor, post: simulator.Post, custom_id: str) -> InteractionResult:
        async with self._acting():
            return await who.click(post.handle, custom_id=custom_id)

    async def pick(
        self, who: MemberActor, post: simulator.Post, custom_id: str, chosen: list[str]
    ) -> InteractionResult:
        async with self._acting():
            return await who.select(post.handle, chosen, custom_id=custom_id)

    async def submit(
        self, who: MemberActor, opened: InteractionResult, answers: dict[str, Any]
    ) -> InteractionResult:
        async with self._acting():
            return await who.submit_modal(opened, answers)

    async def suggest(
        self, who: MemberActor, where: ChannelHandle, command: str, fields: list[typed.TypedOption]
    ) -> list[dict[str, Any]]:
        """Return what the bot offers for the last field."""
        *earlier, focused = fields
        filled = {
            field.option.display_name: field.text
            for field in earlier
            if field.option.type is discord.AppCommandOptionType.string
        }
        async with self._acting():
            return await who.autocomplete(where, command, focused.option.display_name, focused.text, **filled)

    async def restart(self) -> None:
        async with self._acting():
            await self.release()
            self.bot = self._new_bot()
            await self.env.restart_bot(self.bot)

    async def release(self) -> None:
        """Close the worker and the database. simcord never does, and they would keep the process alive."""
        try:
            await self.bot.worker.close()
        finally:
            await self.bot.db.close()

    def _new_bot(self) -> Clatter:
        bot = Clatter(self._settings, self.dice, dice_faces=self._dice_faces, board_interval=0)
        simulator.send_locales(bot, self.locale_of)
        return bot

    @contextlib.asynccontextmanager
    async def _acting(self) -> AsyncIterator[None]:
        async with self._turn:
            simulator.catch_up(self.env)
            try:
                yield
            except simcord.SetupError as error:
                raise Mistake(f"Discord would not send that: {error}") from None
            except TimeoutError:
                raise Mistake("The bot did not answer in time.") from None


@contextlib.asynccontextmanager
async def open_table(
    database: Path, dice_faces: bool = False, language: str | None = None
) -> AsyncIterator[PracticeTable]:
    table = PracticeTable(database, dice_faces, language or ENGLISH.code)
    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(table.release)
        simulator.catch_up(table.env)
        await table.env.start()
        stack.push_async_callback(table.env.shutdown)
        await table.env.settle()
        await table.bot.db.write(receipts.clear)  # Simulated ids can repeat those of an earlier run.
        for channel in table.channels.values() if language else ():
            await table.run(table.gm, channel, f"/table rules language:{language}")
        yield table


async def lay_sample(table: PracticeTable) -> bool:
    """Set up a fight with commands that anyone could type. Return False if the database already has play."""
    if await table.bot.db.read(_has_play):
        return False
    # Translators: These set up the sample fight. Use the names that your examples in /help use.
    lines = _(
        "/session start name:The Crypt\n"
        "/char create name:Ogre attributes:Smash 8 ap:17 npc:True\n"
        "/char create name:Goblin attributes:Stab 4 ap:6 count:3\n"
        "/char stance evade:safest character:Ogre, all goblins\n"
        "/table rules damage:npcs\n"
        "/char create name:Sable attributes:Fighting 6, Wits 4 ap:10\n"
        "/char create name:Kenji attributes:Fighting 8, Daring 3 ap:12"
    )
    people = [*[table.gm] * 5, table.ben, table.ana]
    for who, line in zip(people, table.language.render(lines).splitlines(), strict=True):
        await table.run(who, table.channel, line)
    return True


async def show_board(table: PracticeTable) -> None:
    await table.run(table.gm, table.channel, "/ap board")


def _has_play(db: Connection) -> bool:
    query = """SELECT 1 FROM entries WHERE kind != 'rules'
        UNION ALL SELECT 1 FROM characters UNION ALL SELECT 1 FROM sessions"""
    return db.execute(query).fetchone() is not None
