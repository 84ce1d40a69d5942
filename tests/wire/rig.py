"""The real `clatter` process, its database and a loopback Discord, as one thing to test."""

import asyncio
import re
import sqlite3
from contextlib import asynccontextmanager, closing, contextmanager

from bot.features.dice import cards as dice_cards
from tests.books import check_books
from tests.wire.process import running_bot
from tests.wire.server import LoopbackDiscord, eventually
from tests.wire.world import MANAGE_CHANNELS, MEMBER_PERMISSIONS, User, snowflake

# Seconds to wait for what must happen. Only a failing test waits this long.
PATIENCE = 60.0
PASSED = -1.0  # A deadline that every response misses.
BRISK = "tests.wire.entry_points:brisk"
GM, ANA, BEN = User("Mara", MEMBER_PERMISSIONS | MANAGE_CHANNELS), User("Ana"), User("Ben")


@asynccontextmanager
async def open_rig(folder):
    async with LoopbackDiscord() as discord:
        discord.deadline = PATIENCE  # A busy machine must not fail the tests that are about something else.
        discord.application.emojis = [
            {"id": str(snowflake()), "name": dice_cards.FACE_PREFIX + key, "animated": False}
            for key in dice_cards.FACE_KEYS
        ]
        yield Rig(discord, folder)
    assert discord.faults == []


class Rig:
    def __init__(self, discord, folder):
        self.discord = discord
        self.folder = folder
        self.database = folder / "clatter.db"
        self.guild = discord.world.guild()
        self.bot = None  # The latest to be started.

    @asynccontextmanager
    async def running(self, *arguments, target="bot.cli:main", wait=True, **env):
        env["TMPDIR"] = self.folder  # A killed bot leaves its worker's scratch folder behind.
        async with running_bot(self.discord, target, *arguments, cwd=self.folder, env=env, wait=False) as bot:
            self.bot = bot
            if wait:
                await bot.ready(PATIENCE)
            yield bot

    async def run(self, *arguments, target="bot.cli:main", **env):
        """The exit code and output of a `clatter` that ends by itself."""
        async with running_bot(self.discord, target, *arguments, cwd=self.folder, env=env, wait=False) as bot:
            return await bot.wait(PATIENCE), bot.output

    def table(self, channel=None):
        return Table(self, channel or self.guild.text_channel())

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.database, timeout=PATIENCE)) as db, db:
            return db.execute(query, values).fetchall()

    @contextmanager
    def locked(self):
        """Hold the database as another program would."""
        with closing(sqlite3.connect(self.database, timeout=PATIENCE, isolation_level=None)) as db:
            db.execute("BEGIN EXCLUSIVE")
            yield

    def check_books(self):
        check_books(self.database)


class Table:
    """One channel. `slash` and `press` only build an interaction; `ask` and `click` see it through."""

    def __init__(self, rig, channel):
        self.rig, self.discord, self.channel = rig, rig.discord, channel

    def slash(self, user, command, /, **options):
        return self.discord.slash(command, user, self.channel, **options)

    async def ask(self, user, command, /, **options):
        return await reply(self.slash(user, command, **options).send())

    async def click(self, user, message, label):
        return await reply(self.discord.press(message, label, user).send())

    async def pick(self, user, message, prompt, label):
        return await reply(self.discord.pick(message, prompt, label, user).send())

    async def fill_in(self, opener, *answers):
        """Send what opens a form, and then its submission, which is returned."""
        await opener.send().answer(PATIENCE)
        return self.discord.submit(opener, *answers).send()

    async def finish(self, interaction, name):
        """Send it, and return the outcome that the bot logs when it has done all that it is going to."""
        return (await self.finish_all([interaction], name))[0]

    async def finish_all(self, interactions, *names):
        """The same for several at once. `names` are as in the log; the outcomes are sorted."""
        bot, earlier = self.rig.bot, len(self.rig.bot.output)
        line = re.compile(rf"(?:{'|'.join(map(re.escape, names))}) (.+) in \d+ ms")
        self.discord.send(*interactions)
        await until(lambda: len(line.findall(bot.output, earlier)) >= len(interactions))
        return sorted(line.findall(bot.output, earlier))

    async def create(self, user, name, ap, **options):
        await self.ask(user, "char create", name=name, ap=ap, **options)

    def ap(self, name):
        return self._select("ap FROM characters", "name = ?", name)[0]

    def entries(self, kind):
        """The numbers of the stored entries of one kind."""
        return self._select("number FROM entries", "kind = ?", kind)

    def messages(self):
        return [message for message in self.discord.messages if message.channel is self.channel]

    def pings(self, who):
        """The messages here that notified a person or a role."""
        return [message for message in self.messages() if who.id in message.notified]

    def _select(self, what, where, value):
        table = "table_id = (SELECT table_id FROM places WHERE channel_id = ?)"
        rows = self.rig.sql(f"SELECT {what} WHERE {table} AND {where}", self.channel.id, value)
        return [found for (found,) in rows]


async def reply(interaction):
    await interaction.answer(PATIENCE)
    return await until(lambda: reply_so_far(interaction))


async def replies(interactions):
    return [await reply(interaction) for interaction in interactions]


def reply_so_far(interaction):
    """The first message that is neither a placeholder nor a pointer from one to the real answer."""
    shown = (message for message in interaction.messages if not message.unfinished)
    return next((message for message in shown if not message.text.startswith("Answered in ")), None)


def until(condition):
    return eventually(condition, PATIENCE)


async def logged(bot, pattern, times=1):
    await until(lambda: len(re.findall(pattern, bot.output)) >= times)


async def timed_stop(bot, number):
    """The exit code, and the seconds from the signal to the exit."""
    clock = asyncio.get_running_loop().time
    began = clock()
    bot.send_signal(number)
    await until(lambda: bot.returncode is not None)
    seconds = clock() - began
    return await bot.wait(), seconds


async def deferred(table, interaction):
    """Send a change, and keep the database from it until it has been acknowledged."""
    with table.rig.locked():
        await interaction.send().acknowledged(PATIENCE)


def number_of(card):
    return int(re.findall(r"^-# #(\d+)", card.text, re.MULTILINE)[-1])
