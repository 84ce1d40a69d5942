"""The real bot on simcord, with a real database file and dice that a test can load."""

import re
import sqlite3
from contextlib import asynccontextmanager, closing

import discord
import simcord
from simcord.results import ResponseMessage

from bot.client import Clatter
from bot.config import Settings
from bot.practice import simulator
from tests.books import check_books
from tests.dice import DESIGNERS_DICE as DESIGNERS_DICE
from tests.dice import Dice
from tests.discord_limits import (
    autocomplete_faults,
    command_faults,
    message_faults,
    modal_faults,
    walk_components,
)


class Message:
    def __init__(self, sent, private):
        self.sent = sent
        self.private = private

    def _components(self, kind):
        return [part for part in walk_components(self.sent.components) if part["type"] == kind]

    @property
    def text(self):
        return "\n".join(part["content"] for part in self._components(10))

    @property
    def buttons(self):
        return [button["label"] for button in self._components(2)]

    @property
    def menus(self):
        """Each menu's prompt, with its options' labels."""
        return {
            menu["placeholder"]: [option["label"] for option in menu["options"]]
            for menu in self._components(3)
        }

    @property
    def alt_text(self):
        return self._components(12)[0]["items"][0]["description"]

    @property
    def number(self):
        return int(re.findall(r"^-# #(\d+)", self.text, re.M)[-1])

    async def file(self):
        (attachment,) = self.sent.attachments
        return attachment.filename, await attachment.read()

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"<{'private' if self.private else 'public'} {self.text!r} {self.buttons}>"


class Seat:
    """One person in one channel. Calls give the last message of the answer; `all` has each of them."""

    def __init__(self, table, member, channel):
        self.table, self.member, self.channel = table, member, channel
        self.id = member.id
        self.all = []

    def __repr__(self):
        return self.member.name

    def speaks(self, locale):
        self.table.locales[self.id] = locale

    def at(self, channel):
        return Seat(self.table, self.member, channel)

    async def __call__(self, command, /, **options):
        where = [self.channel] if self.channel else []
        return self._answer(await self.member.slash(*where, command, **options))

    async def press(self, message, label):
        """The first button with that label."""
        button = message._components(2)[message.buttons.index(label)]
        return self._answer(await self.member.click(message.sent, custom_id=button["custom_id"]))

    async def pick(self, message, label, prompt=""):
        """The first option whose label begins so, in the first such menu whose prompt does."""
        menu, option = next(
            (menu, option)
            for menu in message._components(3)
            for option in menu["options"]
            if option["label"].startswith(label) and menu["placeholder"].startswith(prompt)
        )
        return self._answer(
            await self.member.select(message.sent, [option["value"]], custom_id=menu["custom_id"])
        )

    async def fill(self, form, *answers):
        values = {f"field{place}": answer for place, answer in enumerate(answers)}
        return self._answer(await self.member.submit_modal(form, values))

    async def refused(self, command, /, **options):
        """The refusal's text, having checked that it was private and changed nothing."""
        return await self._refusal(self(command, **options))

    async def turned_away(self, message, label):
        return await self._refusal(self.press(message, label))

    async def suggestions(self, command, option, typed="", **filled):
        choices = await self.member.autocomplete(self.channel, command, option, typed, **filled)
        assert autocomplete_faults(choices) == []
        return [choice["value"] for choice in choices]

    async def _refusal(self, attempt):
        before = self.table.dump()
        answer = await attempt
        assert answer.private, answer
        assert self.table.dump() == before
        return answer.text.replace("\\", "")

    def _answer(self, result):
        assert result.acknowledged
        if result.modal:
            self.all = []
            return result
        later = sorted([*result.followups, *self.table.unprompted(self.channel)], key=lambda sent: sent.id)
        self.all = [Message(sent, sent.ephemeral) for sent in (result.response, *later) if sent]
        for message in self.all:
            assert all(file.size <= 10 * 2**20 for file in message.sent.attachments)
        return self.all[-1]


class Server:
    """A server with a GM who has Manage Channels, and three players who do not."""

    def __init__(self, path, dice, locale="en-US", **options):
        self.locale, self.locales = locale, {}  # everyone's Discord language, and the exceptions by id
        self.path, self.dice, self.options = path, dice, {"dice_faces": False, "board_interval": 0} | options
        self.bot = self.new_bot()
        self._requests_seen = 0

    def new_bot(self, **settings):
        settings = Settings(database_path=self.path, shard_count=1, **settings)
        bot = Clatter(settings, self.dice, **self.options)
        simulator.send_locales(bot, lambda user_id: self.locales.get(user_id, self.locale))
        return bot

    def furnish(self, env):
        self.env, self.guild = env, env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_channels=True))
        self.gm = self.seat("Mara", roles=[managers])
        self.ana, self.ben, self.cleo = map(self.seat, ("Ana", "Ben", "Cleo"))

    def seat(self, name, **options):
        return Seat(self, self.guild.add_member(self.env.create_user(name), **options), self.channel)

    async def thread(self, name="side", parent=None, private=False):
        parent = parent or self.channel
        real = self.bot.get_channel(parent.id)
        if isinstance(real, discord.ForumChannel):
            await real.create_thread(name=name, content="A new game")
        else:
            kind = discord.ChannelType.private_thread if private else discord.ChannelType.public_thread
            made = await real.create_thread(name=name, type=kind)
            for seat in (self.gm, self.ana, self.ben):
                await made.add_user(discord.Object(seat.id))
        await self.env.settle()
        return parent.threads[-1]

    async def restart(self, **settings):
        await self.stop()
        self.bot = self.new_bot(**settings)
        await self.env.restart_bot(self.bot)

    async def stop(self):
        await self.bot.worker.close()
        await self.bot.db.close()

    @property
    def posts(self):
        """Every public message in the table's channel, oldest first."""
        messages = sorted(self.env.backend.messages.get(self.channel.id, {}).items())
        return [
            Message(ResponseMessage(self.env, sent), False) for _, sent in messages if sent.visible_to(None)
        ]

    def unprompted(self, channel):
        """What the bot has posted there as ordinary messages, since the last interaction came."""
        backend = self.env.backend
        since = max(backend.interactions)
        return [
            ResponseMessage(self.env, sent)
            for id, sent in backend.messages.get(channel and channel.id, {}).items()
            if id > since and not sent.interaction_metadata
        ]

    def pinged(self):
        """The seats that have been notified since this was last asked."""
        requests = self.env.http_requests[self._requests_seen :]
        self._requests_seen += len(requests)
        ids = set()
        for request in requests:
            if request.method == "POST" and isinstance(request.json, dict):
                message = request.json.get("data") or request.json
                allowed = message.get("allowed_mentions") or {}
                assert not allowed.get("parse")
                ids |= {id for id in allowed.get("users", ()) if f"<@{id}>" in message["content"]}
        return {seat for seat in (self.gm, self.ana, self.ben, self.cleo) if seat.id in ids}

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.path)) as db, db:
            return db.execute(query, values).fetchall()

    def dump(self):
        with closing(sqlite3.connect(self.path)) as db:
            copy = sqlite3.connect(":memory:")
            db.backup(copy)
        with closing(copy):  # even a refused press may bring a card up to date
            copy.executescript("UPDATE cards SET shown = 0; UPDATE boards SET shown = 0")
            return list(copy.iterdump())

    def pool(self, name):
        """(AP, maximum)"""
        return self.sql("SELECT ap, max_ap FROM characters WHERE name = ? AND NOT deleted", name)[0]

    def check_books(self):
        check_books(self.path)

    def check_payloads(self):
        """simcord lets through much that Discord would reject."""
        for request in self.env.http_requests:
            if request.method == "PUT" and request.path.endswith("/commands"):
                assert command_faults(request.json) == []
            elif isinstance(request.json, dict):
                message = request.json.get("data") or request.json
                if request.json.get("type") == discord.InteractionResponseType.modal.value:
                    assert modal_faults(message) == []
                elif message.get("components"):
                    uploads = [(file["filename"], 0) for file in message.get("attachments") or ()]
                    assert message_faults(message, uploads) == []
                    allowed = message["allowed_mentions"]
                    pinged = {
                        *map(str, allowed.get("users", ())),
                        *(f"&{id}" for id in allowed.get("roles", ())),
                    }
                    assert set(re.findall(r"(?<!\\)<@(&?\w+)>", str(message))) <= pinged


@asynccontextmanager
async def open_server(path, seed=1, **options):
    table = Server(path, Dice(seed), **options)
    # Not simcord.run, which must be left in the context that entered it; a fixture's two halves are not.
    env = simcord.Env(table.bot, settle_timeout=60)
    try:
        await env.start()
        table.furnish(env)
        await env.settle()
        yield table
    finally:
        await env.shutdown()
        await table.stop()
    env.raise_errors()
    table.check_payloads()
    table.check_books()
